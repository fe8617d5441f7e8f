"""The colours and the scale in force, and the style sheet made from them."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

PALETTES = tomllib.loads(Path(__file__).with_name("palettes.toml").read_text(encoding="utf-8"))
TOUCH = 52  # the least side of anything that is tapped
_UNSCALED_SCREEN = QSize(1536, 864)


@dataclass(frozen=True)
class Theme:
    palette: str = "light"
    scale: float = 1
    text_scale: float = 1

    @classmethod
    def fitting(cls, screen: QSize, name: str, text_scale: float) -> Theme:
        """A large screen is read from further away, so everything on it is larger."""
        if name == "system":
            name = "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
        scale = min(screen.width() / _UNSCALED_SCREEN.width(), screen.height() / _UNSCALED_SCREEN.height())
        return cls(name, max(1, round(scale, 2)), text_scale)


_theme = Theme()


def px(size: float) -> int:
    return round(size * _theme.scale)


def text_px(size: float) -> int:
    return px(size * _theme.text_scale)


def colour(name: str) -> QColor:
    return QColor(PALETTES[_theme.palette][name])


def series_colour(index: int) -> QColor:
    colours = PALETTES[_theme.palette]["series"]
    return QColor(colours[index % len(colours)])


def apply(theme: Theme, window: QWidget) -> None:
    global _theme
    _theme = theme
    sheet = Template(Path(__file__).with_name("window.qss").read_text(encoding="utf-8"))
    QApplication.setPalette(QPalette(colour("surface"), colour("ground")))  # for Qt's own file picker
    window.setStyleSheet(re.sub(r"(font-size: )?(\d+)px", _scaled, sheet.substitute(PALETTES[theme.palette])))


def _scaled(size: re.Match[str]) -> str:
    return f"{size[1]}{text_px(int(size[2]))}px" if size[1] else f"{px(int(size[2]))}px"
