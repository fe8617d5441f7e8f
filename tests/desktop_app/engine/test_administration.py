import json
import time

import openpyxl
import pytest

from desktop_app.engine.handlers.table import HANDLERS
from desktop_app.protocol import events, requests

QUESTION = "total output for line 1 in June 2026"
SCRAP = "total scrap in June 2026"


def write_scrap(folder, count=7):
    folder.mkdir(exist_ok=True)
    (folder / "audit findings.csv").write_text(f"Date,Scrap\n2026-06-01,{count}\n2026-06-02,30\n", encoding="utf-8")
    return str(folder)


def test_every_request_has_a_handler():
    assert {kind for kind in requests.REQUESTS.values() if not issubclass(kind, requests.Signal)} == HANDLERS.keys()


def test_once_a_pin_is_set_every_administrators_request_needs_it(drive, small_home):
    station = drive()
    station.run(requests.SetPin(new="2468-secret"))
    kinds = [kind for kind in requests.REQUESTS.values() if issubclass(kind, requests.AdminRequest)]
    assert {station.run(kind.model_construct()).reason for kind in [*kinds, requests.Unlock]} == {"locked"}
    assert station.ask(QUESTION).status == "answered"
    assert station.run(requests.Unlock(pin="２４６８-secret")).administrator
    assert station.run(requests.GetLibrary()).files
    assert drive().run(requests.GetLibrary()).reason == "locked"
    station.run(requests.Lock())
    assert station.run(requests.GetLibrary()).reason == "locked"
    assert not any(b"-secret" in file.read_bytes() for file in small_home.rglob("*") if file.is_file())


def test_wrong_pins_bring_a_wait_that_outlasts_a_restart_and_a_clock_set_back(drive):
    with drive({"station.pin_attempts": 2}) as station:
        station.run(requests.SetPin(new="2468"))
        assert [station.run(requests.Unlock(pin="1111")).reason for _ in range(2)] == ["wrong_pin"] * 2
    station = drive()
    assert station.run(requests.Unlock(pin="2468")).reason == "too_many_tries"
    station.engine.pin.clock = lambda: time.time() - 10**8
    assert "5 min" in station.run(requests.Unlock(pin="2468")).text
    station.engine.pin.clock = lambda: time.time() - 10**8 + 301
    assert station.run(requests.Unlock(pin="2468")).administrator


def test_supervisors_folders_stay_out_of_answers_examples_rows_and_history(drive, tmp_path):
    station, worker = drive(), drive()
    folder = write_scrap(tmp_path / "private")
    station.run(requests.Add(paths=[folder]))
    source = worker.ask(SCRAP).sources[0]
    assert len(worker.run(requests.GetRows(call=source.rows)).answer.table.rows) == 2
    station.run(requests.Restrict(path=folder))
    assert worker.run(requests.GetHistory()).answers == ()
    assert worker.ask(SCRAP).status != "answered"
    rows = worker.run(requests.GetRows(call=source.rows))
    assert isinstance(rows, events.Failed) or rows.answer.table is None
    assert not any("scrap" in question.lower() for question in worker.run(requests.GetExamples(count=50)).questions)
    assert station.ask(SCRAP).status != "answered"
    station.run(requests.Unlock())
    assert station.ask(SCRAP).table.rows[0][-1] == 37
    station.run(requests.Lock())
    assert not any(answer.status == "answered" for answer in station.run(requests.GetHistory()).answers)


def test_a_pinned_question_stays_current_and_joins_no_history(drive, tmp_path):
    station = drive()
    adding = station.send(requests.Add(paths=[write_scrap(tmp_path / "scrap")]))
    assert [file.state for file in station.reply(adding).files] == ["ready"]
    assert station.wait_for(events.Progress, id=adding).total == 1
    assert station.run(requests.PinQuestion(question=SCRAP)).answers[0].table.rows[0][-1] == 37
    station.events.clear()
    station.run(requests.Add(paths=[write_scrap(tmp_path / "scrap", 100)]))
    station.wait_for(events.Changed, subject="pinned")
    assert station.run(requests.GetPinned()).answers[0].table.rows[0][-1] == 130
    assert station.run(requests.GetHistory()).answers == ()
    assert station.run(requests.PinQuestion(question=SCRAP, pinned=False)).answers == ()
    station.close()
    write_scrap(tmp_path / "scrap", 1000)
    assert drive().ask(SCRAP).table.rows[0][-1] == 1030  # edited while no engine ran


def test_a_pinned_follow_up_is_asked_as_it_was_pinned(drive):
    station = drive()
    station.ask(QUESTION)
    station.ask("what about line 2")
    [pinned] = station.run(requests.PinQuestion(question="what about line 2")).answers
    answer = station.ask(pinned.question, conversation="another", pinned=True)
    assert (answer.table.rows[0][-1], answer.turn) == (100, 3)
    assert station.ask("what about line 1", conversation="another").table.rows[0][-1] == 220


def test_a_pinned_order_is_never_carried_out(drive):
    station = drive()
    assert station.run(requests.PinQuestion(question="add a note: hello")).answers[0].status == "error"
    assert not any(isinstance(event, events.Approval) for event in station.events)


