"""A table's rows as Qt shows them: written for reading, in the order asked for."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import (
    QAbstractTableModel,
    QCollator,
    QLocale,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)

from desktop_app.ui.look.theme import colour
from desktop_app.ui.widgets.numbers import writer
from local_tools.answer import ResultTable

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_TOP = QModelIndex()
ROWS_MEASURED = 30


class SortedRows(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sorted_by: tuple[int, bool] | None = None  # the column, and whether it descends
        self.show(ResultTable(columns=(), rows=()), ())

    def show(self, table: ResultTable, inks: Sequence[str]) -> None:
        self.beginResetModel()
        self.table, self.inks = table, inks
        units = [unit for _, unit in zip_longest(table.columns, table.units)]
        columns = [[cells[position] for cells in table.rows] for position in range(len(table.columns))]
        self.headings = [
            name if unit in (None, "", "%") or f"({unit})" in name else f"{name} ({unit})"
            for name, unit in zip(table.columns, units, strict=True)
        ]
        self.writers = list(map(writer, columns, units))
        self.numeric = [any(isinstance(cell, int | float) for cell in cells[:ROWS_MEASURED]) for cells in columns]
        self.order = self._ordered()
        self.endResetModel()

    def turn(self, column: int) -> None:
        """Numbers sort from the greatest at first, and words from the start of the alphabet."""
        again = self.sorted_by and self.sorted_by[0] == column
        self.sorted_by = column, not self.sorted_by[1] if self.sorted_by and again else self.numeric[column]
        self.beginResetModel()
        self.order = self._ordered()
        self.endResetModel()

    def _ordered(self) -> list[int]:
        if self.sorted_by is None or self.sorted_by[0] >= len(self.headings):
            return list(range(len(self.table.rows)))
        column, descending = self.sorted_by
        cells = [cells[column] for cells in self.table.rows]
        collator = QCollator(QLocale("zh_CN"))  # by pinyin, and with Line 2 before Line 10
        collator.setNumericMode(True)
        words = sorted({cell for cell in cells if isinstance(cell, str)}, key=collator.sortKey)
        rank = {word: position for position, word in enumerate(words)}
        sign = -1 if descending else 1
        keys = {
            position: (1, sign * rank[cell]) if isinstance(cell, str) else (0, sign * cell)
            for position, cell in enumerate(cells)
            if cell is not None
        }
        blank = [position for position, cell in enumerate(cells) if cell is None]
        return sorted(keys, key=keys.__getitem__) + blank

    def text(self, row: int, column: int) -> str:
        return " ".join(self.writers[column](self.table.rows[self.order[row]][column]).split())

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role in (_DISPLAY, _SPOKEN):
            return self.text(index.row(), index.column())
        if role == _ALIGNMENT:
            return _RIGHT if self.numeric[index.column()] else _LEFT
        if role == _INK and self.inks:
            return colour(self.inks[self.order[index.row()]])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == _DISPLAY:
            arrows: dict[tuple[int, bool] | None, str] = {(section, True): " ↓", (section, False): " ↑"}
            return self.headings[section] + arrows.get(self.sorted_by, "")
        return (_RIGHT if self.numeric[section] else _LEFT) if role == _ALIGNMENT else None


# Qt asks for each cell's every role at each repaint, so these are looked up once.
_DISPLAY, _SPOKEN = Role.DisplayRole.value, Role.AccessibleTextRole.value
_ALIGNMENT, _INK = Role.TextAlignmentRole.value, Role.ForegroundRole.value
_LEFT, _RIGHT = Align.AlignLeft | Align.AlignVCenter, Align.AlignRight | Align.AlignVCenter
