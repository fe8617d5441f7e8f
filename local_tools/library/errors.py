"""What the library says when something goes wrong, in each language."""

from __future__ import annotations

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

from local_tools.language.normalise import Language
from local_tools.language.phrases import Phrases

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))


def worded(key: str, **values: object) -> dict[str, str]:
    return {language: PHRASES.say(key, language, **values) for language in get_args(Language)}


class LibraryError(Exception):
    """A failure that a person can act on. `text` says how, by language."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.text = key, worded(key, **values)
        super().__init__(self.text["en"])


class Stopped(Exception):
    """The work was asked to stop."""


def _sqlite_code(error: BaseException) -> int:
    """The primary result code, without its extension."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return _sqlite_code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def is_damage(error: BaseException) -> bool:
    return _sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@contextmanager
def writing_to(place: Path) -> Iterator[None]:
    """Word a full disk for people."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if is_disk_full(error):
            raise LibraryError("disk_full", path=place) from error
        raise
