"""Backups and packs."""

import zipfile

import pytest

from local_tools.library import archive
from local_tools.library.errors import LibraryError
from tests.local_tools.library.toy import Lines, lines, open_library, write

PASSPHRASE = "蓝色 bicycle 42"


@pytest.fixture(autouse=True)
def small_seals(monkeypatch):
    monkeypatch.setattr(archive, "ARGON_BYTES", 1 << 20)
    monkeypatch.setattr(archive, "CHUNK_BYTES", 256)


def refusal(action, *arguments):
    with pytest.raises(LibraryError) as refused:
        action(*arguments)
    return refused.value.key


def test_a_backup_brings_back_what_people_made_but_no_secret(library, plant, tmp_path):
    write(plant, {"a.txt": "a", "b.txt": "b"})
    write(library.home, {"settings.toml": 'language = "zh"', "secrets.json": "hunter2"})
    library.add([plant])
    library.remove([plant / "b.txt"])
    library.teachings.teach_metric("FPY", "[Good] / [Input]", percent=True)
    library.backup(tmp_path / "backup")
    with zipfile.ZipFile(tmp_path / "backup") as backup:
        assert sorted(backup.namelist()) == ["linehand", "people.db", "settings.toml"]
    with open_library(tmp_path / "new") as new:
        new.teachings.teach_word("replaced", "word")
        aside = new.restore(tmp_path / "backup")
        new.catch_up()
        assert lines(new) == ["a"]
        assert (new.teachings.words(), new.teachings.metrics()) == ({}, {"FPY": ("[Good] / [Input]", True)})
        assert (new.home / "settings.toml").read_text() == 'language = "zh"'
        assert b"replaced" in (aside / "people.db").read_bytes()


def test_restricted_material_wants_a_passphrase(library, plant, tmp_path):
    library.add([plant], restricted=True)
    target = tmp_path / "backup"
    assert refusal(library.backup, target) == "passphrase_needed"
    assert refusal(library.backup, target, "short") == "passphrase_short"
    library.backup(target, "")
    assert zipfile.is_zipfile(target)
    library.backup(target, PASSPHRASE)
    sealed = target.read_bytes()
    assert b"people.db" not in sealed
    assert refusal(library.restore, target) == "is_encrypted"
    assert refusal(library.restore, target, "not the right one") == "wrong_passphrase"
    first_chunk_ends = len(archive.SEALED) + 16 + 24 + 256 + 17
    for spoilt in (sealed[:-1], sealed[:20], sealed[:first_chunk_ends], sealed[:200] + b"xx" + sealed[202:]):
        target.write_bytes(spoilt)
        assert refusal(library.restore, target, PASSPHRASE) == "wrong_passphrase"
    target.write_bytes(sealed)
    library.restrict(plant, False)
    library.restore(target, PASSPHRASE)
    assert library.folders()[0].restricted


def test_an_old_backup_does_not_open_a_folder_restricted_since(library, plant, tmp_path):
    library.add([plant])
    library.backup(tmp_path / "backup")
    library.restrict(plant)
    library.restore(tmp_path / "backup")
    assert library.folders()[0].restricted


def test_what_is_no_backup_changes_nothing(library, tmp_path):
    library.people.db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('library', 'future')")
    library.backup(tmp_path / "newer")
    library.export_pack(tmp_path / "pack")
    write(tmp_path, {"book.xlsx": "rows", "cut": (tmp_path / "newer").read_bytes()[:300]})
    library.teachings.teach_word("kept", "word")
    for name in ("book.xlsx", "cut", "pack"):
        assert refusal(library.restore, tmp_path / name) == "not_a_backup"
    assert refusal(library.restore, tmp_path / "newer") == "newer_version"
    assert refusal(library.restore, tmp_path / "absent") == "cannot_read"
    assert refusal(library.import_pack, tmp_path / "newer") == "not_a_pack"
    assert refusal(library.backup, tmp_path / "book.xlsx") == "would_overwrite"
    assert refusal(library.backup, tmp_path / "absent/backup") == "cannot_write"
    library.teachings.refresh()
    assert library.teachings.words() == {"kept": "word"}


def test_another_station_takes_a_pack_without_reading_or_deepening(library, plant, tmp_path):
    class CannotRead(Lines):
        reader = "no_such_module:read"

    write(plant, {"a.txt": "a", "b.txt": "b", "office/pay.txt": "pay"})
    write(library.home, {"secrets.json": "hunter2"})
    library.add([plant])
    library.restrict(plant / "office")
    library.teachings.teach_word("FPY", "yield")
    library.teachings.teach_word("NG", "scrap")
    pack = tmp_path / "plant.pack"
    assert refusal(library.export_pack, pack) == "passphrase_needed"
    assert library.export_pack(pack, PASSPHRASE) == 3

    with open_library(tmp_path / "station", CannotRead) as station:
        station.teachings.teach_word("ng", "rework")
        added = station.import_pack(pack, PASSPHRASE)
        assert (lines(station), lines(station, supervisor=True)) == (["a", "b"], ["a", "b", "pay"])
        assert station.shelves[0].deepened == 0
        assert station.teachings.words() == {"FPY": "yield", "ng": "rework"}
        assert [file.path.read_text() for file in added] == ["a", "b", "pay"]
        assert not list(station.home.rglob("secrets.json"))

        (plant / "b.txt").unlink()
        library.teachings.forget("fpy")
        library.export_pack(pack, PASSPHRASE)
        station.import_pack(pack, PASSPHRASE)
        assert (lines(station), station.teachings.words()) == (["a"], {"ng": "rework"})
        assert sorted(station.shelves[0].stored) == ["a.txt", "b.txt", "pay.txt"]

        station.remove([station.folders()[0].path])
        assert [path.name for path in (station.home / "packs").rglob("*.txt")] == []


def test_a_pack_is_not_made_without_one_of_its_files(library, plant, tmp_path):
    write(plant, {"a.txt": "a"})
    library.add([plant])
    plant.rename(plant.with_name("away"))
    assert refusal(library.export_pack, tmp_path / "pack") == "cannot_pack"
    assert not (tmp_path / "pack").exists()
