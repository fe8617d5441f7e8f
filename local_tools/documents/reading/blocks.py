"""What every format is read into, before it is cut into passages."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from local_tools.answer import Box
from local_tools.documents.tokens import bulk
from local_tools.documents.wording import pattern

BULLET = re.compile(r"[•·▪■□●○◆◇►▶➢➤√✓❑❒\ue000-\uf8ff]\s*|[-–*]\s+")
OUTLINE = re.compile(r"(\d{1,2}(?:[.-]\d{1,2}){1,4})\.?\s*(?=[^\W\d])")
_BROKEN = re.compile(r"[A-Za-z][a-z]\d*[-\xad\u2010]$")
_WIDE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
LINE_END_HYPHEN = "\ufdd0"  # no character of any text: it holds the hyphen's place until `hyphens` has judged it
SENTENCE_END = tuple(".。!！?？;；")


@dataclass
class Block:
    """A paragraph, or a heading: the lower its rank, the more it heads."""

    text: str
    page: int | None = None
    boxes: list[Box] = field(default_factory=list)
    rank: float | None = None
    scanned: bool = False
    depth: int | None = None  # a heading's level where a bookmark or its number says so, which outweighs its rank


@dataclass
class Grid:
    """A table. A merged cell's text is repeated in each place that it covers."""

    rows: list[list[str]]
    page: int | None = None
    boxes: list[Box] = field(default_factory=list)  # by row
    header_rows: int = 0  # those at the top that are set apart from the others
    edges: tuple[float, ...] = ()  # where its columns start, to know it again on the next page
    scanned: bool = False


@dataclass
class Reading:
    parts: list[Block | Grid]
    title: str = ""  # as the file's properties give it
    margins: list[str] = field(default_factory=list)  # running headers and footers
    pages: int | None = None
    pictures: list[int] = field(default_factory=list)  # pages that only OCR can read, and has not


def join_lines(lines: Iterable[str]) -> str:
    """Wrapped lines as one, with each hyphen that may have broken a word marked."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        broken = _BROKEN.search(text[-6:]) and "a" <= line[0] <= "z"
        text = text[:-1] + LINE_END_HYPHEN + line if broken else run_together(text, line)
    return text


def run_together(text: str, following: str) -> str:
    """With a space between them, except within Chinese."""
    unspaced = not text or (_WIDE.match(text[-1]) and _WIDE.match(following))
    return text + following if unspaced else f"{text} {following}"


def starts_item(text: str) -> bool:
    return bool(BULLET.match(text) or pattern("step").match(text))


def could_head(text: str, longest: int = 110) -> bool:
    """Whether the text is short and unfinished, as headings are."""
    return (
        bulk(text) <= longest
        and len(re.findall(r"[^\W\d_]", text)) >= 2
        and not text.endswith((".", "。", ";", "；", ",", "，", "!", "！"))
        and not ("，" in text and bulk(text) > 60)
        and not text.startswith("*")
        and not pattern("signal").match(text)
        and not pattern("caption").match(text)
    )


def numbered_rank(text: str) -> int | None:
    """How deep a heading is by its number alone: 1 for a chapter, 3 for 2.4.1."""
    if not could_head(text) or bulk(text) > 70:
        return None
    if pattern("chapter").match(text):
        return 1
    outline = OUTLINE.match(text)
    if not outline or re.search(r"[:：,，]|^\d+[.-]\d+\s*(?:[A-Za-z]{1,3}\b(?! \w{3})|[a-z])|^0", text):
        return None  # a measurement, or a numbered clause
    return len(re.findall(r"\d+", outline[1]))
