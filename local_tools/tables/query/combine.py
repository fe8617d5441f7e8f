"""The table that a query's plans give together."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from local_tools.answer import Cell
from local_tools.tables.query.plan import Plan, Query
from local_tools.tables.query.run import NoResult, Outcome, Row, Runner

Shape = Literal["one", "stacked", "columns", "derived"]


@dataclass(frozen=True)
class Result:
    query: Query
    outcomes: tuple[Outcome, ...]
    shape: Shape
    rows: tuple[Row, ...]


def run_query(runner: Runner, query: Query) -> Result:
    """Raises `NoResult` if any plan has no figure, since half a comparison is no comparison."""
    if len({(plan.table, plan.where) for plan in query.plans}) == 1 and len(query.plans) > 2:
        query = _without_blank_columns(runner, query)
    outcomes = tuple(map(runner.run, query.plans))
    if len(outcomes) == 1:
        return Result(query, outcomes, "one", outcomes[0].rows)
    keys = len(query.plans[0].columns) - len(query.plans[0].outputs)
    if query.combine in ("beside", "most", "least") and not keys:
        rows = [(side, *row) for side, outcome in zip(query.sides, outcomes, strict=True) for row in outcome.rows]
        if query.combine != "beside":
            rows.sort(key=lambda row: float(row[-1] or 0), reverse=query.combine == "most")
            rows = [row for at, row in enumerate(rows) if at < query.keep or row[-1] == rows[: query.keep][-1][-1]]
        return Result(query, outcomes, "stacked", tuple(rows))
    figures = [{row[:keys]: row[-1] for row in outcome.rows} for outcome in outcomes]
    every_key = dict.fromkeys(key for side in figures for key in side)
    if query.combine == "beside":
        return Result(query, outcomes, "columns", tuple((*k, *(side.get(k) for side in figures)) for k in every_key))
    derived = [(*key, _derive(query, figures[0].get(key), figures[1].get(key))) for key in every_key]
    if not (known := [row for row in derived if row[-1] is not None]):
        raise NoResult("no_rows", query.plans[-1])
    if query.order:
        known.sort(key=lambda row: float(row[-1] or 0), reverse=query.order == "most")
        known = [row for row in known if row[-1] == known[0][-1]]
    return Result(query, outcomes, "derived", tuple(known))


def _without_blank_columns(runner: Runner, query: Query) -> Query:
    """Of many columns over the same rows, one that nobody filled in is left out and does not stop the rest."""
    together = Plan(query.plans[0].table, query.plans[0].where, outputs=tuple(plan.outputs[0] for plan in query.plans))
    filled = [at for at, cell in enumerate(runner.run(together).rows[0]) if cell is not None]
    return replace(query, plans=tuple(query.plans[at] for at in filled), sides=tuple(query.sides[at] for at in filled))


def _derive(query: Query, first: Cell, second: Cell) -> float | None:
    if not isinstance(first, int | float) or not isinstance(second, int | float):
        return None
    if query.combine in ("minus", "gap"):
        return abs(first - second) if query.combine == "gap" else first - second
    if not second:
        return None
    return (first - second) / second if query.combine == "change" else first / second * query.per
