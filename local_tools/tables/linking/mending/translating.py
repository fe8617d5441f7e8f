"""Reads a word that links to nothing by way of the other language, with the dictionary."""

from __future__ import annotations

import re
from collections.abc import Iterator

from local_tools.language.dictionary import chinese_for, english_for, is_word
from local_tools.language.glossary import Key, glossary, pieces_of
from local_tools.language.normalise import HAN
from local_tools.tables.linking.concepts import DECISIVE, LOOSE
from local_tools.tables.linking.grammar import cues
from local_tools.tables.linking.lattice import Lattice, Span
from local_tools.tables.linking.mending.lexicon import SLIP, Guess, Lexicon, is_known
from local_tools.tables.linking.mending.short_forms import stands_alone

LONGEST_WORD = 5
MAIN_SENSES = 3  # the later ones are too rare to go by, unless the plant's files use the very word
ENDING = re.compile(r"(?:(?<=(.))\1)?(?:ed|ing)$")


def from_english(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    for start, end in _spans_over(lattice, at, longest=2):
        said = lattice.said(start, end)
        if said.isascii() and len(said) > 2 and lattice.pieces[start:end] not in cues():
            words = next(filter(None, map(chinese_for, _plain_forms(said))), ())
            own = [tuple(word) for word in words if word in lexicon.chinese]
            like = [] if is_known(*lattice.pieces[start:end]) else [tuple(word) for word in words[:MAIN_SENSES]]
            yield from (Guess(start, end, meant, SLIP) for meant in own or _agreed(like, lexicon))


def _plain_forms(word: str) -> tuple[str, ...]:
    root = ENDING.sub("", word)
    return (word,) if root == word else (word, root, root + "e")


def from_chinese(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    for start, end in _spans_over(lattice, at, LONGEST_WORD):
        said = lattice.said(start, end)
        if HAN.fullmatch(said) and (is_word(said) if len(said) > 1 else stands_alone(lattice, at)):
            senses = [pieces_of(sense) for sense in english_for(said)]
            senses = [sense for sense in senses[: MAIN_SENSES * len(said)] if sense not in cues()]
            own = [sense for sense in senses if all(map(lexicon.has, sense))]
            like = [] if is_known(*said) else senses[:MAIN_SENSES]
            yield from (Guess(start, end, meant, SLIP) for meant in own or _agreed(like, lexicon))


def _spans_over(lattice: Lattice, at: int, longest: int) -> list[Span]:
    return [(start, end) for start, end in lattice.spans() if start <= at < end <= start + longest]


def _agreed(translations: list[Key], lexicon: Lexicon) -> list[Key]:
    """Those that mean something in this plant, unless they disagree on whether it is the good or the bad."""
    useful = {
        translation: concepts
        for translation in translations
        for concepts in map(frozenset, glossary().senses(translation))
        if concepts <= lexicon.concepts and not concepts.issubset(LOOSE)
    }
    return list(useful) if len({concepts & DECISIVE for concepts in useful.values()}) == 1 else []
