"""Looks for the words of words.toml in headers, titles and cells."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from local_tools.language.glossary import glossary
from local_tools.language.normalise import HAN, Language, fold

WORDS: dict[str, Any] = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_JOINTS = re.compile(r"_+(?=\w)|(?<=[a-z]{2})(?=[A-Z])")
_INITIALS = re.compile(r"\b[A-Z]/[A-Z]\b")  # D/T is downtime, not days per tonne
_HAN_GAP = re.compile(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Folded, with the words of snake_case and camelCase apart and spaced-out Chinese closed up."""
    return _HAN_GAP.sub("", fold(_JOINTS.sub(" ", text)))


@cache
def listed(kind: str) -> frozenset[str]:
    """The words under a key of [words], or under a dotted path."""
    entry = WORDS
    for step in kind.split(".") if "." in kind else ("words", kind):
        entry = entry[step]
    return frozenset(word.strip() for word in str(entry).split(", "))


@cache
def finder(kind: str) -> re.Pattern[str]:
    words = sorted(listed(kind), key=lambda word: (-len(word), word))
    latin = "|".join(re.escape(word) for word in words if word.isascii())
    others = "".join(f"|{re.escape(word)}" for word in words if not word.isascii())
    return re.compile(rf"(?<![a-z])(?:{latin or '(?!)'})s?(?![a-z]){others}", re.IGNORECASE)


@cache
def pattern(name: str) -> re.Pattern[str]:
    source = WORDS["patterns"].get(name) or WORDS["dimensions"][name]["pattern"]
    return re.compile(source, re.IGNORECASE)


def has(kind: str, text: str) -> bool:
    return bool(finder(kind).search(plain(text)))


def is_word(kind: str, text: str) -> bool:
    return plain(text).strip(" :.") in listed(kind)


def ends_with(kind: str, text: str) -> bool:
    """Whether the text's head word, which comes last in both languages, is of this kind."""
    bare = plain(text).strip(" :.")
    return any(found.end() == len(bare) for found in finder(kind).finditer(bare))


def last_end(kind: str, text: str) -> int:
    """Where the text's last word of this kind ends, or -1."""
    return max((found.end() for found in finder(kind).finditer(plain(text))), default=-1)


def dimension_in(text: str) -> tuple[str, re.Match[str]] | None:
    """The line, machine, shift or the like that a text names just one of."""
    for dimension in WORDS["dimensions"]:
        found = list(pattern(dimension).finditer(text))
        if len(found) == 1:
            return dimension, found[0]
    return None


def dimension_headed(header: str) -> str | None:
    return next((name for name in WORDS["dimensions"] if has(f"dimensions.{name}.headers", header)), None)


def is_about_time(text: str) -> bool:
    """Whether "min" beside it means minutes."""
    return has("duration", text) or has("time_lost", text)


def is_never_summed(name: str) -> bool:
    """A rate, a price, a limit or the like. "Mins" are minutes, and so is "min" beside a word for a duration."""
    name = _INITIALS.sub(lambda found: "" if glossary().concepts(found[0]) else found[0], name)
    text = pattern("each_period").sub("", plain(name))
    if is_about_time(text) or "mins" in text:
        text = pattern("minutes").sub("", text)
    return has("never_summed", text) or is_word("fixed", name) or bool(pattern("per_unit").search(fold(name)))


def is_weekday(text: str) -> bool:
    return bool(pattern("weekday").fullmatch(text) or pattern("weekday_initial").fullmatch(text))


def language_for(text: str) -> Language:
    return "zh" if HAN.search(text) else "en"


def implied_name(key: str, language: Language) -> str:
    return str((WORDS["names"].get(key) or WORDS["dimensions"][key])[language])
