"""Decides whether the best passage is an answer, a guess to put to the worker, or nothing."""

from __future__ import annotations

import math
from collections.abc import Collection
from itertools import pairwise

import numpy as np

from local_tools.documents.content import Passage
from local_tools.documents.finding.ranking import RERANKED, Candidate
from local_tools.documents.finding.scope import Presence
from local_tools.documents.finding.search import Search
from local_tools.documents.finding.terms import Role, Term
from local_tools.documents.measures import measures
from local_tools.documents.tokens import tokens
from local_tools.documents.wording import pattern

SURE, PLAUSIBLE = 0.75, 0.2
BIAS = -5.1
WEIGHTS = {
    "cover": 1.6,  # the question's terms that the quotation accounts for
    "meaning": 1.1,
    "lead": 5.6,  # how far it stands out from passages elsewhere
    "settled": 2.3,  # the question says which machine
    "defines": 1.1,
    "gap": -1.6,  # a part or a property that was asked about is not in it
    "absent": -1.7,  # nor anywhere in the document
    "no_action": -2.2,  # nor what is to be done
    "bridged": 1.0,  # it meets a worker's phrase, which the models undervalue
    "extent": -0.4,  # neighbours lend each other their words, so many quoted passages overstate the lead
    "reranker": 0.1,  # its logit
    "no_such_value": -3.0,
    "no_value": -2.2,  # a value was asked for, and it states none of that kind
    "rival": -2.5,
    "unasked_fault": -1.2,  # it is a row of a table of faults, and nothing is said to be wrong
    "records": -4.0,  # the question is about what happened, which is the tables' business
}
_SHARPNESS, _SHARPNESS_RERANKED = 0.85, 0.6  # from scores to log-odds
CONCRETE = {"part", "property", "machine", "substance"}


def term_cover(search: Search, best: Candidate, quoted: Collection[int]) -> np.ndarray:
    """How far the quotation bears out each term."""
    assert search.evidence
    places = np.searchsorted(search.evidence.ids, list(quoted))
    return np.asarray(
        np.maximum(search.evidence.cover[:, best.place], 0.8 * search.evidence.own[:, places].max(axis=1))
    )


def unaccounted(search: Search, best: Candidate, quoted: Collection[int]) -> list[Term]:
    cover = term_cover(search, best, quoted)
    return [
        term
        for term, level in zip(search.request.question.terms, cover, strict=True)
        if level < 0.3 and term.emphasis == 1
    ]


def chances(search: Search) -> dict[int, float]:
    """For each of the best candidates, the chance that it is the answer, if any of them is."""
    best = search.candidates[:RERANKED]
    sharpness = _SHARPNESS_RERANKED if "reranker" in best[0].signs else _SHARPNESS
    odds = np.exp(sharpness * np.array([one.score - best[0].score for one in best]))
    return {one.id: float(chance) for one, chance in zip(best, odds / odds.sum(), strict=True)}


def lead(search: Search, best: Candidate, quoted: Collection[int]) -> float:
    """The chance that the answer is among the quoted passages, or in one that says the same."""
    chance, units = chances(search), search.request.question.units
    return sum(
        chance[one.id]
        for one in search.candidates[:RERANKED]
        if one.id in quoted or _agree(best.passage.text, one.passage.text, units)
    )


def _agree(text: str, other: str, units: frozenset[str]) -> bool:
    """Whether they state the same value of the kind asked for, or have the same figures in much the same words."""
    ours, theirs = ({tokens(one.text) for one in measures(each) if one.dimensions & units} for each in (text, other))
    if ours and theirs and (ours <= theirs or theirs <= ours):
        return True
    ours, theirs = set(tokens(text).split()), set(tokens(other).split())
    return len(ours & theirs) >= 0.6 * len(ours | theirs) and not any(token[0].isdigit() for token in ours ^ theirs)


