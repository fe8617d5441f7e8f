"""The firm's name, which heads most of a plant's tables and so says nothing of any one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from local_tools.language.glossary import glossary
from local_tools.tables.catalogue import Table
from local_tools.tables.sheets.titles import SEPARATORS, subject_of, trimmed
from local_tools.tables.sheets.words import finder
from local_tools.tables.store.members import Stored

LEAST_TABLES = 3
_PIECE = re.compile(r"[\u4e00-\u9fff]|[^\W\d_\u4e00-\u9fff]+")


def firm_of(parts: Iterable[Stored]) -> str:
    """The longest opening that the most titles share, unless it is only words of the trade."""
    holders: dict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    titled = set()
    for stored in parts:
        for line in stored.part.titles:
            if line != stored.part.sheet and not stored.file_name.startswith(line):
                titled.add(stored.keys)
                for opening in _openings(line):
                    holders[opening][stored.keys] = stored.file
    common = [
        opening
        for opening, files in holders.items()
        if len(files) * 2 > len(titled) and len(set(files.values())) >= LEAST_TABLES and _has_proper_name(opening)
    ]
    return max(common, key=lambda opening: (len(holders[opening]), len(opening)), default="")


def _openings(line: str) -> Iterator[str]:
    for part in SEPARATORS.split(line.casefold()):
        start = re.split(r"[\d(（]", part.strip()[:48])[0]
        yield from (start[: piece.end()] for piece in _PIECE.finditer(start) if piece.end() > 1)


def _has_proper_name(text: str) -> bool:
    terms = glossary().terms(finder("paperwork").sub(" ", subject_of(text)))
    return any(not term.concepts and term.text.isalpha() for term in terms)


def without_firm(table: Table, firm: str) -> Table:
    if not firm:
        return table
    spellings = "|".join(re.escape(text) for text in (firm, subject_of(firm)) if text)
    named = re.compile(rf"(?<![a-z])(?:{spellings})(?![a-z])", re.IGNORECASE)

    def bare(text: str) -> str:
        return trimmed(named.sub(" ", text)) if named.search(text) else text

    titles = tuple(dict.fromkeys(filter(None, map(bare, table.titles))))
    columns = tuple(
        replace(column, name=bare(column.name) or column.name, aliases=tuple(filter(None, map(bare, column.aliases))))
        for column in table.columns
    )
    return replace(table, name=bare(table.name) or next(iter(titles), table.name), titles=titles, columns=columns)
