"""Finds a server's tables, and what each column is. A few rows are read for that, and none is kept."""

from __future__ import annotations

import hashlib
import math
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Any

import sqlalchemy as sa

from local_tools.connectors.databases.measuring import measured, with_sizes
from local_tools.connectors.databases.served import NUMBER, Served, Source, Storage, as_text, cell_of
from local_tools.connectors.errors import ConnectionProblem, listed
from local_tools.tables.catalogue import Column, Role, Table, TableFile
from local_tools.tables.sheets.columns import Typist
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.frame import Frame, Series
from local_tools.tables.sheets.grid import Grid, Raw
from local_tools.tables.sheets.headers import header_of
from local_tools.tables.sheets.summing import is_additive
from local_tools.tables.sheets.typed import Typed
from local_tools.tables.sheets.words import plain
from local_tools.tables.store.corrections import Change
from local_tools.tables.store.profiling import SAMPLE, record_date, related

MOST_TABLES = 50
NAMES_SHOWN = 60
LONGEST_COMMENT = 40  # a longer one explains the column, and is not another name for it
_TEXT_DATES: dict[Storage, str] = {
    "iso": r"\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d(\.\d+)?)?)?",
    "loose": r"\d{4}[-/]\d\d[-/]\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?",
    "compact": r"(19|20)\d\d[01]\d[0-3]\d",
}
_NUMERIC: tuple[Storage, ...] = ("real", "single", "money", "span")
_BY_TYPE_NAME: dict[str, Storage] = {
    "REAL": "single",
    "MONEY": "money",
    "SMALLMONEY": "money",
    "INTERVAL": "span",
    "BIT": "flag",
    "YEAR": "whole",
    "NTEXT": "other",
    "INET": "other",
}
_BY_TYPE: tuple[tuple[Any, Storage], ...] = (
    (sa.Boolean, "flag"),
    (sa.Integer, "whole"),
    (sa.Numeric | sa.Float, "real"),
    (sa.Date | sa.DateTime, "date"),
    (sa.Time, "clock"),
    (sa.Enum | sa.Uuid, "other"),
    (sa.String, "text"),
)


def choose_tables(session: sa.Connection, name: str, patterns: Sequence[str]) -> tuple[str, ...]:
    """The tables and views that the patterns match. With none, all of the default schema."""
    inspector, chosen = sa.inspect(session), []
    for pattern in patterns or ("*",):
        schema, wanted = place_of(pattern)
        names = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
        if session.dialect.name == "postgresql":
            names += inspector.get_materialized_view_names(schema)
        found = [one for one in sorted(names) if one == wanted or fnmatchcase(one.casefold(), wanted.casefold())]
        if not found:
            raise ConnectionProblem("no_table", name=name, pattern=pattern, names=", ".join(names[:NAMES_SHOWN]) or "-")
        chosen += [f"{schema or ''}.{one}" if schema or "." in one else one for one in found]
    tables = tuple(dict.fromkeys(chosen))
    if len(tables) > MOST_TABLES:
        shown = ", ".join(tables[:NAMES_SHOWN])
        raise ConnectionProblem("choose_tables", name=name, count=len(tables), most=MOST_TABLES, names=shown)
    return tables


def place_of(table: str) -> tuple[str | None, str]:
    schema, dot, name = table.partition(".")
    return (schema or None, name) if dot else (None, table)


def key_of(server: str, table: str) -> str:
    return _key("s", f"{server}/{table}")


