"""Turns the columns across a wide table into rows."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from itertools import takewhile

from local_tools.language.normalise import Language
from local_tools.tables.sheets.axes import THING, Slot
from local_tools.tables.sheets.cells import (
    BLANKS,
    DATE,
    NUMBERS,
    TEXTS,
    ZERO,
    amount_of,
    is_blank,
    is_unit,
    kind_of,
    text_of,
)
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.dates import read_dates
from local_tools.tables.sheets.frame import SAMPLE, Frame, Series
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.headers import header_of, split_unit
from local_tools.tables.sheets.roles import is_identifier
from local_tools.tables.sheets.stamps import stamp_of
from local_tools.tables.sheets.titles import measure_in, periods_in, subject_of
from local_tools.tables.sheets.words import (
    dimension_in,
    ends_with,
    has,
    implied_name,
    is_never_summed,
    is_word,
    pattern,
    plain,
)

Levels = tuple[Raw, ...]
MOST_LISTED_KINDS = 4


def unpivoted(
    frame: Frame, axes: list[str], across: list[Slot], context: Context, language: Language, keys: Mapping[str, str]
) -> list[Frame]:
    """The long table, and then any amounts that stood beside the columns across, which must not be repeated."""
    names = {axis: _axis_name(axis, across, language, keys) for axis in axes}
    groups: dict[Levels, dict[Levels, Series]] = {}
    for slot in across:
        measure = tuple(level for level in slot.rest if not _names_axis(text_of(level), names))
        groups.setdefault(tuple(slot.at[axis] for axis in axes), {}).setdefault(measure, slot.series)
    ahead = _cut_periods_ahead(groups) if axes == ["date"] else []
    is_empty = _is_idle if any(slot.series.mostly(NUMBERS) for slot in across) else is_blank
    cells = [
        (place, row)
        for place, group in groups.items()
        for row in range(len(frame.rows))
        if any(not is_empty(series.cells[row]) for series in group.values())
    ]
    rows = [row for _, row in cells]
    beside, amounts = _beside(frame, across, dated="date" in axes or "weekday" in axes)
    columns = [replace(series.only(rows), levels=_own_side(series), repeated=True) for series in beside]
    for depth, axis in enumerate(axes):
        values = [place[depth] for place in groups]
        if axis == "date":
            values, names[axis] = _axis_dates(values, context, language)
        at = dict(zip(groups, values, strict=True))
        spread = [at[place] for place, _ in cells]
        columns.append(Series([names[axis]], spread, dates=axis == "date", label=axis not in ("date", "time")))
    measures = {measure: series for group in reversed(groups.values()) for measure, series in group.items()}
    for measure in dict.fromkeys(measure for group in groups.values() for measure in group):
        spread = [groups[place][measure].cells[row] if measure in groups[place] else None for place, row in cells]
        subjects = _measures_named(context, Series([], spread), beside)
        levels, aliases = _value_header(list(measure), subjects, len(measures) == 1, context, language)
        columns.append(Series(levels, spread, measures[measure].source, aliases=aliases))
    long = replace(frame, columns=columns, ahead=ahead, rows=[frame.rows[row] for row in rows])
    labels = [series for series in beside if not series.mostly(NUMBERS) or _is_key(series)]
    return [long, Frame(labels + amounts, frame.rows)] if amounts and labels else [long]


def _is_idle(cell: Raw) -> bool:
    """Among figures, a day marked "Holiday" has no record."""
    return is_blank(cell) or (isinstance(cell, str) and is_word("idle", cell))


def _cut_periods_ahead(groups: dict[Levels, dict[Levels, Series]]) -> list[str]:
    """Formulas at 0 under the last months are a template's, unless earlier months were all 0 too."""
    kinds = {
        place: {kind_of(cell) for series in group.values() for cell in series.cells} for place, group in groups.items()
    }
    idle = [place for place, found in kinds.items() if found.issubset(BLANKS + ZERO)]
    ahead = list(takewhile(idle.__contains__, reversed(groups)))[::-1]
    zeros = [place for place in ahead if ZERO in kinds[place]]
    usual = any(ZERO in kinds[place] for place in idle if place not in ahead)
    if len(zeros) < 2 or usual or len(groups) - len(ahead) < 2:
        return []
    for place in ahead:
        del groups[place]
    return [text_of(place[0]) for place in zeros]


def _own_side(series: Series) -> list[Raw]:
    """A corner cell names both the rows and the columns: "Machine \\ Month"."""
    sides = [side.strip() for side in re.split(r"[\\/╲＼]| {2,}|\n", str(series.levels[-1]))] if series.levels else []
    own = [side for side in sides if side and not is_word("date", side)]
    return [own[0]] if len(own) == 1 < len(list(filter(None, sides))) and not series.mostly(DATE) else series.levels


