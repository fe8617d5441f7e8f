"""Builds an operation's schema from its description, when it is wanted."""

from __future__ import annotations

import re
from typing import Any, Literal
from urllib.parse import unquote

from pydantic import Field

from local_tools.answer import Frozen, Json
from local_tools.connectors.errors import listed
from local_tools.connectors.results import bare
from local_tools.connectors.services.descriptions import Entry, Unusable, text_of

DEEPEST, MOST_NODES = 6, 2000  # of one operation's schema, whose references may go round or multiply
_KEPT = ("type", "format", "enum", "const", "default", "minimum", "maximum", "minLength", "maxLength", "minItems")
Place = Literal["path", "query", "body", "form", "whole_body"]


class Pager(Frozen):
    name: str
    default: int | None = None


class Operation(Frozen):
    """All that calling it needs."""

    service: str
    name: str  # the tool's
    summary: str
    method: str
    base: str  # the path that the description puts before all of its own
    path: str
    places: dict[str, Place]
    arguments: Json  # a JSON schema
    joined: tuple[str, ...] = ()  # lists that are sent with commas
    pagers: dict[str, Pager] = Field(default_factory=dict)  # by kind: page, offset, cursor, size
    fixed: Json = Field(default_factory=dict)  # paging parameters that even the first request needs
    file: str
    edition: float  # when the file was written


def operation_of(entry: Entry) -> Operation:
    """Raises `Unusable`."""
    try:
        return _Building(entry).operation()
    except (AttributeError, TypeError, KeyError, ValueError, IndexError):
        raise Unusable(f"{entry.name} is not laid out as OpenAPI is.") from None


class _Building:
    def __init__(self, entry: Entry) -> None:
        self.entry, self.nodes = entry, 0
        self.properties: Json = {}
        self.required: list[str] = []
        self.places: dict[str, Place] = {}
        self.joined: list[str] = []
        self.pagers: dict[str, Pager] = {}
        self.fixed: Json = {}

    def operation(self) -> Operation:
        from jsonschema import Draft202012Validator, SchemaError

        entry, description = self.entry, self.entry.description
        parameters = map(self._followed, [*entry.shared, *(entry.fields.get("parameters") or [])])
        for parameter in {(one["name"], one["in"]): one for one in parameters}.values():
            self._parameter(parameter)
        if body := self._followed(entry.fields.get("requestBody", {})):
            kind = next((kind for kind in body["content"] if re.search(r"json|\*/\*|urlencoded", kind)), None)
            if kind is None:
                raise Unusable(f"{entry.name} takes neither JSON nor a form.")
            self._body(body["content"][kind].get("schema", {}), "form" if "urlencoded" in kind else "body")
        if any(self.places.get(name) != "path" for name in re.findall(r"\{(.*?)\}", entry.path)):
            raise Unusable(f"{entry.name} does not describe all of its path.")
        arguments = {"type": "object", "properties": self.properties, "required": self.required}
        try:
            Draft202012Validator.check_schema(arguments)
        except SchemaError as error:
            raise Unusable(f"{entry.name}: {text_of(error.message)}") from None
        return Operation(
            service=description.service,
            name=entry.name,
            summary=entry.summary,
            method=entry.method,
            base=description.base,
            path=entry.path,
            places=self.places,
            arguments=arguments | {"additionalProperties": False},
            joined=tuple(self.joined),
            pagers=self.pagers,
            fixed=self.fixed,
            file=str(description.path),
            edition=description.edition,
        )

    def _parameter(self, parameter: Json) -> None:
        name, place, required = parameter["name"], parameter["in"], parameter.get("required") is True
        if place == "body":
            self._body(parameter["schema"], "body")
            return
        if place in ("header", "cookie"):  # the only header that is sent is the administrator's secret
            return
        schema = self._schema(parameter.get("schema", parameter))
        if about := text_of(parameter.get("description")):
            schema["description"] = about
        paging = (kind for kind in ("page", "offset", "cursor", "size") if bare(name) in listed(kind))
        kind = next(paging, None) if place == "query" and self.entry.method == "get" else None
        counts = schema.get("type") != "string" if kind != "cursor" else "date" not in schema.get("format", "")
        if kind and kind not in self.pagers and counts and "enum" not in schema:
            usual = schema.get("default", None if kind == "size" else schema.get("minimum"))
            self.pagers[kind] = Pager(name=name, default=usual if type(usual) is int else None)
            if required and kind != "cursor":
                first = {"page": 1, "offset": 0, "size": min(100, int(schema.get("maximum", 100)))}[kind]
                self.fixed[name] = usual if type(usual) is int else first
            return
        swagger = "schema" not in parameter and parameter.get("collectionFormat") != "multi"
        if parameter.get("explode") is False or swagger:
            self.joined.append(name)
        self._take(name, "form" if place == "formData" else place, schema, required or place == "path")

    def _body(self, described: Json, place: Place) -> None:
        schema = self._schema(described)
        if not schema.get("properties") or schema["properties"].keys() & self.places.keys():
            self._take("body", "whole_body", schema, True)
            return
        for name, part in schema["properties"].items():
            self._take(name, place, part, name in schema.get("required", ()))

    def _take(self, name: str, place: Place, schema: Json, required: bool) -> None:
        if name in self.places:
            raise Unusable(f"{self.entry.name} has two arguments named {name}.")
        self.properties[name], self.places[name] = schema, place
        self.required += [name] * required

    def _followed(self, node: Any) -> Json:
        for _ in range(DEEPEST):
            if "$ref" not in node:
                return dict(node)
            if not node["$ref"].startswith("#/"):
                raise Unusable(f"{self.entry.name} refers to another file, which is not read.")
            steps, node = node["$ref"][2:].split("/"), self.entry.description.root
            for step in (unquote(step).replace("~1", "/").replace("~0", "~") for step in steps):
                node = node[int(step) if isinstance(node, list) else step]
        raise Unusable(f"{self.entry.name} has references that go round.")

    def _schema(self, described: Any, depth: int = 0) -> Json:
        """In today's JSON Schema, with no reference left. What lies too deep may be anything."""
        self.nodes += 1
        if depth > DEEPEST or self.nodes > MOST_NODES or not isinstance(described, dict):
            return {}
        node = self._followed(described)
        schema = {key: node[key] for key in _KEPT if _is_plain(node.get(key))}
        if about := text_of(node.get("description") or described.get("description")):
            schema["description"] = about
        if "items" in node:
            schema["items"] = self._schema(node["items"], depth + 1)
        if options := node.get("anyOf") or node.get("oneOf"):
            schema["anyOf"] = [self._schema(option, depth + 1) for option in options]
        given = node.get("properties", {}).items()
        parts = {
            str(k): self._schema(v, depth + 1) for k, v in given if not (isinstance(v, dict) and v.get("readOnly"))
        }
        required = list(node["required"]) if isinstance(node.get("required"), list) else []
        for part in (self._schema(part, depth + 1) for part in node.get("allOf", ())):
            parts, required = parts | part.pop("properties", {}), required + part.pop("required", [])
            schema = part | schema
        if parts:
            schema |= {"type": "object", "properties": parts, "required": [name for name in parts if name in required]}
        return schema


def _is_plain(value: object) -> bool:
    return all(isinstance(item, str | int | float) for item in (value if isinstance(value, list) else [value]))
