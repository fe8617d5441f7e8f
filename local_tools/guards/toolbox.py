"""Which tools exist, and which of them the database says are active."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from sqlite_utils import Database, Migrations

from local_tools.plugins import BrokenPlugin, Plugin, find_plugins
from local_tools.registry import Tool

if TYPE_CHECKING:
    from local_tools.library.database import SharedDatabase

PARTS = ("tables", "documents", "sandbox", "actions")

log = logging.getLogger(__name__)
migrations = Migrations("tools")


@migrations()
def create_tools(db: Database) -> None:
    db.table("tools").create({"name": str, "enabled": int, "digest": str}, pk="name")


@cache
def built_in_tools() -> tuple[Tool, ...]:
    tools: list[Tool] = []
    for part in PARTS:
        try:
            tools += import_module(f"local_tools.{part}.tools").TOOLS
        except ImportError:  # one part's native library failing leaves the others in use
            log.exception("The tools of %s cannot be loaded", part)
    return tuple(tools)


def is_disabled(people: SharedDatabase, name: str) -> bool:
    """For a built-in tool that is reached from inside another."""
    tools = people.db.table("tools")
    return tools.exists() and tools.count_where("name = ? and not enabled", [name]) > 0


class UnknownTool(LookupError):
    pass


@dataclass(frozen=True)
class Listing:
    name: str
    description: str
    tool: Tool | None  # none for a plug-in that has not been run
    enabled: bool
    plugin: bool = False
    problem: str | None = None


class Toolbox:
    """Built-in tools and connections' are active until disabled. A plug-in waits for an administrator to enable it."""

    def __init__(self, people: SharedDatabase, plugin_folder: Path, built_in: Iterable[Tool] | None = None) -> None:
        people.migrate(migrations)
        self._people, self._plugin_folder = people, plugin_folder
        self._built_in = None if built_in is None else tuple(built_in)
        self._added: dict[str, tuple[Tool, ...]] = {}

    def offer(self, origin: str, tools: Iterable[Tool]) -> None:
        """Set the tools that come from one origin, such as a connection."""
        self._added = self._added | {origin: tuple(tools)}

    def active(self) -> dict[str, Tool]:
        return {listing.name: listing.tool for listing in self.listings() if listing.enabled and listing.tool}

    def listings(self) -> Iterator[Listing]:
        rows = {row["name"]: row for row in self._people.db.query("select * from tools")}
        built_in = built_in_tools() if self._built_in is None else self._built_in
        added = [tool for tools in self._added.values() for tool in tools]
        taken: set[str] = set()
        entries: list[Tool | Plugin] = [*built_in, *added, *find_plugins(self._plugin_folder)]
        for entry in entries:
            row = rows.get(entry.name, {"enabled": isinstance(entry, Tool), "digest": None})
            if entry.name in taken:
                yield Listing(entry.name, entry.description, None, False, True, "Another tool has this name.")
            elif isinstance(entry, Plugin):
                yield _plugin_listing(entry, row["digest"] if row["enabled"] else None)
            else:
                yield Listing(entry.name, entry.description, entry, bool(row["enabled"]))
            taken.add(entry.name)

    def enable(self, name: str, enabled: bool = True) -> None:
        """Enabling a plug-in approves its file as it is now. Raises `UnknownTool` or `BrokenPlugin`."""
        listing = next((listing for listing in self.listings() if listing.name == name), None)
        if listing is None:
            raise UnknownTool(name)
        digest = None
        if listing.plugin and enabled:
            plugin = next(plugin for plugin in find_plugins(self._plugin_folder) if plugin.name == name)
            plugin.load()
            digest = plugin.digest
        with self._people.transaction() as db:
            db.execute("insert or replace into tools values (?, ?, ?)", [name, enabled, digest])


def _plugin_listing(plugin: Plugin, approved_digest: str | None) -> Listing:
    tool, problem = None, plugin.problem
    if approved_digest == plugin.digest:
        try:
            tool = plugin.load()
        except BrokenPlugin as error:
            problem = str(error)
    elif approved_digest and not problem:
        problem = f"{plugin.path.name} has changed since it was enabled. Enable it again."
    return Listing(plugin.name, plugin.description, tool, tool is not None, True, problem)
