"""The sound devices that are plugged in now."""

from __future__ import annotations

import sys

from PySide6.QtMultimedia import QAudioDevice, QAudioFormat, QMediaDevices


def mono_format(rate: int) -> QAudioFormat:
    form = QAudioFormat()
    form.setSampleRate(rate)
    form.setChannelCount(1)
    form.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    return form


def id_of(device: QAudioDevice) -> str:
    return bytes(device.id().data()).decode(errors="replace")


def microphones() -> list[QAudioDevice]:
    """The system's default first."""
    return _still_there(QMediaDevices.audioInputs())


def loudspeakers() -> list[QAudioDevice]:
    """The system's default first."""
    return _still_there(QMediaDevices.audioOutputs())


def _still_there(listed: list[QAudioDevice]) -> list[QAudioDevice]:
    """With PulseAudio, Qt 6.8 goes on listing a device that was unplugged, and hangs for good on opening it."""
    if listed and sys.platform == "linux":
        import pulsectl

        try:
            with pulsectl.Pulse("linehand", connect=False) as server:
                server.connect(autospawn=False)
                present = {device.name for device in (*server.source_list(), *server.sink_list())}
        except (pulsectl.PulseError, pulsectl.PulseDisconnected):
            present = set()
        listed = [device for device in listed if id_of(device) in present]
    return sorted(listed, key=lambda device: not device.isDefault())
