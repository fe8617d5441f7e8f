"""Output for each running hour, and what each unit of output uses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from local_tools.language.normalise import LANGUAGES
from local_tools.language.units import unit_of
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.metrics.counts import QUALIFIED, Counts
from local_tools.tables.linking.metrics.parts import (
    LESS_LIKELY,
    PHRASES,
    converted,
    followed_by,
    is_time,
    labels_for,
    only,
    over,
)
from local_tools.tables.linking.names import name_from
from local_tools.tables.query import plan as p


def output_per_hour(counts: Counts) -> Iterator[Attribute]:
    output = counts.output or counts.good
    running = only(c for c in counts.amounts if is_time(c) and c.is_a("run") and not c.is_a("target", "downtime"))
    if output and running:
        hours = converted(running, unit_of("h"))
        row, total = over(output.row, hours), p.ratio_of_sums(output.row, hours)
        unit = f"{output.unit}/h" if output.unit else None
        yield Attribute((name_from("jph"),), Role.NUMBER, row, total, unit, labels=labels_for("jph"), cost=LESS_LIKELY)


def usage_per_output(counts: Counts) -> Iterator[Attribute]:
    output = counts.output or counts.good
    if not output:
        return
    used = [c for c in counts.amounts if c.is_a("usage", "energy") and not c.is_a(*QUALIFIED)]
    for usage in used:
        names = [followed_by(name, "specific_usage") for name in usage.names]
        if len(used) == 1:
            names.append(name_from("specific_usage"))
        figure = _per(usage, output.row, output.unit)
        yield replace(figure, names=tuple(names), needs=frozenset({"specific_usage"}))
        if usage.is_a("electricity") and output.measured_in and output.measured_in.dimension == "mass":
            per_tonne = _per(usage, converted(output, unit_of("t")), "t")  # 吨电耗
            atoms = ("@t", "electricity", "usage")
            yield replace(per_tonne, names=(name_from(*atoms),), needs=frozenset(atoms))


def _per(usage: Attribute, output: p.Expression, output_unit: str | None) -> Attribute:
    unit = f"{usage.unit}/{output_unit}" if usage.unit and output_unit else usage.unit
    labels = {language: PHRASES.say("specific", language, used=usage.label(language)) for language in LANGUAGES}
    row, total = over(usage.row, output), p.ratio_of_sums(usage.row, output)
    return Attribute((), Role.NUMBER, row, total, unit, labels=labels, cost=LESS_LIKELY)
