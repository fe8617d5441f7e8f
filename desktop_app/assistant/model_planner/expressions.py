"""The parts of a calculation, and whether their units go together."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from desktop_app.assistant.model_planner.forms import ATOM, Form
from local_tools.language import units
from local_tools.language.numerals import Number


@dataclass(frozen=True)
class Expression:
    code: str
    binds: int = ATOM
    unit: str | None = None
    fraction: bool = False


Filled = dict[str, tuple[Expression, ...]]


def literal(number: Number) -> str:
    """The number in Python, exactly as it was given."""
    if number.percent:
        return f"percent({float(Decimal(repr(number.value)) / 100)!r})"
    if number.value.is_integer() and number.digits.isdigit():
        return repr(int(number.digits) * (-1 if number.value < 0 else 1))
    return repr(number.value)


def operands(form: Form, filled: Filled) -> dict[str, str] | None:
    """The code for each of a form's slots, with units converted. Nothing, if they cannot be."""
    return _conversion(filled) if "U" in filled else _in_one_unit(form, filled)


def _conversion(filled: Filled) -> dict[str, str] | None:
    (given,), (wanted,) = filled.get("A") or filled["V"], filled["U"]
    if given.unit == wanted.unit or not _convertible(given.unit, wanted.unit):
        return None
    return {"A": given.code, "V": given.code, "source": repr(given.unit), "U": wanted.code}


def _in_one_unit(form: Form, filled: Filled) -> dict[str, str] | None:
    given = [operand for slot in sorted(filled) for operand in filled[slot]]
    first = given[0].unit
    if (form.alike or "L" in filled) and len({operand.unit == "%" for operand in given}) > 1:
        return None
    if form.binds == 3 and any(operand.unit for operand in given[1:]):
        return None

    def code(operand: Expression) -> str:
        if operand.unit != first and _convertible(operand.unit, first, with_offsets=False):
            return f"convert({operand.code}, {operand.unit!r}, {first!r})"
        return f"({operand.code})"

    return {slot: form.joined.join(map(code, values)) for slot, values in filled.items()}


def _convertible(source: str | None, target: str | None, with_offsets: bool = True) -> bool:
    before, after = (units.unit_of(unit) if unit and unit != "%" else None for unit in (source, target))
    if not (before and after and units.convertible(before, after)):
        return False
    return with_offsets or units.convert(0, before, after) == 0
