"""The ways that an utterance might be read, and the choice between them. All weights are log probabilities."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean

from desktop_app.voice.heard import PHRASES, Heard
from desktop_app.voice.pronouncing import Sounds, gap, resemblance, sounds_of, weight
from desktop_app.voice.repair import Repair
from local_tools.answer import Answer, Choice, Status, ToolCall
from local_tools.language.normalise import Language, fold
from local_tools.language.numerals import find_numbers
from local_tools.proposal import Proposal

# The weights of the recogniser's score, of how unusual the words are, and of how far they are from what was heard.
_HEARING, _WORDING, _CHANGE = 0.45, 0.85, 0.6
# For a reading that the tables can answer; whose every word they know, as it was heard; and the same once repaired.
_PLANNED, _PLAINLY_SAID, _UNDERSTOOD = 5.0, 2.5, 1.0
DOUBT = 2.0  # a rival this close is put to the worker
_MOST_PLANNED, _MOST_STRANGE = 6, 1  # planning a garbled question is slow
_MOST_CHOICES = 3
# How much worse than its own words the recogniser may find a repair that is asked outright, or offered.
_TRUSTED, _PLAUSIBLE = 8.0, 16.0
_FOR_EACH_GAINED = 1.3  # and how much more, for a repair that makes a likelier question
_NO_PREFERENCE = 2.0  # between the recogniser's scores
_ALIKE, CLOSE_TO_HEARD = 0.72, 0.87
_WORD_LENGTH, _ONLY_TONES = 12.0, 1.0


@dataclass
class Reading:
    repair: Repair
    score: float  # the recogniser's
    language: Language
    propose: Callable[[str], Proposal | None]
    heard: Sequence[Sounds] = ()  # the unhinted transcripts, once it is worth comparing with them

    @property
    def text(self) -> str:
        return self.repair.text

    @cached_property
    def sounds(self) -> Sounds:
        return sounds_of(self.text, self.language)

    @property
    def likeness(self) -> float:
        return max((resemblance(self.sounds, each, self.language) for each in self.heard), default=1.0)

    @property
    def length(self) -> float:
        """What it would cost to have imagined all of its sounds."""
        return sum(weight(sound, self.language) for sound in self.sounds)

    @property
    def promise(self) -> float:
        """Its merit before the tables are asked."""
        gaps = [gap(self.sounds, each, self.language) for each in self.heard] or [self.repair.change]
        return _HEARING * self.score - _WORDING * (self.repair.cost - self.repair.change) - _CHANGE * fmean(gaps)

    @property
    def merit(self) -> float:
        if self.query:
            return self.promise + _PLANNED
        return self.promise + self.understood * (_UNDERSTOOD if self.repair.change else _PLAINLY_SAID)

    @cached_property
    def _proposal(self) -> Proposal | None:
        return None if self.repair.strange > _MOST_STRANGE else self.propose(self.text)

    @property
    def query(self) -> object:
        call = self._proposal.outcome if self._proposal else None
        return (call.tool, call.arguments.get("query")) if isinstance(call, ToolCall) else None

    @property
    def understood(self) -> bool:
        return bool(not self.repair.strange and self._proposal and not self._proposal.unknown)

    @cached_property
    def numbers(self) -> Counter[str]:
        """A spelled "one" is left out, since it is as often an article or part of a word."""
        found = (number for number in find_numbers(fold(self.text)) if not (number.spelled and number.value == 1))
        return Counter(number.digits.lstrip("0") for number in found)

    def differs_from(self, other: Reading) -> bool:
        """Whether the two would get different answers."""
        if self.query and other.query:
            return self.query != other.query
        return self.renumbers(other)

    def renumbers(self, other: Reading) -> bool:
        return self.drops_a_number(other) and other.drops_a_number(self)

    def drops_a_number(self, other: Reading) -> bool:
        return bool(other.numbers - self.numbers) and other.sounds != self.sounds


def contenders(readings: Sequence[Reading], plain: Reading) -> list[Reading]:
    """The best reading, then others in order. The tables are asked only about those that could come close."""
    ranked: list[Reading] = []
    plausible = (reading for reading in readings if _strain(reading, plain) < _PLAUSIBLE)
    for reading in sorted(plausible, key=lambda reading: -reading.promise)[:_MOST_PLANNED]:
        if ranked and reading.promise + _PLANNED < max(each.merit for each in ranked) - DOUBT:
            break
        ranked.append(reading)
    return sorted(ranked, key=lambda reading: -reading.merit) if len(ranked) > 1 else ranked


def choose(readings: Sequence[Reading], plain: Reading) -> Heard:
    """`plain` is the recogniser's own best. A number that it heard is never changed without asking."""
    best, *rest = contenders(readings, plain)
    if best is not plain and not best.query and not _stands_without_a_plan(best, plain):
        best, rest = plain, [each for each in (best, *rest) if each is not plain and each.query]
    rivals = _distinct(best, rest)
    close = [rival for rival in rivals if rival.merit > best.merit - DOUBT]
    if best is not plain and plain not in close and (best.drops_a_number(plain) or _overrules(best, plain)):
        close.append(plain)
    renumbered = (each for each in sorted(readings, key=lambda each: -each.promise) if each.renumbers(best))
    planned = [] if best.query else [each for each in rest if each.query]
    offered = (each.text for each in (*rivals, *planned[:1], *islice(renumbered, 1), plain) if each is not best)
    others = tuple(dict.fromkeys(offered))[:_MOST_CHOICES]
    reply = _question_back([best, *close][:_MOST_CHOICES]) if close or _is_doubtful(best, plain) else None
    return Heard(best.text, best.language, others, reply)


def _strain(reading: Reading, plain: Reading) -> float:
    return plain.score - reading.score - _FOR_EACH_GAINED * (reading.promise - plain.promise)


def _is_doubtful(best: Reading, plain: Reading) -> bool:
    """In garbled speech, a word that the planner would pass over may be all that is left of one that mattered."""
    lost_a_word = plain.length - best.length > _WORD_LENGTH
    return (
        lost_a_word
        or best.likeness < (CLOSE_TO_HEARD if best.repair.idle else _ALIKE)
        or _strain(best, plain) > _TRUSTED
    )


def _overrules(best: Reading, plain: Reading) -> bool:
    """Whether words that made sense, and that the recogniser preferred, would give way to others with an answer."""
    preferred = plain.score - best.score > _NO_PREFERENCE
    return (
        preferred
        and gap(best.sounds, plain.sounds, best.language) > _ONLY_TONES
        and plain.understood
        and not plain.query
    )


def _stands_without_a_plan(repaired: Reading, plain: Reading) -> bool:
    """The tables cannot vouch for a question about a manual, so there the recogniser has to."""
    mends_a_name = repaired.repair.strange < plain.repair.strange and repaired.score > plain.score - _NO_PREFERENCE
    return (repaired.understood or mends_a_name) and not _is_doubtful(repaired, plain)


def _distinct(best: Reading, rest: Sequence[Reading]) -> list[Reading]:
    kept = [best]
    for reading in rest:
        if all(reading.differs_from(other) for other in kept):
            kept.append(reading)
    return kept[1:]


def _question_back(readings: Sequence[Reading]) -> Answer:
    text = PHRASES.say("which" if len(readings) > 1 else "confirm", readings[0].language)
    choices = tuple(Choice(label=reading.text, ask=reading.text) for reading in readings)
    return Answer(status=Status.CLARIFY, text=text, choices=choices)
