"""The watched folders, and what became of each file."""

from __future__ import annotations

from functools import partial

from desktop_app.protocol import events, requests
from desktop_app.ui.adding import DropZone, ImportMeter, add_paths, pick_folder
from desktop_app.ui.admin.section import Section
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column, row
from desktop_app.ui.widgets.controls import Button, Field, Label, Switch, fact, labelled, note, shortened, vacancy
from desktop_app.ui.widgets.sheets import Sheet, confirmation
from desktop_app.ui.widgets.table import Table

_INKS = {"failed": "danger", "unreachable": "caution", "skipped": "muted", "waiting": "muted"}
_WORST_FIRST = {"failed": 0, "unreachable": 1, "waiting": 2, "ready": 3}
_FOLDERS_SHOWN = 5
_MOST_REMARKS = 40


def _state_names() -> dict[str, str]:
    return {
        "ready": tr("Ready"),
        "waiting": tr("Waiting"),
        "unreachable": tr("Out of reach"),
        "failed": tr("Not read"),
        "skipped": tr("Skipped"),
    }


def _name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2] or path  # far quicker than Path, for a long list


def _note_on(file: events.FileEntry, restriction: str) -> str:
    return " · ".join(filter(None, (restriction * file.restricted, file.problem or " ".join(file.remarks[:1]))))


class Files(Section):
    def __init__(self, desk: Desk) -> None:
        sample = desk.station.is_sample
        add = Button(tr("Add a folder"), partial(pick_folder, desk, self._offer), "primary", "add")
        about = tr("Drop folders or files here. They are only read, and answers follow them as they change.")
        about = tr("The sample plant takes no other files.") if sample else about
        super().__init__(desk, tr("Files"), about, None if sample else add)
        self._library = events.LibraryState(folders=(), files=())
        self._listed: list[events.FileEntry] = []
        zone = self.add(DropZone(self._offer), 1)
        zone.setAcceptDrops(not sample)
        self._folders = zone.add(Box(gap=8))
        zone.add(ImportMeter(desk.station))
        self._search = Field(tr("Find a file"), hint=tr("Find a file"))
        self._search.textChanged.connect(self._list_files)
        self._count = Label("", "muted", wrap=False)
        self._finder = zone.add(row(self._search, self._count, grow=0))
        empty = vacancy(
            "folder", tr("No files to show."), tr("Add the folder that holds the spreadsheets and manuals.")
        )
        self._table = zone.add(Table(tr("Files"), self._open_file, empty), 1)
        self._live = desk.live(self, requests.GetLibrary, self._show, "library")
        desk.station.news_changed.connect(self._live.refresh_soon)

    def _show(self, library: events.LibraryState) -> None:
        before, self._library = self._library, library
        if (before.folders, before.notices) != (library.folders, library.notices):
            self._folders.clear()
            self._folders.fill(*map(note, library.notices))
            buttons = [self._folder_button(folder) for folder in library.folders[:_FOLDERS_SHOWN]]
            if len(library.folders) > _FOLDERS_SHOWN:
                more = tr("{count} more").format(count=len(library.folders) - _FOLDERS_SHOWN)
                buttons.append(Button(more, self._list_folders, "quiet", "down"))
            self._folders.fill(labelled(tr("Folders"), *buttons) if buttons else None)
        if before.files != library.files or not library.files:
            self._list_files()

    def _folder_button(self, folder: events.FolderEntry) -> Button:
        words = [shortened(_name(folder.path), 28)]
        words += [tr("Supervisors only")] * folder.restricted + [tr("Out of reach")] * (not folder.reachable)
        icon = "caution" if not folder.reachable else "lock" if folder.restricted else "folder"
        return Button(" · ".join(words), partial(self._open_folder, folder), "source", icon)

    def _list_folders(self) -> None:
        folders = self._library.folders
        table = Table(tr("Folders"), lambda number: sheet.then(partial(self._open_folder, folders[number]))())
        rows = [(folder.path, tr("Supervisors only") if folder.restricted else "") for folder in folders]
        sheet = Sheet(tr("Folders"), table.show_rows((tr("Folder"), ""), rows).fit_rows(len(rows)), width=860)
        self.desk.stage.open(sheet)

    def _list_files(self) -> None:
        files, wanted, names = self._library.files, self._search.entered.casefold(), _state_names()
        found = (file for file in files if wanted in file.path.casefold())
        self._listed = sorted(found, key=lambda file: _WORST_FIRST.get(file.state, len(_WORST_FIRST)))
        restriction = tr("Supervisors only")
        rows = [
            (_name(file.path), names.get(file.state, file.state), _note_on(file, restriction)) for file in self._listed
        ]
        inks = [_INKS.get(file.state, "ink") for file in self._listed]
        self._table.show_rows((tr("File"), tr("State"), tr("Notes")), rows, inks)
        self._finder.setHidden(not files)
        ready = sum(file.state == "ready" for file in files)
        self._count.setText(tr("{ready} of {total} ready").format(ready=ready, total=len(files)))

    def _offer(self, paths: list[str]) -> None:
        """Who may see them is settled first, so that workers never see them meanwhile."""
        restricted = _restriction(on=False)
        sheet = Sheet(tr("Add to the library"), Label(shortened(", ".join(paths), 400)), restricted)
        sheet.offer(tr("Add"), sheet.then(lambda: add_paths(self.desk, paths, restricted.isChecked() or None)))
        self.desk.stage.open(sheet)

    def _open_folder(self, folder: events.FolderEntry) -> None:
        restricted = _restriction(folder.restricted)
        lost = None if folder.reachable else note(tr("It cannot be reached. Answers use its files as last seen."))
        sheet = Sheet(_name(folder.path), Label(folder.path, "muted"), lost, restricted)
        sheet.offer(tr("Remove"), sheet.then(partial(self._offer_removal, folder.path)), "danger")
        sheet.offer(
            tr("Save"),
            lambda: self.desk.submit(
                sheet, requests.Restrict(path=folder.path, restricted=restricted.isChecked()), self._show
            ),
        )
        self.desk.stage.open(sheet)

    def _open_file(self, number: int) -> None:
        file = self._listed[number]
        state = _state_names().get(file.state, file.state)
        sheet = Sheet(
            _name(file.path),
            note(file.problem, "danger" if file.state == "failed" else "caution") if file.problem else None,
            fact(tr("State"), " · ".join(filter(None, (state, tr("Supervisors only") * file.restricted)))),
            fact(tr("Kept at"), file.path),
            column(*map(Label, file.remarks[:_MOST_REMARKS]), gap=10, pad=14, kind="inset") if file.remarks else None,
            width=760,
        )
        sheet.offer(tr("Remove"), sheet.then(partial(self._offer_removal, file.path)), "danger")
        sheet.offer(tr("OK"), sheet.closed.emit)
        self.desk.stage.open(sheet)

    def _offer_removal(self, path: str) -> None:
        title = tr("Remove “{name}”?").format(name=_name(path))
        remove = partial(self.desk.send, requests.Remove(paths=(path,)), self._show, self)
        self.desk.stage.open(
            confirmation(title, tr("Answers stop using it. No file is deleted."), tr("Remove"), remove)
        )


def _restriction(on: bool) -> Switch:
    return Switch(tr("Supervisors only"), on, detail=tr("Kept out of workers' answers, examples and previews."))
