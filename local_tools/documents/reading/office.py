"""Word and PowerPoint files, as they read with every tracked change accepted."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from local_tools.documents.reading.blocks import Block, Grid, Reading, could_head, numbered_rank
from local_tools.library.shelf import Progress, Unreadable

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = {f"{W}del", f"{W}moveFrom", _FALLBACK}
_MARKS = {f"{W}tab": " ", f"{W}br": " ", f"{W}cr": " ", f"{W}noBreakHyphen": "-"}


def _package(path: Path) -> str:
    if not is_zipfile(path):
        raise Unreadable("damaged")
    return str(path)


def read_docx(path: Path, progress: Progress) -> Reading:
    import docx

    document = docx.Document(_package(path))
    related = [one.target_part for one in document.part.rels.values() if not one.is_external]
    numbering = next((part.element for part in related if part.partname.endswith("/numbering.xml")), None)
    margins = [part.element for part in related if re.search(r"/(header|footer)\d*\.xml$", part.partname)]
    parts = list(_Word(document.styles.element, numbering).parts(document.element.body))
    progress(1, 1)
    running = [text for margin in margins for paragraph in margin.iter(f"{W}p") if (text := _text(paragraph))]
    return Reading(parts, document.core_properties.title or "", running)


def _value(element: Any, path: str) -> str | None:
    found = element.find("/".join(W + name for name in path.split("/")))
    return None if found is None else str(found.get(f"{W}val", "on"))


def _is_on(element: Any, path: str) -> bool:
    return _value(element, path) not in (None, "0", "false")


def _runs(element: Any) -> Iterator[Any]:
    for child in element:
        if child.tag == f"{W}r":
            if not any(_is_on(child, f"rPr/{mark}") for mark in ("strike", "dstrike", "vanish")):
                yield child
        elif child.tag not in _GONE:
            yield from _runs(child)


def _text(paragraph: Any) -> str:
    pieces = (
        part.text or "" if part.tag == f"{W}t" else _MARKS.get(part.tag, "") for run in _runs(paragraph) for part in run
    )
    return " ".join("".join(pieces).split())


class _Word:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._counts: dict[str, list[int]] = defaultdict(lambda: [0] * 9)
        self._levels: dict[tuple[str, int], Any] = {}
        if numbering is not None:
            shapes = {one.get(f"{W}abstractNumId"): one for one in numbering.iter(f"{W}abstractNum")}
            for one in numbering.iter(f"{W}num"):
                for level in shapes.get(_value(one, "abstractNumId"), one).iter(f"{W}lvl"):
                    self._levels[one.get(f"{W}numId"), int(level.get(f"{W}ilvl"))] = level

    def parts(self, parent: Any) -> Iterator[Block | Grid]:
        for child in parent:
            if child.tag == f"{W}p":
                yield from self._paragraph(child)
            elif child.tag == f"{W}tbl":
                yield from self._table(child)
            elif child.tag not in _GONE:
                yield from self.parts(child)

    def _setting(self, paragraph: Any, path: str) -> str | None:
        """A paragraph's own setting, or else its style's, or that of a style which that is based on."""
        holder, style = paragraph, _value(paragraph, "pPr/pStyle")
        for _ in range(10):
            if (value := _value(holder, path)) is not None or style not in self._styles:
                return value
            holder = self._styles[style]
            style = _value(holder, "basedOn")
        return None

    def _paragraph(self, paragraph: Any) -> Iterator[Block | Grid]:
        style = (self._setting(paragraph, "name") or "").casefold()
        if (text := _text(paragraph)) and not style.startswith("toc"):
            text = self._number(paragraph) + text
            outline = int(self._setting(paragraph, "pPr/outlineLvl") or 9)
            bold = all(_is_on(run, "rPr/b") for run in _runs(paragraph) if run.findtext(f"{W}t", "").strip())
            rank: float | None = numbered_rank(text) or (9 if bold and could_head(text) else None)
            yield Block(text, rank=0 if style == "title" else outline + 1 if outline < 9 else rank)
        for run in _runs(paragraph):
            for box in run.iter(f"{W}txbxContent"):
                if not any(True for _ in box.iterancestors(_FALLBACK)):
                    yield from self.parts(box)

    def _number(self, paragraph: Any) -> str:
        """The number that Word would show, which the file does not hold."""
        series = self._setting(paragraph, "pPr/numPr/numId") or ""
        depth = int(self._setting(paragraph, "pPr/numPr/ilvl") or 0)
        level = self._levels.get((series, depth))
        if level is None:
            return ""
        if _value(level, "numFmt") == "bullet":
            return "• "
        counts = self._counts[series]
        counts[depth:] = [counts[depth] + 1 if counts[depth] else int(_value(level, "start") or 1)] + [0] * (8 - depth)
        lettered = (_value(level, "numFmt") or "").endswith("Letter")

        def shown(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            return chr(ord("a") + (counts[at] - 1) % 26) if lettered and at == depth else str(counts[at] or 1)

        return re.sub(r"%([1-9])", shown, _value(level, "lvlText") or "") + " "

    def _table(self, table: Any) -> Iterator[Block | Grid]:
        rows: list[list[str]] = []
        inner: list[Block | Grid] = []
        for row in table.iterfind(f"{W}tr"):
            if row.find(f"{W}trPr/{W}del") is not None:
                continue
            cells = [""] * int(_value(row, "trPr/gridBefore") or 0)
            for cell in row.iterfind(f"{W}tc"):
                held = list(self.parts(cell))
                inner += [part for part in held if isinstance(part, Grid)]
                text = " ".join(part.text for part in held if isinstance(part, Block))
                if _value(cell, "tcPr/vMerge") in ("on", "continue") and rows and len(cells) < len(rows[-1]):
                    text = rows[-1][len(cells)]
                cells += [text] * min(int(_value(cell, "tcPr/gridSpan") or 1), 64)
            rows.append(cells)
        yield Grid(rows, header_rows=table.find(f"{W}tr/{W}trPr/{W}tblHeader") is not None)
        yield from inner


def read_pptx(path: Path, progress: Progress) -> Reading:
    from pptx import Presentation

    deck = Presentation(_package(path))
    parts: list[Block | Grid] = []
    for number, slide in enumerate(deck.slides, 1):
        if slide.element.get("show") != "0":
            title = slide.shapes.title
            if title is not None and title.text.strip():
                parts.append(Block(" ".join(title.text.split()), number, rank=min(number, 2)))
            parts += _shape_parts([shape for shape in slide.shapes if shape != title], number)
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
                parts += _frame_parts(notes, number)
        progress(number, len(deck.slides))
    return Reading(parts, pages=len(deck.slides))


def _shape_parts(shapes: Any, page: int) -> Iterator[Block | Grid]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _shape_parts(shape.shapes, page)
        elif shape.has_text_frame:
            yield from _frame_parts(shape.text_frame, page)
        elif getattr(shape, "has_table", False):
            yield Grid([[" ".join(cell.text.split()) for cell in row.cells] for row in shape.table.rows], page)


def _frame_parts(frame: Any, page: int) -> Iterator[Block]:
    count = 0
    for paragraph in frame.paragraphs:
        if text := " ".join(paragraph.text.split()):
            numbered = bool(paragraph._p.xpath("a:pPr/a:buAutoNum"))
            count += numbered
            yield Block(f"{count}. {text}" if numbered else text, page)
