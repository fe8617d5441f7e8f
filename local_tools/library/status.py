"""What the library reports about its files and its work."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from local_tools.answer import Frozen
from local_tools.library.errors import worded
from local_tools.library.shelf import Reason, Remark


class ImportProgress(Frozen):
    stage: Literal["reading", "storing", "deepening", "packing", "done"]
    file: str | None = None
    done: int = 0  # files
    total: int = 0
    parts_done: int = 0  # of the file, or of the deepening
    parts: int = 0


Report = Callable[[ImportProgress], None]


class FileStatus(Frozen):
    id: int
    path: Path
    state: Literal["ready", "waiting", "unreachable", "failed", "skipped"]
    answering: bool  # whether any of its content is in the library
    restricted: bool
    reason: Reason | None
    problem: dict[str, str] | None  # by language
    remarks: tuple[Remark, ...]
    read_at: datetime | None
    stale_since: datetime | None

    @property
    def doubts(self) -> list[Remark]:
        """The remarks that a supervisor should not have to ask for: all of them, if nothing was read."""
        anything = any(remark.kind == "read" for remark in self.remarks)
        return [remark for remark in self.remarks if remark.kind == "doubt" or not anything]

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> FileStatus:
        problem = None
        if row["unreachable"]:
            problem = worded("file_unreachable")
        elif row["reason"]:
            detail = f" ({row['detail']})" if row["detail"] else ""
            problem = {language: text + detail for language, text in worded(f"reason_{row['reason']}").items()}
        return cls(
            id=row["id"],
            path=row["path"],
            state="unreachable" if row["unreachable"] else row["state"],
            answering=row["digest"] is not None,
            restricted=row["restricted"],
            reason=row["reason"],
            problem=problem,
            remarks=json.loads(row["remarks"]),
            read_at=local_time(row["read_at"]),
            stale_since=local_time(row["stale_since"]),
        )


class Folder(Frozen):
    """A watched folder, or a file that was added by itself."""

    path: Path
    restricted: bool
    reachable: bool
    seen_at: datetime | None


def remarks_as_json(remarks: Sequence[Remark]) -> str:
    return json.dumps([remark.model_dump() for remark in remarks])


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def local_time(stored: str | None) -> datetime | None:
    """The time on the plant's own clocks, and never a future one, as it would be once a clock is set back."""
    if stored is None:
        return None
    return min(datetime.fromisoformat(stored), datetime.now(UTC)).astimezone().replace(tzinfo=None)
