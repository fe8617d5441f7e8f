"""Chooses among a question's best readings: rivals that agree are one answer, and others are a question back."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from local_tools.context import ToolContext
from local_tools.tables.planning.compose import Reading
from local_tools.tables.query.combine import run_query
from local_tools.tables.query.run import NoResult, Runner

MOST_RIVALS = 6


def distinct_readings(ctx: ToolContext, readings: Sequence[Reading]) -> list[Reading]:
    """One reading for each different result, the best first. One that has no data is no rival to one that has."""
    if len(readings) == 1 or readings[0].analysis:
        return list(readings[:1])
    runner = Runner(ctx)
    results: dict[Hashable, Reading] = {}
    for reading in readings[:MOST_RIVALS]:
        result = _result(runner, reading)
        if not any(_agree(result, other) for other in results):
            results[result] = reading
    best = next(iter(results.values()))
    # A like-named column of another table may hold the period that this one lacks; another column does not.
    answers = [reading for result, reading in results.items() if result is not None]
    if None in results and results[None] is best and len(answers) == 1:
        return answers if _same_names(best, answers[0]) else [best, *answers]
    return answers or [best]


def _same_names(first: Reading, second: Reading) -> bool:
    return [m.concepts for m in first.draft.measures] == [m.concepts for m in second.draft.measures]


def _result(runner: Runner, reading: Reading) -> tuple[frozenset[object], ...] | None:
    try:
        result = run_query(runner, reading.query)
    except NoResult:
        return None
    plan = reading.query.plans[0]
    # Rankings agree when they name the same things, whatever figure they went by.
    width = len(plan.keys) if plan.places and plan.keys else None
    return tuple(
        frozenset(float(f"{c:.9g}") if isinstance(c, float) else c for c in row[:width]) for row in result.rows
    )


def _agree(first: Hashable, second: Hashable) -> bool:
    """The same rows, though one reading may show more of each."""
    if not isinstance(first, tuple) or not isinstance(second, tuple):
        return first == second
    return len(first) == len(second) and all(any(row <= other or other <= row for other in second) for row in first)
