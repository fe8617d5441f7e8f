"""The figures that a table does not hold but gives: yield, scrap rate, attainment, OEE and a plant's own."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from local_tools.language.normalise import LANGUAGES, Language, fold
from local_tools.language.phrases import Phrases
from local_tools.language.units import convert, convertible
from local_tools.library.teachings import Metric
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import GENERIC
from local_tools.tables.linking.names import Name, Part, name_from, name_of, with_broader
from local_tools.tables.query import plan as p

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
# What a count of output is not.
QUALIFIED = ("target", "good", "defect", "loss", "rework", "downtime", "duration", "money", "rate", "stock", "person")
SIGNS: dict[type, p.Operator] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
Sums = Callable[[Sequence[Attribute]], Sequence[float]]


class Metrics:
    """Works out what a table's own columns allow. `sums` tells how columns add up where their names do not."""

    def __init__(self, columns: Sequence[Attribute], topics: frozenset[str], sums: Sums) -> None:
        self._columns = [column for column in columns if column.role is Role.NUMBER]
        self._additive = [column for column in self._columns if column.additive]
        self._topics, self._sums = topics, sums
        self._groups = list(self._headings())
        self.good = self._find("good", but=("target", "rate"))
        self.bad = self._only([c for c in self._groups if c.is_a("defect", "loss")]) or self._find(
            "defect", but=("rate",)
        )
        self.bad = self._find("defect", but=("rate",), plain=True) or self.bad
        self.output = self._find("output", but=QUALIFIED) or self._plain_count()
        self.input = self._find("input", but=QUALIFIED) or self._find("inspection", but=QUALIFIED)
        if self.bad and not self.input and not (self.output and _same_unit(self.output, self.bad)):
            self.input = self._find("usage", but=QUALIFIED)
        self.whole = self._whole()

    def all(self) -> list[Attribute]:
        counts = list(self._counts())
        return [
            *(replace(group, members=()) for group in self._groups),
            *self._kinds(),
            *counts,
            *self._rates(counts),
            *self._attainment(),
            *self._stores(),
            *self._upkeep(),
        ]

    def _find(self, *concepts: str, but: Sequence[str] = (), plain: bool = False) -> Attribute | None:
        """The one additive column that is most plainly that thing."""
        found = [c for c in self._additive if all(c.is_a(each) for each in concepts) and not c.is_a(*but)]
        # Under the heading "Output", a column that has another part in its own name plays that part.
        found = [c for c in found if with_broader(c.concepts) >= set(concepts)] or [
            c for c in found if "input" not in c.concepts
        ]
        said = {c: min(name.unsaid(frozenset(concepts) | _kin(concepts)) for name in c.names) for c in found}
        least = min(said.values(), default=1)
        return None if plain and least > 0.4 else self._only([c for c in found if said[c] <= least + 0.05])

    @staticmethod
    def _only(found: Sequence[Attribute]) -> Attribute | None:
        return found[0] if len(found) == 1 else None

    def _plain_count(self) -> Attribute | None:
        """Output under the name of its trade ("Baked", 织布米数), or as a bare "Actual" in a production log."""
        free = [c for c in self._additive if not c.is_a(*QUALIFIED, "input", "inspection", "usage")]
        named = [c for c in free if c.is_a("process")] or [c for c in free if c.is_a("actual", "total", "complete")]
        if self.good:
            return self._only(named)
        if self._topics & {"output", "process"} or self.bad or self._find("target"):
            if like := self.bad or self._find("target"):
                named = [column for column in named if _same_unit(column, like)] or named
            if len(named) > 1:
                # The other steps, such as rework, take only some of what the main one makes.
                sums = self._sums(named)
                named = [column for column, total in zip(named, sums, strict=True) if total * 2 > max(sums)]
            return self._only(named or [c for c in free if c.is_a("goods", "package")] or free)
        return None

    def _whole(self) -> Attribute | None:
        """What a rate is a share of."""
        part = self.good or self.bad
        wholes = [c for c in (self.input, self.output) if c and (not part or _same_unit(c, part))]
        if not part:
            return wholes[0] if wholes else None
        # Grades under one heading, or good and bad, add up to the column that they are parts of.
        heading = part.column.heading if part.column else ""
        graded = [
            c
            for c in self._additive
            if heading and c.column and c.column.heading == heading and not c.is_a("target") and c not in wholes
        ]
        pair = [c for c in (self.good, self.bad) if c and _same_unit(c, part)]
        others = [c for c in self._additive if c not in wholes and _same_unit(c, part) and not c.is_a("target")]
        total = dict(zip(every := [*wholes, *others, *pair], self._sums(every), strict=True))
        for parts in (pair, [c for c in graded if c in total]):
            for whole in wholes + others:
                if (
                    len(parts) > 1
                    and whole not in parts
                    and abs(total[whole] - sum(total[c] for c in parts)) <= 1e-3 * total[whole]
                ):
                    return whole
        if enough := [whole for whole in wholes if total[whole] >= total[part]]:
            return enough[0]
        parts = (
            graded
            if len(graded) > len(pair)
            and all(c.is_a("good", "defect", "grade", "first_grade", "rework") for c in graded)
            else pair
        )
        larger = any(
            total[c] > total[part] for c in others if c not in parts and c.is_a("grade", "first_grade", "good")
        )
        if not self.good or len(parts) < 2 or larger:
            return None
        return _summed("whole", p.Added(tuple(c.row for c in parts)), part.unit, name_from("total"))

    def _counts(self) -> Iterator[Attribute]:
        """Good from scrap, scrap from good, and the readings of "output" where no column has that name."""
        whole, passed = self.whole, self.good or (self.output if self.whole is self.input else None)
        if whole and self.bad and not passed:
            names = name_from("good"), name_from("good", "output")
            yield _summed("good", p.Arithmetic(whole.row, "-", self.bad.row), whole.unit, *names, needs="good")
        if whole and passed and passed is not whole and not self.bad and _same_unit(whole, passed):
            lost = p.Arithmetic(whole.row, "-", passed.row)
            yield replace(_summed("bad", lost, whole.unit, name_from("defect" if self.good else "loss")), cost=0.2)
        for done in (
            c for c in self._additive if c is not self.output and c.is_a("complete") and not c.is_a(*QUALIFIED)
        ):
            yield replace(done, names=(name_from("output"),), cost=0.5)  # the same output, in another unit
        if self.output and not self.output.is_a("output"):
            yield replace(self.output, names=(*self.output.names, name_from("output")), cost=0.1)
        elif not self.output and self.good and whole and whole.column:
            yield from (replace(count, names=(name_from("output"),), cost=0.45) for count in (self.good, whole))
        elif not self.output and self.good:
            yield replace(self.good, names=(name_from("output"),), cost=0.2)

    def _rates(self, counts: Sequence[Attribute]) -> Iterator[Attribute]:
        for flag in (column for column in self._additive if column.is_flag):
            yield _rate(flag, p.Aggregate("avg", flag.row), flag.row)
        if not self.whole:
            return
        for part in (*self._additive, *self._groups, *(count for count in counts if not count.column)):
            if part.row != self.whole.row and _same_unit(part, self.whole) and not part.is_a("target", "input"):
                rate = _rate(part, share_of(part, self.whole, self._groups), _over(part.row, self.whole.row))
                if part is self.output and not self.good:
                    rate = replace(rate, names=(*rate.names, name_from("good", "rate")), labels=_labels("yield"))
                yield replace(rate, labels=_labels("yield")) if part.is_a("good") and not part.column else rate

    def _attainment(self) -> Iterator[Attribute]:
        done = (
            self._only(
                [
                    c
                    for c in self._additive
                    if "actual" in c.concepts and not c.is_a("target", "defect", "duration", "money")
                ]
            )
            or self.output
            or self.good
        )
        targets = [
            c for c in self._additive if c.is_a("target", "ideal") and done and c is not done and _same_unit(c, done)
        ]
        if done and (target := self._only(targets) or self._find("target", "output")):
            ways = [("attainment",), ("attainment", "rate"), ("target", "attainment", "rate"), ("target", "rate")]
            ways += [("target", "rate", "output"), ("output", "attainment", "rate"), ("target", "attainment")]
            ways += [("good", "rate"), ("actual", "ideal", "rate")] * target.is_a("ideal") + [
                ("actual", "target", "rate")
            ]
            total, row = p.ratio_of_sums(done.row, target.row), _over(done.row, target.row)
            named = [replace(name, parts=name.parts + name_from("target", "rate").parts) for name in done.names]
            if done.is_a("complete"):
                named = []  # 完成 also means attainment, so the column's own name would ask for the rate
            names = (
                *(name_from(*way) for way in ways),
                *(replace(name, parts=tuple(map(_optional, name.parts))) for name in named),
            )
            yield Attribute(names, Role.NUMBER, row, total, "%", labels=_labels("attainment"), cost=0.15)

    def _stores(self) -> Iterator[Attribute]:
        stock = self._only([c for c in self._columns if c.is_a("stock") and not c.is_a("minimum", "maximum", "money")])
        price = self._only([c for c in self._columns if c.is_a("price")])
        least = self._only([c for c in self._columns if c.is_a("minimum")])
        if stock and price and not self._find("stock", "money"):
            worth = p.Arithmetic(stock.row, "*", price.row)
            yield _summed("worth", worth, _currency(price), name_from("stock", "money"), needs="money")
        if stock and least:
            short = p.Arithmetic(least.row, "-", stock.row)
            where = (p.Compare(stock.row, "<", least.row),)
            name = name_from("restock")
            yield replace(_summed("shortfall", short, stock.unit, name), total=p.Aggregate("sum", short, where))
            if price:
                cost = p.Arithmetic(short, "*", price.row)
                restock = _summed(
                    "restock", cost, _currency(price), name_from("restock", "money"), needs="restock money"
                )
                yield replace(restock, total=p.Aggregate("sum", cost, where))

    def _upkeep(self) -> Iterator[Attribute]:
        times = [c for c in self._additive if c.measured_in and c.measured_in.dimension == "time"]
        planned = self._only([c for c in times if c.is_a("target") and not c.is_a("downtime")])
        running = self._only([c for c in times if c.is_a("run") and not c.is_a("target", "downtime")])
        stopped = self._only([c for c in times if c.is_a("downtime", "fault", "repair") and not c.is_a("target")])
        failures = self._only([c for c in self._additive if c.is_a("fault", "downtime") and c not in times])
        if not stopped and self._topics & {"downtime", "fault", "repair"}:
            stopped = self._only(times)
        if stopped and (failures or not (running or planned)):
            mean = p.ratio_of_sums(stopped.row, failures.row) if failures else p.Aggregate("avg", stopped.row)
            yield _figure("mttr", stopped.row, mean, stopped.unit)
        clock = running or planned
        if not clock:
            return
        run = running.row if running else stopped and p.Arithmetic(clock.row, "-", _in_unit_of(stopped, clock))
        whole = (
            _in_unit_of(planned, clock) if planned else stopped and p.Added((clock.row, _in_unit_of(stopped, clock)))
        )
        if run and failures:
            yield _figure("mtbf", _over(run, failures.row), p.ratio_of_sums(run, failures.row), clock.unit)
        if run and whole:
            yield _figure("availability", _over(run, whole), p.ratio_of_sums(run, whole), "%")
        good = (
            self.good.row if self.good else self.whole and self.bad and p.Arithmetic(self.whole.row, "-", self.bad.row)
        )
        cycle = self._only(
            [c for c in self._columns if c.is_a("interval", "cycle_time") and c.is_a("ideal", "standard")]
        )
        if whole and good and cycle and cycle.measured_in and cycle.measured_in.dimension == "time":
            useful = p.Arithmetic(good, "*", _in_unit_of(cycle, clock))
            yield _figure("oee", _over(useful, whole), p.ratio_of_sums(useful, whole), "%")

    def _headings(self) -> Iterator[Attribute]:
        """The sum of the columns under one heading, where they are kinds of it: "Defects" over "Crack" and "Chip"."""
        for heading, under in groupby(self._additive, lambda c: c.column.heading if c.column else ""):
            members, name = [c for c in under if "total" not in c.concepts], name_of(heading)
            if len(members) > 1 and name.concepts - GENERIC and len({c.unit for c in members}) == 1:
                mixed = len({c.is_a("scrap") for c in members}) > 1 and not with_broader(name.concepts) & {
                    "defect",
                    "loss",
                }
                if not mixed and not any(c.concepts & {"target", "actual", "good", "input"} for c in members):
                    added = p.Added(tuple(member.row for member in members))
                    summed = _summed("whole", added, members[0].unit, name)
                    yield replace(summed, labels=dict.fromkeys(LANGUAGES, heading), cost=0.1, members=tuple(members))

    def _kinds(self) -> Iterator[Attribute]:
        """Such a heading also names the choice among its columns: "which defect"."""
        for group in self._groups:
            names = [replace(name, parts=name.parts + name_from("type").parts) for name in group.names]
            names += [name_from("defect", "type"), name_from("defect", "reason")] * group.is_a("defect")
            yield Attribute(tuple(names), Role.KINDS, group.row, labels=group.labels, cost=0.1, members=group.members)


