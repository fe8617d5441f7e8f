"""Finds ruled tables by looking from each line of text to the nearest rules around it.

This takes a few milliseconds a page, so tables are there from the first keyword search.
"""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from local_tools.answer import Box
from local_tools.documents.reading.blocks import BULLET, Grid, join_lines, starts_item
from local_tools.documents.reading.sheet import Line, Rule, Sheet, bounds, level_rows

Cells = dict[Box, list[Line]]
_NEAR = 5.0  # points: double rules and sloppy corners are this far apart
_SMALL_BOX = 130, 50
_MOST_RULES = 1500  # more make a drawing


def find_grids(sheet: Sheet) -> tuple[list[Grid], list[Line]]:
    """The page's tables, and the lines outside them."""
    if len(sheet.across) < 3 or len(sheet.across) + len(sheet.down) > _MOST_RULES:
        return [], sheet.lines
    sheet = _without_boxes(sheet)
    cells: Cells = defaultdict(list)
    for line in sheet.lines:
        if cell := _cell_around(line, sheet):
            cells[cell].append(line)
    grids: list[Grid] = []
    taken: set[int] = set()
    celled = {id(line) for lines in cells.values() for line in lines}
    for group in _adjoining(_split_open_rows(cells, sheet.down)):
        group |= _header_above(
            group, [line for line in sheet.lines if id(line) not in taken and id(line) not in celled]
        )
        if found := _grids(group, sheet):
            grids += found
            taken.update(id(line) for lines in group.values() for line in lines)
    return grids, [line for line in sheet.lines if id(line) not in taken]


def _without_boxes(sheet: Sheet) -> Sheet:
    """Leaves out small boxes that stand alone, such as a key or a display drawn within a cell."""
    if not sheet.down:
        return sheet
    (y, left, right), (x, top, bottom) = np.array(sheet.across).T[:, :, None], np.array(sheet.down).T[:, None, :]
    meet = (left - 2 <= x) & (x <= right + 2) & (top - 2 <= y) & (y <= bottom + 2)
    across = (right - left > _SMALL_BOX[0]).ravel() | (meet & (bottom - top > _SMALL_BOX[1])).any(axis=1)
    down = meet[across].any(axis=0)
    return replace(sheet, across=list(compress(sheet.across, across)), down=list(compress(sheet.down, down)))


def _either_side(rules: list[Rule], at: float, along: float) -> tuple[Rule | None, Rule | None]:
    split = bisect(rules, (at,))
    before = next((rule for rule in reversed(rules[:split]) if rule[1] - 1 <= along <= rule[2] + 1), None)
    return before, next((rule for rule in rules[split:] if rule[1] - 1 <= along <= rule[2] + 1), None)


def _cell_around(line: Line, sheet: Sheet) -> Box | None:
    x = (line.x0 + line.x1) / 2
    # An underline is about as long as its text, and close beneath it.
    rules = [rule for rule in sheet.across if rule[1] < line.x0 - 0.5 or rule[2] > line.x1 + 0.5]
    above, below = _either_side(rules, line.middle, x)
    if not above or not below:
        return None
    start, end = max(above[1], below[1]), min(above[2], below[2])
    left, right = _either_side([rule for rule in sheet.down if start - _NEAR < rule[0] < end + _NEAR], x, line.middle)
    if not left and not right:
        alike = abs(above[1] - below[1]) + abs(above[2] - below[2]) < _NEAR
        # The space between two boxed tables is no row of either.
        between = any(
            abs(at - start) < _NEAR and min(abs(top - below[0]), abs(bottom - above[0])) < _NEAR
            for at, top, bottom in sheet.down
        )
        if not alike or between or below[0] - above[0] > 9 * line.size:
            return None
    return max(left[0], start) if left else start, above[0], min(right[0], end) if right else end, below[0]


def _split_open_rows(cells: Cells, down: list[Rule]) -> Cells:
    """Where a table has rules only between its rows, the gaps that run through a row part its cells."""
    split: Cells = {}
    for (x0, top, x1, bottom), lines in cells.items():
        ruled = any(x0 - 1 < x < x1 + 1 and start < lines[0].middle < end for x, start, end in down)
        for left, right in pairwise([x0, *([] if ruled else _gaps(lines)), x1]):
            if held := [line for line in lines if left <= min(max(line.x0, x0), x1 - 1) < right]:
                split[left, top, right, bottom] = held
    return split


