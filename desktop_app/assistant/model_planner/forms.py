"""The wordings of calculations, read from `calculations.toml`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from desktop_app.assistant.model_planner.wording import data, listed
from local_tools.language import units

PIECE = re.compile(r"[a-z]+|[0-9]+|\S")
ATOM = 9  # binds more tightly than any form

Pieces = tuple[str, ...]
Item = str | tuple[Pieces, ...]  # a slot, or the spellings of a word


def pieces_of(text: str) -> Pieces:
    return tuple(PIECE.findall(text))


@dataclass(frozen=True)
class Form:
    items: tuple[Item, ...]
    code: str
    binds: int
    in_words: bool
    alike: bool
    joined: str

    @property
    def alone(self) -> bool:
        """Whether it names no figures, and so takes the results before it."""
        return not any(isinstance(item, str) for item in self.items)

    def may_be_in(self, pieces: frozenset[str]) -> bool:
        return all(isinstance(item, str) or any(pieces.issuperset(word) for word in item) for item in self.items)


@cache
def forms() -> tuple[Form, ...]:
    return tuple(_read())


@cache
def known_pieces() -> frozenset[str]:
    """All that a calculation can be made of, besides its numbers."""
    words = [word for form in forms() for item in form.items if not isinstance(item, str) for word in item]
    texts = [",", *units.spellings(), *listed("calculations", "frame"), *listed("calculations", "separators")]
    return frozenset(piece for word in (*words, *map(pieces_of, texts)) for piece in word)


def _read() -> Iterator[Form]:
    for rule in data("calculations")["rule"]:
        for kind in ("signs", "forms", "alone"):
            for wording in rule.get(kind, ()):
                items = tuple(
                    word if word.isascii() and word.isupper() else tuple(map(pieces_of, word.split("|")))
                    for word in wording.split()
                )
                alike, joined = rule.get("alike", False), rule.get("joined", ", ")
                yield Form(items, rule["code"], rule.get("binds", ATOM), kind != "signs", alike, joined)
