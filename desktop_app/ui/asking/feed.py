"""The conversation's cards, with the newest kept in view."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer

from desktop_app.ui.asking.card import Card
from desktop_app.ui.conversation import Turn
from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, Scroll, centred, column, discard
from desktop_app.ui.widgets.controls import Action, Button, Label


class Feed(Scroll):
    def __init__(self, desk: Desk, reword: Callable[[str], object], open_history: Action) -> None:
        cards, earlier = Box(gap=16), Button(tr("Earlier answers"), open_history, "quiet", "history")
        content = column(earlier, cards)
        content.spring()
        super().__init__(centred(content))
        self._desk, self._reword, self._cards, self._earlier = desk, reword, cards, earlier
        self._shown: dict[Turn, Box] = {}
        self._following = True
        self._builder = QTimer(self, singleShot=True, interval=0)
        self._builder.timeout.connect(self._build)
        self._follower = QTimer(self, singleShot=True, interval=0)
        self._follower.timeout.connect(self._follow)
        self.verticalScrollBar().actionTriggered.connect(self._let_go)
        self.verticalScrollBar().rangeChanged.connect(self._follow_soon)
        desk.conversation.added.connect(self._take)
        desk.conversation.reset.connect(self._build)
        self._build()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._follow_soon()
        return super().eventFilter(watched, event)

    def _take(self) -> None:
        self._following = True
        self._builder.start()

    def _build(self) -> None:
        """One card at a time, the newest first, so that a screenful of them never holds up the window."""
        turns = list(self._desk.conversation.turns)
        self._earlier.setHidden(not self._desk.conversation.has_earlier)
        for turn in self._shown.keys() - set(turns):
            self._cards.line.removeWidget(self._shown[turn])
            discard(self._shown.pop(turn))
        if missing := [turn for turn in turns if turn not in self._shown]:
            turn = missing[-1]
            lapse = Label(tr("A new conversation starts here."), "small", centre=True) if turn.afresh else None
            self._shown[turn] = column(lapse, Card(self._desk, turn, self._reword))
            self._cards.line.insertWidget(turns.index(turn) - len(missing) + 1, self._shown[turn])
            self._builder.start()
            self._follow_soon()

    def _let_go(self) -> None:
        self._following = False

    def _follow_soon(self) -> None:
        self._follower.start()

    def _follow(self) -> None:
        """A card that is taller than the screen shows from its top, where the figure is."""
        turns = self._desk.conversation.turns
        if self._following and turns and (newest := self._shown.get(turns[-1])):
            self.verticalScrollBar().setValue(newest.mapTo(self.widget(), newest.rect().topLeft()).y() - px(12))
