"""Earlier answers, and a search of them."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer

from desktop_app.protocol import events, requests
from desktop_app.ui.asking.card import Card
from desktop_app.ui.asking.composer import Reword
from desktop_app.ui.asking.summary import preview
from desktop_app.ui.conversation import Turn, wording_of
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, Scroll, centred, column, row
from desktop_app.ui.widgets.controls import Button, Field, Label, Tile, note, shortened, symbol, vacancy
from desktop_app.ui.widgets.numbers import moment
from desktop_app.ui.widgets.stage import Page

PAGE_LENGTH = 12
_TYPING_PAUSE_MS = 200


class HistoryPage(Page):
    def __init__(self, desk: Desk, reword: Reword) -> None:
        super().__init__(tr("History"))
        self._desk, self._reword, self._asked = desk, reword, 0
        self._starts: list[int | None] = [None]  # of each page so far
        self._search = Field(tr("Search the history"), hint=tr("Search questions and answers"), kind="large")
        self._list = Box(gap=8)
        self.add(centred(self._search))
        self._scroll = self.add(Scroll(centred(self._list, pad=(24, 0))), 1)
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(partial(self._fetch, [None]))
        self._search.textChanged.connect(lambda: pause.start())
        self._fetch([None])

    def _fetch(self, starts: list[int | None]) -> None:
        self._starts = starts
        request = requests.GetHistory(search=self._search.entered, before=starts[-1], count=PAGE_LENGTH + 1)
        self._asked = self._desk.station.engine.send(request, self, self._show, self._desk.tell)

    def _show(self, reply: events.History) -> None:
        if reply.id != self._asked:
            return
        answers, starts = reply.answers[:PAGE_LENGTH], self._starts
        self._list.clear()
        for answer in answers:
            tile = Tile(
                shortened(wording_of(answer.question), 120),
                partial(self._open, answer),
                detail=preview(answer, 110),
                end=row(Label(moment(answer.asked), "small", wrap=False), symbol("right"), grow=0, gap=8),
                styles=("strong", "muted"),
            )
            self._list.add(tile)
        if not answers:
            self._list.add(self._vacancy())
        newer = Button(tr("Newer"), partial(self._fetch, starts[:-1]), icon="left") if len(starts) > 1 else None
        more = len(reply.answers) > PAGE_LENGTH
        older = Button(tr("Older"), partial(self._fetch, [*starts, answers[-1].turn]), icon="right") if more else None
        self._list.add(row(newer, older, pad=(0, 8)))
        self._list.spring()
        self._scroll.verticalScrollBar().setValue(0)

    def _vacancy(self) -> Box:
        if self._search.entered:
            return vacancy("search", tr("Nothing matches that."), tr("Try fewer words."))
        return vacancy("history", tr("Nothing has been asked yet."), tr("Your answers will be kept here."))

    def _open(self, answer: events.Answered) -> None:
        page = Page(tr("An earlier answer"))
        page.bar.add(Button(tr("Ask again"), partial(self._desk.ask, answer.question), "primary", "send"))
        caution = tr("This answer is from {date}. The files may have changed since.")
        age = note(caution.format(date=f"{answer.asked:%Y-%m-%d %H:%M}" if answer.asked else "—"))
        content = column(age, Card(self._desk, Turn(answer.question, answer), self._reword))
        content.spring()
        page.add(Scroll(centred(content)), 1)
        self._desk.stage.open(page)
