"""The administrator's screen: a list of sections, and the one that is open."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from desktop_app.protocol import requests
from desktop_app.ui.admin.archives import Archives
from desktop_app.ui.admin.audit import Audit
from desktop_app.ui.admin.catalogue import Catalogue
from desktop_app.ui.admin.connections import Connections
from desktop_app.ui.admin.files import Files
from desktop_app.ui.admin.models import Models
from desktop_app.ui.admin.pin import pin_sheet
from desktop_app.ui.admin.section import Section
from desktop_app.ui.admin.settings import SettingList
from desktop_app.ui.admin.teachings import Questions, Words
from desktop_app.ui.admin.tools import Tools
from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import px, text_px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, Scroll, column, row
from desktop_app.ui.widgets.controls import Action, Button, press_only
from desktop_app.ui.widgets.stage import Page

_WIDEST_SECTION = 1320


class AdminScreen(Page):
    """Going back locks the station again."""

    def __init__(self, desk: Desk, section: int, quit_: Action) -> None:
        super().__init__(tr("Manage"))
        self._desk, self.section = desk, section
        self._sections: list[tuple[str, str, Callable[[Desk], Section]]] = [
            (tr("Files"), "folder", Files),
            (tr("Tables"), "table", Catalogue),
            (tr("Words"), "book", Words),
            (tr("Unanswered"), "question", Questions),
            (tr("Tools"), "tool", Tools),
            (tr("Connections"), "link", Connections),
            (tr("Models"), "chip", Models),
            (tr("Audit log"), "list", Audit),
            (tr("Backup"), "backup", Archives),
            (tr("Settings"), "settings", SettingList),
        ]
        self._set_pin = self.bar.add(Button(tr("Set a PIN"), self._offer_pin, "caution", "lock"))
        self.bar.add(Button(tr("Ask as a supervisor"), partial(desk.stage.dismiss, self), "quiet", "person"))
        if desk.station.kiosk:
            self.bar.add(Button(tr("Quit"), quit_, "quiet", "close"))
        self.tabs = [
            Button(name, partial(self._open, number), "tab", icon)
            for number, (name, icon, _) in enumerate(self._sections)
        ]
        menu = column(*self.tabs, gap=2, pad=10)
        menu.spring()
        side = Scroll(menu)
        side.setFixedWidth(px(90) + text_px(130))
        self._shown = Box()
        self.add(row(row(side, kind="side"), self._shown, grow=1, gap=0), 1)
        self.closed.connect(desk.station.lock)
        desk.station.session_changed.connect(self._follow_session)
        self._follow_session()
        desk.live(self, requests.GetTeachings, lambda reply: self._count(Questions, len(reply.questions)), "teachings")
        desk.live(self, requests.GetApprovals, lambda reply: self._count(Tools, len(reply.waiting)), "approvals")
        self._open(section)

    def _open(self, section: int) -> None:
        self.section = section
        press_only(self.tabs, section)
        self._shown.clear()
        self._shown.add(self._sections[section][2](self._desk)).setMaximumWidth(px(_WIDEST_SECTION))

    def _count(self, section: type[Section], waiting: int) -> None:
        for tab, (name, _, kind) in zip(self.tabs, self._sections, strict=True):
            if kind is section:
                tab.setText(f"{name} ({min(waiting, 99)})" if waiting else name)

    def _offer_pin(self) -> None:
        self._desk.stage.open(pin_sheet(self._desk))

    def _follow_session(self) -> None:
        self._set_pin.setHidden(self._desk.station.has_pin)
