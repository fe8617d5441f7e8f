"""Puts a question to the documents, and says what came of it: a passage, a question back, or nothing."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlite_utils import Database

from local_tools.answer import Answer, Choice, Status
from local_tools.documents.answering.quotation import quote
from local_tools.documents.answering.reply import place_name, reply
from local_tools.documents.finding import verdict
from local_tools.documents.finding.question import Role
from local_tools.documents.finding.ranking import Candidate
from local_tools.documents.finding.search import Request, Search, read_request, search, with_place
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
        return afresh if afresh.documents and _names_another(db, request, afresh) else finding
    return replace(finding, follows_up=inherits)


def _names_another(db: Database, request: Request, finding: Finding) -> bool:
    """Whether the question has a word that the machine of the conversation does not know and the other does."""
    from local_tools.documents.finding.scope import presence

    found = [presence(db, term, request.documents) for term in request.question.terms if term.emphasis == 1]
    return any(
        one.within(finding.documents[0]) and not (one.counts.keys() | one.named) & request.followed for one in found
    )


def answer_from(ctx: ToolContext, db: Database, index: Index, passage: int, text: str, earlier: list[str]) -> Answer:
    document = index.owner(passage)
    question = read_request(ctx, index, text, earlier, [str(document.path)] if earlier else []).question
    return reply(ctx, index, document, quote(db, document, passage, question), question, text)


def _judge(ctx: ToolContext, db: Database, result: Search, text: str) -> Finding:
    scope, question = result.scope, result.request.question
    about_records = "records" in question.asks
    settled = tuple(scope.documents) if scope.settled else ()
    if not result.candidates:
        words = tuple(
            term.text for term in scope.lacking or [one for one in question.terms if one.role is Role.CODE][-1:]
        )
        key = "not_found" if not words else "lacking_there" if scope.settled else "lacking"
        coded = "trouble" in question.asks and any(term.role is Role.CODE for term in question.terms)
        fit = 0.8 if (scope.settled or coded) and words and not about_records else 0.1
        return Finding(_not_found(say(key, ctx.language, words=", ".join(words))), fit, settled, words)
    best, quoted = _fullest(db, result)
    signs = verdict.signs(result, best, quoted)
    confidence = verdict.confidence(signs)
    unknown = tuple(term.text for term in verdict.unaccounted(result, best, quoted))
    machines = verdict.other_machines(result)
    if machines and signs["cover"] > 0.8 and verdict.confidence(signs | {"lead": 1.0, "settled": 1.0}) >= verdict.SURE:
        choices = [
            Choice(label=one.document.path.stem, ask=with_place(text, one.document))
            for one in machines[: 2 * MOST_CHOICES]
        ]
        return Finding(_ask_back(say("which_machine", ctx.language), choices), 0.7)
    if confidence >= verdict.SURE:
        return Finding(best.id, min(0.99, 0.45 + 0.55 * confidence), (best.document,))
    if confidence >= verdict.PLAUSIBLE:
        return Finding(
            _ask_back(say("which_place", ctx.language), _places(ctx, result.candidates, text)),
            0.3 + 0.4 * confidence,
            settled,
            unknown,
        )
    absent = [
        one.term.text
        for one in result.found
        if one.term.text in unknown and one.term.kinds & verdict.CONCRETE and not one.within(best.document)
    ]
    message = (
        say("lacking_there", ctx.language, words=", ".join(absent))
        if absent and signs["settled"]
        else say("not_found", ctx.language)
    )
    return Finding(_not_found(message), 0.75 if scope.settled and not about_records else confidence, settled, unknown)


def _fullest(db: Database, result: Search) -> tuple[Candidate, set[int]]:
    """Of the best few, the one whose quotation takes in the most of what may be the answer."""
    close = [one for one in result.candidates[:3] if one.score > result.candidates[0].score - 1]
    quoted = [(one, {one.id, *quote(db, one.document, one.id, result.request.question).parts}) for one in close]
    best = max(
        quoted, key=lambda pair: verdict.lead(result, pair[1]) + 0.15 * (pair[0].score - 1.5 * pair[0].signs["title"])
    )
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


def _not_found(text: str) -> Answer:
    return Answer(status=Status.NOT_FOUND, text=text)
