"""What it costs to take a question's words for the columns, or for the small words, that a reading takes them for."""

from __future__ import annotations

from collections.abc import Sequence

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.view import View
from local_tools.tables.planning.draft import ASKING_HOW_MUCH, RANKING, Draft, Misfit, is_column, is_kind

UNSAID_COST = 1.3
GUESSED_COST = 1.65
LENT = {Kind.LATEST: "previous", Kind.NEXT: "next", Kind.SHARE: "rate", Kind.AS_SHARE: "rate", Kind.OVERDUE: "next"}
AMOUNTS = ("count", "mass", "length", "area", "volume")
LOOSE_HEADERS = frozenset({"code", "name", "product", "type", "loss", "cost"})


def lent_atoms(links: Sequence[Link]) -> frozenset[str]:
    """What shaping words add to a column's name: "when" says "date", and "4%" says "rate"."""
    atoms = {link.hint or "" for link in links} | {LENT.get(link.kind, "") for link in links}
    atoms |= {"rate" for link in links if link.number and link.number.percent}
    if any(link.kind in (Kind.AND, Kind.SUM, Kind.VERSUS) for link in links):
        # "Burnt and broken rejects" says "rejects" of both.
        atoms |= {atom for link in links if link.kind is Kind.COLUMN for atom in link.atoms & {"defect", "scrap"}}
    return frozenset(atoms | {"@" + unit.symbol for link in links for unit in link.units})


def naming_cost(view: View, attribute: Attribute, said: frozenset[str], lent: frozenset[str]) -> float | None:
    """The more of a name goes unsaid the more it costs, though less where the table's title says it."""
    if not attribute.needs <= said | lent:
        return None
    said |= lent | {attribute.reach[atom][0] for atom in lent if atom in attribute.reach}
    unsaid = attribute.unsaid(said)
    if unsaid is None:
        return None
    untitled = attribute.unsaid(said | view.titles - {"rate"}) if attribute.column else None
    return attribute.cost + UNSAID_COST * (0.4 * unsaid + 0.6 * (unsaid if untitled is None else untitled))


def weigh_words(draft: Draft) -> None:
    lent, columns = lent_atoms(draft.links), draft.free(Kind.COLUMN)
    for attribute in dict.fromkeys(link.of for link in columns):
        _weigh_column(draft, attribute, [link for link in columns if link.of is attribute], lent)
    _weigh_names_passed_over(draft)
    for cue in draft.free(Kind.COUNT_OF):
        if cue.start and _may_mean_codes(draft, cue) and not draft.has(Kind.EACH, Kind.BY, Kind.TREND):
            draft.charge("numbers_as_count", 1.2)  # "ticket numbers" are more often wanted than counted
    if any(link.cost > GUESSED_COST and not link.literal for link in draft.every(Kind.COLUMN, Kind.TOPIC)):
        draft.doubt("guessed_twice")  # a word taken for a slip, and then for a synonym of a header
    draft.cost += sum(link.of.cost for link in draft.free(Kind.VALUE))


def _weigh_column(draft: Draft, attribute: Attribute, links: list[Link], lent: frozenset[str]) -> None:
    """A column's words count together, wherever in the question they stand."""
    own = frozenset().union(*(link.atoms for link in links))
    cost = naming_cost(draft.view, attribute, own, lent)
    if cost is None:
        raise Misfit
    draft.cost += cost
    if all(atom[0] != "=" for atom in own):
        draft.charge("synonym", 0.1)
    if attribute.role is Role.NUMBER:
        _weigh_figure(draft, attribute, links, own, lent)
        return
    if attribute.role is Role.TIME and not _speaks_of_clock(draft, own, lent):
        raise Misfit
    if attribute.role is Role.DATE:
        measured = is_kind(draft.after(links[-1]), Kind.MOST, Kind.LEAST, Kind.AMOUNT)
        if measured and "duration" in draft.question.atoms:
            raise Misfit
        if attribute is draft.view.date and "date" not in own | lent:
            draft.charge("date_by_its_verb", 0.5)
    if own <= draft.view.titles:
        # In a downtime log, "downtime" is seldom short for "Downtime Reason".
        draft.cost += 2 * min(name.unsaid(own) for name in attribute.names)


