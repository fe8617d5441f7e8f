"""The engine of one home."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from desktop_app.assistant.assistant import Assistant
from desktop_app.assistant.late_planner import LatePlanner
from desktop_app.assistant.planning import Planner
from desktop_app.engine.approvals import Approvals
from desktop_app.engine.client import Client, Job
from desktop_app.engine.handlers import handle
from desktop_app.engine.loading import Loading
from desktop_app.engine.pin import Pin
from desktop_app.engine.refusals import worded
from desktop_app.engine.upkeep import Upkeep
from desktop_app.launch import SAMPLE_MARK
from desktop_app.protocol import events
from desktop_app.settings import BadSettings, Settings, change, load, system_language
from desktop_app.voice.voice import Voice
from local_tools.answer import Json
from local_tools.language.normalise import Language
from local_tools.library.library import Library
from local_tools.library.status import ImportProgress
from local_tools.registry import Tool
from models.loader import Models

QUESTIONS_AT_ONCE = 16

log = logging.getLogger(__name__)


class Engine:
    def __init__(
        self,
        home: Path,
        models: Models | None = None,
        *,
        planner: Planner | None = None,
        tools: Iterable[Tool] | None = None,
    ) -> None:
        """Loads no model. `planner` and `tools` stand in for the chat model's planner and the built-in tools."""
        self.models = models or Models()
        self.library = Library(home, self.models)
        self.clients: set[Client] = set()
        self.assistant = Assistant(self.library, self.read_settings(), planner or LatePlanner(self.models), tools)
        self.pin = Pin(self.library.people)
        self.voice = Voice(self.models)
        self.approvals = Approvals(lambda: self.changed("approvals"))
        self.questions = ThreadPoolExecutor(QUESTIONS_AT_ONCE, "question")
        self.is_sample = (home / SAMPLE_MARK).exists()
        self.upkeep, self.loading = Upkeep(self), Loading(self)
        self.is_ready = False
        self._greeting, self._changing = threading.Lock(), threading.Lock()
        self.library.on_change(lambda: self.changed("library", "pinned"))

    @property
    def settings(self) -> Settings:
        return self.assistant.settings

    @property
    def language(self) -> Language:
        return system_language() if self.settings.language == "auto" else self.settings.language

    @property
    def notices(self) -> tuple[dict[str, str], ...]:
        return (*self.library.notices, *self.upkeep.problems)

    def read_settings(self) -> Settings:
        try:
            return load(self.library.home)
        except BadSettings as error:
            self.library.notify(worded("settings_ignored", why=error))
            return Settings()

    def change_settings(self, values: Json) -> None:
        with self._changing:
            self.assistant.settings = change(self.library.home, values)
        self.changed("settings", "pinned")

    def connect(self, deliver: Callable[[events.Event], None], *, resident: bool) -> Client:
        """A resident client stays, so for it the engine loads its models and watches its folders."""
        client = Client(self, deliver)
        if resident:
            self.upkeep.start()
        with self._greeting:
            self.clients.add(client)
            if self.is_ready:
                client.deliver(events.Ready(notices=self.notices))
        return client

    def handle(self, job: Job) -> events.Reply:
        return handle(job)

    def announce_ready(self) -> None:
        with self._greeting:
            self.is_ready = True
            self._broadcast(events.Ready(notices=self.notices))

    def changed(self, *subjects: events.Subject) -> None:
        for subject in subjects:
            self._broadcast(events.Changed(subject=subject))

    def show_progress(self, progress: ImportProgress) -> None:
        """A file's name may be for supervisors only, so other clients get just the counts."""
        for client in list(self.clients):
            file = progress.file if client.viewer.supervisor else None
            client.deliver(events.Progress.model_validate(dict(progress) | {"file": file}))

    def _broadcast(self, event: events.Event) -> None:
        for client in list(self.clients):
            client.deliver(event)

    def close(self) -> None:
        """Requests stop promptly, and must have before the databases close."""
        jobs = [job for client in list(self.clients) for job in list(client.jobs.values())]
        for client in list(self.clients):
            client.close()
        self.upkeep.close()
        self.assistant.reach.connections.close()
        for job in jobs:
            job.settled.wait(2)
        self.questions.shutdown(wait=False)
        self.library.close()
