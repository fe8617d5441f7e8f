"""One search, from the words of a question to the candidates for its answer."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sqlite_utils import Database

from local_tools.documents.content import SHORT_DOCUMENT
from local_tools.documents.finding.evidence import Evidence
from local_tools.documents.finding.meaning import Meaning
from local_tools.documents.finding.question import Question, understand
from local_tools.documents.finding.ranking import Candidate, rank
from local_tools.documents.finding.scope import Presence, Scope, presence, settle
from local_tools.documents.finding.terms import Role, Term
from local_tools.documents.index import Document, Index
from local_tools.documents.wording import asking, pattern
from local_tools.language.normalise import fold

if TYPE_CHECKING:
    from local_tools.context import ToolContext

# A place that a choice adds to its question: "... [pump manual.pdf #12]".
_PLACE = re.compile(r"\s*\[(.+\.\w{2,8})(?: #(\d{1,7}))?\]\s*$")
LEAST_COVER = 0.3  # with less in any passage, no model is worth waking


def with_place(question: str, document: Document, passage: int | None = None) -> str:
    name = f"{document.path.parent.name}/{document.path.name}"
    return f"{_PLACE.sub('', question)} [{name}{'' if passage is None else f' #{passage - document.ids[0]}'}]"


@dataclass
class Request:
    """What is asked, and of which documents."""

    question: Question
    documents: list[Document]
    followed: frozenset[int] = frozenset()
    pinned: bool = False
    passage: int | None = None  # chosen by the worker
    page: int | None = None


@dataclass
class Search:
    request: Request
    found: list[Presence]
    scope: Scope
    evidence: Evidence | None = None
    candidates: list[Candidate] = field(default_factory=list)


def read_request(ctx: ToolContext, index: Index, text: str, earlier: list[str], files: list[str]) -> Request:
    """`earlier` and `files` are the questions that it may follow up, and the paths that answered them."""
    documents = index.in_force(ctx.now.date())
    pinned, passage = False, None
    if (place := _PLACE.search(text)) and (
        named := [one for one in documents if one.path.as_posix().endswith(place[1])]
        or index.named(place[1].split("/")[-1])
    ):
        text, documents, pinned = text[: place.start()], named, True
        passage = int(named[0].ids[int(place[2])]) if place[2] and int(place[2]) < len(named[0].outline) else None
    text = _plain(ctx, text)
    if (revision := pattern("revision").search(text)) and not pinned:
        label = next(filter(None, revision.groups())).upper()
        if older := [
            one
            for family in index.families
            if len(family) > 1
            for one in family
            if one.identity.revision == label and not one.identity.draft
        ]:
            text, documents = text.replace(revision[0], " "), older
    page = asking("page").search(text)
    question = understand(text.replace(page[0], " ") if page else text, index.titles)
    followed = frozenset(one.id for one in documents if str(one.path) in files)
    if followed and _follows_up(question):
        before = understand(_plain(ctx, earlier[0]), index.titles) if earlier else None
        for later in earlier[1:]:
            before = understand(_plain(ctx, later), index.titles).after(before) if before else None
        question = question.after(before) if before else question
    return Request(question, documents, followed, pinned, passage, int(page[1] or page[2]) if page else None)


def _plain(ctx: ToolContext, text: str) -> str:
    """Without a place or a request to explain, and with the plant's taught words put into the manuals'."""
    text = _PLACE.sub("", text)
    for manner in ("explain", "summarise", "translate"):
        text = asking(manner).sub(" ", text)
    for word, meaning in ctx.library.teachings.words().items():
        if fold(word) in fold(text):
            text = re.sub(rf"(?<![a-z0-9]){re.escape(fold(word))}(?![a-z0-9])", meaning.replace("\\", " "), fold(text))
    return text


def _follows_up(question: Question) -> bool:
    said = sum(term.emphasis for term in question.terms)
    return "follow_up" in question.asks or said <= 1 or ("refers_back" in question.asks and said <= 2.5)


def search(ctx: ToolContext, db: Database, index: Index, request: Request) -> Search:
    question, documents = request.question, request.documents
    if not documents or not any(
        term.emphasis >= (0 if request.followed or request.pinned else 1) for term in question.terms
    ):
        return Search(request, [], Scope([], settled=False))
    found = [presence(db, index, term, documents) for term in question.terms]
    own = [one for one in found if not one.term.inherited]
    elsewhere = any(
        (one.names_outright or _subject(one))
        and not one.named & request.followed
        and one.named
        and not _well_known(one, request.followed)
        for one in own
    )
    if elsewhere and len(own) < len(found):
        found = [
            one
            for one in found
            if not one.term.inherited or not (one.names_outright or _subject(one) or one.term.role is Role.CODE)
        ]
        request.question = question = replace(question, terms=tuple(one.term for one in found), earlier="")
    scope = settle(found, documents, frozenset() if elsewhere else request.followed, pinned=request.pinned)
    result = Search(request, found, scope)
    if scope.documents and not (
        "records" in question.asks
        and not any(one.names_outright or (one.named and _subject(one)) or one.term.role is Role.CODE for one in own)
    ):
        total = sum(len(one.outline) for one in documents)
        result.evidence = evidence = Evidence(db, question, found, scope.documents, total)
        if scope.settled or evidence.share(evidence.cover).max() >= LEAST_COVER:
            meaning = Meaning(ctx, db, _without_names(question, _names(found, evidence, index)))
            result.candidates = rank(db, index, question, found, evidence, meaning, request.page)
    return result


def _subject(found: Presence) -> bool:
    return bool(found.term.kinds & {"machine", "substance"})


def _well_known(found: Presence, documents: frozenset[int]) -> bool:
    return not found.names_outright and any(found.counts.get(one, 0) > 3 for one in documents)


def _names(found: list[Presence], evidence: Evidence, index: Index) -> list[Term]:
    """The terms that only say which manual or which model is meant."""
    likeliest = index.documents[int(evidence.files[evidence.share(evidence.cover).argmax()])]
    manual = len(likeliest.outline) >= SHORT_DOCUMENT
    return [
        one.term
        for at, one in enumerate(found)
        if one.names_outright
        or evidence.variants[at].any()
        or (manual and likeliest.id in one.named and _may_name(one.term))
    ]


def _may_name(term: Term) -> bool:
    return (term.role is not Role.WORD or term.emphasis == 1) and not term.kinds & {"action", "safety", "symptom"}


def _without_names(question: Question, names: list[Term]) -> str:
    """Within a machine's own manual, its name only draws the cover page and the preface."""
    text = f"{question.earlier} {question.text}"
    for term in names:
        text = re.sub(rf"{term.exact.pattern}(?:{asking('size').pattern.replace('^', '')})?(?![a-z])", " ", text)
    return " ".join(text.split()) or question.text
