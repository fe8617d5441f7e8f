"""The values with units that a passage states, so that "how tight" can look for a torque."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from local_tools.documents.wording import word_file
from local_tools.language.units import spellings

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_VALUE = re.compile(
    rf"(?<![A-Za-z\d.])(?:[AD]C ?)?(?:[<>≤≥±] ?)?(?:(?<![A-Za-z\d)])-)?{_NUMBER}"
    rf"(?: ?(?:to|[-~–—至到x×±]|\.\.\.) ?[-+]?{_NUMBER})* ?"
)
_HEADER_WORD = re.compile(r"[^\s()\[\]|,:]+")
_LONGEST_UNIT = 14
_MORE = {
    "vdc": "voltage",
    "vac": "voltage",
    "arms": "current",
    "apk": "current",
    "psia": "pressure",
    "bara": "pressure",
}


@dataclass(frozen=True)
class Measure:
    text: str
    dimensions: frozenset[str]


@cache
def _other_kinds() -> dict[str, re.Pattern[str]]:
    return {name: re.compile(one, re.IGNORECASE) for name, one in word_file("asking")["measures"].items()}


def _dimensions(unit: str) -> frozenset[str]:
    if unit in ("a", "c", "f", "k", "n", "M", "S", "H", "D", "T", "G"):  # a letter, in the wrong case for a unit
        return frozenset()
    unit = unit.casefold()
    return frozenset([_MORE[unit]] if unit in _MORE else (one.dimension for one in spellings().get(unit, ())))


def measures(text: str) -> Iterator[Measure]:
    text = unicodedata.normalize("NFKC", text)
    for value in _VALUE.finditer(text):
        rest = text[value.end() : value.end() + _LONGEST_UNIT + 1]
        for end in range(min(len(rest), _LONGEST_UNIT), 0, -1):
            mid_word = rest[end - 1 : end + 1].isascii() and rest[end : end + 1].isalpha()
            if not mid_word and (found := _dimensions(rest[:end])) and not re.match(r"in [a-z]", rest):
                yield Measure(value[0] + rest[:end], found)
                break
    for name, other in _other_kinds().items():
        yield from (Measure(found[0], frozenset([name])) for found in other.finditer(text))


def units_spelled(text: str) -> frozenset[str]:
    """The dimensions of the units that prose names in full and in the plural, away from their figures."""
    return frozenset().union(*map(_dimensions, re.findall(r"\b[a-z]{4,}s\b", text)))


def units_named(label: str) -> frozenset[str]:
    """The dimensions of the units in a header or a label, as in "Torque N·m (lb.in)"."""
    words = _HEADER_WORD.findall(unicodedata.normalize("NFKC", label))
    return frozenset().union(*(_dimensions(word) for word in words if len(word) < 7 and word != "in"))
