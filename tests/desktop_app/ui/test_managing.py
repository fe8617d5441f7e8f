import pytest
from openpyxl import load_workbook
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton
from sqlite_utils import Database

from desktop_app import settings
from desktop_app.protocol import requests
from desktop_app.ui.adding import DropZone
from desktop_app.ui.conversation import Turn
from desktop_app.ui.look.theme import colour
from local_tools.answer import Status
from models.store import Manifest, ModelStore
from tests.desktop_app.driving import configure
from tests.desktop_app.ui import specimens
from tests.desktop_app.ui.hands import PIN, call, until

PLUGIN = '''
from local_tools.answer import Answer, Status
from local_tools.context import ToolContext
from local_tools.registry import Effect, tool

@tool(effect=Effect.REMOTE_WRITE)
def order_part(ctx: ToolContext, part: str) -> Answer:
    """Order a part."""
    return Answer(status=Status.ANSWERED, text=f"Ordered {part}")
'''


@pytest.fixture
def folder(tmp_path, engine):
    made = tmp_path / "glaze shop"
    made.mkdir()
    (made / "glaze stock.csv").write_text("Glaze,Tubs\nCeladon,17\nTenmoku,4\nShino,9\n")
    yield made
    call(engine, requests.Remove(paths=(str(made),)))


