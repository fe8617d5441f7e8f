"""Questions back, each with choices that are whole questions of one reading."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from local_tools.answer import Answer, Choice, Status
from local_tools.context import ToolContext
from local_tools.language.normalise import fold
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.follow_up import exact_dates
from local_tools.tables.planning.understand import plain_readings
from local_tools.tables.query import plan as p
from local_tools.tables.saying.words import Words

MOST_CHOICES = 4
MOST_TRIES = 4


def ask_which(ctx: ToolContext, readings: Sequence[Reading]) -> Answer:
    words = Words(readings[0].draft.view.plant.catalogue, ctx.language)
    several_tables = len({reading.draft.view for reading in readings}) > 1
    labels = [_summary(words, reading, with_table=several_tables) for reading in readings[:MOST_CHOICES]]
    choices = filter(
        None, (_choice(ctx, reading, label, readings) for reading, label in zip(readings, labels, strict=False))
    )
    text = words.say("did_you_mean", reading=labels[0])
    if len(readings) > 1:
        text = words.say("space").join((words.say("two_readings"), words.listed(labels, joint="semicolon")))
    return Answer(status=Status.CLARIFY, text=text, choices=tuple(choices))


def _summary(words: Words, reading: Reading, *, with_table: bool) -> str:
    plan = reading.query.plans[0]
    said = (words.scope(plan.where), words.listed(column.label for column in plan.columns))
    summary = words.say("scope_joint").join(filter(None, said))
    return words.say("aside", what=summary, note=reading.draft.view.table.name) if with_table else summary


def _choice(ctx: ToolContext, reading: Reading, label: str, rivals: Sequence[Reading]) -> Choice | None:
    """The first rewording that can only be read this way."""
    for text, teaches in islice(_rewordings(reading, [rival for rival in rivals if rival is not reading]), MOST_TRIES):
        found = plain_readings(ctx, fold(text))
        if len(found) == 1 and not found[0].draft.doubtful and _figures(found[0]) == _figures(reading):
            return Choice(label=label, ask=text, teaches=teaches)
    return None


def _figures(reading: Reading) -> list[object]:
    return [(plan.table, set(plan.where), [column.of for column in plan.columns]) for plan in reading.query.plans]


def _rewordings(reading: Reading, rivals: Sequence[Reading]) -> Iterator[tuple[str, tuple[str, str] | None]]:
    draft = reading.draft
    text, lattice = draft.question.text, draft.question.lattice
    agreed = [
        {
            (link.start, link.attribute and link.of.label("en"), link.values)
            for link in rival.draft.links
            if link.attribute
        }
        for rival in rivals
    ]
    for link in draft.links:
        if agreed and link.attribute and all((link.start, link.of.label("en"), link.values) in each for each in agreed):
            continue
        if link.end > link.start and link.kind in (Kind.COLUMN, Kind.VALUE, Kind.PERIOD) and not link.plan:
            start, end = lattice.characters(link.start, link.end)
            if link.kind is Kind.COLUMN:
                exact = [draft.label(link.of)]
            elif link.kind is Kind.VALUE:
                exact = [f"{draft.label(link.of)} {link.values[0]}"] * (len(link.values) == 1)
            else:
                exact = [
                    exact_dates(e.condition.period)
                    for e in draft.filters
                    if e.link is link and isinstance(e.condition, p.Within)
                ]
            for meaning in exact:
                if fold(meaning) != text[start:end]:
                    teaches = (text[start:end], meaning) if link.kind is Kind.COLUMN and end - start > 1 else None
                    yield f"{text[:start]} {meaning} {text[end:]}".strip(), teaches
    additions = [draft.view.table.name, *map(draft.label, draft.measures)]
    additions += [column.label for column in reading.query.plans[0].columns]
    for addition in dict.fromkeys(additions):
        yield f"{text} , {addition}", None
        yield f"{draft.view.table.name} , {text} , {addition}", None
