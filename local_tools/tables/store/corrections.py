"""What a supervisor may correct about a table, and what they are shown to decide on."""

from __future__ import annotations

from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import Field
from sqlite_utils import Database

from local_tools.answer import Frozen
from local_tools.language.normalise import LANGUAGES
from local_tools.language.phrases import Phrases
from local_tools.tables.catalogue import Role, Table

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
Place = tuple[str, str]  # a file's path, and a sheet


class CorrectionError(ValueError):
    """`text` says what is wrong, in each language."""

    def __init__(self, key: str, **values: object) -> None:
        self.text = {language: PHRASES.say(key, language, **values) for language in LANGUAGES}
        super().__init__(self.text["en"])


class Change(Frozen):
    """Whatever is None stays as it is."""

    role: Role | None = None
    unit: str | None = None  # "" for none
    additive: bool | None = None
    aliases: tuple[str, ...] | None = None  # other names for the column, or for the table
    day_first: bool | None = None
    released: bool | None = None  # of a withheld column, or of a hidden sheet; only an administrator may set it
    ignored: bool | None = None  # of a table
    prefer: str | None = None  # the file, as a conflict names it, whose rows count where files disagree

    def then(self, later: Change) -> Change:
        return self.model_copy(update=later.model_dump(exclude_none=True))


class Correction(Change):
    table: str  # its key or its name
    column: str | None = None  # likewise


class Description(Frozen):
    """A table as a supervisor sees it, whether or not it answers."""

    table: Table
    state: Literal["answering", "hidden", "ignored"]
    restricted: bool  # some of it is for supervisors only
    sheets: tuple[Place, ...]
    repeated_rows: int = 0  # counted once, since another file or sheet has them too
    disputed_rows: int = 0  # left out until a side of a conflict is picked
    corrections: dict[str, Change] = Field(default_factory=dict)  # by column key; the table's own under ""


class Target(Frozen):
    """Finds a table again after its files were edited, added to, renamed or moved."""

    key: str
    places: tuple[Place, ...]
    columns: tuple[str, ...]

    def matches(self, key: str, places: Collection[Place], columns: Collection[str]) -> bool:
        alike = len(set(self.columns).intersection(columns)) * 3 >= max(len(self.columns), len(columns)) * 2
        return key == self.key or (alike and not set(self.places).isdisjoint(places))


class Saved(Frozen):
    target: Target
    column: str
    change: Change


def load(db: Database) -> list[Saved]:
    rows = db.execute("SELECT target, column, change FROM table_corrections ORDER BY id").fetchall()
    return [
        Saved(target=Target.model_validate_json(target), column=column, change=Change.model_validate_json(change))
        for target, column, change in rows
    ]


def save(db: Database, saved: Saved, by: str | None) -> None:
    change = saved.change.model_dump_json(exclude_none=True)
    row = {"target": saved.target.model_dump_json(), "column": saved.column, "change": change, "by": by}
    db.table("table_corrections").insert(row | {"at": datetime.now(UTC).isoformat(timespec="seconds")})


def resolved(correction: Correction, shown: list[tuple[Description, Target]]) -> Saved:
    """The correction, tied to the table and column that it names."""
    wanted = correction.table.casefold()
    named = [pair for pair in shown if pair[0].table.key == wanted]
    named = named or [pair for pair in shown if pair[0].table.name.casefold() == wanted]
    named = named or [pair for pair in shown if wanted in (file.name.casefold() for file in pair[0].table.files)]
    if len(named) != 1:
        keys = ", ".join(description.table.key for description, _ in named)
        raise CorrectionError("which_table" if named else "no_table", name=correction.table, keys=keys)
    table, target = named[0][0].table, named[0][1]
    change = Change(**correction.model_dump(exclude={"table", "column"}))
    if change == Change():
        raise CorrectionError("nothing")
    if change.prefer is not None:
        sides = {side for conflict in table.conflicts for side in conflict.files} | {
            Path(path).name for path, _ in target.places
        }
        sides |= {path for path, _ in target.places}
        if change.prefer not in sides:
            raise CorrectionError("no_side", name=change.prefer, table=table.name, names=", ".join(sorted(sides)))
    if correction.column is None or change.ignored is not None or change.prefer is not None:
        if (change.role, change.unit, change.additive) != (None, None, None):
            raise CorrectionError("needs_column", table=table.name)
        return Saved(target=target, column="", change=change)
    name = correction.column.casefold()
    keys_found = [c.key for c in table.columns if c.key == name] or [
        c.key for c in table.columns if c.name.casefold() == name
    ]
    if len(keys_found) != 1:
        names = ", ".join(column.key for column in table.columns)
        raise CorrectionError("no_column", table=table.name, name=correction.column, names=names)
    return Saved(target=target, column=keys_found[0], change=change)
