"""The words that a question in this plant is likely to be made of, and how unusual each is."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product

from desktop_app.voice.words import words
from local_tools.language import units
from local_tools.language.glossary import glossary, key_of
from local_tools.language.normalise import HAN, Language
from local_tools.language.wordfiles import read_words
from local_tools.tables.linking.grammar import Cue, Kind, cues

MOST_NAMES = 4000
_LONGEST_NAME = 40
# Roughly the negative logarithm of how often a word of each kind is said.
_SMALL_WORDS = {"common": 3.0, "occasional": 4.5, "rare": 6.5}
_COMMONEST, _NAME, _SHAPING, _FILLER, _GENERAL = 3.0, 3.0, 4.5, 5.0, 7.0
# And what is added to that.
_SYNONYM, _PART_OF_NAME, _CLIPPED = 0.7, 1.5, 2.0
_INFLECTED, _LONE_LETTER, _LOWER_IN_LIST = 0.7, 1.5, 0.4
_PROMINENT = _NAME + _LOWER_IN_LIST * math.log(200)  # the first two hundred names
_BETWEEN_WORDS = re.compile(r"[^A-Za-z'\u4e00-\u9fff ]+")
_NO_VOWELS = re.compile("[b-df-hj-np-tv-xz]{2,}")
_START_OF_CODE = re.compile(r"[A-Z]{1,2}\d(?=-)")
_NUMBERED = re.compile(r"(\D*?)[ -]?0?([1-9]\d?)(\D*)")

Entry = tuple[str, float]


def word_costs(names: Sequence[str], language: Language) -> dict[str, float]:
    """The plant's names, the glossary's words for them, and the words that make a question."""
    names = [name for name in names if len(name) <= _LONGEST_NAME][:MOST_NAMES]
    costs: dict[str, Entry] = {}
    found = chain(_shaping(language), _own(names, language), _synonyms(names, language))
    found = chain(found, ((units.spoken(unit, language), _GENERAL) for (unit, *_) in units.spellings().values()))
    for word, cost in chain(_small_words(language), ((w, c + _LONE_LETTER * (len(w) == 1)) for w, c in found)):
        if _belongs(word, language):
            spelling, least = costs.get(word.casefold(), (word, math.inf))
            costs[word.casefold()] = (spelling, min(cost, least))
    return dict(costs.values())


def fillers(language: Language) -> dict[str, float]:
    """Words that the planner passes over. A repair may only respell one, or it could explain anything away."""
    return dict(_ranked(_grammar(language)[Kind.FILLER, None], _FILLER))


def kind_of(name: str) -> str:
    """A name less its numbers. No machine is taken for likelier than the one beside it."""
    return re.sub(r"\d+", " ", name).strip()


def _belongs(word: str, language: Language) -> bool:
    """Initials are said in either language, and other words in their own."""
    return (word.isascii() and word.isupper()) or (
        any(map(str.isalnum, word)) and bool(HAN.search(word)) == (language == "zh")
    )


def _ranked(listed: Iterable[str], cost: float) -> Iterator[Entry]:
    """Word lists give the usual word first."""
    return ((word.strip(), cost + _LOWER_IN_LIST * math.log1p(rank)) for rank, word in enumerate(listed))


def _small_words(language: Language) -> Iterator[Entry]:
    slots = {name: re.split(r",\s*", listed) for name, listed in words(language)["slots"].items()}
    for kind, cost in _SMALL_WORDS.items():
        for form in re.split(r",\s*", words(language)[kind]):
            used = re.findall(r"{(\w+)}", form)
            for filling in product(*(slots[name] for name in used)):
                yield form.format_map(dict(zip(used, filling, strict=True))), cost + _INFLECTED * len(used)


def _shaping(language: Language) -> Iterator[Entry]:
    for (kind, _), listed in _grammar(language).items():
        yield from _ranked(listed, _SHAPING) if kind is not Kind.FILLER else ()


def _grammar(language: Language) -> dict[Cue, list[str]]:
    """The planner's words, less what is left of a contraction and abbreviations that nobody says."""
    listed: dict[Cue, list[str]] = defaultdict(list)
    for pieces, senses in cues().items():
        word = words(language)["space"].join(pieces)
        for cue in senses if re.fullmatch(words(language)["sayable"], word) else ():
            listed[cue].append(word)
    return listed


