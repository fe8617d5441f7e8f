"""Hands a document's tables of figures to the tables' shelf, where they can be computed over."""

from __future__ import annotations

import re
from pathlib import Path

from local_tools.documents.reading.passages import Table
from local_tools.documents.wording import pattern
from local_tools.library.shelf import Remark

_FIGURE = re.compile(r"[-+(]?[$¥€£￥]?\s?\d[\d,]*(?:\.\d+)?\s?[%)]?")


def holds_figures(table: Table, title: str) -> bool:
    """Whether it records what happened, as a report's tables do. A manual's ratings and settings are only quoted."""
    header, *rows = table.rows
    cells = [cell for row in rows for cell in row[1:] if cell]
    if len(rows) < 2 or sum(bool(_FIGURE.fullmatch(cell)) for cell in cells) < max(2, 0.3 * len(cells)):
        return False
    if pattern("manual").search(title):
        return False
    dated = max(
        sum(bool(pattern("period").search(cell)) for cell in line) for line in (header, *zip(*rows, strict=False))
    )
    return dated >= 2 or bool(pattern("report").search(" ".join([title, *table.titles])))


def hand_over(tables: list[Table], title: str, scratch: Path) -> list[Remark]:
    wanted = [table for table in tables if holds_figures(table, title)]
    if not wanted:
        return []
    from local_tools.tables.sheets.reader import tables_in, write_tables

    found = [
        one
        for table in wanted
        for one in tables_in([[cell or None for cell in row] for row in table.rows], table.titles, page=table.page)
    ]
    return write_tables(found, scratch) if found else []
