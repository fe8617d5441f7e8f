"""Which tools are on, and the actions that wait for approval."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.admin.section import Listing, Section, heading
from desktop_app.ui.asking.approval import ApprovalCard
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column
from desktop_app.ui.widgets.controls import Switch, shortened
from desktop_app.ui.widgets.sheets import confirmation


class Tools(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, tr("Tools"), tr("What Linehand may do. A tool that changes anything always asks first."))
        self._approvals, self._tools = Box(gap=8), Box(gap=8)
        self.add(Listing(), 1).show_all([column(self._approvals, self._tools)])
        self._live = desk.live(self, requests.GetTools, self._show_tools, "tools")
        desk.live(self, requests.GetApprovals, self._show_approvals, "approvals")

    def _show_approvals(self, reply: events.Approvals) -> None:
        self._approvals.clear()
        self._approvals.setHidden(not reply.waiting)
        cards = (ApprovalCard(self.desk, approval, timed=False) for approval in reply.waiting)
        self._approvals.fill(heading(tr("Waiting for approval")), *cards)

    def _show_tools(self, reply: events.Tools) -> None:
        self._tools.clear()
        self._tools.fill(*map(self._switch, reply.tools))

    def _switch(self, tool: events.ToolEntry) -> QWidget:
        effects = {
            "read": tr("Only reads"),
            "write": tr("Writes on this PC"),
            "remote_read": tr("Reads from another system"),
            "remote_write": tr("Changes another system"),
        }
        facts = (
            tr("Plug-in") if tool.plugin else None,
            effects.get(tool.effect or "", tool.effect),
            tr("Resting after several time-outs") if tool.resting else None,
            tool.problem or (shortened(tool.description, 160) if tool.plugin else None),
        )
        detail = " · ".join(fact for fact in facts if fact)
        return Switch(tool.title, tool.enabled, partial(self._enable, tool), detail, kind="plain")

    def _enable(self, tool: events.ToolEntry, enabled: bool) -> None:
        def change() -> None:
            self.desk.send(requests.EnableTool(name=tool.name, enabled=enabled))
            self._live.refresh_soon()

        if enabled and tool.plugin:
            warning = tr("A plug-in is a program that runs on this PC. Turn it on only if you trust its source.")
            sheet = confirmation(tool.title, warning, tr("Turn on"), change)
            sheet.closed.connect(self._live.refresh_soon)
            self.desk.stage.open(sheet)
        else:
            change()
