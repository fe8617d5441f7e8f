"""Settles day-first or month-first from a table's other columns: last done + interval = next due."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from itertools import combinations
from typing import Literal

from local_tools.tables.sheets.frame import SAMPLE
from local_tools.tables.sheets.parts import UNSETTLED, Value

Column = Sequence[Value]


def settled(day: str, swap: bool) -> str:
    if not day.startswith(UNSETTLED):
        return day
    return f"{day[1:5]}-{day[9:11]}-{day[6:8]}{day[11:]}" if swap else day[1:]


def order_by_intervals(dates: Sequence[Column], numbers: Sequence[Column]) -> Literal["", "day", "month"]:
    """The only order in which a column of days or weeks is the gap between two of the dates."""
    for first, second in combinations(dates[:6], 2):
        pairs = list(enumerate(zip(first[:SAMPLE], second[:SAMPLE], strict=True)))
        rows = {at: (str(a), str(b)) for at, (a, b) in pairs if a and b and UNSETTLED in f"{a}{b}"}
        gaps = [{at: _gap(*days, swap) for at, days in rows.items()} for swap in (False, True)]
        for column in numbers[:20]:
            day, month = (
                max(sum(column[at] == days / length for at, days in gap.items()) for length in (1, 7)) for gap in gaps
            )
            if max(day, month) >= len(rows) * 0.8 and min(day, month) * 2 < max(day, month):
                return "day" if day > month else "month"
    return ""


def _gap(first: str, second: str, swap: bool) -> int:
    start, end = (date.fromisoformat(settled(day, swap)[:10]) for day in (first, second))
    return abs((end - start).days)
