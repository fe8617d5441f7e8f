"""Cuts a document's parts into passages, each under its headings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from local_tools.answer import Box
from local_tools.documents.content import Keywords, Kind, Passage
from local_tools.documents.measures import measures, units_named, units_spelled
from local_tools.documents.reading.blocks import BULLET, SENTENCE_END, Block, Grid, join_lines, run_together
from local_tools.documents.reading.hyphens import with_hyphens_settled
from local_tools.documents.reading.rows import Cells, Header, gathered, header_of, records, row_text
from local_tools.documents.tokens import bulk, tokens, with_ranges
from local_tools.documents.wording import pattern

LONGEST_PASSAGE = 360
LONGEST_CELL = 700
_SENTENCE_BREAK = re.compile(
    r"(?<=[。！？；．])(?!\d)|(?<=[\u4e00-\u9fff)][.]) ?(?=[\u4e00-\u9fff])|(?<=[a-z)\]][.!?]) (?=[A-Z(])| (?=• )"
)
_LABEL = re.compile(r"(.{1,48}?)\s*(?:[:：|]| [-–—] )")

# An entry in a list of pins or settings: "pump.run-time (float) ...".
_ENTRY = re.compile(r"(\S*[A-Za-z>][-_.−][A-Za-z<]\S*) \(")


@dataclass
class Table:
    """A table that may have run over several pages, for those who want it whole."""

    titles: list[str]
    page: int | None
    rows: list[list[str]]


class Cutter:
    def __init__(self, parts: list[Block | Grid], *, has_cover: bool = False) -> None:
        self.passages: list[Passage] = []
        self.tables: list[Table] = []
        self._headings: list[Block] = []
        self._section = 0
        self._header: Header | None = None
        mended = with_hyphens_settled(_mended(parts))
        for at, part in enumerate(mended):
            if has_cover and part.page != 1 and self._headings and self._headings[0].page == 1:
                self._headings = [heading for heading in self._headings if heading.depth]
            if isinstance(part, Grid):
                self._add_grid(part, _caption(mended[max(0, at - 1) : at] + mended[at + 1 : at + 2]))
            elif part.rank is not None:
                self._add_heading(part)
            else:
                self._add_text(part.text, part, part.boxes)

    def _add(
        self,
        kind: Kind,
        text: str,
        part: Block | Grid,
        boxes: list[Box],
        cells: Cells = (),
        under: tuple[str, ...] = (),
        runs_on: bool = False,
    ) -> None:
        self.passages.append(
            Passage(
                kind=kind,
                text=text,
                headings=(*(heading.text for heading in self._headings), *under),
                section=self._section,
                page=part.page,
                boxes=tuple(boxes),
                cells=cells,
                scanned=part.scanned,
                runs_on=runs_on,
            )
        )

    def _add_text(self, text: str, part: Block | Grid, boxes: list[Box], under: tuple[str, ...] = ()) -> None:
        """A long paragraph's later pieces stay under the label that it starts with."""
        label = _LABEL.match(text) if pattern("label").match(text) and not pattern("signal").match(text) else None
        for at, piece in enumerate(pieces(text, LONGEST_PASSAGE)):
            self._add(
                _kind(text, piece),
                piece,
                part,
                boxes,
                under=(*under, label[1]) if label and at else under,
                runs_on=at > 0,
            )

    def _add_heading(self, block: Block) -> None:
        text = pattern("continued").sub("", block.text).strip()
        same = [at for at, one in enumerate(self._headings) if one.text == text and one.page != block.page]
        if same and block.page:
            # A chapter's heading, repeated atop each of its pages. A minor heading from pages back is over by now.
            recent = [one for one in self._headings[same[0] + 1 :] if one.depth or (one.page or 0) >= block.page - 1]
            self._headings[same[0] + 1 :] = recent
        elif text:
            self._headings = [*_above(block, self._headings), replace(block, text=text)]
            self._section += 1
            self._header = None
            self._add(Kind.HEADING, text, block, block.boxes)

    def _add_grid(self, grid: Grid, caption: tuple[str, ...]) -> None:
        if not any(map(any, grid.rows)):
            return
        header = header_of(grid, self._header)
        carried_on = self._header and header.names == self._header.names and grid.page != self._header.page
        self._header = header
        if header.names and not grid.scanned:
            if not (carried_on and self.tables):
                titles = [*caption, *(heading.text for heading in self._headings[-1:])]
                self.tables.append(Table(titles, grid.page, [list(header.names)]))
            self.tables[-1].rows += grid.rows[header.depth :]
        banner: tuple[str, ...] = ()
        for at, row, boxes in gathered(grid):
            filled = set(row) - {""}
            if len(filled) == 1:
                text = filled.pop()
                banner = (text,) if bulk(text) < 50 and len(row) > 1 and row[0] == row[1] else banner
                self._add_text(text, grid, boxes, caption)
            elif at >= header.depth or header.depth == len(grid.rows):
                for record in records(row, header):
                    for cells in _shortened(record):
                        self._add(Kind.ROW, row_text(cells), grid, boxes, cells, caption + banner)


