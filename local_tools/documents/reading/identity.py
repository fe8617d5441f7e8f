"""Works out what a document is: its title and subject, its number, and which revision it is."""

from __future__ import annotations

import re
import unicodedata
from datetime import date

from local_tools.documents.content import Identity, Kind, Passage
from local_tools.documents.reading.blocks import OUTLINE, Reading, could_head, numbered_rank
from local_tools.documents.tokens import bulk, is_chinese, tokens, with_ranges
from local_tools.documents.wording import pattern

_OPENING = 700  # the bulk of text at the start that may say what the document is


def identify(name: str, reading: Reading, passages: list[Passage]) -> Identity:
    """`name` is the file's, without its ending."""
    name = unicodedata.normalize("NFKC", name).replace("_", " ")
    opening = _opening(passages)
    headings = [passage for passage in opening if passage.kind == Kind.HEADING]
    tops = [one.text for one in headings[:4] if len(one.headings) == 1 and not pattern("no_title").search(one.text)]
    first_line = [
        one.text for one in opening[:1] if one.kind == Kind.TEXT and could_head(one.text) and (reading.pages or 0) < 5
    ]
    top = next(iter(first_line + [text for text in tops if not OUTLINE.match(text) and not numbered_rank(text)]), "")
    stated = "" if pattern("no_title").search(reading.title) else reading.title
    lines = [unicodedata.normalize("NFKC", line) for line in (*(one.text for one in opening), *reading.margins)]
    subjects = [line[found.end() :][:60] for line in lines if (found := pattern("subject").search(line))]
    # A cover page holds little but what the manual is about.
    first = [passage.text for passage in passages[:40] if passage.page == 1]
    cover = first if (reading.pages or 0) > 4 and bulk("".join(first)) < 250 else []
    short = [line for line in lines if bulk(line) < 90]
    return Identity(
        title=top or stated or name,
        names=tokens(" ; ".join([pattern("revision").sub(" ", name), top, stated, *subjects, *cover])),
        cover=tokens(with_ranges(" ; ".join(lines))),
        language="zh" if is_chinese(" ".join(one.text for one in passages[:: 1 + len(passages) // 200])) else "en",
        number=_first(
            "document_number", [name, top, *(line for line in short[:8] if not pattern("reference").search(line))]
        ),
        revision=_first("revision", [name, *lines]),
        effective=_effective([*lines, *(one.text for one in passages[:40] if bulk(one.text) < 120)]),
        draft=_is_marked("draft", name, [*short[:10], *reading.margins]),
        withdrawn=_is_marked("withdrawn", name, [*short[:10], *reading.margins]),
        pages=reading.pages,
    )


def _opening(passages: list[Passage]) -> list[Passage]:
    taken = 0
    for count, passage in enumerate(passages):
        taken += min(bulk(passage.text), 150)
        if taken > _OPENING or passage.kind == Kind.STEP or (passage.page or 0) > (passages[0].page or 0) + 1:
            return passages[: count or 1]
    return passages


def _first(name: str, texts: list[str]) -> str | None:
    for text in texts:
        if found := pattern(name).search(text):
            return "".join(found.groups("")).upper()
    return None


def _is_marked(mark: str, name: str, lines: list[str]) -> bool:
    """Whether the file's name or a stamp of its own says so. "Forced draft fan" is no draft."""
    stamps = (part.strip() for text in (name, *lines) for part in re.split(r"[|()\[\]【】:,.]| [-–—] ", text))
    return any(map(pattern(mark).fullmatch, stamps)) or bool(pattern(f"{mark}_name").search(name))


def _effective(lines: list[str]) -> str | None:
    from dateutil import parser

    for line in lines:
        if found := pattern("effective").search(line):
            written = next(filter(None, found.groups()))
            numbers = re.findall(r"\d+", written)
            try:
                if len(numbers) == 3 and len(numbers[0]) == 4:
                    return date(*map(int, numbers)).isoformat()
                # 03/04/2026 has two readings. The later one never brings a revision in early.
                return str(max(parser.parse(written, dayfirst=first) for first in (True, False)).date())
            except (ValueError, OverflowError):
                continue
    return None
