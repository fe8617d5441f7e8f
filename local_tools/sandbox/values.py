"""What an earlier result is to a program."""

from __future__ import annotations

from typing import NamedTuple

from local_tools.answer import Answer, Cell, Status
from local_tools.language.normalise import fold
from local_tools.language.numerals import find_numbers

Value = float | str | list[dict[str, Cell]]


class Figure(NamedTuple):
    value: float
    unit: str | None  # "%" marks a fraction


def figure_in(answer: Answer) -> Figure | None:
    """The one number that an answer comes to: the only one in its one row, or the one that it shows large."""
    table = answer.table
    if answer.status is not Status.ANSWERED or table is None or len(table.rows) != 1 or table.total_rows:
        return None
    units = (*table.units, *[None] * len(table.columns))
    figures = {Figure(cell, unit) for cell, unit in zip(table.rows[0], units, strict=False) if _is_number(cell)}  # type: ignore[arg-type]
    if len(figures) > 1:
        figures = {figure for figure in figures if _is_shown(figure, answer.figure or "")}
    return figures.pop() if len(figures) == 1 else None


def value_of(answer: Answer) -> Value:
    """A number if it is one figure, else its rows as dictionaries, else its text."""
    if figure := figure_in(answer):
        return figure.value
    if answer.table is None:
        return answer.text
    return [dict(zip(answer.table.columns, row, strict=False)) for row in answer.table.rows]


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, int | float)


def _is_shown(figure: Figure, shown: str) -> bool:
    value = figure.value * 100 if figure.unit == "%" else figure.value
    return any(
        abs(number.value - value) <= 0.5001 * 10 ** -len(number.digits.partition(".")[2])
        for number in find_numbers(fold(shown))[:1]
    )
