"""What every kind of metric is built with."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from local_tools.language.normalise import LANGUAGES, Language
from local_tools.language.phrases import Phrases
from local_tools.language.units import Unit, convert, convertible
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.names import Name, name_from
from local_tools.tables.query import plan as p

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
# What it costs to read a question as meaning a metric, which a column of the same name should beat.
LIKELY, LESS_LIKELY, UNLIKELY = 0.1, 0.2, 0.5


def only(found: Iterable[Attribute]) -> Attribute | None:
    """Of two columns that could play a part, neither does."""
    listed = list(found)
    return listed[0] if len(listed) == 1 else None


def labels_for(key: str) -> dict[Language, str]:
    return {language: PHRASES.say(key, language) for language in LANGUAGES}


def over(top: p.Expression, bottom: p.Expression) -> p.Expression:
    return p.Arithmetic(top, "/", bottom)


def summed(key: str, row: p.Expression, unit: str | None, *names: Name, needs: str = "") -> Attribute:
    total, needed = p.Aggregate("sum", row), frozenset(needs.split())
    return Attribute(names, Role.NUMBER, row, total, unit, labels=labels_for(key), cost=LIKELY, needs=needed)


def followed_by(name: Name, concept: str) -> Name:
    return replace(name, parts=name.parts + name_from(concept).parts)


def heading_of(attribute: Attribute) -> str:
    return attribute.column.heading if attribute.column else ""


def is_count(attribute: Attribute) -> bool:
    """Whether it may be of pieces, for all that its unit and name say."""
    dimension = attribute.measured_in.dimension if attribute.measured_in else "count"
    return dimension == "count" and not attribute.is_a("duration", "money")


def same_unit(first: Attribute, second: Attribute) -> bool:
    """A count with no unit is taken to be in that of any other count."""
    if (first.measured_in or first.unit) == (second.measured_in or second.unit):
        return True
    return not (first.unit and second.unit) and is_count(first) and is_count(second)


def is_time(attribute: Attribute) -> bool:
    return attribute.measured_in is not None and attribute.measured_in.dimension == "time"


def top_unit(attribute: Attribute) -> str | None:
    """The "£" of "£/kg"."""
    return attribute.unit.partition("/")[0] if attribute.unit else None


def converted(figure: Attribute, target: Unit | None) -> p.Expression:
    """In that unit, or as it is where either unit is unknown."""
    source = figure.measured_in
    if not source or not target or source == target or not convertible(source, target):
        return figure.row
    return p.Arithmetic(figure.row, "*", p.Constant(convert(1, source, target)))
