"""The actions that wait for a person's word."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from desktop_app.assistant.wording import argument_label
from desktop_app.engine.refusals import Refused
from desktop_app.protocol.events import Approval
from local_tools.answer import ToolCall
from local_tools.context import ToolContext
from local_tools.guards.guard import Verdict, title_of
from local_tools.guards.timing import Allowance, finishes
from local_tools.registry import Effect, Tool

if TYPE_CHECKING:
    from desktop_app.engine.client import Job


@dataclass(frozen=True)
class _Waiting:
    card: Approval
    job: Job
    verdict: Future[Verdict] = field(default_factory=Future)


class Approvals:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._waiting: dict[str, _Waiting] = {}

    def cards(self) -> tuple[Approval, ...]:
        return tuple(waiting.card for waiting in list(self._waiting.values()))

    def seek(self, job: Job, tool: Tool, call: ToolCall, ctx: ToolContext) -> Verdict | None:
        card = Approval(
            approval=secrets.token_hex(8),
            title=title_of(tool, ctx.language),
            call=call,
            labels={name: argument_label(name, ctx.language) for name in call.arguments},
            results={name: ctx.results[name].text for name in map(str, call.arguments.values()) if name in ctx.results},
            administrator=tool.effect is Effect.REMOTE_WRITE,
            user=ctx.user,
            seconds=ctx.limits.approval_seconds,
        )
        waiting = self._waiting[card.approval] = _Waiting(card, job)
        job.settled.set()  # the conversation need not wait too
        try:
            job.emit(card)
            self._changed()
            finishes(waiting.verdict, ctx.stop, Allowance(card.seconds))
            return None if waiting.verdict.cancel() else waiting.verdict.result()
        finally:
            del self._waiting[card.approval]
            self._changed()

    def decide(self, job: Job, approval: str, approved: bool) -> None:
        if (waiting := self._waiting.get(approval)) is None:
            raise Refused("no_approval")
        asked = waiting.job.client is job.client and waiting.job.viewer.owner == job.viewer.owner
        if approved and waiting.card.administrator and not job.engine.pin.is_set:
            raise Refused("no_pin")
        if not job.viewer.supervisor and (not asked or (approved and waiting.card.administrator)):
            raise Refused("locked", "locked")
        try:
            waiting.verdict.set_result(Verdict(approved, job.viewer.user, job.viewer.supervisor))
        except InvalidStateError:
            raise Refused("no_approval") from None
