"""Checks that a question's "it", "that one" and "the mixer" each point at one thing."""

from __future__ import annotations

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.planning.draft import ASKING_HOW_MUCH, RANKING, Draft, Misfit, is_column
from local_tools.tables.query import plan as p

NOUNS = (Kind.COLUMN, Kind.TOPIC, Kind.LOOSE)


def check_references(draft: Draft) -> None:
    if _opens_as_follow_up(draft) and not draft.has(*NOUNS, *ASKING_HOW_MUCH, Kind.WHICH):
        raise Misfit("no_measure")
    for value in draft.every(Kind.VALUE):
        if _is_that_one_of_several(draft, value):
            raise Misfit("dangling", draft.links[0])
        if _is_the_one_of_several(draft, value):
            raise Misfit("which_one", value, value.of)
    for which in draft.every(Kind.WHICH):
        if _picks_a_figure(draft, which):
            draft.charge("picks_a_figure", 1.0)
    if _is_stock_of_nothing(draft):
        raise Misfit("dangling", draft.links[0])
    if not _has_antecedent(draft):
        for link in draft.free(Kind.IT, Kind.THAT):
            if _points_at_a_thing(draft, link):
                raise Misfit("dangling", link)


def _opens_as_follow_up(draft: Draft) -> bool:
    if not draft.links or draft.has(Kind.AGAIN):
        return True
    first = draft.links[0]
    return first.kind in (Kind.AND, Kind.ONLY) or (first.kind is Kind.THAT and draft.is_english(first))  # "same for"


def _is_stock_of_nothing(draft: Draft) -> bool:
    """ "How many are left" is of one thing on the list, which has not been named."""
    levels = [link for link in draft.links if is_column(link, Role.NUMBER) and link.of.column and link.of.column.level]
    rest = (link for link in draft.links if link not in levels)
    unnamed = all(link.kind in (*ASKING_HOW_MUCH, Kind.CLASSIFIER, Kind.NOW) for link in rest)
    return bool(levels) and unnamed and not draft.view.date and not any(link.of.is_a("money") for link in levels)


def _has_antecedent(draft: Draft) -> bool:
    """An outcome such as "released" is said of a thing, and is not the thing."""
    things = [link for link in draft.every(Kind.VALUE) if not link.of.is_a("status", "result", "action")]
    return bool(things or draft.thresholds) or draft.has(*RANKING, Kind.OVERDUE)


def _points_at_a_thing(draft: Draft, link: Link) -> bool:
    following = draft.after(link, ())
    if link.kind is Kind.IT:
        return True
    if not following or (link.hint == "piece" and following.start > link.end):  # "how many of those"
        return draft.is_english(link)
    if draft.links[0].kind is Kind.AND and not draft.has(Kind.PERIOD):  # "and what did those cost"
        return True
    if link.hint or draft.has(Kind.LATEST, Kind.VALUE):
        return False
    one_record = draft.is_english(link) and draft.is_event(following) and not draft.is_plural(following)
    return one_record or following.hint in ("machine", "record") or "machine" in following.atoms


def _picks_a_figure(draft: Draft, which: Link) -> bool:
    """After 哪条 comes a thing."""
    counter, noun = draft.after(which, ()), draft.after(which, {Kind.CLASSIFIER})
    if not counter or not noun or counter.kind is not Kind.CLASSIFIER or noun.start != counter.end:
        return False
    return is_column(noun, Role.NUMBER) and signals(draft.said(which), Kind.PICK)


def _is_that_one_of_several(draft: Draft, value: Link) -> bool:
    """Whether the question opens with "that lathe", in a plant that has several."""
    that = draft.links[0]
    if that.kind is not Kind.THAT or that.hint or that in draft.used or draft.has(*RANKING, Kind.LATEST):
        return False
    singular = draft.is_english(that) or value is not draft.after(that, ())
    return value is draft.after(that, {Kind.CLASSIFIER}) and singular and _names_several_machines(draft, value)


def _is_the_one_of_several(draft: Draft, value: Link) -> bool:
    """Whether "the mixer" is asked about, in a plant that has three."""
    if not value.partial or len(draft.every(Kind.VALUE)) > 1 or draft.has(Kind.ALL, Kind.SUM, Kind.LATEST, *RANKING):
        return False
    tests = [each.condition for each in draft.filters if each.link is value]
    several = any(isinstance(test, p.OneOf) and len(test.values) > 1 and not test.negated for test in tests)
    thing = value.of.is_a("machine", "line") or not draft.view.date
    return several and thing and _is_singular(draft, value) and all(s.link is not value for s in draft.subjects)


def _is_singular(draft: Draft, value: Link) -> bool:
    pieces = draft.question.lattice.pieces
    if value.start and signals(pieces[value.start - 1], Kind.THE) and not draft.said(value).endswith("s"):
        return True
    pointed = (draft.after(that, {Kind.ONE, Kind.NUMBER}) for that in draft.free(Kind.THAT) if not that.hint)
    return any(noun and noun.kind is Kind.CLASSIFIER and noun.hint == "machine" for noun in pointed)


def _names_several_machines(draft: Draft, value: Link) -> bool:
    cell = value.of.row
    if len(value.values) != 1 or not isinstance(cell, p.Field) or not value.of.is_a("type", "name"):
        return len(value.values) > 1
    plant = draft.view.plant
    counted = p.Plan(cell.table, (p.OneOf(cell, value.values),), outputs=(p.Output("", p.Aggregate("count")),))
    return not plant.views[cell.table].date and plant.fetch(counted, 1) != [(1,)]
