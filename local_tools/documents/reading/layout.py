"""From pages of lines to paragraphs, headings and tables in reading order."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from local_tools.documents.reading.blocks import (
    BULLET,
    OUTLINE,
    SENTENCE_END,
    Block,
    Grid,
    could_head,
    join_lines,
    numbered_rank,
    starts_item,
)
from local_tools.documents.reading.grids import find_grids
from local_tools.documents.reading.sheet import Line, Rule, Sheet, bounds, level_rows
from local_tools.documents.tokens import bulk, tokens
from local_tools.documents.wording import pattern

_LEADER = re.compile(r"(?:[.·…_] ?){5,}\s*(?:[A-Z]?\d{1,4}(?:-\d+)?|[ivx]+)$")
_PAGE_REFERENCE = re.compile(r"[^\W\d].*[\s,](\d{1,4})$")
_CHAPTER_NUMBER = re.compile(r"\d{1,2}(?:[.、]\s*|\s+)[A-Z\u4e00-\u9fff]")
_MARGIN = 0.12  # of the page's height


@dataclass
class _Paragraph:
    """Lines that are read together: one column, or a label with what stands beside it."""

    columns: list[list[Line]]

    @property
    def lines(self) -> list[Line]:
        return [line for column in self.columns for line in column]

    @property
    def text(self) -> str:
        texts = [join_lines(line.text for line in column) for column in self.columns]
        joined = texts[0]
        for text in texts[1:]:
            joined += " " if joined.endswith((":", "：")) or text.startswith((":", "：")) else " | "
            joined += text
        return joined


def arrange(sheets: list[Sheet], bookmarks: Sequence[Sequence[Any]]) -> tuple[list[Block | Grid], list[str]]:
    """The document's parts, and the running headers and footers that were taken out."""
    sizes: Counter[tuple[bool, float]] = Counter()
    for sheet in sheets:
        for line in sheet.lines:
            sizes[sheet.scanned, line.size] += len(line.text) * (3 if bulk(line.text) > 50 else 1)
    usual = {scanned: size for (scanned, size), _ in reversed(sizes.most_common())}
    margins = _drop_margins(sheets, usual)
    marked: dict[int, dict[str, int]] = defaultdict(dict)
    for level, title, page in bookmarks:
        marked[page][_bare(title)] = level
    parts: list[Block | Grid] = []
    for sheet in sheets:
        if sheet.lines and not _is_contents(sheet, len(sheets)):
            parts += _page_parts(sheet, usual[sheet.scanned], marked[sheet.number])
    return parts, margins


def _bare(heading: str) -> str:
    return tokens(heading).lstrip("0123456789. ")


def _drop_margins(sheets: list[Sheet], usual: dict[bool, float]) -> list[str]:
    def place(sheet: Sheet, line: Line) -> tuple[str, int] | None:
        if _MARGIN < line.middle / sheet.height < 1 - _MARGIN:
            return None
        return re.sub(r"\d+", "#", line.text) if len(line.text) < 40 else line.text, round(line.middle / 8)

    seen = Counter(key for sheet in sheets for key in {place(sheet, line) for line in sheet.lines} if key)
    dropped: Counter[str] = Counter()
    for sheet in sheets:
        kept = []
        body = [line.middle for line in sheet.lines if seen[place(sheet, line) or ("", 0)] < 2]
        top, bottom = min(body, default=0), max(body, default=0)
        for line in sheet.lines:
            key = place(sheet, line)
            count = sum(seen[key[0], key[1] + shift] for shift in (-1, 0, 1)) if key else 0
            everywhere = count >= max(2, 0.4 * len(sheets))
            # What repeats on only a few pages may be a chapter's heading or a table's header.
            outermost = line.middle > bottom + line.size or (line.middle < min(top, 0.06 * sheet.height))
            large = line.size > 1.15 * usual[sheet.scanned]
            ruled_in = any(start < line.middle < end for _, start, end in sheet.down) and not line.text.isdigit()
            running = (everywhere and (not ruled_in or len(sheets) > 9)) or (count >= 3 and outermost and not large)
            if (running and not (large and sheet.number == 1)) or (key and outermost and _is_page_number(line.text)):
                dropped[line.text] += 1
            else:
                kept.append(line)
        sheet.lines = kept
    return [text for text, count in dropped.most_common(12) if count >= 0.4 * len(sheets)]


