"""Makes the queries that one sequence of links allows. Every link must be used, or there is none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning.dates import read_periods
from local_tools.tables.planning.draft import RANKING, Draft, Misfit
from local_tools.tables.planning.form import check_form
from local_tools.tables.planning.leftovers import check_all_used, pass_over_counts, pass_over_unit_prices
from local_tools.tables.planning.measures import check_measures
from local_tools.tables.planning.naming import weigh_words
from local_tools.tables.planning.references import check_references
from local_tools.tables.planning.safeguards import safeguard
from local_tools.tables.planning.shapes.kinds import kinds_query, leave_out_columns
from local_tools.tables.planning.shapes.latest import latest_shape, wants_latest
from local_tools.tables.planning.shapes.lists import none_shape
from local_tools.tables.planning.shapes.ranking import is_ranking, ranking_shape, read_places
from local_tools.tables.planning.shapes.series import series_shape
from local_tools.tables.planning.shapes.sides import pool_alternatives, query_of
from local_tools.tables.planning.shapes.sorting import sorted_plan, take_sorting
from local_tools.tables.planning.shapes.totals import count_shape, figure_shape
from local_tools.tables.planning.subjects import read_subjects
from local_tools.tables.planning.thresholds import read_equalities, read_thresholds
from local_tools.tables.planning.values import read_values, read_yes_or_no
from local_tools.tables.query import plan as p

ANALYSES = (Kind.UNUSUAL, Kind.CONTROL, Kind.PARETO, Kind.ANALYSE)


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to take a whole question."""

    cost: float
    query: p.Query
    draft: Draft
    analysis: Kind | None = None
    inner: Reading | None = None  # the question inside it, or what it is divided by
    aside: bool = False  # its last clause only restates the rest

    @property
    def parts(self) -> list[Reading]:
        return [self, self.inner] if self.inner else [self]


def compose(question: Question, view: View, links: Sequence[Link], cost: float) -> Iterator[Reading | Misfit]:
    scripts: list[Sequence[int]] = [()]
    while scripts:
        draft = Draft(question, view, links, scripts.pop(), cost)
        try:
            yield _read(draft)
        except Misfit as misfit:
            yield misfit
        scripts += draft.forks


def _read(draft: Draft) -> Reading:
    weigh_words(draft)
    analyses = [link.kind for link in draft.take(*ANALYSES)]
    analysis = next((kind for kind in ANALYSES if kind in analyses), None)
    leave_out_columns(draft)
    read_values(draft)
    read_periods(draft)
    pass_over_unit_prices(draft)
    read_thresholds(draft)
    pass_over_counts(draft)
    places = read_places(draft)
    read_equalities(draft)
    read_yes_or_no(draft)
    sorting = take_sorting(draft)
    read_subjects(draft)
    check_references(draft)
    if kinds := next((s for s in draft.subjects if s.attribute and s.attribute.members), None):
        query, analysis = kinds_query(draft, kinds, places), None
    elif analysis:
        query = query_of(draft, series_shape(draft, analysis))
    else:
        plan = _shape(draft, places)
        query = query_of(draft, safeguard(draft, sorted_plan(draft, plan, *sorting) if sorting else plan))
    check_measures(draft)
    check_form(draft, query)
    check_all_used(draft)
    _weigh_table(draft)
    return Reading(draft.cost, query, draft, analysis)


def _shape(draft: Draft, places: tuple[int, int]) -> p.Plan:
    ranking = is_ranking(draft) or (places != (1, 1) and draft.has(*RANKING))
    pool_alternatives(draft, always=ranking or draft.has(Kind.NONE))
    if draft.free(Kind.NONE):
        return none_shape(draft)
    if ranking:
        return ranking_shape(draft, places)
    if wants_latest(draft):
        return latest_shape(draft, places)
    if counted := next((subject for subject in draft.subjects if subject.role == "counted"), None):
        return count_shape(draft, counted)
    return figure_shape(draft)


def _weigh_table(draft: Draft) -> None:
    """A log that the question does not speak of is a poor place to ask about the things that it mentions."""
    view = draft.view
    named = [link.of for link in draft.links if link.attribute]
    of_things = (*(label.names[0].atoms for label in view.labels), *(view.plant.views[m].titles for m in view.joins))
    topics = draft.atoms(Kind.TOPIC).difference(*of_things)
    figures = [*draft.measures, *(threshold.measure for threshold in draft.thresholds if threshold.measure)]
    own = any(not attribute.joined and not view.master_of(attribute) for attribute in named + figures)
    if not own and not topics and (view.joins or not named):
        draft.charge("table_not_spoken_of", 0.7 if draft.has(Kind.PERIOD, Kind.OVERDUE, Kind.NEXT) else 1.5)
    elif view.date and not draft.measures and not topics and not draft.has(Kind.PERIOD, Kind.LATEST):
        draft.charge("log_as_list", 0.5)
    if view.table.summary:
        draft.charge("summary_sheet", 0.5)
    if "incoming" in view.titles and not draft.has(Kind.TOPIC, Kind.VALUE):
        draft.charge("suppliers_figure", 0.6)  # "yield" alone is the plant's own
