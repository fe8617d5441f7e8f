"""Sounds to test with."""

import wave

import av
import numpy as np

RATE = 16_000


def spoken(models, text, language="en"):
    """Text as a microphone would give it, the same on every run."""
    return resampled(models.speaking().say(text, language))


def resampled(sound):
    frame = av.AudioFrame.from_ndarray(np.frombuffer(sound.pcm, "<i2")[None], format="s16", layout="mono")
    frame.sample_rate = sound.rate
    pieces = av.AudioResampler(format="s16", layout="mono", rate=RATE).resample(frame)
    return b"".join(piece.to_ndarray().tobytes() for piece in pieces)


def silence(seconds):
    return bytes(2 * int(RATE * seconds))


def machinery(seconds, loudness=2000):
    """A motor that changes speed, over hiss."""
    time = np.arange(int(seconds * RATE)) / RATE
    phase = np.cumsum(110 + 25 * np.sin(2 * time)) / RATE
    hiss = np.random.default_rng(1).normal(0, 0.4, len(time))
    return ((2 * (phase % 1) - 1 + hiss) * loudness).astype("<i2").tobytes()


def mixed(one, other):
    length = min(len(one), len(other)) // 2
    return (np.frombuffer(one, "<i2", length) // 2 + np.frombuffer(other, "<i2", length) // 2).astype("<i2").tobytes()


def saved(path, pcm):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm)
    return path
