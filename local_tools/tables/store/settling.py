"""Brings the SQL tables and the catalogue into line with the stored parts and the corrections."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import is_

from pydantic import ValidationError
from sqlite_utils import Database

from local_tools.language.normalise import fold
from local_tools.tables.catalogue import Table
from local_tools.tables.sheets.parts import MOST_SPELLINGS, VERSION, Part
from local_tools.tables.sheets.words import is_word
from local_tools.tables.store.assembly import Assembly
from local_tools.tables.store.corrections import Change, Description, Saved, Target
from local_tools.tables.store.entries import Entry, Listing
from local_tools.tables.store.firm import firm_of, without_firm
from local_tools.tables.store.grouping import Group, digest, groups_of
from local_tools.tables.store.joining import Side, joins_between
from local_tools.tables.store.members import Stored

_IDLE_MARKS = re.compile(r"(?<!\d) | (?!\d)|[.。,;]$")
PROBED_VALUES = 200


@dataclass
class Settler:
    """Remembers what it has parsed, since most of a library is the same from one change to the next."""

    parts: dict[str, Stored] = field(default_factory=dict)
    label_keys: dict[str, str] = field(default_factory=dict)

    def settle(self, db: Database, corrections: list[Saved]) -> dict[bool, Listing]:
        """Gives the workers' listing and the supervisors'."""
        parts = self._load(db)
        released = {}
        for saved in corrections:
            if not saved.column and saved.change.released is not None:
                released.update(dict.fromkeys(saved.target.places, saved.change.released))
        hidden = [part for part in parts if part.part.hidden and not released.get(part.place)]
        shown = [part for part in parts if not part.part.hidden or released.get(part.place)]
        firm = firm_of(part for part in shown if not part.restricted)
        builder = _Builder(db, corrections, self._spelling(shown), _orders(parts), _headers(shown), firm)
        everything = [builder.entry(group) for group in groups_of(shown)]
        workers = everything
        if any(part.restricted for part in shown):
            workers = [builder.entry(group) for group in groups_of(part for part in shown if not part.restricted)]
        unreleased = [builder.entry(group, hidden=True) for part in hidden for group in groups_of([part])]
        builder.drop_the_rest()
        listing = builder.listing(workers)
        same = workers is everything and not unreleased
        return {False: listing, True: listing if same else builder.listing(everything + unreleased)}

    def _load(self, db: Database) -> list[Stored]:
        rows = db.execute("SELECT id, file, path, restricted FROM sheet_parts ORDER BY path, position").fetchall()
        known, self.parts = self.parts, {}
        labels: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for key, file, path, restricted in rows:
            # A part that an earlier version stored waits for its file to be read again.
            with suppress(ValidationError):
                stored = known.get(key) or Stored(key, file, path, bool(restricted), _parsed(db, key))
                self.parts[key] = _without_serials(stored, labels)
        return list(self.parts.values())

    def _spelling(self, parts: list[Stored]) -> dict[str, str]:
        """For each stray spelling of a label, the one most often written anywhere in the library."""
        times: Counter[str] = Counter()
        for stored in parts:
            for column in stored.part.columns:
                times.update(column.spellings)
            times.update(facet.value for facet in stored.part.facets if facet.firm)
        known = self.label_keys
        self.label_keys = {text: known.get(text) or _IDLE_MARKS.sub("", fold(text)) or text for text in times}
        variants: dict[str, list[str]] = defaultdict(list)
        for text, key in self.label_keys.items():
            variants[key].append(text)
        spelling = {}
        for texts in (texts for texts in variants.values() if len(texts) > 1):
            usual = max(
                texts, key=lambda text: (times[text], text.isascii(), not text.islower(), not text.isupper(), text)
            )
            spelling.update({text: usual for text in texts if text != usual})
        return spelling


def _parsed(db: Database, key: str) -> Part:
    return Part.model_validate_json(db.table("sheet_parts").get(key)["part"])


def _without_serials(stored: Stored, labels: dict[tuple[str, ...], set[str]]) -> Stored:
    """Years of batch numbers would fill the memory. `labels` gathers each column's, over the parts of like columns."""
    columns = list(stored.part.columns)
    for at, column in enumerate(columns):
        if len(column.spellings) * 2 > column.filled:
            gathered = labels[*stored.keys, column.name]
            if len(gathered) > MOST_SPELLINGS:
                columns[at] = column.model_copy(update={"spellings": {}})
            else:
                gathered.update(column.spellings)
    if all(map(is_, columns, stored.part.columns)):
        return stored
    return replace(stored, part=stored.part.model_copy(update={"columns": tuple(columns)}))


