"""Makes an answer of what a program gave."""

from __future__ import annotations

import ast
import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from local_tools.answer import Answer, Cell, ResultTable, Status
from local_tools.context import ToolContext
from local_tools.registry import Correctable
from local_tools.sandbox.formulas import PHRASES, Formula, MixedUnits, figure_text
from local_tools.sandbox.host import Host
from local_tools.sandbox.values import Figure, figure_in

MOST_ROWS, MOST_COLUMNS, MOST_QUOTED_ROWS, MOST_CHARACTERS = 500, 50, 10, 2000
LARGEST_EXACT = 10**18

say = PHRASES.say


def answer_of(program: ast.Module, value: Any, printed: str, host: Host, ctx: ToolContext) -> Answer:
    """It begins with the results that the program read, so that every number in it can be traced."""
    table, figure, lines = None, None, [printed.strip()[:MOST_CHARACTERS]]
    if isinstance(value, complex):
        raise Correctable("The result is not a real number. Check the calculation.")
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        table, figure, line = _one_figure(program, _number(value), ctx)
        lines.append(line)
    elif isinstance(value, list | tuple | dict) and value:
        table = _table(value, say("result", ctx.language))
        lines += [", ".join(map(str, row))[:MOST_CHARACTERS] for row in table.rows[:MOST_QUOTED_ROWS]]
        if len(value) > MOST_QUOTED_ROWS:
            lines.append(say("rows_in_all", ctx.language, count=len(value)))
    elif value is not None or host.drawn:
        lines.append(host.drawn.title if value is None and host.drawn else str(value)[:MOST_CHARACTERS])
    if not any(lines):
        raise Correctable("The program gave nothing. End it with the expression whose value is wanted.")
    return Answer(
        status=Status.ANSWERED,
        text="\n".join(
            filter(None, [*dict.fromkeys(line for answer in host.read for line in answer.text.splitlines()), *lines])
        ),
        brief=lines[-1] if host.read and figure else None,
        figure=figure,
        table=table,
        chart=host.drawn,
        sources=tuple(
            dict.fromkeys(source.model_copy(update={"rows": None}) for answer in host.read for source in answer.sources)
        ),
        notes=tuple(dict.fromkeys(note for answer in host.read for note in answer.notes)),
    )


def _one_figure(program: ast.Module, value: float, ctx: ToolContext) -> tuple[ResultTable, str, str]:
    figures = {name: figure for name, answer in ctx.results.items() if (figure := figure_in(answer))}
    formula, working, unit, points = Formula(figures, ctx.language), say("result", ctx.language), None, False
    match program.body:
        case [ast.Expr(value=expression)]:
            try:
                working, unit = formula.text(expression), formula.unit(expression)
            except MixedUnits as mixed:
                raise Correctable(f"Figures in {mixed} cannot be combined. Convert one of them first.") from None
            points = unit == "%" and _is_difference(expression)
    shown = figure_text(Figure(value, unit), ctx.language)
    if points:
        shown = say("points", ctx.language, figure=shown.removesuffix("%"))
    return ResultTable(columns=(working,), rows=((value,),), units=(unit,)), shown, f"{working} = {shown}"


def _is_difference(node: ast.expr) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="abs"), args=[inner]):
            return _is_difference(inner)
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)


def _number(value: int | float | Decimal) -> float:
    if isinstance(value, int) and abs(value) < LARGEST_EXACT:
        return value
    if not math.isfinite(number := float(Decimal(value))):
        raise Correctable("The result is not a finite number. Check the calculation.")
    return number


def _table(value: Sequence[Any] | dict[Any, Any], heading: str) -> ResultTable:
    items: list[Any] = list(value.items() if isinstance(value, dict) else value)[:MOST_ROWS]
    if all(isinstance(item, dict) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        rows = [[item.get(key) for key in keys[:MOST_COLUMNS]] for item in items]
    else:
        rows = [list(item) if isinstance(item, list | tuple) else [item] for item in items]
        keys = [*range(1, max(map(len, rows))), heading]
    if len(keys) > MOST_COLUMNS:
        raise Correctable(f"The result has {len(keys)} columns. Keep it to {MOST_COLUMNS}.")
    return ResultTable(
        columns=tuple(map(str, keys)),
        rows=tuple((*map(_cell, row), *[None] * (len(keys) - len(row))) for row in rows),
        total_rows=len(value) if len(value) > MOST_ROWS else None,
    )


def _cell(value: Any) -> Cell:
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return _number(value)
    return None if value is None else str(value)[:MOST_CHARACTERS]
