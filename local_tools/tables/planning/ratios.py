"""One figure over another: "downtime per thousand pieces", 一吨耗几度电."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.lattice import Span
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.search import JOINING_COST, search_part
from local_tools.tables.query import plan as p

LONGEST_DIVISOR = 7
MEASURING = (Kind.COLUMN, Kind.UNIT, Kind.LOOSE, Kind.TOPIC, Kind.COUNTED_IN, Kind.CLASSIFIER)


def ratio_readings(question: Question) -> Iterator[Reading]:
    """The divisor has the same period and places as the rest."""
    size = len(question.lattice)
    for start, end in per_words(question):
        scale = next((link for link in question.plain_links if link.number and link.start == end), None)
        first = scale.end if scale else end
        for last in range(first + 1, min(first + LONGEST_DIVISOR, size) + 1):
            for top in filter(_is_total, search_part(question, set(range(size)) - set(range(start, last)))):
                for bottom in _divisors(question, top, (first, last)):
                    yield _over(top, bottom, scale.figure.value if scale else 1)


def per_words(question: Question) -> set[Span]:
    """Where "per" is said, or is understood: in "a tonne", and before the unit in 吨电耗."""
    links, lattice = question.plain_links, question.lattice
    units = [link for link in links if link.kind is Kind.UNIT]
    starts, asking = {unit.start for unit in units}, lattice.spans_of(Kind.AMOUNT, Kind.COUNT_OF, Kind.CLASSIFIER)
    said = {link.span for link in links if link.kind is Kind.PER or (link.kind is Kind.ONE and link.end in starts)}
    leading = (unit for unit in units if not lattice.pieces[unit.start].isascii() and unit.end < len(lattice))
    measured = {end for _, end in asking | said} | {end for (_, end), _ in lattice.numbers}
    bare = (unit for unit in leading if unit.start not in measured and unit.units[0].dimension == "mass")
    return said | {(unit.start, unit.start) for unit in bare}


def _over(top: Reading, bottom: Reading, per: float) -> Reading:
    above, below = top.query.plans[0], bottom.query.plans[0]
    if above.table == below.table:
        below = replace(below, where=above.where, keys=above.keys)
    query = p.Query((replace(above, places=None), below), "per", per=per)
    if above.places:
        query = replace(query, order="most" if above.order[0].descending else "least")
    return Reading(top.cost + bottom.cost + JOINING_COST, query, top.draft, inner=bottom)


def _is_total(reading: Reading) -> bool:
    plan, *others = reading.query.plans
    totals = list(p.walk(plan.outputs, p.Aggregate))
    single = not others and len(plan.outputs) == 1 and not plan.across and plan.places in (None, (1, 1))
    return single and len(totals) == 1 and totals[0].function in ("sum", "count")


def _divisors(question: Question, top: Reading, span: Span) -> Iterator[Reading]:
    above = top.query.plans[0]
    keys = [subject.link for subject in top.draft.subjects if any(key.of == subject.of for key in above.keys)]
    shared = [*_scope(top), *keys]
    given = [Link(span[0], span[0], Kind.AMOUNT, 0)]
    given += [Link(key.start - 1, key.start - 1, Kind.BY, 0) for key in keys if not key.hint or key.kind is Kind.GRAIN]
    ones = [link for link in question.plain_links if link.kind is Kind.ONE and link.end - link.start == 1]
    words = (set(range(*span)) - _positions(ones)) | _positions(shared)
    for bottom in filter(_is_total, search_part(question, words, lambda _: [given])):
        below = bottom.query.plans[0]
        named = [link for link in bottom.draft.links if span[0] <= link.start < link.end <= span[1]]
        comparable = len(below.keys) == len(above.keys) and below.outputs != above.outputs
        if comparable and _names_a_divisor(bottom, named):
            made = any(measure.is_a("output", "good", "input") for measure in bottom.draft.measures)
            yield replace(bottom, cost=bottom.cost - sum(link.cost for link in shared) + (0 if made else 0.5))


def _scope(top: Reading) -> list[Link]:
    view = top.draft.view
    things = (
        e for e in top.draft.filters if e.attribute and (view.is_place(e.attribute) or e.attribute.is_a("product"))
    )
    return list(dict.fromkeys([*top.draft.every(Kind.PERIOD), *(each.link for each in things)]))


def _names_a_divisor(bottom: Reading, named: list[Link]) -> bool:
    if not any(link.kind in MEASURING for link in named) or any(link.period or link.values for link in named):
        return False
    # "Per hour" is per hour worked, not per hour of downtime.
    lost = any(measure.is_a("duration") and not measure.is_a("run", "labour") for measure in bottom.draft.measures)
    return not lost or any(link.kind is not Kind.UNIT for link in named)


def _positions(links: Sequence[Link]) -> set[int]:
    return {at for link in links for at in range(link.start, link.end)}
