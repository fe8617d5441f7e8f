"""Backups of what people made, and packs of the library for other stations."""

from __future__ import annotations

from datetime import date
from functools import partial
from typing import Literal

from desktop_app.protocol import events, requests
from desktop_app.ui.adding import ImportMeter
from desktop_app.ui.admin.section import Listing, Section, heading
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets import pickers
from desktop_app.ui.widgets.controls import Field, Tile
from desktop_app.ui.widgets.sheets import Sheet, confirmation, form

Kind = Literal["backup", "restore", "export_pack", "import_pack"]


class Archives(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, tr("Backup"), tr("Keep a copy off this PC, or set up another station like this one."))
        stage, today = desk.stage, date.today()

        def saving(title: str, detail: str, kind: Kind, name: str) -> Tile:
            pick = partial(pickers.new_file, stage, title, name, partial(self._offer_passphrase, title, kind))
            return Tile(title, pick, detail=detail, icon="export", end="right", styles=("strong", "small"))

        def loading(title: str, detail: str, chosen: pickers.Chosen, pattern: str = "*") -> Tile:
            pick = partial(pickers.existing_file, stage, title, pattern, chosen)
            return Tile(title, pick, detail=detail, icon="folder", end="right", styles=("strong", "small"))

        self.add(ImportMeter(desk.station))
        self.add(Listing(), 1).show_all(
            [
                heading(tr("This station")),
                saving(
                    tr("Make a backup"),
                    tr("History, audit log, taught words, corrections and settings."),
                    "backup",
                    f"linehand-{today}.backup",
                ),
                loading(tr("Restore a backup"), tr("Puts those back as they were."), self._offer_restore),
                heading(tr("Other stations")),
                saving(
                    tr("Export a pack"),
                    tr("The library, already read, for a station that cannot reach the folders."),
                    "export_pack",
                    f"linehand-{today}.pack",
                ),
                loading(
                    tr("Import a pack"), tr("Takes in another station's library."), partial(self._run, "import_pack")
                ),
                loading(tr("Apply a preset"), tr("Takes settings and folders from a file."), self._apply, "*.toml"),
            ]
        )

    def _offer_passphrase(self, title: str, kind: Kind, path: str) -> None:
        first = Field(tr("Passphrase"), secret=True, longest=1000)
        second = Field(tr("The same again"), secret=True, longest=1000)

        def save(sheet: Sheet) -> None:
            if first.text() == second.text():
                sheet.then(partial(self._run, kind, path, first.text() or None))()
            else:
                sheet.problem.say(tr("The two do not match."))
                second.setFocus()

        about = tr("With a passphrase, the file cannot be opened without it. With none, anyone can read it.")
        self.desk.stage.open(form(title, (first, second), tr("Save"), save, about))

    def _offer_restore(self, path: str) -> None:
        warning = tr("This station's history, taught words, corrections and settings are replaced by the backup's.")
        restore = partial(self._run, "restore", path)
        self.desk.stage.open(confirmation(tr("Restore a backup"), warning, tr("Restore"), restore))

    def _run(self, kind: Kind, path: str, passphrase: str | None = None) -> None:
        desk, station = self.desk, self.desk.station

        def ended(reply: events.Done | events.Failed) -> None:
            station.take_progress(None)
            if isinstance(reply, events.Failed) and reply.reason == "passphrase":
                desk.stage.message.hide()
                self._ask_passphrase(kind, path, reply.text)
            else:
                desk.tell(reply)

        desk.stage.tell(tr("Working…"))
        request = requests.Archive(action=kind, path=path, passphrase=passphrase)
        station.engine.send(request, desk.stage, ended, ended, station.take_progress)

    def _ask_passphrase(self, kind: Kind, path: str, why: str) -> None:
        field = Field(tr("Passphrase"), secret=True, longest=1000)

        def submit(sheet: Sheet) -> None:
            sheet.then(partial(self._run, kind, path, field.text()))()

        self.desk.stage.open(form(tr("Passphrase"), (field,), tr("Open"), submit, why))

    def _apply(self, path: str) -> None:
        stage = self.desk.stage
        stage.tell(tr("Working…"))
        self.desk.send(requests.ApplyPreset(path=path), lambda _: stage.tell(tr("The preset is applied.")))
