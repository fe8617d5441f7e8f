"""A process's way to a home's engine: it is that engine if it gets the lock, and otherwise relays to it."""

from __future__ import annotations

import itertools
import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from desktop_app.engine import transport
from desktop_app.engine.refusals import Refused, failure
from desktop_app.protocol import encode, events, read_event, requests
from local_tools.library.home import make_private

if TYPE_CHECKING:
    from desktop_app.engine.engine import Engine

MOST_OPEN = 256
REACH_SECONDS = 60
LOG_BYTES = 2 << 20
SIGN_IN_AGAIN = 0  # the id of the request that a relay makes for itself


def _usual_engine(home: Path) -> Engine:
    from desktop_app.engine.engine import Engine

    return Engine(home)


class Link:
    """Gives each request a number of its own, so that it can be sent again to whichever engine comes next."""

    def __init__(
        self,
        home: Path,
        deliver: Callable[[events.Event], None],
        *,
        resident: bool,
        make_engine: Callable[[Path], Engine] = _usual_engine,
    ) -> None:
        self._home, self._deliver, self._resident = make_private(home), deliver, resident
        self._make_engine = make_engine
        self.engine: Engine | None = None  # set while this process is the engine
        self._numbers = itertools.count(1)
        self._open: dict[int, requests.Request] = {}
        self._answered = threading.Condition()
        self._sending = threading.RLock()
        self._closing = threading.Event()
        self._approving: set[int] = set()
        self._user: str | None = None
        self._owned = ExitStack()
        with self._sending:
            self._attach()

    def send(self, request: requests.Request) -> None:
        """Waits while too many requests are open."""
        if isinstance(request, requests.Signal):
            for number, sent in list(self._open.items()):
                if sent.id == request.of:
                    with self._sending:
                        self._pass_on(request.model_copy(update={"of": number}))
            return
        with self._answered:
            self._answered.wait_for(lambda: len(self._open) < MOST_OPEN)
        with self._sending:
            self._open[number := next(self._numbers)] = request
            self._pass_on(request.model_copy(update={"id": number}))

    def finish(self) -> None:
        """Wait for every reply. No more sound or approval will come."""
        while self._open:
            for number, request in list(self._open.items()):
                with self._sending:
                    if number in self._approving:
                        self._pass_on(requests.Cancel(of=number))
                    elif isinstance(request, requests.Listen):
                        self._pass_on(requests.EndSound(of=number))
            with self._answered:
                self._answered.wait_for(lambda: not self._open, 0.2)

    def close(self) -> None:
        self._closing.set()
        with self._sending:
            self._owned.close()

    def __enter__(self) -> Link:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _attach(self) -> None:
        lock = FileLock(self._home / "engine.lock", thread_local=False, mode=0o600)
        deadline = time.monotonic() + REACH_SECONDS
        while time.monotonic() < deadline:
            with suppress(Timeout):
                lock.acquire(blocking=False)
            if lock.is_locked:
                return self._become_engine(lock)
            if line := transport.dial(self._home, resident=self._resident):
                return self._relay_by(line)
            time.sleep(0.05)
        raise Refused("unreachable")

    def _become_engine(self, lock: FileLock) -> None:
        with ExitStack() as owned:
            owned.callback(lock.release)
            (self._home / transport.ADDRESS_FILE).unlink(missing_ok=True)
            owned.callback(_log_to(self._home / "linehand.log"))
            self.engine = self._make_engine(self._home)
            owned.callback(self.engine.close)
            owned.callback(transport.Server(self.engine).close)
            self._pass_on = self.engine.connect(self._receive, resident=self._resident).receive
            self._owned = owned.pop_all()

    def _relay_by(self, line: transport.Connection) -> None:
        def pass_on(request: requests.Request) -> None:
            with suppress(*transport.BROKEN):  # `_follow` notices too, and sends it again
                line.send_bytes(encode(request))

        self._pass_on = pass_on
        threading.Thread(target=self._follow, args=(line,), name="relay", daemon=True).start()

    def _follow(self, line: transport.Connection) -> None:
        for message in transport.messages(line, self._closing):
            self._receive(read_event(message))
        with self._sending:
            line.close()
            if not self._closing.is_set():
                self._take_up()

    def _take_up(self) -> None:
        """The engine has gone. Find the next, or become it, and ask again what is still open."""
        self._approving.clear()
        try:
            self._attach()
        except Exception as error:
            self._refuse_all(error)
        self._pass_on(requests.SignIn(id=SIGN_IN_AGAIN, name=self._user))
        for number, request in list(self._open.items()):
            self._pass_on(request.model_copy(update={"id": number}))

    def _refuse_all(self, error: Exception) -> None:
        def refuse(request: requests.Request) -> None:
            if not isinstance(request, requests.Signal):
                reply = failure(error, type(request), request.language or "en")
                self._receive(reply.model_copy(update={"id": request.id}))

        self._pass_on = refuse

    def _receive(self, event: events.Event) -> None:
        if isinstance(event, events.Session):
            self._user = event.user
        number = event.id
        if not isinstance(number, int) or number not in self._open:
            if number is None or isinstance(event, events.Session):
                self._deliver(event.model_copy(update={"id": None}))
            return
        if isinstance(event, events.Approval):
            self._approving.add(number)
        elif isinstance(event, events.State | events.Reply):
            self._approving.discard(number)
        try:
            self._deliver(event.model_copy(update={"id": self._open[number].id}))
        finally:
            if isinstance(event, events.Reply):
                with self._answered:
                    del self._open[number]
                    self._answered.notify_all()


def _log_to(path: Path) -> Callable[[], None]:
    """Gives what undoes it."""
    handler = RotatingFileHandler(path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger().addHandler(handler)
    for package in ("desktop_app", "local_tools", "models"):
        logging.getLogger(package).setLevel(logging.INFO)

    def undo() -> None:
        logging.getLogger().removeHandler(handler)
        handler.close()

    return undo
