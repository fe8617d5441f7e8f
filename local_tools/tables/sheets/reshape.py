"""Brings any layout to one record in each row, with its whole date in one column."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta

from local_tools.language.normalise import Language
from local_tools.tables.sheets.axes import axes_of
from local_tools.tables.sheets.cells import DATE, is_blank, text_of
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.dates import read_dates
from local_tools.tables.sheets.frame import Frame, Series, sample_of
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.pivot import pivoted
from local_tools.tables.sheets.stamps import WEEKDAYS, spelt, stamp_of, year_of
from local_tools.tables.sheets.titles import periods_in
from local_tools.tables.sheets.unpivot import unpivoted
from local_tools.tables.sheets.words import has, implied_name, is_word, pattern


def reshaped(frame: Frame, context: Context, language: Language, keys: Mapping[str, str]) -> list[Frame]:
    frame = _with_shift_apart(_with_whole_dates(_folded(frame), language), language)
    axes, across = axes_of(frame.columns, context, keys)
    if not across:
        return [_with_days_down_dated(frame, context, language)]
    long, *rest = unpivoted(frame, axes, across, context, language, keys)
    long = _with_whole_dates(long, language)
    if "weekday" in axes:
        weekdays = next(series for series in long.columns if series.name == implied_name("weekday", language))
        long = _with_weekdays_dated(long, weekdays, context, language)
    return [pivoted(long), *rest]


def _folded(frame: Frame) -> Frame:
    """A long list set in two or three identical panels side by side is one list."""
    named = [series for series in frame.columns if series.levels]
    for size in range(2, len(named) // 2 + 1):
        if len(named) % size == 0 and all(a.levels == b.levels for a, b in zip(named, named[size:], strict=False)):
            panels = [named[start : start + size] for start in range(0, len(named), size)]
            kept = [
                (panel, at)
                for panel in panels
                for at in range(len(frame.rows))
                if sum(not is_blank(series.cells[at]) for series in panel) > 1
                and not any(is_word("total", text_of(series.cells[at])) for series in panel[:2])
            ]
            columns = [replace(named[n], cells=[panel[n].cells[at] for panel, at in kept]) for n in range(size)]
            return replace(frame, columns=columns, rows=[frame.rows[at] for _, at in kept])
    return frame


def _with_whole_dates(frame: Frame, language: Language) -> Frame:
    """Year, month and day in columns of their own make one date."""
    found: dict[str, Series] = {}
    for series in frame.columns:
        for kind in ("year", "month", "day"):
            if is_word(kind, series.name) and all(_piece(kind, cell) for cell in sample_of(series.cells) if cell):
                found.setdefault(kind, series)
    has_whole = any(series.mostly(DATE) and series not in found.values() for series in frame.columns) if found else True
    if "month" not in found or len(found) < 2 or (has_whole and "day" not in found):
        return frame
    months = found["month"]
    headed = year_of(months.levels[0])
    cells: list[Raw] = []
    for at, cell in enumerate(months.cells):
        year, day = (_piece(kind, found[kind].cells[at]) if kind in found else None for kind in ("year", "day"))
        stamp = stamp_of(cell)
        month = _piece("month", cell)
        cells.append(spelt(year or headed or (stamp.year if stamp else None), month, day) if month else None)
    whole = Series([implied_name("date" if "day" in found else "month", language)], cells, dates=True)
    columns = [whole if series is months else series for series in frame.columns]
    return replace(frame, columns=[series for series in columns if series not in found.values()])


def _piece(kind: str, cell: Raw) -> int | None:
    if kind == "year":
        return year_of(cell)
    if found := pattern("numbered").fullmatch(text_of(cell)):
        return int(found[1]) if 1 <= int(found[1]) <= (12 if kind == "month" else 31) else None
    stamp = stamp_of(cell)
    if stamp and kind == "month":
        return stamp.month if stamp.day is None or (isinstance(cell, date) and cell.day == 1) else None
    return stamp.day if stamp and not stamp.month else None


def _with_shift_apart(frame: Frame, language: Language) -> Frame:
    """A date column that gives the shift in the same cell is two columns."""
    for at, series in enumerate(frame.columns):
        if not has("date", series.name) or not all(isinstance(cell, str) for cell in sample_of(series.cells) if cell):
            continue
        if not all(_date_and_shift(cell)[0] for cell in sample_of(series.cells) if cell) or not any(series.cells):
            continue
        dates, shifts = map(list, zip(*map(_date_and_shift, series.cells), strict=True))
        apart = [replace(series, cells=dates), Series([implied_name("shift", language)], shifts, label=True)]
        return replace(frame, columns=[*frame.columns[:at], *apart, *frame.columns[at + 1 :]])
    return frame


def _date_and_shift(cell: Raw) -> tuple[Raw, Raw]:
    text = text_of(cell)
    found = pattern("trailing_shift").search(text)
    return (text[: found.start()], found[1]) if found and stamp_of(text[: found.start()]) else (None, None)


def _with_days_down_dated(frame: Frame, context: Context, language: Language) -> Frame:
    """A week's sheet that names its days and dates only the week."""
    names = " ".join((context.sheet, *context.titles, context.file))
    if not has("weekly", names) or any(series.mostly(DATE) for series in frame.columns):
        return frame
    for series in frame.columns[:3]:
        if all(pattern("weekday").fullmatch(text_of(cell)) for cell in series.cells):
            return _with_weekdays_dated(frame, series, context, language)
    return frame


def _with_weekdays_dated(frame: Frame, weekdays: Series, context: Context, language: Language) -> Frame:
    """Monday to Sunday get their dates from the week that a column or the title gives."""
    weeks = next((series for series in frame.columns if series.repeated and series.mostly(DATE)), None)
    period = context.period
    if not period.day:  # the title gives the week's first and last day
        spans = (periods_in(text)[0] for text in (context.sheet, *context.headlines, context.file))
        first = next((days[0] for days in spans if len(days) == 2 and all(day.day for day in days)), None)
        period = first._replace(year=first.year or period.year) if first and first.month else period
    given: list[Raw] = weeks.cells if weeks else [spelt(*period[:3]) if period.day else None] * len(frame.rows)
    dates = read_dates(given, "", context, expected=True)
    if not dates or dates.doubt or (period.order == "either" and not weeks):
        return frame
    ending = has("week_end", weeks.name if weeks else " ".join((context.sheet, *context.titles, context.file)))
    cells: list[Raw] = []
    for day, weekday in zip(dates.values, weekdays.cells, strict=True):
        wanted = next(number for name, number in WEEKDAYS.items() if name in text_of(weekday).lower())
        start = date.fromisoformat(day[:10]) - timedelta(6 if ending else 0) if day else None
        cells.append(start and start + timedelta((wanted - start.weekday()) % 7))
    dated = Series([implied_name("date", language)], cells, dates=True)
    return replace(frame, columns=[dated if s is weekdays else s for s in frame.columns if s is not weeks])
