"""One search, cheapest first, over every way of accounting for all of a question's words in some table."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import NamedTuple

from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning.compose import Reading, compose
from local_tools.tables.planning.draft import Misfit
from local_tools.tables.planning.naming import lent_atoms, naming_cost
from local_tools.tables.query import plan as p

MARGIN = 0.35  # a reading within this of the best is as good
REACH = 1.0  # and one within this is left to the judge
MOST_RIVALS = 8
JOINING_COST = 0.6  # of reading a question as two
FAR_FETCHED = 2.4
FINAL = frozenset({"dangling", "which_one", "operations", "date_order", "shifts_unknown", "no_such_date"})
MOST_SEQUENCES, MOST_FOR_A_PART = 300, 40
MOST_PATHS = 20_000
Given = Callable[[View], Sequence[Sequence[Link]]]  # each way of linking what another search has settled


@dataclass
class Found:
    readings: list[Reading] = field(default_factory=list)  # the best, then its rivals
    misfits: list[tuple[float, View, Misfit]] = field(default_factory=list)


class _Path(NamedTuple):
    """The links chosen for the first words of a question."""

    bound: float
    order: int
    cost: float
    owed: float  # the least that naming its columns will add
    end: int
    links: tuple[Link, ...]


def search(
    question: Question, words: Collection[int] | None = None, given: Given | None = None, most: int = MOST_SEQUENCES
) -> Found:
    """The best readings of the question, or of those of its `words`, with the `given` links added."""
    streams = [
        _sequences(question, view, words, extra)
        for view in question.plant.views.values()
        for extra in (given(view) if given else [()])
    ]
    found, best = Found(), math.inf
    for tried, (bound, cost, view, links) in enumerate(heapq.merge(*streams, key=lambda sequence: sequence[0])):
        if bound > best + REACH or tried >= most:
            break
        for outcome in compose(question, view, links, cost):
            if isinstance(outcome, Misfit):
                found.misfits.append((bound, view, outcome))
            else:
                found.readings.append(outcome)
                best = min(best, outcome.cost)
    found.readings = rivals(found.readings)
    return _without_far_fetched(found)


def search_part(question: Question, words: Collection[int], given: Given | None = None) -> list[Reading]:
    """The best readings of some of a question's words."""
    return rivals(search(question, words, given, MOST_FOR_A_PART).readings, MARGIN)[:3]


def _without_far_fetched(found: Found) -> Found:
    """When the natural reading fails, one that bends the words a long way is not what was meant."""
    if found.readings and found.misfits:
        best = found.readings[0]
        if any(misfit.reason in FINAL and bound < best.cost - MARGIN for bound, _, misfit in found.misfits):
            found.readings = []
        elif best.cost > found.misfits[0][0] + FAR_FETCHED:
            best.draft.charge("far_fetched", 0)
    return found


def rivals(readings: Sequence[Reading], reach: float = REACH) -> list[Reading]:
    """The cheapest reading of each query, for the queries that come near the best."""
    ranked = sorted(readings, key=lambda reading: reading.cost)
    first: dict[p.Query, Reading] = {}
    for reading in ranked:
        if reading.cost <= ranked[0].cost + reach:
            first.setdefault(reading.query, reading)
    near = list(first.values())
    return [each for at, each in enumerate(near) if not any(_is_vaguer(each, r) for r in near[:at])][:MOST_RIVALS]


def _is_vaguer(reading: Reading, cheaper: Reading) -> bool:
    """Whether it only passes over words that the cheaper one makes something of, or takes a header for its like."""
    if reading.inner or cheaper.inner or reading.aside or cheaper.draft.doubts:
        return False
    exactness = {link.span: _exactness(link) for link in cheaper.draft.every(Kind.COLUMN)}
    columns = {link.span: link.of.row for link in cheaper.draft.every(Kind.COLUMN)}
    others = (link for link in reading.draft.every(Kind.COLUMN) if columns.get(link.span, link.of.row) != link.of.row)
    if reading.draft.view is cheaper.draft.view and any(_exactness(link) < exactness[link.span] for link in others):
        return True
    return _meant(reading) < _meant(cheaper)


def _exactness(link: Link) -> int:
    """2 for a header said in full as it is spelt, 1 for one said in full in other words."""
    return 0 if not link.names_it else 2 if link.literal else 1


def _meant(reading: Reading) -> set[int]:
    return {at for link in reading.draft.links if link.attribute or link.period for at in range(*link.span)}


