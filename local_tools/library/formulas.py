"""Checking a taught metric's formula."""

from __future__ import annotations

import ast
import re
import unicodedata

from local_tools.library.errors import LibraryError

COLUMN = re.compile(r"[\[【［]\s*([^\[\]【】［］\s][^\[\]【】［］]*?)\s*[\]】］]")
SIGNS = str.maketrans("×÷−", "*/-")
ARITHMETIC = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.USub, ast.Constant)


def plain_formula(formula: str) -> str:
    """The formula in `[name]`, numbers, `+ - * /` and round brackets, however a keyboard wrote those."""
    pieces = COLUMN.split(formula)
    between = [unicodedata.normalize("NFKC", piece).translate(SIGNS) for piece in pieces[::2]]
    if len(pieces) == 1 or not _is_arithmetic(" 1 ".join(between)):
        raise LibraryError("bad_formula", formula=formula)
    pieces[::2], pieces[1::2] = between, [f"[{name}]" for name in pieces[1::2]]
    return "".join(pieces)


def columns_in(formula: str) -> list[str]:
    return COLUMN.findall(plain_formula(formula))


def _is_arithmetic(text: str) -> bool:
    if not re.fullmatch(r"[0-9.+\-*/() ]+", text) or "..." in text:
        return False
    try:
        return all(isinstance(node, ARITHMETIC) for node in ast.walk(ast.parse(text.strip(), mode="eval")))
    except (SyntaxError, MemoryError, RecursionError):  # the last two are the parser's own limits on nesting
        return False
