"""Taking turns: slow work gives way to changes, and everything gives way to closing."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

TICK_SECONDS = 0.05


class AnyEvent(threading.Event):
    """Set as soon as any of the given events is."""

    def __init__(self, *events: threading.Event | None) -> None:
        super().__init__()
        self._events = [event for event in events if event]

    def is_set(self) -> bool:
        return super().is_set() or any(event.is_set() for event in self._events)

    def wait(self, timeout: float | None = None) -> bool:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while not self.is_set() and (left := deadline - time.monotonic()) > 0:
            super().wait(min(left, TICK_SECONDS))
        return self.is_set()


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._urgent = 0
        self._slow: threading.Event | None = None  # stops the slow work now running

    @contextmanager
    def urgent(self) -> Iterator[None]:
        """Hold slow work off for the block. Any number of these may be open."""
        try:
            with self._changed:
                self._urgent += 1
                if self._slow:
                    self._slow.set()
                self._changed.wait_for(lambda: self._slow is None)
            yield
        finally:
            with self._changed:
                self._urgent -= 1
                self._changed.notify_all()

    def slowly(self, work: Callable[[threading.Event], None], stop: threading.Event) -> None:
        """Run `work` to its end, starting it again each time that it has had to give way."""
        while not stop.is_set():
            with self._changed:
                if not self._changed.wait_for(lambda: not self._urgent and self._slow is None, TICK_SECONDS):
                    continue
                give_way = self._slow = AnyEvent(stop)
            try:
                work(give_way)
            finally:
                with self._changed:
                    self._slow = None
                    self._changed.notify_all()
            if not give_way.is_set():
                return
