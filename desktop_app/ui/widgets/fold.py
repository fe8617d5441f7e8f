"""Content that unfolds at a tap."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from desktop_app.ui.widgets.boxes import Box, Scroll
from desktop_app.ui.widgets.controls import Button

_LAID_OUT_MS = 30


class Fold(Box):
    """Shows what `make` builds while its button is down."""

    def __init__(self, text: str, make: Callable[[], QWidget], kind: str = "quiet") -> None:
        super().__init__()
        self._make = make
        self.button = Button(text, self.toggle, kind, "down")
        self.button.setCheckable(True)
        self.hide()

    def toggle(self) -> None:
        self.clear()
        if self.button.isChecked():
            self.add(self._make())
        self.setVisible(self.button.isChecked())
        self.button.relabel(self.button.accessibleName(), "up" if self.button.isChecked() else "down")
        if self.button.isChecked():
            QTimer.singleShot(_LAID_OUT_MS, self, self._come_into_view)

    def _come_into_view(self) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, Scroll):
            area = area.parentWidget()
        if isinstance(area, Scroll):
            area.reveal(self, above=self.button)
