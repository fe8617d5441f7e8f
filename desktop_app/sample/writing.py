"""Writing the sample plant's files."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from desktop_app.sample.records import PARTS, Records, records
from local_tools.library.atomic import replacing

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

MANUALS = Path(__file__).with_name("manuals")
WHEEL_LOG, STOPPAGES, STORE = "Sample wheel log.xlsx", "Sample stoppages.xlsx", "Sample parts store.xlsx"
PAINT_LOG, POWDER_LOG = "示例-车架喷涂记录.xlsx", "示例-粉末领用记录.xlsx"
TRUING_MANUAL, BOOTH_MANUAL = "Sample TS-40 truing machine manual.pdf", "示例-PF-200喷粉柜操作手册.pdf"
Rows = Sequence[Sequence[Any]]


def write_sample(folder: Path, today: date) -> None:
    """Files already written for this day are left as they are, so that the library need not read them again."""
    folder.mkdir(parents=True, exist_ok=True)
    marker = folder / ".written"
    current = marker.exists() and marker.read_text(encoding="ascii") == today.isoformat()
    for name, (title, header, sheets) in _workbooks(records(today)).items():
        if not current or not (folder / name).exists():
            _write_workbook(folder / name, title, header, sheets)
    for name, source in ((TRUING_MANUAL, "truing.html"), (BOOTH_MANUAL, "booth.html")):
        if not (folder / name).exists():
            _write_manual(folder / name, (MANUALS / source).read_text(encoding="utf-8"))
    marker.write_text(today.isoformat(), encoding="ascii")


def _workbooks(made: Records) -> dict[str, tuple[str, Sequence[str], Mapping[str, Rows]]]:
    """Each file's title, header and sheets."""
    wheels = groupby(made.wheels, lambda row: f"{row.day:%Y-%m}")
    frames = groupby(made.frames, lambda row: f"{row.day.year}年{row.day.month}月")
    return {
        WHEEL_LOG: (
            "Wheel building log (sample data)",
            ("Date", "Shift", "Cell", "Model", "Wheels built", "Wheels passed", "Wheels rejected"),
            {month: _totalled(list(rows), "Total") for month, rows in wheels},
        ),
        STOPPAGES: (
            "Wheel shop stoppages (sample data)",
            ("Date", "Cell", "Cause", "Downtime (min)"),
            {"Stoppages": made.stoppages},
        ),
        STORE: (
            "Wheel parts store (sample data)",
            ("Part number", "Description", "Bin", "On hand", "Reorder level", "Unit cost ($)"),
            {"Parts": PARTS},
        ),
        PAINT_LOG: (
            "车架喷涂记录（示例数据）",
            ("日期", "班次", "喷房", "颜色", "喷涂数量", "合格数量", "返工数量"),
            {month: _totalled(list(rows), "合计") for month, rows in frames},
        ),
        POWDER_LOG: ("粉末领用记录（示例数据）", ("日期", "粉末名称", "领用量(kg)"), {"领用": made.powder}),
    }


def _totalled(rows: Rows, label: str) -> Rows:
    totals = [sum(column) if isinstance(column[0], int) else None for column in zip(*rows, strict=True)]
    return [*rows, [label, *totals[1:]]]


def _write_workbook(path: Path, title: str, header: Sequence[str], sheets: Mapping[str, Rows]) -> None:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in ([title], header, *rows):
            sheet.append(list(row))
        _dress(sheet, len(header))
    with replacing(path) as partial:
        book.save(partial)


def _dress(sheet: Worksheet, width: int) -> None:
    from openpyxl.styles import Font, PatternFill

    sheet.merge_cells(start_row=1, start_column=1, end_row=1, end_column=width)
    sheet["A1"].font = Font(bold=True, size=14)
    sheet.freeze_panes = "A3"
    for cell in sheet[2]:
        cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor="DDE6F0")
        sheet.column_dimensions[cell.column_letter].width = 22


def _write_manual(path: Path, html: str) -> None:
    """Each <section> is a page."""
    import pymupdf

    title = re.findall(r"<title>(.*?)</title>", html)[0]
    style = (MANUALS / "manual.css").read_text(encoding="utf-8")
    pages = re.findall(r"<section>(.*?)</section>", html, re.DOTALL)

    def place(number: int, _: object) -> tuple[Any, Any, None]:
        paper = pymupdf.paper_rect("a4")
        return paper, paper + (56, 56, -56, -56), None  # noqa: RUF005 - margins, not a concatenation

    story = pymupdf.Story(
        "".join(f'<div class="{"page" * bool(n)}">{page}</div>' for n, page in enumerate(pages)), style
    )
    with story.write_with_links(place) as document, replacing(path) as partial:
        document.set_metadata({"title": title})
        document.subset_fonts()
        partial.write_bytes(document.tobytes(garbage=3, deflate=True, no_new_id=True))
