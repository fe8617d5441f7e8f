"""Grammars for llguidance to hold a reply to."""

from __future__ import annotations

import json
from typing import Any

# White space would only be more tokens to choose.
_COMPACT = {"whitespace_flexible": False, "item_separator": ",", "key_separator": ":", "coerce_one_of": True}


def json_grammar(schema: dict[str, Any]) -> str:
    # With `lenient`, a keyword that llguidance lacks is left to the caller's validation.
    return f"start: %json {json.dumps({**schema, 'x-guidance': {**_COMPACT, 'lenient': True}})}"


def literal(text: str) -> str:
    """The text as a Lark terminal."""
    return json.dumps(text, ensure_ascii=False)
