"""A table that sorts when a heading is tapped."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QScroller, QTableView, QVBoxLayout, QWidget

from desktop_app.ui.look.icons import picture
from desktop_app.ui.look.theme import TOUCH, colour, px, series_colour, text_px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.sorted_rows import ROWS_MEASURED, SortedRows
from local_tools.answer import Cell, ResultTable

_WIDEST_COLUMN, _NARROWEST_CUT = 420, 190
_MOST_SPARE = 150  # for each column of figures, so that a figure stays near its name
_ARROW_ROOM = 36


class Table(QTableView):
    """`choose` is told of a row that is tapped, by its place before any sorting. `empty` stands in for no rows."""

    def __init__(self, name: str, choose: Callable[[int], object] | None = None, empty: QWidget | None = None) -> None:
        super().__init__()
        self.rows, self._choose, self._empty = SortedRows(self), choose, empty
        self._most_rows: int | None = None
        self._widths: list[int] = []
        self.stressed: Sequence[int] = ()  # columns to draw the eye to
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setAccessibleDescription(tr("Space sorts by the current column."))
        self.setShowGrid(False)
        self.setWordWrap(bool(choose))
        self.setAlternatingRowColors(not choose)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._row_height = max(px(48), text_px(64 if choose else 34))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self._row_height)
        headings = self.horizontalHeader()
        headings.setFixedHeight(max(px(TOUCH), text_px(34)))
        headings.setHighlightSections(False)
        headings.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        headings.sectionClicked.connect(self.rows.turn)
        QScroller.grabGesture(self.viewport(), QScroller.ScrollerGestureType.TouchGesture)
        if choose:
            self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
            self.clicked.connect(self._chosen)
        if empty:
            QVBoxLayout(self).addWidget(empty, 0, Qt.AlignmentFlag.AlignVCenter)
            empty.hide()

    def show_table(self, table: ResultTable, inks: Sequence[str] = ()) -> Table:
        """`inks` names each row's colour."""
        place = self.verticalScrollBar().value()
        self.rows.show(table, inks)
        if self._empty:
            self._empty.setHidden(bool(table.rows))
            self.horizontalHeader().setHidden(not table.rows)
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
        with QPainter(self.viewport()) as painter:
            if self._choose:
                self._rule_rows(painter)
            tint, foot = series_colour(0), self._row_height * self.rows.rowCount()
            tint.setAlphaF(0.16)
            for column in self.stressed:
                painter.fillRect(self.columnViewportPosition(column), 0, self.columnWidth(column), foot, tint)

    def _rule_rows(self, painter: QPainter) -> None:
        """With an arrow on each, since they open."""
        right, arrow, first = self.viewport().width(), picture("right", "edge"), max(0, self.rowAt(0))
        painter.setPen(colour("line"))
        for row in range(first, min(self.rows.rowCount(), first + self.height() // self._row_height + 2)):
            bottom = self.rowViewportPosition(row) + self._row_height - 1
            painter.drawLine(0, bottom, right, bottom)
            painter.drawPixmap(right - px(_ARROW_ROOM), bottom - (self._row_height + px(24)) // 2, arrow)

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
            self.clearSelection()
            self._choose(self.rows.order[index.row()])

    def _fit_columns(self) -> None:
        if not self.rows.columnCount():
            return
        self._widths = self._widths or [self._natural_width(column) for column in range(self.rows.columnCount())]
        room, widths = self.viewport().width() - px(_ARROW_ROOM if self._choose else 0), list(self._widths)
        if self._choose:  # its cells wrap and its rows open in full, so the longest give way
            most = max(widths)
            while sum(min(width, most) for width in widths) > room and most > px(_NARROWEST_CUT):
                most -= 4
            widths = [min(width, most) for width in widths]
        else:
            self.setMaximumWidth(sum(widths) + px(_MOST_SPARE) * len(widths))
        spare = max(0, room - sum(widths))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + (spare + column) // len(widths))
        if self._most_rows is not None:
            bar = self.horizontalScrollBar().sizeHint().height() if sum(widths) > room else 0
            rows = min(self._most_rows, self.rows.rowCount()) * self._row_height
            self.setFixedHeight(self.horizontalHeader().height() + rows + bar + 2 * self.frameWidth())

    def _natural_width(self, column: int) -> int:
        measure, count = self.fontMetrics().horizontalAdvance, self.rows.rowCount()
        sampled = range(0, count, max(1, count // ROWS_MEASURED))
        widest = max((measure(self.rows.text(row, column)[:80]) for row in sampled), default=0)
        heading = measure(self.rows.headings[column][:80] + " ↓") * 1.02
        return min(text_px(_WIDEST_COLUMN), round(max(widest, heading))) + px(38)
