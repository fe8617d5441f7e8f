"""An expression as a worker would write it, and the unit of its value."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from pathlib import Path

from local_tools.language import units
from local_tools.language.normalise import Language
from local_tools.language.phrases import Phrases
from local_tools.sandbox.values import Figure

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
_SIGNS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷", ast.Pow: "^"}
_BINDING = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.Pow: 3}
_KEEPING_UNITS = ("abs", "mean", "median", "min", "max", "round")


class MixedUnits(ValueError):
    """Figures in different units were added or compared."""


def figure_text(figure: Figure, language: Language) -> str:
    if figure.unit == "%":
        return f"{_digits(figure.value * 100, 4)}%"
    unit = units.unit_of(figure.unit) if figure.unit else None
    name = units.written(unit, language) if unit and unit.symbol == figure.unit else figure.unit
    return f"{_digits(figure.value, 8)} {name or ''}".rstrip()


def _digits(value: float, significant: int) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.{max(significant, min(15, len(f'{abs(value):.0f}') + 2))}g}"


class Formula:
    """`figures` are the values of the names that an expression may hold."""

    def __init__(self, figures: Mapping[str, Figure], language: Language) -> None:
        self._figures, self._language = figures, language

    def text(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value=int() | float() as value):
                return _digits(value, 15)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return f"−{self._operand(operand, 4)}"
            case ast.Name(id=name) if name in self._figures:
                return figure_text(self._figures[name], self._language)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _SIGNS:
                level = _BINDING[type(op)]
                return (
                    f"{self._operand(left, level + (level == 3))} {_SIGNS[type(op)]} {self._operand(right, level + 1)}"
                )
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, arguments) or ast.unparse(node)
        return ast.unparse(node)

    def unit(self, node: ast.expr) -> str | None:
        """None where the value is a plain number, or has a unit that is not simply one of its operands'."""
        match node:
            case ast.Name(id=name) if name in self._figures:
                return self._figures[name].unit
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub(), right=right):
                return self._shared_unit([left, right])
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                named = [unit for unit in (self.unit(left), self.unit(right)) if unit not in (None, "%")]
                return "·".join(filter(None, named)) or None
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                above, below = self.unit(left), self.unit(right)
                if above and below and "%" not in (above, below):
                    return None if above == below else f"{above}/{below}"
                return None if above == "%" or below not in (None, "%") else above
            case ast.Call(func=ast.Name(id="percent")):
                return "%"
            case ast.Call(func=ast.Name(id="amount" | "convert"), args=[*_, ast.Constant(value=str() as unit)]):
                return unit
            case ast.Call(func=ast.Name(id=name), args=[ast.List(elts=items)] | [*items]) if name in _KEEPING_UNITS:
                return self._shared_unit(items)
        return None

    def _shared_unit(self, nodes: list[ast.expr]) -> str | None:
        named = sorted({unit for unit in map(self.unit, nodes) if unit})
        if len(named) > 1:
            raise MixedUnits(" and ".join(named))
        return named[0] if named else None

    def _operand(self, node: ast.expr, level: int) -> str:
        match node:
            case ast.Call(func=ast.Name(id="percent"), args=[share]) if not isinstance(share, ast.Constant):
                return self._operand(share, level)
        simple = isinstance(node, ast.Constant | ast.Name | ast.Call | ast.Subscript)
        binding = _BINDING.get(type(node.op), 0) if isinstance(node, ast.BinOp) else 4 * simple
        return self.text(node) if binding >= level else f"({self.text(node)})"

    def _call(self, name: str, arguments: list[ast.expr]) -> str | None:
        match name, arguments:
            case "percent", [ast.Constant(value=int() | float() as value)]:
                return f"{_digits(value * 100, 12)}%"
            case "percent", [share]:
                return self.text(share)
            case "abs", [value]:
                return f"|{self.text(value)}|"
            case "sqrt" | "cbrt", [value]:
                return f"{'√' if name == 'sqrt' else '∛'}{self._operand(value, 4)}"
            case "amount" | "convert", [value, ast.Constant(value=str() as symbol), *_]:
                unit = None if self.unit(value) else units.unit_of(symbol)
                text = self._operand(value, 4) if isinstance(value, ast.BinOp) else self.text(value)
                return f"{text} {units.written(unit, self._language)}" if unit else text
            case _, [ast.List(elts=items)] | [*items]:
                label = PHRASES.say(name, self._language) if name in _KEEPING_UNITS and name in PHRASES else name
                return f"{label}({'; '.join(map(self.text, items))})"
        return None
