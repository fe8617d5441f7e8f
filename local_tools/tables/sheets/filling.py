"""Repeats in each record what the sheet wrote once: in a merge, above blanks, or in a row of its own."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import pairwise

from local_tools.tables.sheets.cells import DATE, EMPTY, NUMBERS, TEXTS, kind_of, text_of
from local_tools.tables.sheets.frame import Series
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.outline import Outline
from local_tools.tables.sheets.words import dimension_in, has, is_never_summed, listed


def fill_merges(outline: Outline, columns: list[Series], rows: list[int]) -> None:
    """A merged quantity counts once. Anything else belongs to each row beside it."""
    shared = [is_never_summed(name) or has("reading", name) for name in outline.names]
    for top, left, bottom, right in outline.area.merges:
        if top in outline.body and (left not in outline.measures or shared[left]):
            for at in range(bisect_left(rows, top), bisect_right(rows, bottom)):
                for column in range(left, right + 1):
                    if column == left or column in outline.labels:
                        columns[column].cells[at] = outline.area.columns[left][top]


def fill_from_headings(outline: Outline, columns: list[Series], rows: list[int], headings: list[int]) -> None:
    for row in headings:
        for at in outline.area.filled(row).intersection(outline.leading):
            first = bisect_left(rows, row)
            if first < len(rows) and columns[at].cells[first] is None:
                columns[at].cells[first] = outline.area.columns[at][row]


def fill_down(outline: Outline, columns: list[Series]) -> None:
    starts: set[int] = set()  # where a column further left begins a new group
    words = [at for at in outline.leading if at not in outline.serials and at not in outline.dates]
    for at in outline.labels:
        values = columns[at].cells
        if marks := listed("ditto").intersection(values):
            for index in range(1, len(values)):
                values[index] = values[index - 1] if values[index] in marks else values[index]
        if at in outline.leading and outline.count(at, EMPTY):
            written = [index for index, value in enumerate(values) if text_of(value)]
            keyed = at not in outline.dates and any(_is_key(columns[left].cells) for left in words if left < at)
            if not keyed and _is_written_once(outline, at, values, written, starts):
                starts.update(written)
                for start, stop in pairwise([*written, len(values)]):
                    values[start:stop] = [values[start]] * (stop - start)


def _is_key(values: list[Raw]) -> bool:
    """Where each row is a thing of its own, nothing to the right of its name makes groups."""
    return len(set(values[:1000])) == len(values[:1000])


def _is_written_once(outline: Outline, at: int, values: list[Raw], written: list[int], starts: set[int]) -> bool:
    """Whether blanks mean "as above": nobody who leaves them for that writes a value twice running."""
    name = outline.names[at]
    if not written or written[0] != 0 or len(written) == len(values) or has("remark", name):
        return False
    if at in outline.dates:
        own = not has("planned_date", name) and not has("lifetime_date", name)
        return own and (at <= 1 or (at == outline.dates[0] and len(written) < len(values) * 0.7))
    if any(m.left == at and m.top in outline.body and m.bottom > m.top for m in outline.area.merges):
        return False
    if starts and starts == set(written):
        return True
    repeats = sum(values[a] == values[b] and b not in starts for a, b in pairwise(written) if b == a + 1)
    told_apart = bool(starts) or any(other > at for other in outline.labels)
    outermost = at == min(set(outline.labels) - set(outline.serials) or {at})
    grouped = len(written) <= len(values) * (0.9 if outermost else 0.8) and starts <= set(written)
    return told_apart and grouped and repeats <= len(written) * 0.05


def section_column(outline: Outline, lone: list[int], rows: list[int], titles: list[str]) -> Series | None:
    """A row of one cell above each run of records says what they share."""
    area, first = outline.area, min(outline.labels + outline.measures, default=0)
    heads = [(row, min(area.filled(row))) for row in lone if min(area.filled(row)) <= first]
    edges = [bisect_left(rows, row) for row, _ in heads]
    texts = [area.columns[column][row] for row, column in heads]
    if heads and edges[0] and titles and _sort_of(titles[-1]) == _sort_of(text_of(texts[0])) != "":
        texts, edges = [titles[-1], *texts], [0, *edges]  # the first stands above the header
    if not heads or edges[0]:
        return None
    sizes = [stop - start for start, stop in pairwise([*edges, len(rows)])]
    kind, dated = kind_of(texts[0]), all(kind_of(text) == DATE for text in texts)
    if kind in NUMBERS or (kind == DATE and outline.dates):
        return None
    stands_out = dated or heads[0] in area.merge_at or not outline.count(heads[0][1], TEXTS)
    if not (stands_out or (len(heads) > 1 and min(sizes) > 1) or all(dimension_in(text_of(text)) for text in texts)):
        return None
    cells = [text for text, size in zip(texts, sizes, strict=True) for _ in range(size)]
    return _keyed(cells) or Series([], cells, dates=dated, label=not dated)


def _sort_of(text: str) -> str:
    named = dimension_in(text)
    if named and named[1][0] == text:
        return named[0]
    return DATE if kind_of(text) == DATE else ""


def _keyed(cells: list[Raw]) -> Series | None:
    """Sections headed "Supplier: Alder"."""
    parts = {cell: text_of(cell).replace("：", ":").partition(":") for cell in set(cells)}
    keys = {key for key, _, _ in parts.values()}
    if len(keys) > 1 or not all(value.strip() for _, _, value in parts.values()):
        return None
    return Series([keys.pop()], [parts[cell][2].strip() for cell in cells])
