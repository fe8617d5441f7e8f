"""Places a chain of steps in time."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time

from local_tools.language.periods.period import DAY, MONTHS_IN, Days, days_at, length, moved, one_day
from local_tools.language.periods.steps import Chain, Step
from local_tools.language.plant_calendar import PlantCalendar

_SATURDAY = 5
_NIGHT_ENDS = 6
_WELL_INTO = {"day": time(11), "night": time(23)}
_LEAP_YEARS_APART = 8
# For a period of at most so many days: after how many units its middle, its late part and its second half begin.
_CUTS = (
    (7, "day", (2, 4, 3)),
    (31, "day", (10, 20, 15)),
    (92, "month", (1, 2, 0)),
    (184, "month", (2, 4, 3)),
    (366, "month", (4, 8, 6)),
)


class Unplaceable(Exception):
    """The expression names no dates. Its argument is the mention's `problem`."""


@dataclass(frozen=True)
class Setting:
    now: datetime
    calendar: PlantCalendar
    ahead: bool
    anchor: Days | None
    other_reading: bool = False

    @property
    def today(self) -> date:
        return self.calendar.production_day(self.now)

    def at(self, day: date, unit: str, offset: int = 0) -> Days:
        return days_at(day, unit, self.calendar, offset)


def place(chain: Chain, setting: Setting, near: date | None = None) -> Days:
    """The days that a chain means. One that names no year is sought from `near`, or else from today."""
    if any(step.kind in ("day", "nth_weekday") for step in chain):
        # "28 June" is that date, whichever accounting month it is booked to.
        setting = replace(setting, calendar=setting.calendar.model_copy(update={"month_starts": 1}))
    head, rest = chain[0], chain[1:]
    if head.kind == "leading_or_past":
        return _past(head, setting)
    if head.kind == "part" and head.name == "end" and near is None:
        return _narrow(setting.at(setting.today, outer_unit(head)), chain, setting)
    if head.selects and rest and rest[-1].kind not in ("day", "weekday", "daypart"):
        # In July, "the end of July" is this July's, though it has not come yet.
        return _narrow(_seek(chain[:-1], setting, near or setting.today), rest[-1:], setting)
    if head.selects:
        return _seek(chain, setting, near or setting.today)
    if head.kind == "next":
        return _seek(rest, replace(setting, ahead=True), setting.at(setting.today, rest[0].gives).end)
    if head.kind == "latest" or (head.kind == "last_named" and setting.other_reading):
        return _seek(rest, replace(setting, ahead=False), setting.at(setting.today, rest[0].gives).start - DAY)
    if chain[-1].kind == "same":
        return _same(chain, setting)
    return _narrow(_base(head, setting), rest, setting)


def shift_of(chain: Chain, setting: Setting) -> str | None:
    if chain[0].kind == "shift":
        found = setting.calendar.shift_at(setting.now, chain[0].n)
        return found[0].name if found else None
    return chain[-1].name if chain[-1].kind in ("daypart", "recent_daypart") else None


def outer_unit(step: Step) -> str:
    """The unit that a selector is taken from when nothing coarser is said."""
    return step.needs or ("month" if step.gives in ("day", "part") else "year")


def _seek(chain: Chain, setting: Setting, pivot: date) -> Days:
    """The latest occurrence that has begun by `pivot`, or looking ahead, the first that has not ended."""
    for distance in range(-1, _LEAP_YEARS_APART + 1):
        outer = setting.at(pivot, outer_unit(chain[0]), distance if setting.ahead else -distance)
        try:
            days = _narrow(outer, chain, setting)
        except Unplaceable:
            continue
        if days.end > pivot if setting.ahead else days.start <= pivot:
            return days
    raise Unplaceable("no_such_date")


def _base(step: Step, setting: Setting) -> Days:
    today, unit = setting.today, step.unit
    match step.kind:
        case "year":
            century = 0 if step.n > 99 else 2000 if step.n <= today.year % 100 + 20 else 1900
            return setting.at(date(century + step.n, 7, 1), "year")
        case "relative" | "last_named" | "later":
            return setting.at(today, unit, step.n)
        case "ago":
            return setting.at(today, unit, -step.n)
        case "older":
            return one_day(today - length(unit, step.n))
        case "to_date":
            return Days(setting.at(today, unit).start, today + DAY, "span")
        case "coming" | "within" if step.kind == "coming" or setting.ahead:
            return Days(today, today + length(unit, step.n) + DAY, "span")
        case "past" | "past_whole" | "within":
            return _past(step, setting)
        case "anchored" | "anchored_or_now":
            return _anchored(step, setting)
        case "moved":
            return moved(_anchor(setting), unit, -step.n)
        case "recent_daypart":
            # In the small hours, "tonight" is the night that began yesterday.
            still_night = step.name == "night" and step.n == 0 and setting.now.hour < _NIGHT_ENDS
            day = setting.now.date() + (step.n - still_night) * DAY
            return one_day(setting.calendar.production_day(datetime.combine(day, _WELL_INTO[step.name])))
        case "shift":
            if not (found := setting.calendar.shift_at(setting.now, step.n)):
                raise Unplaceable("shifts_unknown")
            return one_day(found[1])
    raise Unplaceable("vague")


