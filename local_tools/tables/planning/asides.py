"""A last clause that restates the question or gives its formula: "..., just the names", "..., net over gross"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from local_tools.language.normalise import LANGUAGES
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.lattice import Span
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import name_from
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.draft import is_column
from local_tools.tables.planning.search import JOINING_COST, search_part, unaccounted, unlinked
from local_tools.tables.query import plan as p

LONGEST_RATE_NAME = 3
SMALL = (Kind.FILLER, Kind.BY, Kind.AND, Kind.ONLY, Kind.LOOSE, Kind.CLASSIFIER, Kind.WHICH, Kind.AMOUNT, Kind.IT)
DIVIDING = (Kind.THAN, Kind.PER, Kind.ABOVE, Kind.AS_SHARE, Kind.SHARE, Kind.VERSUS, Kind.ZERO, Kind.ONE, Kind.SUM)


def aside_readings(question: Question) -> Iterator[Reading]:
    size = len(question.lattice)
    for cut in sorted(question.lattice.pauses - {0, size})[-2:]:
        yield from _by_its_formula(question, cut)
        for reading in search_part(question, range(cut)):
            links = [link for link in question.plain_links + question.links(reading.draft.view) if link.start >= cut]
            if not unlinked([link for link in links if _restates(reading, link)], size) & set(range(cut, size)):
                yield replace(reading, cost=reading.cost + JOINING_COST, aside=True)


def _by_its_formula(question: Question, cut: int) -> Iterator[Reading]:
    """A rate of any name, where the clause says how to work it out: "the recovery rate, net over gross"."""
    formulas = {view: list(_formulas(question, view, cut)) for view in question.plant.views.values()}
    for start, end in _rate_names(question, cut) if any(formulas.values()) else ():

        def given(view: View, start: int = start, end: int = end) -> list[list[Link]]:
            return [[replace(formula, start=start, end=end)] for formula in formulas[view]]

        for reading in search_part(question, set(range(cut)) - set(range(start, end)), given):
            yield replace(reading, cost=reading.cost + JOINING_COST, aside=True)


def _formulas(question: Question, view: View, cut: int) -> Iterator[Link]:
    size = len(question.lattice)
    plain = [link for link in question.plain_links if link.start >= cut]
    amounts = [link for link in question.links(view) if link.start >= cut and is_column(link, Role.NUMBER)]
    small = [link for link in plain if link.kind in (*SMALL, Kind.SUM, Kind.UNIT)]
    for over in (link for link in plain if link.kind in (Kind.PER, Kind.THAN) and link.start > cut):
        for top, bottom in permutations((link for link in amounts if link.of.additive and link.of.column), 2):
            whole = not unlinked([top, over, bottom, *small], size) & set(range(cut, size))
            if whole and top.end <= over.start and over.end <= bottom.start and top.of.row != bottom.of.row:
                yield _quotient(top, bottom)


def _quotient(top: Link, bottom: Link) -> Link:
    above, below = top.of, bottom.of
    labels = {language: f"{above.label(language)} ÷ {below.label(language)}" for language in LANGUAGES}
    row, total = p.Arithmetic(above.row, "/", below.row), p.ratio_of_sums(above.row, below.row)
    unit = "%" if above.unit == below.unit else None
    rate = Attribute((name_from("rate"),), Role.NUMBER, row, total, unit, labels=labels)
    unsaid = sum(link.of.unsaid(link.atoms) or 0 for link in (top, bottom))
    return Link(0, 0, Kind.COLUMN, top.cost + bottom.cost + unsaid, attribute=rate, atoms=frozenset({"rate"}))


def _rate_names(question: Question, cut: int) -> set[Span]:
    """A word for a rate, with any unknown word just before it."""
    unknown, names = unaccounted(question), set()
    for word in question.lattice.all_words():
        if "rate" in word.atoms and word.end <= cut:
            start = word.start
            while start - 1 in unknown and word.start - start < LONGEST_RATE_NAME:
                start -= 1
            names.add((start, word.end))
    rates = (link for view in question.plant.views.values() for link in question.links(view) if "rate" in link.atoms)
    return names | {link.span for link in rates if link.end <= cut and link.kind is Kind.COLUMN}


def _restates(reading: Reading, link: Link) -> bool:
    shown = tuple(column for plan in reading.query.plans for column in plan.columns)
    functions = {total.function for total in p.walk(shown, p.Aggregate)}
    if link.kind is Kind.COLUMN:
        return bool(link.of.column) and set(p.walk(link.of.row, p.Field)) <= set(p.walk(shown, p.Field))
    if link.kind is Kind.UNIT:
        return any(column.unit == unit.symbol for column in shown for unit in link.units)
    if link.kind in DIVIDING and any(part.operator == "/" for part in p.walk(shown, p.Arithmetic)):
        return True
    if link.kind in (Kind.GAP, Kind.CHANGE, Kind.MORE, Kind.FEWER):
        return reading.query.combine == ("gap" if link.kind is Kind.GAP else "minus")
    if link.kind is Kind.GRAIN:
        return any(bucket.grain == link.hint for bucket in p.walk(shown, p.Bucket)) or reading.draft.has(Kind.LATEST)
    implied = {Kind.SUM: "sum", Kind.AVERAGE: "avg", Kind.COUNT_OF: "count", Kind.TIMES: "count"}.get(link.kind)
    return implied in functions or (link.kind in SMALL and not link.hint and link.atoms <= {"name", "code", "record"})
