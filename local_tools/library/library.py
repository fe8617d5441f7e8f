"""One home's library: its databases, its shelves, and what can be done to them."""

from __future__ import annotations

import json
import logging
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, cast

from sqlite_utils import Database

from local_tools.library import backup, pack, places, schema
from local_tools.library.database import is_sound
from local_tools.library.errors import LibraryError, Stopped, is_damage, worded, writing_to
from local_tools.library.home import Copies, Notice, make_private, open_content, open_people
from local_tools.library.keeper import Keeper
from local_tools.library.places import Places
from local_tools.library.shelf import Progress, Remark, Shelf, StoredFile
from local_tools.library.status import FileStatus, Folder, Report, local_time, remarks_as_json
from local_tools.library.teachings import Teachings
from local_tools.library.turns import AnyEvent
from local_tools.library.watcher import Watcher
from local_tools.library.worker import Limits, Worker

if TYPE_CHECKING:
    from local_tools.documents.store import DocumentStore
    from local_tools.tables.store import TableStore
    from models.loader import Models

ShelfMaker = Callable[["Library"], Sequence[Shelf]]

log = logging.getLogger(__name__)


def usual_shelves(library: Library) -> Sequence[Shelf]:
    # Imported here because they import this module.
    from local_tools.documents.store import DocumentStore
    from local_tools.tables.store import TableStore

    return TableStore(library), DocumentStore(library)


def _silently(*_: object) -> None:
    pass


