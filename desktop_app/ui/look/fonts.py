"""A font that has both Latin and Chinese."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication

_PREFERRED = ("Noto Sans CJK SC", "Source Han Sans SC", "Microsoft YaHei UI", "PingFang SC", "WenQuanYi Micro Hei")


def use_installed_font() -> bool:
    """Whether the machine has one. Asking for it by name also keeps Japanese shapes out of Chinese text."""
    chinese = QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)
    if preferred := [family for family in _PREFERRED if family in chinese]:
        QApplication.setFont(QFont(preferred[0]))
    elif chinese:
        QApplication.setFont(QFont([QApplication.font().family(), chinese[0]]))
    return bool(chinese)


def fit_punctuation(language: str) -> None:
    """A Chinese font draws quotation marks as wide as a character, which leaves holes in English."""
    font = QApplication.font()
    font.setFeature(QFont.Tag("pwid"), int(language == "en"))
    QApplication.setFont(font)


def use_font_file(path: Path) -> bool:
    return path.is_file() and QFontDatabase.addApplicationFont(str(path)) >= 0 and use_installed_font()
