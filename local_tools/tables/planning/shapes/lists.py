"""Plans that list things: the values of some columns, the records themselves, or the things with no record."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.draft import Draft, Filter, Misfit, Subject
from local_tools.tables.planning.figures import Figure, require
from local_tools.tables.planning.shapes.parts import (
    absorbs,
    identity,
    keys_of,
    names_records,
    once_each,
    one_shift,
    plan_of,
    whole_record,
)
from local_tools.tables.query import plan as p


def list_shape(draft: Draft) -> p.Plan:
    view, loose = draft.view, draft.atoms(Kind.LOOSE)
    asked = [subject for subject in draft.subjects if subject.role != "bare"]
    subjects = [subject for subject in draft.subjects if not (asked and view.date and absorbs(draft, subject))]
    only_groups = bool(subjects) and all(subject.is_group for subject in subjects)
    if ((only_groups and view.date) or any(subject.role == "one" for subject in subjects)) and not draft.thresholds:
        raise Misfit
    if (
        not subjects
        and view.product
        and draft.has(Kind.WHICH)
        and (loose | draft.atoms(Kind.TOPIC)) & {"output", "run"}
    ):
        draft.charge("what_was_made", -0.2)
        return plan_of(draft, [draft.shown(view.product)], [])
    if view.date and not asked and not draft.has(Kind.WHICH) and not draft.thresholds:
        draft.charge("list_unasked", 0.6)
    if draft.free(Kind.UNIT):
        draft.charge("list_with_unit", 0.6)
    if only_groups and not draft.thresholds:
        draft.charge("groups_with_no_figure", 0.8)
    if "product" in loose and view.date:
        draft.charge("product_passed_over", 0.8)
    return _values(draft, subjects) if subjects else _records(draft)


def _records(draft: Draft) -> p.Plan:
    view = draft.view
    if "product" in draft.atoms(Kind.LOOSE) and "machine" in view.titles:
        raise Misfit
    if not draft.thresholds and not draft.has(Kind.WHICH, Kind.OVERDUE, Kind.CONTAINS):
        if view.date or not (draft.filters or draft.has(Kind.ALL)):
            raise Misfit("no_measure")
        draft.charge("records_unasked", 0.8)
    draft.charge("records", 0.5 if view.date else 0.1)
    listed = whole_record(draft) if view.date or not draft.has(Kind.WHICH) else identity(draft)
    if not draft.thresholds and listed == identity(draft) and all(map(draft.narrowed_to_one, view.identity)):
        draft.doubt("gives_back_its_filter")
    plan = plan_of(draft, [], listed, on_rows=True)
    dated = [draft.shown(draft.date)] if draft.date else []
    return replace(plan, outputs=tuple(once_each(listed + _tested(draft, plan) + dated)))


def _values(draft: Draft, subjects: list[Subject]) -> p.Plan:
    if all(subject.attribute and draft.narrowed_to_one(subject.attribute) for subject in subjects):
        draft.charge("gives_back_its_filter", 1.5)
        if len(keys_of(draft, subjects)) == len(subjects) and draft.view.date:
            draft.doubt("gives_back_its_filter")
    shifts = len(subjects) == 1 and subjects[0].is_shift and draft.thresholds and draft.view.date
    keys = one_shift(draft, subjects[0]) if shifts else keys_of(draft, subjects)
    if _is_of_listed_things(draft, subjects):
        keys = once_each(identity(draft) + keys)
    plan = plan_of(draft, keys, [])
    if plan.having:
        return replace(plan, outputs=tuple(_tested(draft, plan)))
    return replace(plan, keys=tuple(keys + _tested(draft, plan))) if names_records(draft, subjects) else plan


def _is_of_listed_things(draft: Draft, subjects: list[Subject]) -> bool:
    """Whether each row is about one thing of a master list, which can then be named without making more rows."""
    view = draft.view
    tests = (each.condition for each in draft.filters if each.attribute in view.identity)
    named = any(isinstance(test, p.OneOf) and not test.negated for test in tests)
    return not view.date and (names_records(draft, subjects) or (named and view.is_unique(view.identity[0])))


def _tested(draft: Draft, plan: p.Plan) -> list[p.Output]:
    """The figures that a list was chosen by, to show beside it."""
    tests = p.walk(plan.having or plan.where, p.Compare)
    shown = {side for test in tests for side in (test.left, test.right)}
    measures = [m for t in draft.thresholds for m in (t.measure, t.bound) if isinstance(m, Attribute)]
    return [p.Output(draft.label(m), of, m.unit) for m in measures for of in (m.row, m.total) if of and of in shown]


def none_shape(draft: Draft) -> p.Plan:
    """The things that no record mentions: "which machines had no downtime"."""
    draft.take(Kind.NONE, Kind.TIMES, Kind.SINGLE)
    view = draft.view
    subject = next(iter(sorted(draft.subjects, key=lambda subject: subject.role == "bare")), None)
    if not subject or not subject.attribute or view.is_unique(subject.attribute) or draft.thresholds:
        raise Misfit
    if subject.role == "bare" and subject.attribute.is_a("fault", "reason", "defect"):
        draft.charge("reasons_with_none", 0.6)
    if not all(absorbs(draft, other) for other in draft.subjects if other is not subject):
        raise Misfit
    require(draft, [Figure(link.of, link) for link in draft.take(Kind.COLUMN)] or _only_count(draft))
    join = view.master_of(subject.attribute)
    table, cell = (join.master, p.Field(join.master, join.master_column)) if join else (view.table.key, subject.of)
    recorded = p.Plan(view.table.key, draft.where, (subject.output,))
    where = (*_candidates(draft, subject, table, cell), p.Among(cell, recorded, negated=True))
    if subject.role == "counted":
        count = p.Output(draft.say("distinct", of=subject.label), p.Aggregate("distinct", cell))
        return p.Plan(table, where, outputs=(count,))
    return p.Plan(table, where, (p.Output(subject.label, cell), *keys_of(draft, [subject])[1:]))


def _only_count(draft: Draft) -> list[Figure]:
    """In a table of one count, a row that says 0 is as good as no row."""
    counts = [attribute for attribute in draft.view.own if attribute.additive]
    return [Figure(counts[0], draft.links[0])] if len(counts) == 1 and counts[0].counts_things else []


def _candidates(draft: Draft, subject: Subject, table: str, cell: p.Expression) -> list[p.Condition]:
    """The conditions that say which things are asked about, as against which records."""

    def describes(each: Filter) -> bool:
        if not each.attribute:
            return False
        if table == draft.view.table.key:
            return each.attribute.is_a("line", "department", "machine")
        return isinstance(each.attribute.row, p.Field) and each.attribute.row.table == table

    named = [each.condition for each in draft.filters if each.attribute is subject.attribute]
    among = [replace(test, of=cell) for test in named if isinstance(test, p.OneOf | p.Among)]
    return [*(each.condition for each in draft.filters if describes(each)), *among]
