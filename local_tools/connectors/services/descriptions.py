"""Reads OpenAPI 3 and Swagger 2 files, and builds an operation's schema when it is wanted."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

from pydantic import Field

from local_tools.answer import Frozen, Json
from local_tools.connectors.errors import listed
from local_tools.connectors.results import bare, first_sentence, tool_name

SUFFIXES = (".json", ".yaml", ".yml")
METHODS = ("get", "post", "put", "patch", "delete")
MOST_MEGABYTES = 20
DEEPEST, MOST_NODES = 6, 2000  # of one operation's schema, whose references may go round or multiply
TEXT_CHARACTERS = 300
_KEPT = ("type", "format", "enum", "const", "default", "minimum", "maximum", "minLength", "maxLength", "minItems")
_GENERIC_NAMES = ("openapi", "swagger")
Place = Literal["path", "query", "body", "form", "whole_body"]


class Unusable(Exception):
    """A file or an operation that cannot be used. The message says why."""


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


@dataclass(frozen=True, eq=False)
class Entry:
    """An operation as its file has it."""

    description: Description
    name: str
    method: str
    path: str
    fields: Json
    shared: list[Any]  # the parameters of its path

    @property
    def summary(self) -> str:
        text = self.fields.get("summary") or self.fields.get("description") or self.name.replace("_", " ")
        return first_sentence(_text(text))

    @property
    def about(self) -> str:
        tags = self.fields.get("tags")
        words = [*(map(_text, tags) if isinstance(tags, list) else ()), *re.sub(r"\{.*?\}", "", self.path).split("/")]
        return " ".join(dict.fromkeys(filter(None, (_text(self.fields.get("description")), *words))))


class Description:
    def __init__(self, path: Path, edition: float) -> None:
        self.path, self.edition, self.root = path, edition, _load(path)
        self.service = service_of(path)
        try:
            self.title = _text(self.root.get("info", {}).get("title"))
            servers = self.root.get("servers") or [{"url": self.root.get("basePath", "")}]
            variables = {name: one.get("default", "") for name, one in servers[0].get("variables", {}).items()}
            address = re.sub(r"\{(.*?)\}", lambda found: str(variables.get(found[1], "")), servers[0]["url"])
            self.base = urlsplit(address).path  # its host is never used
            self.entries = list(self._entries())
        except (AttributeError, TypeError, KeyError, ValueError):
            raise Unusable(f"{path.name}: it is not laid out as OpenAPI is.") from None

    def _entries(self) -> Iterator[Entry]:
        taken: set[str] = set()
        for path, item in self.root["paths"].items():
            for method in (method for method in METHODS if path.startswith("/") and method in (item or {})):
                name = tool_name(self.service, str(item[method].get("operationId") or f"{method} {path}"))
                name = tool_name(self.service, f"{method} {path} {len(taken)}") if name in taken else name
                taken.add(name)
                yield Entry(self, name, method, path, dict(item[method]), item.get("parameters") or [])


def service_of(path: Path) -> str:
    """crm.yaml, crm.openapi.json and crm/openapi.json all describe crm."""
    stem = path.name.partition(".")[0]
    return re.sub(r"[^\w-]+", "-", path.parent.name if stem.lower() in _GENERIC_NAMES else stem).casefold()


def descriptions_in(folder: Path) -> tuple[list[Description], list[str]]:
    """Those that can be read, and why each other cannot. A file is read again only once it has changed."""
    found, problems = [], []
    for path in [folder] if folder.is_file() else sorted((*folder.glob("*"), *folder.glob("*/*"))):
        if path.suffix.lower() in SUFFIXES and (edition := edition_of(path)):
            read = _read(path, edition)
            found.append(read) if isinstance(read, Description) else problems.append(read)
    return found, problems


def edition_of(path: Path) -> float | None:
    try:
        return path.stat().st_mtime
    except OSError:
        return None


@lru_cache(maxsize=256)
def _read(path: Path, edition: float) -> Description | str:
    try:
        return Description(path, edition)
    except Unusable as reason:
        return str(reason)


def _load(path: Path) -> Json:
    import yaml

    try:
        if path.stat().st_size > MOST_MEGABYTES << 20:
            raise Unusable(f"{path.name}: it is larger than {MOST_MEGABYTES} MB.")
        content = path.read_bytes()
        root = json.loads(content) if path.suffix.lower() == ".json" else _yaml(content)
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise Unusable(f"{path.name}: {_text(str(error))}.") from None
    if not isinstance(root, dict) or not root.keys() & _GENERIC_NAMES or not isinstance(root.get("paths"), dict):
        raise Unusable(f"{path.name}: it is not an OpenAPI description.")
    return root


def _yaml(content: bytes) -> Any:
    import yaml

    class Loader(yaml.CSafeLoader):
        """OpenAPI is YAML 1.2, in which `on`, `no` and 2026-06-03 are text."""

    Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    flags = {"true": True, "false": False}
    Loader.add_constructor("tag:yaml.org,2002:bool", lambda _, node: flags.get(node.value.lower(), node.value))
    depth = 0
    for event in yaml.parse(content, Loader):  # libyaml would overflow the stack
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > 100:
            raise ValueError("it is nested too deeply")
    return yaml.load(content, Loader)


def _text(value: object) -> str:
    return " ".join(value[: 4 * TEXT_CHARACTERS].split())[:TEXT_CHARACTERS] if isinstance(value, str) else ""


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
            raise Unusable(f"{entry.name}: {_text(error.message)}") from None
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
        if about := _text(parameter.get("description")):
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
        if about := _text(node.get("description") or described.get("description")):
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
