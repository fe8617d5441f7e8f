"""Keeps a question's periods clear of the plant's own names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product

from local_tools.context import ToolContext
from local_tools.language.periods import Period, PeriodMention, find_periods
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.language.wordfiles import read_words
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.lattice import Lattice, Span, is_numeral
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.view import Plant


class Dating:
    """`values` are the question's links to values. Spans here count characters."""

    def __init__(
        self, lattice: Lattice, plant: Plant, values: Sequence[Link], ctx: ToolContext, anchor: Period | None
    ) -> None:
        self._lattice, self._ctx, self._anchor = lattice, ctx, anchor
        names = [link for link in values if link.is_whole_name]
        numbered = [link for link in values if not link.weak and any(map(is_numeral, link.atoms))]
        # 涂装 is no name of its own in 二号涂装线.
        free = (name for name in names if not any(o.start < name.start and name.end < o.end for o in numbered))
        self._text = self._with_days_marked([lattice.characters(*link.span) for link in free], plant)
        self._blocked: list[Span] = []
        self.mentions = self.find()
        if blocked := [*self._numbered(names), *self._phrasal_verbs(), *self._overlapped(values)]:
            self._blocked = blocked
            self.mentions = self.find()

    def find(self, *, ahead: bool = False, calendar: PlantCalendar | None = None) -> list[PeriodMention]:
        calendar = calendar or self._ctx.calendar
        return find_periods(
            self._text, self._ctx.now, calendar, ahead=ahead, anchor=self._anchor, blocked=self._blocked
        )

    def _with_days_marked(self, names: list[Span], plant: Plant) -> str:
        """八号 before a noun is usually a machine, but before one of the plant's own names it is a day."""
        starts, inside = {start for start, _ in names}, {at for span in names for at in range(*span)}
        pattern, day = read_words("zh/grammar")["patterns"]["numbered_day"]
        text = self._lattice.text
        starts |= {end for end in self._ends_of_days() if _is_never_numbered(text[end:], plant)}
        text = re.sub(pattern, lambda m: day if m.end() in starts and m.start() not in inside else m[0], text)
        for span, _ in self._lattice.clocks:
            start, end = self._lattice.characters(*span)
            text = text[:start] + "|" * (end - start) + text[end:]
        return text

    def _ends_of_days(self) -> Iterator[int]:
        """Where a month, a number and one more character end."""
        lattice = self._lattice
        after_months = lattice.ends_of(Kind.GRAIN)
        return (lattice.characters(start, end)[1] + 1 for (start, end), _ in lattice.numbers if start in after_months)

    def _numbered(self, names: list[Link]) -> Iterator[Span]:
        """Where a name holds a number, which is then no date: "line 2 March"."""
        for link in names:
            start, end = self._lattice.characters(*link.span)
            if any(map(is_numeral, link.atoms)) and not any(m.start <= start and end <= m.end for m in self.mentions):
                yield start, end

    def _phrasal_verbs(self) -> Iterator[Span]:
        """The end of "go through" is not the start of a period."""
        for word in self._lattice.all_words():
            last = self._lattice.pieces[word.end - 1]
            if word.atoms == ("usage",) and word.end - word.start > 1 and last.isascii() and signals(last, Kind.TO):
                yield self._lattice.characters(*word.span)

    def _overlapped(self, values: Sequence[Link]) -> Iterator[Span]:
        """A name keeps a word that a period can do without: 内 in 3月内胎, and "through" in "walk through March"."""
        lattice = self._lattice
        names = [link for link in values if link.literal and link.end - link.start > 1]
        for mention, link in product(self.mentions, names):
            start, end = lattice.span(mention.start, mention.end)
            if any(map(is_numeral, link.atoms)) or end - start < 2:
                continue
            takes_last = link.start == end - 1 and not signals(lattice.pieces[link.start], Kind.GRAIN)
            takes_first = link.end == start + 1 and signals(lattice.pieces[start], Kind.TO)
            rest = (start, end - 1) if takes_last else (start + 1, end)
            if (takes_last or takes_first) and self._is_period(*lattice.characters(*rest)):
                yield lattice.characters(*link.span)

    def _is_period(self, start: int, end: int) -> bool:
        found = find_periods(self._text[start:end], self._ctx.now, self._ctx.calendar, anchor=self._anchor)
        return [(mention.start, mention.end) for mention in found] == [(0, end - start)]


def _is_never_numbered(following: str, plant: Plant) -> bool:
    """Whether the text goes on with the subject of a table, of which the plant has just the one."""
    word = following[:2]
    titled = len(word) == 2 and not word.isascii() and any(word in view.title_text[1] for view in plant.views.values())
    return titled and not any(word in name for name in plant.names if any(map(str.isdigit, name)) and len(name) < 9)
