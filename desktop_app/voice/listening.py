"""One question as it is spoken. Recognition starts at each pause, so it is often done when the worker lets go."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from desktop_app.voice.heard import LONGEST_SECONDS, Heard, no_question, too_long
from desktop_app.voice.speech_span import TAIL_SECONDS, SpeechSpan
from desktop_app.voice.words import ends_on
from local_tools.language.normalise import Language
from models.hearing import RATE, Samples, SpeechDetector

Recognise = Callable[[Samples, threading.Event], Heard]

# Seconds of silence after which the worker is taken to have finished.
AFTER_A_SENTENCE, AFTER_NOTHING = 0.7, 8.0
_AFTER_A_WORD = {"unfinished": 2.0, "stranded": 1.2}
MOST_BYTES = 2 * RATE * LONGEST_SECONDS


@dataclass(frozen=True)
class _Attempt:
    span: slice
    result: Future[Heard]
    stop: threading.Event


class Listening:
    """Sound is kept in memory until the question has been recognised, and nowhere else."""

    def __init__(
        self, recognise: Recognise, worker: Executor, language: Language, on_end: Callable[[], object] | None = None
    ) -> None:
        self._recognise, self._worker, self._language, self._on_end = recognise, worker, language, on_end
        self._pcm = bytearray()
        self._received = 0
        self._span = SpeechSpan()
        self._attempt: _Attempt | None = None
        self._closed = False
        self._closing = threading.Lock()
        self._follower = ThreadPoolExecutor(1, "listening")  # everything that changes the state above runs on it

    @property
    def overlong(self) -> bool:
        return self._received > MOST_BYTES

    def feed(self, pcm: bytes) -> None:
        """Take the next mono 16-bit samples, without waiting."""
        if not self.overlong:
            self._received += len(pcm)
            self._then(lambda: self._follow(pcm))

    def finish(self) -> Heard:
        self._close()
        self._follower.shutdown()
        try:
            if self.overlong:
                return too_long(self._language)
            attempt = self._attempt_so_far()
            return attempt.result.result() if attempt else no_question("silence", self._language)
        except CancelledError:
            return no_question("silence", self._language)
        finally:
            self._forget()

    def cancel(self) -> None:
        self._then(self._forget)
        self._close()
        self._follower.shutdown(wait=False)
        self._abandon_attempt()

    @cached_property
    def _detector(self) -> SpeechDetector:
        return SpeechDetector()

    def _then(self, step: Callable[[], None]) -> None:
        with self._closing:
            if not self._closed:
                self._follower.submit(step)

    def _close(self) -> None:
        with self._closing:
            self._closed = True

    def _samples(self, span: slice) -> Samples:
        whole = np.frombuffer(self._pcm, "<i2", len(self._pcm) // 2)
        return whole[span].astype(np.float32) / np.float32(32768)

    def _follow(self, pcm: bytes) -> None:
        if not self.overlong:
            before = len(self._pcm) // 2
            self._pcm += pcm
            self._span.extend(self._detector.judge(self._samples(slice(before, None))))
            if self._attempt and self._attempt.span != self._span.samples:
                self._abandon_attempt()
            if self._span.pause >= TAIL_SECONDS and not self._closed:
                self._attempt_so_far()
        self._notice_end()

    def _attempt_so_far(self) -> _Attempt | None:
        span = self._span.samples
        if span and not self._attempt:
            stop = threading.Event()
            self._attempt = _Attempt(span, self._worker.submit(self._recognise, self._samples(span), stop), stop)
            self._attempt.result.add_done_callback(lambda _: self._then(self._notice_end))
        return self._attempt

    def _abandon_attempt(self) -> None:
        attempt, self._attempt = self._attempt, None
        if attempt:
            attempt.stop.set()
            attempt.result.cancel()

    def _forget(self) -> None:
        self._abandon_attempt()
        self._pcm, self._span = bytearray(), SpeechSpan()

    def _notice_end(self) -> None:
        if self._on_end and not self._closed and (self.overlong or self._span.pause >= self._patience()):
            on_end, self._on_end = self._on_end, None
            on_end()

    def _patience(self) -> float:
        """How long a pause must be, given what has been said."""
        result = self._attempt.result if self._attempt else None
        if result is None or not result.done() or result.cancelled():
            return AFTER_NOTHING
        if result.exception():
            return 0.0
        heard = result.result()
        if not heard.text:
            return AFTER_NOTHING
        longer = (seconds for kind, seconds in _AFTER_A_WORD.items() if ends_on(kind, heard.text, heard.language))
        return max(longer, default=AFTER_A_SENTENCE)
