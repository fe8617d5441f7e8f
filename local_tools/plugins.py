"""A plant's own tools: Python files in the home's plug-in folder. None runs until an administrator enables it."""

from __future__ import annotations

import ast
import hashlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from local_tools.registry import Tool


class BrokenPlugin(Exception):
    """A plug-in that cannot be loaded. The message names its file and the cause."""


@dataclass(frozen=True)
class Plugin:
    """One tool as its file's text declares it."""

    name: str
    description: str
    path: Path
    source: bytes
    problem: str | None = None

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()

    def load(self) -> Tool:
        """Run the very text that `digest` is of."""
        loaded = self.problem or _run(self.path, self.source)
        if isinstance(loaded, str):
            raise BrokenPlugin(loaded)
        found = getattr(loaded, self.name, None)
        if not isinstance(found, Tool):
            raise BrokenPlugin(f"{self.path.name}: {self.name} is not made with @tool(effect=...).")
        return found


def find_plugins(folder: Path) -> Iterator[Plugin]:
    for path in sorted(folder.glob("*.py")):
        try:
            yield from _declared(path, path.read_bytes())
        except (OSError, SyntaxError, ValueError, RecursionError) as error:
            yield Plugin(path.stem, "", path, b"", f"{path.name}: {error}")


@lru_cache(maxsize=256)
def _declared(path: Path, source: bytes) -> tuple[Plugin, ...]:
    return tuple(
        Plugin(node.name, " ".join((ast.get_docstring(node) or "").split()), path, source)
        for node in ast.parse(source, path.name).body
        if isinstance(node, ast.FunctionDef) and any(map(_is_tool, node.decorator_list))
    )


def _is_tool(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func).rpartition(".")[2] == "tool"


@lru_cache(maxsize=256)
def _run(path: Path, source: bytes) -> ModuleType | str:
    """The module, or why it failed: either is remembered, so that a file's text runs once."""
    module = ModuleType(f"linehand_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pydantic look a class's module up by name
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        for value in vars(module).values():
            if isinstance(value, Tool):
                _ = value.schema
    except (Exception, SystemExit) as error:
        return f"{path.name}: {type(error).__name__}: {error}"
    return module
