"""What the embedding model and the reranker make of a question. Without them, keywords decide alone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from sqlite_utils import Database

from local_tools.documents.content import Kind, Passage
from local_tools.documents.finding.lexicon import NEAR
from local_tools.documents.finding.terms import Term
from local_tools.documents.tokens import bulk, is_chinese, tokens
from local_tools.documents.vectors import Vector, stored_vectors, usual_vector
from local_tools.documents.wording import pattern
from models.errors import ModelUnavailable

if TYPE_CHECKING:
    from local_tools.context import ToolContext

UNKNOWN_LIKENESS = 0.3  # for a passage with no vector: a middling one's
_LONGEST_READ = 500  # the bulk of a passage that the reranker is given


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
        if not self._query:
            return []
        model, query, _ = self._query
        vectors = stored_vectors(self._db, model, self._ctx.library.documents.nearest(query, files, 2 * count))
        return sorted(vectors, key=lambda one: -float(vectors[one] @ query))[:count]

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

    def rerank(self, passages: list[Passage], terms: Sequence[Term]) -> list[float]:
        """A logit for each; nothing where the reranker lacks the question's language, or all of theirs."""
        texts = [_headed(one) for one in passages]
        asked, *written = ("zh" if is_chinese(text) else "en" for text in (self._text, *texts))
        try:
            known = self._ctx.models.manifest("reranking").languages
            readable = [at for at, language in enumerate(written) if language in known]
            if asked not in known or not readable:
                return []
            query = self._text
            if (asked, written[0]) == ("zh", "en"):
                query = f"{_in_english([term for term in terms if term.text in query], texts)} {query}"
            logits = self._ctx.models.reranker().score(query, [texts[at] for at in readable])
        except ModelUnavailable:
            return []
        given = dict(zip(readable, logits.tolist(), strict=True))
        return [given.get(at, float(np.median(logits))) for at in range(len(texts))]


def _headed(passage: Passage) -> str:
    """Under its nearest headings, less their numbers, which the reranker takes for figures."""
    headings = passage.headings[:-1] if passage.kind == Kind.HEADING else passage.headings
    above = " - ".join(pattern("heading_number").sub("", heading) for heading in headings[-2:])
    text = f"{above}. {passage.text.lstrip('• ')}".lstrip(". ")
    return text[: len(text) * _LONGEST_READ // max(bulk(text), 1)]


def _in_english(terms: list[Term], texts: list[str]) -> str:
    """The terms in these passages' own words. The reranker knows each language, but little of a trade's across them."""
    joined = " ; ".join(texts)
    held = f" {tokens(joined)} "
    unstemmed = {tokens(word): word for word in sorted(re.findall("[a-z]+", joined.lower()), key=len, reverse=True)}
    words: list[str] = []
    for term in terms:
        used = [
            (weight, held.count(f" {form} "), form)
            for form, weight in term.forms.items()
            if form.isascii() and weight >= NEAR and f" {form} " in held
        ]
        if term.text.isascii():
            words.append(term.text)
        elif used:
            words += (unstemmed.get(token, token) for token in max(used)[2].split())
    return " ".join(words)
