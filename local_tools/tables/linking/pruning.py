"""Settles, within one table, which links give way where a word has several."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import NO_LINKS, Kind, signals
from local_tools.tables.linking.lattice import Lattice, Span
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.view import View, squashed

SELDOM_COLUMNS = (Kind.CLASSIFIER, Kind.TIMES, Kind.NONE, Kind.COUNT_OF, Kind.AMOUNT, Kind.EACH, Kind.BY)
# These are what a table is about even where they also shape a question, as "break down" does.
SUBJECTS = frozenset({"downtime", "fault", "output", "stock"})


def pruned(lattice: Lattice, view: View, links: Sequence[Link], dated: set[int]) -> list[Link]:
    """`dated` holds the positions of the question's periods."""
    values, topics, columns = (
        [link for link in links if link.kind is k] for k in (Kind.VALUE, Kind.TOPIC, Kind.COLUMN)
    )
    others = [link for link in links if link.kind not in (Kind.VALUE, Kind.TOPIC, Kind.COLUMN)]
    topics = [topic for topic in topics if topic.start not in dated and not _is_spoken_for(lattice, topic)]
    columns = _columns(lattice, view, columns, topics)
    dates = _spans(link for link in columns if link.of.role is Role.DATE and link.literal and link.names_it)
    # "Opened" is the date in Date Opened before it is the status Open.
    values = [
        link
        for link in _values(lattice, values, topics)
        if link.span not in dates or squashed(link.values[0]) == squashed(lattice.said(*link.span))
    ]
    goods = _spans(link for link in columns if link.of is view.product and not link.literal)
    figures = _spans(
        link for link in columns if link.of.role is Role.NUMBER and link.of.column and link.literal and link.names_it
    )
    values = [
        link
        for link in values
        if not link.partial or not (link.span in figures or (link.span in goods and not link.literal))
    ]
    return [*values, *_topics(lattice, view, topics, values, columns), *columns, *others]


def _spans(links: Iterable[Link]) -> set[Span]:
    return {link.span for link in links}


def _is_spoken_for(lattice: Lattice, topic: Link) -> bool:
    """A unit or a shaping word means that, even where a title holds it too."""
    shaping = {span for span, (kind, _) in lattice.cues if kind not in (Kind.FILLER, *NO_LINKS)}
    units = {span for span, units in lattice.units if units[0].dimension in ("time", "mass", "count")}
    return topic.span in shaping | units and not topic.atoms & SUBJECTS


def _columns(lattice: Lattice, view: View, columns: list[Link], topics: list[Link]) -> list[Link]:
    costs = {(link.span, link.of): link.cost for link in columns}
    # In a list of documents, "documents" are its rows, and not its Document ID or Document Type.
    keys = _spans(link for link in columns if link.of.role is Role.LABEL and view.is_unique(link.of))
    rows = keys & _spans(topic for topic in topics if topic.literal)
    spelt_keys = keys & _spans(link for link in columns if link.literal and link.of.role is Role.LABEL)
    shaping = lattice.spans_of(*SELDOM_COLUMNS)
    # A word that names one figure outright is not also a kind of word for another, or part of a label's name.
    outright = {
        link.span: link for link in columns if link.of.role is Role.NUMBER and link.names_it and link.cost < 0.3
    }
    kept = []
    for link in columns:
        if (named := outright.get(link.span)) and link is not named:
            by_kind = link.of.role is Role.NUMBER and link.of.column and not link.atoms & named.atoms and link.names_it
            if by_kind or (link.of.is_a("code") and link.of.role is Role.LABEL):
                continue
        denying = (
            lattice.pieces[link.start].isascii()
            and signals(lattice.pieces[link.start], Kind.NONE)
            and not link.of.names[0].letters.startswith(lattice.pieces[link.start])
        )
        denying |= not link.literal and any(
            link.start <= a and b <= link.end and not lattice.pieces[a].isascii() and "code" in link.of.concepts
            for a, b in lattice.spans_of(Kind.ZERO, Kind.NONE)
        )
        denying |= link.of.role is Role.NUMBER and not (link.literal and link.names_it) and link.span in spelt_keys
        # 单号 is the record's own number, whatever other codes the table has.
        denying |= link.atoms == {"code"} and not view.is_unique(link.of) and link.span in keys
        denying |= "electricity" in link.atoms and not link.literal and not link.of.is_a("electricity")
        small = denying or (
            link.end - link.start == 1
            and (link.start in lattice.glue or signals(lattice.pieces[link.start], Kind.NONE))
        )
        # "Machine" is this table's own column before it is the master list's Machine Name.
        key = view.key_to(link.of) if link.of.is_a("name") else None
        outranked = key and costs.get((link.span, key), link.cost + 1) <= link.cost + 0.05
        if not small and not outranked and not (link.span in rows and link.of.role is Role.LABEL):
            # 几种 counts kinds of what was named, and is not about a column that happens to be called 类别.
            by_chance = link.span in shaping and not link.literal and not link.of.is_a("batch", "machine")
            kept.append(replace(link, cost=link.cost + 0.45) if by_chance else link)
    return kept


def _values(lattice: Lattice, values: list[Link], topics: list[Link]) -> list[Link]:
    """A word of the title is not taken for a value that is only like it."""
    units = {span for span, _ in lattice.units}
    titled = _spans(topic for topic in topics if topic.literal)
    spoken_of = {at for topic in topics for at in range(*topic.span)}
    kept = []
    for link in values:
        counting_word = link.of.is_a("uom") and not link.of.is_a("department", "machine") and link.span not in units
        like_the_title = link.span in titled or (link.partial and spoken_of.issuperset(range(*link.span)))
        if not counting_word and (link.literal or not like_the_title):
            # "Service" in a maintenance plan is the work, and not the master list's area called Services.
            upkeep = link.of.joined and any(
                topic.span == link.span and "maintenance" in topic.atoms for topic in topics
            )
            kept.append(replace(link, cost=link.cost + 0.9) if upkeep else link)
    return kept


def _topics(lattice: Lattice, view: View, topics: list[Link], values: list[Link], columns: list[Link]) -> list[Link]:
    """A word that names a value or a column is not passed over because a title holds it too."""
    named = [link for link in columns if link.of.role is not Role.DATE and link.names_it]
    figures = (link for link in named if link.literal and link.of.role is Role.NUMBER)
    taken = _spans(figures) | _spans(
        link for link in values if link.literal and link.is_whole_name and not link.of.joined
    )
    if view.date:
        marked = {end for _, end in lattice.spans_of(Kind.WHICH, Kind.EACH, Kind.BY)}
        marked |= {end for start, end in lattice.spans_of(Kind.CLASSIFIER) if start in marked}
        taken |= _spans(link for link in columns if link.of.role in (Role.LABEL, Role.KINDS) and link.start in marked)
    else:
        # "Calibration" says which of several due dates is meant.
        dates = [link.span for link in columns if link.of.role is Role.DATE and not link.of.joined]
        several = sum(attribute.role is Role.DATE for attribute in view.own) > 1
        taken |= {span for span in dates if several and dates.count(span) == 1}
    likelier = _spans(
        link for link in named if link.of.role is Role.NUMBER or not link.of.is_a("fault", "defect", "reason")
    )
    return [replace(t, cost=t.cost + 0.3) if t.span in likelier else t for t in topics if t.span not in taken]
