"""Puts a question to the documents, and says what came of it: a passage, a question back, or nothing."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlite_utils import Database

from local_tools.answer import Answer, Choice, Status
from local_tools.documents.answering.quotation import quote
from local_tools.documents.answering.reply import place_name, reply
from local_tools.documents.finding import verdict
from local_tools.documents.finding.ranking import Candidate
from local_tools.documents.finding.scope import presence
from local_tools.documents.finding.search import Request, Search, read_request, search, with_place
from local_tools.documents.finding.terms import Role, Term
from local_tools.documents.index import Document, Index
from local_tools.documents.wording import say

if TYPE_CHECKING:
    from local_tools.context import ToolContext

MOST_CHOICES = 4


@dataclass(frozen=True)
class Finding:
    outcome: int | Answer  # a passage's id, or why there is none
    fit: float
    documents: tuple[Document, ...] = ()  # what a follow-up stays with
    unknown: tuple[str, ...] = ()
    follows_up: bool = False


def inquire(ctx: ToolContext, db: Database, index: Index, text: str, earlier: list[str], files: list[str]) -> Finding:
    request = read_request(ctx, index, text, earlier, files)
    if request.passage is not None:
        return Finding(request.passage, 1.0, (index.owner(request.passage),))
    finding = _judge(ctx, db, search(ctx, db, index, request), text)
    inherits = any(term.inherited for term in request.question.terms)
    coded = any(term.role is Role.CODE for term in request.question.terms)
    if request.followed and isinstance(finding.outcome, Answer) and not inherits and not coded:
        # The worker may have moved on to another machine without naming it outright.
        afresh = _judge(ctx, db, search(ctx, db, index, replace(request, followed=frozenset())), text)
        return afresh if afresh.documents and _names_another(db, index, request, afresh) else finding
    return replace(finding, follows_up=inherits)


def _names_another(db: Database, index: Index, request: Request, finding: Finding) -> bool:
    """Whether the question has a word that the machine of the conversation does not know and the other does."""
    found = [presence(db, index, term, request.documents) for term in request.question.terms if term.emphasis == 1]
    return any(
        one.within(finding.documents[0]) and not (one.counts.keys() | one.named) & request.followed for one in found
    )


def answer_from(ctx: ToolContext, db: Database, index: Index, passage: int, text: str, earlier: list[str]) -> Answer:
    document = index.owner(passage)
    question = read_request(ctx, index, text, earlier, [str(document.path)] if earlier else []).question
    return reply(ctx, index, document, quote(db, document, passage, question), question, text)


def _judge(ctx: ToolContext, db: Database, result: Search, text: str) -> Finding:
    if not result.candidates:
        return _nothing_found(ctx, result, text)
    best, quoted = _fullest(db, result)
    signs = verdict.signs(result, best, quoted)
    confidence = 0 if verdict.is_stray(result, best) else verdict.confidence(signs)
    machines = verdict.other_machines(result)[: 2 * MOST_CHOICES]
    if machines and signs["cover"] > 0.8 and verdict.confidence(signs | {"lead": 1.0, "settled": 1.0}) >= verdict.SURE:
        choices = [Choice(label=one.document.path.stem, ask=with_place(text, one.document)) for one in machines]
        return Finding(_ask_back(say("which_machine", ctx.language), choices), 0.7)
    if confidence >= verdict.SURE:
        return Finding(best.id, min(0.99, 0.45 + 0.55 * confidence), (best.document,))
    unmet = verdict.unaccounted(result, best, quoted)
    absent = [
        one.term
        for one in result.found
        # No manual would mention a worker's phrase such as "how long".
        if one.term in unmet
        and one.term.kinds & verdict.CONCRETE
        and not (one.term.colloquial or one.within(best.document))
    ]
    unknown = tuple(term.text for term in unmet)
    if confidence >= verdict.PLAUSIBLE:
        places = _ask_back(say("which_place", ctx.language), _places(ctx, result.candidates, text))
        return Finding(places, 0.3 + 0.4 * confidence, _settled(result), unknown)
    key = "lacking_there" if absent and signs["settled"] else "not_found"
    fit = 0.75 if result.scope.settled and "records" not in result.request.question.asks else confidence
    return Finding(_not_found(ctx, key, absent, text), fit, _settled(result), unknown)


def _nothing_found(ctx: ToolContext, result: Search, text: str) -> Finding:
    scope, question = result.scope, result.request.question
    codes = [term for term in question.terms if term.role is Role.CODE]
    lacking = list(scope.lacking) or codes[-1:]
    # A name that is no make and too long for a code may be a customer's or a place's, which the tables know better.
    technical = any(term.role is not Role.WORD or term.kinds or len(term.text) < 5 for term in lacking)
    ours = technical and "records" not in question.asks and (scope.settled or ("trouble" in question.asks and codes))
    key = "not_found" if not lacking else "lacking_there" if scope.settled else "lacking"
    unknown = tuple(term.text for term in lacking)
    return Finding(_not_found(ctx, key, lacking, text), 0.8 if ours else 0.1, _settled(result), unknown)


def _settled(result: Search) -> tuple[Document, ...]:
    return tuple(result.scope.documents) if result.scope.settled else ()


def _fullest(db: Database, result: Search) -> tuple[Candidate, set[int]]:
    """Of the best few, the one whose quotation takes in the most of what may be the answer."""
    chance, question = verdict.chances(result), result.request.question
    quoted = [(one, {one.id, *quote(db, one.document, one.id, question).parts}) for one in result.candidates[:3]]
    best = max(quoted, key=lambda pair: chance[pair[0].id] + 0.5 * sum(chance.get(one, 0) for one in pair[1]))
    result.candidates.sort(key=lambda one: one is not best[0])
    return best


def _places(ctx: ToolContext, candidates: list[Candidate], text: str) -> list[Choice]:
    places: dict[tuple[int, int, int | None], Choice] = {}
    for one in candidates:
        about = (one.passage.headings or (one.passage.text,))[-1][:50]
        label = f"{about} ({place_name(one.document, one.passage, ctx.language)})"
        choice = Choice(label=label, ask=with_place(text, one.document, one.id))
        places.setdefault((one.document.id, one.passage.section, one.passage.page), choice)
    return list(places.values())[: MOST_CHOICES - 1]


def _ask_back(text: str, choices: list[Choice]) -> Answer:
    return Answer(
        status=Status.CLARIFY,
        text="\n".join([text, *(f"• {one.label}" for one in choices)]),
        brief=text,
        choices=tuple(choices),
    )


def _not_found(ctx: ToolContext, key: str, lacking: list[Term], text: str) -> Answer:
    typed = [
        found[0] if (found := re.search(re.escape(one.text), text, re.IGNORECASE)) else one.text for one in lacking
    ]
    return Answer(status=Status.NOT_FOUND, text=say(key, ctx.language, words=", ".join(typed)))
