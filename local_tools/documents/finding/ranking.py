"""Puts passages in order: by the question's terms and the kind of value asked for, by meaning, and by the reranker."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from local_tools.documents.content import Kind, Passage
from local_tools.documents.finding.evidence import Evidence, Scores, is_variant
from local_tools.documents.finding.lexicon import KIN, sense_of
from local_tools.documents.finding.meaning import Meaning
from local_tools.documents.finding.question import Question, Role, Term, asking
from local_tools.documents.finding.scope import Presence
from local_tools.documents.index import Document, Index, passages
from local_tools.documents.tokens import has, is_chinese, tokens, with_ranges
from local_tools.documents.wording import pattern
from local_tools.language.normalise import fold

BY_KEYWORD, BY_MEANING, RERANKED = 50, 30, 12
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
    "title": -0.1,
    "title_for_value": -1.0,
    "rival": -2.4,  # it is about another model or size
    "remedy": 1.3,  # trouble is asked about, and it gives a cause or a cure
    "rule": 1.5,  # leave is asked for, and it allows or forbids
    "steps": 0.4,  # how to do something is asked, and it is a step or heads some
    "place": 3.0,  # it starts with the number of the pin or step asked about
    "counts": 4.5,  # how many is asked, and it counts them
    "pointer": -0.7,  # it only says where to look
    "meaning": 10.0,
    "foreign": 6.5,  # meaning again, where the languages differ and words say less
    "reranker": 2.7,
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
    allowed = _with_codes(evidence) & (evidence.outline["page"] == page if page else True)
    places = np.flatnonzero(allowed)
    chosen = set(places[np.argsort(-np.asarray(keyword)[places], kind="stable")[:BY_KEYWORD]].tolist())
    if len(places) > BY_KEYWORD:
        near = np.isin(evidence.ids, meaning.nearest(np.unique(evidence.files).tolist(), BY_MEANING))
        chosen.update(np.flatnonzero(near & allowed).tolist())
    place_of = {int(evidence.ids[place]): place for place in chosen}
    likeness = meaning.likeness(list(place_of))
    foreign = {index.owner(one).identity.language == "zh" for one in place_of} == {not is_chinese(question.text)}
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
            candidate.signs |= _reading_signs(passage, question, candidate.document) | {
                "meaning": likeness[one],
                "foreign": likeness[one] * foreign,
            }
            candidates.append(candidate)
    candidates.sort(key=lambda one: -one.score)
    for candidate, verdict in zip(
        candidates, meaning.rerank([one.passage for one in candidates[:RERANKED]]), strict=False
    ):
        candidate.signs["reranker"] = verdict
    return sorted(candidates, key=lambda one: -one.score)


def _keyword_signs(evidence: Evidence, found: Sequence[Presence], index: Index) -> dict[str, Scores]:
    # Among many words, one in capitals is as likely a part's name as the code that is asked about.
    lettered = 1.0 if sum(term.emphasis for term in evidence.terms) <= 4 else 0.3
    codes = np.array(
        [1.0 if term.role is Role.CODE else lettered * (term.proper and len(term.text) < 6) for term in evidence.terms]
    )
    defined = evidence.label * (1 - evidence.subject) * codes[:, None]
    fresh = [not term.inherited for term in evidence.terms]
    files, file_of = np.unique(evidence.files, return_inverse=True)
    about = np.array([[_aboutness(one, file, index) for file in files.tolist()] for one in found], np.float32)
    return {
        "cover": evidence.share(evidence.cover),
        "rest": evidence.share(np.maximum(evidence.around, evidence.cover * (evidence.subject == 0)), of_subject=False),
        "own": evidence.share(evidence.own, of_subject=False),
        "label": evidence.share(evidence.label, of_subject=False),
        "heading": evidence.share(evidence.heading, of_subject=False),
        "pairs": evidence.pairs,
        "fresh": evidence.placed[fresh].mean(axis=0)
        if any(fresh) and not all(fresh)
        else np.zeros_like(evidence.pairs),
        "value": evidence.value,
        "defines": defined.max(axis=0, initial=0),
        "document": (evidence.weights @ about / evidence.weights.sum())[file_of],
        "bulk": np.log1p(evidence.outline["bulk"] / 200).astype(np.float32),
        "title": (headings := (evidence.outline["kind"] == Kind.HEADING).astype(np.float32)),
        "title_for_value": headings * evidence.value.any(),
    }


def _aboutness(found: Presence, file: int, index: Index) -> float:
    if file in found.named:
        return 1.5 if found.term.kinds & {"machine", "substance", "part"} else 1.0
    count = found.counts.get(file, 0)
    return 0.3 * bool(count) + min(0.7, 10 * count / (len(index.documents[file].outline) + 60))


def _with_codes(evidence: Evidence) -> NDArray[np.bool_]:
    """The passages that have the codes asked about: every one in or around them, and one at least in them."""
    codes = np.array([term.role is Role.CODE for term in evidence.terms])[:, None]
    inherited = np.array([term.inherited for term in evidence.terms])[:, None]
    binding = codes & ~evidence.variants & (evidence.subject < 1)
    near = (~binding | inherited | (evidence.around > 0)).all(axis=0)
    return np.asarray(near & ((binding & (evidence.placed > 0)).any(axis=0) | ~binding.any(axis=0)))


def _codes_are_exact(candidate: Candidate, evidence: Evidence) -> bool:
    """The index takes "5 m 12" for M12; the text itself does not."""
    text = fold(with_ranges(" ".join([*candidate.passage.headings, candidate.passage.text])))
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
            _in_siblings_chapter(passage, question, document)
            or any(_has_rival(term, context) for term in question.terms if is_variant(term, document))
        ),
        "remedy": float(troubled and bool(pattern("remedy").search(context))),
        "rule": float("permission" in question.asks and bool(pattern("rule").search(passage.text))),
        "steps": float(
            "procedure" in question.asks and not question.units and passage.kind in (Kind.STEP, Kind.HEADING)
        ),
        "place": float(any(_starts_with(passage, term) for term in question.terms if term.role is Role.PLACE)),
        "counts": float("count" in question.asks and not question.units and _counts(passage, question)),
        "pointer": float(
            len(passage.text) < 160
            and bool(pattern("pointer").search(passage.text) or pattern("caption").match(passage.text))
        ),
    }


def _has_rival(term: Term, text: str) -> bool:
    if term.role is Role.SIZE:
        sizes = {found[0] for found in re.finditer(r"\d+(?:\.\d+)?", text) if asking("size").match(text[found.end() :])}
        return bool(sizes) and term.text not in sizes
    family = re.match(r"[a-z]+", term.text)
    return bool(family and re.search(rf"(?<![a-z]){family[0]}[-_ ]?\d", text)) and not term.exact.search(text)


def _in_siblings_chapter(passage: Passage, question: Question, document: Document) -> bool:
    """Whether it is under the name of another product that shares the manual with the one asked about."""

    def is_name(word: str) -> bool:
        return len(word) > 4 and word.isascii() and has(document.identity.names, tokens(word)) and not sense_of(word)

    asked = [term.text for term in question.terms if is_name(term.text)]
    headings = fold(" ".join(passage.headings))
    return (
        bool(asked)
        and not any(name in headings + fold(passage.text) for name in asked)
        and any(map(is_name, re.findall("[a-z]+", headings)))
    )


def _starts_with(passage: Passage, term: Term) -> bool:
    start = passage.cells[0][1] if passage.cells else passage.text[:14]
    return re.findall(r"\d+", start)[:1] == [term.text] and (passage.kind != Kind.HEADING)


def _counts(passage: Passage, question: Question) -> bool:
    """Whether a number stands just before the first thing that the question names after "how many"."""
    after = asking("count").split(question.text)[-1]
    things = [term for term in question.terms if term.text in after][:2]
    forms = "|".join(re.escape(form) for term in things for form, weight in term.forms.items() if weight >= KIN)
    number = pattern("small_number").pattern
    return bool(
        forms
        and re.search(rf"(?:^| )(?:{number}) (?:[^\d ]+ )?(?:{forms})(?: |$)", tokens(passage.text.split(" ", 1)[-1]))
    )
