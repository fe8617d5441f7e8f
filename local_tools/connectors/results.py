"""Another system's JSON as an answer, and the names that its tools go by."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pydantic_core import from_json

from local_tools.answer import Answer, Cell, Json, ResultTable, Source, Status
from local_tools.connectors.errors import ConnectionProblem, listed, say
from local_tools.language.glossary import spaced
from local_tools.language.normalise import Language

MOST_RECORDS = 1000
MOST_COLUMNS = 40
CELL_CHARACTERS = 500
TEXT_CHARACTERS = 1200
STATED_RECORDS, STATED_FIELDS = 5, 12


@dataclass
class Fetched:
    """What came, and whether it is all."""

    records: list[Any] = field(default_factory=list)
    whole: bool = True
    total: int | None = None
    problem: ConnectionProblem | None = None  # what cut it short
    listing: bool = True  # otherwise its one record is the reply itself


def tool_name(system: str, own: str) -> str:
    return re.sub(r"\W+", "_", f"{system.casefold()} {spaced(own)}").strip("_")


def first_sentence(text: str) -> str:
    """A word that a tool's description has counts as used, and later sentences name filters that a call may lack."""
    return re.split(r"\.(?:\s|$)|[。;；\n]", text.strip(), maxsplit=1)[0]


def parsed(text: str) -> Any:
    """Raises `ValueError`. Unlike the standard parser, this one limits nesting."""
    return from_json(text.encode(errors="replace"), allow_inf_nan=False)


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def records_in(body: Any) -> tuple[list[Any] | None, Json]:
    """The list that a reply is about, if any, and what the envelope around it says, by bare name."""
    if not isinstance(body, dict):
        return body if isinstance(body, list) else None, {}
    envelope: Json = {}
    lists, others = {}, []
    for name, value in _opened(body):
        envelope.setdefault(bare(name), value)
        if isinstance(value, list) and bare(name) not in (*listed("error"), "links"):
            lists[bare(name)] = value
        elif not any(bare(name) in listed(kind) for kind in _ABOUT_A_LIST):
            others.append(bare(name))
    # An order with its lines is one record, however its list is named.
    paged = any(name in envelope for kind in ("more", "next", "page", "offset", "pages") for name in listed(kind))
    if not paged and any(name.endswith("id") and not name.startswith(("request", "trace")) for name in others):
        return None, {}
    named = [lists[name] for name in listed("records") if name in lists]
    if len(named or lists) == 1 and (paged or len(others) <= (3 if named else 1)):
        return (named or list(lists.values()))[0], envelope
    return None, envelope


_ABOUT_A_LIST = ("total", "more", "last", "pages", "next", "page", "offset", "size", "success", "code", "message")


def _opened(body: Json, depth: int = 0) -> Iterator[tuple[str, Any]]:
    for name, value in body.items():
        if isinstance(value, dict) and depth < 2 and bare(name) in (*listed("envelope"), "embedded"):
            yield from _opened(value, depth + 1)
        else:
            yield name, value


def unwrapped(body: Any) -> Any:
    """A record less the envelope that says only that all went well."""
    if isinstance(body, dict):
        inner = [
            name for name in body if not any(bare(name) in listed(kind) for kind in ("success", "code", "message"))
        ]
        if len(inner) == 1 and bare(inner[0]) in ("data", "result"):
            return body[inner[0]]
    return body


def answer_of(system: str, title: str, fetched: Fetched, language: Language, *, changed: bool = False) -> Answer:
    """A part of a result is never `answered`, so nothing is counted or calculated from it."""
    sources = (Source(file=system),)
    records = [record for record in fetched.records if record not in (None, "", {})]
    if not records:
        if fetched.problem:
            return fetched.problem.answer(language)
        if fetched.whole:
            text = say("done" if changed else "nothing", language, title=title)
            return Answer(status=Status.ANSWERED if changed else Status.NOT_FOUND, text=text, sources=sources)
        return ConnectionProblem("unreadable", name=system).answer(language)
    if not fetched.listing and isinstance(records[0], str):
        notes = (say("cut", language),) * (len(records[0]) > TEXT_CHARACTERS)
        text = "\n".join((say("result", language, title=title, text=records[0][:TEXT_CHARACTERS]), *notes))
        rest = records[0][TEXT_CHARACTERS : 50 * TEXT_CHARACTERS] or None
        return Answer(status=Status.ANSWERED, text=text, sources=sources, notes=notes, remainder=rest)
    table = _table(records[:MOST_RECORDS], language)
    lines = [_stated(table.columns, row) for row in table.rows] if len(records) <= STATED_RECORDS else []
    if fetched.whole and len(records) <= MOST_RECORDS:
        if not fetched.listing:
            text = say("result", language, title=title, text=lines[0])
            return Answer(status=Status.ANSWERED, text=text, table=table, sources=sources)
        brief = say("records", language, title=title, count=len(records))
        text = "\n".join((brief, *lines))
        return Answer(status=Status.ANSWERED, text=text, brief=brief, table=table, sources=sources)
    total = len(records) if fetched.whole else fetched.total
    total = total if total and total > len(table.rows) else None
    note = say("part_of" if total else "part", language, title=title, count=len(table.rows), total=total)
    return Answer(
        status=Status.ERROR if fetched.problem else Status.CLARIFY,
        text=f"{note} {fetched.problem.text[language] if fetched.problem else say('narrow', language)}",
        table=table.model_copy(update={"total_rows": total}),
        notes=(note,),
        sources=sources,
    )


def _table(records: Sequence[Any], language: Language) -> ResultTable:
    rows = [
        dict(_cells(record if isinstance(record, dict) else {say("value", language): record})) for record in records
    ]
    columns = tuple(dict.fromkeys(name for row in rows for name in row))[:MOST_COLUMNS]
    return ResultTable(columns=columns, rows=tuple(tuple(map(row.get, columns)) for row in rows))


def _cells(record: Json, prefix: str = "") -> Iterator[tuple[str, Cell]]:
    for name, value in record.items():
        if bare(name) == "links" or any(bare(name).endswith(bare(word)) for word in listed("credentials")):
            continue
        if isinstance(value, dict) and value and not prefix:
            yield from _cells(value, f"{name}.")
        elif value is None or (isinstance(value, int | float) and not isinstance(value, bool)):
            yield prefix + name, value
        else:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield prefix + name, text[:CELL_CHARACTERS] + "…" * (len(text) > CELL_CHARACTERS)


def _stated(columns: Sequence[str], row: Sequence[Cell]) -> str:
    if len(columns) == 1 and columns[0] in (say("value", "en"), say("value", "zh")):
        return str(row[0])
    fields = [f"{name} {cell}" for name, cell in zip(columns, row, strict=True) if cell is not None]
    return ", ".join(fields[:STATED_FIELDS]) + ", …" * (len(fields) > STATED_FIELDS)
