"""A library pack: one station's files, readings, vectors and teachings, for others to take in as they are."""

from __future__ import annotations

import hashlib
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Annotated

from pydantic import StringConstraints, ValidationError

from local_tools.answer import Frozen
from local_tools.library import archive, places
from local_tools.library.errors import LibraryError
from local_tools.library.places import Places
from local_tools.library.prepared import FILES, LABEL, PACKS, SCRATCH, Label, find_prepared, reading_folder
from local_tools.library.screening import screen
from local_tools.library.shelf import StoredFile, Unreadable
from local_tools.library.status import ImportProgress, Report
from local_tools.library.teachings import Metric

if TYPE_CHECKING:
    from local_tools.library.library import Library

MANIFEST = "pack.json"
OPEN, RESTRICTED = "open", "restricted"


class Manifest(Frozen):
    station: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{8,32}$")]  # its next pack replaces this one
    words: dict[str, str]
    metrics: dict[str, tuple[str, bool]]


def export_pack(library: Library, target: Path, passphrase: str | None, report: Report) -> int:
    library.catch_up(report)
    library.keeper.deepen(report, library.closing)
    with library.keeper.paused(), library.scratch() as scratch:
        files = [library.file(status.id) for status in library.status() if status.answering]
        archive.check_passphrase(passphrase, restricted=any(file.restricted for file in files))
        teachings, station = library.teachings, library.people.db.execute("SELECT id FROM station").fetchone()[0]
        manifest = Manifest(station=station, words=dict(teachings.words()), metrics=dict(teachings.metrics()))
        try:
            with archive.writing(target, "pack", passphrase, scratch) as pack:
                pack.writestr(MANIFEST, manifest.model_dump_json())
                for done, (file, name) in enumerate(zip(files, _names(library, files), strict=True)):
                    report(ImportProgress(stage="packing", file=file.path.name, done=done, total=len(files)))
                    _pack_file(library, pack, file, name)
        finally:
            library.worker.rest()
    report(ImportProgress(stage="done"))
    return len(files)


def _names(library: Library, files: Sequence[StoredFile]) -> list[PurePath]:
    """Each file's place in the pack. It keeps its folders' names, which may say what it is about."""
    rules = Places.load(library.people.db)
    names = []
    for file in files:
        root = rules.root_of(file.path) or file.path
        top = root.parent if root == file.path else root
        apart = hashlib.sha256(str(top).encode()).hexdigest()[:6]  # two watched folders may share a name
        section = RESTRICTED if file.restricted else OPEN
        names.append(PurePath(FILES, section, apart, top.name.lstrip(".~"), file.path.relative_to(top)))
    return names


def _pack_file(library: Library, pack: zipfile.ZipFile, file: StoredFile, name: PurePath) -> None:
    """Readings are not kept after an import, so the exporting station parses once more, on everyone's behalf."""
    with library.scratch() as folder:
        scratch, version = folder / SCRATCH, library.reader_version
        try:
            if prepared := find_prepared(library.home, file.path, file.digest, version):
                shutil.copytree(prepared[0], scratch)
                remarks = prepared[1]
            else:
                scratch.mkdir()
                remarks = library.read(library.reader_for(file.path) or "", file.path, scratch)
                for shelf in library.shelves:
                    shelf.pack(file, scratch)
            pack.write(file.path, name.as_posix())
            unchanged = screen(file.path) == file.digest
        except (Unreadable, FileNotFoundError):
            unchanged = False
        if not unchanged:
            raise LibraryError("cannot_pack", path=file.path)
        label = Label(digest=file.digest, version=version, remarks=remarks)
        (folder / LABEL).write_text(label.model_dump_json(), encoding="utf-8")
        for path in sorted(folder.rglob("*")):
            pack.write(path, (reading_folder(name) / path.relative_to(folder)).as_posix())


def unpack(library: Library, source: Path, passphrase: str | None) -> Path:
    """Put a pack's files in the home and learn its teachings. Gives the folder to add."""
    with library.scratch() as scratch:
        folder = archive.extract(source, "pack", passphrase, scratch)
        try:
            manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        except (FileNotFoundError, ValidationError) as error:
            raise LibraryError("not_a_pack", path=source) from error
        (folder / FILES).mkdir(exist_ok=True)
        kept = library.home / PACKS / manifest.station
        if (folder / FILES / RESTRICTED).exists():
            with library.people.transaction() as db:
                places.restrict(db, kept / FILES / RESTRICTED, True)
        metrics = {name: Metric(*metric) for name, metric in manifest.metrics.items()}
        library.teachings.adopt(manifest.words, metrics, by=f"pack:{manifest.station}")
        with library.keeper.paused():
            kept.parent.mkdir(exist_ok=True)
            if kept.exists():
                kept.rename(scratch / "replaced")
            folder.rename(kept)
    return kept / FILES
