"""Embedding and reranking, on sentence-transformers."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer

MOST_TOKENS = 512


class Embedder:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name  # vectors made under different names cannot be compared
        self._model = SentenceTransformer(str(folder), device="cpu", local_files_only=True).float()
        self.max_tokens = self._model.max_seq_length = min(self._model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
        """A unit vector for each text, of which the first `max_tokens` tokens are read."""
        encode = self._model.encode_query if query else self._model.encode_document
        with self._lock:
            return np.asarray(encode(list(texts), normalize_embeddings=True, batch_size=8), dtype=np.float32)


class Reranker:
    def __init__(self, folder: Path, languages: Sequence[str]) -> None:
        self.languages = frozenset(languages)
        self._model = CrossEncoder(str(folder), device="cpu", local_files_only=True)
        self._lock = threading.Lock()

    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """How well each text answers the query, as logits: higher is better."""
        with self._lock:
            return np.asarray(self._model.predict([(query, text) for text in texts], batch_size=8), dtype=np.float32)
