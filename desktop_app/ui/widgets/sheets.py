"""Small dialogs that lie over the screen, inside the window."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop_app.ui.look.theme import px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, Scroll, column, grid, row
from desktop_app.ui.widgets.controls import Action, Button, Field, Label, Tile

_TWO_COLUMNS_FROM = 6


class Sheet(Box):
    """Shades the screen behind it. Its `body` scrolls if it must."""

    closed = Signal()

    def __init__(self, title: str, *widgets: QWidget | None, width: int = 640) -> None:
        super().__init__("shade", pad=16)
        self.setAccessibleName(title)
        self._width = px(width)
        self.body = column(*widgets, pad=(4, 0))
        self.problem = Label("", "danger")
        self.problem.hide()
        self.footer = Box(across=True)
        self.footer.hide()
        close = Button(tr("Close"), self.closed.emit, "quiet", "close").wordless()
        self._panel = column(
            row(Label(title, "title"), close, grow=0, pad=(4, 0)),
            _Snug(self.body),
            column(self.problem, self.footer, pad=(4, 4), gap=8),
            pad=20,
            gap=10,
            kind="sheet",
        )
        self.line.addWidget(self._panel, 0, Qt.AlignmentFlag.AlignCenter)

    def offer(self, text: str, action: Action, kind: str = "primary") -> None:
        self.footer.show()
        self.footer.add(Button(text, action, kind), 1)

    def offer_aside(self, text: str, action: Action, kind: str = "plain") -> None:
        """Before the main button."""
        self.footer.line.insertWidget(0, Button(text, action, kind), 1)

    def then(self, action: Action) -> Action:
        """An action that first closes this."""

        def close_and_act() -> None:
            self.closed.emit()
            action()

        return close_and_act

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._panel.setFixedWidth(min(self._width, self.width() - px(32)))


class _Snug(Scroll):
    """As tall as what it holds, where there is room."""

    def sizeHint(self) -> QSize:
        content = self.widget()
        return QSize(self.width(), max(content.heightForWidth(self.width()), content.minimumSizeHint().height()))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()


def menu(title: str, options: Iterable[tuple[str, Action]], current: str | None = None) -> Sheet:
    sheet = Sheet(title)
    tiles = [Tile(text, sheet.then(action), end="check" if text == current else "") for text, action in options]
    sheet.body.add(grid(*tiles, columns=2 if len(tiles) >= _TWO_COLUMNS_FROM else 1, gap=8))
    return sheet


def confirmation(title: str, warning: str, verb: str, action: Action) -> Sheet:
    sheet = Sheet(title, Label(warning))
    sheet.offer(tr("Cancel"), sheet.closed.emit, "plain")
    sheet.offer(verb, sheet.then(action), "danger")
    return sheet


def form(title: str, fields: Iterable[Field], verb: str, submit: Callable[[Sheet], object], about: str = "") -> Sheet:
    """`submit` closes the sheet, or else says what is wrong in its `problem`."""
    sheet = Sheet(title, Label(about, "muted") if about else None)
    for field in fields:
        sheet.body.add(field.captioned())
        field.returnPressed.connect(partial(submit, sheet))
    sheet.offer(verb, partial(submit, sheet))
    return sheet
