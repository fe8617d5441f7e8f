"""The evaluated state of each prompt's fixed start, kept on disk for the next launch."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import llama_cpp

KEPT = 6
_DIGEST_BYTES = 32


class States:
    """A cache: a state that is missing, damaged or cannot be written only costs the time to evaluate it again."""

    def __init__(self, folder: Path, model: str) -> None:
        self._folder, self._model = folder, model

    def read(self, tokens: Sequence[int]) -> bytes | None:
        with suppress(OSError), self._path(tokens).open("rb") as file:
            digest, state = file.read(_DIGEST_BYTES), file.read()
            if hashlib.sha256(state).digest() == digest:
                self._path(tokens).touch()
                return state
        return None

    def write(self, tokens: Sequence[int], state: bytes) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(tokens).write_bytes(hashlib.sha256(state).digest() + state)
            for stale in sorted(self._folder.glob("*.state"), key=os.path.getmtime)[:-KEPT]:
                stale.unlink()

    def _path(self, tokens: Sequence[int]) -> Path:
        key = hashlib.sha256(repr((self._model, llama_cpp.__version__, list(tokens))).encode())
        return self._folder / f"{key.hexdigest()[:32]}.state"
