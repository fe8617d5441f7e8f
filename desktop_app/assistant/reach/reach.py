"""The attempts at one question. With nothing connected there is only the first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from desktop_app.assistant.history import Memory
from desktop_app.assistant.planning import Planner
from desktop_app.assistant.wording import with_note
from desktop_app.protocol.events import Answered
from local_tools.answer import Status
from local_tools.connectors.connections import Connections
from local_tools.connectors.errors import ConnectionProblem, say
from local_tools.context import ToolContext
from local_tools.guards.toolbox import Toolbox
from local_tools.library.library import Library
from local_tools.registry import Effect, Tool

if TYPE_CHECKING:
    from desktop_app.assistant.reach.larger import LargerPlanner
    from local_tools.connectors.larger.models import Larger

SEARCHES = (
    "search_documents",
    "quote_passage",
    "read_shift_notes",
)  # finding nothing there does not mean that the question was understood


class Try(NamedTuple):
    answer: Answered
    memory: Memory
    unanswered: bool


Attempt = Callable[[Sequence[Planner], dict[str, Tool]], tuple[Answered, Memory, bool]]


class Reach:
    def __init__(self, library: Library, toolbox: Toolbox) -> None:
        self.connections, self._toolbox = Connections(library, toolbox), toolbox

    @cached_property
    def _larger(self) -> LargerPlanner:
        from desktop_app.assistant.reach.larger import LargerPlanner

        return LargerPlanner(self.connections)

    def settle(self, question: str, ctx: ToolContext, planners: Callable[[], list[Planner]], attempt: Attempt) -> Try:
        """`planners` gives a fresh dispatcher, then the small model's planner."""
        self.connections.keep_up()
        if self.connections.larger and self._larger.has_offered(question):
            return Try(*attempt([self._larger], self._toolbox.active()))
        best = self.current(ctx, lambda: attempt(planners(), self._toolbox.active()))
        if not (question and self.connections.saved):
            return best
        if self._is_open(best, ctx) and self._is_hard(best):
            best = self._with_mcp_tool(attempt, best)
        if self._is_open(best, ctx):
            best = self._with_found_tool(question, ctx, planners()[-1], attempt, best)
        if self._is_open(best, ctx) and self._is_hard(best) and (larger := self.connections.larger):
            best = self._with_larger(larger, attempt, best, ctx)
        if best.answer.status in (Status.NOT_FOUND, Status.CLARIFY) and self._is_hard(best):
            for problem in self.connections.problems(supervisor=ctx.supervisor):
                best = _noting(best, problem.text[ctx.language])
        return best

    def current(self, ctx: ToolContext, attempt: Callable[[], tuple[Answered, Memory, bool]]) -> Try:
        """Plans again if a server turns out to have new days or names. An answer from files waits for no server."""
        self.connections.keep_up()
        if not self.connections.databases:
            return Try(*attempt())
        before = ctx.library.tables.catalogue(supervisor=ctx.supervisor)
        first = Try(*attempt())
        served = {file.path for table in before.tables if table.server for file in table.files}
        local = first.answer.status is Status.ANSWERED and not any(one.path in served for one in first.answer.sources)
        if local or any(tool.effect is not Effect.READ for tool in self._called(first)):
            return first
        self.connections.await_looks(ctx.stop)
        changed = ctx.library.tables.catalogue(supervisor=ctx.supervisor) is not before
        return Try(*attempt()) if changed and not ctx.stop.is_set() else first

    def _called(self, tried: Try) -> list[Tool]:
        tools = self._toolbox.active()
        names = (step.call.tool for step in tried.answer.steps if step.call and step.state == "action")
        return [tools[name] for name in names if name in tools]

    def _is_open(self, tried: Try, ctx: ToolContext) -> bool:
        """Nothing has been settled, and nothing done that another attempt would do twice."""
        unsettled = tried.answer.status in (Status.NOT_FOUND, Status.CLARIFY) and not ctx.stop.is_set()
        return unsettled and all(tool.effect is Effect.READ for tool in self._called(tried))

    def _is_hard(self, tried: Try) -> bool:
        """As against understood and without data, or rightly asked back."""
        guessed = tried.answer.route == "model" and not tried.memory.awaits
        unknown = any(choice.teaches for choice in tried.answer.choices)
        return (tried.unanswered or guessed or unknown) and all(tool.name in SEARCHES for tool in self._called(tried))

    def _with_mcp_tool(self, attempt: Attempt, best: Try) -> Try:
        offered = {tool.name for tool in self.connections.mcp_tools() if tool.effect is Effect.REMOTE_READ}
        tools = {name: tool for name, tool in self._toolbox.active().items() if name in offered}
        return self._better(best, Try(*attempt([_evident()], tools))) if tools else best

    def _with_found_tool(self, question: str, ctx: ToolContext, small: Planner, attempt: Attempt, best: Try) -> Try:
        if not (descriptions := self.connections.descriptions()):
            return best
        from desktop_app.assistant.reach.finding import find

        found = find(question, ctx, descriptions)
        if not found.operations or not (found.named or self._is_hard(best) or best.memory.awaits):
            return best
        usable = [operation for operation in found.operations if self.connections.service(operation.service)]
        if not usable:
            first = found.operations[0]
            return _noting(best, say("no_address", ctx.language, name=first.service, operation=first.summary))
        self.connections.register(usable)
        names = {operation.name for operation in usable}
        tools = {name: tool for name, tool in self._toolbox.active().items() if name in names}
        return self._better(best, Try(*attempt([_evident(), small], tools))) if tools else best

    def _with_larger(self, larger: Larger, attempt: Attempt, best: Try, ctx: ToolContext) -> Try:
        try:
            larger.load()  # outside the question's time, as the small model's loading is
        except ConnectionProblem as problem:
            return _noting(best, problem.text[ctx.language])
        return self._better(best, Try(*attempt([self._larger], self._toolbox.active())))

    def _better(self, earlier: Try, later: Try) -> Try:
        """The earlier reply stands if the later attempt came to nothing, and then says why if something failed."""
        steps = {"steps": (*earlier.answer.steps[:-1], *later.answer.steps[1:])}
        if not self._called(later) and later.answer.status is not Status.CLARIFY:
            for note in [later.answer.text] if later.answer.status is Status.ERROR else later.answer.notes:
                earlier = _noting(earlier, note)
            return earlier
        return later._replace(answer=later.answer.model_copy(update=steps))


def _evident() -> Planner:
    from desktop_app.assistant.reach.evident import Evident

    return Evident()


def _noting(tried: Try, note: str) -> Try:
    return tried if note in tried.answer.text else tried._replace(answer=with_note(tried.answer, note))
