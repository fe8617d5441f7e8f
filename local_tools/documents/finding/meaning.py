"""What the embedding model and the reranker make of a question. Without them, keywords decide alone."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from sqlite_utils import Database

from local_tools.documents.content import Passage
from local_tools.documents.tokens import is_chinese
from local_tools.documents.vectors import Vector, stored_vectors, usual_vector
from models.errors import ModelUnavailable

if TYPE_CHECKING:
    from local_tools.context import ToolContext

UNKNOWN_LIKENESS = 0.3  # for a passage with no vector: a middling one's


class Meaning:
    def __init__(self, ctx: ToolContext, db: Database, text: str) -> None:
        self._ctx, self._db, self._text = ctx, db, text

    @cached_property
    def _query(self) -> tuple[str, Vector, float] | None:
        """The model's name, the question's vector, and its cosine with passages in general."""
        try:
            model = self._ctx.models.manifest("embedding").name
            if (usual := usual_vector(self._db, model)) is None:
                return None
            vector = self._ctx.models.embedder().embed([self._text], query=True)[0]
        except ModelUnavailable:
            return None
        return model, vector, float(vector @ usual)

    def nearest(self, files: list[int], count: int) -> list[int]:
        return self._ctx.library.documents.nearest(self._query[1], files, count) if self._query else []

    def likeness(self, ids: list[int]) -> dict[int, float]:
        """0 for a passage no nearer than any other and 1 for the question itself, whichever the model."""
        if not ids or not self._query:
            return dict.fromkeys(ids, UNKNOWN_LIKENESS)
        model, query, floor = self._query
        known = {
            one: (float(vector @ query) - floor) / max(1 - floor, 0.05)
            for one, vector in stored_vectors(self._db, model, ids).items()
        }
        usual = float(np.median(list(known.values()))) if known else UNKNOWN_LIKENESS
        return {one: known.get(one, usual) for one in ids}

    def rerank(self, passages: list[Passage]) -> list[float]:
        """From 0 to 1 for each; nothing where the reranker lacks the question's language."""
        try:
            languages = self._ctx.models.manifest("reranking").languages
            texts = [f"{' - '.join(one.headings[-2:])}. {one.text}"[:600] for one in passages]
            known = [("zh" if is_chinese(text) else "en") in languages for text in (self._text, *texts)]
            if len(texts) < 2 or not known[0] or not any(known[1:]):
                return []
            logits = self._ctx.models.reranker().score(
                self._text, [text for text, ok in zip(texts, known[1:], strict=True) if ok]
            )
        except ModelUnavailable:
            return []
        verdicts = ((logits + 11) / 16).clip(0, 1).tolist()
        middling, given = float(np.median(verdicts)), iter(verdicts)
        return [next(given) if ok else middling for ok in known[1:]]
