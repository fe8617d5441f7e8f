"""Reads a word that nothing knows as the plant's word that it is a slip, a homophone or a short form of."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from local_tools.language.glossary import Key, glossary, pieces_of, singular, spaced, stem
from local_tools.language.sounds import blurred, english_sound, syllables
from local_tools.language.units import spellings
from local_tools.tables.linking.concepts import LOOSE
from local_tools.tables.linking.grammar import Kind, cues
from local_tools.tables.linking.lattice import Lattice, Word, literal
from local_tools.tables.linking.names import reach_of
from local_tools.tables.linking.view import Plant

SLIP_COST, SHORT_FORM_COST = 1.1, 0.5
LONGEST_HOMOPHONE = 5
VOWELS = frozenset("aeiouy")
KEYS = "qwertyuiop asdfghjkl zxcvbnm cs ck"


class Speller:
    def __init__(self, plant: Plant) -> None:
        self._plant = plant

    @cached_property
    def _own_words(self) -> set[Key]:
        labels = (text for view in self._plant.views.values() for a in view.attributes for text in a.labels.values())
        return {pieces_of(spaced(name)) for name in (*self._plant.names, *labels)}

    @cached_property
    def _words(self) -> set[Key]:
        """Only words that could link are worth a correction; the small words never are."""
        useful = reach_of(self._plant.atoms).keys() | LOOSE.keys()
        known = {key for key, meanings in glossary().entries.items() if any(useful >= set(m) for m in meanings)}
        shaping = {key for key, senses in cues().items() if all(kind is not Kind.FILLER for kind, _ in senses)}
        return self._own_words | known | shaping

    @cached_property
    def _latin(self) -> list[str]:
        return sorted({piece for key in self._words for piece in key if piece.isascii() and piece.isalpha()})

    @cached_property
    def _own_latin(self) -> set[str]:
        return {piece for key in self._own_words for piece in key if piece.isascii() and piece.isalpha()}

    @cached_property
    def _by_sound(self) -> dict[tuple[str, ...], set[Key]]:
        found: dict[tuple[str, ...], set[Key]] = defaultdict(set)
        for key in self._words:
            if not any(piece.isascii() for piece in key):
                for part in _stretches(key) if key in self._own_words else [key]:
                    found[_sound(part)].add(part)
        return found

    @cached_property
    def _things_by_sound(self) -> dict[tuple[str, ...], set[Key]]:
        found: dict[tuple[str, ...], set[Key]] = defaultdict(set)
        for key in self._own_words:
            if key and key[0].isdigit() and not key[-1].isascii():
                found[_sound(key[-1:])].add(key[-1:])
        return found

    def warm(self) -> None:
        _ = self._latin, self._own_latin, self._by_sound

    def join_letters(self, lattice: Lattice) -> None:
        """Spelt-out codes and words written apart: "c n c", "gear box"."""
        for start, end in lattice.spans():
            pieces = lattice.pieces[start:end]
            if len(pieces) > 1 and all(piece.isascii() and piece.isalpha() for piece in pieces):
                joined = "".join(pieces)
                if all(len(piece) == 1 for piece in pieces) and (units := spellings().get(joined)):
                    lattice.units.append(((start, end), units))
                if joined in self._own_latin or singular(joined) in self._own_latin:
                    lattice.add(Word(start, end, (literal(joined),), 0.1))

    def mend(self, lattice: Lattice, unknown: set[int]) -> None:
        """Add the likely corrections around the positions that nothing accounted for."""
        for at in sorted(unknown):
            piece = lattice.pieces[at]
            if not piece.isascii():
                if lattice.is_inside_a_word(at, at + 1):
                    continue
                self._mend_by_sound(lattice, at)
            elif piece.isalpha():
                for meant, cost in self._near(piece):
                    for start, end in lattice.spans():
                        if start <= at < end:
                            mended = (*lattice.pieces[start:at], meant, *lattice.pieces[at + 1 : end])
                            _read(lattice, start, end, mended, cost)
                    lattice.add(Word(at, at + 1, (literal(meant),), cost))

    def _near(self, piece: str) -> Iterator[tuple[str, float]]:
        word, known = singular(piece), bool(glossary().senses((piece,)))
        for own in self._own_latin:
            shortened = len(own) >= 3 and word.startswith(own) and not glossary().senses((own,))
            if (
                shortened
                or (own != piece and stem(own) == stem(piece))
                or (len(word) >= 4 and own.startswith(word) and not known)
            ):
                yield own, SHORT_FORM_COST
            elif known and len(own) > 4 and OSA.distance(own, piece) == 1 and not glossary().senses((own,)):
                yield own, SLIP_COST  # the slip is the table's
        if len(piece) >= 4 and not known and (piece,) not in cues():
            most = 1 if len(piece) < 9 else 2
            for spelling in {piece, word}:
                for meant, _, _ in process.extract(spelling, self._latin, scorer=OSA.distance, score_cutoff=most):
                    if _is_slip(spelling, meant):
                        yield meant, SLIP_COST
            sound = english_sound(word)
            for own in self._own_latin:
                if len(own) > 3 and OSA.distance(own, word) <= 2 and _sounds_like(word, sound, singular(own)):
                    yield own, SLIP_COST

    def _mend_by_sound(self, lattice: Lattice, at: int) -> None:
        if at and any("code" in word.atoms for word in lattice.words[at - 1]):
            # After 三号 comes a thing of the plant's, so one character is enough to go on.
            for (thing,) in self._things_by_sound.get(_sound(lattice.pieces[at : at + 1]), ()):
                lattice.add(Word(at, at + 1, (literal(thing),), SLIP_COST))
        for start, end in lattice.spans():
            pieces = lattice.pieces[start:end]
            if start <= at < end and 1 < len(pieces) <= LONGEST_HOMOPHONE and not glossary().senses(pieces):
                for meant in self._by_sound.get(_sound(pieces), ()):
                    same = sum(said == other for said, other in zip(pieces, meant, strict=True))
                    if len(pieces) / 2 <= same < len(pieces):
                        _read(lattice, start, end, meant, SLIP_COST)
                        for place, (said, other) in enumerate(zip(pieces, meant, strict=True), start):
                            if said != other:
                                lattice.add(Word(place, place + 1, (literal(other),), SLIP_COST))
                                lattice.read_as(place, place + 1, (other,), SLIP_COST)


def _is_slip(typed: str, meant: str) -> bool:
    """A letter dropped, doubled or swapped is a slip. A changed one is only if it is a vowel or the next key."""
    if typed[0] != meant[0]:
        return False
    if len(typed) != len(meant) or sorted(typed) == sorted(meant):
        return True
    changed = [one + other for one, other in zip(typed, meant, strict=True) if one != other]
    return len(typed) > 5 and all(set(pair) <= VOWELS or pair in KEYS or pair[::-1] in KEYS for pair in changed)


def _sounds_like(word: str, sound: str, own: str) -> bool:
    """The key drops vowels, so the first of them must agree as well."""
    first_vowels = [next((letter for letter in each if letter in VOWELS), "") for each in (word, own)]
    return (first_vowels[0] == first_vowels[1] and english_sound(own) == sound.replace("W", "")) or (
        english_sound(own) == sound and first_vowels[0] == first_vowels[1]
    )


def _read(lattice: Lattice, start: int, end: int, pieces: Key, cost: float) -> None:
    lattice.read_as(start, end, pieces, cost)
    lattice.cues += [
        ((start, end), cue)
        for cue in cues().get(pieces, ())
        if cue[0] is not Kind.FILLER and len("".join(pieces).encode()) > 4
    ]


def _stretches(key: Key) -> Iterator[Key]:
    return (key[at : at + size] for size in range(2, LONGEST_HOMOPHONE + 1) for at in range(len(key) - size + 1))


def _sound(pieces: Key) -> tuple[str, ...]:
    return tuple(blurred(syllables(piece)[0]) for piece in pieces)
