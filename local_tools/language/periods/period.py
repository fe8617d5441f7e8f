"""A run of days, and arithmetic on it by the plant's calendar."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from local_tools.language.plant_calendar import PlantCalendar

Grain = Literal["day", "week", "month", "quarter", "year", "span"]

DAY = timedelta(days=1)
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_GRAINS: dict[str, Grain] = {"day": "day", "week": "week", "month": "month", "quarter": "quarter", "year": "year"}


@dataclass(frozen=True)
class Period:
    """From `start` up to but not including `end`. None leaves that side open."""

    start: date | None
    end: date | None
    grain: Grain


@dataclass(frozen=True)
class PeriodMention:
    """Where a text names a period. It has either a `period` or a `problem`."""

    start: int
    end: int
    period: Period | None
    shift: str | None = None
    problem: str | None = None  # "shifts_unknown", "no_such_date", "vague" or "no_anchor"
    rival: Period | None = None  # the other reading of "03/04" or "last 3 months"
    ends: tuple[Period, Period] | None = None  # the two sides of "from May to June"


@dataclass(frozen=True)
class Days(Period):
    """A period that is closed at both ends."""

    start: date
    end: date

    @property
    def last(self) -> date:
        return self.end - DAY

    @property
    def middle(self) -> date:
        """A day in the month or year that the period is named after, even for accounting months."""
        return self.start + (self.end - self.start) // 2

    def plain(self) -> Period:
        return Period(self.start, self.end, self.grain)


def closed(period: Period | None) -> Days | None:
    return Days(period.start, period.end, period.grain) if period and period.start and period.end else None


def one_day(day: date) -> Days:
    return Days(day, day + DAY, "day")


def length(unit: str, count: int = 1) -> relativedelta:
    if unit in MONTHS_IN:
        return relativedelta(months=MONTHS_IN[unit] * count)
    return relativedelta(days=count * (7 if unit == "week" else 1))


def days_at(day: date, unit: str, calendar: PlantCalendar, offset: int = 0) -> Days:
    """The day, week, month, quarter, half or year that holds `day`, or the one `offset` from it."""
    start = day
    if unit == "week":
        start -= (day.weekday() - calendar.first_weekday) % 7 * DAY
    elif unit in MONTHS_IN:
        start = day.replace(day=calendar.month_starts) - length("month", day.day < calendar.month_starts)
        months_into_year = start.month - 1 + (calendar.month_starts > 15)
        start -= length("month", months_into_year % MONTHS_IN[unit])
    start += length(unit, offset)
    return Days(start, start + length(unit), _GRAINS.get(unit, "span"))


def unit_at(day: date, grain: Grain, calendar: PlantCalendar, offset: int = 0) -> Period:
    """The plant's day, week, month, quarter or year that holds `day`, or the one `offset` from it."""
    return days_at(day, grain, calendar, offset).plain()


def moved(days: Days, unit: str, count: int) -> Days:
    """The same days, `count` units later. A week moves by whole weeks, so it keeps its weekdays."""
    by = length(unit, count)
    if days.grain == "week":
        by = length("week", round((days.start + by - days.start).days / 7))
    start = days.start + by
    if days.grain == "day":
        return one_day(start)
    whole_months = days.end.day in (1, days.start.day)
    return Days(start, days.end + by if whole_months else days.last + by + DAY, days.grain)


def previous(period: Period, calendar: PlantCalendar) -> Period | None:
    """The period of the same length just before this one; None where this one is open-ended."""
    if not (days := closed(period)):
        return None
    if days.grain not in ("day", "week") and days.start.day == days.end.day in (1, calendar.month_starts):
        return Period(days.start - relativedelta(days.end, days.start), days.start, days.grain)
    return Period(days.start - (days.end - days.start), days.start, days.grain)


def year_before(period: Period) -> Period:
    """The same period a year earlier."""
    if days := closed(period):
        return moved(days, "year", -1).plain()
    year = length("year")
    return Period(period.start and period.start - year, period.end and period.end - year, period.grain)
