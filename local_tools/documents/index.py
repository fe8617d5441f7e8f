"""The documents that a question may be answered from, and look-ups in their passages."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from local_tools.documents.content import Identity, Passage
from local_tools.documents.revisions import families, standing
from local_tools.documents.schema import PLACE_BITS, id_range
from local_tools.documents.tokens import has

OUTLINE = np.dtype([("section", "<i4"), ("page", "<i4"), ("bulk", "<i2"), ("kind", "<i1")])
Ids = NDArray[np.int64]
_FEW = 12  # documents, each worth a look-up of its own


@dataclass(frozen=True, eq=False)
class Document:
    id: int
    path: Path
    digest: str
    restricted: bool
    stamp: str  # changes with its passages
    identity: Identity
    outline: NDArray[np.void]  # a row for each passage

    @property
    def ids(self) -> Ids:
        return (self.id << PLACE_BITS) + np.arange(len(self.outline), dtype=np.int64)


class Phrasebook:
    """A short string of tokens for each document, looked up by word so that a question need not read them all."""

    def __init__(self, texts: dict[int, str]) -> None:
        self._texts = texts
        self._by_token: dict[str, list[int]] = defaultdict(list)
        for document, text in texts.items():
            for token in set(text.split()):
                self._by_token[token].append(document)

    def holding(self, phrases: Iterable[str]) -> frozenset[int]:
        return frozenset(
            document
            for phrase in phrases
            for document in self._by_token.get(phrase.partition(" ")[0], ())
            if has(self._texts[document], phrase)
        )


class Index:
    """One state of the shelf, as one kind of user may see it."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = {one.id: one for one in sorted(documents, key=lambda one: one.id) if len(one.outline)}

    @cached_property
    def families(self) -> list[list[Document]]:
        return families(self.documents.values())

    @cached_property
    def titles(self) -> str:
        return " ; ".join(one.identity.names for one in self.documents.values())

    @cached_property
    def names(self) -> Phrasebook:
        return Phrasebook({one.id: one.identity.names for one in self.documents.values()})

    @cached_property
    def covers(self) -> Phrasebook:
        return Phrasebook({one.id: one.identity.cover for one in self.documents.values()})

    def in_force(self, today: date) -> list[Document]:
        return sorted(filter(None, (standing(family, today) for family in self.families)), key=lambda one: one.id)

    def family_of(self, document: Document) -> list[Document]:
        return next(family for family in self.families if document in family)

    def owner(self, passage_id: int) -> Document:
        return self.documents[passage_id >> PLACE_BITS]

    def named(self, name: str) -> list[Document]:
        """The documents with this path or file name, or failing that, with this in their name or title."""
        name = name.casefold().strip()
        found: dict[bool, list[Document]] = defaultdict(list)
        for one in self.documents.values():
            if name in f"{one.path} {one.identity.title}".casefold():
                exactly = name in map(str.casefold, (str(one.path), one.path.name, one.path.stem))
                found[exactly].append(one)
        return found[True] or found[False]


def matching(db: Database, expression: str, documents: Sequence[Document]) -> Ids:
    """The passages that an FTS5 expression matches in these documents and, where they are many, in any between."""
    # As one string, since a common word has a hundred thousand rows.
    sql = "SELECT group_concat(rowid) FROM passage_words WHERE passage_words MATCH ? AND rowid BETWEEN ? AND ?"
    spans = [id_range(one.id) for one in documents]
    if len(spans) > _FEW or documents[-1].id - documents[0].id < 2 * len(spans):
        spans = [(spans[0][0], spans[-1][1])]
    found = [db.execute(sql, [expression, *span]).fetchone()[0] for span in spans]
    return np.fromstring(",".join(filter(None, found)), np.int64, sep=",")


def passages(db: Database, ids: Iterable[int]) -> dict[int, Passage]:
    sql = "SELECT id, passage FROM passages WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
    rows = db.execute(sql, [json.dumps([int(one) for one in ids])])
    return {passage_id: Passage.model_validate_json(text) for passage_id, text in rows}
