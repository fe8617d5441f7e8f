"""Workbooks drawn as text: "|" parts the cells, "<" merges one with its left and "^" with the one above."""

import csv
import re
from datetime import date, time

import openpyxl


def cell_of(text):
    if text.startswith("'"):
        return text[1:]
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(text)
    if re.fullmatch(r"\d\d:\d\d", text):
        return time.fromisoformat(text)
    return text or None


def rows_of(drawing):
    if not isinstance(drawing, str):
        return drawing
    return [[cell_of(cell.strip()) for cell in line.split("|")] for line in drawing.strip("\n").rstrip().split("\n")]


def merges_in(rows):
    def mark(row, column):
        return rows[row][column] if row < len(rows) and column < len(rows[row]) else None

    for top, cells in enumerate(rows):
        for left, cell in enumerate(cells):
            bottom, right = top, left
            while cell not in ("<", "^") and mark(bottom + 1, left) == "^":
                bottom += 1
            while cell not in ("<", "^") and mark(top, right + 1) == "<":
                right += 1
            if (bottom, right) != (top, left):
                yield top, left, bottom, right


def unmerged(rows):
    return [[None if cell in ("<", "^") else cell for cell in row] for row in rows]


def save(path, sheets, hidden=(), encoding="utf-8-sig", separator=","):
    """`sheets` is one drawing, or drawings by their sheets' names."""
    sheets = sheets if isinstance(sheets, dict) else {"Sheet1": sheets}
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix in (".csv", ".tsv"):
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator).writerows(unmerged(rows_of(*sheets.values())))
        return path
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, drawing in sheets.items():
        sheet, rows = book.create_sheet(name), rows_of(drawing)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in unmerged(rows):
            sheet.append(row)
        for top, left, bottom, right in merges_in(rows):
            sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.save(path)
    return path
