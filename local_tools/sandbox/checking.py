"""Reads a program before it runs. Monty is what contains it; this check explains, so that it can be mended."""

from __future__ import annotations

import ast
import warnings

from local_tools.registry import Correctable

MODULES = ("math", "statistics", "decimal", "datetime", "json", "re")
REFUSED = frozenset({"open", "input", "eval", "exec", "compile", "globals", "locals", "vars", "getattr", "setattr"})
DEEPEST = 100


def checked(code: str, most_characters: int) -> ast.Module:
    if len(code) > most_characters:
        raise Correctable(f"The program has {len(code)} characters. Shorten it to {most_characters}.")
    try:
        with warnings.catch_warnings(action="ignore"):
            program = ast.parse(code.strip())
    except SyntaxError as error:
        raise Correctable(f"Line {error.lineno or 1} is not Python: {error.msg}. Correct it.") from None
    except (ValueError, RecursionError, MemoryError):
        raise Correctable("That cannot be read as Python. Write a simpler program.") from None
    level: list[ast.AST] = [program]
    for _ in range(DEEPEST):
        for node in level:
            _check(node)
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise Correctable(f"The program nests more than {DEEPEST} deep. Write it as several statements.")
    return program


def _check(node: ast.AST) -> None:
    match node:
        case ast.Import(names=names):
            for name in names:
                _check_module(name.name)
        case ast.ImportFrom(module=module, level=level):
            _check_module("." * level + (module or ""))
        case ast.Name(id=name) if name in REFUSED:
            raise Correctable(f"{name} is not available: a program has no files or network, and only calculates.")
        case ast.Name(id=name) | ast.Attribute(attr=name) if name.startswith("__"):
            raise Correctable(f"{name} is not available. Use no name that starts with two underscores.")


def _check_module(name: str) -> None:
    if name not in MODULES:
        raise Correctable(
            f"{name} cannot be imported. There are {', '.join(MODULES)}; "
            "in place of numpy and pandas, use earlier results, ask_tables(question) and chart(...)."
        )
