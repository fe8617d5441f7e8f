import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date

import pytest

from desktop_app.doctor import native, rehearsal, station
from desktop_app.doctor.finding import Verdict, problem
from desktop_app.doctor.support import support_text
from desktop_app.protocol.events import Answered
from desktop_app.sample import sample_questions
from local_tools.answer import ResultTable, Source, Status
from local_tools.limits import Limits
from models.loader import Models
from models.store import Manifest, ModelStore


def doctor(home, *arguments, **environment):
    command = [sys.executable, "-m", "desktop_app", "--home", str(home), "doctor", *arguments]
    env = os.environ | {"PYTHONUTF8": "1"} | environment
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, check=False)


@pytest.mark.timeout(600)
def test_a_sound_station_passes_and_its_home_is_untouched(tmp_path):
    home = tmp_path / "王师傅"
    home.mkdir()
    (home / "settings.toml").write_text("[limits]\nquestion_seconds = 120\ntool_seconds = 120\npython_seconds = 60\n")
    ended = doctor(home, "--language", "en", "--support", str(tmp_path / "support.txt"))
    assert ended.returncode == 0, ended.stdout + ended.stderr
    for subject in ("Table questions (dispatcher)", "Manual questions", "(model planner)", "Spoken question"):
        assert subject in ended.stdout
    assert [path.name for path in home.iterdir()] == ["settings.toml"]
    assert "llama_cpp_python" in (tmp_path / "support.txt").read_text(encoding="utf-8")


def test_without_models_it_fails_in_the_stations_language(tmp_path):
    (tmp_path / "settings.toml").write_text('language = "zh"')
    ended = doctor(tmp_path, LINEHAND_MODELS=str(tmp_path / "none"))
    assert ended.returncode == 1
    assert "[故障] 模型" in ended.stdout
    assert "未能试运行" in ended.stdout


def test_its_own_process_loads_nothing_that_an_old_processor_would_crash_on():
    code = "import sys, desktop_app.cli.doctor, desktop_app.doctor.checkup; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("code", "seconds", "said"),
    [("import os; os.abort()", 60, "failed with status"), ("import time; time.sleep(60)", 0.2, "no result")],
)
def test_a_library_that_crashes_or_hangs_is_a_problem(tmp_path, monkeypatch, code, seconds, said):
    monkeypatch.setattr(native, "PROBE", (sys.executable, "-c", code))
    finding = native.probe("chat", tmp_path, seconds)
    assert finding.verdict is Verdict.PROBLEM
    assert said in finding.text("en")


def test_an_engine_that_dies_is_a_problem(tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal.launch, "serve_command", lambda home: [sys.executable, "-c", "exit('no memory')"])
    [finding] = rehearsal.rehearse(tmp_path, Limits(), 60)
    assert finding.verdict is Verdict.PROBLEM
    assert "no memory" in finding.text("zh")


@pytest.mark.parametrize(
    ("error", "route", "verdict"), [(0, "dispatcher", "ok"), (1, "dispatcher", "problem"), (0, "model", "problem")]
)
def test_an_answer_must_be_right_and_by_the_planner_under_test(error, route, verdict):
    question = sample_questions(date(2026, 7, 15))[0]
    table = ResultTable(columns=("built",), rows=((question.rows[0][0] + error,),))
    answer = Answered(status=Status.ANSWERED, text="", table=table, sources=(Source(file=question.file),), route=route)
    assert next(rehearsal.marks("tables", [rehearsal.Attempt(question, answer, 0.1)], "dispatcher")).verdict == verdict


def test_a_damaged_database_is_named(tmp_path):
    with closing(sqlite3.connect(tmp_path / "people.db")) as db:
        db.execute("create table t (x)")
    assert station.databases(tmp_path).verdict is Verdict.OK
    (tmp_path / "content/1").mkdir(parents=True)
    (tmp_path / "content/1/content.db").write_bytes(b"not a database" * 500)
    assert "damaged: content.db" in station.databases(tmp_path).text("en")


def test_a_model_changed_in_place_is_found(tmp_path):
    store, model = ModelStore(tmp_path), Manifest(name="tiny", role="chat", licence="", languages=("en",), origin="")
    with store.installing(model) as folder:
        (folder / "model.gguf").write_bytes(b"good")
    (tmp_path / "tiny/model.gguf").write_bytes(b"evil")
    os.utime(tmp_path / "tiny/model.gguf", (0, 0))
    [found] = [finding for finding in station.model_files(Models(tmp_path)) if "tiny" in finding.text("en")]
    assert found.verdict is Verdict.PROBLEM


@pytest.mark.parametrize("text", ["not toml", "[settings]\nlanguage = 'fr'", "[settings.limits]\nstepz = 1"])
def test_a_bad_preset_is_a_problem(tmp_path, monkeypatch, text):
    (tmp_path / "preset.toml").write_text(text)
    monkeypatch.setenv("LINEHAND_PRESET", str(tmp_path / "preset.toml"))
    assert station.configuration(tmp_path)[0].verdict is Verdict.PROBLEM


def test_a_home_that_cannot_be_made_is_a_problem(tmp_path):
    (tmp_path / "file").touch()
    assert station.disk(tmp_path / "file/home").verdict is Verdict.PROBLEM
    assert station.disk(tmp_path / "not/yet").phrase != "unwritable"


def test_the_support_file_takes_nothing_of_the_plant(tmp_path):
    (tmp_path / "linehand.log").write_text(
        "2026-07-15 INFO [STATE_1] input: 'price of secret alloy'\n"
        '  File "/home/secret/desktop_app/launch.py", line 7, in secret\n'
        '  File "/srv/models/secret_plugin.py", line 9, in run\n'
        "KeyError: 'secret'\n"
    )
    findings = [
        problem("disk", "unwritable", "secret folder"),
        problem("chat", "probe_failed", status=1, why=r"OSError: C:\Users\a secret\model.gguf"),
        problem("chat", "probe_failed", status=1, why="No such file: '/home/a secret/model.gguf'"),
        problem("chat", "probe_failed", status=1, why=r"Cannot reach \\secret\share"),
    ]
    text = support_text(findings, tmp_path)
    assert "desktop_app/launch.py:7 x1" in text
    assert "OSError: <path>" in text
    assert "secret" not in text.partition("# Packages")[0]
