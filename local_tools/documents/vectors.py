"""Passages' vectors. SQLite keeps them; Chroma finds the nearest, and is rebuilt from SQLite whenever it is lost."""

from __future__ import annotations

import json
import logging
import shutil
import threading
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from local_tools.documents.schema import PLACE_BITS, id_range

Vector = NDArray[np.float32]
# Chroma keeps its vectors in memory, 1.7 kB each, so it is given one for each run of neighbouring passages.
RUN = 8
_BATCH, _FILES_A_STEP = 500, 50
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
        """The passage ids of the nearest runs; None where Chroma was lost or damaged, and has been cleared away."""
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
            return [int(first) + step for first in found for step in range(RUN)]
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
        changed = [file for file in held | dict(wanted) if held.get(file) != wanted.get(file)]
        for start in range(0, len(changed), _FILES_A_STEP):
            files = changed[start : start + _FILES_A_STEP]
            with self._lock:
                self._open().delete(where={"file": {"$in": files}})
            held = {file: stamp for file, stamp in held.items() if file not in files}
            runs = (run for file in files if file in wanted for run in _runs(db, model, file))
            while batch := dict(islice(runs, _BATCH)):
                if stop.is_set():
                    return
                self._add(batch)
                held |= {first >> PLACE_BITS: wanted[first >> PLACE_BITS] for first in batch}
            self._ledger.write_text(json.dumps(held), encoding="utf-8")

    def _add(self, runs: dict[int, Vector]) -> None:
        with self._lock:
            self._open().upsert(
                ids=list(map(str, runs)),
                embeddings=np.stack(list(runs.values())),
                metadatas=[{"file": first >> PLACE_BITS} for first in runs],
            )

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


def _runs(db: Database, model: str, file: int) -> Iterator[tuple[int, Vector]]:
    """Each run's first id, and the direction of its passages' vectors together."""
    rows = db.execute(f"SELECT id, vector {_JOINED} AND id BETWEEN ? AND ? ORDER BY id", [model, *id_range(file)])
    for first, run in groupby(rows, key=lambda row: row[0] - row[0] % RUN):
        total = np.sum([_from_bytes(blob) for _, blob in run], axis=0)
        yield first, total / np.linalg.norm(total)


def usual_vector(db: Database, model: str) -> Vector | None:
    """The mean of a sample of the passages' vectors; they are keyed by digest, so the first are as good as any."""
    rows = db.execute("SELECT vector FROM passage_vectors WHERE model = ? ORDER BY gist LIMIT 256", [model]).fetchall()
    return np.mean([_from_bytes(blob) for (blob,) in rows], axis=0) if rows else None
