"""A whole column of dates: which of day and month comes first, and what a cell leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from statistics import median_high
from sys import intern
from typing import Literal

from local_tools.tables.sheets.cells import text_of
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.frame import sample_of
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.parts import UNSETTLED, Grain
from local_tools.tables.sheets.stamps import Stamp, day_and_clock, names_years, stamp_of
from local_tools.tables.sheets.words import ends_with, has, is_word, language_for

Order = Literal["", "day", "month"]
SERIALS = (25_000, 73_000)  # 1968 to 2099, as a spreadsheet counts days
MIDNIGHT = "00:00:00"
_SERIAL = re.compile(r"\d{5}(?:\.\d+)?")
_EPOCH = datetime(1899, 12, 30)


@dataclass
class Dates:
    values: list[str | None]
    grain: Grain
    order: Order = ""
    doubt: str | None = None


def read_dates(cells: list[Raw], header: str, context: Context, *, expected: bool) -> Dates | None:
    """None unless most cells are dates. Where they are `expected`, 6.3, 20260603 and a bare 3 are dates too."""
    sample: list[Raw] = [cell for cell in dict.fromkeys(sample_of(cells)) if cell is not None]
    if not _mostly_dates(
        sample or [cell for cell in dict.fromkeys(cells) if cell is not None], header, context, expected
    ):
        return None
    days, clocks = _apart(cells)
    stamps = {day: stamp for day in dict.fromkeys(days) if (stamp := _stamp(day, header, context, expected))}
    if any(stamp.day_or_year for stamp in stamps.values()) and names_years(list(stamps.values())):
        stamps = {day: stamp.as_year() if stamp.day_or_year else stamp for day, stamp in stamps.items()}
    order = _order(stamps.values(), header, context)
    unsettled = [day for day, stamp in stamps.items() if stamp.order == "either"]
    if order == "month":
        stamps.update({day: stamps[day].swapped() for day in unsettled})
    doubted = set() if order else set(unsettled)
    if all(stamp.year and stamp.month for stamp in stamps.values()):
        values = list(map({day: _iso(stamp, day in doubted) for day, stamp in stamps.items()}.get, days))
    else:
        whole = _completed(days, stamps, context)
        values = [stamp and _iso(stamp, day in doubted) for day, stamp in zip(days, whole, strict=True)]
    known = set(filter(None, values))
    firsts = all(day.endswith("-01") for day in known) and (len(known) > 2 or _is_monthly(header))
    grain: Grain = "month" if (firsts and not doubted) or not any(stamp.day for stamp in stamps.values()) else "day"
    if set(clocks) - {"", MIDNIGHT}:
        grain, values = (
            "moment",
            [day and f"{day} {clock or MIDNIGHT}" for day, clock in zip(values, clocks, strict=True)],
        )
    return Dates(values, grain, order, text_of(unsettled[0]) if doubted else None) if known else None


def _apart(cells: list[Raw]) -> tuple[list[Raw], list[str]]:
    days: list[Raw] = []
    clocks: list[str] = []
    shared: dict[Raw, Raw] = {}
    last: Raw = None
    day, clock = last, ""
    for cell in cells:
        if cell is not last:
            day, clock = day_and_clock(_from_serial(cell) or cell)
            day, clock, last = shared.setdefault(day, day), intern(clock), cell
        days.append(day)
        clocks.append(clock)
    return days, clocks


def _from_serial(cell: Raw) -> datetime | None:
    number = float(cell) if isinstance(cell, str) and _SERIAL.fullmatch(cell) else cell
    if isinstance(number, int | float) and SERIALS[0] < number < SERIALS[1]:
        return _EPOCH + timedelta(seconds=round(number * 86400))
    return None


def _is_monthly(header: str) -> bool:
    return has("month", header) and not has("day", header)


def _mostly_dates(sample: list[Raw], header: str, context: Context, expected: bool) -> bool:
    found = [stamp for cell in sample if (stamp := _stamp(cell, header, context, expected))]
    if len(found) < len(sample) * (0.5 if expected else 0.8) or not found:
        return False
    named_months = len(found) > 2 and all(text_of(cell).isalpha() for cell in sample)
    whole = (
        len(found) > 5 and all(stamp.year and stamp.order for stamp in found) and any("/" in text_of(c) for c in sample)
    )
    return expected or named_months or whole or sum(stamp.sure for stamp in found) * 2 >= len(found)


def _stamp(cell: Raw, header: str, context: Context, expected: bool) -> Stamp | None:
    stamp = stamp_of(cell)
    if stamp and (stamp.sure or not expected):
        return stamp if stamp.year is None or stamp.year > 1904 else None
    text = text_of(cell)
    if moment := _from_serial(cell):
        return Stamp(moment.year, moment.month, moment.day, sure=False)
    if not expected:
        return None
    if text.rstrip("号").isdecimal() and len(text) <= 3:
        number = int(text.rstrip("号"))
        if is_word("month", header):
            return Stamp(month=number) if 1 <= number <= 12 else None
        dated = context.period.month and (is_word("day", header) or ends_with("whole_date", header))
        return Stamp(day=number) if dated and 1 <= number <= 31 else None
    pieces = text.replace("/", ".").replace("-", ".").split(".")
    if language_for(header + context.sheet) == "zh" and len(pieces) == 3 and len(pieces[0]) == 2:
        year_first = stamp_of("20" + text)
        if year_first and len(pieces[2]) <= 2 and context.period.year in (None, year_first.year):
            return year_first
    if re.fullmatch(r"\d+\.\d+", text) and not (
        is_word("day", header) or ends_with("whole_date", header) or is_word("month", header) or not header
    ):
        return None
    return stamp or stamp_of(text)


def _order(found: Iterable[Stamp], header: str, context: Context) -> Order:
    stamps = list(found)
    told = {stamp.order for stamp in stamps} - {"", "either"}
    unsettled = {(stamp.year, stamp.day, stamp.month) for stamp in stamps if stamp.order == "either"}
    if told or not unsettled:
        return "day" if told == {"day"} else "month" if told == {"month"} else ""
    for order, hint in (("day", "dd/mm"), ("month", "mm/dd")):
        if hint in header.lower().replace("-", "/"):
            return "day" if order == "day" else "month"
    if language_for(header + context.sheet + context.file) == "zh" and not any(year for year, _, _ in unsettled):
        return "month"
    months = {stamp.month for stamp in stamps if stamp.order != "either" and stamp.sure}
    months = {context.period.month} if context.period.month and context.period.order != "either" else months
    day_first = sum(second in months for _, _, second in unsettled)
    month_first = sum(first in months for _, first, _ in unsettled)
    if (
        day_first != month_first
        and max(day_first, month_first) >= len(unsettled) * 0.8
        and (len(unsettled) > 1 or context.period.month)
    ):
        return "day" if day_first > month_first else "month"
    if order_nearby := _order_by_neighbours(stamps):
        return order_nearby
    # A log that is in order one way, and jumps about the other.
    as_read = [stamp[:3] for stamp in stamps if stamp.year and stamp.day]
    swapped = [(s.swapped() if s.order == "either" else s)[:3] for s in stamps if s.year and s.day]
    in_order = [days in (sorted(days), sorted(days, reverse=True)) for days in (as_read, swapped)]
    return "" if len(as_read) < 5 or in_order[0] == in_order[1] else "day" if in_order[0] else "month"


def _order_by_neighbours(stamps: list[Stamp]) -> Order:
    """Read one way, every unsettled date is within days of a sure one in the next row; read the other, none is."""

    def is_near(stamp: Stamp, at: int) -> bool:
        beside = [other for other in stamps[max(0, at - 1) : at + 2] if other.order != "either" and other.day]
        days = [(one.year or 0) * 372 + (one.month or 0) * 31 + (one.day or 0) for one in (stamp, *beside)]
        return any(abs(day - days[0]) <= 7 for day in days[1:])

    unsettled = [(at, stamp) for at, stamp in enumerate(stamps) if stamp.order == "either"]
    day = sum(is_near(stamp, at) for at, stamp in unsettled)
    month = sum(is_near(stamp.swapped(), at) for at, stamp in unsettled)
    if min(day, month) or max(day, month) < max(2, len(unsettled) / 2):
        return ""
    return "day" if day else "month"


def _completed(cells: list[Raw], stamps: dict[Raw, Stamp], context: Context) -> list[Stamp | None]:
    """Each date with the month and year of the title, or of the dates around it."""
    found = _with_tens([stamps.get(cell) for cell in cells], cells)
    period = context.period
    if any(stamp and not stamp.month for stamp in found):
        return _within_month(found, period)
    anchor = next((stamp for stamp in found if stamp and stamp.year), None)
    if anchor or (period.month and period.year):
        near = anchor or period
        ends = [stamp.month or 0 for stamp in found if stamp]
        if anchor or max(ends) - min(ends) < 6 or _turns(found)[-1]:
            return _following(found, near)
    if not period.year:
        return [None] * len(found)
    turns = _turns(found)
    start = period.year - median_high(turns)
    if any(stamp.year and stamp.year != period.year for _, stamp in context.mentions) or context.spans_years:
        start = period.year
    elif not any(stamp.year for _, stamp in context.mentions):
        start = period.year - turns[-1]
    return [stamp and stamp._replace(year=start + turn) for stamp, turn in zip(found, turns, strict=True)]


def _is_short_of_tens(month: int | None, day: int, last: Stamp | None) -> bool:
    return last is not None and last.month == month and day < (last.day or 0) <= day * 10 <= 30


def _with_tens(found: list[Stamp | None], cells: list[Raw]) -> list[Stamp | None]:
    """Typed as a number, 6.10 is kept as 6.1: after the 9th it is the 10th."""
    last: Stamp | None = None
    for at, (stamp, cell) in enumerate(zip(found, cells, strict=True)):
        has_decimals = isinstance(cell, float) and not cell.is_integer()
        if has_decimals and stamp and stamp.day and _is_short_of_tens(stamp.month, stamp.day, last):
            found[at] = stamp._replace(day=stamp.day * 10)
        last = found[at] or last
    return found


def _turns(found: list[Stamp | None]) -> list[int]:
    """How many new years have passed at each row."""
    turns, passed, last = [], 0, 0
    for stamp in found:
        if stamp and stamp.month:
            if last:
                passed += (stamp.month - last <= -9) - (stamp.month - last >= 9)
            last = stamp.month
        turns.append(passed)
    # A list that runs through the year once for each machine stays in that year.
    months = {stamp.month for stamp in found if stamp}
    first = next((stamp.month for stamp in found if stamp), None)
    return [0] * len(turns) if first == min(month or 0 for month in months) else [min(turn, 1) for turn in turns]


def _following(found: list[Stamp | None], near: Stamp) -> list[Stamp | None]:
    whole: list[Stamp | None] = []
    for stamp in found:
        if stamp and not stamp.year:
            years = round(((near.month or 0) - (stamp.month or 0)) / 12)
            stamp = stamp._replace(year=(near.year or 0) + years)
        near = stamp or near
        whole.append(stamp)
    return whole


def _within_month(found: list[Stamp | None], period: Stamp) -> list[Stamp | None]:
    """Bare days. A month that is closed on the 25th starts with the last days of the month before."""
    days = list(dict.fromkeys(stamp.day for stamp in found if stamp and stamp.day and not stamp.month))
    early = days[: days.index(1)] if days and days[0] >= 20 and 1 in days and days[:2] == sorted(days[:2]) else []
    whole: list[Stamp | None] = []
    for stamp in found:
        if stamp and stamp.month:
            period = stamp = stamp._replace(year=stamp.year or period.year)
        elif stamp and period.year and period.month:
            year, month = divmod(period.year * 12 + period.month - 1 - (stamp.day in early), 12)
            stamp = stamp._replace(year=year, month=month + 1)
        whole.append(stamp if stamp and stamp.year and stamp.month else None)
    return whole


def _iso(stamp: Stamp, doubted: bool) -> str | None:
    try:
        return (UNSETTLED if doubted else "") + date(stamp.year or 0, stamp.month or 0, stamp.day or 1).isoformat()
    except ValueError:
        return None
