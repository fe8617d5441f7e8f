"""A question, with every link that each table gives its words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from local_tools.context import ToolContext
from local_tools.language.periods import Period, PeriodMention
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.columns import column_links
from local_tools.tables.linking.cuts import cuts_of
from local_tools.tables.linking.dating import Dating
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.lattice import Lattice
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.plain import plain_links, weighed
from local_tools.tables.linking.pruning import pruned, pruned_between
from local_tools.tables.linking.spelling import Speller
from local_tools.tables.linking.topics import topic_links
from local_tools.tables.linking.trades import verb_links, whole_shop_links
from local_tools.tables.linking.values import code_links, codes_in, name_links, with_their_nouns
from local_tools.tables.linking.view import Plant, View
from local_tools.tables.query import plan as p


class Question:
    """`text` is folded. `anchor` is the period of the question that this one follows up."""

    def __init__(self, text: str, plant: Plant, speller: Speller, ctx: ToolContext, anchor: Period | None = None):
        self.text, self.plant, self.ctx, self._speller, self._anchor = text, plant, ctx, speller, anchor
        self.lattice = Lattice(text)
        speller.add_likely(self.lattice)

    def link(self, *, look_up: bool = False) -> None:
        lattice, values = self.lattice, self._value_links(look_up)
        every_value = [link for links in values.values() for link in links]
        self._dating = Dating(lattice, self.plant, every_value, self.ctx, self._anchor)
        plain = plain_links(lattice, self.plant, self._dating.mentions, self.ctx.calendar)
        dated = {at for link in plain if link.period for at in range(*link.span)}
        by_view = {view: self._view_links(view, values[view], dated) for view in self.plant.views.values()}
        by_view = pruned_between(lattice, by_view)
        cuts = cuts_of(lattice, plain, [link for links in by_view.values() for link in links])
        self._by_view = {view: cuts.keep(links) for view, links in by_view.items()}
        named = [link for links in self._by_view.values() for link in links]
        self.plain_links = weighed(lattice, cuts.keep(plain), named)

    def links(self, view: View) -> list[Link]:
        return self._by_view[view]

    def mend(self, unknown: set[int]) -> bool:
        """Try harder for the words at these positions: other readings of them, and codes in very long columns."""
        before = self.lattice.senses()
        self._speller.mend(self.lattice, unknown)
        labels = (view.values(a) for view in self.plant.views.values() for a in view.of_role(Role.LABEL))
        coded = any(len(code) > 2 for _, code in codes_in(self.lattice))
        unlisted = coded and any(not values.complete for values in labels)
        if mended := unlisted or before != self.lattice.senses():
            self.link(look_up=unlisted)
        return mended

    def periods(self, *, ahead: bool = False, calendar: PlantCalendar | None = None) -> list[PeriodMention]:
        return self._dating.find(ahead=ahead, calendar=calendar)

    @cached_property
    def atoms(self) -> frozenset[str]:
        return frozenset(atom for word in self.lattice.all_words() for atom in word.atoms)

    def _value_links(self, look_up: bool) -> dict[View, list[Link]]:
        codes = codes_in(self.lattice)
        by_cell: dict[p.Expression, list[Link]] = {}
        by_view: dict[View, list[Link]] = defaultdict(list)
        for view in self.plant.views.values():
            for label in view.labels:
                if label.row not in by_cell:
                    named = name_links(self.lattice, view.values(label), label)
                    by_cell[label.row] = _cheapest([*named, *code_links(codes, view, label, look_up=look_up)])
                by_view[view] += [replace(link, attribute=label) for link in by_cell[label.row]]
        return by_view

    def _view_links(self, view: View, values: list[Link], dated: set[int]) -> list[Link]:
        lattice = self.lattice
        columns = list(column_links(lattice, view))
        found = [*topic_links(lattice, view, values + columns), *columns, *verb_links(lattice, view, values)]
        found += whole_shop_links(lattice, view, dated)
        links = pruned(lattice, view, [*values, *_cheapest(found)], dated)
        values, columns = ([link for link in links if link.kind is kind] for kind in (Kind.VALUE, Kind.COLUMN))
        return [*links, *with_their_nouns(lattice, view, values, columns)]


def _cheapest(links: Iterable[Link]) -> list[Link]:
    """One link for each span and thing, at its least cost. A column's has all that the span says of it."""
    best: dict[object, Link] = {}
    for link in sorted(links, key=lambda link: link.cost):
        key = (link.span, link.kind, link.attribute)
        first = best.setdefault(key, link)
        if first is not link and link.kind is not Kind.VALUE and link.cost < first.cost + 0.3:
            best[key] = replace(first, atoms=first.atoms | link.atoms, literal=first.literal or link.literal)
    return list(best.values())
