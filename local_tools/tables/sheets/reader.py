"""Reads a spreadsheet's tables into a scratch folder, for the table store to take in."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from local_tools.language.normalise import Language
from local_tools.library.shelf import Progress, Remark
from local_tools.tables.catalogue import Role
from local_tools.tables.sheets.area import Block
from local_tools.tables.sheets.body import frame_of
from local_tools.tables.sheets.cells import amount_of, text_of
from local_tools.tables.sheets.columns import Typist
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.durations import duration_between
from local_tools.tables.sheets.frame import Frame
from local_tools.tables.sheets.grid import Grid, Raw, columns_of
from local_tools.tables.sheets.headers import header_of
from local_tools.tables.sheets.layout import blocks_in
from local_tools.tables.sheets.parts import CHUNK_ROWS, MANIFEST, ROWS, Facet, Part, Period, Value
from local_tools.tables.sheets.remarks import remark, remarks_on
from local_tools.tables.sheets.reshape import reshaped
from local_tools.tables.sheets.roles import is_level
from local_tools.tables.sheets.textual import text_grids
from local_tools.tables.sheets.titles import periods_in, without_asides
from local_tools.tables.sheets.typed import Typed
from local_tools.tables.sheets.words import (
    dimension_headed,
    dimension_in,
    has,
    implied_name,
    is_word,
    language_for,
    pattern,
    plain,
)
from local_tools.tables.sheets.workbooks import SIGNATURES, Workbook


@dataclass
class Found:
    """One table of a sheet or a page."""

    part: Part
    values: list[list[Value]]  # by column
    row_numbers: list[int]
    remarks: list[Remark]


@dataclass
class _Cut:
    """A table's records before they are reshaped and typed."""

    frame: Frame
    context: Context
    grid: Grid


def read(path: Path, scratch: Path, progress: Progress) -> list[Remark]:
    found, remarks = tables_of(path, progress)
    return write_tables(found, scratch) + remarks


def tables_of(path: Path, progress: Progress = lambda done, parts: None) -> tuple[list[Found], list[Remark]]:
    """A file's tables, and remarks on the sheets that have none."""
    with path.open("rb") as file:
        book = Workbook(path) if file.read(4) in SIGNATURES else None
    names = tuple(sheet.name for sheet in book.sheets) if book else ()
    outer = Context(path.stem, tuple(folder.name for folder in path.parents[:2]), sheets=names)
    cuts: list[_Cut] = []
    remarks = []
    for grid in book.grids(progress) if book else text_grids(path, progress):
        more = list(_cuts(grid, outer))
        cuts += more
        if not more and grid.columns:
            remarks.append(remark("skipped", "no_table", grid.name))
        grid.columns = []
    if not cuts and not remarks:
        remarks.append(remark("skipped", "no_table", ""))
    return _finished(cuts, lambda *_: progress(len(names), len(names) or 1)), remarks


def tables_in(grid: Iterable[Sequence[Raw]], titles: Sequence[str] = (), *, page: int | None = None) -> list[Found]:
    """The tables in rows of cells found elsewhere, such as on a page of a document."""
    rows: list[Sequence[Raw]] = [[title] for title in titles]
    rows += grid
    sheet = Grid("", columns_of(rows), row_numbers=range(1 - len(titles), 1 << 30))
    found = _finished(list(_cuts(sheet, Context())), lambda done, parts: None)
    return [replace(one, part=one.part.model_copy(update={"sheet": f"p. {page}" if page else ""})) for one in found]


def write_tables(found: Iterable[Found], scratch: Path) -> list[Remark]:
    """Leave all of one file's tables where the table store looks for them."""
    parts, remarks = [], []
    with (scratch / ROWS).open("w", encoding="ascii") as out:
        for one in found:
            parts.append(one.part.model_dump(mode="json", exclude_defaults=True))
            remarks += one.remarks
            for start in range(0, one.part.rows, CHUNK_ROWS):
                columns: list[Sequence[Value]] = [one.row_numbers, *one.values]
                chunk = [column[start : start + CHUNK_ROWS] for column in columns]
                out.write(json.dumps(chunk, separators=(",", ":")) + "\n")
    (scratch / MANIFEST).write_text(json.dumps(parts), encoding="ascii")
    return remarks


def _cuts(grid: Grid, outer: Context) -> Iterator[_Cut]:
    blocks = blocks_in(grid)
    frames = list(map(frame_of, blocks))
    headers = {tuple(series.name for series in frame.columns) for frame in frames}
    alone = len(headers) == 1 and not any(block.titles for block in blocks[1:])  # one table, on however many pages
    for block, frame in zip(blocks, frames, strict=True):
        if alone and frame is frames[-1]:
            frame.unequal = [doubt for doubt in frame.unequal if not _totals_all_pages(doubt, frames[:-1])]
        if frame.rows:
            titles = _inherited(block, blocks) + block.titles
            context = replace(outer, sheet=grid.name, titles=titles, footnotes=block.footnotes, alone=alone)
            yield _Cut(frame, context, grid)


def _totals_all_pages(doubt: tuple[int, str, float, float], above: list[Frame]) -> bool:
    """Where the header is repeated on each printed page, the last total may be of them all."""
    _, name, written, summed = doubt
    earlier = (series for frame in above for series in frame.columns if header_of(series.levels).name == name)
    summed += sum(amount[0] for series in earlier for cell in series.cells if (amount := amount_of(cell)))
    return math.isclose(summed, written, rel_tol=1e-4)