def _past(step: Step, setting: Setting) -> Days:
    """Finished days up to yesterday. Quarters are whole ones; several months or years may be."""
    if step.n < 1:
        raise Unplaceable("no_such_date")
    either = step.unit in MONTHS_IN and step.n > 1
    whole = step.kind == "past_whole" or step.unit == "quarter" or (either and setting.other_reading)
    end = setting.at(setting.today, step.unit).start if whole else setting.today
    return Days(
        end - length(step.unit, step.n), end, setting.at(end, step.unit).grain if whole and step.n == 1 else "span"
    )


def _anchor(setting: Setting) -> Days:
    if not setting.anchor:
        raise Unplaceable("no_anchor")
    return setting.anchor


def _anchored(step: Step, setting: Setting) -> Days:
    """A unit counted from the period last spoken of, which must be no longer than that unit."""
    anchor = setting.anchor
    if not anchor or anchor.end > anchor.start + length(step.unit):
        if step.kind == "anchored":
            raise Unplaceable("no_anchor")
        return setting.at(setting.today, step.unit, step.n)
    if step.n and (step.unit == "year" or anchor.end == anchor.start + length(step.unit)):
        return moved(anchor, step.unit, step.n)
    return setting.at(anchor.middle, step.unit, step.n)


def _same(chain: Chain, setting: Setting) -> Days:
    """As in "the same month last year": the period last spoken of, moved."""
    head, unit = chain[0], chain[-1].unit
    if unit and (head.kind != "same" or setting.anchor):
        days = _anchored(Step("anchored_or_now", 0, unit), setting)
    else:
        days = _anchor(setting)
    if head.kind == "same":
        return days
    if head.kind == "year":
        return moved(days, "year", _base(head, setting).middle.year - days.middle.year)
    return moved(days, head.unit, -head.n if head.kind == "ago" else head.n)


def _narrow(days: Days, steps: Chain, setting: Setting) -> Days:
    for step in steps:
        if step.selects:
            days = _select(days, step, setting)
        else:
            days = moved(_base(step, setting), "year", days.middle.year - setting.today.year)
    return days


def _select(outer: Days, step: Step, setting: Setting) -> Days:
    n = step.other_n if setting.other_reading and step.other_n else step.n
    match step.kind:
        case "daypart":
            return outer
        case "part":
            return _part(outer, step.name)
        case "weekday":
            return one_day(_first(n, outer.start))
        case "weekend":
            return Days(_first(_SATURDAY, outer.start), _first(_SATURDAY, outer.start) + 2 * DAY, "span")
        case "workweek":
            return Days(_first(0, outer.start), _first(0, outer.start) + _SATURDAY * DAY, "span")
        case "nth_weekday":
            origin = outer.start + (n - 1) * 7 * DAY if n > 0 else outer.end - 7 * DAY
            days = one_day(_first(int(step.name), origin))
        case "leading" | "leading_or_past":
            days = Days(outer.start, outer.start + length(step.unit, n), "span")
        case "trailing":
            days = Days(outer.end - length(step.unit, n), outer.end, "span")
        case _:
            days = _nth(outer, step.gives, n, setting)
    inside = (days.middle,) if days.grain == "week" else (days.start, days.last)
    if n == 0 or not all(outer.start <= day < outer.end for day in inside):
        raise Unplaceable("no_such_date")
    return days


def _first(weekday: int, origin: date) -> date:
    return origin + (weekday - origin.weekday()) % 7 * DAY


def _nth(outer: Days, unit: str, n: int, setting: Setting) -> Days:
    # A week belongs to the month or year that holds most of its days.
    margin = 3 * DAY * (unit == "week")
    if n < 0:
        return setting.at(outer.last - margin, unit, n + 1)
    return setting.at(outer.start + margin, unit, n - 1)


def _part(outer: Days, name: str) -> Days:
    """The start, middle or end of a period, or one of its halves."""
    unit, cuts = next((unit, cuts) for most, unit, cuts in _CUTS if (outer.end - outer.start).days <= most)
    if unit == "month" and name in ("start", "end"):
        start = outer.start if name == "start" else outer.end - length("month")
        return Days(start, start + length("month"), "month")
    middle, late, half = (outer.start + length(unit, cut) for cut in cuts)
    halfway = half if half > outer.start else outer.middle
    start, end = {
        "start": (outer.start, middle),
        "early": (outer.start, middle),
        "middle": (middle, late),
        "not_late": (outer.start, late),
        "not_early": (middle, outer.end),
        "late": (late, outer.end),
        "end": (late, outer.end),
        "first_half": (outer.start, halfway),
        "second_half": (halfway, outer.end),
    }[name]
    return Days(start, end, "span")
