"""A first idea of a table's columns, from the shapes of its rows: enough to tell records from other rows."""

from __future__ import annotations

from collections import Counter

from local_tools.tables.sheets.area import Block, is_note, places
from local_tools.tables.sheets.cells import CLOCK, DATE, NUMBERS, TEXTS, TOTAL, VALUES, amount_of, kind_of
from local_tools.tables.sheets.frame import SAMPLE
from local_tools.tables.sheets.headers import header_of, levels_of
from local_tools.tables.sheets.roles import is_identifier
from local_tools.tables.sheets.words import is_word


class Outline:
    def __init__(self, block: Block) -> None:
        self.area, self.shapes, self.body = block.area, block.area.shapes, block.body
        self.levels = levels_of(block)
        self.names = [header_of(levels).name for levels in self.levels]
        self.seen = Counter(self.shapes[block.body.start : block.body.stop])
        self._tallies: list[Counter[str]] = [Counter() for _ in self.names]
        for shape, times in self.seen.items():
            if not is_note(shape) and TOTAL not in shape and len(places(shape)) >= min(2, len(shape)):
                for tally, kind in zip(self._tallies, shape, strict=True):
                    tally[kind] += times
        self.height = self._tallies[0].total()
        used = [at for at in range(len(self.names)) if self.count(at, VALUES + TEXTS)]
        axes = block.area.axes.intersection(block.header)
        across = {at for at in used[1:] for row in axes if kind_of(block.area.cell(row, at)) in VALUES}
        self.dates = [at for at in used if at not in across and self._is_dated(at)]
        self.measures = [at for at in used if at not in self.dates and self._is_measure(at, at in across)]
        self.serials = [at for at in used if is_word("row_number", self.names[at])]
        self.labels = [at for at in used if at not in self.measures]
        self.leading = [at for at in self.labels if at < min([*self.measures, *across], default=2)] or self.labels[:1]
        self.usual = {at for at in used if self.count(at, VALUES + TEXTS) >= self.height * 0.7}

    def count(self, column: int, kinds: str) -> int:
        """Of the cells of these kinds in the records."""
        return sum(self._tallies[column][kind] for kind in kinds)

    def number(self, row: int, column: int) -> float:
        amount = amount_of(self.area.columns[column][row])
        return amount[0] if amount else 0

    def _is_dated(self, at: int) -> bool:
        numbered = at < 3 and any(is_word(kind, self.names[at]) for kind in ("day", "month", "year"))
        dates, numbers = self.count(at, DATE), self.count(at, NUMBERS)
        texts = self.count(at, TEXTS)
        return dates + numbers >= max(1, texts) if numbered else dates >= max(1, texts + numbers)

    def _is_measure(self, at: int, across: bool) -> bool:
        if self.count(at, NUMBERS) <= self.count(at, TEXTS + CLOCK):
            return False
        rows = [row for row in self.body[:SAMPLE] if self.shapes[row][at] in NUMBERS and TOTAL not in self.shapes[row]]
        return across or not (rows and is_identifier(self.names[at], [self.number(row, at) for row in rows]))
