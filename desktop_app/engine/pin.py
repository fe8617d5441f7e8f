"""The administrator's PIN: stored hashed, with wrong tries counted across restarts."""

from __future__ import annotations

import hashlib
import hmac
import math
import secrets
import threading
import time
import unicodedata
from collections.abc import Callable

from sqlite_utils import Database, Migrations

from desktop_app.engine.refusals import Refused
from desktop_app.settings import Station
from local_tools.library.database import SharedDatabase

MOST_DOUBLINGS = 8

migrations = Migrations("pin")


@migrations()
def create_pin(db: Database) -> None:
    db.table("pin").create({"salt": bytes, "digest": bytes, "failures": int, "failed_at": float})


class Pin:
    def __init__(self, people: SharedDatabase, clock: Callable[[], float] = time.time) -> None:
        people.migrate(migrations)
        self._people, self.clock = people, clock
        self._trying = threading.Lock()

    @property
    def is_set(self) -> bool:
        return bool(self._people.db.table("pin").count)

    def set(self, pin: str | None) -> None:
        salt = secrets.token_bytes(16)
        with self._people.transaction() as db:
            db.execute("delete from pin")
            if pin:
                db.execute("insert into pin values (?, ?, 0, 0)", [salt, _hashed(pin, salt)])

    def check(self, pin: str, station: Station) -> None:
        """Raises `Refused` unless it is right, or none is set."""
        with self._trying:
            row = self._people.db.execute("select salt, digest, failures, failed_at from pin").fetchone()
            if row is None:
                return
            salt, digest, failures, failed_at = row
            if (over := failures - station.pin_attempts) >= 0:
                self._refuse_within(60 * station.pin_wait_minutes * 2 ** min(over, MOST_DOUBLINGS), failures, failed_at)
            self._count(failures + 1, self.clock())  # first, so that killing the engine gives no free try
            if not hmac.compare_digest(_hashed(pin, salt), digest):
                raise Refused("wrong_pin", "wrong_pin")
            self._count(0, 0)

    def _refuse_within(self, seconds: float, failures: int, failed_at: float) -> None:
        if failed_at > self.clock():  # the clock was set back, so the wait starts over and is no longer
            self._count(failures, failed_at := self.clock())
        if (left := failed_at + seconds - self.clock()) > 0:
            raise Refused("too_many_tries", "too_many_tries", minutes=math.ceil(left / 60))

    def _count(self, failures: int, at: float) -> None:
        with self._people.transaction() as db:
            db.execute("update pin set failures = ?, failed_at = ?", [failures, at])


def _hashed(pin: str, salt: bytes) -> bytes:
    # A Chinese input method may give full-width digits.
    return hashlib.scrypt(unicodedata.normalize("NFKC", pin).encode(), salt=salt, n=2**14, r=8, p=1)
