"""The conversation's cards. The newest has the screen to itself, so an older figure is never read by mistake."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent

from desktop_app.ui.asking.card import Card
from desktop_app.ui.asking.composer import Reword
from desktop_app.ui.conversation import Turn
from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, Scroll, centred, column, discard
from desktop_app.ui.widgets.controls import Action, Button, Label

_MARGIN = 14
_UNIMPORTANT = 36  # a card's foot, whose buttons can still be read


class Feed(Scroll):
    def __init__(self, desk: Desk, reword: Reword, open_history: Action) -> None:
        cards, earlier = Box(gap=_MARGIN), Button(tr("Earlier answers"), open_history, "quiet", "history")
        content = column(earlier, cards)
        content.spring()
        super().__init__(centred(content, pad=(24, _MARGIN)))
        self._desk, self._reword, self._cards, self._earlier = desk, reword, cards, earlier
        self._shown: dict[Turn, Box] = {}
        self._following, self._placing = True, False
        self._more = Button(tr("More"), self._page_down, "primary", "down")
        self._more.setParent(self)
        self._more.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Page Down does the same
        self._more.hide()
        self._builder = QTimer(self, singleShot=True, interval=0)
        self._builder.timeout.connect(self._build)
        self._follower = QTimer(self, singleShot=True, interval=0)
        self._follower.timeout.connect(self._follow)
        self.verticalScrollBar().valueChanged.connect(self._let_go)
        self.verticalScrollBar().valueChanged.connect(self._offer_more)
        self.verticalScrollBar().rangeChanged.connect(self._follow_soon)
        desk.conversation.added.connect(self._take)
        desk.conversation.reset.connect(self._build)
        self._build()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._follow_soon()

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
            self._shown[turn].spring()
            self._cards.line.insertWidget(turns.index(turn) - len(missing) + 1, self._shown[turn])
            self._builder.start()
            self._follow_soon()

    def _let_go(self) -> None:
        """Once the worker scrolls, by any means, the view is theirs until the next question."""
        if not (self._placing or self._follower.isActive()):
            self._following = False

    def _follow_soon(self) -> None:
        self._follower.start()

    def _follow(self) -> None:
        turns = self._desk.conversation.turns
        newest = self._shown.get(turns[-1]) if turns else None
        for holder in self._shown.values():
            holder.setMinimumHeight(max(0, self.viewport().height() - 2 * px(_MARGIN)) if holder is newest else 0)
        if newest and self._following:
            self._placing = True
            self.verticalScrollBar().setValue(self.top_of(newest) - px(_MARGIN))
            self._placing = False
        self._offer_more()

    def _offer_more(self) -> None:
        """A thin scroll bar is easy to miss and hard to catch in a glove, and what is below may be the last steps."""
        bar, more = self.verticalScrollBar(), self._more
        more.setVisible(bar.maximum() - bar.value() > px(_UNIMPORTANT))
        more.adjustSize()
        right = self._cards.mapTo(self, self._cards.rect().topRight()).x()
        more.move(right - more.width() - px(8), self.height() - more.height() - px(8))

    def _page_down(self) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + self.height() * 3 // 4)
