"""Plans that an analysis works on: totals by kind for a Pareto chart, and otherwise the readings in order."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.draft import Draft, Misfit
from local_tools.tables.planning.figures import Figure, read_figures
from local_tools.tables.planning.shapes.parts import keys_of, plan_of
from local_tools.tables.planning.shapes.sides import pool
from local_tools.tables.query import plan as p


def series_shape(draft: Draft, analysis: Kind) -> p.Plan:
    if analysis is Kind.CONTROL and draft.thresholds:
        raise Misfit  # bounds given here would be read as a filter, and they are meant as limits
    draft.take(Kind.VERSUS, Kind.TREND, Kind.CHANGE, Kind.SPLIT_UP)
    for group in list(draft.alternatives):
        pool(draft, group)
    keys = keys_of(draft, [subject for subject in draft.subjects if not subject.is_time])[:1]
    return _totals_by_kind(draft, keys) if analysis is Kind.PARETO else _readings_in_order(draft, keys)


def _totals_by_kind(draft: Draft, keys: list[p.Output]) -> p.Plan:
    figures = read_figures(draft, wanted=True)
    kinds = [a for a in draft.view.of_role(Role.LABEL, "reason", "defect", "fault") if not a.joined]
    keys = keys or list(map(draft.shown, kinds[:1]))
    if not keys or len(figures) > 1 or (figures[0].measure and not figures[0].is_amount):
        raise Misfit("no_measure")
    return plan_of(draft, keys, [figures[0].over_rows(draft)])


def _readings_in_order(draft: Draft, keys: list[p.Output]) -> p.Plan:
    view = draft.view
    every = [Figure(a) for a in view.own if a.role is Role.NUMBER and not a.is_a("target", "minimum", "maximum")]
    figures = every if every and not draft.columns(Role.NUMBER) else read_figures(draft, wanted=True)
    # Readings of different machines are different series.
    sources = [a for a in view.own if a.role is Role.LABEL and a.is_a("machine", "line", "sensor")]
    series = keys or [draft.shown(source) for source in sources if not draft.narrowed_to_one(source)][:1]
    moments = [a for a in (view.date, *view.of_role(Role.TIME)[:1]) if a] or view.identity[:1]
    outputs = [*map(draft.shown, moments[:1]), *series, *(figure.on_row(draft) for figure in figures)]
    order = tuple(p.Order(moment.row, descending=False) for moment in moments)
    return replace(plan_of(draft, [], outputs, on_rows=True), order=order)
