"""Puts passages in order: by the question's terms and the kind of value asked for, by meaning, and by the reranker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from local_tools.documents.content import Passage
from local_tools.documents.finding.evidence import Evidence, Scores
from local_tools.documents.finding.meaning import Meaning
from local_tools.documents.finding.question import Question
from local_tools.documents.finding.scope import Presence
from local_tools.documents.finding.signs import keyword_signs, reading_signs
from local_tools.documents.finding.terms import Role
from local_tools.documents.index import Document, Index, passages
from local_tools.documents.tokens import is_chinese, with_ranges
from local_tools.language.normalise import fold

BY_KEYWORD, BY_MEANING, RERANKED = 50, 30, 12
_RERANKERS_REACH = 8.0
WEIGHTS = {
    "cover": 9.0,  # the question's terms, in the passage or around it
    "rest": 2.4,  # those of them that the whole document is not about
    "own": 2.0,  # in the passage itself
    "label": 1.0,  # in what it starts with
    "heading": 1.6,
    "pairs": 1.0,
    "fresh": 4.0,  # what a follow-up adds to the question before it
    "value": 2.8,  # it states a value of the kind asked for
    "defines": 2.5,  # it starts with the code asked about
    "document": 2.0,  # its document is about what the question is
    "bulk": -0.15,
    "title": -1.1,
    "title_for_value": -1.0,
    "rival": -4.0,  # it is about another model or size
    "remedy": 1.3,  # trouble is asked about, and it gives a cause or a cure
    "rule": 1.5,  # leave is asked for, and it allows or forbids
    "steps": 0.4,  # how to do something is asked, and it is a step or heads some
    "place": 3.0,  # it starts with the number of the pin or step asked about
    "counts": 4.5,  # how many is asked, and it counts them
    "names": 1.2,  # which code, pin or file is asked, and it has such a name
    "entry": 1.6,  # it starts with that name
    "lead_in": -1.5,  # it only announces what follows
    "pointer": -0.7,  # it only says where to look
    "meaning": 10.0,
    "foreign": 6.5,  # meaning again, where the languages differ and words say less
    "reranker": 0.9,  # its logit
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

    @property
    def first_score(self) -> float:
        """Before the reranker read it."""
        return self.score - WEIGHTS["reranker"] * self.signs.get("reranker", 0)


def rank(
    db: Database,
    index: Index,
    question: Question,
    found: Sequence[Presence],
    evidence: Evidence,
    meaning: Meaning,
    page: int | None,
) -> list[Candidate]:
    signs = keyword_signs(evidence, found, index)
    place_of = {int(evidence.ids[place]): place for place in _shortlist(evidence, signs, meaning, page)}
    likeness = meaning.likeness(list(place_of))
    foreign = {index.owner(one).identity.language == "zh" for one in place_of} == {not is_chinese(question.text)}
    candidates = []
    for one, passage in passages(db, place_of).items():
        place, document = place_of[one], index.owner(one)
        if _codes_are_exact(passage, place, evidence):
            own = {name: float(values[place]) for name, values in signs.items()}
            own |= reading_signs(passage, question, document)
            own |= {"meaning": likeness[one], "foreign": likeness[one] * foreign}
            candidates.append(Candidate(one, place, document, passage, own))
    candidates.sort(key=lambda one: -one.score)
    _rerank(candidates, question, meaning)
    return sorted(candidates, key=lambda one: -one.score)


def _shortlist(evidence: Evidence, signs: dict[str, Scores], meaning: Meaning, page: int | None) -> set[int]:
    """The places of the best passages by keyword, and of the nearest in meaning."""
    keyword = np.sum([WEIGHTS[name] * values for name, values in signs.items()], axis=0)
    allowed = _with_codes(evidence) & (evidence.outline["page"] == page if page else True)
    places = np.flatnonzero(allowed)
    chosen = set(places[np.argsort(-keyword[places], kind="stable")[:BY_KEYWORD]].tolist())
    if len(places) > BY_KEYWORD:
        near = np.isin(evidence.ids, meaning.nearest(np.unique(evidence.files).tolist(), BY_MEANING))
        chosen.update(np.flatnonzero(near & allowed).tolist())
    return chosen


def _rerank(candidates: list[Candidate], question: Question, meaning: Meaning) -> None:
    """Only those that it could bring to the top are read. The others count as the worst of them."""
    close = [one for one in candidates[:RERANKED] if one.score > candidates[0].score - _RERANKERS_REACH]
    if close and (logits := meaning.rerank([one.passage for one in close], question.terms)):
        for candidate, logit in zip(candidates, chain(logits, repeat(min(logits))), strict=False):
            candidate.signs["reranker"] = logit


def _with_codes(evidence: Evidence) -> NDArray[np.bool_]:
    """The passages that have the codes asked about: every one in or around them, and one at least in them."""
    codes = np.array([term.role is Role.CODE for term in evidence.terms])[:, None]
    inherited = np.array([term.inherited for term in evidence.terms])[:, None]
    binding = codes & ~evidence.variants & (evidence.subject < 1)
    near = (~binding | inherited | (evidence.around > 0)).all(axis=0)
    return np.asarray(near & ((binding & (evidence.placed > 0)).any(axis=0) | ~binding.any(axis=0)))


def _codes_are_exact(passage: Passage, place: int, evidence: Evidence) -> bool:
    """The index takes "5 m 12" for M12; the text itself does not."""
    text = fold(with_ranges(" ".join([*passage.headings, passage.text])))
    return all(
        term.exact.search(text)
        for at, term in enumerate(evidence.terms)
        if term.role is Role.CODE and evidence.placed[at, place] and evidence.subject[at, place] < 1
    )
