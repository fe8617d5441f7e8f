"""What the engine does unasked: catching up with the folders, getting ready, and minding the time."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from datetime import date, datetime
from typing import TYPE_CHECKING

from desktop_app.engine import presets
from desktop_app.engine.refusals import worded
from desktop_app.settings import BadSettings
from local_tools.library.errors import LibraryError
from local_tools.library.status import ImportProgress
from models.errors import ModelError

if TYPE_CHECKING:
    from desktop_app.engine.engine import Engine

FIRST_LOOK_SECONDS = 1.5  # how long a question at launch waits for the look at the folders
GRACE_SECONDS = 0.5
CLOCK_SLACK_SECONDS = 600

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.problems: list[dict[str, str]] = []
        self.started = False
        self._looked = threading.Event()
        self._closing = threading.Event()
        self._starting = threading.Lock()
        self._look_by = 0.0
        self._last_time = engine.assistant.history.last_asked()
        self._check_clock()

    def start(self) -> None:
        with self._starting:
            if self.started:
                return
            self.started = True
        self._look_by = time.monotonic() + FIRST_LOOK_SECONDS
        self._engine.library.worker.make_room = self._engine.loading.unload_chat
        self._engine.assistant.catching_up.set()
        for work in (self._keep_up, self._load):
            threading.Thread(target=work, name=work.__name__, daemon=True).start()

    def close(self) -> None:
        self._closing.set()

    def await_first_look(self, stop: threading.Event) -> None:
        """So that a file edited while no engine ran does not answer as it was."""
        if not self.started:
            with self._starting:
                if not self._looked.is_set():
                    try:
                        self._look(stop)
                    except LibraryError as error:  # what has been read still answers, with a caution
                        self._engine.library.notify(error.text)
        elif self._engine.is_sample:
            while not (self._looked.wait(0.05) or stop.is_set()):
                pass
        else:
            self._looked.wait(max(0.0, self._look_by - time.monotonic()))

    def _look(self, stop: threading.Event) -> None:
        library = self._engine.library
        try:
            if self._engine.is_sample:
                from desktop_app.sample import write_sample

                write_sample(folder := library.home.with_name("plant"), date.today())
                if not library.folders():
                    library.add([folder], self._report, stop=stop)
            else:
                self.attempt(lambda: presets.apply_installed(self._engine))
            library.catch_up(self._report, stop)
        finally:
            self._has_looked()

    def _has_looked(self) -> None:
        self._engine.assistant.catching_up.clear()
        self._looked.set()

    def _report(self, progress: ImportProgress) -> None:
        if progress.stage == "deepening":
            self._has_looked()
        self._engine.loading.follow(progress)
        self._engine.show_progress(progress)

    def _keep_up(self) -> None:
        engine = self._engine
        self.attempt(lambda: self._look(self._closing))
        if self._closing.is_set():
            return
        engine.library.watch(self._report)
        day = None
        while not self._closing.wait(1):
            self._check_clock()
            for client in list(engine.clients):
                client.lapse_if_idle()
            if day != (today := date.today()):
                self.attempt(lambda: engine.assistant.history.prune(engine.settings.station.history_days))
                if day:  # "yesterday" has moved
                    engine.changed("pinned")
                day = today

    def _check_clock(self) -> None:
        last, self._last_time = self._last_time, time.time()
        if last - self._last_time > CLOCK_SLACK_SECONDS:
            was, now = (f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M}" for at in (last, self._last_time))
            self._engine.library.notify(worded("clock_went_back", was=was, now=now))

    def _load(self) -> None:
        self._engine.loading.warm_tables()
        self._closing.wait(GRACE_SECONDS)
        self._engine.loading.warm_models()
        self._looked.wait()
        if not self._closing.is_set():
            self._engine.loading.warm_tables()  # the look may have changed them
            self._engine.announce_ready()

    def attempt(self, work: Callable[[], object]) -> None:
        """What fails here is said with `ready`, and stops nothing else."""
        if self._closing.is_set():
            return
        try:
            work()
            return
        except (ModelError, LibraryError) as error:
            problem = error.text
        except BadSettings as error:
            problem = worded("not_accepted", why=error)
        except Exception as error:
            log.exception("Upkeep failed")
            problem = worded("not_loaded", why=f"{type(error).__name__}: {error}")
        if problem not in self.problems:
            self.problems.append(problem)
