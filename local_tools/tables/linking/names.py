"""A plant's names for its columns and values, and the stretches of a question that say part or all of one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from local_tools.language.glossary import Term, glossary, pieces_of
from local_tools.language.numerals import parse_number
from local_tools.language.units import spellings
from local_tools.tables.linking.concepts import DECISIVE, GENERIC, LOOSE, SLIGHT, STAND_INS
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.lattice import Lattice, Word, literal, numeral

Atoms = frozenset[str]
Reach = Mapping[str, tuple[str, float]]  # a question's atom: the name's atom that it says, and at what cost

BROADER_COST, STAND_IN_COST = 0.35, 0.6
LONGEST_NAME = 24
ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    """One word of a name, which any one of its `ways` says in full."""

    weight: float
    ways: tuple[Atoms, ...]
    spelling: Atoms
    known: bool

    def said(self, atoms: Atoms) -> float:
        best = max((len(way & atoms) / len(way) for way in self.ways), default=0.0)
        return max(best, len(self.spelling & atoms) / len(self.spelling))


@dataclass(frozen=True)
class Name:
    letters: str
    parts: tuple[Part, ...]
    numbers: tuple[str, ...]

    @cached_property
    def atoms(self) -> Atoms:
        return frozenset(atom for part in self.parts for way in (*part.ways, part.spelling) for atom in way)

    @cached_property
    def concepts(self) -> Atoms:
        return frozenset(atom for atom in self.atoms if atom[0] not in "=#@")

    @cached_property
    def reach(self) -> Reach:
        return reach_of(self.atoms)

    def unsaid(self, atoms: Atoms) -> float:
        """The share of the name that the atoms leave unsaid."""
        whole = sum(part.weight for part in self.parts)
        return sum(part.weight * (1 - part.said(atoms)) for part in self.parts) / whole if whole else 1

    def lacks_decisive(self, atoms: Atoms) -> bool:
        decisive = (part for part in self.parts if part.ways and all(way & DECISIVE for way in part.ways))
        return any(not part.said(atoms) for part in decisive)

    def splits_a_word(self, atoms: Atoms) -> bool:
        """Whether only some characters of a known word are said: 良品 is not part of 不良品."""
        for part in self.parts:
            spelt = part.spelling & atoms
            if part.known and spelt and part.said(atoms) < 1 and not min(spelt).isascii():
                characters = [atom[1:] for atom in part.spelling]
                if len(spelt) > 1 or any(signals(character, Kind.NONE) for character in characters):
                    return True
        return False


def reach_of(atoms: Iterable[str], cost: float = 0) -> dict[str, tuple[str, float]]:
    own = sorted(atoms)
    reach = {said: (atom, cost + STAND_IN_COST) for said, kin in STAND_INS.items() for atom in kin[::-1] if atom in own}
    reach |= {wide: (atom, cost + BROADER_COST) for atom in own for wide in _broader(atom) - {"reading"}}
    return reach | {atom: (atom, cost) for atom in own}


@lru_cache(maxsize=8192)
def _broader(atom: str) -> Atoms:
    return glossary().broader(atom) if atom[0] not in "=#@" else frozenset()


def with_broader(concepts: Iterable[str]) -> Atoms:
    return frozenset(wide for concept in concepts for wide in (concept, *_broader(concept)))


@lru_cache(maxsize=100_000)
def name_of(text: str, unit: str = "") -> Name:
    """A word that is the column's `unit` is only that: in "Mins Lost" it is no minimum."""
    parts, numbers = [], []
    terms = glossary().terms(ORDINAL.sub("", text[:200]))[:LONGEST_NAME]
    for at, term in enumerate(terms):
        after_number = bool(at) and terms[at - 1].text.isdigit()
        if len(terms) > 1 and term.text == unit.casefold() != "%" and term.text in spellings():
            parts.append(replace(_part(Term(term.text, ()), alone=False, last=False, after_number=True), weight=0.1))
            continue
        part = _part(term, alone=len(terms) == 1, last=term is terms[-1], after_number=after_number)
        parts.append(Part(1, (), part.spelling, known=False) if _is_a_series(term, part, text) else part)
        numbers += [numeral(piece) for piece in pieces_of(term.text) if piece.isdigit()]
        if not term.text.isdigit():
            numbers += [atom for way in parts[-1].ways for atom in way if atom[0] == "#"]
    if any(len(term.text) > 3 or not term.text.isascii() for term in terms[:1]) and not terms[0].text.isdigit():
        # A size after a name is seldom said: "White Loaf 800g".
        sized = [at for at in range(1, len(terms) - 1) if terms[at].text.isdigit() and terms[at + 1].text.isascii()]
        parts = [
            replace(part, weight=0.15) if at in sized or at - 1 in sized else part for at, part in enumerate(parts)
        ]
    return Name("".join(term.text for term in terms), tuple(parts), tuple(numbers))


