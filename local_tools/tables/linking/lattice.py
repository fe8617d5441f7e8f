"""A question as every word that it might be cut into. No cut is chosen here."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from local_tools.language.glossary import PIECE, glossary, singular, stem
from local_tools.language.normalise import LANGUAGES
from local_tools.language.numerals import Number, find_numbers, parse_number
from local_tools.language.units import Unit, spellings
from local_tools.language.wordfiles import any_of, read_words
from local_tools.tables.linking.grammar import Cue, Kind, cues, signals

LONGEST_WORD = 7
SIGNS = frozenset("%#<>=≥≤&+£$€¥°")
PAUSE = re.compile(r"[;!?。、:(]|,(?!\d{3})")
INITIALS = re.compile(r"[b-df-hj-np-tv-xz]+")  # which a stemmer leaves in the plural
Span = tuple[int, int]


@cache
def _plain_forms() -> dict[str, str]:
    irregular = read_words("en/forms")["irregular"]
    return {form.strip(): plain for plain, forms in irregular.items() for form in forms.split(",")}


def literal(piece: str) -> str:
    """The atom of a piece as it is spelt, beside the concepts that it may stand for."""
    piece = _plain_forms().get(piece, piece)
    listed = {(piece,), (singular(piece),)} & glossary().entries.keys()
    return "=" + (singular(piece) if listed or INITIALS.fullmatch(piece) else stem(piece))


def numeral(digits: str) -> str:
    return "#" + (digits.lstrip("0") or "0")


def is_spelling(atom: str) -> bool:
    return atom[0] == "="


def is_numeral(atom: str) -> bool:
    return atom[0] == "#"


@dataclass(frozen=True)
class Word:
    """A stretch of pieces that names may hold: concepts, a spelling (=...), a numeral (#...) or a unit (@...)."""

    start: int
    end: int
    atoms: tuple[str, ...]
    cost: float = 0

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_concept(self) -> bool:
        return self.atoms[0][0] not in "=#@"


def _numbers_in(text: str) -> Iterator[Number]:
    """A code that is said straight before a month is not one number with it: 三零五九月."""
    for number in find_numbers(text, parts=True):
        month = re.search(read_words("zh/numerals")["month_at_end"], text[number.start : number.end + 1])
        if month and number.value > 12:
            yield from find_numbers(" " * number.start + text[number.start : number.start + month.start()], parts=True)
        else:
            yield number


class Lattice:
    """Positions count pieces: a Latin word, a run of digits, or one Chinese character."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._found = [found for found in PIECE.finditer(text) if found[0].isalnum() or found[0] in SIGNS]
        self._starts = [found.start() for found in self._found]
        self.pieces = tuple(found[0] for found in self._found)
        self.pauses = {bisect_left(self._starts, found.start()) for found in PAUSE.finditer(text)}
        self.words: dict[int, list[Word]] = defaultdict(list)
        self.cues: list[tuple[Span, Cue]] = []
        self.units: list[tuple[Span, tuple[Unit, ...]]] = []
        self.clocks = list(self._clocks())
        rest = "".join(
            " " if any(a <= at < b for (a, b), _ in self.clocks) else letter for at, letter in enumerate(text)
        )
        self.clocks = [(self.span(*characters), time) for characters, time in self.clocks]
        self.numbers = [(self.span(n.start, n.end), n) for n in _numbers_in(rest)]
        self.numbers += list(self._magnitudes())
        for at, piece in enumerate(self.pieces):
            self.add(Word(at, at + 1, (numeral(piece) if piece.isdigit() else literal(piece),), 0.02))
        for start, end in self.spans():
            self.read_as(start, end, self.pieces[start:end])
        self._add_halves()
        for span, number in self.numbers:
            self._add_number(span, number)
        for at, piece in enumerate(self.pieces):
            if digits := read_words("en/grammar")["patterns"]["misheard"].get(piece):
                self.add(Word(at, at + 1, (numeral(digits),), 0.1))

    def __len__(self) -> int:
        return len(self.pieces)

    def spans(self) -> Iterator[Span]:
        for start in range(len(self)):
            for end in range(start + 1, min(start + LONGEST_WORD, len(self)) + 1):
                yield start, end
                if end in self.pauses:
                    break

    def read_as(self, start: int, end: int, pieces: tuple[str, ...], cost: float = 0) -> None:
        """Give a span every sense that those pieces have."""
        for meaning in glossary().senses(pieces) + glossary().asked.get(pieces, ()):
            self.add(Word(start, end, meaning, cost + 0.06))
        if not cost:
            self.cues += [((start, end), cue) for cue in cues().get(pieces, ()) if not self._is_letter(start, end)]
            self._add_units(start, end)

    def _add_units(self, start: int, end: int) -> None:
        """A counting word that also shapes a question, such as "each", is no unit; nor is "in", but after a number."""
        said, shaping = self.said(start, end), self.pieces[start:end] in cues()
        units = tuple(unit for unit in spellings().get(said, ()) if unit.dimension != "count" or not shaping)
        for unit in units:
            self.add(Word(start, end, ("@" + unit.symbol,), 0.08))
        small = bool(units) and said.isascii() and said.isalpha() and (len(said) == 1 or signals(said, Kind.FILLER))
        if units and (not small or self.follows_number(start)):
            self.units.append(((start, end), units))

    def follows_number(self, at: int) -> bool:
        return any(end == at for (_, end), _ in self.numbers)

    def _is_letter(self, start: int, end: int) -> bool:
        """A lone letter is part of a name, unless it ends a contraction or is an English word."""
        piece = self.pieces[start]
        if end - start > 1 or len(piece) > 1 or not piece.isascii() or not piece.isalpha():
            return False
        first, last = self.characters(start, end)
        plural = piece == "s" and self.text[first - 1 : first].isdigit()
        return (
            self.text[first - 1 : first] != "'"
            and not plural
            and (piece not in "aiv" or not self.text[last : last + 2].isascii())
        )

    @cached_property
    def glue(self) -> frozenset[int]:
        """The positions of small words that may stand inside a name."""
        ends, starts = {end for (_, end), _ in self.numbers}, {start for (start, _), _ in self.numbers}
        sized = (start for start, end in self.spans_of(Kind.SIZE) if start in ends and end in starts)
        return frozenset((*sized, *(start for start, _ in self.spans_of(Kind.GLUE))))

    @cached_property
    def chinese_stretches(self) -> dict[Span, str]:
        """Every run of two characters or more that could be a word."""
        runs = ((span, self.pieces[slice(*span)]) for span in self.spans())
        return {span: "".join(run) for span, run in runs if len(run) > 1 and not any(map(str.isascii, run))}

    def is_inside_a_word(self, start: int, end: int) -> bool:
        known = (word for word in self.all_words() if word.is_concept)
        return any(word.start <= start and end <= word.end and word.end - word.start > end - start for word in known)

    def spans_of(self, *kinds: Kind) -> set[Span]:
        return {span for span, (kind, _) in self.cues if kind in kinds}

    def ends_of(self, *kinds: Kind) -> set[int]:
        return {end for _, end in self.spans_of(*kinds)}

    def atoms_at(self, start: int, end: int) -> frozenset[str]:
        """What the stretch means as one word."""
        return frozenset(atom for word in self.words.get(start, ()) if word.end == end for atom in word.atoms)

    def atoms_in(self, start: int, end: int) -> frozenset[str]:
        """What the stretch and every part of it mean."""
        words = (word for at in range(start, end) for word in self.words.get(at, ()) if word.end <= end)
        return frozenset(atom for word in words for atom in word.atoms)

    def guesses_before(self, at: int) -> Iterator[Word]:
        """The Latin letters that the words ending here were taken for."""
        ending = (word for word in self.all_words() if word.end == at and word.cost >= 0.1 and len(word.atoms) == 1)
        return (word for word in ending if is_spelling(word.atoms[0]) and word.atoms[0].isascii())

    def senses(self) -> int:
        """How many it has, all told."""
        return len(self.cues) + len(self.units) + sum(map(len, self.words.values()))

    def add(self, word: Word) -> None:
        if word not in self.words[word.start]:
            self.words[word.start].append(word)

    def _clocks(self) -> Iterator[tuple[Span, str]]:
        for language in LANGUAGES:
            for found in re.finditer(read_words(f"{language}/grammar")["patterns"]["clock"], self.text):
                said = found.groupdict()
                hour, minute = (
                    int(parse_number(said["hour"]) or 0),
                    said.get("minute") or ("30" if said.get("half") else "00"),
                )
                yield found.span(), f"{hour + 12 if said['late'] and hour < 12 else hour:02}:{minute}"

    def _magnitudes(self) -> Iterator[tuple[Span, Number]]:
        """Numbers that are not said in full: "per thousand", "over an hour"."""
        taken = {at for (start, end), _ in self.numbers for at in range(start, end)}
        for at, piece in enumerate(self.pieces):
            unit = spellings().get(self.pieces[at + 1], ()) if at + 1 < len(self) and piece.isascii() else ()
            if at not in taken and signals(piece, Kind.ONE) and unit and len(self.pieces[at + 1]) > 2:
                yield (at, at + 1), Number(*self.characters(at, at + 1), 1, "1", spelled=True)
            elif at not in taken and signals(piece, Kind.MAGNITUDE):
                value = parse_number(f"1 {piece}" if piece.isascii() else f"1{piece}") or 0
                yield (at, at + 1), Number(*self.characters(at, at + 1), value, str(int(value)), spelled=True)

    def _add_halves(self) -> None:
        """In "an hour and a half", the number takes the half and the unit takes its words."""
        for found in re.finditer(any_of(read_words("en/numerals")["and_a_half"]), self.text):
            start, end = self.span(*found.span())
            for (first, last), units in [entry for entry in self.units if entry[0][1] == start]:
                if self.follows_number(first):
                    self.units[self.units.index(((first, last), units))] = (first, end), units
                    self.numbers = [
                        (span, replace(number, value=number.value + 0.5) if span[1] == first else number)
                        for span, number in self.numbers
                        if not start <= span[0] < end
                    ]

    def _add_number(self, span: Span, number: Number) -> None:
        counting = (span[1], span[1] + 1) in self.spans_of(Kind.CLASSIFIER) and not self.is_inside_a_word(
            span[1], span[1] + 1
        )
        if (number.spelled or number.ordinal) and not counting and not signals(self.said(*span), Kind.PAIR):
            self.add(Word(*span, tuple(map(numeral, number.digits.split(".")))[:1], 0.02))

    def all_words(self) -> Iterable[Word]:
        return (word for words in self.words.values() for word in words)

    def span(self, first_character: int, end_character: int) -> Span:
        return bisect_left(self._starts, first_character), bisect_left(self._starts, end_character)

    def characters(self, start: int, end: int) -> Span:
        return self._found[start].start(), self._found[end - 1].end()

    def said(self, start: int, end: int) -> str:
        return self.text[slice(*self.characters(start, end))]