def _own(names: Sequence[str], language: Language) -> Iterator[Entry]:
    costs = dict(_ranked(dict.fromkeys(map(kind_of, names)), _NAME))
    for name, cost in ((_as_said(name), costs[kind_of(name)]) for name in names):
        if numbered := _NUMBERED.fullmatch(name):
            yield (" " * name.isascii()).join(filter(None, numbered.groups())), cost
        for phrase in filter(None, map(str.strip, _BETWEEN_WORDS.split(name))):
            yield from _inflected(phrase, cost + _INFLECTED * (phrase != name), language)
            for part in _parts(phrase, prominent=cost < _PROMINENT):
                yield from _inflected(part, cost + _PART_OF_NAME, language) if len(part) > 1 or part.isupper() else ()
        if start := _START_OF_CODE.match(name):
            yield start[0], cost + _PART_OF_NAME


def _parts(phrase: str, *, prominent: bool) -> list[str]:
    """Its words. Chinese shows no gaps between them, and a name is often shortened at either end."""
    if phrase.isascii():
        return phrase.split()
    cuts = ((run, at) for run in HAN.findall(phrase) if prominent for at in range(1, len(run)))
    ends = (end for run, at in cuts for end in (run[:at], run[at:]))
    return [*(term.text for term in glossary().terms(phrase)), *re.findall("[A-Za-z]+", phrase), *ends]


def _as_said(name: str) -> str:
    """Capitals are kept only for initials, which are spelled out."""
    return re.sub(r"[A-Z][a-z]+|[A-Z]{5,}", lambda word: word[0].lower(), name)


def _synonyms(names: Sequence[str], language: Language) -> Iterator[Entry]:
    """A concept's words are as usual as the names that hold it, taken together."""
    shares: dict[str, float] = defaultdict(float, dict.fromkeys(read_words("glossary/core"), math.exp(-_GENERAL)))
    for name, cost in _ranked(dict.fromkeys(map(kind_of, names)), _NAME + _SYNONYM):
        for concept in glossary().concepts(name):
            shares[concept] += math.exp(-cost)
    costs = {concept: max(-math.log(share), _COMMONEST) for concept, share in shares.items()}
    costs = {wider: _GENERAL for concept in costs for wider in glossary().broader(concept)} | costs
    for meaning in sorted({meaning for meanings in glossary().entries.values() for meaning in meanings}):
        if all(concept in costs for concept in meaning):
            listed = glossary().words("+".join(meaning), language)
            said = (word.upper() if _is_spelled_out(word, language) else word for word in listed)
            for word, cost in _ranked(said, max(costs[concept] for concept in meaning)):
                yield from _inflected(word, cost + _CLIPPED * _is_clipped(word, listed), language, verbs=True)


def _is_clipped(word: str, synonyms: Sequence[str]) -> bool:
    """Headers are written with "supp" and "prod", which few people say."""
    return (
        word.isascii()
        and synonyms[0].startswith(word)
        and key_of(word) != key_of(synonyms[0])
        and " " not in synonyms[0]
    )


def _is_spelled_out(word: str, language: Language) -> bool:
    """The glossary writes initials in lower case."""
    return bool(_NO_VOWELS.fullmatch(word)) or word.upper() in words(language)["aloud"]["initialisms"]


def _inflected(word: str, cost: float, language: Language, *, verbs: bool = False) -> Iterator[Entry]:
    yield word, cost
    for kind in ("plural", "past") if verbs else ("plural",):
        rule = next((rule for rule in words(language)[kind] if re.search(rule[0], word)), None)
        if rule:
            yield re.sub(rule[0], rule[1], word, count=1), cost + _INFLECTED