def _is_a_series(term: Term, part: Part, text: str) -> bool:
    """The letters of a code are no word for "code" or "total", though they are spelt like one: CD-03."""
    return len(term.text) < 4 and part.weight < 0.2 and bool(re.match(rf"{re.escape(term.text)}-?\d", text))


def name_from(*concepts: str) -> Name:
    parts = (Part(_weight(frozenset({c})), (frozenset({c}),), frozenset({c}), known=False) for c in concepts)
    return Name("", tuple(parts), ())


def _part(term: Term, *, alone: bool, last: bool, after_number: bool) -> Part:
    spelling = frozenset(numeral(piece) if piece.isdigit() else literal(piece) for piece in pieces_of(term.text))
    ways = [frozenset(meaning) for meaning in term.meanings + glossary().written.get((term.text,), ())]
    if "process" in with_broader(term.concepts) and not term.text.isascii():
        ways += map(frozenset, glossary().written.get((term.text[0],), ()))  # 出窑 is output, and 入窑 input
    weight = min(map(_weight, ways), default=1.0 if term.text.isascii() else 0.6)
    ways += [
        frozenset({"@" + unit.symbol}) for unit in spellings().get(term.text, ()) if after_number or len(term.text) > 1
    ]
    if not term.text.isdigit() and (value := parse_number(term.text)) is not None and value.is_integer():
        ways.append(frozenset({numeral(str(int(value)))}))
    if not alone and not term.meanings and (len(term.text) > 1 or not last) and signals(term.text, Kind.FILLER):
        weight = 0.02 if len(term.text) > 1 else weight
    return Part(weight, tuple(ways), spelling, known=bool(term.meanings))


def _weight(meaning: Atoms) -> float:
    return sum(0.05 if concept in GENERIC else 0.3 if concept in SLIGHT else 1.0 for concept in meaning)


class Said(NamedTuple):
    """What a stretch of the question says of one name."""

    atoms: Atoms
    cost: float


class Match(NamedTuple):
    start: int
    end: int
    names: dict[int, Said]  # by position in the index
    introduced: bool  # with a word of the column that holds the names: "team 8"
    lone_character: bool
    numbers: int


class _Walk(NamedTuple):
    end: int
    names: dict[int, Said] | None
    introduced: bool
    characters: str
    numbers: tuple[str, ...]
    words: int


