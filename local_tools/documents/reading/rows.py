"""Gives each row of a table its header, even where the table runs over a page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from local_tools.answer import Box
from local_tools.documents.reading.blocks import Grid
from local_tools.documents.tokens import bulk
from local_tools.documents.wording import pattern

Cells = tuple[tuple[str, str], ...]
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]  # by column; empty where the table has no header
    depth: int  # the rows that it takes up
    edges: tuple[float, ...]
    page: int | None


def header_of(grid: Grid, previous: Header | None) -> Header:
    """`previous` is the header of the table before, if nothing but a page break came between."""
    rows = grid.rows
    width = max(map(len, rows))
    start = next((at for at, row in enumerate(rows[:3]) if len(set(row) - {""}) > 1), 0)  # below any banner
    first = rows[start] + [""] * (width - len(rows[start]))
    named = sum(bool(pattern("column_name").fullmatch(cell)) for cell in set(first))
    if previous and previous.names and not grid.header_rows and named < 2 and _carries_on(grid, previous):
        repeated = set(first) <= {"", *previous.names}
        if not repeated:
            return Header(_aligned(previous, grid), 0, grid.edges, grid.page)
    prose = any(bulk(cell) > 90 or (bulk(cell) > 25 and cell.endswith((".", "。"))) for cell in first)
    if prose or not (grid.header_rows or named >= min(2, width - 1) or _looks_like_header(first, rows[start + 1 :])):
        return Header((), 0, grid.edges, grid.page)
    names, depth = list(first), start + 1
    while depth < min(start + 3, len(rows) - 1) and (
        _is_subheader(rows[depth - 1], rows[depth])
        or (depth < grid.header_rows < 4 and len(set(rows[depth])) > 1 and not _DIGIT.search("".join(rows[depth])))
    ):
        for at, cell in enumerate(rows[depth][:width]):
            names[at] += f" {cell}" if cell and cell not in names[at] else ""
        depth += 1
    return Header(tuple(name.strip() if bulk(name) < 90 else "" for name in names), depth, grid.edges, grid.page)


def _carries_on(grid: Grid, previous: Header) -> bool:
    if grid.page is None or previous.page != grid.page - 1 or not grid.edges:
        return False
    shift = grid.edges[0] - previous.edges[0] if len(grid.edges) == len(previous.edges) else 0  # facing pages
    return all(any(abs(edge - shift - other) < 6 for other in previous.edges) for edge in grid.edges)


def _aligned(previous: Header, grid: Grid) -> tuple[str, ...]:
    if len(grid.edges) == len(previous.edges):
        return previous.names
    return tuple(
        min(zip(previous.edges, previous.names, strict=True), key=lambda one: abs(one[0] - edge))[1]
        for edge in grid.edges
    )


def _looks_like_header(first: list[str], rest: list[list[str]]) -> bool:
    cells = set(first) - {""}
    if not rest or any(bulk(cell) > 36 for cell in cells):
        return False
    if len(cells) > 2:
        return sum(bool(re.match(r"[-+±<>≤≥]?\d", cell)) for cell in cells) < len(cells) / 3
    # With two columns it is as likely a list of labels and values, unless only the first row has no figure.
    return not _DIGIT.search(first[-1]) and all(row and _DIGIT.search(row[-1]) for row in rest)


def _is_subheader(above: list[str], row: list[str]) -> bool:
    """Whether the row divides a header that spans several columns, or shares a cell with the header."""
    if len(above) != len(row) or len(set(row) - {""}) < 2 or any(bulk(cell) > 50 for cell in row):
        return False
    shares = any(cell and cell == upper for upper, cell in zip(above, row, strict=True))
    divides = any(above[at] and above[at] == above[at - 1] and row[at] != row[at - 1] for at in range(1, len(row)))
    return shares or (divides and not any(re.fullmatch(r"[\d.,\s]+", cell) for cell in row))


def gathered(grid: Grid) -> list[tuple[int, list[str], list[Box]]]:
    """Each row with its place and its boxes. One that adds only a few words to the row above is a part of it."""
    rows: list[tuple[int, list[str], list[Box]]] = []
    for at, row in enumerate(grid.rows):
        above = grid.rows[at - 1] if at else []
        shared, new = (sum(map(bulk, cells)) for cells in (set(row) & set(above), set(row) - set(above)))
        if rows and len(row) == len(above) and row[:1] == above[:1] and (row == above or shared > max(150, 3 * new)):
            _, cells, boxes = rows[-1]
            cells[:] = [
                whole if cell == upper else f"{whole} {cell}".strip()
                for whole, cell, upper in zip(cells, row, above, strict=True)
            ]
            boxes += grid.boxes[at : at + 1]
        else:
            rows.append((at, list(row), grid.boxes[at : at + 1]))
    return rows


def records(row: list[str], header: Header) -> Iterator[Cells]:
    """The row's values with their headers; twice or more where a narrow table is printed side by side."""
    names = [*header.names, *[""] * len(row)][: len(row)]
    width = next(
        (n for n in range(2, len(row) // 2 + 1) if names[0] != names[1] and names == names[:n] * (len(row) // n)),
        len(row),
    )
    for start in range(0, len(row), width or 1):
        cells: list[tuple[str, str]] = []
        for at in range(start, start + width):
            name, value = names[at], row[at]
            if value and not (cells and value == row[at - 1] and (name == names[at - 1] or bulk(value) > 24)):
                cells.append((name if name != value else "", value))
        if cells:
            yield tuple(cells)


def row_text(cells: Cells) -> str:
    if len(cells) == 2 and not cells[0][0] and not cells[1][0] and bulk(cells[0][1]) < 50:
        return f"{cells[0][1].rstrip(':：')}: {cells[1][1]}"
    shared = [
        (" / ".join(dict.fromkeys(name for name, _ in same if name)), value)
        for value, same in groupby(cells, key=lambda cell: cell[1])
    ]
    return " | ".join(f"{name}: {value}" if name else value for name, value in shared)
