"""Where the tables are on a sheet: each one's titles, header rows and body."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise

from local_tools.tables.sheets import cells
from local_tools.tables.sheets.cells import BLANKS, DATE, EMPTY, KEYED, TEXT, TEXTS, TOTAL, VALUES, count, text_of
from local_tools.tables.sheets.grid import Grid, Merge, Raw
from local_tools.tables.sheets.stamps import YEARS
from local_tools.tables.sheets.words import dimension_headed, has, is_word, pattern

SAMPLE = 40
MOST_HEADER_ROWS = 4


@lru_cache(maxsize=8192)
def places(shape: str, kinds: str = VALUES + TEXTS) -> frozenset[int]:
    return frozenset(at for at, kind in enumerate(shape) if kind in kinds)


@lru_cache(maxsize=8192)
def is_note(shape: str) -> bool:
    return shape.lstrip(BLANKS).startswith(KEYED)


@lru_cache(maxsize=8192)
def is_record(shape: str) -> bool:
    return bool(places(shape, VALUES)) and len(places(shape)) >= min(2, len(shape)) and not is_note(shape)


@dataclass
class Block:
    area: Area
    header: list[int]
    body: range
    titles: list[str] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)


class Area:
    """Some neighbouring columns of a sheet, in which tables stand one below another."""

    def __init__(self, grid: Grid, left: int, kinds: list[str]) -> None:
        self.grid, self.left, self.width = grid, left, len(kinds)
        self.columns = grid.columns[left : left + self.width]
        self.shapes = list(map(sys.intern, map("".join, zip(*kinds, strict=True))))
        self.merges = [
            Merge(top, first - left, min(bottom, grid.height - 1), min(last - left, self.width - 1))
            for top, first, bottom, last in grid.merges
            if left <= first < left + self.width and top < grid.height and (top, first) != (bottom, last)
        ]
        self.merge_at = {
            (row, column): merge
            for merge in self.merges
            for row in range(merge.top, min(merge.bottom, merge.top + MOST_HEADER_ROWS) + 1)
            for column in range(merge.left, merge.right + 1)
        }
        self.axes: set[int] = set()
        self._mark_axes()

    def cell(self, row: int, column: int) -> Raw:
        """What shows at a place, which within a merge is its first cell."""
        merge = self.merge_at.get((row, column))
        return self.columns[merge.left][merge.top] if merge else self.columns[column][row]

    def texts(self, row: int) -> list[str]:
        return [text_of(self.columns[at][row]) for at in sorted(places(self.shapes[row]))]

    def blocks(self) -> Iterator[Block]:
        start = floor = 0
        height, last = len(self.shapes), None
        while (first := next((row for row in range(floor, height) if is_record(self.shapes[row])), None)) is not None:
            valued, used = self._sample(first)
            header = self._header_above(first, floor, valued, used)
            end, following = self._body_end(first, valued, header)
            if following < height and self._is_form(header, first, end, following):
                floor = end
                continue
            top = header[0] if header else first
            for block in self._text_blocks(start, top, least=3):
                yield block
                start = block.body.stop
            last = Block(self, header, range(header[-1] + 1 if header else first, end), self.lines(start, top))
            yield last
            start = floor = end
        for block in self._text_blocks(start, height, least=3 if last else 2):
            yield block
            start, last = block.body.stop, block
        if last:
            last.footnotes += self.lines(start, height)

    def lines(self, start: int, stop: int) -> list[str]:
        """The titles and notes in these rows, with "Line:" and the cell after it as one."""
        lines: list[str] = []
        for row in range(start, stop):
            texts, waiting = self.texts(row), False
            for at, text in enumerate(texts):
                if waiting and not text.endswith((":", "：")):
                    lines[-1] = f"{lines[-1].rstrip(':：')}: {text}"
                    waiting = False
                else:
                    lines.append(text)
                    waiting = text.endswith((":", "：")) or (at % 2 == 0 and _is_form_key(text))
        return lines[-30:]

    def _mark_axes(self) -> None:
        """A row of dates or numbers that heads the columns counts as text."""
        possible = {shape for shape in set(self.shapes) if count(shape, VALUES) >= 2 and not is_note(shape)}
        for row, shape in enumerate(self.shapes):
            if shape in possible and (row == 0 or shape != self.shapes[row - 1] or len(shape) > 12):
                if not self._is_axis(row):
                    continue
                self._as_header(row)
                if row and self._holds_only_periods(row - 1):
                    self._as_header(row - 1)

    def _as_header(self, row: int) -> None:
        self.axes.add(row)
        self.shapes[row] = "".join(TEXT if kind in VALUES else kind for kind in self.shapes[row])

    def _holds_only_periods(self, row: int) -> bool:
        shape = self.shapes[row]
        valued = places(shape, VALUES)
        return bool(valued) and all(shape[at] == DATE or self._whole(row, at) in YEARS for at in valued)

    def _whole(self, row: int, column: int) -> int:
        text = text_of(self.columns[column][row])
        return int(text) if text.isdecimal() and len(text) < 10 else -1

    def _is_axis(self, row: int) -> bool:
        shape, below = self.shapes[row], self.shapes[row + 1 : row + 5]
        valued = sorted(places(shape, VALUES))
        kinds = {shape[at] for at in valued}
        if not below or valued[0] == 0 or TOTAL in shape[: valued[0]]:
            return False
        above = self.shapes[row - 1] if row else EMPTY * self.width
        if kinds in ({DATE}, {cells.CLOCK}):
            beneath = "".join(other[at] for other in below for at in valued)
            alike = count(beneath, DATE + cells.CLOCK)
            apart = count(above, DATE + cells.CLOCK) < 2 or not is_record(above) or len(valued) > 6
            named = self._is_named(row - 1, valued) and len(valued) < 5
            return apart and not named and alike * 2 < count(beneath, VALUES + TEXTS) and not self._is_form_row(row)
        if kinds != {cells.NUMBER} or (is_record(above) and self._whole(row, valued[0]) not in (1, 21, 26)):
            return False
        numbers = [number for number, _ in groupby(self._whole(row, at) for at in valued)]
        steps = [later - earlier for earlier, later in pairwise(numbers)]
        if min(numbers) < 1 or not steps or self._is_named(row - 1, valued):
            return False
        counting = sum(step != 1 for step in steps) <= (len(steps) > 9)
        if is_record(above) and not self._holds_only_periods(row - 1):
            return counting and len(numbers) >= 12
        years = all(number in YEARS for number in numbers) and counting
        rising = min(steps) > 0 and len(numbers) >= (3 if counting else 5)
        return years or rising or (counting and len(numbers) >= 3)

    def _is_named(self, row: int, columns: list[int]) -> bool:
        """Whether the nearest row of several cells gives these columns names of their own."""
        while row > 0 and len(places(self.shapes[row])) < 2:
            row -= 1
        if row < 0:
            return False
        if row in self.axes:
            return len(places(self.shapes[row]) & set(columns)) * 2 > len(columns)
        names = [text_of(self.columns[at][row]) for at in columns if self.shapes[row][at] in TEXTS]
        weekday = pattern("weekday").fullmatch, pattern("weekday_initial").fullmatch
        return sum(not any(match(name) for match in weekday) for name in names) * 2 > len(columns)

    def _is_form_row(self, row: int) -> bool:
        texts = self.texts(row)
        return len(texts) % 2 == 0 and all(map(_is_form_key, texts[::2]))

    def _is_form(self, header: list[int], first: int, end: int, following: int) -> bool:
        """Whether these few rows are the boxes above a form's table."""
        if end - first > 4 or following - end > 3:
            return False
        narrower = len(places(self.shapes[first])) < len(places(self.shapes[following]))
        return not header or (narrower and any(map(_is_form_key, self.texts(first)[::2])))

    def _sample(self, first: int) -> tuple[frozenset[int], frozenset[int]]:
        """The columns that hold values rather than words, and all that hold anything."""
        lead: Counter[int] = Counter()
        opening = places(self.shapes[first], VALUES)
        for row in range(first, min(first + SAMPLE, len(self.shapes))):
            shape = self.shapes[row]
            if is_record(shape):
                lead.update(places(shape, VALUES))
                lead.subtract(places(shape, TEXT))
            elif self._starts_table(row, opening, []):
                break
        return frozenset(at for at, ahead in lead.items() if ahead > 0) or opening, frozenset(lead)

    def _header_above(self, first: int, floor: int, valued: frozenset[int], used: frozenset[int]) -> list[int]:
        for row in range(first - 1, floor - 1, -1):
            shape = self.shapes[row]
            filled = places(shape)
            if not places(shape, TEXTS) & valued or (is_note(shape) and len(filled) < len(used)):
                continue
            if len(filled) == 1 and self.width > 1 and not self._completes(row, floor, used):
                continue
            if row > floor and self._is_first_record(row, valued, used):
                continue
            rows = [row]
            while len(rows) < MOST_HEADER_ROWS and rows[0] > floor and self._heads(rows[0] - 1, rows, used):
                rows.insert(0, rows[0] - 1)
            if len(self._covered(rows) & used) * 2 >= len(used):
                return rows
        return []

    def _completes(self, row: int, floor: int, used: frozenset[int]) -> bool:
        """Whether a lone cell belongs to a header: a unit below one, or the only name that the columns have."""
        (at,) = places(self.shapes[row])
        below_header = row > floor and len(places(self.shapes[row - 1], TEXTS)) > 1
        return at > min(used) and (row, at) not in self.merge_at and (below_header or len(used) == 2)

    def _covered(self, rows: list[int]) -> set[int]:
        return {at for row in rows for at in range(self.width) if text_of(self.cell(row, at))}

    def _is_first_record(self, row: int, valued: frozenset[int], used: frozenset[int]) -> bool:
        """A record with a word where a number belongs, just below a whole header."""
        shape, above = self.shapes[row], self.shapes[row - 1]
        if row in self.axes or not used <= places(above, TEXTS) or min(used) not in places(shape):
            return False
        worded = [text_of(self.columns[at][row]) for at in places(shape, TEXTS) & valued]
        if any(map(cells.is_unit, worded)) or self.texts(row)[0] == self.texts(row - 1)[0]:
            return False
        recurs = any(self.columns[at][row] in self.columns[at][row + 1 : row + SAMPLE] for at in used - valued)
        return (len(set(worded)) < len(valued) and len(set(self.texts(row - 1))) == len(places(above))) or recurs

    def _heads(self, row: int, below: list[int], used: frozenset[int]) -> bool:
        """Whether a row is one more level of the header below it."""
        shape = self.shapes[row]
        filled = places(shape)
        spans = {at: self.merge_at.get((row, at)) for at in range(self.width)}
        if any(span and span.bottom > row for span in spans.values()):
            return True
        if not filled or is_note(shape) or is_record(shape) or any(":" in t or "：" in t for t in self.texts(row)):
            return False
        if row in self.axes:
            return True
        named = self._covered(below)
        if len(filled) == 1:
            (at,) = filled
            span = spans[at]
            over_axis = below[0] in self.axes and at in places(self.shapes[below[0]])
            return (at > min(used) and (over_axis or (span is not None and span.left > min(named)))) or (
                at == min(used) and at not in named and span is None and len(self.texts(row)[0]) <= 12
            )
        names = self.texts(below[0])
        needed = bool((used - named) & filled) or len(set(names)) < len(names)
        grouped = all(spans[at] or self.columns[at][row] == self.columns[at][below[0]] for at in filled)
        return needed or grouped or filled >= used

    def _starts_table(self, row: int, valued: frozenset[int], header: list[int]) -> bool:
        shape = self.shapes[row]
        words = places(shape, TEXTS)
        if row in self.axes:
            return True
        if len(words) < 2 or places(shape, VALUES) or is_note(shape) or shape.lstrip(BLANKS)[0] == TOTAL:
            return False
        texts = self.texts(row)
        if any(texts == self.texts(earlier) for earlier in header):
            return True
        above = self.shapes[row - 1]
        if len(set(texts)) < len(texts) - 1 or min(words) > min(valued | places(above)):
            return len(places(above)) < 2 and len(words & valued) > 1 and len(set(texts)) > 2
        if len(places(above)) < 2 or is_note(above) or TOTAL in above:
            beneath = next(filter(is_record, self.shapes[row + 1 : row + 4]), "")
            return bool(words & (valued | places(beneath, VALUES)))
        return len(valued) > 1 and valued <= words and len(set(texts)) == len(texts)

    def _body_end(self, first: int, valued: frozenset[int], header: list[int]) -> tuple[int, int]:
        """The row after the last record, and the row where the next table's header is."""
        last, shapes = first, self.shapes
        for row in range(first + 1, len(shapes)):
            shape = shapes[row]
            if is_record(shape):
                last = row
            elif self._starts_table(row, valued, header):
                return last + 1, row
            elif last == row - 1 and not is_note(shape) and TOTAL not in shapes[last]:
                lone_value = len(places(shape)) == 1 and places(shape, VALUES)
                if lone_value or (len(places(shape)) > 1 and not places(shape) <= valued):
                    last = row
        return last + 1, len(shapes)

    def _text_blocks(self, start: int, stop: int, least: int) -> Iterator[Block]:
        """Tables of words alone, which only their evenness tells from notes."""
        runs: list[list[int]] = []
        for filled, group in groupby(range(start, stop), lambda row: bool(places(self.shapes[row]))):
            rows = [row for row in group if filled and not is_note(self.shapes[row])]
            alike = rows and runs and places(self.shapes[rows[0]]) == places(self.shapes[runs[-1][-1]])
            if alike and len(places(self.shapes[rows[0]])) > 1:
                runs[-1] += rows
            elif rows:
                runs.append(rows)
        for rows in runs:
            widths = [len(places(self.shapes[row])) for row in rows]
            top = next(at for at, width in enumerate(widths) if width >= max(widths) * 0.75)
            head = places(self.shapes[rows[top]])
            fitting = [row for row in rows[top:] if places(self.shapes[row]) <= head]
            even = sum(len(places(self.shapes[row])) * 2 >= len(head) for row in fitting)
            prose = len(head) == 1 and (self.width > 1 or even < 3 or any(len(self.texts(r)[0]) > 30 for r in rows))
            if (
                even < least
                or even < (len(rows) - top) * 0.75
                or prose
                or any(map(is_record, self.shapes[rows[top] : rows[top] + 1]))
            ):
                continue
            header = [rows[top]]
            if any(merge.top == rows[top] < merge.bottom for merge in self.merges):
                header.append(rows[top] + 1)
            yield Block(self, header, range(header[-1] + 1, fitting[-1] + 1), self.lines(start, rows[top]))
            start = fitting[-1] + 1


