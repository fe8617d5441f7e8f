"""What a question's words mean whatever the table: grammar, numbers, units and periods."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from local_tools.language.periods import PeriodMention, unit_at
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.language.units import Unit
from local_tools.language.wordfiles import read_words
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import NO_LINKS, Kind, signals
from local_tools.tables.linking.lattice import Lattice, Span
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.trades import loose_links
from local_tools.tables.linking.view import Plant

QUOTED = re.compile(r"""(?<![a-z])'([^']{1,80})'(?![a-z])|"([^"]{1,80})"|「([^」]{1,80})」""")
YEAR = re.compile(r"(?:19|20)\d\d")
ASKING = (Kind.WHICH, Kind.AMOUNT, Kind.COUNT_OF)
# Beside these, the word is no more likely to matter than to be filler.
SLIGHT_SENSES = (Kind.FILLER, Kind.LOOSE, Kind.UNIT, Kind.CLASSIFIER, Kind.THAT, Kind.ONE, Kind.NUMBER, Kind.TOPIC)
# What it costs to pass over a word that is also a shaping word or a header, a value, or part of a longer header.
MEANINGFUL, NAMING, INSIDE_A_HEADER = 0.55, 1.0, 2.0


def plain_links(
    lattice: Lattice, plant: Plant, mentions: Sequence[PeriodMention], calendar: PlantCalendar
) -> list[Link]:
    links = [*_small_links(lattice, plant), *loose_links(lattice, plant)]
    periods = [Link(*lattice.span(m.start, m.end), Kind.PERIOD, 0.02, period=m) for m in mentions]
    periods = [link for link in periods if not _is_picked_by_a_ranking(lattice, link)]
    dated = {at for link in periods if link.period and link.period.period for at in range(*link.span)}
    # A period is not to be taken apart into small words that could then be passed over.
    kept = [link for link in links if link.kind in (Kind.NUMBER, Kind.NOW) or not dated.issuperset(range(*link.span))]
    years = (link for link in links if link.number and YEAR.fullmatch(link.figure.digits) and link.start not in dated)
    return [*kept, *periods, *(_as_year(link, calendar) for link in years)]


def _small_links(lattice: Lattice, plant: Plant) -> Iterator[Link]:
    for span, (kind, hint) in lattice.cues:
        if kind not in NO_LINKS:
            yield Link(*span, kind, 0.05 if kind is Kind.FILLER else 0.04, hint)
    yield from (Link(*span, Kind.NUMBER, 0.1, number=number) for span, number in lattice.numbers)
    picked = lattice.ends_of(Kind.PICK)
    for span, units in lattice.units:
        if span[0] not in picked:
            yield Link(*span, Kind.UNIT, 0.1, units=_as_the_plant_means(units, plant))
    yield from (Link(*lattice.span(*found.span()), Kind.QUOTE, 1.0) for found in QUOTED.finditer(lattice.text))
    yield from (Link(*span, Kind.CLOCK, 0.05, values=(time,)) for span, time in lattice.clocks)


def _as_the_plant_means(units: tuple[Unit, ...], plant: Plant) -> tuple[Unit, ...]:
    """ "Degrees" are Fahrenheit in a plant that records no Celsius."""
    settled = {unit.dimension for unit in units if unit in plant.units}
    return tuple(unit for unit in units if unit in plant.units or unit.dimension not in settled)


def _is_picked_by_a_ranking(lattice: Lattice, link: Link) -> bool:
    """In 最多的那天 the day is what the superlative picks, and not one spoken of earlier."""
    first = lattice.pieces[link.start]
    if first.isascii() or not signals(first, Kind.THAT) or link.end - link.start > 3 or not link.period:
        return False
    ranks = lattice.ends_of(Kind.MOST, Kind.LEAST, Kind.BEST, Kind.WORST)
    points_back = bool(link.period.problem) or first in read_words("zh/grammar")["patterns"]["far"]
    return points_back and not ranks.isdisjoint((link.start, link.start - 1))


def _as_year(number: Link, calendar: PlantCalendar) -> Link:
    """A number beside a unit may yet be a year: "our 2018 kWh"."""
    year = unit_at(date(int(number.figure.digits), 7, 1), "year", calendar)
    return Link(*number.span, Kind.PERIOD, 0.9, period=PeriodMention(number.figure.start, number.figure.end, year))


def weighed(lattice: Lattice, plain: list[Link], named: list[Link]) -> list[Link]:
    """Passing over a word costs more the more else it could mean. The one word that asks is never passed over."""
    meant: dict[Span, float] = defaultdict(float)
    for link in (*named, *plain):
        meant[link.span] = max(_cost_of_passing_over(lattice, link, plain), meant[link.span])
    for link in named:
        if link.kind is Kind.COLUMN and link.literal and link.end - link.start > 1 and link.names_it:
            # "Hold" is filler, but not in "hold ticket".
            meant.update({(at, at + 1): INSIDE_A_HEADER for at in range(*link.span) if len(lattice.pieces[at]) > 3})
    roles = _verbs_that_say_who(lattice, named)

    def extra(link: Link) -> float:
        if link.kind is Kind.FILLER:
            return meant[link.span]
        return MEANINGFUL if link.kind is Kind.LOOSE and link.span in roles else 0

    return [
        replace(link, cost=link.cost + more) if more else link for link in plain if (more := extra(link)) < math.inf
    ]


def _cost_of_passing_over(lattice: Lattice, link: Link, plain: list[Link]) -> float:
    if link.kind is Kind.VALUE:
        return NAMING if link.is_whole_name else 0
    if link.kind is Kind.COLUMN:
        return MEANINGFUL if link.names_it or (link.literal and len(lattice.said(*link.span)) > 3) else 0
    if link.kind is Kind.WHICH and (link.hint or not link.start):
        relative = link.start > 2 and lattice.pieces[link.start].isascii() and link.start not in lattice.pauses
        another_asks = any(other.kind in ASKING and other.start != link.start for other in plain)
        return MEANINGFUL if relative or another_asks else math.inf
    return 0 if link.kind in SLIGHT_SENSES else MEANINGFUL


def _verbs_that_say_who(lattice: Lattice, named: list[Link]) -> set[Span]:
    """In "who makes it" and "who hauled it", the verb says which column holds the answer."""
    after_who = {end for (_, end), cue in lattice.cues if cue == (Kind.WHICH, "person")}
    labels = (link for link in named if link.kind is Kind.COLUMN and link.of.role is Role.LABEL)
    return {link.span for link in labels if link.start in after_who and link.of.is_a("maker", "carrier")}
