"""Logs that are written to too often ever to hold still. They are read from a copy of their whole lines."""

from __future__ import annotations

import codecs
import os
import shutil
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from local_tools.library.scanning import Found
from local_tools.library.screening import END_BYTES, MOST_BYTES
from local_tools.library.shelf import Unreadable

LOG_SUFFIXES = (".csv", ".tsv", ".txt")
GROWING_SECONDS = 20.0  # longer than most files take to be copied in


class Growth:
    def __init__(self) -> None:
        self._since: dict[Path, tuple[float, int]] = {}

    def flagged(self, changed: Iterable[Found]) -> list[Found]:
        """The same files, with `growing` set on each log that has grown for long enough since it was last taken."""
        now, earlier, files = time.monotonic(), self._since, []
        self._since = {}
        for found in changed:
            since, size = earlier.get(found.path, (now, found.size))
            due = size < found.size <= MOST_BYTES and now - since >= GROWING_SECONDS
            if found.path.suffix.lower() in LOG_SUFFIXES:
                self._since[found.path] = (now, found.size) if due or found.size < size else (since, size)
            files.append(replace(found, growing=True) if due else found)
        return files


def copy_whole_lines(found: Found, folder: Path) -> Path:
    """The copy keeps the names of the nearest folders, which readers take as context."""
    copy = folder.joinpath(*found.path.parts[1:][-3:])
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copyfile(found.path, copy)
    except (FileNotFoundError, PermissionError) as error:
        raise Unreadable("locked", error.strerror or "") from error
    with copy.open("r+b") as file:
        line_end = b"\n\0" if file.read(2) == codecs.BOM_UTF16_LE else b"\n"
        size = file.seek(0, os.SEEK_END)
        start = file.seek(max(size - END_BYTES, 0))
        last = file.read().rfind(line_end)
        if size < found.size or last < 0:  # it is being written again from its start
            raise Unreadable("incomplete")
        file.truncate(start + last + len(line_end))
    return copy
