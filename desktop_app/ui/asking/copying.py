"""An answer as text for the clipboard."""

from __future__ import annotations

from itertools import zip_longest

from desktop_app.protocol.events import Answered
from desktop_app.ui.asking.rows import extent
from desktop_app.ui.asking.sources import citation
from desktop_app.ui.widgets.numbers import writer
from local_tools.answer import ResultTable

_FORMULA_STARTS = ("=", "+", "-", "@", '"')


def as_text(answer: Answered) -> str:
    """Its table is separated by tabs, so it pastes into a spreadsheet, where none of it becomes a formula."""
    paragraphs = (answer.question, answer.text, answer.remainder or "")
    lines = [_inert(line) for paragraph in paragraphs for line in paragraph.splitlines()]
    if (table := answer.table) and len(table.rows) * len(table.columns) > 1:
        lines += ["", *_rows(table), *([extent(table)] if table.total_rows else []), ""]
    return "\n".join([*lines, *(_inert(citation(source)) for source in answer.sources)])


def _rows(table: ResultTable) -> list[str]:
    headed = list(zip_longest(table.columns, table.units))
    writers = [writer((cells[place] for cells in table.rows), unit) for place, (_, unit) in enumerate(headed)]
    headings = [_inert(name if unit in (None, "", "%") else f"{name} ({unit})") for name, unit in headed]
    rows = (
        [_inert(cell) if isinstance(cell, str) else write(cell) for write, cell in zip(writers, cells, strict=True)]
        for cells in table.rows
    )
    return ["\t".join(cells) for cells in (headings, *rows)]


def _inert(text: str) -> str:
    text = " ".join(text.split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
