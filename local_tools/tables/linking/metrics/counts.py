"""Which of a table's columns is the output, the input, the good, the bad, and the whole that a rate is a share of."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute, is_bare
from local_tools.tables.linking.metrics.headings import groups_of
from local_tools.tables.linking.metrics.parts import heading_of, only, same_unit, summed
from local_tools.tables.linking.names import Atoms, name_from, with_broader
from local_tools.tables.query import plan as p

Sums = Callable[[Sequence[Attribute]], Sequence[float]]
# What a count of output is not.
QUALIFIED = ("target", "good", "defect", "loss", "rework", "downtime", "duration", "money", "rate", "stock", "person")
GRADES = ("grade", "first_grade", "second_grade", "downgrade")
_NO_PART = ("target", "duration", "money", "stock", "person", "attendance", "usage", "energy")
_SMALL_PART = 0.25
_ROUNDING = 1e-3  # by which parts may miss their whole
_PLAINLY = 0.4  # the most of a column's name that may be left unsaid


class Counts:
    def __init__(self, columns: Sequence[Attribute], topics: Atoms, sums: Sums) -> None:
        self.numbers = [column for column in columns if column.role is Role.NUMBER]
        self.amounts = [column for column in self.numbers if column.additive]
        self.groups = list(groups_of(self.amounts))
        self.topics, self._sums = topics, sums
        dates = (column for column in columns if column.role is Role.DATE)
        self.is_log = any(not date.is_a("previous", "next", "due", "install") for date in dates)

    def find(self, *concepts: str, but: Sequence[str] = (), unsaid_at_most: float = 1) -> Attribute | None:
        """The one amount that is most plainly that thing."""
        found = [c for c in self.amounts if all(c.is_a(each) for each in concepts) and not c.is_a(*but)]
        # Under the heading "Output", a column that has another part in its own name plays that part.
        by_own_name = [c for c in found if with_broader(c.concepts) >= set(concepts)]
        found = by_own_name or [c for c in found if "input" not in c.concepts]
        said = frozenset({*concepts, "scrap"} if "defect" in concepts else concepts)
        unsaid = {column: min(name.unsaid(said) for name in column.names) for column in found}
        least = min(unsaid.values(), default=1)
        return only(column for column in found if unsaid[column] <= least + 0.05) if least <= unsaid_at_most else None

    def total(self, *columns: Attribute) -> float:
        """Over the whole table."""
        return sum(self._totals[column] for column in columns)

    @cached_property
    def _totals(self) -> dict[Attribute, float]:
        totals = dict(zip(self.amounts, self._sums(self.amounts), strict=True))
        return totals | {group: sum(totals[member] for member in group.members) for group in self.groups}

    def add_up(self, parts: Sequence[Attribute], whole: Attribute) -> bool:
        return whole not in parts and math.isclose(self.total(*parts), self.total(whole), rel_tol=_ROUNDING)

    def beside(self, column: Attribute) -> list[Attribute]:
        """The other amounts of its unit under its heading."""
        heading = heading_of(column)
        under = (other for other in self.amounts if heading and heading_of(other) == heading)
        return [other for other in under if other is not column and same_unit(other, column)]

    @cached_property
    def good(self) -> Attribute | None:
        return self.find("good", but=("target", "rate"))

    @cached_property
    def bad(self) -> Attribute | None:
        made = self.find("output", but=QUALIFIED)
        return (
            only(column for column in (self.beside(made) if made else ()) if column.is_a("defect"))
            or self.find("defect", but=("rate",), unsaid_at_most=_PLAINLY)
            or only(group for group in self.groups if group.is_a("defect", "loss"))
            or self.find("defect", but=("rate",))
        )

    @cached_property
    def input(self) -> Attribute | None:
        materials = only(group for group in self.groups if "input" in group.concepts and not group.is_a(*QUALIFIED))
        named = materials or self.find("input", but=QUALIFIED) or self.find("inspection", but=QUALIFIED)
        if named or not self.bad or (self.made and same_unit(self.made, self.bad)):
            return named
        return self.find("usage", but=QUALIFIED)

    @cached_property
    def target(self) -> Attribute | None:
        """Of output, not of time, money or people."""
        return self.find("target", but=("duration", "money", "person", "attendance", "defect"))

    @cached_property
    def against_target(self) -> Attribute | None:
        """What stands beside the target under its heading: "Packed", where "Cases" is over "Plan" and "Packed"."""
        beside = self.beside(self.target) if self.target else []
        return only(column for column in beside if not column.is_a("defect", "loss", "rework", "input", "deviation"))

    @cached_property
    def output(self) -> Attribute | None:
        """Where a log counts it in two ways, the one that is named so or planned for."""
        planned_for = self.against_target if self.against_target is not self.good else None
        return self.find("output", but=QUALIFIED) or planned_for or self.made

    @cached_property
    def made(self) -> Attribute | None:
        """The count of output that rejects are among."""
        return self.find("output", but=QUALIFIED) or self._under_another_name()

    def _under_another_name(self) -> Attribute | None:
        """Output under the name of its trade ("Baked", 织布米数), or as a bare "Actual" in a production log."""
        free = [c for c in self.amounts if not c.is_a(*QUALIFIED, "input", "inspection", "usage", "attendance")]
        named = [c for c in free if c.is_a("process")] or [c for c in free if c.is_a("actual", "total", "complete")]
        named = self._with_kinds_added(named)
        if self.good:
            return only(named)
        if not self._is_about_making:
            return None
        if like := self.bad or self.target:
            named = [column for column in named if same_unit(column, like)] or named
        # The other steps, such as rework, take only some of what the main one makes.
        main = [c for c in named if len(named) == 1 or self.total(c) * 2 > max(map(self.total, named))]
        goods = [column for column in free if column.is_a("goods", "package")]
        return only(main or goods) if main or goods else self._lone_count(free)

    def _with_kinds_added(self, columns: list[Attribute]) -> list[Attribute]:
        whole = [group for group in self.groups if all(member in columns for member in group.members)]
        return whole + [column for column in columns if not any(column in group.members for group in whole)]

    @property
    def _is_about_making(self) -> bool:
        if "output" in self.topics or self.target:
            return True
        if self.find("inspection", but=QUALIFIED) and "incoming" in self.topics:
            return False
        elsewhere = self.topics & {"laboratory", "inspection", "analysis", "hold", "stock", "attendance"}
        return bool(self.bad) or (self.is_log and "process" in self.topics and not elsewhere)

    def _lone_count(self, free: Sequence[Attribute]) -> Attribute | None:
        """A table's one free amount, if more than that speaks for it."""
        column = only(free)
        if not column or (self.bad and not same_unit(column, self.bad)):
            return None
        titled = self.is_log and ("output" in self.topics or column.names[0].unsaid(self.topics) < _PLAINLY)
        return column if titled or self.bad or self.target or is_bare(column.names[0]) else None

    @cached_property
    def whole(self) -> Attribute | None:
        """What a rate is a share of."""
        part = self.good or self.bad
        named = [c for c in (self.input, self.made, self.output) if c and (not part or same_unit(c, part))]
        if not part:
            return next(iter(named), None)
        pair = [column for column in (self.good, self.bad) if column and same_unit(column, part)]
        graded = [c for c in (part, *self.beside(part)) if not c.is_a("target") and c not in named]
        others = [c for c in self.amounts if c not in named and same_unit(c, part) and not c.is_a("target")]
        # Grades under one heading, or good and bad, add up to the column that they are parts of.
        for parts in (pair, graded):
            for whole in named + others if len(parts) > 1 else ():
                if self.add_up(parts, whole):
                    return whole
        enough = (whole for whole in named if self.total(whole) >= self.total(part))
        return self._bad_and_the_rest(named + others) or next(enough, None) or self._sum_of_grades(pair, graded, others)

    def _bad_and_the_rest(self, others: Sequence[Attribute]) -> Attribute | None:
        """A column of any name is the whole if the rejects and one other column add up to it."""
        bad = self.bad
        if not bad or self.good:
            return None
        free = [column for column in dict.fromkeys(others) if column is not bad and not column.is_a("defect")]
        telling = [whole for whole in free if self.total(bad) > self.total(whole) * _ROUNDING * 5]
        return only(whole for whole in telling if any(self.add_up((bad, rest), whole) for rest in free))

    def _sum_of_grades(
        self, pair: Sequence[Attribute], graded: Sequence[Attribute], others: Iterable[Attribute]
    ) -> Attribute | None:
        """Where no column holds the whole, good and bad make it, unless a larger grade would be left out."""
        all_grades = all(column.is_a("good", "defect", "rework", *GRADES) for column in graded)
        parts = graded if len(graded) > len(pair) and all_grades else pair
        if not self.good or len(parts) < 2:
            return None
        left_out = (column for column in others if column not in parts and column.is_a("good", *GRADES))
        if any(self.total(column) > self.total(self.good) for column in left_out):
            return None
        return summed("whole", p.Added(tuple(part.row for part in parts)), self.good.unit, name_from("total"))

    def whole_of(self, part: Attribute) -> Attribute | None:
        """Under "Wire", "Scrap" is a share of the "Used" beside it, whatever else the table counts."""
        beside = self.beside(part)
        own = only(column for column in beside if column.is_a("input", "usage") and not column.is_a("target"))
        own = self._added_up_by([part, *beside]) or own
        whole = self.whole if self.whole in beside or part.is_a("input", "usage") else own or self.whole
        if not whole:
            return self._far_larger(part)
        return whole if whole.row != part.row and same_unit(part, whole) else None

    def _added_up_by(self, columns: Sequence[Attribute]) -> Attribute | None:
        """The one of them that is the sum of the others, unless it is only a total of rejects."""
        counted = [column for column in columns if not column.is_a("target")]
        wholes = (column for column in counted if len(counted) > 2 and column.is_a("output", "input", "inspection"))
        return only(whole for whole in wholes if self.add_up([c for c in counted if c is not whole], whole))

    def _far_larger(self, part: Attribute) -> Attribute | None:
        """Where no name tells the whole, it is a log's one large count if all its others are small parts of that."""
        if not self.is_log or part.is_a(*_NO_PART):
            return None
        alike = [column for column in self.amounts if same_unit(column, part) and not column.is_a(*_NO_PART)]
        largest = max(map(self.total, alike), default=0)
        whole = only(column for column in alike if self.total(column) > largest * _SMALL_PART)
        return whole if whole is not part and whole not in part.members else None
