"""Settles what a "how many" is of: records, things that a column adds up, or kinds."""

from __future__ import annotations

from itertools import takewhile

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import with_broader
from local_tools.tables.planning.draft import ASKING_HOW_MUCH, Draft, is_column, is_kind

NOUNS = (Kind.TOPIC, Kind.LOOSE, Kind.VALUE, Kind.COLUMN, Kind.COUNTED_IN, Kind.UNIT)
# A plural of one of these is an amount, and not so many records.
AMOUNTS = frozenset({"duration", "goods", "package", "usage", "energy", "overtime", "money", "piece", "loss", "defect"})


def counted_noun(draft: Draft, cue: Link) -> Link | None:
    """The counting word after 几, or the plural that ends "how many March wheat loads"."""
    following = draft.links[draft.links.index(cue) + 1 :]
    if not draft.is_english(cue):
        return following[0] if following and following[0].start == cue.end else None
    phrase = takewhile(lambda link: link.kind in (*NOUNS, Kind.PERIOD, Kind.DISTINCT, Kind.THAT), following)
    return next((link for link in phrase if link.kind is not Kind.PERIOD and _is_plural_noun(draft, link)), None)


def _is_plural_noun(draft: Draft, link: Link) -> bool:
    return draft.is_plural(link) and not signals(draft.said(link), Kind.GRAIN)


def is_record_noun(draft: Draft, link: Link | None) -> bool:
    """Whether a noun stands for the table's rows: 批, "loads", or "complaints" in a log of complaints."""
    if not link or link.kind not in (*NOUNS, Kind.CLASSIFIER) or link.kind in (Kind.UNIT, Kind.COUNTED_IN):
        return False
    if is_column(link, Role.NUMBER):
        noun = draft.said(link).partition(" ")[0]
        counts = draft.is_event(link) or (
            noun.endswith("s") and (signals(noun, Kind.CASE) or signals(noun, Kind.EVENT))
        )
        return counts and not (link.literal and link.names_it and link.of.counts_things)
    if is_column(link, Role.LABEL):
        return draft.view.is_unique(link.of) and bool(draft.view.date)
    if draft.is_event(link) or (link.kind is Kind.TOPIC and signals(draft.said(link).rpartition(" ")[2], Kind.CASE)):
        return True
    return link.kind is Kind.TOPIC and draft.is_plural(link) and with_broader(link.atoms).isdisjoint(AMOUNTS)


def asks_for_records(draft: Draft) -> bool:
    """Whether the question plainly counts rows, whatever figures it also mentions."""
    if draft.free(Kind.UNIT) or draft.has(Kind.AVERAGE):
        return False
    for cue in draft.every(*ASKING_HOW_MUCH):
        if cue.hint or cue in draft.used or (cue.kind is Kind.AMOUNT and draft.is_english(cue)):
            continue
        if noun := counted_noun(draft, cue):
            if is_record_noun(draft, noun):
                return True
        elif draft.is_english(cue) and not draft.columns(Role.NUMBER) and _counts_what_went_before(draft, cue):
            return True
    return False


def _counts_what_went_before(draft: Draft, cue: Link) -> bool:
    """ "Complaints in May, how many", "the permit count"."""
    before = draft.before(cue, ())
    titled = before and before.kind is Kind.TOPIC and before.end == cue.start and " " not in draft.said(cue)
    return mentions_records(draft) or bool(before and titled and with_broader(before.atoms).isdisjoint(AMOUNTS))


def mentions_records(draft: Draft) -> bool:
    return any(is_record_noun(draft, link) for link in draft.links if not is_column(link, Role.NUMBER))


def name_of_records(draft: Draft) -> str:
    """The worker's own word for the rows, if it is in the language of the answer."""
    nouns = [link for link in draft.links if link.kind is not Kind.VALUE and is_record_noun(draft, link)]
    if draft.question.ctx.language == "en":
        return next((draft.said(noun) for noun in nouns if draft.is_plural(noun) and draft.is_event(noun)), "")
    counters = [link for link in (*nouns, *draft.every(Kind.TIMES)) if link.kind in (Kind.CLASSIFIER, Kind.TIMES)]
    return next((draft.said(counter)[0] for counter in counters if not draft.is_english(counter)), "")


def may_count_records(draft: Draft, asking: list[Link]) -> bool:
    """Whether "how many" is of rows, where no figure is named and it could also be of one that they hold."""
    view = draft.view
    if draft.thresholds or draft.has(Kind.OVERDUE, Kind.DISTINCT):
        return True
    nouns = [noun for cue in asking if (noun := draft.after(cue, {Kind.VALUE}))]
    if any(noun.kind is Kind.CLASSIFIER and noun.hint in ("record", "type") for noun in nouns):
        return not any(link.of.is_a("stock") for link in draft.every(Kind.COLUMN))
    if any("record" in noun.atoms or draft.is_event(noun) for noun in nouns):
        return True
    named_thing = any(link.of in view.identity for link in draft.every(Kind.VALUE))
    held = named_thing and any(attribute.is_a("stock", "quantity") for attribute in view.own)
    return not view.date and not held and any(map(view.is_unique, view.identity[:1]))


def ranks_by_records(draft: Draft, cue: Link) -> bool:
    """ "The most jams", where the table has no count of them."""
    noun = draft.after(cue, ())
    summable = [attribute for attribute in draft.view.own if attribute.additive]
    if is_kind(noun, Kind.TOPIC, Kind.VALUE, Kind.LOOSE) and (is_record_noun(draft, noun) or not draft.view.date):
        return True
    if draft.is_english(cue) and is_record_noun(draft, counted_noun(draft, cue)):
        return True
    if noun and noun.kind is Kind.VALUE and draft.is_plural(noun):
        return not any(attribute.counts_things for attribute in summable)
    return not summable and (not draft.view.date or draft.has(Kind.VALUE))


def counts_goods(draft: Draft, link: Link) -> bool:
    """ "How many tiles" is not how many kinds of tile, though the column is called Tile Code."""
    if not link.attribute or draft.has(Kind.DISTINCT) or any(other.hint == "type" for other in draft.links):
        return False
    view = draft.view
    if link.of is view.product and not link.literal and "product" not in draft.question.atoms:
        return True
    words = (word for word in draft.question.lattice.words[link.start] if word.end == link.end)
    goods = any(with_broader(word.atoms) & {"goods", "package"} for word in words)
    return goods and bool(view.date) and any(figure.counts_things for figure in view.own)
