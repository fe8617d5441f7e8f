"""Builds one SQL table, and its entry in the catalogue, from a group of parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat

from sqlite_utils import Database

from local_tools.language.units import convert, convertible, unit_of
from local_tools.tables.catalogue import FILE_COLUMN, ROW_COLUMN, SHEET_COLUMN, Column, Role, Table, TableFile
from local_tools.tables.sheets.cells import amount_of, text_of
from local_tools.tables.sheets.columns import label_of
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.dates import read_dates
from local_tools.tables.sheets.orders import settled
from local_tools.tables.sheets.parts import UNSETTLED, PartColumn, Value
from local_tools.tables.sheets.stamps import clock_of
from local_tools.tables.sheets.titles import without_notes
from local_tools.tables.sheets.words import is_word, pattern, plain
from local_tools.tables.store import facets
from local_tools.tables.store.corrections import Change
from local_tools.tables.store.grouping import Group
from local_tools.tables.store.members import Member
from local_tools.tables.store.overlap import Overlaps, Row
from local_tools.tables.store.profiling import Tally, record_date, related

INDEXED_ROWS = 5000
MOST_TITLES = 60
# A BLOB column converts nothing, so a label stays the integer or the text that it is.
_SQL_TYPES = {Role.DATE: str, Role.TIME: str, Role.NUMBER: float, Role.LABEL: bytes}


class Assembly:
    def __init__(
        self,
        db: Database,
        group: Group,
        changes: Mapping[str, Change],
        spelling: Mapping[str, str],
        orders: Mapping[int, str],
        headers: Mapping[str, str],
    ) -> None:
        """`orders` says, for the files where some column can tell, whether day or month comes first."""
        self.db, self.group, self.members = db, group, group.members
        self.changes, self.spelling, self.orders, self.headers = changes, spelling, orders, headers
        own = changes.get("", Change())
        subjects = [title for member in self.members for title in member.part.subjects]
        titles = [*(own.aliases or ()), *subjects, *(title for member in self.members for title in member.part.titles)]
        self.titles = tuple(dict.fromkeys(pattern("rule").sub("", title) or title for title in titles))[:MOST_TITLES]
        self._draft()
        rows = sum(member.part.rows for member in self.members)
        self.date = record_date(list(self.columns.values()), self.titles, rows) or facets.add_period(self.members)
        self._draft()
        facets.add_names(self.members, self._overlaps(), headers)
        self._draft()
        self.overlaps = self._overlaps()

    def _draft(self) -> None:
        constant = [key for member in self.members for key in member.constants]
        keys = dict.fromkeys([*constant, *(key for member in self.members for key in member.keys)])
        self.columns = {key: self._column(key) for key in keys}

    def _overlaps(self) -> Overlaps:
        return Overlaps(self.members, list(self.columns.values()), self.date, self._rows)

    def _column(self, key: str) -> Column:
        """As most rows have it, and as a supervisor has corrected it."""
        all_of = [member.columns[key] for member in self.members if key in member.columns]
        change = self.changes.get(key, Change())
        role = _commonest(all_of, lambda column: column.role).role
        alike = [column for column in all_of if column.role is role]
        first = _commonest(alike, lambda column: column.name)
        unit = _commonest([column for column in alike if column.unit] or alike, lambda column: column.unit).unit
        additive = _commonest(alike, lambda column: column.additive).additive and unit != "%"
        others = [
            name for column in all_of for name in (column.name, *column.aliases) if plain(name) != plain(first.name)
        ]
        if is_word("group", first.name) and (header := facets.header_for(first.spellings, self.headers)):
            others.append(header)
        grains = {column.grain for column in alike}
        number = (change.role or role) is Role.NUMBER
        unit = unit if change.unit is None else change.unit or None
        doubts = (m.columns[key].doubt for m in self.members if key in m.columns and not self._order(m, key))
        return Column(
            key=key,
            name=first.name,
            role=change.role or role,
            heading=first.heading,
            aliases=tuple(dict.fromkeys((*others, *(change.aliases or ())))),
            unit=unit if number else None,
            additive=number and (additive and unit != "%" if change.additive is None else change.additive),
            in_points=first.in_points,
            filled=sum(column.filled for column in all_of),
            unread=sum(column.unread for column in all_of),
            low=min((column.low for column in alike if column.low), default=None),
            high=max((column.high for column in alike if column.high), default=None),
            distinct=sum(len(column.spellings) or column.filled for column in all_of if column.role is Role.LABEL),
            grain="moment" if "moment" in grains else "day" if "day" in grains else "month",
            doubt=next(filter(None, doubts), None) if (change.role or role) is Role.DATE else None,
            withheld=any(column.private for column in all_of) if change.released is None else not change.released,
        )

    def _order(self, member: Member, key: str) -> str:
        """Which comes first in a member's unsettled dates: as corrected, as in its file, or as in the other files."""
        if not member.columns[key].doubt:
            return "day"
        for change in (self.changes.get(key), self.changes.get("")):
            if change and change.day_first is not None:
                return "day" if change.day_first else "month"
        told = {other.columns[key].order for other in self.members if key in other.columns} - {""}
        return self.orders.get(member.stored.file) or (told.pop() if len(told) == 1 else "")

    def _chunks(self, member: Member, keys: Sequence[str]) -> Iterator[list[list[Value]]]:
        """The sheet's row numbers, then these columns."""
        for numbers, *own in member.stored.chunks(self.db):
            held = dict(zip(member.keys, own, strict=True))
            held.update({key: [value] * len(numbers) for key, value in member.constants.items()})
            blank: list[Value] = [None] * len(numbers)
            yield [numbers, *(self._conformed(member, key, held[key]) if key in held else blank for key in keys)]

    def _rows(self, member: Member, keys: Sequence[str]) -> Iterator[Row]:
        for _, *columns in self._chunks(member, keys):
            yield from zip(*columns, strict=True)

    def _conformed(self, member: Member, key: str, values: list[Value]) -> list[Value]:
        source, target = member.columns[key], self.columns[key]
        if source.role is Role.DATE and source.doubt:
            swap = self._order(member, key) == "month"
            values = _mapped(values, lambda day: settled(str(day), swap))
        if source.role is not target.role:
            values = _recast(values, source, target)
        if target.role is Role.LABEL and self.spelling:
            return list(map(self.spelling.get, values, values))  # type: ignore[arg-type]
        if target.role is Role.DATE and target.grain == "moment" != source.grain:
            return _mapped(values, lambda day: f"{day} 00:00:00"[:19])
        if target.role is Role.NUMBER and source.unit != target.unit:
            return self._in_unit(values, source, target)
        return values

    def _in_unit(self, values: list[Value], source: PartColumn, target: Column) -> list[Value]:
        if target.unit == "%":
            return _mapped(values, lambda number: round(float(number) / 100, 12)) if source.size > 2 else values
        before, after = unit_of(source.unit or ""), unit_of(target.unit or "")
        relabelled = len({m.columns[target.key].unit for m in self.members if target.key in m.columns}) == 1
        if relabelled or not before or not after or not convertible(before, after):
            return values
        return _mapped(values, lambda number: round(convert(float(number), before, after), 9))

    def build(self, key: str, preferred: Sequence[str], *, answering: bool) -> Table:
        self.overlaps.settle(preferred)
        keys = list(self.columns)
        types = {FILE_COLUMN: int, SHEET_COLUMN: str, ROW_COLUMN: int} | {
            c.key: _SQL_TYPES[c.role] for c in self.columns.values()
        }
        self.db.table(key).create(types)
        insert = f'INSERT INTO "{key}" VALUES ({", ".join("?" * len(types))})'
        tallies, rows = [Tally(column) for column in self.columns.values()], 0
        for member in self.members:
            for numbers, *columns in self._counted(member, keys):
                rows += len(numbers)
                for at, tally in enumerate(tallies):
                    if tally.column.withheld:
                        columns[at] = [None] * len(numbers)
                    tally.add(columns[at])
                if answering:
                    origin = repeat(member.stored.file), repeat(member.part.sheet)
                    self.db.conn.executemany(insert, zip(*origin, numbers, *columns, strict=False))
        if self.date and rows >= INDEXED_ROWS:
            self.db.table(key).create_index([self.date])
        profiled = [self._profiled(key, tally) for tally in tallies]
        return Table(
            key=key,
            name=self._name(),
            titles=self.titles,
            files=self._files(),
            columns=related(profiled, {tally.column.key: tally.sample for tally in tallies}),
            rows=rows,
            date=self.date,
            conflicts=tuple(self.overlaps.conflicts),
            summary=self.group.kind.startswith("summary"),
        )

    def _counted(self, member: Member, keys: list[str]) -> Iterator[list[list[Value]]]:
        start = 0
        for chunk in self._chunks(member, keys):
            size = len(chunk[0])
            if member.dropped:
                kept = [at for at in range(size) if start + at not in member.dropped]
                chunk = [[column[at] for at in kept] for column in chunk]
            start += size
            yield chunk

    def _profiled(self, key: str, tally: Tally) -> Column:
        column = tally.profile()
        if tally.complete or column.role is not Role.LABEL:
            return column
        self.db.table(key).create_index([column.key])  # its values are too many to hold, so questions look them up
        (distinct,) = self.db.execute(f'SELECT count(DISTINCT "{column.key}") FROM "{key}"').fetchone()
        return replace(column, distinct=distinct)

    def _files(self) -> tuple[TableFile, ...]:
        """Those that give rows or dispute them; a mere copy is no source."""
        disputing = bool(self.overlaps.conflicts)
        giving = [member.stored for member in self.members if disputing or len(member.dropped) < member.part.rows]
        return tuple(dict.fromkeys(TableFile(stored.file, stored.file_name, stored.path) for stored in giving))

    def _name(self) -> str:
        times = Counter(without_notes(subject) for member in self.members for subject in member.part.subjects)
        first = self.members[0]
        return next((name for name, _ in times.most_common(1)), None) or next(
            iter(first.part.titles), first.stored.file_name
        )


def _commonest(columns: list[PartColumn], trait: Callable[[PartColumn], object]) -> PartColumn:
    weights: Counter[object] = Counter()
    for column in columns:
        weights[trait(column)] += column.filled
    return max(columns, key=lambda column: weights[trait(column)])


def _mapped(values: list[Value], change: Callable[[str | float], Value]) -> list[Value]:
    changed: dict[Value, Value] = {value: change(value) for value in set(values) if value is not None}
    return list(map(changed.get, values))


def _recast(values: list[Value], source: PartColumn, target: Column) -> list[Value]:
    if target.role is Role.LABEL:
        return _mapped(values, label_of)
    if target.role is Role.TIME:
        return _mapped(values, lambda value: (clock_of(str(value)[-8:]) or "")[:5] or None)
    if target.role is Role.NUMBER:
        return _mapped(values, lambda value: (amount_of(value) or (None,))[0])
    dates = read_dates([value and text_of(value) for value in values], source.name, Context(), expected=True)
    return [day and day.lstrip(UNSETTLED) for day in dates.values] if dates else [None] * len(values)
