"""What a screen works with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject

from desktop_app.protocol import events, requests
from desktop_app.ui.conversation import Conversation
from desktop_app.ui.engine_link import Callback, Live
from desktop_app.ui.station import Station
from desktop_app.ui.widgets.sheets import Sheet
from desktop_app.ui.widgets.stage import Stage


@dataclass(frozen=True)
class Desk:
    station: Station
    conversation: Conversation
    stage: Stage

    def ask(self, question: str, teaches: tuple[str, str] | None = None) -> None:
        self.stage.unwind()
        self.conversation.ask(question, teaches)

    def send(self, request: requests.Request, done: Callback | None = None, owner: QObject | None = None) -> None:
        """A refusal is shown as a message, and so is the reply where nothing else takes it."""
        self.station.engine.send(request, owner or self.stage, done or self.tell, self.tell)

    def submit(self, sheet: Sheet, request: requests.Request, done: Callback | None = None) -> None:
        """The sheet stays open, with what was typed in it, until the engine accepts it."""

        def accept(reply: events.Reply) -> None:
            sheet.closed.emit()
            (done or self.tell)(reply)

        def refuse(failure: events.Failed) -> None:
            sheet.footer.setEnabled(True)
            sheet.problem.say(failure.text)

        if sheet.footer.isEnabled():
            sheet.footer.setEnabled(False)
            self.station.engine.send(request, sheet, accept, refuse)

    def live(
        self, owner: QObject, request: Callable[[], requests.Request], show: Callback, *subjects: events.Subject
    ) -> Live:
        return Live(self.station.engine, owner, request, show, *subjects, failed=self.tell)

    def tell(self, reply: events.Reply) -> None:
        if isinstance(reply, events.Done | events.Failed) and reply.text:
            self.stage.tell(reply.text)
