"""A sheet's cells, whatever format they came from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import islice, zip_longest
from typing import NamedTuple

from local_tools.library.shelf import Progress, Unreadable

Raw = str | int | float | date | time | timedelta | None
MOST_CELLS = 40_000_000
MOST_COLUMNS = 1500
_BATCH = 5000
_MOST_SHARED = 100_000


class Merge(NamedTuple):
    """Its corners, both included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    name: str
    columns: list[list[Raw]]
    merges: list[Merge] = field(default_factory=list)
    hidden: bool = False
    semicolons: bool = False  # as where the comma is the decimal mark
    row_numbers: Sequence[int] = range(1, MOST_CELLS)  # as the spreadsheet shows them
    shows_percent: Callable[[int, int], bool | None] = lambda row, column: None  # None where the format cannot tell

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def columns_of(rows: Iterable[Sequence[Raw]], progress: Progress = lambda done, parts: None) -> list[list[Raw]]:
    """Rows turned into columns. Equal cells share one object, which is what lets a million rows fit in memory."""
    columns: list[list[Raw]] = []
    shared: list[dict[Raw, Raw]] = []
    height, remaining = 0, iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        width = max(len(columns), *map(len, batch))
        if width > MOST_COLUMNS or width * (height + len(batch)) > MOST_CELLS:
            raise Unreadable("too_large", f"more than {MOST_CELLS:,} cells or {MOST_COLUMNS:,} columns in a sheet")
        for _ in range(width - len(columns)):
            columns.append([None] * height)
            shared.append({})
        for column, seen, cells in zip_longest(columns, shared, zip_longest(*batch), fillvalue=(None,) * len(batch)):
            _extend(column, seen, cells)  # type: ignore[arg-type]
        height += len(batch)
        progress(0, 1)
    return columns


def _extend(column: list[Raw], seen: dict[Raw, Raw], cells: Sequence[Raw]) -> None:
    if bool in set(map(type, cells)):  # True would otherwise pass for 1
        cells = [str(cell).upper() if isinstance(cell, bool) else cell for cell in cells]
    if not seen or len(seen) > _MOST_SHARED:
        seen.clear()
        seen[""] = None
    column.extend(map(seen.setdefault, cells, cells))
