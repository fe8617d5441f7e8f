"""Tells rows of totals from records, and checks the records against them."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from local_tools.tables.sheets.area import is_record, places
from local_tools.tables.sheets.cells import STATISTIC, TEXT, TEXTS, TOTAL, amount_of
from local_tools.tables.sheets.outline import Outline
from local_tools.tables.sheets.words import dimension_in, has, is_never_summed, is_word

MOST_SUMMED = 500  # rows that are added up for a subtotal with no word to mark it
CLOSING_ROWS = 8


class Totals:
    """Is shown the rows from the top. `records` and `found` are those judged so far."""

    def __init__(self, outline: Outline, records: list[int]) -> None:
        self.outline, self.records = outline, records
        self.found: list[int] = []
        self.headings: list[int] = []  # those that stand above their records, and name their group
        names = outline.names
        self._summed = [
            at for at in outline.measures if not is_never_summed(names[at]) and not has("reading", names[at])
        ]
        self._labels = outline.usual.intersection(outline.labels) - set(outline.serials)
        self._labels |= {at for at in outline.leading[-1:] if outline.count(at, TEXTS) * 2 > outline.height}

    def _marks(self, shape: str) -> frozenset[int]:
        return places(shape, TOTAL + STATISTIC) & {*self.outline.leading, min(places(shape))}

    def _misplaced(self, shape: str) -> frozenset[int]:
        """Words where a date or a row's number belongs."""
        outline = self.outline
        return places(shape, TEXTS).intersection(outline.leading).intersection((*outline.dates, *outline.serials))

    def suspects(self, shape: str) -> bool:
        outline, filled = self.outline, places(shape)
        unlabelled = bool(outline.labels) and filled.isdisjoint(outline.labels)
        sparse = bool(self._labels.intersection(outline.leading) - filled) and outline.seen[shape] <= MOST_SUMMED
        only_figures = bool(outline.measures) and (unlabelled or sparse)
        return bool(self._marks(shape) or self._misplaced(shape)) or only_figures

    def runs_on(self, row: int) -> bool:
        """Whether the total just above has a row for each measure, and its word stands for this one too."""
        if not self.found or self.found[-1] != row - 1:
            return False
        outline = self.outline
        first = next((other for other in reversed(self.found[-12:]) if TOTAL in outline.shapes[other]), row)
        marks = (
            places(outline.shapes[first], TOTAL)
            if first < row and (not self.records or self.records[-1] < first)
            else frozenset()
        )
        named = marks and len(places(outline.shapes[first], TEXTS).intersection(outline.leading)) > 1
        return bool(named) and min(places(outline.shapes[row])) > min(marks)

    def includes(self, row: int) -> bool:
        outline = self.outline
        shape = outline.shapes[row]
        marks, filled, misplaced = self._marks(shape), places(shape), self._misplaced(shape)
        lacking = self._labels - filled
        alone = len(filled.intersection(outline.leading).difference(outline.serials)) == 1
        if strong := [outline.area.text(row, at) for at in marks if shape[at] == TOTAL]:
            # "Chlorine, total" beside a date is a record.
            plainly = is_word("total", strong[0]) or not strong[0].isascii()
            return plainly or alone or bool(lacking) or self._sums_above(row, least=1) > 0
        if marks:
            closing = all(
                map(self._marks, filter(places, outline.shapes[row : min(row + CLOSING_ROWS, outline.body.stop)]))
            )
            exact = is_word("statistic", outline.area.text(row, min(marks)))
            text = outline.area.text(row, min(marks))
            if (
                exact
                and row >= outline.body.stop - CLOSING_ROWS
                and not is_word("name_like", text)
                and self._is_unique(row, min(marks))
            ):
                return True
            if lacking or misplaced:
                return True
            return alone and ((closing and exact) or self._sums_above(row) > 0)
        if misplaced:
            text = outline.area.text(row, min(misplaced))
            named = bool(dimension_in(text)) or has("limit", text) or text.startswith("*")
            return named or self._sums_above(row, least=1 if self.found and alone else 2) > 0
        last = row == outline.body.stop - 1
        if filled.isdisjoint(outline.labels):
            if last and lacking and (len(lacking) > 1 or self._exceeds(row)):
                return True
            return self._sums_above(row) > (0 if last or lacking or self.found else 1)
        if lacking and self._sums_below(row):
            self.headings.append(row)
            return True
        if lacking:
            return self._sums_above(row) > (0 if last or self.found else 1)
        return last and alone and self._sums_above(row, least=2) > 2

    def _is_unique(self, row: int, column: int) -> bool:
        """Whether a word such as "Average" stands where records have names, and not as one of a few ratings."""
        cells = self.outline.area.columns[column]
        dateless = bool(self.outline.dates) and self.outline.area.filled(row).isdisjoint(self.outline.dates)
        return dateless and all(cells[other] != cells[row] for other in self.records[-MOST_SUMMED:])

    def _exceeds(self, row: int) -> bool:
        number, above = self.outline.number, self.records[-MOST_SUMMED:]
        return any(number(row, at) > max((number(r, at) for r in above), default=0) for at in self.outline.measures)

    def _sums(self, row: int, column: int) -> Iterator[tuple[float, int]]:
        """What a total in this row may be the sum of, and of how many: the records since each total before it."""
        end = bisect_left(self.records, row)
        earlier = bisect_left(self.found, row)
        before = self.found[max(0, earlier - 40) : earlier]
        starts = sorted({0, *(bisect_left(self.records, total) for total in before)} - {end}, reverse=True)
        running, cells = 0.0, self.outline.area.columns[column]
        for stop, start in pairwise([end, *starts]):
            if end - start > MOST_SUMMED and row < self.outline.body.stop - CLOSING_ROWS:
                return
            times = Counter(map(cells.__getitem__, self.records[start:stop]))
            running += sum(amount[0] * n for cell, n in times.items() if (amount := amount_of(cell)))
            yield running, end - start

    def _written(self, row: int) -> list[int]:
        return [at for at in self._summed if self.outline.number(row, at)][:6]

    def _sums_above(self, row: int, least: int = 2) -> int:
        """How many of the row's numbers are sums of the records above, if most are."""
        written, number = self._written(row), self.outline.number
        agreeing = sum(
            any(rows >= least and math.isclose(total, number(row, at)) for total, rows in self._sums(row, at))
            for at in written
        )
        return agreeing if agreeing * 2 > len(written) else 0

    def _sums_below(self, row: int) -> bool:
        """A group's own row may stand above its members, and carry their sum."""
        outline, written = self.outline, self._written(row)
        labels = places(outline.shapes[row]).intersection(outline.leading)
        following = range(row + 1, min(row + MOST_SUMMED, outline.body.stop))
        members = list(
            takewhile(
                lambda other: (
                    is_record(outline.shapes[other])
                    and places(outline.shapes[other]).intersection(outline.leading) != labels
                    and TOTAL not in outline.shapes[other]
                ),
                following,
            )
        )
        agreeing = sum(
            math.isclose(sum(outline.number(member, at) for member in members), outline.number(row, at))
            for at in written
        )
        return len(members) > (not self.found) and agreeing * 2 > len(written)

    def _alike(self, row: int) -> list[int]:
        """The records of the one measure or group that a total names beside its word."""
        area, shape = self.outline.area, self.outline.shapes[row]
        names = {at: area.text(row, at) for at in places(shape, TEXT).intersection(self.outline.leading)}
        records = self.records if names else []
        return [other for other in records if all(area.text(other, at) == name for at, name in names.items())]

    def disagreements(self) -> Iterator[tuple[int, str, float, float]]:
        """Where the sheet's last total is not the sum of the records that were read."""
        outline = self.outline
        for row in [row for row in self.found if TOTAL in outline.shapes[row]][-1:]:
            if any(is_never_summed(outline.area.text(row, at)) for at in places(outline.shapes[row], TOTAL)):
                continue  # a running total
            alike = self._alike(row)
            for at in self._summed:
                written, name = outline.number(row, at), outline.names[at]
                largest = max((abs(outline.number(other, at)) for other in self.records[-200:]), default=0)
                if abs(written) <= largest:
                    continue
                sums = [total for total, _ in self._sums(row, at)]
                if alike:
                    sums.append(sum(outline.number(other, at) for other in alike))
                if sums and not any(math.isclose(total, written, rel_tol=1e-4, abs_tol=0.51) for total in sums):
                    yield row, name, written, sums[-1]
