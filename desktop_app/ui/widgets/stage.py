"""Shows one page at a time, with sheets and brief messages over it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractSlider, QApplication, QLineEdit, QScrollArea, QWidget
from shiboken6 import isValid

from desktop_app.ui.look.theme import px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, discard, row
from desktop_app.ui.widgets.controls import Button, Label, shortened
from desktop_app.ui.widgets.sheets import Sheet

_READING_MS, _READING_MS_PER_CHARACTER = 3000, 60


class Page(Box):
    """A whole screen, under a bar that leads back."""

    closed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__(gap=0)
        self.setAccessibleName(title)
        back = Button(tr("Back"), self.closed.emit, icon="back")
        self.bar = self.add(row(back, Label(shortened(title, 70), "title"), grow=1, gap=16, pad=(20, 8), kind="bar"))


class Stage(Box):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(gap=0)
        self.strips = self.add(Box(gap=0))
        self.pages: list[QWidget] = []
        self.sheets: list[Sheet] = []
        self._focus_before: dict[QWidget, QWidget | None] = {}
        self.message = Label("", "toast", centre=True)
        self.message.setParent(self)
        self.message.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.message.hide()
        self._fade = QTimer(self, singleShot=True)
        self._fade.timeout.connect(self.message.hide)

    @property
    def top(self) -> QWidget:
        return (self.sheets or self.pages)[-1]

    def open(self, layer: QWidget) -> None:
        self._focus_before[layer] = QApplication.focusWidget()
        if isinstance(layer, Sheet):
            self.sheets.append(layer)
            layer.setParent(self)
            layer.setGeometry(self.rect())
        else:
            while self.sheets:
                self.dismiss(self.sheets[-1])
            if self.pages:
                self.pages[-1].hide()
            self.pages.append(self.add(layer, 1))
        if isinstance(layer, Sheet | Page):
            layer.closed.connect(partial(self.dismiss, layer))
        layer.show()
        self.focus_top()
        self.changed.emit()

    def dismiss(self, layer: QWidget) -> None:
        if layer not in self._focus_before:
            return
        before = self._focus_before.pop(layer)
        self.sheets = [sheet for sheet in self.sheets if sheet is not layer]
        self.pages = [page for page in self.pages if page is not layer]
        discard(layer)
        self.pages[-1].show()
        if before and isValid(before) and before.isVisible() and self.top.isAncestorOf(before):
            before.setFocus()
        else:
            self.focus_top()
        self.changed.emit()

    def back(self) -> bool:
        """Whether there was anything to close."""
        if closable := isinstance(top := self.top, Sheet | Page):
            top.closed.emit()
        return closable

    def unwind(self) -> None:
        """Go back to the first page."""
        for layer in reversed([*self.pages[1:], *self.sheets]):
            self.dismiss(layer)

    def tell(self, text: str) -> None:
        self.message.setText(shortened(text, 400))
        self.message.ensurePolished()
        natural = self.message.fontMetrics().horizontalAdvance(self.message.text()) + px(64)
        width = min(natural, px(760), self.width() - px(32))
        height = self.message.heightForWidth(width)
        self.message.setGeometry((self.width() - width) // 2, self.height() - height - px(124), width, height)
        self.message.show()
        self.message.raise_()
        announce(self.message)
        self._fade.start(_READING_MS + _READING_MS_PER_CHARACTER * len(self.message.text()))

    def focus_top(self) -> None:
        """Typing goes to the first field. With none, no button is singled out until Tab is pressed."""
        fields = (widget for widget in _in_reading_order(self.top) if isinstance(widget, QLineEdit))
        next(fields, self.top).setFocus()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab follows the layout, whatever order the widgets were made in, and stays inside a sheet."""
        current = QApplication.focusWidget()
        if current and not current.isVisible():  # Qt is moving on from a widget that has just been hidden
            self.focus_top()
            return True
        order = [
            widget
            for widget in _in_reading_order(self.sheets[-1] if self.sheets else self)
            if widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        ][:: 1 if forwards else -1]
        if order:
            chosen = order[(order.index(current) + 1) % len(order) if current in order else 0]
            chosen.setFocus(Qt.FocusReason.TabFocusReason)
            for area in self._scroll_areas():
                if area.isAncestorOf(chosen):
                    area.ensureWidgetVisible(chosen)
        return True

    def turn_page(self, forwards: bool) -> None:
        step = QAbstractSlider.SliderAction
        for area in self._scroll_areas()[-1:]:
            area.verticalScrollBar().triggerAction(step.SliderPageStepAdd if forwards else step.SliderPageStepSub)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for sheet in self.sheets:
            sheet.setGeometry(self.rect())

    def _scroll_areas(self) -> list[QScrollArea]:
        return [widget for widget in _in_reading_order(self.top) if isinstance(widget, QScrollArea)]


def announce(widget: QWidget) -> None:
    """Have a screen reader read this out."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleEvent(widget, QAccessible.Event.Alert))


def _in_reading_order(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    if isinstance(widget, QScrollArea):
        yield from _in_reading_order(widget.widget())
    elif layout := widget.layout():
        for position in range(layout.count()):
            if (item := layout.itemAt(position)) and (child := item.widget()) and child.isVisibleTo(widget):
                yield from _in_reading_order(child)
