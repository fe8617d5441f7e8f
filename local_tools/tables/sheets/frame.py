"""A table's records as they were written, before their types are known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from local_tools.tables.sheets.cells import is_blank, kind_of, text_of
from local_tools.tables.sheets.grid import Raw

Item = TypeVar("Item")
SAMPLE = 400


def sample_of(values: Sequence[Item]) -> Sequence[Item]:
    return values[:: len(values) // SAMPLE + 1]


@dataclass(eq=False)
class Series:
    levels: list[Raw]  # its header, from the top
    cells: list[Raw]
    source: int | None = None  # its place in the grid
    repeated: bool = False  # each cell is copied to several rows, so a sum means nothing
    dates: bool = False  # known to hold dates, or parts of them
    label: bool = False
    aliases: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return text_of(self.levels[-1]) if self.levels else ""

    def mostly(self, kinds: str) -> bool:
        found = [kind_of(cell) for cell in sample_of(self.cells) if not is_blank(cell)]
        return sum(kind in kinds for kind in found) * 2 > len(found)

    def only(self, places: Sequence[int]) -> Series:
        return replace(self, cells=[self.cells[at] for at in places])


@dataclass
class Frame:
    columns: list[Series]
    rows: list[int]  # in the grid
    skipped: dict[str, list[int]] = field(default_factory=dict)  # rows, by reason
    ahead: list[str] = field(default_factory=list)  # periods across that nobody has filled in
    unequal: list[tuple[int, str, float, float]] = field(default_factory=list)  # row, column, as written, as summed
