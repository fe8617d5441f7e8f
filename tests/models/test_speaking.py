import numpy as np
import pytest

from models.loader import Models
from models.speaking import Speaker
from models.speaking_espeak import phonemes


def seconds(sound):
    return (np.abs(np.frombuffer(sound.pcm, "<i2")) > 500).sum() / sound.rate


@pytest.mark.parametrize(("text", "language"), [("二号炉今天烤了三百公斤", "zh"), ("Oven two baked 300 loaves", "en")])
def test_both_languages_are_spoken_with_no_voice_installed(text, language):
    speaker = Speaker([])
    assert not speaker.has_voice(language)
    assert 1 < seconds(speaker.say(text, language)) < 6


def test_languages_take_turns_without_disturbing_each_other():
    speaker = Models().speaking()
    assert speaker.has_voice("en")
    before = speaker.say("Oven two", "en"), phonemes("oven", "en")
    speaker.say("二号炉", "zh")
    assert phonemes("oven", "en") == before[1]
    assert speaker.say("Oven two", "en") == before[0]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_nothing_to_say_is_silence(language):
    assert seconds(Models().speaking().say("", language)) == 0
