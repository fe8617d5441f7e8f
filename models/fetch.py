"""Downloads the catalogue's models. This is the only part of `models` that uses the network."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from http import HTTPStatus
from pathlib import Path

from httpx2 import HTTPError
from huggingface_hub import HfApi, get_session, hf_hub_url

from models.catalogue import ROLES, Checksum, Entry, catalogue
from models.convert import convert
from models.errors import ModelError
from models.store import Manifest, ModelStore, checksum_of

Progress = Callable[[str, int, int], None]  # a model's name, bytes done, bytes in all
PATIENCE_SECONDS = 30


class Fetcher:
    def __init__(self, store: ModelStore, progress: Progress = lambda *_: None, hub: str | None = None) -> None:
        self._store, self._progress, self._hub = store, progress, hub

    def set_up(self, *, compact: bool = False, missing_only: bool = False) -> Iterator[str | ModelError]:
        """Give each role its standard model, or else its compact one. Yields what was done, and what could not be."""
        tiers = ("compact",) if compact else ("standard", "compact")
        for role in ROLES:
            if missing_only and any(self._store.holds(model.name) for model in self._store.in_use(role)):
                continue
            *better, last = (entry for entry in catalogue().values() if entry.role == role and entry.tier in tiers)
            for entry in (*better, last):
                try:
                    fetched = self.fetch(entry)
                except ModelError as error:
                    yield error if entry is last else f"{error} Taking the compact {role} model, {last.name}, instead."
                else:
                    yield f"{role}: {entry.name} is {'installed' if fetched else 'already installed'}."
                    break

    def fetch(self, entry: Entry) -> bool:
        """Download, check, convert and install a model. False if it was already there and intact."""
        if self._store.holds(entry.name, thorough=True):
            return False
        downloads = self._store.folder / ".downloads" / entry.name
        try:
            entry = entry if entry.files else self._pin(entry)
            self._download_all(entry, downloads)
        except HTTPError as error:
            detail = str(error).strip().partition("\n")[0] or type(error).__name__
            raise ModelError("unreachable", name=entry.name, detail=detail) from error
        origin = f"{entry.repository}@{entry.revision}"
        model = Manifest(
            name=entry.name, role=entry.role, licence=entry.licence, languages=entry.languages, origin=origin
        )
        with self._store.installing(model) as staged:
            convert(entry.convert, downloads, staged)
        shutil.rmtree(downloads)
        return True

    def _pin(self, entry: Entry) -> Entry:
        """The entry at the hub's current revision, with the checksums that the hub states."""
        info = HfApi(self._hub).model_info(entry.repository, files_metadata=True, timeout=PATIENCE_SECONDS, token=False)
        files = {}
        for pattern in entry.patterns:
            file = next((file for file in info.siblings or () if fnmatchcase(file.rfilename.lower(), pattern)), None)
            if file is None or file.size is None or ".." in file.rfilename:
                raise ModelError("unreachable", name=entry.name, detail=f"{entry.repository} has no {pattern}")
            files[file.rfilename] = Checksum(size=file.size, sha256=file.lfs.sha256 if file.lfs else None)
        return entry.model_copy(update={"files": files, "revision": info.sha})

    def _download_all(self, entry: Entry, folder: Path) -> None:
        done, total = 0, sum(file.size for file in entry.files.values())
        for name, expected in entry.files.items():
            url = hf_hub_url(entry.repository, name, revision=entry.revision, endpoint=self._hub)
            for received in _download(url, folder / name, expected.size):
                self._progress(entry.name, done + received, total)
            found = checksum_of(folder / name)
            if found.size < expected.size:
                raise ModelError("unreachable", name=entry.name, detail=f"{name} was cut short")
            if found.size > expected.size or expected.sha256 not in (None, found.sha256):
                (folder / name).unlink()
                raise ModelError("wrong_checksum", name=entry.name, file=name)
            done += expected.size


def _download(url: str, target: Path, size: int) -> Iterator[int]:
    """Carry on from what `target` holds, yielding its length. The hub's own client starts again from nothing."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("ab") as file:
        yield (received := file.tell())
        if received >= size:
            return
        headers = {"Accept-Encoding": "identity", **({"Range": f"bytes={received}-"} if received else {})}
        with get_session().stream("GET", url, headers=headers, timeout=PATIENCE_SECONDS) as response:
            response.raise_for_status()
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                received = file.truncate(0)
            for chunk in response.iter_bytes():
                yield (received := received + file.write(chunk))
                if received > size:
                    return
