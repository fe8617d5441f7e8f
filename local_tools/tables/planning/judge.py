"""Weighs a question's readings against each other and against none of them being right."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from local_tools.context import ToolContext
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.signs import Signs, result_signs, signs_of
from local_tools.tables.query.combine import run_query
from local_tools.tables.query.run import NoResult, Row, Runner

WEIGHTS = Path(__file__).with_name("weights.toml")
SURE = 0.8  # how likely a result must be to be given as the answer
CLEAR_COST, AS_GOOD = 2.0, 0.25
WORTH_RUNNING = 3.5  # a reading whose score is further than this behind the best is not run


@dataclass(frozen=True, eq=False)
class Candidate:
    reading: Reading
    rows: tuple[Row, ...] | None
    signs: Signs


@dataclass(frozen=True)
class Verdict:
    readings: list[Reading]  # one for each different result, the likeliest first
    likelihood: float

    @property
    def doubted(self) -> bool:
        return any(part.draft.doubts for part in self.readings[0].parts)

    @property
    def sure(self) -> bool:
        return self.likelihood >= SURE and not self.doubted


@cache
def weights() -> Mapping[str, float]:
    return tomllib.loads(WEIGHTS.read_text(encoding="utf-8"))


def is_plausible(readings: Sequence[Reading]) -> bool:
    """Whether the words alone make some reading likelier than none."""
    return any(_score(signs_of(reading, readings[0]), weights()) > 0 for reading in readings)


def judge(ctx: ToolContext, readings: Sequence[Reading]) -> Verdict:
    if readings[0].analysis:
        return Verdict(list(readings[:1]), 1)  # an analysis is asked for by name
    signed = [(reading, signs_of(reading, readings[0])) for reading in readings if not reading.analysis]
    floor = max(_score(signs, weights()) for _, signs in signed) - WORTH_RUNNING
    runner = Runner(ctx)
    worth = (candidate(runner, reading, signs) for reading, signs in signed if _score(signs, weights()) >= floor)
    return verdict_on(list(worth), weights())


def candidate(runner: Runner, reading: Reading, signs: Signs) -> Candidate:
    try:
        rows = run_query(runner, reading.query).rows
    except NoResult:
        rows = None
    return Candidate(reading, rows, signs | result_signs(reading, rows))


def verdict_on(candidates: Sequence[Candidate], weights: Mapping[str, float]) -> Verdict:
    """Readings that give the same result add to each other's odds. "None of them" has odds of 1."""
    groups: dict[Candidate, float] = {}
    for each in sorted(candidates, key=lambda each: -_score(each.signs, weights)):
        first = next((first for first in groups if _agree(first, each)), each)
        groups[first] = groups.get(first, 0) + math.exp(_score(each.signs, weights))
    best, *rivals = sorted(groups, key=lambda first: -groups[first])
    likelihood = groups[best] / (sum(groups.values()) + (0 if _leaves_nothing_to_mistake(best) else 1))
    if any(_is_the_same_of_another_table(best, rival) for rival in rivals):
        likelihood = min(likelihood, 0.5)
    return Verdict([each.reading for each in (best, *rivals)], likelihood)


def _leaves_nothing_to_mistake(best: Candidate) -> bool:
    """A plain question does not, and saying that there is no figure gives no wrong one."""
    if best.rows is None:
        return best.reading.cost < CLEAR_COST
    return bool(best.signs["plain"]) and not any(result_signs(best.reading, best.rows).values())


def _is_the_same_of_another_table(best: Candidate, rival: Candidate) -> bool:
    """Where two departments each record "output", nothing in the question tells them apart."""
    ours, theirs = (each.reading.draft for each in (best, rival))
    alike = [(link.span, link.kind) for link in ours.links] == [(link.span, link.kind) for link in theirs.links]
    close = abs(rival.reading.cost - best.reading.cost) < AS_GOOD
    return alike and close and ours.view is not theirs.view and bool(best.rows and rival.rows)


def _score(signs: Signs, weights: Mapping[str, float]) -> float:
    return sum(weights.get(sign, 0) * strength for sign, strength in signs.items())


def _agree(first: Candidate, second: Candidate) -> bool:
    """The same rows, though one reading may show more of each. Rankings agree when they name the same things."""
    if first.rows is None or second.rows is None:
        return first.rows is second.rows
    plans = [each.reading.query.plans[0] for each in (first, second)]
    ranked = all(plan.places and plan.keys and len(plan.outputs) == 1 for plan in plans)
    ours, theirs = ({_cells(row[:-1] if ranked else row) for row in rows} for rows in (first.rows, second.rows))
    return len(ours) == len(theirs) and all(any(a <= b or b <= a for b in theirs) for a in ours - theirs)


def _cells(row: Row) -> frozenset[object]:
    return frozenset(float(f"{cell:.9g}") if isinstance(cell, float) else cell for cell in row)
