"""Every turn is a row: the history, and all that a conversation remembers. Nothing is held in memory."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from sqlite_utils import Database, Migrations

from desktop_app.protocol.events import Answered
from local_tools.answer import Json
from local_tools.language.normalise import fold

if TYPE_CHECKING:
    from local_tools.library.library import Library

REMEMBERED_TURNS = 4
MOST_PINNED = 12

migrations = Migrations("history")


@migrations()
def create_history(db: Database) -> None:
    columns = {"id": int, "conversation": str, "owner": str, "supervisor": int, "at": float, "searchable": str}
    db.table("turns").create(columns | {"memory": str, "answer": str}, pk="id")
    db.table("turns").create_index(["conversation"])
    db.table("turns").create_index(["owner"])
    db.table("pinned").create({"owner": str, "question": str, "inherited": str}, pk=("owner", "question"))
    db.table("profiles").create({"owner": str, "since": float, "form": str}, pk="owner")


@dataclass(frozen=True)
class Viewer:
    """Who is looking. Everyone who is not signed in shares the station's history."""

    user: str | None = None
    supervisor: bool = False

    @property
    def owner(self) -> str:
        return fold(self.user or "")


@dataclass(frozen=True)
class Memory:
    """What a turn leaves for later ones."""

    question: str = ""  # as it was understood, with any earlier part or default filled in
    inherited: Json = field(default_factory=dict)  # the focus that it was asked under
    focus: Json = field(default_factory=dict)
    awaits: str | None = None
    result: bool = False  # whether it found something out, as against changing something or declining


@dataclass(frozen=True)
class PastTurn:
    at: float
    memory: Memory
    answer: Answered


class History:
    def __init__(self, library: Library, clock: Callable[[], float] = time.time) -> None:
        library.people.migrate(migrations)
        self._library, self._people, self.clock = library, library.people, clock

    def keep(self, viewer: Viewer, answer: Answered, memory: Memory) -> int:
        searchable = fold(f"{answer.question} {answer.text}")
        stored = json.dumps(vars(memory), ensure_ascii=False), answer.model_dump_json(exclude_defaults=True)
        row = [answer.conversation, viewer.owner, viewer.supervisor, self.clock(), searchable, *stored]
        with self._people.transaction() as db:
            return int(db.execute("insert into turns values (null, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0)

    def turns(
        self,
        viewer: Viewer,
        *,
        search: str = "",
        conversation: str | None = None,
        before: int | None = None,
        since: float | None = None,
    ) -> Iterator[PastTurn]:
        """This viewer's, newest first, less those from files that are now for supervisors only."""
        conditions: list[tuple[str, object]] = [("owner = ?", viewer.owner), ("supervisor <= ?", viewer.supervisor)]
        optional = [("conversation = ?", conversation), ("at >= ?", since)]
        conditions += [(sql, value) for sql, value in optional if value is not None]
        conditions += [("instr(searchable, ?)", word) for word in fold(search).split()[:20]]
        index = "indexed by idx_turns_conversation" if conversation else ""
        where = " and ".join(sql for sql, _ in conditions)
        sql = f"select id, at, memory, answer from turns {index} where {where} and id < ? order by id desc limit 8"
        hidden = set() if viewer.supervisor else self._restricted()
        before = 2**62 if before is None else before
        # A page at a time, so that a reader who stops early leaves no cursor open.
        while rows := self._people.db.execute(sql, [*(value for _, value in conditions), before]).fetchall():
            for before, at, memory, stored in rows:
                answer = Answered.model_validate(json.loads(stored) | {"turn": before})
                if not any((source.path or source.file) in hidden for source in answer.sources):
                    yield PastTurn(at, Memory(**json.loads(memory)), answer)

    def _restricted(self) -> set[str]:
        return {path for (path,) in self._library.content.db.execute("select path from files where restricted")}

    def turn(self, viewer: Viewer, turn: int) -> PastTurn | None:
        found = next(self.turns(viewer, before=turn + 1), None)
        return found if found and found.answer.turn == turn else None

    def context(self, viewer: Viewer, conversation: str | None, idle_seconds: float) -> list[PastTurn]:
        """The conversation's last turns, oldest first, back to where it last fell idle."""
        recent: list[PastTurn] = []
        later = self.clock()
        for turn in islice(self.turns(viewer, conversation=conversation), REMEMBERED_TURNS if conversation else 0):
            if abs(later - turn.at) > idle_seconds:  # the clock may have been set back
                break
            recent.insert(0, turn)
            later = turn.at
        return recent

    def last_asked(self) -> float:
        """What the clock showed at anyone's last turn."""
        row = self._people.db.execute("select at from turns order by id desc limit 1").fetchone()
        return float(row[0]) if row else 0.0

    def erase(self, viewer: Viewer) -> None:
        with self._people.transaction() as db:
            db.execute("delete from turns where owner = ?", [viewer.owner])
        self._people.empty_log()

    def prune(self, days: int) -> None:
        """Age counts from the newest turn but one hundred, so that a clock set far ahead erases nothing."""
        with self._people.transaction() as db:
            db.execute(
                "delete from turns where at < min(?, (select at from turns order by id desc limit 1 offset 100)) - ?",
                [self.clock(), days * 86_400],
            )

    def pinned(self, viewer: Viewer) -> list[tuple[str, Json]]:
        """The station's questions and this worker's, each with the focus that it was asked under."""
        sql = "select question, inherited from pinned where owner in ('', ?) order by rowid"
        rows = dict(self._people.db.execute(sql, [viewer.owner]).fetchall())
        return [(question, json.loads(inherited)) for question, inherited in rows.items()]

    def pin(self, viewer: Viewer, question: str) -> bool:
        """Says whether there was room."""
        if len(self.pinned(viewer)) >= MOST_PINNED:
            return False
        asked = (turn.memory for turn in self.turns(viewer, search=question) if turn.answer.question == question)
        memory = next(asked, Memory(question))
        with self._people.transaction() as db:
            row = [viewer.owner, memory.question, json.dumps(memory.inherited)]
            db.execute("insert or replace into pinned values (?, ?, ?)", row)
        return True

    def unpin(self, viewer: Viewer, question: str) -> None:
        with self._people.transaction() as db:
            db.execute("delete from pinned where owner in ('', ?) and question = ?", [viewer.owner, question])
