"""Rows, columns and the like, written as nested calls."""

from __future__ import annotations

from typing import TypeVar

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QLayout, QLayoutItem, QScrollArea, QScroller, QWidget

from desktop_app.ui.look.theme import px

Part = TypeVar("Part", bound=QWidget)
Padding = int | tuple[int, int]  # the same all round, or sideways and upright
READING_WIDTH = 1040


class Box(QFrame):
    """A column of widgets, or a row."""

    def __init__(self, kind: str = "", *, gap: int = 12, pad: Padding = 0, across: bool = False) -> None:
        super().__init__()
        self.setProperty("kind", kind)
        self.line = QBoxLayout(QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom, self)
        sideways, upright = (px(pad), px(pad)) if isinstance(pad, int) else map(px, pad)
        self.line.setContentsMargins(sideways, upright, sideways, upright)
        self.line.setSpacing(px(gap))

    def add(self, widget: Part, stretch: int = 0) -> Part:
        self.line.addWidget(widget, stretch)
        return widget

    def fill(self, *widgets: QWidget | None) -> Box:
        for widget in widgets:
            if widget is not None:
                self.add(widget)
        return self

    def spring(self, stretch: int = 1) -> None:
        self.line.addStretch(stretch)

    def clear(self) -> None:
        while item := self.line.takeAt(0):
            if widget := item.widget():
                discard(widget)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def column(*widgets: QWidget | None, gap: int = 12, pad: Padding = 0, kind: str = "") -> Box:
    return Box(kind, gap=gap, pad=pad).fill(*widgets)


def row(*widgets: QWidget | None, grow: int | None = None, gap: int = 12, pad: Padding = 0, kind: str = "") -> Box:
    """The widget at `grow` takes the spare width. With none, they share it."""
    box = Box(kind, gap=gap, pad=pad, across=True)
    for position, widget in enumerate(widgets):
        if widget is not None:
            box.add(widget, int(grow in (None, position)))
    return box


def grid(*widgets: QWidget, columns: int = 2, gap: int = 12) -> QWidget:
    holder = QWidget()
    cells = QGridLayout(holder)
    cells.setContentsMargins(0, 0, 0, 0)
    cells.setSpacing(px(gap))
    for position, widget in enumerate(widgets):
        cells.addWidget(widget, *divmod(position, columns))
    for position in range(columns):
        cells.setColumnStretch(position, 1)
    return holder


def rule() -> Box:
    line = Box("rule")
    line.setFixedHeight(1)
    return line


def centred(content: QWidget, width: int = READING_WIDTH, pad: Padding = (24, 16), kind: str = "") -> Box:
    content.setMaximumWidth(px(width))
    box = Box(kind, gap=0, pad=pad, across=True)
    box.spring()
    box.add(content, 10_000)
    box.spring()
    return box


class Scroll(QScrollArea):
    """Scrolls up and down, by finger too."""

    def __init__(self, content: Box) -> None:
        super().__init__()
        self._content = content
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)
        QScroller.grabGesture(self.viewport(), QScroller.ScrollerGestureType.TouchGesture)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The scroll bar takes its room from the margin, so nothing shifts when it appears."""
        margins = self._content.line.contentsMargins()
        margins.setRight(max(0, margins.left() - self.width() + self.viewport().width()))
        self._content.line.setContentsMargins(margins)
        super().resizeEvent(event)

    def top_of(self, widget: QWidget) -> int:
        return widget.mapTo(self.widget(), QPoint()).y()

    def reveal(self, widget: QWidget, above: QWidget) -> None:
        """Scroll down to as much of `widget` as can be seen with `above` still in view."""
        bar, margin = self.verticalScrollBar(), px(16)
        whole = self.top_of(widget) + widget.height() + margin - self.viewport().height()
        bar.setSliderPosition(max(bar.value(), min(whole, self.top_of(above) - margin)))


def flow(*widgets: QWidget | None, gap: int = 8) -> QWidget:
    """A row that goes on to another line when it is full."""
    holder = QWidget()
    layout = _Flow(holder, px(gap))
    for widget in widgets:
        if widget is not None:
            layout.addWidget(widget)
    return holder


class _Flow(QLayout):
    def __init__(self, parent: QWidget, gap: int) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self._gap = gap

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem:
        return self._items.pop(index)

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(0, max((item.sizeHint().height() for item in self._items), default=0))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._places(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places, left, top, bottom = [], 0, 0, 0
        for item in self._items:
            if item.isEmpty():
                continue
            size = item.sizeHint().boundedTo(QSize(width, 1 << 20))
            if left and left + size.width() > width:
                left, top = 0, bottom + self._gap
            places.append((item, QRect(QPoint(left, top), size)))
            left, bottom = left + size.width() + self._gap, max(bottom, top + size.height())
        return places
