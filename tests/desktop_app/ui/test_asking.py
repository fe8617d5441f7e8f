import pytest
from openpyxl import load_workbook
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPushButton, QTableView

from desktop_app.protocol import events, requests
from desktop_app.ui.asking.card import Card
from desktop_app.ui.asking.document import Paper
from desktop_app.ui.asking.history import PAGE_LENGTH
from desktop_app.ui.conversation import KEPT_TURNS
from desktop_app.ui.widgets.chart import ChartView
from desktop_app.ui.widgets.controls import Tile
from local_tools.answer import Chip, Choice, ResultTable, Source, Status
from tests.desktop_app.ui import specimens
from tests.desktop_app.ui.hands import call, pause, until

FIGURE = "How many wheels were built in Cell 2 last month?"
BY_CAUSE = "Downtime by cause last month"
ALARM = "What does alarm T23 mean on the TS-40?"


def test_a_typed_question_gets_a_card_with_its_figure_large(hands, questions):
    answer = hands.ask(FIGURE)
    assert questions[FIGURE].is_met_by(answer)
    large = [label for label in hands.all(QLabel, hands.card()) if label.font().pixelSize() >= 48]
    assert [label.text() for label in large] == [answer.figure]
    assert hands.find(QLineEdit, "Your question").text() == ""


def test_words_being_composed_in_an_input_method_are_not_asked(hands, questions):
    box = QApplication.focusWidget()
    hands.type("上个月1号喷房的")
    QApplication.sendEvent(box, QInputMethodEvent("hegelv", []))
    assert not hands.window.conversation.turns
    hands.type("合格率")
    hands.tap("Ask")
    assert questions["上个月1号喷房的合格率"].is_met_by(hands.answer())


def test_each_example_gets_an_answer(hands):
    until(lambda: hands.all(Tile))
    for example in [tile.accessibleName() for tile in hands.all(Tile)]:
        assert hands.ask(example).status is Status.ANSWERED, example
    hands.tap("Start over")
    example = until(lambda: hands.all(Tile))[0].accessibleName()
    hands.tap(example)
    assert hands.answer().question == example


def test_a_chip_changes_what_was_understood(hands, questions):
    first = hands.ask(FIGURE)
    chip = next(chip for chip in first.chips if "Cell 2" in chip.label)
    hands.tap(chip.label)
    hands.tap(next(choice.label for choice in chip.choices if "Cell 1" in choice.label))
    second = hands.answer()
    assert second.status is Status.ANSWERED and "Cell 1" in second.text and second.figure != first.figure


def test_a_chip_with_no_choices_and_the_question_itself_open_it_for_rewording(hands):
    hands.show(specimens.answered("Output <b>today</b>", chips=(Chip(kind="period", label="Today"),)))
    for name in ("Today", "Output <b>"):
        hands.find(QLineEdit, "Your question").clear()
        hands.tap(name)
        assert QApplication.focusWidget().text() == "Output <b>today</b>"
        assert QApplication.focusWidget().selectedText() == ("today" if name == "Today" else "")


def test_a_comparison_has_a_chart_and_a_table_that_sorts(hands, questions):
    assert questions[BY_CAUSE].is_met_by(hands.ask(BY_CAUSE))
    assert hands.all(ChartView)
    hands.tap("Table")
    headings = hands.all(QTableView)[-1].horizontalHeader()
    QTest.mouseClick(headings.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, 20))
    names = [row[0] for row in hands.cells()]
    assert names == sorted(names, key=str.casefold) and len(names) == len(questions[BY_CAUSE].rows)


def test_a_sheets_source_opens_the_rows_that_made_the_figure(hands, questions):
    answer = hands.ask(FIGURE)
    hands.tap(answer.sources[0].file)
    table = until(lambda: hands.all(QTableView))[-1]
    built = next(place for place, name in enumerate(table.rows.table.columns) if name == "Wheels built")
    assert sum(int(row[built].replace(",", "")) for row in hands.cells()) == questions[FIGURE].rows[0][0]
    assert table.stressed == [built] and answer.figure in hands.text()
    hands.press(Qt.Key.Key_Escape)
    assert hands.card()


def test_a_manuals_source_opens_at_its_page_with_the_passage_marked(hands, questions):
    answer = hands.ask(ALARM)
    assert questions[ALARM].is_met_by(answer)
    hands.tap(answer.sources[0].file[:20])
    hands.sees("Page 4 of")
    paper = hands.all(Paper)[0]
    mark = paper.marks()[0].toRect()
    until(lambda: paper.visibleRegion().contains(mark.center()))
    marked = paper.grab().toImage().pixelColor(mark.right() - 1, mark.top() + 1)
    assert marked.red() - marked.blue() > 80
    hands.tap("Previous page")
    hands.sees("Page 3 of")
    assert not paper.marks()