def signs(search: Search, best: Candidate, quoted: Collection[int]) -> dict[str, float]:
    evidence, question = search.evidence, search.request.question
    assert evidence
    cover = term_cover(search, best, quoted)
    weights = evidence.weights * (1 - 0.9 * evidence.subject[:, best.place])
    # In "the gear oil" of an oil's own safety sheet, "gear" only describes the subject.
    describing = [
        one.term
        for one, following in pairwise(search.found)
        if best.document.id in following.named
        and following.term.role is Role.WORD
        and one.term.role is Role.WORD
        and not one.term.units
    ]
    lacking = [
        term
        for term in unaccounted(search, best, quoted)
        # "How long" is met by a value or not at all, which is weighed apart.
        if not (search.scope.settled and term in describing) and "asked" not in term.kinds
    ]
    concrete = [
        one
        for one in search.found
        if one.term in lacking and (one.term.kinds & CONCRETE or one.term.proper) and not one.term.inherited
    ]
    stated = evidence.value[np.searchsorted(evidence.ids, list(quoted))].any()

    # "How hot" wants a temperature; the word "temperature" may only be on the way to something else.
    insistent = bool(question.units) * (1.0 if any("asked" in term.kinds for term in question.terms) else 0.6)

    def share(missing: list[Presence]) -> float:
        return float(weights[[one in missing for one in search.found]].sum() / weights.sum())

    return {
        "cover": float(weights @ cover / weights.sum()),
        "meaning": best.signs["meaning"],
        "lead": lead(search, best, quoted),
        "settled": float(search.scope.settled or _names_its_subject(search, best)),
        "no_such_value": insistent * (not evidence.value.any()),
        "defines": max(best.signs["defines"], best.signs["place"], best.signs["counts"]),
        "gap": share(concrete),
        "absent": share([one for one in search.found if one.term in lacking and not one.within(best.document)]),
        "reranker": max(one.signs.get("reranker", 0) for one in search.candidates if one.id in quoted),
        "no_action": float(any("action" in term.kinds and not (term.inherited or term.colloquial) for term in lacking)),
        "bridged": float(
            any(level > 0.6 and term.colloquial for term, level in zip(question.terms, cover, strict=True))
        ),
        "extent": math.log(len(quoted)),
        "no_value": insistent * (not stated),
        "rival": best.signs["rival"],
        "unasked_fault": float(_is_fault(best.passage) and not question.is_troubled and not best.signs["defines"]),
        "records": float("records" in question.asks),
    }


def _is_fault(passage: Passage) -> bool:
    return any(
        pattern("remedy").search(text) for text in (*passage.headings[-1:], *dict(passage.cells)) if passage.cells
    )


def is_stray(search: Search, best: Candidate) -> bool:
    """Whether a follow-up's own words are all unknown to the document, so that only the question before is met."""
    own = [one for one in search.found if not one.term.inherited and one.term.emphasis == 1]
    return (
        bool(own)
        and any(one.term.inherited for one in search.found)
        and not any(one.within(best.document) or one.term.colloquial for one in own)
    )


def _names_its_subject(search: Search, best: Candidate) -> bool:
    """Whether the question has what the document or the chapter is about, or a code that the passage has."""
    assert search.evidence
    headed = search.evidence.headed[:, best.place] > 0.7
    return any(
        (best.document.id in one.named and one.term.emphasis == 1 and bool(one.term.kinds & CONCRETE))
        or (
            headed[at]
            and one.term.emphasis == 1
            and (not one.term.kinds or bool(one.term.kinds & {"machine", "substance"}))
        )
        or (one.term.role is Role.CODE and search.evidence.placed[at, best.place] > 0)
        for at, one in enumerate(search.found)
    )


def confidence(found: dict[str, float]) -> float:
    return 1 / (1 + math.exp(-BIAS - sum(WEIGHTS[name] * value for name, value in found.items())))


def other_machines(search: Search) -> list[Candidate]:
    """The best passage of each document that answers about as well, where the question does not say which it means."""
    best = search.candidates[0]
    coded = any(term.role is Role.CODE for term in search.request.question.terms) and best.signs["defines"] > 0.5
    rivals = {best.document.id: best}
    for one in search.candidates[1:]:
        told_apart = any(
            (best.document.id in found.named) != (one.document.id in found.named)
            and (found.names_outright or found.term.kinds & CONCRETE)
            for found in search.found
        )
        alike = (
            one.signs["defines"] > 0.5 and one.signs["cover"] > best.signs["cover"] - 0.2
            if coded
            else one.first_score > best.first_score - 0.5
        )
        if alike and not told_apart and not search.scope.settled and one.passage.text != best.passage.text:
            rivals.setdefault(one.document.id, one)
    return list(rivals.values()) if len(rivals) > 1 else []
