"""Finds ruled tables by looking from each line of text to the nearest rules around it.

This takes a few milliseconds a page, so tables are there from the first keyword search.
"""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from local_tools.answer import Box
from local_tools.documents.reading.blocks import Grid, join_lines, starts_item
from local_tools.documents.reading.sheet import Line, Rule, Sheet, bounds, level_rows

Cells = dict[Box, list[Line]]
_NEAR = 5.0  # points: double rules and sloppy corners are this far apart
_MOST_RULES = 1500  # more make a drawing


def find_grids(sheet: Sheet) -> tuple[list[Grid], list[Line]]:
    """The page's tables, and the lines outside them."""
    if len(sheet.across) < 3 or len(sheet.across) + len(sheet.down) > _MOST_RULES:
        return [], sheet.lines
    cells: Cells = defaultdict(list)
    for line in sheet.lines:
        if cell := _cell_around(line, sheet):
            cells[cell].append(line)
    grids: list[Grid] = []
    taken: set[int] = set()
    for group in _adjoining(_split_open_rows(cells, sheet.down)):
        if grid := _grid(group, sheet):
            grids.append(grid)
            taken.update(id(line) for lines in group.values() for line in lines)
    return grids, [line for line in sheet.lines if id(line) not in taken]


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
    left, right = _either_side(sheet.down, x, line.middle)
    start, end = max(above[1], below[1]), min(above[2], below[2])
    if not left and not right:
        alike = abs(above[1] - below[1]) + abs(above[2] - below[2]) < _NEAR
        if not alike or below[0] - above[0] > 9 * line.size:
            return None
    elif any(side and (side[1] > above[0] + 12 * line.size or side[2] < line.middle) for side in (left, right)):
        return None
    return max(left[0], start) if left else start, above[0], min(right[0], end) if right else end, below[0]


def _split_open_rows(cells: Cells, down: list[Rule]) -> Cells:
    """Where a table has rules only between its rows, the gaps that run through a row part its cells."""
    split: Cells = {}
    for (x0, top, x1, bottom), lines in cells.items():
        edges = [x0]
        if not any(
            x0 + _NEAR < x < x1 - _NEAR or abs(x - x0) < 1 < len(down) - 2
            for x, a, b in down
            if a < lines[0].middle < b
        ):
            reach = None
            for line in sorted(lines, key=lambda line: line.x0):
                if reach is not None and line.x0 - reach > line.size:
                    edges.append(line.x0 - 1)
                if len(line.text) > 1:  # a bullet belongs to what follows it
                    reach = max(reach or 0, line.x1)
        if len(edges) == 1:
            split[x0, top, x1, bottom] = lines
            continue
        for left, right in pairwise([*edges, float("inf")]):
            held = [line for line in lines if (left == x0 or left <= line.x0) and line.x0 < right]
            if held:
                split[left, top, min(right, x1), bottom] = held
    return split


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


def _touch(one: Box, other: Box) -> bool:
    return all(one[axis] - _NEAR <= other[axis + 2] and other[axis] - _NEAR <= one[axis + 2] for axis in (0, 1))


def _distinct(values: list[float]) -> list[float]:
    kept: list[float] = []
    for value in sorted(values):
        if not kept or value - kept[-1] > _NEAR:
            kept.append(value)
    return kept


def _grid(cells: Cells, sheet: Sheet) -> Grid | None:
    tops, lefts = _distinct([cell[1] for cell in cells]), _distinct([cell[0] for cell in cells])
    if len(tops) < 2 or len(lefts) < 2:
        return None
    starting: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for cell in cells:
        starting[bisect(tops, cell[1]) - 1, bisect(lefts, cell[0]) - 1].append(cell)
    if len(starting) < 0.2 * len(tops) * len(lefts):
        return None  # boxes scattered as in a flow chart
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
        return None
    bold = [sum(line.bold for line in lines) > 0.7 * len(lines) for lines in held]
    boxes = [bounds(line.box for line in lines) for lines in held]
    return Grid(rows, sheet.number, boxes, bold[0] and not all(bold), tuple(lefts), sheet.scanned)


def _cell_text(lines: list[Line]) -> str:
    paragraphs: list[list[str]] = []
    for row in level_rows(lines):
        text = " ".join(line.text for line in row)
        if not paragraphs or starts_item(text):
            paragraphs.append([])
        paragraphs[-1].append(text)
    return " ".join(map(join_lines, paragraphs))
