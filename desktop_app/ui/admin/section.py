"""What the administrator's sections have in common."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import TOUCH, px
from desktop_app.ui.widgets.boxes import Box, Scroll, column, row
from desktop_app.ui.widgets.controls import Button, Label


class Section(Box):
    def __init__(self, desk: Desk, title: str, about: str, *buttons: Button | None) -> None:
        super().__init__(gap=12, pad=(24, 12))
        self.desk = desk
        self.setAccessibleName(title)
        head = row(Label(title, "title"), *buttons, grow=0, gap=8)
        head.setMinimumHeight(px(TOUCH))
        self.add(column(head, Label(about, "small"), gap=2))


class Listing(Scroll):
    """A scrolling list that is filled afresh each time."""

    def __init__(self) -> None:
        super().__init__(Box(gap=8))

    def show_all(self, widgets: list[QWidget]) -> None:
        self._content.clear()
        self._content.fill(*widgets)
        self._content.spring()


def heading(text: str) -> Box:
    return column(Label(text, "heading"), pad=(0, 4))