class Library:
    """Safe to share between threads. Only one process may have a home open."""

    def __init__(
        self, home: Path, models: Models, *, shelves: ShelfMaker = usual_shelves, limits: Limits | None = None
    ) -> None:
        self.home, self.models = make_private(home), models
        self.notices: list[Notice] = []
        self.closing = threading.Event()
        self.worker = Worker(limits or Limits())
        self._make_shelves = shelves
        self._listeners: list[Callable[[], None]] = []
        self._watcher: Watcher | None = None
        self._rebuilt = False
        self.people = open_people(self.home, self.notify)
        self.copies = Copies(self.people)
        self.teachings = Teachings(self.people, self._people_changed)
        self.keeper = Keeper(self)
        self.shelves: Sequence[Shelf] = ()
        self.content = open_content(self.home)
        shutil.rmtree(self.home / "scratch", ignore_errors=True)
        try:
            self._open_shelves()
        except BaseException as error:
            # SQLite's complaint about a damaged schema may itself not be text.
            if not (isinstance(error, sqlite3.DatabaseError | UnicodeDecodeError) and self.repair(error)):
                self.close()
                raise

    def _open_shelves(self) -> None:
        self.content.migrate(schema.CONTENT)
        self.shelves = self._make_shelves(self)
        try:
            self.settle()
        except (LibraryError, sqlite3.DatabaseError):
            raise
        except Exception as error:  # the home must open, if only to undo the correction at fault
            self.notify(worded("watch_failed", detail=f"{type(error).__name__}: {error}"))

    def close(self) -> None:
        if self.closing.is_set():
            return
        self.closing.set()
        if self._watcher:
            self._watcher.join()
        with self.keeper.paused():
            self.worker.rest()
            for shelf in self.shelves:
                shelf.close()
            self.content.close()
            self.copies.close()
            self.people.close()

    def __enter__(self) -> Library:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # What questions use

    @property
    def tables(self) -> TableStore:
        return cast("TableStore", self.shelves[0])

    @property
    def documents(self) -> DocumentStore:
        return cast("DocumentStore", self.shelves[1])

    def staleness(self, file_ids: Iterable[int]) -> datetime | None:
        """When these files' content was last known to be current, if some of it may no longer be."""
        sql = "SELECT min(stale_since) FROM files WHERE id IN (SELECT value FROM json_each(?))"
        return local_time(self.content.db.execute(sql, [json.dumps(list(file_ids))]).fetchone()[0])

    def pending(self, *, supervisor: bool = False) -> list[Path]:
        """New or changed files that are not yet read. Until there are none, a total may be off."""
        sql = "SELECT path FROM files WHERE state = 'waiting' AND NOT unreachable AND restricted <= ?"
        noticed = self.keeper.noticed.copy()  # first, since a look moves them from there to the table
        paths = [Path(path) for (path,) in self.content.db.execute(sql, [supervisor]).fetchall()]
        if noticed:
            rules, unlisted = Places.load(self.people.db), noticed.keys() - paths
            paths += [path for path in unlisted if rules.root_of(path) and (supervisor or not rules.restricts(path))]
        return [path for path in paths if self.reader_for(path)]

    # Folders and files

    def add(
        self,
        paths: Iterable[Path],
        progress: Report | None = None,
        *,
        restricted: bool | None = None,
        stop: threading.Event | None = None,
    ) -> list[FileStatus]:
        """Watch these folders or files. Returns once all of them can be asked about, or on being stopped."""
        roots = [places.watchable(Path(path), self.home) for path in paths]
        with self.people.transaction() as db:
            for root in roots:
                places.watch(db, root)
                if restricted is not None:
                    places.restrict(db, root, restricted)
        self._people_changed()
        self.keeper.obey_places()
        try:
            with suppress(Stopped):
                self.keeper.take_in(roots, progress or _silently, AnyEvent(stop, self.closing))
        finally:
            self._look_soon()
        if self.closing.is_set():
            return []
        return [file for file in self.status() if any(file.path.is_relative_to(root) for root in roots)]

    def remove(self, paths: Iterable[Path]) -> int:
        """Purge these files or folders, and pass over them from now on. Gives the number of files dropped."""
        targets = [self._known(Path(path)) for path in paths]
        with self.people.transaction() as db:
            for target in targets:
                places.remove(db, target)
        return self._places_changed()

    def restrict(self, path: Path, restricted: bool = True) -> None:
        """Keep a folder or file for supervisors. Workers lose it at once; `catch_up` then reads it again."""
        with self.people.transaction() as db:
            places.restrict(db, self._known(Path(path)), restricted)
        self._places_changed()

    def _known(self, path: Path) -> Path:
        held = {Path(text) for (text,) in self.content.db.execute("SELECT path FROM files").fetchall()}
        return Places.load(self.people.db).find(path, held)

    def status(self) -> list[FileStatus]:
        return [FileStatus.of(row) for row in self.content.db.query("SELECT * FROM files ORDER BY path")]

    def folders(self) -> list[Folder]:
        rules = Places.load(self.people.db)
        seen = {row["path"]: row for row in self.content.db.query("SELECT * FROM sightings")}
        return [
            Folder(
                path=root,
                restricted=rules.restricts(root),
                reachable=seen.get(str(root), {}).get("reachable", True),
                seen_at=local_time(seen.get(str(root), {}).get("seen_at")),
            )
            for root in sorted(rules.watched)
        ]

    def catch_up(self, progress: Report | None = None, stop: threading.Event | None = None) -> None:
        """Look at every folder once and read what has changed, leaving the slow work for later."""
        with suppress(Stopped):
            self.keeper.catch_up(None, progress or _silently, AnyEvent(stop, self.closing))

    def watch(self, progress: Report | None = None) -> None:
        """Keep up with the folders in the background, from now until closing."""
        self._watcher = self._watcher or Watcher(self, progress or _silently)

    def on_change(self, listener: Callable[[], None]) -> None:
        """Call `listener`, on any thread, when answers, statuses or notices may have changed."""
        self._listeners.append(listener)

    def repair(self, error: BaseException | None = None) -> bool:
        """Check the rebuildable database, and start it afresh if it is damaged. Says whether it was.

        Give the `error` that raised the doubt: the check passes some damage, such as that to a text index.
        """
        checked = self.content
        accused = error is not None and is_damage(error) and not self._rebuilt and is_sound(self.people.path)
        if self.closing.is_set() or (not accused and is_sound(checked.path, self.closing)):
            return False
        with self.keeper.paused():
            if self.content is checked:
                for shelf in self.shelves:  # the old connections may be in use, and close as their users let go
                    shelf.close()
                self.content, self._rebuilt = open_content(self.home, afresh=True), True
                self._open_shelves()
        self.notify(worded("content_rebuilt"))
        self._look_soon()
        return True

    # Backups and packs. With no passphrase they are refused if they would expose a restricted folder; "" allows it.

    def backup(self, target: Path, passphrase: str | None = None) -> None:
        backup.write_backup(self, target, passphrase)

    def restore(self, source: Path, passphrase: str | None = None) -> Path:
        """Gives the folder in which what was replaced is kept. `catch_up` then reads the restored folders."""
        replaced = backup.restore_backup(self, source, passphrase)
        self.teachings.refresh()
        self.settle()
        self._places_changed()
        return replaced

    def export_pack(self, target: Path, passphrase: str | None = None, progress: Report | None = None) -> int:
        """Gives the number of files packed."""
        return pack.export_pack(self, target, passphrase, progress or _silently)

    def import_pack(
        self, source: Path, passphrase: str | None = None, progress: Report | None = None
    ) -> list[FileStatus]:
        return self.add([pack.unpack(self, source, passphrase)], progress)

    # What shelves use

    @property
    def derived(self) -> Path:
        """A folder for what is made from `content`, and goes when that is rebuilt."""
        return self.content.path.with_name("derived")

    @property
    def reader_version(self) -> str:
        """All shelves' together, since one's reader may leave content for another."""
        return ".".join(str(shelf.version) for shelf in self.shelves)

    def reader_for(self, path: Path) -> str | None:
        return next((shelf.reader for shelf in self.shelves if path.suffix.lower() in shelf.suffixes), None)

    def file(self, file_id: int) -> StoredFile:
        row = self.content.db.table("files").get(file_id)
        return StoredFile(file_id, Path(row["path"]), row["digest"], bool(row["restricted"]))

    def read(
        self,
        reader: str,
        path: Path,
        scratch: Path,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> list[Remark]:
        """Run a Reader in the worker. Raises `Unreadable`, or `Stopped`."""
        return self.worker.read(reader, path, scratch, progress or _silently, AnyEvent(stop, self.closing))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder, inside the home because it will hold the plant's data."""
        with writing_to(self.home):
            (self.home / "scratch").mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.home / "scratch", ignore_cleanup_errors=True) as folder:
                yield Path(folder)

    @contextmanager
    def changing(self) -> Iterator[Database]:
        """A transaction on `content` that the shelves settle, and questions then see."""
        with self.content.exclusive():
            with self.content.transaction() as db:
                yield db
                for shelf in self.shelves:
                    shelf.settle(db)
            for shelf in self.shelves:
                shelf.refresh()
        self.announce()

    def amend_remarks(self, db: Database, file_id: int, remarks: Sequence[Remark]) -> None:
        """Replace a file's remarks, after a deeper reading."""
        db.execute("UPDATE files SET remarks = ? WHERE id = ?", [remarks_as_json(remarks), file_id])

    def settle(self) -> None:
        """Let the shelves take account of corrections in `people`."""
        with self.changing():
            pass

    def notify(self, notice: Notice) -> None:
        if notice not in self.notices:
            log.warning("%s", notice["en"])
            self.notices.append(notice)
            self.announce()

    def announce(self) -> None:
        for listener in self._listeners:
            listener()

    def _people_changed(self) -> None:
        self.copies.keep()
        self.announce()

    def _places_changed(self) -> int:
        self._people_changed()
        dropped = self.keeper.obey_places()
        self._look_soon()
        return dropped

    def _look_soon(self) -> None:
        if self._watcher:
            self._watcher.look_now()
