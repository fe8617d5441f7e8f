import sqlite3
from datetime import datetime, timedelta

import pytest

from local_tools.audit import AuditLog


@pytest.fixture
def log(people):
    log = AuditLog(people)
    log.record("question", "Ana", "answered", {"question": "良品率 100%"})
    log.record("call", "Bo", "failed", {"count": 1}, "double")
    return log


@pytest.mark.parametrize("statement", ["delete from audit", "update audit set user = 'Cy'"])
def test_entries_cannot_be_changed(log, people, statement):
    with pytest.raises(sqlite3.IntegrityError, match="only be added to"):
        people.db.execute(statement)
    assert [entry["user"] for entry in log.entries()] == ["Bo", "Ana"]


@pytest.mark.parametrize(
    ("filters", "users"),
    [
        ({"user": "ana"}, ["Ana"]),
        ({"kind": "call", "tool": "double"}, ["Bo"]),
        ({"search": "良品率 100%"}, ["Ana"]),
        ({"search": "' or 1 --"}, []),
        ({"count": 1}, ["Bo"]),
        ({"since": datetime.now() + timedelta(days=1)}, []),
        ({"until": datetime.now() + timedelta(days=1)}, ["Bo", "Ana"]),
    ],
)
def test_filters(log, filters, users):
    assert [entry["user"] for entry in log.entries(**filters)] == users
