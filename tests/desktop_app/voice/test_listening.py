"""Real speech and the real detector, with a recogniser that reports what it was given."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from desktop_app.voice.heard import Heard
from desktop_app.voice.listening import Listening
from local_tools.answer import Status
from models.errors import ModelUnavailable
from tests.desktop_app.voice.speech import silence, spoken


class Session:
    def __init__(self, text="how many loaves today"):
        self.text, self.clips, self.ended = text, [], threading.Event()
        self.worker = ThreadPoolExecutor(1)
        self.listening = Listening(self.recognise, self.worker, "en", self.ended.set)

    def recognise(self, samples, stop):
        self.clips.append(samples)
        if isinstance(self.text, Exception):
            raise self.text
        return Heard(self.text, "en")

    def feed(self, pcm, piece=1281):
        for start in range(0, len(pcm), piece):
            self.listening.feed(pcm[start : start + piece])
        for executor in (self.listening._follower, self.worker, self.listening._follower):
            executor.submit(int).result()


@pytest.fixture(scope="module")
def question(models):
    return spoken(models, "How many loaves today?")


def test_recognition_starts_at_the_pause_and_is_not_repeated(question):
    session = Session()
    session.feed(silence(2) + question + silence(0.35))
    assert not session.ended.is_set()
    started = len(session.clips)
    session.feed(silence(0.7))
    assert session.ended.is_set()
    assert session.listening.finish().text == "how many loaves today"
    assert len(session.clips) == started == 1
    assert len(session.clips[0]) == pytest.approx(len(question) / 2, abs=12_000)


def test_the_size_of_the_pieces_changes_nothing(question):
    clips = []
    for piece in (333, 10**7):
        session = Session()
        session.feed(silence(1) + question + silence(1), piece)
        session.listening.finish()
        clips.append(session.clips[-1])
    assert np.array_equal(*clips)


def test_speech_after_a_pause_joins_the_question(question):
    session = Session()
    session.feed(question + silence(0.4))
    session.feed(question)
    session.listening.finish()
    assert len(session.clips[-1]) > 0.9 * len(question)


def test_a_sentence_that_trails_off_is_given_longer(question):
    session = Session("how many loaves for the...")
    session.feed(question + silence(1.2))
    assert not session.ended.is_set()
    session.feed(silence(1.2))
    assert session.ended.is_set()


def test_a_word_that_may_end_a_question_is_given_a_little_longer(question):
    session = Session("which shelf is the rye on")
    session.feed(question + silence(0.7))
    assert not session.ended.is_set()
    session.feed(silence(0.7))
    assert session.ended.is_set()


def test_silence_ends_without_a_question():
    session = Session()
    session.feed(silence(7))
    assert not session.ended.is_set()
    session.feed(silence(1.5))
    assert session.ended.is_set()
    assert session.listening.finish().reply.status is Status.CLARIFY
    assert not session.clips


def test_too_much_sound_is_refused_without_being_kept(question):
    session = Session()
    session.feed(question * 2000, piece=2_000_000)
    assert session.ended.is_set()
    assert "30 seconds" in session.listening.finish().reply.text
    assert not session.clips


def test_nothing_is_recognised_after_a_cancel(question):
    session = Session()
    session.feed(question[:20_000])
    session.listening.cancel()
    session.listening.feed(question + silence(1))
    assert not session.listening.finish().text
    assert not session.clips


def test_a_missing_model_ends_the_listening_and_is_raised(question):
    session = Session(ModelUnavailable("missing", role="hearing"))
    session.feed(question + silence(0.5))
    assert session.ended.is_set()
    with pytest.raises(ModelUnavailable):
        session.listening.finish()
