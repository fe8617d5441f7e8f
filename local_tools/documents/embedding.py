"""Makes the vectors that the documents lack, each distinct text once."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from sqlite_utils import Database

from local_tools.documents.content import Passage
from local_tools.documents.schema import id_range
from local_tools.documents.tokens import bulk
from local_tools.documents.vectors import to_bytes
from local_tools.library.shelf import Progress

if TYPE_CHECKING:
    from local_tools.library.library import Library

_BATCH = 16  # few enough that a question never waits long for the embedder
_LACKING = (
    "FROM passages WHERE gist IS NOT NULL AND id BETWEEN ? AND ? AND NOT EXISTS"
    " (SELECT 1 FROM passage_vectors AS made WHERE made.gist = passages.gist AND model = ?)"
)


def embed(
    library: Library, waiting: list[tuple[int, str]], model: str, stop: threading.Event, progress: Progress
) -> None:
    """`waiting` has each file's id and stamp. Every batch is committed, so that a stop loses nothing."""
    content = library.content
    counts = (
        content.db.execute(f"SELECT count(DISTINCT gist) {_LACKING}", [*id_range(file), model]) for file, _ in waiting
    )
    done, total = 0, sum(count.fetchone()[0] for count in counts)
    progress(done, total or 1)
    for file, stamp in waiting:
        gists = _lacking(content.db, file, model)
        for start in range(0, len(gists), _BATCH):
            if stop.is_set():
                return
            keys, texts = zip(*gists[start : start + _BATCH], strict=True)
            vectors = library.models.embedder().embed(texts)
            with content.transaction() as db:
                made = ((key, model, to_bytes(vector)) for key, vector in zip(keys, vectors, strict=True))
                db.conn.executemany("INSERT OR REPLACE INTO passage_vectors VALUES (?, ?, ?)", made)
            done += len(keys)
            progress(done, total)
        with content.transaction() as db:
            db.execute("UPDATE documents SET embedded = ? WHERE file = ? AND stamp = ?", [model, file, stamp])


def _lacking(db: Database, file: int, model: str) -> list[tuple[str, str]]:
    """Digests and their texts. Texts of one length go together, since a batch costs what its longest does."""
    rows = db.execute(f"SELECT gist, passage {_LACKING} GROUP BY gist", [*id_range(file), model])
    return sorted(((key, Passage.model_validate_json(text).gist) for key, text in rows), key=lambda one: bulk(one[1]))