def test_taught_words_and_corrections_reach_answers(drive):
    station = drive()
    station.run(requests.Teach(name="widgetry", meaning="output"))
    assert station.ask("total widgetry in June 2026").table.rows[0][-1] == 320
    assert station.run(requests.Forget(name="widgetry")).words == {}
    assert station.run(requests.Forget(name="widgetry")).reason == "refused"
    (table,) = station.run(requests.GetCatalogue()).tables
    (table,) = station.run(requests.Correct(table=table.key, column="Output", changes={"unit": "kg"})).tables
    assert "kg" in station.ask(QUESTION).text
    for wrong in ({"table": table.key, "changes": {"colour": 1}}, {"table": "absent", "changes": {"ignored": True}}):
        assert station.run(requests.Correct(**wrong)).reason == "refused"


def test_the_audit_log_is_filtered_and_exported(drive, tmp_path):
    station = drive({"station.sign_in": True})
    station.run(requests.SignIn(name="=Ana"))
    station.ask(QUESTION)
    station.run(requests.Teach(name="widgetry", meaning="output"))
    entries = station.run(requests.GetAudit(user="=Ana", export=str(tmp_path / "log.xlsx"))).entries
    assert [entry.kind for entry in entries] == ["admin", "question", "call"]
    users = openpyxl.load_workbook(tmp_path / "log.xlsx").active["C"][1:]
    assert [(cell.value, cell.data_type) for cell in users] == [("=Ana", "s")] * 3
    station.run(requests.GetAudit(kind="question", export=str(tmp_path / "log.jsonl")))
    assert json.loads((tmp_path / "log.jsonl").read_bytes())["detail"]["question"] == QUESTION


def test_a_restore_brings_back_settings_and_history_and_drops_no_audit_entry(drive, tmp_path):
    station, path = drive({"limits.steps": 4}), str(tmp_path / "backup.zip")
    station.ask(QUESTION)
    station.run(requests.Archive(action="backup", path=path, passphrase="open sesame"))
    station.run(requests.ChangeSettings(values={"limits.steps": 9}))
    station.ask("thanks")
    assert station.run(requests.Archive(action="restore", path=path)).reason == "passphrase"
    assert isinstance(station.run(requests.Archive(action="restore", path=path, passphrase="open sesame")), events.Done)
    assert station.engine.settings.limits.steps == 4
    assert [answer.question for answer in station.run(requests.GetHistory()).answers] == [QUESTION]
    entries = station.run(requests.GetAudit()).entries
    assert [entry.detail["question"] for entry in entries if entry.kind == "question"] == ["thanks", QUESTION]
    assert "sesame" not in str(entries)


def test_a_preset_sets_up_settings_and_folders(drive, tmp_path):
    write_scrap(tmp_path / "office")
    text = '[settings]\nlanguage = "zh"\nlimits.steps = 5\n[[folders]]\npath = "office"\nrestricted = true\n'
    (tmp_path / "preset.toml").write_text(text, encoding="utf-8-sig")
    station = drive()
    state = station.run(requests.ApplyPreset(path=str(tmp_path / "preset.toml")))
    assert events.FolderEntry(path=str(tmp_path / "office"), restricted=True) in state.folders
    assert station.run(requests.GetSettings()).values["limits"]["steps"] == 5
    assert station.run(requests.Forget(name="x")).text.startswith("没有教过")


@pytest.mark.parametrize(("files", "unloaded"), [(1, {"chat", "reranking", "hearing", "speaking"}), (2, set())])
def test_a_large_import_is_given_the_models_room(drive, tmp_path, monkeypatch, no_models, files, unloaded):
    roles = set()
    monkeypatch.setattr(no_models, "unload", roles.add)
    (tmp_path / "many").mkdir()
    (tmp_path / "many" / "picture.bin").write_bytes(b"x")
    drive({"station.large_import_files": files}).run(requests.Add(paths=[str(tmp_path / "many")]))
    assert roles == unloaded


def test_models_are_listed_and_a_missing_one_cannot_be_chosen(drive):
    station = drive()
    listed = station.run(requests.GetModels()).models
    assert {"chat", "embedding"} <= {model.role for model in listed if not model.installed}
    assert station.run(requests.ChooseModel(name=listed[0].name)).reason == "refused"
    assert station.run(requests.AddModel(path=__file__)).reason == "refused"


def test_an_installed_preset_is_applied_once_for_each_edition(drive, tmp_path, monkeypatch):
    preset = tmp_path / "preset.toml"
    monkeypatch.setenv("LINEHAND_PRESET", str(preset))

    def steps_after_start(text):
        preset.write_text(text, encoding="utf-8")
        with drive() as station:
            folders = station.run(requests.GetLibrary()).folders
            assert [folder.reachable for folder in folders if folder.path.endswith("offline")] == [False]
            steps = station.engine.settings.limits.steps
            station.run(requests.ChangeSettings(values={"limits.steps": 2}))
        return steps

    first = 'folders = [{path = "offline"}]\nsettings.limits.steps = 5'
    editions = (first, first, "settings.limits.steps = 6", "not TOML")
    assert [steps_after_start(text) for text in editions] == [5, 2, 6, 2]


@pytest.mark.parametrize(
    "change", [lambda folder: write_scrap(folder, 900), lambda folder: next(folder.glob("*.csv")).unlink()]
)
def test_an_answer_warns_while_a_change_is_seen_but_not_yet_read(drive, tmp_path, change):
    station, folder = drive(), tmp_path / "scrap"
    station.run(requests.Add(paths=[write_scrap(folder)]))
    (folder / "other.bin").touch()
    assert "may be incomplete" not in station.ask(SCRAP).text
    change(folder)
    meanwhile, library = [], station.engine.library
    library.on_change(lambda: meanwhile or meanwhile.append(station.ask(SCRAP, conversation=None)))
    library.catch_up()
    assert "may be incomplete" in meanwhile[0].notes[-1]
