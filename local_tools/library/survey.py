"""Comparing the watched folders with the `files` table, to find what has to be read or dropped."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from local_tools.library.database import SharedDatabase
from local_tools.library.places import Places
from local_tools.library.renames import follow_marks
from local_tools.library.scanning import Found, Listing, Scanner
from local_tools.library.shelf import Reason
from local_tools.library.status import timestamp

Row = dict[str, Any]


@dataclass
class Survey:
    """`version` is the readers'. A file that failed for one of the `retried` reasons is read again unchanged."""

    people: SharedDatabase
    version: str
    retried: Collection[Reason]
    places: Places = field(init=False)
    newly_restricted: list[Path] = field(default_factory=list)
    changed: list[Found] = field(default_factory=list)
    deleted: dict[int, Path] = field(default_factory=dict)
    locked: set[Found] = field(default_factory=set)  # of the changed: those that would not open last time
    _updates: dict[int, Row] = field(default_factory=dict)
    _reachable: dict[Path, bool] = field(default_factory=dict)

    def look(
        self, db: Database, under: Collection[Path] | None, scanner: Scanner, home: Path, stop: threading.Event
    ) -> None:
        """Look `under` these paths, or everywhere. A folder that was never looked at is always taken too."""
        self.places = Places.load(self.people.db)
        known: dict[Path | None, dict[Path, Row]] = defaultdict(dict)
        for row in db.query(
            "SELECT id, path, state, restricted, digest, stamp, version, device, reason, unreachable, stale_since,"
            " read_at FROM files"
        ):
            path = Path(row["path"])
            known[self.places.root_of(path)][path] = row
        seen = dict(db.execute("SELECT path, seen_at FROM sightings").fetchall())
        passed = self.places.watched | self.places.removed | {home}
        listings, everything = {}, Listing()
        for root in sorted(self.places.watched):
            if under is None or str(root) not in seen or any(map(root.is_relative_to, under)):
                listings[root] = scanner.scan(root, passed, stop)
                everything.include(listings[root])
        stamps = {path: row["stamp"] for rows in known.values() for path, row in rows.items()}
        self.newly_restricted = follow_marks(self.people, everything, stamps)
        if self.newly_restricted:
            self.places = Places.load(self.people.db)
        for root, listing in listings.items():
            self._compare(root, listing, known[root], seen.get(str(root)))
        answering = {path for rows in known.values() for path, row in rows.items() if row["digest"]}
        self.changed.sort(key=lambda found: found.path not in answering)  # stale content goes first

    def _compare(self, root: Path, listing: Listing, rows: Mapping[Path, Row], seen_at: str | None) -> None:
        for path, found in sorted(listing.files.items()):
            row = rows.get(path)
            if row is None:
                self.changed.append(found)
            elif self._needs_reading(row, found):
                self.changed.append(found)
                if (row["state"], row["reason"], row["stamp"]) == ("failed", "locked", found.stamp):
                    self.locked.add(found)
                state = "failed" if found in self.locked else "waiting"
                self._update(row, state=state, unreachable=0, device=found.device, stale_since=_since(row, seen_at))
            else:
                stale_since = row["stale_since"] if row["reason"] else None
                self._update(row, unreachable=0, device=found.device, stale_since=stale_since)
        lost = 0
        for path in rows.keys() - listing.files.keys():
            row = rows[path]
            if listing.shows_deleted(root, path, row["device"]):
                self.deleted[row["id"]] = path
                self._update(row, state="waiting")  # so that answers carry a caution until it is purged
            else:
                lost += 1
                self._update(row, unreachable=1, stale_since=_since(row, seen_at))
        self._reachable[root] = bool(listing.files) or (root in listing.listed and not lost)

    def _needs_reading(self, row: Row, found: Found) -> bool:
        return bool(
            (row["stamp"], row["version"]) != (found.stamp, self.version)
            or row["state"] == "waiting"
            or row["reason"] in self.retried
            or row["restricted"] != self.places.restricts(found.path, found.target)
        )

    def _update(self, row: Row, **values: object) -> None:
        if any(row[name] != value for name, value in values.items()):
            self._updates[row["id"]] = values

    def record(self, db: Database) -> bool:
        """Note what was seen, so that it shows at once and outlasts a kill. Says whether any file's status changed."""
        for file_id, values in self._updates.items():
            settings = ", ".join(f"{name} = :{name}" for name in values)
            db.execute(f"UPDATE files SET {settings} WHERE id = :id", {**values, "id": file_id})
        listed = db.conn.executemany(
            "INSERT INTO files (path, device, restricted) SELECT :path, :device, :restricted"
            " WHERE NOT EXISTS (SELECT 1 FROM files WHERE path = :path)",
            [
                {"path": str(new.path), "device": new.device, "restricted": self.places.restricts(new.path, new.target)}
                for new in self.changed
            ],
        )
        db.conn.executemany(
            "INSERT INTO sightings VALUES (?, ?, ?) ON CONFLICT (path)"
            " DO UPDATE SET seen_at = coalesce(excluded.seen_at, seen_at), reachable = excluded.reachable",
            [(str(root), timestamp() if reached else None, reached) for root, reached in self._reachable.items()],
        )
        return bool(self._updates) or listed.rowcount > 0


def _since(row: Row, seen_at: str | None) -> str | None:
    """When a file's stored content was last known to be current."""
    return (row["stale_since"] or seen_at or row["read_at"]) if row["digest"] else None
