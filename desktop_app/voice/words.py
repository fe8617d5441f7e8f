"""The words that hearing and speaking need, from words.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from local_tools.language.normalise import Language
from local_tools.language.wordfiles import any_of


@cache
def _read() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def words(language: Language) -> dict[str, Any]:
    found: dict[str, Any] = _read()[language]
    return found


def ends_on(kind: str, text: str, language: Language) -> bool:
    """Whether the last word is in the list named `kind`."""
    return bool(re.search(rf"(?<![a-z0-9]){any_of(words(language)[kind])}\W*$", text.casefold()))
