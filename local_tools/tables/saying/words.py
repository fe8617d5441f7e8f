"""Names, numbers and conditions as a worker reads them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from local_tools.answer import Cell
from local_tools.language.normalise import Language
from local_tools.language.periods import describe
from local_tools.language.phrases import Phrases
from local_tools.language.units import unit_of, written
from local_tools.tables.catalogue import Catalogue, Column
from local_tools.tables.query import plan as p

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", ">=": "≥", "<=": "≤", "!=": "≠"}
LEADING_UNITS = frozenset("£$€₹¥")


@dataclass(frozen=True)
class Words:
    catalogue: Catalogue
    language: Language

    def say(self, key: str, **values: object) -> str:
        return PHRASES.say(key, self.language, **values)

    def listed(self, items: Iterable[object], most: int = 8, joint: str = "comma") -> str:
        names = [str(item) for item in items]
        shown = self.say(joint).join(names[:most])
        return self.say("and_more", listed=shown, count=len(names) - most) if len(names) > most else shown

    def column(self, cell: p.Field) -> Column:
        return self.catalogue.table(cell.table).column(cell.column)

    def value(self, cell: Cell, unit: str | None = None) -> str:
        if cell is None or isinstance(cell, str):
            return cell or self.say("blank")
        if unit == "%":
            return _digits(cell * 100, keep_zeros=True) + "%"
        if unit == "％":
            return _digits(cell) + "%"
        known = unit_of(unit) if unit else None
        shown = written(known, self.language) if known else unit or ""
        digits = _digits(cell, grouped=bool(unit) or not 1800 < cell < 2200) if isinstance(cell, float) else str(cell)
        return shown + digits if shown in LEADING_UNITS else f"{digits} {shown}".strip()

    def expression(self, node: p.Expression, *, inner: bool = False) -> str:
        match node:
            case p.Field():
                return self.column(node).name
            case p.Constant(value):
                return self.value(value)
            case p.Bucket(of, _) | p.Aggregate(_, p.Field() as of, _):
                return self.column(of).name
            case p.Aggregate(_, of, _):
                return self.expression(of, inner=inner) if of else self.say("records")
            case p.Arithmetic(left, sign, right):
                text = f"{self.expression(left, inner=True)} {SIGNS[sign]} {self.expression(right, inner=True)}"
            case p.Added(terms):
                text = " + ".join(map(self.expression, terms))
            case p.Nested(plan):
                return self.expression(plan.outputs[0].of)
        return f"({text})" if inner else text

    def condition(self, node: p.Condition) -> str:
        match node:
            case p.OneOf(of, values):
                text = self.listed((self._named(of, value) for value in values), most=5)
            case p.Within(of, period):
                text = describe(period, self.language)
                if self.catalogue.table(of.table).date != of.column:
                    text = self.say("pair", label=self.column(of).name, value=text)
            case p.Contains(of, needle):
                text = self.say("contains", column=self.column(of).name, text=needle)
            case p.Compare(left, relation, right):
                bound = (
                    self.value(right.value, self._unit(left))
                    if isinstance(right, p.Constant)
                    else self.expression(right)
                )
                return f"{self.expression(left)} {SIGNS.get(relation, relation)} {bound}"
            case p.Among(_, plan, negated=True):
                return self.say(
                    "without",
                    table=self.catalogue.table(plan.table).name,
                    scope=self.scope(plan.where) or self.say("ever"),
                )
            case p.Filled(of, negated=True):
                return self.say("pair", label=self.expression(of), value=self.say("blank"))
            case p.AnyOf(options):
                return self.say("or").join(map(self.condition, options))
            case _:
                return ""
        return self.say("not", what=text) if node.negated and text else text

    def scope(self, conditions: Sequence[p.Condition]) -> str:
        """Things first, then the period, then the tests."""
        ordered = sorted(conditions, key=lambda c: 0 if isinstance(c, p.OneOf) else 1 if isinstance(c, p.Within) else 2)
        return self.say("scope_joint").join(dict.fromkeys(filter(None, map(self.condition, ordered))))

    def _named(self, of: p.Expression, value: str | int) -> str:
        """A bare number or letter needs its column: "team 8"."""
        bare = isinstance(value, int) or (value.isascii() and len(value) < 3)
        return f"{self.expression(of)} {value}" if bare else str(value)

    def _unit(self, node: p.Expression) -> str | None:
        if any(part.operator == "/" for part in p.walk(node, p.Arithmetic)):
            return "%"
        return next((self.column(cell).unit for cell in p.walk(node, p.Field)), None)


def _digits(number: float, *, grouped: bool = True, keep_zeros: bool = False) -> str:
    """Two decimals, or as many more as four significant digits of a small number need."""
    decimals = 2 if abs(number) >= 1 or not number else min(10, 3 - math.floor(math.log10(abs(number))))
    text = f"{number:{',' * grouped}.{decimals}f}"
    return text if keep_zeros and decimals == 2 else text.rstrip("0").rstrip(".")
