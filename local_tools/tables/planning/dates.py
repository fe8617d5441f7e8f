"""Settles which date a question is about, and makes filters of its periods."""

from __future__ import annotations

from datetime import date, timedelta

from local_tools.language.normalise import fold
from local_tools.language.periods import Period, PeriodMention, describe, previous, year_before
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import name_of
from local_tools.tables.planning.draft import Draft, Filter, Misfit, Subject, Use, is_column
from local_tools.tables.planning.values import negated
from local_tools.tables.query import plan as p

AHEAD = ("next", "due", "target")
DAY = timedelta(days=1)
GRAINS: tuple[p.TimeGrain, ...] = ("day", "week", "month", "quarter", "year")
LONG_SPAN_DAYS = 62
CLOCK_RELATIONS: dict[Kind, p.Relation] = {Kind.ABOVE: ">", Kind.AND_ABOVE: ">=", Kind.BELOW: "<", Kind.AND_BELOW: "<"}


def today(draft: Draft) -> date:
    ctx = draft.question.ctx
    return ctx.calendar.production_day(ctx.now)


def date_of(draft: Draft) -> Attribute:
    """The date column that the question's periods, "when" and "latest" refer to."""
    if not draft.date:
        draft.date = _choose_date(draft)
    if draft.date.column and draft.date.column.doubt:
        raise Misfit("date_order", attribute=draft.date)
    return draft.date


def _choose_date(draft: Draft) -> Attribute:
    named = [link.of for link in draft.links if link.kind is Kind.COLUMN and link.of.role is Role.DATE]
    compared = {cell for each in draft.filters if not each.link.period for cell in p.walk(each.condition, p.Field)}
    named = [date for date in named if date.row not in compared]
    # A date of the master list that is asked for, of what a ranking picks, does not date the records.
    ranked = draft.view.date and draft.has(Kind.MOST, Kind.LEAST, Kind.BEST, Kind.WORST)
    if named and not (ranked and named[0].joined):
        return named[0]
    dates = [date for date in draft.view.own if date.role is Role.DATE and date.row not in compared]
    starts = [link.period.period.start for link in draft.links if link.period and link.period.period]
    coming = (draft.has(Kind.NEXT, Kind.OVERDUE) and not ranked) or any(
        start and start > today(draft) for start in starts
    )
    ahead = [attribute for attribute in dates if attribute.is_a(*AHEAD)]
    if draft.view.date and not (coming and ahead):
        return draft.view.date
    if coming:
        return draft.pick([(attribute, 0.1) for attribute in ahead], "no_date")
    # When a machine was installed does not date what it has done since.
    past = [attribute for attribute in dates if attribute not in ahead and not attribute.is_a("install", "birth")]
    if draft.has(Kind.LATEST, Kind.EARLIEST):
        return draft.pick([(attribute, 0.2) for attribute in past], "no_date")
    draft.charge("period_on_a_list", 0.5)
    return draft.pick([(attribute, 0.0) for attribute in past + ahead], "no_date")


def time_subject(draft: Draft, link: Link, grain: str, use: Use) -> Subject:
    column, at = date_of(draft), GRAINS.index(grain)
    if _is_monthly(column) and grain in ("day", "week"):
        raise Misfit("by_month", link)
    periods = [condition.period for condition in draft.where if isinstance(condition, p.Within)]
    if use == "asked" and grain != "day" and any(period.grain in GRAINS[: at + 1] for period in periods):
        raise Misfit  # nobody asks which year last month was in
    assert isinstance(column.row, p.Field)
    return Subject(p.Bucket(column.row, GRAINS[at]), draft.say(grain), use, link)


def own_grain(column: Attribute) -> str:
    return "month" if _is_monthly(column) else "day"


def trend_grain(draft: Draft) -> str:
    periods = [condition.period for condition in draft.where if isinstance(condition, p.Within)]
    short = any(each.start and each.end and (each.end - each.start).days <= LONG_SPAN_DAYS for each in periods)
    return own_grain(date_of(draft)) if short else "month"


