"""Unrounded results and other values, written for reading."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable
from datetime import date, datetime

from desktop_app.ui.translations import tr
from local_tools.answer import Cell

_EXACT_DECIMALS = 4  # a value this short was typed or measured, so none of it is rounded away
_MOST_DECIMALS = 12


def writer(values: Iterable[Cell], unit: str | None) -> Callable[[Cell], str]:
    """Writes each of these values with the same number of decimals, so that a column lines up."""
    factor, suffix = (100, "%") if unit == "%" else (1, "")
    numbers = [value * factor for value in values if isinstance(value, float) and math.isfinite(value)]
    decimals = max(map(_decimals, numbers), default=0)

    def write(value: Cell) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        # A whole number with no unit may be a year or a part's number, which takes no commas.
        return f"{value * factor:{',' if unit or numbers else ''}.{decimals}f}{suffix}"

    return write


def moment(at: datetime | None) -> str:
    if at is None:
        return ""
    days = {0: tr("Today"), 1: tr("Yesterday")}
    return f"{days.get((date.today() - at.date()).days, at.date())} {at:%H:%M}"


def spelled_out(value: object) -> str:
    """Exactly, whatever it is."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _decimals(number: float) -> int:
    for decimals in range(_EXACT_DECIMALS + 1):
        if math.isclose(round(number, decimals), number, rel_tol=1e-12):
            return decimals
    return min(_MOST_DECIMALS, max(2, 2 - math.floor(math.log10(abs(number)))))
