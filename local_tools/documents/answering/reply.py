"""Words a quotation as an answer: its key value first, then the passage, its cautions and its source."""

from __future__ import annotations

from typing import TYPE_CHECKING

from local_tools.answer import Answer, Chip, Source, Status
from local_tools.documents.answering.figure import key_figure, key_sentence
from local_tools.documents.answering.own_words import manner_asked, own_words
from local_tools.documents.answering.quotation import Quotation
from local_tools.documents.content import Kind, Passage
from local_tools.documents.finding.question import Question
from local_tools.documents.index import Document, Index
from local_tools.documents.revisions import standing
from local_tools.documents.wording import say
from local_tools.language.normalise import Language

if TYPE_CHECKING:
    from local_tools.context import ToolContext

LONGEST_ANSWER = 1200


def place_name(document: Document, passage: Passage, language: Language) -> str:
    return " · ".join([document.path.name, *([say("page", language, page=passage.page)] if passage.page else [])])


def sources(document: Document, parts: list[Passage], first: int | None) -> tuple[Source, ...]:
    pages = dict.fromkeys([first, *(part.page for part in parts)])
    return tuple(
        Source(
            file=document.path.name,
            path=str(document.path),
            page=page,
            boxes=tuple(dict.fromkeys(box for part in parts if part.page == page for box in part.boxes)),
            revision=document.identity.revision,
        )
        for page in pages
    )


def reply(
    ctx: ToolContext, index: Index, document: Document, quotation: Quotation, question: Question, asked: str
) -> Answer:
    passage, language = quotation.passage, ctx.language
    figure = key_figure(passage, question)
    notes = cautions(ctx, index, document) + [say("scanned", language)] * passage.scanned
    explanation = None
    if manner := manner_asked(asked):
        explanation, why_not = own_words(ctx, manner, quotation.text)
        notes += [why_not] if why_not else []
    heading = passage.headings[-1][:80] if passage.headings and passage.kind != Kind.HEADING else None
    top = [line for line in (figure, heading) if line and not (line == heading and quotation.has_heading(line))]
    end = [*notes, "— " + _citation(document, passage, language)]
    goes_on = say("goes_on", language)
    room = max(200, LONGEST_ANSWER - sum(len(line) + 1 for line in (*top, *end, goes_on)))
    text, rest = quotation.text, [part.text for part in quotation.rest.values()]
    if len(text) > room:
        cut = max(text.rfind("\n", 0, room), 0) or max(text.rfind(" ", 0, room), room // 2)
        text, rest = text[:cut], [text[cut:].strip(), *rest]
    if rest:
        notes, end = [goes_on, *notes], [goes_on, *end]
    whole = len(quotation.parts) > 1 and (passage.kind == Kind.STEP or "procedure" in question.asks) and not figure
    return Answer(
        status=Status.ANSWERED,
        text="\n".join([*top, text, *end]),
        figure=figure,
        sources=sources(document, list(quotation.parts.values()), passage.page),
        chips=(Chip(kind="subject", label=document.path.stem),),
        notes=tuple(notes),
        brief=text if whole else key_sentence(passage, question),
        remainder="\n".join(rest) or None,
        crop=_crop(document, passage),
        explanation=explanation,
    )


def _citation(document: Document, passage: Passage, language: Language) -> str:
    identity = document.identity
    parts = [place_name(document, passage, language)]
    if identity.revision:
        parts.append(say("revision", language, revision=identity.revision))
        parts += [say("effective", language, day=identity.effective)] if identity.effective and identity.number else []
    return " · ".join(parts)


def cautions(ctx: ToolContext, index: Index, document: Document) -> list[str]:
    notes = []
    current = standing(index.family_of(document), ctx.now.date())
    if current is None:
        notes.append(say("not_in_force", ctx.language))
    elif current.digest != document.digest:
        notes.append(say("superseded", ctx.language, file=current.path.name))
    if since := ctx.library.staleness([document.id]):
        notes.append(say("stale", ctx.language, when=f"{since:%Y-%m-%d %H:%M}"))
    return notes


def _crop(document: Document, passage: Passage) -> str | None:
    if not (passage.scanned and passage.page and passage.boxes):
        return None
    from local_tools.documents.preview import crop

    return crop(document.path, passage.page, passage.boxes)
