"""Reading changed files and putting them on the shelves, each one whole or not at all."""

from __future__ import annotations

import logging
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlite_utils import Database

from local_tools.library.errors import LibraryError, Stopped, is_damage, is_disk_full
from local_tools.library.growing import copy_whole_lines
from local_tools.library.places import Places
from local_tools.library.prepared import find_prepared
from local_tools.library.scanning import Found, as_text, stamp_of
from local_tools.library.screening import explained, screen
from local_tools.library.shelf import Reason, Remark, StoredFile, Unreadable
from local_tools.library.status import ImportProgress, Report, remarks_as_json, timestamp

if TYPE_CHECKING:
    from local_tools.library.library import Library

log = logging.getLogger(__name__)

BATCH_SECONDS = 2.0
READING_PER_SETTLING = 8  # settling costs more as the library grows, so batches grow with it
LARGE_BYTES = 10 << 20
MOST_DETAIL = 200
KEEPS_CONTENT: tuple[Reason, ...] = ("incomplete", "locked")  # the last whole version goes on answering, with its age
NOT_FAULTS: tuple[Reason, ...] = ("unsupported", "link")


@dataclass
class Reading:
    """What came of looking into one file. With neither `scratch` nor `problem`, its content is as stored."""

    found: Found
    digest: str | None = None
    scratch: Path | None = None
    remarks: list[Remark] = field(default_factory=list)
    problem: Unreadable | None = None


def is_as_found(found: Found) -> bool:
    try:
        return found.problem is not None or stamp_of(found.path.stat()) == found.stamp
    except OSError:
        return False


