"""Carries models to a machine that is never online, as a folder that fits a FAT32 stick."""

from __future__ import annotations

import hashlib
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from pathvalidate import is_valid_filename
from pydantic import ValidationError

from models.catalogue import ROLES, Checksum, Record
from models.errors import ModelError
from models.store import NAME, Manifest, ModelStore

INDEX = "pack.json"
PIECE_BYTES = 2 << 30  # FAT32 holds no file of 4 GiB
_CHUNK_BYTES = 1 << 20


class Pack(Record):
    models: tuple[Manifest, ...]
    chosen: tuple[str, ...]


def write_pack(store: ModelStore, folder: Path, names: Sequence[str] = (), piece_bytes: int = PIECE_BYTES) -> Pack:
    """Pack the named models, or else those in use. The index is written last, so half a pack is no pack."""
    in_use = [model for role in ROLES for model in store.in_use(role)]
    models = [store.named(name) for name in dict.fromkeys(names)] or in_use
    if not models:
        raise ModelError("missing", role="chat")
    for model in models:
        store.verify(model, thorough=True)
    _clear(folder)
    for model in models:
        for name in model.files:
            _split(store.path(model) / name, folder / model.name / name, piece_bytes)
    only = [model for model in models if sum(other.role == model.role for other in models) == 1]
    pack = Pack(models=tuple(models), chosen=tuple(model.name for model in models if model in in_use or model in only))
    (folder / INDEX).write_text(pack.model_dump_json(indent=1), encoding="utf-8")
    return pack


def import_pack(store: ModelStore, folder: Path) -> Iterator[str]:
    """Install each model of a pack that is not there already, and use it. Yields what was done."""
    pack = _read_index(folder)
    for model in pack.models:
        present = model in store.installed() and store.holds(model.name, thorough=True)
        if not present:
            with store.installing(model) as staged:
                for name, expected in model.files.items():
                    if _join(folder / model.name / name, staged / name, expected.size) != expected:
                        raise ModelError("damaged_pack", name=model.name, file=name)
        if model.name in pack.chosen:
            store.choose(model.name)
        yield f"{model.role}: {model.name} is {'already installed' if present else 'installed'}."


def _read_index(folder: Path) -> Pack:
    try:
        pack = Pack.model_validate_json((folder / INDEX).read_bytes())
    except (OSError, ValidationError):
        raise ModelError("not_a_pack", path=folder) from None
    # No name may lead out of its model's folder.
    parts = [part for model in pack.models for name in model.files for part in name.split("/")]
    safe = all(is_valid_filename(part) and part.strip(".") for part in parts)
    if not safe or not all(NAME.fullmatch(model.name) and model.files for model in pack.models):
        raise ModelError("not_a_pack", path=folder)
    return pack


def _clear(folder: Path) -> None:
    """An earlier pack is replaced; any other content is left alone."""
    if (folder / INDEX).exists():
        for model in _read_index(folder).models:
            shutil.rmtree(folder / model.name, ignore_errors=True)
        (folder / INDEX).unlink()
    elif any(path.is_file() and not re.fullmatch(r"\.[0-9]{3}", path.suffix) for path in folder.rglob("*")):
        raise ModelError("pack_in_the_way", path=folder)
    folder.mkdir(parents=True, exist_ok=True)


def _piece(path: Path, number: int) -> Path:
    return path.with_name(f"{path.name}.{number:03}")


def _split(source: Path, target: Path, piece_bytes: int) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open("rb") as whole:
        for number in range(1, -(-source.stat().st_size // piece_bytes) + 1):
            with _piece(target, number).open("wb") as piece:
                while chunk := whole.read(min(_CHUNK_BYTES, piece_bytes - piece.tell())):
                    piece.write(chunk)


def _join(source: Path, target: Path, size: int) -> Checksum:
    digest, number = hashlib.sha256(), 1
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as whole:
        while whole.tell() < size and _piece(source, number).is_file():
            with _piece(source, number).open("rb") as piece:
                while whole.tell() <= size and (chunk := piece.read(_CHUNK_BYTES)):
                    digest.update(chunk)
                    whole.write(chunk)
            number += 1
        return Checksum(size=whole.tell(), sha256=digest.hexdigest())
