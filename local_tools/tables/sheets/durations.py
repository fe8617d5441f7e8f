"""A log of stoppages that gives only when each began and ended gets a column for how long it lasted."""

from __future__ import annotations

from datetime import datetime, timedelta

from local_tools.language.normalise import Language
from local_tools.language.units import unit_of
from local_tools.tables.catalogue import Role
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.parts import PartColumn, Value
from local_tools.tables.sheets.typed import Typed
from local_tools.tables.sheets.words import has, implied_name


def duration_between(columns: list[Typed], context: Context, language: Language) -> list[Typed]:
    timed = [typed for typed in columns if typed.column.role is Role.TIME or typed.column.grain == "moment"]
    names = [*context.subjects, *(typed.column.name for typed in columns)]
    if len(timed) != 2 or any(_is_duration(typed.column) for typed in columns):
        return []
    start, end = timed
    paired = (
        has("starting", start.column.name) and has("ending", end.column.name) and start.column.role is end.column.role
    )
    if not paired or start.column.doubt or end.column.doubt or not any(has("lasting", name) for name in names):
        return []
    minutes = list(map(_minutes, start.values, end.values))
    filled = len(minutes) - minutes.count(None)
    name = implied_name("duration", language)
    return [Typed(PartColumn(name=name, role=Role.NUMBER, unit="min", additive=True, filled=filled), minutes)]


def _is_duration(column: PartColumn) -> bool:
    unit = unit_of(column.unit or "")
    measured = (
        (unit is not None and unit.dimension == "time") or has("duration", column.name) or has("date", column.name)
    )
    return column.role is Role.NUMBER and measured


def _minutes(start: Value, end: Value) -> Value:
    if not isinstance(start, str) or not isinstance(end, str):
        return None
    dated = "-" in start
    first, last = (datetime.fromisoformat(moment if dated else f"2000-01-01 {moment}") for moment in (start, end))
    span = last - first if dated else (last - first) % timedelta(days=1)
    return round(span / timedelta(minutes=1), 4) if span >= timedelta() else None
