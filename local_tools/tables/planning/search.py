"""One search, cheapest first, over every way of accounting for all of a question's words in some table."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning.compose import Reading, compose, lent_atoms, naming_cost
from local_tools.tables.planning.draft import Misfit

MARGIN = 0.35  # a reading within this of the best is its rival
FAR_FETCHED = 2.4
FINAL = frozenset({"dangling", "which_one", "operations", "date_order", "shifts_unknown", "no_such_date"})
MOST_SEQUENCES = 300
Given = Callable[[View], Sequence[Sequence[Link]]]  # each way of linking what another search has settled


@dataclass
class Found:
    readings: list[Reading] = field(default_factory=list)  # the best, then its rivals
    misfits: list[tuple[float, View, Misfit]] = field(default_factory=list)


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
        # Composing can refund a little, where two links turn out to be one name.
        if bound > best + MARGIN + 0.5 or tried >= most:
            break
        for outcome in compose(question, view, links, cost):
            if isinstance(outcome, Misfit):
                found.misfits.append((bound, view, outcome))
            else:
                found.readings.append(outcome)
                best = min(best, outcome.cost)
    found.readings = rivals(found.readings)
    return _without_far_fetched(found)


def _without_far_fetched(found: Found) -> Found:
    """When the natural reading fails, one that bends the words a long way is not what was meant."""
    if found.readings and found.misfits:
        best = found.readings[0]
        if any(misfit.reason in FINAL and bound < best.cost - MARGIN for bound, _, misfit in found.misfits):
            found.readings = []
        elif best.cost > found.misfits[0][0] + FAR_FETCHED:
            best.draft.doubtful = True
    return found


def rivals(readings: Sequence[Reading]) -> list[Reading]:
    ranked = sorted(readings, key=lambda reading: reading.cost)
    near = [reading for reading in ranked if reading.cost <= ranked[0].cost + MARGIN]
    return [reading for reading in _first_of_each(near) if reading is near[0] or not _is_vaguer(reading, near[0])]


def _is_vaguer(reading: Reading, best: Reading) -> bool:
    """Whether a reading only passes over words that the best one makes something of."""

    def meant(each: Reading) -> set[tuple[int, object]]:
        links = (link for link in each.draft.links if link.attribute or link.period)
        return {(at, link.attribute and link.of.row) for link in links for at in range(link.start, link.end)}

    spelt = {
        link.span: link for link in best.draft.links if link.kind is Kind.COLUMN and link.literal and link.names_it
    }
    others = (
        link for link in reading.draft.links if link.kind is Kind.COLUMN and not link.literal and link.span in spelt
    )
    if reading.draft.view is best.draft.view and any(
        link.of is not spelt[link.span].of and link.of.role is Role.LABEL for link in others
    ):
        return True  # a header said as it is written is not its synonym next door
    return {at for at, _ in meant(reading)} < {at for at, _ in meant(best)}


def _first_of_each(readings: Sequence[Reading]) -> list[Reading]:
    first: dict[object, Reading] = {}
    for reading in readings:
        first.setdefault(reading.essence, reading)
    return list(first.values())


def _sequences(
    question: Question, view: View, words: Collection[int] | None, given: Sequence[Link]
) -> Iterator[tuple[float, float, View, tuple[Link, ...]]]:
    """Each sequence of links that covers the words, with a lower bound of its cost and what its links cost."""
    size = len(question.lattice)
    links = question.plain_links + question.links(view)
    if words is not None:
        links = [link for link in links if all(at in words for at in range(link.start, link.end))]
        links += [Link(at, at + 1, Kind.FILLER, 0) for at in range(size) if at not in words]
    floor = _column_floors(links, view)
    starting: dict[int, list[Link]] = defaultdict(list)
    for link in links:
        if link.kind is not Kind.COLUMN or link.of in floor:
            starting[link.start].append(link)
    ahead = [math.inf] * size + [0.0]
    for at in reversed(range(size)):
        ahead[at] = min((link.cost + ahead[link.end] for link in starting[at]), default=math.inf)
    runs = {(link.start, link.end, link.of) for link in links if link.kind is Kind.COLUMN}
    order = count()
    seen: set[tuple[int, tuple[Link, ...]]] = set()
    start = sum(link.cost for link in given)
    waiting: list[tuple[float, int, float, float, int, tuple[Link, ...]]] = [(ahead[0], 0, start, 0, 0, ())]
    while waiting and waiting[0][0] < math.inf and len(seen) < 20_000:
        bound, _, cost, owed, at, chosen = heapq.heappop(waiting)
        if (at, chosen) in seen:
            continue
        seen.add((at, chosen))
        if at == size:
            yield bound, cost, view, tuple(sorted((*chosen, *given), key=lambda link: link.start))
        for link in starting[at]:
            if (
                link.kind is Kind.COLUMN
                and chosen
                and chosen[-1].end == at
                and chosen[-1].kind is Kind.COLUMN
                and chosen[-1].of is link.of
                and (chosen[-1].start, link.end, link.of) in runs
            ):
                continue
            new = link.kind is Kind.COLUMN and all(
                other.attribute is not link.attribute for other in chosen if other.kind is Kind.COLUMN
            )
            more = owed + (floor[link.of] if new else 0)
            longer = chosen if link.kind is Kind.FILLER else (*chosen, link)
            heapq.heappush(
                waiting,
                (cost + link.cost + more + ahead[link.end], -next(order), cost + link.cost, more, link.end, longer),
            )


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
