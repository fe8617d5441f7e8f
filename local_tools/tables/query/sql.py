"""The one builder of SQL, for the library and for a plant's database server alike."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from functools import reduce
from itertools import pairwise
from typing import Any

import sqlalchemy as sa

from local_tools.language.periods import unit_at
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.registry import Correctable
from local_tools.tables.catalogue import FILE_COLUMN, ROW_COLUMN, SHEET_COLUMN, Catalogue, Column, Role, Table
from local_tools.tables.query import plan as p

Sql = sa.ColumnElement[Any]

MOST_TIES = 200
BRANCHES = 4  # of each CASE, since SQL Server nests only ten
SERVER_MARGIN = timedelta(days=62)  # its rows may have moved on since its dates were last looked at
WHOLE = re.compile(r"-?[0-9]{1,18}")
ISO_LENGTH = {"day": 10, "month": 7, "year": 4}
OPERATORS: dict[str, Callable[[Sql, Sql], Sql]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda top, bottom: sa.cast(top, sa.Double) / sa.func.nullif(bottom, 0, type_=sa.Double),
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}


class Builder:
    """Turns the parts of a plan over one table into SQL. Names come from the catalogue and values are bound."""

    def __init__(self, catalogue: Catalogue, table: str, calendar: PlantCalendar) -> None:
        self._catalogue, self._calendar = catalogue, calendar
        self.table = catalogue.table(table)
        self.base = self._source = self._alias(self.table, "t")
        self._joined = {table: self.base}

    def select(self, columns: Sequence[Sql], where: Sequence[p.Condition]) -> sa.Select[Any]:
        conditions = [self.condition(condition) for condition in where]
        return sa.select(*columns).select_from(self._source).where(*conditions)

    def statement(self, plan: p.Plan) -> sa.Select[Any]:
        """The plan, whose nested plans have been run and replaced by their results."""
        shown = [output.of for output in plan.keys + plan.outputs]
        parts = [*shown, *(order.by for order in plan.order), *plan.ranked_within]
        # One object for each expression, so that a server sees the same parameters in SELECT and GROUP BY.
        sql = {part: self.expression(part) for part in parts}
        having = [self.condition(condition) for condition in plan.having]
        grouped = bool(plan.keys)
        required = [key.of for key in plan.keys if not plan.outputs or plan.places or plan.across][:1]
        if plan.places and grouped:
            having.append(sql[plan.order[0].by].is_not(None))
        elif plan.places:
            required.append(plan.order[0].by)
        labelled = [sql[part].label(f"c{place}") for place, part in enumerate(parts)]
        statement = self.select(labelled, [*plan.where, *map(p.Filled, required)])
        statement = statement.group_by(*(sql[key.of] for key in plan.keys)).having(*having)
        order = _directed(labelled[len(shown) :], plan.order)
        if plan.places:
            if not plan.ranked_within:
                statement = statement.order_by(*order).limit(plan.places[1] + MOST_TIES)
            return _ranked(statement.subquery(), plan, len(shown))
        if plan.across in ("count", "avg", "min", "max"):
            groups = statement.subquery()
            figures = list(groups.c)[len(plan.keys) : len(shown)]
            reduced = [sa.func.count()] if plan.across == "count" else [_call(plan.across, c) for c in figures]
            return sa.select(*reduced).select_from(groups)
        return statement.order_by(*order, *(key.asc() for key in labelled[: len(plan.keys)]))

    def expression(self, node: p.Expression) -> Sql:
        match node:
            case p.Field():
                return self.cell(node)
            case p.Constant(value):
                return sa.literal(value, sa.types.NullType() if isinstance(value, str) else sa.Double())
            case p.Arithmetic(left, sign, right):
                return OPERATORS[sign](self.expression(left), self.expression(right))
            case p.Added(terms):
                cells = [self.expression(term) for term in terms]
                total = reduce(operator.add, (sa.func.coalesce(cell, 0, type_=sa.Double) for cell in cells))
                return sa.case((sa.or_(*(cell.is_not(None) for cell in cells)), total))
            case p.Bucket():
                return self._bucket(node)
            case p.Aggregate():
                return self._aggregate(node)
        raise TypeError(f"{node} must be run before the plan that holds it")

    def condition(self, node: p.Condition) -> Sql:
        match node:
            case p.Compare(left, relation, right):
                return OPERATORS[relation](self.expression(left), self.expression(right))
            case p.AnyOf(options):
                return sa.or_(*map(self.condition, options))
            case p.Filled(of, negated):
                return self.expression(of).is_(None) if negated else self.expression(of).is_not(None)
            case p.OneOf(of, values):
                test: Sql = self.expression(of).in_(self._as_stored(of, values))
            case p.Contains(of, text):
                test = sa.cast(self.cell(of), sa.String).icontains(text, autoescape=True)
            case p.Within(of, period):
                bounds: dict[p.Relation, date | None] = {">=": period.start, "<": period.end}
                test = sa.and_(sa.true(), *(self._beside(of, relation, day) for relation, day in bounds.items() if day))
            case _:
                raise TypeError(f"{node} must be run before the plan that holds it")
        # "Everything but X" includes the rows where the cell is blank.
        return sa.or_(~test, self.expression(node.of).is_(None)) if node.negated else test

    def cell(self, field: p.Field) -> Sql:
        self._column(field)
        if field.table not in self._joined:
            self._join(field.table)
        return self._joined[field.table].c[field.column]

    def _alias(self, table: Table, name: str) -> sa.FromClause:
        keys = [column.key for column in table.columns] + [FILE_COLUMN, SHEET_COLUMN, ROW_COLUMN]
        return sa.table(table.key, *map(sa.column, keys)).alias(name)

    def _join(self, master: str) -> None:
        join = next((j for j in self._catalogue.joins if (j.table, j.master) == (self.table.key, master)), None)
        if join is None:
            raise Correctable(f"{self.table.name} has no join to {self._catalogue.table(master).name}.")
        alias = self._joined[master] = self._alias(self._catalogue.table(master), f"m{len(self._joined)}")
        self._source = self._source.outerjoin(alias, self.base.c[join.column] == alias.c[join.master_column])

    def _column(self, field: p.Field) -> Column:
        column = self._catalogue.table(field.table).column(field.column)
        if column.withheld:
            raise Correctable(f"The column {column.name} is withheld until an administrator releases it.")
        return column

    def _as_stored(self, of: p.Expression, values: Sequence[str | int]) -> Sequence[Any]:
        """A server does not compare text with numbers. There, a label that has a range is an integer."""
        if not self.table.server or not isinstance(of, p.Field):
            return values
        column = self._column(of)
        if column.role in (Role.DATE, Role.TIME):
            return [self.expression(p.Constant(str(value))) for value in values]
        if column.low is None:
            return list(map(str, values))
        return [sa.literal(int(value), sa.BigInteger) for value in values if WHOLE.fullmatch(str(value))]

    def _aggregate(self, node: p.Aggregate) -> Sql:
        value = self.expression(node.of) if node.of else sa.literal_column("1")
        if node.where:
            value = sa.case((sa.and_(*map(self.condition, node.where)), value))
        return sa.func.count(sa.distinct(value)) if node.function == "distinct" else _call(node.function, value)

    def _day_start(self, field: p.Field) -> time:
        return self._calendar.day_starts if self._column(field).grain == "moment" else time()

    def _beside(self, field: p.Field, relation: p.Relation, day: date) -> Sql:
        """A date against the moment at which the plant's `day` begins."""
        start = self._day_start(field)
        moment = datetime.combine(day - timedelta(days=start > time(12)), start)
        bound = moment.isoformat(" ") if start != time() else day.isoformat()
        return self.condition(p.Compare(field, relation, p.Constant(bound)))

    def _bucket(self, node: p.Bucket) -> Sql:
        column = self._column(node.of)
        calendar = PlantCalendar() if column.grain == "month" else self._calendar
        plain = self._day_start(node.of) == time() and (node.grain == "day" or calendar.month_starts == 1)
        cell = self.cell(node.of)
        text = sa.cast(cell, sa.String)
        if (plain and node.grain in ISO_LENGTH) or column.low is None:
            return sa.func.substring(text, 1, ISO_LENGTH.get(node.grain, 10))
        first, last = (date.fromisoformat(str(day)[:10]) for day in (column.low, column.high))
        if self.table.server:
            first, last = first - SERVER_MARGIN, last + SERVER_MARGIN
        starts = [unit_at(first - timedelta(days=1), node.grain, calendar).start or first]
        while starts[-1] <= last:
            starts.append(unit_at(starts[-1], node.grain, calendar).end or last)
        if not self.table.server:
            return sa.case((cell.is_not(None), self._search(node, starts)))
        # A row beyond even the margin stands under its own date, and never swells a neighbour.
        known = sa.and_(self._beside(node.of, ">=", starts[0]), self._beside(node.of, "<", starts[-1]))
        return sa.case((known, self._search(node, starts)), else_=sa.func.substring(text, 1, 10))

    def _search(self, node: p.Bucket, starts: list[date]) -> Sql:
        """A search tree written as CASE: every database runs it, and it follows any calendar."""
        if len(starts) == 1:
            return sa.literal(bucket_label(starts[0], node.grain))
        size = -(-len(starts) // BRANCHES)
        parts = [starts[at : at + size] for at in range(0, len(starts), size)]
        earlier = [(self._beside(node.of, "<", later[0]), self._search(node, part)) for part, later in pairwise(parts)]
        return sa.case(*earlier, else_=self._search(node, parts[-1]))


def bucket_label(start: date, grain: p.TimeGrain) -> str:
    if grain in ("day", "week"):
        return start.isoformat()
    # An accounting month is named after the month that holds most of it.
    named = start + timedelta(days=16) if start.day > 15 else start
    return f"{named.year}-Q{(named.month + 2) // 3}" if grain == "quarter" else named.isoformat()[: ISO_LENGTH[grain]]


def _call(function: str, value: Sql) -> Sql:
    if function == "avg":
        value = sa.cast(value, sa.Double)  # some servers would average integers to an integer
    return getattr(sa.func, function)(value)  # type: ignore[no-any-return]


def _directed(columns: Sequence[Sql], order: Sequence[p.Order]) -> list[Sql]:
    return [column.desc() if by.descending else column.asc() for column, by in zip(columns, order, strict=False)]


def _ranked(rows: sa.Subquery, plan: p.Plan, shown: int) -> sa.Select[Any]:
    first, last = plan.places or (1, 1)
    columns = list(rows.c)
    within = columns[shown + len(plan.order) :]
    place = sa.func.rank().over(partition_by=within or None, order_by=_directed(columns[shown:], plan.order))
    ranked = sa.select(*columns, place.label("place")).subquery()
    order = [*(ranked.c[column.name] for column in within), ranked.c.place]
    return sa.select(*list(ranked.c)[:shown]).where(ranked.c.place.between(first, last)).order_by(*order)
