"""A server's table as the catalogue has it, and the SELECT that makes the one look like the other."""

from __future__ import annotations

from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from local_tools.answer import Frozen
from local_tools.tables.catalogue import Table

Sql = sa.ColumnElement[Any]
Storage = Literal[
    "whole",
    "real",
    "single",  # a float of four bytes, whose 0.1 is not a double's
    "money",
    "flag",
    "span",
    "text",
    "other",  # an enumeration or a UUID
    "date",
    "clock",
    "digits",  # a number kept as text
    "iso",  # a date kept as text: 2026-06-03 14:30:00
    "loose",  # 2026/06/03 or 2026-06-03T14:30:00
    "compact",  # 20260603
]
NUMBER = r"^ *-?[0-9]+([.][0-9]+)? *$"
REAL_DATES = "1901-01-01", "2200-01-01"  # outside these, a date stands for "none"


class Source(Frozen):
    """How one column is read."""

    name: str  # on the server
    storage: Storage
    number: bool = False
    points: bool = False  # a percentage kept as 96.5
    blanks: bool = False  # some dates stand for "none"
    unread: str | None = None  # a cell that should be a number or a date and is not
    unique: bool = False  # a key, so no two of its values are spellings of one
    spelling: dict[str, str | None] = Field(default_factory=dict)  # the usual spelling of each stray one


class Served(Frozen):
    table: Table
    place: tuple[str | None, str]  # its schema and name
    sources: dict[str, Source]  # by column key
    foreign_keys: tuple[tuple[str, str | None, str, str], ...] = ()  # own column; the master's schema, name and column
    check_at: float = 0  # when it is next compared with the server, in seconds of the epoch
    survey_at: float = 0
    checked_day: str = ""

    def raw(self) -> sa.TableClause:
        schema, name = self.place
        return sa.table(name, *(sa.column(source.name) for source in self.sources.values()), schema=schema)

    def view(self, dialect: str) -> sa.Select[Any]:
        """A column that needs no change stays bare, so that the server's indexes still serve."""
        table = self.raw()
        cells = (cell_of(table.c[source.name], source, dialect).label(key) for key, source in self.sources.items())
        return sa.select(*cells).select_from(table)


def cell_of(raw: Sql, source: Source, dialect: str) -> Sql:
    if source.number:
        number = _number(raw, source.storage, dialect)
        return number / sa.literal_column("100", sa.Double) if source.points else number
    if source.storage in ("date", "iso", "loose", "compact"):
        day = _date(raw, source.storage, dialect)
        first, last = (sa.literal_column(f"'{edge}'", sa.String) for edge in REAL_DATES)
        return sa.case((day.between(first, last), day)) if source.blanks else day
    if source.storage == "clock":
        return sa.func.substring(as_text(raw), 1, 5)
    label = as_text(raw) if source.storage == "other" else _flag(raw) if source.storage == "flag" else raw
    return sa.case(source.spelling, value=label, else_=label) if source.spelling else label


def as_text(cell: Sql) -> Sql:
    return sa.cast(cell, sa.Unicode)


def _flag(raw: Sql) -> Sql:
    return sa.cast(raw, sa.Integer)


def _number(raw: Sql, storage: Storage, dialect: str) -> Sql:
    """A double, as in the library: integers would overflow, and divide without a remainder."""
    if storage == "digits":
        if dialect == "mssql":
            return sa.try_cast(sa.func.nullif(raw, ""), sa.Double)
        return sa.case((as_text(raw).regexp_match(NUMBER), sa.cast(raw, sa.Double)))
    if dialect == "sqlite":  # any cell may hold anything
        return sa.case((sa.func.typeof(raw).in_(("integer", "real")), sa.cast(raw, sa.Double)))
    if storage == "span":
        return sa.cast(sa.extract("epoch", raw), sa.Double) / sa.literal_column("60", sa.Double)
    between = {"single": as_text(raw), "money": sa.cast(raw, sa.Numeric(19, 4)), "flag": _flag(raw)}
    return sa.cast(between.get(storage, raw), sa.Double)


def _date(raw: Sql, storage: Storage, dialect: str) -> Sql:
    if storage == "loose":
        return sa.func.replace(sa.func.replace(raw, "/", "-"), "T", " ")
    if storage == "compact":
        year, month, day = (sa.func.substring(as_text(raw), *at, type_=sa.String) for at in ((1, 4), (5, 2), (7, 2)))
        return year + "-" + month + "-" + day
    if storage == "date" and dialect == "mssql":
        from sqlalchemy.dialects.mssql import DATETIME2

        # The older types would be written out as "Jun 3 2026".
        return sa.cast(raw, DATETIME2(precision=0))  # type: ignore[no-untyped-call]
    return raw
