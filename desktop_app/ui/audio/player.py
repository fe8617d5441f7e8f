"""Plays a spoken answer as its clauses arrive, and falls silent at once when told to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from PySide6.QtCore import QElapsedTimer, QIODevice, QLocale, QObject, QTimer, Signal
from PySide6.QtMultimedia import QAudioSink
from PySide6.QtTextToSpeech import QTextToSpeech

from desktop_app.ui.audio.devices import loudspeakers, mono_format

# Linux's system voice is the same espeak-ng that the engine falls back on, so there is nothing to gain there.
SYSTEM_ENGINES = ("winrt", "sapi", "darwin")
_WRITE_EVERY_MS = 20
_LINGER_MS = 400  # for the device to play what it still holds


class Player(QObject):
    playing_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None, system_engines: Sequence[str] = SYSTEM_ENGINES) -> None:
        super().__init__(parent)
        self.playing = False
        self._system_engines = system_engines
        self._system_voice: QTextToSpeech | None = None
        self._sink: QAudioSink | None = None
        self._stream: QIODevice | None = None
        self._waiting = bytearray()
        self._remaining_ms = 0
        self._clock = QElapsedTimer()
        self._writer = QTimer(self, interval=_WRITE_EVERY_MS)
        self._writer.timeout.connect(self._write)

    def play(self, pcm: bytes, rate: int, text: str = "", language: str = "") -> None:
        """Queue a clause. Given its `text`, a system voice for the language says that in place of `pcm`."""
        if text and self._say(text, language):
            return
        if self._sink is None or self._sink.format().sampleRate() != rate:
            self._open(rate)
        if self._stream is not None:
            self._waiting += pcm
            self._remaining_ms = max(self._remaining_ms, 0) + 500 * len(pcm) // rate
            self._set_playing(True)
            self._write()

    def stop(self) -> None:
        self._writer.stop()
        self._waiting.clear()
        self._remaining_ms = 0
        if self._sink is not None:
            self._sink.reset()  # unlike stop, this drops what the device holds
            self._sink.deleteLater()
        if self._system_voice is not None:
            self._system_voice.stop(QTextToSpeech.BoundaryHint.Immediate)
        self._sink = self._stream = self._system_voice = None
        self._set_playing(False)

    def _open(self, rate: int) -> None:
        self.stop()
        if devices := loudspeakers():
            self._sink = QAudioSink(devices[0], mono_format(rate), self)
            self._stream = self._sink.start()
            self._clock.start()
            self._writer.start()

    def _write(self) -> None:
        self._remaining_ms -= self._clock.restart()
        if self._sink is None or self._stream is None or not self._stream.isOpen():
            self.stop()
        elif self._waiting:
            room = self._sink.bytesFree() // 2 * 2
            del self._waiting[: max(self._stream.write(bytes(self._waiting[:room])), 0) if room else 0]
        elif self._remaining_ms < -_LINGER_MS:
            self.stop()

    @cached_property
    def _system_voices(self) -> list[QTextToSpeech]:
        voices = [
            QTextToSpeech(name, self) for name in self._system_engines if name in QTextToSpeech.availableEngines()
        ]
        for voice in voices:
            voice.stateChanged.connect(self._follow_system_voice)
        return voices

    def _say(self, text: str, language: str) -> bool:
        wanted = QLocale(language)  # with its usual region, so that Mandarin is not read as Cantonese
        voice = next((each for each in self._system_voices if wanted in each.availableLocales()), None)
        if voice is None:
            return False
        if voice.locale() != wanted:
            voice.setLocale(wanted)
        self._system_voice = voice
        voice.enqueue(text)
        return True

    def _follow_system_voice(self, state: QTextToSpeech.State) -> None:
        self._set_playing(state == QTextToSpeech.State.Speaking)

    def _set_playing(self, playing: bool) -> None:
        if playing != self.playing:
            self.playing = playing
            self.playing_changed.emit(playing)
