"""Reads OpenAPI 3 and Swagger 2 files."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from local_tools.answer import Json
from local_tools.connectors.results import first_sentence, tool_name

SUFFIXES = (".json", ".yaml", ".yml")
METHODS = ("get", "post", "put", "patch", "delete")
MOST_MEGABYTES = 20
TEXT_CHARACTERS = 300
_GENERIC_NAMES = ("openapi", "swagger")


class Unusable(Exception):
    """A file or an operation that cannot be used. The message says why."""


@dataclass(frozen=True, eq=False)
class Entry:
    """An operation as its file has it."""

    description: Description
    name: str
    method: str
    path: str
    fields: Json
    shared: list[Any]  # the parameters of its path

    @property
    def summary(self) -> str:
        text = self.fields.get("summary") or self.fields.get("description") or self.name.replace("_", " ")
        return first_sentence(text_of(text))

    @property
    def about(self) -> str:
        tags = self.fields.get("tags")
        words = [*(map(text_of, tags) if isinstance(tags, list) else ()), *re.sub(r"\{.*?\}", "", self.path).split("/")]
        return " ".join(dict.fromkeys(filter(None, (text_of(self.fields.get("description")), *words))))


class Description:
    def __init__(self, path: Path, edition: float) -> None:
        self.path, self.edition, self.root = path, edition, _load(path)
        self.service = service_of(path)
        try:
            self.title = text_of(self.root.get("info", {}).get("title"))
            servers = self.root.get("servers") or [{"url": self.root.get("basePath", "")}]
            variables = {name: one.get("default", "") for name, one in servers[0].get("variables", {}).items()}
            address = re.sub(r"\{(.*?)\}", lambda found: str(variables.get(found[1], "")), servers[0]["url"])
            self.base = urlsplit(address).path  # its host is never used
            self.entries = list(self._entries())
        except (AttributeError, TypeError, KeyError, ValueError):
            raise Unusable(f"{path.name}: it is not laid out as OpenAPI is.") from None

    def _entries(self) -> Iterator[Entry]:
        taken: set[str] = set()
        for path, item in self.root["paths"].items():
            for method in (method for method in METHODS if path.startswith("/") and method in (item or {})):
                name = tool_name(self.service, str(item[method].get("operationId") or f"{method} {path}"))
                name = tool_name(self.service, f"{method} {path} {len(taken)}") if name in taken else name
                taken.add(name)
                yield Entry(self, name, method, path, dict(item[method]), item.get("parameters") or [])


def service_of(path: Path) -> str:
    """crm.yaml, crm.openapi.json and crm/openapi.json all describe crm."""
    stem = path.name.partition(".")[0]
    return re.sub(r"[^\w-]+", "-", path.parent.name if stem.lower() in _GENERIC_NAMES else stem).casefold()


def descriptions_in(folder: Path) -> tuple[list[Description], list[str]]:
    """Those that can be read, and why each other cannot. A file is read again only once it has changed."""
    found, problems = [], []
    for path in [folder] if folder.is_file() else sorted((*folder.glob("*"), *folder.glob("*/*"))):
        if path.suffix.lower() in SUFFIXES and (edition := edition_of(path)):
            read = _read(path, edition)
            found.append(read) if isinstance(read, Description) else problems.append(read)
    return found, problems


def edition_of(path: Path) -> float | None:
    try:
        return path.stat().st_mtime
    except OSError:
        return None


@lru_cache(maxsize=256)
def _read(path: Path, edition: float) -> Description | str:
    try:
        return Description(path, edition)
    except Unusable as reason:
        return str(reason)


def _load(path: Path) -> Json:
    import yaml

    try:
        if path.stat().st_size > MOST_MEGABYTES << 20:
            raise Unusable(f"{path.name}: it is larger than {MOST_MEGABYTES} MB.")
        content = path.read_bytes()
        root = json.loads(content) if path.suffix.lower() == ".json" else _yaml(content)
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise Unusable(f"{path.name}: {text_of(str(error))}.") from None
    if not isinstance(root, dict) or not root.keys() & _GENERIC_NAMES or not isinstance(root.get("paths"), dict):
        raise Unusable(f"{path.name}: it is not an OpenAPI description.")
    return root


def _yaml(content: bytes) -> Any:
    import yaml

    class Loader(yaml.CSafeLoader):
        """OpenAPI is YAML 1.2, in which `on`, `no` and 2026-06-03 are text."""

    Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    flags = {"true": True, "false": False}
    Loader.add_constructor("tag:yaml.org,2002:bool", lambda _, node: flags.get(node.value.lower(), node.value))
    depth = 0
    for event in yaml.parse(content, Loader):  # libyaml would overflow the stack
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > 100:
            raise ValueError("it is nested too deeply")
    return yaml.load(content, Loader)


def text_of(value: object) -> str:
    return " ".join(value[: 4 * TEXT_CHARACTERS].split())[:TEXT_CHARACTERS] if isinstance(value, str) else ""
