"""One client of the engine: who it is, and its open requests."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import TYPE_CHECKING

from desktop_app.assistant.history import Viewer
from desktop_app.engine.refusals import Refused, failure
from desktop_app.protocol import events, requests
from local_tools.guards.timing import workers
from local_tools.language.normalise import Language
from local_tools.library.errors import is_damage

if TYPE_CHECKING:
    from desktop_app.engine.engine import Engine

# These change who the client is, so each is done before the next request is read.
IN_ORDER = (requests.SignIn, requests.Unlock, requests.Lock, requests.SetPin)
# A window sends these by itself, so they are no sign that anyone is there.
UNATTENDED = (
    requests.GetSession,
    requests.GetExamples,
    requests.GetPinned,
    requests.GetSettings,
    requests.GetTools,
    requests.GetLibrary,
    requests.GetCatalogue,
    requests.GetTeachings,
    requests.GetApprovals,
    requests.GetModels,
)


@dataclass(eq=False)
class Job:
    """A request in hand."""

    engine: Engine
    client: Client
    request: requests.Request
    viewer: Viewer
    language: Language
    after: threading.Event | None = None  # set when the conversation's previous question has settled
    settled: threading.Event = field(default_factory=threading.Event)
    stop: threading.Event = field(default_factory=threading.Event)
    sounds: SimpleQueue[str | None] = field(default_factory=SimpleQueue)

    def emit(self, event: events.Event) -> None:
        self.client.deliver(event.model_copy(update={"id": self.request.id}))

    def cancel(self) -> None:
        self.stop.set()
        self.sounds.put(None)


class Client:
    """`receive` is called on one thread, with ids that are all different. `deliver` is called on any."""

    def __init__(self, engine: Engine, deliver: Callable[[events.Event], None]) -> None:
        self._engine, self._deliver = engine, deliver
        self.viewer = Viewer()
        self.jobs: dict[requests.RequestId | None, Job] = {}
        self._last_active = time.monotonic()
        self._closed = False

    def deliver(self, event: events.Event) -> None:
        if not self._closed:
            self._deliver(event)

    def receive(self, request: requests.Request) -> None:
        self.lapse_if_idle()
        if not isinstance(request, UNATTENDED):
            self._last_active = time.monotonic()
        if isinstance(request, requests.Signal):
            self._signal(request)
            return
        language = request.language or self._engine.language
        try:
            job = Job(self._engine, self, request, self._authorised(request), language, self._previous(request))
        except Exception as error:
            self.deliver(failure(error, type(request), language).model_copy(update={"id": request.id}))
            return
        self.jobs[request.id] = job
        if isinstance(request, IN_ORDER):
            self._run(job)
        else:
            (self._engine.questions if isinstance(request, requests.Question) else workers).submit(self._run, job)

    def session(self) -> events.Session:
        engine = self._engine
        return events.Session(
            user=self.viewer.user,
            administrator=self.viewer.supervisor,
            has_pin=engine.pin.is_set,
            sample=engine.is_sample,
            files=engine.library.content.db.table("files").count + len(engine.assistant.reach.connections.saved),
            home=str(engine.library.home),
        )

    def lapse_if_idle(self) -> None:
        idle = time.monotonic() - self._last_active > 60 * self._engine.settings.station.idle_minutes
        if idle and self.viewer != Viewer():
            self.viewer = Viewer()
            self.deliver(self.session())

    def close(self) -> None:
        self._closed = True
        self._engine.clients.discard(self)
        for job in list(self.jobs.values()):
            job.cancel()

    def _authorised(self, request: requests.Request) -> Viewer:
        engine, viewer = self._engine, self.viewer
        if request.pin is not None:
            try:
                engine.pin.check(request.pin, engine.settings.station)
            except Refused as refusal:
                engine.assistant.audit.record("admin", viewer.user, refusal.reason, {"request": request.request})
                raise
            return Viewer(viewer.user, supervisor=True)
        if isinstance(request, requests.AdminRequest | requests.Unlock) and not viewer.supervisor:
            if engine.pin.is_set:
                raise Refused("locked", "locked")
            return Viewer(viewer.user, supervisor=True)
        return viewer

    def _previous(self, request: requests.Request) -> threading.Event | None:
        if not isinstance(request, requests.Question) or request.conversation is None:
            return None
        for job in reversed(list(self.jobs.values())):
            if isinstance(job.request, requests.Question) and job.request.conversation == request.conversation:
                return job.settled
        return None

    def _signal(self, signal: requests.Signal) -> None:
        if (job := self.jobs.get(signal.of)) is None:
            return
        if isinstance(signal, requests.Cancel):
            job.cancel()
        elif isinstance(job.request, requests.Listen):
            job.sounds.put(signal.pcm if isinstance(signal, requests.Sound) else None)

    def _run(self, job: Job) -> None:
        damaged = False
        try:
            reply = self._engine.handle(job)
        except Exception as error:
            reply, damaged = failure(error, type(job.request), job.language), is_damage(error)
        self.jobs.pop(job.request.id, None)
        try:
            job.emit(reply)
        finally:
            job.settled.set()
        if damaged:
            self._engine.library.repair()
