"""Keeping up with the folders in the background.

Looking is what finds changes, so a share that sends no notices is kept up with too. A notice only brings the next
look forward.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from local_tools.library.errors import LibraryError, Stopped, worded
from local_tools.library.keeper import ALWAYS_RETRIED
from local_tools.library.scanning import is_passed_over
from local_tools.library.status import Report
from local_tools.library.turns import AnyEvent

if TYPE_CHECKING:
    from local_tools.library.library import Library

log = logging.getLogger(__name__)

LOOK_SECONDS = 5.0
MOST_REST_SECONDS = 60.0
RETRY_SECONDS = 60.0
COPY_SECONDS = 600.0
LEAST_REST_PER_LOOK, REST_PER_LOOK = 2, 20  # a large share is looked at less often, however many notices come


class Watcher:
    def __init__(self, library: Library, report: Report) -> None:
        self._library, self._keeper, self._report, self._stop = library, library.keeper, report, library.closing
        self._look_now, self._deepen_now = threading.Event(), library.keeper.to_deepen
        self._listen_again = threading.Event()
        self._roots: list[Path] = []
        self._threads = [
            threading.Thread(target=job, name=f"library-{job.__name__[1:]}", daemon=True)
            for job in (self._look, self._deepen, self._listen)
        ]
        for thread in self._threads:
            thread.start()

    def look_now(self) -> None:
        self._look_now.set()

    def join(self) -> None:
        for event in (self._look_now, self._deepen_now, self._listen_again):
            event.set()
        for thread in self._threads:
            thread.join(timeout=30)

    def _look(self) -> None:
        first, copied, retried = True, time.monotonic(), ALWAYS_RETRIED
        while not self._stop.is_set():
            self._look_now.clear()
            look = partial(self._keeper.catch_up, None, self._report, self._stop, patient=not first, retried=retried)
            went_well, retried = self._attempt(look), ALWAYS_RETRIED
            if first:
                self._deepen_now.set()
            self._attempt(self._follow_roots)
            if first or time.monotonic() - copied > COPY_SECONDS:
                self._attempt(self._library.copies.keep)
                if not first:  # a reader may have died through no fault of its file
                    retried = (*ALWAYS_RETRIED, "crashed")
                first, copied = False, time.monotonic()
            self._stop.wait(LEAST_REST_PER_LOOK * self._keeper.look_seconds)
            rest = max(LOOK_SECONDS, REST_PER_LOOK * self._keeper.look_seconds)
            self._look_now.wait(min(rest, MOST_REST_SECONDS) if went_well else RETRY_SECONDS)

    def _deepen(self) -> None:
        checked, wait = False, None
        while not self._stop.is_set():
            self._deepen_now.wait(wait)
            self._deepen_now.clear()
            wait = None if self._attempt(lambda: self._keeper.deepen(self._report, self._stop)) else RETRY_SECONDS
            if not checked:
                checked = self._attempt(self._library.repair)

    def _attempt(self, job: Callable[[], object]) -> bool:
        """Nobody is waiting to be told of a failure, so it becomes a notice."""
        try:
            if not self._stop.is_set():
                job()
        except Stopped:
            pass
        except LibraryError as error:
            self._library.notify(error.text)
            return False
        except Exception as error:
            log.exception("The library could not keep up with its folders")
            self._library.notify(worded("watch_failed", detail=f"{type(error).__name__}: {error}"))
            return False
        return True

    def _follow_roots(self) -> None:
        roots = [folder.path for folder in self._library.folders() if folder.reachable]
        if roots != self._roots:
            self._roots = roots
            self._listen_again.set()

    def _listen(self) -> None:
        while self._listen_again.wait() and not self._stop.is_set():
            self._listen_again.clear()
            if not self._roots:
                continue
            import watchfiles

            try:
                for changes in watchfiles.watch(
                    *self._roots,
                    watch_filter=lambda _, path: not self._is_own(Path(path)),
                    stop_event=AnyEvent(self._stop, self._listen_again),
                    step=200,
                    force_polling=False,
                    ignore_permission_denied=True,
                ):
                    paths = (Path(path) for _, path in changes)
                    self._keeper.noticed |= {path: time.monotonic() for path in paths if not is_passed_over(path.name)}
                    self.look_now()
            except (OSError, RuntimeError) as error:
                log.info("No notices of change: %s", error)

    def _is_own(self, path: Path) -> bool:
        return path.is_relative_to(self._library.home)