def _orders(parts: list[Stored]) -> dict[int, str]:
    told: dict[int, set[str]] = defaultdict(set)
    for stored in parts:
        told[stored.file].update(column.order for column in stored.part.columns if column.order)
    return {file: orders.pop() for file, orders in told.items() if len(orders) == 1}


def _unheaded(stored: Stored) -> list[str]:
    """Names of things that a part has no header for."""
    columns = [column for column in stored.part.columns if is_word("group", column.name)]
    return [*(facet.value for facet in stored.part.facets), *(text for column in columns for text in column.spellings)]


def _headers(parts: list[Stored]) -> dict[str, str]:
    """The header under which each such name is written elsewhere, in files that everyone may see."""
    wanted = {name for stored in parts for name in _unheaded(stored)}
    return {
        text: column.name
        for stored in parts
        for column in stored.part.columns
        if not stored.restricted and not column.private and not is_word("group", column.name)
        for text in wanted & column.spellings.keys()
    }


class _Builder:
    def __init__(
        self,
        db: Database,
        corrections: list[Saved],
        spelling: dict[str, str],
        orders: dict[int, str],
        headers: dict[str, str],
        firm: str,
    ) -> None:
        self.db, self.corrections, self.spelling, self.orders = db, corrections, spelling, orders
        self.headers, self.firm = headers, firm
        self.recipes: dict[str, str] = dict(db.execute("SELECT key, recipe FROM sheet_tables").fetchall())
        self.made: dict[str, str] = {}

    def entry(self, group: Group, *, hidden: bool = False) -> Entry:
        """Rebuilds the table only if something that it is made from has changed."""
        stored = [member.stored for member in group.members]
        places = tuple(dict.fromkeys(part.place for part in stored))
        own_key = "h_" + digest(places, stored[0].keys)[:10] if hidden else group.key
        target = Target(key=own_key, places=places, columns=stored[0].keys)
        saved = [one for one in self.corrections if one.target.matches(own_key, places, target.columns)]
        restricted = any(part.restricted for part in stored)
        spelling = dict(self._respelt(group))
        headers = {name: self.headers[name] for part in stored for name in _unheaded(part) if name in self.headers}
        recipe = digest(
            VERSION, [part.id for part in stored], saved, sorted(spelling.items()), headers, group.kind, self.firm
        )
        key = f"{own_key}_s" if restricted else own_key
        while self.made.setdefault(key, recipe) != recipe:
            key += "x"
        if self.recipes.get(key) == recipe:
            return Entry.model_validate_json(self.db.table("sheet_tables").get(key)["entry"])
        changes: dict[str, Change] = {}
        for one in saved:
            changes[one.column] = changes.get(one.column, Change()).then(one.change)
        ignored = changes.get("", Change()).ignored
        self.db.table(key).drop(ignore=True)
        assembly = Assembly(self.db, group, changes, spelling, self.orders, headers)
        preferred = [one.change.prefer for one in saved if one.change.prefer]
        description = Description(
            table=without_firm(assembly.build(key, preferred, answering=not hidden and not ignored), self.firm),
            state="hidden" if hidden else "ignored" if ignored else "answering",
            restricted=restricted,
            sheets=places,
            repeated_rows=assembly.overlaps.repeated,
            disputed_rows=assembly.overlaps.disputed,
            corrections=changes,
        )
        entry = Entry(description=description, target=target)
        self.db.table("sheet_tables").insert(
            {"key": key, "recipe": recipe, "entry": entry.model_dump_json()}, replace=True
        )
        self.recipes[key] = recipe
        return entry

    def _respelt(self, group: Group) -> Iterator[tuple[str, str]]:
        for member in group.members:
            for column in member.columns.values():
                yield from ((text, self.spelling[text]) for text in self.spelling.keys() & column.spellings.keys())

    def drop_the_rest(self) -> None:
        for key in self.recipes.keys() - self.made.keys():
            self.db.table(key).drop(ignore=True)
            self.db.execute("DELETE FROM sheet_tables WHERE key = ?", [key])

    def listing(self, entries: list[Entry]) -> Listing:
        tables: list[Table] = [e.description.table for e in entries if e.description.state == "answering"]
        return Listing(keys=tuple(e.description.table.key for e in entries), joins=joins_between(tables, self._share))

    def _share(self, side: Side, master: Side) -> float:
        (table, column), (master_table, master_column) = side, master
        probe = f'SELECT DISTINCT "{column.key}" FROM "{table.key}" LIMIT {PROBED_VALUES}'
        sql = f'SELECT count(*) FROM "{master_table.key}" WHERE "{master_column.key}" IN ({probe})'
        return int(self.db.execute(sql).fetchone()[0]) / min(PROBED_VALUES, column.distinct)
