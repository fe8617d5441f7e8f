"""Whether a column's sum over rows means anything, going by its own header and numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from statistics import fmean, pstdev

from local_tools.language.glossary import glossary
from local_tools.language.units import Unit, unit_of
from local_tools.tables.sheets.words import ends_with, finder, has, is_never_summed, is_word, last_end, pattern, plain

BULK_DIMENSIONS = frozenset({"mass", "energy", "volume", "count", "money", "area", "length"})
_FINE_UNITS = frozenset({"mm", "μm", "cm", "in", "thou", "g", "mg", "oz", "s", "ms", "mm²"})  # which measure one piece


class Summing(Enum):
    NO = auto()
    PERHAPS = auto()  # no word says so, and the columns beside it may tell otherwise
    YES = auto()


def is_additive(name: str, heading: str, unit: str | None, numbers: Sequence[float]) -> bool:
    return summing_of(name, heading, unit, numbers) is not Summing.NO


def summing_of(name: str, heading: str, unit: str | None, numbers: Sequence[float]) -> Summing:
    known = unit_of(unit) if unit else None
    if known and known.dimension in ("count", "mass", "volume"):  # a yield in kilograms is an amount
        name, heading = (finder("yield").sub("", text) for text in (name, heading))
    if is_gauge(unit) or is_word("gauge_unit", name):
        return Summing.NO
    if _is_kind_of_loss(name, heading, known, numbers) or _is_rated_output(name, known):
        return Summing.YES
    if is_never_summed(name) or (not unit and _are_years(numbers)):
        return Summing.NO
    if set(numbers) <= {0, 1}:
        return Summing.YES
    return _by_words(name, known) or _by_words(heading, known) or _by_figures(name, unit, numbers)


def are_whole(numbers: Sequence[float]) -> bool:
    return all(number == int(number) for number in numbers)


def is_gauge(unit: str | None) -> bool:
    if not unit or is_word("bulk_unit", unit):
        return False
    compound = "·" in unit and not unit_of(unit)
    return unit == "%" or compound or bool(pattern("per").search(unit)) or is_word("gauge_unit", unit)


def _is_kind_of_loss(name: str, heading: str, unit: Unit | None, numbers: Sequence[float]) -> bool:
    """Under "Rejects", "Thickness" counts the pieces that failed on it."""
    counted = unit is None or unit.dimension == "count" or unit.symbol in ("min", "h")
    worked_out = has("statistic", name) or has("limit", name) or ends_with("never_summed", name)
    is_kind = not worked_out and not pattern("per").search(name)
    is_loss = has("loss", heading) and not is_never_summed(heading)
    return is_loss and counted and is_kind and are_whole(numbers)


def _is_rated_output(name: str, unit: Unit | None) -> bool:
    """Panels and motors are made and shipped by the megawatt."""
    return unit is not None and unit.dimension == "power" and has("delivered", name)


def _are_years(numbers: Sequence[float]) -> bool:
    return are_whole(numbers) and all(1900 < number < 2100 for number in numbers)


def _by_words(text: str, unit: Unit | None) -> Summing | None:
    is_energy = unit is not None and unit.dimension == "energy"  # "Peak kWh"
    is_reading = last_end("reading", text) > last_end("summed", text) and not is_energy
    if is_reading or is_never_summed(text):
        return Summing.NO
    return Summing.YES if has("summed", text) else None


def _by_figures(name: str, unit: str | None, numbers: Sequence[float]) -> Summing:
    if _is_counter(numbers):
        return Summing.NO
    if unit and is_word("bulk_unit", unit):
        return Summing.YES
    known = unit_of(unit) if unit else None
    if not known:
        return Summing.PERHAPS if _look_like_amounts(name, numbers) else Summing.NO
    if known.symbol in _FINE_UNITS:
        return Summing.NO
    if known.dimension == "time":  # hours worked, or how long a sample took to set
        return Summing.PERHAPS
    return Summing.YES if known.dimension in BULK_DIMENSIONS else Summing.NO


def _is_counter(numbers: Sequence[float]) -> bool:
    """A meter that only ever goes up."""
    return len(set(numbers)) >= 10 and list(numbers) == sorted(numbers)


def _look_like_amounts(name: str, numbers: Sequence[float]) -> bool:
    """Measurements cluster around a value; amounts vary widely or are whole."""
    spread = pstdev(numbers) / (abs(fmean(numbers)) or 1)
    if min(numbers) > 0 and pattern("property").search(plain(re.sub(r"\(.*\)", "", name))):
        return False
    if any("reading" in glossary().broader(concept) for concept in glossary().concepts(name)):
        return are_whole(numbers) and spread > 0.25  # "Strokes" may be a length or a count
    return are_whole(numbers) or len(numbers) < 3 or spread > 0.15
