"""Makes a query of a plan: as it is, or once for each of the things that the question compares."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.planning.draft import RANKING, Draft, Filter, Misfit
from local_tools.tables.planning.shapes.ranking import wants_high
from local_tools.tables.query import plan as p

MOST_SIDES = 12
COMPARING = (Kind.VERSUS, Kind.THAN, Kind.MORE, Kind.FEWER, Kind.GAP, Kind.CHANGE, Kind.BEFORE)


def pool_alternatives(draft: Draft, *, always: bool) -> None:
    """ "A and B together", "A or B": one filter, where the question does not set them against each other."""
    for group in list(draft.alternatives):
        joining = {link.kind for link in draft.between(group[0].link, group[-1].link)}
        pooled = Kind.OR in joining or draft.has(Kind.SUM, Kind.SHARE, Kind.AS_SHARE)
        keyed = any(subject.attribute is group[0].attribute and subject.role != "bare" for subject in draft.subjects)
        if always and not joining.isdisjoint(RANKING) and not joining & {Kind.AND, Kind.VERSUS}:
            raise Misfit  # one period is the ranking's, and the other is asked of what it picks
        if always and group[0].link.period and not joining & {Kind.AND, Kind.OR, Kind.VERSUS} and len(joining) > 1:
            draft.charge("periods_of_two_questions", 2.0)
            draft.strained = True
        apart = draft.has(*COMPARING, Kind.SPLIT_UP)
        if keyed or (always and not draft.has(*COMPARING)) or (pooled and not apart):
            pool(draft, group)


def pool(draft: Draft, group: list[Filter]) -> None:
    draft.alternatives.remove(group)
    draft.filters.append(replace(group[0], condition=_pooled(group)))


def _pooled(group: list[Filter]) -> p.Condition:
    conditions = [each.condition for each in group]
    listed = [condition for condition in conditions if isinstance(condition, p.OneOf)]
    if len(listed) < len(conditions):
        return p.AnyOf(tuple(conditions))
    return replace(listed[0], values=tuple(value for condition in listed for value in condition.values))


def query_of(draft: Draft, plan: p.Plan) -> p.Query:
    figured = any(p.walk(plan.outputs, p.Aggregate))
    if draft.alternatives and not figured and not plan.places:
        pooled = tuple(map(_pooled, draft.alternatives))
        if not plan.outputs or plan.keys or not draft.has(*COMPARING):
            draft.take(Kind.VERSUS)
            return p.Query((replace(plan, where=plan.where + pooled),))
    if draft.alternatives:
        sides = _sides(draft)
        plans = tuple(replace(plan, where=plan.where + tuple(each.condition for each in side)) for side in sides)
        labels = tuple(" ".join(each.label for each in side) for side in sides)
    elif len(plan.outputs) > 1 and figured and draft.has(*COMPARING):
        plans = tuple(replace(plan, outputs=(output,)) for output in plan.outputs)
        labels = tuple(output.label for output in plan.outputs)
    else:
        if plan.keys or any(measure.is_a("attainment") for measure in draft.measures):
            draft.take(Kind.VERSUS)
        return p.Query((plan,))
    return _combined(draft, p.Query(plans, sides=labels))


def _sides(draft: Draft) -> list[tuple[Filter, ...]]:
    """ "A in May against B in June" pairs them off; "A and B in May and June" crosses them."""
    groups = draft.alternatives
    paired = len({len(group) for group in groups}) == 1
    if paired and max(group[0].link.start for group in groups) < min(group[1].link.start for group in groups):
        return list(zip(*groups, strict=True))
    sides = list(product(*groups))
    if len(sides) > MOST_SIDES:
        raise Misfit
    return sides


def _combined(draft: Draft, query: p.Query) -> p.Query:
    than = [link for link in draft.take(Kind.THAN, Kind.VERSUS) if signals(draft.said(link), Kind.THAN)]
    cues = draft.take(Kind.MORE, Kind.FEWER, Kind.GAP, Kind.CHANGE)
    relative = draft.take(Kind.SHARE) or (draft.has(Kind.BEFORE) and not draft.has(Kind.AMOUNT))
    each_asked_for = draft.has(Kind.SPLIT_UP) and draft.has(Kind.WHICH)  # 哪个高, 各多少
    if each_asked_for or not (cues or draft.has(Kind.BEFORE)):
        return query
    kind = cues[0].kind if cues else Kind.CHANGE
    if cues and cues[0].hint == "worst" and draft.has(Kind.AMOUNT):
        raise Misfit  # 差多少 asks for the gap
    measured = relative or draft.has(Kind.AMOUNT, Kind.COUNT_OF) or kind in (Kind.GAP, Kind.CHANGE)
    if not measured:
        if not draft.has(Kind.WHICH):
            return query
        hint = cues[0].hint
        wanted = Kind(hint) if hint in ("best", "worst") else Kind.MOST if kind is Kind.MORE else Kind.LEAST
        return replace(
            query, combine="most" if wants_high(draft, wanted, next(iter(draft.measures), None)) else "least"
        )
    if len(query.plans) != 2 or (len(query.plans[0].outputs) != 1 and query.plans[0].keys):
        raise Misfit
    starts = [condition.period.start for plan in query.plans for condition in p.walk(plan.where, p.Within)]
    in_time = not than and len(starts) == 2 and bool(starts[0] and starts[1] and starts[0] < starts[1])
    if in_time != (kind is Kind.FEWER and not relative):
        query = replace(query, plans=query.plans[::-1], sides=query.sides[::-1])
    return replace(query, combine="change" if relative else "gap" if kind is Kind.GAP else "minus")
