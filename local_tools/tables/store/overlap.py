"""Rows that two files share count once, and rows that they disagree on are left out until one is picked."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from sys import intern

from local_tools.tables.catalogue import Column, Conflict, Role
from local_tools.tables.sheets.parts import Value
from local_tools.tables.sheets.words import has, is_word
from local_tools.tables.store.members import Member

Row = tuple[Value, ...]
Rows = Callable[[Member, Sequence[str]], Iterator[Row]]


@dataclass
class Overlaps:
    members: list[Member]
    columns: list[Column]
    date: str | None
    rows: Rows
    repeated: int = 0
    disputed: int = 0
    conflicts: list[Conflict] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._prints: dict[tuple[Member, tuple[str, ...]], tuple[array[int], list[str]]] = {}
        self._idle: set[int] = set()
        self._spans = {member: self._span(member) for member in self.members}
        self._disputed: dict[Member, set[int]] = {member: set() for member in self.members}

    def pairs(self) -> Iterator[tuple[Member, Member]]:
        """Members that may hold the same records: of the same days, and of no different line or machine."""
        ordered = sorted(self.members, key=lambda member: self._spans[member][0])
        for at, one in enumerate(ordered):
            for other in ordered[at + 1 :]:
                if self._spans[other][0] > self._spans[one][1]:
                    break
                if all(
                    other.constants.get(key, value) in (value, None) or not value
                    for key, value in one.constants.items()
                ):
                    yield one, other

    def _span(self, member: Member) -> tuple[str, str]:
        column = member.columns.get(self.date or "")
        if self.date and column and column.doubt:
            days = [str(day)[:10] for (day,) in self.rows(member, [self.date]) if day]
            return min(days, default=""), max(days, default="~")
        return (column.low[:10], column.high[:10]) if column and column.low and column.high else ("", "~")

    def _compared(self, one: Member, other: Member) -> tuple[str, ...]:
        return tuple(
            column.key
            for column in self.columns
            if column.key in one.columns and column.key in other.columns and not is_word("row_number", column.name)
        )

    def _print(self, member: Member, keys: tuple[str, ...]) -> tuple[array[int], list[str]]:
        """A hash and the day of each row."""
        if (member, keys) not in self._prints:
            at = keys.index(self.date) if self.date in keys else None
            numbers = [keys.index(c.key) for c in self.columns if c.key in keys and c.role is Role.NUMBER]
            hashes, days = self._prints[member, keys] = array("q"), []
            for row in self.rows(member, keys):
                hashes.append(hash(repr(row)))
                if numbers and not any(row[n] for n in numbers):
                    self._idle.add(hashes[-1])
                days.append("" if at is None else intern(str(row[at] or "")[:10]))
        return self._prints[member, keys]

    def _hashes(self, member: Member, keys: tuple[str, ...]) -> set[int]:
        return set(self._print(member, keys)[0])

    def _within(self, member: Member, other: Member, keys: tuple[str, ...]) -> dict[int, int]:
        """The hashes of a member's rows that fall on the other's days, by their places."""
        (hashes, days), (low, high) = self._print(member, keys), self._spans[other]
        return {
            at: hashes[at]
            for at, day in enumerate(days)
            if (not day or low <= day <= high) and at not in member.dropped
        }

    def likeness(self, one: Member, other: Member) -> tuple[float, int]:
        """The share of rows that they have in common on the days that both cover, and how many."""
        keys = self._compared(one, other)
        if self._hashes(one, keys).isdisjoint(self._hashes(other, keys)):
            return 0, 0
        ours, theirs = (Counter(self._within(a, b, keys).values()) for a, b in ((one, other), (other, one)))
        # Two sites' logs agree on every day that nothing happened.
        if ours.keys() - self._idle or theirs.keys() - self._idle:
            ours, theirs = (
                Counter({row: n for row, n in side.items() if row not in self._idle}) for side in (ours, theirs)
            )
        common = (ours & theirs).total()
        return common / max(1, min(ours.total(), theirs.total())), common

    def settle(self, preferred: Sequence[str]) -> None:
        for one, other in self.pairs():
            if one.stored.place != other.stored.place and all(len(m.dropped) < m.part.rows for m in (one, other)):
                first, second = sorted((one, other), key=self._precedence(preferred))
                self._reconcile(first, second, preferred)
        for member, rows in self._disputed.items():
            self.disputed += len(rows - member.dropped)
            member.dropped |= rows

    def _precedence(self, preferred: Sequence[str]) -> Callable[[Member], tuple[int, ...]]:
        """Shared rows are credited to the picked file, else to the fuller, else to the one that is no copy."""
        return lambda m: (-self._rank(m, preferred), -len(m.keys), len(m.stored.path))

    def _rank(self, member: Member, preferred: Sequence[str]) -> int:
        names = (self._side(member), member.stored.file_name)
        return max((at for at, name in enumerate(preferred) if name in names), default=-1)

    def _side(self, member: Member) -> str:
        """The shortest name that tells a member from the others."""
        stored = member.stored
        namesakes = [m for m in self.members if m.stored.file_name == stored.file_name and m is not member]
        if any(m.stored.path != stored.path for m in namesakes):
            return stored.path
        low, high = self._spans[member]
        rivals = any(
            self._spans[m][0] <= high and low <= self._spans[m][1] and m.constants == member.constants
            for m in namesakes
        )
        return f"{stored.file_name} [{stored.part.sheet}]" if rivals else stored.file_name

    def _reconcile(self, one: Member, other: Member, preferred: Sequence[str]) -> None:
        keys = self._compared(one, other)
        ours, theirs = self._within(one, other, keys), self._within(other, one, keys)
        common = Counter(ours.values()) & Counter(theirs.values())
        versions = common.total() * 2 >= min(len(ours), len(theirs))
        rest = [
            self._unmatched(member, hashes, common.copy(), keys) for member, hashes in ((one, ours), (other, theirs))
        ]
        clash = self._clashing(rest[0], rest[1], keys, versions)
        if versions or clash[0] or common.total() > 2:
            repeats = theirs.keys() - rest[1].keys()
            other.dropped |= repeats
            self.repeated += len(repeats)
        if clash[0] and self._rank(one, preferred) > self._rank(other, preferred):
            other.dropped |= clash[1]
        elif clash[0]:
            self._disputed[one] |= clash[0]
            self._disputed[other] |= clash[1]
            self._report(
                (one, other),
                [[rows[at] for at in sorted(places)] for rows, places in zip(rest, clash, strict=True)],
                keys,
            )

    def _unmatched(
        self, member: Member, hashes: dict[int, int], common: Counter[int], keys: tuple[str, ...]
    ) -> dict[int, Row]:
        places = set()
        for at, hashed in hashes.items():
            if common.get(hashed):
                common[hashed] -= 1
            else:
                places.add(at)
        return {at: row for at, row in enumerate(self.rows(member, keys)) if at in places} if places else {}

    def _clashing(
        self, ours: dict[int, Row], theirs: dict[int, Row], keys: tuple[str, ...], versions: bool
    ) -> tuple[set[int], set[int]]:
        """The rows on each side that are another account of a row on the other."""
        roles = {column.key: column for column in self.columns}
        naming = [
            at
            for at, key in enumerate(keys)
            if roles[key].role is not Role.NUMBER and not has("remark", roles[key].name)
        ]
        ways = [naming]
        if versions and self.date in keys:
            ways += [[keys.index(self.date)], [at for at, key in enumerate(keys) if key != self.date]]
        elif versions:
            ways += [naming[:1], list(range(1, len(keys)))]
        clash: tuple[set[int], set[int]] = set(), set()
        for way in filter(None, ways):
            named = [
                {at: tuple(row[n] for n in way) for at, row in side.items() if at not in seen}
                for side, seen in zip((ours, theirs), clash, strict=True)
            ]
            shared = set(named[0].values()) & set(named[1].values())
            for side, seen in zip(named, clash, strict=True):
                seen.update(at for at, name in side.items() if name in shared)
        mostly = min(map(len, clash)) * 2 >= min(len(ours), len(theirs))
        return clash if versions or mostly else (set(), set())

    def _report(self, pair: tuple[Member, Member], rows: list[list[Row]], keys: tuple[str, ...]) -> None:
        sides = tuple(map(self._side, pair))
        days = (
            sorted(str(row[keys.index(self.date)])[:10] for side in rows for row in side if row[keys.index(self.date)])
            if self.date in keys
            else []
        )
        for earlier in [conflict for conflict in self.conflicts if set(conflict.files) == set(sides)]:
            self.conflicts.remove(earlier)
            days = sorted(filter(None, (*days, earlier.first_day, earlier.last_day)))
        secret = {column.key for column in self.columns if column.withheld}
        first = rows[0][0]
        nearest = max(rows[1], key=lambda row: sum(a == b for a, b in zip(row, first, strict=True)))
        example = "; ".join(
            f"{side}: "
            + ", ".join(
                str(value) for key, value in zip(keys, row, strict=True) if value is not None and key not in secret
            )
            for side, row in zip(sides, (first, nearest), strict=True)
        )
        self.conflicts.append(Conflict(sides, days[0] if days else None, days[-1] if days else None, example))
