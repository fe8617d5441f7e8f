"""The screen before any question: pinned answers, and questions to try."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.asking.answer import gist
from desktop_app.ui.conversation import wording_of
from desktop_app.ui.desk import Desk
from desktop_app.ui.engine_link import Live
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column, grid, row
from desktop_app.ui.widgets.controls import Button, Label, Tile, shortened, symbol
from local_tools.answer import Status

_EXAMPLES = 6


class Home(Box):
    def __init__(self, desk: Desk) -> None:
        super().__init__(gap=22)
        self._desk, station = desk, desk.station
        self._examples: tuple[str, ...] = ()
        self.spring(2)
        self._hint = Label("", "muted", centre=True)
        self.add(column(Label(tr("What do you need to know?"), "display", centre=True), self._hint, gap=4))
        self._pins, self._offers = self.add(Box(gap=8)), self.add(Box(gap=8))
        self.spring(3)
        request = partial(requests.GetExamples, count=_EXAMPLES)
        self._live = Live(station.engine, self, request, self._take_examples, "library", "teachings")
        station.pins_changed.connect(self._show)
        station.settings_changed.connect(self._show)
        station.viewer_left.connect(self._forget_examples)
        station.locked.connect(self._forget_examples)
        self._show()

    def _forget_examples(self) -> None:
        self._take_examples(events.Examples(questions=()))
        self._live.refresh()

    def _take_examples(self, reply: events.Examples) -> None:
        if reply.questions != self._examples:
            self._examples = reply.questions
            self._show()

    def _show(self) -> None:
        station = self._desk.station
        hint = tr("Hold Talk or {key} and speak, or type below. Answers come from this plant's own files.")
        self._hint.setText(hint.format(key=station.settings.voice.talk_key))
        self._fill(self._pins, tr("Pinned questions"), [self._pinned(answer) for answer in station.pinned])
        questions = list(dict.fromkeys([*station.profile.questions[:2], *self._examples]))[:_EXAMPLES]
        tiles: list[QWidget] = [Tile(text, partial(self._desk.ask, text), end="send") for text in questions]
        self._fill(self._offers, tr("Try asking"), tiles)

    def _fill(self, section: Box, heading: str, tiles: list[QWidget]) -> None:
        section.clear()
        section.setHidden(not tiles)
        if tiles:
            section.fill(Label(heading, "heading"), grid(*tiles))

    def _pinned(self, answer: events.Answered) -> QWidget:
        desk, figure = self._desk, answer.figure if answer.status is Status.ANSWERED else None
        tile = Tile(
            shortened(wording_of(answer.question), 90),
            partial(desk.conversation.revisit, answer),
            detail=figure or shortened(gist(answer), 110),
            kind="bare",
            styles=("heading", "pinned" if figure else ""),
        )
        unpin = requests.PinQuestion(question=answer.question, pinned=False)
        remove = Button(tr("Unpin"), partial(desk.send, unpin, desk.station.take_pins), "quiet", "close").wordless()
        cautions = (row(symbol("caution", "caution", 20), Label(text, "small"), grow=1, gap=8) for text in answer.notes)
        return row(column(tile, *cautions, gap=0), remove, grow=0, gap=0, pad=(12, 6), kind="card")