def _is_page_number(text: str) -> bool:
    return bool(pattern("page_number").fullmatch(text))


def _is_contents(sheet: Sheet, pages: int) -> bool:
    """Whether the page is a table of contents or an index, which names everything and says nothing."""
    rows = [" ".join(line.text for line in row) for row in level_rows(sheet.lines)]
    if sum(bool(_LEADER.search(row)) for row in rows) >= max(4, 0.4 * len(rows)) and pages > 4:
        return True
    numbers = [int(found[1]) for row in rows if (found := _PAGE_REFERENCE.search(row[-80:]))]
    if len(numbers) < max(6, 0.5 * len(rows)) or max(numbers) > pages + 20:
        return False
    titled = any(pattern("contents").fullmatch(row) for row in rows[:4])
    return titled or (numbers == sorted(numbers) and not sheet.down and sheet.number < 0.15 * pages)


def _page_parts(sheet: Sheet, usual: float, bookmarks: dict[str, int]) -> Iterator[Block | Grid]:
    grids, lines = find_grids(sheet)
    lines = [
        line
        for line in lines
        if not (_LEADER.search(line.text) and re.match(r"\d", line.text) and "." * 20 in line.text)
    ]
    _lift_signals(lines, sheet.across)
    # A table takes its place in the reading order as one tall line.
    stand_ins = [Line("", *bounds(grid.boxes), usual) for grid in grids]
    tables = {id(line): grid for line, grid in zip(stand_ins, grids, strict=True)}
    for column in _columns(lines + stand_ins):
        text = [line for line in column if line.text]
        placed: list[tuple[float, Block | Grid]] = [(line.y0, tables[id(line)]) for line in column if not line.text]
        for paragraph in _paragraphs(text):
            box = bounds(line.box for line in paragraph.lines)
            block = Block(paragraph.text, sheet.number, [box], scanned=sheet.scanned)
            placed.append((box[1], _as_heading(block, paragraph, usual, bookmarks) or block))
        yield from (part for _, part in sorted(placed, key=lambda entry: entry[0]))


def _columns(lines: list[Line]) -> list[list[Line]]:
    """The lines in runs to be read one after another: columns of prose, and what spans them."""
    if len(lines) < 8:
        return [lines]
    left, right = min(line.x0 for line in lines), max(line.x1 for line in lines)
    width = right - left
    starts = Counter(round(line.x0) for line in lines if 0.28 < (line.x0 - left) / (width or 1) < 0.72)
    for gutter in sorted((x - 1.5 for x, _ in starts.most_common(4)), key=lambda x: (_crossing(lines, x), x)):
        runs: list[list[Line]] = []
        for spans, band in _bands(lines, gutter):
            sides = [line for line in band if line.x0 < gutter], [line for line in band if line.x0 >= gutter]
            if (
                not spans
                and _is_prose(sides[0], gutter - left)
                and _is_prose(sides[1], min(right - gutter, gutter - left))
            ):
                runs += [*_columns(sides[0]), *_columns(sides[1]), []]
            elif runs:
                runs[-1] += band
            else:
                runs.append(band)
        if len(runs) > 1:
            return [run for run in runs if run]
    return [lines]


def _crossing(lines: list[Line], x: float) -> int:
    return sum(line.x0 < x < line.x1 for line in lines)


def _bands(lines: list[Line], gutter: float) -> list[tuple[bool, list[Line]]]:
    bands: list[tuple[bool, list[Line]]] = []
    for line in sorted(lines, key=lambda line: line.y0):
        spans = line.x0 < gutter < line.x1
        if not bands or bands[-1][0] != spans:
            bands.append((spans, []))
        bands[-1][1].append(line)
    return bands


def _is_prose(lines: list[Line], width: float) -> bool:
    full = sum(line.x1 - line.x0 > 0.62 * width and bulk(line.text) > 24 for line in lines)
    values = sum(line.text.startswith((":", "：")) for line in lines)
    return full >= 3 and full > 0.2 * len(lines) and values < 2


