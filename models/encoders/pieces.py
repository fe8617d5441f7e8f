"""A cross-encoder of the XLM-RoBERTa family, tokenised by SentencePiece.

Its 250,000 pieces take 34 MB there, and 283 MB in the tokeniser that sentence-transformers would load.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSequenceClassification

_PIECES = "sentencepiece.bpe.model"
_START, _PAD, _END, _UNKNOWN = range(4)  # every other piece's id is one more than SentencePiece's


def has_pieces(folder: Path) -> bool:
    return (folder / _PIECES).is_file() and AutoConfig.from_pretrained(folder).model_type == "xlm-roberta"


class PieceCrossEncoder(nn.Module):
    """As much of sentence-transformers' `CrossEncoder` as reranking uses."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        # Given as bytes, since SentencePiece cannot open a path with Chinese in it on Windows.
        self._pieces = SentencePieceProcessor(model_proto=(folder / _PIECES).read_bytes())
        self.network = AutoModelForSequenceClassification.from_pretrained(folder, local_files_only=True).eval()
        self.max_seq_length: int = self.network.config.max_position_embeddings - 2

    @torch.inference_mode()
    def predict(self, pairs: Sequence[tuple[str, str]], batch_size: int) -> Tensor:
        rows = [self._row(*pair) for pair in pairs]
        scores = torch.empty(len(rows))
        for batch in torch.split(torch.tensor([len(row) for row in rows]).argsort(), batch_size):
            ids = nn.utils.rnn.pad_sequence([rows[at] for at in batch], batch_first=True, padding_value=_PAD)
            scores[batch] = self.network(input_ids=ids, attention_mask=ids != _PAD).logits[:, 0]
        return scores

    def _row(self, query: str, text: str) -> Tensor:
        start = [_START, *self._ids(query)[: self.max_seq_length // 2], _END, _END]
        return torch.tensor([*[*start, *self._ids(text)][: self.max_seq_length - 1], _END])

    def _ids(self, text: str) -> list[int]:
        return [piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)]
