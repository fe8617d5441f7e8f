"""Questions about kinds that a sheet sets side by side as columns: "which defect", "all but cracks"."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.draft import RANKING, Draft, Misfit, Subject, is_kind
from local_tools.tables.planning.figures import Figure
from local_tools.tables.planning.shapes.parts import keys_of, plan_of
from local_tools.tables.planning.shapes.ranking import wants_high
from local_tools.tables.planning.shapes.sides import pool
from local_tools.tables.planning.values import negated
from local_tools.tables.query import plan as p


def leave_out_columns(draft: Draft) -> None:
    """ "Rejects other than cracks" is the sum of the columns beside "Cracks"."""
    for kinds in (attribute for attribute in draft.view.attributes if attribute.members):
        named = [link for link in draft.columns(Role.NUMBER) if link.of in kinds.members]
        left_out = [link for link in named if not is_kind(draft.before(link), Kind.NONE) and negated(draft, link, link)]
        whole = [link for link in draft.columns(Role.NUMBER) if link not in named and link.of.concepts & kinds.concepts]
        if left_out and whole and whole[0].of.additive:
            rest = p.Added(tuple(m.row for m in kinds.members if all(link.of is not m for link in left_out)))
            others = replace(whole[0].of, row=rest, total=p.Aggregate("sum", rest))
            draft.use(*left_out)
            draft.links = [replace(link, attribute=others) if link in whole else link for link in draft.links]
        elif left_out:
            raise Misfit


def kinds_query(draft: Draft, subject: Subject, places: tuple[int, int]) -> p.Query:
    """One plan for each of the columns, set side by side or ranked."""
    assert subject.attribute
    cues = draft.take(*RANKING)
    draft.take(Kind.AMOUNT, Kind.COUNT_OF)
    draft.use(
        *(
            link
            for link in draft.columns(Role.NUMBER)
            if link.of.additive and link.of.concepts & subject.attribute.concepts
        )
    )
    groups = [other for other in draft.subjects if other is not subject]
    if (
        subject.role == "counted"
        or places[0] > 1
        or (cues and groups)
        or any(cue.hint not in (None, "times") for cue in cues)
    ):
        raise Misfit
    if subject.role != "by" and subject.role != "each" and not cues:
        raise Misfit
    for group in list(draft.alternatives):
        pool(draft, group)
    members = subject.attribute.members
    draft.measures += members
    plans = tuple(plan_of(draft, keys_of(draft, groups), [Figure(member).over_rows(draft)]) for member in members)
    plans = tuple(replace(plan, outputs=(replace(plan.outputs[0], label=subject.label),)) for plan in plans)
    query = p.Query(plans, sides=tuple(map(draft.label, members)))
    if not cues:
        return query
    return replace(query, combine="most" if wants_high(draft, cues[-1].kind, members[0]) else "least", keep=places[1])
