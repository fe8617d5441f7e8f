"""Each amount as a share of its whole. A rate over many rows is a ratio of sums."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from local_tools.language.normalise import LANGUAGES, Language
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.metrics.counts import GRADES, Counts
from local_tools.tables.linking.metrics.parts import (
    PHRASES,
    UNLIKELY,
    followed_by,
    heading_of,
    is_count,
    labels_for,
    over,
)
from local_tools.tables.linking.names import name_from, name_of
from local_tools.tables.query import plan as p

_USUAL = 0.15  # the cost of a rate that plants commonly speak of
_LEAST_BLANKS = 10
_RECOVERY = (name_from("recovery"), name_from("recovery", "rate"))


def rates(counts: Counts, remainders: Sequence[Attribute]) -> Iterator[Attribute]:
    for flag in (column for column in counts.amounts if column.is_flag):
        yield _rate(flag, p.Aggregate("avg", flag.row), flag.row)
    for part in (*counts.amounts, *counts.groups, *remainders):
        whole = counts.whole_of(part)
        if whole and (part in remainders or _is_part(part, whole, counts)):
            rate = _rate(part, share_of(part, whole, counts.groups), over(part.row, whole.row))
            yield from _as_named(rate, part, whole, counts)


def share_of(part: Attribute, whole: Attribute, groups: Sequence[Attribute]) -> p.Expression:
    """A blank that means none leaves its row in the whole: among columns of kinds, or for a loss never written as 0."""
    if any(part in group.members for group in groups) or _is_blank_when_none(part, whole):
        return over(p.Aggregate("sum", part.row, (p.Filled(whole.row),)), p.Aggregate("sum", whole.row))
    return p.ratio_of_sums(part.row, whole.row)


def _is_blank_when_none(part: Attribute, whole: Attribute) -> bool:
    """A few blanks are entries that someone missed. Many, and never a 0, are the sheet's way of writing none."""
    if not part.column or not whole.column or not part.column.low or part.column.unread:
        return False
    is_habit = whole.column.filled - part.column.filled >= max(_LEAST_BLANKS, whole.column.filled / 10)
    return is_habit and part.is_a("defect", "loss", "rework", "downtime")


def _is_part(part: Attribute, whole: Attribute, counts: Counts) -> bool:
    if part.is_a("target", "input") or (part.is_a("person", "attendance") and not whole.is_a("person")):
        return False
    if part is counts.good and _is_lesser_grade(part, counts):
        return False
    is_sum_of_parts = not whole.column and not whole.members
    return is_sum_of_parts or counts.total(part) <= counts.total(whole) or _is_material_yield(part, whole, counts)


def _is_lesser_grade(good: Attribute, counts: Counts) -> bool:
    """Beside a larger "First grade", the share of "Passed" is not the pass rate."""
    return any(column.is_a(*GRADES) and counts.total(column) > counts.total(good) for column in counts.beside(good))


def _is_material_yield(part: Attribute, whole: Attribute, counts: Counts) -> bool:
    """It may pass 100%, as when water is taken up."""
    return _is_output_over_input(part, whole, counts) and not is_count(whole)


def _is_output_over_input(part: Attribute, whole: Attribute, counts: Counts) -> bool:
    return part is counts.made and not counts.good and whole is counts.input and not whole.is_a("inspection")


def _as_named(rate: Attribute, part: Attribute, whole: Attribute, counts: Counts) -> Iterator[Attribute]:
    """Pieces out over pieces in is the share that was good. Tonnes out over tonnes in says nothing of quality."""
    as_yield = replace(rate, labels=labels_for("yield"))
    if _is_output_over_input(part, whole, counts) and is_count(whole):
        yield replace(as_yield, names=(*rate.names, name_from("good", "rate")))
    else:
        yield as_yield if part.is_a("good") and not part.column else rate
    if _is_material_yield(part, whole, counts) or (part.is_a("good") and not part.column and not is_count(whole)):
        yield replace(rate, names=_RECOVERY, labels=labels_for("recovery"), cost=_USUAL * 2, needs=frozenset())


def _rate(part: Attribute, total: p.Expression, row: p.Expression) -> Attribute:
    names = list(part.names)
    if part.column and part.is_a("defect") and heading_of(part):
        names.append(name_of(f"{part.column.name} {heading_of(part)}"))  # "crack reject rate"
    rated = tuple(followed_by(name, "rate") for name in names)
    labels = {language: _label(part, language) for language in LANGUAGES}
    cost = part.cost + (_USUAL if part.is_a("good", "defect", "loss", "rework", "reason", *GRADES) else UNLIKELY)
    return Attribute(rated, Role.NUMBER, row, total, "%", labels=labels, cost=cost, needs=frozenset({"rate"}))


def _label(part: Attribute, language: Language) -> str:
    counted = re.sub(PHRASES.say("counting_word", language), "", part.label(language), flags=re.IGNORECASE)
    return PHRASES.say("rate", language, part=counted.strip() or part.label(language))
