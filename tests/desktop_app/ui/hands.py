"""Works a window as a person would: by what its controls are called."""

import os
import time

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QFontDatabase, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QPushButton, QTableView

from desktop_app.protocol import events
from desktop_app.ui.asking.card import Card
from desktop_app.ui.conversation import Turn
from desktop_app.ui.translations import tr

PATIENCE = int(os.environ.get("LINEHAND_TEST_PATIENCE", 120))
PIN = "2468"
SECTIONS = (
    "Files",
    "Tables",
    "Words",
    "Unanswered",
    "Tools",
    "Connections",
    "Models",
    "Audit log",
    "Backup",
    "Settings",
)


def pause(milliseconds=10):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def until(condition, what="that"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what() if callable(what) else what}"
        pause(25)
    return result


def call(engine, request):
    replies = []
    engine.send(request, engine, replies.append, replies.append)
    return until(lambda: replies, request)[0]


def await_ready(engine):
    ready = []
    engine.announced.connect(lambda event: isinstance(event, events.Ready) and ready.append(event))
    until(lambda: ready, lambda: f"the engine: {engine.last_words}")


class Hands:
    def __init__(self, window):
        self.window, self.station, self.engine = window, window.station, window.station.engine
        window.activateWindow()
        until(lambda: QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese), "a Chinese font")
        until(lambda: self.station.session and QApplication.activeWindow() is window)

    @property
    def stage(self):
        return self.window.desk.stage

    def all(self, kind, within=None):
        """Those that can be reached: a sheet covers the rest."""
        within = within or (self.stage.sheets[-1] if self.stage.sheets else self.stage)
        return [widget for widget in within.findChildren(kind) if widget.isVisible()]

    def named(self, kind, name, within=None):
        """The last of them, by its English name or the start of it."""
        widgets = self.all(kind, within)
        exact = [widget for widget in widgets if widget.accessibleName() == tr(name)]
        return (exact or [widget for widget in widgets if widget.accessibleName().startswith(name)] or [None])[-1]

    def find(self, kind, name, within=None):
        return until(lambda: self.named(kind, name, within), lambda: f"{name} in {self.text()}")

    def has(self, name):
        return any(button.accessibleName() == tr(name) for button in self.all(QPushButton))

    def text(self, within=None):
        return "\n".join(label.text() for label in self.all(QLabel, within)).replace("\u200b", "")

    def said(self, kind):
        """What is written in this style."""
        return [label.text() for label in self.all(QLabel) if label.property("kind") == kind]

    def sees(self, words):
        until(lambda: tr(words) in self.text() + self.stage.message.text(), lambda: f"{words} in {self.text()}")

    def tap(self, name, within=None):
        pause()
        QTest.mouseClick(self.find(QPushButton, name, within), Qt.MouseButton.LeftButton)
        pause()

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(self.window.windowHandle(), key, modifiers)
        pause()

    def type(self, text):
        """Into whatever has the focus, as an input method does."""
        typed = QInputMethodEvent()
        typed.setCommitString(text)
        QApplication.sendEvent(QApplication.focusWidget(), typed)

    def fill(self, name, text):
        field = self.find(QLineEdit, name)
        field.setFocus()
        field.selectAll()
        self.type(text)

    def pick(self, path):
        picker = until(lambda: next((p for p in self.window.findChildren(QFileDialog) if p.isVisible()), None))
        picker.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        picker.accept()
        pause()
        self.window.activateWindow()
        until(lambda: QApplication.activeWindow() is self.window)

    def start_asking(self, question):
        self.fill("Your question", question)
        self.press(Qt.Key.Key_Return)
        return self.window.conversation.turns[-1]

    def ask(self, question):
        self.start_asking(question)
        return self.answer()

    def answer(self):
        turn = self.window.conversation.turns[-1]
        until(lambda: turn.answer and self.card(), f"an answer to {turn.question}")
        pause()
        return turn.answer

    def show(self, answer):
        """An answer that the sample plant does not give, arriving as work done in the background does."""
        self.engine.announced.emit(events.Finished(answer=answer))
        self.answer()
        return self.card()

    def card(self, turn: Turn | None = None):
        turn = turn or self.window.conversation.turns[-1]
        return next((card for card in self.all(Card, self.stage) if card.turn is turn), None)

    def cells(self, table=None):
        model = (table or until(lambda: self.all(QTableView))[-1]).model()
        return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]

    def row_with(self, words):
        return until(
            lambda: next((row for row in self.cells() if any(words in cell for cell in row)), None),
            lambda: f"{words} in {self.cells()}",
        )

    def tap_row(self, words):
        row = self.row_with(words)
        table = self.all(QTableView)[-1]
        index = table.model().index(self.cells().index(row), 0)
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(index).center())
        pause()

    def manage(self, section):
        if not self.has(section) or not self.has("Audit log"):
            self.tap("Manage")
            self.find(QPushButton, "Audit log")
        self.tap(section)

    def settle(self):
        pause(250)
        until(lambda: not self.engine.is_busy)
        pause(50)