def _is_form_key(text: str) -> bool:
    return (
        len(text) <= 16
        and not any(map(str.isdigit, text))
        and (is_word("date", text) or has("as_of", text) or is_word("unit", text) or _is_dimension_key(text))
    )


def _is_dimension_key(text: str) -> bool:
    dimension = dimension_headed(text)
    return dimension is not None and is_word(f"dimensions.{dimension}.headers", text)


def blocks_in(grid: Grid) -> list[Block]:
    kinds = [cells.kinds_of(column) for column in grid.columns]
    spans = _side_by_side(kinds)
    return [block for left, right in spans for block in Area(grid, left, kinds[left:right]).blocks()]


def _side_by_side(kinds: list[str]) -> list[tuple[int, int]]:
    """Cut at empty columns, unless what follows is only more of the same rows."""
    filled = [at for at, column in enumerate(kinds) if column.strip(EMPTY)]
    if not filled:
        return []
    shapes = ["".join(row) for row in zip(*(column[:2000] for column in kinds), strict=True)]
    wide = [shape for shape in shapes if len(places(shape)) > 1 and not is_note(shape)]
    used = sorted(frozenset[int]().union(*(places(shape) for shape in wide)))
    cuts = [filled[0]]
    for before, after in pairwise(used):
        if after - before > 1 and _stand_apart(shapes, cuts[-1], after):
            cuts.append(after)
    spans = list(pairwise([*cuts, filled[-1] + 1]))
    return [(left, max(at for at in filled if at < right) + 1) for left, right in spans]


def _stand_apart(shapes: list[str], left: int, cut: int) -> bool:
    ours = {row for row, shape in enumerate(shapes) if is_record(shape[left:cut])}
    theirs = {row for row, shape in enumerate(shapes) if len(places(shape[cut:])) > 1 and is_record(shape[cut:])}
    leading = "".join(shapes[row][cut] for row in theirs)
    if not ours or not theirs or count(leading, TEXTS + DATE) * 2 < len(leading):
        return False
    sample = shapes[min(theirs & ours, default=min(ours))]
    return ours != theirs or sample[left] == sample[cut]
