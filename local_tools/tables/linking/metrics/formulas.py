"""The metrics that a plant has taught, as formulas over its columns."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from local_tools.language.normalise import LANGUAGES, fold
from local_tools.library.teachings import Metric
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.names import name_of
from local_tools.tables.query import plan as p

SIGNS: dict[type, p.Operator] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


def taught(columns: Sequence[Attribute], metrics: Mapping[str, Metric]) -> Iterator[Attribute]:
    """The plant's own metrics whose columns are all in this table. Over many rows, each column is summed first."""
    by_name = {fold(c.column.name): c for c in reversed(columns) if c.column and c.role is Role.NUMBER}
    for name, metric in metrics.items():
        named = [fold(column) for column in re.findall(r"\[([^\]]+)\]", metric.formula)]
        if named and all(column in by_name for column in named):
            tree = ast.parse(re.sub(r"\[[^\]]+\]", "column", metric.formula).strip(), mode="eval").body
            used = [by_name[column] for column in named]
            row = _formula(tree, iter(column.row for column in used))
            total = _formula(tree, iter(column.total or p.Aggregate("avg", column.row) for column in used))
            if not any(part.operator == "/" for part in p.walk(row, p.Arithmetic)):
                total = p.Aggregate("sum", row)
            unit, labels = "%" if metric.percent else None, dict.fromkeys(LANGUAGES, name)
            yield Attribute((name_of(name),), Role.NUMBER, row, total, unit, labels=labels, cost=-0.5)


def _formula(node: ast.expr, columns: Iterator[p.Expression]) -> p.Expression:
    match node:
        case ast.BinOp(left, sign, right):
            return p.Arithmetic(_formula(left, columns), SIGNS[type(sign)], _formula(right, columns))
        case ast.UnaryOp(sign, operand):
            return p.Arithmetic(p.Constant(0), "-" if isinstance(sign, ast.USub) else "+", _formula(operand, columns))
        case ast.Constant(int(value) | float(value)):
            return p.Constant(float(value))
    return next(columns)
