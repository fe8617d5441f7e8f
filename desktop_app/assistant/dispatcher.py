"""The first planner. It settles most questions from the plant's own vocabulary, and passes the rest to the model."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import replace
from importlib import import_module
from itertools import chain, zip_longest
from typing import Protocol, cast

from desktop_app.assistant.planning import Act, Decision, Finish, Lack, Pass, Route, Turn
from desktop_app.assistant.wording import is_a, reply, say
from local_tools.actions import dispatch as actions
from local_tools.answer import Answer, Choice, Json, Status, ToolCall
from local_tools.context import ToolContext
from local_tools.guards.toolbox import built_in_tools, is_disabled
from local_tools.language.normalise import fold
from local_tools.proposal import Proposal

KINDS = ("tables", "documents")
HIGH_FIT = 0.75  # a reply that speaks of this much of the question is final
SURE_FIT = 0.9  # a table call that does is not weighed against the documents
GREETING_EXAMPLES = 4
TITLE_CHARACTERS = 80


class Content(Protocol):
    def propose(self, ctx: ToolContext, question: str) -> Proposal | None: ...
    def examples(self, ctx: ToolContext, count: int) -> list[str]: ...
    def warm(self, ctx: ToolContext) -> None: ...


def content(kind: str) -> Content:
    """Imported on need, so that a table question does not pay for the documents' libraries."""
    return cast(Content, import_module(f"local_tools.{kind}.dispatch"))


def examples(ctx: ToolContext, count: int, kinds: tuple[str, ...] = KINDS) -> list[str]:
    """Questions that get an answer, from each kind of content in turn."""
    mixed = chain.from_iterable(zip_longest(*(content(kind).examples(ctx, count) for kind in kinds)))
    return [question for question in mixed if question][:count]


def has_content(ctx: ToolContext) -> bool:
    return bool(ctx.library.tables.servers or ctx.library.status())


def propose(kind: str, ctx: ToolContext, question: str, focus: Json) -> Proposal | None:
    return content(kind).propose(replace(ctx, focus=focus.get(kind, {})), question)