def _above(heading: Block, open_headings: list[Block]) -> list[Block]:
    """The open headings that a new one falls under. Stated depths decide, and type decides the rest."""
    kept = list(open_headings)
    if heading.depth == 1 and (heading.page or 0) > 4:
        return []
    if heading.depth:
        sibling = next((at for at, one in enumerate(kept) if one.depth and one.depth >= heading.depth), len(kept))
        kept = kept[:sibling]
        if any(one.depth for one in kept):
            return kept[: max(at for at, one in enumerate(kept) if one.depth) + 1]
    while kept and (kept[-1].rank or 0) >= (heading.rank or 0) + (0.15 if kept[-1].depth else 0):
        kept.pop()
    return kept


def _caption(neighbours: list[Block | Grid]) -> tuple[str, ...]:
    texts = (part.text for part in neighbours if isinstance(part, Block))
    return next(((text,) for text in texts if pattern("table_caption").match(text) and bulk(text) < 120), ())


def _mended(parts: list[Block | Grid]) -> list[Block | Grid]:
    """Joins what belongs together: a signal word and its warning, a sentence broken by a column, a drawing's labels."""
    mended: list[Block | Grid] = []
    for part in parts:
        last = mended[-1] if mended else None
        if isinstance(part, Block) and not any(map(str.isalnum, part.text)):
            continue
        if isinstance(part, Block) and isinstance(last, Block) and last.page == part.page and last.rank is None:
            boxes = last.boxes + part.boxes
            if pattern("signal").fullmatch(last.text):
                mended[-1] = replace(last, text=f"{last.text.rstrip(':：!！ ')}: {part.text}", boxes=boxes)
                continue
            if part.rank is None and last.boxes and _runs_on(last.text, part.text):
                mended[-1] = replace(last, text=join_lines([last.text, part.text]), boxes=boxes)
                continue
        mended.append(part)
    return mended


def _runs_on(text: str, following: str) -> bool:
    if text.endswith(SENTENCE_END) or _kind(following, following) != Kind.TEXT or _LABEL.match(following):
        return False
    broken = bulk(text) > 60 and bool(re.match(r"[a-z]+ [a-z]", following))
    return broken or (bulk(text) < 60 and bulk(following) < 16 and not pattern("table_caption").match(text))


def _kind(whole: str, piece: str) -> Kind:
    if pattern("signal").match(whole):
        return Kind.WARNING
    if pattern("step").match(piece):
        return Kind.STEP
    return Kind.ITEM if BULLET.match(piece) else Kind.TEXT


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_BREAK.split(text) if sentence.strip()]


def pieces(text: str, longest: int) -> list[str]:
    """The text in whole sentences, as few pieces as fit. Only a sentence longer than two pieces is cut within."""
    if bulk(text) <= longest:
        return [text]
    packed: list[str] = []
    for sentence in sentences(text):
        for part in re.findall(rf".{{1,{2 * longest}}}(?:\s|$)|.{{1,{longest}}}", sentence):
            if packed and bulk(packed[-1]) + bulk(part) <= longest:
                packed[-1] = run_together(packed[-1], part.strip())
            else:
                packed.append(part.strip())
    return packed


def _shortened(cells: Cells) -> Iterator[Cells]:
    """A row with a very long cell as several rows, each with a part of that cell."""
    at = max(range(len(cells)), key=lambda index: len(cells[index][1]))
    name, value = cells[at]
    others = sum(len(other) for _, other in cells) - len(value)
    for piece in pieces(value, LONGEST_CELL) if others < LONGEST_CELL else [value]:
        yield (*cells[:at], (name, piece), *cells[at + 1 :])


def dimensions(passage: Passage) -> set[str]:
    if passage.kind == Kind.HEADING:
        return set()
    found = {dimension for measure in measures(passage.text) for dimension in measure.dimensions}
    if any(value[:1].isdigit() for _, value in passage.cells):  # its unit may be in a header, or a cell of its own
        found |= units_named(" ".join(f"{name} {value if len(value) < 30 else ''}" for name, value in passage.cells))
    elif any(map(str.isdigit, passage.text)):  # "in seconds (default 15)"
        found |= units_spelled(passage.text)
    return found


def keywords(passage: Passage) -> Keywords:
    if passage.cells:
        values = [value for _, value in passage.cells]
        label = " ; ".join(value[:60] for value in values[: 1 if len(values) == 2 else 2])
        body = " ; ".join(values)
    else:
        body = passage.text
        start = BULLET.sub("", pattern("step").sub("", body[:70], count=1), count=1)
        found = _ENTRY.match(start) or _LABEL.match(start)
        label = body if passage.kind == Kind.HEADING else found[1] if found else ""
    return Keywords(
        label=tokens(label),
        body=tokens(with_ranges(body)),
        columns=tokens(" ; ".join(name for name, _ in passage.cells)),
        heading=tokens(" ".join(passage.headings[-1:])),
        chapter=tokens(" ; ".join(passage.headings[:-1])),
        measures=" ".join(sorted(dimensions(passage))).replace("_", ""),
    )
