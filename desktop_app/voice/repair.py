"""Other ways to write what was heard, in words that the plant uses.

Every word of the lexicon is matched against every stretch of the heard sounds in one pass of dynamic programming,
without regard to where the recogniser put its spaces. The cheapest chains of matches are the repairs.
"""

from __future__ import annotations

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_app.voice.pronouncing import Sounds, Word, distance, pronounce, ways_to_say, weight
from desktop_app.voice.words import words
from local_tools.language.glossary import glossary, key_of, pieces_of
from local_tools.language.normalise import Language
from local_tools.language.wordfiles import any_of

# What a word costs when it is kept as heard though the lexicon lacks it, and when it is a number or a sign.
_STRANGE = {"en": 14.0, "zh": 10.0}
_FAMILIAR, _NUMBER = 8.0, 3.0
_RESPELLING = {"en": 1.5, "zh": 0.5}
# A match may be this far off, for each of its sounds.
_LOOSEST = {"en": 1.8, "zh": 5.0}
_HOMOPHONE = 0.5
_SLIP = 5.0  # for "line to", where the plant has a line 2
_BRIEF = {"en": 2, "zh": 1}  # sounds
_MATCHES_AT_EACH_SOUND = 24
_LONGEST_PHRASE = 8

Costs = NDArray[np.float32]
Places = NDArray[np.int32]


@dataclass(frozen=True)
class Repair:
    text: str
    cost: float  # how unusual its words are, and `change`
    change: float  # how far its sounds are from those heard
    strange: int  # words that the lexicon lacks
    idle: int = 0  # words that it knows only as ones to pass over, and pairs of very short ones that were put in


class _Step(NamedTuple):
    start: int
    text: str
    cost: float
    change: float = 0.0
    strange: bool = False
    span: tuple[int, int] | None = None  # its place in the heard text, if it is kept from there
    idle: bool = False
    brief: bool = False  # put in, and so short that it may match by chance


class _Chain(NamedTuple):
    cost: float
    letters: str
    steps: tuple[_Step, ...]


