"""A question, with every link that each table gives its words."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cached_property

from local_tools.context import ToolContext
from local_tools.language.periods import Period, PeriodMention, find_periods, unit_at
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.language.wordfiles import read_words
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.columns import (
    column_links,
    loose_links,
    topic_links,
    verb_links,
    without_needless_stand_ins,
)
from local_tools.tables.linking.cuts import Cuts
from local_tools.tables.linking.grammar import NO_LINKS, Kind, signals
from local_tools.tables.linking.lattice import Lattice, Span
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.pruning import pruned
from local_tools.tables.linking.spelling import Speller
from local_tools.tables.linking.values import code_links, codes_in, name_links
from local_tools.tables.linking.view import Plant, View
from local_tools.tables.query import plan as p

QUOTED = re.compile(r"""(?<![a-z])'([^']{1,80})'(?![a-z])|"([^"]{1,80})"|「([^」]{1,80})」""")
ASKING = (Kind.WHICH, Kind.AMOUNT, Kind.COUNT_OF)
# Beside these, the word is no more likely to matter than to be filler.
SLIGHT_SENSES = (Kind.FILLER, Kind.LOOSE, Kind.UNIT, Kind.CLASSIFIER, Kind.THAT, Kind.ONE, Kind.NUMBER)


class Question:
    """`text` is folded. `anchor` is the period of the question that this one follows up."""

    def __init__(self, text: str, plant: Plant, speller: Speller, ctx: ToolContext, anchor: Period | None = None):
        self.text, self.plant, self.ctx, self._speller, self._anchor = text, plant, ctx, speller, anchor
        self.lattice = Lattice(text)
        speller.join_letters(self.lattice)

    def link(self, *, look_up: bool = False) -> None:
        values = self._value_links(look_up)
        every_value = [link for links in values.values() for link in links]
        self._dated_text = self._with_days_marked(every_value)
        self._coded = self._numbered_names(every_value)
        plain = self._plain_links()
        dated = {at for link in plain if link.period for at in range(link.start, link.end)}
        by_view = {view: self._view_links(view, values[view], dated) for view in self.plant.views.values()}
        by_view = without_needless_stand_ins(self.lattice, by_view)
        named = [link for links in by_view.values() for link in links]
        cuts = self._cuts(plain, named)
        self.plain_links = _with_filler_weighed(self.lattice, cuts.keep(plain), cuts.keep(named))
        self._by_view = {view: cuts.keep(links) for view, links in by_view.items()}

    def links(self, view: View) -> list[Link]:
        return self._by_view[view]

    def mend(self, unknown: set[int]) -> bool:
        """Try harder for the words at these positions: slips of spelling, and codes in very long columns."""
        before = len(self.lattice.cues), len(list(self.lattice.all_words()))
        self._speller.mend(self.lattice, unknown)
        labels = (view.values(a) for view in self.plant.views.values() for a in view.of_role(Role.LABEL))
        unlisted = bool(codes_in(self.lattice)) and any(not values.complete for values in labels)
        if mended := unlisted or before != (len(self.lattice.cues), len(list(self.lattice.all_words()))):
            self.link(look_up=unlisted)
        return mended

    def periods(self, *, ahead: bool = False, calendar: PlantCalendar | None = None) -> list[PeriodMention]:
        calendar = calendar or self.ctx.calendar
        return find_periods(
            self._dated_text, self.ctx.now, calendar, ahead=ahead, anchor=self._anchor, blocked=self._coded
        )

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

    def _with_days_marked(self, values: list[Link]) -> str:
        """八号 before a noun is usually a machine, but before one of the plant's own names it is a day."""
        starts = {self.lattice.characters(link.start, link.end)[0] for link in values if link.is_whole_name}
        inside = {
            at for link in values if link.is_whole_name for at in range(*self.lattice.characters(link.start, link.end))
        }
        pattern, day = read_words("zh/grammar")["patterns"]["numbered_day"]
        text = re.sub(pattern, lambda m: day if m.end() in starts and m.start() not in inside else m[0], self.text)
        for span, _ in self.lattice.clocks:
            start, end = self.lattice.characters(*span)
            text = text[:start] + "|" * (end - start) + text[end:]
        return text

    def _numbered_names(self, values: Iterable[Link]) -> list[Span]:
        """Where a name holds a number, which is then no date: "line 2 March"."""
        numbered = (link for link in values if link.is_whole_name and any(atom[0] == "#" for atom in link.atoms))
        spans = {self.lattice.characters(link.start, link.end) for link in numbered}
        free = find_periods(self._dated_text, self.ctx.now, self.ctx.calendar, anchor=self._anchor) if spans else []
        verbs = [
            w
            for w in self.lattice.all_words()
            if w.end - w.start > 1
            and signals(self.lattice.pieces[w.end - 1], Kind.TO)
            and self.lattice.pieces[w.start].isascii()
            and w.atoms == ("usage",)
        ]
        # Nor is the end of "go through" the start of a period.
        blocked = [self.lattice.characters(word.start, word.end) for word in verbs]
        return blocked + [
            (start, end) for start, end in spans if not any(m.start <= start and end <= m.end for m in free)
        ]

    def _plain_links(self) -> list[Link]:
        """What words mean whatever the table."""
        lattice = self.lattice
        shaping = ((span, kind, hint) for span, (kind, hint) in lattice.cues if kind not in NO_LINKS)
        links = [Link(*span, kind, 0.05 if kind is Kind.FILLER else 0.04, hint) for span, kind, hint in shaping]
        links += [Link(*span, Kind.NUMBER, 0.1, number=number) for span, number in lattice.numbers]
        picked = {end for _, end in lattice.spans_of(Kind.PICK)}
        links += [Link(*span, Kind.UNIT, 0.1, units=units) for span, units in lattice.units if span[0] not in picked]
        links += [Link(*lattice.span(*found.span()), Kind.QUOTE, 1.0) for found in QUOTED.finditer(self.text)]
        links += [Link(*span, Kind.CLOCK, 0.05, values=(time,)) for span, time in lattice.clocks]
        links += loose_links(lattice, self.plant)
        periods = [Link(*lattice.span(m.start, m.end), Kind.PERIOD, 0.02, period=m) for m in self.periods()]
        ranks = [link.end for link in links if link.kind in (Kind.MOST, Kind.LEAST, Kind.BEST, Kind.WORST)]
        # In 最多的那天 the day is what the superlative picks, and not one spoken of earlier.
        periods = [
            link
            for link in periods
            if not (
                signals(lattice.pieces[link.start], Kind.THAT)
                and any(0 <= link.start - end <= 1 for end in ranks)
                and link.end - link.start <= 3
                and not lattice.pieces[link.start].isascii()
                and link.period
                and (link.period.problem or lattice.pieces[link.start] in read_words("zh/grammar")["patterns"]["far"])
            )
        ]
        dated = {at for link in periods if link.period and link.period.period for at in range(link.start, link.end)}
        # A period is not to be taken apart into small words that could then be passed over.
        kept = (
            link
            for link in links
            if link.kind in (Kind.NUMBER, Kind.NOW) or not dated.issuperset(range(link.start, link.end))
        )
        years = [
            link
            for link in links
            if link.number and link.figure.digits[:2] in ("19", "20") and len(link.figure.digits) == 4
        ]
        return [*kept, *periods, *(self._year(link) for link in years if link.start not in dated)]

    def _year(self, number: Link) -> Link:
        """A number beside a unit may yet be a year: "our 2018 kWh"."""
        year = unit_at(date(int(number.figure.digits), 7, 1), "year", self.ctx.calendar)
        mention = PeriodMention(number.figure.start, number.figure.end, year)
        return Link(number.start, number.end, Kind.PERIOD, 0.9, period=mention)

    def _view_links(self, view: View, values: list[Link], dated: set[int]) -> list[Link]:
        lattice = self.lattice
        found = [*topic_links(lattice, view), *column_links(lattice, view), *verb_links(lattice, view, values)]
        return pruned(lattice, view, [*values, *_cheapest(found)], dated)

    def _cuts(self, plain: list[Link], named: list[Link]) -> Cuts:
        words: dict[Span, float] = {}
        for link in named:
            if link.kind is Kind.COLUMN and link.literal and not link.of.names[0].unsaid(link.atoms):
                words[link.start, link.end] = max(1, len(link.of.names[0].parts) - 0.0)
        whole = [link for link in named if link.kind is Kind.VALUE and link.is_whole_name]
        shortest = [
            a
            for a in whole
            if not any(
                b.values == a.values and a.start <= b.start and b.end <= a.end and b.end - b.start < a.end - a.start
                for b in whole
            )
        ]
        fixed = [
            (link.start, link.end)
            for link in [*shortest, *plain]
            if link.kind in (Kind.VALUE, Kind.PERIOD, Kind.QUOTE, Kind.CLOCK)
        ]
        glossed = [(word.start, word.end) for word in self.lattice.all_words() if word.atoms[0][0] not in "=#@"]
        words |= dict.fromkeys(
            [*glossed, *((link.start, link.end) for link in plain if link.start < link.end), *fixed], 1
        )
        numbered = [
            (start, end) for start, end in fixed if any(start <= at < end for (at, _), _ in self.lattice.numbers)
        ]
        return Cuts(self.lattice, words, numbered)


