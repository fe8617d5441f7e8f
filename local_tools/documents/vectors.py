"""Passages' vectors. SQLite keeps them; Chroma finds the nearest, and is rebuilt from SQLite whenever it is lost."""

from __future__ import annotations

import json
import logging
import shutil
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from local_tools.documents.schema import id_range

Vector = NDArray[np.float32]
_BATCH = 1000
_JOINED = "FROM passages JOIN passage_vectors USING (gist) WHERE model = ?"
log = logging.getLogger(__name__)


def to_bytes(vector: Vector) -> bytes:
    return vector.astype("<f2").tobytes()


def _from_bytes(blob: bytes) -> Vector:
    return np.frombuffer(blob, "<f2").astype(np.float32)


def stored_vectors(db: Database, model: str, ids: Iterable[int]) -> dict[int, Vector]:
    sql = f"SELECT id, vector {_JOINED} AND id IN (SELECT value FROM json_each(?))"
    return {one: _from_bytes(blob) for one, blob in db.execute(sql, [model, json.dumps([int(one) for one in ids])])}


class Neighbours:
    """Chroma, with a ledger of the files that it holds. Only `sync` writes, and questions never wait for it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._ledger = folder / "ledger.json"
        self._client: Any = None
        self._collection: Any = None
        self._lock = threading.RLock()

    def held(self) -> dict[int, str]:
        """Each file's stamp and model, as of when its vectors went in."""
        try:
            ledger = json.loads(self._ledger.read_text(encoding="utf-8"))
            return {int(file): stamp for file, stamp in ledger.items()}
        except (OSError, ValueError, AttributeError):
            return {}

    def nearest(self, vector: Vector, files: list[int], count: int) -> list[int] | None:
        """Passage ids; None where Chroma turned out to be lost or damaged, and has been cleared away."""
        held = self.held()
        wanted = [file for file in files if file in held]
        if not wanted:
            return [] if held else None
        if not self._lock.acquire(timeout=0.3):
            return []
        try:
            where = None if len(wanted) == len(held) else {"file": {"$in": wanted}}
            found = self._open().query(query_embeddings=[vector], n_results=count, where=where, include=[])["ids"][0]
            if not found:
                raise LookupError("Chroma holds none of what its ledger lists")
            return [int(one) for one in found]
        except BaseException as error:  # a panic in its Rust core is no Exception
            if isinstance(error, KeyboardInterrupt | SystemExit):
                raise
            log.warning("Chroma is damaged and will be rebuilt: %s", error)
            self.clear()
            return None
        finally:
            self._lock.release()

    def sync(self, db: Database, model: str, wanted: Mapping[int, str], stop: threading.Event) -> None:
        """Make Chroma hold the vectors of just these files."""
        try:
            self._sync(db, model, wanted, stop)
        except Exception as error:
            log.warning("Chroma is damaged and is being rebuilt: %s", error)
            self.clear()
            self._sync(db, model, wanted, stop)

    def _sync(self, db: Database, model: str, wanted: Mapping[int, str], stop: threading.Event) -> None:
        held = self.held()
        if not any(wanted.get(file) == stamp for file, stamp in held.items()):
            self.clear()
            held = {}
        for file in [file for file in held | dict(wanted) if held.get(file) != wanted.get(file)]:
            with self._lock:
                self._open().delete(where={"file": file})
                held.pop(file, None)
            rows = db.execute(f"SELECT id, vector {_JOINED} AND id BETWEEN ? AND ?", [model, *id_range(file)])
            while file in wanted and (batch := rows.fetchmany(_BATCH)):
                if stop.is_set():
                    return
                with self._lock:
                    self._open().upsert(
                        ids=[str(one) for one, _ in batch],
                        embeddings=np.stack([_from_bytes(blob) for _, blob in batch]),
                        metadatas=[{"file": file}] * len(batch),
                    )
                held[file] = wanted[file]
            self._ledger.write_text(json.dumps(held), encoding="utf-8")

    def _open(self) -> Any:
        if self._collection is None:
            import chromadb
            from chromadb.config import Settings

            self._folder.mkdir(parents=True, exist_ok=True)
            self._client = chromadb.PersistentClient(self._folder, Settings(anonymized_telemetry=False))
            self._collection = self._client.get_or_create_collection(
                "passages", embedding_function=None, configuration={"hnsw": {"space": "ip", "num_threads": 1}}
            )
        return self._collection

    def clear(self) -> None:
        with self._lock:
            self.close()
            shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            client, self._client, self._collection = self._client, None, None
            if client is not None:
                client.close()


def usual_vector(db: Database, model: str) -> Vector | None:
    """The mean of a sample of the passages' vectors; they are keyed by digest, so the first are as good as any."""
    rows = db.execute("SELECT vector FROM passage_vectors WHERE model = ? ORDER BY gist LIMIT 256", [model]).fetchall()
    return np.mean([_from_bytes(blob) for (blob,) in rows], axis=0) if rows else None
