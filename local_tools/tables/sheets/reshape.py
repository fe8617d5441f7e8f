"""Turns dates, lines or codes across the columns into rows, and measures down the rows into columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from local_tools.language.normalise import Language
from local_tools.tables.sheets.body import Frame, Series
from local_tools.tables.sheets.cells import DATE, NUMBERS, TEXTS, TOTAL, is_unit, kind_of, text_of
from local_tools.tables.sheets.columns import is_blank, sample_of
from local_tools.tables.sheets.context import Context, measure_in, periods_in
from local_tools.tables.sheets.dates import read_dates
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.headers import header_of, split_unit
from local_tools.tables.sheets.stamps import YEARS, clock_of, stamp_of
from local_tools.tables.sheets.words import dimension_in, ends_with, has, implied_name, is_word, pattern, plain

MOST_MEASURES = 40
_YEAR = re.compile(r"(\d{4})(?:年度?)?")


@dataclass
class Slot:
    """One of the columns across: where it lies on each axis, and what is left of its header."""

    series: Series
    at: dict[str, Raw]
    rest: list[Raw]


def mostly(series: Series, kinds: str) -> bool:
    found = [kind_of(cell) for cell in sample_of(series.cells) if not is_blank(cell)]
    return sum(kind in kinds for kind in found) * 2 > len(found)


def reshaped(frame: Frame, context: Context, language: Language, keys: Mapping[str, str]) -> Frame:
    """`keys` gives the header under which each code is listed on another sheet."""
    frame = _folded(frame)
    frame = _with_whole_dates(frame, language)
    slots = [_slot(series, keys) for series in frame.columns]
    _date_bare_numbers(slots, context)
    spread = Counter(axis for axis, _ in {pair for slot in slots for pair in slot.at.items()})
    axes = [axis for axis in dict.fromkeys(axis for slot in slots for axis in slot.at) if spread[axis] > 1]
    if "date" in axes:
        axes = [axis for axis in axes if all(axis in slot.at for slot in slots if "date" in slot.at)]
    across = [slot for slot in slots if axes and all(axis in slot.at for axis in axes)]
    if len(across) > 1:
        for slot in across:
            slot.rest += [value for axis, value in slot.at.items() if axis not in axes and axis != "year"]
        frame = _unpivoted(frame, across, axes, context, language, keys)
    return _pivoted(frame, language, was_wide=len(across) > 1)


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
            ]
            columns = [replace(named[n], cells=[panel[n].cells[at] for panel, at in kept]) for n in range(size)]
            return replace(frame, columns=columns, rows=[frame.rows[at] for _, at in kept])
    return frame


def _with_whole_dates(frame: Frame, language: Language) -> Frame:
    """Year, month and day in columns of their own make one date."""
    found: dict[str, Series] = {}
    for series in frame.columns:
        for kind in ("year", "month", "day"):
            if series.levels and is_word(kind, text_of(series.levels[-1])):
                found.setdefault(kind, series)
    numbers = {kind: [_piece(kind, cell) for cell in series.cells] for kind, series in found.items() if len(found) > 1}
    numbers = {kind: pieces for kind, pieces in numbers.items() if pieces.count(None) * 2 < len(pieces)}
    if "month" not in numbers or len(numbers) < 2:
        return frame
    blank: list[int | None] = [None] * len(frame.rows)
    triples = zip(numbers.get("year", blank), numbers["month"], numbers.get("day", blank), strict=True)
    whole = Series(
        [implied_name("date" if "day" in numbers else "month", language)], [_spelt(*t) for t in triples], dates=True
    )
    columns = [whole if series is found["month"] else series for series in frame.columns]
    return replace(frame, columns=[series for series in columns if not any(series is found[kind] for kind in numbers)])


def _piece(kind: str, cell: Raw) -> int | None:
    text = text_of(cell).rstrip("年月日号份")
    if text.isdecimal():
        return int(text) if int(text) in (YEARS if kind == "year" else range(1, 32)) else None
    stamp = stamp_of(cell)
    return stamp.month if kind == "month" and stamp and not stamp.year and not stamp.day else None


def _spelt(year: int | None, month: int | None, day: int | None) -> str | None:
    return (f"{year}年" if year else "") + f"{month}月" + (f"{day}日" if day else "") if month else None


def _slot(series: Series, keys: Mapping[str, str]) -> Slot:
    slot = Slot(series, {}, [])
    for level in series.levels:
        text = text_of(level)
        year, named = _YEAR.fullmatch(text), dimension_in(text)
        if year and int(year[1]) in YEARS:
            slot.at["year"] = int(year[1])
        elif text.removesuffix("号").isdecimal() and len(text) < 6:
            slot.at["number"] = int(text.removesuffix("号"))
        elif stamp_of(level) or stamp_of(text):
            _add_date(slot, level)
        elif clock := clock_of(level) or re.fullmatch(r"\d\d?(?::\d\d)? ?[-~] ?\d\d?:\d\d|\d\d?[点时]", text):
            slot.at["time"] = level if isinstance(clock, str) else text
        elif pattern("weekday").fullmatch(text) or pattern("weekday_initial").fullmatch(text):
            slot.at["weekday"] = text
        elif mostly(series, TEXTS + DATE) and not (named and named[1][0] == text):
            slot.rest.append(level)
        elif named and named[1][0] != "days":
            rest = text.replace(named[1][0], "").replace("()", "").replace("（）", "").strip(" -_/")
            whole = (
                rest
                and not any(has(kind, rest) for kind in ("measure", "summed", "reading"))
                and not split_unit(text)[1]
            )
            slot.at[named[0]] = text if whole else named[1][0]
            slot.rest += [rest] * bool(rest and not whole)
        elif plain(text) in keys and any(map(str.isdigit, text)):
            slot.at["code"] = text
        elif (dated := periods_in(text))[0] and len(dated[0]) == 1 and dated[0][0].month and dated[1].strip():
            _add_date(slot, _spelt(*dated[0][0][:3]))
            slot.rest.append(dated[1].strip(" -_/"))
        else:
            slot.rest.append(level)
    if "date" in slot.at or "number" in slot.at:
        slot.at.pop("weekday", None)
        slot.at.pop("week", None)
        slot.at.pop("quarter", None)
    elif "weekday" in slot.at and len(text_of(slot.at["weekday"])) < 2 + text_of(slot.at["weekday"]).isascii():
        slot.rest.append(slot.at.pop("weekday"))
    if "date" in slot.at and "year" in slot.at:
        stamp = stamp_of(slot.at["date"]) or stamp_of(text_of(slot.at["date"]))
        year_given = slot.at.pop("year")
        if stamp and not stamp.year and not stamp.order:
            slot.at["date"] = _spelt(int(text_of(year_given)), stamp.month, stamp.day)
    return slot


def _add_date(slot: Slot, cell: Raw) -> None:
    outer, inner = stamp_of(slot.at.get("date")), stamp_of(cell)
    if outer and inner and not inner.year and not inner.order:
        cell = _spelt(outer.year, inner.month or outer.month, inner.day)
    slot.at["date"] = cell


def _date_bare_numbers(slots: list[Slot], context: Context) -> None:
    """1 to 31 are days under a month, and 1 to 12 months under a year, unless their heading says otherwise."""
    numbered = [slot for slot in slots if "number" in slot.at]
    numbers = [int(text_of(slot.at["number"])) for slot in numbered]
    if not numbered or max(numbers) > 31:
        return
    corner = " ".join(text_of(level) for slot in slots[:3] for level in slot.series.levels if not slot.at)
    heading = " ".join({text_of(slot.series.levels[0]) for slot in numbered if len(slot.series.levels) > 1})
    has_dates = any(mostly(slot.series, DATE) for slot in slots if not slot.at)
    unnamed = not has_dates and not ends_with("identifier", heading)
    days = context.period.month and (
        has("day", heading) or (unnamed and (max(numbers) > 12 or has("day", corner) or not heading))
    )
    by_year = all("year" in slot.at for slot in numbered) or (context.period.year and unnamed and max(numbers) == 12)
    months = max(numbers) <= 12 and (has("month", heading) or by_year)
    for slot, number in zip(numbered, numbers, strict=True):
        if "date" in slot.at or days:
            _add_date(slot, f"{number}日")
        elif months:
            slot.at["date"] = _spelt(int(text_of(slot.at.pop("year", 0))), number, None)
        else:
            continue
        del slot.at["number"]


def _unpivoted(
    frame: Frame, across: list[Slot], axes: list[str], context: Context, language: Language, keys: Mapping[str, str]
) -> Frame:
    axis_names = {axis: _axis_name(axis, across, language, keys) for axis in axes}
    groups: dict[tuple[Raw, ...], dict[tuple[Raw, ...], Series]] = {}
    for slot in across:
        rest = [level for level in slot.rest if not _names_axis(text_of(level), axis_names)]
        if len(rest) < 2 or kind_of(rest[-1]) != TOTAL or "date" not in axes:
            groups.setdefault(tuple(slot.at[axis] for axis in axes), {}).setdefault(tuple(rest), slot.series)
    measures = list(dict.fromkeys(measure for group in groups.values() for measure in group))
    height = len(frame.rows)
    cells = [
        (place, group, row)
        for place, group in groups.items()
        for row in range(height)
        if any(not is_blank(series.cells[row]) for series in group.values())
    ]
    taken = {id(slot.series) for slot in across}
    last = max(at for at, series in enumerate(frame.columns) if id(series) in taken)
    beside = [
        replace(series, cells=[series.cells[row] for _, _, row in cells], repeated=True)
        for at, series in enumerate(frame.columns)
        if id(series) not in taken and not _sums_across(series, trailing=at > last)
    ]
    for depth, axis in enumerate(axes):
        values = [place[depth] for place in groups]
        if axis == "date":
            values, axis_names[axis] = _axis_dates(values, context, language)
        spelt = dict(zip(groups, values, strict=True))
        labelled = axis not in ("date", "time")
        beside.append(
            Series([axis_names[axis]], [spelt[place] for place, _, _ in cells], dates=axis == "date", label=labelled)
        )
    for measure in measures:
        values = [group[measure].cells[row] if measure in group else None for _, group, row in cells]
        first = next(group[measure] for group in groups.values() if measure in group)
        levels, aliases = _value_header(list(measure), len(measures), context, language)
        beside.append(Series(levels, values, first.source, aliases=aliases))
    return replace(frame, columns=beside, rows=[frame.rows[row] for _, _, row in cells])


def _axis_dates(cells: list[Raw], context: Context, language: Language) -> tuple[list[Raw], str]:
    """The dates in the order that they are written across, which is what gives them their years."""
    dates = read_dates(cells, implied_name("date", language), context, expected=True)
    monthly = dates.grain == "month" if dates else not any((stamp := stamp_of(c)) and stamp.day for c in cells)
    name = implied_name("month" if monthly else "date", language)
    if not dates or dates.doubt:
        return cells, name
    return [day and (day if dates.grain == "moment" else date.fromisoformat(day)) for day in dates.values], name


def _axis_name(axis: str, across: list[Slot], language: Language, keys: Mapping[str, str]) -> str:
    shared = [text_of(level) for level in across[0].rest if all(level in slot.rest for slot in across)]
    if axis == "code":
        return keys[plain(text_of(across[0].at[axis]))]
    if axis == "number" and shared and (ends_with("identifier", shared[0]) or not split_unit(shared[0])[1]):
        return (
            shared[0]
            if ends_with("identifier", shared[0]) or not has("summed", shared[0])
            else implied_name(axis, language)
        )
    return implied_name(axis, language)


def _names_axis(text: str, axis_names: dict[str, str]) -> bool:
    return text in axis_names.values() or any(
        is_word(kind, text) for kind in ("day", "month", "year", "date", "identifier")
    )


def _sums_across(series: Series, trailing: bool) -> bool:
    """Whether a column only sums up the columns across."""
    texts = [text_of(level) for level in series.levels]
    if not mostly(series, NUMBERS):
        return False
    summing = any(has("total", text) or pattern("quarter").fullmatch(text) for text in texts)
    return summing or (trailing and any(has("statistic", text) for text in texts))


def _value_header(
    levels: list[Raw], measures: int, context: Context, language: Language
) -> tuple[list[Raw], tuple[str, ...]]:
    """The name of the cells' own column: from their header, else from the title, the sheet or the file."""
    subjects = [name for name in map(measure_in, context.subjects) if name]
    unit = context.unit
    if len(levels) == 1 and is_unit(text_of(levels[0]).strip("()（）")):
        unit, levels = text_of(levels[0]).strip("()（）"), []
    if not levels:
        told = [
            name for name in subjects if any(has(kind, name) for kind in ("measure", "summed", "reading", "duration"))
        ]
        levels = [(told or subjects or [implied_name("value", language)])[0]]
    elif measures > 1 and len(levels) == 1 and subjects and is_word("measure", text_of(levels[0])):
        levels = (
            [subjects[0], *levels]
            if has("subjects.plan", text_of(levels[0])) or has("subjects.actual", text_of(levels[0]))
            else levels
        )
    header = header_of(levels)
    if unit and not header.unit and not has("percent", header.name):
        levels = [*levels[:-1], f"{text_of(levels[-1])} ({unit})"]
    return levels, tuple(name for name in subjects if measures == 1 and name != header.name)


