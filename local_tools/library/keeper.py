"""Keeping the shelves true to the folders: looking, importing, deepening and purging, each in its turn."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from local_tools.library.errors import LibraryError, Stopped, worded
from local_tools.library.growing import Growth
from local_tools.library.importer import Importer, drop_file, is_as_found, purge_content
from local_tools.library.places import Places
from local_tools.library.prepared import discard_prepared
from local_tools.library.scanning import Found, Scanner
from local_tools.library.shelf import Reason
from local_tools.library.status import ImportProgress, Report
from local_tools.library.survey import Survey
from local_tools.library.turns import TICK_SECONDS, Turns

if TYPE_CHECKING:
    from local_tools.library.library import Library

# How long a file must stay the same to count as written: when someone is waiting for it, and when nobody is.
BRIEF_QUIET_SECONDS, QUIET_SECONDS = 0.25, 2.0
ROUND_SECONDS, READING_PER_LOOK = 30.0, 20
ATTEMPTS = 4
ALWAYS_RETRIED: tuple[Reason, ...] = ("locked",)
Result = TypeVar("Result")


class Keeper:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._scanner, self._turns, self._growth = Scanner(), Turns(), Growth()
        self._importing = threading.RLock()
        self._followers: list[Report] = []
        self.look_seconds = 0.0  # how long the last look at the folders took
        self.to_deepen = threading.Event()
        self.noticed: dict[Path, float] = {}  # changed files that no look has yet recorded, and when

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Wait for the import in hand, and let no other work start."""
        with self._importing, self._turns.urgent():
            yield

    def _shared(self, report: Report) -> Report:
        """Whoever waits for work that another thread has taken up hears of its progress too."""

        def tell(step: ImportProgress) -> None:
            for listener in (report, *(other for other in self._followers[:] if other is not report)):
                listener(step)

        return tell

    def _repairing(self, job: Callable[[], Result]) -> Result:
        try:
            return job()
        except sqlite3.DatabaseError as error:
            if not self._library.repair(error):
                raise
            return job()

    def take_in(self, roots: Collection[Path], report: Report, stop: threading.Event) -> None:
        """Import and deepen what is under `roots`, giving files that timed out or crashed another chance."""
        self._followers.append(report)
        try:
            content = None
            while content is not self._library.content:  # once more if it had to be rebuilt on the way
                content = self._library.content
                self._take_in(roots, report, stop)
        finally:
            self._followers.remove(report)

    def _take_in(self, roots: Collection[Path], report: Report, stop: threading.Event) -> None:
        retried: tuple[Reason, ...] = (*ALWAYS_RETRIED, "too_slow", "crashed")
        for _ in range(ATTEMPTS):
            if self.catch_up(roots, report, stop, retried=retried):
                break
            retried = ()
        self.deepen(report, stop)

    def catch_up(
        self,
        roots: Collection[Path] | None,
        report: Report,
        stop: threading.Event,
        *,
        patient: bool = False,
        retried: Collection[Reason] = ALWAYS_RETRIED,
    ) -> bool:
        """Look under `roots`, or everywhere, and import. Says whether every file held still to be read."""
        while not self._importing.acquire(timeout=TICK_SECONDS):
            if stop.is_set():
                raise Stopped
        try:
            return self._repairing(lambda: self._catch_up(roots, self._shared(report), stop, patient, retried))
        finally:
            self._importing.release()

    def _catch_up(
        self,
        roots: Collection[Path] | None,
        report: Report,
        stop: threading.Event,
        patient: bool,
        retried: Collection[Reason],
    ) -> bool:
        importer = Importer(self._library, report, stop)
        with ExitStack() as turn:
            while not stop.is_set():
                self._obey_places()  # a kill may have come between a rule and its purge
                survey = self._look(roots, stop, retried)
                changed = [found for found in survey.changed if found not in survey.locked or _opens(found.path)]
                if changed or survey.deleted:
                    stop.wait(_pause_for(changed, patient))
                steady = [found for found in self._growth.flagged(changed) if found.growing or is_as_found(found)]
                # An editor saves by deleting a file and renaming another into its place.
                deleted = [file_id for file_id, path in survey.deleted.items() if not _is_back(path)]
                if steady or deleted:
                    turn.enter_context(self._import_turn())
                # A long import is broken off to look again, so that edits and deletions need not wait for its end.
                seconds = max(ROUND_SECONDS, READING_PER_LOOK * self.look_seconds)
                if importer.run(steady, deleted, seconds):
                    return all(map(is_as_found, changed))
                roots, retried = None, ()
        raise Stopped

    def _look(self, roots: Collection[Path] | None, stop: threading.Event, retried: Collection[Reason]) -> Survey:
        library, began = self._library, time.monotonic()
        survey = Survey(library.people, library.reader_version, retried)
        survey.look(library.content.db, roots, self._scanner, library.home, stop)
        for path in survey.newly_restricted:
            library.copies.keep()
            library.notify(worded("mark_followed", name=path.name))
        if stop.is_set():
            raise Stopped
        try:
            with library.content.transaction() as db:
                noted = survey.record(db)
        except LibraryError:  # the disk is full, and answers must still say that they may be old
            self.noticed |= dict.fromkeys([*(found.path for found in survey.changed), *survey.deleted.values()], began)
            raise
        self.look_seconds = time.monotonic() - began
        for path, when in self.noticed.copy().items():
            if when < began and (roots is None or any(map(path.is_relative_to, roots))):
                del self.noticed[path]
        if noted:
            self.to_deepen.set()  # a share may be back
            library.announce()
        return survey

    @contextmanager
    def _import_turn(self) -> Iterator[None]:
        with self._turns.urgent():
            try:
                yield
            finally:
                self._library.worker.rest()
                self.to_deepen.set()

    def deepen(self, report: Report, stop: threading.Event) -> None:
        def progress(done: int, total: int) -> None:
            self._shared(report)(ImportProgress(stage="deepening", parts_done=done, parts=total))

        def work(give_way: threading.Event) -> None:
            with suppress(Stopped):
                for shelf in self._library.shelves:
                    shelf.deepen(give_way, progress)

        try:
            self._repairing(lambda: self._turns.slowly(work, stop))
        finally:
            self._library.worker.rest()
        report(ImportProgress(stage="done"))

    def obey_places(self) -> int:
        """Purge what is no longer wanted, and what workers may no longer see, without waiting for an import.

        Gives the number of files dropped.
        """
        return self._repairing(self._obey_places)

    def _obey_places(self) -> int:
        library = self._library
        if not any(self._disobedient()):
            return 0
        with self._turns.urgent():
            with library.changing() as db:
                unwanted, exposed = self._disobedient()
                for file_id in unwanted:
                    drop_file(library, db, file_id)
                for file_id in exposed:
                    purge_content(library, db, file_id)
                    db.execute("UPDATE files SET restricted = 1, state = 'waiting' WHERE id = ?", [file_id])
            if unwanted:
                self._scrub(unwanted.values())
        return len(unwanted)

    def _disobedient(self) -> tuple[dict[int, Path], list[int]]:
        places = Places.load(self._library.people.db)
        unwanted, exposed = {}, []
        sql = "SELECT id, path, target, restricted FROM files"
        for file_id, text, target, restricted in self._library.content.db.execute(sql).fetchall():
            if not places.root_of(path := Path(text)):
                unwanted[file_id] = path
            elif not restricted and places.restricts(path, target and Path(target)):
                exposed.append(file_id)
        return unwanted, exposed

    def _scrub(self, paths: Collection[Path]) -> None:
        for path in paths:
            discard_prepared(self._library.home, path)
        for shelf in self._library.shelves:
            shelf.scrub()
        self._library.content.empty_log()


def _pause_for(changed: Sequence[Found], patient: bool) -> float:
    if patient:  # a share's clock is not ours, so its times say nothing of how fresh a file is
        return QUIET_SECONDS
    fresh = any(abs(time.time() - found.modified) < QUIET_SECONDS for found in changed)
    return BRIEF_QUIET_SECONDS if fresh else 0


def _is_back(path: Path) -> bool:
    """Under the very same name: an old one may still open, through a link or in another letter case."""
    return os.path.isfile(path) and os.path.realpath(path) == str(path)  # noqa: PTH113 - Path.is_file can raise


def _opens(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            file.read(1)
    except OSError:
        return False
    return True
