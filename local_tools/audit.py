"""An append-only record of who asked, each call and its outcome, and each approval."""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from sqlite_utils import Database, Migrations

from local_tools.answer import Json

if TYPE_CHECKING:
    from local_tools.library.database import SharedDatabase

Kind = Literal["question", "call", "approval", "admin"]
COLUMNS = ("id", "at", "user", "kind", "tool", "outcome", "detail")

migrations = Migrations("audit")


@migrations()
def create_audit(db: Database) -> None:
    db.table("audit").create(dict.fromkeys(COLUMNS, str) | {"id": int}, pk="id")
    for change in ("update", "delete"):
        db.execute(
            f"create trigger audit_refuses_{change} before {change} on audit "
            "begin select raise(abort, 'The audit log can only be added to.'); end"
        )


class AuditLog:
    def __init__(self, people: SharedDatabase) -> None:
        people.migrate(migrations)
        self._people = people

    def record(self, kind: Kind, user: str | None, outcome: str, detail: Json, tool: str | None = None) -> None:
        at = datetime.now().isoformat(timespec="seconds")
        with self._people.transaction() as db:
            db.execute(
                "insert into audit (at, user, kind, tool, outcome, detail) values (?, ?, ?, ?, ?, ?)",
                [at, user, kind, tool, outcome, json.dumps(detail, ensure_ascii=False, default=str)],
            )

    def entries(
        self,
        *,
        user: str | None = None,
        kind: str | None = None,
        tool: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        search: str = "",
        count: int = -1,
    ) -> Iterator[Json]:
        """Newest first, from `since` up to but not including `until`."""
        conditions = {
            "user = ? collate nocase": user,
            "kind = ?": kind,
            "tool = ?": tool,
            "at >= ?": since and since.isoformat(timespec="seconds"),
            "at < ?": until and until.isoformat(timespec="seconds"),
            "instr(lower(detail || outcome), lower(?))": search,
        }
        given = {condition: value for condition, value in conditions.items() if value}
        query = f"select * from audit where {' and '.join(given) or 1} order by id desc limit ?"
        for row in self._people.db.query(query, [*given.values(), count]):
            yield row | {"detail": json.loads(row["detail"])}

    def carry_over(self, entries: list[Json]) -> None:
        """Put back entries, oldest first, that restoring an older backup has dropped."""
        present = {_identity(entry) for entry in self.entries()}
        lost = [_identity(entry) for entry in entries if _identity(entry) not in present]
        with self._people.transaction() as db:
            db.conn.executemany(f"insert into audit ({', '.join(COLUMNS[1:])}) values (?, ?, ?, ?, ?, ?)", lost)


def _identity(entry: Json) -> tuple[str | None, ...]:
    return (*(entry[column] for column in COLUMNS[1:-1]), json.dumps(entry["detail"], ensure_ascii=False))
