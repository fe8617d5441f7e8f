"""Gathers the readings of one utterance."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from desktop_app.voice.pronouncing import Sounds, resemblance, sounds_of
from desktop_app.voice.readings import Reading
from desktop_app.voice.repair import Repairer, gist_of, letters_of
from desktop_app.voice.transcripts import tidy
from desktop_app.voice.words import words
from local_tools.context import ToolContext
from local_tools.proposal import Proposal
from local_tools.tables import dispatch as tables
from models.hearing import Utterance

_TRANSCRIPTS, _REPAIRS_OF_EACH = 4, 20
_MOST_SCORED, _MOST_SCORED_LATER, _MOST_RENUMBERED = 9, 5, 2
# Log probabilities: of a transcript that may well be wrong, and how far behind a reading may start and still win.
UNSURE, _WORTH_SCORING = -4.0, 4.0
_FOR_SPELLING = 2.0
_LEAST_LIKENESS = 0.4

log = logging.getLogger(__name__)


class Search:
    """Gathers readings: each transcript, and its repairs by sound, scored by the recogniser without any hint."""

    def __init__(self, ctx: ToolContext, utterance: Utterance, repairer: Repairer) -> None:
        self._ctx, self._utterance, self._repairer = ctx, utterance, repairer
        # Not a method: a reading that led back here would keep the encoded sound until the next collection.
        self._propose = partial(_propose, ctx, utterance.go_on)
        self.readings: list[Reading] = []  # the recogniser's own best is the first
        self._unhinted: list[Sounds] = []

    def transcribe(self, hint: str) -> dict[str, float]:
        return tidy(self._utterance.transcribe(self._ctx.language, hint, _TRANSCRIPTS), self._ctx.language)

    def add(self, transcripts: dict[str, float]) -> None:
        """The first transcripts to be added must be unhinted ones."""
        self._unhinted = self._unhinted or [sounds_of(text, self._ctx.language) for text in transcripts]
        # Given a hint and unclear speech, Whisper may recite the hint.
        transcripts = {text: score for text, score in transcripts.items() if self._likeness(text) > _LEAST_LIKENESS}
        drafts: dict[str, Reading] = {}
        for text, score in transcripts.items():
            for repair in self._repairer.repairs(text, _REPAIRS_OF_EACH):
                draft, key = Reading(repair, score, self._ctx.language, self._propose), gist_of(repair.text)
                if key not in drafts or (draft.promise > drafts[key].promise and drafts[key].repair.change):
                    drafts[key] = draft
        if not drafts:
            return
        known = {gist_of(reading.text) for reading in self.readings}
        shortlist = _shortlist(list(drafts.values()), _MOST_SCORED_LATER if self.readings else _MOST_SCORED)
        chosen = [draft for draft in shortlist if gist_of(draft.text) not in known]
        # A clear question with no rival needs no second look.
        if self.readings or len(chosen) > 1 or chosen[0].score < UNSURE:
            self._score(chosen)
        for reading in chosen:
            reading.heard = self._unhinted
        self.readings += chosen
        self._level_homophones()

    def _level_homophones(self) -> None:
        """The recogniser cannot hear spelling, so it has only a small say between "line to" and "line two"."""
        homophones = defaultdict(list)
        for reading in self.readings:
            homophones[reading.sounds].append(reading)
        for group in homophones.values():
            least = max(reading.score for reading in group) - _FOR_SPELLING
            for reading in group:
                reading.score = max(reading.score, least)

    def _likeness(self, text: str) -> float:
        language = self._ctx.language
        return max(resemblance(sounds_of(text, language), heard, language) for heard in self._unhinted)

    def _score(self, readings: list[Reading]) -> None:
        spoken = words(self._ctx.language)
        # The question mark stands for the end, so that a reading gains nothing by stopping short.
        texts = [f"{spoken['space']}{reading.text}?" for reading in readings]
        scores = np.array(self._utterance.score(texts, self._ctx.language, spoken["style"]))
        if share := spoken["expectation"]:
            scores -= share * np.array(self._utterance.unheard().score(texts, self._ctx.language, spoken["style"]))
        for reading, score in zip(readings, scores.tolist(), strict=True):
            reading.score = score


def _propose(ctx: ToolContext, go_on: Callable[[], object], text: str) -> Proposal | None:
    go_on()
    try:
        return tables.propose(ctx, text)
    except Exception:  # most readings are garble that nobody said, and must not sink the one that was
        log.exception("A reading could not be planned")
        return None


def _shortlist(drafts: list[Reading], most: int) -> list[Reading]:
    """The first, the most promising, and the best of those with other numbers."""
    ranked = sorted(drafts, key=lambda draft: -draft.promise)
    # Of "overtime" and "over time", only the likelier is a reading.
    spaced_best = {letters_of(draft.text): draft for draft in reversed(ranked)}
    ranked = [draft for draft in ranked if spaced_best[letters_of(draft.text)] is draft]
    close = [draft for draft in ranked if draft.promise > ranked[0].promise - _WORTH_SCORING]
    renumbered = {tuple(draft.numbers.items()): draft for draft in reversed(close[:_REPAIRS_OF_EACH])}
    others = sorted(renumbered.values(), key=lambda draft: -draft.promise)[:_MOST_RENUMBERED]
    return list({draft.text: draft for draft in (drafts[0], *close[:most], *others)}.values())
