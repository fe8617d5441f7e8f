"""Links a question's words to the values of one label column."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from local_tools.connectors.errors import ConnectionProblem
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import CLASSES, FIRMS, GENERIC, VERBS
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.labels import Value, Values, squashed
from local_tools.tables.linking.lattice import Lattice, Span, is_numeral, is_spelling
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import Atoms, Match, with_broader
from local_tools.tables.linking.view import View
from local_tools.tables.query import plan as p

CODE = re.compile(r"[a-z0-9]+(?:[-_/.][a-z0-9]+)*")
# As values these are outcomes ("Rejected"), but a question more often means a column of such counts.
SHARED_WORDS = frozenset({"defect", "good", "incoming", "maintenance"})
UNTELLING = GENERIC | CLASSES | {"no", "rate"}
SMALL_WORDS = (Kind.FILLER, Kind.CLASSIFIER, Kind.NONE, Kind.NOT)
NEARLY_ALL = 0.12  # of a name may go unsaid, and it is still said in full
NUMBER_UNSAID = 0.3  # the least that a name lacks when one of its numbers is not said
WEAK_COST = 0.5


def codes_in(lattice: Lattice) -> list[tuple[Span, str]]:
    """Codes as typed, and as spoken: letters and then a numeral."""
    codes = [
        (lattice.span(*found.span()), found[0]) for found in CODE.finditer(lattice.text) if re.search(r"\d", found[0])
    ]
    for (start, end), number in lattice.numbers:
        for first in range(start, max(start - 4, -1), -1):
            letters = lattice.pieces[first:start]
            if all(piece.isascii() and piece.isalpha() and len(piece) < 5 for piece in letters):
                codes.append(((first, end), "".join(letters) + number.digits))
        codes += [((word.start, end), word.atoms[0][1:] + number.digits) for word in lattice.guesses_before(start)]
    return [(span, code) for span, code in dict.fromkeys(codes) if len(code) > 2 or code[0].isalpha()]


def code_links(codes: list[tuple[Span, str]], view: View, attribute: Attribute, *, look_up: bool) -> Iterator[Link]:
    """With `look_up`, the database is asked about a column that has too many values to hold."""
    values = view.values(attribute)
    for span, code in codes:
        key = squashed(code)
        found = [values.codes[key]] if key in values.codes and len(code) > 2 else []
        if not found and key in values.shortened:
            partial = key.isdigit()
            yield Link(*span, Kind.VALUE, 0.7, attribute=attribute, values=(values.shortened[key],), partial=partial)
        if look_up and not values.complete:
            found = _look_up(view, attribute, code)
        if found:
            weak = code.isdigit() and len(code) < 5
            cost = 0.15 + (WEAK_COST if weak else 0)
            yield Link(*span, Kind.VALUE, cost, attribute=attribute, values=tuple(found), weak=weak, literal=True)


def _look_up(view: View, attribute: Attribute, code: str) -> list[Value]:
    if not isinstance(attribute.row, p.Field) or len(code) < 4:
        return []
    spellings = (int(code),) if code.isdigit() and len(code) < 19 else (code.upper(), code)
    plan = p.Plan(attribute.row.table, (p.OneOf(attribute.row, spellings),), (p.Output("", attribute.row),))
    try:
        return [value for value, *_ in view.plant.fetch(plan, 2) if isinstance(value, str | int)]
    except ConnectionProblem:
        return []


def name_links(lattice: Lattice, values: Values, attribute: Attribute) -> Iterator[Link]:
    mentions = (_Mention(lattice, match, values, attribute) for match in values.index.matches(lattice, lattice.glue))
    return (mention.link() for mention in mentions if mention.holds())


def with_their_nouns(lattice: Lattice, view: View, values: list[Link], columns: list[Link]) -> Iterator[Link]:
    """ "Northern customers" is one name for those of that region, unless the question picks or counts among them."""
    if lattice.spans_of(Kind.PICK, Kind.MOST, Kind.LEAST, Kind.BEST, Kind.WORST, Kind.NONE):
        return
    introduced = lattice.ends_of(Kind.WHICH, Kind.EACH, Kind.BY, Kind.COUNT_OF)
    for value in (link for link in values if link.of.joined and not link.weak and link.start not in introduced):
        following = (
            {value.end, value.end + 1} if value.end in lattice.glue and not lattice.text.isascii() else {value.end}
        )
        nouns = (link for link in columns if link.start in following and link.attribute is view.key_to(value.of))
        yield from (replace(value, end=noun.end) for noun in nouns)


class _Mention:
    """Of the names that a stretch speaks of, those that it says in full; failing that, all of them."""

    def __init__(self, lattice: Lattice, match: Match, values: Values, attribute: Attribute) -> None:
        self.lattice, self.match, self.values, self.attribute = lattice, match, values, attribute
        self.said = lattice.said(match.start, match.end)
        self.cheapest = min(each.cost for each in match.names.values())
        unsaid = self._unsaid()
        near = [at for at, each in match.names.items() if each.cost <= self.cheapest + 0.2]
        self.chosen = [at for at in near if unsaid[at] < NEARLY_ALL] or near
        self.missing = min(unsaid[at] for at in self.chosen)
        self.partial = self.missing >= NEARLY_ALL
        self.name, self.atoms = values.index.names[self.chosen[0]], match.names[self.chosen[0]].atoms
        self.literal = all(is_spelling(atom) or is_numeral(atom) for atom in self.atoms)
        self.own_atoms = lattice.atoms_in(match.start, match.end)  # as against what they stand in for

    def _unsaid(self) -> dict[int, float]:
        """The column's own word goes without saying once something more than a number or a letter is said."""
        match, names = self.match, self.values.index.names
        atoms = {atom for each in match.names.values() for atom in each.atoms}
        worded = any(not is_numeral(atom) and (len(atom) > 2 or not atom.isascii()) for atom in atoms)
        coded = match.numbers and any(map(is_spelling, atoms))
        given = self.attribute.concepts if match.introduced or worded or coded else frozenset()
        return {
            at: max(
                names[at].unsaid(each.atoms | given), NUMBER_UNSAID if match.numbers < len(names[at].numbers) else 0
            )
            for at, each in match.names.items()
        }

    def holds(self) -> bool:
        if self.partial and self._says_too_little():
            return False
        if not self._telling and (self.missing or not self.literal):
            return False
        return not (self._is_a_common_character() or self._counts_one() or self._is_reversed() or self._is_denied())

    def link(self) -> Link:
        values = tuple(self.values.named[at] for at in sorted(self.chosen))
        start, end, weak = self.match.start, self.match.end, self._is_weak()
        cost = self._cost() + (WEAK_COST if weak else 0)
        return Link(
            start, end, Kind.VALUE, cost, None, self.attribute, self.atoms, values, self.partial, weak, self.literal
        )

    def _cost(self) -> float:
        outcome = self.atoms & SHARED_WORDS and not self.partial and not any(map(is_spelling, self.atoms))
        charges = [
            (0.3, outcome),
            (0.3 + 0.7 * self.missing, self.partial),
            (0.15, self.partial and len(self.chosen) > 1),
            (1.1, self.partial and self._is_remark),
            (0.5, signals(self.said, Kind.GRAIN)),
            (0.8, self.atoms.isdisjoint(self.own_atoms)),
        ]
        return 0.1 + self.cheapest + sum(cost for cost, applies in charges if applies)

    @cached_property
    def _telling(self) -> Atoms:
        """What is said that could tell one value from another."""
        atoms = (self.atoms & self.own_atoms) - UNTELLING
        return frozenset(a for a in atoms if (is_numeral(a) or a not in self.attribute.reach) and not _is_glue(a))

    @property
    def _is_small_word(self) -> bool:
        return any(signals(self.said, kind) for kind in SMALL_WORDS)

    @property
    def _is_remark(self) -> bool:
        return self.attribute.is_a("action", "remark")

    @property
    def _is_one_character(self) -> bool:
        return len(self.said) == 1 and not self.said.isascii() and not any(map(is_numeral, self.atoms))

    def _says_too_little(self) -> bool:
        """Whether part of a name is too slight to stand for it."""
        telling = self._telling
        if not telling or self._is_small_word or (len(telling) == 1 and not min(telling).isascii()):
            return True
        if self._is_one_character and (self._is_remark or self.match.lone_character):
            return True
        picks_none_out = 1 < len(self.chosen) == len(self.values.index.names)
        if picks_none_out or (self._is_remark and self.missing > 0.7):
            return True
        return self._is_a_firms_trade() or self._is_a_counting_word()

    def _is_a_firms_trade(self) -> bool:
        """Nobody calls Hilltop Farms "farms"."""
        first, *rest = self.name.parts
        said = [part for part in rest if part.said(self.atoms)]
        return self.attribute.is_a(*FIRMS) and not first.said(self.atoms) and all(part.known for part in said)

    def _is_a_counting_word(self) -> bool:
        """ "Cartons" are what is counted, and not the carton sealer."""
        packed = self.match.end - self.match.start == 1 and "package" in with_broader(self.own_atoms)
        return packed and self.attribute.is_a("machine", "reason", "fault")

    def _is_a_common_character(self) -> bool:
        """One character is not a machine by its sense alone, nor is an everyday verb the thing named after it."""
        if not self._is_one_character:
            return False
        spelt = all(is_spelling(atom) and atom in self.own_atoms for atom in self.atoms)
        verb = not self.own_atoms.isdisjoint(VERBS) and self.said != self.name.letters
        return verb or (not spelt and self.attribute.is_a("machine"))

    def _counts_one(self) -> bool:
        """平均一炉 is "per heat" and not furnace 1, nor is "the most in a shift" about crew A."""
        lattice, match = self.lattice, self.match
        if not signals(lattice.pieces[match.start], Kind.ONE):
            return False
        if self.said.isascii():
            return (
                match.introduced and bool(lattice.spans_of(Kind.AVERAGE, Kind.MOST)) and not self._is_whole_spelling()
            )
        after_average = match.start in lattice.ends_of(Kind.AVERAGE, Kind.EACH)
        return after_average and not self.said[0].isascii() and match.end - match.start == 2

    def _is_denied(self) -> bool:
        """ "No" may stand before a name as in "no 3", but "no jams" are not jams."""
        denial = self.lattice.pieces[self.match.start]
        numbered = any(map(is_numeral, self.atoms))
        return (
            signals(denial, Kind.NONE)
            and not numbered
            and self.atoms.isdisjoint({"no", f"={denial}"})
            and (self.atoms <= self.lattice.atoms_in(self.match.start + 1, self.match.end))
        )

    def _is_whole_spelling(self) -> bool:
        return squashed(self.said) == squashed(self.name.letters) and not self.attribute.is_a("shift", "team", "line")

    def _is_weak(self) -> bool:
        """A bare number or letter, or a small word, needs its column's word beside it."""
        bare = all(map(_is_bare, self.atoms)) and self.match.numbers < 2 and (self.partial or len(self.atoms) == 1)
        small = self._is_small_word and not self.partial and len(self.said) < 4
        return ((bare or small) and not self.match.introduced) or self._is_in_several_series()

    def _is_in_several_series(self) -> bool:
        """ "Machine 3" is not every machine that has a 3 in its code."""
        only_a_number = all(is_numeral(atom) or atom in ("code", "machine") for atom in self.atoms)
        return only_a_number and self.partial and len(self.chosen) > 1 and self.attribute.is_a("machine")

    def _is_reversed(self) -> bool:
        """Whether a number at one end belongs to the words beyond it: 机6 in 3号机6月, "3 line" in "March 3 line 2"."""
        match, pieces, letters = self.match, self.lattice.pieces, self.name.letters
        ends_in_number = letters[-1:].isdigit()
        for (start, end), number in self.lattice.numbers:
            if match.start < start and end == match.end and not pieces[start - 1].isascii():
                return not ends_in_number or _starts_something(self.lattice, start, end)
            if match.start < start and end == match.end and number.ordinal and number.spelled:
                return ends_in_number  # "line first pass yield"
            if match.start == start and end < match.end and pieces[end].isascii() and pieces[end].isalpha():
                number_comes_last = ends_in_number and (letters.isdigit() or not letters[:1].isdigit())
                return number_comes_last and not number.ordinal and len(number.digits) < 3
        return False


def _is_glue(atom: str) -> bool:
    return is_spelling(atom) and atom.isascii() and len(atom) > 2 and signals(atom[1:], Kind.GLUE)


def _is_bare(atom: str) -> bool:
    return (is_numeral(atom) and len(atom) < 4) or atom == "code" or (len(atom) == 2 and atom.isascii())


def _starts_something(lattice: Lattice, start: int, end: int) -> bool:
    """Whether a number is the beginning of a longer word, or of a date."""
    word = any(word.end > end and word.is_concept for word in lattice.words[start])
    cue = any(first == start and last > end for (first, last), _ in lattice.cues)
    return word or cue or any(signals(piece, Kind.GRAIN) for piece in lattice.pieces[end : end + 1])