def _weigh_figure(
    draft: Draft, attribute: Attribute, links: list[Link], own: frozenset[str], lent: frozenset[str]
) -> None:
    if "rate" in attribute.needs and (own == {"rate"} or ("rate" not in own and len(links) > 1)):
        raise Misfit  # a rate of nothing, or the part and the whole of a share
    if "run" in draft.question.atoms and own == {"output"} and not draft.has(*ASKING_HOW_MUCH):
        draft.charge("running_as_output", 0.4)  # "what was it running" asks for the product
    if "rate" in own and attribute.measured_in and attribute.measured_in.dimension in AMOUNTS:
        draft.charge("rate_as_amount", 0.8)
        if "=rate" not in own:
            draft.doubt("rate_as_amount")
    if _lacks_its_measure(draft, attribute, own | lent):
        draft.doubt("measure_unsaid")


def _speaks_of_clock(draft: Draft, own: frozenset[str], lent: frozenset[str]) -> bool:
    return bool(own & {"start", "end", "duration", "date"}) or "time" in lent or draft.has(Kind.CLOCK)


def _lacks_its_measure(draft: Draft, attribute: Attribute, said: frozenset[str]) -> bool:
    """ "Oil" alone does not ask for the oil's temperature."""
    measured = attribute.concepts & {"temperature", "pressure", "speed", "weight", "price"}
    if "price" in measured and said & {"money", "cost", "=cost"}:
        return False
    measured |= attribute.concepts & {"loss"} if attribute.is_a("goods", "material") else set()
    told = draft.has(Kind.UNIT) or said & measured or "reading" in draft.atoms(Kind.LOOSE, Kind.TOPIC)
    return bool(measured) and not told and all(name.unsaid(said) > 0.3 for name in attribute.names)


def _may_mean_codes(draft: Draft, cue: Link) -> bool:
    return any("code" in word.atoms for word in draft.question.lattice.words[cue.start] if word.end == cue.end)


def _weigh_names_passed_over(draft: Draft) -> None:
    """A word that is a name in this table is less likely to be meant as a small word."""
    named = draft.question.links(draft.view)
    for link in draft.free(*RANKING, Kind.UNUSUAL, Kind.LOOSE, Kind.COUNTED_IN, Kind.CLASSIFIER, Kind.TIMES):
        others = [other for other in named if other.start == link.start and other.end == link.end]
        header = any(other.kind is Kind.COLUMN and other.literal for other in others)
        figures = [other for other in others if is_column(other, Role.NUMBER)]
        if link.kind in RANKING and any(o.kind is Kind.VALUE and o.literal and o.is_whole_name for o in others):
            draft.charge("value_as_superlative", 0.7)
        if link.kind is Kind.UNUSUAL and any(
            other.kind in (Kind.VALUE, Kind.TOPIC) and other.literal for other in others
        ):
            draft.charge("name_as_analysis", 1.0)
        if link.kind in (Kind.MOST, Kind.LEAST) and header:
            draft.charge("header_as_superlative", 0.3)
        if link.kind in (Kind.MOST, Kind.LEAST) and any(o.atoms & {"minimum", "maximum"} for o in figures):
            draft.charge("limit_as_superlative", 0.45)
        if link.kind is Kind.LOOSE and not link.start and link.span in draft.question.lattice.spans_of(Kind.LISTING):
            raise Misfit  # "list" asks
        if link.kind is Kind.LOOSE and header and link.atoms & LOOSE_HEADERS:
            draft.charge("header_as_loose", 0.5)
        # In 用了多少张板 the boards are a figure of their own, where a column has them.
        if link.kind is Kind.COUNTED_IN and figures:
            draft.charge("figure_as_unit", 0.6)
        if link.kind in (Kind.CLASSIFIER, Kind.TIMES) and any(o.literal and o.names_it for o in figures):
            draft.charge("figure_as_counting_word", 0.6)