def _beside(frame: Frame, across: list[Slot], dated: bool) -> tuple[list[Series], list[Series]]:
    """The other columns, less those that only sum up: what describes each row, and what is an amount."""
    taken = {slot.series for slot in across}
    first, *_, last = sorted(map(frame.columns.index, taken))
    beside: list[Series] = []
    amounts: list[Series] = []
    for at, series in enumerate(frame.columns):
        texts = [_less_minutes(text_of(level)) for level in series.levels]
        if series in taken or (not any(series.cells) and not series.mostly(NUMBERS)):
            continue
        if dated and at > first and is_word("span", series.name) and series.mostly(NUMBERS):
            continue
        if has("whole", series.name) and _sums_across(series, across):
            continue
        if not series.mostly(NUMBERS) or _is_key(series):
            beside.append(series)
            continue
        spans = dated and any((found := dimension_in(text)) and found[0] in ("week", "quarter") for text in texts)
        if spans or any(
            has("total", text) or (at > last and (has("statistic", text) or has("percent", text))) for text in texts
        ):
            continue
        fixed = is_never_summed(series.name) or has("reading", series.name)
        (beside if fixed and at < last else amounts).append(series)
    return beside, amounts


def _sums_across(series: Series, across: list[Slot]) -> bool:
    rows = zip(series.cells[:SAMPLE], *(slot.series.cells for slot in across), strict=False)
    numbers = [[(amount_of(cell) or (0,))[0] for cell in row] for row in rows]
    return series.mostly(NUMBERS) and all(math.isclose(whole, sum(parts)) for whole, *parts in numbers)


def _less_minutes(text: str) -> str:
    """The "min" of "Downtime (min)" is no minimum."""
    name, unit = split_unit(text)
    return name if unit and has("statistic", unit) else text


def _is_key(series: Series) -> bool:
    name = series.name
    return (
        not name or ends_with("identifier", name) or any(is_word(kind, name) for kind in ("row_number", "date", "year"))
    )


def _axis_dates(cells: list[Raw], context: Context, language: Language) -> tuple[list[Raw], str]:
    """The dates in the order that they are written across, which is what gives them their years."""
    dates = read_dates(cells, implied_name("date", language), context, expected=True)
    monthly = dates.grain == "month" if dates else not any((stamp := stamp_of(cell)) and stamp.day for cell in cells)
    name = implied_name("month" if monthly else "date", language)
    if not dates or dates.doubt:
        return cells, name
    return [day and (day if dates.grain == "moment" else date.fromisoformat(day)) for day in dates.values], name


def _axis_name(axis: str, across: list[Slot], language: Language, keys: Mapping[str, str]) -> str:
    if axis.startswith(THING):
        word = axis.removeprefix(THING)
        return word if len(word) > 2 or not word.isascii() else implied_name("code", language)
    if axis == "code":
        return keys[plain(text_of(across[0].at[axis]))]
    shared = [text_of(level) for level in across[0].rest if all(level in slot.rest for slot in across)]
    if axis == "number" and shared:
        measured = split_unit(shared[0])[1] or has("summed", shared[0]) or has("reading", shared[0])
        if ends_with("identifier", shared[0]) or not measured:
            return shared[0]
    return implied_name(axis, language)


def _names_axis(text: str, names: dict[str, str]) -> bool:
    return text in names.values() or any(is_word(kind, text) for kind in ("day", "month", "year", "date", "identifier"))


def _measures_named(context: Context, figures: Series, beside: list[Series]) -> list[str]:
    """What the title, the sheet and the file say that the cells hold, the likeliest first."""
    names = [name for subject in context.subjects if (name := _without_kinds(measure_in(subject), beside))]
    if not figures.mostly(TEXTS):  # under "Packing line" the figures would be taken for the lines' numbers
        names = [name for name in names if not is_identifier(name, [1, 1])]
    return sorted(names, key=lambda name: not any(has(k, name) for k in ("measure", "summed", "reading", "duration")))


def _without_kinds(name: str, beside: list[Series]) -> str:
    """Less a label's values, where it lists them all: a question that names one of those means only its rows."""
    for series in beside:
        kinds = set(filter(None, map(text_of, series.cells[:SAMPLE])))
        if 1 < len(kinds) <= MOST_LISTED_KINDS:
            one = "|".join(map(re.escape, kinds))
            listing = f"(?:(?:{one}){pattern('between_kinds').pattern}){{{len(kinds)}}}"
            name = re.sub(listing, "", name, flags=re.IGNORECASE).strip() or name
    return name


def _value_header(
    levels: list[Raw], subjects: list[str], only: bool, context: Context, language: Language
) -> tuple[list[Raw], tuple[str, ...]]:
    """The header of the cells' own column, and its other names: as written, else from the title, sheet or file."""
    unit, written = context.unit, text_of(levels[0]).strip("()（）") if len(levels) == 1 else ""
    if is_unit(written) and not has("statistic", written):
        unit, levels = written, [] if only else [written]
    from_title = not levels
    if from_title:
        levels = [subjects[0] if subjects else implied_name("value", language)]
    elif subjects and is_word("side", written):
        levels = [subjects[0], *levels]
    elif len(levels) == 1 and (undated := subject_of(written)) and periods_in(written)[0]:  # "2026 hours"
        levels = [undated]
    header = header_of(levels)
    # The "meters" of a file named "Steam meters" is no unit where the title gives one.
    needs_unit = not header.unit or (from_title and header.name == header.written)
    if unit and needs_unit and not has("percent", header.name):
        levels = [*levels[:-1], f"{text_of(levels[-1])} ({unit})"]
    return levels, tuple(name for name in subjects if only and name != header.name)
