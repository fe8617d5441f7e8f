"""Signing in by name or badge, and a signed-in worker's own choices."""

from __future__ import annotations

from functools import partial
from typing import Literal

from desktop_app.protocol import events, requests
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Scroll, centred, column, row
from desktop_app.ui.widgets.controls import Button, Field, Label, Switch, symbol
from desktop_app.ui.widgets.sheets import Sheet, confirmation
from desktop_app.ui.widgets.stage import Page


class SignInPage(Page):
    """A badge scanner types its code and then Enter, so the name's box takes both."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(tr("Sign in"))
        self._desk = desk
        self.bar.add(language_button(desk))
        self._name = Field(tr("Your name or badge"), hint=tr("Your name or badge"), kind="large")
        self._name.returnPressed.connect(self._sign_in)
        content = column(gap=14)
        content.spring(2)
        content.fill(
            symbol("person", "accent", 72),
            Label(tr("Scan your badge, or type your name"), "display", centre=True),
            Label(tr("Your questions and pins are then kept apart from everyone else's."), "muted", centre=True),
            self._name,
            row(
                Button(tr("Ask without signing in"), self.closed.emit), Button(tr("Sign in"), self._sign_in, "primary")
            ),
        ).spring(3)
        self.add(Scroll(centred(content, 680)), 1)

    def _sign_in(self) -> None:
        if name := self._name.entered:
            self._name.clear()
            self._desk.station.sign_in(name, self._desk.tell)


def language_button(desk: Desk) -> Button:
    """It names the other language in that language, for someone who cannot read this one."""
    other: Literal["en", "zh"] = "en" if desk.station.language == "zh" else "zh"
    return Button(tr("中文"), partial(desk.station.choose_language, other), "quiet", "globe")


def profile_sheet(desk: Desk) -> Sheet:
    station = desk.station

    def change(request: requests.GetProfile) -> None:
        desk.send(request, station.take_profile)

    def erased(profile: events.Profile) -> None:
        station.take_profile(profile)
        desk.conversation.clear()
        desk.stage.tell(tr("Your history is erased."))

    def offer_to_erase() -> None:
        erase = partial(desk.send, requests.GetProfile(erase_history=True), erased)
        desk.stage.open(confirmation(tr("Erase my history"), tr("This cannot be undone."), tr("Erase"), erase))

    sheet = Sheet(
        station.user or "",
        Switch(
            tr("Remember what I usually ask"),
            station.profile.kept,
            lambda on: change(requests.GetProfile(keep=on)),
            ", ".join(station.profile.usual),
        ),
        Switch(
            tr("Show tables before charts"),
            station.profile.form == "table",
            lambda on: change(requests.GetProfile(form="table" if on else "any")),
        ),
    )
    sheet.offer(tr("Erase my history"), sheet.then(offer_to_erase), "danger")
    sheet.offer(tr("Sign out"), sheet.then(station.end_visit))
    return sheet
