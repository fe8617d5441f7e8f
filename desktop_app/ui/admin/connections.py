"""The plant's own systems that Linehand may reach."""

from __future__ import annotations

from functools import partial

from desktop_app.protocol import events, requests
from desktop_app.ui.admin.section import Section
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.controls import Button, Field, Label, Switch, fact, note, vacancy
from desktop_app.ui.widgets.sheets import Sheet, confirmation, form
from desktop_app.ui.widgets.table import Table

_MOST_OFFERS = 40


class Connections(Section):
    def __init__(self, desk: Desk) -> None:
        add = None if desk.station.is_sample else Button(tr("Connect a database"), self._offer, "primary", "add")
        about = tr("Linehand reaches only what is listed here. Other kinds are added with “linehand connect”.")
        super().__init__(desk, tr("Connections"), about, add)
        self._connections: tuple[events.ConnectionEntry, ...] = ()
        empty = vacancy("link", tr("Nothing is connected."), tr("Linehand answers from the plant's files alone."))
        self._table = self.add(Table(tr("Connections"), self._open, empty), 1)
        desk.live(self, requests.GetConnections, self._show, "tools")

    def _show(self, reply: events.ConnectionList) -> None:
        self._connections = listed = reply.connections
        rows = [(one.name, one.address, tr("Out of reach") if one.problem else tr("Ready")) for one in listed]
        inks = ["danger" if one.problem else "ink" for one in listed]
        self._table.show_rows((tr("Name"), tr("Address"), tr("State")), rows, inks)

    def _open(self, number: int) -> None:
        desk, one = self.desk, self._connections[number]
        sheet = Sheet(
            one.name,
            Label(one.address, "small"),
            note(one.problem) if one.problem else None,
            Label(tr("Supervisors only"), "strong") if one.restricted else None,
            fact(tr("What it offers"), "\n".join(one.offers[:_MOST_OFFERS])),
            width=760,
        )
        sheet.offer(tr("Disconnect"), sheet.then(partial(self._offer_removal, one.name)), "danger")
        sheet.offer(tr("Read it afresh"), partial(desk.submit, sheet, requests.Reconnect(name=one.name)))
        desk.stage.open(sheet)

    def _offer_removal(self, name: str) -> None:
        remove = partial(self.desk.send, requests.Disconnect(name=name))
        warning = tr("Answers stop using it, and its password is forgotten.")
        self.desk.stage.open(confirmation(name, warning, tr("Disconnect"), remove))

    def _offer(self) -> None:
        address = Field(tr("Address"), hint="postgresql://reader@server/plant", longest=2000)
        password = Field(tr("Password"), secret=True, longest=2000)
        tables = Field(tr("Tables, with commas between. * matches anything"))
        restricted = Switch(tr("Supervisors only"), on=False)

        def connect(sheet: Sheet) -> None:
            if not address.entered:
                address.setFocus()
                return
            request = requests.Connect(
                kind="database",
                address=address.entered,
                secret=password.text() or None,
                tables=tuple(tables.listed),
                restricted=restricted.isChecked(),
            )
            self.desk.submit(sheet, request)

        sheet = form(tr("Connect a database"), (address, password, tables), tr("Connect"), connect)
        sheet.body.add(restricted)
        self.desk.stage.open(sheet)
