"""The one way that a tool is called: active, valid, within its rate, approved, timed and audited."""

from __future__ import annotations

import logging
import sqlite3
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from local_tools.answer import Answer, Status, ToolCall
from local_tools.audit import AuditLog
from local_tools.connectors.errors import ConnectionProblem
from local_tools.context import ToolContext
from local_tools.guards.near_misses import converted
from local_tools.guards.timing import Allowance, finishes, workers
from local_tools.guards.toolbox import Toolbox
from local_tools.language.phrases import Phrases
from local_tools.library.errors import LibraryError, is_damage
from local_tools.registry import Correctable, Effect, Tool
from models.errors import ModelUnavailable

WRITES = (Effect.WRITE, Effect.REMOTE_WRITE)

log = logging.getLogger(__name__)
say = Phrases(Path(__file__).with_name("phrases.toml")).say


class Halted(Exception):
    """A call that has no result, and that no planner should try again. `answer` tells the worker why."""

    def __init__(self, outcome: str, answer: Answer) -> None:
        super().__init__(outcome)
        self.outcome, self.answer = outcome, answer


@dataclass(frozen=True)
class Verdict:
    approved: bool
    by: str | None = None
    administrator: bool = False


@dataclass(frozen=True)
class Asker:
    """The way back to whoever asked. `approve` waits for a person, and gives nothing if nobody answers."""

    approve: Callable[[Tool, ToolCall, ToolContext], Verdict | None] = lambda tool, call, ctx: None
    report: Callable[[Answer], None] = lambda answer: None  # is given the end of background work