def read_periods(draft: Draft) -> None:
    _read_overdue(draft)
    _read_clock(draft)
    _read_dates_against_each_other(draft)
    wanted: list[Filter] = []
    for link in draft.take(Kind.PERIOD):
        assert link.period
        if link.period.problem:
            raise Misfit(link.period.problem, link)
        if not _reads_as_year(draft, link) and not _means_now(draft, link):
            found = _filters(draft, link, _mention(draft, link))
            if negated(draft, link, link):
                draft.filters += [_filter(draft, link, each, negate=True) for each in found]
            else:
                wanted += [_filter(draft, link, each) for each in found]
    wanted = list({each.condition: each for each in wanted}.values())
    for cue in draft.take(Kind.BEFORE):
        wanted += _period_before(draft, cue, wanted)
    if len(wanted) > 1:
        draft.alternatives.append(wanted)
    else:
        draft.filters += wanted


def _read_dates_against_each_other(draft: Draft) -> None:
    """ "Not shipped" is a blank date, and "shipped after the due date" compares two. Neither dates the period."""
    for cue in draft.free(Kind.NONE, Kind.NOT, Kind.ABOVE, Kind.BELOW):
        before, after = draft.before(cue), draft.after(cue)
        if not after or not is_column(after, Role.DATE) or not after.of.column:
            continue
        if cue.kind in (Kind.NONE, Kind.NOT) and after.of.column.filled < draft.view.table.rows:
            test: p.Condition = p.Filled(after.of.row, negated=True)
        elif before and is_column(before, Role.DATE) and cue.hint == "date":
            test = p.Compare(before.of.row, CLOCK_RELATIONS[cue.kind], after.of.row)
            draft.use(before)
        else:
            continue
        draft.use(cue, after)
        draft.filters.append(Filter(test, cue, after.of))


def _read_clock(draft: Draft) -> None:
    for link in draft.take(Kind.CLOCK):
        column = draft.pick([(a, 0.5 if a.is_a("end") else 0) for a in draft.view.of_role(Role.TIME)])
        beside = (each for each in (draft.before(link), draft.after(link)) if each and each.hint == "date")
        cue = next((each for each in beside if each.kind in CLOCK_RELATIONS), None)
        relation = CLOCK_RELATIONS[cue.kind] if cue else "="
        draft.use(cue, *(named for named in draft.columns(Role.TIME) if named.of is column and cue))
        draft.filters.append(Filter(p.Compare(column.row, relation, p.Constant(str(link.values[0]))), link, column))


def _mention(draft: Draft, link: Link) -> PeriodMention:
    """The period again, now that its column is known: "August" is the next one for a due date."""
    assert link.period
    column = date_of(draft)
    ahead, monthly = column.is_a(*AHEAD) and column is not draft.view.date, _is_monthly(column)
    if not ahead and not (monthly and draft.question.ctx.calendar.month_starts > 1):
        return link.period
    again = draft.question.periods(ahead=ahead, calendar=PlantCalendar() if monthly else None)
    return next((mention for mention in again if mention.start == link.period.start and mention.period), link.period)


def _is_monthly(attribute: Attribute) -> bool:
    return bool(attribute.column and attribute.column.grain == "month")


def _filters(draft: Draft, link: Link, mention: PeriodMention) -> list[Period]:
    assert mention.period
    if mention.shift:
        _read_shift(draft, link, mention.shift)
    compared = draft.has(Kind.CHANGE, Kind.MORE, Kind.FEWER, Kind.GAP) and not draft.has(Kind.THAN)
    if mention.ends and compared and not draft.has(Kind.EACH, Kind.BY):
        return list(mention.ends)
    readings = [mention.period, *filter(None, [mention.rival])]
    if _is_monthly(date_of(draft)):
        readings = [period for period in readings if _whole_months(period, today(draft))]
    return [draft.pick([(period, 0.05 * at) for at, period in enumerate(readings)], "by_month")]


def _whole_months(period: Period, today: date) -> bool:
    open_ended = not period.end or (period.end > today and period.grain not in ("day", "week"))
    return (not period.start or period.start.day == 1) and (open_ended or bool(period.end and period.end.day == 1))


def _filter(draft: Draft, link: Link, period: Period, *, negate: bool = False) -> Filter:
    column = date_of(draft)
    assert isinstance(column.row, p.Field)
    return Filter(p.Within(column.row, period, negate), link, column, describe(period, draft.question.ctx.language))


def _period_before(draft: Draft, cue: Link, wanted: list[Filter]) -> list[Filter]:
    if len(wanted) > 1:
        return []
    if not wanted or not isinstance(within := wanted[0].condition, p.Within):
        raise Misfit("needs_period")
    calendar = draft.question.ctx.calendar
    earlier = year_before(within.period) if cue.hint == "year" else previous(within.period, calendar)
    if not earlier:
        raise Misfit("needs_period")
    return [_filter(draft, cue, earlier)]


