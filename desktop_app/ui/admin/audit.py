"""The audit log: who asked or changed what, and when."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from functools import partial

from desktop_app.protocol import events, requests
from desktop_app.ui.admin.section import Section, fact
from desktop_app.ui.asking.approval import written
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets import pickers
from desktop_app.ui.widgets.boxes import row
from desktop_app.ui.widgets.controls import Button, Field, Options
from desktop_app.ui.widgets.sheets import Sheet, menu
from desktop_app.ui.widgets.table import Table

_SHOWN = 500
_LONGEST_DETAIL = 2000


def _kinds() -> dict[str, str]:
    return {"question": tr("Question"), "call": tr("Tool"), "approval": tr("Approval"), "admin": tr("Change")}


def _outcomes() -> dict[str, str]:
    return {
        "answered": tr("Answered"),
        "clarify": tr("Asked back"),
        "not_found": tr("No answer"),
        "error": tr("Failed"),
        "failed": tr("Failed"),
        "done": tr("Done"),
        "approved": tr("Approved"),
        "refused": tr("Refused"),
        "unanswered": tr("No reply"),
        "stopped": tr("Stopped"),
        "timed_out": tr("Timed out"),
        "background": tr("In the background"),
        "resting": tr("Resting"),
        "too_often": tr("Too many tries"),
        "unconfirmed": tr("Unconfirmed"),
        "wrong_pin": tr("Wrong PIN"),
        "too_many_tries": tr("Too many tries"),
    }


def _when(entry: events.AuditEntry) -> str:
    return f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}"


def _summary(entry: events.AuditEntry) -> str:
    return str(entry.tool or entry.detail.get("question") or entry.detail.get("request") or "")[:200]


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
        self._kind = self.add(Options("", {"": tr("All"), **_kinds()}, ""))
        self._table = self.add(Table(tr("Audit log"), self._open, empty=tr("Nothing matches that.")), 1)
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

    def _show(self, reply: events.AuditEntries) -> None:
        self._entries, kinds, outcomes = reply.entries, _kinds(), _outcomes()
        rows = [
            (_when(e)[:-3], e.user, kinds.get(e.kind, e.kind), outcomes.get(e.outcome, e.outcome), _summary(e))
            for e in reply.entries
        ]
        self._table.show_rows((tr("When"), tr("Worker"), tr("Kind"), tr("Result"), tr("Details")), rows)

    def _open(self, number: int) -> None:
        entry = self._entries[number]
        facts = {
            tr("Worker"): entry.user,
            tr("Tool"): entry.tool,
            tr("Result"): _outcomes().get(entry.outcome, entry.outcome),
        }
        shown = (
            fact(name, written(value)[:_LONGEST_DETAIL])
            for name, value in (facts | entry.detail).items()
            if value is not None
        )
        self.desk.stage.open(Sheet(_when(entry), *shown, width=760))

    def _offer_export(self) -> None:
        pickers.new_file(self.desk.stage, tr("Export"), f"audit-{date.today()}.xlsx", self._export)

    def _export(self, path: str) -> None:
        stage = self.desk.stage
        self.desk.send(self._request(path), lambda _: stage.tell(tr("Saved as {path}").format(path=path)))
