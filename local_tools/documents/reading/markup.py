"""HTML, Markdown and plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from local_tools.documents.reading.blocks import (
    SENTENCE_END,
    Block,
    Grid,
    Reading,
    could_head,
    join_lines,
    numbered_rank,
    starts_item,
)
from local_tools.documents.tokens import bulk
from local_tools.documents.wording import pattern
from local_tools.library.shelf import Progress, Unreadable

_UNSEEN = "//title|//script|//style|//nav|//template|//del|//s|//strike|//*[@hidden]|//comment()"
_BLOCKS = {"p", "div", "ul", "ol", "li", "dl", "dt", "dd", "table", "pre", "blockquote", "section", "article", "main"}
_BLOCKS |= {"header", "footer", "aside", "figure", "details", "form", "center", "hr", *(f"h{n}" for n in range(1, 7))}


def _decoded(path: Path) -> str:
    from charset_normalizer import from_bytes

    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "gb18030", "big5", "cp1252"]).best()
    if text is None:
        raise Unreadable("encoding")
    return str(text).lstrip("\ufeff")


def read_html(path: Path, progress: Progress) -> Reading:
    return _from_html(_decoded(path))


def read_markdown(path: Path, progress: Progress) -> Reading:
    from markdown_it import MarkdownIt

    return _from_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(_decoded(path)))


def _from_html(source: str) -> Reading:
    from lxml import html

    page = html.document_fromstring(f"{source}<p></p>".encode(), html.HTMLParser(encoding="utf-8"))
    title = page.findtext(".//title") or ""
    for element in page.xpath(_UNSEEN):
        if element.getparent() is not None:
            element.drop_tree()
    for element in page.iter("br", *_BLOCKS):
        element.tail = " " + (element.tail or "")
    # The whole page: where `body` is left out, the parser keeps a `section` in the head.
    return Reading(list(_parts(page)), title)


def _flat(text: str) -> str:
    return join_lines(" ".join(line.split()) for line in text.splitlines())


def _parts(element: Any, marker: str = "") -> Iterator[Block | Grid]:
    if re.fullmatch(r"h[1-6]", element.tag):
        if text := _flat(element.text_content()):
            yield Block(text, rank=int(element.tag[1]))
        return
    if element.tag == "table" and not element.xpath(".//table|.//h1|.//h2|.//h3"):  # else it only lays the page out
        yield from (Block(_flat(caption.text_content())) for caption in element.iter("caption"))
        yield Grid(_rows(element), header_rows=bool(element.xpath("(.//tr)[1][not(td)]")))
        return
    loose = element.text or ""
    start = element.get("start", "1")
    number = int(start) if start.isdecimal() else 1
    for child in element:
        if child.tag not in _BLOCKS and not any(inner.tag in _BLOCKS for inner in child.iterdescendants()):
            loose += child.text_content() + (child.tail or "")
            continue
        if loose.strip():
            yield Block(marker + _flat(loose))
            marker = ""
        if child.tag == "li":
            marker = f"{number}. " if element.tag == "ol" else "• "
            number += 1
        yield from _parts(child, marker)
        loose, marker = child.tail or "", ""
    if loose.strip():
        yield Block(marker + _flat(loose))


def _rows(table: Any) -> list[list[str]]:
    def span(cell: Any, name: str) -> range:
        given = cell.get(name, "1")
        return range(min(int(given), 64) if given.isdecimal() else 1)

    lines = list(table.iter("tr"))
    rows: list[dict[int, str]] = [{} for _ in lines]
    for y, line in enumerate(lines):
        x = 0
        for cell in line.iterchildren("td", "th"):
            while x in rows[y]:
                x += 1
            for row in rows[y : y + len(span(cell, "rowspan"))]:
                row.update({x + step: _flat(cell.text_content()) for step in span(cell, "colspan")})
    return [[row.get(x, "") for x in range(max(row, default=-1) + 1)] for row in rows]


def read_text(path: Path, progress: Progress) -> Reading:
    lines = [" ".join(line.replace("\t", " | ").strip(" |").split()) for line in _decoded(path).splitlines()]
    lines = ["" if re.fullmatch(r"[-=_*]{3,}", line) else line for line in lines]
    blocks: list[Block] = []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if not line:
            continue
        fresh = starts_item(line) or pattern("label").match(line) or pattern("signal").match(line) or " | " in line
        alone = not before and not fresh and could_head(line) and bulk(line) < 60 and not after[:1].islower()
        rank = numbered_rank(line) or ((5 if blocks else 0) if alone else None)
        wrapped = bulk(before) > 50 and not before.endswith(SENTENCE_END)
        if blocks and wrapped and not fresh and rank is None and blocks[-1].rank is None:
            blocks[-1].text = join_lines([blocks[-1].text, line])
        else:
            blocks.append(Block(line, rank=rank))
    return Reading(list(blocks))
