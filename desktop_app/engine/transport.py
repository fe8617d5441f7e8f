"""The owner-only socket or named pipe by which other processes reach a home's engine."""

from __future__ import annotations

import json
import logging
import os
import secrets
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import AuthenticationError, connection
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from desktop_app.protocol import encode, read_request
from desktop_app.protocol.events import Event

if TYPE_CHECKING:
    from desktop_app.engine.engine import Engine

ADDRESS_FILE = "engine.json"
RESIDENT, PASSING = b"resident", b"passing"
LONGEST_SOCKET_PATH = 100
MOST_UNREAD_EVENTS = 10_000
BROKEN = (OSError, EOFError, AuthenticationError)

Connection = Any  # a socket's and a pipe's share no public type

log = logging.getLogger(__name__)


def dial(home: Path, *, resident: bool) -> Connection | None:
    """Nothing, if the engine is not listening yet or any more."""
    with suppress(*BROKEN, ValueError):
        found = json.loads((home / ADDRESS_FILE).read_bytes())
        line = connection.Client(found["address"], authkey=bytes.fromhex(found["key"]))
        line.send_bytes(RESIDENT if resident else PASSING)
        return line
    return None


def messages(line: Connection, closing: threading.Event) -> Iterator[bytes]:
    """Until either end closes. Only bytes cross, never pickles."""
    with suppress(*BROKEN):
        while not closing.is_set():
            if line.poll(0.2):
                yield line.recv_bytes()


class Server:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._home = engine, engine.library.home
        self._closing = threading.Event()
        self._spare_folder: str | None = None
        key = secrets.token_bytes(32)
        self._listener = connection.Listener(self._address(), backlog=16, authkey=key)
        with open(self._home / ADDRESS_FILE, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump({"address": self._listener.address, "key": key.hex()}, file)
        threading.Thread(target=self._accept, name="accept", daemon=True).start()

    def _address(self) -> str:
        if sys.platform == "win32":
            return rf"\\.\pipe\linehand-{secrets.token_hex(16)}"
        path = self._home / "engine.socket"
        if len(os.fsencode(path)) > LONGEST_SOCKET_PATH:
            self._spare_folder = tempfile.mkdtemp(prefix="linehand-")
            path = Path(self._spare_folder, path.name)
        path.unlink(missing_ok=True)  # left by an engine that was killed
        return str(path)

    def close(self) -> None:
        self._closing.set()
        (self._home / ADDRESS_FILE).unlink(missing_ok=True)
        with suppress(*BROKEN):
            connection.Client(self._listener.address).close()  # wakes `_accept`
        with suppress(*BROKEN):
            self._listener.close()
        if self._spare_folder:
            shutil.rmtree(self._spare_folder, ignore_errors=True)

    def _accept(self) -> None:
        while not self._closing.is_set():
            try:
                line = self._listener.accept()
            except BROKEN:
                self._closing.wait(0.05)
            else:
                threading.Thread(target=self._serve, args=(line,), name="client", daemon=True).start()

    def _serve(self, line: Connection) -> None:
        outbox: SimpleQueue[Event | None] = SimpleQueue()

        def deliver(event: Event) -> None:
            # A client that has stopped reading must neither block the engine nor fill its memory.
            if event.id is not None or outbox.qsize() < MOST_UNREAD_EVENTS:
                outbox.put(event)

        threading.Thread(target=_write, args=(line, outbox), name="events", daemon=True).start()
        incoming = messages(line, self._closing)
        client = self._engine.connect(deliver, resident=next(incoming, None) == RESIDENT)
        try:
            for message in incoming:
                client.receive(read_request(message))
        finally:
            client.close()
            outbox.put(None)


def _write(line: Connection, outbox: SimpleQueue[Event | None]) -> None:
    with line:
        for event in iter(outbox.get, None):
            with suppress(*BROKEN):
                line.send_bytes(encode(event))
