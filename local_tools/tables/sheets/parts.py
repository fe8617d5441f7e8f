"""A part is one table of one sheet, as the reader hands it to the store."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from local_tools.answer import Frozen
from local_tools.tables.catalogue import Role

Value = str | int | float | None
Grain = Literal["moment", "day", "month"]
VERSION = 4  # raise it when files must be read again
MANIFEST, ROWS = "tables.json", "tables.jsonl"
CHUNK_ROWS = 20_000
MOST_SPELLINGS = 50_000
UNSETTLED = "?"  # before a date read day first that could as well be month first


class PartColumn(Frozen):
    name: str
    role: Role
    heading: str = ""
    aliases: tuple[str, ...] = ()
    unit: str | None = None
    additive: bool = False
    in_points: bool = False
    grain: Grain = "day"
    order: Literal["", "day", "month"] = ""  # which the dates that can tell put first
    doubt: str | None = None
    private: bool = False
    filled: int = 0
    unread: int = 0
    size: float = 0  # of a typical number
    low: str | None = None  # of dates
    high: str | None = None
    spellings: dict[str, int] = Field(default_factory=dict)  # how often each label is written


class Facet(Frozen):
    """What a title or a name says of every row. Unless it is firm, it only serves to tell parts apart."""

    key: str
    name: str
    value: str
    firm: bool = False


class Period(Frozen):
    """The month or day that a sheet is for, should its rows have no dates of their own."""

    start: str
    monthly: bool = False
    firm: bool = False  # it is plainly a report on that period, not a list that was printed then
    order: Literal["", "day", "month", "either"] = ""


class Part(Frozen):
    sheet: str
    hidden: bool = False
    subjects: tuple[str, ...] = ()  # what it is about, the best name first
    titles: tuple[str, ...] = ()
    period: Period | None = None
    facets: tuple[Facet, ...] = ()
    columns: tuple[PartColumn, ...]
    rows: int

    @property
    def chunks(self) -> int:
        """Lines of ROWS, each a list of columns that starts with the sheet's row numbers."""
        return -(-self.rows // CHUNK_ROWS)
