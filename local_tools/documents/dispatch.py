"""What the documents make of a question, for the dispatcher."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from local_tools.answer import Answer, ToolCall
from local_tools.proposal import Proposal
from models.errors import ModelUnavailable

if TYPE_CHECKING:
    from local_tools.context import ToolContext

_REMEMBERED = 4  # questions


def propose(ctx: ToolContext, question: str) -> Proposal | None:
    if ctx.library.documents.is_empty():
        return None
    from local_tools.documents.inquiry import inquire

    earlier, files = list(ctx.focus.get("questions", ())), list(ctx.focus.get("files", ()))
    with ctx.library.content.snapshot() as db:
        index = ctx.library.documents.index(db, supervisor=ctx.supervisor)
        finding = inquire(ctx, db, index, question, earlier, files)
    earlier = earlier if finding.follows_up else []
    asked = [*earlier, question]
    focus = {
        "questions": asked if len(asked) <= _REMEMBERED else [asked[0], *asked[1 - _REMEMBERED :]],
        "files": [str(document.path) for document in finding.documents] or (files if finding.fit >= 0.75 else []),
    }
    if isinstance(finding.outcome, Answer):
        return Proposal(finding.outcome, finding.fit, focus, finding.unknown)
    document = index.owner(finding.outcome)
    place = finding.outcome - int(document.ids[0])
    arguments = {
        "path": str(document.path),
        "stamp": document.stamp,
        "place": place,
        "question": question,
        "earlier": earlier,
    }
    return Proposal(ToolCall(tool="quote_passage", arguments=arguments), finding.fit, focus)


def examples(ctx: ToolContext, count: int) -> list[str]:
    """Questions that the documents answer."""
    if ctx.library.documents.is_empty():
        return []
    from local_tools.documents.suggestions import questions

    tried = ((one, propose(ctx, one)) for one in islice(questions(ctx), 3 * count))
    return list(islice((one for one, proposal in tried if proposal and isinstance(proposal.outcome, ToolCall)), count))


def vocabulary(ctx: ToolContext) -> list[str]:
    """The machines' names, then their codes."""
    if ctx.library.documents.is_empty():
        return []
    from local_tools.documents.suggestions import names

    return names(ctx)


def warm(ctx: ToolContext) -> None:
    if ctx.library.documents.is_empty():
        return
    from local_tools.documents.finding.meaning import Meaning
    from local_tools.documents.finding.question import understand
    from local_tools.documents.wording import say

    with ctx.library.content.snapshot() as db:
        documents = ctx.library.documents.index(db).in_force(ctx.now.date())
        languages = {document.identity.language for document in documents}
        for language in languages | {ctx.language}:
            understand(say("not_found", language))
        Meaning(ctx, db, say("not_found", ctx.language)).nearest([one.id for one in documents], 1)
    with suppress(ModelUnavailable):
        if languages & set(ctx.models.manifest("reranking").languages):
            ctx.models.reranker()