def survey(session: sa.Connection, server: str, name: str, changes: Mapping[str, Change]) -> Served:
    """`changes` are a supervisor's corrections, by column key, with the table's own under ""."""
    (schema, bare), inspector = place_of(name), sa.inspect(session)
    with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):  # of types that are then left out
        reflected = inspector.get_columns(bare, schema)
    primary = inspector.get_pk_constraint(bare, schema)["constrained_columns"]
    foreign_keys = tuple(
        (key["constrained_columns"][0], key["referred_schema"], key["referred_table"], key["referred_columns"][0])
        for key in inspector.get_foreign_keys(bare, schema)
        if len(key["constrained_columns"]) == len(key["referred_columns"]) == 1
    )
    keys = {own for own, *_ in foreign_keys} | set(primary if len(primary) == 1 else ())
    reader = _Reader(session, sa.table(bare, *(sa.column(one["name"]) for one in reflected), schema=schema))
    columns, sources, samples = reader.columns(reflected, keys, changes)
    sources = {key: one.model_copy(update={"unique": [one.name] == primary}) for key, one in sources.items()}
    comment = inspector.get_table_comment(bare, schema)["text"] if session.dialect.supports_comments else None
    title = re.sub(rf"(?i)^(?:{'|'.join(listed('table_prefixes'))})_", "", bare).replace("_", " ")
    aliases = changes.get("", Change()).aliases or ()
    table = Table(
        key=key_of(server, name),
        name=title,
        titles=tuple(dict.fromkeys(filter(None, (*aliases, title, (comment or "")[: 2 * LONGEST_COMMENT], server)))),
        files=(TableFile(-1, f"{server}: {bare}", f"{server}:{name}"),),
        columns=tuple(columns),
        rows=0,
        server=server,
    )
    served = Served(table=table, place=(schema, bare), sources=sources, foreign_keys=foreign_keys)
    if not sources:
        return served
    served = measured(session, with_sizes(session, served))
    table = served.table
    dated = record_date(table.columns, table.titles, table.rows)
    return served.model_copy(update={"table": replace(table, columns=related(table.columns, samples), date=dated)})


class _Reader:
    """Gives columns their roles and units as a sheet's get them, so far as the way that they are stored allows."""

    def __init__(self, session: sa.Connection, table: sa.TableClause) -> None:
        self._session, self._table, self._dialect = session, table, session.dialect.name

    def columns(
        self, reflected: Sequence[Any], keys: set[str], changes: Mapping[str, Change]
    ) -> tuple[list[Column], dict[str, Source], dict[str, Sequence[Any]]]:
        storages = {one["name"]: storage for one in reflected if (storage := self._storage(one["type"]))}
        cells = self._sample(storages)
        comments = {one["name"]: (one.get("comment") or "").strip() for one in reflected}
        sources, series = [], []
        for name, values in cells.items():
            storage = _by_values(values) if self._dialect == "sqlite" else storages[name]
            role = changes.get(_key("c", name), Change()).role
            keyed = name in keys and storage in ("whole", "text", "other") and not _date_form(values)
            sources.append(Source(name=name, storage=storage))
            series.append(
                Series(
                    [name.replace("_", " ").strip() or name],
                    list(values),
                    dates=storage == "date" or role is Role.DATE,
                    label=storage != "date" and (role is Role.LABEL or (keyed and not role)),
                )
            )
        typed = Typist(Frame(series, list(range(SAMPLE))), Context(), Grid("", [])).columns()
        columns, by_key, samples = [], {}, dict[str, Sequence[Any]]()
        for source, read in zip(sources, typed, strict=True):
            key, values = _key("c", source.name), cells[source.name]
            change = changes.get(key, Change())
            role, source = _settled(source, change.role or read.column.role, values)
            if change.role and role is not change.role:
                raise ConnectionProblem("cannot_correct", column=source.name)
            column = _column(key, role, source, read, values, comments[source.name], change)
            by_key[key] = source.model_copy(update={"points": column.in_points})
            scale = 100 if column.in_points else 1
            samples[key] = [value and float(value) / scale for value in _numbers(values)] if source.number else values
            columns.append(column)
        return columns, by_key, samples

    def _storage(self, kind: Any) -> Storage | None:
        """None for what no question can use: pictures, arrays and JSON."""
        name = type(kind).__name__
        if self._dialect == "sqlite":
            return None if name == "BLOB" else "text"
        if name == "FLOAT" and self._dialect in ("mysql", "mariadb"):
            return "single"
        if name == "TEXT" and self._dialect == "mssql":
            return "other"
        return _BY_TYPE_NAME.get(name) or next((stored for base, stored in _BY_TYPE if isinstance(kind, base)), None)

    def _sample(self, storages: Mapping[str, Storage]) -> dict[str, list[Raw]]:
        """The same rows of each column, or its own where those are blank. An empty column is left out."""
        selected = {}
        for name, storage in storages.items():
            converted = Source(name=name, storage=storage, number=storage in ("money", "single", "span"))
            selected[name] = cell_of(self._table.c[name], converted, self._dialect)
        rows = self._session.execute(sa.select(*selected.values()).limit(SAMPLE)).all() if selected else []
        cells = {}
        for at, (name, cell) in enumerate(selected.items()):
            values = [_raw(row[at]) for row in rows]
            if len(rows) == SAMPLE and not any(value is not None for value in values):
                filled = sa.select(cell).where(cell.is_not(None), as_text(cell) != "").limit(SAMPLE)
                values = [*map(_raw, self._session.scalars(filled)), *values][:SAMPLE]
            if any(value is not None for value in values):
                cells[name] = values
        return cells


