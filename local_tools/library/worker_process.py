"""The process in which files are parsed: a job a line comes in, and its progress and outcome go out."""

from __future__ import annotations

import json
import os
import pkgutil
import queue
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

from local_tools.library.errors import is_disk_full
from local_tools.library.shelf import Reader, Unreadable

Message = dict[str, Any]


def main() -> None:
    # Parsers print. The pipes move aside so that nothing but messages goes through them.
    requests, replies = os.fdopen(os.dup(0), encoding="ascii"), os.fdopen(os.dup(1), "w", encoding="ascii")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    def send(message: Message) -> None:
        print(json.dumps(message), file=replies, flush=True)

    jobs: queue.SimpleQueue[Message] = queue.SimpleQueue()
    threading.Thread(target=_take_jobs, args=(requests, jobs), daemon=True).start()
    send({"pid": os.getpid()})
    while True:
        send(_run(jobs.get(), send))


def _take_jobs(requests: TextIO, jobs: queue.SimpleQueue[Message]) -> None:
    for line in requests:
        jobs.put(json.loads(line))
    os._exit(0)  # the library has gone, perhaps killed: do not outlive it


def _run(job: Message, send: Callable[[Message], None]) -> Message:
    sys.path[:] = job["import_path"]
    try:
        reader: Reader = pkgutil.resolve_name(job["reader"])
        remarks = reader(Path(job["path"]), Path(job["scratch"]), lambda done, total: send({"progress": [done, total]}))
        return {"remarks": [remark.model_dump() for remark in remarks]}
    except ImportError as error:
        return {"broken": str(error)}
    except MemoryError:
        return {"unreadable": ["too_large", ""]}
    except PermissionError as error:
        return {"unreadable": ["locked", error.strerror or ""]}
    except BaseException as error:  # a Rust parser's panic is no Exception
        if is_disk_full(error):
            return {"disk_full": True}
        return {"unreadable": Unreadable.of(error).args}


if __name__ == "__main__":
    main()
