"""Files that came in a pack, and the readings that another station made of them.

A pack is kept as `packs/NAME/files/...`, with each file's reading under `packs/NAME/read/`.
"""

from __future__ import annotations

import hashlib
import shutil
from pathlib import Path, PurePath

from local_tools.answer import Frozen
from local_tools.library.shelf import Remark

PACKS, FILES, READINGS, SCRATCH, LABEL = "packs", "files", "read", "scratch", "label.json"


class Label(Frozen):
    """What a reading is of."""

    digest: str
    version: str
    remarks: list[Remark]


def reading_folder(name: PurePath) -> PurePath:
    """Where in a pack the reading of the file `name`, also within the pack, belongs."""
    return PurePath(READINGS, hashlib.sha256(name.as_posix().encode()).hexdigest()[:20])


def _reading_of(home: Path, path: Path) -> Path | None:
    if not path.is_relative_to(home / PACKS):
        return None
    pack = home / PACKS / path.relative_to(home / PACKS).parts[0]
    return pack / reading_folder(path.relative_to(pack))


def find_prepared(home: Path, path: Path, digest: str, version: str) -> tuple[Path, list[Remark]] | None:
    """The scratch folder and remarks that came with a file, if they are of these bytes and these readers."""
    folder = _reading_of(home, path)
    if folder is None or not (folder / LABEL).is_file():
        return None
    label = Label.model_validate_json((folder / LABEL).read_bytes())
    return (folder / SCRATCH, label.remarks) if (label.digest, label.version) == (digest, version) else None


def discard_prepared(home: Path, path: Path) -> None:
    """Delete a pack's copy of a file, and its reading. Any other file is left alone."""
    if folder := _reading_of(home, path):
        path.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
