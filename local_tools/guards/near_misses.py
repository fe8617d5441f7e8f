"""Converts arguments that plainly mean what the schema wants: "十八" for 18, "PDF" for "pdf", one item for a list."""

from __future__ import annotations

import re
from typing import Any

from local_tools.answer import Json
from local_tools.language.normalise import fold
from local_tools.language.numerals import parse_number

_LONGEST_NUMBER = 100
_DEEPEST = 12
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


def converted(value: Any, schema: Json, root: Json | None = None, depth: int = 0) -> Any:
    """`value`, with whatever cannot be converted left as it is for validation to name."""
    root = root or schema
    if value is None or depth > _DEEPEST:
        return value
    options = _options(schema, root, depth)
    if isinstance(value, str) and (member := _member(value, options)) is not None:
        return member
    kind = _TYPES.get(type(value))
    fitting = [option for option in options if option.get("type") in (kind, None)]
    if len(fitting) > 1 or (not fitting and len(options) != 1):
        return value
    wanted = (fitting or options)[0]
    if wanted.get("type") == "array":
        items = value if isinstance(value, list) else [value]
        return [converted(item, wanted.get("items", {}), root, depth + 1) for item in items]
    if isinstance(value, dict):
        parts = wanted.get("properties", {})
        return {key: converted(item, parts.get(key, {}), root, depth + 1) for key, item in value.items()}
    return value if fitting else _scalar(value, wanted.get("type"))


def _options(schema: Any, root: Json, depth: int) -> list[Json]:
    """The schemas, other than null's, that a value may meet."""
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return [{}]
    if "$ref" in schema:
        return _options(root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2], {}), root, depth + 1)
    if isinstance(schema.get("type"), list):
        schema = {"anyOf": [schema | {"type": kind} for kind in schema["type"]]}
    if alternatives := schema.get("anyOf") or schema.get("oneOf"):
        return [option for alternative in alternatives for option in _options(alternative, root, depth + 1)]
    return [] if schema.get("type") == "null" else [schema]


def _member(text: str, options: list[Json]) -> str | None:
    members = [member for option in options for member in option.get("enum", ()) if isinstance(member, str)]
    alike = [member for member in members if fold(member) == fold(text)]
    return alike[0] if len(alike) == 1 else None


def _scalar(value: Any, wanted: str | None) -> Any:
    if wanted == "string" and type(value) is int:
        return str(value)
    if not isinstance(value, str) or len(value) > _LONGEST_NUMBER:
        return value
    text = fold(value)
    if wanted == "boolean":
        return {"true": True, "false": False}.get(text, value)
    # A percentage could be meant as 97 or as 0.97.
    if wanted not in ("integer", "number") or re.search("%|percent|per cent|分之", text):
        return value
    if re.fullmatch(r"-?[0-9]+", text):
        return int(text)  # exactly, however long
    number = parse_number(text)
    if number is None:
        return value
    return int(number) if number == int(number) else number
