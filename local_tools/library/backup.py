"""Backing up and restoring what people made: their database and the settings. Secrets are in neither."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from local_tools.library import archive, places
from local_tools.library.atomic import replacing
from local_tools.library.database import is_sound
from local_tools.library.errors import LibraryError
from local_tools.library.home import set_aside
from local_tools.library.places import Places

if TYPE_CHECKING:
    from local_tools.library.library import Library

PEOPLE, SETTINGS = "people.db", "settings.*"


def write_backup(library: Library, target: Path, passphrase: str | None) -> None:
    # The history holds answers that supervisors got from restricted folders.
    archive.check_passphrase(passphrase, restricted=bool(Places.load(library.people.db).restricted))
    with library.scratch() as scratch, archive.writing(target, "backup", passphrase, scratch) as backup:
        library.people.copy_to(scratch / PEOPLE)
        if not is_sound(scratch / PEOPLE):
            raise LibraryError("people_damaged")
        for path in (scratch / PEOPLE, *library.home.glob(SETTINGS)):
            backup.write(path, path.name)


def restore_backup(library: Library, source: Path, passphrase: str | None) -> Path:
    """Gives the folder in which what it replaced is kept."""
    with library.scratch() as scratch:
        folder = archive.extract(source, "backup", passphrase, scratch)
        if not (folder / PEOPLE).is_file() or not is_sound(folder / PEOPLE):
            raise LibraryError("not_a_backup", path=source)
        aside = set_aside(library.home)
        library.people.copy_to(aside / PEOPLE)
        for settings in library.home.glob(SETTINGS):
            shutil.copyfile(settings, aside / settings.name)
        _replace_people(library, folder / PEOPLE)
        for settings in folder.glob(SETTINGS):
            with replacing(library.home / settings.name) as partial:
                shutil.copyfile(settings, partial)
    return aside


def _replace_people(library: Library, source: Path) -> None:
    """A folder restricted since the backup stays so: going back in time must not show it to workers."""
    restricted = Places.load(library.people.db).restricted
    with library.people.replacement(source) as db:
        for path in restricted:
            places.restrict(db, path, True)
