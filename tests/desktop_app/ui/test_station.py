import os
import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QRawFont
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from desktop_app import launch
from desktop_app.protocol import requests
from desktop_app.ui.asking.card import Card
from desktop_app.ui.engine_link import EngineLink
from desktop_app.ui.single import OnlyWindow
from local_tools.answer import Status
from tests.desktop_app.driving import configure
from tests.desktop_app.ui.hands import PIN, call, until

FIGURE = "How many wheels were built in Cell 2 last month?"


def change(engine, values):
    call(engine, requests.ChangeSettings(values=values))


@pytest.fixture
def kiosk(tidy_engine, open_on):
    change(tidy_engine, {"station.sign_in": True})
    call(tidy_engine, requests.SetPin(new=PIN))
    call(tidy_engine, requests.Lock())
    return open_on(tidy_engine, kiosk=True)


def scan_badge(hands, code):
    hands.find(QLineEdit, "Your name or badge")
    hands.type(code)
    hands.press(Qt.Key.Key_Return)
    until(lambda: hands.station.user == code and hands.has("Talk"))


def test_the_first_start_leads_from_a_folder_to_an_answer(new_engine, open_on, tmp_path):
    (tmp_path / "plant").mkdir()
    (tmp_path / "plant" / "stock.csv").write_text("Glaze,Tubs\nCeladon,17\nTenmoku,4\nShino,9\n")
    hands = open_on(new_engine)
    hands.tap("Choose your plant's folder")
    hands.pick(tmp_path / "plant")
    hands.sees("Try asking")
    example = call(new_engine, requests.GetExamples()).questions[0]
    hands.tap(example)
    assert hands.answer().status is Status.ANSWERED


def test_the_sample_is_marked_and_kept_apart(new_engine, open_on, questions):
    hands = open_on(new_engine)
    hands.tap("Try the sample plant")
    hands.sees("Sample plant: these figures and manuals are invented.")
    assert questions[FIGURE].is_met_by(hands.ask(FIGURE))
    hands.manage("Files")
    assert "Sample plant:" in hands.text() and not hands.has("Add a folder")
    hands.tap("Use my own files")
    hands.sees("Welcome to Linehand")
    assert "Sample plant:" not in hands.text() and hands.station.session.files == 0


def test_a_dead_engine_is_restarted_and_the_conversation_goes_on(new_engine, open_on, tmp_path):
    (tmp_path / "stock.csv").write_text("Glaze,Tubs\nCeladon,17\nTenmoku,4\nShino,9\n")
    call(new_engine, requests.Add(paths=(str(tmp_path / "stock.csv"),)))
    change(new_engine, {"station.sign_in": True})
    hands = open_on(new_engine)
    hands.tap("Sign in")
    scan_badge(hands, "B-77")
    assert hands.ask("How many tubs of Celadon?").figure.startswith("17")
    interrupted = hands.start_asking("add a note to the shift log: kiln 2 is cold")
    hands.find(QPushButton, "Approve")
    psutil.Process(new_engine.process.processId()).kill()
    hands.sees("Linehand had a fault, and is starting again.")
    assert interrupted.answer.status is Status.ERROR and hands.has("Ask again") and not hands.has("Approve")
    followed = hands.ask("and Tenmoku?")
    assert followed.figure == "4", followed.text
    assert len(hands.all(Card)) == 3 and "starting again" not in hands.text()
    assert call(new_engine, requests.GetSession()).user == "B-77"


def test_an_engine_that_cannot_start_is_explained(broken_command, sound_system, qtbot, tmp_path):
    from desktop_app.ui.app import open_window

    engine = EngineLink(configure(tmp_path / "home"))
    window = open_window(engine)
    qtbot.addWidget(window)
    until(lambda: engine.state == "stopped")
    turn = window.conversation.ask("anything")
    until(lambda: turn.answer)
    assert turn.answer.status is Status.ERROR and b"no such library" in engine.last_words
    assert any(button.accessibleName() == "Details" for button in window.findChildren(QPushButton))
    engine.close()


def test_a_reply_that_cannot_be_read_fails_its_request(qapp, tmp_path, monkeypatch):
    newer = (
        """import json; print(json.dumps({"event": "novel", "id": json.loads(input())["id"]}), flush=True); input()"""
    )
    monkeypatch.setattr("desktop_app.ui.engine_link.serve_command", lambda home: [sys.executable, "-c", newer])
    engine = EngineLink(tmp_path)
    assert call(engine, requests.GetSession()).text.startswith("The engine is of another version")
    engine.close()


