"""A heading over columns that are kinds of one thing: "Defects" over "Crack" and "Chip"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from local_tools.language.normalise import LANGUAGES
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import GENERIC
from local_tools.tables.linking.metrics.parts import LIKELY, followed_by, heading_of, summed
from local_tools.tables.linking.names import Name, name_from, name_of, with_broader
from local_tools.tables.query import plan as p

# Columns so named are stages or sides of the same goods, so their sum counts those twice.
_STAGES = frozenset({"target", "actual", "good", "input", "net", "tare", "incoming", "stock"})
_LOST = ("defect", "giveaway", "rework")


def groups_of(amounts: Sequence[Attribute]) -> Iterator[Attribute]:
    """The sum of the columns under each such heading."""
    for heading, under in groupby(amounts, heading_of):
        members, name = tuple(column for column in under if "total" not in column.concepts), name_of(heading)
        if len(members) > 1 and name.concepts - GENERIC and _are_kinds(members, name):
            added = summed("whole", p.Added(tuple(member.row for member in members)), members[0].unit, name)
            yield replace(added, labels=dict.fromkeys(LANGUAGES, heading), members=members)


def _are_kinds(members: Sequence[Attribute], heading: Name) -> bool:
    if len({member.unit for member in members}) > 1 or any(member.concepts & _STAGES for member in members):
        return False
    said = with_broader(heading.concepts)
    if said & {"defect", "loss"}:
        return True
    apart = ("scrap",) if said & {"downtime", "fault", "reason"} else _LOST
    return len({member.is_a(*apart) for member in members}) == 1


def choice_among(group: Attribute) -> Attribute:
    """Such a heading also names the choice among its columns: "which defect"."""
    names = [followed_by(name, "type") for name in group.names]
    if group.is_a("defect"):
        names += [name_from("defect", "type"), name_from("defect", "reason")]
    return Attribute(tuple(names), Role.KINDS, group.row, labels=group.labels, cost=LIKELY, members=group.members)
