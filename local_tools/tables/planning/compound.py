"""Questions that are two: one inside another, or one figure over another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning.compose import Reading, compose
from local_tools.tables.planning.search import search, unlinked
from local_tools.tables.planning.subjects import RANKING
from local_tools.tables.query import plan as p

PART_BUDGET = 40
JOINING_COST = 0.6
MOST_COST = 3.5
LONGEST_DIVISOR = 7
EXPLAINING = (Kind.FILLER, Kind.THAN, Kind.PER, Kind.ABOVE, Kind.BY, Kind.AND, Kind.AS_SHARE, Kind.SUM, Kind.VERSUS)
Span = tuple[int, int]


def compound_readings(question: Question) -> list[Reading]:
    return [*_ratios(question), *_nestings(question), *_explained(question)]


def _positions(links: Sequence[Link]) -> set[int]:
    return {at for link in links for at in range(link.start, link.end)}


def _ratios(question: Question) -> Iterator[Reading]:
    """ "Downtime per thousand pieces": the divisor has the same period and places as the rest."""
    every = set(range(len(question.lattice)))
    for per in (link for link in question.plain_links if link.kind is Kind.PER):
        scale = next((link for link in question.plain_links if link.number and link.start == per.end), None)
        first = scale.end if scale else per.end
        for last in range(first + 1, min(first + LONGEST_DIVISOR, len(every)) + 1):
            for top in search(question, every - set(range(per.start, last)), most=PART_BUDGET).readings:
                for bottom in _divisors(question, top, (first, last)):
                    plans = (top.query.plans[0], bottom.query.plans[0])
                    query = p.Query(plans, "per", per=scale.figure.value if scale else 1)
                    if plans[0].places:
                        order = "most" if plans[0].order[0].descending else "least"
                        query = replace(query, plans=(replace(plans[0], places=None), plans[1]), order=order)  # type: ignore[arg-type]
                    cost = top.cost + bottom.cost + JOINING_COST
                    yield Reading(
                        cost,
                        query,
                        replace(
                            top.draft, doubtful=top.draft.doubtful or bottom.draft.doubtful or cost > MOST_COST + 0.5
                        ),
                    )


def _explained(question: Question) -> Iterator[Reading]:
    """A clause that only says how the figure is worked out, as it is: "scrap rate, scrap over input"."""
    size = len(question.lattice)
    cuts = sorted(question.lattice.pauses - {0, size})
    if not cuts:
        return
    for reading in search(question, range(cuts[-1]), most=PART_BUDGET).readings:
        formula = set(p.walk(tuple(plan.outputs for plan in reading.query.plans), p.Field))
        columns = [
            link for link in question.links(reading.draft.view) if link.kind is Kind.COLUMN and link.start >= cuts[-1]
        ]
        restating = [link for link in columns if set(p.walk(link.of.row, p.Field)) <= formula and link.of.column]
        small = [link for link in question.plain_links if link.kind in EXPLAINING]
        if restating and not unlinked(restating + small, size) & set(range(cuts[-1], size)):
            yield replace(reading, cost=reading.cost + JOINING_COST)


def _is_total(reading: Reading) -> bool:
    plan = reading.query.plans[0]
    single = (
        len(reading.query.plans) == 1 and len(plan.outputs) == 1 and not plan.across and plan.places in (None, (1, 1))
    )
    totals = list(p.walk(plan.outputs, p.Aggregate))
    return single and len(totals) == 1 and totals[0].function in ("sum", "count")


def _divisors(question: Question, top: Reading, span: Span) -> Iterator[Reading]:
    if not _is_total(top):
        return
    draft = top.draft
    shared = [
        each.link
        for each in draft.filters
        if each.link.period or (each.attribute and draft.view.is_place(each.attribute))
    ]
    others = [
        each.link
        for each in draft.filters
        if each.link not in shared and each.attribute and each.attribute.is_a("product")
    ]
    keys = [subject.link for subject in draft.subjects if any(key.of == subject.of for key in top.query.plans[0].keys)]
    given = [
        Link(span[0], span[0], Kind.AMOUNT, 0),
        *(Link(key.start - 1, key.start - 1, Kind.BY, 0) for key in keys if not key.hint or key.kind is Kind.GRAIN),
    ]
    words = set(range(*span)) | _positions(shared + others + keys)
    scope = sum(link.cost for link in shared + others + keys)
    for bottom in search(question, words, lambda _: [given], most=PART_BUDGET).readings:
        plan, named = (
            bottom.query.plans[0],
            [link for link in bottom.draft.links if span[0] <= link.start < link.end <= span[1]],
        )
        if (
            (
                _is_total(bottom)
                and len(plan.keys) == len(top.query.plans[0].keys)
                and plan.outputs != top.query.plans[0].outputs
            )
            and any(link.kind in (Kind.COLUMN, Kind.UNIT, Kind.LOOSE, Kind.TOPIC) for link in named)
            and not any(link.period for link in named)
        ):
            if any(m.is_a("duration") and not m.is_a("run", "labour") for m in bottom.draft.measures) and all(
                link.kind is Kind.UNIT for link in named
            ):
                continue  # "per hour" is per hour worked, not per hour of downtime
            made = any(measure.is_a("output", "good", "input") for measure in bottom.draft.measures)
            yield replace(bottom, cost=bottom.cost - scope + 0.5 * (not made))


def _nestings(question: Question) -> Iterator[Reading]:
    """The part that picks something out by a superlative is asked first, and its answer stands in its place."""
    size = len(question.lattice)
    cues = [link for link in question.plain_links if link.kind in (*RANKING, Kind.LATEST)]
    if not cues:
        return
    links = [link for view in question.plant.views.values() for link in question.links(view)]
    nouns = [
        link
        for link in links + question.plain_links
        if link.kind is Kind.GRAIN or (link.attribute and link.of.role is Role.LABEL)
    ]
    first, last = min(cue.start for cue in cues), max(cue.end for cue in cues)
    ends = {link.end for link in links + question.plain_links if link.kind is not Kind.FILLER and link.end >= last}
    starts = {0, *(link.start for link in nouns if link.start <= first), first}
    spans = {(0, end) for end in ends if end < size} | {(start, size) for start in starts if start}
    spans |= {(first, noun.end) for noun in nouns if noun.start == last}
    for span in sorted(spans):
        for inner in search(question, range(*span), most=PART_BUDGET).readings[:2]:
            plan = inner.query.plans[0]
            subjects = [subject for subject in inner.draft.subjects if subject.role in ("asked", "bare")]
            told = any(
                link.kind in (Kind.TOPIC, Kind.VALUE, Kind.TIMES, Kind.UNIT)
                or link.hint in ("age", "price", "power", "times")
                or (link.attribute and link.of.role is Role.NUMBER)
                for link in inner.draft.links
            )
            told = told or any(s.attribute and s.attribute.is_a("reason", "defect", "fault") for s in subjects)
            if told and len(inner.query.plans) == 1 and plan.places and not inner.draft.strained and len(subjects) <= 1:
                yield from _around(question, inner, span)


def _around(question: Question, inner: Reading, span: Span) -> Iterator[Reading]:
    subject = next(iter(inner.draft.subjects), None)
    picked = subject.attribute if subject else next(iter(inner.draft.view.identity), None)
    cell = subject.of if subject else picked.row if picked and not inner.draft.view.date else None
    if cell is None:
        return
    plan = inner.query.plans[0]
    first = [column for column in plan.columns if column.of == cell][:1] or [p.Output("", cell)]
    plan = replace(plan, keys=(*first, *plan.keys)) if plan.keys else replace(plan, outputs=(*first, *plan.outputs))
    outside = set(range(len(question.lattice))) - set(range(*span))
    own_period = any(link.period and link.start in outside for link in question.plain_links)
    periods = [] if own_period else [replace(link, cost=0) for link in inner.draft.links if link.period]

    def given(view: View) -> list[list[Link]]:
        inherited = periods if view.date else []
        stand_ins = _same_things(view, inner.draft.view, picked, cell)
        return [
            [*inherited, Link(span[1] - 1, span[1], Kind.VALUE, 0, attribute=each, plan=plan)] for each in stand_ins
        ]

    pauses = question.lattice.pauses - {0, len(question.lattice)}
    for outer in search(question, outside, given, most=PART_BUDGET).readings:
        for reading in _sharing_scope(question, outer, plan):
            cost = outer.cost + inner.cost + JOINING_COST + 0.5 * bool(pauses and pauses.isdisjoint(span))
            reading.draft.doubtful |= inner.draft.doubtful or outer.draft.doubtful or cost > MOST_COST
            yield replace(reading, cost=cost)


def _same_things(view: View, source: View, picked: Attribute | None, cell: p.Expression) -> list[Attribute]:
    """The columns of a table that hold the things which another table's column does."""
    if isinstance(cell, p.Bucket):
        date = view.date
        return [replace(date, row=p.Bucket(date.row, cell.grain))] if date and isinstance(date.row, p.Field) else []
    if not picked or picked.role is not Role.LABEL:
        return []
    theirs = source.values(picked).codes.keys()
    found = []
    for attribute in view.of_role(Role.LABEL):
        ours = view.values(attribute).codes.keys()
        numbered = all(code.isdigit() for code in ours) and not attribute.concepts & picked.concepts
        if attribute.row == cell or (len(ours & theirs) * 2 > min(len(ours), len(theirs)) and not numbered):
            found.append(attribute)
    return found


def _sharing_scope(question: Question, outer: Reading, inner: p.Plan) -> Iterator[Reading]:
    """In "May's downtime from its top cause", the top cause is May's too."""
    draft = outer.draft
    if any(p.walk(inner.where, p.Within)) or not question.plant.views[inner.table].date:
        yield outer
        return
    if draft.view.table.key == inner.table:
        scope = [link for link in draft.links if link.values and draft.view.is_place(link.of)]
        shared: list[p.Condition] = [p.OneOf(link.of.row, link.values) for link in scope]
    else:
        shared = []
    date = question.plant.views[inner.table].date
    assert date and isinstance(date.row, p.Field)
    shared += [replace(within, of=date.row) for within in p.walk(draft.where, p.Within)]
    links = [
        replace(link, plan=replace(inner, where=(*inner.where, *shared))) if link.plan else link for link in draft.links
    ]
    yield from (reading for reading in compose(question, draft.view, links, 0) if isinstance(reading, Reading))
