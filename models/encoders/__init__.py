"""Embedding and reranking, on sentence-transformers in a process of its own.

Importing torch holds the interpreter for seconds, and takes 400 MB that only the end of a process gives back.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.catalogue import Role
from models.encoders.link import LINK
from models.errors import ModelUnavailable

# A question's turn comes between two requests of an import.
TEXTS_A_REQUEST = 16


class _Encoder:
    def __init__(self, role: Role, folder: Path, name: str) -> None:
        self.name = name  # vectors made under different names cannot be compared
        self._role, self._model = role, (role, str(folder), LINK.ticket())
        weakref.finalize(self, LINK.release, self._model).atexit = False
        self.max_tokens: int = LINK.ask(self._model, "max_tokens")

    def _ask(self, method: str, texts: Sequence[str], *arguments: Any) -> NDArray[np.float32]:
        batches = [list(texts[at : at + TEXTS_A_REQUEST]) for at in range(0, len(texts) or 1, TEXTS_A_REQUEST)]
        try:
            return np.concatenate([LINK.ask(self._model, method, batch, *arguments) for batch in batches])
        except RuntimeError as error:
            raise ModelUnavailable("unloadable", role=self._role, name=self.name, detail=error) from error


class Embedder(_Encoder):
    def __init__(self, folder: Path, name: str) -> None:
        super().__init__("embedding", folder, name)

    def embed(self, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
        """A unit vector for each text, of which the first `max_tokens` tokens are read."""
        return self._ask("embed", texts, query)


class Reranker(_Encoder):
    def __init__(self, folder: Path, name: str, languages: Sequence[str]) -> None:
        super().__init__("reranking", folder, name)
        self.languages = frozenset(languages)

    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """How well each text answers the query: higher is better."""
        return self._ask("score", texts, query)
