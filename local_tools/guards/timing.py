"""Time limits. Work runs on another thread, so that a limit or Stop takes effect even if the work ignores it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

_GLANCE_SECONDS = 0.03

# Threads are reused, and with them their database connections. There is room for many that have hung.
workers = ThreadPoolExecutor(max_workers=256, thread_name_prefix="work")


@dataclass
class Allowance:
    """Seconds left. None are spent while a model loads, so an answer does not depend on how long the engine is up."""

    seconds: float
    loading: Callable[[], bool] = lambda: False

    @property
    def spent(self) -> bool:
        return self.seconds <= 0


def finishes(work: Future[Any], stop: threading.Event, *allowances: Allowance) -> bool:
    """Wait for `work`, unless `stop` is set or an allowance runs out first."""
    while not (work.done() or stop.is_set() or any(allowance.spent for allowance in allowances)):
        started = time.monotonic()
        wait([work], _GLANCE_SECONDS)
        for allowance in allowances:
            if not allowance.loading():
                allowance.seconds -= time.monotonic() - started
    return work.done()
