"""What the columns across a wide table stand for: dates, lines, shifts, hours or codes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from local_tools.tables.sheets.cells import DATE, NUMBERS, TEXTS, text_of
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.frame import Series
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.headers import split_unit
from local_tools.tables.sheets.stamps import clock_of, spelt, stamp_of, year_of
from local_tools.tables.sheets.titles import periods_in
from local_tools.tables.sheets.words import (
    dimension_headed,
    dimension_in,
    ends_with,
    finder,
    has,
    is_weekday,
    is_word,
    pattern,
    plain,
)

THING, CODE = "thing ", "-"  # how an axis of numbered things is keyed, before the word that they share


@dataclass(eq=False)
class Slot:
    """One column: where it lies on each axis, and what is left of its header."""

    series: Series
    at: dict[str, Raw] = field(default_factory=dict)
    rest: list[Raw] = field(default_factory=list)

    def add_date(self, cell: Raw) -> None:
        outer, inner = stamp_of(self.at.get("date")), stamp_of(cell)
        if outer and inner and not inner.year and not inner.order:
            cell = spelt(outer.year, inner.month or outer.month, inner.day)
        self.at["date"] = cell


def axes_of(columns: list[Series], context: Context, keys: Mapping[str, str]) -> tuple[list[str], list[Slot]]:
    """The axes that run across, and the columns that lie on all of them.

    `keys` gives the header under which each code is listed on another sheet.
    """
    slots = [_slot(series, keys) for series in columns]
    _letters_under_dimension(slots)
    _day_as_shift(slots)
    _hours_as_shifts(slots)
    _repeated_readings(slots)
    _places_of_one_reading(slots, context)
    _things_alike(slots)
    _date_bare_numbers(slots, context)
    spread = Counter(axis for axis, _ in {pair for slot in slots for pair in slot.at.items()})
    axes = [axis for axis in dict.fromkeys(axis for slot in slots for axis in slot.at) if spread[axis] > 1]
    main = "date" if "date" in axes else max(axes, key=spread.__getitem__, default="")
    across = [slot for slot in slots if main in slot.at]
    # A total of the shifts under each date lies on one axis only.
    parts = [slot for slot in across if not any(is_word("total", text_of(level)) for level in slot.rest[-1:])]
    axes = [axis for axis in axes if all(axis in slot.at for slot in parts)]
    across = [slot for slot in across if all(axis in slot.at for axis in axes)]
    for slot in across:
        slot.rest += [value for axis, value in slot.at.items() if axis not in axes and axis != "year"]
    return (axes, across) if len(across) > 1 else ([], [])


def _slot(series: Series, keys: Mapping[str, str]) -> Slot:
    slot = Slot(series)
    for level in series.levels:
        if not _place_in_time(slot, level) and not _place_by_name(slot, text_of(level), keys):
            slot.rest.append(level)
    if "date" in slot.at or "number" in slot.at:
        for redundant in ("weekday", "week", "quarter"):
            slot.at.pop(redundant, None)
    elif "weekday" in slot.at and not pattern("weekday").fullmatch(text_of(slot.at["weekday"])):
        slot.rest.append(slot.at.pop("weekday"))  # S and M are sizes too
    if "date" in slot.at and (year := year_of(slot.at.pop("year", None))):
        stamp = stamp_of(slot.at["date"])
        if stamp and not stamp.year and not stamp.order:
            slot.at["date"] = spelt(year, stamp.month, stamp.day)
    return slot


def _place_in_time(slot: Slot, level: Raw) -> bool:
    text = text_of(level)
    if year := year_of(level):
        slot.at["year"] = year
    elif found := pattern("numbered").fullmatch(text):
        slot.at["number"] = int(found[1])
    elif stamp_of(level) or (isinstance(level, float) and stamp_of(text)):
        slot.add_date(level)
    elif clock_of(level) or pattern("hours").fullmatch(text):
        slot.at["time"] = level
    elif is_weekday(text):
        slot.at["weekday"] = text
    else:
        return False
    return True


def _place_by_name(slot: Slot, text: str, keys: Mapping[str, str]) -> bool:
    """A header such as "Line 2", "Line 2 output" or "March output"."""
    named = dimension_in(text)
    if named and named[1][0] == text and not split_unit(text)[1]:
        slot.at[named[0]] = text
        return True
    if slot.series.mostly(TEXTS + DATE):
        return False
    if named and named[1][0] != text:
        rest = _bare(text.replace(named[1][0], " "))
        measured = split_unit(text)[1] or any(has(kind, rest) for kind in ("measure", "summed", "reading"))
        slot.at[named[0]] = named[1][0] if measured else text
        slot.rest += [rest] if measured and rest else []
        return True
    if plain(text) in keys and any(map(str.isdigit, text)):
        slot.at["code"] = text
        return True
    periods, rest = periods_in(text)
    if len(periods) == 1 and periods[0].month and _bare(rest):
        slot.add_date(spelt(*periods[0][:3]))
        slot.rest.append(_bare(rest))
        return True
    return False


def _bare(text: str) -> str:
    return " ".join(re.sub(r"[(（]\s*[)）]", " ", text).split()).strip(" -_/")


def _letters_under_dimension(slots: list[Slot]) -> None:
    """A, B and C under "Shift" are shifts."""
    for slot in slots:
        heading, letter = map(text_of, [*slot.series.levels, None, None][:2])
        dimension = dimension_headed(heading)
        lettered = len(letter) == 1 and letter.isalpha() and slot.series.mostly(NUMBERS)
        if dimension and lettered and is_word(f"dimensions.{dimension}.headers", heading):
            slot.at, slot.rest = {dimension: letter}, slot.series.levels[2:]


def _day_as_shift(slots: list[Slot]) -> None:
    """Beside "Night", "Day" is a shift."""
    if any("shift" in slot.at for slot in slots):
        for slot in slots[1:]:
            named = [level for level in slot.rest if is_word("other_shift", text_of(level))]
            if named and "shift" not in slot.at and slot.series.mostly(NUMBERS):
                slot.at["shift"] = named[-1]
                slot.rest.remove(named[-1])


def _hours_as_shifts(slots: list[Slot]) -> None:
    """6-2, 2-10 and 10-6 go round the clock, as dates do not."""
    spans = [
        (slot, level, found)
        for slot in slots
        for level in slot.series.levels
        if (found := pattern("shift_hours").fullmatch(text_of(level)))
    ]
    starts, ends = ({int(found[side]) for _, _, found in spans} for side in (1, 2))
    if starts == ends and 1 < len(starts) <= 3 and all(found[1] != found[2] for _, _, found in spans):
        for slot, level, _ in spans:
            other = _slot(replace(slot.series, levels=[one for one in slot.series.levels if one != level]), {})
            slot.at, slot.rest = other.at | {"shift": level}, other.rest


def _repeated_readings(slots: list[Slot]) -> None:
    """Sample 1 to Sample 5 under "Thickness" are five thicknesses."""
    headed = [slot for slot in slots if len(slot.rest) == 2 and not slot.at and slot.series.mostly(NUMBERS)]
    stems = {slot: _stem_of(text_of(slot.rest[1])) for slot in headed}
    repeats = [slot for slot in headed if is_word("repeat", stems[slot]) and not has("summed", text_of(slot.rest[0]))]
    if len({slot.rest[1] for slot in repeats}) > 1 and len({stems[slot] for slot in repeats}) == 1:
        for slot in repeats:
            slot.at[THING + stems[slot]] = slot.rest.pop()


def _places_of_one_reading(slots: list[Slot], context: Context) -> None:
    """Under a title of temperatures, "Store 1", "Store 2" and "Dock" are all where one was taken."""
    figures = [slot for slot in slots if slot.series.mostly(NUMBERS) and not has("whole_date", slot.series.name)]
    figures = [slot for slot in figures if not is_word("day", slot.series.name)]
    names = [slot.series.name for slot in figures if len(slot.rest) == 1 and not slot.at]
    if len(names) < max(2, len(figures)) or not context.unit or not any(has("reading", s) for s in context.subjects):
        return
    said = ("measure", "summed", "reading", "total", "statistic", "limit", "identifier")
    is_bare = not any(split_unit(name)[1] or any(ends_with(kind, name) for kind in said) for name in names)
    if is_bare and len(set(map(_stem_of, names))) > 1:
        for slot in figures:
            slot.at["location"] = slot.rest.pop()


def _things_alike(slots: list[Slot]) -> None:
    """Columns, or groups of the same columns, for "Kiln 1" and "Kiln 2", for P-01 and S-02, or for each workshop."""
    kinds: dict[str, list[Slot]] = {}
    for slot in slots:
        text = text_of(slot.rest[0]) if slot.rest and not slot.at and slot.series.mostly(NUMBERS) else ""
        if kind := _kind_of_thing(text, grouped=len(slot.rest) > 1):
            kinds.setdefault(kind, []).append(slot)
    for kind, alike in kinds.items():
        beneath: dict[Raw, list[Raw]] = {}
        for slot in alike:
            beneath.setdefault(slot.rest[0], []).extend(slot.rest[1:])
        same = len({tuple(levels) for levels in beneath.values()}) == 1
        named = kind != CODE or any(beneath.values())
        if same and len(beneath) >= (2 if (named and has("thing", kind)) or any(beneath.values()) else 3):
            for slot in alike:
                slot.at[THING + kind] = slot.rest.pop(0)


def _kind_of_thing(text: str, grouped: bool) -> str | None:
    if not text or _names_figure(text):
        return None
    if pattern("code").fullmatch(text):
        return CODE
    if stem := _stem_of(text):
        return stem
    place = [found[0] for found in finder("place").finditer(text) if found.end() == len(text) and found.start()]
    return place[0] if place and grouped else None


def _names_figure(text: str) -> bool:
    return bool(split_unit(text)[1]) or any(has(kind, text) for kind in ("measure", "summed", "reading", "total"))


def _stem_of(text: str) -> str:
    """The "Kiln" of "Kiln 2"."""
    found = pattern("stem").fullmatch(text)
    return (found[1] or found[2]).strip() if found else ""


def _date_bare_numbers(slots: list[Slot], context: Context) -> None:
    """1 to 31 are days under a month, and 1 to 12 months under a year, unless their heading says otherwise."""
    numbered = [(slot, number) for slot in slots if isinstance(number := slot.at.get("number"), int)]
    highest = max((number for _, number in numbered), default=0)
    if not 0 < highest <= 31:
        return
    corner_month = slots[0].at.pop("date", None) if not slots[0].series.mostly(NUMBERS) else None
    corner = " ".join(text_of(level) for slot in slots[:3] if not slot.at for level in slot.rest)
    heading = " ".join(
        {text_of(slot.rest[0]) for slot, _ in numbered if slot.rest and slot.rest[0] == slot.series.levels[0]}
    )
    free = not any(slot.series.mostly(DATE) for slot in slots if not slot.at) and not ends_with("identifier", heading)
    like_days = highest > 12 or has("day", corner) or not heading
    by_day = has("day", heading) or (free and like_days)
    by_year = all("year" in slot.at for slot, _ in numbered) or (context.period.year and free and highest == 12)
    months_down = highest > 12 and any(is_word("month", slot.series.name) for slot in slots)
    for slot, number in numbered:
        if corner_month:
            slot.at["date"] = corner_month
        if months_down:
            slot.at["day"] = number
        elif "date" in slot.at or (
            by_day and context.period.month and not has("month", heading.lower().replace("of month", ""))
        ):
            slot.add_date(spelt(None, None, number))
        elif highest <= 12 and (has("month", heading) or by_year):
            slot.at["date"] = spelt(year_of(slot.at.pop("year", None)), number, None)
        else:
            continue
        del slot.at["number"]
