"""The encoders' process. It answers pickled requests on its standard streams, and ends when they close."""

from __future__ import annotations

import os
import pickle
import signal
import sys
from typing import TYPE_CHECKING, Any

from models.resources import return_freed_pages, return_memory

if TYPE_CHECKING:
    from models.encoders.link import Model

_QUIET_AND_OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1", "TRANSFORMERS_VERBOSITY": "error"}


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(_QUIET_AND_OFFLINE)
    # Whatever a library prints must not mix with the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    loaded: dict[tuple[str, str], Any] = {}
    try:
        while True:
            live, request = pickle.load(sys.stdin.buffer)
            if released := loaded.keys() - {model[:2] for model in live}:
                loaded = {key: encoder for key, encoder in loaded.items() if key not in released}
                return_memory()
            replies.write(pickle.dumps(_answer(loaded, *request) if request else (None, None)))
            replies.flush()
            return_freed_pages()
    except (EOFError, OSError):
        os._exit(0)


def _answer(loaded: dict[tuple[str, str], Any], model: Model, method: str, arguments: tuple[Any, ...]) -> object:
    role, folder, _ = model
    try:
        if (role, folder) not in loaded:
            from models.encoders.networks import load

            loaded[role, folder] = load(role, folder)
            return_memory()
        return None, getattr(loaded[role, folder], method)(*arguments)
    except Exception as error:  # each native library has its own kinds
        return str(error).partition("\n")[0][:200] or type(error).__name__, None
