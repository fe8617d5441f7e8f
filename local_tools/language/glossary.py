"""The bilingual factory glossary: which words mean the same, and what a compound is made of."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import snowballstemmer

from local_tools.language.normalise import fold

FOLDER = Path(__file__).parent / "words" / "glossary"
# A run of letters, a run of digits, or any other single sign: each Chinese character stands alone.
PIECE = re.compile(r"[a-zà-ÿ]+|\d+|\S")
PLURAL = re.compile(r"(?<=..)(?:ies|(?<=[sc]h|ss)es|(?<=x)es|(?<![su])s)$")
INFLECTED = re.compile(r"(?:ed|ing|e?s|ion)$")
CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")

Key = tuple[str, ...]
Meaning = tuple[str, ...]  # the concepts that make up one sense of a word


@lru_cache(maxsize=65536)
def stem(piece: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(piece)) if piece.isascii() else piece


def singular(piece: str) -> str:
    return PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", piece)


def pieces_of(text: str) -> Key:
    """The folded text's pieces, less the signs that only separate."""
    return tuple(piece for piece in PIECE.findall(text) if piece.isalnum() or piece in "%#")


def key_of(text: str) -> Key:
    """Those pieces less their endings."""
    return tuple(map(stem, pieces_of(text)))


def spaced(name: str) -> str:
    """A name folded, with the words of a camel-cased one parted."""
    return fold(CAMEL_HUMP.sub(" ", name))


@dataclass(frozen=True)
class Term:
    """A word of a text with each sense it has; a word that the glossary lacks has none."""

    text: str
    meanings: tuple[Meaning, ...]

    @property
    def concepts(self) -> frozenset[str]:
        return frozenset(concept for meaning in self.meanings for concept in meaning)


class Glossary:
    def __init__(self, files: Iterable[Path]) -> None:
        self.entries: dict[Key, tuple[Meaning, ...]] = {}
        self.asked: dict[Key, tuple[Meaning, ...]] = {}  # senses that a word has in questions, never in names
        self.written: dict[Key, tuple[Meaning, ...]] = {}  # and the reverse
        self._by_stem: dict[Key, tuple[Meaning, ...]] = {}
        self._closed_up: dict[Key, tuple[Meaning, ...]] = {}  # two words as one: "shotblast"
        self._words: dict[tuple[Meaning, str], list[str]] = defaultdict(list)
        self._broader: dict[str, set[str]] = defaultdict(set)
        for file in files:
            for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items():
                self._add(tuple(name.split("+")), entry)
        self.longest = max(map(len, self.entries))
        self.languages = sorted({language for _, language in self._words})

    def _add(self, meaning: Meaning, entry: dict[str, str]) -> None:
        self._broader[meaning[-1]].update(entry.pop("is", "").replace(",", " ").split())
        for use, senses in (("asked", self.asked), ("written", self.written)):
            for word in filter(None, map(str.strip, entry.pop(use, "").split(","))):
                _extend(senses, pieces_of(word), meaning)
        for language, listed in entry.items():
            for word in filter(None, map(str.strip, listed.split(","))):
                self._words[meaning, language].append(word)
                key = pieces_of(word.casefold())
                _extend(self.entries, key, meaning)
                if word.isascii():
                    _extend(self._by_stem, tuple(map(stem, key)), meaning)
                if word.isascii() and len(key) == 2 and min(map(len, key)) > 2:
                    _extend(self._closed_up, ("".join(key),), meaning)

    def senses(self, pieces: Key) -> tuple[Meaning, ...]:
        """What a word means. Its own spelling comes first, since "operator" and "operation" share a stem."""
        found = self.entries.get(pieces)
        if found or not pieces or not (pieces[0].isascii() and pieces[-1].isascii()):
            return found or ()
        singulars = tuple(map(singular, pieces))
        if found := self.entries.get(singulars) or self._closed_up.get(singulars):
            return found
        return self._by_stem.get(tuple(map(stem, pieces)), ()) if any(map(INFLECTED.search, pieces)) else ()

    def terms(self, text: str) -> list[Term]:
        """The text cut into the fewest words, with the fewest left unknown."""
        pieces = pieces_of(spaced(text))
        costs, starts = [0.0], [0]
        for end in range(1, len(pieces) + 1):
            reach = range(max(0, end - self.longest), end)
            known = [(costs[at] + 1, at) for at in reach if self.senses(pieces[at:end])]
            cost, start = min([*known, (costs[-1] + 1.2, end - 1)], key=lambda way: (way[0], -way[1]))
            costs.append(cost)
            starts.append(start)
        return [
            Term((" " if pieces[start].isascii() else "").join(pieces[start:end]), self.senses(pieces[start:end]))
            for start, end in reversed(list(_walk_back(starts)))
        ]

    def concepts(self, text: str) -> frozenset[str]:
        return frozenset().union(*(term.concepts for term in self.terms(text)))

    def broader(self, concept: str) -> frozenset[str]:
        """Everything that the concept is a kind of."""
        found, waiting = set[str](), [concept]
        while waiting:
            new = self._broader.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return frozenset(found - {concept})

    def words(self, concept: str, language: str) -> tuple[str, ...]:
        """The concept's words, the usual one first."""
        return tuple(self._words.get((tuple(concept.split("+")), language), ()))

    def equivalents(self, word: str) -> tuple[str, ...]:
        """The words, in every language, that share a sense with this one."""
        meanings = self.senses(pieces_of(fold(word)))
        found = (self._words.get((meaning, language), ()) for meaning in meanings for language in self.languages)
        return tuple(dict.fromkeys(other for words in found for other in words))


def _extend(entries: dict[Key, tuple[Meaning, ...]], key: Key, meaning: Meaning) -> None:
    if meaning not in (known := entries.get(key, ())):
        entries[key] = (*known, meaning)


def _walk_back(starts: list[int]) -> Iterator[tuple[int, int]]:
    end = len(starts) - 1
    while end:
        yield starts[end], end
        end = starts[end]


@cache
def glossary() -> Glossary:
    return Glossary(sorted(FOLDER.glob("*.toml"), key=lambda file: (file.stem != "core", file.stem)))