def share_of(part: Attribute, whole: Attribute, groups: Sequence[Attribute]) -> p.Expression:
    """Among columns of kinds, a blank means none of that kind, so its row still counts in the whole."""
    if any(part in group.members for group in groups):
        return p.Arithmetic(p.Aggregate("sum", part.row, (p.Filled(whole.row),)), "/", p.Aggregate("sum", whole.row))
    return p.ratio_of_sums(part.row, whole.row)


def taught(columns: Sequence[Attribute], metrics: Mapping[str, Metric]) -> Iterator[Attribute]:
    """The plant's own metrics whose columns are all in this table. Over many rows, each column is summed first."""
    by_name = {fold(c.column.name): c for c in reversed(columns) if c.column and c.role is Role.NUMBER}
    for name, metric in metrics.items():
        named = [fold(column) for column in re.findall(r"\[([^\]]+)\]", metric.formula)]
        if named and all(column in by_name for column in named):
            tree = ast.parse(re.sub(r"\[[^\]]+\]", "column", metric.formula).strip(), mode="eval").body
            used = [by_name[column] for column in named]
            row = _formula(tree, iter(column.row for column in used))
            total = _formula(tree, iter(column.total or p.Aggregate("avg", column.row) for column in used))
            if not any(part.operator == "/" for part in p.walk(row, p.Arithmetic)):
                total = p.Aggregate("sum", row)
            unit, labels = "%" if metric.percent else None, dict.fromkeys(LANGUAGES, name)
            yield Attribute((name_of(name),), Role.NUMBER, row, total, unit, labels=labels, cost=-0.5)


