"""The talk button and the text box."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QProgressBar

from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import px, text_px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column
from desktop_app.ui.widgets.controls import Button, Field, Label

Reword = Callable[[str, str], object]  # `Composer.reword`


class _TalkButton(Button):
    def hitButton(self, place: QPoint) -> bool:
        """A finger that slides off it is still holding it. Letting go there would ask half a question."""
        return True


class Composer(Box):
    def __init__(self, desk: Desk) -> None:
        super().__init__(gap=14, across=True)
        self._desk, talk = desk, desk.conversation.talk
        self.talk = self.add(_TalkButton(tr("Talk"), kind="talk", icon="microphone"))
        self.talk.setObjectName("talk")
        self.talk.setAccessibleDescription(tr("Hold while you speak, or tap once."))
        self.talk.pressed.connect(talk.press)
        self.talk.released.connect(talk.release)
        self.box = self.add(Field(tr("Your question"), hint=tr("Or type a question"), longest=32_000, kind="large"), 1)
        self.box.setObjectName("question")
        self.box.returnPressed.connect(self._submit)
        self._level = QProgressBar(textVisible=False)
        self._level.setAccessibleName(tr("Microphone level"))
        self._meter = self.add(column(Label(tr("Ask your question now."), "answer"), self._level, gap=4, pad=8), 1)
        self._ask = self.add(Button(tr("Ask"), self._submit, icon="send"))
        self._stop = self.add(Button(tr("Stop"), desk.conversation.stop, "danger", "stop"))
        for button in (self._ask, self._stop):
            button.setFixedSize(px(72) + text_px(48), px(64))
        talk.level.connect(self._show_level)
        talk.listening_changed.connect(self._show_state)
        desk.conversation.busy_changed.connect(self._show_state)
        self.box.textChanged.connect(self._show_state)
        self._show_state()

    def reword(self, question: str, part: str) -> None:
        """Put a question back in the box, with this part of it selected so that typing replaces it."""
        self._desk.stage.unwind()
        self.box.setText(question)
        self.box.setFocus()
        if part and (start := question.lower().find(part.lower())) >= 0:
            self.box.setSelection(start, len(part))
        self._desk.stage.tell(tr("Change the question below, then tap Ask."))

    def _submit(self) -> None:
        QGuiApplication.inputMethod().commit()  # words still being composed are part of the question
        if question := self.box.entered:
            self.box.clear()
            self._desk.stage.message.hide()
            self._desk.ask(question)
        self.box.setFocus()

    def _show_level(self, level: float) -> None:
        self._level.setValue(round(level * 100))

    def _show_state(self) -> None:
        conversation = self._desk.conversation
        listening = conversation.talk.listening
        stoppable = listening or (conversation.is_busy and not self.box.text())
        for widget, shown in ((self.box, not listening), (self._ask, not stoppable)):
            widget.setHidden(not shown)
        self._meter.setHidden(not listening)
        self._stop.setHidden(not stoppable)
        self._ask.restyle("primary" if self.box.entered else "plain")
        if (self.talk.property("kind") == "listening") != listening:
            self.talk.restyle("listening" if listening else "talk")
            self.talk.relabel(tr("Listening") if listening else tr("Talk"))
            (self if listening else self.box).setFocus()
