"""Setting, changing and removing the administrator's PIN."""

from __future__ import annotations

from functools import partial

from desktop_app.protocol import requests
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.controls import Field
from desktop_app.ui.widgets.sheets import Sheet, form

_SHORTEST_PIN = 4


def pin_sheet(desk: Desk) -> Sheet:
    first, second = Field(tr("New PIN"), secret=True), Field(tr("The same again"), secret=True)

    def save(sheet: Sheet) -> None:
        if len(first.text()) < _SHORTEST_PIN:
            sheet.problem.say(tr("A PIN needs at least 4 characters."))
        elif first.text() != second.text():
            sheet.problem.say(tr("The two do not match.") if second.text() else "")
            second.setFocus()
        else:
            desk.submit(sheet, requests.SetPin(new=first.text()), desk.station.take_session)

    about = tr("Until there is one, anyone here can open these screens and the supervisors' folders.")
    sheet = form(tr("Administrator's PIN"), (first, second), tr("Save"), save, "" if desk.station.has_pin else about)
    if desk.station.has_pin:
        remove = partial(desk.submit, sheet, requests.SetPin(), desk.station.take_session)
        sheet.offer_aside(tr("Remove the PIN"), remove, "danger")
    return sheet
