import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Migrations

from local_tools.library.errors import LibraryError
from tests.local_tools.library.toy import lines, open_library, states, write

ROOT = Path(__file__).parents[3]


def run_and_die(home, code):
    script = f"import os, sys\nfrom pathlib import Path\nfrom tests.local_tools.library.toy import *\n{code}"
    ended = subprocess.run([sys.executable, "-c", script, str(home)], cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 9, ended.stderr


def scribble(path, start):
    data = path.read_bytes()
    path.write_bytes(data[:start] + random.Random(0).randbytes(len(data) - start))


def test_a_kill_in_the_middle_of_storing_keeps_the_old_content(home, plant):
    write(plant, {"a.txt": "old"})
    with open_library(home) as library:
        library.add([plant])
    write(plant, {"a.txt": "new\nlines"})
    run_and_die(
        home, "Lines.settle = lambda s, db: s.stored and os._exit(9)\nopen_library(Path(sys.argv[1])).catch_up()"
    )
    with open_library(home) as library:
        assert lines(library) == ["old"]
        assert library.staleness([library.status()[0].id]) is not None
        library.catch_up()
        assert lines(library) == ["lines", "new"]
        assert list((home / "scratch").iterdir()) == []


def test_a_full_disk_during_an_import_blames_no_file(library, plant):
    write(plant, {"a.txt": "old"})
    library.add([plant])
    write(plant, {"a.txt": "a long line\n" * 5000})
    db = library.content.db
    db.execute("PRAGMA max_page_count = 1")  # no more pages than it has
    with pytest.raises(LibraryError, match="is full"):
        library.catch_up()
    assert (lines(library), states(library)) == (["old"], {"a.txt": "waiting"})
    db.execute("PRAGMA max_page_count = 1000000")
    library.catch_up()
    assert len(lines(library)) == 5000


def test_a_migration_that_is_killed_or_fills_the_disk_leaves_no_trace(home):
    with open_library(home) as library:
        library.teachings.teach_word("FPY", "yield")
    run_and_die(
        home,
        "steps = migrations()\n"
        "steps(name='die')(lambda db: (db.execute('DELETE FROM taught_words'), os._exit(9)))\n"
        "open_library(Path(sys.argv[1])).people.migrate(steps)",
    )
    steps = Migrations("growing")

    @steps()
    def grow(db):
        db.execute("DELETE FROM taught_words")
        db.execute("CREATE TABLE large AS SELECT zeroblob(1000000)")

    with open_library(home) as library:
        library.people.db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(LibraryError, match="is full"):
            library.people.migrate(steps)
        library.teachings.refresh()
        assert library.teachings.words() == {"FPY": "yield"}
        assert not {"lines", "large"} & set(library.people.db.table_names())
        assert len(steps.pending(library.people.db)) == 1


def test_a_killed_backup_leaves_the_last_one(home, tmp_path):
    target = tmp_path / "backup.zip"
    with open_library(home) as library:
        library.backup(target)
    before = target.read_bytes()
    run_and_die(
        home,
        "import zipfile\nzipfile.ZipFile.write = lambda *_: os._exit(9)\n"
        f"open_library(Path(sys.argv[1])).backup(Path({str(target)!r}))",
    )
    assert target.read_bytes() == before
    with open_library(home) as library:
        library.backup(target)
    assert list(tmp_path.glob(".*")) == []


def test_a_backup_to_a_full_disk_leaves_the_last_one(library, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    target = tmp_path / "backup.zip"
    library.backup(target)
    before = target.read_bytes()
    library.teachings.teach_word("FPY", "yield")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LibraryError, match="is full"):
        library.backup(target)
    assert (target.read_bytes(), list(tmp_path.glob(".*"))) == (before, [])


@pytest.mark.parametrize("start", [0, 100, 30_000])
def test_damaged_content_is_rebuilt(home, plant, start):
    write(plant, {"a.txt": "line\n" * 3000})
    with open_library(home) as library:
        library.add([plant])
        path = library.content.path
    scribble(path, start)
    with open_library(home) as library:
        library.add([plant])
        assert len(lines(library)) == 3000
        assert "being rebuilt" in library.notices[0]["en"]
        assert not library.repair()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: scribble(path, 0),
        lambda path: scribble(path, 8192),
        lambda path: path.write_bytes(b""),
        Path.unlink,
    ],
)
def test_peoples_damaged_database_gives_way_to_its_newest_sound_copy(home, damage):
    with open_library(home) as library:
        for word in ("one", "two", "three", "four"):
            library.teachings.teach_word(word, "yield")
    copies = sorted((home / "copies").iterdir())
    assert len(copies) == 3
    scribble(copies[-1], 0)
    os.utime(copies[-2], (1, 1))  # as if the clock had been set back
    damage(home / "people.db")
    damaged = [path.read_bytes() for path in home.glob("people.db")]
    with open_library(home) as library:
        assert set(library.teachings.words()) == {"one", "two", "three"}
        assert "was restored" in library.notices[0]["en"]
    assert [path.read_bytes() for path in home.glob("set-aside/*/people.db")] == damaged


def test_with_no_copy_nothing_restricted_is_exposed(home, plant):
    write(plant, {"a.txt": "a"})
    with open_library(home) as library:
        library.add([plant], restricted=True)
    shutil.rmtree(home / "copies")
    scribble(home / "people.db", 0)
    with open_library(home) as library:
        assert "no sound copy" in library.notices[0]["en"]
        library.catch_up()
        assert lines(library) == []


@pytest.mark.parametrize("database", ["people", "content"])
def test_a_home_from_a_newer_version_is_refused_untouched(home, database):
    with open_library(home) as library:
        path = getattr(library, database).path
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('library', 'from_the_future')")
    before = path.read_bytes()
    with pytest.raises(LibraryError, match="newer Linehand"):
        open_library(home)
    assert path.read_bytes() == before
    assert list(home.rglob("*-wal")) == []
