"""A column whose role and values are known."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from local_tools.tables.sheets.parts import PartColumn, Value


@dataclass(eq=False)
class Typed:
    column: PartColumn
    values: list[Value]
    unread: list[tuple[int, str]] = field(default_factory=list)  # cells that do not fit, by place in the column
    marks_unsure: str | None = None  # a number such as 1.250 that nothing else in its table explains
    guessed: bool = False  # it is summed, though nothing in its header says that it is an amount
    repeated: bool = False  # each cell was copied to several rows

    def amend(self, **facts: Any) -> None:
        self.column = self.column.model_copy(update=facts)
