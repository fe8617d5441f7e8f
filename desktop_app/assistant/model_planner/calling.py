"""A step that calls a registered tool: the model picks one of the nearest or none, and fills its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_app.assistant.model_planner.accounting import account_for, own_words
from desktop_app.assistant.model_planner.choosing import Candidate, chosen
from desktop_app.assistant.model_planner.filling import filled
from desktop_app.assistant.model_planner.prompting import Reply
from desktop_app.assistant.model_planner.request import Request
from desktop_app.assistant.planning import Turn
from local_tools.answer import ToolCall


@dataclass(frozen=True)
class Draft:
    call: ToolCall
    thought: str
    missing: tuple[str, ...]  # the required arguments that the question does not give
    unused: tuple[str, ...]  # what the question says that the call leaves out
    sure: bool  # otherwise it is a guess, and the worker is asked first


def draft_call(turn: Turn, request: Request, candidates: Sequence[Candidate], results: Sequence[str]) -> Draft | None:
    tools = [candidate.tool for candidate in candidates]
    reply = Reply(turn, request.text, tools, results)
    thought = reply.think()
    if not (tool := chosen(candidates, reply.weigh([tool.name for tool in tools]))):
        return None
    arguments, missing = filled(reply, tool, request, results)
    account = account_for(request, tool, arguments)
    # Words that would do as well for another tool do not settle which is meant.
    rivalled = any(all(map(own_words(other).holds, account.naming)) for other in tools if other is not tool)
    call = ToolCall(tool=tool.name, arguments=arguments)
    return Draft(call, thought, missing, account.unused, account.complete and not rivalled)
