"""Finds which labels point to the rows of a master list."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from local_tools.tables.catalogue import Column, Join, Role, Table
from local_tools.tables.sheets.words import finder, has, is_word, plain

LEAST_SHARE = 0.6
Side = tuple[Table, Column]
# What share of the first side's values occur in the second, for labels too many to be listed.
Measure = Callable[[Side, Side], float]


def joins_between(tables: Sequence[Table], measure: Measure = lambda side, master: 0) -> tuple[Join, ...]:
    labels = [
        (table, column)
        for table in tables
        for column in table.columns
        if column.role is Role.LABEL
        and column.filled
        and not column.withheld
        and not is_word("row_number", column.name)
    ]
    masters = [(t, c) for t, c in labels if 1 < c.distinct == c.filled >= t.rows * 0.8 and not t.summary]
    holders: dict[str | int, list[int]] = defaultdict(list)
    for at, (_, column) in enumerate(masters):
        for value in column.values:
            holders[value].append(at)
    best: dict[tuple[str, str, str], tuple[float, Join]] = {}
    for side in labels:
        for master, share in _shares(side, masters, holders, measure):
            if share >= LEAST_SHARE and _may_point(side, master):
                join = Join(side[0].key, side[1].key, master[0].key, master[1].key)
                if share > best.get((join.table, join.column, join.master), (0,))[0]:
                    best[join.table, join.column, join.master] = share, join
    return _to_real_masters([join for _, join in best.values()], {table.key: table for table in tables})


def _to_real_masters(joins: list[Join], tables: dict[str, Table]) -> tuple[Join, ...]:
    """Of two lists of the same things, only the lesser points to the other. A schedule is no master beside them."""
    standing = {key: _standing(table) for key, table in tables.items()}
    masters: dict[tuple[str, str], set[str]] = defaultdict(set)
    for join in joins:
        masters[join.table, join.column].add(join.master)

    def is_kept(join: Join) -> bool:
        onward = masters[join.master, join.master_column]
        if join.table in onward:
            return standing[join.table] < standing[join.master]
        better = (standing[key] > standing[join.master] for key in onward & masters[join.table, join.column])
        return not (_is_schedule(tables[join.master]) and any(better))

    return tuple(filter(is_kept, joins))


def _is_schedule(table: Table) -> bool:
    due = any(column.role is Role.DATE and has("planned_date", column.name) for column in table.columns)
    return has("schedule", table.name) or (due and not has("register", table.name))


def _standing(table: Table) -> tuple[bool, bool, bool, int, int, str]:
    """How much a list is the one that says what its things are."""
    named = sum(column.role is Role.LABEL and column.distinct * 2 > table.rows for column in table.columns)
    return table.date is None, not _is_schedule(table), has("register", table.name), named, table.rows, table.key


def _shares(
    side: Side, masters: list[Side], holders: dict[str | int, list[int]], measure: Measure
) -> Iterator[tuple[Side, float]]:
    table, column = side
    hits: dict[int, int] = defaultdict(int)
    for value in column.values:
        for at in holders.get(value, ()):
            hits[at] += 1
    for at, master in enumerate(masters):
        if master[0] is table or master[0].server != table.server:
            continue
        if column.values and master[1].values:
            yield master, hits[at] / column.distinct
        elif _named_alike(side, master):
            yield master, measure(side, master)


def _may_point(side: Side, master: Side) -> bool:
    alike = _named_alike(side, master)
    # A short log names each line once only by chance.
    if master[0].date is not None and not (alike and master[0].rows >= 10 and _is_coded(master[1])):
        return False
    values = side[1].values or master[1].values
    # Small numbers and single letters are the keys of all sorts of things.
    vague = all(value < 1000 if isinstance(value, int) else len(value) < 2 and value.isascii() for value in values)
    return (alike or not (vague or side[1].distinct < 2)) and not has("remark", master[1].name)


def _is_coded(column: Column) -> bool:
    return all(any(map(str.isdigit, str(value))) for value in column.values[:20])


def _named_alike(side: Side, master: Side) -> bool:
    own, theirs = _stem(side[1].name), _stem(master[1].name)
    if not theirs:  # a list headed only "ID" is named by its table
        return bool(own) and own in plain(master[0].name)
    return bool(own) and (own in theirs or theirs in own)


@lru_cache(maxsize=4096)
def _stem(name: str) -> str:
    return re.sub(r"\W+", " ", finder("key").sub("", plain(name))).strip()
