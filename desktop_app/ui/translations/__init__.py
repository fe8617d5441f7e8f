"""The window's own words. English is in the source, and Chinese in `zh_CN.ts`."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

Language = Literal["en", "zh"]
CHINESE = Path(__file__).with_name("zh_CN.qm")


def tr(text: str) -> str:
    return QCoreApplication.translate("", text)


def system_language() -> Language:
    return "zh" if QLocale.system().language() == QLocale.Language.Chinese else "en"


def use_language(language: Language) -> None:
    for translator in _chinese():
        QCoreApplication.removeTranslator(translator)
        if language == "zh":
            QCoreApplication.installTranslator(translator)


@cache
def _chinese() -> tuple[QTranslator, ...]:
    ours, qts = QTranslator(), QTranslator()
    ours.load(str(CHINESE))
    qts.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return ours, qts
