"""The sentence-transformers models themselves, as the encoders' process runs them."""

from __future__ import annotations

import logging
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer

from models.encoders.pieces import PieceCrossEncoder, has_pieces
from models.encoders.slimming import slim
from models.resources import cores

MOST_TOKENS = 512
# Far more than those tokens can spell, so that a huge text is not tokenised only to be cut.
MOST_CHARACTERS = 16 * MOST_TOKENS
CHARACTERS_A_BATCH = 600
SAMPLES = Path(__file__).with_name("samples.txt").read_text(encoding="utf-8").splitlines()

logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
torch.set_num_threads(cores())


class Embedding:
    def __init__(self, folder: str) -> None:
        self._model = SentenceTransformer(folder, device="cpu", local_files_only=True)
        self._model.max_seq_length = min(self._model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
        slim(self._model, Path(folder), lambda: self._model.encode(SAMPLES, batch_size=1))
        self._width = self.embed(SAMPLES[:1], False).shape[1]

    def max_tokens(self) -> int:
        return int(self._model.max_seq_length or MOST_TOKENS)

    def embed(self, texts: list[str], query: bool) -> NDArray[np.float32]:
        if not texts:
            return np.empty((0, self._width), np.float32)
        encode = self._model.encode_query if query else self._model.encode_document
        vectors = encode(list(map(_readable, texts)), normalize_embeddings=True, batch_size=_batch_size(texts))
        return np.asarray(vectors, np.float32)


class Reranking:
    def __init__(self, folder: str) -> None:
        self._model = (
            PieceCrossEncoder(Path(folder))
            if has_pieces(Path(folder))
            else CrossEncoder(folder, device="cpu", local_files_only=True)
        )
        self._model.max_seq_length = min(self._model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
        pairs = list(zip(reversed(SAMPLES), SAMPLES, strict=True))
        slim(self._model, Path(folder), lambda: self._model.predict(pairs, batch_size=1))

    def max_tokens(self) -> int:
        return int(self._model.max_seq_length or MOST_TOKENS)

    def score(self, texts: list[str], query: str) -> NDArray[np.float32]:
        if not texts:
            return np.empty(0, np.float32)
        pairs = [(_readable(query), _readable(text)) for text in texts]
        return np.asarray(self._model.predict(pairs, batch_size=_batch_size(texts)), np.float32)


def load(role: str, folder: str) -> Embedding | Reranking:
    return Embedding(folder) if role == "embedding" else Reranking(folder)


def _readable(text: str) -> str:
    """The tokeniser refuses a lone surrogate, which a damaged PDF can yield."""
    return text[:MOST_CHARACTERS].encode(errors="replace").decode()


def _batch_size(texts: list[str]) -> int:
    """Short texts gain from a batch. Long ones fill the processor alone, and would only be padded."""
    return max(1, CHARACTERS_A_BATCH // max(1, *map(len, texts)))
