"""The library's shelf of tables."""

from __future__ import annotations

import hashlib
import json
import sqlite3
import threading
import time
import uuid
import zlib
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from sqlite_utils import Database

from local_tools.library.shelf import Progress, StoredFile
from local_tools.tables.catalogue import Catalogue, Table
from local_tools.tables.sheets.parts import MANIFEST, ROWS, VERSION, Part
from local_tools.tables.store import corrections, schema
from local_tools.tables.store.corrections import Correction, Description
from local_tools.tables.store.entries import Entry, Listing

if TYPE_CHECKING:
    from sqlalchemy import Select

    from local_tools.library.library import Library
    from local_tools.tables.store.settling import Settler

QUERY_SECONDS = 20
_LISTINGS = {False: "workers", True: "supervisors"}


class QueryStopped(Exception):
    """A query was cancelled, or ran out of time."""


class Server(Protocol):
    """Tables that are kept elsewhere. Each has the server's name in `Table.server`."""

    def catalogue(self, *, supervisor: bool) -> Catalogue: ...

    def run(self, table: Table, statement: Select[Any], *, stop: threading.Event | None) -> list[tuple[Any, ...]]: ...


class TableStore:
    suffixes = frozenset({".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".csv", ".tsv"})
    reader = "local_tools.tables.sheets.reader:read"
    version = VERSION

    def __init__(self, library: Library) -> None:
        self.library = library
        self.servers: dict[str, Server] = {}  # call `refresh` after changing one
        self._settler: Settler | None = None
        self._lock = threading.RLock()
        self._catalogues: dict[bool, Catalogue] = {}
        self._seen = ""
        library.content.migrate(schema.CONTENT)
        library.people.migrate(schema.PEOPLE)

    # What questions use

    def catalogue(self, *, supervisor: bool = False) -> Catalogue:
        with self._lock:
            if supervisor not in self._catalogues:
                entries, listing = self._entries(supervisor)
                own = [entry.description.table for entry in entries if entry.description.state == "answering"]
                remote = [server.catalogue(supervisor=supervisor) for server in self.servers.values()]
                tables = (*own, *(table for one in remote for table in one.tables))
                joins = (*listing.joins, *(join for one in remote for join in one.joins))
                self._catalogues[supervisor] = Catalogue(tables, joins)
            return self._catalogues[supervisor]

    def run(
        self, table: Table, statement: Select[Any], *, stop: threading.Event | None = None
    ) -> list[tuple[Any, ...]]:
        if table.server is not None:
            return self.servers[table.server].run(table, statement, stop=stop)
        from sqlalchemy.dialects import sqlite

        compiled = statement.compile(
            dialect=sqlite.dialect(paramstyle="named"), compile_kwargs={"render_postcompile": True}
        )
        db, deadline = self.library.content.db, time.monotonic() + QUERY_SECONDS
        db.execute("PRAGMA query_only = ON")
        db.conn.set_progress_handler(
            lambda: (stop is not None and stop.is_set()) or time.monotonic() > deadline, 20_000
        )
        try:
            return db.execute(str(compiled), dict(compiled.params)).fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                raise QueryStopped from error
            raise
        finally:
            db.conn.set_progress_handler(None, 0)
            db.execute("PRAGMA query_only = OFF")

    # What supervisors use

    def describe(self, *, supervisor: bool = True) -> list[Description]:
        """Every table, with the hidden and the ignored."""
        return [entry.description for entry in self._entries(supervisor)[0]]

    def correct(self, correction: Correction, by: str | None = None) -> None:
        """Apply a correction now and after every later import. Raises `CorrectionError`."""
        entries, _ = self._entries(supervisor=True)
        saved = corrections.resolved(correction, [(entry.description, entry.target) for entry in entries])
        with self.library.people.transaction() as db:
            corrections.save(db, saved, by)
        self.library.copies.keep()
        self.library.settle()

    def _entries(self, supervisor: bool) -> tuple[list[Entry], Listing]:
        with self.library.content.snapshot() as db:
            listing = Listing.model_validate_json(_state(db, _LISTINGS[supervisor]) or "{}")
            saved = dict(db.execute("SELECT key, entry FROM sheet_tables").fetchall())
        return [Entry.model_validate_json(saved[key]) for key in listing.keys], listing

    # What the library uses

    def store(self, db: Database, file: StoredFile, scratch: Path) -> None:
        if not (scratch / MANIFEST).exists():
            return
        with (scratch / ROWS).open("rb") as lines:
            for position, described in enumerate(json.loads((scratch / MANIFEST).read_bytes())):
                key, part = uuid.uuid4().hex, Part.model_validate(described)
                row = [key, file.id, str(file.path), file.restricted, position, json.dumps(described)]
                db.execute("INSERT INTO sheet_parts VALUES (?, ?, ?, ?, ?, ?)", row)
                for at, line in enumerate(islice(lines, part.chunks)):
                    db.execute("INSERT INTO sheet_chunks VALUES (?, ?, ?)", [key, at, zlib.compress(line, 1)])

    def purge(self, db: Database, file_id: int) -> None:
        db.execute("DELETE FROM sheet_chunks WHERE part IN (SELECT id FROM sheet_parts WHERE file = ?)", [file_id])
        db.execute("DELETE FROM sheet_parts WHERE file = ?", [file_id])

    def settle(self, db: Database) -> None:
        parts = db.execute("SELECT id FROM sheet_parts ORDER BY id").fetchall()
        changes = self.library.people.db.execute("SELECT * FROM table_corrections ORDER BY id").fetchall()
        inputs = hashlib.sha256(json.dumps([self.version, parts, changes]).encode()).hexdigest() if parts else ""
        if inputs == _state(db, "inputs"):
            return
        from local_tools.tables.store.settling import Settler

        self._settler = self._settler or Settler()
        listings = self._settler.settle(db, corrections.load(self.library.people.db))
        state = {"inputs": inputs} | {_LISTINGS[who]: listing.model_dump_json() for who, listing in listings.items()}
        db.conn.executemany("INSERT OR REPLACE INTO sheet_state VALUES (?, ?)", state.items())

    def refresh(self) -> None:
        with self._lock:
            inputs = _state(self.library.content.db, "inputs")
            if (
                inputs != self._seen
                or self.servers
                or any(t.server for c in self._catalogues.values() for t in c.tables)
            ):
                self._catalogues, self._seen = {}, inputs

    def deepen(self, stop: threading.Event, progress: Progress) -> None:
        """A table is whole as soon as it is stored."""

    def pack(self, file: StoredFile, scratch: Path) -> None:
        """The reader's own files are all that another station needs."""

    def scrub(self) -> None:
        """Purged rows are overwritten by SQLite itself."""

    def close(self) -> None:
        self._settler = None


def _state(db: Database, key: str) -> str:
    row = db.execute("SELECT value FROM sheet_state WHERE key = ?", [key]).fetchone()
    return str(row[0]) if row else ""
