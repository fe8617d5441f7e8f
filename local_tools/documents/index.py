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
                found[name in (str(one.path).casefold(), one.path.name.casefold(), one.path.stem.casefold())].append(
                    one
                )
        return found[True] or found[False]


def matching(db: Database, expression: str, documents: Sequence[Document]) -> Ids:
    """The passages that an FTS5 expression matches in these documents and, where they are many, in any between."""
    sql = "SELECT rowid FROM passage_words WHERE passage_words MATCH ? AND rowid BETWEEN ? AND ?"
    spans = [id_range(one.id) for one in documents]
    if len(spans) > _FEW or documents[-1].id - documents[0].id < 2 * len(spans):
        spans = [(spans[0][0], spans[-1][1])]
    return np.array([one for span in spans for (one,) in db.execute(sql, [expression, *span])], dtype=np.int64)


def passages(db: Database, ids: Iterable[int]) -> dict[int, Passage]:
    sql = "SELECT id, passage FROM passages WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
    rows = db.execute(sql, [json.dumps([int(one) for one in ids])])
    return {passage_id: Passage.model_validate_json(text) for passage_id, text in rows}
