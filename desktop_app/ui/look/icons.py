"""Line icons, drawn in the theme's colours."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from desktop_app.ui.look.theme import colour, px

LOGO = Path(__file__).with_name("linehand.svg")
_PATHS = tomllib.loads(Path(__file__).with_name("icons.toml").read_text(encoding="utf-8"))
_SVG = (
    '<svg viewBox="0 0 24 24"><path d="{}" fill="none" stroke="{}" stroke-width="2"'
    ' stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


def picture(name: str, ink: str = "muted", size: int = 24, gap: int = 0) -> QPixmap:
    """`gap` is room on its right, which a button does not leave before its text."""
    return _drawn(name, colour(ink).name(), px(size), px(gap), QGuiApplication.primaryScreen().devicePixelRatio())


@cache
def _drawn(name: str, ink: str, side: int, gap: int, density: float) -> QPixmap:
    drawn = QPixmap(round((side + gap) * density), round(side * density))
    drawn.setDevicePixelRatio(density)
    drawn.fill(Qt.GlobalColor.transparent)
    with QPainter(drawn) as painter:
        QSvgRenderer(_SVG.format(_PATHS[name], ink).encode()).render(painter, QRectF(0, 0, side, side))
    return drawn
