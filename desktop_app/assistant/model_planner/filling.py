"""The model fills a tool's arguments one at a time, each from what the question gives, or says null."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from desktop_app.assistant.model_planner.narrowing import Narrowing, alternatives
from desktop_app.assistant.model_planner.prompting import Reply
from desktop_app.assistant.model_planner.request import Request, terms_of, vocabulary_of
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
            if value is not None and (name in required or not _is_padding(value, name, tool)):
                arguments[name] = _as_asked(value, request)
                narrowing.take(value)
    return {name: arguments[name] for name in properties if name in arguments}, tuple(
        name for name in required if name not in arguments
    )


def _as_asked(value: Any, request: Request) -> Any:
    """A list of names has each once, in the question's order."""
    if isinstance(value, list) and all(isinstance(item, str) and item in request.text for item in value):
        return sorted(set(value), key=lambda item: (request.text.index(item), item))
    return value


def _is_number(schema: Json, tool: Tool) -> bool:
    return any(plain.get("type") in ("integer", "number") for plain in alternatives(schema, tool.schema))


def _is_padding(value: Any, name: str, tool: Tool) -> bool:
    """With nothing to give, a small model is apt to copy half the sentence, or the words that name the tool."""
    plains = alternatives(tool.schema["properties"][name], tool.schema)
    if not isinstance(value, str) or any("enum" in plain or "format" in plain for plain in plains):
        return False
    terms, own = terms_of(value), vocabulary_of([tool.name, tool.description, *tool.schema["properties"]])
    return len(terms) > MOST_OPTIONAL_WORDS or (value.islower() and any(map(own.holds, terms)))