def _formula(node: ast.expr, columns: Iterator[p.Expression]) -> p.Expression:
    match node:
        case ast.BinOp(left, sign, right):
            return p.Arithmetic(_formula(left, columns), SIGNS[type(sign)], _formula(right, columns))
        case ast.UnaryOp(sign, operand):
            return p.Arithmetic(p.Constant(0), "-" if isinstance(sign, ast.USub) else "+", _formula(operand, columns))
        case ast.Constant(int(value) | float(value)):
            return p.Constant(float(value))
    return next(columns)


def _optional(part: Part) -> Part:
    """Packed against plan is the same figure whether or not "good" is said."""
    return replace(part, ways=(), weight=0.1) if any("good" in way for way in part.ways) else part


def _currency(price: Attribute) -> str | None:
    return price.unit.split("/")[0] if price.unit else None


def _kin(concepts: Sequence[str]) -> frozenset[str]:
    return frozenset({"scrap"} if "defect" in concepts else ())


def _labels(key: str, **values: str) -> dict[Language, str]:
    return {language: PHRASES.say(key, language, **values) for language in LANGUAGES}


def _over(top: p.Expression, bottom: p.Expression) -> p.Expression:
    return p.Arithmetic(top, "/", bottom)


def _summed(key: str, row: p.Expression, unit: str | None, *names: Name, needs: str = "") -> Attribute:
    total, needed = p.Aggregate("sum", row), frozenset(needs.split())
    return Attribute(names, Role.NUMBER, row, total, unit, labels=_labels(key), cost=0.1, needs=needed)


