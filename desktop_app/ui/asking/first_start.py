"""An empty library: the way from choosing a folder to a first answer."""

from __future__ import annotations

from functools import partial

from desktop_app.ui.admin.adding import DropZone, ImportMeter, add_paths, pick_folder
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.unlocking import unlock
from desktop_app.ui.widgets.boxes import Box, column
from desktop_app.ui.widgets.controls import Label, Tile, logo


class FirstStart(Box):
    def __init__(self, desk: Desk) -> None:
        super().__init__(gap=18)
        self._desk = desk
        about = tr("It answers questions from your plant's spreadsheets and manuals. Nothing leaves this PC.")
        own = Tile(
            tr("Choose your plant's folder"),
            partial(pick_folder, desk, self._add),
            detail=tr("Or drop it here. Its files are only read, and answers follow them as they change."),
            icon="folder",
            end="right",
            kind="choice",
            styles=("title", "muted"),
        )
        sample = Tile(
            tr("Try the sample plant"),
            self._try_sample,
            detail=tr("An invented bicycle factory, kept apart from your own files."),
            icon="book",
            end="right",
            styles=("title", "muted"),
        )
        self.spring(2)
        title = Label(tr("Welcome to Linehand"), "display", centre=True)
        self.add(column(logo(72), title, Label(about, "muted", centre=True), gap=4))
        self.add(DropZone(self._add)).fill(own)
        self.fill(sample, ImportMeter(desk.station))
        self.spring(3)

    def _add(self, paths: list[str]) -> None:
        add_paths(self._desk, paths)

    def _try_sample(self) -> None:
        switch = partial(self._desk.station.open_sample, True)
        if self._desk.station.has_pin:  # the sample's home has none, so it would be a way round it
            unlock(self._desk, switch)
        else:
            switch()
