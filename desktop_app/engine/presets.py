"""One file of settings and folders that sets up many stations alike."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.settings import read_preset
from local_tools.library import places

if TYPE_CHECKING:
    from desktop_app.engine.engine import Engine

VARIABLE = "LINEHAND_PRESET"
APPLIED = "preset.sha256"


def apply(engine: Engine, path: Path) -> list[Path]:
    """Change the settings and note the folders, which need not be reachable yet. Gives the folders."""
    preset = read_preset(path)
    engine.change_settings(preset.settings)
    folders = [((path.parent / Path(folder.path).expanduser()).resolve(), folder) for folder in preset.folders]
    with engine.library.people.transaction() as db:
        for root, folder in folders:
            places.watch(db, root)
            if folder.restricted:
                places.restrict(db, root, True)
    return [root for root, _ in folders]


def apply_installed(engine: Engine) -> None:
    """Apply the preset that an installer left, once for each edition of it."""
    path, applied = Path(os.environ.get(VARIABLE, "")), engine.library.home / APPLIED
    if not path.is_file():
        return
    digest = hashlib.sha256(path.read_bytes()).hexdigest().encode()
    if not applied.exists() or applied.read_bytes() != digest:
        apply(engine, path)
        engine.assistant.audit.record("admin", None, "done", {"request": "preset", "path": path})
        applied.write_bytes(digest)
