import wave

import av
import numpy as np
import pytest

from desktop_app.voice.recording import UnusableRecording, read_recording

SECOND = 32_000


def save(path, codec, rate, layout):
    tone = (np.sin(np.arange(rate) * 2 * np.pi * 440 / rate) * 12_000).astype("<i2")
    frame = av.AudioFrame.from_ndarray(tone[None], format="s16", layout="mono")
    frame.sample_rate = rate
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("问题.WAV", "pcm_s16le", 44_100, "stereo"),
        ("a.wav", "pcm_f32le", 8_000, "mono"),
        ("a.flac", "flac", 16_000, "mono"),
        ("a.ogg", "libopus", 48_000, "stereo"),
        ("a.mp3", "mp3", 22_050, "mono"),
        ("a.m4a", "aac", 44_100, "mono"),
    ],
)
def test_recordings_as_people_save_them_give_the_same_sound(tmp_path, name, codec, rate, layout):
    samples = np.frombuffer(read_recording(save(tmp_path / name, codec, rate, layout), 10 * SECOND), "<i2")
    assert len(samples) == pytest.approx(16_000, rel=0.1)
    assert np.abs(np.fft.rfft(samples[2000:10_000])).argmax() * 2 == 440


def test_an_hour_is_not_decoded(tmp_path):
    with wave.open(str(tmp_path / "hour.wav"), "wb") as file:
        file.setparams((1, 1, 4000, 0, "NONE", ""))
        file.writeframes(bytes(4000 * 3600))
    assert 30 * SECOND < len(read_recording(tmp_path / "hour.wav", 30 * SECOND)) < 35 * SECOND


@pytest.mark.parametrize("content", [b"", b"date,line\n1,2\n", b"RIFF\x00\x00\x00\x00WAVE"])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(UnusableRecording) as raised:
        read_recording(tmp_path / "a.wav", SECOND)
    assert raised.value.reason == "unreadable"


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "other.wav", "pcm_s16le", 16_000, "mono")
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(UnusableRecording):
        read_recording(tmp_path / "list.wav", SECOND)


@pytest.mark.parametrize("name", ["absent.wav", "."])
def test_what_is_not_a_file_is_refused(tmp_path, name):
    with pytest.raises(UnusableRecording) as raised:
        read_recording(tmp_path / name, SECOND)
    assert raised.value.reason == "no_file"
