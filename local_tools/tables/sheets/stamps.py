"""Dates and times of day, as one cell or one title spells them."""

from __future__ import annotations

import re
import unicodedata
from datetime import date, datetime, time
from functools import lru_cache
from typing import Literal, NamedTuple

from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.words import WORDS, pattern

MONTHS = {name: number for number, names in enumerate(WORDS["months"]["names"], 1) for name in names.split(", ")}
WEEKDAYS = {name: number for number, names in enumerate(WORDS["weekdays"]["names"]) for name in names.split(", ")}
YEARS = range(1950, 2101)
_NAME = rf"(?<![a-z])(?P<name>{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![a-z])[.份]?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = r"'?(?P<year>(?:19|20)?\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>\d\d?)"
# Spellings that are dates wherever they stand, the fullest first.
SURE = (
    rf"{_YEAR} ?[-/.年_] ?{_MONTH} ?[-/.月_] ?{_DAY} ?[日号]?",
    rf"{_ANY_YEAR} ?年 ?(?:{_MONTH} ?月份?|{_NAME})(?: ?{_DAY} ?[日号])?",
    rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
    rf"{_YEAR}[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
    rf"{_DAY}(?: of)?[-/ .]*{_NAME}[-/ ,]*{_ANY_YEAR}",
    rf"{_NAME}[-/ ]*{_DAY}[-/ ,]+{_ANY_YEAR}",
    rf"{_NAME}[-/ ,_]*{_YEAR}",
    rf"{_NAME} ?'(?P<year>\d\d)",
    rf"{_YEAR}(?:[-/_]|\.(?=\d\d?月)){_MONTH}(?:月份?)?",
    rf"{_MONTH}[-/]{_YEAR}",
    rf"{_MONTH} ?月份?(?: ?{_DAY} ?[日号]?)?",
    rf"{_DAY}(?: of)?[-/ ]*{_NAME}",
    rf"{_NAME}[-/ _]*{_DAY}[日号]?",
)
COMPACT = (rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)?", rf"{_YEAR}\.{_MONTH}", _NAME)
# These are also how sizes, bins and versions are written.
_SHORT = (
    r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?:(?P=mark)(?P<year>\d\d))?",
    r"(?P<day>\d\d?)(?:日|st|nd|rd|th)",
)
_FORMS = [(re.compile(form), form in SURE) for form in (*SURE, *COMPACT, *_SHORT)]
_HALF = f"{WORDS['patterns']['morning']}|{WORDS['patterns']['afternoon']}"
_SECONDS = r"(?::?(\d\d)(?:[.,]\d+)?秒?(?:z| ?[+-]\d\d:?\d\d| utc)?)?"
_CLOCK = re.compile(rf"(?:({_HALF}) ?)?(?<![\d:])(\d\d?)[:时点](\d\d)分?{_SECONDS} ?({_HALF})?$")
MOMENT = re.compile(r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4})[ T]((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d)?", re.ASCII)


class Stamp(NamedTuple):
    """As much of a date as was written."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    order: Literal["", "day", "month", "either"] = ""  # which came first, where both were numbers; "either" is day
    sure: bool = True  # false where only a header can tell that it is a date
    day_or_year: bool = False  # "Jun 26"

    def swapped(self) -> Stamp:
        return self._replace(month=self.day, day=self.month)

    def as_year(self) -> Stamp:
        return Stamp(2000 + (self.day or 0), self.month)


def narrow(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).strip()


def stamp_of(cell: Raw) -> Stamp | None:
    """The date in a cell, whatever time of day follows it."""
    day, _ = day_and_clock(cell)
    if isinstance(day, date):
        return Stamp(day.year, day.month, day.day)
    return _day_of(day) if isinstance(day, str) and len(day) <= 48 else None


def day_and_clock(cell: Raw) -> tuple[Raw, str]:
    """A cell less its time of day, and that time. A log has far fewer days than moments."""
    if isinstance(cell, datetime):
        return cell.date(), cell.time().isoformat("seconds")
    if not isinstance(cell, str) or len(cell) > 48:
        return cell, ""
    if moment := MOMENT.fullmatch(cell):
        return moment[1], moment[2] + (moment[3] or ":00")
    day, clock = _split_clock(narrow(cell).lower())
    return (day, clock) if clock else (cell, "")


def year_of(cell: Raw) -> int | None:
    found = pattern("year").fullmatch(f"{cell:g}" if isinstance(cell, float) else str(cell).strip())
    return int(found[1]) if found else None


def spelt(year: int | None, month: int | None, day: int | None) -> str:
    """A date, or part of one, in the spelling that cannot be misread."""
    return "".join(f"{number}{mark}" for number, mark in zip((year, month, day), "年月日", strict=True) if number)


def clock_of(cell: Raw) -> str | None:
    """A time of day as 14:30:00. Excel shows one past midnight on a day of January 1900."""
    if isinstance(cell, datetime) and cell.year <= 1904:
        cell = cell.time()
    if isinstance(cell, time):
        return cell.isoformat("seconds")
    if not isinstance(cell, str) or len(cell) > 20:
        return None
    rest, clock = _split_clock(narrow(cell).lower())
    return clock if clock and not rest else None


def _split_clock(text: str) -> tuple[str, str]:
    found = _CLOCK.search(text) if ":" in text or not text.isascii() else None
    if not found:
        return text, ""
    hour, minute, second, half = int(found[2]), found[3], found[4] or "00", found[1] or found[5]
    if half:
        hour = hour % 12 + (12 if pattern("afternoon").fullmatch(half) else 0)
    if hour > 24 or minute > "59" or second > "59":
        return text, ""
    return text[: found.start()].rstrip(" t,"), f"{hour % 24:02}:{minute}:{second}"


@lru_cache(maxsize=20_000)
def _day_of(text: str) -> Stamp | None:
    text = pattern("week_of").sub("", pattern("weekday").sub("", narrow(text).lower())).strip(" ,()")
    for form, sure in _FORMS:
        if (found := form.fullmatch(text)) and (stamp := stamp_from(found)):
            return stamp if sure else stamp._replace(sure=False)
    return None


def stamp_from(found: re.Match[str]) -> Stamp | None:
    parts = found.groupdict()
    year, month, day, first, second = (
        int(parts[name]) if parts.get(name) else None for name in ("year", "month", "day", "first", "second")
    )
    if year is not None and year < 100:
        year += 2000 if year < 70 else 1900
    if first is not None and second is not None:
        if second > 12:
            stamp = Stamp(year, first, second, order="month")
        else:
            settled = first > 12 or (parts["mark"] == "." and year is not None)
            stamp = Stamp(year, second, first, order="day" if settled else "" if first == second else "either")
    elif parts.get("name"):
        trailing = year is None and day is not None and found.start("name") < found.start("day")
        either = trailing and len(parts["day"]) == 2 and found[0][-1].isdigit()
        stamp = Stamp(year, MONTHS[parts["name"].lower()], day, day_or_year=either)
    else:
        stamp = Stamp(year, month, day)
    return stamp if _exists(stamp) else None


def _exists(stamp: Stamp) -> bool:
    try:
        date(stamp.year or 2000, 1 if stamp.month is None else stamp.month, 1 if stamp.day is None else stamp.day)
    except ValueError:
        return False
    return True


def names_years(stamps: list[Stamp]) -> bool:
    """Whether the numbers of "May 26, Jun 26" are years: days would differ within a month."""
    pairs = {(stamp.month, stamp.day or 0) for stamp in stamps if stamp.day_or_year}
    numbers = {number for _, number in pairs}
    turns_year = any({(12, number), (1, number + 1)} == pairs for number in numbers)  # "Dec-25, Jan-26"
    close = max(numbers) - min(numbers) < len(numbers) <= 1 + len(pairs) // 3 + 1
    return turns_year or (len(pairs) > len(numbers) and close)