def test_a_page_that_cannot_be_shown_says_so(hands):
    hands.show(specimens.answered(sources=(Source(file="gone.pdf", path="/gone.pdf", page=2),)))
    hands.tap("gone.pdf")
    hands.sees("That page cannot be shown")


def test_steps_unfold_and_fold(hands):
    hands.ask(FIGURE)
    assert "2. Thinking" not in hands.text()
    hands.tap("How I got this")
    assert "2. Thinking" in hands.text() and "r1:" not in hands.text() and "query_table" not in hands.text()
    hands.tap("Technical details")
    assert "query_table" in hands.text() and "No chat model was needed." in hands.text()
    hands.tap("How I got this")
    assert "query_table" not in hands.text()


@pytest.mark.parametrize("decision", ["Refuse", "Approve", "Stop"])
def test_an_action_shows_exactly_what_it_will_do_and_waits(hands, decision):
    note = f"press <b>3</b> & {decision} leaks"
    hands.start_asking(f"add a note to the shift log: {note}")
    hands.find(QPushButton, "Approve")
    assert note in hands.text().splitlines()
    hands.tap(decision)
    hands.answer()
    assert not hands.has("Approve") and hands.has("Ask") and not hands.said("danger")
    read = call(hands.engine, requests.CallTool(call={"tool": "read_shift_notes", "arguments": {}}))
    assert (note in read.text) == (decision == "Approve")


def test_a_question_back_has_buttons_and_teaches_only_when_told_to(new_engine, open_on, tmp_path):
    (tmp_path / "firings.csv").write_text("Kiln,Cracked bowls,Glazed bowls\nK7,3,40\nK8,5,31\nK7,2,50\n")
    call(new_engine, requests.Add(paths=(str(tmp_path / "firings.csv"),)))
    hands = open_on(new_engine)
    for remember in (False, True):
        choice = next(choice for choice in hands.ask("total bowls for K7").choices if "Glazed" in choice.label)
        if remember:
            hands.tap("Remember this meaning")
        hands.tap(choice.label)
        assert hands.answer().figure == "90"
        assert ("bowls" in call(new_engine, requests.GetTeachings()).words) == remember
        hands.tap("Start over")


def test_copy_export_and_this_is_wrong(hands, tmp_path):
    answer = hands.ask(BY_CAUSE)
    cause = answer.table.rows[0][0]
    hands.tap("Copy")
    copied = QGuiApplication.clipboard().text()
    assert f"{cause}\t" in copied and answer.sources[0].file in copied
    hands.tap("Export")
    hands.tap("Excel workbook")
    hands.pick(tmp_path / "downtime")
    hands.sees("Saved as")
    assert any(cause in row for row in load_workbook(tmp_path / "downtime.xlsx").active.values)
    hands.tap("This is wrong")
    assert not hands.find(QPushButton, "Reported").isEnabled()
    hands.manage("Unanswered")
    assert hands.row_with(BY_CAUSE)[1] == "Marked wrong"
    hands.tap_row(BY_CAUSE)
    hands.tap("Dismiss")
    until(lambda: not hands.stage.sheets and all(row[0] != BY_CAUSE for row in hands.cells()))


def test_history_is_searched_and_an_old_answer_says_that_it_is_old(hands):
    hands.ask(FIGURE)
    hands.ask(BY_CAUSE)
    hands.press(Qt.Key.Key_H, Qt.KeyboardModifier.ControlModifier)
    hands.find(QPushButton, BY_CAUSE)
    hands.type("wheels were built")
    until(lambda: not hands.has(BY_CAUSE))
    hands.tap(FIGURE)
    hands.sees("This answer is from")
    hands.tap("Ask again")
    assert hands.answer().question == FIGURE and len(hands.window.conversation.turns) == 3


def test_a_long_conversation_keeps_its_newest_cards_and_leads_to_the_rest(hands):
    for _ in range(PAGE_LENGTH + 2):
        hands.ask("How many wheels passed yesterday?")
    assert len(hands.all(Card)) == KEPT_TURNS
    until(lambda: hands.card().visibleRegion().contains(hands.card().rect().topLeft()))
    hands.tap("Earlier answers")
    hands.tap("Older")
    hands.find(QPushButton, "Newer")


