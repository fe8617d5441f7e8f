"""A period in words, with its exact dates wherever a name alone would leave doubt."""

from datetime import date
from pathlib import Path

from local_tools.language.normalise import Language
from local_tools.language.periods.period import DAY, Days, Period, closed
from local_tools.language.phrases import Phrases

_PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))


def describe(period: Period, language: Language) -> str:
    """For example "June 2026", "2026年6月" or "6 to 12 July 2026"."""
    if days := closed(period):
        return _closed(days, language)
    if period.start:
        return _PHRASES.say("from", language, day=_say("day", period.start, language))
    if period.end:
        return _PHRASES.say("until", language, day=_say("day", period.end - DAY, language))
    return _PHRASES.say("always", language)


def _closed(days: Days, language: Language) -> str:
    if days.start == days.last:
        return _say("day", days.start, language)
    if days.grain not in ("month", "quarter", "year"):
        return _dates(days, language)
    name = _say(days.grain, days.middle, language)
    if days.start.day == 1:
        return name
    return _PHRASES.say("named_dates", language, name=name, dates=_dates(days, language))


def _dates(days: Days, language: Language) -> str:
    key = "across_years"
    if days.start.year == days.last.year:
        key = "within_month" if days.start.month == days.last.month else "within_year"
    last = {f"last_{name}": value for name, value in _fields(days.last, language).items()}
    return _PHRASES.say(key, language, **_fields(days.start, language), **last)


def _say(key: str, day: date, language: Language) -> str:
    return _PHRASES.say(key, language, **_fields(day, language))


def _fields(day: date, language: Language) -> dict[str, object]:
    month = _PHRASES.say("months", language).split()[day.month - 1]
    return {"year": day.year, "quarter": (day.month + 2) // 3, "month": month, "day": day.day}
