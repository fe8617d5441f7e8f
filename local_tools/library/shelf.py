"""What the library asks of each kind of content: tables and documents."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from local_tools.answer import Frozen

if TYPE_CHECKING:
    from sqlite_utils import Database

Progress = Callable[[int, int], None]  # parts done, of how many
Reason = Literal[
    "damaged",
    "misnamed",
    "encrypted",
    "protected",
    "too_large",
    "too_slow",
    "crashed",
    "empty",
    "encoding",
    "unsupported",
    "incomplete",
    "locked",
    "link",
    "name",
]


class Unreadable(Exception):
    """A file that cannot be read, for a reason that a supervisor can act on."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    @classmethod
    def of(cls, error: BaseException) -> Unreadable:
        """A file that makes code fail in any other way counts as damaged."""
        return error if isinstance(error, Unreadable) else cls("damaged", f"{type(error).__name__}: {error}")


class Remark(Frozen):
    """Something read or skipped in a file, in each language."""

    kind: Literal["read", "skipped", "doubt"]
    text: dict[str, str]


@dataclass(frozen=True)
class StoredFile:
    id: int
    path: Path
    digest: str
    restricted: bool  # for supervisors only


# Runs in the worker process: (the user's file, an empty scratch folder to write its content to, progress).
Reader = Callable[[Path, Path, Progress], list[Remark]]


class Shelf(Protocol):
    """Made as `Shelf(library)`, when it migrates its own tables in `library.content` and `library.people`."""

    @property
    def suffixes(self) -> Collection[str]:
        """In lower case, with the dot."""

    @property
    def reader(self) -> str:
        """Its Reader as "module:function", so that only the worker imports the parsers."""

    @property
    def version(self) -> int:
        """Raised when files must be read again."""

    def store(self, db: Database, file: StoredFile, scratch: Path) -> None:
        """Take in what a reader left in `scratch`, if any of it is this shelf's, within the library's transaction."""

    def purge(self, db: Database, file_id: int) -> None:
        """Drop a file's content, within the library's transaction."""

    def settle(self, db: Database) -> None:
        """Bring what spans files up to date, within the transaction that stored or purged them."""

    def refresh(self) -> None:
        """Let questions see what has just been committed."""

    def deepen(self, stop: threading.Event, progress: Progress) -> None:
        """Do the slow work that can follow behind questions, such as vectors. Resumes where it was stopped."""

    def pack(self, file: StoredFile, scratch: Path) -> None:
        """Add what `deepen` made of a file to its reader's `scratch`, for `store` to find on another station."""

    def scrub(self) -> None:
        """Erase whatever outlives `purge`, such as vectors and old index segments."""

    def close(self) -> None:
        """Let go of anything open in `library.derived`."""
