"""One database's place in the catalogue. What is known of it is kept on disk, so starting contacts nothing."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import ValidationError
from sqlalchemy.sql import visitors

from local_tools.answer import Frozen
from local_tools.connectors.databases.dialects import CONNECT_SECONDS, LONGEST_SECONDS
from local_tools.connectors.databases.link import Link
from local_tools.connectors.databases.measuring import LARGE_ROWS, caught_up, cell_from
from local_tools.connectors.databases.served import Served
from local_tools.connectors.errors import ConnectionProblem
from local_tools.connectors.saved import Connection
from local_tools.library.atomic import replacing
from local_tools.library.errors import LibraryError
from local_tools.tables.catalogue import Catalogue, Join, Role, Table
from local_tools.tables.store.corrections import Change
from local_tools.tables.store.joining import joins_between
from local_tools.tables.store.table_store import QUERY_SECONDS

FRESH_SECONDS = 5  # a question after this long has the tables looked at again
REFUSAL_SECONDS = 0.5  # a server that takes longer to fail is not waited for until it is back
REST = 20  # a table is left alone for this many times as long as looking at it took
SLOW_REST_SECONDS = 900  # after a look of over a second, which no index served
SURVEY_SECONDS = {False: 600, True: 86_400}  # between surveys, by whether the table is large

log = logging.getLogger(__name__)


class Known(Frozen):
    connection: Connection  # as it was when these were surveyed
    tables: dict[str, Served]


class Database:
    def __init__(
        self, connection: Connection, secret: Callable[[], str | None], file: Path, changed: Callable[[], None]
    ) -> None:
        """`changed` is called, on any thread, when the catalogue has."""
        self.connection, self._secret, self._file, self._changed = connection, secret, file, changed
        self.problem: ConnectionProblem | None = None  # why it could not be reached, when it was last tried
        self._tables: dict[str, Served] = {}
        with suppress(OSError, ValidationError):
            if (known := Known.model_validate_json(file.read_bytes())).connection == connection:
                self._tables = known.tables
        self._catalogue = self._compose()
        self._closing, self._looked, self._lock = threading.Event(), threading.Event(), threading.Lock()
        self._looking, self._surveying = threading.Lock(), threading.Lock()
        self._silent = False
        self._looked.set()

    @cached_property
    def link(self) -> Link:
        return Link(self.connection.name, self.connection.address, self._secret())

    def catalogue(self, *, supervisor: bool) -> Catalogue:
        return self._catalogue if supervisor or not self.connection.restricted else Catalogue()

    def run(self, table: Table, statement: sa.Select[Any], *, stop: threading.Event | None) -> list[tuple[Any, ...]]:
        if (problem := self.problem) and self._silent:  # `keep_up` notices its return
            raise problem.with_traceback(None)
        used = {part.name for part in visitors.iterate(statement) if isinstance(part, sa.TableClause)}
        tables = [served for served in list(self._tables.values()) if served.table.key in used]
        _refuse_unread(tables, {part.name for part in _read_columns(statement)})

        def fetch(session: sa.Connection) -> list[tuple[Any, ...]]:
            views = (served.view(session.dialect.name).cte(served.table.key) for served in tables)
            return [tuple(map(cell_from, row)) for row in session.execute(statement.add_cte(*views))]

        try:
            return self.link.do(fetch, QUERY_SECONDS, stop)
        except ConnectionProblem as failure:
            if failure.key == "down":
                self.problem = failure
            raise

    def survey(self, stop: threading.Event | None, like: Database | None = None) -> None:
        """Learn every table now, but for those that `like` knows with the same corrections."""
        for name in self.connection.tables:
            if like and name in like._tables and like._corrections(name) == self._corrections(name):
                self._tables[name] = like._tables[name]
            else:
                self._tables[name] = self._surveyed(name, stop)
        self._catalogue = self._compose()

    def keep_up(self) -> None:
        """Compare with the server whatever is due, in the background."""
        now = time.time()
        due = [name for name in self.connection.tables if self._is_due(name, "check_at", now)]
        if (due or self.problem) and self._looking.acquire(blocking=False):
            self._looked = threading.Event()
            threading.Thread(target=self._look, args=(due, self._looked), name="database", daemon=True).start()

    @property
    def settled(self) -> bool:
        """Whether there is no look to wait for."""
        return self._looked.is_set() or self._silent

    def close(self) -> None:
        self._closing.set()
        if "link" in vars(self):
            self.link.close()

    def save(self) -> None:
        self._file.parent.mkdir(exist_ok=True)
        with self._lock, replacing(self._file) as partial_file:
            known = Known(connection=self.connection, tables=self._tables)
            partial_file.write_text(known.model_dump_json(), encoding="utf-8")

    def _is_due(self, name: str, when: str, now: float) -> bool:
        at = getattr(self._tables.get(name), when, 0)
        return not now < at <= now + 7 * SURVEY_SECONDS[True]  # or the clock has been set back

    def _look(self, due: list[str], looked: threading.Event) -> None:
        started = time.monotonic()
        try:
            self.link.do(lambda session: session.scalar(sa.select(1)), CONNECT_SECONDS + 1, self._closing)
            self.problem = None
            for name in due:
                self._check(name)
        except ConnectionProblem as problem:
            self.problem = problem
        finally:
            self._silent = bool(self.problem) and time.monotonic() - started > REFUSAL_SECONDS
            self._publish()
            self._looking.release()
            looked.set()
        if not self.problem and self._surveying.acquire(blocking=False):
            try:
                self._survey_again()
            finally:
                self._surveying.release()

    def _check(self, name: str) -> None:
        served, started = self._tables.get(name), time.monotonic()
        if served is None or not served.sources:
            self._amend(name, survey_at=0, check_at=time.time() + FRESH_SECONDS)
            return
        try:
            fresh = self.link.do(partial(caught_up, served=served), QUERY_SECONDS, self._closing)
            if self._tables[name].survey_at == served.survey_at:  # no survey has overtaken it
                self._tables[name] = fresh
        except ConnectionProblem as problem:
            if problem.key in ("down", "stopped"):
                raise
            log.warning("%s", problem)
            if problem.key == "failed":  # its columns may have changed
                self._amend(name, survey_at=0)
        took = time.monotonic() - started
        slow = took > 1 and served.table.rows > LARGE_ROWS
        self._amend(name, check_at=time.time() + max(FRESH_SECONDS, REST * took, SLOW_REST_SECONDS * slow))

    def _survey_again(self) -> None:
        """Finds new columns, and a large table's older rows that have changed."""
        for name in self.connection.tables:
            if self._is_due(name, "survey_at", time.time()):
                large = name in self._tables and self._tables[name].table.rows > LARGE_ROWS
                # Noted first, so that a program that ends soon after starting does not begin it each time.
                self._amend(name, survey_at=time.time() + SURVEY_SECONDS[large])
                self._keep()
                try:
                    self._tables[name] = self._surveyed(name, self._closing)
                except ConnectionProblem as problem:
                    log.warning("%s", problem)
                self._publish()

    def _surveyed(self, name: str, stop: threading.Event | None) -> Served:
        from local_tools.connectors.databases.surveying import survey

        work = partial(survey, server=self.connection.name, name=name, changes=self._corrections(name))
        served = self.link.do(work, LONGEST_SECONDS, stop)
        rest = SURVEY_SECONDS[served.table.rows > LARGE_ROWS]
        return served.model_copy(update={"check_at": time.time() + FRESH_SECONDS, "survey_at": time.time() + rest})

    def _corrections(self, name: str) -> dict[str, Change]:
        saved = self.connection.corrections.get(name, {})
        return {key: Change.model_validate(change) for key, change in saved.items()}

    def names(self) -> Iterator[tuple[str, Table, dict[str, Change]]]:
        """Each table under its name on the server, with its corrections."""
        return ((name, served.table, self._corrections(name)) for name, served in list(self._tables.items()))

    def _amend(self, name: str, **changes: float) -> None:
        if name in self._tables:
            self._tables[name] = self._tables[name].model_copy(update=changes)

    def _keep(self) -> None:
        try:
            if not self._closing.is_set():
                self.save()
        except (LibraryError, OSError):
            log.exception("What is known of %s was not saved", self.connection.name)

    def _publish(self) -> None:
        """A new catalogue has the plant's names indexed again, so more rows alone do not make one."""
        with self._lock:
            fresh = self._compose()
            changed = _outline(fresh) != _outline(self._catalogue)
            self._catalogue = fresh if changed else self._catalogue
        if changed or any(served.table.rows > LARGE_ROWS for served in list(self._tables.values())):
            self._keep()
        if changed and not self._closing.is_set():
            self._changed()

    def _compose(self) -> Catalogue:
        tables = {}
        for name, table, changes in self.names():
            if table.rows and not changes.get("", Change()).ignored:
                columns = tuple(column for column in table.columns if column.filled or column.withheld)
                dated = table.date if table.date and table.column(table.date).filled else None
                tables[name] = replace(table, columns=columns, date=dated)
        joins = dict.fromkeys((*self._declared_joins(tables), *joins_between(list(tables.values()))))
        return Catalogue(tuple(tables.values()), tuple(joins))

    def _declared_joins(self, tables: dict[str, Table]) -> Iterator[Join]:
        labels = {
            (*self._tables[name].place, self._tables[name].sources[column.key].name): (table.key, column)
            for name, table in tables.items()
            for column in table.columns
            if column.role is Role.LABEL and not column.withheld
        }
        for served in map(self._tables.__getitem__, tables):
            for own, schema, *target in served.foreign_keys:
                side, master = labels.get((*served.place, own)), labels.get((schema, target[0], target[1]))
                if side and master and side[0] != master[0] and (side[1].low is None) == (master[1].low is None):
                    yield Join(side[0], side[1].key, master[0], master[1].key)


def _read_columns(node: sa.ClauseElement) -> Iterator[sa.ColumnClause[Any]]:
    """Those that it selects or tests, as against all that its tables have."""
    if isinstance(node, sa.ColumnClause):
        yield node
    elif not isinstance(node, sa.TableClause):
        for child in node.get_children():
            yield from _read_columns(child)


def _refuse_unread(tables: list[Served], keys: set[str]) -> None:
    for served in tables:
        for key, source in served.sources.items():
            if source.unread and key in keys:
                raise ConnectionProblem(
                    "unread", table=served.table.files[0].name, column=source.name, cell=source.unread
                )


def _outline(catalogue: Catalogue) -> object:
    """All that planning depends on."""
    return catalogue.joins, [
        (
            replace(column, values=(), distinct=0, filled=0, low=None, high=None, total=None),
            frozenset(column.values),
            [str(end)[:10] for end in (column.low, column.high) if column.role is Role.DATE],
            (table.key, table.date, column.filled == table.rows, column.distinct == column.filled),
        )
        for table in catalogue.tables
        for column in table.columns
    ]
