"""One home's connections, and what they add to its tables and tools. With none, nothing more is imported."""

from __future__ import annotations

import hashlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from local_tools.connectors.errors import ConnectionProblem
from local_tools.connectors.saved import Connection, Kind, Secrets, migrations
from local_tools.registry import Tool

if TYPE_CHECKING:
    from local_tools.connectors.databases.database import Database
    from local_tools.connectors.larger.models import Larger
    from local_tools.connectors.services.descriptions import Description
    from local_tools.connectors.services.operations import Operation
    from local_tools.guards.toolbox import Toolbox
    from local_tools.library.library import Library

FOUND_SECONDS = 24 * 3600
LOOK_SECONDS = 5  # that an answer from a server waits for the look at what has changed there


class Connections:
    def __init__(self, library: Library, toolbox: Toolbox, clock: Callable[[], float] = time.time) -> None:
        library.people.migrate(migrations)
        self.library, self.secrets = library, Secrets(library.home)
        self._toolbox, self._clock, self._lock = toolbox, clock, threading.RLock()
        self.saved: dict[str, Connection] = {}
        self.databases: dict[str, Database] = {}
        self.larger: Larger | None = None
        self._rows: tuple[list[str], list[str]] = [], []
        self.sync()

    def of_kind(self, kind: Kind) -> list[Connection]:
        return [connection for connection in self.saved.values() if connection.kind == kind]

    def named(self, name: str) -> Connection:
        if name.casefold() not in self.saved:
            raise ConnectionProblem("no_connection", name=name)
        return self.saved[name.casefold()]

    # What questions use

    def sync(self) -> None:
        """Follow people's database, which a restored backup may have replaced, and let found tools lapse."""
        with self._lock:
            db, now = self.library.people.db, self._clock()
            connections = [row for (row,) in db.execute("SELECT connection FROM connections ORDER BY name").fetchall()]
            sql = "SELECT operation FROM found_tools WHERE until > ? AND until <= ? ORDER BY name"
            found = [row for (row,) in db.execute(sql, [now, now + FOUND_SECONDS]).fetchall()]
            if connections != self._rows[0]:
                self._follow({one.name: one for one in map(Connection.model_validate_json, connections)})
            if found or (connections, found) != self._rows:
                self._toolbox.offer("connections", (*self.mcp_tools(), *self._found_tools(found)))
            self._rows = connections, found
            if self.library.tables.servers != self.databases:
                self.library.tables.servers = dict(self.databases)
                self._tables_changed()

    def keep_up(self) -> None:
        """Before a question: begin looking at what has changed on each database."""
        self.sync()
        for database in self.databases.values():
            database.keep_up()

    def await_looks(self, stop: threading.Event) -> None:
        deadline = time.monotonic() + LOOK_SECONDS
        while not all(database.settled for database in self.databases.values()):
            if time.monotonic() > deadline or stop.wait(0.01):
                return

    def problems(self, *, supervisor: bool) -> list[ConnectionProblem]:
        visible = (one for one in self.databases.values() if supervisor or not one.connection.restricted)
        return [problem for database in visible if (problem := database.problem)]

    def descriptions(self) -> list[Description]:
        if not (folders := self.of_kind("descriptions")):
            return []
        from local_tools.connectors.services.descriptions import descriptions_in

        return [one for folder in folders for one in descriptions_in(Path(folder.address))[0]]

    def service(self, name: str) -> Connection | None:
        connection = self.saved.get(name)
        return connection if connection and connection.kind == "service" else None

    def register(self, operations: Iterable[Operation]) -> None:
        """Make them tools for the next 24 hours."""
        rows = [(one.name, one.model_dump_json(), self._clock() + FOUND_SECONDS) for one in operations]
        with self.library.people.transaction() as db:
            db.execute("DELETE FROM found_tools WHERE until <= ?", [self._clock()])
            db.conn.executemany("INSERT OR REPLACE INTO found_tools VALUES (?, ?, ?)", rows)
        self.sync()

    # What an administrator's changes use

    def database(self, connection: Connection, secret: Callable[[], str | None] | None = None) -> Database:
        from local_tools.connectors.databases.database import Database

        return Database(connection, secret or self._secret(connection), self._file(connection), self._tables_changed)

    def keep(self, connection: Connection, secret: str | None, database: Database | None = None) -> None:
        with self._lock:
            self.secrets.keep(connection, secret)
            if database:
                database.save()
                self._replace_databases(self.databases | {connection.name: database})
            with self.library.people.transaction() as db:
                row = [connection.name, connection.model_dump_json()]
                db.execute("INSERT OR REPLACE INTO connections VALUES (?, ?)", row)
            self._changed()

    def remove(self, name: str) -> None:
        with self._lock:
            connection = self.named(name)
            with self.library.people.transaction() as db:
                db.execute("DELETE FROM connections WHERE name = ?", [connection.name])
                if connection.kind == "descriptions":
                    db.execute("DELETE FROM found_tools")
            self._changed()
            self._file(connection).unlink(missing_ok=True)
            self.secrets.keep(connection, None)

    def restricted(self) -> set[str]:
        return {connection.address for connection in self.saved.values() if connection.restricted}

    def restored(self, restricted: set[str]) -> None:
        """A database kept for supervisors since the backup stays so: going back must not show it to workers."""
        with self._lock, self.library.people.transaction() as db:
            sql = "UPDATE connections SET connection = json_set(connection, '$.restricted', json('true'))"
            for address in restricted:
                db.execute(f"{sql} WHERE json_extract(connection, '$.address') = ?", [address])
        self._changed()

    def close(self) -> None:
        for database in self.databases.values():
            database.close()

    def _changed(self) -> None:
        self.sync()
        self.library.copies.keep()
        self.library.announce()

    def _follow(self, saved: dict[str, Connection]) -> None:
        model, self.saved = self.of_kind("model"), saved
        kept = {name: one for name, one in self.databases.items() if one.connection == saved.get(name)}
        self._replace_databases(
            {one.name: kept.get(one.name) or self.database(one) for one in self.of_kind("database")}
        )
        if model != (models := self.of_kind("model")):
            from local_tools.connectors.larger.models import larger_of

            self.larger = larger_of(models[0], self._secret(models[0])) if models else None

    def _replace_databases(self, databases: dict[str, Database]) -> None:
        for name, old in self.databases.items():
            if databases.get(name) is not old:
                old.close()
        self.databases = databases

    def mcp_tools(self) -> Iterator[Tool]:
        for connection in self.of_kind("mcp"):
            from local_tools.connectors.mcp_servers import tool_of

            yield from (tool_of(described, connection, self._secret(connection)) for described in connection.tools)

    def _found_tools(self, rows: list[str]) -> Iterator[Tool]:
        """One whose description has been edited or taken away is found afresh, or not at all."""
        for row in rows:
            from local_tools.connectors.services.calling import tool_of
            from local_tools.connectors.services.descriptions import edition_of
            from local_tools.connectors.services.operations import Operation

            operation = Operation.model_validate_json(row)
            connection = self.service(operation.service)
            if connection and edition_of(Path(operation.file)) == operation.edition:
                yield tool_of(operation, connection, self._secret(connection))

    def _secret(self, connection: Connection) -> Callable[[], str | None]:
        return partial(self.secrets.of, connection)

    def _file(self, connection: Connection) -> Path:
        return self.library.home / "servers" / f"{hashlib.sha256(connection.name.encode()).hexdigest()[:16]}.json"

    def _tables_changed(self) -> None:
        self.library.tables.refresh()
        self.library.announce()
