"""The larger model's planner. It chooses and never computes, and what it guesses is put to the worker."""

from __future__ import annotations

import json
import logging
import tomllib
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from desktop_app.assistant.model_planner.accounting import account_for, own_words
from desktop_app.assistant.model_planner.calling import Draft
from desktop_app.assistant.model_planner.guesses import KEPT, Guesses
from desktop_app.assistant.model_planner.observations import cleaned
from desktop_app.assistant.model_planner.parts import from_tables, is_calculation, parts_of
from desktop_app.assistant.model_planner.planner import CALCULATOR, NEVER_SHORTLISTED, TABLES
from desktop_app.assistant.model_planner.request import Request, terms_of, vocabulary_of
from desktop_app.assistant.model_planner.wording import say
from desktop_app.assistant.planning import Act, Decision, Finish, Pass, Route, Turn
from local_tools.answer import Answer, Choice, Json, Status, ToolCall
from local_tools.connectors.connections import Connections
from local_tools.connectors.larger.models import Larger
from local_tools.connectors.larger.repair import Invalid, repaired
from local_tools.connectors.services.calling import SHARE_OF_TIME
from local_tools.figures import unsupported_figures
from local_tools.guards.near_misses import converted
from local_tools.language.normalise import fold
from local_tools.registry import Correctable, Tool
from local_tools.tables.catalogue import Column, Table
from models.chat.prompt import Message, Unwritten

LINES = tomllib.loads(Path(__file__).with_name("prompt.toml").read_text(encoding="utf-8"))
NONE = "none"
TRIES = 2
MOST_TOOLS = 5
VALUES_SHOWN = 5
LINE_CHARACTERS, TEXT_CHARACTERS = 700, 200

log = logging.getLogger(__name__)


class LargerPlanner:
    route: Route = "model"

    def __init__(self, connections: Connections) -> None:
        self._connections, self._guesses = connections, Guesses()
        self._offered: deque[str] = deque(maxlen=KEPT)

    def has_offered(self, question: str) -> bool:
        """Whether it is the yes to one of this planner's guesses."""
        return question in self._offered

    def plan(self, turn: Turn) -> Decision:
        if call := self._guesses.confirmed(turn):
            return Pass() if turn.steps else Act(call, final=True)
        larger, tools = self._connections.larger, _offered(turn)
        call = _chosen(larger, turn, tools) if larger and tools else None
        if call is None or any(step.call == call for step in turn.steps):
            return Pass()
        if call.tool == TABLES:
            return _reworded(turn, call.arguments["question"])
        if call.tool == CALCULATOR:
            invented = unsupported_figures(call.arguments["code"], [turn.question])
            return Pass() if invented or not Request(turn.question, turn.ctx).numbers else self._guess(turn, call, ())
        tool = tools[call.tool]
        account = account_for(Request(turn.question, turn.ctx), tool, call.arguments)
        others = (other for other in tools.values() if other is not tool and other.name not in NEVER_SHORTLISTED)
        if account.complete and not any(all(map(own_words(other).holds, account.naming)) for other in others):
            return Act(call, final=True)
        return self._guess(turn, call, account.unused)

    def _guess(self, turn: Turn, call: ToolCall, unused: tuple[str, ...]) -> Finish:
        answer = self._guesses.put(turn, Draft(call, "", (), unused, sure=False))
        self._offered.append(answer.choices[0].ask)
        return Finish(answer)


def _reworded(turn: Turn, wording: str) -> Decision:
    """Offered only if the tables can answer it, and never answered unasked: a condition may have been lost."""
    wording = cleaned(wording, TEXT_CHARACTERS)
    asked = [part for part in parts_of(turn.ctx, wording) if not is_calculation(part)]
    proposals = (from_tables(turn.ctx, part, tuple(asked[:at])) for at, part in enumerate(asked))
    if not asked or fold(wording) == fold(turn.question):
        return Pass()
    if not all(proposal and isinstance(proposal.outcome, ToolCall) for proposal in proposals):
        return Pass()
    text = say("did_you_mean", turn.ctx.language, call=f"“{wording.rstrip('?？')}”")
    return Finish(Answer(status=Status.CLARIFY, text=text, choices=(Choice(label=wording, ask=wording),)))


