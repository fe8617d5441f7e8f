"""What a stock is worth, and what it would take to bring it up to its minimum."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from local_tools.language.normalise import fold
from local_tools.language.units import convert, convertible, unit_of
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.metrics.counts import Counts
from local_tools.tables.linking.metrics.parts import converted, only, summed, top_unit
from local_tools.tables.linking.names import name_from
from local_tools.tables.query import plan as p


def stores(counts: Counts) -> Iterator[Attribute]:
    stock = only(c for c in counts.numbers if c.is_a("stock") and not c.is_a("minimum", "maximum", "money"))
    if not stock:
        return
    price = only(column for column in counts.numbers if column.is_a("price"))
    each = price and _price_per_unit(price, stock)
    currency = top_unit(price) if price else None
    if each and not counts.find("stock", "money"):
        yield summed("worth", p.Arithmetic(stock.row, "*", each), currency, name_from("stock", "money"), needs="money")
    least = only(column for column in counts.numbers if column.is_a("minimum") and _is_comparable(column, stock))
    if not least:
        return
    floor = converted(least, stock.measured_in)
    short, below = p.Arithmetic(floor, "-", stock.row), (p.Compare(stock.row, "<", floor),)
    yield replace(summed("shortfall", short, stock.unit, name_from("restock")), total=p.Aggregate("sum", short, below))
    if each:
        cost = p.Arithmetic(short, "*", each)
        restock = summed("restock", cost, currency, name_from("restock", "money"), needs="restock money")
        yield replace(restock, total=p.Aggregate("sum", cost, below))


def _is_comparable(least: Attribute, stock: Attribute) -> bool:
    if least.measured_in and stock.measured_in:
        return convertible(least.measured_in, stock.measured_in)
    return not least.unit or not stock.unit or fold(least.unit) == fold(stock.unit)


def _price_per_unit(price: Attribute, stock: Attribute) -> p.Expression | None:
    """The price of one of what the stock is counted in. A price per kilogram gives no value to pallets."""
    per = (price.unit or "").partition("/")[2]
    if not per or not stock.unit or fold(stock.unit).removesuffix("s") == fold(per):
        return None if per.strip().isdigit() else price.row
    source, target = stock.measured_in, unit_of(per)
    if not source or not target or not convertible(source, target):
        return None
    return price.row if source == target else p.Arithmetic(price.row, "*", p.Constant(convert(1, source, target)))
