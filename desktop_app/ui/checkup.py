"""What `linehand doctor` asks of Qt."""

from __future__ import annotations

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEventLoop, QLibraryInfo, QTimer
from PySide6.QtMultimedia import QAudioSource
from PySide6.QtWidgets import QApplication, QWidget

from desktop_app.ui.audio.devices import id_of, loudspeakers, microphones

LISTENING_MILLISECONDS = 1500


def check_window() -> dict[str, object]:
    linux = sys.platform == "linux"
    if linux and os.environ.get("DISPLAY"):
        # Unlike Qt's, this error names the system library that is missing.
        ctypes.CDLL(str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")))
    screen = not linux or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    application = QApplication(["linehand"] if screen else ["linehand", "-platform", "offscreen"])
    QWidget().winId()
    application.processEvents()
    return {"screen": screen}


def check_microphone(chosen: str) -> dict[str, object]:
    """Listens for a moment, and keeps nothing."""
    application = QApplication(["linehand", "-platform", "offscreen"])
    device = next((device for device in microphones() if chosen in ("", id_of(device))), None)
    if device is None:
        return {"chosen_missing": bool(chosen), "name": ""}
    source = QAudioSource(device, device.preferredFormat(), application)
    heard, waiting = bytearray(), QEventLoop()
    if stream := source.start():
        stream.readyRead.connect(lambda: heard.extend(stream.readAll().data()))
        QTimer.singleShot(LISTENING_MILLISECONDS, waiting.quit)
        waiting.exec()
    source.stop()
    name, sound = device.description(), len(set(heard)) > 1
    return {"chosen_missing": False, "name": name, "sound": sound, "loudspeaker": bool(loudspeakers())}
