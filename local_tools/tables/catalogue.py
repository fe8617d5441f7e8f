"""What the plant's tables hold and how they relate: all that planning a query may know."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

# Every stored row says where it came from, in these columns.
FILE_COLUMN, SHEET_COLUMN, ROW_COLUMN = "_file", "_sheet", "_row"
MOST_LISTED_VALUES = 3000


class Role(StrEnum):
    DATE = "date"  # ISO text: 2026-06-03 or 2026-06-03 14:30:00; a month is its first day
    TIME = "time"  # 14:30
    NUMBER = "number"  # a percentage is a fraction, with the unit "%"
    KINDS = "kinds"  # no stored column: a heading over columns that are kinds of one thing
    LABEL = "label"  # a name, category, code or remark; an identifier made of digits is stored as an integer


@dataclass(frozen=True)
class Column:
    key: str  # its name in SQL
    name: str  # the header as written, less its unit
    role: Role
    heading: str = ""  # the merged header above it, less its unit
    aliases: tuple[str, ...] = ()  # other headers for it, and a supervisor's words
    unit: str | None = None  # as written
    additive: bool = False  # whether a sum over rows means anything
    in_points: bool = False  # a percentage that the sheet writes as 12.4 and not as 0.124
    ratio_of: tuple[str, str] | None = None  # keys of the two columns that each row's value is the quotient of
    values: tuple[str | int, ...] = ()  # a label's distinct values, commonest first; none past MOST_LISTED_VALUES
    distinct: int = 0
    filled: int = 0  # rows that are not blank
    low: float | str | None = None  # the least and greatest number or date
    high: float | str | None = None
    grain: Literal["moment", "day", "month"] = "day"
    doubt: str | None = None  # a date as written, where day-first or month-first is unsettled
    withheld: bool = False  # pay, identity or phone numbers that an administrator has not released
    unread: int = 0  # cells that are blank only because they did not fit, such as words among numbers
    level: bool = False  # a stock or balance: it adds up over things on one date, never over dates
    unit_column: str | None = None  # key of the label that gives each row's own unit, where those differ
    total: float | None = None  # of an additive column on a server, so that planning need not ask for it


@dataclass(frozen=True)
class Conflict:
    """Two files that disagree about the same rows. Those rows are left out until a supervisor picks one file."""

    files: tuple[str, ...]
    first_day: str | None
    last_day: str | None
    example: str  # one record, as each file has it


@dataclass(frozen=True)
class TableFile:
    id: int  # the value of FILE_COLUMN
    name: str
    path: str


@dataclass(frozen=True)
class Table:
    key: str  # its name in SQL
    name: str  # what a person would call it
    titles: tuple[str, ...]  # file names less their suffixes, sheet names and title lines
    files: tuple[TableFile, ...]
    columns: tuple[Column, ...]
    rows: int
    date: str | None = None  # key of the column that dates each record; none in a master list
    conflicts: tuple[Conflict, ...] = ()
    server: str | None = None  # the connection that holds it, if the library does not
    summary: bool = False  # a sheet that sums up others, so a table of the records themselves answers better

    def column(self, key: str) -> Column:
        return {column.key: column for column in self.columns}[key]


@dataclass(frozen=True)
class Join:
    """Each row of `table` has at most one row of `master`."""

    table: str
    column: str
    master: str
    master_column: str


@dataclass(frozen=True, eq=False)
class Catalogue:
    """One moment's tables. A change to the library makes a new catalogue, so identity serves as a cache key."""

    tables: tuple[Table, ...] = ()
    joins: tuple[Join, ...] = ()

    def table(self, key: str) -> Table:
        return {table.key: table for table in self.tables}[key]
