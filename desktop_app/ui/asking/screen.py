"""The one screen that a worker needs."""

from __future__ import annotations

from PySide6.QtGui import QResizeEvent

from desktop_app.ui.adding import ImportMeter
from desktop_app.ui.asking.composer import Composer
from desktop_app.ui.asking.feed import Feed
from desktop_app.ui.asking.first_start import FirstStart
from desktop_app.ui.asking.history import HistoryPage
from desktop_app.ui.asking.home import Home
from desktop_app.ui.asking.signing_in import SignInPage, language_button, profile_sheet
from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import text_px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, Scroll, centred, column, row
from desktop_app.ui.widgets.controls import Action, Button, Label, logo, shortened

_ROOM_FOR_WORDS = 980


class AskScreen(Box):
    def __init__(self, desk: Desk, manage: Action) -> None:
        super().__init__(gap=0)
        self._desk = desk
        self.composer = Composer(desk)
        self._new = Button(tr("Start over"), desk.conversation.clear, "quiet", "home")
        self._person = Button(tr("Sign in"), self._open_person, "quiet", "person")
        self._history = Button(tr("History"), self.open_history, "quiet", "history")
        self._buttons = [
            self._new,
            self._history,
            self._person,
            language_button(desk),
            Button(tr("Manage"), manage, "quiet", "settings"),
        ]
        name = Label("Linehand", "title", wrap=False)
        self.add(row(row(logo(38), name, grow=1), *self._buttons, grow=0, gap=6, pad=(24, 8), kind="bar"))
        self.home = self.add(Scroll(centred(Home(desk))), 1)
        self.feed = self.add(Feed(desk, self.composer.reword, self.open_history), 1)
        self._first_start = self.add(Box(), 1)
        dock = column(ImportMeter(desk.station, brief=True), self.composer)
        self._dock = self.add(centred(dock, pad=(24, 12), kind="dock"))
        desk.conversation.added.connect(self._arrange)
        desk.conversation.reset.connect(self._arrange)
        desk.station.session_changed.connect(self._arrange)
        desk.station.settings_changed.connect(self._arrange)
        self._arrange()

    def open_history(self) -> None:
        self._desk.stage.open(HistoryPage(self._desk, self.composer.reword))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for button in self._buttons:
            button.wordless(self.width() < text_px(_ROOM_FOR_WORDS))

    def _open_person(self) -> None:
        self._desk.stage.open(profile_sheet(self._desk) if self._desk.station.user else SignInPage(self._desk))

    def _arrange(self) -> None:
        station, talking = self._desk.station, bool(self._desk.conversation.turns)
        empty = station.session is not None and not (station.session.files or station.is_sample)
        welcoming = empty and not (talking or self.composer.box.text())
        if welcoming and not self._first_start.line.count():
            self._first_start.add(FirstStart(self._desk))
        returning = self._dock.isHidden() and not welcoming
        for widget, shown in (
            (self._first_start, welcoming),
            (self.home, not (talking or welcoming)),
            (self.feed, talking),
            (self._dock, not welcoming),
            (self._new, talking),
            (self._history, not welcoming),
            (self._person, station.settings.station.sign_in or bool(station.user)),
        ):
            widget.setHidden(not shown)
        self._person.relabel(shortened(station.user, 14) if station.user else tr("Sign in"))
        if welcoming and self.isVisible():
            self.setFocus()
        elif returning and self.isVisible():
            self.composer.box.setFocus()
