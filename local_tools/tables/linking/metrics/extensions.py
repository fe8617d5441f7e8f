"""A log's quantity times the price or the weight of one, which the log or its master list gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from local_tools.language.normalise import fold
from local_tools.language.units import convertible, unit_of
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.metrics.counts import Counts
from local_tools.tables.linking.metrics.parts import UNLIKELY, converted, is_count, only, summed, top_unit
from local_tools.tables.linking.names import name_from
from local_tools.tables.query import plan as p


def extensions(counts: Counts, joined: Sequence[Attribute]) -> Iterator[Attribute]:
    """A table that has its own amount of money or weight gets no second one."""
    things = [column for column in counts.amounts if not column.is_a("duration", "money", "target", "person")]
    quantity = counts.output or counts.good or only(things)
    if not quantity or not counts.is_log or quantity.is_a("stock"):
        return
    of_one = [*(column for column in counts.numbers if not column.additive), *joined]
    prices = [column for column in of_one if column.is_a("price") or (column.is_a("money") and _is_per(column))]
    if (price := only(prices)) and not any(column.is_a("money") for column in counts.amounts):
        yield from _extended("money", quantity, price)
    weight = only(column for column in of_one if _is_weight_of_one(column))
    if weight and not any(column.is_a("weight") for column in counts.amounts):
        yield from _extended("weight", quantity, weight)


def _is_per(column: Attribute) -> bool:
    return "/" in (column.unit or "")


def _is_weight_of_one(column: Attribute) -> bool:
    unit = unit_of(top_unit(column) or "")
    is_mass = unit is not None and unit.dimension == "mass"
    return is_mass and "weight" in column.concepts and not column.is_a("minimum", "maximum", "target")


def _extended(concept: str, quantity: Attribute, of_one: Attribute) -> Iterator[Attribute]:
    if counted := _counted_as(quantity, of_one):
        names = name_from(concept), name_from("output", concept)
        figure = summed(concept, p.Arithmetic(counted, "*", of_one.row), top_unit(of_one), *names, needs=concept)
        yield replace(figure, cost=UNLIKELY)


def _counted_as(quantity: Attribute, of_one: Attribute) -> p.Expression | None:
    """The quantity in the unit that the price or weight is for. Cases times the weight of a bag is no weight."""
    per = (of_one.unit or "").partition("/")[2]
    if per and quantity.unit and fold(quantity.unit).removesuffix("s") == fold(per):
        return quantity.row
    if not per and (of_one.is_a("package") or not is_count(quantity)):
        return None
    wanted = unit_of(per or "pcs")
    if wanted and quantity.measured_in and convertible(quantity.measured_in, wanted):
        return converted(quantity, wanted)
    return None