def test_a_signed_in_workers_history_is_theirs_alone(kiosk):
    assert kiosk.window.isFullScreen()
    scan_badge(kiosk, "B-1001")
    kiosk.ask("How many wheels passed in Cell 3 last week?")
    kiosk.tap("B-1001")
    kiosk.tap("Sign out")
    scan_badge(kiosk, "B-1002")
    assert not kiosk.all(Card)
    kiosk.tap("History")
    kiosk.sees("Your answers will be kept here.")
    kiosk.station.end_visit()
    scan_badge(kiosk, "B-1001")
    kiosk.tap("History")
    kiosk.find(QPushButton, "How many wheels passed in Cell 3")


def test_a_worker_chooses_tables_before_charts_and_erases_their_history(kiosk):
    scan_badge(kiosk, "B-1004")
    kiosk.tap("B-1004")
    kiosk.tap("Show tables before charts")
    until(lambda: kiosk.station.profile.form == "table")
    kiosk.press(Qt.Key.Key_Escape)
    kiosk.ask("Downtime by cause last month")
    assert kiosk.find(QPushButton, "Table").isChecked()
    kiosk.tap("B-1004")
    kiosk.tap("Erase my history")
    kiosk.tap("Erase")
    kiosk.sees("Your history is erased.")
    assert not kiosk.all(Card) and not call(kiosk.engine, requests.GetHistory()).answers


def test_a_kiosk_offers_workers_no_file_picker_and_closes_only_with_the_pin(kiosk):
    kiosk.tap("Ask without signing in")
    kiosk.ask(FIGURE)
    kiosk.tap("Export")
    kiosk.tap("PDF document")
    kiosk.sees("Saved as")
    assert list(kiosk.engine.home.glob("reports/*.pdf"))
    assert not kiosk.window.close()
    kiosk.fill("PIN", PIN)
    kiosk.press(Qt.Key.Key_Return)
    until(lambda: not kiosk.window.isVisible())


def test_idleness_signs_out_and_clears_the_screen(kiosk):
    scan_badge(kiosk, "B-1003")
    kiosk.ask(FIGURE)
    kiosk.type("half a question")
    kiosk.window.idle.start(1)
    until(lambda: kiosk.station.user is None and kiosk.has("Ask without signing in"))
    kiosk.tap("Ask without signing in")
    assert not kiosk.all(Card) and kiosk.find(QLineEdit, "Your question").text() == ""


def test_idleness_ends_the_context_but_leaves_a_manuals_text_up(hands):
    first = hands.ask(FIGURE)
    followed = hands.ask("and Cell 1?")
    assert followed.sources[0].file == first.sources[0].file
    hands.window.idle.timeout.emit()
    assert not hands.window.conversation.turns
    assert hands.ask("and Cell 1?").figure != followed.figure
    manual = hands.ask("How do I replace the probe tip on the TS-40?")
    hands.window.idle.timeout.emit()
    assert hands.card().turn.answer is manual
    assert hands.ask(FIGURE).conversation not in (first.conversation, manual.conversation)
    hands.sees("A new conversation starts here.")


def test_the_language_changes_at_a_tap_and_keeps_the_conversation(hands):
    answer = hands.ask(FIGURE)
    hands.type("a draft")
    hands.tap("中文")
    until(lambda: hands.named(QPushButton, "答案有误"))
    assert hands.card().turn.answer is answer and QApplication.focusWidget().text() == "a draft"
    hands.tap("English")
    until(lambda: hands.named(QPushButton, "This is wrong").text() == "This is wrong")


def test_a_second_start_raises_the_open_window_and_ends(qtbot, tmp_path):
    first = OnlyWindow(tmp_path)
    assert first.claim()
    with qtbot.waitSignal(first.knocked, timeout=60_000):
        second = subprocess.Popen(launch.serve_command(tmp_path)[:-1], env=os.environ)
    assert second.wait(60) == 0
    first.release()
    third = OnlyWindow(tmp_path)
    assert third.claim()
    third.release()


def test_a_pc_with_no_chinese_font_is_given_one(tidy_engine, open_on, monkeypatch):
    QFontDatabase.removeAllApplicationFonts()
    families, before = QFontDatabase.families, QApplication.font()
    installed = set(families())
    monkeypatch.setattr(QFontDatabase, "families", lambda system: [f for f in families(system) if f not in installed])
    hands = open_on(tidy_engine)
    assert set(hands.find(QPushButton, "History").font().families()) - installed
    assert QRawFont(str(tidy_engine.home / launch.FONT_FILE), 12).supportsCharacter(ord("良"))
    QApplication.setFont(before)


def test_the_window_imports_nothing_heavy():
    heavy = "numpy", "pymupdf", "sqlalchemy", "sqlite_utils", "torch", "models.loader", "desktop_app.engine"
    program = (
        "import sys, desktop_app.ui.window, desktop_app.ui.app, desktop_app.ui.admin.screen;"
        f"print([name for name in {heavy} if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.strip() == "[]"