class NameIndex:
    """Finds names by their atoms. `around` holds the words that may stand with a name and add nothing to it."""

    def __init__(self, names: Sequence[Name], around: Reach, context: Atoms = frozenset()) -> None:
        self.names, self._around, self._context = names, around, context
        self._holders: dict[str, list[int]] = defaultdict(list)
        for position, name in enumerate(names):
            for atom in name.reach:
                self._holders[atom].append(position)
        self._opening = frozenset((*self._holders, *around))

    def matches(self, lattice: Lattice, glue: frozenset[int]) -> Iterator[Match]:
        """`glue` holds the positions of small words that may stand inside a name."""
        if not any(atom in self._holders for word in lattice.all_words() for atom in word.atoms):
            return
        for start in sorted({word.start for word in lattice.all_words() if not self._opening.isdisjoint(word.atoms)}):
            waiting = [_Walk(start, None, False, "", (), 0)]
            seen: set[tuple[object, ...]] = set()
            while waiting:
                walk = waiting.pop()
                for further in self._steps(walk, lattice, glue):
                    mark = (*further[2:5], further.end, frozenset((further.names or {}).items()))
                    if mark not in seen and len(seen) < 200:
                        seen.add(mark)
                        waiting.append(further)
                        if not _takes_apart(lattice, start, further) and (names := self._complete(further)):
                            lone = further.words == 1 and len(further.characters) == 1
                            yield Match(start, further.end, names, further.introduced, lone, len(further.numbers))

    def _steps(self, walk: _Walk, lattice: Lattice, glue: frozenset[int]) -> Iterator[_Walk]:
        if walk.end in lattice.pauses if walk.words else _is_numbering(lattice, walk.end):
            return
        starts = [walk.end, walk.end + 1] if walk.names and walk.end in glue else [walk.end]
        for word in (word for start in starts for word in lattice.words.get(start, ())):
            first = word.atoms[0]
            step = walk._replace(end=word.end, words=walk.words + 1)
            glued = word.start > walk.end
            repeated = glued and first[0] != "#" and any(first in said.atoms for said in (walk.names or {}).values())
            if not repeated and (names := self._narrowed(walk.names, word, 0.1 if glued else 0)):
                character = "".join(atom[1:] for atom in word.atoms if atom[0] == "=" and not atom.isascii())
                numbers = (*walk.numbers, first) if first[0] == "#" else walk.numbers
                yield step._replace(names=names, characters=walk.characters + character, numbers=numbers)
            if all(atom in self._around for atom in word.atoms) and not glued:
                yield step._replace(introduced=walk.introduced or first not in ("code", "=no", "=number"))

    def _narrowed(self, names: dict[int, Said] | None, word: Word, extra: float) -> dict[int, Said]:
        """The names that hold the word too. Part of a compound may be in the table's titles instead."""
        narrowed = {}
        for position in {position for atom in word.atoms for position in self._holders.get(atom, ())}:
            if names is None or position in names:
                reach, said = self.names[position].reach, names[position] if names else Said(frozenset(), 0)
                rest = [atom for atom in word.atoms if atom not in reach]
                if all(atom in self._context or atom in self._around or atom in LOOSE for atom in rest):
                    held = [reach[atom] for atom in word.atoms if atom in reach]
                    cost = said.cost + word.cost + extra + sum(cost for _, cost in held) + 0.3 * len(rest)
                    narrowed[position] = Said(said.atoms | {atom for atom, _ in held}, round(cost, 3))
        return narrowed

    def _complete(self, walk: _Walk) -> dict[int, Said]:
        return {
            position: said
            for position, said in (walk.names or {}).items()
            if _numbers_agree(walk.numbers, (name := self.names[position]).numbers)
            and _in_order(walk.characters, name.letters)
            and not name.splits_a_word(said.atoms)
        }


def _takes_apart(lattice: Lattice, start: int, walk: _Walk) -> bool:
    """A word with a meaning of its own is not its characters' meanings put together: 保修期 is no 保养日期."""
    mixed = walk.characters and len(walk.characters) < walk.end - start and not walk.numbers
    return bool(mixed and glossary().senses(lattice.pieces[start : walk.end]))


def _is_numbering(lattice: Lattice, at: int) -> bool:
    """号 follows its number, so no name starts with it."""
    return not lattice.pieces[at].isascii() and "code" in lattice.atoms_at(at, at + 1) and lattice.follows_number(at)


def _numbers_agree(said: tuple[str, ...], held: tuple[str, ...]) -> bool:
    """Digits match exactly and in order, so 6208 is not 6205, and B2-03 is not B3-02."""
    if said == held[: len(said)]:
        return True
    return any(len(number) > 3 for number in said) and any(held[at:][: len(said)] == said for at in range(len(held)))


def _in_order(characters: str, letters: str) -> bool:
    remaining = iter(letters)
    return all(character in remaining for character in characters)
