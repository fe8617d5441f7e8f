"""Checks that a query has the form its question asks for: a figure for "how many", a thing for "which"."""

from __future__ import annotations

from itertools import pairwise

from local_tools.language.wordfiles import read_words
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.planning.counting import counted_noun
from local_tools.tables.planning.draft import Draft, Misfit, is_column, is_kind
from local_tools.tables.query import plan as p

FIRMS = ("supplier", "customer", "maker", "name")
THINGS = ("product", "material", "spare", "machine", "name", "goods", "piece")


def check_form(draft: Draft, query: p.Query) -> None:
    plan = query.plans[0]
    totalled = any(p.walk(plan.outputs, p.Aggregate))
    if _asks_which(draft) and len(query.plans) == 1 and totalled and not plan.keys:
        raise Misfit
    if draft.has(Kind.COUNT_OF) and not totalled and not _shows_a_number(draft, plan):
        raise Misfit
    _check_counting_words(draft, plan)
    _check_what_is_counted(draft, plan)
    if _passes_over_a_number(draft):
        draft.doubt("number_passed_over")
    if draft.view.date and totalled and not plan.across and _has_unasked_groups(draft, plan):
        draft.charge("groups_unasked", 0.3)


def _passes_over_a_number(draft: Draft) -> bool:
    """ "Too" is filler at the end, but "furnace too in June" is furnace 2."""
    pieces, misheard = draft.question.lattice.pieces, read_words("en/grammar")["patterns"]["misheard"]
    return any(
        first.end < second.start and pieces[first.end] in misheard and first.kind is not Kind.VALUE
        for first, second in pairwise(draft.links)
    )


def _asks_which(draft: Draft) -> bool:
    """An English "which" asks only at the start; further on it is a relative pronoun."""
    picks = (link for link in draft.links if link.kind is Kind.WHICH and signals(draft.said(link), Kind.PICK))
    asking = (link for link in picks if not link.start or not draft.said(link).isascii())
    return any(draft.after(link, ()) or len(draft.said(link)) > 1 for link in asking)


def _check_counting_words(draft: Draft, plan: p.Plan) -> None:
    """多少批 is not answered in hours, nor 哪家 with something that is no firm."""
    shown = [attribute for cell in p.walk(plan.columns, p.Field) if (attribute := draft.view.at(cell))]
    for cue in (link for link in draft.links if link.kind in (Kind.AMOUNT, Kind.COUNT_OF, Kind.WHICH)):
        word = draft.after(cue, ())
        noun = draft.after(cue, {Kind.VALUE})
        if cue.kind is Kind.COUNT_OF and noun and is_column(noun, Role.NUMBER) and not draft.has(Kind.UNIT):
            unit = noun.of.measured_in
            sized = unit and unit.dimension in ("length", "mass", "area", "volume") and noun.of in draft.measures
            if sized and not noun.names_it:
                draft.charge("counts_a_size", 0.3)
        if not word or word.kind is not Kind.CLASSIFIER:
            continue
        if cue.kind is not Kind.WHICH:
            timed = any(measure.is_a("duration", "money", "energy") for measure in draft.measures)
            if timed and not cue.hint and not draft.has(Kind.UNIT) and not draft.thresholds:
                raise Misfit
        else:
            no_firm = word.hint == "supplier" and not any(a.role is Role.LABEL and a.is_a(*FIRMS) for a in shown)
            no_thing = is_kind(draft.after(word, ()), Kind.LOOSE) and not any(a.is_a(*THINGS) for a in shown)
            if no_firm or no_thing:
                draft.charge("not_the_thing_asked_for", 0.3)


def _check_what_is_counted(draft: Draft, plan: p.Plan) -> None:
    """ "How many rafters" is not their weight, nor 多少箱 a number of pairs."""
    for cue in draft.every(Kind.AMOUNT, Kind.COUNT_OF) if len(draft.measures) == 1 and not plan.places else ():
        measure, noun = draft.measures[0], counted_noun(draft, cue)
        if not noun or cue.hint or noun.kind not in (Kind.CLASSIFIER, Kind.VALUE, Kind.TOPIC) or draft.has(Kind.UNIT):
            continue
        if draft.view.date and not measure.counts_things and (cue.kind is Kind.COUNT_OF or not draft.is_english(cue)):
            draft.charge("counts_a_measurement", 0.8)
        elif noun.hint == "package" and measure.unit and draft.said(noun) not in measure.unit + draft.label(measure):
            draft.charge("counted_in_another_unit", 0.8)


def _shows_a_number(draft: Draft, plan: p.Plan) -> bool:
    shown = (draft.view.at(cell) for cell in p.walk(plan.columns, p.Field))
    return any(attribute and attribute.role is Role.NUMBER for attribute in shown)


def _has_unasked_groups(draft: Draft, plan: p.Plan) -> bool:
    """A column that is merely mentioned does not split a figure that is already split, or asked for as one."""
    keyed = [subject for subject in draft.subjects if any(key.of == subject.of for key in plan.keys)]
    bare = [subject for subject in keyed if subject.role == "bare"]
    if plan.places or plan.having or not bare:
        return False
    return len(bare) < len(keyed) or draft.has(Kind.COUNT_OF, Kind.AMOUNT, Kind.SHARE, Kind.AS_SHARE)
