"""Questions back. A choice is the question again, followed by the name of one of its readings."""

from __future__ import annotations

from collections.abc import Sequence

from local_tools.answer import Answer, Choice, Status
from local_tools.language.normalise import fold
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.compose import Reading
from local_tools.tables.query import plan as p
from local_tools.tables.saying.sentence import title_of
from local_tools.tables.saying.words import Words

MOST_CHOICES = 4
CHOSEN = " → "


def ask_which(readings: Sequence[Reading]) -> Answer:
    words, named = _words(readings[0]), _named(readings[:MOST_CHOICES])
    question = readings[0].draft.question.text
    labels = [_summary(words, reading, readings, periods=True) for reading in named.values()]
    choices = (
        Choice(label=label, ask=question + CHOSEN + name, teaches=_lesson(reading, readings))
        for label, (name, reading) in zip(labels, named.items(), strict=True)
    )
    text = words.say("did_you_mean", reading=labels[0])
    if len(labels) > 1:
        text = words.say("space").join((words.say("two_readings"), words.listed(labels, joint="semicolon")))
    return Answer(status=Status.CLARIFY, text=text, choices=tuple(choices))


def chosen(readings: Sequence[Reading], name: str) -> Reading | None:
    return next((each for known, each in _named(readings[:MOST_CHOICES]).items() if fold(known) == fold(name)), None)


def _named(readings: Sequence[Reading]) -> dict[str, Reading]:
    """A name leaves out a period that all share, so that a pinned "yesterday" still holds tomorrow."""
    periods = len({frozenset(within.period for within in p.walk(each.query, p.Within)) for each in readings}) > 1
    named: dict[str, Reading] = {}
    for reading in readings:
        named.setdefault(_summary(_words(reading), reading, readings, periods=periods), reading)
    return named


def _words(reading: Reading) -> Words:
    return Words(reading.draft.view.plant.catalogue, reading.draft.question.ctx.language)


def _summary(words: Words, reading: Reading, rivals: Sequence[Reading], *, periods: bool) -> str:
    query, plan = reading.query, reading.query.plans[0]
    shared = [test for test in plan.where + plan.having if all(test in o.where + o.having for o in query.plans)]
    tests = [test for test in shared if periods or not isinstance(test, p.Within)]
    figures, scope = title_of(words, plan), words.scope(tests)
    if query.combine == "per":
        figures = words.say("per", top=figures, bottom=query.plans[1].outputs[0].label)
    elif len(query.plans) == 2:
        figures = words.say(
            "aside", what=figures, note=words.say("against", first=query.sides[0], second=query.sides[1])
        )
    summary = words.say("for_scope", what=figures, scope=scope) if scope else figures
    several_tables = len({rival.draft.view for rival in rivals}) > 1
    return words.say("in_table", what=summary, table=reading.draft.view.table.name) if several_tables else summary


def _lesson(reading: Reading, rivals: Sequence[Reading]) -> tuple[str, str] | None:
    """The word that the readings disagree about, and the column that this one takes it for."""

    def columns(each: Reading) -> set[tuple[str, str]]:
        links = (link for link in each.draft.links if link.kind is Kind.COLUMN)
        return {(each.draft.said(link), each.draft.label(link.of)) for link in links}

    others = [columns(rival) for rival in rivals if rival is not reading]
    disputed = columns(reading) - set.intersection(*others) if others else set()
    lessons = [(word, meaning) for word, meaning in disputed if len(word) > 1 and word != fold(meaning)]
    return lessons[0] if len(lessons) == 1 else None
