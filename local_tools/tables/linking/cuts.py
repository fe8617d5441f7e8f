"""Where a question may be cut into words: 中班 is never 中 and 班, and "line 2" is never "line" and 2."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.lattice import Lattice, Span
from local_tools.tables.linking.link import Link

SPLIT_PHRASE_COST = 0.22  # for each end of a link that falls inside an English phrase


class Cuts:
    """The boundaries of every way to cut the question into the fewest words."""

    def __init__(self, lattice: Lattice, words: Mapping[Span, float], unbreakable: Iterable[Span]) -> None:
        size = len(lattice)
        before = _fewest(words, size)
        after = _fewest({(size - end, size - start): count for (start, end), count in words.items()}, size)[::-1]
        sound = {at for at in range(size + 1) if before[at] + after[at] <= before[size] + 1e-6}
        inside = {at for start, end in unbreakable if {start, end} <= sound for at in range(start + 1, end)}

        def cost(at: int) -> float:
            if at in sound:
                return 0
            spaced = lattice.pieces[at - 1].isascii() and lattice.pieces[at].isascii()
            return SPLIT_PHRASE_COST if spaced and at not in inside else math.inf

        self._costs = [cost(at) for at in range(size + 1)]

    def keep(self, links: Iterable[Link]) -> list[Link]:
        extras = ((link, self._costs[link.start] + self._costs[link.end]) for link in links if link.start < link.end)
        return [replace(link, cost=link.cost + extra) if extra else link for link, extra in extras if extra < math.inf]


def cuts_of(lattice: Lattice, plain: list[Link], named: list[Link]) -> Cuts:
    """A header counts as the words in it. A value, a period and any word of the glossary count as one."""
    headers = (link for link in named if link.kind is Kind.COLUMN and link.literal)
    words: dict[Span, float] = {
        link.span: max(1, len(link.of.names[0].parts)) for link in headers if not link.of.names[0].unsaid(link.atoms)
    }
    names = [link for link in named if link.kind is Kind.VALUE and link.is_whole_name]
    fixed = [link.span for link in names if not any(_is_said_in_less(link, other) for other in names)]
    fixed += [link.span for link in plain if link.kind in (Kind.PERIOD, Kind.QUOTE, Kind.CLOCK)]
    glossed = (word.span for word in lattice.all_words() if word.is_concept)
    words |= dict.fromkeys([*glossed, *(link.span for link in plain if link.start < link.end), *fixed], 1)
    numbered = [(start, end) for start, end in fixed if any(start <= at < end for (at, _), _ in lattice.numbers)]
    return Cuts(lattice, words, numbered)


def _is_said_in_less(name: Link, other: Link) -> bool:
    return other.values == name.values and other.span != name.span and name.covers(other.span)


def _fewest(words: Mapping[Span, float], size: int) -> list[float]:
    """The fewest words that reach each position. A piece that no word holds counts a little more than one."""
    fewest = [0.0] + [math.inf] * size
    for (start, end), count in sorted([*(((at, at + 1), 1.01) for at in range(size)), *words.items()]):
        fewest[end] = min(fewest[end], fewest[start] + count)
    return fewest
