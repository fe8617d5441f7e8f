"""Reads "ordered by age" and 从高到低."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.draft import CLEAR, Draft
from local_tools.tables.planning.shapes.parts import once_each
from local_tools.tables.query import plan as p


def take_sorting(draft: Draft) -> tuple[Attribute | None, bool] | None:
    """ "Ordered by age": the column, if one is named, and whether it descends."""
    cues = draft.take(Kind.SORT)
    if not cues:
        return None
    named = draft.after(cues[0], CLEAR | {Kind.SORT, Kind.BY, Kind.TOPIC})
    if named and named.kind is Kind.COLUMN and (not draft.view.date or named.of.role is not Role.LABEL):
        draft.use(*(link for link in draft.between(cues[0], named) if link.kind is Kind.BY))
        if not draft.view.date:
            draft.use(named)
    else:
        named = None
    direction = next((cue.hint for cue in cues if cue.hint), None)
    return named.of if named else None, direction == "most" or (not direction and bool(draft.view.date))


def sorted_plan(draft: Draft, plan: p.Plan, by: Attribute | None, descending: bool) -> p.Plan:
    if plan.order or plan.across:
        return plan
    if not by or (plan.keys and plan.outputs and by.role is Role.NUMBER):
        return replace(plan, order=(p.Order(plan.columns[-1].of, descending),))
    shown = once_each([*plan.columns, draft.shown(by)])
    if plan.keys and not plan.outputs:
        plan = replace(plan, keys=tuple(shown))
    return replace(plan, order=(p.Order(by.row, descending),))
