"""How far each passage in scope bears out each term of a question."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from local_tools.documents.content import SHORT_DOCUMENT, Kind
from local_tools.documents.finding.lexicon import KIN
from local_tools.documents.finding.question import Question
from local_tools.documents.finding.scope import Presence, any_of
from local_tools.documents.finding.terms import Role, Term
from local_tools.documents.index import Document, matching
from local_tools.documents.schema import PLACE_BITS
from local_tools.documents.tokens import has, tokens

Scores = NDArray[np.float32]
# What a term counts for, by where it stands from the passage.
COLUMNS, HEADING, CHAPTER, NEIGHBOUR, OTHER_ROW, PAGE = 0.9, 0.85, 0.65, 0.6, 0.25, 0.2
SCATTERED = 0.55
_REACH = 6  # passages


class Evidence:
    """Each array has a row for each term and a column for each passage."""

    def __init__(
        self, db: Database, question: Question, found: Sequence[Presence], documents: list[Document], total: int
    ) -> None:
        self._db, self._documents = db, documents
        self.terms = question.terms
        self.ids = np.concatenate([one.ids for one in documents])
        self.outline = np.concatenate([one.outline for one in documents])
        self.files = self.ids >> PLACE_BITS
        self._sections = self.files << 24 | self.outline["section"]
        self._pages = np.unique(self.files << 24 | self.outline["page"], return_inverse=True)[1]
        body, self.label, columns, self.heading, chapter = (
            np.stack([self._strength(term, column) for term in self.terms])
            for column in ("body", "label", "columns", "heading", "chapter")
        )
        self.headed = np.maximum(self.heading, chapter)
        self.value = self._stating(question.units)
        by_unit = np.stack([self._stating(term.units) * _by_unit(term) for term in self.terms])
        self.subject = np.stack([self._subject(one, label) for one, label in zip(found, self.label, strict=True)])
        self.own = np.maximum.reduce([body, COLUMNS * columns, by_unit])
        self.placed = np.maximum.reduce([self.own, HEADING * self.heading, CHAPTER * chapter])
        self.around = np.maximum(self.placed, self._spread(body))
        self.variants = (
            np.stack([self._by_document([is_variant(term, one) for one in documents]) for term in self.terms]) > 0
        )
        # Among a model's own passages, its name says no more than a document's title does.
        self.subject = np.where(self.variants, np.maximum(self.subject, self.placed > 0.6), self.subject).astype(
            np.float32
        )
        self.cover = np.maximum.reduce([self.around, self.subject, PAGE * self._on_page(body)])
        self.weights = np.array(
            [_weight(one, int((row >= KIN - 0.1).sum()), total) for one, row in zip(found, body, strict=True)],
            np.float32,
        )
        self.pairs = self._pairs()

    def share(self, strengths: Scores, *, of_subject: bool = True) -> Scores:
        """The part of the question's weight that each passage has. What a whole document is about may be left out."""
        weights = self.weights[:, None] * (1 if of_subject else 1 - self.subject)
        return np.asarray((weights * strengths).sum(axis=0) / (weights.sum(axis=0) + 1e-3), np.float32)

    def _mark(self, expression: str) -> NDArray[np.intp]:
        ids = matching(self._db, expression, self._documents)
        places = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        return np.asarray(places[self.ids[places] == ids])

    def _strength(self, term: Term, column: str) -> Scores:
        by_weight: dict[float, list[str]] = defaultdict(list)
        for form, weight in term.forms.items():
            by_weight[weight].append(form)
        expressions = [(weight, any_of(forms)) for weight, forms in by_weight.items()]
        if term.scattered:
            expressions.append((SCATTERED, f"({term.scattered})"))
        strength = np.zeros(len(self.ids), np.float32)
        for weight, expression in sorted(expressions):
            strength[self._mark(f"{column}: {expression}")] = weight
        return strength

    def _stating(self, units: frozenset[str]) -> Scores:
        stated = np.zeros(len(self.ids), np.float32)
        if units:
            stated[self._mark("measures: " + any_of([unit.replace("_", "") for unit in units]))] = 1
        return stated

    def _by_document(self, values: Sequence[float]) -> Scores:
        return np.repeat(np.array(values, np.float32), [len(one.outline) for one in self._documents])

    def _subject(self, found: Presence, label: Scores) -> Scores:
        """A word that a whole document is about need not be repeated in the passage."""
        term = found.term

        def level(document: Document) -> float:
            if document.id in found.named:
                return 1.0
            if term.role is Role.CODE:
                # A work instruction names its machine once, at the start. A code that it defines is no such name.
                opens = document.id in found.on_cover and len(document.outline) < SHORT_DOCUMENT
                return float(opens and not label[self.files == document.id].any())
            if "maker" in term.kinds and found.within(document):
                return 1.0
            if document.id in found.on_cover and (term.proper or "machine" in term.kinds):
                return 0.6
            return min(0.6, 3 * found.counts.get(document.id, 0) / (len(document.outline) + 60))

        return self._by_document([level(one) for one in self._documents])

    def _spread(self, body: Scores) -> Scores:
        """What a passage's neighbours under the same heading lend it. Other rows of a table are other things."""
        lent = np.zeros_like(body)
        rows = self.outline["kind"] == Kind.ROW
        for step in range(1, min(_REACH + 1, len(self.ids))):
            together = self._sections[step:] == self._sections[:-step]
            factor = together * np.where(rows[step:] & rows[:-step], OTHER_ROW, NEIGHBOUR) * 0.9 ** (step - 1)
            np.maximum(lent[:, step:], body[:, :-step] * factor, out=lent[:, step:])
            np.maximum(lent[:, :-step], body[:, step:] * factor, out=lent[:, :-step])
        return lent

    def _on_page(self, body: Scores) -> Scores:
        starts = np.flatnonzero(np.diff(self._pages, prepend=-1))
        best = np.maximum.reduceat(body, starts, axis=1)
        return np.asarray(np.repeat(best, np.diff(starts, append=len(self.ids)), axis=1), np.float32)

    def _pairs(self) -> Scores:
        """The share of the question's neighbouring terms that stand side by side in the passage too."""
        together = np.zeros(len(self.ids), np.float32)
        pairs = list(pairwise(at for at, term in enumerate(self.terms) if not term.inherited))
        for first, second in pairs:
            left, right = (
                [form for form, weight in self.terms[at].forms.items() if weight >= KIN][-8:] for at in (first, second)
            )
            if phrases := [f"{one} {other}" for one in left for other in right]:
                places = self._mark("{body columns heading}: " + any_of(phrases))
                emphasis = self.terms[first].emphasis * self.terms[second].emphasis
                together[places] += emphasis * (
                    1 - np.minimum(self.subject[first, places], self.subject[second, places])
                )
        return np.asarray(together / math.sqrt(len(pairs) or 1), np.float32)


def _weight(found: Presence, in_scope: int, total: int) -> float:
    """Rare terms tell most. One that the documents lack altogether is as likely small talk as the point."""
    term = found.term
    count = sum(found.counts.values())
    rarity = math.log((total + 400) / (count + 4))
    if not count and not in_scope and not found.named:
        rarity *= 0.8 if term.kinds & {"part", "property", "machine", "substance"} else 0.45
    return rarity * term.emphasis * (1.4 if term.role in (Role.CODE, Role.SIZE) else 1)


def is_variant(term: Term, document: Document) -> bool:
    """Whether it names one model of the range that the document covers, most of which holds for them all."""
    if term.role is not Role.CODE:
        return term.role is Role.SIZE
    names, family = document.identity.names, re.match(r"[a-z]{2,}", term.text)
    return bool(family and has(names, tokens(family[0]))) and not has(names, tokens(term.text))


def _by_unit(term: Term) -> float:
    """A value in N·m is a torque, but not every length is a stroke."""
    return 0.7 if "asked" in term.kinds or not term.units & {"length", "time"} else 0.25
