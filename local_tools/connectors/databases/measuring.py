"""A table's counts, ranges and labels, which the server works out."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from local_tools.connectors.databases.served import REAL_DATES, Served, Source, as_text, cell_of
from local_tools.language.normalise import fold
from local_tools.tables.catalogue import Column, Role

LARGE_ROWS = 100_000  # past this, only the latest days are looked at again
MOST_VALUES = 20_000
RECENT_DAYS = 2
_IDLE = re.compile(r"(?<!\d) | (?!\d)")


def cell_from(value: object) -> Any:
    """As the library would have it."""
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(" ", "seconds")
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    return value.isoformat() if isinstance(value, date) else value


def with_sizes(session: sa.Connection, served: Served) -> Served:
    """How many different values each column has. A large table's are judged by its first rows."""
    head = served.view(session.dialect.name).limit(LARGE_ROWS).subquery()
    columns = [column for column in served.table.columns if not column.withheld]
    counts = (sa.func.count(head.c[column.key].distinct()) for column in columns)
    rows, *sizes = session.execute(sa.select(sa.func.count(), *counts).select_from(head)).one()
    size = {column.key: count for column, count in zip(columns, sizes, strict=True)}
    sized = tuple(replace(column, distinct=size.get(column.key, 0)) for column in served.table.columns)
    return served.model_copy(update={"table": replace(served.table, columns=sized, rows=rows)})