def _offered(turn: Turn) -> dict[str, Tool]:
    terms = terms_of(turn.question)
    added = (tool for tool in turn.tools.values() if tool.for_model and tool.name not in NEVER_SHORTLISTED)
    shared = sorted(((sum(map(own_words(tool).holds, terms)), tool) for tool in added), key=lambda one: -one[0])
    always = [turn.tools[name] for name in (TABLES, CALCULATOR) if name in turn.tools]
    return {tool.name: tool for tool in (*always, *(tool for count, tool in shared[:MOST_TOOLS] if count))}


def _arguments(tool: Tool) -> Json:
    if name := {TABLES: "question", CALCULATOR: "code"}.get(tool.name):
        text = {"type": "string", "maxLength": TEXT_CHARACTERS}
        return {"type": "object", "properties": {name: text}, "required": [name], "additionalProperties": False}
    return {key: value for key, value in tool.schema.items() if key != "$defs"}


def _step(tool: Json, arguments: Json, *required: str) -> Json:
    properties = {"tool": tool, "arguments": arguments}
    return {"type": "object", "properties": properties, "required": ["tool", *required]}


def _chosen(larger: Larger, turn: Turn, tools: dict[str, Tool]) -> ToolCall | None:
    """A valid call, or none. A server may ignore the schema, so every reply is repaired and then checked."""
    nothing = {"type": "object", "properties": {}, "additionalProperties": False}
    options = {name: _arguments(tool) for name, tool in tools.items()} | {NONE: nothing}
    steps = [
        _step({"const": name}, one, "arguments") | {"additionalProperties": False} for name, one in options.items()
    ]
    definitions = {name: one for tool in tools.values() for name, one in tool.schema.get("$defs", {}).items()}
    schema = {"anyOf": steps} | ({"$defs": definitions} if definitions else {})
    messages = [Message("system", LINES["role"]), Message("user", _task(turn, tools, larger.room))]
    seconds = round(SHARE_OF_TIME * turn.ctx.limits.question_seconds, 1)
    for _ in range(TRIES):
        try:
            reply = larger.write(messages, schema, seconds, turn.ctx.stop)
        except Unwritten as reason:
            log.info("The larger model wrote no step: %s", reason)
            return None
        try:
            step = repaired(reply, _step({"enum": list(options)}, {"type": ["object", "null"]}))
            if step["tool"] == NONE:
                return None
            tool = tools[step["tool"]]
            given = {name: value for name, value in (step.get("arguments") or {}).items() if value is not None}
            tool.bind(arguments := converted(given, tool.schema))
            return ToolCall(tool=tool.name, arguments=arguments)
        except (Invalid, Correctable) as problem:
            mend = LINES["mend"].format(problem=problem)
            messages += [Message("assistant", reply[:LINE_CHARACTERS]), Message("user", mend)]
    return None


def _task(turn: Turn, tools: dict[str, Tool], room: int) -> str:
    lines = [
        LINES["tool"].format(
            name=name,
            description=cleaned(tool.description, TEXT_CHARACTERS),
            arguments=cleaned(json.dumps(_arguments(tool).get("properties", {}), ensure_ascii=False), LINE_CHARACTERS),
        )
        for name, tool in tools.items()
    ]
    lines += [LINES["earlier"].format(question=cleaned(one.question, TEXT_CHARACTERS)) for one in turn.earlier[-2:]]
    for step in turn.steps:
        lines.append(cleaned(LINES["failure"].format(call=step.call.tool, problem=step.problem), LINE_CHARACTERS))
    lines.append(LINES["question"].format(today=turn.ctx.now.date(), question=" ".join(turn.question.split())))
    room -= sum(map(len, lines))
    tables = []
    for line in _tables(turn) if TABLES in tools else ():
        if (room := room - len(line.encode())) < 0:
            break
        tables.append(line)
    return "\n".join((*tables, *lines))


def _tables(turn: Turn) -> Iterator[str]:
    """The nearest first, of those that the asker may see."""
    terms = terms_of(turn.question)

    def nearness(table: Table) -> int:
        return sum(map(vocabulary_of([table.name, *(column.name for column in table.columns)]).holds, terms))

    catalogue = turn.ctx.library.tables.catalogue(supervisor=turn.ctx.supervisor)
    for table in sorted(catalogue.tables, key=nearness, reverse=True):
        columns = ", ".join(_column(column) for column in table.columns if not column.withheld)
        yield cleaned(LINES["table"].format(name=table.name, columns=columns), LINE_CHARACTERS)


def _column(column: Column) -> str:
    about = column.unit or " | ".join(str(value)[:20] for value in column.values[:VALUES_SHOWN])
    return f"{column.name} ({about})" if about else column.name
