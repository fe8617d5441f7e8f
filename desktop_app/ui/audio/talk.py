"""What the talk button does: hold it and let go, or tap it and stop speaking."""

from __future__ import annotations

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from desktop_app.ui.audio.microphone import Microphone
from desktop_app.ui.audio.player import Player

LONGEST_TAP_MS = 500
_BOUNCE_MS = 250  # a foot switch or a gloved finger often presses twice
_TAIL_MS = 150  # people let go during their last syllable


class Talk(QObject):
    started = Signal()
    sound = Signal(bytes)
    finished = Signal()
    cancelled = Signal()
    listening_changed = Signal(bool)
    level = Signal(float)
    failed = Signal(str)  # "no_microphone" or "microphone_lost"

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.listening = False
        self._held = False
        self._since_start = QElapsedTimer()
        self._tail = QTimer(self, interval=_TAIL_MS, singleShot=True)
        self._tail.timeout.connect(self._finish)
        self.player = Player(self)
        self.microphone = Microphone(self)
        self.microphone.sound.connect(self.sound)
        self.microphone.level.connect(self.level)
        self.microphone.lost.connect(self._give_up)

    def press(self) -> None:
        self.player.stop()
        if not self.listening:
            self._start()
        elif self._tail.isActive() or self._since_start.elapsed() < _BOUNCE_MS:
            self._tail.stop()
            self._held = True
        elif not self._held:
            self._tail.start()

    def release(self) -> None:
        if self._held and self._since_start.elapsed() > LONGEST_TAP_MS:
            self._tail.start()
        self._held = False

    def speech_ended(self) -> None:
        """The engine heard the worker stop. One who is holding the button may only be thinking."""
        if not self._held:
            self._finish()

    def cancel(self) -> None:
        self.player.stop()
        if self._stop_listening():
            self.cancelled.emit()

    def _start(self) -> None:
        if not self.microphone.open():
            self.failed.emit("no_microphone")
            return
        self.listening = self._held = True
        self._since_start.start()
        self.started.emit()
        self.listening_changed.emit(True)

    def _finish(self) -> None:
        if self._stop_listening():
            self.finished.emit()

    def _give_up(self) -> None:
        """Half a question can have a confident wrong answer, so none of it is asked."""
        self.cancel()
        self.failed.emit("microphone_lost")

    def _stop_listening(self) -> bool:
        if not self.listening:
            return False
        self._tail.stop()
        self.microphone.close()
        self.listening = self._held = False
        self.listening_changed.emit(False)
        return True