def _read_shift(draft: Draft, link: Link, shift: str) -> None:
    for attribute in draft.view.of_role(Role.LABEL, "shift"):
        named = draft.view.values(attribute).named
        values = [v for v in named if fold(str(v)) == fold(shift)]
        values = values or [v for v in named if f"{shift}_shift" in name_of(str(v)).concepts]
        if values:
            draft.filters.append(Filter(p.OneOf(attribute.row, tuple(values)), link, attribute))
            return
    raise Misfit("no_shift", link)


def _means_now(draft: Draft, link: Link) -> bool:
    """A list with no dates, such as the stock, is as of today."""
    undated = not draft.view.of_role(Role.DATE) or draft.has(Kind.OVERDUE)
    return undated and bool(link.period and link.period.period == Period(today(draft), today(draft) + DAY, "day"))


def _reads_as_year(draft: Draft, link: Link) -> bool:
    """A column that holds years as numbers can honour whole years."""
    period = link.period.period if link.period else None
    years = [a for a in draft.view.of_role(Role.NUMBER, "year", "install", "birth") if _holds_years(a)]
    named = [other for other in draft.links if other.kind is Kind.COLUMN and other.of in years]
    beside = any(not draft.between(other, link) for other in named)
    if not period or not years or (draft.view.date and not beside) or (draft.view.of_role(Role.DATE) and not named):
        return False
    bounds: dict[p.Relation, date | None] = {">=": period.start, "<": period.end}
    if any(day and (day.month, day.day) != (1, 1) for day in bounds.values()):
        raise Misfit("no_date", link)
    if not named and years[0].is_a("install") and not draft.has(Kind.WHICH, Kind.COUNT_OF):
        raise Misfit("no_date", link)
    year = named[0].of if named else draft.pick([(attribute, 0.2) for attribute in years])
    draft.use(*(other for other in named if not draft.between(other, link)))
    tests = [p.Compare(year.row, relation, p.Constant(day.year)) for relation, day in bounds.items() if day]
    either = draft.before(link, {Kind.COLUMN})
    if either and either.kind is Kind.OR and len(tests) == 1 and draft.filters:
        draft.filters[-1].condition = p.AnyOf((draft.filters[-1].condition, tests[0]))
    else:
        draft.filters += [Filter(test, link, year) for test in tests]
    return True


def _holds_years(attribute: Attribute) -> bool:
    column = attribute.column
    return bool(column and isinstance(column.low, int | float) and 1800 < column.low < 2200)


def _read_overdue(draft: Draft) -> None:
    """Due before today, and not marked as done."""
    cues, undone = draft.take(Kind.OVERDUE), draft.take(Kind.UNDONE)
    dates = [attribute for attribute in draft.view.own if attribute.role is Role.DATE]
    if undone and not cues and not _leave_out_finished(draft, undone[0], dates):
        raise Misfit
    if not cues:
        return
    due = draft.date = draft.pick([(attribute, 0.0) for attribute in dates if attribute.is_a(*AHEAD)], "no_due_date")
    draft.use(*(link for link in draft.columns(Role.DATE) if link.of is due and not draft.has(Kind.EARLIEST)))
    draft.filters.append(_filter(draft, cues[0], Period(None, today(draft), "span")))
    if not due.is_a("next"):
        _leave_out_finished(draft, cues[0], [date for date in dates if date is not due])


def _leave_out_finished(draft: Draft, cue: Link, dates: list[Attribute]) -> bool:
    """By the date that a thing was done, or else by its status. False if the table has neither."""
    for done in dates:
        if done.is_a("actual", "complete") and not done.is_a("previous", *AHEAD):
            draft.filters.append(Filter(p.Filled(done.row, negated=True), cue, done))
            return True
    for status in draft.view.of_role(Role.LABEL, "status", "complete"):
        closed = tuple(value for value in draft.view.values(status).named if _is_closed(str(value)))
        if closed and not status.joined:
            draft.filters.append(Filter(p.OneOf(status.row, closed, negated=True), cue, status))
            return True
    return False


def _is_closed(status: str) -> bool:
    concepts = name_of(status).concepts
    return bool(concepts & {"complete", "closed", "close", "cancel"}) and not concepts & {"no", "not"}
