"""What a worker's word may be called in a manual: the documents' own lexicon first, then the shared glossary."""

from __future__ import annotations

import tomllib
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from local_tools.documents.tokens import tokens
from local_tools.documents.wording import FOLDER, listed, word_file
from local_tools.language.dictionary import chinese_for, english_for
from local_tools.language.glossary import glossary, pieces_of

# How much another word counts for the one that was asked.
SAME, KIN, TRANSLATED, NEAR, ECHO = 0.9, 0.75, 0.7, 0.45, 0.25
_PLAIN = "term"  # a kind that says nothing of a word: like one that no list has, it may name a document
_GLOSSARY_KINDS = {"maker": "maker", "machine": "machine", "spare": "part", "chemical": "part", "reading": "property"}


@dataclass(frozen=True)
class Sense:
    others: dict[str, float]  # tokens, and how much they count
    kinds: frozenset[str]
    units: frozenset[str] = frozenset()
    colloquial: bool = False  # a manual that has these very words means something else by them


@dataclass(frozen=True)
class _Concept:
    kind: str
    words: tuple[str, ...]
    asked: tuple[str, ...]
    near: tuple[str, ...]
    units: tuple[str, ...]


class Lexicon:
    def __init__(self) -> None:
        self._concepts: dict[str, _Concept] = {}
        self._by_word: dict[str, list[_Concept]] = defaultdict(list)
        for file in sorted((FOLDER / "lexicon").glob("*.toml")):
            for kind, entries in tomllib.loads(file.read_text(encoding="utf-8")).items():
                for name, entry in entries.items():
                    self._add(name, kind, entry)
        asking = word_file("asking")
        self.empty, self.slight = (
            {tokens(word) for words in asking[name].values() for word in listed(words)} for name in ("empty", "slight")
        )

    def _add(self, name: str, kind: str, entry: dict[str, str]) -> None:
        asked, near, units = (entry.pop(key, "") for key in ("ask", "near", "unit"))
        words = tuple(tokens(word) for listing in entry.values() for word in listed(listing))
        concept = _Concept(kind, words, tuple(map(tokens, listed(asked))), tuple(near.split()), tuple(units.split()))
        self._concepts[name] = concept
        for word in dict.fromkeys(concept.words + concept.asked):
            self._by_word[word].append(concept)

    def __contains__(self, word: str) -> bool:
        return word in self._by_word

    def sense(self, word: str) -> Sense | None:
        if not (concepts := self._by_word.get(word)):
            return None
        others = {other: NEAR for one in concepts for name in one.near for other in self._concepts[name].words}
        others |= {other: SAME for one in concepts for other in one.words}
        return Sense(
            others,
            frozenset(one.kind for one in concepts) - {_PLAIN},
            frozenset(unit for one in concepts for unit in one.units),
            colloquial=not any(word in one.words for one in concepts),
        )


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def in_glossary(text: str) -> bool:
    return bool(glossary().senses(pieces_of(text)))


@lru_cache(maxsize=4096)
def sense_of(text: str) -> Sense | None:
    own = lexicon().sense(tokens(text))
    if own and own.colloquial:
        # It may yet have been meant word for word.
        pieces = [piece for piece in text.split() if piece != text and tokens(piece) not in lexicon().empty]
        plain = [
            other
            for piece in pieces
            if (sense := lexicon().sense(tokens(piece)))
            for other, weight in sense.others.items()
            if weight == SAME
        ]
        return replace(own, others=dict.fromkeys([*plain, *map(tokens, pieces)], NEAR) | own.others)
    shared = glossary()
    meanings = shared.senses(pieces_of(text))
    # The glossary has every sense that a word has on any floor, so beside the lexicon's own it counts for less.
    others = dict.fromkeys(map(tokens, shared.equivalents(text)), NEAR if own else KIN)
    if own:
        return Sense(others | own.others, own.kinds, own.units)
    if not meanings:
        return None
    above = frozenset.intersection(*(shared.broader(meaning[-1]) | {meaning[-1]} for meaning in meanings))
    return Sense(
        others, frozenset(kind for concept, kind in _GLOSSARY_KINDS.items() if concept in above) or frozenset({"word"})
    )


def parts_of(text: str) -> list[list[str]]:
    """For a compound that the glossary knows by its parts, each part's words in tokens."""
    shared = glossary()
    meaning = next((one for one in shared.senses(pieces_of(text)) if len(one) > 1), ())
    parts = [
        [tokens(word) for language in shared.languages for word in shared.words(concept, language)]
        for concept in meaning
    ]
    return parts if all(parts) else []


def translations(word: str) -> dict[str, float]:
    """The dictionary's words for it, in tokens. A Chinese compound that it lacks is taken by its parts."""
    if word.isascii():
        return dict.fromkeys(map(tokens, chinese_for(word)), TRANSLATED)
    senses, weight = list(english_for(word)), TRANSLATED
    if not senses and len(word) > 1:
        pairs = [word[at : at + 2] for at in range(len(word) - 1)]
        senses, weight = (
            [sense for pair in pairs for sense in (*glossary().equivalents(pair), *english_for(pair))],
            NEAR,
        )
        senses = senses or [
            sense
            for one in word
            if one not in lexicon().empty
            for sense in (*glossary().equivalents(one), *english_for(one)[:3])
        ]
    pieces = {piece: NEAR for sense in senses if sense.isascii() for piece in tokens(sense).split()}
    return pieces | dict.fromkeys(map(tokens, senses), weight)
