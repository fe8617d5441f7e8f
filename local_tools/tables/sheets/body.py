"""A table's records: without totals, void and unfilled rows, and with what was written once repeated."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from local_tools.tables.sheets import cells
from local_tools.tables.sheets.cells import BLANKS, DATE, NUMBERS, TEXTS, TOTAL, VALUES, amount_of, kind_of, text_of
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.headers import header_of, levels_of
from local_tools.tables.sheets.layout import Block, is_note, places
from local_tools.tables.sheets.words import dimension_in, ends_with, has, is_word, listed


@dataclass(eq=False)
class Series:
    """A column before its type is known."""

    levels: list[Raw]
    cells: list[Raw]
    source: int | None = None  # its place in the grid
    repeated: bool = False  # its numbers are copied to several rows, so their sum means nothing
    dates: bool = False  # known to hold dates or parts of them
    label: bool = False
    aliases: tuple[str, ...] = ()


@dataclass
class Frame:
    columns: list[Series]
    rows: list[int]  # in the grid
    skipped: dict[str, list[int]] = field(default_factory=dict)  # rows, by reason
    unequal: list[tuple[int, str, float, float]] = field(default_factory=list)  # row, column, as written, as summed


class Body:
    def __init__(self, block: Block) -> None:
        self.block, self.area, self.shapes = block, block.area, block.area.shapes
        self.levels = levels_of(block)
        self.names = [header_of(levels).name for levels in self.levels]
        self.seen = Counter(self.shapes[block.body.start : block.body.stop])
        self.tally: list[Counter[str]] = [Counter() for _ in self.names]
        for shape, times in self.seen.items():
            if not is_note(shape) and TOTAL not in shape and len(places(shape)) >= min(2, len(shape)):
                for tally, kind in zip(self.tally, shape, strict=True):
                    tally[kind] += times
        self.height = self.tally[0].total()
        used = [at for at in range(len(self.names)) if self._count(at, VALUES + TEXTS)]
        self.dates = [at for at in used if self._is_dated(at)]
        self.measures = [at for at in used if at not in self.dates and self._is_measure(at)]
        self.serials = [at for at in used if is_word("row_number", self.names[at])]
        self.labels = [at for at in used if at not in self.measures]
        self.leading = [at for at in self.labels if at < min(self.measures, default=0)] or self.labels[:1]
        self.skipped: dict[str, list[int]] = {}
        self.unequal: list[tuple[int, str, float, float]] = []

    def _count(self, column: int, kinds: str) -> int:
        return sum(self.tally[column][kind] for kind in kinds)

    def _is_dated(self, at: int) -> bool:
        numbered = any(is_word(kind, self.names[at]) for kind in ("day", "month", "year"))
        return self._count(at, DATE + NUMBERS * numbered) > self._count(at, TEXTS + NUMBERS * (not numbered))

    def _is_measure(self, at: int) -> bool:
        named = ends_with("identifier", self.names[at]) and not has("counting", self.names[at])
        sure = named and (at < 3 or not ends_with("countable", self.names[at])) and len(self.levels[at]) < 2
        return self._count(at, NUMBERS) > self._count(at, TEXTS + cells.CLOCK) and not sure

    def frame(self) -> Frame:
        fates = {shape: self._fate(shape) for shape in self.seen}
        rows: list[int] = []
        lone: list[int] = []
        totals: list[int] = []
        for row in self.block.body:
            fate = fates[self.shapes[row]]
            if fate == "suspect":
                fate = "total" if self._is_total(row, rows, totals) else "record"
            if fate == "record":
                rows.append(row)
            elif fate == "lone":
                lone.append(row)
            elif fate:
                self.skipped.setdefault(fate, []).append(row)
                totals += [row] * (fate == "total")
        rows = self._without_unfilled(self._without_footer(rows, totals))
        self._check(totals, rows)
        whole = bool(rows) and len(rows) == rows[-1] - rows[0] + 1
        columns = [
            Series(
                levels, column[rows[0] : rows[-1] + 1] if whole else [column[row] for row in rows], self.area.left + at
            )
            for at, (levels, column) in enumerate(zip(self.levels, self.area.columns, strict=True))
        ]
        self._fill_merges(columns, rows)
        self._fill_down(columns, rows)
        return Frame(self._sections(lone, rows) + columns, rows, self.skipped, self.unequal)

    def _fate(self, shape: str) -> str:
        filled = places(shape)
        if not filled:
            return ""
        if any(not has("fault", self.names[at]) for at in places(shape, cells.VOID)):
            return "void"
        if is_note(shape) and not (self.measures and places(shape, NUMBERS) >= set(self.measures)):
            return "note"
        marks = places(shape, TOTAL + cells.STATISTIC) & {*self.leading, min(filled)}
        if len(filled) == 1 and len(self.labels) + len(self.measures) > (1 if self.measures else 2):
            if marks:
                return "total"
            return "suspect" if filled <= set(self.measures) else "lone"
        unlabelled = self.labels and not filled & set(self.labels)
        sparse = self.measures and len(filled & set(self.leading)) == 1 < len(self.leading) and self.seen[shape] < 200
        return "suspect" if marks or unlabelled or sparse else "record"

    def _is_total(self, row: int, rows: list[int], totals: list[int]) -> bool:
        shape = self.shapes[row]
        marked = places(shape, TOTAL + cells.STATISTIC) & {*self.leading, min(places(shape))}
        usual = {at for at in self.labels if self._count(at, VALUES + TEXTS) >= self.height * 0.7}
        lacking = usual - places(shape) - set(self.serials)
        if any(shape[at] == TOTAL for at in marked):
            return bool(lacking) or self.tally[min(marked)][TOTAL] < self.height and self._is_exception(min(marked))
        if marked:
            misplaced = any(at in self.dates or at in self.serials for at in marked)
            closing = all(places(other, TOTAL + cells.STATISTIC) for other in self.shapes[row : self.block.body.stop])
            exact = is_word("statistic", text_of(self.area.columns[min(marked)][row]))
            if lacking or misplaced or (closing and exact and len(self.leading) == 1):
                return True
        elif not lacking:
            return False
        elif not places(shape) & set(self.labels) and row == self.block.body.stop - 1 and len(lacking) > 1:
            return True
        return self._adds_up(row, rows, totals, least=2)

    def _is_exception(self, column: int) -> bool:
        """A word for a total that stands in most rows is a value, as in "Hardness, total"."""
        return sum(times for shape, times in self.seen.items() if shape[column] == TOTAL) <= max(3, self.height * 1.5)

    def _number(self, column: int, row: int) -> float:
        amount = amount_of(self.area.columns[column][row])
        return amount[0] if amount else 0

    def _sums(self, row: int, column: int, rows: list[int], totals: list[int]) -> list[tuple[float, int]]:
        """What a total in this row may be the sum of: the records since each of the totals before it."""
        end = bisect_left(rows, row)
        before = totals[: bisect_left(totals, row)]
        starts = sorted({0, *(bisect_left(rows, total) for total in before[-40:])} - {end}, reverse=True)
        sums, running, source = [], 0.0, self.area.columns[column]
        for stop, start in pairwise([end, *starts]):
            if stop - start > 2000 and row < self.block.body.stop - 5:
                break
            times = Counter(map(source.__getitem__, rows[start:stop]))
            running += sum(amount[0] * n for cell, n in times.items() if (amount := amount_of(cell)))
            sums.append((running, end - start))
        return sums

    def _adds_up(self, row: int, rows: list[int], totals: list[int], least: int) -> bool:
        written = [at for at in self.measures if self._number(at, row)][:4]
        if len(rows) > 500 and row < self.block.body.stop - 5 and (not totals or rows[-500] > totals[-1]):
            return False
        agreeing = sum(
            any(
                n >= least and math.isclose(total, self._number(at, row))
                for total, n in self._sums(row, at, rows, totals)
            )
            for at in written
        )
        closing = row >= self.block.body.stop - 2 or bool(totals) or agreeing > 1
        return agreeing * 2 >= len(written) > 0 and (closing or cells.STATISTIC in self.shapes[row])

    def _check(self, totals: list[int], rows: list[int]) -> None:
        """Compare the sheet's last total with the records that were read."""
        stated = [row for row in totals if TOTAL in self.shapes[row]]
        for row in stated[-1:]:
            for at in self.measures:
                written, sums = self._number(at, row), self._sums(row, at, rows, totals)
                top = max((abs(self._number(at, other)) for other in rows[-200:]), default=0)
                is_sum = abs(written) > top and not has("never_summed", self.names[at])
                if (
                    is_sum
                    and sums
                    and not any(math.isclose(total, written, rel_tol=1e-4, abs_tol=0.51) for total, _ in sums)
                ):
                    self.unequal.append((row, self.names[at], written, sums[-1][0]))

    def _without_footer(self, rows: list[int], totals: list[int]) -> list[int]:
        """Figures worked out below the last total are not records, unless they look like them."""
        start = bisect_left(rows, totals[-1]) if totals else 0
        if not start or len(rows) - start > 12:
            return rows
        outlines = {self._outline(self.shapes[row]) for row in rows[:start][-500:]}
        footer = [row for row in rows[start:] if self._outline(self.shapes[row]) not in outlines]
        if len(footer) * 2 <= len(rows) - start:
            return rows
        self.skipped.setdefault("note", []).extend(rows[start:])
        return rows[:start]

    def _outline(self, shape: str) -> tuple[frozenset[int], bool]:
        return places(shape, TEXTS) & set(self.leading), len(places(shape, NUMBERS)) * 2 > len(self.measures)

    def _without_unfilled(self, rows: list[int]) -> list[int]:
        """A template's rows have a date or a number of their own, formulas at 0, and nothing that was typed in."""
        measures = set(self.measures)
        idle = {shape for shape in self.seen if not places(shape, cells.NUMBER) & measures and cells.CLOCK not in shape}
        if not measures or not idle:
            return rows
        live = Counter({shape: times for shape, times in self.seen.items() if shape not in idle and TOTAL not in shape})
        usual = {
            at
            for at in (*self.labels, *measures)
            if sum(times for shape, times in live.items() if shape[at] not in BLANKS) >= live.total() * 0.9
        }
        words = set(self.labels) - set(self.dates) - set(self.serials)
        unfilled = set()
        for shape in idle:
            missing, bare = usual - places(shape), not places(shape) & words
            zeros = places(shape, cells.ZERO) & measures
            if (bare and (missing or not places(shape) & set(self.labels))) or (
                self.dates and zeros and missing & measures
            ):
                unfilled.add(shape)
        end = len(rows)
        while (
            self.dates
            and live
            and end
            and self.shapes[rows[end - 1]] in idle
            and self._is_preprinted(rows[end - 1], usual)
        ):
            end -= 1
        end = end if len(rows) - end >= 3 else len(rows)
        dropped = [row for row in rows[:end] if self.shapes[row] in unfilled] + rows[end:]
        if dropped:
            self.skipped["unfilled"] = dropped
        return [row for row in rows[:end] if self.shapes[row] not in unfilled]

    def _is_preprinted(self, row: int, usual: set[int]) -> bool:
        """Zeros are real where the column is often zero, as a count of accidents is."""
        rarely_zero = [at for at in self.measures if at in usual and self.tally[at][cells.NUMBER] > 0]
        first = self.block.body.start
        return (
            self.dates[0] in self.leading
            and any(all(shape[at] != cells.ZERO for shape in self.shapes[first : first + 5]) for at in rarely_zero)
            and not any(has("remark", self.names[at]) for at in places(self.shapes[row], TEXTS))
        )

    def _fill_merges(self, columns: list[Series], rows: list[int]) -> None:
        """A merged quantity counts once. Anything else belongs to each row beside it."""
        for top, left, bottom, right in self.area.merges:
            if top < self.block.body.start or top >= self.block.body.stop:
                continue
            name = self.names[left]
            if left in self.measures and not (has("never_summed", name) or has("reading", name)):
                continue
            value = self.area.columns[left][top]
            for at in range(bisect_left(rows, top), bisect_right(rows, bottom)):
                for column in range(left, right + 1):
                    if column == left or column in self.labels:
                        columns[column].cells[at] = value

    def _fill_down(self, columns: list[Series], rows: list[int]) -> None:
        starts: set[int] = set()  # where a column further left begins a new group
        for at in self.labels:
            values = columns[at].cells
            for mark in listed("ditto").intersection(values):
                for index in (index for index in range(1, len(values)) if values[index] == mark):
                    values[index] = values[index - 1]
            if at not in self.leading or not self._count(at, cells.EMPTY):
                continue
            written = [index for index, row in enumerate(rows) if values[index] is not None and text_of(values[index])]
            if not self._is_written_once(at, values, written, starts):
                continue
            starts.update(written)
            for start, stop in pairwise([*written, len(values)]):
                values[start:stop] = [values[start]] * (stop - start)

    def _is_written_once(self, at: int, values: list[Raw], written: list[int], starts: set[int]) -> bool:
        """Whether blanks mean "as above": nobody who leaves them for that writes a value twice running."""
        if not written or written[0] != 0 or len(written) == len(values) or has("remark", self.names[at]):
            return False
        if any(
            merge.left == at and merge.top >= self.block.body.start and merge.bottom > merge.top
            for merge in self.area.merges
        ):
            return False
        if at in self.dates and at == self.dates[0] and not has("planned_date", self.names[at]):
            return at <= 1 or len(written) < len(values) * 0.7
        repeats = sum(values[a] == values[b] and b not in starts for a, b in pairwise(written) if b == a + 1)
        told_apart = any(other > at for other in self.labels) or bool(starts)
        grouped = len(written) <= len(values) * 0.8 and starts <= set(written)
        return told_apart and grouped and repeats <= len(written) * 0.05 or bool(starts) and starts == set(written)

    def _sections(self, lone: list[int], rows: list[int]) -> list[Series]:
        """A row of one cell above each run of records says what they share."""
        heads = [row for row in lone if min(places(self.shapes[row])) <= min(self.labels + self.measures, default=0)]
        texts = [self.area.columns[min(places(self.shapes[row]))][row] for row in heads]
        edges = [bisect_left(rows, row) for row in heads]
        sizes = [stop - start for start, stop in pairwise([*edges, len(rows)])]
        if heads and edges[0] == 0 and self._are_sections(heads, texts, sizes):
            dated = all(kind_of(text) == DATE for text in texts)
            values = [text for text, size in zip(texts, sizes, strict=True) for _ in range(size)]
            return [Series([], values, dates=dated, label=not dated)]
        for row in lone:
            self.skipped.setdefault("unfilled" if places(self.shapes[row], VALUES) else "note", []).append(row)
        return []

    def _are_sections(self, heads: list[int], texts: list[Raw], sizes: list[int]) -> bool:
        column = min(places(self.shapes[heads[0]]))
        kind = self.shapes[heads[0]][column]
        if kind in NUMBERS or (kind == DATE and self.dates):
            return False
        stands_out = (heads[0], column) in self.area.merge_at or not self._count(column, TEXTS)
        return stands_out or (len(heads) > 1 and min(sizes) > 1) or all(dimension_in(text_of(text)) for text in texts)
