"""Where a label says what each row's number measures, makes every such measure a column."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.sheets.cells import NUMBERS, TEXTS, is_blank, kind_of, text_of
from local_tools.tables.sheets.frame import Frame, Series
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.headers import header_of, split_unit
from local_tools.tables.sheets.words import ends_with, has, is_word, plain

MOST_MEASURES = 40


def pivoted(frame: Frame) -> Frame:
    """For a frame that was wide: its first columns are repeated labels, and its last the cells' own."""
    values = [series for series in frame.columns if series.source is not None and not series.repeated]
    units = next((series for series in frame.columns if series.repeated and is_word("unit", series.name)), None)
    words = [series for series in frame.columns if series.repeated and series is not units and series.mostly(TEXTS)]
    item = next(
        (series for series in reversed(words) if _lists_measures(series, units) or _lists_fields(series, values)), None
    )
    if item is None:
        return frame
    items = [plain(text_of(cell)) for cell in item.cells]
    keys = [s for s in frame.columns if s not in (item, units, *values) and not (s.repeated and _describes(s, items))]
    places: dict[tuple[Raw, ...], int] = {}
    rows: dict[str, dict[int, int]] = {}  # for each measure, the row that holds it for each place
    for row, name in enumerate(items):
        place = places.setdefault(tuple(series.cells[row] for series in keys), row)
        if rows.setdefault(name, {}).setdefault(place, row) != row:
            return frame
    kept = list(places.values())
    columns = [series.only(kept) for series in keys]
    for series in columns:
        if is_word("group", series.name) and item.name and not has("item", item.name):
            series.levels = item.levels  # the corner of a list on its side names the things across
    for held in sorted(rows.values(), key=lambda held: min(frame.rows[row] for row in held.values())):
        first = min(held.values())
        unit = text_of(units.cells[first]) if units and not is_blank(units.cells[first]) else None
        for series in values:
            cells = [series.cells[held[place]] if place in held else None for place in kept]
            columns.append(Series(_levels(text_of(item.cells[first]), unit, series, len(values) == 1), cells))
    return replace(frame, columns=columns, rows=[frame.rows[row] for row in kept])


def _describes(series: Series, items: list[str]) -> bool:
    """Whether a column belongs to the measure, as its standard or its group does, rather than to the record."""
    pairs = set(zip(items, series.cells, strict=True))
    follows = len(pairs) == len(set(items)) and len(set(series.cells)) > 1
    numbers = series.mostly(NUMBERS) and not ends_with("identifier", series.name)
    return follows or numbers or has("remark", series.name) or is_word("row_number", series.name)


def _levels(name: str, unit: str | None, values: Series, only: bool) -> list[Raw]:
    shared = header_of(values.levels)
    unit = unit or (None if has("percent", name) else shared.unit)
    name = f"{name} ({unit})" if unit and not split_unit(name)[1] else name
    if not only:
        return [name, shared.name]
    return [shared.name, name] if is_word("side", split_unit(name)[0]) and not is_word("item", shared.name) else [name]


def _lists_fields(series: Series, values: list[Series]) -> bool:
    """Whether some rows were all words and others all numbers, as in a list of records turned on its side."""
    kinds: dict[Raw, set[bool]] = {}
    for item, cell in zip(series.cells, values[0].cells, strict=True) if len(values) == 1 else ():
        if not is_blank(cell):
            kinds.setdefault(item, set()).add(kind_of(cell) in NUMBERS)
    even = all(len(found) == 1 for found in kinds.values()) and len(series.cells) >= len(kinds) * 2
    return even and len(kinds) <= MOST_MEASURES and len(set(map(frozenset, kinds.values()))) > 1


def _lists_measures(series: Series, units: Series | None) -> bool:
    items, name = {text_of(cell) for cell in series.cells}, series.name
    if not 1 < len(items) <= MOST_MEASURES or "" in items or has("fault", name):
        return False
    measured = sum(has("measure", item) or has("reading", item) for item in items)
    if len(written := {split_unit(item)[1] for item in items}) == len(items) > 2 and None not in written:
        return True  # each has a unit of its own, so they cannot be added
    if not (not name or has("item", name) or is_word("date", name) or "\\" in name):
        return measured == len(items) and not ends_with("identifier", name)
    own = {text_of(cell) for cell in units.cells} if units else {split_unit(item)[1] or "" for item in items}
    return measured >= len(items) * 0.6 or (len(own - {""}) > 1 and len(items) <= 12)
