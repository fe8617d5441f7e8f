"""Gathers the readings of one utterance."""

from __future__ import annotations

import logging
import threading
from collections import defaultdict
from concurrent.futures import CancelledError

from desktop_app.voice.pronouncing import resemblance, sounds_of, weight
from desktop_app.voice.readings import Reading
from desktop_app.voice.repair import Repairer, letters_of
from desktop_app.voice.transcripts import tidy
from desktop_app.voice.words import words
from local_tools.context import ToolContext
from local_tools.proposal import Proposal
from local_tools.tables import dispatch as tables
from models.hearing import Utterance

_TRANSCRIPTS, _REPAIRS_OF_EACH, _MOST_SCORED, _MOST_RENUMBERED = 4, 20, 6, 3
# Log probabilities: of a transcript that may well be wrong, and how far behind a reading may start and still win.
UNSURE, _WORTH_SCORING = -4.0, 4.5
_FOR_SPELLING = 3.5
_LEAST_LIKENESS = 0.4

log = logging.getLogger(__name__)


class Search:
    """Gathers readings: each transcript, and its repairs by sound, scored by the recogniser without any hint."""

    def __init__(self, ctx: ToolContext, utterance: Utterance, repairer: Repairer, stop: threading.Event) -> None:
        self._ctx, self._utterance, self._repairer, self._stop = ctx, utterance, repairer, stop
        self.readings: list[Reading] = []  # the recogniser's own best is the first
        self._unhinted: list[str] = []

    def transcribe(self, hint: str) -> dict[str, float]:
        self._go_on()
        return tidy(self._utterance.transcribe(self._ctx.language, hint, _TRANSCRIPTS), self._ctx.language)

    def add(self, transcripts: dict[str, float]) -> None:
        """The first transcripts to be added must be unhinted ones."""
        self._unhinted = self._unhinted or list(transcripts)
        # Given a hint and unclear speech, Whisper may recite the hint.
        transcripts = {text: score for text, score in transcripts.items() if self._likeness(text) > _LEAST_LIKENESS}
        drafts: dict[str, Reading] = {}
        for text, score in transcripts.items():
            for repair in self._repairer.repairs(text, _REPAIRS_OF_EACH):
                draft, key = Reading(repair, score, self._propose), letters_of(repair.text)
                if key not in drafts or (draft.promise > drafts[key].promise and drafts[key].repair.change):
                    drafts[key] = draft
        if not drafts:
            return
        known = {letters_of(reading.text) for reading in self.readings}
        chosen = [draft for draft in _shortlist(list(drafts.values())) if letters_of(draft.text) not in known]
        # A clear question with no rival needs no second look.
        if self.readings or len(chosen) > 1 or chosen[0].score < UNSURE:
            self._score(chosen)
        language = self._ctx.language
        for reading in chosen:
            reading.likeness = self._likeness(reading.text)
            reading.length = sum(weight(sound, language) for sound in sounds_of(reading.text, language))
        self.readings += chosen
        self._level_homophones()

    def _level_homophones(self) -> None:
        """The recogniser cannot hear spelling, so it has only a small say between "line to" and "line two"."""
        language = self._ctx.language
        homophones = defaultdict(list)
        for reading in self.readings:
            homophones[sounds_of(reading.text, language)].append(reading)
        for group in homophones.values():
            least = max(reading.score for reading in group) - _FOR_SPELLING
            for reading in group:
                reading.score = max(reading.score, least)

    def _likeness(self, text: str) -> float:
        return max(resemblance(text, heard, self._ctx.language) for heard in self._unhinted)

    def _score(self, readings: list[Reading]) -> None:
        self._go_on()
        spoken = words(self._ctx.language)
        # The question mark stands for the end, so that a reading gains nothing by stopping short.
        texts = [f"{spoken['space']}{reading.text}?" for reading in readings]
        for reading, score in zip(
            readings, self._utterance.score(texts, self._ctx.language, spoken["style"]), strict=True
        ):
            reading.score = score

    def _propose(self, text: str) -> Proposal | None:
        self._go_on()
        try:
            return tables.propose(self._ctx, text)
        except Exception:  # most readings are garble that nobody said, and must not sink the one that was
            log.exception("A reading could not be planned")
            return None

    def _go_on(self) -> None:
        if self._stop.is_set():
            raise CancelledError


def _shortlist(drafts: list[Reading]) -> list[Reading]:
    """The first, the most promising, and the best of those with other numbers."""
    ranked = sorted(drafts, key=lambda draft: -draft.promise)
    close = [draft for draft in ranked if draft.promise > ranked[0].promise - _WORTH_SCORING]
    renumbered = {tuple(draft.numbers.items()): draft for draft in reversed(close[:_REPAIRS_OF_EACH])}
    others = sorted(renumbered.values(), key=lambda draft: -draft.promise)[:_MOST_RENUMBERED]
    return list({draft.text: draft for draft in (drafts[0], *close[:_MOST_SCORED], *others)}.values())
