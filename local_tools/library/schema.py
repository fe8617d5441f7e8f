"""The library's own tables."""

from __future__ import annotations

import secrets

from sqlite_utils import Database, Migrations

CONTENT = Migrations("library")
PEOPLE = Migrations("library")


@CONTENT()
def create_files(db: Database) -> None:
    db.executescript("""
        CREATE TABLE files (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path TEXT NOT NULL UNIQUE,
            state TEXT NOT NULL DEFAULT 'waiting',
            restricted INTEGER NOT NULL DEFAULT 0,
            digest TEXT,       -- of the content on the shelves; null where there is none
            stamp TEXT,        -- size and times when last looked into
            version TEXT,      -- of the readers at that time
            target TEXT,       -- where it leads, if it is a link
            device TEXT,       -- tells an emptied folder from a share that is not mounted
            reason TEXT,
            detail TEXT NOT NULL DEFAULT '',
            remarks TEXT NOT NULL DEFAULT '[]',
            read_at TEXT,
            unreachable INTEGER NOT NULL DEFAULT 0,
            stale_since TEXT   -- when the content was last known to be the file's, if it may no longer be
        );
        CREATE TABLE sightings (path TEXT PRIMARY KEY, seen_at TEXT, reachable INTEGER NOT NULL);
    """)


@PEOPLE()
def create_places(db: Database) -> None:
    db.table("places").create({"path": str, "rule": str}, pk=("path", "rule"))
    db.table("station").insert({"id": secrets.token_hex(4)}, pk="id")


@PEOPLE()
def create_identities(db: Database) -> None:
    db.execute("CREATE TABLE identities (path TEXT PRIMARY KEY, identity TEXT NOT NULL UNIQUE)")


@PEOPLE()
def create_teachings(db: Database) -> None:
    taught = {"key": str, "taught_by": str, "taught_at": str}
    db.table("taught_words").create({**taught, "word": str, "meaning": str}, pk="key")
    db.table("taught_metrics").create({**taught, "name": str, "formula": str, "percent": int}, pk="key")
    db.executescript("""
        CREATE TABLE open_questions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL,
            kind TEXT NOT NULL,
            question TEXT NOT NULL,
            answer TEXT NOT NULL,
            user TEXT,
            times INTEGER NOT NULL,
            asked_at TEXT NOT NULL,
            UNIQUE (key, kind)
        );
    """)
