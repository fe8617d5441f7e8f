"""A call that the question spells out needs no model, and so is as quick and as sure in Chinese as in English."""

from __future__ import annotations

import re
from collections.abc import Iterator

from desktop_app.assistant.model_planner.accounting import account_for
from desktop_app.assistant.model_planner.narrowing import alternatives
from desktop_app.assistant.model_planner.request import Request
from desktop_app.assistant.planning import Act, Decision, Pass, Route, Turn
from local_tools.answer import Json, ToolCall
from local_tools.connectors.errors import listed
from local_tools.guards.near_misses import converted
from local_tools.registry import Correctable, Tool

CODE = re.compile(r"(?:[A-Za-z0-9]+[-_.])*[A-Za-z]*[0-9][A-Za-z0-9]*(?:[-_.][A-Za-z0-9]+)*")
LONGEST_QUESTION = 300


class Evident:
    """Acts if just one call to the turn's tools uses every word."""

    route: Route = "dispatcher"

    def plan(self, turn: Turn) -> Decision:
        if turn.steps or len(turn.question) > LONGEST_QUESTION:
            return Pass()
        request = Request(without_listing(turn.question), turn.ctx)
        calls = [call for tool in turn.tools.values() for call in _calls(request, tool)]
        return Act(calls[0], final=True, focus={}) if len(calls) == 1 else Pass()


def without_listing(text: str) -> str:
    """Less the Chinese words that ask for any list, which the glossary would cut into characters."""
    for word in (word for word in listed("listing") if len(word) > 1 and not word.isascii()):
        text = text.replace(word, " ")
    return text


def _calls(request: Request, tool: Tool) -> Iterator[ToolCall]:
    """With the listed values that the question names, and its one code wherever that accounts for it."""
    named: Json = {}
    open_ended = []
    for name, part in tool.schema.get("properties", {}).items():
        plains = alternatives(part, tool.schema)
        members = [member for plain in plains for member in plain.get("enum", ())]
        if len(said := request.named(members)) == 1:
            named[name] = said[0]
        elif not members and any(plain.get("type") in ("string", "integer") for plain in plains):
            open_ended.append(name)
    codes = CODE.findall(request.text)
    if request.periods or len(codes) > 1:
        return
    # An optional argument must be named beside its code: "order 17" is no reason to send limit=17.
    required = tool.schema.get("required", ())
    fitting = [name for name in open_ended if name in required or request.named([name])]
    for arguments in [named | {name: code} for code in codes for name in fitting] if codes else [named]:
        try:
            tool.bind(arguments := converted(arguments, tool.schema))
        except Correctable:
            continue
        account = account_for(request, tool, arguments)
        if account.naming and not account.guessed and set(account.unused) <= set(listed("listing")):
            yield ToolCall(tool=tool.name, arguments=arguments)
