"""Checks that a model's prose holds no figure that its evidence lacks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from local_tools.language.normalise import fold
from local_tools.language.numerals import Number, find_numbers
from local_tools.language.units import Unit, spellings

# A full stop ends a sentence only before a space, since 4. may yet become 4.5.
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？；\n]")
_LONGEST_UNIT = 16


def unsupported_figures(prose: str, evidence: Iterable[str]) -> list[str]:
    """The figures of `prose`, in digits or words, that no evidence states, or states only in another unit."""
    known: dict[float, list[set[Unit]]] = {}
    for text in map(fold, evidence):
        for number in find_numbers(text):
            known.setdefault(number.value, []).append(unit_after(number, text)[0])
    text = fold(prose)
    return [
        text[number.start : number.end]
        for number in find_numbers(text)
        if _is_figure(number, units := unit_after(number, text)[0])
        and not any(not units or not stated or units & stated for stated in known.get(number.value, ()))
    ]


def checked_sentences(pieces: Iterable[str], evidence: Iterable[str]) -> Iterator[str]:
    """Streamed prose as whole sentences, up to the first that has an unsupported figure or is left unfinished."""
    evidence, pending = list(evidence), ""
    for piece in _then_a_space(pieces):
        pending += piece
        while end := _SENTENCE_END.search(pending):
            sentence, pending = pending[: end.end()], pending[end.end() :]
            if unsupported_figures(sentence, evidence):
                return
            yield sentence


def _then_a_space(pieces: Iterable[str]) -> Iterator[str]:
    yield from pieces
    yield " "


def _is_figure(number: Number, units: set[Unit]) -> bool:
    """A bare "one" or "first" is more often a turn of phrase."""
    return not (number.spelled and number.value == 1 and not units and not number.percent)


def unit_after(number: Number, text: str) -> tuple[set[Unit], int]:
    """The units that the word after a number in folded text may be, and where that word ends."""
    start = number.end + (text[number.end : number.end + 1] == " ")
    for end in range(min(len(text), start + _LONGEST_UNIT), start, -1):
        mid_word = text[end - 1 : end + 1].isascii() and text[end : end + 1].isalpha()
        if not mid_word and (units := spellings().get(text[start:end])):
            return set(units), end
    return set(), number.end
