"""The figures that a table does not hold but gives: yield, scrap rate, attainment, OEE and a plant's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.metrics.attainment import attainment
from local_tools.tables.linking.metrics.counts import Counts, Sums
from local_tools.tables.linking.metrics.extensions import extensions
from local_tools.tables.linking.metrics.formulas import taught
from local_tools.tables.linking.metrics.headings import choice_among
from local_tools.tables.linking.metrics.intensities import output_per_hour, usage_per_output
from local_tools.tables.linking.metrics.outputs import by_their_units, outputs, remainders
from local_tools.tables.linking.metrics.rates import rates, share_of
from local_tools.tables.linking.metrics.stores import stores
from local_tools.tables.linking.metrics.upkeep import upkeep
from local_tools.tables.linking.names import Atoms

__all__ = ["Metrics", "share_of", "taught"]


class Metrics:
    """Works out what the columns, own and joined, allow. `sums` tells how columns add up where their names do not."""

    def __init__(self, columns: Sequence[Attribute], topics: Atoms, sums: Sums) -> None:
        self._counts = Counts([column for column in columns if not column.joined], topics, sums)
        self._joined = [column for column in columns if column.joined and column.role is Role.NUMBER]

    def all(self) -> list[Attribute]:
        counts = self._counts
        left_over = list(remainders(counts))
        return [
            *(replace(group, members=()) for group in counts.groups),
            *map(choice_among, counts.groups),
            *left_over,
            *outputs(counts),
            *by_their_units(counts),
            *rates(counts, left_over),
            *attainment(counts),
            *output_per_hour(counts),
            *usage_per_output(counts),
            *extensions(counts, self._joined),
            *stores(counts),
            *upkeep(counts),
        ]
