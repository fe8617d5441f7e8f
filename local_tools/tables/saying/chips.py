"""What was understood, as chips that a tap can change."""

from __future__ import annotations

from collections.abc import Iterator

from local_tools.answer import Chip, Choice
from local_tools.tables.planning.follow_up import Part, Wording
from local_tools.tables.query import plan as p
from local_tools.tables.query.combine import Result
from local_tools.tables.saying.words import Words

MOST_CHOICES = 12


def chips(words: Words, result: Result, wording: Wording) -> Iterator[Chip]:
    plan = result.outcomes[0].plan

    def choices(parts: list[Part], others: list[str]) -> tuple[Choice, ...]:
        if len(parts) != 1:
            return ()
        return tuple(Choice(label=other, ask=wording.changed({parts[0]: other})) for other in others[:MOST_CHOICES])

    for condition in dict.fromkeys(c for outcome in result.outcomes for c in outcome.plan.where + outcome.plan.having):
        if not (label := words.condition(condition)) or any(
            isinstance(c, p.Among) and c.negated and c.of == getattr(condition, "of", None)
            for c in result.query.plans[0].where
        ):
            continue
        if isinstance(condition, p.Within):
            periods = [part for part in wording.parts if part.kind == "period"]
            yield Chip(kind="period", label=label, choices=choices(periods, words.say("periods").split(", ")))
        elif isinstance(condition, p.OneOf) and isinstance(condition.of, p.Field) and not condition.negated:
            parts = [part for part in wording.parts if part.kind == "filter" and part.cell == condition.of]
            values = sorted((v for v in words.column(condition.of).values if v not in condition.values), key=str)
            others = [words.condition(p.OneOf(condition.of, (value,))) for value in values[:MOST_CHOICES]]
            yield Chip(kind="filter", label=label, choices=choices(parts, others))
        else:
            yield Chip(kind="filter", label=label)
    figures = [output for output in plan.outputs if any(p.walk(output.of, p.Aggregate))]
    for output in figures:
        table = words.catalogue.table(plan.table)
        others = [c.name for c in table.columns if c.role == "number" and not c.withheld and c.name not in output.label]
        named = [part for part in wording.parts if part.kind == "measure"]
        yield Chip(kind="measure", label=output.label, choices=choices(named, others))
    if figures and not plan.across:
        yield from (Chip(kind="group", label=key.label) for key in plan.keys)