def _sequences(
    question: Question, view: View, words: Collection[int] | None, given: Sequence[Link]
) -> Iterator[tuple[float, float, View, tuple[Link, ...]]]:
    """Each sequence of links that covers the words, with a lower bound of its cost and what its links cost."""
    size, links = len(question.lattice), _links_within(question, view, words)
    if (cheapest := _cheapest_ahead(links, size)[0]) == math.inf:
        return
    floor = _column_floors(links, view)
    links = [link for link in links if link.kind is not Kind.COLUMN or link.of in floor]
    ahead, starting = _cheapest_ahead(links, size), _by_start(links)
    runs = {(link.start, link.end, link.of) for link in links if link.kind is Kind.COLUMN}
    order, seen = count(), set[tuple[int, tuple[Link, ...]]]()
    waiting = [_Path(cheapest, 0, sum(link.cost for link in given), 0, 0, ())]
    while waiting and waiting[0].bound < math.inf and len(seen) < MOST_PATHS:
        bound, _, cost, owed, at, chosen = heapq.heappop(waiting)
        if (at, chosen) in seen:
            continue
        seen.add((at, chosen))
        if at == size:
            yield bound, cost, view, tuple(sorted((*chosen, *given), key=lambda link: link.start))
        for link in starting[at]:
            more = owed
            if link.kind is Kind.COLUMN:
                same = [other for other in chosen if other.kind is Kind.COLUMN and other.of is link.of]
                if same and same[-1].end == at and (same[-1].start, link.end, link.of) in runs:
                    continue  # one link covers both
                more += 0 if same else floor[link.of]
            longer, spent = chosen if link.kind is Kind.FILLER else (*chosen, link), cost + link.cost
            heapq.heappush(waiting, _Path(spent + more + ahead[link.end], -next(order), spent, more, link.end, longer))


def _links_within(question: Question, view: View, words: Collection[int] | None) -> list[Link]:
    links = question.plain_links + question.links(view)
    if words is None:
        return links
    passed = [Link(at, at + 1, Kind.FILLER, 0) for at in range(len(question.lattice)) if at not in words]
    return [link for link in links if all(at in words for at in range(link.start, link.end))] + passed


def _by_start(links: Sequence[Link]) -> dict[int, list[Link]]:
    starting: dict[int, list[Link]] = defaultdict(list)
    for link in links:
        starting[link.start].append(link)
    return starting


def _cheapest_ahead(links: Sequence[Link], size: int) -> list[float]:
    """The least that links can cost from each position to the end."""
    ahead, starting = [math.inf] * size + [0.0], _by_start(links)
    for at in reversed(range(size)):
        ahead[at] = min((link.cost + ahead[link.end] for link in starting[at]), default=math.inf)
    return ahead


def _column_floors(links: Sequence[Link], view: View) -> dict[Attribute, float]:
    """The least that each column can cost, were every word of the question to go to it."""
    lent = lent_atoms(links)
    said: dict[Attribute, frozenset[str]] = defaultdict(frozenset)
    for link in links:
        if link.kind is Kind.COLUMN:
            said[link.of] |= link.atoms
    costs = {column: naming_cost(view, column, atoms, lent) for column, atoms in said.items()}
    return {column: cost for column, cost in costs.items() if cost is not None}


def unaccounted(question: Question, view: View | None = None) -> set[int]:
    """The positions that no link covers, in one table or in any."""
    views = [view] if view else question.plant.views.values()
    links = question.plain_links + [link for each in views for link in question.links(each) if not link.weak]
    return unlinked(links, len(question.lattice))


def unlinked(links: Sequence[Link], size: int) -> set[int]:
    """The fewest positions that must be left out for the links to cover the rest."""
    missed: list[frozenset[int]] = [frozenset()]
    for end in range(1, size + 1):
        ways = [missed[link.start] for link in links if link.end == end and link.start < end]
        missed.append(min([*ways, missed[-1] | {end - 1}], key=len))
    return set(missed[-1])


def link_sequences(question: Question, view: View, most: int = 30) -> Iterator[tuple[Link, ...]]:
    """The cheapest ways of covering every word in one table, whether or not they make a plan."""
    sequences = islice(_sequences(question, view, None, ()), most)
    first = next(sequences, None)
    if first:
        yield first[-1]
        yield from (links for bound, *_, links in sequences if bound < first[0] + MARGIN)