def test_a_pinned_question_follows_its_file(hands, tmp_path):
    log, question = tmp_path / "kiln firings.csv", "total firings of kiln K7"
    log.write_text("Kiln,Firings\nK7,11\nK8,5\nK7,30\n")
    call(hands.engine, requests.Add(paths=(str(tmp_path),)))
    assert hands.ask(question).figure.startswith("41")
    hands.tap("Pin")
    hands.find(QPushButton, "Pinned")
    hands.tap("Start over")
    assert hands.find(QPushButton, question).accessibleDescription().startswith("41")
    log.write_text("Kiln,Firings\nK7,11\nK8,5\nK7,30\nK7,100\n")
    until(lambda: hands.find(QPushButton, question).accessibleDescription().startswith("141"))
    hands.tap(question)
    assert hands.answer().figure == "141" and hands.has("Export") and hands.has("This is wrong")
    hands.tap("Start over")
    hands.tap("Unpin")
    hands.sees("Take this off the home screen?")
    hands.tap("Unpin")
    until(lambda: not hands.has("Unpin"))
    call(hands.engine, requests.Remove(paths=(str(tmp_path),)))


def test_text_from_files_stays_text(hands):
    markup = '<h1><img src="x">R&D</h1>'
    hands.show(
        specimens.answered(
            markup,
            f"{markup}\n=1+1",
            figure=markup,
            notes=(f"{markup}!",),
            chips=(Chip(kind="filter", label=markup),),
            choices=(Choice(label=markup, ask=markup),),
            sources=(Source(file=markup),),
            table=ResultTable(columns=("=A1", "n"), rows=(("=HYPERLINK(1)", -1), ("a\tb", 2))),
        )
    )
    assert {label.textFormat() for label in hands.all(QLabel)} == {Qt.TextFormat.PlainText}
    assert all(button.shortcut().isEmpty() for button in hands.all(QPushButton))
    hands.tap("Copy")
    cells = [cell for line in QGuiApplication.clipboard().text().splitlines() for cell in line.split("\t")]
    assert not any(cell.startswith("=") for cell in cells) and {"-1", "a b"} <= set(cells)


def test_a_caution_is_shown_once_and_the_rest_of_a_procedure_unfolds(hands):
    hands.show(specimens.TREND.model_copy(update={"remainder": "9. Close the guard."}))
    assert hands.text().count(specimens.TREND.notes[0]) == 1
    hands.tap("The rest of this procedure")
    hands.sees("9.\nClose the guard.")
    hands.tap("Table")
    hands.tap("Open the whole table")
    assert len(hands.cells()) == len(specimens.DAYS)


def test_what_was_heard_is_shown_with_its_other_readings(hands, questions):
    conversation = hands.window.conversation
    conversation.talk.started.emit()
    conversation.talk.finished.emit()
    turn = conversation.turns[-1]
    hands.engine._dispatch(events.Heard(id=turn.request, text="wheels built in sell two", others=(FIGURE,)))
    hands.sees("wheels built in sell two")
    hands.tap(FIGURE)
    assert questions[FIGURE].is_met_by(hands.answer())


def test_silence_leaves_no_card(hands):
    conversation = hands.window.conversation
    call(hands.engine, requests.ChangeSettings(values={"voice.speak": "never"}))
    until(lambda: hands.station.settings.voice.speak == "never")
    conversation.talk.started.emit()
    conversation.talk.sound.emit(bytes(32_000))
    conversation.talk.finished.emit()
    until(lambda: not conversation.turns)
    assert hands.stage.message.isVisible() and not hands.all(Card)


def test_the_talk_button_and_key_say_when_there_is_no_microphone(hands, monkeypatch):
    monkeypatch.setattr("desktop_app.ui.audio.microphone.microphones", list)
    for talk in (lambda: hands.tap("Talk"), lambda: hands.press(Qt.Key.Key_F9)):
        hands.stage.message.clear()
        talk()
        pause()
        assert hands.stage.message.text().startswith("No microphone was found")


def test_a_finger_that_slides_off_the_talk_button_still_holds_it(hands, qtbot, monkeypatch):
    monkeypatch.setattr("desktop_app.ui.audio.microphone.microphones", list)
    button, native = hands.find(QPushButton, "Talk"), hands.window.windowHandle()
    middle = button.mapTo(hands.window, button.rect().center())
    with qtbot.assertNotEmitted(button.released):
        QTest.mousePress(native, Qt.MouseButton.LeftButton, pos=middle)
        QTest.mouseMove(native, middle - QPoint(0, 150))
    with qtbot.waitSignal(button.released):
        QTest.mouseRelease(native, Qt.MouseButton.LeftButton, pos=middle - QPoint(0, 150))
