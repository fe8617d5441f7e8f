"""A last clause that only restates the question: "scrap rate, scrap over input", "..., just the names"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.search import JOINING_COST, search_part, unlinked
from local_tools.tables.query import plan as p

SMALL = (Kind.FILLER, Kind.BY, Kind.AND, Kind.ONLY, Kind.LOOSE, Kind.CLASSIFIER, Kind.WHICH, Kind.AMOUNT, Kind.IT)
DIVIDING = (Kind.THAN, Kind.PER, Kind.ABOVE, Kind.AS_SHARE, Kind.SHARE, Kind.VERSUS, Kind.ZERO, Kind.ONE, Kind.SUM)


def aside_readings(question: Question) -> Iterator[Reading]:
    size = len(question.lattice)
    for cut in sorted(question.lattice.pauses - {0, size})[-2:]:
        for reading in search_part(question, range(cut)):
            links = [link for link in question.plain_links + question.links(reading.draft.view) if link.start >= cut]
            if not unlinked([link for link in links if _restates(reading, link)], size) & set(range(cut, size)):
                yield replace(reading, cost=reading.cost + JOINING_COST, aside=True)


def _restates(reading: Reading, link: Link) -> bool:
    shown = tuple(column for plan in reading.query.plans for column in plan.columns)
    functions = {total.function for total in p.walk(shown, p.Aggregate)}
    if link.kind is Kind.COLUMN:
        return bool(link.of.column) and set(p.walk(link.of.row, p.Field)) <= set(p.walk(shown, p.Field))
    if link.kind is Kind.UNIT:
        return any(column.unit == unit.symbol for column in shown for unit in link.units)
    if link.kind in DIVIDING and any(part.operator == "/" for part in p.walk(shown, p.Arithmetic)):
        return True
    if link.kind is Kind.GRAIN:
        return any(bucket.grain == link.hint for bucket in p.walk(shown, p.Bucket)) or reading.draft.has(Kind.LATEST)
    implied = {Kind.SUM: "sum", Kind.AVERAGE: "avg", Kind.COUNT_OF: "count", Kind.TIMES: "count"}.get(link.kind)
    return implied in functions or (link.kind in SMALL and not link.hint and link.atoms <= {"name", "code", "record"})
