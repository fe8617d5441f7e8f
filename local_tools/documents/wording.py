"""The words that documents are read by and answered in, from the files under `words/`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from local_tools.language.phrases import Phrases

FOLDER = Path(__file__).with_name("words")
say = Phrases(FOLDER / "phrases.toml").say


@cache
def word_file(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """A pattern of `patterns.toml`, which matches in any of its languages."""
    return re.compile("|".join(f"(?:{one})" for one in word_file("patterns")[name].values()), re.IGNORECASE)


@cache
def asking(name: str) -> re.Pattern[str]:
    """A pattern of `asking.toml`, for the words of a question."""
    return re.compile("|".join(word_file("asking")["patterns"][name].values()), re.IGNORECASE)


def listed(words: str) -> list[str]:
    return [word for word in map(str.strip, words.split(",")) if word]
