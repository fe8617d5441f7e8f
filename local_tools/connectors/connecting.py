"""What an administrator does to connections. A new one is tried first, and nothing is kept if that fails."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from local_tools.connectors.addresses import is_address
from local_tools.connectors.connections import Connections
from local_tools.connectors.errors import ConnectionProblem, say
from local_tools.connectors.results import tool_name
from local_tools.connectors.saved import Connection
from local_tools.connectors.services.descriptions import descriptions_in
from local_tools.language.normalise import Language
from local_tools.tables.store.corrections import Change, Correction, Description, Target, resolved

LISTING_SECONDS = 30
MODEL = "model"
_NAME = re.compile(r"\w[\w-]{0,39}")
_HEADER = re.compile(r"[A-Za-z0-9_-]+")


def connect(
    connections: Connections, wanted: Connection, secret: str | None, command: Sequence[str], stop: threading.Event
) -> Connection:
    """Connecting again under the same name replaces the connection. Its secret stays, unless another is given."""
    place = Path(wanted.address.partition("?")[0].replace("\\", "/"))
    derived = MODEL if wanted.kind == "model" else re.sub(r"[^\w-]+", "-", place.stem).strip("-")[:40]
    wanted = wanted.model_copy(update={"name": (wanted.name or derived or wanted.kind).casefold()})
    if not _NAME.fullmatch(wanted.name) or (wanted.header and not _HEADER.fullmatch(wanted.header)):
        raise ConnectionProblem("bad_name")
    old = connections.saved.get(wanted.name)
    unrelated = (
        old and old.address != wanted.address and wanted.name == derived.casefold() and wanted.kind == "database"
    )
    if old and (old.kind != wanted.kind or unrelated):
        raise ConnectionProblem("name_taken", name=wanted.name)
    if wanted.restricted and wanted.kind != "database":
        raise ConnectionProblem("only_databases")
    secret = json.dumps(list(command)) if command else secret or connections.secrets.of(wanted)
    if wanted.kind == "database":
        return _database(connections, wanted, old, secret, stop)
    if wanted.kind == "descriptions":
        found, problems = descriptions_in(Path(wanted.address))
        if not found:
            raise ConnectionProblem("no_descriptions", path=wanted.address, problems=" ".join(problems[:5]))
    elif wanted.kind == "model" and not is_address(wanted.address):
        wanted = wanted.model_copy(update={"address": str(_gguf(connections, wanted.address))})
    else:
        wanted = _tried(connections, wanted, secret, stop)
    connections.keep(wanted, secret)
    return wanted


def _database(
    connections: Connections, wanted: Connection, old: Connection | None, secret: str | None, stop: threading.Event
) -> Connection:
    from local_tools.connectors.databases.link import Link
    from local_tools.connectors.databases.surveying import choose_tables

    link = Link(wanted.name, wanted.address, secret)
    try:
        patterns = wanted.tables or (old.tables if old else ())
        tables = link.do(partial(choose_tables, name=wanted.name, patterns=patterns), LISTING_SECONDS, stop)
    finally:
        link.close()
    # Entering a new password must not open a supervisors' database to workers.
    kept = {"restricted": wanted.restricted or old.restricted, "corrections": old.corrections} if old else {}
    wanted = wanted.model_copy(update={"tables": tables, **kept})
    _survey(connections, wanted, secret, stop, reuse=False)
    return wanted


def _survey(
    connections: Connections, connection: Connection, secret: str | None, stop: threading.Event, *, reuse: bool
) -> None:
    database = connections.database(connection, lambda: secret)
    try:
        database.survey(stop, connections.databases.get(connection.name) if reuse else None)
        connections.keep(connection, secret, database)
    except BaseException:
        database.close()
        raise


def _tried(connections: Connections, wanted: Connection, secret: str | None, stop: threading.Event) -> Connection:
    from local_tools.connectors import web

    if wanted.kind != "mcp" or is_address(wanted.address) or not secret:
        web.checked(wanted.address)
        web.credentials(wanted, secret)
    if wanted.kind == "service":  # no operation is known to be harmless enough to try
        if wanted.name not in (names := sorted({one.service for one in connections.descriptions()})):
            raise ConnectionProblem("no_description", name=wanted.name, names=", ".join(names) or "-")
        return wanted
    if wanted.kind == "mcp":
        from local_tools.connectors.mcp_servers import list_tools

        return wanted.model_copy(update={"tools": list_tools(wanted, secret, stop)})
    from local_tools.connectors.larger.models import Remote

    names = Remote(wanted, lambda: secret).names(stop)
    if wanted.model not in names and (wanted.model or len(names) != 1):
        raise ConnectionProblem("which_model", names=", ".join(names[:20]) or "-")
    return wanted.model_copy(update={"model": wanted.model or names[0]})


def _gguf(connections: Connections, name: str) -> Path:
    store = connections.library.models.store
    installed = [min(store.path(model).rglob("*.gguf")) for model in store.installed("chat") if model.name == name]
    path = installed[0] if installed else Path(name)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) == b"GGUF":
                return path
    raise ConnectionProblem("no_model", name=name)


def refresh(connections: Connections, name: str, stop: threading.Event) -> Connection:
    """Take a database's columns, or an MCP server's tools, as they are now."""
    return connect(connections, connections.named(name), None, (), stop)


def offers(connections: Connections, connection: Connection, language: Language) -> list[str]:
    """What it adds, a line each."""
    if database := connections.databases.get(connection.name):
        return [say("table_offer", language, name=name, rows=table.rows) for name, table, _ in database.names()]
    if connection.kind == "descriptions":
        found, problems = descriptions_in(Path(connection.address))
        return [*(say("service_offer", language, name=one.service, count=len(one.entries)) for one in found), *problems]
    return [tool_name(connection.name, tool["name"]) for tool in connection.tools] or list(
        filter(None, [connection.model])
    )


def described(connections: Connections) -> Iterator[Description]:
    """The servers' tables, as a supervisor sees the library's."""
    for database in connections.databases.values():
        for name, table, changes in database.names():
            yield Description(
                table=table,
                state="ignored" if changes.get("", Change()).ignored else "answering",
                restricted=database.connection.restricted,
                sheets=((database.connection.name, name),),
                corrections=changes,
            )


def correct(connections: Connections, correction: Correction, stop: threading.Event) -> bool:
    """Says whether the table was a server's. Raises `CorrectionError`."""
    wanted = correction.table.casefold()
    own = {name.casefold() for one in connections.library.tables.describe() for name in (one.table.key, one.table.name)}
    shown = [(one, Target(key=one.table.key, places=one.sheets, columns=())) for one in described(connections)]
    if wanted in own or not any(wanted in (one.table.key, one.table.name.casefold()) for one, _ in shown):
        return False
    saved = resolved(correction, shown)
    ((server, name),) = saved.target.places
    connection = connections.named(server)
    changes = connection.corrections.get(name, {})
    change = Change.model_validate(changes.get(saved.column, {})).then(saved.change)
    changes = changes | {saved.column: change.model_dump(mode="json", exclude_none=True)}
    connection = connection.model_copy(update={"corrections": connection.corrections | {name: changes}})
    _survey(connections, connection, connections.secrets.of(connection), stop, reuse=True)
    return True
