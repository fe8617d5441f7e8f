"""The quick parts of packaging. The installers themselves are tried by packaging/checks."""

import importlib
import os
import runpy
from pathlib import Path

import pytest

from desktop_app.settings import Settings, read_preset

PACKAGING = Path(__file__).parents[2] / "packaging"


@pytest.fixture
def builder(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(PACKAGING)
    monkeypatch.setattr("builder.stages.CACHE", tmp_path / "cache")
    return lambda name: importlib.import_module(f"builder.{name}")


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if not k.startswith("LINEHAND")})
    return runpy.run_path(str(PACKAGING / "start/linehand_start.py"))


def our_variables():
    return {name: value for name, value in os.environ.items() if name.startswith("LINEHAND")}


def test_a_stage_is_made_again_only_after_a_change_or_a_failure(builder, tmp_path):
    cached, made, lock = builder("stages").cached, [], tmp_path / "lock"
    lock.write_text("1")
    with pytest.raises(ZeroDivisionError):
        cached("stage", lambda folder: 1 / 0, lock)
    assert cached("stage", made.append, lock) == cached("stage", made.append, lock)
    lock.write_text("2")
    cached("stage", made.append, lock)
    assert len(made) == len(set(made)) == 2


@pytest.mark.parametrize("needed", ["no-such-package", "numpy<1", "llama-cpp-python<0.1"])
def test_a_stale_lock_stops_the_build(builder, monkeypatch, needed):
    locking, stages = builder("locking"), builder("stages")
    monkeypatch.setattr(locking, "project", lambda: {"dependencies": ["NumPy", "absent; sys_platform == 'darwin'"]})
    locking.check_lock(stages.LINUX)
    monkeypatch.setattr(locking, "project", lambda: {"dependencies": [needed]})
    with pytest.raises(stages.BuildError, match=needed):
        locking.check_lock(stages.WINDOWS)


def test_the_installers_keep_every_qt_module_that_the_window_imports(builder, monkeypatch):
    qt = builder("qt")
    qt.check_imports()
    monkeypatch.setitem(qt.KEPT, "modules", ["Core"])
    with pytest.raises(builder("stages").BuildError):
        qt.check_imports()


def test_an_installation_uses_its_own_models_and_preset(start, tmp_path):
    (tmp_path / "preset.toml").touch()
    start["use_station_files"](tmp_path)
    assert our_variables() == {
        "LINEHAND_MODELS": str(tmp_path / "models"),
        "LINEHAND_PRESET": str(tmp_path / "preset.toml"),
    }


def test_where_it_can_have_no_models_the_users_own_are_used(start, tmp_path):
    (tmp_path / "models").touch()
    start["use_station_files"](tmp_path)
    assert our_variables() == {}


def test_a_models_folder_that_was_asked_for_wins(start, tmp_path):
    os.environ["LINEHAND_MODELS"] = "elsewhere"
    start["use_station_files"](tmp_path)
    assert our_variables() == {"LINEHAND_MODELS": "elsewhere"}


def test_the_example_preset_is_valid():
    preset = read_preset(PACKAGING / "preset.example.toml")
    Settings.model_validate(preset.settings)
    assert [folder.restricted for folder in preset.folders] == [False, True]
