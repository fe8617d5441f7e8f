"""An MCP server's tools, through the official SDK. Each call has a session of its own, so none is left to go stale."""

from __future__ import annotations

import json
import logging
import os
import threading
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from local_tools.answer import Answer, Json
from local_tools.connectors.addresses import is_address
from local_tools.connectors.errors import SHORTEST_IN_DATA, ConnectionProblem, detail_of, listed, redacted
from local_tools.connectors.results import (
    Fetched,
    answer_of,
    bare,
    first_sentence,
    parsed,
    tool_name,
)
from local_tools.connectors.saved import Connection
from local_tools.connectors.services.calling import seconds_for, unconfirmed
from local_tools.context import ToolContext
from local_tools.language.normalise import LANGUAGES
from local_tools.registry import Effect, Tool

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult

LISTING_SECONDS = 30
MOST_TOOLS = 200
DESCRIPTION_CHARACTERS = 500
Result = TypeVar("Result")


def list_tools(connection: Connection, secret: str | None, stop: threading.Event) -> tuple[Json, ...]:
    from jsonschema import Draft202012Validator

    async def listing(client: Client) -> list[Any]:
        page = await client.list_tools()
        tools = list(page.tools)
        while page.next_cursor and len(tools) < MOST_TOOLS:
            page = await client.list_tools(cursor=page.next_cursor)
            tools += page.tools
        return tools[:MOST_TOOLS]

    is_schema = Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid
    return tuple(
        {
            "name": tool.name,
            "title": tool.title or tool.name.replace("_", " "),
            "description": first_sentence(tool.description or "")[:DESCRIPTION_CHARACTERS],
            "schema": tool.input_schema,
            "reads": bool(tool.annotations and tool.annotations.read_only_hint),
        }
        for tool in _in_session(connection, secret, listing, LISTING_SECONDS, stop)
        if is_schema(tool.input_schema)
    )


def tool_of(described: Json, connection: Connection, secret: Callable[[], str | None]) -> Tool:
    """One that does not declare itself read-only waits for approval."""
    title, changes = f"{connection.name}: {described['title']}", not described["reads"]

    def call(ctx: ToolContext, /, **arguments: Any) -> Answer:
        sent = threading.Event()

        async def calling(client: Client) -> CallToolResult:
            sent.set()
            return await client.call_tool(described["name"], arguments)

        try:
            result = _in_session(connection, secret(), calling, seconds_for(ctx, changes=changes), ctx.stop)
            fetched = _fetched(result, connection, secret(), _limit(described["schema"], arguments))
        except ConnectionProblem as problem:
            return unconfirmed(problem, ctx) if changes and sent.is_set() else problem.answer(ctx.language)
        return answer_of(connection.name, title, fetched, ctx.language, changed=changes)

    effect = Effect.REMOTE_WRITE if changes or connection.ask_first else Effect.REMOTE_READ
    name, description = tool_name(connection.name, described["name"]), described["description"] or title
    titles: dict[str, str] = dict.fromkeys(LANGUAGES, title)
    return Tool(name, description, effect, call, described["schema"], title=titles, examples=(title,))


def _fetched(result: CallToolResult, connection: Connection, secret: str | None, limit: int | None) -> Fetched:
    from local_tools.connectors.services.paging import one_page

    texts = [block.text for block in result.content if block.type == "text"]
    if result.is_error:
        raise ConnectionProblem("failed", name=connection.name, detail=detail_of(" ".join(texts), secret))
    if result.structured_content is None and result.content and not texts:
        raise ConnectionProblem("unreadable", name=connection.name)
    structured = result.structured_content is not None
    text = json.dumps(result.structured_content, ensure_ascii=False) if structured else "\n".join(texts)
    body: Any = redacted(text, secret if is_address(connection.address) else None, SHORTEST_IN_DATA)
    with suppress(ValueError):
        body = parsed(body)
    return one_page(body, limit)


def _limit(schema: Json, arguments: Json) -> int | None:
    sizes = ((name, part) for name, part in schema.get("properties", {}).items() if bare(name) in listed("size"))
    given = (arguments.get(name, part.get("default")) for name, part in sizes if isinstance(part, dict))
    return next((size for size in given if isinstance(size, int)), None)


def _in_session(
    connection: Connection,
    secret: str | None,
    work: Callable[[Client], Awaitable[Result]],
    seconds: float,
    stop: threading.Event,
) -> Result:
    import anyio
    from mcp import Client, ConnectionClosedError, MCPError

    # The SDK would log whole requests and addresses, and what goes wrong is reported here.
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    results: list[Result] = []
    refusals: list[ConnectionProblem] = []

    async def watch(scope: anyio.CancelScope) -> None:
        while not (stop.is_set() or refusals):
            await anyio.sleep(0.05)
        scope.cancel()

    async def session() -> None:
        with anyio.move_on_after(seconds) as scope:
            async with anyio.create_task_group() as group, AsyncExitStack() as stack:
                group.start_soon(watch, scope)
                transport = await _transport(connection, secret, stack, refusals)
                # Checking a result against its schema could fetch a reference from another address.
                async with Client(transport, validate_tool_results=False, cache=None) as client:
                    results.append(await work(client))
                group.cancel_scope.cancel()

    try:
        anyio.run(session)
    except Exception as error:  # the SDK's, its HTTP client's and the system's, in groups
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        answered = isinstance(cause, MCPError) and not isinstance(cause, ConnectionClosedError)
        detail = detail_of(cause, secret)
        refusals.append(ConnectionProblem("failed" if answered else "down", name=connection.name, detail=detail))
    if results:
        return results[0]
    late = ConnectionProblem("stopped" if stop.is_set() else "slow", name=connection.name, seconds=seconds)
    raise next(iter(refusals), late)


async def _transport(
    connection: Connection, secret: str | None, stack: AsyncExitStack, refusals: list[ConnectionProblem]
) -> Any:
    """A program's whole command line is its secret, since keys are often among its arguments."""
    import httpx2
    from mcp import StdioServerParameters, stdio_client
    from mcp.client.streamable_http import streamable_http_client

    from local_tools.connectors import web

    if not is_address(connection.address):
        if not secret:
            raise FileNotFoundError("connect it again on this station")
        command, *arguments = json.loads(secret)
        unheard = stack.enter_context(open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        return stdio_client(StdioServerParameters(command=command, args=arguments), errlog=unheard)

    async def note_refusal(response: httpx2.Response) -> None:
        if response.status_code in (401, 403):
            refusals.append(ConnectionProblem("denied", name=connection.name))

    # The SDK follows no redirect to another origin.
    client = httpx2.AsyncClient(
        headers=web.credentials(connection, secret),
        timeout=httpx2.Timeout(None, connect=web.CONNECT_SECONDS),
        verify=web.trust(),
        trust_env=False,
        event_hooks={"response": [note_refusal]},
    )
    return streamable_http_client(connection.address, http_client=await stack.enter_async_context(client))
