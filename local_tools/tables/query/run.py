"""Runs a query: its inner plans first, then each plan, then what combines them."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, is_dataclass, replace
from decimal import Decimal
from typing import Any, Literal

import sqlalchemy as sa

from local_tools.answer import Cell
from local_tools.context import ToolContext
from local_tools.tables.catalogue import FILE_COLUMN, Catalogue, Conflict, Table, TableFile
from local_tools.tables.query import plan as p
from local_tools.tables.query.sql import Builder

MOST_ROWS = 1000
MOST_NESTED_ROWS = 20_000
Row = tuple[Cell, ...]


@dataclass
class NoResult(Exception):
    """A plan that has no figure to give. No data is not zero."""

    reason: Literal["no_period", "no_rows", "conflict", "too_many"]
    plan: p.Plan
    conflict: Conflict | None = None


@dataclass(frozen=True)
class Outcome:
    """One plan's result, with what it rests on."""

    plan: p.Plan  # with the results of its inner plans in their place
    rows: tuple[Row, ...]
    total_rows: int
    records: int  # rows of the table that met the conditions
    days: tuple[str, str] | None  # their first and last dates
    files: tuple[TableFile, ...]


class Runner:
    def __init__(self, ctx: ToolContext) -> None:
        self.ctx = ctx
        self.catalogue: Catalogue = ctx.library.tables.catalogue(supervisor=ctx.supervisor)

    def builder(self, table: str) -> Builder:
        return Builder(self.catalogue, table, self.ctx.calendar)

    def fetch(self, table: Table, statement: sa.Select[Any]) -> list[Row]:
        return [tuple(map(_cell, row)) for row in self.ctx.library.tables.run(table, statement, stop=self.ctx.stop)]

    def rows(self, plan: p.Plan, most: int = MOST_ROWS) -> list[Row]:
        """A plan with nothing nested in it, as it comes."""
        builder = self.builder(plan.table)
        found = self.fetch(builder.table, builder.statement(plan).limit(most))
        return [row[: len(plan.keys) + len(plan.outputs)] for row in found]

    def run(self, asked: p.Plan, most: int = MOST_ROWS) -> Outcome:
        inner: list[Outcome] = []
        plan = self._resolved(asked, inner)
        table = self.catalogue.table(plan.table)
        if conflict := next((conflict for conflict in table.conflicts if _touches(plan, conflict)), None):
            raise NoResult("conflict", plan, conflict)
        records, days, files = self._basis(plan, table)
        if not records:
            self._check_emptiness(plan)
        rows = self.rows(plan, most + 1)
        total = len(rows) if len(rows) <= most else self.rows(replace(plan, across="count", places=None))[0][0]
        if plan.across == "product":
            rows = [(math.prod(float(row[-1]) for row in rows if row[-1] is not None),)]
        elif plan.places and not plan.keys:
            rows = list(dict.fromkeys(rows))
        if plan.outputs and rows and all(cell is None for row in rows for cell in row[-len(plan.outputs) :]):
            raise NoResult("no_rows", plan)
        masters = {field.table for field in p.walk(plan, p.Field)} - {plan.table}
        files += [file for master in sorted(masters) for file in self.catalogue.table(master).files]
        files += [file for outcome in inner for file in outcome.files]
        total_rows = len(rows) if len(rows) <= most else int(total or 0)
        return Outcome(plan, tuple(rows[:most]), total_rows, records, days, tuple(dict.fromkeys(files)))

    def _resolved(self, node: Any, inner: list[Outcome]) -> Any:
        if isinstance(node, p.Among | p.Nested):
            plan = node.plan if isinstance(node, p.Among) else node.figure
            inner.append(outcome := self.run(plan, MOST_NESTED_ROWS))
            if outcome.total_rows > MOST_NESTED_ROWS:
                raise NoResult("too_many", plan)
            if isinstance(node, p.Among):
                values = tuple(v if isinstance(v, str) else int(v) for v, *_ in outcome.rows if v is not None)
                return p.OneOf(node.of, values, node.negated)
            if not outcome.rows or outcome.rows[0][-1] is None:
                raise NoResult("no_rows", plan)
            return p.Constant(outcome.rows[0][-1])
        if isinstance(node, tuple):
            return tuple(self._resolved(part, inner) for part in node)
        if is_dataclass(node) and not isinstance(node, type):
            return replace(node, **{f.name: self._resolved(getattr(node, f.name), inner) for f in fields(node)})
        return node

    def _basis(self, plan: p.Plan, table: Table) -> tuple[int, tuple[str, str] | None, list[TableFile]]:
        """How many records meet the plan's conditions, their dates and their files."""
        builder = self.builder(plan.table)
        columns: list[Any] = [sa.func.count()]
        if table.date:
            day = builder.cell(p.Field(table.key, table.date))
            columns += [sa.func.min(day), sa.func.max(day)]
        by_file = [builder.base.c[FILE_COLUMN]] if len(table.files) > 1 and not table.server else []
        found = self.fetch(table, builder.select(columns + by_file, plan.where).group_by(*by_file))
        days = sorted(str(day)[:10] for row in found for day in row[1 : len(columns)] if day)
        files = [file for file in table.files if not by_file or not found or file.id in {row[-1] for row in found}]
        return sum(int(row[0] or 0) for row in found), (days[0], days[-1]) if days else None, files

    def _check_emptiness(self, plan: p.Plan) -> None:
        """Nothing matched. "None" is an answer only to a count or a list, over a period that was recorded."""
        periods = tuple(c for c in plan.where if isinstance(c, p.Within) and self._dates_records(c.of))
        counted = p.Output("", p.Aggregate("count"))
        if periods and not self.rows(p.Plan(plan.table, periods, outputs=(counted,)))[0][0]:
            raise NoResult("no_period", plan)
        counts = all(isinstance(o.of, p.Aggregate) and o.of.function in ("count", "distinct") for o in plan.outputs)
        sifts = any(isinstance(c, p.Compare | p.Within) or getattr(c, "negated", False) for c in plan.where)
        lists = sifts and not any(p.walk(plan.outputs, p.Aggregate))
        if plan.places or not (counts or lists or plan.across == "count"):
            raise NoResult("no_rows", plan)

    def _dates_records(self, field: p.Field) -> bool:
        return self.catalogue.table(field.table).date == field.column


def _touches(plan: p.Plan, conflict: Conflict) -> bool:
    periods = [c.period for c in plan.where if isinstance(c, p.Within) and not c.negated]
    if not (conflict.first_day and conflict.last_day):
        return True
    return all(
        (not period.start or period.start.isoformat() <= conflict.last_day)
        and (not period.end or conflict.first_day[:10] < period.end.isoformat())
        for period in periods
    )


def _cell(value: object) -> Cell:
    if isinstance(value, Decimal):
        return float(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)