def _inherited(block: Block, blocks: list[Block]) -> list[str]:
    """The sheet's title holds for every table on it; the line just above the first may be that one's alone."""
    first = blocks[0]
    if block is first:
        return []
    shared = first.titles[:-1] if block.titles and first.titles else first.titles
    return [line for line in shared if line not in block.titles]


def _finished(cuts: list[_Cut], progress: Progress) -> list[Found]:
    years = Counter(
        stamp.year
        for cut in cuts
        for line in (cut.context.sheet, *cut.context.titles)
        for stamp in periods_in(line)[0]
        if stamp.year
    )
    keys = _keys(cuts) if len(cuts) > 1 else {}
    found: list[Found] = []
    while cuts:
        cut = cuts.pop(0)
        cut.context.year = next(iter(years)) if len(years) == 1 else None
        progress(0, 1)
        headers = "".join(text_of(level) for series in cut.frame.columns for level in series.levels)
        language = language_for(headers if any(map(str.isalpha, headers)) else "".join(cut.context.subjects))
        frames = reshaped(cut.frame, cut.context, language, keys)
        found += filter(None, (_typed(frame, cut.context, cut.grid, language) for frame in frames))
    return found


def _keys(cuts: list[_Cut]) -> dict[str, str]:
    """The codes that the workbook's short lists are keyed by, each with its header."""
    keys: dict[str, str] = {}
    for cut in cuts:
        for series in cut.frame.columns[:2] if len(cut.frame.rows) <= 500 else ():
            if series.levels and len(set(series.cells)) == len(series.cells):
                keys.update(
                    dict.fromkeys((plain(text_of(cell)) for cell in series.cells), header_of(series.levels).name)
                )
    return keys


def _typed(frame: Frame, context: Context, grid: Grid, language: Language) -> Found | None:
    columns = Typist(frame, context, grid).columns()
    filled = [typed.column for typed in columns if typed.column.filled]
    printed = all(column.role is Role.DATE or is_word("row_number", column.name) for column in filled)
    if not filled or (printed and len(filled) < len(columns)):
        return None
    _name_the_nameless(columns, language)
    columns += duration_between(columns, context, language)
    lines = [context.without_firm(without_asides(line)[:200]) for line in context.titles]
    part = Part(
        sheet=grid.name,
        hidden=grid.hidden,
        subjects=tuple(context.subjects),
        titles=tuple(dict.fromkeys(filter(None, (context.file, context.sheet, *lines)))),
        period=_period(context, columns),
        facets=tuple(_facets(context, columns, language)),
        columns=tuple(typed.column for typed in columns),
        rows=len(frame.rows),
    )
    remarks = list(remarks_on(frame, columns, context, grid.row_numbers))
    if grid.hidden:
        remarks.append(remark("skipped", "hidden", grid.name))
    return Found(part, [typed.values for typed in columns], [grid.row_numbers[row] for row in frame.rows], remarks)


def _name_the_nameless(columns: list[Typed], language: Language) -> None:
    for at, typed in enumerate(columns, 1):
        column = typed.column
        if column.name:
            continue
        named = {found[0] if (found := dimension_in(text)) else None for text in list(column.spellings)[:20]}
        if column.role in (Role.DATE, Role.TIME):
            name = implied_name("month" if column.grain == "month" else column.role.value, language)
        elif column.role is Role.LABEL and at == 1:
            name = implied_name((named.pop() if len(named) == 1 else None) or "group", language)
        else:
            name = f"{implied_name('column', language)} {at}"
        typed.amend(name=name)


def _period(context: Context, columns: list[Typed]) -> Period | None:
    period = context.period if context.period.month else context.as_of
    if not period.year or not period.month:
        return None
    flows = any(typed.column.additive and not is_level(typed.column.name, typed.column.heading) for typed in columns)
    exported = all(source == "file" for source, _ in context.mentions) and has("as_of", context.file)
    listing = any(has("register", subject) or has("level", subject) for subject in context.subjects)
    dated = any(typed.column.role is Role.DATE for typed in columns)
    is_report = flows and not (dated or exported or listing)
    return Period(
        start=f"{period.year}-{period.month:02}-{period.day or 1:02}",
        monthly=not period.day,
        firm=bool(context.period.month) and is_report,
        order=period.order,
    )


def _facets(context: Context, columns: list[Typed], language: Language) -> Iterator[Facet]:
    labels = [typed.column for typed in columns if typed.column.role is Role.LABEL and typed.column.filled]
    own = {dimension_headed(column.name) for column in labels}
    dated = any(typed.column.role is Role.DATE for typed in columns)
    for dimension, (name, value) in context.dimensions.items():
        if dimension not in own and not (dimension == "week" and dated):
            yield Facet(key=dimension, name=name or implied_name(dimension, language), value=value, firm=True)
    for name, value in context.keyed.items():
        if not dimension_headed(name) and plain(name) not in {plain(column.name) for column in labels}:
            yield Facet(key=f"note {plain(name)}", name=name, value=value)
    title = " ".join(map(context.without_dimensions, context.headlines)).strip()
    folder = context.folders[0] if context.folders else ""
    for key, text in (("sheet", context.sheet), ("title", title), ("file", context.file), ("folder", folder)):
        yield Facet(key=key, name=implied_name("group", language), value=context.without_dimensions(text))
    if context.period.year and not context.period.month and not dated:
        yield Facet(key="year", name=implied_name("year", language), value=str(context.period.year))
    quarters = (pattern("quarter").search(text) for text in (context.sheet, *context.headlines, context.file))
    if not dated and (quarter := next(filter(None, quarters), None)):
        yield Facet(key="quarter", name=implied_name("quarter", language), value=quarter[0])