class Importer:
    """One import, which may take several runs."""

    def __init__(self, library: Library, report: Report, stop: threading.Event) -> None:
        self._library, self._report, self._stop = library, report, stop
        self._version = library.reader_version
        self._settling = 0.0
        self._earlier = 0  # files done in earlier runs

    def run(self, files: Sequence[Found], deleted: Sequence[int], seconds: float) -> bool:
        """Says whether it got through them all. No batch is begun after `seconds`.

        Deletions go with the first batch, so that a renamed file is never there twice.
        """
        done, deadline = 0, time.monotonic() + seconds
        while done < len(files) or deleted:
            if done and time.monotonic() > deadline:
                self._earlier += done
                return False
            with self._library.scratch() as folder:
                batch = self._read_batch(files, done, folder)
                done += len(batch)
                self._report(
                    ImportProgress(stage="storing", done=self._earlier + done, total=self._earlier + len(files))
                )
                self._commit_what_can_be(batch, deleted)
            deleted = ()
        return True

    def _read_batch(self, files: Sequence[Found], done: int, folder: Path) -> list[Reading]:
        deadline = time.monotonic() + max(BATCH_SECONDS, READING_PER_SETTLING * self._settling)
        places = Places.load(self._library.people.db)
        batch: list[Reading] = []
        total = self._earlier + len(files)
        for index in range(done, len(files)):
            if batch and files[index].size > LARGE_BYTES:  # what has been read need not wait for it
                break
            step = ImportProgress(stage="reading", file=files[index].path.name, done=self._earlier + index, total=total)
            batch.append(self._read(files[index], places, folder, step))
            if time.monotonic() > deadline:
                break
        return batch

    def _read(self, found: Found, places: Places, folder: Path, step: ImportProgress) -> Reading:
        def progress(done: int, total: int) -> None:
            self._report(step.model_copy(update={"parts_done": done, "parts": total}))

        if self._stop.is_set():
            raise Stopped
        reader = self._library.reader_for(found.path)
        if found.problem or not reader:
            return Reading(found, problem=Unreadable(found.problem or "unsupported"))
        self._report(step)
        try:
            source = copy_whole_lines(found, Path(tempfile.mkdtemp(dir=folder))) if found.growing else found.path
            digest = screen(source)
            row = _row(self._library.content.db, found.path)
            restricted = places.restricts(found.path, found.target)
            if row and (row["digest"], row["version"], row["restricted"]) == (digest, self._version, restricted):
                return Reading(found, digest)
            if prepared := find_prepared(self._library.home, found.path, digest, self._version):
                return Reading(found, digest, *prepared)
            scratch = Path(tempfile.mkdtemp(dir=folder))
            return Reading(found, digest, scratch, self._library.read(reader, source, scratch, progress, self._stop))
        except Unreadable as problem:
            return Reading(found, problem=explained(problem, found.path))

    def _commit_what_can_be(self, batch: Sequence[Reading], deleted: Sequence[int] = ()) -> None:
        """A file that a shelf cannot take is found by halving the batch, so that it does not hold up the others."""
        try:
            self._commit(batch, deleted)
        except Exception as error:
            if _is_the_librarys_own(error) or not any(reading.scratch for reading in batch):
                raise
            if len(batch) > 1:
                self._commit_what_can_be(batch[: len(batch) // 2], deleted)
                self._commit_what_can_be(batch[len(batch) // 2 :])
                return
            log.exception("Could not store %s", batch[0].found.path)
            self._commit([Reading(batch[0].found, problem=Unreadable.of(error))], deleted)

    def _commit(self, batch: Sequence[Reading], deleted: Sequence[int]) -> None:
        # The rest wait for the next look.
        whole = [one for one in batch if (one.found.growing and not one.problem) or is_as_found(one.found)]
        with self._library.changing() as db:
            # Asked again, since a folder may have been removed or restricted while these were being read.
            places = Places.load(self._library.people.db)
            for file_id in deleted:
                drop_file(self._library, db, file_id)
            for reading in whole:
                if places.root_of(reading.found.path) and (row := _row(db, reading.found.path)):
                    self._put(db, row, reading, places.restricts(reading.found.path, reading.found.target))
            stored = time.monotonic()
        self._settling = time.monotonic() - stored

    def _put(self, db: Database, row: dict[str, Any], reading: Reading, restricted: bool) -> None:
        file_id, problem = row["id"], reading.problem
        if not problem and not reading.scratch and (row["digest"], row["restricted"]) != (reading.digest, restricted):
            return
        target = reading.found.target and str(reading.found.target)
        _set(db, file_id, stamp=reading.found.stamp, target=target, restricted=restricted)
        if reading.scratch and reading.digest:
            purge_content(self._library, db, file_id)
            _set(db, file_id, digest=reading.digest, remarks=remarks_as_json(reading.remarks), read_at=timestamp())
            for shelf in self._library.shelves:
                shelf.store(db, StoredFile(file_id, reading.found.path, reading.digest, restricted), reading.scratch)
        if not problem:
            state = "waiting" if reading.found.growing else "ready"  # so that answers from a log keep their caution
            _set(db, file_id, version=self._version, state=state, reason=None, detail="", stale_since=None)
            return
        kept = problem.reason in KEEPS_CONTENT and (row["version"], row["restricted"]) == (self._version, restricted)
        if row["digest"] and not kept:
            purge_content(self._library, db, file_id)
        state = "skipped" if problem.reason in NOT_FAULTS else "failed"
        detail = as_text(problem.detail[:MOST_DETAIL])
        _set(db, file_id, version=self._version, state=state, reason=problem.reason, detail=detail)


def _is_the_librarys_own(error: Exception) -> bool:
    """Whether the fault would meet any file, so that this one must not be blamed."""
    return isinstance(error, LibraryError) or is_disk_full(error) or is_damage(error)


def purge_content(library: Library, db: Database, file_id: int) -> None:
    for shelf in library.shelves:
        shelf.purge(db, file_id)
    _set(db, file_id, digest=None, remarks="[]", read_at=None, stale_since=None)


def drop_file(library: Library, db: Database, file_id: int) -> None:
    purge_content(library, db, file_id)
    db.execute("DELETE FROM files WHERE id = ?", [file_id])


def _row(db: Database, path: Path) -> dict[str, Any] | None:
    rows = list(db.query("SELECT id, digest, version, restricted FROM files WHERE path = ?", [str(path)]))
    return rows[0] if rows else None


def _set(db: Database, file_id: int, **values: object) -> None:
    settings = ", ".join(f"{name} = :{name}" for name in values)
    db.execute(f"UPDATE files SET {settings} WHERE id = :id", {**values, "id": file_id})