def _settled(source: Source, wanted: Role, values: Sequence[Raw]) -> tuple[Role, Source]:
    storage = source.storage
    if storage in ("date", "clock"):
        return Role.DATE if storage == "date" else Role.TIME, source
    if storage in _NUMERIC or (wanted is Role.NUMBER and storage in ("whole", "flag")):
        whole = all(float(value).is_integer() for value in _numbers(values) if value)
        if wanted is Role.LABEL and storage == "real" and whole:  # NUMERIC(10) as a code
            return Role.LABEL, source.model_copy(update={"storage": "whole"})
        return Role.NUMBER, source.model_copy(update={"number": True})
    if wanted is Role.DATE and (form := _date_form(values)):
        return Role.DATE, source.model_copy(update={"storage": form})
    if wanted is Role.NUMBER and storage == "text" and any(number is not None for number in _numbers(values)):
        return Role.NUMBER, source.model_copy(update={"storage": "digits", "number": True})
    if wanted is Role.TIME and all(re.match(r"\d\d:\d\d", str(value)) for value in values if value):
        return Role.TIME, source.model_copy(update={"storage": "clock"})
    return Role.LABEL, source


def _column(
    key: str, role: Role, source: Source, read: Typed, values: Sequence[Raw], comment: str, change: Change
) -> Column:
    typed, noted = read.column, header_of([comment] if 0 < len(comment) <= LONGEST_COMMENT else [])
    unit = "min" if source.storage == "span" else typed.unit or noted.unit
    unit = (unit if change.unit is None else change.unit or None) if source.number else None
    additive = typed.additive
    if source.number and (noted.name or typed.role is not Role.NUMBER):
        additive = is_additive(
            noted.name or typed.name, typed.name, unit, [n for n in _numbers(values) if n is not None]
        )
    names = f" {plain(source.name)} {noted.name} "
    secret = any((f" {word} " if word.isascii() else word) in names for word in listed("credentials"))
    private = typed.private or (bool(noted.name) and _typed(noted.written, values).column.private)
    return Column(
        key=key,
        name=typed.name,
        role=role,
        aliases=tuple(filter(None, (*typed.aliases, noted.name, *noted.aliases, *(change.aliases or ())))),
        unit=unit,
        # Where only its comment or a supervisor calls it a percentage, its cells are read again as one.
        in_points=unit == "%" and (read if typed.unit == "%" else _typed(f"{typed.name} (%)", values)).column.in_points,
        additive=source.number and (additive and unit != "%" if change.additive is None else change.additive),
        grain=_grain(values, read) if role is Role.DATE else "day",
        withheld=private or secret if change.released is None else not change.released,
    )


def _typed(header: str, values: Sequence[Raw]) -> Typed:
    return Typist(Frame([Series([header], list(values))], list(range(SAMPLE))), Context(), Grid("", [])).columns()[0]


def _grain(values: Sequence[Raw], read: Typed) -> Any:
    timed = any(re.search(r"[ T](?!00:00(:00)?$)\d\d:", str(value)) for value in values if value)
    return "moment" if timed else "month" if read.column.grain == "month" else "day"


def _numbers(values: Sequence[Raw]) -> list[float | None]:
    return [float(str(v)) if isinstance(v, int | float) or re.match(NUMBER, str(v)) else None for v in values]


def _date_form(values: Sequence[Raw]) -> Storage | None:
    texts = [str(value) for value in values if value is not None]
    return next((form for form, shape in _TEXT_DATES.items() if all(re.fullmatch(shape, t) for t in texts)), None)


def _by_values(values: Sequence[Raw]) -> Storage:
    """SQLite's declared types promise nothing."""
    kinds = {type(value) for value in values if value is not None}
    return "whole" if kinds == {int} else "real" if kinds <= {int, float} else "text"


def _raw(value: object) -> Raw:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    if isinstance(value, Decimal | float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, int):
        return int(value)
    return value or None if isinstance(value, str | date | time | timedelta) else None


def _key(prefix: str, name: str) -> str:
    """Plain in every dialect, and never the name of one of the server's own tables."""
    readable = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:40]
    return "_".join(filter(None, (prefix, readable, hashlib.sha256(name.encode()).hexdigest()[:6])))
