"""Units of measure: their spellings, names and conversions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Any

from local_tools.language.normalise import Language, fold
from local_tools.language.wordfiles import read_words

_EDGES = " .()[]【】"


@dataclass(frozen=True)
class Unit:
    """One of these is `factor` times the base unit of its dimension."""

    symbol: str
    dimension: str
    factor: float


@cache
def _entries() -> dict[Unit, dict[str, Any]]:
    return {
        Unit(symbol, dimension, float(entry["factor"])): entry
        for dimension, units in read_words("units").items()
        for symbol, entry in units.items()
    }


@cache
def spellings() -> Mapping[str, tuple[Unit, ...]]:
    """Each folded spelling, with every unit that it may mean, the likeliest first."""
    meanings: dict[str, dict[Unit, None]] = {}
    for keys in (("symbol", "en", "zh"), ("also",)):
        for unit, entry in _entries().items():
            for key in keys:
                words = [unit.symbol] if key == "symbol" else entry.get(key, "").split(",")
                for word in filter(None, map(fold, words)):
                    meanings.setdefault(word, {})[unit] = None
    return MappingProxyType({word: tuple(units) for word, units in meanings.items()})


def unit_of(text: str) -> Unit | None:
    """The likeliest unit for a header's or a cell's unit text, such as "(kWh)" or "万元"."""
    bare = text.strip(_EDGES)
    folded = fold(text).strip(_EDGES)
    units = spellings().get(folded) or spellings().get(re.sub(r"[ .·*^]", "", folded), ())
    return next((unit for unit in units if unit.symbol == bare), units[0] if units else None)


def convertible(source: Unit, target: Unit) -> bool:
    """Whether one can be expressed in the other. Currencies have no fixed rate."""
    currencies = {_entries().get(unit, {}).get("currency") for unit in (source, target)}
    return source.dimension == target.dimension and len(currencies) == 1


def convert(value: float, source: Unit, target: Unit, *, difference: bool = False) -> float:
    """`value` in the target unit; ValueError where there is no such conversion.

    A `difference` between two temperatures is scaled without the offset.
    """
    if source == target:
        return value
    if not convertible(source, target):
        raise ValueError(f"{source.symbol} cannot be converted to {target.symbol}")
    before, after = (
        0.0 if difference else float(_entries().get(unit, {}).get("offset", 0)) for unit in (source, target)
    )
    return (value + before) * source.factor / target.factor - after


def spoken(unit: Unit, language: Language) -> str:
    """The unit's name as read aloud after a number: "kilowatt hours", "千瓦时"."""
    return str(_entries().get(unit, {}).get(language, unit.symbol)).split(",")[0]


def written(unit: Unit, language: Language) -> str:
    """The unit as shown beside a number: "min", "分钟", "kWh"."""
    return str(_entries().get(unit, {}).get(f"written_{language}", unit.symbol))