class Dispatcher:
    """Made for one question. `focus` is what the last answer left, by its kind of content."""

    route: Route = "dispatcher"

    def __init__(self, focus: Json, awaited: str | None = None) -> None:
        self._focus, self._awaited = focus, awaited
        self._course = self._decide()

    def plan(self, turn: Turn) -> Decision:
        self._turn = turn
        return next(self._course)

    def _decide(self) -> Iterator[Decision]:
        question, ctx = self._turn.question, self._turn.ctx
        if self._awaited == "add_shift_note":
            yield from self._obey(actions.Order(self._awaited, {"note": question.partition("\n")[2]}))
        elif self._awaited:
            yield Pass()
        elif is_a("greeting", question):
            choices = tuple(Choice(label=example, ask=example) for example in examples(ctx, GREETING_EXAMPLES))
            text = say("greeting" if has_content(ctx) else "no_files", ctx.language)
            yield Finish(Answer(status=Status.CLARIFY, text=text, choices=choices))
        elif is_a("thanks", question):
            yield Finish(reply(Status.CLARIFY, "welcome", ctx.language))
        elif order := actions.read_order(question):
            yield from self._obey(order)
        else:
            yield (yield from self._look_up(question))

    def _look_up(self, question: str) -> Generator[Act, None, Finish | Pass]:
        from desktop_app.assistant.model_planner import parts  # which imports this module

        ctx = self._turn.ctx
        # A sum must never be answered by a row or a passage that happens to hold its words.
        if parts.is_for_model(ctx, question):
            return Pass()
        tables = propose("tables", ctx, question, self._focus)
        if not (tables and isinstance(tables.outcome, ToolCall)) and parts.is_worked_out(ctx, question):
            refusal = tables.outcome if tables and isinstance(tables.outcome, Answer) else None
            return Pass(refusal, tables.unknown if tables else ())
        return (yield from self._weigh(question, tables))

    def _weigh(self, question: str, tables: Proposal | None) -> Generator[Act, None, Finish | Pass]:
        ctx = self._turn.ctx
        replies: list[tuple[Answer, Proposal, Json]] = []
        for kind, proposal in self._candidates(question, tables):
            answer, focus = proposal.outcome, {kind: proposal.focus}
            if isinstance(answer, ToolCall):
                if any(other.fit >= max(HIGH_FIT, proposal.fit) for _, other, _ in replies) and kind != "notes":
                    continue
                answer = yield from self._call(answer)
                if kind == "tables" or answer.status is Status.ERROR:
                    return Finish(answer, focus)
            if answer.status is Status.ANSWERED:
                return Finish(answer, focus)
            replies.append((answer, proposal, focus))
        if not replies:
            return Pass() if has_content(ctx) else Pass(reply(Status.NOT_FOUND, "no_files", ctx.language))
        answer, best, focus = max(replies, key=lambda entry: entry[1].fit)
        if best.fit >= HIGH_FIT and not self._names_added_tool(best.unknown):
            return Finish(answer, focus)
        return Pass(answer, best.unknown, focus)

    def _candidates(self, question: str, tables: Proposal | None) -> Iterator[tuple[str, Proposal]]:
        """In the order to try them. Documents, which need a model, are left out when the tables fit in full."""
        ctx = self._turn.ctx
        settled = tables is not None and isinstance(tables.outcome, ToolCall)
        whole = tables is not None and tables.fit >= (SURE_FIT if settled else 1)
        notes = None if settled else actions.propose(ctx, question)
        documents = None if whole else propose("documents", ctx, question, self._focus)
        order = [("tables", tables), ("documents", documents)]
        if tables and documents and documents.fit > tables.fit:
            order.reverse()
        if notes and notes.fit:
            order.insert(0, ("notes", notes))
        elif notes and not (tables and tables.fit >= HIGH_FIT and not tables.unknown):
            order.append(("notes", notes))
        yield from ((kind, proposal) for kind, proposal in order if proposal)

    def _names_added_tool(self, unknown: tuple[str, ...]) -> bool:
        """Whether the words left over speak of a tool that the plant has added."""
        left = [fold(word) for word in unknown]
        added = (tool for tool in self._turn.tools.values() if tool not in built_in_tools())
        described = fold(" ".join(text for tool in added for text in (tool.name, tool.description, *tool.examples)))
        return any(len(word.encode()) > 3 and word in described for word in left)

    def _call(self, call: ToolCall) -> Generator[Act, None, Answer]:
        language = self._turn.ctx.language
        if call.tool not in self._turn.tools:
            why = "disabled" if is_disabled(self._turn.ctx.library.people, call.tool) else "not_loaded"
            return reply(Status.ERROR, why, language)
        yield Act(call)
        return self._turn.steps[-1].result or reply(Status.ERROR, "failed", language)

    def _obey(self, order: actions.Order) -> Iterator[Decision]:
        language = self._turn.ctx.language
        if order.tool == "save_report":
            yield (yield from self._save(order))
        elif "note" in order.parts:
            yield Finish((yield from self._call(ToolCall(tool=order.tool, arguments=order.parts))))
        else:
            yield Lack(ToolCall(tool=order.tool, arguments={}), ("note",), say("which_note", language))

    def _save(self, order: actions.Order) -> Generator[Act, None, Finish]:
        """Save the answer to the question in the order, or else the conversation's last."""
        focus = None
        if question := order.parts.get("question"):
            found = yield from self._look_up(question)
            answer, focus = found.answer if isinstance(found, Finish) else found.fallback, found.focus
            if answer is None or answer.status is not Status.ANSWERED or not self._turn.steps:
                return Finish(answer or reply(Status.NOT_FOUND, "not_found", self._turn.ctx.language), focus)
            name = self._turn.steps[-1].name
        elif self._turn.earlier:
            name, question = self._turn.earlier[-1].name, self._turn.earlier[-1].question
        else:
            return Finish(reply(Status.CLARIFY, "nothing_to_save", self._turn.ctx.language))
        title = order.parts.get("title", question)[:TITLE_CHARACTERS]
        arguments = {"title": title, "result": name, "format": "pdf" if "pdf" in order.parts else "xlsx"}
        return Finish((yield from self._call(ToolCall(tool=order.tool, arguments=arguments))), focus)


class OneCall:
    """The planner of `linehand tools call`: this call and no other."""

    route: Route = "dispatcher"

    def __init__(self, call: ToolCall) -> None:
        self._call = call

    def plan(self, turn: Turn) -> Decision:
        if turn.steps:
            return Finish(Answer(status=Status.ERROR, text=turn.steps[-1].problem or ""))
        return Act(self._call, final=True, focus={})