def _pivoted(frame: Frame, language: Language, was_wide: bool) -> Frame:
    """Where a label says what each row's number measures, every such measure becomes a column."""
    if len(frame.rows) > 200_000:
        return frame
    numeric = [
        series for series in frame.columns if not series.repeated and not series.label and mostly(series, NUMBERS)
    ]
    values = frame.columns[-1:] if was_wide and len(numeric) <= 1 else numeric
    if not was_wide or len(values) != 1:
        return frame
    units = next((s for s in frame.columns if s.levels and is_word("unit", text_of(s.levels[-1]))), None)
    words = [s for s in frame.columns if s.repeated and s is not units and mostly(s, TEXTS)]
    item = next((series for series in reversed(words) if _lists_measures(series, units)), None)
    if item is None:
        return frame
    others = [s for s in frame.columns if s not in (item, units, values[0]) and not (s.repeated and mostly(s, NUMBERS))]
    others = [s for s in others if not (s.levels and has("remark", text_of(s.levels[-1])))]
    places: dict[tuple[Raw, ...], int] = {}
    filled: dict[str, dict[int, Raw]] = {}
    names: dict[str, str] = {}
    for row, cell in enumerate(item.cells):
        place = places.setdefault(tuple(series.cells[row] for series in others), row)
        unit = text_of(units.cells[row]) if units and not is_blank(units.cells[row]) else ""
        names.setdefault(plain(text_of(cell)), f"{text_of(cell)} ({unit})" if unit else text_of(cell))
        if place in filled.setdefault(plain(text_of(cell)), {}):
            return frame
        filled[plain(text_of(cell))][place] = values[0].cells[row]
    kept = list(places.values())
    shared = header_of(values[0].levels)
    columns = [replace(series, cells=[series.cells[row] for row in kept]) for series in others]
    for key, cells in filled.items():
        name = names[key]
        if shared.unit and not split_unit(name)[1] and not has("percent", name):
            name = f"{name} ({shared.unit})"
        bare = all(
            has(f"subjects.{side}", name) is False for side in ("plan", "actual")
        ) or shared.name == implied_name("value", language)
        columns.append(Series([name] if bare else [shared.name, name], [cells.get(row) for row in kept]))
    return replace(frame, columns=columns, rows=[frame.rows[row] for row in kept])


def _lists_measures(series: Series, units: Series | None) -> bool:
    items = {text_of(cell) for cell in series.cells}
    if not 1 < len(items) <= MOST_MEASURES or "" in items:
        return False
    name = text_of(series.levels[-1]) if series.levels else ""
    generic = not name or has("item", name) or is_word("date", name) or "\\" in name
    own = {text_of(cell) for cell in units.cells} if units else {split_unit(item)[1] or "" for item in items}
    measured = sum(any(has(kind, item) for kind in ("measure", "reading")) for item in items)
    if has("fault", name) or not generic:
        return measured == len(items) and not has("fault", name) and not ends_with("identifier", name)
    return measured >= len(items) * 0.6 or (len(own - {""}) > 1 and len(items) <= 12)
