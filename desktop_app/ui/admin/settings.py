"""Every declared setting, each changed in a sheet of its own."""

from __future__ import annotations

import unicodedata
from functools import partial
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from desktop_app import settings
from desktop_app.protocol import requests
from desktop_app.ui.admin.pin import pin_sheet
from desktop_app.ui.admin.section import Listing, Section
from desktop_app.ui.admin.setting_names import group_names, setting_names, value_names
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import row
from desktop_app.ui.widgets.controls import Button, Field, Label, Options, Switch, Tile, shortened, symbol
from desktop_app.ui.widgets.sheets import Sheet, form, menu

_TEXT_SCALES = (0.85, 1, 1.15, 1.3, 1.5)
_SPARE_SHIFT_ROWS = 3


def _narrow(text: str) -> str:
    """A Chinese input method types full-width digits and colons."""
    return unicodedata.normalize("NFKC", text).strip()


def _clock(text: str) -> str:
    return _narrow(text).zfill(5)


def _group(name: str) -> str:
    return name.rpartition(".")[0] or "window"


class KeyField(Field):
    """Shows the key that is pressed, since nobody knows what a foot switch sends."""

    _PASSED_ON = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Return, Qt.Key.Key_Enter)
    _MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in self._PASSED_ON:
            super().keyPressEvent(event)
        elif event.key() not in self._MODIFIERS:
            self.setText(QKeySequence(event.keyCombination()).toString())


class SettingList(Section):
    def __init__(self, desk: Desk) -> None:
        pin = Button(tr("Administrator's PIN"), lambda: desk.stage.open(pin_sheet(desk)), "plain", "lock")
        super().__init__(desk, tr("Settings"), tr("A change takes effect at once."), pin)
        self._declared, self._names = dict(settings.declared()), setting_names()
        groups = {group: group_names().get(group, group) for group in map(_group, self._declared)}
        self._group = self.add(Options("", groups, "window"))
        self._list = self.add(Listing(), 1)
        self._group.changed.connect(self._show)
        desk.station.settings_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        values = settings.dotted(self.desk.station.settings.model_dump(mode="json"))
        shown = (name for name in self._declared if _group(name) == self._group.value and name in values)
        self._list.show_all([self._tile(name, self._declared[name], values[name]) for name in shown])

    def _tile(self, name: str, declared: FieldInfo, value: Any) -> QWidget:
        title = self._names.get(name) or declared.description or name
        if isinstance(value, bool):
            return Switch(title, value, partial(self._change, name), kind="plain")
        choices = self._choices(name, declared)
        if choices:
            text = choices.get(value, str(value))
            edit = partial(
                menu, title, [(label, partial(self._change, name, key)) for key, label in choices.items()], text
            )
        elif name == "calendar.shifts":
            text, edit = (
                ", ".join(shift["name"] for shift in value) or tr("Not set"),
                partial(self._shifts_sheet, title, value),
            )
        else:
            text = f"{value:.10g}" if isinstance(value, float) else str(value)
            text = text[:5] if name == "calendar.day_starts" else text
            edit = partial(self._text_sheet, title, name, text)
        end = row(Label(shortened(text, 30), "strong", wrap=False), symbol("right"), grow=0, gap=8)
        return Tile(title, lambda: self.desk.stage.open(edit()), end=end)

    def _choices(self, name: str, declared: FieldInfo) -> dict[Any, str]:
        if name == "voice.microphone":
            return {"": tr("As the system"), **dict(self.desk.conversation.talk.microphone.devices())}
        if name == "window.text_scale":
            return {scale: f"{scale:.0%}" for scale in _TEXT_SCALES}
        if get_origin(declared.annotation) is Literal:
            return {value: value_names().get(value, value) for value in get_args(declared.annotation)}
        return {}

    def _change(self, name: str, value: object) -> None:
        self.desk.send(requests.ChangeSettings(values={name: value}), self.desk.station.take_settings)

    def _submit(self, sheet: Sheet, name: str, value: object) -> None:
        self.desk.submit(sheet, requests.ChangeSettings(values={name: value}), self.desk.station.take_settings)

    def _text_sheet(self, title: str, name: str, text: str) -> Sheet:
        field = (
            KeyField(tr("Press the key or the switch"), text) if name == "voice.talk_key" else Field(tr("Value"), text)
        )
        field.selectAll()
        tidy = _clock if name == "calendar.day_starts" else _narrow
        sheet = form(title, (field,), tr("Save"), lambda sheet: self._submit(sheet, name, tidy(field.text())))
        sheet.offer_aside(tr("Use the default"), partial(self._submit, sheet, name, None))
        return sheet

    def _shifts_sheet(self, title: str, shifts: list[dict[str, str]]) -> Sheet:
        blank = [{"name": "", "start": "", "end": ""}] * max(1, _SPARE_SHIFT_ROWS - len(shifts))
        rows = [
            (
                Field(tr("Name"), shift["name"], hint=tr("Day shift")),
                Field(tr("Starts"), shift["start"][:5], hint="08:00"),
                Field(tr("Ends"), shift["end"][:5], hint="20:00"),
            )
            for shift in [*shifts, *blank]
        ]

        for field in (field for fields in rows[1:] for field in fields):
            field.setPlaceholderText("")

        def save() -> None:
            entered = [
                {"name": name.entered, "start": _clock(start.text()), "end": _clock(end.text())}
                for name, start, end in rows
                if name.entered or start.entered or end.entered
            ]
            self._submit(sheet, "calendar.shifts", entered)

        about = Label(tr("Name each shift as the tables do, and write times as 08:00."), "muted")
        headings = row(*(Label(field.accessibleName(), "heading") for field in rows[0]), gap=8)
        sheet = Sheet(title, about, headings, *(row(*fields, gap=8) for fields in rows))
        sheet.offer(tr("Save"), save)
        return sheet
