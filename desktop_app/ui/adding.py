"""Adding folders, by picker or by drop, and an import's progress."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QProgressBar

from desktop_app.protocol import events, requests
from desktop_app.ui.desk import Desk
from desktop_app.ui.station import Station
from desktop_app.ui.translations import tr
from desktop_app.ui.unlocking import unlock
from desktop_app.ui.widgets import pickers
from desktop_app.ui.widgets.boxes import Box
from desktop_app.ui.widgets.controls import Label, shortened

Paths = Callable[[list[str]], object]


def pick_folder(desk: Desk, chosen: Paths) -> None:
    def pick() -> None:
        pickers.folder(desk.stage, tr("Choose a folder"), lambda path: chosen([path]))

    if desk.station.has_pin:
        unlock(desk, pick)
    else:
        pick()


def add_paths(desk: Desk, paths: list[str], restricted: bool | None = None) -> None:
    """The import belongs to the station, so it goes on whichever screen is open."""
    station, say = desk.station, desk.conversation.noticed.emit

    def added(library: events.LibraryState) -> None:
        station.take_progress(None)
        ready = sum(file.state == "ready" for file in library.files)
        if not library.files:
            say(tr("No spreadsheets or documents were found there."))
        elif ready == len(library.files):
            say(tr("Files ready: {ready}.").format(ready=ready))
        else:
            text = tr("Files ready: {ready}. Not read: {unread}. The reasons are under Manage, Files.")
            say(text.format(ready=ready, unread=len(library.files) - ready))

    def failed(failure: events.Failed) -> None:
        station.take_progress(None)
        say(failure.text)

    def add() -> None:
        station.take_progress(events.Progress(stage="reading"))
        request = requests.Add(paths=tuple(paths), restricted=restricted)
        station.engine.send(request, station, added, failed, station.take_progress)

    if station.has_pin and not station.is_unlocked:
        unlock(desk, add)
    else:
        add()


class DropZone(Box):
    def __init__(self, dropped: Paths) -> None:
        super().__init__()
        self._dropped = dropped
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_local_paths(event.mimeData())))
        self._light(event.isAccepted())

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._light(False)

    def dropEvent(self, event: QDropEvent) -> None:
        # Accepting the proposed action could be a move, which tells the file manager to delete the folder.
        event.setDropAction(event.dropAction().CopyAction)
        event.accept()
        self._light(False)
        self._dropped(_local_paths(event.mimeData()))

    def _light(self, lit: bool) -> None:
        self.setProperty("kind", "drop" if lit else "")
        self.style().polish(self)
        self.update()


def _local_paths(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


class ImportMeter(Box):
    """Takes no room while nothing is being read. It names files only to an administrator."""

    def __init__(self, station: Station, *, brief: bool = False) -> None:
        """A `brief` one goes as soon as every file can be asked about."""
        super().__init__(gap=6)
        self._station, self._brief = station, brief
        self._doing = self.add(Label("", "muted"))
        self._bar = self.add(QProgressBar(textVisible=False, maximum=1000))
        self._bar.setAccessibleName(tr("Reading files"))
        station.news_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        station, progress = self._station, self._station.progress
        if progress is None or (self._brief and progress.stage == "deepening"):
            self.hide()
            return
        part = progress.parts_done / progress.parts if progress.parts else 0
        if progress.stage == "deepening":
            words, share = [tr("Improving the search. You can already ask.")], part
        else:
            words, share = [tr("Reading files")], (progress.done + part) / (progress.total or 1)
            if progress.total:
                words.append(f"{min(progress.done + 1, progress.total)} / {progress.total}")
        if progress.file and station.is_unlocked:
            words.append(shortened(Path(progress.file).name, 50))
            if progress.parts:
                words.append(f"{part:.0%}")
        self._doing.setText(" · ".join(words))
        self._bar.setValue(round(1000 * min(1, share)))
        if self.parentWidget():
            self.show()
