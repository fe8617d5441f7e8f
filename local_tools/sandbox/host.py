"""The functions that a program may call, which are its only way out of the sandbox."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from local_tools.answer import Answer, Chart, Series, Status
from local_tools.context import ToolContext
from local_tools.guards.toolbox import is_disabled
from local_tools.language import units
from local_tools.sandbox.values import Value, value_of

MOST_POINTS = 500


class Host:
    """Made for one run. It keeps the answers that the program read and the chart that it drew."""

    def __init__(self, ctx: ToolContext) -> None:
        self._ctx = ctx
        self._deadline = time.monotonic() + ctx.limits.python_seconds
        self.read: list[Answer] = []
        self.drawn: Chart | None = None

    def functions(self) -> dict[str, Callable[..., Any]]:
        return {
            function.__name__: partial(self._in_time, function) for function in (self.ask_tables, self.chart, convert)
        }

    def take(self, answer: Answer) -> Value:
        if answer.status is not Status.ANSWERED:
            raise ValueError(answer.text)
        if answer.table and answer.table.total_rows:
            raise ValueError(f"that result holds only the first of {answer.table.total_rows} rows, so ask for a total")
        if answer not in self.read:
            self.read.append(answer)
        return value_of(answer)

    def ask_tables(self, question: str) -> Value:
        from local_tools.tables.tools import ask_tables

        if is_disabled(self._ctx.library.people, "ask_tables"):
            raise ValueError("an administrator has disabled ask_tables")
        if not isinstance(question, str) or len(question) > self._ctx.limits.question_characters:
            raise ValueError("ask_tables takes one short question")
        return self.take(ask_tables(self._ctx, question))

    def chart(self, kind: Any, title: str, labels: Sequence[object], values: Sequence[float | None]) -> None:
        if kind not in ("bar", "line") or not 0 < len(labels) == len(values) <= MOST_POINTS:
            raise ValueError(f"chart takes 'bar' or 'line', a title, and up to {MOST_POINTS} labels, each with a value")
        title = str(title)[:200]
        series = Series(name=title, values=tuple(None if value is None else float(value) for value in values))
        self.drawn = Chart(kind=kind, title=title, labels=tuple(str(label)[:100] for label in labels), series=(series,))

    def _in_time(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        # Monty's own clock stands still while the host works.
        if self._ctx.stop.is_set() or time.monotonic() > self._deadline:
            raise TimeoutError
        return function(*arguments, **named)


def convert(value: float, source: str, target: str) -> float:
    return units.convert(value, _unit(source), _unit(target))


def _unit(text: str) -> units.Unit:
    if unit := units.unit_of(text[:100]):
        return unit
    raise ValueError(f"{text[:40]} is not a known unit")
