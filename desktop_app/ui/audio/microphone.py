"""The chosen microphone, open only while a worker is talking."""

from __future__ import annotations

import math
from array import array

from PySide6.QtCore import QIODevice, QObject, QTimer, Signal
from PySide6.QtMultimedia import QAudioSource, QMediaDevices

from desktop_app.ui.audio.devices import id_of, microphones, mono_format

RATE = 16_000
_READ_EVERY_MS, _CHECK_EVERY_MS = 40, 300
_QUIETEST_DB = -55  # where the level meter starts


def level_of(pcm: bytes) -> float:
    """Loudness from 0 to 1, on a scale of decibels."""
    samples = array("h", pcm)
    loudness = math.hypot(*samples) / math.sqrt(len(samples) or 1) / 32768
    return max(0.0, 1 - 20 * math.log10(max(loudness, 1e-9)) / _QUIETEST_DB)


class Microphone(QObject):
    sound = Signal(bytes)  # mono, 16 bits, at RATE
    level = Signal(float)
    lost = Signal()  # it went away while open
    devices_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._chosen = self._opened = ""
        self._source: QAudioSource | None = None
        self._stream: QIODevice | None = None
        self._system = QMediaDevices(self)
        self._system.audioInputsChanged.connect(self.devices_changed)
        self._reader = QTimer(self, interval=_READ_EVERY_MS)
        self._reader.timeout.connect(self._read)
        self._checker = QTimer(self, interval=_CHECK_EVERY_MS)  # not every system tells of an unplugging
        self._checker.timeout.connect(self._check)

    @property
    def available(self) -> bool:
        return bool(self.devices())

    def devices(self) -> list[tuple[str, str]]:
        """Each microphone's id and name."""
        return [(id_of(device), device.description()) for device in microphones()]

    def choose(self, device_id: str) -> None:
        """Use this one whenever it is plugged in, and the system's default otherwise."""
        self._chosen = device_id

    def open(self) -> bool:
        self.close()
        plugged_in = microphones()
        if not plugged_in:
            return False
        device = next((each for each in plugged_in if id_of(each) == self._chosen), plugged_in[0])
        self._opened = id_of(device)
        self._source = QAudioSource(device, mono_format(RATE), self)
        self._stream = self._source.start()
        if self._stream is None:
            self.close()
            return False
        self._reader.start()
        self._checker.start()
        return True

    def close(self) -> None:
        """Hand over what has been recorded, and release the device."""
        self._reader.stop()
        self._checker.stop()
        self._hand_over()
        if self._source is not None:
            self._source.stop()
            self._source.deleteLater()
            self.level.emit(0.0)
        self._source = self._stream = None

    def _read(self) -> None:
        if self._stream is not None and self._stream.isOpen():
            self._hand_over()
        else:
            self._lose()

    def _hand_over(self) -> None:
        if self._stream is not None and self._stream.isOpen() and (pcm := bytes(self._stream.readAll().data())):
            self.sound.emit(pcm)
            self.level.emit(level_of(pcm))

    def _check(self) -> None:
        if self._opened not in dict(self.devices()):
            self._lose()

    def _lose(self) -> None:
        self._stream = None
        self.close()
        self.lost.emit()
        self.devices_changed.emit()
