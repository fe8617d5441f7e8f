"""From the end of speech to the answer and to its first sound, beside stock faster-whisper.

Recordings are fed to a real `serve` at the pace of a microphone, and it notices their end by itself.
"""

import argparse
import base64
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel, decode_audio

from desktop_app.protocol import events, requests
from desktop_app.voice.speech_span import TAIL_SECONDS, SpeechSpan
from models.hearing import RATE, SpeechDetector
from models.loader import Models
from tests.bench.support import Served, add, percentile, report, timed

PIECE = RATE // 25
RELEASE_SECONDS = 0.35  # from the last word to the microphone closing, when the button is held


def cases_of(suite, count):
    cases = [json.loads(line) for line in (suite / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    cases.sort(key=lambda case: "noisy" in case["tags"])  # so that each gesture gets its share of the noisy ones
    return [cases[at] for at in np.linspace(0, len(cases) - 1, min(count, len(cases))).astype(int)]


def speak_to(served, samples, today, *, held):
    """The answer, and the seconds from the end of speech until it came."""
    span = SpeechSpan()
    span.extend(SpeechDetector().judge(samples))
    last_word = span.samples.stop / RATE - TAIL_SECONDS
    pcm = (np.pad(samples, (0, 10 * RATE)).clip(-1, 1) * 32767).astype("<i2")
    asking = served.send(requests.Listen(id=f"spoken {time.monotonic_ns()}", today=today))
    started = time.perf_counter()
    for end in range(PIECE, len(pcm), PIECE):
        time.sleep(max(started + end / RATE - time.perf_counter(), 0))
        served.send(requests.Sound(of=asking, pcm=base64.b64encode(pcm[end - PIECE : end].tobytes()).decode()))
        noticed = any(isinstance(event, events.SpeechEnded) and event.id == asking for event in served.events)
        if end / RATE >= last_word + RELEASE_SECONDS if held else noticed:
            break
    served.send(requests.EndSound(of=asking))
    return served.reply(asking), time.perf_counter() - started - last_word


def first_sound(served, answer):
    request = requests.Speak(text=answer.text) if answer.turn is None else requests.Speak(turn=answer.turn)
    speaking = served.send(request)
    _, seconds = timed(served.wait_for, events.Speech, id=speaking)
    served.send(requests.Cancel(of=speaking))
    served.reply(speaking)
    return seconds


def measure(suite, count):
    """Even cases are asked with a tap, and odd ones with the button held."""
    with tempfile.TemporaryDirectory() as home:
        add(Path(home), suite / (suite / "files").read_text(encoding="utf-8").strip())
        with Served(Path(home)) as served:
            served.wait_for(events.Ready)
            for number, case in enumerate(cases_of(suite, count)):
                samples = decode_audio(str(suite / case["audio"]))
                answer, seconds = speak_to(served, samples, case["today"], held=number % 2)
                yield "held" if number % 2 else "tapped", seconds, first_sound(served, answer)


def stock_seconds(suite, count):
    models = Models()
    stock = WhisperModel(str(models.store.path(models.manifest("hearing"))), device="cpu", compute_type="int8")
    for case in cases_of(suite, count):
        yield timed(lambda case=case: list(stock.transcribe(str(suite / case["audio"]))[0]))[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--scale", type=float, default=1, help="1 is sixteen English and twelve Mandarin questions")
    options = parser.parse_args()
    every = []
    for name, count in (("spoken-en", 16), ("spoken-zh", 12)):
        suite = options.shared / "acceptance" / name
        measured = list(measure(suite, max(2, round(count * options.scale))))
        every += measured
        report(f"{name}: end of speech to answer, p50", percentile([each[1] for each in measured], 0.5), "s")
        stock = list(stock_seconds(suite, max(1, round(3 * options.scale))))
        report(f"{name}: stock recognition alone, p50", percentile(stock, 0.5), "s")
    for gesture in ("tapped", "held"):
        waits = [seconds for used, seconds, _ in every if used == gesture]
        for rank in (0.5, 0.95):
            report(f"end of speech to answer, {gesture}, p{rank * 100:.0f}", percentile(waits, rank), "s")
    for rank in (0.5, 0.95):
        report(f"end of speech to answer, p{rank * 100:.0f}", percentile([each[1] for each in every], rank), "s")
        report(f"answer to first sound, p{rank * 100:.0f}", percentile([each[2] for each in every], rank), "s")


if __name__ == "__main__":
    main()
