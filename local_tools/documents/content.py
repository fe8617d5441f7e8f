"""What is kept of a document: who it is, and its passages."""

from __future__ import annotations

import re
from enum import IntEnum
from pathlib import Path

from local_tools.answer import Box, Frozen
from local_tools.documents.tokens import bulk
from local_tools.language.normalise import Language

CONTENT_FILE = "document.json"
SHORT_DOCUMENT = 80  # passages: with fewer it is one procedure, whose scope and warnings hold for all of it
_LONGEST_GIST = 400
_WORD = re.compile(r"[A-Za-z]{4,}|[\u4e00-\u9fff]+")
_LABELLED = re.compile(r"[:：|]")


class Kind(IntEnum):
    TEXT = 0
    HEADING = 1
    STEP = 2  # numbered
    ITEM = 3  # bulleted
    ROW = 4
    WARNING = 5


class Passage(Frozen):
    """A paragraph, a step or a table row: the least that makes sense under its headings."""

    kind: Kind
    text: str
    headings: tuple[str, ...]
    section: int
    page: int | None = None
    boxes: tuple[Box, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()  # a row's values, each with its column's header
    scanned: bool = False
    runs_on: bool = False  # from the passage before, in one paragraph

    @property
    def gist(self) -> str:
        """What its vector is made from; nothing for a drawing's labels or a row of figures, which keywords find."""
        body = " ".join(dict.fromkeys(value for _, value in self.cells)) or self.text
        wordy = bulk("".join(_WORD.findall(body)))
        if wordy < (6 if self.kind == Kind.HEADING or self.cells or _LABELLED.search(body) else 18):
            return ""
        above = self.headings[:-1] if self.kind == Kind.HEADING else self.headings
        gist = f"{above[-1].lstrip('0123456789.- ')[:40]}: {body}" if above and wordy < 150 else body
        return gist[: len(gist) * min(_LONGEST_GIST, 4 * wordy + 40) // bulk(gist)]


class Keywords(Frozen):
    """A passage's tokens, by where they stand."""

    label: str  # what it starts with or defines: a row's first cells, a run-in heading
    body: str
    columns: str
    heading: str  # the nearest
    chapter: str  # those above that
    measures: str  # the dimensions of the values that it states


class Identity(Frozen):
    title: str
    names: str  # tokens that say what it is about: its title and file name
    cover: str  # tokens that may: its first lines and running headers
    language: Language
    number: str | None = None
    revision: str | None = None
    effective: str | None = None  # a day, as 2026-06-03
    draft: bool = False
    withdrawn: bool = False
    pages: int | None = None


class Content(Frozen):
    identity: Identity
    passages: tuple[Passage, ...]
    keywords: tuple[Keywords, ...]
    awaits_ocr: bool = False

    def save(self, scratch: Path) -> None:
        (scratch / CONTENT_FILE).write_text(self.model_dump_json(exclude_defaults=True), encoding="utf-8")

    @classmethod
    def load(cls, scratch: Path) -> Content | None:
        file = scratch / CONTENT_FILE
        return cls.model_validate_json(file.read_bytes()) if file.exists() else None
