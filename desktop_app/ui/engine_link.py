"""The window's one way off its own thread: a request to `linehand serve`."""

from __future__ import annotations

import json
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Literal

from PySide6.QtCore import QElapsedTimer, QObject, QProcess, QTimer, Signal
from shiboken6 import isValid

from desktop_app.launch import serve_command
from desktop_app.protocol import encode, events, read_event, requests
from desktop_app.ui.translations import Language, tr

Callback = Callable[[Any], object]
RESTART_DELAYS_MS = (200, 1000, 3000)  # an engine that dies once more than this, and soon, is left stopped
_SETTLED_MS = 60_000
_LEAVING_MS = 5000
_SLICE_MS = 15
_KEPT_ERROR_BYTES = 2000
_LEAST_GATHER_MS, _MOST_GATHER_MS = 300, 3000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Open:
    owner: QObject
    done: Callback | None
    failed: Callback | None
    each: Callback | None


def _event_in(line: bytes) -> events.Event:
    """An engine left running across an upgrade may say what this window cannot read. No request hangs on that."""
    try:
        return read_event(line)
    except (ValueError, KeyError):
        log.warning("An event could not be read", exc_info=True)
        text = tr("The engine is of another version. Close Linehand and open it again.")
        return events.Failed(id=json.loads(line).get("id"), reason="fault", text=text)


class EngineLink(QObject):
    """Runs the engine, and starts it again if it dies."""

    announced = Signal(object)  # an event that no request asked for
    state_changed = Signal()
    started = Signal()  # a new process, which knows nothing of who is signed in

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home = home
        self.language: Language = "en"
        self.state: Literal["running", "restarting", "stopped"] = "running"
        self.last_words = b""  # the end of what it wrote to stderr
        self._ids = count(1)
        self._open: dict[requests.RequestId | None, _Open] = {}
        self._unsent: list[bytes] = []
        self._lines: deque[bytes] = deque()
        self._deaths, self._age = 0, QElapsedTimer()
        self._restart = QTimer(self, singleShot=True)
        self._restart.timeout.connect(self._start)
        self._deliverer = QTimer(self, singleShot=True, interval=0)
        self._deliverer.timeout.connect(self._deliver)
        self.process: QProcess | None = None
        self._start()

    def send(
        self,
        request: requests.Request,
        owner: QObject,
        done: Callback | None = None,
        failed: Callback | None = None,
        each: Callback | None = None,
    ) -> int:
        """`each` gets the events before the reply. None of the three is called once `owner` is gone."""
        number = next(self._ids)
        self._open[number] = _Open(owner, done, failed, each)
        self.signal(request.model_copy(update={"id": number, "language": self.language}))
        if self.state == "stopped":
            QTimer.singleShot(0, self, self._fail_all)
        return number

    def signal(self, request: requests.Request) -> None:
        if self.process:
            self.process.write(encode(request))
        else:
            self._unsent.append(encode(request))

    def cancel(self, number: int) -> None:
        if number in self._open:
            self.signal(requests.Cancel(of=number))

    @property
    def is_busy(self) -> bool:
        return bool(self._open)

    def move_to(self, home: Path) -> None:
        """Leave this engine to finish by itself, and start one on another home."""
        if leaving := self._release():
            leaving.finished.connect(leaving.deleteLater)
            QTimer.singleShot(_LEAVING_MS, leaving, leaving.kill)
        self.home = home
        self._fail_all("cancelled")
        self.try_again()

    def try_again(self) -> None:
        if self.process is None:
            self._restart.stop()
            self._deaths = 0
            self._set_state("running")
            self._start()

    def close(self) -> None:
        self._release()
        self._open.clear()
        self.state = "stopped"
        processes: list[QProcess] = list(self.findChildren(QProcess))
        for process in processes:
            if process.state() != QProcess.ProcessState.NotRunning and not process.waitForFinished(_LEAVING_MS):
                process.kill()
                process.waitForFinished()

    def _start(self) -> None:
        program, *arguments = serve_command(self.home)
        self.process = process = QProcess(self)
        process.readyReadStandardOutput.connect(self._read)
        process.readyReadStandardError.connect(self._read_errors)
        process.stateChanged.connect(self._watch)
        self.last_words = b""
        self._age.start()
        waiting, self._unsent = self._unsent, []
        process.start(program, arguments)
        self.started.emit()  # first, so that a worker is signed in again before their question is asked
        if self.process:
            process.write(b"".join(waiting))

    def _release(self) -> QProcess | None:
        self._restart.stop()
        self._lines.clear()
        if process := self.process:
            process.readyReadStandardOutput.disconnect(self._read)
            process.readyReadStandardError.disconnect(self._read_errors)
            process.stateChanged.disconnect(self._watch)
            if process.state() != QProcess.ProcessState.NotRunning:
                for number in self._open:
                    self.signal(requests.Cancel(of=number or 0))
                process.closeWriteChannel()
        self.process = None
        return process

    def _read(self) -> None:
        while self.process and self.process.canReadLine():
            self._lines.append(bytes(self.process.readLine().data()))
        self._deliverer.start()

    def _read_errors(self) -> None:
        if self.process:
            written = bytes(self.process.readAllStandardError().data())
            self.last_words = (self.last_words + written)[-_KEPT_ERROR_BYTES:]
            log.debug("%s", written.decode(errors="replace").rstrip())

    def _deliver(self) -> None:
        """A burst of events is taken in slices, with input and painting between them."""
        spent = QElapsedTimer()
        spent.start()
        self._deliverer.start()
        while self._lines and spent.elapsed() < _SLICE_MS:
            self._set_state("running")
            self._dispatch(_event_in(self._lines.popleft()))
        if not self._lines:
            self._deliverer.stop()

    def _dispatch(self, event: events.Event) -> None:
        if event.id is None:
            self.announced.emit(event)
            return
        ends = isinstance(event, events.Reply)
        request = self._open.pop(event.id, None) if ends else self._open.get(event.id)
        if request and isValid(request.owner):
            callback = request.failed if isinstance(event, events.Failed) else request.done if ends else request.each
            if callback:
                callback(event)

    def _watch(self, state: QProcess.ProcessState) -> None:
        if state != QProcess.ProcessState.NotRunning:
            return
        self._read_errors()
        self._read()
        while self._lines:  # what it finished before it died still counts
            self._deliver()
        if dead := self._release():
            dead.deleteLater()
        self._deaths = 1 if self._age.elapsed() > _SETTLED_MS else self._deaths + 1
        hopeless = self._deaths > len(RESTART_DELAYS_MS)
        if not hopeless:
            self._restart.start(RESTART_DELAYS_MS[self._deaths - 1])
        self._set_state("stopped" if hopeless else "restarting")
        self._fail_all()

    def _fail_all(self, reason: events.Refusal = "fault") -> None:
        """Nothing is sent again by itself: it may be what killed the engine, or an action already done."""
        self._unsent.clear()
        for number in list(self._open):
            self._dispatch(events.Failed(id=number, reason=reason, text=tr("Linehand had a fault before it finished.")))

    def _set_state(self, state: Literal["running", "restarting", "stopped"]) -> None:
        if state != self.state:
            self.state = state
            self.state_changed.emit()


