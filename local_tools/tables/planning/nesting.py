"""One question inside another: "the scrap of the line with the most output"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.lattice import Span
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning.compose import Reading, compose
from local_tools.tables.planning.draft import RANKING
from local_tools.tables.planning.search import JOINING_COST, search_part
from local_tools.tables.query import plan as p

TELLING_HINTS = ("age", "price", "money", "power", "times", "duration", "weight")


def nested_readings(question: Question) -> Iterator[Reading]:
    """The part that picks something out by a superlative is asked first, and its answer stands in its place."""
    clauses, others = _picking_spans(question)
    for spans in (clauses, others):
        picks = ((span, inner) for span in sorted(spans) for inner in search_part(question, range(*span))[:2])
        found = [
            reading
            for span, inner in picks
            if _picks(inner, span in clauses)
            for reading in _around(question, inner, span)
        ]
        yield from found
        if found:
            return


def _picking_spans(question: Question) -> tuple[set[Span], set[Span]]:
    """Where that part may lie: first the clauses that hold a superlative, then any stretch around one."""
    size = len(question.lattice)
    cues = [link for link in question.plain_links if link.kind in (*RANKING, Kind.LATEST)]
    links = question.plain_links + [link for view in question.plant.views.values() for link in question.links(view)]
    nouns = [link for link in links if link.kind is Kind.GRAIN or (link.attribute and link.of.role is Role.LABEL)]
    pauses = question.lattice.pauses - {0, size}
    clauses, others = set(), set()
    for cue in cues:
        least = cue.end + 1  # what is picked, or picked by, follows the superlative
        clauses |= {(0, pause) for pause in pauses if cue.end <= pause}
        others |= {(0, link.end) for link in links if link.kind is not Kind.FILLER and least <= link.end < size}
        others |= {(link.start, size) for link in (*nouns, cue) if 0 < link.start <= cue.start}
        others |= {(cue.start, noun.end) for noun in nouns if noun.start == cue.end}
    return clauses, others - clauses


def _picks(inner: Reading, is_clause: bool) -> bool:
    """Whether a reading names one kind of thing, and says what it is chosen by."""
    draft = inner.draft
    subjects = [subject for subject in draft.subjects if subject.role in ("asked", "bare")]
    if len(inner.query.plans) > 1 or not inner.query.plans[0].places or draft.strained or len(subjects) > 1:
        return False
    if draft.has(Kind.AMOUNT, Kind.COUNT_OF) or (draft.has(Kind.WHICH) and not is_clause):
        return False  # the word that asks belongs to the outer question
    figure = any(link.hint in TELLING_HINTS or (link.attribute and link.of.role is Role.NUMBER) for link in draft.links)
    cause = any(subject.attribute and subject.attribute.is_a("reason", "defect", "fault") for subject in subjects)
    return figure or cause or draft.per_record or draft.has(Kind.TOPIC, Kind.VALUE, Kind.TIMES, Kind.UNIT)


def _around(question: Question, inner: Reading, span: Span) -> Iterator[Reading]:
    source, subject = inner.draft.view, next(iter(inner.draft.subjects), None)
    picked = subject.attribute if subject else next(iter(source.identity), None)
    cell = subject.of if subject else picked.row if picked and not source.date else None
    if cell is None:
        return
    plan = _giving_first(inner.query.plans[0], cell)
    outside = set(range(len(question.lattice))) - set(range(*span))
    own_period = any(link.period and link.start in outside for link in question.plain_links)
    periods = [] if own_period else [replace(link, cost=0) for link in inner.draft.every(Kind.PERIOD)]

    def given(view: View) -> list[list[Link]]:
        stand_ins = _same_things(view, source, picked, cell)
        answers = (Link(span[1] - 1, span[1], Kind.VALUE, 0, attribute=each, plan=plan) for each in stand_ins)
        return [[*(periods if view.date else ()), answer] for answer in answers]

    pauses = question.lattice.pauses - {0, len(question.lattice)}
    cost = inner.cost + JOINING_COST + (0.5 if pauses and pauses.isdisjoint(span) else 0)
    # A part that is a clause of its own, or says "overall", has all the scope that it wants.
    complete = not pauses.isdisjoint(span) or inner.draft.has_period or inner.draft.has(Kind.SUM) or not source.date
    for outer in search_part(question, outside, given):
        for reading in [outer] if complete else _sharing_scope(question, outer, plan):
            yield replace(reading, cost=outer.cost + cost, inner=inner)


def _giving_first(plan: p.Plan, cell: p.Expression) -> p.Plan:
    first = next((column for column in plan.columns if column.of == cell), p.Output("", cell))
    return replace(plan, keys=(first, *plan.keys)) if plan.keys else replace(plan, outputs=(first, *plan.outputs))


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
    draft, date = outer.draft, question.plant.views[inner.table].date
    assert date and isinstance(date.row, p.Field)
    places = [link for link in draft.links if link.values and link.attribute and draft.view.is_place(link.of)]
    shared: list[p.Condition] = [replace(within, of=date.row) for within in p.walk(draft.where, p.Within)]
    if draft.view.table.key == inner.table:
        shared += [p.OneOf(link.of.row, link.values) for link in places]
    narrowed = replace(inner, where=(*inner.where, *shared))
    links = [replace(link, plan=narrowed) if link.plan else link for link in draft.links]
    yield from (reading for reading in compose(question, draft.view, links, 0) if isinstance(reading, Reading))
