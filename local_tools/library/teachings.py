"""Words and metrics that a plant has taught, and the questions that wait for a supervisor."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from datetime import datetime
from types import MappingProxyType
from typing import Literal, NamedTuple

from sqlite_utils import Database

from local_tools.answer import Frozen
from local_tools.language.normalise import fold
from local_tools.library.database import SharedDatabase
from local_tools.library.errors import LibraryError
from local_tools.library.formulas import plain_formula
from local_tools.library.scanning import as_text
from local_tools.library.status import local_time, timestamp

MOST_NAME, MOST_TEXT, MOST_QUESTIONS = 80, 500, 2000
Kind = Literal["unanswered", "wrong"]
_TABLES = ("taught_words", "taught_metrics")
_URGENT_FIRST = "ORDER BY kind = 'wrong' DESC, times DESC, id DESC"


class Metric(NamedTuple):
    formula: str  # arithmetic over [column names]
    percent: bool


class OpenQuestion(Frozen):
    id: int
    kind: Kind
    question: str
    answer: str
    user: str | None
    times: int
    asked_at: datetime


class Teachings:
    """A name is a word or a metric, never both. Case and width do not tell names apart."""

    def __init__(self, people: SharedDatabase, changed: Callable[[], None]) -> None:
        self._people, self._changed = people, changed
        self._lock = threading.Lock()
        self.refresh()

    def refresh(self) -> None:
        with self._lock, self._people.snapshot() as db:
            words = db.execute("SELECT word, meaning FROM taught_words ORDER BY key").fetchall()
            metrics = db.execute("SELECT name, formula, percent FROM taught_metrics ORDER BY key").fetchall()
            self._words = MappingProxyType(dict(words))
            self._metrics = MappingProxyType({name: Metric(text, bool(percent)) for name, text, percent in metrics})

    def words(self) -> Mapping[str, str]:
        """Each word as it was taught, with its meaning. The same object until something is taught or forgotten."""
        return self._words

    def metrics(self) -> Mapping[str, Metric]:
        return self._metrics

    def teach_word(self, word: str, meaning: str, by: str | None = None) -> None:
        with self._people.transaction() as db:
            _learn(db, {word: meaning}, {}, by)
        self._announce()

    def teach_metric(self, name: str, formula: str, percent: bool = False, by: str | None = None) -> None:
        with self._people.transaction() as db:
            _learn(db, {}, {name: Metric(formula, percent)}, by)
        self._announce()

    def adopt(self, words: Mapping[str, str], metrics: Mapping[str, Metric], by: str) -> None:
        """Replace all that `by` taught before with these. What anyone else has taught here stands."""
        with self._people.transaction() as db:
            for table in _TABLES:
                db.execute(f"DELETE FROM {table} WHERE taught_by = ?", [by])
            taken = {key for table in _TABLES for (key,) in db.execute(f"SELECT key FROM {table}")}
            words = {word: meaning for word, meaning in words.items() if _key(word) not in taken}
            _learn(db, words, {name: metric for name, metric in metrics.items() if _key(name) not in taken}, by)
        self._announce()

    def forget(self, name: str) -> bool:
        """Says whether it was known."""
        with self._people.transaction() as db:
            known = _delete(db, name)
        self._announce()
        return known

    def _announce(self) -> None:
        self.refresh()
        self._changed()

    def note_question(
        self, question: str, kind: Kind = "unanswered", answer: str = "", user: str | None = None
    ) -> None:
        """A question asked again is counted. Past the list's limit, unanswered ones asked least make room first."""
        question, answer = as_text(question[:MOST_TEXT]), as_text(answer[:MOST_TEXT])
        with self._people.transaction() as db:
            db.execute(
                "INSERT INTO open_questions (key, kind, question, answer, user, times, asked_at)"
                " VALUES (?, ?, ?, ?, ?, 1, ?) ON CONFLICT (key, kind) DO UPDATE SET times = times + 1,"
                " answer = excluded.answer, user = excluded.user, asked_at = excluded.asked_at",
                [_key(question), kind, question, answer, user, timestamp()],
            )
            db.execute(
                "DELETE FROM open_questions WHERE id IN"
                f" (SELECT id FROM open_questions {_URGENT_FIRST} LIMIT -1 OFFSET ?)",
                [MOST_QUESTIONS],
            )

    def questions(self) -> list[OpenQuestion]:
        """Those reported wrong come first, then those asked most."""
        rows = self._people.db.query(
            f"SELECT id, kind, question, answer, user, times, asked_at FROM open_questions {_URGENT_FIRST}"
        )
        return [OpenQuestion.model_validate(row | {"asked_at": local_time(row["asked_at"])}) for row in rows]

    def dismiss(self, question_id: int) -> bool:
        """Says whether it was on the list."""
        with self._people.transaction() as db:
            return db.execute("DELETE FROM open_questions WHERE id = ?", [question_id]).rowcount > 0


def _learn(db: Database, words: Mapping[str, str], metrics: Mapping[str, Metric], by: str | None) -> None:
    for word, meaning in words.items():
        row = {"word": _tidy(word, MOST_NAME), "meaning": _tidy(meaning, MOST_TEXT)}
        if _key(word) == _key(meaning):
            raise LibraryError("means_itself", name=word)
        _put(db, "taught_words", word, row, by)
    for name, metric in metrics.items():
        row = {"name": _tidy(name, MOST_NAME), "formula": plain_formula(_tidy(metric.formula, MOST_TEXT))}
        _put(db, "taught_metrics", name, {**row, "percent": metric.percent}, by)


def _key(name: str) -> str:
    return fold(name)


def _tidy(text: str, most: int) -> str:
    text = " ".join(text.split())
    if not 0 < len(text) <= most or not text.isprintable():
        raise LibraryError("teaching_length", most=most)
    return text


def _put(db: Database, table: str, name: str, row: Mapping[str, object], by: str | None) -> None:
    _delete(db, name)
    db.table(table).insert({**row, "key": _key(name), "taught_by": by, "taught_at": timestamp()})


def _delete(db: Database, name: str) -> bool:
    return sum(db.execute(f"DELETE FROM {table} WHERE key = ?", [_key(name)]).rowcount for table in _TABLES) > 0
