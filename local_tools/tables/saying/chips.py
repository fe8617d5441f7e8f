"""What was understood, as chips that a tap can change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from local_tools.answer import Chip, Choice
from local_tools.tables.catalogue import Role
from local_tools.tables.planning.focus import Part, Wording
from local_tools.tables.query import plan as p
from local_tools.tables.query.combine import Result
from local_tools.tables.saying.words import Words

MOST_CHOICES = 12
MOST_GROUPS = 60  # values of a column that is offered to group by


def chips(words: Words, result: Result, wording: Wording) -> Iterator[Chip]:
    plan = result.outcomes[0].plan
    # "Those with no downtime" has been run into a list of all the others, which is no chip.
    unlisted = [c.of for c in result.query.plans[0].where if isinstance(c, p.Among) and c.negated]
    for condition in dict.fromkeys(c for outcome in result.outcomes for c in outcome.plan.where + outcome.plan.having):
        if words.condition(condition) and getattr(condition, "of", None) not in unlisted:
            yield _condition_chip(words, condition, wording)
    columns = [column for column in words.catalogue.table(plan.table).columns if not column.withheld]
    figures = [output for output in plan.outputs if any(p.walk(output.of, p.Aggregate))]
    for output in figures:
        others = [c.name for c in columns if c.role is Role.NUMBER and c.name not in output.label]
        named = wording.of_kind("measure") if len(figures) == 1 else []
        yield Chip(kind="measure", label=output.label, choices=_choices(wording, named, others))
    if figures and not plan.across:
        labels = {key.label for key in plan.keys}
        groups = (c.name for c in columns if c.role is Role.LABEL and 1 < c.distinct <= MOST_GROUPS)
        others = [words.say("grouped_by", column=name) for name in groups if name not in labels]
        choices = _choices(wording, _only(wording.of_kind("group")), others)
        yield from (Chip(kind="group", label=key.label, choices=choices) for key in plan.keys)


def _condition_chip(words: Words, condition: p.Condition, wording: Wording) -> Chip:
    label = words.condition(condition)
    if isinstance(condition, p.Within):
        periods = words.say("periods").split(", ")
        return Chip(kind="period", label=label, choices=_choices(wording, _only(wording.of_kind("period")), periods))
    if not isinstance(condition, p.OneOf) or not isinstance(condition.of, p.Field) or condition.negated:
        return Chip(kind="filter", label=label)
    parts = [part for part in wording.of_kind("filter") if part.cell == condition.of]
    values = sorted((value for value in words.column(condition.of).values if value not in condition.values), key=str)
    others = [words.condition(p.OneOf(condition.of, (value,))) for value in values[:MOST_CHOICES]]
    return Chip(kind="filter", label=label, choices=_choices(wording, _only(parts), others))


def _only(parts: list[Part]) -> list[Part]:
    """Of two periods or two lines, a tap could not say which to change."""
    return parts if len(parts) == 1 else []


def _choices(wording: Wording, parts: Sequence[Part], others: Sequence[str]) -> tuple[Choice, ...]:
    """The question with each of the others in place of those parts, which together say one thing."""
    asks = ((other, wording.changed(dict.fromkeys(parts, "") | {parts[0]: other})) for other in others if parts)
    return tuple(Choice(label=label, ask=ask) for label, ask in asks)[:MOST_CHOICES]
