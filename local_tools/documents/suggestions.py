"""Questions to offer a worker, and names to tell the recogniser, drawn from the documents."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from local_tools.documents.content import Kind, Passage
from local_tools.documents.index import Document, passages
from local_tools.documents.tokens import bulk
from local_tools.documents.wording import pattern, say

if TYPE_CHECKING:
    from local_tools.context import ToolContext

_CODE = re.compile(r"[A-Za-z]{1,5}-?\d{1,4}[A-Za-z]?")
_MOST_DOCUMENTS, _MOST_PASSAGES = 60, 150


def _sampled(ctx: ToolContext) -> list[tuple[Document, list[Passage]]]:
    """Documents in force, those in the worker's language first, each with a sample of its headings and rows."""
    with ctx.library.content.snapshot() as db:
        documents = ctx.library.documents.index(db, supervisor=ctx.supervisor).in_force(ctx.now.date())
        documents.sort(key=lambda one: one.identity.language != ctx.language)
        sampled = []
        for one in documents[:_MOST_DOCUMENTS]:
            ids = one.ids[(one.outline["kind"] == Kind.HEADING) | (one.outline["kind"] == Kind.ROW)]
            sampled.append((one, list(passages(db, ids[:: 1 + len(ids) // _MOST_PASSAGES]).values())))
    return sampled


def _subject(document: Document) -> str:
    name = (
        document.path.stem.replace("_", " ")
        if not re.search(r"\d{4}$", document.path.stem)
        else document.identity.title
    )
    for noise in ("document_number", "revision", "kind_of_document"):
        name = pattern(noise).sub(" ", name)
    return " ".join(name.split()[:4]).strip(" -()") or document.identity.title


def _alarm_codes(parts: list[Passage]) -> list[str]:
    rows = (part for part in parts if part.cells and pattern("remedy").search(part.text))
    return [row.cells[0][1] for row in rows if _CODE.fullmatch(row.cells[0][1])]


def _questions_of(ctx: ToolContext, document: Document, parts: list[Passage]) -> Iterator[str]:
    subject = _subject(document)
    for code in _alarm_codes(parts)[:1]:
        yield say("example_code", ctx.language, subject=subject, code=code)
    headings = [part.text.lstrip("0123456789.-、 ") for part in parts[1:] if part.kind == Kind.HEADING]
    telling = [heading for heading in headings if 11 < bulk(heading) < 45]
    for heading in telling[len(telling) // 2 :][:2]:
        yield say("example_heading", ctx.language, subject=subject, heading=heading)


def questions(ctx: ToolContext) -> Iterator[str]:
    """From the documents in the worker's language, unless there are none."""
    sampled = _sampled(ctx)
    readable = [one for one in sampled if one[0].identity.language == ctx.language]
    by_document = [_questions_of(ctx, document, parts) for document, parts in readable or sampled]
    return filter(None, chain.from_iterable(zip_longest(*by_document)))


def names(ctx: ToolContext) -> list[str]:
    sampled = _sampled(ctx)
    codes = (code for _, parts in sampled for code in _alarm_codes(parts)[:10])
    return list(dict.fromkeys([*(_subject(document) for document, _ in sampled), *codes]))
