"""What the catalogue says of a table's columns, worked out from their values. The values may come from anywhere."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from local_tools.tables.catalogue import MOST_LISTED_VALUES, Column, Role
from local_tools.tables.sheets.cells import is_unit
from local_tools.tables.sheets.roles import find_ratio, is_level
from local_tools.tables.sheets.summing import is_gauge
from local_tools.tables.sheets.words import ends_with, has, is_word, pattern

SAMPLE = 300
MOST_COUNTED = 20_000
LEAST_LOGGED_DAYS, MOST_LOGGED_DAYS = 20, 1100


class Tally:
    """Takes a column's values a run at a time, and keeps little."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.filled = 0
        self.times: Counter[Any] = Counter()
        self.ends: list[Any] = []
        self.sample: list[Any] = []

    def add(self, values: Sequence[Any]) -> None:
        self.filled += len(values) - values.count(None)
        if len(self.sample) < SAMPLE:
            self.sample += values[:: len(values) // SAMPLE + 1]
        if self.complete:
            self.times.update(values)
            self.times.pop(None, None)
        if self.column.role is not Role.LABEL and (known := [*set(values) - {None}, *self.ends]):
            self.ends = [min(known), max(known)]

    @property
    def complete(self) -> bool:
        """Whether `distinct` is exact. Past this, whoever holds the table counts them."""
        return len(self.times) <= MOST_COUNTED

    def profile(self) -> Column:
        listed = self.column.role is Role.LABEL and len(self.times) <= MOST_LISTED_VALUES
        values = tuple(value for value, _ in self.times.most_common()) if listed else ()
        low, high = [float(end) if self.column.role is Role.NUMBER else end for end in self.ends] or (None, None)
        return replace(self.column, values=values, distinct=len(self.times), filled=self.filled, low=low, high=high)


def related(columns: Sequence[Column], samples: Mapping[str, Sequence[Any]]) -> tuple[Column, ...]:
    """The columns with how they depend on each other. `samples` holds the same rows of each."""
    numbers = [column for column in columns if column.role is Role.NUMBER and not column.withheld]
    summed = {column.key: samples[column.key] for column in numbers if column.additive}
    units = next(filter(_gives_units, columns), None)
    changed = {}
    for column in numbers:
        facts: dict[str, Any] = {"level": column.additive and is_level(column.name, column.heading)}
        if not column.additive:
            facts["ratio_of"] = find_ratio(samples[column.key], summed)
        if units and not column.unit and not has("money", column.name) and _takes_row_unit(column, numbers):
            same = units.distinct == 1 and units.filled >= column.filled
            facts |= {"unit": str(units.values[0])} if same else {"unit_column": units.key}
            if units.values and all(is_gauge(str(unit)) for unit in units.values):
                facts["additive"] = False
        changed[column.key] = replace(column, **facts)
    return tuple(changed.get(column.key, column) for column in columns)


def _gives_units(column: Column) -> bool:
    """A column headed "Unit" may as well name a kiln or a department."""
    if column.role is not Role.LABEL or not column.filled or not is_word("unit", column.name):
        return False
    written = [str(value) for value in column.values]
    lettered = set(written) <= set("ABCD")
    units = [text for text in written if is_unit(text) or is_gauge(text) or pattern("unit_word").fullmatch(text)]
    return not lettered and len(units) * 2 > len(written)


def _takes_row_unit(column: Column, numbers: Sequence[Column]) -> bool:
    """Whether the unit that a row gives is this column's."""
    stock = has("level", column.name) or is_word("stock_limit", column.name)
    is_result = not any(other.additive for other in numbers) and any(has("bound", other.name) for other in numbers)
    is_amount = column.additive and not has("duration", column.name)
    return len(numbers) == 1 or stock or is_result or is_amount


def _is_stock_take(columns: Sequence[Column]) -> bool:
    """It holds what there is and no movements, so the day that a lot was made does not date its count."""
    amounts = [column for column in columns if column.additive and not has("money", column.name)]
    return bool(amounts) and all(is_level(column.name, column.heading) for column in amounts)


def _is_busy(dates: Column) -> bool:
    """Something is entered every few days, as in a log. What a register lists came in over years, or all at once."""
    try:
        first, last = (date.fromisoformat(str(end)[:10]) for end in (dates.low, dates.high))
    except ValueError:  # a server's dates may be missing, or no dates at all
        return False
    return LEAST_LOGGED_DAYS <= (last - first).days <= min(dates.filled * 3, MOST_LOGGED_DAYS)


def record_date(columns: Sequence[Column], titles: Sequence[str], rows: int) -> str | None:
    """The column that dates each record of a log. A master list's dates and a plan's only describe its rows."""
    shown = [column for column in columns if not is_word("row_number", column.name)]
    labels = [column for column in shown if column.role is Role.LABEL]
    dates = [column for column in shown if column.role is Role.DATE and column.filled]
    listing = any(has("register", title) for title in titles)
    keyed = bool(labels) and labels[0] is shown[0] and labels[0].distinct == rows

    def dates_records(column: Column) -> bool:
        name = f"{column.heading} {column.name}"
        if has("planned_date", name) or (_is_stock_take(shown) and has("origin_date", name)):
            return False
        if _is_busy(column) and any(other.additive for other in shown):
            return column.filled * 2 >= rows
        if has("lifetime_date", name):
            return column is shown[0] or not (listing or keyed)
        return column.filled * 2 >= rows and not (listing and keyed and has("acquired_date", name))

    candidates = [column for column in dates if dates_records(column)]
    renewed = any(has("planned_date", column.name) for column in dates) and keyed and listing
    plain = [column for column in candidates if is_word("day", column.name) or ends_with("day", column.name)]
    if renewed and not any(is_word("day", column.name) for column in plain):
        return None
    best = min(candidates, key=lambda c: (c.grain == "month", not is_word("day", c.name)), default=None)
    return best.key if best else None