def _paragraphs(lines: list[Line]) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    rows = level_rows(lines)
    left, _, edge, _ = bounds(line.box for line in lines) if lines else (0, 0, 0, 0)
    for index, row in enumerate(rows):
        right = max(left + 0.7 * (edge - left), *(near[-1].x1 for near in rows[max(0, index - 4) : index + 3]))
        places = _continued_columns(paragraphs[-1], row, right) if paragraphs else None
        if places is None:
            paragraphs.append(_Paragraph([[line] for line in row]))
        else:
            for place, line in zip(places, row, strict=True):
                paragraphs[-1].columns[place].append(line)
    return paragraphs


def _continued_columns(paragraph: _Paragraph, row: list[Line], right: float) -> list[int] | None:
    """The paragraph's column that each line of the row carries on, unless the row starts something new."""
    columns, first = paragraph.columns, row[0]
    places = [max(0, sum(column[0].x0 - 2 * line.size <= line.x0 for column in columns) - 1) for line in row]
    above = columns[places[0]][-1]
    gap = first.y0 - max(column[-1].y1 for column in columns)
    if len(set(places)) < len(places) or gap > 1.1 * first.size or any(line.text[0] in ":：" for line in row):
        return None
    if places[0] > 0:
        return places
    if starts_item(first.text) or abs(first.size - above.size) > 0.15 * above.size + 0.5:
        return None
    if pattern("signal").match(first.text) or pattern("signal").fullmatch(above.text) or numbered_rank(first.text):
        return None
    unfinished = not above.text.endswith((*SENTENCE_END, ":", "："))
    if first.text[0].islower() and unfinished and not re.match(r"\w*\d|\w+[:：]", first.text):
        return places
    if unfinished and starts_item(columns[0][0].text) and first.x0 > columns[0][0].x0 + 3 and gap < 0.6 * first.size:
        return places  # hanging beneath its number
    if len(row) > 1 or len(columns) > 1 or first.bold != above.bold or pattern("label").match(first.text):
        return None
    next_word = min(len(first.text.split()[0]), 12) * 0.55 if first.text[0].isascii() else 2
    wrapped = above.x1 + (next_word + 1.5) * above.size > right and bulk(above.text) > 24
    return places if wrapped and (unfinished or gap < 0.45 * first.size) else None


def _as_heading(block: Block, paragraph: _Paragraph, usual: float, bookmarks: dict[str, int]) -> Block | None:
    lines, text = paragraph.lines, block.text.replace(" | ", " ")
    size = max(lines, key=lambda line: len(line.text)).size / usual
    large = size > (1.25 if block.scanned else 1.12)
    if len(lines) > 3 or not could_head(text, 170 if large else 110):
        return None
    bold = all(line.bold for line in lines) and size > 0.93 and not BULLET.match(text)
    depth = numbered_rank(text) or (1 if large and _CHAPTER_NUMBER.match(text) else None)
    marked = bookmarks.get(_bare(text))
    if not marked:
        spread = len(paragraph.columns) > 1 and not depth and not large
        if spread or (pattern("label").match(text) and not large and not depth):
            return None
        # OCR cannot tell bold, so there a short line that stands alone is taken for a heading.
        alone = (
            block.scanned
            and len(lines) == 1
            and 6 < bulk(text) < 40
            and not starts_item(text)
            and not re.search(r"\d|[:：]", text)
        )
        if not (large or bold or alone or (depth and size > 0.93)):
            return None
    # Once it is known for a heading, its number gives its depth whatever its words are.
    if not depth and (numbered := OUTLINE.match(text)) and numbered[1].count(".") > 1:
        depth = numbered[1].count(".") + 1
    return replace(block, text=text, rank=-round(size, 1) - 0.01 * text.isupper(), depth=depth or marked)


def _lift_signals(lines: list[Line], across: list[Rule]) -> None:
    """Puts a signal word that stands beside the middle of its warning above the warning's first line."""
    for signal in [line for line in lines if pattern("signal").fullmatch(line.text)]:
        rules = [y for y, start, end in across if start < signal.x0 and end > signal.x1 + 100]
        top = max((y for y in rules if 0 < signal.middle - y < 70), default=signal.y0 - signal.size)
        beside = [line for line in lines if line.x0 > signal.x1 and top < line.middle < signal.y1]
        if beside and min(line.x0 for line in beside) - signal.x1 < 60:
            first = min(line.y0 for line in beside)
            signal.y0, signal.y1 = first - 0.6 * signal.size, first - 0.2 * signal.size
