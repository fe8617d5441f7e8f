"""A shelf of text lines, on which the library's machinery can be watched. A file's first line can make it misbehave."""

import os
import time

from local_tools.library.shelf import Remark, Unreadable

MISCHIEF = {
    "!crash": lambda: os._exit(3),
    "!hang": lambda: time.sleep(600),
    "!hog": lambda: (bytearray(b"x") * (400 << 20), time.sleep(600)),
    "!raise": lambda: 1 / 0,
    "!print": lambda: os.write(1, b"noise from a parser\n"),
}


def read(path, scratch, progress):
    text = path.read_text(encoding="utf-8")
    lines = text.splitlines()
    progress(1, 2)
    if lines[0] == "!password":
        raise Unreadable("encrypted")
    MISCHIEF.get(lines[0], int)()
    (scratch / "lines.txt").write_text(text, encoding="utf-8")
    return [Remark(kind="read", text={"en": f"{len(lines)} lines", "pid": str(os.getpid())})]


def migrations():
    from sqlite_utils import Migrations

    steps = Migrations("toy")

    @steps()
    def create_lines(db):
        db.execute("CREATE TABLE lines (file INTEGER, text TEXT, restricted INTEGER, deep INTEGER)")
        db.execute("CREATE INDEX lines_by_file ON lines (file)")

    return steps


class Lines:
    suffixes = (".txt", ".xlsx", ".pdf")
    reader = "tests.local_tools.library.toy:read"
    version = 1

    def __init__(self, library):
        self.content = library.content
        self.content.migrate(migrations())
        self.stored, self.settled, self.deepened, self.scrubbed = [], 0, 0, 0

    def store(self, db, file, scratch):
        self.stored.append(file.path.name)
        deep = (scratch / "deep").exists()
        for line in (scratch / "lines.txt").read_text(encoding="utf-8").splitlines():
            if line == "!unstorable":
                raise ValueError(line)
            db.execute("INSERT INTO lines VALUES (?, ?, ?, ?)", [file.id, line, file.restricted, deep])

    def purge(self, db, file_id):
        db.execute("DELETE FROM lines WHERE file = ?", [file_id])

    def settle(self, db):
        self.settled += 1
        if db.execute("SELECT 1 FROM lines WHERE text = '!unsettling'").fetchone():
            raise ValueError

    def refresh(self):
        pass

    def deepen(self, stop, progress):
        with self.content.transaction() as db:
            self.deepened += db.execute("UPDATE lines SET deep = 1 WHERE NOT deep").rowcount

    def pack(self, file, scratch):
        (scratch / "deep").touch()

    def scrub(self):
        self.scrubbed += 1

    def close(self):
        pass


def open_library(home, shelf=Lines, **options):
    from local_tools.library.library import Library

    return Library(home, None, shelves=lambda library: [shelf(library)], **options)


def lines(library, supervisor=False):
    rows = library.content.db.execute("SELECT text FROM lines WHERE restricted <= ? ORDER BY text", [supervisor])
    return [text for (text,) in rows.fetchall()]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def states(library):
    return {file.path.name: file.reason or file.state for file in library.status()}


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