def _figure(concept: str, row: p.Expression, total: p.Expression, unit: str | None) -> Attribute:
    return Attribute((name_from(concept),), Role.NUMBER, row, total, unit, labels=_labels(concept), cost=0.5)


def _rate(part: Attribute, total: p.Expression, row: p.Expression) -> Attribute:
    rate = name_from("rate").parts
    names = tuple(replace(name, parts=name.parts + rate) for name in part.names)
    labels = {}
    for language in LANGUAGES:
        counted = re.sub(PHRASES.say("counting_word", language), "", part.label(language), flags=re.IGNORECASE)
        labels[language] = PHRASES.say("rate", language, part=counted.strip() or part.label(language))
    cost = part.cost + (0.15 if part.is_a("good", "defect", "loss", "rework") else 0.5)
    return Attribute(names, Role.NUMBER, row, total, "%", labels=labels, cost=cost, needs=frozenset({"rate"}))


def _same_unit(first: Attribute, second: Attribute) -> bool:
    units = [c.measured_in or c.unit for c in (first, second)]
    unknown = (not first.unit or not second.unit) and not any(
        c.is_a("duration", "money") or (c.measured_in and c.measured_in.dimension != "count") for c in (first, second)
    )
    return units[0] == units[1] or unknown


def _in_unit_of(figure: Attribute, other: Attribute) -> p.Expression:
    source, target = figure.measured_in, other.measured_in
    if not source or not target or source == target or not convertible(source, target):
        return figure.row
    return p.Arithmetic(figure.row, "*", p.Constant(convert(1, source, target)))
