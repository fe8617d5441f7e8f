"""Where the speech lies in a stream of sound."""

from __future__ import annotations

from collections.abc import Iterable

from models.hearing import FRAME, RATE

_FRAMES_A_SECOND = RATE / FRAME
_BEGINS, _GOES_ON = 0.5, 0.3  # the detector's probabilities
_SHORTEST_RUN = 3  # frames; anything briefer is a knock
_LEAD_SECONDS = 0.4  # the detector is late for a soft first sound
TAIL_SECONDS = 0.25


class SpeechSpan:
    def __init__(self) -> None:
        self._frames = self._run = 0
        self._first: int | None = None
        self._end = 0

    def extend(self, probabilities: Iterable[float]) -> None:
        for probability in probabilities:
            self._frames += 1
            self._run = self._run + 1 if probability >= (_GOES_ON if self._run else _BEGINS) else 0
            if self._run >= _SHORTEST_RUN:
                self._first = self._frames - self._run if self._first is None else self._first
                self._end = self._frames

    @property
    def pause(self) -> float:
        """Seconds since the last speech, or since the start."""
        return 0.0 if self._run else (self._frames - self._end) / _FRAMES_A_SECOND

    @property
    def samples(self) -> slice | None:
        """From just before the first speech to just after the last."""
        if self._first is None:
            return None
        start = max(self._first * FRAME - int(_LEAD_SECONDS * RATE), 0)
        return slice(start, self._end * FRAME + int(TAIL_SECONDS * RATE))
