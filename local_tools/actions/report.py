"""An answer saved as a workbook or a PDF. Text stays text in both."""

from __future__ import annotations

import html
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Literal

from pathvalidate import sanitize_filename
from pydantic import Field

from local_tools.answer import Answer, Cell, ResultTable, Source, Status
from local_tools.context import ToolContext
from local_tools.language.normalise import Language
from local_tools.language.phrases import Phrases
from local_tools.library.atomic import replace_file
from local_tools.registry import Correctable, Effect, tool

Format = Literal["xlsx", "pdf"]
FOLDER = "reports"
_STYLE = "* {font-family: sans-serif} table {border-collapse: collapse} td, th {border: 0.5pt solid #888; padding: 3pt}"

say = Phrases(Path(__file__).with_name("phrases.toml")).say


@tool(
    effect=Effect.WRITE,
    title={"en": "Save a report", "zh": "保存报告"},
    examples=("save this as a PDF report", "export that to Excel", "把这个结果导出成Excel报表"),
)
def save_report(
    ctx: ToolContext,
    title: Annotated[str, Field(min_length=1, max_length=200)],
    result: Annotated[str, Field(description="the name of an earlier result")],
    format: Format = "xlsx",
) -> Answer:
    """Save an earlier result as an Excel or PDF report."""
    if result not in ctx.results:
        raise Correctable(f"There is no result named {result[:40]}. There are: {', '.join(ctx.results) or 'none'}.")
    path = free_path(ctx.library.home / FOLDER, title, format, ctx.now)
    write_report(ctx.results[result], title, path, ctx.language, ctx.now)
    saved = say("saved", ctx.language, path=path)
    brief = say("saved_aloud", ctx.language)
    return Answer(status=Status.ANSWERED, text=saved, brief=brief, sources=(Source(file=path.name, path=str(path)),))


def free_path(folder: Path, title: str, format: Format, now: datetime) -> Path:
    folder.mkdir(exist_ok=True)
    stem = f"{now:%Y-%m-%d} {sanitize_filename(title[:60], platform='universal')}".strip()
    path, copy = folder / f"{stem}.{format}", 1
    while path.exists():
        copy += 1
        path = folder / f"{stem} ({copy}).{format}"
    return path


def write_report(answer: Answer, title: str, path: Path, language: Language, now: datetime) -> None:
    table = answer.table
    above = [line for text in (answer.text, answer.remainder or "") for line in text.splitlines()]
    below = [_cited(source, language) for source in answer.sources]
    if table and table.total_rows:
        above.append(say("first_rows", language, shown=len(table.rows), total=table.total_rows))
    below.append(say("made", language, when=f"{now:%Y-%m-%d %H:%M}"))
    if path.suffix.lower() == ".pdf":
        content = _pdf(title, above, table, below)
    else:
        grid = [_headers(table), *table.rows] if table else []
        shares = [place for place, unit in enumerate(table.units if table else ()) if unit == "%"]
        content = workbook([[title], *([line] for line in above), [], *grid, [], *([line] for line in below)], shares)
    replace_file(path, content)


def workbook(rows: Iterable[Sequence[Cell]], shares: Sequence[int] = ()) -> bytes:
    """One sheet, in which no text is a formula. The columns at `shares` show as percentages."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.sheet_format.defaultColWidth = 18
    for row in rows:
        cells = [WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", v) if isinstance(v, str) else v) for v in row]
        for place, cell in enumerate(cells):
            if isinstance(cell.value, str):
                cell.data_type, cell.quotePrefix = "s", True
            elif place in shares:
                cell.number_format = "0.00%"
        sheet.append(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()


def _cited(source: Source, language: Language) -> str:
    return say("source_page" if source.page else "source", language, file=source.file, page=source.page)


def _headers(table: ResultTable) -> list[str]:
    return [
        f"{name} ({unit})" if unit and unit != "%" else name for name, unit in zip_longest(table.columns, table.units)
    ]


def shown_table(table: ResultTable) -> list[list[str]]:
    """The header and the rows, as text to read."""
    return [_headers(table), *([_shown(*pair) for pair in zip_longest(row, table.units)] for row in table.rows)]


def _shown(cell: Cell, unit: str | None) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return f"{cell:.2%}" if unit == "%" else f"{cell:.10g}" if isinstance(cell, float) else str(cell)


def _tagged(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)


def _pdf(title: str, above: list[str], table: ResultTable | None, below: list[str]) -> bytes:
    import pymupdf

    from local_tools.documents.pdf_lock import PDF_LOCK

    rows = [_tagged("td" if n else "th", row) for n, row in enumerate(shown_table(table) if table else ())]
    grid = f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>" if rows else ""
    page = _tagged("h2", [title]) + _tagged("p", above) + grid + _tagged("p", below)
    # A wide table gets a wide page, so that no column falls off it.
    paper = pymupdf.Rect(0, 0, max(595, 110 * len(table.columns) if table else 0), 842)
    with PDF_LOCK:
        story = pymupdf.Story(page, user_css=_STYLE, em=10)
        with story.write_with_links(lambda *_: (paper, paper + (40, 40, -40, -40), None)) as document:  # noqa: RUF005
            document.subset_fonts()
            return bytes(document.tobytes(garbage=3, deflate=True))