class Repairer:
    def __init__(self, costs: Mapping[str, float], language: Language, kept: Mapping[str, float] | None = None) -> None:
        """`costs` gives each word or phrase, and how unusual it is. Words of `kept` replace only homophones."""
        self._language = language
        every = {**(kept or {}), **costs}
        spoken = [(text, sounds) for text in every for sounds in ways_to_say(text, language)]
        self._texts = [text for text, _ in spoken]
        known = sorted([*costs.items(), *(kept or {}).items()], key=lambda entry: -entry[1])
        self._known = {letters_of(text): cost for text, cost in known}
        self._idle = self._known.keys() - set(map(letters_of, costs))
        misspelt = words(language)["misspelt"]
        names = (text.rpartition(" ") for text in costs)
        slips = [f"{name} {word}" for name, _, number in names for word in misspelt.get(number, ()) if name]
        self._slip = re.compile(rf"\b{any_of(slips)}\b" if slips else "(?!)", re.IGNORECASE)
        self._costs = np.array([every[text] for text in self._texts], np.float32)
        # One row of states for all words: each word's way in, followed by its sounds.
        states = [sound for _, sounds in spoken for sound in ("", *sounds)]
        self._alphabet, self._states = np.unique(states, return_inverse=True)
        lengths = np.array([len(sounds) for _, sounds in spoken])
        self._last = np.cumsum(lengths + 1) - 1
        self._first = self._last - lengths
        self._loosest = lengths * np.array(
            [_LOOSEST[language] if text in costs else _HOMOPHONE for text in self._texts]
        )
        self._passed_over = np.array([text in (kept or {}) for text in self._texts])
        self._brief = lengths <= _BRIEF[language]
        self._missed = self._over_alphabet(lambda sound: weight(sound, language))[self._states]
        self._distances = cache(lambda heard: self._over_alphabet(lambda sound: distance(heard, sound, language)))

    def _over_alphabet(self, cost: Callable[[str], float]) -> NDArray[np.float32]:
        return np.array([cost(sound) if sound else np.inf for sound in self._alphabet.tolist()], np.float32)

    def repairs(self, text: str, count: int) -> list[Repair]:
        """`text` as it stands, then its `count` cheapest rewritings."""
        heard = pronounce(text, self._language)
        kept = self._kept(text, heard)
        sounds = tuple(sound for word in heard for sound in word.sounds)
        chains, unchanged = [[_Chain(0.0, "", ())]], [[_Chain(0.0, "", ())]]
        for end, matches in enumerate(self._matches(sounds, chains), 1):
            chains.append(_cheapest(chains, [*kept[end], *matches], count))
            unchanged.append(_cheapest(unchanged, kept[end], 1))
        (plain,) = unchanged[-1]
        others = (chain for chain in chains[-1] if chain.letters != plain.letters)
        return [
            self._repair(text, plain),
            *(self._repair(_write(text, each.steps, self._language), each) for each in others),
        ]

    def _repair(self, text: str, chain: _Chain) -> Repair:
        steps, cost = chain.steps, chain.cost + _SLIP * len(self._slip.findall(text))
        change, strange = sum(step.change for step in steps), sum(step.strange for step in steps)
        idle = sum(step.idle for step in steps) + sum(step.brief for step in steps) // 2
        return Repair(text, cost, change, strange, int(idle))

    def _kept(self, text: str, heard: list[Word]) -> dict[int, list[_Step]]:
        """Each run of heard words that may stay as it is, by the sound that it ends on."""
        steps, places = defaultdict(list), [0, *accumulate(len(word.sounds) for word in heard)]
        for first, word in enumerate(heard):
            for last in range(first, min(first + _LONGEST_PHRASE, len(heard))):
                written = text[word.start : heard[last].end]
                cost = self._cost_as_heard(written) if written[0].isalpha() or last > first else _NUMBER
                if cost is not None or last == first:
                    span, strange = (word.start, heard[last].end), cost is None
                    step = _Step(
                        places[first],
                        written,
                        cost or _STRANGE[self._language],
                        0.0,
                        strange,
                        span,
                        letters_of(written) in self._idle,
                    )
                    steps[places[last + 1]].append(step)
        return steps

    def _cost_as_heard(self, written: str) -> float | None:
        """A factory word that this plant does not use is never put in, but is not lightly taken out."""
        known = self._known.get(letters_of(written))
        if known is None and glossary().senses(pieces_of(written.casefold())):
            return _FAMILIAR
        return known

    def _matches(self, sounds: Sounds, chains: list[list[_Chain]]) -> Iterator[list[_Step]]:
        """After each sound, the words that best end on it. The caller extends `chains` in between."""
        costs = np.full(len(self._states), np.inf, np.float32)
        starts = np.zeros(len(self._states), np.int32)
        before = np.full(len(sounds), np.inf, np.float32)
        for at, sound in enumerate(sounds):
            before[at] = chains[at][0].cost if chains[at] else np.inf
            costs[self._first], starts[self._first] = before[at], at
            costs, starts = self._miss_one(costs, starts)
            matched = np.roll(costs, 1) + self._distances(sound)[self._states]
            intruded = costs + weight(sound, self._language)
            starts = np.where(matched <= intruded, np.roll(starts, 1), starts)
            costs = np.minimum(matched, intruded)
            yield self._best_words(*self._miss_one(costs, starts), before)

    def _miss_one(self, costs: Costs, starts: Places) -> tuple[Costs, Places]:
        """Let each word go on by one sound that was not heard."""
        skipped = np.roll(costs, 1) + self._missed
        return np.minimum(costs, skipped), np.where(skipped < costs, np.roll(starts, 1), starts)

    def _best_words(self, costs: Costs, starts: Places, before: Costs) -> list[_Step]:
        reached = np.flatnonzero(np.isfinite(costs[self._last]))
        totals, began = costs[self._last[reached]], starts[self._last[reached]]
        changes = np.maximum(totals - before[began], 0)
        close = np.flatnonzero(changes <= self._loosest[reached])
        # Sounds that are bent into a word of no meaning count twice: they may have been the word that mattered.
        hollow = changes * (self._passed_over[reached] & (changes > _HOMOPHONE))
        own = self._costs[reached] + hollow + _RESPELLING[self._language]
        brief = self._brief[reached] & (changes > _HOMOPHONE)
        return [
            _Step(
                int(began[at]),
                self._texts[reached[at]],
                float(own[at] + changes[at]),
                float(changes[at]) + _RESPELLING[self._language],
                brief=bool(brief[at]),
            )
            for at in close[np.argsort((totals + own)[close], kind="stable")[:_MATCHES_AT_EACH_SOUND]].tolist()
        ]


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold())) or text


@lru_cache(maxsize=4096)
def gist_of(text: str) -> str:
    """Texts that differ only in their endings and signs are one question."""
    return "".join(f"{piece} " for piece in key_of(text.casefold())) or text


def _cheapest(chains: list[list[_Chain]], steps: list[_Step], count: int) -> list[_Chain]:
    """The best ways to end on one of `steps`, each of them spelled differently."""
    waiting = [(chains[step.start][0].cost + step.cost, at, 0) for at, step in enumerate(steps) if chains[step.start]]
    heapq.heapify(waiting)
    best: dict[str, _Chain] = {}
    while waiting and len(best) < count:
        cost, at, rank = heapq.heappop(waiting)
        step, earlier = steps[at], chains[steps[at].start]
        letters = earlier[rank].letters + gist_of(step.text)
        if not (earlier[rank].steps and _is_patter(earlier[rank].steps[-1], step)):
            best.setdefault(letters, _Chain(cost, letters, (*earlier[rank].steps, step)))
        if rank + 1 < len(earlier):
            heapq.heappush(waiting, (earlier[rank + 1].cost + step.cost, at, rank + 1))
    return list(best.values())


def _is_patter(before: _Step, step: _Step) -> bool:
    """Any sound can be matched by a row of the shortest words, or by a stutter."""
    return (before.brief and step.brief) or (not step.span and before.text == step.text)


def _write(heard: str, steps: tuple[_Step, ...], language: Language) -> str:
    """Between two words that are kept, so is whatever joined them: the hyphen of a code, or a minus sign."""
    text = ""
    reached: int | None = 0
    for step in steps:
        if step.span and reached is not None:
            text += heard[reached : step.span[0]]
        elif text and (language == "en" or (text[-1] + step.text[0]).isascii()):
            text += " "
        text += step.text
        reached = step.span[1] if step.span else None
    return text[:1].upper() + text[1:] if heard[:1].isupper() else text
