"""What a tool gives back, and what the worker is shown."""

from __future__ import annotations

from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]
Cell = str | int | float | None
Box = tuple[float, float, float, float]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Status(StrEnum):
    ANSWERED = "answered"
    CLARIFY = "clarify"
    NOT_FOUND = "not_found"
    ERROR = "error"


class ToolCall(Frozen):
    tool: str
    arguments: Json


class Source(Frozen):
    """A file behind an answer, and the way to the place in it."""

    file: str
    page: int | None = None
    path: str | None = None
    boxes: tuple[Box, ...] = ()  # on the page, in points from its top left corner
    revision: str | None = None
    rows: ToolCall | None = None  # lists the sheet's rows that made the figure


class ResultTable(Frozen):
    """Unrounded results. A share is a fraction, a day is 2026-06-03 and a month 2026-06."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    # By column. "%" marks a fraction to show as a percentage, and "％" a figure that already is one.
    units: tuple[str | None, ...] = ()
    total_rows: int | None = None  # set when `rows` is only the start of the result


class Series(Frozen):
    name: str
    values: tuple[float | None, ...]
    marked: tuple[int, ...] = ()  # positions to draw attention to


class Chart(Frozen):
    """A description for the window to draw. A Pareto chart's second series is the running share."""

    kind: Literal["bar", "line", "pareto"]
    title: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]
    unit: str | None = None
    limits: dict[str, float] = {}  # named level lines


class Choice(Frozen):
    """A button: tapping it asks `ask`."""

    label: str
    ask: str
    teaches: tuple[str, str] | None = None  # a word and its meaning, should the plant want it remembered


class Chip(Frozen):
    """One thing that was understood, and what it can be changed to."""

    kind: Literal["measure", "period", "filter", "group", "subject"]
    label: str
    choices: tuple[Choice, ...] = ()


class Answer(Frozen):
    status: Status
    text: str
    figure: str | None = None  # the key value with its unit, to show large
    table: ResultTable | None = None
    chart: Chart | None = None
    sources: tuple[Source, ...] = ()
    chips: tuple[Chip, ...] = ()
    choices: tuple[Choice, ...] = ()
    notes: tuple[str, ...] = ()  # cautions, which `text` states too
    brief: str | None = None  # what to say aloud, where `text` is too long for that
    remainder: str | None = None  # the rest of a procedure too long to quote in `text`
    crop: str | None = None  # the scan that a value was read from, as base64 PNG
    explanation: str | None = None  # the chat model's own words, beneath a quotation
