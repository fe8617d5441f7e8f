"""A worker's profile, kept only if they ask for one. It is worked out from their own turns since then."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Literal, TypeVar

from desktop_app.assistant.history import History, Viewer
from desktop_app.protocol.events import Profile

if TYPE_CHECKING:
    from local_tools.library.database import SharedDatabase

Form = Literal["any", "figure", "table", "chart"]
T = TypeVar("T")
TURNS_CONSIDERED, MOST_LISTED = 50, 5


class Profiles:
    def __init__(self, people: SharedDatabase, history: History) -> None:
        self._people, self._history = people, history

    def of(self, viewer: Viewer) -> Profile:
        row = self._people.db.execute("select since, form from profiles where owner = ?", [viewer.owner]).fetchone()
        if row is None:
            return Profile()
        turns = list(islice(self._history.turns(viewer, since=row[0]), TURNS_CONSIDERED))
        answers = [turn.answer for turn in turns if turn.memory.result]
        filters = Counter(chip.label for answer in answers for chip in answer.chips if chip.kind == "filter")
        return Profile(
            kept=True,
            usual=tuple(label for label, times in filters.most_common(MOST_LISTED) if times > 1),
            questions=_commonest(answer.question for answer in answers),
            tools=_commonest(step.text for turn in turns for step in turn.answer.steps if step.state == "action"),
            language=next(iter(_commonest(turn.answer.language for turn in turns)), None),
            form=row[1],
        )

    def keep(self, viewer: Viewer, form: Form | None = None) -> None:
        """Nobody has a profile without signing in, since the next worker would inherit it."""
        if viewer.owner:
            with self._people.transaction() as db:
                db.execute("insert or ignore into profiles values (?, ?, 'any')", [viewer.owner, self._history.clock()])
                db.execute("update profiles set form = coalesce(?, form) where owner = ?", [form, viewer.owner])

    def erase(self, viewer: Viewer) -> None:
        with self._people.transaction() as db:
            db.execute("delete from profiles where owner = ?", [viewer.owner])


def _commonest(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(item for item, _ in Counter(items).most_common(MOST_LISTED))
