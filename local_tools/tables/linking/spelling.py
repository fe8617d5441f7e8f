"""Adds to a question the other ways in which its words may be read."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from local_tools.language.units import spellings
from local_tools.tables.linking.grammar import Kind, cues
from local_tools.tables.linking.lattice import Lattice, Word, literal
from local_tools.tables.linking.mending import short_forms, slips, translating
from local_tools.tables.linking.mending.lexicon import Guess, Lexicon, is_known, is_latin
from local_tools.tables.linking.view import Plant

SHORTEST_CUE = 5  # bytes of a shaping word that is safe to guess


class Speller:
    def __init__(self, plant: Plant) -> None:
        self._lexicon = Lexicon(plant)

    def warm(self) -> None:
        lexicon = self._lexicon
        _ = lexicon.spellings, lexicon.latin, lexicon.neighbours, lexicon.shorthand, lexicon.by_sound

    def add_likely(self, lattice: Lattice) -> None:
        """The guesses that are safe and quick enough for every question."""
        lexicon = self._lexicon
        for guess in chain(
            short_forms.written_apart(lattice, lexicon),
            short_forms.written_short(lattice, lexicon),
            slips.misheard_in_a_name(lattice, lexicon),
        ):
            lattice.add(_as_spelt(guess))
        for start, end in lattice.spans():
            letters = lattice.pieces[start:end]
            spelt_out = len(letters) > 1 and all(len(letter) == 1 and is_latin(letter) for letter in letters)
            if spelt_out and (units := spellings().get("".join(letters))):
                lattice.units.append(((start, end), units))

    def mend(self, lattice: Lattice, unknown: set[int]) -> None:
        """Add the likely corrections around the positions that nothing accounted for."""
        guesses = [guess for at in sorted(unknown) for guess in self._guesses(lattice, at)]
        for guess in dict.fromkeys([*guesses, *slips.heard_apart(lattice, self._lexicon)]):
            _read(lattice, guess)
        for at in unknown:
            piece = lattice.pieces[at]
            if is_latin(piece) and short_forms.is_inflected_filler(piece):
                lattice.cues.append(((at, at + 1), (Kind.FILLER, None)))
            elif (
                not piece.isascii()
                and not is_known(piece)
                and (unit := slips.misheard_unit(lattice, self._lexicon, at))
            ):
                lattice.units.append(((at, at + 1), spellings()[unit]))

    def _guesses(self, lattice: Lattice, at: int) -> list[Guess]:
        """The dictionary is the last resort for a word that may be a slip, since it knows so many."""
        lexicon, piece = self._lexicon, lattice.pieces[at]
        if not piece.isalpha():
            return []
        letters = list(slips.spelt_aloud(lattice, lexicon, at))
        if piece.isascii():
            near = [*short_forms.shortened(lattice, lexicon, at), *slips.mistyped(lattice, lexicon, at)]
            near += short_forms.run_together(lattice, lexicon, at)
            letters += short_forms.initialled(lattice, lexicon, at)
            return [*letters, *slips.misheard(lattice, at), *(near or translating.from_english(lattice, lexicon, at))]
        near = [] if lattice.is_inside_a_word(at, at + 1) else list(slips.same_pinyin(lattice, lexicon, at))
        near += short_forms.one_character(lattice, lexicon, at)
        return [*letters, *near, *translating.from_chinese(lattice, lexicon, at)]


def _as_spelt(guess: Guess) -> Word:
    return Word(guess.start, guess.end, tuple(map(literal, guess.meant)), guess.cost)


def _read(lattice: Lattice, guess: Guess) -> None:
    """Give the guess its senses, alone and as part of a longer word."""
    lattice.add(_as_spelt(guess))
    for start, end in _spans_around(lattice, guess):
        pieces = (*lattice.pieces[start : guess.start], *guess.meant, *lattice.pieces[guess.end : end])
        lattice.read_as(start, end, pieces, guess.cost)
        if len("".join(pieces).encode()) >= SHORTEST_CUE:
            lattice.cues += [((start, end), cue) for cue in cues().get(pieces, ()) if cue[0] is not Kind.FILLER]


def _spans_around(lattice: Lattice, guess: Guess) -> Iterator[tuple[int, int]]:
    return ((start, end) for start, end in lattice.spans() if start <= guess.start and guess.end <= end)
