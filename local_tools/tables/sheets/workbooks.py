"""The sheets of an Excel or OpenDocument workbook."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import python_calamine as calamine
from lxml import etree

from local_tools.library.shelf import Progress, Unreadable
from local_tools.tables.sheets.grid import MOST_CELLS, Grid, Merge, Raw, columns_of

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# calamine keeps the whole rectangle around a sheet's cells, at 32 bytes each.
MOST_DENSE_CELLS = 8_000_000
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Corners = tuple[tuple[int, int], tuple[int, int]]
_PLACE = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>')
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')


class Workbook:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.book = _opened(path)
        except calamine.PasswordError as error:
            raise Unreadable("encrypted") from error
        except calamine.CalamineError as error:
            raise Unreadable("damaged", str(error)) from error
        self.sheets = [sheet for sheet in self.book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        self.shows_percent = cache(self._shows_percent)

    def grids(self, progress: Progress) -> Iterator[Grid]:
        for done, sheet in enumerate(self.sheets):
            progress(done, len(self.sheets))
            beat = partial(lambda at, *_: progress(at, len(self.sheets)), done)
            grid = self._sparse(sheet.name) if self._is_sparse(sheet.name) else self._dense(sheet.name, beat)
            grid.hidden = sheet.visible != calamine.SheetVisibleEnum.Visible
            yield grid

    def _dense(self, name: str, progress: Progress) -> Grid:
        try:
            sheet = self.book.get_sheet_by_name(name, load_merged_cells=True)
            ranges = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            sheet, ranges = self.book.get_sheet_by_name(name, load_merged_cells=False), self._ods_merges.get(name, [])
        if sheet.start is None:
            return Grid(name, [])
        left = sheet.start[1]  # rows start at the sheet's first, columns at the first that is used
        merges = [Merge(top, first - left, bottom, last - left) for (top, first), (bottom, last) in ranges]
        grid = Grid(name, columns_of(sheet.iter_rows(empty_as_none=True), progress), merges)
        grid.shows_percent = lambda row, column: self.shows_percent(name, row, column + left)
        return grid

    @cached_property
    def _ods_merges(self) -> dict[str, list[Corners]]:
        """calamine leaves these out."""
        merges: dict[str, list[Corners]] = {}
        row = 0
        with zipfile.ZipFile(self.path) as archive, archive.open("content.xml") as content:
            for _, element in etree.iterparse(
                content, tag=(f"{_ODS}table-row", f"{_ODS}table"), resolve_entities=False
            ):
                if element.tag == f"{_ODS}table":
                    row = 0
                    continue
                name, column = next(element.iterancestors(f"{_ODS}table")).get(f"{_ODS}name"), 0
                for cell in element:
                    down, across = (int(cell.get(f"{_ODS}number-{way}-spanned", 1)) for way in ("rows", "columns"))
                    if down * across > 1:
                        merges.setdefault(name, []).append(((row, column), (row + down - 1, column + across - 1)))
                    column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                row += int(element.get(f"{_ODS}number-rows-repeated", 1))
                element.clear()
        return merges

    @cached_property
    def _members(self) -> dict[str, str]:
        """Where each sheet of an xlsx file is kept."""
        if not zipfile.is_zipfile(self.path):
            return {}
        with zipfile.ZipFile(self.path) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return {}
            parser = etree.XMLParser(resolve_entities=False)
            book, links = (
                etree.fromstring(archive.read(f"xl/{name}"), parser)
                for name in ("workbook.xml", "_rels/workbook.xml.rels")
            )
        targets = {
            link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links
        }
        return {
            sheet.get("name", ""): targets.get(value, "")
            for sheet in book.iter("{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }

    def _xml(self, name: str) -> Iterator[bytes]:
        with zipfile.ZipFile(self.path) as archive, archive.open(self._members[name]) as member:
            tail = b""
            while piece := member.read(1 << 22):
                yield tail + piece
                tail = piece[-200:]

    def _is_sparse(self, name: str) -> bool:
        """Whether a stray cell lies far from the rest. The size that a sheet declares cannot be relied on."""
        if name not in self._members:
            return False
        width = height = size = 0
        for piece in self._xml(name):
            size += len(piece)
            wide = set(re.findall(rb'c r="([A-Z]{2,})', piece)) or set(re.findall(rb'c r="([A-Z])', piece[:50_000]))
            width = max(width, *map(_column_number, wide), 1)
            height = max(height, *(int(row) for _, row in _PLACE.findall(piece[-50_000:])), 1)
        return width * height > max(MOST_DENSE_CELLS, size // 8)

    @cached_property
    def _streamed(self) -> Any:
        import openpyxl

        return openpyxl.load_workbook(io.BytesIO(self.path.read_bytes()), read_only=True, data_only=True)

    def _sparse(self, name: str) -> Grid:
        """Read cell by cell, with each stretch of empty rows or columns cut short."""
        sheet = self._streamed[name]
        sheet.reset_dimensions()
        found: dict[int, dict[int, Raw]] = {}
        for row, values in enumerate(sheet.iter_rows(values_only=True)):
            if values and (filled := {at: value for at, value in enumerate(values) if value is not None}):
                found[row] = filled
        rows = _with_margins(set(found))
        columns = _with_margins({at for filled in found.values() for at in filled})
        if len(rows) * len(columns) > MOST_CELLS:
            raise Unreadable("too_large", f"more than {MOST_CELLS:,} cells in a sheet")
        corners = {
            (int(top) - 1, _column_number(left) - 1, int(bottom) - 1, _column_number(right) - 1)
            for piece in self._xml(name)
            for left, top, right, bottom in _MERGE.findall(piece)
        }
        merges = [
            Merge(rows[top], columns[left], rows[top] + bottom - top, columns[left] + right - left)
            for top, left, bottom, right in corners
            if top in rows and left in columns
        ]
        cells = ([found.get(row, {}).get(column) for column in columns] for row in rows)
        return Grid(name, columns_of(cells), merges, row_numbers=[row + 1 for row in rows])

    def _shows_percent(self, name: str, row: int, column: int) -> bool | None:
        if name not in self._members:
            return None
        cells = next(self._streamed[name].iter_rows(row + 1, row + 1, column + 1, column + 1), ())
        return "%" in (cells[0].number_format or "") if cells else None


def _opened(path: Path) -> calamine.CalamineWorkbook:
    """By its suffix, which gives the telling errors, or else by its content."""
    try:
        return calamine.CalamineWorkbook.from_path(path)
    except calamine.PasswordError:
        raise
    except calamine.CalamineError as error:
        if str(error).startswith("Cell limit"):
            raise Unreadable("too_large", f"more than {MOST_CELLS:,} cells in a sheet") from error
        with path.open("rb") as file:
            return calamine.CalamineWorkbook.from_filelike(file)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _with_margins(used: set[int]) -> dict[int, int]:
    return {place: at for at, place in enumerate(sorted(used | {place + 1 for place in used}))}
