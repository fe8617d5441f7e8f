import av
import numpy as np
import pytest

from models.loader import Models


@pytest.fixture(scope="session")
def voice_models():
    return Models()


@pytest.fixture(scope="session")
def speech(voice_models):
    """Text as a microphone would give it, the same on every run."""

    def say(text, language="en"):
        sound = voice_models.speaking().say(text, language)
        frame = av.AudioFrame.from_ndarray(np.frombuffer(sound.pcm, "<i2")[None], format="s16", layout="mono")
        frame.sample_rate = sound.rate
        pieces = av.AudioResampler(format="s16", layout="mono", rate=16_000).resample(frame)
        return b"".join(piece.to_ndarray().tobytes() for piece in pieces)

    return say
