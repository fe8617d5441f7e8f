"""Says what stands in the way of an answer, and what the tables do hold."""

from __future__ import annotations

from itertools import groupby

from local_tools.answer import Answer, Choice, Status
from local_tools.language.normalise import fold
from local_tools.proposal import Proposal
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.names import name_of
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning.draft import Misfit
from local_tools.tables.planning.safeguards import operation_word
from local_tools.tables.planning.search import unaccounted
from local_tools.tables.planning.understand import Understood
from local_tools.tables.saying.words import PHRASES, Words

ASKING_BACK = frozenset(
    {"vague", "which_one", "no_anchor", "shifts_unknown", "dangling", "needs_period", "operations", "no_measure"}
)
# What only a table answers; a manual can hold the same nouns.
OF_TABLES = frozenset({Kind.PERIOD, Kind.SUM, Kind.AVERAGE, Kind.TREND, Kind.VERSUS, Kind.OVERDUE})
MOST_CHOICES = 8


def withheld(question: Question) -> Proposal | None:
    """A question that names a column which is not released, whatever else might be made of it."""
    words = Words(question.plant.catalogue, question.ctx.language)
    columns = (column for table in words.catalogue.tables for column in table.columns if column.withheld)
    for column in columns:
        if name_of(column.name).unsaid(question.atoms) < 0.1:
            return Proposal(Answer(status=Status.NOT_FOUND, text=words.say("withheld", column=column.name)), 0.7)
    return None


def refuse(understood: Understood) -> Proposal | None:
    """None where the question says nothing of any table."""
    question = understood.question
    words = Words(question.plant.catalogue, question.ctx.language)
    views = [view for view in question.plant.views.values() if _evidence(question, view)]
    if not views:
        return None
    missed = {view: unaccounted(question, view) for view in views}
    view = min(
        views,
        key=lambda view: (len(missed[view]) - 2 * _names_a_figure(question, view), -len(_evidence(question, view))),
    )
    told = [
        (cost, where, misfit) for cost, where, misfit in understood.found.misfits if misfit.reason and where in views
    ]
    cheapest = min((cost for cost, _, _ in understood.found.misfits), default=0)
    if told and (best := min(told, key=lambda entry: entry[0] - (entry[2].reason != "no_measure")))[0] <= cheapest + 1:
        view, answer = best[1], _misfit(words, question, best[1], best[2])
    elif missed[view]:
        answer = _unknown(words, question, view, missed[view])
    else:
        answer = Answer(status=Status.CLARIFY, text=_with_columns(words, words.say("not_understood"), view))
    linked = len(_evidence(question, view))
    share = linked / (linked + len(missed[view]))
    tabular = any(link.kind in OF_TABLES for link in question.plain_links)
    fit = 0.5 + 0.5 * share if tabular else 0.7 * share
    return Proposal(answer, fit, unknown=tuple(_stretches(question, unaccounted(question) or missed[view])))


def _evidence(question: Question, view: View) -> set[int]:
    """The positions that speak of this table."""
    links = (link for link in question.links(view) if link.cost < 0.8 and not link.weak)
    return {at for link in links for at in range(link.start, link.end)}


def _names_a_figure(question: Question, view: View) -> bool:
    return any(
        link.kind is Kind.COLUMN and link.of.role is Role.NUMBER and link.names_it for link in question.links(view)
    )


def _stretches(question: Question, positions: set[int]) -> list[str]:
    runs = (list(run) for _, run in groupby(enumerate(sorted(positions)), lambda pair: pair[1] - pair[0]))
    return [question.lattice.said(run[0][1], run[-1][1] + 1) for run in runs]


def _with_columns(words: Words, text: str, view: View) -> str:
    columns = words.listed((attribute.label(words.language) for attribute in view.own), most=10)
    return words.say("space").join((text, words.say("has_columns", table=view.table.name, columns=columns)))


def _unknown(words: Words, question: Question, view: View, missed: set[int]) -> Answer:
    if len(missed) == 1 and (named := _no_such_value(words, question, view, min(missed), min(missed) + 1)):
        return named
    nowhere = unaccounted(question)
    said = words.listed(
        words.say("quoted", words=stretch) for stretch in dict.fromkeys(_stretches(question, nowhere or missed))
    )
    text = words.say("unknown" if nowhere else "elsewhere", words=said, table=view.table.name)
    return Answer(status=Status.NOT_FOUND, text=_with_columns(words, text, view))


def _no_such_value(words: Words, question: Question, view: View, start: int, end: int) -> Answer | None:
    """A number or letter beside a column's word, or beside most of a value: "line 7", "6208 bearing"."""
    said = question.lattice.said(start, end)
    numbered = any(span == (start, end) for span, _ in question.lattice.numbers)
    beside = [
        link
        for link in question.links(view)
        if link.attribute and link.of.role is Role.LABEL and (link.end == start or end <= link.start <= end + 1)
    ]
    if not beside or not (numbered or (said.isascii() and len(said) == 1)):
        return None
    link = min(beside, key=lambda link: (not link.partial, link.cost))
    values = list(link.values if link.partial else view.values(link.of).named)
    first, last = question.lattice.characters(min(start, link.start), max(end, link.end))
    missing = words.say("no_such", words=words.say("quoted", words=question.text[first:last]), table=view.table.name)
    ordered = sorted(map(str, values), key=lambda value: (len(value), value))
    existing = words.say("has_values", column=link.of.label(words.language), values=words.listed(ordered, most=12))
    existing = existing if ordered else ""
    choices = (
        Choice(label=value, ask=f"{question.text[:first]} {value} {question.text[last:]}".strip())
        for value in ordered[:MOST_CHOICES]
    )
    return Answer(status=Status.NOT_FOUND, text=words.say("space").join((missing, existing)), choices=tuple(choices))


def _misfit(words: Words, question: Question, view: View, misfit: Misfit) -> Answer:
    link, reason = misfit.link, misfit.reason
    said = question.lattice.said(link.start, link.end) if link and link.end > link.start else ""
    if reason == "stray_number" and link:
        return _no_such_value(words, question, view, link.start, link.end) or _unknown(
            words, question, view, set(range(link.start, link.end))
        )
    column = misfit.attribute.label(words.language) if misfit.attribute else ""
    key = reason if reason in PHRASES else "no_measure"
    text = words.say(key, table=view.table.name, words=words.say("quoted", words=said), column=column)
    choices: list[Choice] = []
    if key == "no_measure":
        text = _with_columns(words, text, view)
    elif key == "which_one" and link:
        text = words.say("space").join((text, words.listed(link.values)))
        choices = [
            Choice(label=str(value), ask=question.text.replace(said, str(value)))
            for value in link.values[:MOST_CHOICES]
        ]
    elif key == "operations" and misfit.attribute:
        choices = _operations(words, question, view, misfit.attribute)
    elif key in ("vague", "no_anchor"):
        choices = [
            Choice(label=period, ask=question.text.replace(said, period)) for period in words.say("periods").split(", ")
        ]
    return Answer(status=Status.CLARIFY if key in ASKING_BACK else Status.NOT_FOUND, text=text, choices=tuple(choices))


def _operations(words: Words, question: Question, view: View, operation: Attribute) -> list[Choice]:
    whole = words.say("rolled" if "rate" in question.atoms else "all_operations")
    options = [*map(str, view.values(operation).named[:MOST_CHOICES]), whole]
    remembered = operation_word(view, operation)
    return [
        Choice(label=option, ask=f"{question.text} , {option}", teaches=(remembered, fold(option)))
        for option in options
    ]
