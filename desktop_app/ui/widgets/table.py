"""A table that sorts when a heading is tapped."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest

from PySide6.QtCore import (
    QAbstractTableModel,
    QCollator,
    QEvent,
    QLocale,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QScroller, QTableView

from desktop_app.ui.look.theme import TOUCH, colour, px, text_px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.numbers import writer
from local_tools.answer import Cell, ResultTable

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_TOP = QModelIndex()
_ROWS_MEASURED = 30
_WIDEST_COLUMN = 420


class _Rows(QAbstractTableModel):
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
        self.numeric = [any(isinstance(cell, int | float) for cell in cells[:_ROWS_MEASURED]) for cells in columns]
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


class Table(QTableView):
    """`choose` is told of a row that is tapped, by its place before any sorting. Space sorts by the current column."""

    def __init__(self, name: str, choose: Callable[[int], object] | None = None, empty: str = "") -> None:
        super().__init__()
        self.rows, self._choose, self._empty = _Rows(self), choose, empty
        self._most_rows: int | None = None
        self._widths: list[int] = []
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setAccessibleDescription(tr("Space sorts by the current column."))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._row_height = max(px(48), text_px(34))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self._row_height)
        headings = self.horizontalHeader()
        headings.setFixedHeight(max(px(TOUCH), self._row_height))
        headings.setHighlightSections(False)
        headings.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        headings.sectionClicked.connect(self.rows.turn)
        QScroller.grabGesture(self.viewport(), QScroller.ScrollerGestureType.TouchGesture)
        if choose:
            self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
            self.clicked.connect(self._chosen)

    def show_table(self, table: ResultTable, inks: Sequence[str] = ()) -> Table:
        """`inks` names each row's colour."""
        place = self.verticalScrollBar().value()
        self.rows.show(table, inks)
        self._widths = []
        self._fit_columns()
        self.verticalScrollBar().setValue(place)
        return self

    def show_rows(self, columns: Sequence[str], rows: Sequence[tuple[Cell, ...]], inks: Sequence[str] = ()) -> Table:
        return self.show_table(ResultTable.model_construct(columns=tuple(columns), rows=tuple(rows)), inks)

    def fit_rows(self, most: int) -> Table:
        """Be just tall enough for this many rows, and leave scrolling up and down to the page."""
        self._most_rows = most
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        QScroller.ungrabGesture(self.viewport())
        self._fit_columns()
        return self

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:  # the window's font comes only once the table is placed in it
            self._widths = []
            self._fit_columns()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.rows.columnCount() and not self.rows.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("muted"))
                painter.drawText(self.viewport().rect(), Align.AlignCenter, self._empty)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._most_rows is None or event.angleDelta().x():
            super().wheelEvent(event)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.key() == Qt.Key.Key_Space and current.isValid():
            column = current.column()
            self.rows.turn(column)
            self.setCurrentIndex(self.rows.index(0, column))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and current.isValid():
            self._chosen(current)
        else:
            super().keyPressEvent(event)

    def _chosen(self, index: QModelIndex) -> None:
        if self._choose:
            self._choose(self.rows.order[index.row()])

    def _fit_columns(self) -> None:
        if not self.rows.columnCount():
            return
        self._widths = self._widths or [self._natural_width(column) for column in range(self.rows.columnCount())]
        room, widths = self.viewport().width(), list(self._widths)
        if self._choose and sum(widths) > room:  # its rows open in full, so the longest may be cut short
            widest = widths.index(max(widths))
            widths[widest] = max(px(200), widths[widest] - sum(widths) + room)
        spare = max(0, room - sum(widths))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + (spare + column) // len(widths))
        if self._most_rows is not None:
            bar = self.horizontalScrollBar().sizeHint().height() if sum(widths) > room else 0
            rows = min(self._most_rows, self.rows.rowCount()) * self._row_height
            self.setFixedHeight(self.horizontalHeader().height() + rows + bar + 2 * self.frameWidth())

    def _natural_width(self, column: int) -> int:
        measure, count = self.fontMetrics().horizontalAdvance, self.rows.rowCount()
        sampled = range(0, count, max(1, count // _ROWS_MEASURED))
        widest = max((measure(self.rows.text(row, column)[:80]) for row in sampled), default=0)
        heading = measure(self.rows.headings[column][:80] + " ↓") * 1.08
        return min(text_px(_WIDEST_COLUMN), round(max(widest, heading))) + px(34)
