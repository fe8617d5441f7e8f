"""Rows that look like any record, yet sum others up: "Site" among the areas, "June" among the days."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

from local_tools.tables.sheets.cells import DATE, NUMBERS, TEXTS, amount_of, text_of
from local_tools.tables.sheets.frame import Series
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.stamps import stamp_of
from local_tools.tables.sheets.words import has

CHECKED_ROWS = 300
MOST_DAILY_ROWS = 20_000


def wholes_in(columns: list[Series]) -> set[int]:
    """Their places among the records."""
    numbers = [series for series in columns if series.mostly(NUMBERS)][:12]
    labels = [series for series in columns if series.mostly(TEXTS + DATE)][:4]
    found: set[int] = set()
    for series in labels if numbers else ():
        if series.mostly(DATE):
            found |= _months(series.cells, numbers)
            continue
        others = [other for other in labels if other is not series]
        for name in {cell for cell in series.cells[-CHECKED_ROWS:] if isinstance(cell, str)}:
            if has("whole", name) and _is_whole(name, series.cells, others, numbers):
                found.update(at for at, cell in enumerate(series.cells) if cell == name)
    return found


def _is_whole(name: str, cells: list[Raw], others: list[Series], numbers: list[Series]) -> bool:
    members: dict[tuple[Raw, ...], list[int]] = defaultdict(list)
    wholes = {}
    for at in range(len(cells))[-CHECKED_ROWS:]:
        key = tuple(series.cells[at] for series in others)
        if cells[at] == name:
            wholes[at] = key
        else:
            members[key].append(at)
    agreeing = [_agreeing(at, members[key], numbers) for at, key in wholes.items()]
    return sum(agreeing) > 1 and sum(map(bool, agreeing)) >= len(agreeing) * 0.8


def _months(cells: list[Raw], numbers: list[Series]) -> set[int]:
    texts = {cell for cell in cells if isinstance(cell, str)} if len(cells) <= MOST_DAILY_ROWS else set()
    months = {text for text in texts if (stamp := stamp_of(text_of(text))) and stamp.month and not stamp.day}
    found, start = set(), 0
    for at, cell in enumerate(cells if months else ()):
        if cell in months:
            if _agreeing(at, range(start, at), numbers):
                found.add(at)
            start = at + 1
    return found


def _agreeing(row: int, members: Sequence[int], numbers: list[Series]) -> int:
    """How many of the row's numbers are the sum of several members', if at least half are."""
    written = agreeing = 0
    for series in numbers:
        whole, *parts = ((amount_of(series.cells[at]) or (0,))[0] for at in (row, *members))
        written += bool(whole)
        agreeing += bool(whole) and sum(map(bool, parts)) > 1 and math.isclose(sum(parts), whole)
    return agreeing if agreeing * 2 >= written else 0
