"""Plans that give the most recent record, the first, or the next one due."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.planning.dates import DAY, date_of, today
from local_tools.tables.planning.draft import ASKING_HOW_MUCH, Draft, Filter, Misfit
from local_tools.tables.planning.figures import read_figures, require
from local_tools.tables.planning.shapes.parts import identity, keys_of, once_each, plan_of, whole_record
from local_tools.tables.query import plan as p


def wants_latest(draft: Draft) -> bool:
    dates = [s.attribute for s in draft.subjects if s.attribute and s.attribute.role is Role.DATE]
    if draft.free(Kind.LATEST, Kind.EARLIEST) or (draft.free(Kind.NEXT) and not draft.has_period):
        return True
    draft.take(Kind.NEXT)
    if draft.has_period:
        # A date that is only named says which one the period is of.
        draft.subjects = [s for s in draft.subjects if s.attribute not in dates or s.role == "asked"]
        return False
    if dates and dates[0].is_a("previous", "next") and not draft.has(Kind.OVERDUE):
        return not draft.has(Kind.EACH, Kind.BY, Kind.SPLIT_UP, Kind.COUNT_OF)
    if not _asks_for_a_reading(draft):
        return False
    undecided = draft.has(Kind.VALUE) and not draft.subjects
    return draft.has(Kind.NOW) or (undecided and draft.pick([(True, 0.0), (False, 0.1)]))


def _asks_for_a_reading(draft: Draft) -> bool:
    """One that is taken again and again, with nothing to say which time."""
    readings = [link for link in draft.columns(Role.NUMBER) if not link.of.total and not link.of.joined]
    summed_up = draft.has(Kind.AVERAGE, Kind.MOST, Kind.LEAST, Kind.SUM, Kind.TIMES) or draft.thresholds
    one_record = any(each.attribute and draft.view.is_unique(each.attribute) for each in draft.filters)
    timely = any(subject.is_time for subject in draft.subjects)
    return bool(draft.view.date and readings) and not (summed_up or one_record or timely)


def latest_shape(draft: Draft, places: tuple[int, int]) -> p.Plan:
    cues = draft.take(Kind.LATEST, Kind.EARLIEST, Kind.NEXT, Kind.NOW)
    draft.take(Kind.SINGLE, Kind.TIMES, Kind.ONE)
    if any(subject.role == "counted" for subject in draft.subjects):
        raise Misfit
    date = date_of(draft)
    earliest = any(cue.kind in (Kind.EARLIEST, Kind.NEXT) for cue in cues) or (not cues and date.is_a("next"))
    if date is draft.view.date and cues:
        _keep_to_one_side_of_today(draft, date, cues[0], earliest=earliest)
    figures = read_figures(draft, wanted=False)
    if draft.subjects and not draft.has(*ASKING_HOW_MUCH, Kind.AND) and all(figure.is_amount for figure in figures):
        require(draft, figures)
        figures = []
    draft.filters += [Filter(p.Filled(f.measure.row), cues[0], f.measure) for f in figures[:1] if f.measure and cues]
    shown = keys_of(draft, [s for s in draft.subjects if not s.is_time]) + [figure.on_row(draft) for figure in figures]
    if not shown and not draft.subjects:
        draft.charge("latest_record", 0.3)
        shown = whole_record(draft)
    if not draft.view.date and shown and all(output.of != date.row for output in shown):
        shown = identity(draft) + shown
    times = [a for a in draft.view.own if a.role is Role.TIME and not a.is_a("end")]
    return replace(
        plan_of(draft, [], once_each([draft.shown(date), *shown]), on_rows=True),
        order=tuple(p.Order(column.row, descending=not earliest) for column in [date, *times[:1]]),
        places=places,
        ranked_within=tuple(subject.of for subject in draft.subjects if subject.is_group),
    )


def _keep_to_one_side_of_today(draft: Draft, date: Attribute, cue: Link, *, earliest: bool) -> None:
    tomorrow = (today(draft) + DAY).isoformat()
    if not earliest and date.column and str(date.column.high) >= tomorrow:
        draft.filters.append(Filter(p.Compare(date.row, "<", p.Constant(tomorrow)), cue, date))
    elif earliest and draft.has(Kind.NEXT):
        draft.filters.append(Filter(p.Compare(date.row, ">=", p.Constant(today(draft).isoformat())), cue, date))
