"""Decides each step of the model's route."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import replace

from desktop_app.assistant.model_planner.calculating import calculate, guess, is_story
from desktop_app.assistant.model_planner.calculation import readings
from desktop_app.assistant.model_planner.calling import draft_call
from desktop_app.assistant.model_planner.choosing import Shortlist
from desktop_app.assistant.model_planner.guesses import Guesses
from desktop_app.assistant.model_planner.parts import from_tables, is_calculation, parts_of
from desktop_app.assistant.model_planner.prompting import fixed_part
from desktop_app.assistant.model_planner.request import Request, terms_of
from desktop_app.assistant.model_planner.wording import say
from desktop_app.assistant.planning import Act, Decision, Finish, Lack, Pass, Route, Step, Turn
from local_tools.answer import Answer, Status, ToolCall
from local_tools.registry import Tool
from local_tools.sandbox.values import Figure, figure_in
from models.chat.prompt import Unwritten
from models.loader import Models

CALCULATOR, TABLES = "run_python", "ask_tables"
# The dispatcher has put the whole question to the tables and the documents, and calculations are read apart.
NEVER_SHORTLISTED = (CALCULATOR, TABLES, "search_documents")

log = logging.getLogger(__name__)


class ModelPlanner:
    route: Route = "model"

    def __init__(self, models: Models) -> None:
        self._models = models
        self._shortlist, self._guesses = Shortlist(models), Guesses()

    def warm(self, tools: Mapping[str, Tool]) -> None:
        self._shortlist.warm(_choosable(tools))
        self._models.chat().prepare(fixed_part())

    def plan(self, turn: Turn) -> Decision:
        own = [step for step in turn.steps if step.route == self.route]
        if call := self._guesses.confirmed(turn):
            return Pass() if own else Act(call, final=True)
        parts, done = parts_of(turn.ctx, turn.question), [step for step in own if step.result]
        results = [step.result for step in done if step.result]
        if results and results[-1].status is not Status.ANSWERED:
            return _stuck(turn, parts[len(done) - 1], results[-1])
        if len(done) >= len(parts):
            return Finish(_together(results))
        try:
            decision = self._step(turn, parts, done)
        except Unwritten as reason:
            log.info("The model wrote no step: %s", reason)
            return Pass()
        if isinstance(decision, Act):
            repeated = any(step.problem and step.call == decision.call for step in own)
            return Pass() if repeated else replace(decision, final=len(parts) == 1)
        return decision

    def _step(self, turn: Turn, parts: list[str], done: list[Step]) -> Decision:
        part = parts[len(done)]
        names = [step.name for step in done] or [exchange.name for exchange in turn.earlier[-2:]]
        figures = _last_figures(turn, names)
        # "The total" must not pass over a step that gave no figure, nor reach back into other questions.
        codes = [
            code for code in readings(part, figures) if len(figures) == len(done) or _takes_only_last(code, names, done)
        ]
        if codes:
            return calculate(turn, part, codes, figures) if CALCULATOR in turn.tools else Pass()
        if len(parts) == 1:
            return self._call(turn, part, names[-1:], figures)
        if is_calculation(part):
            return _asking(say("no_figure", turn.ctx.language, part=part))
        return self._part_of_several(turn, parts, done, figures)

    def _part_of_several(self, turn: Turn, parts: list[str], done: list[Step], figures: dict[str, Figure]) -> Decision:
        part, language = parts[len(done)], turn.ctx.language
        after = tuple(step.call.arguments["question"] for step in done if step.call.tool == TABLES)
        proposal = from_tables(turn.ctx, part, after) if TABLES in turn.tools else None
        if proposal and isinstance(proposal.outcome, ToolCall):
            request = Request(part, turn.ctx)
            if after and request.periods and not Request(after[0], turn.ctx).periods:
                mention = request.periods[0]
                return _asking(say("scope_unclear", language, period=request.folded[mention.start : mention.end]))
            return Act(ToolCall(tool=TABLES, arguments={"question": part, "after": list(after)}))
        decision = self._call(turn, part, [step.name for step in done[-1:]], figures)
        if not isinstance(decision, Pass):
            return decision
        if proposal and isinstance(proposal.outcome, Answer):
            return _stuck(turn, part, proposal.outcome)
        return _asking(say("part_unknown", language, part=part))

    def _call(self, turn: Turn, question: str, last: list[str], figures: dict[str, Figure]) -> Decision:
        """The chat model is not so much as loaded for a question that is near no tool."""
        request, tools = Request(question, turn.ctx), _choosable(turn.tools)
        candidates = self._shortlist.nearest(request, tools) if tools else []
        if candidates and (draft := draft_call(turn, request, candidates, last if request.refers_back else [])):
            if draft.sure and not draft.missing:
                return Act(draft.call, draft.thought)
            if _may_interrupt(turn, draft.unused):
                return Lack(draft.call, draft.missing) if draft.missing else Finish(self._guesses.put(turn, draft))
        asked_back = turn.fallback and turn.fallback.status is Status.CLARIFY
        if CALCULATOR in turn.tools and not asked_back and is_story(request, figures):
            return guess(turn, request, figures)
        return Pass()


def _choosable(tools: Mapping[str, Tool]) -> list[Tool]:
    return [tool for tool in tools.values() if tool.for_model and tool.name not in NEVER_SHORTLISTED]


def _may_interrupt(turn: Turn, unused: tuple[str, ...]) -> bool:
    """A guess takes the place of the dispatcher's reply only if it explains a word that the dispatcher could not."""
    if not turn.unknown:
        return turn.fallback is None or turn.fallback.status is not Status.CLARIFY
    left = " ".join(unused)
    return any(term.text not in left for word in turn.unknown for term in terms_of(word))


def _last_figures(turn: Turn, names: list[str]) -> dict[str, Figure]:
    """The results since the last one that was no single figure."""
    figures: dict[str, Figure] = {}
    for name in names:
        figure = figure_in(turn.ctx.results[name])
        figures = {**figures, name: figure} if figure else {}
    return figures


def _takes_only_last(code: str, names: list[str], done: list[Step]) -> bool:
    return not any(name in code for name in names[:-1]) or (not done and code.startswith("abs("))


def _asking(text: str) -> Finish:
    return Finish(Answer(status=Status.CLARIFY, text=text))


def _stuck(turn: Turn, part: str, reply: Answer) -> Finish:
    """Its buttons are dropped, since each would ask that part alone."""
    return _asking(say("part_failed", turn.ctx.language, part=part, reply=reply.text))


def _together(results: list[Answer]) -> Answer:
    """The last result, after whatever it does not itself state of those before it."""
    lines = list(dict.fromkeys(line for result in results for line in result.text.splitlines()))
    if set(lines) == set(results[-1].text.splitlines()):
        return results[-1]
    sources = tuple(dict.fromkeys(source for result in results for source in result.sources))
    notes = tuple(dict.fromkeys(note for result in results for note in result.notes))
    tables = [result.table for result in results if result.table]
    alike = len(tables) == len(results) and len({(table.columns, table.units) for table in tables}) == 1
    table = tables[0].model_copy(update={"rows": sum((table.rows for table in tables), ())}) if alike else None
    return Answer(status=Status.ANSWERED, text="\n".join(lines), table=table, sources=sources, notes=notes)
