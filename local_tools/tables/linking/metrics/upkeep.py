"""How well the machines run: MTTR, MTBF, availability and OEE."""

from __future__ import annotations

from collections.abc import Iterator

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.metrics.counts import Counts
from local_tools.tables.linking.metrics.parts import UNLIKELY, converted, is_time, labels_for, only, over
from local_tools.tables.linking.names import name_from
from local_tools.tables.query import plan as p

_STOPPAGE = ("downtime", "fault", "repair")


def upkeep(counts: Counts) -> Iterator[Attribute]:
    times = list(filter(is_time, counts.amounts))
    planned = only(c for c in times if c.is_a("target") and not c.is_a("downtime"))
    running = only(c for c in times if c.is_a("run") and not c.is_a("target", "downtime"))
    stopped = only(c for c in times if c.is_a(*_STOPPAGE) and not c.is_a("target"))
    failures = only(c for c in counts.amounts if c.is_a("fault", "downtime") and c not in times)
    if not stopped and counts.topics.intersection(_STOPPAGE):
        stopped = only(times)
    clock = running or planned
    if stopped and failures:
        yield _figure("mttr", stopped.row, p.ratio_of_sums(stopped.row, failures.row), stopped.unit)
    elif stopped and not clock:  # each row is one stoppage
        yield _figure("mttr", stopped.row, p.Aggregate("avg", stopped.row), stopped.unit)
    if not clock:
        return
    lost = converted(stopped, clock.measured_in) if stopped else None
    run = running.row if running else lost and p.Arithmetic(clock.row, "-", lost)
    manned = converted(planned, clock.measured_in) if planned else lost and p.Added((clock.row, lost))
    if run and failures:
        yield _ratio("mtbf", run, failures.row, clock.unit)
    if run and manned:
        yield _ratio("availability", run, manned, "%")
    if manned and (useful := _useful_time(counts, clock)):
        yield _ratio("oee", useful, manned, "%")


def _useful_time(counts: Counts, clock: Attribute) -> p.Expression | None:
    """How long the good pieces would have taken at the ideal cycle."""
    cycle = only(c for c in counts.numbers if c.is_a("interval", "cycle_time") and c.is_a("ideal", "standard"))
    if not cycle or not is_time(cycle):
        return None
    each = converted(cycle, clock.measured_in)
    if counts.good:
        return p.Arithmetic(counts.good.row, "*", each)
    if counts.whole and counts.bad:
        return p.Arithmetic(p.Arithmetic(counts.whole.row, "-", counts.bad.row), "*", each)
    return None


def _ratio(concept: str, top: p.Expression, bottom: p.Expression, unit: str | None) -> Attribute:
    return _figure(concept, over(top, bottom), p.ratio_of_sums(top, bottom), unit)


def _figure(concept: str, row: p.Expression, total: p.Expression, unit: str | None) -> Attribute:
    return Attribute((name_from(concept),), Role.NUMBER, row, total, unit, labels=labels_for(concept), cost=UNLIKELY)
