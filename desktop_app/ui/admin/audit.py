"""The audit log: who asked or changed what, and when."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from functools import partial

from desktop_app.protocol import events, requests
from desktop_app.ui.admin.audit_names import kind_names, outcome_names, request_names
from desktop_app.ui.admin.section import Section
from desktop_app.ui.admin.setting_names import setting_names
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets import pickers
from desktop_app.ui.widgets.boxes import flow, row
from desktop_app.ui.widgets.controls import Button, Field, Label, Options, fact, vacancy
from desktop_app.ui.widgets.fold import Fold
from desktop_app.ui.widgets.numbers import spelled_out
from desktop_app.ui.widgets.sheets import Sheet, menu
from desktop_app.ui.widgets.table import Table

_SHOWN = 500
_LONGEST_DETAIL = 2000


class Audit(Section):
    def __init__(self, desk: Desk) -> None:
        export = Button(tr("Export"), self._offer_export, "plain", "export")
        about = tr("The newest {count} entries that match. An export has them all.").format(count=_SHOWN)
        super().__init__(desk, tr("Audit log"), about, export)
        self._entries: tuple[events.AuditEntry, ...] = ()
        self._days: int | None = None
        self._search = Field(tr("Search the log"), hint=tr("Search the log"))
        self._user = Field(tr("Worker"), hint=tr("Worker"))
        self._period = Button(tr("Any time"), self._offer_periods, icon="history")
        self.add(row(row(self._search, self._user), self._period, grow=0))
        self._kind = self.add(Options("", {"": tr("All"), **kind_names()}, ""))
        self._table = self.add(Table(tr("Audit log"), self._open, vacancy("search", tr("Nothing matches that."))), 1)
        self._titles = request_names() | setting_names()
        desk.send(requests.GetTools(), self._take_titles, self)
        self._live = desk.live(self, self._request, self._show)
        for change in (self._search.textChanged, self._user.textChanged, self._kind.changed):
            change.connect(self._live.refresh_soon)

    def _request(self, export: str | None = None) -> requests.GetAudit:
        return requests.GetAudit(
            search=self._search.entered,
            user=self._user.entered or None,
            kind=self._kind.value or None,
            since=datetime.now() - timedelta(days=self._days) if self._days else None,
            count=_SHOWN,
            export=export,
        )

    def _offer_periods(self) -> None:
        periods = {tr("Any time"): None, tr("Last 24 hours"): 1, tr("Last 7 days"): 7, tr("Last 30 days"): 30}
        options = [(name, partial(self._set_period, name, days)) for name, days in periods.items()]
        self.desk.stage.open(menu(tr("When"), options, self._period.accessibleName()))

    def _set_period(self, name: str, days: int | None) -> None:
        self._days = days
        self._period.relabel(name)
        self._live.refresh()

    def _take_titles(self, reply: events.Tools) -> None:
        self._titles |= {tool.name: tool.title for tool in reply.tools}
        self._show(events.AuditEntries(entries=self._entries))

    def _summary(self, entry: events.AuditEntry) -> str:
        """What was done, and to what."""
        detail = entry.detail
        if entry.kind == "question":
            return str(detail.get("question", ""))
        if entry.kind == "approval":
            return f"{tr('Approval')} · {self._titles.get(entry.tool or '', entry.tool)}"
        names = [entry.tool] if entry.tool else [detail.get("action") or detail.get("request", "")]
        if entry.kind == "admin":
            names += [*detail.get("values", ()), *detail.get("paths", ()), detail.get("name") or detail.get("path")]
        return " · ".join(self._titles.get(name, name) for name in names[:4] if name)

    def _show(self, reply: events.AuditEntries) -> None:
        self._entries, outcomes = reply.entries, outcome_names()
        rows = [
            (
                f"{e.at.astimezone():%Y-%m-%d %H:%M}",
                e.user or "—",
                outcomes.get(e.outcome, e.outcome),
                self._summary(e)[:200],
            )
            for e in reply.entries
        ]
        self._table.show_rows((tr("When"), tr("Worker"), tr("Result"), tr("What")), rows)

    def _open(self, number: int) -> None:
        entry = self._entries[number]
        recorded = ({"tool": entry.tool} if entry.tool else {}) | entry.detail
        exact = "\n".join(f"{name}: {spelled_out(value)[:_LONGEST_DETAIL]}" for name, value in recorded.items())
        details = Fold(tr("Technical details"), partial(Label, exact, "small"))
        sheet = Sheet(
            f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}",
            fact(kind_names().get(entry.kind, entry.kind), self._summary(entry)),
            fact(tr("Worker"), entry.user or ""),
            fact(tr("Result"), outcome_names().get(entry.outcome, entry.outcome)),
            flow(details.button),
            details,
            width=760,
        )
        self.desk.stage.open(sheet)

    def _offer_export(self) -> None:
        pickers.new_file(self.desk.stage, tr("Export"), f"audit-{date.today()}.xlsx", self._export)

    def _export(self, path: str) -> None:
        stage = self.desk.stage
        self.desk.send(self._request(path), lambda _: stage.tell(tr("Saved as {path}").format(path=path)))