class Guard:
    def __init__(self, toolbox: Toolbox, audit: AuditLog, clock: Callable[[], float] = time.monotonic) -> None:
        self._toolbox, self._audit, self._clock = toolbox, audit, clock
        self._lock = threading.Lock()
        self._recent: deque[tuple[float, str | None]] = deque()
        self._timeouts: Counter[str] = Counter()
        self._rests_until: dict[str, float] = {}

    def resting(self, name: str) -> bool:
        return self._rests_until.get(name, 0) > self._clock()

    def run(self, call: ToolCall, ctx: ToolContext, asker: Asker, allowance: Allowance) -> Answer:
        """Raises `Correctable` for a call that could be mended, and `Halted` for one that could not."""
        outcome = "failed"
        try:
            tool, arguments, call = self._checked(call)
            self._admit(tool, ctx)
            if tool.effect in WRITES:
                self._get_approval(tool, call, ctx, asker)
            answer = self._timed(tool, arguments, call, ctx, asker, allowance)
            outcome = answer.status
            return answer
        except Halted as halt:
            outcome = halt.outcome
            raise
        finally:
            self._record(call, ctx, outcome)

    def _record(self, call: ToolCall, ctx: ToolContext, outcome: str) -> None:
        """A full disk does not hold back an answer. It does hold back an action, whose approval must be recorded."""
        try:
            self._audit.record("call", ctx.user, outcome, call.arguments, call.tool[:200])
        except (LibraryError, sqlite3.Error):
            log.exception("A call to %s was not recorded", call.tool)

    def _checked(self, call: ToolCall) -> tuple[Tool, dict[str, Any], ToolCall]:
        """The tool, its arguments, and the call as it will run, with conversions and defaults spelled out."""
        active = self._toolbox.active()
        if (tool := active.get(call.tool)) is None:
            names = ", ".join(name for name, tool in active.items() if tool.for_model)
            raise Correctable(f"There is no active tool named {call.tool[:80]}. Choose from: {names}.")
        arguments = tool.bind(converted(to_jsonable_python(call.arguments), tool.schema))
        return tool, arguments, ToolCall(tool=tool.name, arguments=to_jsonable_python(arguments))

    def _admit(self, tool: Tool, ctx: ToolContext) -> None:
        if ctx.stop.is_set():
            raise halt("stopped", tool, ctx)
        if self.resting(tool.name):
            raise halt("resting", tool, ctx, minutes=int(self._rests_until[tool.name] - self._clock()) // 60 + 1)
        if tool.effect is Effect.READ:
            return
        with self._lock:
            while self._recent and self._recent[0][0] <= self._clock() - 60:
                self._recent.popleft()
            if sum(user == ctx.user for _, user in self._recent) >= ctx.limits.calls_per_minute:
                raise halt("too_often", tool, ctx, calls=ctx.limits.calls_per_minute)
            self._recent.append((self._clock(), ctx.user))

    def _get_approval(self, tool: Tool, call: ToolCall, ctx: ToolContext, asker: Asker) -> None:
        verdict = asker.approve(tool, call.model_copy(deep=True), ctx)
        entitled = verdict and (verdict.administrator or tool.effect is Effect.WRITE)
        outcome = "unanswered" if verdict is None else "approved" if verdict.approved and entitled else "refused"
        detail = {"arguments": call.arguments, "asker": ctx.user, "administrator": verdict and verdict.administrator}
        self._audit.record("approval", verdict.by if verdict else None, outcome, detail, tool.name)
        if outcome != "approved":
            raise halt(outcome, tool, ctx)
        if tool.name not in self._toolbox.active():  # disabled while it waited
            raise halt("refused", tool, ctx)

    def _timed(
        self, tool: Tool, arguments: dict[str, Any], call: ToolCall, ctx: ToolContext, asker: Asker, left: Allowance
    ) -> Answer:
        own = replace(ctx, stop=threading.Event())
        work = workers.submit(tool.function, own, **arguments)
        allowance = Allowance(ctx.limits.tool_seconds, left.loading)
        if finishes(work, ctx.stop, allowance, left):
            self._timeouts.pop(tool.name, None)
            return _result(work, tool, ctx)
        # A change cannot be assumed not to have happened, so it is always followed to its end.
        followed = tool.effect in WRITES or (tool.background and not ctx.stop.is_set())
        if ctx.stop.is_set() or not followed:
            own.stop.set()
        if followed:
            workers.submit(self._follow, work, tool, call, own, asker)
            raise halt("background", tool, ctx)
        if allowance.spent:
            self._count_timeout(tool, ctx)
        raise halt("stopped" if ctx.stop.is_set() else "timed_out", tool, ctx)

    def _follow(self, work: Future[Answer], tool: Tool, call: ToolCall, ctx: ToolContext, asker: Asker) -> None:
        try:
            if not finishes(work, threading.Event(), Allowance(ctx.limits.background_seconds)):
                ctx.stop.set()
                self._count_timeout(tool, ctx)
                raise halt("unconfirmed" if tool.effect in WRITES else "timed_out", tool, ctx)
            answer = _result(work, tool, ctx)
            outcome: str = answer.status
        except Halted as ended:
            answer, outcome = ended.answer, ended.outcome
        except Correctable:
            answer, outcome = halt("failed", tool, ctx).answer, "failed"
        self._record(call, ctx, outcome)
        asker.report(answer)

    def _count_timeout(self, tool: Tool, ctx: ToolContext) -> None:
        with self._lock:
            self._timeouts[tool.name] += 1
            if self._timeouts[tool.name] >= ctx.limits.timeouts_before_rest:
                del self._timeouts[tool.name]
                self._rests_until[tool.name] = self._clock() + 60 * ctx.limits.rest_minutes


def title_of(tool: Tool, language: str) -> str:
    return tool.title.get(language) or tool.name.replace("_", " ")


def halt(outcome: str, tool: Tool, ctx: ToolContext, **values: object) -> Halted:
    text = say(outcome, ctx.language, tool=title_of(tool, ctx.language), **values)
    return Halted(outcome, Answer(status=Status.ERROR, text=text))


def _result(work: Future[Answer], tool: Tool, ctx: ToolContext) -> Answer:
    try:
        answer = work.result()
        if not isinstance(answer, Answer):
            raise TypeError(f"it returned {type(answer).__name__}, not an Answer")
    except Correctable:
        raise
    except ConnectionProblem as problem:
        raise Halted("unreachable", problem.answer(ctx.language)) from None
    except ModelUnavailable as missing:
        raise Halted("no_model", Answer(status=Status.ERROR, text=missing.text[ctx.language])) from None
    except (Exception, SystemExit) as error:
        log.exception("The tool %s failed", tool.name)
        if is_damage(error):
            workers.submit(ctx.library.repair)
        if tool.effect in WRITES:
            raise halt("unconfirmed", tool, ctx) from None
        raise Correctable(f"{tool.name} failed: {str(error)[:300]}. Try other arguments, or another tool.") from None
    return answer
