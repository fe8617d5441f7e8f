"""What was done as a share of what was planned."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.metrics.counts import Counts
from local_tools.tables.linking.metrics.parts import labels_for, only, over, same_unit
from local_tools.tables.linking.names import Name, Part, name_from
from local_tools.tables.query import plan as p

_WAYS = (
    "attainment",
    "attainment rate",
    "target attainment",
    "target attainment rate",
    "target rate",
    "target rate output",
    "output attainment rate",
    "actual target rate",
)
_OF_THE_IDEAL = ("good rate", "actual ideal rate", "recovery")  # actual over theoretical is a batch's yield
_COST = 0.15
_MOST_TIMES_PLAN = 5  # beyond which the two count different things


def attainment(counts: Counts) -> Iterator[Attribute]:
    done = _done(counts)
    target = done and _target_for(done, counts)
    if not done or not target:
        return
    total, row = p.ratio_of_sums(done.row, target.row), over(done.row, target.row)
    share = Attribute(_names(done, target), Role.NUMBER, row, total, "%", labels=labels_for("attainment"), cost=_COST)
    if target.is_a("attendance"):  # present over rostered
        names = (name_from("attendance", "rate"),)
        share = replace(share, names=names, labels=labels_for("attendance"), needs=frozenset({"rate"}))
    yield share


def _done(counts: Counts) -> Attribute | None:
    actual = (column for column in counts.amounts if "actual" in column.concepts)
    counted = only(column for column in actual if not column.is_a("target", "defect", "duration", "money"))
    return counts.against_target or counted or counts.output or counts.good


def _target_for(done: Attribute, counts: Counts) -> Attribute | None:
    planned = (column for column in counts.amounts if column is not done and column.is_a("target", "ideal"))
    target = only(column for column in planned if same_unit(column, done)) or counts.find("target", "output")
    if not target or (target.unit and done.unit and not same_unit(target, done)):
        return None
    # A plan may be filled in far ahead, so only one that is too small tells against the pair.
    return None if 0 < counts.total(target) * _MOST_TIMES_PLAN < counts.total(done) else target


def _names(done: Attribute, target: Attribute) -> tuple[Name, ...]:
    ways = _WAYS + _OF_THE_IDEAL if target.is_a("ideal") else _WAYS
    # 完成 also means attainment, so the name of such a column would itself ask for the rate.
    own = () if done.is_a("complete") else done.names
    against_plan = name_from("target", "rate").parts
    return (
        *(name_from(*way.split()) for way in ways),
        *(replace(name, parts=(*map(_optional, name.parts), *against_plan)) for name in own),
    )


def _optional(part: Part) -> Part:
    """Packed against plan is the same figure whether or not "good" is said."""
    return replace(part, ways=(), weight=0.1) if any("good" in way for way in part.ways) else part
