"""The model fills a tool's arguments one at a time, each from what the question gives, or says null."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from desktop_app.assistant.model_planner.narrowing import Narrowing, alternatives
from desktop_app.assistant.model_planner.prompting import Reply
from desktop_app.assistant.model_planner.request import Request, terms_of
from local_tools.answer import Json
from local_tools.registry import Tool
from models.chat.grammars import json_grammar

MOST_OPTIONAL_WORDS = 3


def filled(reply: Reply, tool: Tool, request: Request, results: Sequence[str] = ()) -> tuple[Json, tuple[str, ...]]:
    """The arguments, and the names of the required ones that are unknown."""
    properties, required = tool.schema.get("properties", {}), tool.schema.get("required", [])
    narrowing, arguments = Narrowing(tool, request, results), {}
    reply.act(tool.name)
    for name in sorted(properties, key=lambda name: name not in required):
        if schema := narrowing.narrowed(properties[name]):
            wanted = sum(_is_number(properties.get(other, {}), tool) for other in required if other not in arguments)
            known = name in required and narrowing.is_given(schema, wanted)
            grammar = json_grammar(schema if known else {"anyOf": [schema, {"type": "null"}]})
            value = json.loads(reply.argument(name, grammar, properties[name].get("description", "")))
            if value is not None and (name in required or not _is_padding(value, properties[name], tool)):
                arguments[name] = value
                narrowing.take(value)
    return {name: arguments[name] for name in properties if name in arguments}, tuple(
        name for name in required if name not in arguments
    )


def _is_number(schema: Json, tool: Tool) -> bool:
    return any(plain.get("type") in ("integer", "number") for plain in alternatives(schema, tool.schema))


def _is_padding(value: Any, schema: Json, tool: Tool) -> bool:
    """A small model that has nothing for an optional argument is apt to copy a piece of the sentence."""
    free = not any("enum" in plain or "format" in plain for plain in alternatives(schema, tool.schema))
    return free and isinstance(value, str) and len(terms_of(value)) > MOST_OPTIONAL_WORDS
