"""Makes JSON of what a model wrote, and holds it to its schema."""

from __future__ import annotations

import re
from typing import Any

from json_repair import repair_json
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry

from local_tools.answer import Json
from local_tools.guards.near_misses import converted

LONGEST = 8000
_THINKING = re.compile(r"(?s)\A.*</think>")
# A quoted text keeps its own punctuation.
_SIGNS = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|“([^”\n]*)”|‘([^’\n]*)’|[｛｝［］【】：，]""")
_PLAIN = str.maketrans("｛｝［］【】：，", "{}[][]:,")


class Invalid(Exception):
    """The message tells the model what to mend."""


def repaired(reply: str, schema: Json) -> Json:
    """Code fences, single quotes, missing braces, comments and Chinese punctuation are mended. No value is."""
    text = _THINKING.sub("", reply)
    if len(text) > LONGEST:
        raise Invalid("The reply is too long.")
    text = _SIGNS.sub(_plain, text)
    if "{" not in text.partition(":")[0] and re.match(r"""\s*["']?\w+["']?\s*:""", text) and "```" not in text:
        text = "{" + text
    try:
        value: Any = repair_json(text, return_objects=True)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Invalid("The reply is not one JSON object.")
    value = converted(value, schema)
    if problem := best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(value)):
        raise Invalid(f"{'.'.join(map(str, problem.absolute_path)) or 'reply'}: {problem.message[:200]}")
    return dict(value)


def _plain(found: re.Match[str]) -> str:
    if found.lastindex:
        return '"' + found[found.lastindex].replace('"', '\\"') + '"'
    return found[0].translate(_PLAIN) if len(found[0]) == 1 else found[0]
