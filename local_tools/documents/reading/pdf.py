"""PDF files and pictures, through PyMuPDF."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pymupdf

from local_tools.documents.reading.blocks import Reading
from local_tools.documents.reading.layout import arrange
from local_tools.documents.reading.sheet import Line, Rule, Sheet, join_rules
from local_tools.library.shelf import Progress, Unreadable

MOST_PAGES = 20_000
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|simhei", re.IGNORECASE)
_UNMAPPED = re.compile("[\ufffd\x00-\x08\x0e-\x1f]")
_SYMBOL_FONT = re.compile(r"dings|dingbat", re.IGNORECASE)
_LOOKALIKE = re.compile("[\u2f00-\u2fd5]")  # radicals, which some fonts give in place of the characters
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_THIN = 3.0  # points: a filled shape no thicker is a rule


def open_pages(path: Path) -> Any:
    """The file as a document with pages; a picture has one."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    document = pymupdf.open(path)
    if document.needs_pass:
        raise Unreadable("encrypted")
    if document.is_pdf:
        return document
    with document:
        # MuPDF goes by content, and would set a renamed workbook as pages.
        if (document.metadata or {}).get("format") != "Image":
            raise Unreadable("damaged")
        try:
            return pymupdf.open("pdf", document.convert_to_pdf())
        except pymupdf.mupdf.FzErrorLimit as error:
            raise Unreadable("too_large") from error


def read_pdf(path: Path, progress: Progress, *, ocr: bool = False) -> Reading:
    with open_pages(path) as document:
        if len(document) > MOST_PAGES:
            raise Unreadable("too_large", f"{len(document)} > {MOST_PAGES}")
        sheets, pictures = [], []
        for page in document:
            sheet = _typeset(page)
            if _is_picture(page, sheet):
                scan = _scanned(page) if ocr else None
                if scan and len(scan.lines) > len(sheet.lines) / 2:
                    sheet = scan
                else:
                    pictures.append(sheet.number)
            sheets.append(sheet)
            progress(sheet.number, len(document))
        parts, margins = arrange(sheets, document.get_toc())
        return Reading(parts, document.metadata.get("title") or "", margins, len(document), pictures)


def _scanned(page: Any) -> Sheet:
    from local_tools.documents.reading.scans import read_scan

    return read_scan(page)


def _is_picture(page: Any, sheet: Sheet) -> bool:
    text = "".join(line.text for line in sheet.lines)
    if len(text) > 60:
        return text.count("\ufffd") > len(text) / 3  # its fonts do not say which letters they draw
    covered = sum(abs(pymupdf.Rect(image["bbox"])) for image in page.get_image_info())
    outlined = not text and len(page.get_cdrawings()) > 200
    return bool(outlined or covered > (0.6 if text else 0.1) * abs(page.rect))


def _typeset(page: Any) -> Sheet:
    if page.rotation:
        page.remove_rotation()
    across, down = _rules(page)
    text = page.get_textpage(flags=pymupdf.TEXT_MEDIABOX_CLIP)
    found = [line for block in text.extractDICT()["blocks"] for line in block.get("lines", ())]
    lines: list[Line] = []
    words = None
    for line in filter(None, (_line(one) for one in found if one["dir"][0] > 0.9)):
        cuts = [x for x, top, end in down if line.x0 + 4 < x < line.x1 - 4 and top < line.middle < end]
        if cuts:
            words = words or text.extractWORDS()
            lines += _cut_at(line, cuts, words)
        else:
            lines.append(line)
    # Labels that run up the page: kept for their words, where they start.
    sideways = filter(None, (_line(one) for one in found if one["dir"][0] <= 0.9))
    lines += [Line(one.text, one.x0, one.y0, one.x1, one.y0 + one.size, min(one.size, 8)) for one in sideways]
    return Sheet(page.number + 1, page.rect.width, page.rect.height, lines, across, down)


def _line(line: dict[str, Any]) -> Line | None:
    inked = [span for span in line["spans"] if span["text"].strip()]
    if not inked:
        return None
    text = ""
    # What is printed twice, to look bold, is read once.
    for span in {(span["text"], round(span["bbox"][0] / 3)): span for span in line["spans"]}.values():
        text += _span_text(span, text)
    text = " ".join(text.split())
    main = max(inked, key=lambda span: len(span["text"]))
    bold = all(
        span["flags"] & pymupdf.TEXT_FONT_BOLD or _BOLD_FONT.search(span["font"])
        for span in inked
        if any(map(str.isalpha, span["text"]))
    ) and any(map(str.isalpha, text))
    size, baseline = main["size"], main["origin"][1]
    left, right = inked[0]["bbox"][0], inked[-1]["bbox"][2]
    return Line(text, left, baseline - 0.85 * size, right, baseline + 0.2 * size, round(size, 1), bold)


def _span_text(span: dict[str, Any], before: str) -> str:
    text: str = span["text"]
    if _SYMBOL_FONT.search(span["font"]):
        return "• " if text.strip() else text
    if span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT and text.strip().isdigit() and before[-1:].isdigit():
        # Left level, a footnote's mark or a power would become one more digit of the number before it.
        return text.translate(_RAISED)
    return _LOOKALIKE.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), _UNMAPPED.sub("\ufffd", text))


def _cut_at(line: Line, cuts: list[float], words: list[Any]) -> Iterator[Line]:
    """A line that runs through several cells, as a line for each."""
    cells: dict[int, list[Any]] = {}
    for word in words:
        x = (word[0] + word[2]) / 2
        if line.x0 <= x <= line.x1 and line.y0 <= (word[1] + word[3]) / 2 <= line.y1:
            cells.setdefault(sum(cut < x for cut in cuts), []).append(word)
    if len(cells) < 2:
        yield line
        return
    for held in cells.values():
        yield Line(" ".join(word[4] for word in held), held[0][0], line.y0, held[-1][2], line.y1, line.size, line.bold)


def _rules(page: Any) -> tuple[list[Rule], list[Rule]]:
    across: list[Rule] = []
    down: list[Rule] = []
    for drawing in page.get_cdrawings():
        stroked = "s" in drawing["type"]
        for x0, y0, x1, y1 in _straight_parts(drawing, stroked):
            if y1 - y0 <= _THIN < x1 - x0:
                across.append(((y0 + y1) / 2, x0, x1))
            elif x1 - x0 <= _THIN < y1 - y0:
                down.append(((x0 + x1) / 2, y0, y1))
            elif stroked and min(x1 - x0, y1 - y0) > _THIN:
                across += [(y0, x0, x1), (y1, x0, x1)]
                down += [(x0, y0, y1), (x1, y0, y1)]
    return join_rules(across), join_rules(down)


def _straight_parts(drawing: dict[str, Any], stroked: bool) -> Iterator[tuple[float, ...]]:
    if not stroked and drawing["items"] and drawing["items"][0][0] != "re":
        yield drawing["rect"]
        return
    for kind, *points in drawing["items"]:
        if kind == "re":
            x0, y0, x1, y1 = points[0]
        elif kind == "qu":
            (x0, y0), _, _, (x1, y1) = points[0]
        elif kind == "l" and min(abs(points[0][0] - points[1][0]), abs(points[0][1] - points[1][1])) < 1:
            (x0, y0), (x1, y1) = points
        else:
            continue
        yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
