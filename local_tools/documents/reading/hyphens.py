"""Tells a hyphen that broke a word at a line's end from one that belongs there, by the rest of the document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from local_tools.documents.reading.blocks import LINE_END_HYPHEN, Block, Grid

_WORD = re.compile(rf"[a-z0-9]+(?:[-_.{LINE_END_HYPHEN}][a-z0-9]+)*", re.IGNORECASE)
_JOINT = re.compile(r"[-_.]")


def with_hyphens_settled(parts: list[Block | Grid]) -> list[Block | Grid]:
    spelling = _Spelling({word for part in parts for text in _texts(part) for word in _WORD.findall(text.lower())})
    return [
        replace(part, text=spelling.settle(part.text))
        if isinstance(part, Block)
        else replace(part, rows=[list(map(spelling.settle, row)) for row in part.rows])
        for part in parts
    ]


def _texts(part: Block | Grid) -> Iterator[str]:
    yield from [part.text] if isinstance(part, Block) else (cell for row in part.rows for cell in row)


class _Spelling:
    """How a document writes its words where no line breaks them."""

    def __init__(self, words: set[str]) -> None:
        whole = [word for word in words if LINE_END_HYPHEN not in word]
        self._plain = {piece for word in whole for piece in _JOINT.split(word)}
        self._hyphenated = {pair for word in whole for pair in re.findall(r"(?<![^-_.])(?=([^-_.]+)-([^-_.]+))", word)}
        broken = (pair for word in words if LINE_END_HYPHEN in word for pair in _halves(word))
        self._breaks_words = any(left + right in self._plain for left, right in broken)

    def settle(self, text: str) -> str:
        return _WORD.sub(lambda word: self._word(word[0]), text) if LINE_END_HYPHEN in text else text

    def _word(self, word: str) -> str:
        first, *pieces = word.split(LINE_END_HYPHEN)
        kept = (self._is_real(left, right) for left, right in _halves(word.lower()))
        return first + "".join("-" * real + piece for real, piece in zip(kept, pieces, strict=True))

    def _is_real(self, left: str, right: str) -> bool:
        if (left, right) in self._hyphenated or left[-1].isdigit():
            return True
        if left + right in self._plain:
            return False
        return not self._breaks_words or (len(left) > 2 and {left, right} <= self._plain)


def _halves(word: str) -> list[tuple[str, str]]:
    """What stands either side of each of the word's breaks."""
    pieces = [_JOINT.split(piece) for piece in word.split(LINE_END_HYPHEN)]
    return [(before[-1], after[0]) for before, after in pairwise(pieces)]
