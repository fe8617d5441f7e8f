"""An action that waits for a yes or a no, shown exactly as it will run."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QDeadlineTimer, QTimer, Signal

from desktop_app.protocol import events, requests
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.unlocking import with_pin
from desktop_app.ui.widgets.boxes import Box, column, row
from desktop_app.ui.widgets.controls import Button, Label, symbol
from desktop_app.ui.widgets.numbers import spelled_out


class ApprovalCard(Box):
    refused = Signal()

    def __init__(self, desk: Desk, approval: events.Approval, *, timed: bool = True) -> None:
        super().__init__("approval", pad=16)
        self._desk, self.approval = desk, approval
        self.setAccessibleName(approval.title)
        self.add(row(symbol("caution", "caution", 28), Label(approval.title, "title"), grow=1))
        if approval.user:
            self.add(Label(tr("Asked by {name}").format(name=approval.user), "muted"))
        for name, value in approval.call.arguments.items():
            shown = approval.results.get(str(value), spelled_out(value))
            self.add(column(Label(approval.labels.get(name, name), "heading"), Label(shown, "answer"), gap=0))
        if approval.administrator:
            self.add(Label(tr("Only an administrator can approve this."), "caution"))
        self._clock = self.add(Label(tr("Nothing is done until you approve."), "small"))
        refuse = Button(tr("Refuse"), partial(self._decide, False), icon="close")
        self.add(row(refuse, Button(tr("Approve"), partial(self._decide, True), "primary", "check")))
        if timed:
            self._deadline = QDeadlineTimer(round(approval.seconds * 1000))
            ticking = QTimer(self, interval=1000)
            ticking.timeout.connect(self._tick)
            ticking.start()
            self._tick()

    def _tick(self) -> None:
        text = tr("Nothing is done until you approve. With no reply, it is refused in {seconds} s.")
        self._clock.setText(text.format(seconds=round(self._deadline.remainingTime() / 1000)))

    def _decide(self, approved: bool) -> None:
        name = self.approval.approval

        def decision(pin: str | None) -> requests.Request:
            return requests.Approve(approval=name, approved=approved, pin=pin)

        if approved and self.approval.administrator:
            with_pin(self._desk, decision, self._desk.tell)
            return
        if not approved:
            self.refused.emit()
        self._desk.send(decision(None))
