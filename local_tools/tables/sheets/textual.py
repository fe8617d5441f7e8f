"""Tables saved as text: CSV, TSV, and the HTML and XML that business systems call .xls."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet
from lxml import etree

from local_tools.library.shelf import Progress, Unreadable
from local_tools.tables.sheets.grid import MOST_COLUMNS, Grid, Merge, Raw, columns_of

SEPARATORS = ",;\t|"
# What Excel and WPS write, in Chinese and in western European Windows.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "big5hkscs", "cp1252"]
_MARKUP = re.compile(r"\s*(?:<(?:\?xml|!doctype|!--|html|head|meta|body|table|style|div)|mime-version)", re.IGNORECASE)
_SPREADSHEET_ML = "{urn:schemas-microsoft-com:office:spreadsheet}"


def text_grids(path: Path, progress: Progress) -> Iterator[Grid]:
    encoding = _encoding_of(path)
    try:
        with path.open(encoding=encoding, newline="") as file:
            start = file.read(200_000)
            file.seek(0)
            if start.rstrip("\x00").count("\x00") > 1 + len(start) // 1000:
                raise Unreadable("damaged", "neither a workbook nor text")
            if _MARKUP.match(start):
                yield from _marked_up(file.read())
                return
            declared = re.match(r'"?sep=(.)"?\s', start)
            separator = declared[1] if declared else _separator_of(start)
            rows = csv.reader(file, delimiter=separator, skipinitialspace=separator != "\t")
            columns = columns_of(rows, progress)
    except UnicodeError as error:
        raise Unreadable("encoding", str(error)) from error
    except csv.Error as error:
        why = f"a cell of more than {csv.field_size_limit():,} characters, or a quote that is never closed"
        raise Unreadable("damaged", why) from error
    if declared:
        columns[0][0] = None
    _refuse_runaway_quote(columns)
    yield Grid("", columns, semicolons=separator == ";")


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        # The first letter that tells may come a long way down.
        sample = b"".join(file.readlines(4096)) + b"".join(islice((line for line in file if not line.isascii()), 500))
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Unreadable("damaged", "neither a workbook nor text")
    return encoding


def _separator_of(start: str) -> str:
    """The one that cuts most lines into the same number of cells."""

    def evenness(separator: str) -> tuple[int, bool]:
        rows = islice(csv.reader(io.StringIO(start[:60_000], newline=""), delimiter=separator), 200)
        widths = [len(row) for row in rows if any(row)]
        lines = max(Counter(width for width in widths if width > 1).values(), default=0)
        # A comma that comes second to none may be a decimal mark.
        return (lines, separator != ",") if lines * 4 > len(widths) else (0, separator == ",")

    return max(SEPARATORS, key=evenness)


def _refuse_runaway_quote(columns: list[list[Raw]]) -> None:
    """A quote that is never closed swallows the lines after it."""
    for column in columns:
        last = column[-1]
        if isinstance(last, str) and last.endswith("\n") and last.count("\n") > 1:
            raise Unreadable("damaged", f"a quote opened in row {len(column)} is never closed")


def _marked_up(text: str) -> Iterator[Grid]:
    source = text.encode()
    if _SPREADSHEET_ML.strip("{}") in text[:4000] and "<table" not in text:
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, recover=True)
        for sheet in etree.fromstring(source.lstrip(), parser).iter(f"{_SPREADSHEET_ML}Worksheet"):
            yield _xml_sheet(sheet)
    elif (page := etree.fromstring(source, etree.HTMLParser(encoding="utf-8"))) is not None:
        yield _html_page(page)


class _Canvas:
    """Rows of cells that may span several places."""

    def __init__(self) -> None:
        self.rows: list[list[Raw]] = []
        self.merges: list[Merge] = []
        self.taken_until: dict[int, int] = {}

    def put(self, cell: Raw, down: int = 1, across: int = 1, at: int = 0) -> None:
        row, top = self.rows[-1], len(self.rows) - 1
        while len(row) < min(at, MOST_COLUMNS) or self.taken_until.get(len(row), 0) > top:
            row.append(None)
        left, across = len(row), min(across, MOST_COLUMNS)
        row += [cell, *[None] * (across - 1)]
        if down > 1 or across > 1:
            self.merges.append(Merge(top, left, top + down - 1, left + across - 1))
            self.taken_until.update(dict.fromkeys(range(left, left + across), top + down))


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.strip().isdecimal() else default


def _html_page(page: etree._Element) -> Grid:
    canvas = _Canvas()
    for line_break in page.iter("br"):
        line_break.tail = " " + (line_break.tail or "")
    for element in page.iter("table", "tr", "caption", "h1", "h2", "h3", "p"):
        if element.tag == "table":
            canvas.taken_until.clear()
            canvas.rows += [[]] if canvas.rows else []
        elif element.tag == "tr" and element.find(".//table") is None:
            canvas.rows.append([])
            for cell in element.iterchildren("td", "th"):
                spans = (max(1, _whole(cell.get(name), 1)) for name in ("rowspan", "colspan"))
                canvas.put("".join(cell.itertext()).strip(), *spans)
        elif element.tag != "tr" and next(element.iterancestors("td", "th"), None) is None:
            canvas.rows.append(["".join(element.itertext()).strip()])
    return Grid("", columns_of(canvas.rows), canvas.merges)


def _xml_sheet(sheet: etree._Element) -> Grid:
    canvas, space = _Canvas(), _SPREADSHEET_ML
    for row in sheet.iter(f"{space}Row"):
        skipped = min(_whole(row.get(f"{space}Index"), 0), 1 << 20) - len(canvas.rows)
        canvas.rows += [[] for _ in range(max(1, skipped))]
        for cell in row.iterchildren(f"{space}Cell"):
            down, across, index = (_whole(cell.get(space + name), 0) for name in ("MergeDown", "MergeAcross", "Index"))
            data = cell.find(f"{space}Data")
            text = "" if data is None else "".join(data.itertext())
            canvas.put(text.removeprefix("1899-12-31T").removesuffix(".000"), down + 1, across + 1, index - 1)
    hidden = any("Hidden" in (flag.text or "") for flag in sheet.iter("{*}Visible"))
    return Grid(sheet.get(f"{space}Name", ""), columns_of(canvas.rows), canvas.merges, hidden)
