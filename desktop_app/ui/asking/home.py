"""The screen before any question: pinned answers, and questions to try."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.asking.summary import preview
from desktop_app.ui.conversation import wording_of
from desktop_app.ui.desk import Desk
from desktop_app.ui.engine_link import Live
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column, grid, row
from desktop_app.ui.widgets.controls import Button, Label, Tile, shortened, symbol
from desktop_app.ui.widgets.numbers import writer
from desktop_app.ui.widgets.sheets import confirmation
from local_tools.answer import Status

_EXAMPLES, _EXAMPLES_BESIDE_PINS = 6, 4
_LEADERS = 3


class Home(Box):
    def __init__(self, desk: Desk) -> None:
        super().__init__(gap=12)
        self._desk, station = desk, desk.station
        self._examples: tuple[str, ...] = ()
        self.spring(2)
        self._hint = Label("", "muted", centre=True)
        self.add(column(Label(tr("What do you need to know?"), "display", centre=True), self._hint, gap=4, pad=(0, 6)))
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
        questions = list(dict.fromkeys([*station.profile.questions[:2], *self._examples]))
        questions = questions[: _EXAMPLES_BESIDE_PINS if station.pinned else _EXAMPLES]
        tiles: list[QWidget] = [
            Tile(text, partial(self._desk.ask, text), end="send", kind="example") for text in questions
        ]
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
            partial(desk.conversation.revisit, answer.question),
            detail=figure or _leaders(answer) or preview(answer, 110),
            kind="bare",
            styles=("heading", "pinned" if figure else ""),
        )
        remove = Button(tr("Unpin"), partial(self._offer_to_unpin, answer.question), "quiet", "close").wordless()
        cautions = (row(symbol("caution", "caution", 20), Label(text, "small"), grow=1, gap=8) for text in answer.notes)
        return row(column(tile, *cautions, gap=0), remove, grow=0, gap=0, pad=(12, 6), kind="card")

    def _offer_to_unpin(self, question: str) -> None:
        desk = self._desk
        unpin = partial(desk.send, requests.PinQuestion(question=question, pinned=False), desk.station.take_pins)
        title = tr("Take this off the home screen?")
        desk.stage.open(confirmation(title, shortened(wording_of(question), 300), tr("Unpin"), unpin))


def _leaders(answer: events.Answered) -> str:
    """A line for each of a comparison's first bars, or a trend's last points."""
    chart = answer.chart
    if answer.status is not Status.ANSWERED or not chart or len(chart.series) != 1:
        return ""
    points = [point for point in zip(chart.labels, chart.series[0].values, strict=False) if point[1] is not None]
    shown = points[-_LEADERS:] if chart.kind == "line" else points[:_LEADERS]
    write, unit = writer((value for _, value in shown), chart.unit), "" if chart.unit in (None, "%") else chart.unit
    lines = [f"{shortened(label, 24)}: {write(value)} {unit}".strip() for label, value in shown]
    if len(points) > len(shown):
        lines[-1] += " · " + tr("{count} more").format(count=len(points) - len(shown))
    return "\n".join(lines)
