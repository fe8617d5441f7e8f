"""What the command line says of a fault, when its engine lives only as long as the command."""

import errno
import os
import time

import pytest

from local_tools.library.errors import LibraryError
from local_tools.library.importer import Importer
from local_tools.library.survey import Survey

QUESTION = "total output for line 1 in June 2026"


def disk_full(*_):
    raise LibraryError("disk_full", path="the home")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("people.db", "was restored"),
        ("content/1/content.db", "being rebuilt"),
        ("settings.toml", "default settings are in use"),
    ],
)
def test_a_recovery_is_told_once_and_logged(command, small_home, name, said):
    (small_home / name).write_bytes(b"\xa5" * 9000)
    asked = command("ask", QUESTION)
    assert ("220" in asked.stdout, asked.stderr.count(said)) == (True, 1)
    assert said in (small_home / "linehand.log").read_text(encoding="utf-8")
    (small_home / "settings.toml").write_text("[", encoding="utf-8")
    assert command("library").stderr.count("default settings are in use") == 1


@pytest.mark.parametrize(("where", "step"), [(Survey, "record"), (Importer, "run")])
def test_on_a_full_disk_what_was_read_answers_with_a_caution(command, tmp_path, monkeypatch, where, step):
    log = tmp_path / "scrap.csv"
    log.write_text("Date,Scrap\n2026-06-01,7\n2026-06-02,30\n", encoding="utf-8")
    command("add", log)
    log.write_text("Date,Scrap\n2026-06-01,7\n2026-06-02,500\n", encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(where, step, disk_full)
        asked = command("ask", "total scrap")
    assert ("37" in asked.stdout, "may be incomplete" in asked.stdout, "is full" in asked.stderr) == (True,) * 3
    assert "507" in command("ask", "total scrap").stdout


def test_a_full_disk_leaves_the_settings_and_an_earlier_export(run, small_home, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    export = tmp_path / "audit.jsonl"
    export.write_text("earlier", encoding="utf-8")
    before = (small_home / "settings.toml").read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert "is full" in run("audit", "--export", export, status=1)
    assert "is full" in run("settings", "set", "limits.steps", "3", status=1)
    assert (export.read_text(encoding="utf-8"), (small_home / "settings.toml").read_bytes()) == ("earlier", before)
    assert list(tmp_path.rglob("*.partial")) == []


def test_a_clock_set_back_is_told(command, monkeypatch):
    assert command("ask", QUESTION).stderr == ""
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() - 400 * 86_400)
    asked = command("ask", QUESTION)
    assert ("220" in asked.stdout, "clock has gone back" in asked.stderr) == (True, True)


def test_someones_own_folder_is_not_taken_for_a_home(run, tmp_path):
    notes = tmp_path / "mine" / "scratch" / "notes.txt"
    notes.parent.mkdir(parents=True)
    notes.write_text("keep", encoding="utf-8")
    assert "not a Linehand home" in run("library", home=tmp_path / "mine", status=1)
    assert list((tmp_path / "mine").rglob("*")) == [notes.parent, notes]
