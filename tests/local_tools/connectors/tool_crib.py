"""An MCP server, on the official SDK: over HTTP if it is given a port, and otherwise over its standard streams."""

import os
import sys
from pathlib import Path

import anyio
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("tool crib")
reading = ToolAnnotations(read_only_hint=True)


@server.tool(annotations=reading)
def gauge_holder(gauge: str) -> str:
    """Find who has borrowed a gauge."""
    if gauge != "G-17":
        raise ValueError("no such gauge")
    return "Bench 4"


@server.tool(annotations=reading)
def overdue_loans(limit: int = 10) -> dict[str, object]:
    """List the loans that are overdue."""
    return {"loans": [{"gauge": "G-17", "days": 3}, {"gauge": "G-20", "days": 9}][:limit], "total": 2}


@server.tool()
def lend(gauge: str) -> str:
    """Lend a gauge."""
    return f"{gauge} is lent"


@server.tool(annotations=reading)
async def stocktake(crash: bool = False) -> str:
    """Count everything, which takes long."""
    if crash:
        os._exit(1)
    Path("counting").touch()
    await anyio.sleep(300)
    return "counted"


if sys.argv[1].isdigit():
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
