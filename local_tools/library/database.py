"""One SQLite file shared by threads: any number read while one writes."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database, Migrations

from local_tools.library.errors import LibraryError, is_damage, writing_to

BUSY_SECONDS = 60
KEPT_LOG_BYTES = 16 << 20


class SharedDatabase:
    def __init__(self, path: Path, *, durable: bool = True) -> None:
        """`durable` makes each commit outlast a power cut. Without it the file stays whole, but may lose the last."""
        self.path = path
        self._durable = durable
        self._writing = threading.RLock()
        self._opening = threading.Lock()
        self._open: dict[threading.Thread, Database] = {}
        self._migrations: dict[str, Migrations] = {}

    @property
    def db(self) -> Database:
        """This thread's connection."""
        thread = threading.current_thread()
        if (db := self._open.get(thread)) is None:
            with self._opening:
                for ended in [other for other in self._open if not other.is_alive()]:
                    self._open.pop(ended).close()
                db = self._open[thread] = Database(self.connect(), execute_plugins=False)
        return db

    def connect(self) -> sqlite3.Connection:
        """A new connection, for the caller to close."""
        connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False)
        try:
            with writing_to(self.path.parent):
                connection.execute("PRAGMA journal_mode = WAL")
                connection.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'NORMAL'}")
                connection.execute(f"PRAGMA journal_size_limit = {KEPT_LOG_BYTES}")
                connection.execute("PRAGMA secure_delete = ON")
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other threads from writing, across and between transactions."""
        with self._writing:
            yield

    @contextmanager
    def transaction(self) -> Iterator[Database]:
        """All of the block's writes, or none. Blocks nest."""
        db = self.db
        with self._writing, writing_to(self.path.parent):
            if db.conn.in_transaction:
                with db.atomic():
                    yield db
                return
            db.execute("BEGIN IMMEDIATE")
            try:
                yield db
                db.commit()
            finally:
                db.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[Database]:
        """Reads that all see the same commit."""
        with self.db.atomic() as db:
            yield db

    def migrate(self, migrations: Migrations) -> None:
        self._migrations[migrations.name] = migrations
        known = {step.name for step in migrations.pending(Database(memory=True, execute_plugins=False))}
        if any(step.name not in known for step in migrations.applied(self.db)):
            raise LibraryError("newer_version", path=self.path)
        if migrations.pending(self.db):
            with self.transaction() as db:
                migrations.apply(db)

    def copy_to(self, target: Path) -> None:
        """Write one commit's state as a single file."""
        with writing_to(target.parent), closing(sqlite3.connect(target)) as copy:
            self.db.conn.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    @contextmanager
    def replacement(self, source: Path) -> Iterator[Database]:
        """Bring `source` up to date and give it to adjust, then take its content in one transaction."""
        with closing(SharedDatabase(source)) as incoming:
            for migrations in self._migrations.values():
                incoming.migrate(migrations)
            with incoming.transaction() as db:
                yield db
            with self._writing, writing_to(self.path.parent):
                incoming.db.conn.backup(self.db.conn)

    def empty_log(self) -> None:
        """Leave no deleted row in the write-ahead log."""
        with self._writing:
            self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def close(self) -> None:
        """Closing a connection under a running query crashes Python, so another thread's is left to the collector."""
        with self._writing, self._opening:
            while self._open:
                thread, db = self._open.popitem()
                if thread is threading.current_thread() or not thread.is_alive():
                    db.close()


def is_sound(path: Path, stop: threading.Event | None = None) -> bool:
    """Read every page of a database. A check that is stopped has found nothing."""
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
            if stop:
                connection.set_progress_handler(stop.is_set, 1000)
            return bool(connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)])
    except UnicodeDecodeError:  # SQLite's complaint quotes a schema that is no longer text
        return False
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        if stop and stop.is_set():
            return True
        raise
