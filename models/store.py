"""The models on this machine: a folder each, with a manifest of its files' checksums."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, ValidationError

from models.catalogue import Checksum, Record, Role, catalogue
from models.errors import ModelError, ModelUnavailable

MANIFEST = "linehand-model.json"
NAME = re.compile(r"\w(?:[\w.-]{0,62}\w)?")


class Manifest(Record):
    name: str
    role: Role
    licence: str
    languages: tuple[str, ...]
    origin: str
    files: dict[str, Checksum] = Field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        """Changes whenever the model's content does."""
        return hashlib.sha256(" ".join(str(file.sha256) for file in self.files.values()).encode()).hexdigest()


def default_folder() -> Path:
    return Path(os.environ.get("LINEHAND_MODELS") or user_data_path("linehand", appauthor=False) / "models")


def checksum_of(path: Path) -> Checksum:
    with path.open("rb") as file:
        return Checksum(size=path.stat().st_size, sha256=hashlib.file_digest(file, "sha256").hexdigest())


class ModelStore:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or default_folder()

    def path(self, model: Manifest) -> Path:
        return self.folder / model.name

    def installed(self, role: Role | None = None) -> list[Manifest]:
        """The catalogue's models in its order, then those that were added."""
        found = []
        for file in sorted(self.folder.glob(f"*/{MANIFEST}")):
            with suppress(OSError, ValidationError):
                model = Manifest.model_validate_json(file.read_bytes())
                if model.name == file.parent.name and role in (None, model.role):
                    found.append(model)
        order = {name: place for place, name in enumerate(catalogue())}
        return sorted(found, key=lambda model: order.get(model.name, len(order)))

    def named(self, name: str) -> Manifest:
        for model in self.installed():
            if model.name == name:
                return model
        raise ModelUnavailable("not_installed", name=name)

    def in_use(self, role: Role) -> list[Manifest]:
        """The chosen model, else the best installed. Every voice is in use, since each has its language."""
        choice = None
        with suppress(OSError):
            choice = self._choice_file(role).read_text(encoding="utf-8", errors="replace").strip()
        models = sorted(self.installed(role), key=lambda model: model.name != choice)
        return models if role == "speaking" else models[:1]

    def choose(self, name: str) -> Manifest:
        model = self.named(name)
        self.verify(model)
        self._choice_file(model.role).write_text(name, encoding="utf-8")
        return model

    def verify(self, model: Manifest, *, thorough: bool = False) -> None:
        """Check every size, and the checksum of each file written since installing, or of all if `thorough`."""
        for name, expected in model.files.items():
            file = self.path(model) / name
            try:
                status, installed = file.stat(), (self.path(model) / MANIFEST).stat()
                suspect = thorough or status.st_mtime_ns > installed.st_mtime_ns
                intact = status.st_size == expected.size and (not suspect or checksum_of(file) == expected)
            except OSError:
                intact = False
            if not intact:
                raise ModelUnavailable("damaged", role=model.role, name=model.name, detail=name)

    def holds(self, name: str, *, thorough: bool = False) -> bool:
        try:
            self.verify(self.named(name), thorough=thorough)
        except ModelUnavailable:
            return False
        return True

    @contextmanager
    def installing(self, model: Manifest) -> Iterator[Path]:
        """An empty folder to fill. It replaces the model of that name once complete, and not before."""
        if not NAME.fullmatch(model.name):
            raise ModelError("bad_name", name=model.name)
        staged, target = self.folder / ".staged" / model.name, self.path(model)
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir(parents=True)
        try:
            yield staged
            # A folder that was copied in keeps its permissions, which may shut other users out.
            for folder in filter(Path.is_dir, (staged, *staged.rglob("*"))):
                shutil.copymode(self.folder, folder)
            paths = sorted(path for path in staged.rglob("*") if path.is_file())
            files = {path.relative_to(staged).as_posix(): checksum_of(path) for path in paths}
            manifest = model.model_copy(update={"files": files})
            (staged / MANIFEST).write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
            if target.exists():
                shutil.rmtree(target)
            staged.rename(target)
        finally:
            shutil.rmtree(staged, ignore_errors=True)

    def _choice_file(self, role: Role) -> Path:
        return self.folder / f"chosen-{role}.txt"
