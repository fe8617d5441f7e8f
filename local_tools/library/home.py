"""The home's databases on disk: opening them, copying people's, and recovering from damage."""

from __future__ import annotations

import logging
import shutil
import sqlite3
import threading
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from local_tools.library import schema
from local_tools.library.atomic import replacing
from local_tools.library.database import SharedDatabase, is_sound
from local_tools.library.errors import LibraryError, worded, writing_to

log = logging.getLogger(__name__)

KEPT_COPIES = 3
MARKS_OF_A_HOME = ("people.db", "engine.lock", "content/*/content.db")
EMPTIED_FOLDERS = ("scratch", "content", "copies")
Notice = dict[str, str]


def make_private(home: Path) -> Path:
    """Refuses someone's own folder, given by a slip, in which Linehand would clear things away."""
    if not any(any(home.glob(mark)) for mark in MARKS_OF_A_HOME):
        for name in EMPTIED_FOLDERS:
            if any(home.glob(f"{name}/*")):
                raise LibraryError("not_a_home", path=home, name=name)
    with writing_to(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)  # on Windows this mode gives an owner-only ACL
    home.chmod(0o700)
    return home.resolve()


def _numbered(folder: Path) -> list[Path]:
    """Oldest first. Numbers give the order, since a clock can be set back."""
    return sorted((path for path in folder.glob("*") if path.stem.isdecimal()), key=lambda path: int(path.stem))


def _next_in(folder: Path, suffix: str = "") -> Path:
    folder.mkdir(exist_ok=True)
    return folder / f"{max((int(path.stem) for path in _numbered(folder)), default=0) + 1}{suffix}"


def open_content(home: Path, *, afresh: bool = False) -> SharedDatabase:
    """Each rebuild has a folder of its own, so that nothing still open in the last one is in its way."""
    builds = _numbered(home / "content")
    if afresh or not builds or not (builds[-1] / "content.db").exists():
        builds.append(_next_in(home / "content"))
    (builds[-1] / "derived").mkdir(parents=True, exist_ok=True)
    for old in builds[:-1]:
        shutil.rmtree(old, ignore_errors=True)
    return SharedDatabase(builds[-1] / "content.db", durable=False)


def open_people(home: Path, notify: Callable[[Notice], None]) -> SharedDatabase:
    path = home / "people.db"
    with writing_to(home):
        copies = _numbered(home / "copies")
        missing = not path.exists() or not path.stat().st_size
        if bool(copies) if missing else not is_sound(path):
            notify(_recover(path, copies))
    people = SharedDatabase(path)
    try:
        people.migrate(schema.PEOPLE)
    except BaseException:
        people.close()
        raise
    return people


def _recover(path: Path, copies: list[Path]) -> Notice:
    aside = set_aside(path.parent)
    for part in path.parent.glob(f"{path.name}*"):  # its log goes with it
        part.rename(aside / part.name)
    copy = next((copy for copy in reversed(copies) if is_sound(copy)), None)
    if copy is None:
        return worded("people_lost", path=aside)
    with replacing(path) as partial:
        shutil.copyfile(copy, partial)
    made = datetime.fromtimestamp(copy.stat().st_mtime)
    return worded("people_restored", path=aside, time=f"{made:%Y-%m-%d %H:%M}")


def set_aside(home: Path) -> Path:
    """A new folder for something that is being replaced but must not be lost."""
    folder = _next_in(home / "set-aside")
    folder.mkdir()
    return folder


class Copies:
    """The automatic copies of people's database."""

    def __init__(self, people: SharedDatabase) -> None:
        self._people, self._folder = people, people.path.with_name("copies")
        self._lock = threading.Lock()
        self._observer = people.connect()  # never writes, so its data version counts everyone's commits
        self._copied = self._version() if _numbered(self._folder) else None

    def _version(self) -> int:
        return int(self._observer.execute("PRAGMA data_version").fetchone()[0])

    def keep(self) -> None:
        """Make a copy if anything has changed. Failing to does not undo the change, and so is only logged."""
        with self._lock:
            try:
                if (version := self._version()) != self._copied:
                    self._copy()
                    self._copied = version
            except (LibraryError, OSError, sqlite3.DatabaseError):
                log.exception("No automatic copy was made")

    def _copy(self) -> None:
        with replacing(_next_in(self._folder, ".db")) as partial:
            self._people.copy_to(partial)
            if not is_sound(partial):  # it must not push out the sound ones
                raise sqlite3.DatabaseError(f"{self._people.path} is damaged")
        for old in _numbered(self._folder)[:-KEPT_COPIES]:
            old.unlink()

    def close(self) -> None:
        self.keep()
        self._observer.close()
