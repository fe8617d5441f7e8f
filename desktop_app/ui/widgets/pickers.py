"""The system's file pickers. They return at once, so the window goes on working behind them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, QStandardPaths, QUrl
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_app.ui.look.theme import px

Chosen = Callable[[str], object]
_MOUNTS = ("/media", "/run/media", "/mnt")  # where USB sticks and shares appear on Linux


def folder(parent: QWidget, title: str, chosen: Chosen) -> None:
    picker = QFileDialog(parent, title, _documents())
    picker.setOption(QFileDialog.Option.ShowDirsOnly)
    picker.setFileMode(QFileDialog.FileMode.Directory)
    _open(picker, chosen)


def existing_file(parent: QWidget, title: str, pattern: str, chosen: Chosen) -> None:
    picker = QFileDialog(parent, title, _documents(), pattern)
    picker.setFileMode(QFileDialog.FileMode.ExistingFile)
    _open(picker, chosen)


def new_file(parent: QWidget, title: str, suggested: str, chosen: Chosen) -> None:
    suffix = Path(suggested).suffix
    picker = QFileDialog(parent, title, str(Path(_documents(), suggested)), f"*{suffix}")
    picker.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    picker.setDefaultSuffix(suffix)
    _open(picker, chosen)


def _documents() -> str:
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return str(documents if documents.is_dir() else Path.home())


def _open(picker: QFileDialog, chosen: Chosen) -> None:
    # These shape Qt's own picker, which stands in where the system has none.
    picker.setViewMode(QFileDialog.ViewMode.List)
    places = (Path(_documents()), *filter(Path.is_dir, map(Path, _MOUNTS)), Path(Path.home().anchor))
    picker.setSidebarUrls([QUrl.fromLocalFile(place) for place in places])
    picker.resize(QSize(px(900), px(620)).boundedTo(picker.screen().availableSize()))
    picker.fileSelected.connect(chosen)
    picker.finished.connect(picker.deleteLater)
    picker.open()
