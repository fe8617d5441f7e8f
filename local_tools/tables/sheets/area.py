"""Some neighbouring columns of a sheet, seen as the shapes of their rows."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from functools import lru_cache

from local_tools.tables.sheets.cells import BLANKS, KEYED, NUMBERS, TEXTS, VALUES, count, text_of
from local_tools.tables.sheets.grid import Grid, Merge, Raw
from local_tools.tables.sheets.words import dimension_headed, has, is_word

MOST_HEADER_ROWS = 4
MOST_TITLES = 30
LONGEST_TITLE = 300


@lru_cache(maxsize=8192)
def places(shape: str, kinds: str = VALUES + TEXTS) -> frozenset[int]:
    return frozenset(at for at, kind in enumerate(shape) if kind in kinds)


@lru_cache(maxsize=8192)
def is_note(shape: str) -> bool:
    figures = shape.count(KEYED) == 1 and count(shape, NUMBERS) > 1
    return shape.lstrip(BLANKS).startswith(KEYED) and not figures


@lru_cache(maxsize=8192)
def is_record(shape: str) -> bool:
    return bool(places(shape, VALUES)) and len(places(shape)) >= min(2, len(shape)) and not is_note(shape)


def is_form_key(text: str) -> bool:
    """Whether it labels the box beside it, as "Date" and "Shift" do at the top of a form."""
    if len(text) > 16 or any(map(str.isdigit, text)):
        return False
    dimension = dimension_headed(text)
    named = dimension is not None and is_word(f"dimensions.{dimension}.headers", text)
    return named or has("as_of", text) or any(is_word(kind, text) for kind in ("date", "year", "unit"))


class Area:
    def __init__(self, grid: Grid, left: int, kinds: list[str]) -> None:
        self.left, self.width, self.height = left, len(kinds), grid.height
        self.columns = grid.columns[left : left + self.width]
        self.shapes = list(map(sys.intern, map("".join, zip(*kinds, strict=True))))
        self.axes: set[int] = set()  # rows whose dates or numbers head the columns, and so count as text
        self.merges = [
            Merge(top, first - left, min(bottom, self.height - 1), min(last - left, self.width - 1))
            for top, first, bottom, last in grid.merges
            if left <= first < left + self.width and top < self.height and (top, first) != (bottom, last)
        ]
        # Only as far down each merge as a header can reach.
        self.merge_at = {
            (row, column): merge
            for merge in self.merges
            for row in range(merge.top, min(merge.bottom, merge.top + MOST_HEADER_ROWS) + 1)
            for column in range(merge.left, merge.right + 1)
        }

    def cell(self, row: int, column: int) -> Raw:
        """What shows at a place, which within a merge is its first cell."""
        merge = self.merge_at.get((row, column))
        return self.columns[merge.left][merge.top] if merge else self.columns[column][row]

    def filled(self, row: int) -> frozenset[int]:
        return places(self.shapes[row]) if 0 <= row < self.height else frozenset()

    def text(self, row: int, column: int) -> str:
        return text_of(self.columns[column][row])

    def texts(self, row: int) -> list[str]:
        return [self.text(row, at) for at in sorted(self.filled(row))]

    def lines(self, start: int, stop: int) -> list[str]:
        """The titles and notes in these rows, with "Line:" and the cell after it as one."""
        lines: list[str] = []
        for row in [row for row in range(start, stop) if self.filled(row)][-MOST_TITLES:]:
            waiting = False
            for at, text in enumerate(self.texts(row)):
                asks = text.endswith((":", "："))
                if waiting and not asks:
                    lines[-1] = f"{lines[-1].rstrip(':：')}: {text}"
                    waiting = False
                else:
                    lines.append(text)
                    waiting = asks or (at % 2 == 0 and is_form_key(text))
        return [line[:LONGEST_TITLE] for line in lines]


@dataclass
class Block:
    """Where one table is."""

    area: Area
    header: list[int]
    body: range
    titles: list[str] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)
