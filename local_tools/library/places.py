"""What people have said about paths: which are watched, which were removed, and which are for supervisors."""

from __future__ import annotations

import os
from collections.abc import Iterable, Set
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from local_tools.library.errors import LibraryError
from local_tools.library.scanning import as_text


@dataclass(frozen=True)
class Places:
    watched: frozenset[Path]
    removed: frozenset[Path]
    restricted: frozenset[Path]

    @classmethod
    def load(cls, db: Database) -> Places:
        rows = db.execute("SELECT path, rule FROM places").fetchall()
        rules = ("watched", "removed", "restricted")
        return cls(*(frozenset(Path(path) for path, its_rule in rows if its_rule == rule) for rule in rules))

    def root_of(self, path: Path) -> Path | None:
        """The watched path that brings this one in. The nearest rule decides."""
        for place in _upwards(path):
            if place in self.removed:
                return None
            if place in self.watched:
                return place
        return None

    def restricts(self, *names: Path | None) -> bool:
        """Whether a file is for supervisors under any of its names: its own, and the one that it links to."""
        return bool(self.restricted) and any(not self.restricted.isdisjoint(_upwards(name)) for name in names if name)

    def find(self, path: Path, held: Set[Path]) -> Path:
        """What a person means by `path`: a place in the library, or the end of just one of the `held` files' paths."""
        given = path.expanduser()
        link = given.parent.resolve() / given.name
        for full in (link, given.resolve()) if link in held else (given.resolve(),):
            if any(place.is_relative_to(full) for place in self.watched | self.restricted | held):
                return full
            if self.root_of(full) and full.exists():
                return full
        named = sorted(place for place in held if place.parts[-len(path.parts) :] == path.parts)
        if len(named) > 1:
            raise LibraryError("which_file", path=path, paths="; ".join(map(str, named[:5])))
        if not named:
            raise LibraryError("not_in_library", path=path)
        return named[0]


def watchable(path: Path, home: Path) -> Path:
    path = path.expanduser().resolve()
    if not os.path.exists(path) or as_text(str(path)) != str(path):  # noqa: PTH110 - Path.exists can raise
        raise LibraryError("no_such_path", path=as_text(str(path)))
    if path == home:
        raise LibraryError("own_home", path=path)
    return path


def _upwards(path: Path) -> Iterable[Path]:
    yield path
    yield from path.parents


def watch(db: Database, path: Path) -> None:
    _drop(db, "removed", [path])
    _keep(db, "watched", path)


def remove(db: Database, path: Path) -> None:
    """A restriction outlives this, in case the folder is added again."""
    places = Places.load(db)
    _drop(db, "watched", [place for place in places.watched if place.is_relative_to(path)])
    _drop(db, "removed", [place for place in places.removed if place.is_relative_to(path)])
    if Places.load(db).root_of(path):
        _keep(db, "removed", path)


def restrict(db: Database, path: Path, restricted: bool) -> None:
    if restricted:
        _keep(db, "restricted", path)
        return
    _drop(db, "restricted", [path])
    db.execute("DELETE FROM identities WHERE path = ?", [str(path)])
    if Places.load(db).restricts(path):
        raise LibraryError("restricted_above", path=path)


def _keep(db: Database, rule: str, path: Path) -> None:
    db.execute("INSERT OR IGNORE INTO places VALUES (?, ?)", [str(path), rule])


def _drop(db: Database, rule: str, paths: Iterable[Path]) -> None:
    db.conn.executemany("DELETE FROM places WHERE path = ? AND rule = ?", [(str(path), rule) for path in paths])
