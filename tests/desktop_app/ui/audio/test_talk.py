import numpy as np
import pytest

from desktop_app.ui.audio.microphone import level_of
from desktop_app.ui.audio.player import Player
from desktop_app.ui.audio.talk import LONGEST_TAP_MS, Talk

RATE = 16_000


def tone(seconds, loudness=16_000):
    return (np.sin(np.arange(int(seconds * RATE)) * 2 * np.pi * 440 / RATE) * loudness).astype("<i2").tobytes()


def loud_seconds(pcm):
    frames = np.frombuffer(bytes(pcm[: len(pcm) // 320 * 320]), "<i2").reshape(-1, 160)
    return (np.abs(frames).max(axis=1) > 4000).sum() / 100


@pytest.fixture
def talk(pulse, qtbot):
    talk = Talk()
    talk.pcm, talk.log = bytearray(), []
    talk.sound.connect(talk.pcm.extend)
    for name in ("started", "finished", "cancelled"):
        getattr(talk, name).connect(lambda name=name: talk.log.append(name))
    talk.failed.connect(talk.log.append)
    yield talk
    talk.cancel()


def tap(talk):
    talk.press()
    talk.release()


def test_level_runs_from_silence_to_full_scale():
    assert level_of(bytes(640)) == 0
    assert 0 < level_of(tone(0.1, 300)) < level_of(tone(0.1, 3000)) < level_of(tone(0.1, 32000)) <= 1


def test_holding_records_until_release_even_through_a_pause(talk, pulse, qtbot):
    levels = []
    talk.level.connect(levels.append)
    talk.press()
    with pulse.play(tone(0.7), RATE):
        qtbot.waitUntil(lambda: loud_seconds(talk.pcm) > 0.6, timeout=20_000)
    talk.speech_ended()
    assert talk.listening
    with qtbot.waitSignal(talk.finished):
        talk.release()
    assert talk.log == ["started", "finished"]
    assert max(levels) > 0.7
    assert levels[-1] == 0
    assert pulse.control("list", "short", "source-outputs").count("protocol-native") == 0


def test_a_tap_listens_until_speech_ends(talk):
    tap(talk)
    assert talk.listening
    talk.speech_ended()
    talk.speech_ended()
    assert talk.log == ["started", "finished"]


def test_a_second_tap_finishes_but_a_bounce_does_not(talk, qtbot):
    tap(talk)
    tap(talk)
    qtbot.wait(LONGEST_TAP_MS)
    assert talk.listening
    with qtbot.waitSignal(talk.finished):
        tap(talk)


def test_unplugging_drops_the_question_and_plugging_in_again_works(talk, pulse, qtbot):
    talk.press()
    qtbot.waitUntil(lambda: bool(talk.pcm), timeout=20_000)
    with qtbot.waitSignal(talk.failed):
        pulse.unplug("headset")
    talk.release()
    qtbot.waitUntil(lambda: not talk.microphone.available)
    tap(talk)
    assert talk.log == ["started", "cancelled", "microphone_lost", "no_microphone"]

    with qtbot.waitSignal(talk.microphone.devices_changed):
        pulse.plug("headset")
    talk.press()
    with pulse.play(tone(0.3), RATE):
        qtbot.waitUntil(lambda: loud_seconds(talk.pcm) > 0.2, timeout=20_000)


def test_the_chosen_microphone_is_used_whenever_it_is_there(talk, pulse, qtbot):
    def in_use():
        talk.press()
        sources = dict(line.split()[:2] for line in pulse.control("list", "short", "sources").splitlines())
        outputs = pulse.control("list", "short", "source-outputs").splitlines()
        talk.cancel()
        return [sources[line.split()[1]] for line in outputs if "protocol-native" in line]

    talk.microphone.choose("desk")
    assert in_use() == ["headset"]
    pulse.plug("desk", hears="elsewhere")
    qtbot.waitUntil(lambda: "desk" in dict(talk.microphone.devices()))
    assert in_use() == ["desk"]


def test_clauses_are_played_whole(talk, pulse, qtbot, tmp_path):
    with pulse.record_speaker(tmp_path / "heard") as recorder:
        qtbot.waitUntil(lambda: (tmp_path / "heard").stat().st_size > 0, timeout=20_000)
        talk.player.play(tone(0.5), RATE)
        talk.player.play(tone(0.5), RATE)
        assert talk.player.playing
        qtbot.waitUntil(lambda: not talk.player.playing, timeout=20_000)
        recorder.terminate()
    assert loud_seconds((tmp_path / "heard").read_bytes()) == pytest.approx(1, abs=0.15)


def test_talking_interrupts_the_answer(talk, pulse, qtbot):
    talk.player.play(tone(60), RATE)
    qtbot.wait(100)
    assert pulse.control("list", "short", "sink-inputs")
    talk.press()
    assert not talk.player.playing
    qtbot.waitUntil(lambda: not pulse.control("list", "short", "sink-inputs"))


def test_a_system_voice_is_used_only_for_a_language_that_it_has(pulse, qtbot):
    player = Player(system_engines=["mock"])  # Qt's own, which has English and no Mandarin
    player.play(tone(5), RATE, "Line two made five hundred parts", "en-GB")
    qtbot.waitUntil(lambda: player.playing)
    assert not pulse.control("list", "short", "sink-inputs")
    player.stop()
    assert not player.playing

    player.play(tone(5), RATE, "你好", "zh")
    assert pulse.control("list", "short", "sink-inputs")
    player.stop()