def _gaps(lines: list[Line]) -> list[float]:
    gaps: list[float] = []
    reach = None
    for line in sorted(lines, key=lambda line: line.x0):
        if reach is not None and line.x0 - reach > line.size:
            gaps.append(line.x0 - 1)
            reach = None
        if not BULLET.fullmatch(line.text):  # which belongs to what follows it
            reach = max(reach or 0, line.x1)
    return gaps


def _adjoining(cells: Cells) -> list[Cells]:
    """The cells grouped by table."""
    groups: list[tuple[Box, Cells]] = []
    for cell in sorted(cells, key=lambda cell: (cell[1], cell[0])):
        area, members = cell, {cell: cells[cell]}
        for other in [group for group in groups if _touch(group[0], cell)]:
            groups.remove(other)
            other[1].update(members)
            area, members = bounds([area, other[0]]), other[1]
        groups.append((area, members))
    return [members for _, members in groups]


def _header_above(cells: Cells, loose: list[Line]) -> Cells:
    """A header with no rules of its own, as when it is set in a dark bar: a few words over each column."""
    top = min(cell[1] for cell in cells)
    columns = [cell for cell in cells if cell[1] - top < _NEAR]
    above = [
        line
        for line in loose
        if 0 < top - line.middle < 2.6 * line.size and bounds(columns)[0] < line.x1 and line.x0 < bounds(columns)[2]
    ]
    header: Cells = defaultdict(list)
    for line in above:
        column = next((cell for cell in columns if cell[0] - _NEAR < line.x0 and line.x1 < cell[2] + _NEAR), None)
        if column:
            header[column[0], top - 30, column[2], top].append(line)
    whole = sum(map(len, header.values())) == len(above) and len(header) >= max(2, len(columns) - 1)
    return header if whole and len(cells) > len(columns) else {}


def _touch(one: Box, other: Box) -> bool:
    return all(one[axis] - _NEAR <= other[axis + 2] and other[axis] - _NEAR <= one[axis + 2] for axis in (0, 1))


def _distinct(values: list[float]) -> list[float]:
    kept: list[float] = []
    for value in sorted(values):
        if not kept or value - kept[-1] > _NEAR:
            kept.append(value)
    return kept


def _grids(cells: Cells, sheet: Sheet) -> list[Grid]:
    tops, lefts = _distinct([cell[1] for cell in cells]), _distinct([cell[0] for cell in cells])
    if len(tops) < 2 or len(lefts) < 2:
        return []
    starting: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for cell in cells:
        starting[bisect(tops, cell[1]) - 1, bisect(lefts, cell[0]) - 1].append(cell)
    if len(starting) < 0.2 * len(tops) * len(lefts):
        return []  # boxes scattered as in a flow chart
    rows = [[""] * len(lefts) for _ in tops]
    held: list[list[Line]] = [[] for _ in tops]
    # Later cells are written over earlier ones, so that a cell set into the corner of a larger one keeps its place.
    for (row, column), same in sorted(starting.items()):
        lines = [line for cell in same for line in cells[cell]]
        text = _cell_text(lines)
        held[row] += lines
        right, bottom = min(cell[2] for cell in same), min(cell[3] for cell in same)
        for y in range(row, max(row + 1, bisect(tops, bottom - _NEAR - 1))):
            for x in range(column, max(column + 1, bisect(lefts, right - _NEAR - 1))):
                rows[y][x] = text
    if sum(len(set(row) - {""}) > 1 for row in rows) < 2:
        return []
    bold = [sum(line.bold for line in lines) > 0.7 * len(lines) for lines in held]
    boxes = [bounds(line.box for line in lines) for lines in held]
    # A second header partway down starts a second table.
    starts = [
        0,
        *(at for at in range(2, len(rows) - 1) if bold[0] and bold[at] and not bold[at - 1] and _could_head(rows[at])),
    ]
    return [
        Grid(
            rows[start:end],
            sheet.number,
            boxes[start:end],
            bold[start:end].index(False) if not all(bold[start:end]) else 0,
            tuple(lefts),
            sheet.scanned,
        )
        for start, end in pairwise([*starts, len(rows)])
    ]


def _could_head(row: list[str]) -> bool:
    return len(set(row) - {""}) > max(2, len(row) / 2) and not any(cell[:1].isdigit() or len(cell) > 30 for cell in row)


def _cell_text(lines: list[Line]) -> str:
    paragraphs: list[list[str]] = []
    for row in level_rows(lines):
        text = " ".join(line.text for line in row)
        if not paragraphs or starts_item(text):
            paragraphs.append([])
        paragraphs[-1].append(text)
    return " ".join(map(join_lines, paragraphs))
