"""A supervisors' mark follows its folder or file to a new name, before anything there is read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from local_tools.library import places
from local_tools.library.database import SharedDatabase
from local_tools.library.places import Places
from local_tools.library.scanning import Listing, size_and_time


def follow_marks(people: SharedDatabase, seen: Listing, stamps: Mapping[Path, str | None]) -> list[Path]:
    """Gives the places newly marked. `stamps` are those of the files known before this look."""
    rules = Places.load(people.db)
    if not rules.restricted:
        return []
    recorded = {Path(path): identity for path, identity in people.db.execute("SELECT * FROM identities").fetchall()}
    moved = {*_by_identity(recorded, seen), *_by_files(rules, seen, stamps)}
    moved = {new for new in moved if not rules.restricts(new) and moved.isdisjoint(new.parents)}
    current = {place: seen.identities[place] for place in rules.restricted | moved if place in seen.identities}
    if moved or not current.items() <= recorded.items():
        with people.transaction() as db:
            for place in moved:
                places.restrict(db, place, True)
            rows = [(str(place), identity) for place, identity in current.items()]
            db.conn.executemany("INSERT OR REPLACE INTO identities VALUES (?, ?)", rows)
    return sorted(moved)


def _by_identity(recorded: Mapping[Path, str], seen: Listing) -> Iterator[Path]:
    # Saving a file frees its number for any other, so that of a file which is still in its place says nothing.
    wanted = {identity for place, identity in recorded.items() if place not in seen.files}
    return (place for place, identity in seen.identities.items() if identity in wanted)


def _by_files(rules: Places, seen: Listing, stamps: Mapping[Path, str | None]) -> Iterator[Path]:
    """For a move to another drive, and for shares that do not number their folders."""
    within = {
        size_and_time(stamp): path.relative_to(place)
        for place in rules.restricted - seen.listed.keys()
        for path, stamp in stamps.items()
        if stamp and path.is_relative_to(place)
    }
    if not within:
        return
    in_use = {folder for path in stamps for folder in path.parents}
    for path, found in seen.files.items():
        if path not in stamps and (inner := within.get(size_and_time(found.stamp))):
            depth = len(inner.parts)
            same_layout = depth and path.parts[-depth:] == inner.parts
            yield path.parents[depth - 1] if same_layout and path.parents[depth - 1] not in in_use else path
