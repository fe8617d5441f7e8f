"""Runs a checked program in a new Monty process."""

from __future__ import annotations

import ast
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from pydantic_monty import CollectString, Monty, MontyCrashedError, MontyError, ResourceLimits

from local_tools.limits import Limits
from local_tools.registry import Correctable

MOST_OUTPUT_CHARACTERS = 200_000
MOST_HOST_CALLS = 1000
_GLANCE_SECONDS = 0.03

# `amount` and `percent` change nothing: they say how a figure is to be shown.
_PRELUDE = """
from math import cbrt, pi, sqrt
from statistics import mean, median
def amount(value, unit): return value
def percent(share): return share
__value = None
"""
# A large value is refused where it is, before it is copied into this process.
_RESULT = f"""
if len(repr(__value)) > {MOST_OUTPUT_CHARACTERS}: raise ValueError("the result is too large to show")
__value
"""


def run(program: ast.Module, names: Mapping[str, Any], limits: Limits, stop: threading.Event) -> tuple[Any, str]:
    """The value of the program's last expression, and what it printed."""
    bounds = ResourceLimits(
        max_feed_duration_secs=limits.python_seconds,
        max_memory=limits.python_megabytes << 20,
        max_suspensions=MOST_HOST_CALLS,
        max_total_sleep_secs=0,
    )
    printed = CollectString(MOST_OUTPUT_CHARACTERS)
    try:
        with (
            Monty(max_processes=1, min_processes=0) as pool,
            pool.checkout(limits=bounds) as session,
            _killed_on(stop, session.worker_pid),
        ):
            code = _PRELUDE + _keeping_last_value(program) + _RESULT
            return session.feed_run(code, external_lookup=dict(names), print_callback=printed), printed.output
    except MontyError as error:
        raise Correctable("The program was stopped." if stop.is_set() else _explained(error, limits)) from None


@contextmanager
def _killed_on(stop: threading.Event, pid: int | None) -> Iterator[None]:
    """Monty cannot be interrupted, but takes the death of its process as a crash."""
    assert pid, "Monty has no process"
    process, ended = psutil.Process(pid), threading.Event()

    def watch() -> None:
        while not ended.wait(_GLANCE_SECONDS):
            if stop.is_set():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
                return

    threading.Thread(target=watch, name="sandbox-stop", daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _keeping_last_value(program: ast.Module) -> str:
    lines = [ast.unparse(statement) for statement in program.body]
    if lines and isinstance(last := program.body[-1], ast.Expr):
        lines[-1] = f"__value = ({ast.unparse(last.value)})"
    return "\n".join(lines)


def _explained(error: MontyError, limits: Limits) -> str:
    cause = error.exception()
    if isinstance(cause, TimeoutError) or (isinstance(error, MontyCrashedError) and error.timed_out):
        return f"The program ran for more than {limits.python_seconds:g} seconds. Make it do less."
    if isinstance(cause, MemoryError):
        return f"The program needed more than {limits.python_megabytes} MB, or printed too much. Make it keep less."
    return f"The program failed with {type(cause).__name__}: {str(cause)[:300]}. Correct it."
