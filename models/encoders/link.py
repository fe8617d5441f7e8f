"""Starts the encoders' process when it is needed, and ends it when its last encoder is unloaded."""

from __future__ import annotations

import atexit
import itertools
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

Model = tuple[str, str, int]  # its role, its folder, and a ticket that tells two loads of that folder apart

# With -P the working folder, which may hold anything, is not searched for modules.
_START = "import sys; sys.path.append(sys.argv[1]); from models.encoders.process import serve; serve()"
_COMMAND = (sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2]))


class Link:
    def __init__(self) -> None:
        self._tickets = itertools.count()
        self._lock, self._next_in_line = threading.Lock(), threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._live: set[Model] = set()
        atexit.register(self._end)

    def ticket(self) -> int:
        return next(self._tickets)

    def ask(self, model: Model, method: str, *arguments: Any) -> Any:
        """Call a method of a model, loading it if need be. Raises `RuntimeError` if that fails."""
        self._live.add(model)
        # Locks are not fair: with only one, an import's many requests could take every turn from a question.
        with self._next_in_line:
            self._lock.acquire()
        try:
            return self._exchange((model, method, arguments))
        finally:
            self._lock.release()

    def release(self, model: Model) -> None:
        """Takes no lock, since the garbage collector may call it at any moment."""
        self._live.discard(model)

    def shed(self) -> None:
        """Free the models that were released, and the whole process if that leaves none."""
        with self._lock, suppress(RuntimeError):
            if not self._live:
                self._end()
            elif self._process:
                self._exchange(None)

    def _exchange(self, request: object) -> Any:
        if self._process is None or self._process.poll() is not None:
            self._end()
            pipe, no_window = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
            self._process = subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, creationflags=no_window)
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(pickle.dumps((self._live.copy(), request)))
            requests.flush()
            failure, result = pickle.load(replies)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            self._end()
            raise RuntimeError("its process ended") from error
        except BaseException:
            # The reply that was not read would answer the next request.
            self._end()
            raise
        if failure:
            raise RuntimeError(failure)
        return result

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


LINK = Link()
