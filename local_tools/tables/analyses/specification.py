"""Finds the columns, of a table or of its master lists, that hold a reading's specification limits."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.view import View
from local_tools.tables.query import plan as p

Limits = tuple[p.Expression | None, p.Expression | None]

LOWER, UPPER, TOLERANCE = frozenset({"minimum"}), frozenset({"maximum"}), frozenset({"tolerance"})
NOMINAL = frozenset({"target", "rated", "standard", "setpoint"})
OF_LIMITS = LOWER | UPPER | TOLERANCE | NOMINAL
# Say nothing of which reading a limit is for.
NEUTRAL = OF_LIMITS | {"spec", "limit", "reading", "money", "requirement", "actual"}


def limits_of(view: View, figure: p.Expression) -> Limits:
    """A lower and an upper limit, or else a nominal value and its tolerance."""
    cells = set(p.walk(figure, p.Field))
    reading = view.at(next(iter(cells))) if len(cells) == 1 else None
    if not reading:
        return None, None
    lower, upper, nominal, tolerance = (_column(view, reading, kind) for kind in (LOWER, UPPER, NOMINAL, TOLERANCE))
    if not (lower or upper) and nominal and tolerance:
        lower, upper = p.Arithmetic(nominal, "-", tolerance), p.Arithmetic(nominal, "+", tolerance)
    return lower and _like(figure, lower), upper and _like(figure, upper)


def _column(view: View, reading: Attribute, kind: frozenset[str]) -> p.Expression | None:
    numbers = [attribute for attribute in view.attributes if attribute.role is Role.NUMBER and attribute.column]
    readings = [number for number in numbers if not number.joined and not number.concepts & OF_LIMITS]
    found = [
        limit
        for limit in numbers
        if limit.concepts & kind and [other for other in readings if _suits(limit, other)] == [reading]
    ]
    if len(found) != 1:
        return None
    # A bare 15 beside a column of percentages is 15%, and those are stored as fractions.
    in_points = _in_points(reading) and not found[0].unit
    return p.Arithmetic(found[0].row, "/", p.Constant(100)) if in_points else found[0].row


def _in_points(reading: Attribute) -> bool:
    return bool(reading.column and reading.column.in_points)


def _suits(limit: Attribute, reading: Attribute) -> bool:
    """Whether every other word of the limit's header is in the reading's, and their units agree."""
    own = reading.names[0].atoms | reading.implied
    parts = [part for part in limit.names[0].parts if not any(way <= NEUTRAL for way in part.ways)]
    headings = {attribute.column.heading for attribute in (limit, reading) if attribute.column} - {""}
    takes_bare = reading.unit != "%" or _in_points(reading)
    same_unit = limit.unit == reading.unit or (not limit.unit and takes_bare) or not reading.unit
    return same_unit and len(headings) < 2 and all(part.said(own) == 1 for part in parts)


def _like(figure: p.Expression, limit: p.Expression) -> p.Expression:
    """The limit, converted to another unit as the figure is."""
    if isinstance(figure, p.Arithmetic):
        return replace(figure, left=_like(figure.left, limit), right=_like(figure.right, limit))
    return limit if isinstance(figure, p.Field) else figure