def measured(session: sa.Connection, served: Served) -> Served:
    """Reads all of the table."""
    unspelt = {key: source.model_copy(update={"spelling": {}}) for key, source in served.sources.items()}
    rows = served.model_copy(update={"sources": unspelt}).view(session.dialect.name).subquery()
    count, found = _ranges(session, served, rows, sa.true())
    if marked := _with_blanks(served, found):
        return measured(session, marked)
    columns, sources = [], dict(unspelt)
    for column in found:
        if not column.withheld and _is_parsed(source := sources[column.key], session.dialect.name):
            sources[column.key] = source.model_copy(update={"unread": _unread(session, served, source)})
        if column.role is Role.LABEL and not column.withheld:
            column, sources[column.key] = _labelled(session, replace(column, values=()), sources[column.key], rows)
            if not column.values and column.filled:  # too many to list, so they are taken to grow with the table
                column = replace(
                    column, distinct=max(MOST_VALUES + 1, column.distinct * count // max(1, served.table.rows))
                )
        columns.append(column)
    table = replace(served.table, columns=tuple(columns), rows=count)
    return served.model_copy(update={"table": table, "sources": sources, "checked_day": date.today().isoformat()})


def caught_up(session: sa.Connection, served: Served) -> Served:
    """Reads a small table whole, and of a large one only its latest days."""
    table = served.table
    if table.rows <= LARGE_ROWS:
        return measured(session, served)
    if not table.date:
        return served
    rows = served.view(session.dialect.name).subquery()
    day = rows.c[table.date]
    latest = min(str(table.column(table.date).high)[:10], served.checked_day)
    recent = day >= sa.literal((date.fromisoformat(latest) - timedelta(RECENT_DAYS)).isoformat(), sa.types.NullType())
    count, found = _ranges(session, served, rows, recent)
    first = cell_from(session.scalar(sa.select(sa.func.min(day))))
    found = [replace(column, low=first) if column.key == table.date else column for column in found]
    if marked := _with_blanks(served, found):
        return caught_up(session, marked)
    columns, sources = [], dict(served.sources)
    for old, new in zip(table.columns, found, strict=True):
        ends: list[Any] = [end for end in (old.low, old.high, new.low, new.high) if end is not None]
        column = replace(old, low=min(ends, default=None), high=max(ends, default=None))
        if old.key == table.date:
            column = replace(old, low=first, high=new.high or old.high)
        elif new.filled < count:
            column = replace(column, filled=min(old.filled, table.rows - 1))
        if old.values:
            column, sources[old.key] = _labelled(session, column, sources[old.key], rows, recent)
        columns.append(column)
    changes = {"table": replace(table, columns=tuple(columns)), "checked_day": date.today().isoformat()}
    return served.model_copy(update={**changes, "sources": sources})


def _ranges(
    session: sa.Connection, served: Served, rows: sa.Subquery, where: sa.ColumnElement[bool]
) -> tuple[int, list[Column]]:
    """A label has a range only if the server holds it as an integer, which is how the builder of SQL tells."""
    asked: dict[tuple[str, str], Any] = {}
    for column in served.table.columns:
        if not column.withheld:
            cell = rows.c[column.key]
            asked[column.key, "filled"] = sa.func.count(cell)
            if column.role is not Role.LABEL or served.sources[column.key].storage in ("whole", "flag"):
                asked[column.key, "low"], asked[column.key, "high"] = sa.func.min(cell), sa.func.max(cell)
            if column.additive:
                asked[column.key, "total"] = sa.func.sum(cell)
    count, *figures = session.execute(sa.select(sa.func.count(), *asked.values()).select_from(rows).where(where)).one()
    facts: dict[str, dict[str, Any]] = {column.key: {} for column in served.table.columns}
    for (key, fact), figure in zip(asked, figures, strict=True):
        figure = cell_from(figure)
        facts[key][fact] = float(figure) if isinstance(figure, int) and fact != "filled" else figure
    return count, [replace(column, **facts[column.key]) for column in served.table.columns]


def _is_parsed(source: Source, dialect: str) -> bool:
    return source.storage in ("digits", "iso", "loose", "compact") or (source.number and dialect == "sqlite")


def _unread(session: sa.Connection, served: Served, source: Source) -> str | None:
    """A cell that would silently be missing from every total. One with no digit but 0, such as "n/a", is blank."""
    raw = served.raw().c[source.name]
    cell = cell_of(raw, source.model_copy(update={"blanks": False}), session.dialect.name)
    failed = cell.is_(None) if source.number else ~cell.like("____-__-__%")
    telling = sa.or_(*(as_text(raw).like(f"%{digit}%") for digit in range(1, 10)))
    found = session.scalar(sa.select(as_text(raw)).where(failed, telling).limit(1))
    return None if found is None else str(found)[:40]


def _with_blanks(served: Served, columns: list[Column]) -> Served | None:
    """The table with 9999-12-31 and the like read as blanks, if it has turned out to need that."""
    first, last = REAL_DATES
    odd = {
        column.key: served.sources[column.key].model_copy(update={"blanks": True})
        for column in columns
        if column.role is Role.DATE and column.low is not None and not served.sources[column.key].blanks
        if str(column.low) < first or str(column.high) > last
    }
    return served.model_copy(update={"sources": served.sources | odd}) if odd else None


def _labelled(
    session: sa.Connection, column: Column, source: Source, rows: sa.Subquery, *where: sa.ColumnElement[bool]
) -> tuple[Column, Source]:
    """Adds the values that it lacks. As in a sheet, "line 1" and "Line 1 " are the commoner of the two."""
    if column.distinct > MOST_VALUES:
        return column, source
    cell, times = rows.c[column.key], sa.func.count()
    statement = sa.select(cell, times).where(cell.is_not(None), *where).group_by(cell).order_by(times.desc(), cell)
    seen = session.execute(statement.limit(MOST_VALUES + 1)).all()
    if len(seen) + len(column.values) > MOST_VALUES:
        return replace(column, values=(), distinct=MOST_VALUES + 1), source
    usual = {_sameness(value, source): value for value in column.values}
    spelling, blanks = dict(source.spelling), 0
    for found, count in seen:
        value = cell_from(found)
        if not isinstance(value, str | int):
            continue
        shown = value.strip() if isinstance(value, str) else value
        chosen = usual.setdefault(_sameness(value, source), shown) if shown != "" else None
        blanks += count * (chosen is None)
        if isinstance(value, str) and chosen != value:
            spelling[value] = None if chosen is None else str(chosen)
    column = replace(column, values=tuple(usual.values()), distinct=len(usual), filled=column.filled - blanks)
    return column, source.model_copy(update={"spelling": spelling})


def _sameness(value: str | int, source: Source) -> str | int:
    return value if isinstance(value, int) or source.unique else _IDLE.sub("", fold(value)) or value
