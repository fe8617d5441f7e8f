"""The system's file pickers. They return at once, so the window goes on working behind them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

Chosen = Callable[[str], object]


def folder(parent: QWidget, title: str, chosen: Chosen) -> None:
    picker = QFileDialog(parent, title)
    picker.setFileMode(QFileDialog.FileMode.Directory)
    _open(picker, chosen)


def existing_file(parent: QWidget, title: str, pattern: str, chosen: Chosen) -> None:
    picker = QFileDialog(parent, title, "", pattern)
    picker.setFileMode(QFileDialog.FileMode.ExistingFile)
    _open(picker, chosen)


def new_file(parent: QWidget, title: str, suggested: str, chosen: Chosen) -> None:
    suffix = Path(suggested).suffix
    picker = QFileDialog(parent, title, suggested, f"*{suffix}")
    picker.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    picker.setDefaultSuffix(suffix)
    _open(picker, chosen)


def _open(picker: QFileDialog, chosen: Chosen) -> None:
    picker.fileSelected.connect(chosen)
    picker.finished.connect(picker.deleteLater)
    picker.open()
