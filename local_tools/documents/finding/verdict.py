"""Decides whether the best passage is an answer, a guess to put to the worker, or nothing."""

from __future__ import annotations

import math
from collections.abc import Collection
from itertools import pairwise

import numpy as np

from local_tools.documents.finding.question import Role, Term
from local_tools.documents.finding.ranking import Candidate
from local_tools.documents.finding.scope import Presence
from local_tools.documents.finding.search import Search

SURE, PLAUSIBLE = 0.6, 0.2
BIAS = -4.9
WEIGHTS = {
    "cover": 2.4,  # the question's terms that the quotation accounts for
    "meaning": 0.8,
    "lead": 3.2,  # how far it stands out from passages elsewhere
    "settled": 2.2,  # the question says which machine
    "defines": 0.8,
    "foreign": 0.9,  # across languages, fewer words can be accounted for
    "gap": -3.2,  # a part or a property that was asked about is not in it
    "absent": -2.6,  # nor anywhere in the document
    "no_property": -0.6,
    "reranker": 1.7,
    "no_such_value": -2.0,
    "no_value": -2.2,  # a value was asked for, and it states none of that kind
    "rival": -2.0,
    "records": -2.5,  # the question is about what happened, which is the tables' business
}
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


def lead(search: Search, quoted: Collection[int]) -> float:
    """The chance that the answer is among the quoted passages, if it is among the candidates at all."""
    odds = {one.id: math.exp(one.score - search.candidates[0].score) for one in search.candidates}
    return sum(odds.get(one, 0) for one in quoted) / sum(odds.values())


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
    lacking = [term for term in unaccounted(search, best, quoted) if not (search.scope.settled and term in describing)]
    concrete = [
        one for one in search.found if one.term in lacking and one.term.kinds & CONCRETE and not one.term.inherited
    ]
    stated = evidence.value[np.searchsorted(evidence.ids, list(quoted))].any()

    # "How hot" wants a temperature; the word "temperature" may only be on the way to something else.
    insistent = bool(question.units) * (1.0 if any("asked" in term.kinds for term in question.terms) else 0.6)

    def share(missing: list[Presence]) -> float:
        return float(weights[[one in missing for one in search.found]].sum() / weights.sum())

    return {
        "cover": float(weights @ cover / weights.sum()),
        "meaning": best.signs["meaning"],
        "lead": lead(search, quoted),
        "settled": float(search.scope.settled or _names_its_subject(search, best)),
        "no_such_value": insistent * (not evidence.value.any()),
        "defines": max(best.signs["defines"], best.signs["place"], best.signs["counts"]),
        "foreign": float(best.signs["foreign"] > 0),
        "gap": share(concrete),
        "absent": share([one for one in search.found if one.term in lacking and not one.within(best.document)]),
        "no_property": float(any("property" in one.term.kinds for one in concrete)),
        "reranker": best.signs.get("reranker", 0.6),
        "no_value": insistent * (not stated),
        "rival": best.signs["rival"],
        "records": float("records" in question.asks),
    }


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
            else one.score > best.score - 0.5
        )
        if alike and not told_apart and not search.scope.settled and one.passage.text != best.passage.text:
            rivals.setdefault(one.document.id, one)
    return list(rivals.values()) if len(rivals) > 1 else []
