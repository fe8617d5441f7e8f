"""Listing a watched folder, and telling a deleted file from one that is out of reach."""

from __future__ import annotations

import os
import threading
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_IFMT

from local_tools.library.shelf import Reason

PATIENCE_SECONDS = 20.0  # how long a share may go without listing anything
# Locks, editors' working copies, unfinished downloads and the system's own files.
PASSED_PREFIXES = ("~", ".", "$recycle.bin", "__macosx", "#recycle", "@eadir", "system volume information")
PASSED_SUFFIXES = (".tmp", ".part", ".partial", ".crdownload", ".filepart", ".lock", "thumbs.db", "desktop.ini", "~")


@dataclass(frozen=True)
class Found:
    path: Path
    stamp: str
    modified: float
    device: str
    problem: Reason | None = None
    size: int = 0
    target: Path | None = None  # where a link leads
    growing: bool = False  # a log that does not hold still


def as_text(text: str) -> str:
    """With "?" for what UTF-8 cannot hold, such as the bytes of a name in another encoding."""
    return text.encode(errors="replace").decode()


def stamp_of(stat: os.stat_result) -> str:
    """Stamps are only ever compared for equality, so no clock has to be right."""
    changed = stat.st_ctime_ns if os.name == "posix" else 0
    return f"{stat.st_size}:{stat.st_mtime_ns}:{changed}"


def size_and_time(stamp: str) -> str:
    """The part of a stamp that renaming and moving keep."""
    return stamp.rpartition(":")[0]


def is_passed_over(name: str) -> bool:
    return name.lower().startswith(PASSED_PREFIXES) or name.lower().endswith(PASSED_SUFFIXES)


@dataclass
class Listing:
    files: dict[Path, Found] = field(default_factory=dict)
    listed: dict[Path, tuple[str, bool]] = field(default_factory=dict)  # each folder's device, and whether it is empty
    failed: set[Path] = field(default_factory=set)
    identities: dict[Path, str] = field(default_factory=dict)  # what the system knows each by, whatever its name
    steps: int = 0

    def identify(self, path: Path, stat: os.stat_result) -> None:
        if stat.st_ino:
            self.identities[path] = f"{S_IFMT(stat.st_mode)}:{stat.st_dev}:{stat.st_ino}"

    def include(self, other: Listing) -> None:
        self.files |= other.files
        self.listed |= other.listed
        self.identities |= other.identities

    def shows_deleted(self, root: Path, path: Path, device: str | None) -> bool:
        """Whether a file that was not found is known to be gone. Nothing is, under a root that has itself gone."""
        for place in (path, *path.parents):
            if place == root != path and root not in self.listed:
                return False
            if place in self.failed:
                return False
            if place in self.listed:
                its_device, empty = self.listed[place]
                return not empty or its_device == device  # an empty folder on another device is a bare mount point
        return False


class Scanner:
    """Lists on threads of its own, since a call to a dead share can block for minutes."""

    def __init__(self) -> None:
        self._stuck: dict[Path, threading.Thread] = {}

    def scan(self, root: Path, passed: Collection[Path], stop: threading.Event) -> Listing:
        """List what is under `root`, leaving out the `passed` paths."""
        if (earlier := self._stuck.get(root)) and earlier.is_alive():
            return Listing()
        listing = Listing()
        thread = threading.Thread(target=_walk, args=(root, passed, listing), name="library-scan", daemon=True)
        thread.start()
        steps, waited, tick = 0, 0.0, 0.1
        while thread.is_alive():
            thread.join(tick)
            steps, waited = listing.steps, waited + tick if listing.steps == steps else 0.0
            if waited > PATIENCE_SECONDS or stop.is_set():
                self._stuck[root] = thread
                return Listing()
        return listing


def _walk(root: Path, passed: Collection[Path], listing: Listing) -> None:
    if not os.path.isdir(root):  # noqa: PTH112 - unlike Path.is_dir, this never raises
        device, entries = _list(root.parent, listing)
        for entry in entries:
            if Path(entry.path) == root:
                _note(entry, device, listing)
        return
    folders = [root]
    while folders:
        device, entries = _list(folders.pop(), listing)
        for entry in entries:
            if not (is_passed_over(entry.name) or Path(entry.path) in passed):
                folders += _note(entry, device, listing)


def _list(folder: Path, listing: Listing) -> tuple[str, list[os.DirEntry[str]]]:
    try:
        stat = folder.stat()
        with os.scandir(folder) as scanned:
            entries = list(scanned)
    except OSError:
        listing.failed.add(folder)
        return "", []
    device = str(stat.st_dev)
    listing.listed[folder] = device, not entries
    listing.identify(folder, stat)
    return device, entries


def _note(entry: os.DirEntry[str], device: str, listing: Listing) -> list[Path]:
    """Record a file, or give back a folder to go into."""
    listing.steps += 1
    path = Path(as_text(entry.path))
    try:
        if str(path) != entry.path:
            listing.files[path] = Found(path, "", 0, device, "name")
        elif entry.is_symlink() and entry.is_dir():  # it could lead in a circle
            listing.files[path] = Found(path, "", 0, device, "link")
        elif entry.is_dir():
            return [path]
        elif entry.is_file():
            # Windows lists the size that a file had when it was opened; only asking for the file gives today's.
            stat = path.stat()
            target = path.resolve() if entry.is_symlink() else None
            listing.files[path] = Found(path, stamp_of(stat), stat.st_mtime, device, size=stat.st_size, target=target)
            if not target:
                listing.identify(path, stat)
    except FileNotFoundError:
        pass
    except OSError:
        listing.failed.add(path)
    return []
