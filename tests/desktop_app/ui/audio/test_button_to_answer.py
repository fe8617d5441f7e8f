"""The real window, engine and models, through a virtual microphone."""

from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from desktop_app.protocol import requests
from desktop_app.sample import write_sample
from desktop_app.ui.engine_link import EngineLink
from local_tools.answer import Status
from tests.desktop_app.driving import PATIENCE, configure
from tests.desktop_app.ui.hands import call
from tests.desktop_app.voice.speech import RATE, silence, spoken

QUESTION = "How many wheels were built in Cell 2 last month?"
WAIT = PATIENCE * 1000


@pytest.fixture(scope="module")
def engine(qapp, tmp_path_factory):
    """The sample's spreadsheets alone, so that nothing is being indexed while the worker speaks."""
    folder = tmp_path_factory.mktemp("spoken")
    write_sample(folder / "plant", date.today())
    link = EngineLink(configure(folder / "home"))
    try:
        call(link, requests.Add(paths=tuple(map(str, (folder / "plant").rglob("*.xlsx")))))
        yield link
    finally:
        link.close()


@pytest.mark.parametrize("gesture", ["tap", "hold"])
def test_a_spoken_question_is_answered_on_screen_and_aloud(gesture, pulse, hands, questions, models, qtbot):
    window, pcm = hands.window, silence(0.3) + spoken(models, QUESTION) + silence(0.3)
    button, talk = window.findChild(QPushButton, "talk"), window.conversation.talk
    levels = []
    talk.level.connect(levels.append)

    with qtbot.waitSignal(talk.sound, timeout=WAIT):
        (qtbot.mouseClick if gesture == "tap" else qtbot.mousePress)(button, Qt.MouseButton.LeftButton)
    with pulse.play(pcm, RATE) as speaker:
        qtbot.waitUntil(lambda: speaker.poll() is not None, timeout=WAIT)
    if gesture == "hold":
        assert talk.listening
        qtbot.mouseRelease(button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: any(turn.answer for turn in window.conversation.turns), timeout=WAIT)

    answer = window.conversation.turns[-1].answer
    assert answer.status is Status.ANSWERED, answer
    assert answer.table.rows[0][-1] == questions[QUESTION].rows[0][0]
    assert "wheels" in answer.question
    assert max(levels) > 0.5
    assert not talk.listening

    qtbot.waitUntil(lambda: talk.player.playing, timeout=WAIT)
    qtbot.mousePress(button, Qt.MouseButton.LeftButton)
    assert not talk.player.playing
