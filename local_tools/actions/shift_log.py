"""Notes that workers leave for the next shift."""

from __future__ import annotations

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field
from sqlite_utils import Database, Migrations

from local_tools.answer import Answer, Json, ResultTable, Source, Status
from local_tools.context import ToolContext
from local_tools.language.normalise import fold
from local_tools.language.phrases import Phrases
from local_tools.registry import Effect, tool

MOST_LISTED, MOST_QUOTED = 200, 5

say = Phrases(Path(__file__).with_name("phrases.toml")).say
migrations = Migrations("shift_log")


@migrations()
def create_shift_notes(db: Database) -> None:
    db.table("shift_notes").create({"id": int, "at": str, "user": str, "note": str, "folded": str}, pk="id")


@tool(
    effect=Effect.WRITE,
    title={"en": "Add a note to the shift log", "zh": "添加交接班记录"},
    examples=("add a note to the shift log", "leave a message for the next shift", "记一条交接班记录"),
)
def add_shift_note(ctx: ToolContext, note: Annotated[str, Field(min_length=1, max_length=2000)]) -> Answer:
    """Add a note to the shift log, for the next shift to read."""
    with ctx.library.people.transaction() as db:
        row = {"at": _minute(ctx.now), "user": ctx.user, "note": note, "folded": fold(note)}
        db.table("shift_notes").insert(row)
    return Answer(status=Status.ANSWERED, text=say("noted", ctx.language, note=note))


@tool(
    effect=Effect.READ,
    title={"en": "Read the shift log", "zh": "查看交接班记录"},
    examples=("what notes did the last shift leave", "交接班记录里写了什么"),
)
def read_shift_notes(
    ctx: ToolContext,
    words: Annotated[tuple[str, ...], Field(max_length=50, description="each must be in a note")] = (),
    since: datetime | None = None,
    until: datetime | None = None,
) -> Answer:
    """Read the notes that workers added to the shift log, newest first."""
    notes = find_notes(ctx, words, since, until)
    if not notes:
        return Answer(status=Status.NOT_FOUND, text=say("no_notes", ctx.language))
    rows = tuple((note["at"], note["user"], note["note"]) for note in notes[:MOST_LISTED])
    quoted = [" · ".join(filter(None, row)) for row in rows[:MOST_QUOTED]]
    columns = tuple(say(column, ctx.language) for column in ("when", "who", "note"))
    return Answer(
        status=Status.ANSWERED,
        text="\n".join([say("notes", ctx.language, count=len(notes)), *quoted]),
        table=ResultTable(columns=columns, rows=rows, total_rows=len(notes) if len(notes) > len(rows) else None),
        sources=(Source(file=say("shift_log", ctx.language)),),
    )


def find_notes(
    ctx: ToolContext, words: tuple[str, ...] = (), since: datetime | None = None, until: datetime | None = None
) -> list[Json]:
    span = [_minute(since) if since else "", _minute(until) if until else "~"]
    rows = ctx.library.people.db.query(
        "select * from shift_notes where at >= ? and at < ? order by at desc, id desc", span
    )
    # Codes and numbers match whole: press 3 is not press 31.
    patterns = [
        re.compile(rf"(?<![a-z0-9]){re.escape(word)}(?![0-9])" if word.isascii() else re.escape(word))
        for word in map(fold, words)
    ]
    return [row for row in rows if all(pattern.search(row["folded"]) for pattern in patterns)]


def _minute(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(" ", "minutes")
