"""A question and its answer, with what can be done with it."""

from __future__ import annotations

from functools import partial
from typing import Literal

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.asking.answer import AnswerBody
from desktop_app.ui.asking.approval import ApprovalCard
from desktop_app.ui.asking.composer import Reword
from desktop_app.ui.asking.copying import as_text
from desktop_app.ui.asking.steps import steps_of
from desktop_app.ui.conversation import Turn
from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets import pickers
from desktop_app.ui.widgets.boxes import Box, column, flow, row, rule
from desktop_app.ui.widgets.controls import Button, Label, Tile, shortened, symbol
from desktop_app.ui.widgets.fold import Fold
from desktop_app.ui.widgets.sheets import menu
from desktop_app.ui.widgets.stage import announce
from local_tools.answer import Status


class Card(Box):
    def __init__(self, desk: Desk, turn: Turn, reword: Reword) -> None:
        super().__init__("card", gap=8, pad=(22, 10))
        self._desk, self.turn, self._reword = desk, turn, reword
        self._head, self._body = self.add(Box(gap=4)), self.add(Box(gap=8))
        self._asked: str | None = None
        self._approval: events.Approval | None = None
        self._pin: Button | None = None
        self._show_question()
        if turn.answer:
            self._show_answer()
        else:
            self._doing = self._body.add(Label("", "answer"))
            self._doing.setIndent(px(4))
            self._waiting = self._body.add(Box(pad=(4, 6)))
            self._show_progress()
            turn.progressed.connect(self._show_progress)
            turn.answered.connect(self._show_answer)

    def _show_question(self) -> None:
        turn = self.turn
        if self._asked == turn.question:
            return
        self._asked = turn.question
        self.setAccessibleName(turn.question)
        self._head.clear()
        icon = "microphone" if turn.spoken else ""
        text = shortened(turn.wording, 300) or "…"
        asked = Tile(text, self._edit, icon=icon, end="edit", kind="bare", styles=("question", ""))
        asked.setAccessibleDescription(tr("Change the question"))
        self._head.add(asked)
        if turn.others:
            others = (Button(other, partial(self._desk.ask, other), "source") for other in turn.others)
            self._head.add(column(Label(tr("Or did you say"), "small"), flow(*others), gap=4))

    def _edit(self, part: str = "") -> None:
        self._reword(self.turn.wording, part)

    def _give_up(self) -> None:
        self.turn.stopped = True

    def _show_progress(self) -> None:
        turn = self.turn
        self._show_question()
        doing = {"thought": tr("Working it out…"), "action": tr("Looking in the plant's files…")}
        waiting = doing.get(turn.state, doing["thought"]) if turn.question else tr("Making out what you said…")
        self._doing.say("" if turn.approval else turn.prose or waiting)
        if turn.approval is not self._approval:
            self._approval = turn.approval
            self._waiting.clear()
            if turn.approval:
                approval = self._waiting.add(ApprovalCard(self._desk, turn.approval))
                approval.refused.connect(self._give_up)
                announce(approval)

    def _show_answer(self) -> None:
        if (answer := self.turn.answer) is None:
            return
        self._body.clear()
        self.setAccessibleDescription(answer.text)
        steps = Fold(tr("How I got this"), partial(steps_of, answer))
        actions = [*([steps.button] if answer.steps else []), *self._actions(answer)]
        self._body.add(column(self._content(answer), pad=(4, 0)))
        self._body.line.addSpacing(px(2))
        if actions:
            self._body.fill(rule(), flow(*actions, gap=0), steps)
        announce(self)

    def _content(self, answer: events.Answered) -> QWidget:
        if self.turn.stopped and answer.status is Status.ERROR:  # the worker's own choice is no fault
            return row(symbol("close", size=28), Label(answer.text, "answer"), grow=1)
        body = AnswerBody(self._desk, answer, self._edit)
        if answer.status in (Status.NOT_FOUND, Status.CLARIFY) and not answer.choices:
            change = Button(tr("Change the question"), self._edit, icon="edit")
            examples = Button(tr("See what you can ask"), self._desk.conversation.clear, icon="question")
            body.add(flow(change, examples if answer.status is Status.NOT_FOUND else None))
        return body

    def _actions(self, answer: events.Answered) -> list[Button]:
        desk, buttons = self._desk, []
        if answer.status is Status.ERROR and self.turn.question:
            buttons.append(Button(tr("Ask again"), partial(desk.ask, self.turn.question), "quiet", "send"))
        if answer.status is Status.ANSWERED:
            buttons.append(Button(tr("Read aloud"), partial(desk.conversation.speak, answer), "quiet", "speaker"))
            buttons.append(Button(tr("Copy"), partial(self._copy, answer), "quiet", "copy"))
        if answer.status is Status.ANSWERED and answer.turn is not None:
            buttons.append(Button(tr("Export"), partial(self._offer_formats, answer.turn), "quiet", "export"))
        if answer.status is Status.ANSWERED and answer.sources and answer.question:
            self._pin = Button("", self._toggle_pin, "quiet", "pin")
            self._pin.setCheckable(True)
            self._show_pin()
            desk.station.pins_changed.connect(self._show_pin)
            buttons.append(self._pin)
        if answer.turn is not None and answer.status is not Status.ERROR:
            self._wrong = Button(tr("This is wrong"), partial(self._report, answer.turn), "quiet", "flag")
            self._show_reported()
            buttons.append(self._wrong)
        return buttons

    def _copy(self, answer: events.Answered) -> None:
        QGuiApplication.clipboard().setText(as_text(answer))
        self._desk.stage.tell(tr("Copied."))

    def _offer_formats(self, turn: int) -> None:
        formats = [
            (tr("Excel workbook"), partial(self._export, turn, "xlsx")),
            (tr("PDF document"), partial(self._export, turn, "pdf")),
        ]
        self._desk.stage.open(menu(tr("Export"), formats))

    def _export(self, turn: int, form: Literal["xlsx", "pdf"]) -> None:
        desk = self._desk
        if desk.station.kiosk:  # a file picker would open the whole PC to anyone
            desk.send(requests.Export(turn=turn, format=form))
            return
        name = shortened("".join(letter if letter.isalnum() else " " for letter in self.turn.question), 60)
        pickers.new_file(
            desk.stage,
            tr("Export"),
            f"{name}.{form}",
            lambda path: desk.send(requests.Export(turn=turn, format=form, path=path)),
        )

    def _is_pinned(self) -> bool:
        return any(pinned.question == self.turn.question for pinned in self._desk.station.pinned)

    def _show_pin(self) -> None:
        if self._pin:
            self._pin.setChecked(self._is_pinned())
            self._pin.relabel(tr("Pinned") if self._is_pinned() else tr("Pin"))

    def _toggle_pin(self) -> None:
        request = requests.PinQuestion(question=self.turn.question[:2000], pinned=not self._is_pinned())
        self._show_pin()
        self._desk.send(request, self._desk.station.take_pins)

    def _report(self, turn: int) -> None:
        def reported(reply: events.Done) -> None:
            self.turn.reported = True
            self._show_reported()
            self._desk.tell(reply)

        self._desk.send(requests.ReportWrong(turn=turn), reported, self)

    def _show_reported(self) -> None:
        if self.turn.reported:
            self._wrong.relabel(tr("Reported"), "check")
            self._wrong.setEnabled(False)
