"""The ways that an utterance might be read, and the choice between them. All weights are log probabilities."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from desktop_app.voice.heard import PHRASES, Heard
from desktop_app.voice.repair import Repair
from local_tools.answer import Answer, Choice, Status, ToolCall
from local_tools.language.normalise import Language, fold
from local_tools.language.numerals import find_numbers
from local_tools.proposal import Proposal

_WORDING = 0.8  # the weight of a repair's cost, beside the recogniser's score
_PLANNED, _UNDERSTOOD = 6.0, 3.0  # for a reading that the tables can answer, or whose every word they know
DOUBT = 2.0  # a rival this close is put to the worker
_MOST_PLANNED, _MOST_STRANGE = 5, 1  # planning a garbled question is slow
_MOST_CHOICES = 3
# How much worse than its own words the recogniser may find a repair that is asked outright, or offered.
_TRUSTED, _PLAUSIBLE = 8.0, 14.0
# It scores words that it knows above the plant's own, so a repair is allowed more for each strange word that it
# mends, and for sounding much like what was heard.
_LEAST_FOR_EACH, _MOST_FOR_EACH, _FOR_SOUNDING_THE_SAME, _ALIKE = 1.5, 5.0, 24.0, 0.7
_WORD_LENGTH = 12.0
_GARBLED = -8.0  # the score of a transcript that may have lost whole words


@dataclass
class Reading:
    repair: Repair
    score: float  # the recogniser's
    propose: Callable[[str], Proposal | None]
    likeness: float = 1.0  # how much it sounds like one of the unhinted transcripts
    length: float = 0.0  # what it would cost to have imagined all of its sounds

    @property
    def text(self) -> str:
        return self.repair.text

    @property
    def promise(self) -> float:
        """Its merit before the tables are asked."""
        return self.score - _WORDING * self.repair.cost

    @property
    def merit(self) -> float:
        # What was plainly said keeps its place though the tables have no answer to it.
        whole = self.query or (self.understood and not self.repair.change)
        return self.promise + (_PLANNED if whole else _UNDERSTOOD if self.understood else 0.0)

    @cached_property
    def _proposal(self) -> Proposal | None:
        return None if self.repair.strange > _MOST_STRANGE else self.propose(self.text)

    @property
    def query(self) -> object:
        call = self._proposal.outcome if self._proposal else None
        return (call.tool, call.arguments.get("query")) if isinstance(call, ToolCall) else None

    @property
    def understood(self) -> bool:
        return bool(self._proposal and not self._proposal.unknown and not self.repair.strange)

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
        return bool(self.numbers - other.numbers and other.numbers - self.numbers)


def _strain(reading: Reading, plain: Reading) -> float:
    mended = max(plain.repair.strange - reading.repair.strange, 0)
    alike = max(reading.likeness - _ALIKE, 0) / (1 - _ALIKE)
    allowed = min(_LEAST_FOR_EACH * mended + _FOR_SOUNDING_THE_SAME * alike, _MOST_FOR_EACH * mended)
    return plain.score - reading.score - allowed


def _is_doubtful(best: Reading, plain: Reading) -> bool:
    """In garbled speech, a word that the planner would pass over may be all that is left of one that mattered."""
    garbled = plain.score < _GARBLED and (best.repair.idle > 0 or best.likeness < _ALIKE)
    lost_a_word = plain.length - best.length > _WORD_LENGTH
    return garbled or lost_a_word or _strain(best, plain) > _TRUSTED or bool(plain.numbers - best.numbers)


def contenders(readings: Sequence[Reading], plain: Reading) -> list[Reading]:
    """The best reading, then others in order. The tables are asked only about those that could come close."""
    ranked: list[Reading] = []
    plausible = (reading for reading in readings if _strain(reading, plain) < _PLAUSIBLE)
    for reading in sorted(plausible, key=lambda reading: -reading.promise)[:_MOST_PLANNED]:
        if ranked and reading.promise + _PLANNED < max(each.merit for each in ranked) - DOUBT:
            break
        ranked.append(reading)
    return sorted(ranked, key=lambda reading: -reading.merit) if len(ranked) > 1 else ranked


def choose(readings: Sequence[Reading], plain: Reading, language: Language) -> Heard:
    """`plain` is the recogniser's own best. A number that it heard is never changed without asking."""
    best, *rest = contenders(readings, plain)
    doubted = False
    if best is not plain:
        if not (best.understood or best.query or _mends_a_name(best, plain)):
            best, rest = plain, [each for each in (best, *rest) if each is not plain and each.query]
        else:
            doubted = _is_doubtful(best, plain)
    rivals = _distinct(best, rest)
    close = [rival for rival in rivals if rival.merit > best.merit - DOUBT]
    if plain.numbers - best.numbers and plain not in close:
        close.append(plain)
    renumbered = (each for each in sorted(readings, key=lambda each: -each.promise) if each.renumbers(best))
    offered = (each.text for each in (*rivals, *islice(renumbered, 1), plain) if each is not best)
    others = tuple(dict.fromkeys(offered))[:_MOST_CHOICES]
    reply = _question_back([best, *close][:_MOST_CHOICES], language) if doubted or close else None
    return Heard(best.text, language, others, reply)


def _mends_a_name(repaired: Reading, plain: Reading) -> bool:
    """The tables cannot vouch for a question about a manual, so there the recogniser has to."""
    return repaired.repair.strange < plain.repair.strange and repaired.score > plain.score - DOUBT


def _distinct(best: Reading, rest: Sequence[Reading]) -> list[Reading]:
    kept = [best]
    for reading in rest:
        if all(reading.differs_from(other) for other in kept):
            kept.append(reading)
    return kept[1:]


def _question_back(readings: Sequence[Reading], language: Language) -> Answer:
    text = PHRASES.say("which" if len(readings) > 1 else "confirm", language)
    choices = tuple(Choice(label=reading.text, ask=reading.text) for reading in readings)
    return Answer(status=Status.CLARIFY, text=text, choices=choices)
