"""A table's records: without its totals and notes, its void rows and those that nobody has filled in."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import pairwise

from local_tools.tables.sheets.area import Block, is_note, places
from local_tools.tables.sheets.cells import (
    BLANKS,
    CLOCK,
    DATE,
    NUMBER,
    NUMBERS,
    TEXTS,
    TOTAL,
    VALUES,
    VOID,
    ZERO,
    text_of,
)
from local_tools.tables.sheets.filling import fill_down, fill_from_headings, fill_merges, section_column
from local_tools.tables.sheets.frame import Frame, Series
from local_tools.tables.sheets.outline import Outline
from local_tools.tables.sheets.totals import Totals
from local_tools.tables.sheets.wholes import wholes_in
from local_tools.tables.sheets.words import dimension_headed, has, is_word, pattern

MOST_FOOTER_ROWS = 12
MOST_REPORT_ROWS = 2000


def frame_of(block: Block) -> Frame:
    outline = Outline(block)
    rows: list[int] = []
    totals = Totals(outline, rows)
    others: dict[str, list[int]] = defaultdict(list, total=totals.found)
    fates = {shape: _fate(outline, totals, shape) for shape in outline.seen}
    for row in block.body:
        fate = fates[outline.shapes[row]]
        if fate == "suspect" or (fate == "record" and row == block.body.stop - 1):
            fate = "total" if totals.includes(row) else "record"
        if fate == "record" and totals.found and totals.runs_on(row):
            fate = "total"
        (rows if fate == "record" else others[fate]).append(row)
    others["note"] += _cut_footer(outline, rows, totals.found) + _cut_captions(outline, rows)
    others["of_which"] += _cut_shares(outline, rows)
    others["void"] += _cut_flagged(outline, rows)
    others["unfilled"] += _cut_unfilled(outline, rows)
    unbroken = bool(rows) and len(rows) == rows[-1] - rows[0] + 1
    columns = [
        Series(
            levels, cells[rows[0] : rows[-1] + 1] if unbroken else [cells[row] for row in rows], block.area.left + at
        )
        for at, (levels, cells) in enumerate(zip(outline.levels, block.area.columns, strict=True))
    ]
    fill_merges(outline, columns, rows)
    fill_from_headings(outline, columns, rows, totals.headings)
    fill_down(outline, columns)
    lone = others.pop("lone", [])
    if section := section_column(outline, lone, rows, block.titles):
        columns.insert(0, section)
    else:
        for row in lone:
            others["unfilled" if places(outline.shapes[row], VALUES) else "note"].append(row)
    if wholes := wholes_in(columns):
        others["total"] = [*totals.found, *(rows[at] for at in wholes)]
        kept = [at for at in range(len(rows)) if at not in wholes]
        columns, rows[:] = [series.only(kept) for series in columns], [rows[at] for at in kept]
    skipped = {reason: found for reason, found in others.items() if found and reason != "blank"}
    return Frame(columns, rows, skipped, unequal=list(totals.disagreements()))


def _fate(outline: Outline, totals: Totals, shape: str) -> str:
    filled = places(shape)
    if not filled:
        return "blank"
    if any(not has("fault", outline.names[at]) for at in places(shape, VOID)):
        return "void"
    if len(filled) == 1 and (is_note(shape) or _stands_alone(outline, shape)):
        return "total" if TOTAL in shape else "lone"
    if is_note(shape) and not (outline.measures and places(shape, NUMBERS).issuperset(outline.measures)):
        return "note"
    return "suspect" if totals.suspects(shape) else "record"


def _stands_alone(outline: Outline, shape: str) -> bool:
    """Whether a row of one cell is a heading or a note, rather than a record that has little to say."""
    if not outline.measures:
        return len(outline.labels) > 2 and (bool(outline.dates) or len(outline.area.filled(outline.body.start)) == 1)
    return len(outline.labels) + len(outline.measures) > 1 and not places(shape, NUMBERS).intersection(outline.measures)


def _cut_footer(outline: Outline, rows: list[int], totals: list[int]) -> list[int]:
    """Figures and legends below the last total, or below a gap, are not records unless they look like them."""

    def look(row: int) -> tuple[frozenset[int], frozenset[int], bool]:
        shape = outline.shapes[row]
        worded, counted = places(shape, TEXTS).intersection(outline.leading), places(shape, NUMBERS)
        later = places(shape).intersection(always) - worded
        return worded, later, len(counted.intersection(outline.measures)) * 2 > len(outline.measures)

    closing = rows[-MOST_FOOTER_ROWS:]
    breaks = [row for row in closing if row - 1 in totals[-MOST_FOOTER_ROWS:] or not outline.area.filled(row - 1)]
    for first in breaks:
        start = bisect_left(rows, first)
        before, after = rows[max(0, start - 500) : start], rows[start:]
        always = {at for at in outline.labels if all(at in outline.area.filled(row) for row in before)}
        known = set(map(look, before))
        strange = [look(row) not in known for row in after]
        legend = not places(outline.shapes[first], TEXTS).isdisjoint(outline.dates)
        below_total = bool(before and totals) and before[-1] < totals[-1] < first
        unlike_records = bool(before) and strange[0] and sum(strange) * 2 > len(after)
        if unlike_records and (legend or below_total):
            del rows[start:]
            return after
    return []


def _cut_captions(outline: Outline, rows: list[int]) -> list[int]:
    """A row that numbers the columns, and words merged across the figures, such as "Plant closed"."""
    area, measures = outline.area, set(outline.measures)
    captions = {
        merge.top
        for merge in area.merges
        if merge.left < merge.right
        and merge.left in places(outline.shapes[merge.top], TEXTS)
        and measures.issubset(range(merge.left, merge.right + 1))
        and measures
    }
    if rows and len(texts := area.texts(rows[0])) > 2 and texts == [str(n + 1) for n in range(len(texts))]:
        captions |= {rows[0]} if outline.count(min(area.filled(rows[0])), TEXTS + DATE) else set()
    return _cut(rows, captions)


def _cut_shares(outline: Outline, rows: list[int]) -> list[int]:
    """Rows that start "of which", and the indented ones after them, are already counted in the record above."""
    shares: set[int] = set()
    for at in outline.leading[:2] if outline.measures and len(rows) <= MOST_REPORT_ROWS else ():
        cells = outline.area.columns[at]
        for above, row in pairwise(rows):
            cell = cells[row]
            if row == above + 1 and isinstance(cell, str):
                follows = above in shares and cell[:1].isspace()
                opens = pattern("of_which").match(cell) and not pattern("of_which").match(text_of(cells[rows[0]]))
                shares |= {row} if follows or opens else set()
    return _cut(rows, shares)


def _cut_flagged(outline: Outline, rows: list[int]) -> list[int]:
    """Rows with a yes under "Void"."""
    flags = [
        cells for cells, name in zip(outline.area.columns, outline.names, strict=True) if is_word("void_flag", name)
    ]
    flags = [cells for cells in flags if len({cells[row] for row in rows} - {None}) <= 2]
    return _cut(rows, {row for cells in flags for row in rows if is_word("yes", text_of(cells[row]))})


def _cut(rows: list[int], unwanted: set[int]) -> list[int]:
    cut = [row for row in rows if row in unwanted] if unwanted else []
    if cut:
        rows[:] = [row for row in rows if row not in unwanted]
    return cut


def _cut_unfilled(outline: Outline, rows: list[int]) -> list[int]:
    """A template's rows have a date or a number of their own, formulas at 0, and nothing that was typed in."""
    measures, shapes = set(outline.measures), outline.shapes
    seen = Counter(map(shapes.__getitem__, rows))
    idle = {shape for shape in seen if places(shape, NUMBER).isdisjoint(measures) and CLOCK not in shape}
    live = Counter({shape: times for shape, times in seen.items() if shape not in idle})
    if not measures or not idle:
        return []

    def share(column: int, kinds: str) -> float:
        return sum(times for shape, times in live.items() if shape[column] in kinds) / max(1, live.total())

    usual = {at for at in (*outline.labels, *measures) if live and share(at, BLANKS) <= 0.1}
    words = set(outline.labels) - set(outline.dates) - set(outline.serials)

    continued = any(places(shape).isdisjoint(outline.labels) for shape in live)  # real rows have no label either

    def printed(shape: str) -> bool:
        """A template may name each row's line or shift. A reason or a status was typed in."""
        names = [outline.names[at] for at in places(shape) & words]
        unknown = [name for name in names if not dimension_headed(name) and not has("day", name)]
        return len(unknown) < 2 and not any(
            has(kind, name) for name in unknown for kind in ("fault", "remark", "status")
        )

    unfilled = set()
    for shape in idle:
        filled = places(shape)
        bare = filled.isdisjoint(words) and (usual - filled or (filled.isdisjoint(outline.labels) and not continued))
        formulas_only = outline.dates and places(shape, ZERO) & measures and (usual & measures) - filled
        if bare or (formulas_only and printed(shape)):
            unfilled.add(shape)
    # Days yet to come. Zeros alone are real where zeros are usual, as in a count of accidents.
    never_zero = sum(share(at, ZERO) == 0 for at in usual & measures)
    ahead = {shape for shape in idle if printed(shape) and (never_zero > 1 or (usual & measures) - places(shape))}
    end = len(rows)
    while live and set(outline.dates) & set(outline.leading) and end and shapes[rows[end - 1]] in ahead:
        end -= 1
    end = end if len(rows) - end >= 3 else len(rows)
    dropped = [row for row in rows[:end] if shapes[row] in unfilled] + rows[end:]
    rows[:] = [row for row in rows[:end] if shapes[row] not in unfilled]
    return dropped