def drop(zone, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    details = QPoint(5, 5), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    QApplication.sendEvent(zone, QDragEnterEvent(*details))
    QApplication.sendEvent(zone, dropped := QDropEvent(*details))
    return dropped.dropAction()


def test_a_pin_is_set_then_asked_for_and_leaving_locks_again(hands):
    hands.manage("Files")
    hands.tap("Set a PIN")
    hands.fill("New PIN", PIN)
    hands.fill("The same again", "2469")
    hands.tap("Save")
    hands.sees("The two do not match.")
    hands.fill("The same again", PIN)
    hands.tap("Save")
    until(lambda: not hands.stage.sheets)
    hands.tap("Back")
    until(lambda: not hands.station.is_unlocked)
    hands.tap("Manage")
    hands.type("1111")
    hands.press(Qt.Key.Key_Return)
    hands.sees("That PIN is wrong.")
    assert len(hands.stage.pages) == 1
    for key in (*PIN, "9", "Erase", "OK"):
        hands.tap(key)
    hands.find(QPushButton, "Audit log")


def test_a_picked_folder_shows_each_files_outcome_and_can_be_removed(hands, folder):
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 and nothing more")
    hands.manage("Files")
    hands.tap("Add a folder")
    hands.pick(folder)
    hands.tap("Add")
    hands.sees("Files ready: 1. Not read: 1.")
    until(lambda: hands.row_with("glaze stock.csv")[1] == "Ready")
    until(lambda: hands.cells()[0][:2] == ["torn.pdf", "Not read"] and hands.cells()[0][2])
    hands.fill("Find a file", "GLAZE STOCK")
    assert len(hands.cells()) == 1
    hands.tap("glaze shop")
    hands.tap("Remove")
    hands.tap("Remove")
    until(lambda: not hands.cells())
    assert (folder / "glaze stock.csv").exists()


def test_a_dropped_folder_for_supervisors_is_kept_from_workers(hands, folder):
    question = "How many tubs of Celadon?"
    hands.manage("Files")
    assert drop(hands.all(DropZone)[0], folder) == Qt.DropAction.CopyAction
    hands.tap("Supervisors only")
    hands.tap("Add")
    hands.sees("Files ready: 1.")
    hands.tap("Ask as a supervisor")
    assert hands.ask(question).figure.startswith("17")
    hands.tap("Lock")
    until(lambda: not hands.window.conversation.turns)
    hands.settle()
    assert "Celadon" not in hands.text()
    assert hands.ask(question).status is not Status.ANSWERED


def test_a_columns_correction_changes_answers(hands, folder):
    call(hands.engine, requests.Add(paths=(str(folder),)))
    hands.manage("Tables")
    hands.tap_row("glaze stock")
    hands.tap_row("Tubs")
    hands.fill("Unit", "kg")
    hands.fill("Other names for it, with commas between", "pails，桶")
    hands.tap("Save")
    until(lambda: not hands.stage.sheets and hands.row_with("Tubs")[2] == "kg")
    hands.tap("Ask as a supervisor")
    assert hands.ask("pails of Celadon").figure == "17 kg"
    hands.manage("Tables")
    hands.tap_row("glaze stock")
    hands.tap("Correct this table")
    hands.tap("Answer from this table")
    hands.tap("Save")
    hands.tap("All tables")
    until(lambda: hands.row_with("glaze stock")[2] == "Not used")


def test_files_that_disagree_are_settled_and_a_withheld_column_is_released(new_engine, open_on, tmp_path):
    specimens.write_troubled_files(tmp_path / "plant")
    call(new_engine, requests.Add(paths=(str(tmp_path / "plant"),)))
    hands = open_on(new_engine)
    hands.manage("Tables")
    hands.tap_row("Needs a decision")
    hands.tap("Correct this table")
    hands.tap("Use firings final.csv")
    until(lambda: not hands.stage.sheets)
    hands.tap("All tables")
    hands.tap_row("staff")
    hands.tap_row("Withheld")
    hands.tap("Let workers ask about it")
    hands.tap("Save")
    hands.row_with("15000")
    hands.tap("Ask as a supervisor")
    assert hands.ask("total firings of K7").figure == "35"


def test_a_preset_is_applied_and_a_pack_carries_the_library_to_another_station(new_engine, open_on, tmp_path):
    (tmp_path / "plant").mkdir()
    (tmp_path / "plant" / "stock.csv").write_text("Glaze,Tubs\nCeladon,17\nTenmoku,4\n")
    (tmp_path / "line.toml").write_text('[[folders]]\npath = "plant"\n')
    hands = open_on(new_engine)
    hands.manage("Backup")
    hands.tap("Apply a preset")
    hands.pick(tmp_path / "line.toml")
    hands.sees("The preset is applied.")
    hands.tap("Export a pack")
    hands.pick(tmp_path / "line.pack")
    hands.tap("Save")
    hands.sees("Saved as")
    new_engine.move_to(configure(tmp_path / "other"))
    hands.sees("Welcome to Linehand")
    hands.manage("Backup")
    hands.tap("Import a pack")
    hands.pick(tmp_path / "line.pack")
    until(lambda: hands.station.session.files and not new_engine.is_busy)
    hands.tap("Ask as a supervisor")
    assert hands.ask("How many tubs of Celadon?").figure == "17"


def test_words_and_metrics_are_taught_and_forgotten(hands):
    hands.manage("Words")
    hands.tap("Define a metric")
    hands.fill("The metric's name", "wobble index")
    hands.fill("Formula", "[Rejected] / ")
    hands.tap("Save")
    until(lambda: hands.stage.sheets[-1].problem.isVisible())
    hands.find(QLineEdit, "Formula").clear()
    column = "Choose a column", "Wheel building log"
    for key in (*column, "Wheels rejected", "÷", *column, "Wheels built"):
        hands.tap(key)
    assert hands.find(QLineEdit, "Formula").text() == "[Wheels rejected]/[Wheels built]"
    hands.tap("Show it as a percentage")
    hands.tap("Save")
    until(lambda: not hands.stage.sheets)
    hands.tap("Teach a word")
    hands.fill("The word that workers use", "tacos")
    hands.fill("What it means, in the files' own words", "Wheels rejected")
    hands.press(Qt.Key.Key_Return)
    until(lambda: not hands.stage.sheets)
    hands.tap("Ask as a supervisor")
    assert hands.ask("wobble index of Cell 1 last month").figure.endswith("%")
    assert hands.ask("tacos in Cell 1 last month").status is Status.ANSWERED
    hands.manage("Words")
    hands.tap_row("tacos")
    hands.tap("Forget")
    until(lambda: not hands.stage.sheets and all("tacos" not in row for row in hands.cells()))


def test_a_plug_in_is_turned_on_and_its_action_needs_the_pin(hands):
    plugins = hands.engine.home / "plugins"
    plugins.mkdir(exist_ok=True)
    (plugins / "orders.py").write_text(PLUGIN)
    hands.manage("Tools")
    hands.tap("order")
    hands.tap("Turn on")
    until(lambda: any(t.enabled for t in call(hands.engine, requests.GetTools()).tools if t.name == "order_part"))
    hands.station.take_session(call(hands.engine, requests.SetPin(new=PIN)))
    hands.tap("Back")
    until(lambda: not hands.station.is_unlocked)
    answers, waiting = [], []
    order = requests.CallTool(call={"tool": "order_part", "arguments": {"part": "rim tape"}})
    hands.engine.send(order, hands.window, answers.append, each=waiting.append)
    until(lambda: any(event.event == "approval" for event in waiting))
    hands.tap("Manage")
    hands.type(PIN)
    hands.press(Qt.Key.Key_Return)
    until(lambda: hands.find(QPushButton, "Tools").text() == "Tools (1)")
    hands.tap("Tools")
    hands.sees("Only an administrator can approve this.")
    hands.tap("Approve")
    assert until(lambda: answers)[0].text == "Ordered rim tape"
    hands.tap("Back")
    until(lambda: not hands.station.is_unlocked)
    conversation = hands.window.conversation
    conversation._send(turn := Turn("order rim tape"), order)
    conversation._add(turn)
    hands.tap("Approve")
    hands.sees("Administrator's PIN")
    for key in (*PIN, "OK"):
        hands.tap(key)
    assert hands.answer().text == "Ordered rim tape" and not hands.station.is_unlocked
    (plugins / "orders.py").unlink()


def test_a_database_is_connected_and_disconnected(hands, tmp_path):
    Database(tmp_path / "moulds.db").table("moulds").insert_all([{"mould": "M1", "shots": 70}])
    hands.manage("Connections")
    hands.tap("Connect a database")
    hands.fill("Address", f"sqlite:///{tmp_path / 'moulds.db'}")
    hands.fill("Tables, with commas", "*")
    hands.tap("Connect")
    until(lambda: not hands.stage.sheets, hands.text)
    hands.tap_row("moulds.db")
    hands.sees("What it offers")
    hands.tap("Disconnect")
    hands.tap("Disconnect")
    until(lambda: not hands.cells())


def test_models_are_listed_and_a_bad_one_is_refused(hands, tmp_path):
    (tmp_path / "bad.gguf").write_text("not a model")
    hands.manage("Models")
    hands.sees("In use")
    before = call(hands.engine, requests.GetModels()).models
    assert {model.name for model in before} <= {button.accessibleName() for button in hands.all(QPushButton)}
    hands.tap("Add a model")
    hands.tap("A GGUF file")
    hands.pick(tmp_path / "bad.gguf")
    hands.sees("bad.gguf")
    assert call(hands.engine, requests.GetModels()).models == before


def test_an_installed_model_is_chosen_by_a_tap_and_another_says_how_to_get_it(new_engine, open_on):
    store = ModelStore()
    for name in ("alto", "bass"):
        model = Manifest(name=name, role="hearing", licence="MIT", languages=("en",), origin=name)
        with store.installing(model) as staged:
            (staged / "model.bin").write_text(name)
    hands = open_on(new_engine)
    hands.manage("Models")
    for name in ("bass", "alto"):
        hands.tap(name)
        until(lambda name=name: [m.name for m in call(new_engine, requests.GetModels()).models if m.chosen] == [name])
    hands.tap("whisper-small")
    hands.sees("linehand models fetch whisper-small")


def test_the_audit_log_is_searched_and_exported(hands, tmp_path):
    hands.ask("How many wheels passed yesterday?")
    hands.manage("Audit log")
    hands.row_with("Query the tables")
    hands.tap_row("Unlock")
    hands.tap("Technical details")
    hands.sees("request: unlock")
    hands.tap("Close")
    hands.tap("Question")
    hands.fill("Search the log", "passed yesterday")
    until(lambda: hands.cells() and all("passed yesterday" in row[-1] for row in hands.cells()))
    hands.tap("Export")
    hands.pick(tmp_path / "log.xlsx")
    hands.sees("Saved as")
    assert load_workbook(tmp_path / "log.xlsx").active.max_row == len(hands.cells()) + 1


def test_a_backup_with_a_passphrase_is_made_and_restored(new_engine, open_on, tmp_path):
    hands = open_on(new_engine)
    call(new_engine, requests.Teach(name="tacos", meaning="Rejected"))
    hands.manage("Backup")
    hands.tap("Make a backup")
    hands.pick(tmp_path / "kept.backup")
    hands.fill("Passphrase", "open sesame")
    hands.fill("The same again", "open sesame")
    hands.tap("Save")
    hands.sees("Saved as")
    call(new_engine, requests.Forget(name="tacos"))
    hands.tap("Restore a backup")
    hands.pick(tmp_path / "kept.backup")
    hands.tap("Restore")
    hands.fill("Passphrase", "open sesame")
    hands.tap("Open")
    hands.sees("Restored.")
    hands.tap("Words")
    hands.row_with("tacos")


def test_settings_of_each_kind_are_changed_and_a_bad_value_is_refused(hands):
    hands.manage("Settings")
    hands.tap("Colours")
    hands.tap("Dark")
    until(lambda: colour("ground").lightness() < 50)
    assert hands.window.grab().toImage().pixelColor(2, 2).lightness() < 50
    hands.tap("Station")
    hands.tap("Days that history is kept")
    hands.type("0")
    hands.tap("Save")
    until(lambda: hands.stage.sheets[-1].problem.isVisible())
    hands.fill("Value", "３０")
    hands.tap("Save")
    until(lambda: not hands.stage.sheets)
    hands.tap("Voice")
    hands.tap("Talk key or foot switch")
    hands.press(Qt.Key.Key_F4)
    hands.tap("Save")
    until(lambda: not hands.stage.sheets)
    hands.tap("Calendar")
    hands.tap("Shifts")
    for name, text in (("Name", "夜班"), ("Starts", "20：00"), ("Ends", "8:00")):
        hands.fill(name, text)
    hands.tap("Save")
    until(lambda: not hands.stage.sheets)
    saved = settings.load(hands.engine.home)
    assert (saved.station.history_days, saved.voice.talk_key) == (30, "F4")
    assert [(shift.name, shift.start.hour, shift.end.hour) for shift in saved.calendar.shifts] == [("夜班", 20, 8)]
