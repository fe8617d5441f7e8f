"""The documents' shelf: passages and their keywords at once, then OCR and vectors behind questions."""

from __future__ import annotations

import base64
import hashlib
import json
import logging
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from sqlite_utils import Database

from local_tools.documents.content import CONTENT_FILE, Content, Identity
from local_tools.documents.schema import MIGRATIONS, id_range
from local_tools.documents.tokens import bulk
from local_tools.documents.wording import say
from local_tools.language.normalise import LANGUAGES
from local_tools.library.shelf import Progress, Remark, StoredFile, Unreadable
from models.errors import ModelUnavailable

if TYPE_CHECKING:
    from local_tools.documents.index import Document, Index
    from local_tools.documents.vectors import Neighbours, Vector
    from local_tools.library.library import Library

PAGED = frozenset({".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp"})
_READER = "local_tools.documents.reading.reader"
_VECTORS_FILE = "document_vectors.json"
_DROP_UNUSED_VECTORS = "DELETE FROM passage_vectors WHERE gist NOT IN (SELECT gist FROM passages WHERE gist NOT NULL)"
log = logging.getLogger(__name__)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


class DocumentStore:
    suffixes = PAGED | {".docx", ".pptx", ".md", ".markdown", ".html", ".htm", ".txt"}
    reader = f"{_READER}:read"
    version = 3

    def __init__(self, library: Library) -> None:
        self._library = library
        library.content.migrate(MIGRATIONS)
        self._indexes: dict[bool, tuple[object, Index]] = {}
        self._neighbours: Neighbours | None = None
        self._syncing = threading.Lock()
        self._rebuilder: threading.Thread | None = None
        self._closed = threading.Event()

    # What questions use

    def index(self, db: Database, *, supervisor: bool = False) -> Index:
        """The documents that this kind of user may see, as `db`'s snapshot has them."""
        import numpy as np

        from local_tools.documents.index import OUTLINE, Document, Index

        joined = "FROM documents JOIN files ON files.id = file WHERE restricted <= ? ORDER BY file"
        state = db.execute(f"SELECT file, documents.stamp, path, restricted {joined}", [supervisor]).fetchall()
        known, index = self._indexes.get(supervisor, (None, None))
        if index is None or known != state:
            rows = db.execute(
                f"SELECT file, path, digest, restricted, documents.stamp, identity, outline {joined}", [supervisor]
            )
            documents: list[Document] = [
                Document(
                    file,
                    Path(path),
                    digest,
                    bool(restricted),
                    stamp,
                    Identity.model_validate_json(identity),
                    np.frombuffer(outline, OUTLINE),
                )
                for file, path, digest, restricted, stamp, identity, outline in rows
            ]
            index = Index(documents)
            self._indexes[supervisor] = state, index
        return index

    def is_empty(self) -> bool:
        return not self._library.content.db.execute("SELECT 1 FROM documents LIMIT 1").fetchone()

    def nearest(self, vector: Vector, files: list[int], count: int) -> list[int]:
        found = self.neighbours.nearest(vector, files, count)
        if found is None and not self._syncing.locked():
            self._rebuilder = threading.Thread(target=self._sync, args=[self._closed], name="chroma", daemon=True)
            self._rebuilder.start()
        return found or []

    @property
    def neighbours(self) -> Neighbours:
        from local_tools.documents.vectors import Neighbours

        self._neighbours = self._neighbours or Neighbours(self._library.derived / "chroma")
        return self._neighbours

    # The shelf

    def store(self, db: Database, file: StoredFile, scratch: Path) -> None:
        if (content := Content.load(scratch)) is None:
            return
        import numpy as np

        from local_tools.documents.index import OUTLINE

        first = id_range(file.id)[0]
        texts = [passage.model_dump_json(exclude_defaults=True) for passage in content.passages]
        gists = [_digest(gist) if (gist := passage.gist) else None for passage in content.passages]
        db.conn.executemany(
            "INSERT INTO passages VALUES (?, ?, ?)", zip(range(first, first + len(texts)), texts, gists, strict=True)
        )
        db.conn.executemany(
            "INSERT INTO passage_words (rowid, label, body, columns, heading, chapter, measures)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (one, words.label, words.body, words.columns, words.heading, words.chapter, words.measures)
                for one, words in enumerate(content.keywords, first)
            ),
        )
        outline = [(one.section, one.page or 0, min(bulk(one.text), 30_000), one.kind) for one in content.passages]
        db.table("documents").insert(
            {
                "file": file.id,
                "stamp": _digest(file.digest + "".join(texts)),
                "identity": content.identity.model_dump_json(),
                "outline": np.array(outline, OUTLINE).tobytes(),
                "awaits_ocr": content.awaits_ocr,
            }
        )
        if (packed := scratch / _VECTORS_FILE).exists():
            rows = ((gist, model, base64.b64decode(vector)) for gist, model, vector in json.loads(packed.read_bytes()))
            db.conn.executemany("INSERT OR IGNORE INTO passage_vectors VALUES (?, ?, ?)", rows)

    def purge(self, db: Database, file_id: int) -> None:
        if db.execute("DELETE FROM documents WHERE file = ?", [file_id]).rowcount:
            db.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", id_range(file_id))
            db.execute("DELETE FROM passage_words WHERE rowid BETWEEN ? AND ?", id_range(file_id))

    def settle(self, db: Database) -> None:
        """Nothing spans files but revisions, which depend on the day of the question."""

    def refresh(self) -> None:
        """`index` looks for changes itself, so that it always agrees with the snapshot that it is read from."""

    def deepen(self, stop: threading.Event, progress: Progress) -> None:
        db = self._library.content.db
        for file, stamp in db.execute("SELECT file, stamp FROM documents WHERE awaits_ocr").fetchall():
            progress(0, 1)
            self._read_scans(file, stamp, stop, progress)
        try:
            model = self._library.models.manifest("embedding").name
            sql = "SELECT file, stamp FROM documents WHERE embedded IS NOT ? ORDER BY length(outline)"
            if waiting := db.execute(sql, [model]).fetchall():
                from local_tools.documents.embedding import embed

                embed(self._library, waiting, model, stop, progress)
        except ModelUnavailable as error:
            log.warning("Documents are searched by keyword alone: %s", error)
        else:
            self._sync(stop)

    def pack(self, file: StoredFile, scratch: Path) -> None:
        if (content := Content.load(scratch)) is None:
            return
        db = self._library.content.db
        if content.awaits_ocr:
            self._library.read(f"{_READER}:read_with_ocr", file.path, scratch)
        sql = "SELECT * FROM passage_vectors WHERE gist IN (SELECT gist FROM passages WHERE id BETWEEN ? AND ?)"
        rows = [
            (gist, model, base64.b64encode(vector).decode())
            for gist, model, vector in db.execute(sql, id_range(file.id))
        ]
        (scratch / _VECTORS_FILE).write_text(json.dumps(rows), encoding="utf-8")

    def scrub(self) -> None:
        self._indexes.clear()
        with self._library.content.transaction() as db:
            db.execute(_DROP_UNUSED_VECTORS)
            db.execute("INSERT INTO passage_words (passage_words) VALUES ('optimize')")
        with self._syncing:
            if not self.neighbours.held().keys() <= self._embedded().keys():
                self.neighbours.clear()  # it only marks what is deleted

    def close(self) -> None:
        self._closed.set()
        if self._rebuilder:
            self._rebuilder.join()
        if self._neighbours:
            self._neighbours.close()

    # The slow work

    def _read_scans(self, file_id: int, stamp: str, stop: threading.Event, progress: Progress) -> None:
        library = self._library
        file = library.file(file_id)
        if library.staleness([file_id]) or not file.path.is_file():
            return  # until its share is back
        with library.scratch() as scratch:
            try:
                remarks = library.read(f"{_READER}:read_with_ocr", file.path, scratch, progress, stop)
            except Unreadable as error:
                if error.reason == "locked":
                    return
                log.warning("OCR failed on %s: %s", file.path, error)
                (scratch / CONTENT_FILE).unlink(missing_ok=True)
                remarks = [Remark(kind="skipped", text={one: say("ocr_failed", one) for one in LANGUAGES})]
            with library.changing() as db:
                unchanged = "UPDATE documents SET awaits_ocr = 0 WHERE file = ? AND stamp = ?"
                if db.execute(unchanged, [file_id, stamp]).rowcount:
                    library.amend_remarks(db, file_id, remarks)
                    if (scratch / CONTENT_FILE).exists():
                        self.purge(db, file_id)
                        self.store(db, file, scratch)

    def _embedded(self) -> dict[int, str]:
        sql = (
            "SELECT file, stamp || ' runs ' || embedded FROM documents WHERE embedded IS NOT NULL AND EXISTS (SELECT 1"
            " FROM passages WHERE id BETWEEN file * :size AND (file + 1) * :size - 1 AND +gist IS NOT NULL)"
        )
        return dict(self._library.content.db.execute(sql, {"size": id_range(1)[0]}).fetchall())

    def _sync(self, stop: threading.Event) -> None:
        with self._syncing:
            wanted = self._embedded()
            if (wanted or (self._library.derived / "chroma").exists()) and wanted != self.neighbours.held():
                model = self._library.models.manifest("embedding").name
                with self._library.content.transaction() as db:
                    if not db.execute("SELECT 1 FROM documents WHERE embedded IS NULL").fetchone():
                        db.execute(_DROP_UNUSED_VECTORS)
                self.neighbours.sync(self._library.content.db, model, wanted, stop)
