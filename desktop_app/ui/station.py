"""Who is at this station, and how it is set up."""

from __future__ import annotations

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_app import launch, settings
from desktop_app.protocol import events, requests
from desktop_app.ui.engine_link import Callback, EngineLink, Live
from desktop_app.ui.translations import Language, system_language

_PINS_AGE_MS = 5 * 60_000  # "today" and "this shift" move on though no file changes


class Station(QObject):
    session_changed = Signal()
    viewer_left = Signal()  # what is on screen may not be for whoever is here now
    locked = Signal()  # the same worker is here, but may no longer see the supervisors' folders
    settings_changed = Signal()
    pins_changed = Signal()
    news_changed = Signal()  # the notices, or an import's progress

    def __init__(self, engine: EngineLink, parent: QObject, *, kiosk: bool = False) -> None:
        super().__init__(parent)
        self.engine, self.kiosk = engine, kiosk
        self._own_home = launch.default_home() if (engine.home / launch.SAMPLE_MARK).exists() else engine.home
        self.settings = settings.Settings()
        with suppress(settings.BadSettings):  # the engine says what is wrong with them
            self.settings = settings.load(engine.home)
        self.session: events.Session | None = None
        self.profile = events.Profile()
        self.pinned: tuple[events.Answered, ...] = ()
        self.notices: tuple[dict[str, str], ...] = ()
        self.progress: events.Progress | None = None
        self._chosen_language: Language | None = None
        engine.language = self.language
        engine.announced.connect(self._notice)
        engine.started.connect(self._sign_in_again)
        self._session = Live(engine, self, requests.GetSession, self.take_session, "library")
        self._settings = Live(engine, self, requests.GetSettings, self.take_settings, "settings")
        self._pins = Live(engine, self, requests.GetPinned, self.take_pins, "pinned", "library", "teachings")
        ageing = QTimer(self, interval=_PINS_AGE_MS)
        ageing.timeout.connect(self._pins.refresh_soon)
        ageing.start()

    @property
    def language(self) -> Language:
        standing = self.settings.language
        return self._chosen_language or (system_language() if standing == "auto" else standing)

    @property
    def user(self) -> str | None:
        return self.session.user if self.session else None

    @property
    def is_unlocked(self) -> bool:
        return bool(self.session and self.session.administrator)

    @property
    def has_pin(self) -> bool:
        return bool(self.session and self.session.has_pin)

    @property
    def is_sample(self) -> bool:
        return (self.engine.home / launch.SAMPLE_MARK).exists()

    def choose_language(self, language: Language) -> None:
        """On a PC of one's own this lasts. On a shared station it lasts for the visit."""
        if self.session and not (self.kiosk or self.has_pin or self.user):
            self.engine.send(requests.ChangeSettings(values={"language": language}), self)
        self._speak(language)

    def sign_in(self, name: str | None, failed: Callback | None = None) -> None:
        self.engine.send(requests.SignIn(name=name), self, self.take_session, failed)

    def lock(self) -> None:
        self.engine.send(requests.Lock(), self, self.take_session)

    def end_visit(self) -> None:
        if self.user or self.is_unlocked:
            self.sign_in(None)
        if self.kiosk:
            self._speak(None)

    def open_sample(self, sample: bool) -> None:
        self._chosen_language = self.language
        self.session, self.notices, self.progress = None, (), None
        self.engine.move_to(launch.sample_home() if sample else self._own_home)
        self._session.refresh()
        self._settings.refresh()
        self._change_viewer(left=True)
        self.session_changed.emit()
        self.news_changed.emit()

    def take_session(self, session: events.Session) -> None:
        before, self.session = self.session, session.model_copy(update={"id": None})
        if before and (before.user, before.administrator) != (session.user, session.administrator):
            self._change_viewer(left=before.user != session.user)
            if before.administrator and not session.administrator:
                self.locked.emit()
        if before != self.session:
            self.session_changed.emit()

    def take_settings(self, reply: events.SettingValues) -> None:
        before, self.settings = self.settings, settings.Settings.model_validate(reply.values)
        if before.language != self.settings.language and self.settings.language != "auto" and self.is_unlocked:
            self._chosen_language = None
        if before != self.settings:
            self.engine.language = self.language
            self.settings_changed.emit()

    def take_pins(self, reply: events.Pinned) -> None:
        self.pinned = reply.answers
        self.pins_changed.emit()

    def take_profile(self, profile: events.Profile) -> None:
        self.profile = profile
        self.pins_changed.emit()

    def take_progress(self, progress: events.Progress | None) -> None:
        self.progress = progress if progress and progress.stage != "done" else None
        self.news_changed.emit()

    def dismiss_notices(self) -> None:
        self.notices = ()
        self.news_changed.emit()

    def _speak(self, language: Language | None) -> None:
        self._chosen_language = language
        self.engine.language = self.language
        self.settings_changed.emit()

    def _change_viewer(self, *, left: bool) -> None:
        self.profile = events.Profile()
        self.take_pins(events.Pinned(answers=()))
        self._pins.refresh()
        if self.user:
            self.engine.send(requests.GetProfile(), self, self._greet)
        if left:
            self.viewer_left.emit()

    def _greet(self, profile: events.Profile) -> None:
        if self.user:
            self.take_profile(profile)
            if profile.language and not self._chosen_language:
                self._speak(profile.language)

    def _sign_in_again(self) -> None:
        self.take_progress(None)
        if self.user or self.is_unlocked:
            self.sign_in(self.user)

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, events.Session):
            self.take_session(event)
        elif isinstance(event, events.Progress):
            self.take_progress(event)
        elif isinstance(event, events.Ready):
            self.notices = event.notices
            self.news_changed.emit()
