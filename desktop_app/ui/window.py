"""The window itself: its keys, its idleness, and building its screens in the language and colours in force."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QKeyCombination, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QIcon, QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFileDialog, QVBoxLayout, QWidget

from desktop_app import launch
from desktop_app.protocol import events, requests
from desktop_app.ui.asking.document import DocumentPage
from desktop_app.ui.asking.screen import AskScreen
from desktop_app.ui.asking.signing_in import SignInPage
from desktop_app.ui.conversation import Conversation
from desktop_app.ui.desk import Desk
from desktop_app.ui.engine_link import EngineLink
from desktop_app.ui.look import fonts, theme
from desktop_app.ui.look.icons import LOGO
from desktop_app.ui.station import Station
from desktop_app.ui.strips import Strips
from desktop_app.ui.translations import Language, use_language
from desktop_app.ui.unlocking import unlock
from desktop_app.ui.widgets.boxes import discard
from desktop_app.ui.widgets.controls import Action
from desktop_app.ui.widgets.stage import Stage

if TYPE_CHECKING:
    from desktop_app.ui.admin.screen import AdminScreen

Kind = QEvent.Type
_SIGNS_OF_LIFE = {Kind.KeyPress, Kind.MouseButtonPress, Kind.Wheel, Kind.TouchBegin}


class Window(QWidget):
    desk: Desk
    asking: AskScreen

    def __init__(self, engine: EngineLink, *, kiosk: bool = False) -> None:
        super().__init__()
        self.setWindowTitle("Linehand")
        self.setWindowIcon(QIcon(str(LOGO)))
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setMinimumSize(QSize(800, 560))
        self.station = Station(engine, self, kiosk=kiosk)
        self.conversation = Conversation(self.station)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._built_for: tuple[Language, theme.Theme] | None = None
        self._admin: AdminScreen | None = None
        self._may_close = not kiosk
        self.idle = QTimer(self, singleShot=True)
        self.idle.timeout.connect(self._lapse)
        if not (fonts.use_installed_font() or fonts.use_font_file(engine.home / launch.FONT_FILE)):
            engine.send(requests.GetFont(), self, self._take_font)
        self._follow_settings()
        self._bind_keys()
        self.station.settings_changed.connect(self._follow_settings)
        self.station.viewer_left.connect(self._reset)
        self.station.locked.connect(self._reset)
        self.conversation.noticed.connect(self._tell)
        self.conversation.busy_changed.connect(self._stir)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_settings)
        self._offer_sign_in()

    def manage(self, section: int = 0) -> None:
        unlock(self.desk, partial(self._open_admin, section))

    def showEvent(self, event: QShowEvent) -> None:
        # The native window sees input before any widget does, and little else, so watching it is cheap.
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _SIGNS_OF_LIFE:
            self._stir()
        if isinstance(event, QKeyEvent) and event.type() in (Kind.KeyPress, Kind.KeyRelease):
            return self._talk_by_key(event)
        if event.type() == Kind.FocusOut:  # the key's release will go to another program
            self.conversation.talk.release()
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        """A kiosk closes for an administrator, or when the PC shuts down."""
        application = QGuiApplication.instance()
        ending = isinstance(application, QGuiApplication) and application.isSavingSession()
        if self._may_close or ending or self.station.engine.state == "stopped":
            self.conversation.stop()
        else:
            event.ignore()
            if not self.desk.stage.sheets:
                unlock(self.desk, self._quit)

    def _quit(self) -> None:
        self._may_close = True
        self.close()

    def _follow_settings(self) -> None:
        settings = self.station.settings
        self._talk_key: QKeyCombination = QKeySequence(settings.voice.talk_key)[0]  # type: ignore[index]
        self.conversation.talk.microphone.choose(settings.voice.microphone)
        self.idle.start(round(settings.station.idle_minutes * 60_000))
        look = theme.Theme.fitting(self.screen().size(), settings.window.theme, settings.window.text_scale)
        if (self.station.language, look) != self._built_for:
            self._build(look)

    def _build(self, look: theme.Theme) -> None:
        draft, section, signing_in = "", None, False
        if self._built_for:
            draft, signing_in = self.asking.composer.box.text(), isinstance(self.desk.stage.top, SignInPage)
            section = self._admin.section if self._admin in self.desk.stage.pages and self._admin else None
            discard(self.desk.stage)
            self.desk.stage.setParent(None)
        use_language(self.station.language)
        fonts.fit_punctuation(self.station.language)
        if self._built_for is None or look != self._built_for[1]:
            theme.apply(look, self)
        self._built_for = self.station.language, look
        self.desk = Desk(self.station, self.conversation, Stage())
        self.desk.stage.strips.add(Strips(self.desk))
        self.asking = AskScreen(self.desk, self.manage)
        self.asking.composer.box.setText(draft)
        self.asking.composer.box.textEdited.connect(self._stir)  # an input method sends no keys
        self._layout.addWidget(self.desk.stage)
        self.desk.stage.open(self.asking)
        if section is not None:
            self._open_admin(section)
        elif signing_in:
            self.desk.stage.open(SignInPage(self.desk))

    def _take_font(self, reply: events.Done) -> None:
        if reply.path and fonts.use_font_file(Path(reply.path)) and self._built_for:
            self._build(self._built_for[1])

    def _bind_keys(self) -> None:
        for keys, action in {
            "Esc": self._escape,
            "Ctrl+N": partial(self._from_first_page, self.conversation.clear),
            "Ctrl+H": partial(self._from_first_page, lambda: self.asking.open_history()),
            "Ctrl+,": partial(self._from_first_page, self.manage),
            "Ctrl+L": partial(self._from_first_page, lambda: self.asking.composer.box.setFocus()),
        }.items():
            QShortcut(QKeySequence(keys), self).activated.connect(action)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.desk.stage.turn_page(forwards=event.key() == Qt.Key.Key_PageDown)

    def _from_first_page(self, action: Action) -> None:
        if self.desk.stage.top is self.asking:
            action()

    def _escape(self) -> None:
        if not self.desk.stage.back():
            self.conversation.stop()

    def _talk_by_key(self, event: QKeyEvent) -> bool:
        stage, talk = self.desk.stage, self.conversation.talk
        if not event.key() or event.key() != self._talk_key.key() or self._talk_key.key() == Qt.Key.Key_unknown:
            return False
        if stage.sheets or self._admin in stage.pages:
            return False
        if event.type() == Kind.KeyRelease:
            if not event.isAutoRepeat():
                talk.release()
            return talk.listening
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier != self._talk_key.keyboardModifiers():
            return False
        if not event.isAutoRepeat():
            stage.unwind()
            talk.press()
        return True

    def _open_admin(self, section: int) -> None:
        from desktop_app.ui.admin.screen import AdminScreen  # a worker's launch need not wait for it

        if self._admin not in self.desk.stage.pages:
            self._admin = AdminScreen(self.desk, section, self._quit)
            self.desk.stage.open(self._admin)

    def _tell(self, text: str) -> None:
        self.desk.stage.tell(text)

    def _stir(self) -> None:
        self.idle.start()

    def _lapse(self) -> None:
        """The next worker inherits nothing. A manual's text stays up, since someone may be following it."""
        station, turns = self.station, self.conversation.turns
        if self.conversation.is_busy:
            self.idle.start()
            return
        last = turns[-1].answer if turns else None
        following = isinstance(self.desk.stage.top, DocumentPage) or (last and last.sources and not last.table)
        if following and not (station.user or station.is_unlocked):
            self.conversation.lapse()
        else:
            self.conversation.clear()
            self._reset()
            station.end_visit()

    def _reset(self) -> None:
        pickers: list[QFileDialog] = list(self.findChildren(QFileDialog))
        for picker in pickers:
            picker.reject()
        self.desk.stage.unwind()
        self.desk.stage.message.hide()
        self.asking.composer.box.clear()
        self._offer_sign_in()

    def _offer_sign_in(self) -> None:
        station = self.station
        if station.kiosk and station.settings.station.sign_in and not station.user:
            self.desk.stage.open(SignInPage(self.desk))
