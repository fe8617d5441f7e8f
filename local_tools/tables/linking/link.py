"""One thing that a stretch of a question might mean."""

from __future__ import annotations

from dataclasses import dataclass

from local_tools.language.numerals import Number
from local_tools.language.periods import PeriodMention
from local_tools.language.units import Unit
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.labels import Value
from local_tools.tables.query.plan import Plan


@dataclass(frozen=True, eq=False, slots=True)
class Link:
    start: int
    end: int
    kind: Kind
    cost: float
    hint: str | None = None  # the concept that a shaping word implies
    attribute: Attribute | None = None
    atoms: frozenset[str] = frozenset()
    values: tuple[Value, ...] = ()
    partial: bool = False  # says only part of its values' names
    weak: bool = False  # a bare letter or number, which needs its column or another value beside it
    literal: bool = False  # spelt as the table spells it
    plan: Plan | None = None  # gives the values: "the line with the most scrap"
    number: Number | None = None
    units: tuple[Unit, ...] = ()
    period: PeriodMention | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    def covers(self, span: tuple[int, int]) -> bool:
        return self.start <= span[0] and span[1] <= self.end

    @property
    def is_whole_name(self) -> bool:
        """Whether it plainly says all of a value."""
        return not self.weak and not self.partial and (self.literal or self.cost < 0.5)

    @property
    def names_it(self) -> bool:
        """Whether it says all that matters of its column's name."""
        unsaid = self.of.unsaid(self.atoms)
        return unsaid is not None and unsaid < 0.1

    @property
    def of(self) -> Attribute:
        assert self.attribute is not None
        return self.attribute

    @property
    def figure(self) -> Number:
        assert self.number is not None
        return self.number
