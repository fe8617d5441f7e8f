"""What an administrator entered. Connections are in people's database, and so in backups; their secrets are not."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Literal

from pydantic import Field
from sqlite_utils import Database, Migrations

from local_tools.answer import Frozen, Json
from local_tools.connectors.errors import ConnectionProblem
from local_tools.library.atomic import replacing

Kind = Literal["database", "descriptions", "service", "mcp", "model"]
migrations = Migrations("connectors")


@migrations()
def create_connections(db: Database) -> None:
    db.table("connections").create({"name": str, "connection": str}, pk="name")
    db.table("found_tools").create({"name": str, "operation": str, "until": float}, pk="name")


class Connection(Frozen):
    name: str
    kind: Kind
    address: str  # or a path; never with a secret in it
    tables: tuple[str, ...] = ()  # of a database: each a name, or schema.name
    restricted: bool = False  # for supervisors only
    corrections: dict[str, dict[str, Json]] = Field(default_factory=dict)  # by table key, then by column key
    ask_first: bool = False  # even reading waits for approval
    header: str | None = None  # that carries a service's secret, in place of Authorization
    model: str | None = None  # a model server's name for its model
    tools: tuple[Json, ...] = ()  # an MCP server's, as they were when the administrator connected it


class Secrets:
    """A secret belongs to a name and an address together, so a restored backup cannot send it anywhere else."""

    def __init__(self, home: Path) -> None:
        self._path = home / "secrets.json"

    def of(self, connection: Connection) -> str | None:
        entry = self._read().get(connection.name, {})
        return entry["secret"] if entry.get("address") == connection.address else None

    def keep(self, connection: Connection, secret: str | None) -> None:
        old = self._read()
        new = {name: entry for name, entry in old.items() if name != connection.name}
        if secret:
            new[connection.name] = {"address": connection.address, "secret": secret}
        if new != old:
            with replacing(self._path) as partial:
                partial.write_text(json.dumps(new), encoding="utf-8")

    def _read(self) -> dict[str, dict[str, str]]:
        try:
            return {name: dict(entry) for name, entry in json.loads(self._path.read_bytes()).items()}
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, AttributeError):
            raise ConnectionProblem("no_secrets", path=self._path) from None
