"""Running readers in another process, within limits of time and memory for each file."""

from __future__ import annotations

import errno
import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from local_tools.library.errors import LibraryError, Stopped
from local_tools.library.shelf import Progress, Remark, Unreadable

Message = dict[str, Any]
TICK_SECONDS = 0.05
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)


@dataclass(frozen=True)
class Limits:
    memory: int = 1200 << 20
    modest_memory: int = 300 << 20  # what fits beside all the models
    silence: float = 180  # seconds without progress
    seconds: float = 2 * 3600


class Worker:
    """One process serves file after file. It is replaced after a file that broke a limit or left it large."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = threading.Lock()
        self._child: _Child | None = None
        self.make_room: Callable[[], None] = lambda: None  # called while a file needs more than modest memory

    def read(self, reader: str, path: Path, scratch: Path, progress: Progress, stop: threading.Event) -> list[Remark]:
        job = {"reader": reader, "path": str(path), "scratch": str(scratch), "import_path": sys.path}
        with self._lock:
            if self._child and not 0 < self._child.memory() < self._limits.memory / 2:
                self._end()
            try:
                child = self._child = self._child or _Child()
                child.send(job)
                outcome = self._follow(child, progress, stop)
            except BaseException:
                self._end()
                raise
        if "unreadable" in outcome:
            raise Unreadable(*outcome["unreadable"])
        if "disk_full" in outcome:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if "broken" in outcome:
            raise LibraryError("reader_broken", detail=outcome["broken"])
        return [Remark(**remark) for remark in outcome["remarks"]]

    def _follow(self, child: _Child, progress: Progress, stop: threading.Event) -> Message:
        began = heard = time.monotonic()
        while not stop.is_set():
            with suppress(queue.Empty):
                message = child.messages.get(timeout=TICK_SECONDS)
                if message is None:
                    raise Unreadable("crashed", f"exit {child.process.wait()}")
                if "progress" not in message:
                    return message
                heard = time.monotonic()
                progress(*message["progress"])
            if (memory := child.memory()) > self._limits.modest_memory:
                self.make_room()
            if memory > self._limits.memory:
                raise Unreadable("too_large", f"> {self._limits.memory >> 20} MB RAM")
            now = time.monotonic()
            if now - heard > self._limits.silence or now - began > self._limits.seconds:
                raise Unreadable("too_slow", f"{now - began:.0f} s")
        raise Stopped

    def rest(self) -> None:
        """Give the process's memory back, unless it is at work."""
        if self._lock.acquire(blocking=False):
            try:
                self._end()
            finally:
                self._lock.release()

    def _end(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None


class _Child:
    def __init__(self) -> None:
        installed = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "local_tools.library.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(installed)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            start_new_session=True,  # Ctrl+C must not look like a file that crashed its parser
        )
        assert self.process.stdin and self.process.stdout
        self._requests = self.process.stdin
        if not (greeting := self.process.stdout.readline()):
            self.process.communicate()
            raise LibraryError("reader_broken", detail=f"exit {self.process.returncode}")
        # In a Windows virtual environment the process that was started is only a launcher.
        self._parser = psutil.Process(json.loads(greeting)["pid"])
        with suppress(psutil.Error):  # already lower
            self._parser.nice(LOW_PRIORITY)
        self.messages: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(self.process.stdout,), name="library-worker", daemon=True).start()

    def _listen(self, replies: IO[bytes]) -> None:
        with replies:
            for line in replies:
                if line.endswith(b"\n"):
                    self.messages.put(json.loads(line))
        self.messages.put(None)

    def send(self, job: Message) -> None:
        with suppress(OSError):  # a dead process is noticed by its replies ending
            self._requests.write(json.dumps(job).encode() + b"\n")
            self._requests.flush()

    def memory(self) -> int:
        try:
            return int(self._parser.memory_info().rss)
        except psutil.NoSuchProcess:
            return 0

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._parser.kill()
        with suppress(OSError):
            self._requests.close()
        self.process.wait()
