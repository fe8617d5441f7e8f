"""`linehand serve`: the protocol on stdin and stdout."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from desktop_app.engine.link import Link
from desktop_app.engine.refusals import Refused, failure
from desktop_app.protocol import LONGEST_LINE, Malformed, encode, read_request
from desktop_app.protocol.events import Event


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """From now on whatever else writes to stdout, native code and child processes too, reaches stderr."""
    sys.stdout.flush()
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    os.close(nothing)
    return source, sink


def serve(home: Path, source: BinaryIO, sink: BinaryIO) -> None:
    writing = threading.Lock()

    def write(event: Event) -> None:
        line = encode(event)
        with writing, suppress(OSError):  # the client has gone, and stdin is about to say so
            sink.write(line)
            sink.flush()

    with Link(home, write, resident=True) as link:
        for line in _lines(source):
            try:
                request = read_request(line)
            except Malformed as fault:
                refusal = failure(Refused("malformed", "malformed", why=fault), fault.kind, "en")
                write(refusal.model_copy(update={"id": fault.request_id}))
            else:
                link.send(request)
        link.finish()


def _lines(source: BinaryIO) -> Iterator[bytes]:
    """Of an overlong line, only enough is held to know that it is."""
    while line := source.readline(LONGEST_LINE + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = source.readline(1 << 16)
        if line.strip():
            yield line
