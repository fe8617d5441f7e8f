"""The one way that work reaches a database server: read-only, within a time limit, and stoppable."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import sqlalchemy as sa

from local_tools.connectors.databases.dialects import dialect_for
from local_tools.connectors.errors import ConnectionProblem, detail_of
from local_tools.guards.timing import Allowance, finishes, workers

Result = TypeVar("Result")


class Link:
    def __init__(self, name: str, address: str, password: str | None) -> None:
        self._name, self._password = name, password
        self._dialect, self._engine = dialect_for(address, password)

    def do(self, work: Callable[[sa.Connection], Result], seconds: float, stop: threading.Event | None) -> Result:
        """Raises `ConnectionProblem`. The work runs on another thread, since a dead server may never reply."""
        busy: list[Any] = []
        abandoned, returning = threading.Event(), threading.Lock()

        def attempt() -> Result:
            with self._engine.connect() as session:
                busy.append(session.connection.dbapi_connection)
                sa.event.listen(session, "before_execute", lambda *_: _go_on(abandoned))
                try:
                    self._dialect.restrain(session, seconds + 1)
                    return work(session)
                finally:
                    with returning:  # back in the pool, it runs someone else's statement
                        busy.clear()
                        busy.append(None)

        def cancel() -> None:
            with returning, suppress(Exception):  # each driver has its own kinds, and the server's limit remains
                if busy and busy[0]:
                    self._dialect.cancel(self._engine, busy[0])

        future = workers.submit(attempt)
        if not finishes(future, stop or threading.Event(), Allowance(seconds)):
            abandoned.set()
            workers.submit(cancel)
            raise ConnectionProblem("stopped" if stop and stop.is_set() else "slow", name=self._name, seconds=seconds)
        try:
            return future.result()
        except (sa.exc.SQLAlchemyError, TypeError, UnicodeError, OverflowError) as error:  # TypeError: a stray option
            lost = not busy or getattr(error, "connection_invalidated", False)
            detail = detail_of(getattr(error, "orig", None) or error, self._password)
            raise ConnectionProblem("down" if lost else "failed", name=self._name, detail=detail) from None

    def close(self) -> None:
        workers.submit(self._engine.dispose)


def _go_on(abandoned: threading.Event) -> None:
    if abandoned.is_set():
        raise InterruptedError
