"""The values of one label column, indexed for a question to name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from local_tools.language.normalise import fold
from local_tools.tables.catalogue import Column
from local_tools.tables.linking.attribute import attribute_of
from local_tools.tables.linking.names import Atoms, NameIndex, name_of, with_broader
from local_tools.tables.query import plan as p

if TYPE_CHECKING:
    from local_tools.tables.linking.view import View

MOST_INDEXED_CODES = 300
MOST_FETCHED_VALUES = 20_000
WORDY = re.compile(r"[^\W\d_]{4}|[^\x00-\x7f]{2}")
NUMBERED = re.compile(r"([a-z]+)(\d+)")
MARK = re.compile(r"#\d+|=[a-z]")
Value = str | int


def squashed(code: object) -> str:
    return "".join(filter(str.isalnum, fold(str(code))))


def machines_among(atoms: Atoms) -> Atoms:
    return frozenset(atom for atom in atoms if "machine" in with_broader([atom]) - {atom})


def _shortened(codes: Mapping[str, Value]) -> dict[str, Value]:
    """What tells one value from the rest in fewer letters: 4512 for G4512, and L2 for Line 2."""
    digits = Counter(re.sub(r"\D", "", code) for code in codes)
    short: dict[str, Value] = {}
    for code, value in codes.items():
        if (found := NUMBERED.fullmatch(code)) and digits[found[2]] == 1:
            letters, number = found.groups()
            if len(number) > 3:
                short[number] = value
            if len(letters) > 2 and " " in str(value):
                short[letters[0] + number] = value
    return short


def _noun_of(value: Value) -> Atoms:
    """The one word of a name that is otherwise a number or a letter: "kiln" of Kiln B."""
    words = [part for part in name_of(str(value).lower()).parts if not all(map(MARK.fullmatch, part.spelling))]
    words = [part for part in words if frozenset({"code"}) not in part.ways]
    if len(words) != 1 or (not WORDY.search(str(value)) and str(value).isascii()):
        return frozenset()
    return frozenset().union(*words[0].ways, words[0].spelling if len(words[0].spelling) == 1 else ())


class Values:
    """One label column's values. A long run of mere codes is only matched whole, which takes no indexing."""

    def __init__(self, view: View, column: Column) -> None:
        table, fetch, self._view = view.table, view.plant.fetch, view
        listed: Sequence[Value] = column.values
        self.complete = bool(listed) or column.distinct <= MOST_FETCHED_VALUES
        if not listed and self.complete:
            every = p.Plan(table.key, keys=(p.Output("", p.Field(table.key, column.key)),))
            listed = [value for value, *_ in fetch(every, MOST_FETCHED_VALUES) if isinstance(value, str | int)]
        many = len(listed) > MOST_INDEXED_CODES
        self.named = [value for value in listed if not many or WORDY.search(str(value))]
        self.codes = {squashed(value): value for value in listed}
        self.shortened = _shortened(self.codes)
        self._header = attribute_of(table, column, joined=False)

    @cached_property
    def index(self) -> NameIndex:
        around = {"code": ("code", 0.0), **self._header.reach} | {noun: (noun, 0.0) for noun in self.nouns}
        return NameIndex([name_of(str(value).lower()) for value in self.named], around, self._view.titles)

    @cached_property
    def shared_noun(self) -> Atoms:
        """What every value is called, and the header is not: "kiln", where Unit holds Kiln A and Kiln B."""
        if not 1 < len(self.named) <= MOST_INDEXED_CODES:
            return frozenset()
        return frozenset.intersection(*map(_noun_of, self.named)).difference(self._header.reach)

    @cached_property
    def nouns(self) -> Atoms:
        """What workers may call machines that the table only gives codes of one series: "loom 3" for ZJ-03."""
        series = {re.sub(r"[\d\W]+", "", str(value).casefold()) for value in self.named}
        if not self._header.is_a("machine") or len(series) > 1:
            return frozenset()
        view = self._view
        spoken_of = view.titles.union(*(attribute.concepts for attribute in view.own))
        if join := view.master_of(self._header):
            master = view.plant.views[join.master]
            labels = [a for a in master.labels if a.is_a("name", "type") and not a.joined]
            listed = (p.OneOf(p.Field(join.master, join.master_column), tuple(self.named)),)
            plan = p.Plan(join.master, listed, tuple(p.Output("", label.row) for label in labels))
            local = labels and not master.table.server
            rows = view.plant.fetch(plan, 50) if local else [a.column.values[:50] for a in labels if a.column]
            spoken_of = spoken_of.union(*(name_of(str(cell)).concepts for row in rows for cell in row))
        return machines_among(spoken_of)
