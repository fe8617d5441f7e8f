"""Finds a question's best readings, trying harder only where the plain ones fail."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from local_tools.context import ToolContext
from local_tools.language.glossary import glossary
from local_tools.language.normalise import fold
from local_tools.language.periods import Period
from local_tools.language.wordfiles import read_words
from local_tools.tables.catalogue import Catalogue
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.spelling import Speller
from local_tools.tables.linking.view import Plant
from local_tools.tables.planning.asides import aside_readings
from local_tools.tables.planning.nesting import nested_readings
from local_tools.tables.planning.ratios import ratio_readings
from local_tools.tables.planning.search import Found, rivals, search, unaccounted
from local_tools.tables.query.run import Runner

PLAIN_COST, STRAINED_COST = 1.8, 2.8  # past these, a question is also read as two, and then as having a slip
_known: dict[bool, tuple[Plant, Speller]] = {}


@dataclass(frozen=True)
class Understood:
    question: Question
    found: Found


def plant_of(ctx: ToolContext) -> tuple[Plant, Speller]:
    catalogue: Catalogue = ctx.library.tables.catalogue(supervisor=ctx.supervisor)
    metrics = ctx.library.teachings.metrics()
    known = _known.get(ctx.supervisor)
    if not known or known[0].catalogue is not catalogue or known[0].metrics != metrics:
        # Its look-ups outlive this question, so they must not share its Stop.
        runner = Runner(ToolContext(ctx.library, ctx.models, ctx.calendar, ctx.now, ctx.language, None, ctx.supervisor))
        plant = Plant(catalogue, metrics, runner.rows)
        known = _known[ctx.supervisor] = plant, Speller(plant)
    return known


def prepared(ctx: ToolContext, text: str) -> str:
    """The question folded, in the plant's own words, and with parted verbs made whole."""
    plant, _ = plant_of(ctx)
    text = _in_taught_words(fold(text), ctx.library.teachings.words(), plant)
    stranded, reordered = read_words("en/grammar")["patterns"]["stranded"]
    text = re.sub(stranded, reordered, text)

    def whole(found: re.Match[str]) -> str:
        verb, between, rest = found.groups()
        for size in () if signals(verb, Kind.FILLER) and not glossary().senses((verb,)) else (2, 1):
            word = verb + rest[:size]
            if glossary().senses(tuple(word)) or any(name.startswith(word) for name in plant.names):
                return word + between + rest[size:]
        return found[0]

    return re.sub(rf"(\w){read_words('zh/grammar')['patterns']['parted']}(?![次回])(\w\w?)", whole, text)


def _in_taught_words(text: str, words: Mapping[str, str], plant: Plant) -> str:
    if not words:
        return text
    meanings = {fold(word): fold(meaning) for word, meaning in words.items()}
    # A meaning or a name that is spelt out is left alone, though it holds the word.
    names = (name for name in map(str.casefold, plant.names) if name in text)
    return _any_word(frozenset({*meanings, *meanings.values(), *names})).sub(
        lambda found: meanings.get(found[0], found[0]), text
    )


def _any_word(words: frozenset[str]) -> re.Pattern[str]:
    ordered = sorted(filter(None, words), key=len, reverse=True)
    edged = (
        r"(?<![a-z0-9])" * word[0].isascii() + re.escape(word) + r"(?![a-z0-9])" * word[-1].isascii()
        for word in ordered
    )
    return re.compile("|".join(edged))


def understand(ctx: ToolContext, text: str, anchor: Period | None = None) -> Understood:
    question = Question(text, *plant_of(ctx), ctx, anchor)
    question.link()
    found = _search(question)
    strained = not found.readings or found.readings[0].cost > STRAINED_COST
    if strained and question.mend(_suspects(question)):
        found = _search(question)
    return Understood(question, found)


def _suspects(question: Question) -> set[int]:
    """The positions that may be slips. A word that another table knows is not a slip for one that this table knows."""
    missed = [unaccounted(question, view) for view in question.plant.views.values()]
    fewest, nowhere, pieces = min(map(len, missed), default=0), unaccounted(question), question.lattice.pieces
    numerals = {at for span, _ in question.lattice.numbers for at in range(*span) if pieces[at].isascii()}
    nearly = (at for each in missed if len(each) <= max(fewest, 1) for at in each)
    return numerals | {at for at in nearly if at in nowhere or not pieces[at].isascii()}


def _search(question: Question) -> Found:
    """As one question and, where that reads badly, as two."""
    found = search(question)
    best = next(iter(found.readings), None)
    reads_well = best and best.cost < PLAIN_COST and not best.draft.strained and not best.draft.doubts
    if not reads_well:
        compound = [] if unaccounted(question) else [*ratio_readings(question), *nested_readings(question)]
        found.readings = rivals([*found.readings, *compound, *aside_readings(question)])
    return found
