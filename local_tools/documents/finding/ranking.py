"""Puts passages in order: by the question's terms and the kind of value asked for, by meaning, and by the reranker."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlite_utils import Database

from local_tools.documents.content import Kind, Passage
from local_tools.documents.finding.evidence import Evidence, Scores
from local_tools.documents.finding.meaning import Meaning
from local_tools.documents.finding.question import Question, Role, Term, asking
from local_tools.documents.finding.scope import Presence
from local_tools.documents.index import Document, Index, passages
from local_tools.documents.tokens import has, tokens
from local_tools.documents.wording import pattern
from local_tools.language.normalise import fold

BY_KEYWORD, BY_MEANING, RERANKED = 50, 30, 12
WEIGHTS = {
    "cover": 6.0,  # the question's terms, in the passage or around it
    "own": 1.0,  # in the passage itself
    "label": 1.0,  # in what it starts with
    "heading": 0.5,
    "pairs": 1.0,
    "value": 1.0,  # it states a value of the kind asked for
    "defines": 2.0,  # it starts with the code asked about
    "document": 2.0,  # its document is about what the question is
    "bulk": -0.3,
    "title": -0.3,
    "rival": -2.0,  # it is about another model or size
    "remedy": 0.7,  # trouble is asked about, and it gives a cause or a cure
    "pointer": -0.7,  # it only says where to look
    "meaning": 7.0,
    "reranker": 2.0,
}


@dataclass
class Candidate:
    id: int
    place: int  # its column in the evidence
    document: Document
    passage: Passage
    signs: dict[str, float]

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.signs.items())


def rank(
    db: Database,
    index: Index,
    question: Question,
    found: Sequence[Presence],
    evidence: Evidence,
    meaning: Meaning,
    page: int | None,
) -> list[Candidate]:
    signs = _keyword_signs(evidence, found, index)
    keyword = sum(WEIGHTS[name] * values for name, values in signs.items())
    allowed = _with_codes(evidence, index) & (evidence.outline["page"] == page if page else True)
    places = np.flatnonzero(allowed)
    chosen = set(places[np.argsort(-np.asarray(keyword)[places], kind="stable")[:BY_KEYWORD]].tolist())
    if len(places) > BY_KEYWORD:
        near = np.isin(evidence.ids, meaning.nearest(np.unique(evidence.files).tolist(), BY_MEANING))
        chosen.update(np.flatnonzero(near & allowed).tolist())
    place_of = {int(evidence.ids[place]): place for place in chosen}
    likeness = meaning.likeness(list(place_of))
    candidates = []
    for one, passage in passages(db, place_of).items():
        candidate = Candidate(
            one,
            place_of[one],
            index.owner(one),
            passage,
            {name: float(values[place_of[one]]) for name, values in signs.items()},
        )
        if _codes_are_exact(candidate, evidence):
            candidate.signs |= _reading_signs(passage, question, candidate.document) | {"meaning": likeness[one]}
            candidates.append(candidate)
    candidates.sort(key=lambda one: -one.score)
    for candidate, verdict in zip(
        candidates, meaning.rerank([one.passage for one in candidates[:RERANKED]]), strict=False
    ):
        candidate.signs["reranker"] = verdict
    return sorted(candidates, key=lambda one: -one.score)


def _keyword_signs(evidence: Evidence, found: Sequence[Presence], index: Index) -> dict[str, Scores]:
    codes = np.array([term.role is Role.CODE or (term.proper and len(term.text) < 6) for term in evidence.terms])
    defined = (evidence.label * (1 - evidence.subject))[codes]
    files, file_of = np.unique(evidence.files, return_inverse=True)
    about = np.array([[_aboutness(one, file, index) for file in files.tolist()] for one in found], np.float32)
    return {
        "cover": evidence.share(evidence.cover),
        "own": evidence.share(evidence.own, of_subject=False),
        "label": evidence.share(evidence.label, of_subject=False),
        "heading": evidence.share(evidence.heading, of_subject=False),
        "pairs": evidence.pairs,
        "value": evidence.value,
        "defines": defined.max(axis=0, initial=0),
        "document": (evidence.weights @ about / evidence.weights.sum())[file_of],
        "bulk": np.log1p(evidence.outline["bulk"] / 200).astype(np.float32),
        "title": (evidence.outline["kind"] == Kind.HEADING).astype(np.float32),
    }


def _aboutness(found: Presence, file: int, index: Index) -> float:
    if file in found.named:
        return 1.5 if found.term.kinds & {"machine", "substance", "part"} else 1.0
    count = found.counts.get(file, 0)
    return 0.3 * bool(count) + min(0.7, 10 * count / (len(index.documents[file].outline) + 60))


def is_variant(term: Term, document: Document) -> bool:
    """Whether it names one model of the range that the document covers, most of which holds for them all."""
    letters = re.match(r"[a-z]{2,}", term.text)
    return term.role is Role.SIZE or (
        term.role is Role.CODE and bool(letters) and has(document.identity.names, tokens(letters[0] if letters else ""))
    )


def _with_codes(evidence: Evidence, index: Index) -> np.ndarray:
    """The passages that have the codes asked about: every one in or around them, and one at least in them."""
    files, file_of = np.unique(evidence.files, return_inverse=True)
    allowed, needed, placed = (np.full(len(evidence.ids), start) for start in (True, False, False))
    for at, term in enumerate(evidence.terms):
        if term.role is Role.CODE:
            variant = np.array([is_variant(term, index.documents[file]) for file in files.tolist()])[file_of]
            binding = ~variant & (evidence.subject[at] < 1)
            allowed &= ~binding | (evidence.cover[at] > 0.19) & (evidence.around[at] > 0) | term.inherited
            needed |= binding
            placed |= binding & (evidence.placed[at] > 0)
    return allowed & (placed | ~needed)


def _codes_are_exact(candidate: Candidate, evidence: Evidence) -> bool:
    """The index takes "5 m 12" for M12; the text itself does not."""
    text = fold(" ".join([*candidate.passage.headings, candidate.passage.text]))
    return all(
        term.exact.search(text)
        for at, term in enumerate(evidence.terms)
        if term.role is Role.CODE and evidence.placed[at, candidate.place] and evidence.subject[at, candidate.place] < 1
    )


def _reading_signs(passage: Passage, question: Question, document: Document) -> dict[str, float]:
    context = fold(" ; ".join([*passage.headings[-3:], passage.text]))
    troubled = "trouble" in question.asks or any("symptom" in term.kinds for term in question.terms)
    return {
        "rival": float(
            any(
                _has_rival(term, context)
                for term in question.terms
                if is_variant(term, document) and not has(document.identity.names, tokens(term.text))
            )
        ),
        "remedy": float(troubled and bool(pattern("remedy").search(context))),
        "pointer": float(len(passage.text) < 160 and bool(pattern("pointer").search(passage.text))),
    }


def _has_rival(term: Term, text: str) -> bool:
    if term.role is Role.SIZE:
        sizes = {found[0] for found in re.finditer(r"\d+(?:\.\d+)?", text) if asking("size").match(text[found.end() :])}
        return bool(sizes) and term.text not in sizes
    family = re.match(r"[a-z]+", term.text)
    return bool(family and re.search(rf"(?<![a-z]){family[0]}[-_ ]?\d", text)) and not term.exact.search(text)
