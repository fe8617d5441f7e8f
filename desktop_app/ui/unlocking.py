"""Asking for the administrator's PIN."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt

from desktop_app.protocol import events, requests
from desktop_app.ui.desk import Desk
from desktop_app.ui.engine_link import Callback
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import grid
from desktop_app.ui.widgets.controls import Action, Button, Field
from desktop_app.ui.widgets.sheets import Sheet


def with_pin(desk: Desk, request: Callable[[str | None], requests.Request], done: Callback) -> None:
    """Send a request with the PIN, asking for that only where the engine will want it."""

    def refused(failure: events.Failed) -> None:
        if failure.reason == "locked":
            _ask_for_pin(desk, request, done)
        else:
            desk.tell(failure)

    if desk.station.has_pin and not desk.station.is_unlocked:
        _ask_for_pin(desk, request, done)
    else:
        desk.station.engine.send(request(None), desk.stage, done, refused)


def unlock(desk: Desk, then: Action) -> None:
    def unlocked(session: events.Session) -> None:
        desk.station.take_session(session)
        then()

    with_pin(desk, lambda pin: requests.Unlock(pin=pin), unlocked)


def _ask_for_pin(desk: Desk, request: Callable[[str | None], requests.Request], done: Callback) -> None:
    field = Field(tr("PIN"), secret=True, kind="large")
    field.setAlignment(Qt.AlignmentFlag.AlignCenter)
    sheet = Sheet(tr("Administrator's PIN"), field, width=420)

    def submit() -> None:
        if pin := field.text():
            field.clear()
            desk.submit(sheet, request(pin), done)

    keys = [Button(digit, partial(field.insert, digit), "key") for digit in "1234567890"]
    erase = Button(tr("Erase"), field.backspace, "key", "erase").wordless()
    enter = Button(tr("OK"), submit, "primary")
    enter.setSizePolicy(enter.sizePolicy().horizontalPolicy(), enter.sizePolicy().horizontalPolicy())
    sheet.body.add(grid(*keys[:9], erase, keys[9], enter, columns=3, gap=8))
    field.returnPressed.connect(submit)
    desk.stage.open(sheet)
