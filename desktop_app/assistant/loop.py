"""The ReAct loop: input → thought → action → observation → answer, one tool a step."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from desktop_app.assistant.planning import Act, Decision, Finish, Lack, Pass, Planner, Route, Step, Turn
from desktop_app.assistant.wording import argument_label, reply, say, with_note
from desktop_app.protocol.events import Transition
from local_tools.answer import Answer, Choice, Json, Status, ToolCall
from local_tools.connectors.errors import ConnectionProblem
from local_tools.guards.guard import Asker, Guard, Halted, title_of
from local_tools.guards.timing import Allowance, finishes, workers
from local_tools.registry import Correctable
from models.errors import ModelUnavailable

State = Literal["input", "thought", "action", "observation", "answer"]
SUMMARY_CHARACTERS = 300

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    route: Route
    focus: Json | None = None  # none leaves the conversation's as it was
    awaits: str | None = None  # the tool whose missing arguments the worker has been asked for
    unanswered: bool = False  # whether a supervisor should hear of it
    background: bool = False  # whether work goes on, and will report


class Loop:
    """One question. `run` yields each transition, and then `outcome` is set."""

    outcome: Outcome

    def __init__(self, turn: Turn, planners: Sequence[Planner], guard: Guard, asker: Asker, left: Allowance) -> None:
        self.turn = turn
        self._planners, self._guard, self._asker, self._left = list(planners), guard, asker, left
        self._route = planners[0].route
        self._language = turn.ctx.language
        self._fallback_focus: Json | None = None
        self._missing_model: str | None = None
        self._began = time.monotonic()

    def run(self) -> Iterator[Transition]:
        yield self._enter("input", self.turn.question)
        outcome = None
        while outcome is None:
            outcome = yield from self._step()
        self.outcome, self._route = outcome, outcome.route
        yield self._enter("answer", outcome.answer.text[:SUMMARY_CHARACTERS])

    def _step(self) -> Generator[Transition, None, Outcome | None]:
        self._route = self._planners[0].route
        match decision := self._think():
            case Act():
                if len(self.turn.steps) >= self.turn.ctx.limits.steps:
                    return self._unfinished("out_of_steps")
                yield self._enter("thought", decision.thought or say(f"thought_{self._route}", self._language))
                return (yield from self._act(decision))
            case Lack():
                yield self._enter("thought", say("thought_lack", self._language), decision.call)
                return Outcome(self._asking_for(decision), self._route, awaits=decision.call.tool)
            case Finish():
                if not self.turn.steps:
                    yield self._enter("thought", say("thought_finish", self._language))
                return self._finished(decision.answer, decision.focus)
            case Pass():
                yield self._enter("thought", say("thought_pass", self._language))
                return self._passed(decision)
        return self._unfinished("out_of_time")

    def _think(self) -> Decision | None:
        """Nothing, if Stop or the time limit comes first."""
        own = threading.Event()
        work = workers.submit(self._planners[0].plan, replace(self.turn, ctx=replace(self.turn.ctx, stop=own)))
        if not finishes(work, self.turn.ctx.stop, self._left) or self.turn.ctx.stop.is_set():
            own.set()
            return None
        try:
            return work.result()
        except ConnectionProblem as problem:
            return Finish(problem.answer(self._language))
        except ModelUnavailable as missing:
            self._missing_model = missing.text[self._language]
            return Pass()

    def _act(self, act: Act) -> Generator[Transition, None, Outcome | None]:
        turn, tool = self.turn, self.turn.tools.get(act.call.tool)
        yield self._enter("action", title_of(tool, self._language) if tool else act.call.tool[:80], act.call)
        step = Step(f"r{len(turn.steps) + 1}", self._route, act.thought, act.call)
        try:
            if tool is None or (self._route == "model" and not tool.for_model):
                names = ", ".join(name for name, tool in turn.tools.items() if tool.for_model)
                raise Correctable(f"There is no active tool named {act.call.tool[:80]}. Choose from: {names}.")
            result = self._guard.run(act.call, turn.ctx, self._asker, self._left)
        except Correctable as mistake:
            self.turn = replace(turn, steps=(*turn.steps, replace(step, problem=str(mistake))))
            yield self._enter("observation", str(mistake)[:SUMMARY_CHARACTERS])
            failures = sum(step.problem is not None for step in self.turn.steps)
            return self._unfinished("failed") if failures > turn.ctx.limits.repairs else None
        except Halted as halt:
            yield self._enter("observation", halt.answer.text)
            return Outcome(self._with_known(halt.answer), self._route, background=halt.outcome == "background")
        ctx = replace(turn.ctx, results={**turn.ctx.results, step.name: result})
        self.turn = replace(turn, ctx=ctx, steps=(*turn.steps, replace(step, result=result)))
        yield self._enter("observation", f"{step.name}: {result.text[:SUMMARY_CHARACTERS]}")
        return self._finished(result, act.focus) if act.final else None

    def _finished(self, answer: Answer, focus: Json | None) -> Outcome:
        if self._route == "model":
            if answer.status is Status.NOT_FOUND and self.turn.fallback:
                return self._standing()
            if not answer.sources and answer.status is Status.ANSWERED:
                sources = [source for result in self._results() for source in result.sources]
                distinct = {(source.path or source.file, source.page): source for source in sources}
                answer = answer.model_copy(update={"sources": tuple(distinct.values())})
            focus = focus or {}
        return Outcome(answer, self._route, focus, unanswered=answer.status is Status.NOT_FOUND)

    def _passed(self, decision: Pass) -> Outcome | None:
        if decision.fallback:
            self.turn = replace(self.turn, fallback=decision.fallback, unknown=decision.unknown)
            self._fallback_focus = decision.focus
        self._planners.pop(0)
        if self._planners:
            return None
        if self.turn.steps and self.turn.steps[-1].problem:
            return self._unfinished("failed")
        return self._standing()

    def _standing(self) -> Outcome:
        answer = self.turn.fallback or reply(Status.NOT_FOUND, "not_found", self._language)
        if self._missing_model:
            answer = with_note(answer, self._missing_model)
        return Outcome(answer, "dispatcher", self._fallback_focus, unanswered=True)

    def _unfinished(self, why: str) -> Outcome:
        """Never `answered`: what is known so far is not what was asked."""
        if self.turn.ctx.stop.is_set():
            return Outcome(reply(Status.ERROR, "stopped", self._language), self._route)
        if self.turn.fallback:
            answer = with_note(self.turn.fallback, say(why, self._language))
        else:
            answer = reply(Status.ERROR, why, self._language)
        return Outcome(self._with_known(answer), self._route, self._fallback_focus, unanswered=True)

    def _with_known(self, answer: Answer) -> Answer:
        if not (results := self._results()):
            return answer
        known = "\n".join(dict.fromkeys(result.text[:SUMMARY_CHARACTERS] for result in results))
        sources = tuple(source for result in results for source in result.sources)
        return with_note(answer, say("so_far", self._language, results=known)).model_copy(update={"sources": sources})

    def _results(self) -> list[Answer]:
        return [step.result for step in self.turn.steps if step.result and step.result.status is Status.ANSWERED]

    def _asking_for(self, lack: Lack) -> Answer:
        if lack.question:
            return Answer(status=Status.CLARIFY, text=lack.question)
        tool = self.turn.tools[lack.call.tool]
        fields = [tool.schema.get("properties", {}).get(name, {}) for name in lack.missing]
        labels = [
            argument_label(name, self._language) + (f" ({field['description']})" if "description" in field else "")
            for name, field in zip(lack.missing, fields, strict=True)
        ]
        text = say("lack", self._language, tool=title_of(tool, self._language), missing=", ".join(labels))
        members = fields[0].get("enum", ()) if len(fields) == 1 else ()
        choices = tuple(Choice(label=str(member), ask=str(member)) for member in members[:8])
        return Answer(status=Status.CLARIFY, text=text, choices=choices)

    def _enter(self, state: State, text: str, call: ToolCall | None = None) -> Transition:
        log.info("[STATE_%d] %s: %r", get_args(State).index(state) + 1, state, call.tool if call else text)
        route = None if state == "input" else self._route
        return Transition(
            state=state, text=text, route=route, call=call, seconds=round(time.monotonic() - self._began, 3)
        )
