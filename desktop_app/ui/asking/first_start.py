"""An empty library: the way from choosing a folder to a first answer."""

from __future__ import annotations

from functools import partial

from desktop_app.ui.adding import DropZone, ImportMeter, add_paths, pick_folder
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.unlocking import unlock
from desktop_app.ui.widgets.boxes import Box, Scroll, centred, column
from desktop_app.ui.widgets.controls import Label, Tile, logo


class FirstStart(DropZone):
    def __init__(self, desk: Desk) -> None:
        super().__init__(partial(add_paths, desk))
        self._desk = desk
        about = tr("It answers questions from your plant's spreadsheets and manuals. Nothing leaves this PC.")
        own = Tile(
            tr("Choose your plant's folder"),
            partial(pick_folder, desk, partial(add_paths, desk)),
            detail=tr("Or drop it here. Linehand only reads your files."),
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
        title = Label(tr("Welcome to Linehand"), "display", centre=True)
        content = Box(gap=16)
        content.spring(2)
        content.add(column(logo(80), title, Label(about, "muted", centre=True), gap=8, pad=(0, 12)))
        content.fill(own, sample, ImportMeter(desk.station)).spring(3)
        self.add(Scroll(centred(content, 800)))

    def _try_sample(self) -> None:
        switch = partial(self._desk.station.open_sample, True)
        if self._desk.station.has_pin:  # the sample's home has none, so it would be a way round it
            unlock(self._desk, switch)
        else:
            switch()
