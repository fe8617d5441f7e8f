"""A stored part, as a member of the table that it joins."""

from __future__ import annotations

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from sqlite_utils import Database

from local_tools.tables.catalogue import Role
from local_tools.tables.sheets.parts import Part, PartColumn, Value
from local_tools.tables.sheets.words import dimension_headed, implied_name, is_word, plain
from local_tools.tables.store.corrections import Place


def key_for(name: str) -> str:
    """A column's name in SQL, which is also what makes two sheets' columns the same one."""
    dimension = dimension_headed(name)
    if dimension and is_word(f"dimensions.{dimension}.headers", name) and not re.search("编号|名称", name):
        return implied_name(dimension, "en").lower()
    words = re.findall(r"[^\W_]+", plain(name).replace("%", " pct").replace("#", " no"))
    return "_".join(words)[:60] or "column"


@dataclass(frozen=True, eq=False)
class Stored:
    id: str
    file: int
    path: str
    restricted: bool
    part: Part

    @property
    def place(self) -> Place:
        return self.path, self.part.sheet

    @property
    def file_name(self) -> str:
        return PurePath(self.path).name

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Of its columns. A name that occurs twice is told apart by its heading or unit, and then by a number."""
        columns = self.part.columns
        keys = [key_for(column.name) for column in columns]
        for detail in ([column.heading for column in columns], [column.unit or "" for column in columns]):
            times = Counter(keys)
            keys = [key_for(f"{more} {key}") if times[key] > 1 else key for key, more in zip(keys, detail, strict=True)]
        return tuple(key + "_" * keys[:at].count(key) for at, key in enumerate(keys))

    def chunks(self, db: Database) -> Iterator[list[list[Value]]]:
        for position in range(self.part.chunks):
            sql = "SELECT cells FROM sheet_chunks WHERE part = ? AND position = ?"
            yield json.loads(zlib.decompress(db.execute(sql, [self.id, position]).fetchone()[0]))


@dataclass(eq=False)
class Member:
    stored: Stored
    keys: list[str]  # of its own columns, in the table
    columns: dict[str, PartColumn]  # its own, and those that its titles imply
    constants: dict[str, Value] = field(default_factory=dict)
    dropped: set[int] = field(default_factory=set)  # places of the rows that do not count

    @classmethod
    def of(cls, stored: Stored) -> Member:
        member = cls(stored, list(stored.keys), dict(zip(stored.keys, stored.part.columns, strict=True)))
        for facet in stored.part.facets:
            key = facet.key if key_for(facet.name) == facet.key or facet.key not in member.columns else ""
            if facet.firm and key and not (key in member.columns and member.columns[key].filled):
                member.add_label(key, facet.name, facet.value)
        return member

    @property
    def part(self) -> Part:
        return self.stored.part

    def add_label(self, key: str, name: str, text: str) -> None:
        self.constants[key] = int(text) if re.fullmatch(r"[1-9][0-9]{0,14}", text) else text or None
        self.columns[key] = PartColumn(
            name=name, role=Role.LABEL, filled=self.part.rows, spellings={text: self.part.rows}
        )

    def rename(self, old: str, new: str) -> None:
        self.keys = [new if key == old else key for key in self.keys]
        self.columns = {new if key == old else key: column for key, column in self.columns.items()}
