"""The tools that read the plant's documents."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import PositiveInt

from local_tools.answer import Answer, Status
from local_tools.documents.wording import say
from local_tools.registry import Correctable, Effect, tool

if TYPE_CHECKING:
    from local_tools.context import ToolContext

MOST_PAGES = 5


@tool(
    effect=Effect.READ,
    title={"en": "Search the manuals", "zh": "查手册"},
    examples=("what does this alarm mean", "how do I change the filter", "这个报警怎么处理", "螺栓扭矩是多少"),
)
def search_documents(ctx: ToolContext, question: str) -> Answer:
    """Quote the passage of a manual, procedure or safety sheet that answers one question. Name the machine."""
    from local_tools.documents.inquiry import answer_from, inquire

    with ctx.library.content.snapshot() as db:
        index = ctx.library.documents.index(db, supervisor=ctx.supervisor)
        outcome = inquire(ctx, db, index, question, [], []).outcome
        return outcome if isinstance(outcome, Answer) else answer_from(ctx, db, index, outcome, question, [])


@tool(effect=Effect.READ, for_model=False, title={"en": "Quote a manual", "zh": "引用手册"})
def quote_passage(ctx: ToolContext, path: str, stamp: str, place: int, question: str, earlier: list[str]) -> Answer:
    """Quote a passage that a search has found, with its procedure and its warnings."""
    from local_tools.documents.inquiry import answer_from

    with ctx.library.content.snapshot() as db:
        index = ctx.library.documents.index(db, supervisor=ctx.supervisor)
        document = next((one for one in index.documents.values() if (str(one.path), one.stamp) == (path, stamp)), None)
        if document is None or not 0 <= place < len(document.outline):
            return Answer(status=Status.NOT_FOUND, text=say("gone", ctx.language))
        return answer_from(ctx, db, index, int(document.ids[place]), question, earlier)


@tool(
    effect=Effect.READ,
    title={"en": "Read pages", "zh": "读取页面"},
    examples=("read page 12 of the pump manual", "打开说明书第3页"),
)
def read_pages(ctx: ToolContext, document: str, first: PositiveInt, last: PositiveInt | None = None) -> Answer:
    """Read up to five pages of a PDF in the library, named by a part of its file name or title."""
    from local_tools.documents.answering.reply import LONGEST_ANSWER, cautions, sources
    from local_tools.documents.index import passages

    with ctx.library.content.snapshot() as db:
        index = ctx.library.documents.index(db, supervisor=ctx.supervisor)
        named, in_force = index.named(document), set(index.in_force(ctx.now.date()))
        named = [one for one in named if one in in_force] or named
        if len(named) != 1:
            names = "; ".join(one.path.name for one in (named or list(index.documents.values()))[:12])
            raise Correctable(f"Name one document. There are: {names or 'none'}.")
        found, pages, last = named[0], named[0].identity.pages, last or first
        if not pages:
            raise Correctable(f"{found.path.name} has no pages. Use search_documents.")
        if not first <= last <= min(pages, first + MOST_PAGES - 1):
            raise Correctable(f"{found.path.name} has pages 1 to {pages}. Choose at most {MOST_PAGES} of them.")
        parts = list(
            passages(db, found.ids[(found.outline["page"] >= first) & (found.outline["page"] <= last)]).values()
        )
    if not parts:
        return Answer(status=Status.NOT_FOUND, text=say("unreadable_pages", ctx.language, pages=f"{first}-{last}"))
    notes = cautions(ctx, index, found) + [say("scanned", ctx.language)] * any(part.scanned for part in parts)
    text = "\n".join([*notes, *(part.text for part in parts)])
    cut = len(text) if len(text) <= LONGEST_ANSWER else max(text.rfind("\n", 0, LONGEST_ANSWER), LONGEST_ANSWER // 2)
    plain = tuple(source.model_copy(update={"boxes": ()}) for source in sources(found, parts, parts[0].page))
    return Answer(
        status=Status.ANSWERED, text=text[:cut], remainder=text[cut:].strip() or None, sources=plain, notes=tuple(notes)
    )


TOOLS = (search_documents, quote_passage, read_pages)