def _with_filler_weighed(lattice: Lattice, plain: list[Link], named: list[Link]) -> list[Link]:
    """Passing over a word costs more the more else it could mean. The one word that asks is never passed over."""
    meant: dict[Span, float] = defaultdict(float)
    for link in (*named, *plain):
        if link.kind is Kind.VALUE:
            cost = 1.0 * link.is_whole_name
        elif link.kind is Kind.COLUMN:
            cost = 0.55 * (link.names_it or (link.literal and len(lattice.said(*link.span)) > 3))
        elif link.kind is Kind.WHICH and (link.hint or not link.start):
            relative = link.start > 2 and lattice.pieces[link.start].isascii() and link.start not in lattice.pauses
            cost = (
                0.55
                if relative or any(other.kind in ASKING and other.start != link.start for other in plain)
                else math.inf
            )
        else:
            cost = 0.55 * (link.kind not in (*SLIGHT_SENSES, Kind.TOPIC))
        meant[link.start, link.end] = max(cost, meant[link.start, link.end])
    for link in named:
        if link.kind is Kind.COLUMN and link.literal and link.names_it and link.end - link.start > 1:
            # "Hold" is filler, but not in "hold ticket".
            meant.update({(at, at + 1): 2.0 for at in range(*link.span) if len(lattice.pieces[at]) > 3})
    weighed = (
        replace(link, cost=link.cost + meant[link.start, link.end]) if link.kind is Kind.FILLER else link
        for link in plain
    )
    return [link for link in weighed if link.cost < math.inf]


def _cheapest(links: Iterable[Link]) -> list[Link]:
    """One link for each span and thing, at its least cost. A column's has all that the span says of it."""
    best: dict[object, Link] = {}
    for link in sorted(links, key=lambda link: link.cost):
        key = (link.start, link.end, link.kind, link.attribute)
        if (
            (old := best.setdefault(key, link)) is not link
            and link.kind is not Kind.VALUE
            and link.cost < old.cost + 0.3
        ):
            best[key] = replace(old, atoms=old.atoms | link.atoms, literal=old.literal or link.literal)
    return list(best.values())
