"""An operation as a tool."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from local_tools.answer import Answer, Json
from local_tools.connectors.errors import ConnectionProblem
from local_tools.connectors.results import Fetched, answer_of
from local_tools.connectors.saved import Connection
from local_tools.connectors.services.operations import Operation
from local_tools.context import ToolContext
from local_tools.language.normalise import LANGUAGES
from local_tools.registry import Correctable, Effect, Tool

SHARE_OF_TIME = 0.9  # of a tool's, so that the reply can name the system and give what has come


def seconds_for(ctx: ToolContext, *, changes: bool) -> float:
    """The guard follows a change to its end, in the background."""
    return round(SHARE_OF_TIME * (ctx.limits.background_seconds if changes else ctx.limits.tool_seconds), 1)


def unconfirmed(problem: ConnectionProblem, ctx: ToolContext) -> Answer:
    return ConnectionProblem("unconfirmed", problem=problem.text[ctx.language]).answer(ctx.language)


def tool_of(operation: Operation, connection: Connection, secret: Callable[[], str | None]) -> Tool:
    title = f"{connection.name}: {operation.summary}"

    def call(ctx: ToolContext, /, **arguments: Any) -> Answer:
        return _call(ctx, operation, connection, secret(), title, arguments)

    free = operation.method == "get" and not connection.ask_first
    effect = Effect.REMOTE_READ if free else Effect.REMOTE_WRITE
    titles: dict[str, str] = dict.fromkeys(LANGUAGES, title)
    examples = (f"{operation.summary} {connection.name}",)
    return Tool(operation.name, title, effect, call, operation.arguments, title=titles, examples=examples)


def _call(
    ctx: ToolContext, operation: Operation, connection: Connection, secret: str | None, title: str, arguments: Json
) -> Answer:
    from local_tools.connectors.services.paging import read_all
    from local_tools.connectors.web import Visit

    changes = operation.method != "get"
    with Visit(connection, secret, seconds_for(ctx, changes=changes), ctx.stop) as visit:
        base = visit.base.raw_path.decode().rstrip("/") or quote(operation.base.rstrip("/"), safe="/%")
        url = visit.base.copy_with(raw_path=f"/{(base + _path(operation, arguments)).lstrip('/')}".encode())
        reply = None
        try:
            reply = visit.request(operation.method.upper(), url, **_content(operation, arguments))
            absent = reply.status == 404 and not changes and "path" in operation.places.values()
            fetched = Fetched() if absent else read_all(visit, operation, reply)
        except ConnectionProblem as problem:
            refused = problem.key == "denied" or (reply is not None and 400 <= reply.status < 500)
            if changes and visit.sent and not refused:
                return unconfirmed(problem, ctx)
            if reply and reply.status in (400, 422) and arguments and not changes:
                raise Correctable(f"{problem} Call {operation.name} again with that mended.") from None
            return problem.answer(ctx.language)
    return answer_of(connection.name, title, fetched, ctx.language, changed=changes)


def _path(operation: Operation, arguments: Json) -> str:
    """A value stays one step of the path, so it cannot lead to another operation."""

    def step(found: re.Match[str]) -> str:
        if found[1] is None:
            return quote(found[0], safe="/%:$()',=@")
        text = _plain(arguments[found[1]])
        if not text.strip(".") or re.search(r"[/\\]", text):
            raise Correctable(f"{found[1]} cannot be empty, only dots, or hold a slash.")
        return quote(text, safe="")

    return re.sub(r"\{(.*?)\}|[^{]+", step, operation.path)


def _content(operation: Operation, arguments: Json) -> Json:
    placed: dict[str, Json] = {place: {} for place in operation.places.values()}
    for name, value in arguments.items():
        placed[operation.places[name]][name] = value
    query = {
        name: list(map(_plain, value)) if isinstance(value, list) and name not in operation.joined else _plain(value)
        for name, value in (operation.fixed | placed.get("query", {})).items()
        if value is not None
    }
    body = placed["whole_body"]["body"] if "whole_body" in placed else placed.get("body")
    return {"params": query or None, "json": body, "data": placed.get("form")}


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_plain, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
