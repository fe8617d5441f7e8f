"""The strips along the top, for what holds on every screen: a sample, an unlocked station, a fault."""

from __future__ import annotations

from functools import partial

from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, row
from desktop_app.ui.widgets.controls import Action, Button, Label, symbol
from desktop_app.ui.widgets.sheets import Sheet


class Strips(Box):
    def __init__(self, desk: Desk) -> None:
        super().__init__(gap=0)
        self._desk = desk
        self._shown: list[tuple[str, str, str]] = []
        station = desk.station
        for change in (station.session_changed, station.news_changed, station.engine.state_changed, desk.stage.changed):
            change.connect(self._show)

    def _show(self) -> None:
        strips = self._wanted()
        if (words := [strip[:3] for strip in strips]) == self._shown:
            return
        self._shown = words
        self.clear()
        for icon, text, verb, action in strips:
            button = Button(verb, action, "quiet") if verb else None
            parts = symbol(icon, "caution"), Label(text, "caution"), button
            self.add(row(*parts, grow=1, pad=(24, 0 if button else 12), kind="strip"))

    def _wanted(self) -> list[tuple[str, str, str, Action | None]]:
        station, engine = self._desk.station, self._desk.station.engine
        strips: list[tuple[str, str, str, Action | None]] = []
        if engine.state == "restarting":
            strips.append(
                ("caution", tr("Linehand had a fault, and is starting again. Your answers are kept."), "", None)
            )
        elif engine.state == "stopped":
            strips.append(
                ("caution", tr("Linehand cannot start. Tell your administrator."), tr("Details"), self._explain_stop)
            )
        if station.is_sample:
            leave = "" if station.kiosk and station.has_pin else tr("Use my own files")
            text = tr("Sample plant: these figures and manuals are invented.")
            strips.append(("book", text, leave, partial(station.open_sample, False)))
        if len(self._desk.stage.pages) <= 1:
            if station.is_unlocked:
                text = tr("Unlocked: answers include the supervisors' folders.")
                strips.append(("lock", text, tr("Lock"), station.lock))
            if station.notices:
                strips.append(("caution", tr("Something needs attention."), tr("Details"), self._explain_notices))
        return strips

    def _explain_stop(self) -> None:
        engine = self._desk.station.engine
        advice = Label(tr("Run “linehand doctor” to find the cause. The last message was:"))
        words = Label(engine.last_words.decode(errors="replace").strip()[-700:] or "—", "small")
        sheet = Sheet(tr("Linehand cannot start"), advice, words, width=820)
        sheet.offer(tr("Try again"), sheet.then(engine.try_again))
        self._desk.stage.open(sheet)

    def _explain_notices(self) -> None:
        station = self._desk.station
        notices = (Label(notice.get(station.language) or notice.get("en", "")) for notice in station.notices)
        sheet = Sheet(tr("Something needs attention."), *notices, width=760)
        sheet.offer(tr("OK"), sheet.then(station.dismiss_notices))
        self._desk.stage.open(sheet)
