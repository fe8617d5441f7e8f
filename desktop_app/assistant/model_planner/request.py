"""What a question holds that a call could use: its words, numbers, periods and stretches of text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from desktop_app.assistant.model_planner.wording import listed
from local_tools.context import ToolContext
from local_tools.language.glossary import Term, glossary, key_of
from local_tools.language.normalise import fold
from local_tools.language.numerals import Number, find_numbers
from local_tools.language.periods import PeriodMention, find_periods

LONGEST_STRETCH = 10  # words, unless it runs to the end of the question
LATEST_START = 40
# A code such as CNC-04 is never cut; each Chinese character stands alone.
_WORD = re.compile(r"[A-Za-z0-9À-ɏ]+(?:[-_./:@^*+][A-Za-z0-9À-ɏ]+)*%?|[^\W_]")
_JOINED = re.compile(r"[a-z][-^]?\Z")
_NAME = re.compile(r"(?<=[^.?!][ '\"(])[A-Z]|[A-Za-z]+-?[0-9]")
_CLAUSE_END = re.compile(r"[?!;。？！；\n]|\. [A-Z]")


@dataclass(frozen=True)
class Vocabulary:
    """The words of some texts, to be met again in another form or language."""

    stems: frozenset[str]
    concepts: frozenset[str]

    def holds(self, term: Term) -> bool:
        return self.stems.issuperset(key_of(term.text)) or any(map(self.concepts.issuperset, term.meanings))


@lru_cache(maxsize=4096)
def terms_of(text: str) -> tuple[Term, ...]:
    """The meaningful words of a text, less its numbers."""
    filler = listed("words", "filler")
    found = (term for term in glossary().terms(text) if not term.text.isdigit())
    return tuple(term for term in found if term.text not in filler and not filler.issuperset(term.text.split()))


def vocabulary_of(texts: Iterable[str]) -> Vocabulary:
    terms = [term for text in texts for term in terms_of(text)]
    stems = frozenset(stem for term in terms for stem in key_of(term.text))
    return Vocabulary(stems, frozenset(concept for term in terms for concept in term.concepts))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


class Request:
    def __init__(self, question: str, ctx: ToolContext) -> None:
        self.text, self.ctx = question, ctx
        self.folded = fold(question)

    @cached_property
    def periods(self) -> list[PeriodMention]:
        return find_periods(self.folded, self.ctx.now, self.ctx.calendar)

    @cached_property
    def numbers(self) -> list[Number]:
        """Less those within a word, as in 一下 and 零件, or within a code or unit, as in M8 and m/s^2."""
        words = {term.text for term in glossary().terms(self.text)}
        words |= listed("words", "filler") | listed("calculations", "frame")

        def is_within(number: Number) -> bool:
            if self.folded[number.start].isdigit():
                return _JOINED.search(self.folded[max(0, number.start - 2) : number.start]) is not None
            pairs = (self.folded[max(0, at) : at + 2] for at in (number.start - 1, number.start))
            return number.end - number.start == 1 and any(len(pair) == 2 and pair in words for pair in pairs)

        return [number for number in find_numbers(self.folded) if not is_within(number)]

    @cached_property
    def names(self) -> list[str]:
        """Words that are capitalised within a sentence, or mix letters with digits."""
        return [
            word[0] for word in _WORD.finditer(self.text) if _NAME.match(self.text, word.start()) and len(word[0]) > 1
        ]

    def named(self, members: Iterable[Any]) -> list[Any]:
        """Those of an argument's possible values that the question says, in any form or language."""
        asked = vocabulary_of([self.text])
        return [member for member in members if (terms := terms_of(str(member))) and all(map(asked.holds, terms))]

    @cached_property
    def refers_back(self) -> bool:
        return any(term.text in listed("calculations", "references") for term in glossary().terms(self.text))

    @cached_property
    def stretches(self) -> list[str]:
        """Runs of the question's own words that could be a name or a phrase."""
        words = list(_WORD.finditer(self.text))
        edges = [at for at in range(len(words)) if not self._is_filler(words, at)]
        found = [self.text[words[at].start() :].rstrip(" .?!。？！") for at in edges[:LATEST_START]]
        for place, first in enumerate(edges):
            for last in edges[place : place + LONGEST_STRETCH]:
                stretch = self.text[words[first].start() : words[last].end()]
                if last - first >= LONGEST_STRETCH or _CLAUSE_END.search(stretch):
                    break
                found.append(stretch)
        return list(dict.fromkeys(found))

    def _is_filler(self, words: list[re.Match[str]], at: int) -> bool:
        """A capital within a sentence makes a name of it, and "a" before no noun names a line or a shift."""
        filler, word = listed("words", "filler"), words[at]
        if word[0].lower() == "a":
            return word[0] == "a" and at + 1 < len(words) and words[at + 1][0] not in filler
        return word[0].lower() in filler and not _NAME.match(self.text, word.start())