class Live(QObject):
    """Keeps something on screen current: asks now, and again whenever its subject changes."""

    def __init__(
        self,
        engine: EngineLink,
        owner: QObject,
        request: Callable[[], requests.Request],
        show: Callback,
        *subjects: events.Subject,
        failed: Callback | None = None,
    ) -> None:
        super().__init__(owner)
        self._engine, self._request, self._show, self._subjects, self._failed = engine, request, show, subjects, failed
        self._asked: int | None = None
        self._stale = False
        self._soon = QTimer(self, singleShot=True, interval=_LEAST_GATHER_MS)
        self._since_asked = QElapsedTimer()
        self._soon.timeout.connect(self.refresh)
        engine.announced.connect(self._notice)
        engine.started.connect(self.refresh_soon)
        self.refresh()

    def refresh(self) -> None:
        """Whatever was asked before is dropped, since it may have been for someone else."""
        self._soon.stop()
        self._stale = False
        self._since_asked.start()
        self._asked = self._engine.send(self._request(), self, self._receive, self._receive)

    def refresh_soon(self) -> None:
        """A run of changes makes one request at a time."""
        self._stale = True
        if self._asked is None and not self._soon.isActive():
            self._soon.start()

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, events.Ready) or (isinstance(event, events.Changed) and event.subject in self._subjects):
            self.refresh_soon()

    def _receive(self, reply: events.Reply) -> None:
        if reply.id != self._asked:
            return
        self._asked = None
        # What is slow to work out is asked for less often, so that an import keeps most of the machine.
        self._soon.setInterval(min(max(_LEAST_GATHER_MS, 5 * self._since_asked.elapsed()), _MOST_GATHER_MS))
        if self._stale:
            self._soon.start()
        if not isinstance(reply, events.Failed):
            self._show(reply)
        elif self._failed:
            self._failed(reply)
