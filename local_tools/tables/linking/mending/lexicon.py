"""The plant's own words, indexed in the ways that a guess looks them up."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from local_tools.language.glossary import Key, glossary, pieces_of, singular, spaced
from local_tools.language.normalise import HAN
from local_tools.language.sounds import blurred, syllables
from local_tools.language.units import spellings
from local_tools.tables.linking.concepts import LOOSE
from local_tools.tables.linking.grammar import Kind, cues
from local_tools.tables.linking.lattice import literal
from local_tools.tables.linking.names import reach_of
from local_tools.tables.linking.view import Plant

LIKELY, SHORT_FORM, SLIP = 0.1, 0.5, 1.1  # what a guess costs
LONGEST_HOMOPHONE = 5
CUT_SHORT = re.compile(r"([a-z]{3,})\.(?![a-z]{2})")
STROKED = re.compile(r"\b[a-z]/[a-z]\b")
Sound = tuple[str, ...]


class Guess(NamedTuple):
    """A stretch of the question, and the pieces that it may stand for."""

    start: int
    end: int
    meant: Key
    cost: float


def is_latin(piece: str) -> bool:
    return piece.isascii() and piece.isalpha()


def is_known(*pieces: str) -> bool:
    return bool(glossary().senses(pieces))


def sound_of(pieces: Key) -> Sound:
    return tuple(blurred(syllables(piece)[0]) for piece in pieces)


class Lexicon:
    def __init__(self, plant: Plant) -> None:
        self._plant = plant

    @cached_property
    def headings(self) -> set[str]:
        """Its headers and titles, folded."""
        views = self._plant.views.values()
        headers = (attribute.label("en") for view in views for attribute in view.own)
        return {*map(spaced, headers), *(spaced(title) for view in views for title in view.headings)}

    @cached_property
    def names(self) -> set[Key]:
        """Its headers, values and metrics."""
        labels = (text for view in self._plant.views.values() for a in view.attributes for text in a.labels.values())
        return {pieces_of(spaced(name)) for name in (*self._plant.names, *labels)}

    @cached_property
    def latin(self) -> set[str]:
        return _latin_in([*self.names, *map(pieces_of, self.headings)])

    @cached_property
    def chinese(self) -> str:
        """Its Chinese names as one text, to search."""
        return " ".join(text for text in (*map("".join, self.names), *self.headings) if not text.isascii())

    @cached_property
    def neighbours(self) -> set[tuple[str, str]]:
        """The English words that stand side by side in a name."""
        pairs = (pair for name in self.names for pair in pairwise(name) if all(map(is_latin, pair)))
        return {(singular(first), singular(second)) for first, second in pairs}

    @cached_property
    def shorthand(self) -> set[str]:
        """The short words of its headings that the glossary cannot explain: "Plts", "FN"."""
        words = _latin_in(map(pieces_of, self.headings))
        return {word for word in words if 1 < len(word) < 6 and not is_known(word) and (word,) not in cues()}

    @cached_property
    def initials(self) -> dict[str, Key]:
        """Those, and the letters of a header such as "W/C", as they run together."""
        stroked = (pieces_of(found) for heading in self.headings for found in STROKED.findall(heading))
        return {word: (word,) for word in self.shorthand} | {"".join(letters): letters for letters in stroked}

    @cached_property
    def series(self) -> set[str]:
        """The letters that its codes start with."""
        return {name[0] for name in self.names if len(name) == 2 and is_latin(name[0]) and name[1].isdigit()}

    @cached_property
    def cut_short(self) -> set[str]:
        """The words of its headings that a full stop marks as cut short: "Visc."."""
        return {word for heading in self.headings for word in CUT_SHORT.findall(heading) if not is_known(word)}

    @cached_property
    def by_initials(self) -> dict[str, set[Key]]:
        """Its English names of two to four words."""
        found: dict[str, set[Key]] = defaultdict(set)
        for name in self.names:
            if 1 < len(name) < 5 and all(is_latin(word) and len(word) > 1 for word in name):
                found["".join(word[0] for word in name)].add(name)
        return found

    @cached_property
    def concepts(self) -> frozenset[str]:
        """What a word must mean to link to anything here."""
        return frozenset(reach_of(self._plant.atoms).keys() | LOOSE.keys())

    def has(self, word: str) -> bool:
        return literal(word) in self._plant.atoms or word in self.latin

    def written_for(self, word: str) -> list[str]:
        """Its own English words that mean the same."""
        return [own for own in dict.fromkeys((word, *glossary().equivalents(word))) if own in self.latin]

    @cached_property
    def _worth_guessing(self) -> set[Key]:
        """Only words that could link are worth a correction; the small words never are."""
        entries = glossary().entries.items()
        known = {key for key, meanings in entries if any(self.concepts.issuperset(each) for each in meanings)}
        shaping = {key for key, senses in cues().items() if all(kind is not Kind.FILLER for kind, _ in senses)}
        return self.names | known | shaping

    @cached_property
    def spellings(self) -> list[str]:
        """Every English word that a slip may be for."""
        return sorted(_latin_in(self._worth_guessing))

    @cached_property
    def by_sound(self) -> dict[Sound, set[Key]]:
        """Every Chinese word that a homophone may be for."""
        found: dict[Sound, set[Key]] = defaultdict(set)
        for key in self._worth_guessing:
            if not any(piece.isascii() for piece in key):
                for part in _stretches(key) if key in self.names else [key]:
                    found[sound_of(part)].add(part)
        return found

    @cached_property
    def units_by_sound(self) -> dict[Sound, str]:
        """The Chinese for the units that it records, where that is one character."""
        words = (word for word, units in spellings().items() if not self._plant.units.isdisjoint(units))
        return {sound_of((word,)): word for word in words if len(word) == 1 and HAN.match(word)}

    @cached_property
    def numbered_by_sound(self) -> dict[Sound, set[Key]]:
        """The last characters of names such as 3号窑."""
        found: dict[Sound, set[Key]] = defaultdict(set)
        for key in self.names:
            if key and key[0].isdigit() and not key[-1].isascii():
                found[sound_of(key[-1:])].add(key[-1:])
        return found


def _latin_in(keys: Iterable[Key]) -> set[str]:
    return {piece for key in keys for piece in key if is_latin(piece)}


def _stretches(key: Key) -> Iterator[Key]:
    return (key[at : at + size] for size in range(2, LONGEST_HOMOPHONE + 1) for at in range(len(key) - size + 1))
