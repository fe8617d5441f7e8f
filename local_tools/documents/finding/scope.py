"""Settles which documents a question is about, before any passage is looked for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from sqlite_utils import Database

from local_tools.documents.finding.lexicon import KIN, lexicon
from local_tools.documents.finding.terms import Role, Term
from local_tools.documents.index import Document, Index, matching
from local_tools.documents.schema import PLACE_BITS
from local_tools.documents.tokens import has, tokens

MOST_PASSAGES = 25_000  # in one search: about 1,500 pages
_SUBJECTS = {"machine", "substance"}


def any_of(forms: Sequence[str]) -> str:
    """An FTS5 expression. Tokens hold only letters, digits and full stops, so none can end its quotes."""
    return "({})".format(" OR ".join(f'"{form}"' for form in forms))


@dataclass(frozen=True)
class Presence:
    """Where in the library a term is to be found."""

    term: Term
    counts: dict[int, int]  # passages that have it, by document
    named: frozenset[int]  # documents that have it in their titles
    on_cover: frozenset[int]

    def within(self, document: Document) -> bool:
        return document.id in self.counts or document.id in self.named or document.id in self.on_cover

    @property
    def names_outright(self) -> frozenset[int]:
        """The documents that it leaves no doubt about: it is their model number, their substance, or theirs alone."""
        term = self.term
        if term.role is Role.CODE:
            return self.named
        if term.role is not Role.WORD or term.emphasis < 1:
            return frozenset()
        if "maker" in term.kinds:
            return self.named | self.on_cover | frozenset(self.counts)
        if "substance" in term.kinds:
            return self.named
        elsewhere = sum(count for document, count in self.counts.items() if document not in self.named)
        return self.named if not term.kinds and elsewhere <= 0.15 * sum(self.counts.values()) else frozenset()


def presence(db: Database, index: Index, term: Term, documents: Sequence[Document]) -> Presence:
    forms = [form for form, weight in term.forms.items() if weight >= KIN - 0.1]
    ids = matching(db, "{body columns}: " + any_of(forms), documents) if forms else np.empty(0, np.int64)
    files, counts = np.unique(ids >> PLACE_BITS, return_counts=True)
    visible = {document.id for document in documents}
    titles = [form for form in forms if len(form) > 1 or form == term.text]
    return Presence(
        term,
        {file: count for file, count in zip(files.tolist(), counts.tolist(), strict=True) if file in visible},
        index.names.holding(titles) & visible,
        index.covers.holding(titles) & visible,
    )


@dataclass(frozen=True)
class Scope:
    documents: list[Document]
    settled: bool  # the question, or the one before it, says which
    lacking: tuple[Term, ...] = ()  # why there are none


def settle(found: Sequence[Presence], documents: list[Document], focus: frozenset[int], *, pinned: bool) -> Scope:
    own = [one for one in found if not one.term.inherited]
    phrases = [_named_together(first, second, documents) for first, second in pairwise(own)]
    named = _most_named([one.names_outright for one in own] + phrases)
    followed = [one for one in documents if one.id in focus]
    if named and focus & named and len(named) > 1:
        named &= focus
    candidates = [one for one in documents if one.id in named] or followed or documents
    settled = pinned or bool(named or followed)
    outright = pinned or any(one.names_outright and _is_particular(one.term) for one in found)
    for one in found:
        kept = [document for document in candidates if _may_answer(document, one, found, outright)]
        if not kept:
            return Scope([], settled, (one.term,))
        candidates = kept
    return Scope(_likeliest(candidates, found), settled)


def _is_particular(term: Term) -> bool:
    """A maker has other machines, and a word of the trade in a title is in other makers' titles too."""
    return "maker" not in term.kinds if term.kinds else tokens(term.text) not in lexicon()


def _likeliest(documents: list[Document], found: Sequence[Presence]) -> list[Document]:
    """In a large library, those with the most of the question's rarer words, so that time does not grow with it."""
    rarities = [one.term.emphasis * math.log(1 + len(documents) / (1 + len(one.counts))) for one in found]

    def promise(document: Document) -> float:
        return sum(
            rarity
            * (one.within(document) + (document.id in one.named) + 0.1 * math.log1p(one.counts.get(document.id, 0)))
            for one, rarity in zip(found, rarities, strict=True)
        )

    ranked = sorted(documents, key=promise, reverse=True)
    before = accumulate((len(one.outline) for one in ranked), initial=0)
    return sorted(
        (one for one, taken in zip(ranked, before, strict=False) if taken < MOST_PASSAGES), key=lambda one: one.id
    )


def _named_together(first: Presence, second: Presence, documents: list[Document]) -> frozenset[int]:
    """The manuals whose name has these two everyday words side by side, as a make of machine often has."""
    if not (first.term.capitalised and second.term.capitalised):
        return frozenset()
    phrase = tokens(f"{first.term.text} {second.term.text}")
    return frozenset(one.id for one in documents if has(one.identity.names, phrase))


def _most_named(namings: list[frozenset[int]]) -> frozenset[int]:
    votes = {document: sum(document in naming for naming in namings) for naming in namings for document in naming}
    return frozenset(document for document, count in votes.items() if count == max(votes.values()))


def _may_answer(document: Document, one: Presence, found: Sequence[Presence], outright: bool) -> bool:
    """A document that lacks a code, or the make, machine or substance asked about, is about something else."""
    term = one.term
    if one.within(document) or term.inherited:
        return True
    if term.role in (Role.CODE, Role.SIZE) or (term.proper and len(term.text) < 5 and not outright):
        return False
    if outright:
        return True
    if term.proper or "maker" in term.kinds:
        return False
    # "The drive on the conveyor" is answered by the drive's manual, which need not know of conveyors.
    subject_named = any(document.id in other.named and other.term.kinds & (_SUBJECTS | {"part"}) for other in found)
    return subject_named or not term.kinds or not term.kinds <= _SUBJECTS
