"""Cuts text into terms: codes, sizes and words, each with the other ways that a manual may put it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate

from local_tools.documents.finding.lexicon import (
    ECHO,
    KIN,
    NEAR,
    in_glossary,
    lexicon,
    parts_of,
    sense_of,
    translations,
)
from local_tools.documents.measures import measures
from local_tools.documents.tokens import TOKEN, has, tokens
from local_tools.documents.wording import asking
from local_tools.language.normalise import HAN, fold

_FIGURED = re.compile(
    r"(?:(?<![a-z0-9'])[b-hj-z] (?=\d))?(?:[a-z0-9]+[-_.])*[a-z]*\d[a-z0-9]*(?:[-_.][a-z0-9]*\d[a-z0-9]*|-[a-z]\b)*"
)
_CLAUSE = re.compile(r"[^,.;:!?，。；：！？、()（）]+")
_LONGEST_WORD = 7  # tokens


class Role(Enum):
    WORD = auto()
    CODE = auto()  # matched exactly, or not at all
    SIZE = auto()  # tells one model of a range from the others
    PLACE = auto()  # the number of a pin, a terminal or a step
    NUMBER = auto()


@dataclass(frozen=True)
class Term:
    text: str
    role: Role
    forms: dict[str, float]  # tokens, and how much they count
    kinds: frozenset[str] = frozenset()
    units: frozenset[str] = frozenset()
    emphasis: float = 1.0
    scattered: str | None = None  # an FTS5 expression for its parts, where a passage has them apart
    capitalised: bool = False
    colloquial: bool = False  # a worker's phrase, which a manual would not use
    inherited: bool = False

    @property
    def proper(self) -> bool:
        """Written as a name or a code, and no word that is known."""
        return self.capitalised and not self.kinds and self.emphasis == 1

    @property
    def exact(self) -> re.Pattern[str]:
        """A code however it is typed, and never as a part of a longer one."""
        pieces = (
            f"0*{piece}" if piece.isdigit() else re.escape(piece)
            for piece in (one.lstrip("0") or "0" if one.isdigit() else one for one in TOKEN.findall(self.text))
        )
        start = r"(?<![a-z0-9])" if self.text[0].isalpha() else r"(?<![\d.])"
        return re.compile(start + r"[-_. ]{0,3}".join(pieces) + r"(?!\d|\.\d)")


def terms_in(folded: str, names: set[str], titles: str) -> list[Term]:
    terms: list[Term] = []
    at = 0
    for found in _FIGURED.finditer(folded):
        if found.start() >= at:
            term, end = _figured(found, folded)
            terms += [*_words(folded[at : found.start()], names, titles), term]
            at = end
    return [*terms, *_words(folded[at:], names, titles)]


def capitalised_in(text: str) -> set[str]:
    """Words that are written as names or codes: with a capital that no sentence's start explains."""
    text = unicodedata.normalize("NFKC", text)
    if text.isupper() and not HAN.search(text):
        return set()
    found = re.finditer(r"[A-Za-z]{2,}", text)
    if HAN.search(text):
        return {word[0].casefold() for word in found}
    return {
        word[0].casefold()
        for word in found
        if not word[0][1:].islower()
        or (word[0][0].isupper() and not re.search(r"(?:^|[.?!])\s*$", text[: word.start()]))
    }


def _figured(found: re.Match[str], question: str) -> tuple[Term, int]:
    """A code, a size or a plain number, and where it ends."""
    text, rest = found[0], question[found.end() :]
    number = re.match(r"\d+(?:\.\d+)?", text)
    if number and (size := asking("size").match(text[number.end() :] + rest)):
        forms = {f"{tokens(number[0])} {unit}": 1.0 for unit in ("inch", "in", "英 寸", "寸")}
        return Term(number[0], Role.SIZE, forms), found.start() + number.end() + size.end()
    quantity = (number and not text.startswith("0x") and next(measures((text + rest).upper()), None)) or next(
        measures(text + rest), None
    )
    if number and quantity and (text + rest).startswith(fold(quantity.text)) and not re.fullmatch(r"\d[a-z]", text):
        end = found.start() + max(len(text), len(quantity.text))
        return Term(
            question[found.start() : end], Role.NUMBER, {tokens(number[0]): 0.6, tokens(quantity.text): 1}, emphasis=0.7
        ), end
    if not number or number[0] != text or asking("before_code").search(question[: found.start()]):
        return Term(text, Role.CODE, {tokens(text): 1.0}), found.end()
    if asking("before_place").search(question[: found.start()]) or asking("after_place").match(rest):
        return Term(text, Role.PLACE, {tokens(text): 1.0}), found.end()
    return Term(text, Role.NUMBER, {tokens(text): 1.0}, emphasis=0.7 if len(text) > 1 else 0.4), found.end()


def _words(text: str, names: set[str], titles: str) -> Iterator[Term]:
    known = lexicon()
    for clause in _CLAUSE.findall(text):
        for word in _segments(clause, titles):
            key = tokens(word)
            if asking("counted").fullmatch(word):
                continue
            if key not in known.empty or (word in names and len(word) == 2 and word not in ("ok", "no")):
                yield _word(word, key, word in names)


def _word(word: str, key: str, capitalised: bool) -> Term:
    sense = sense_of(word)
    slight = key in lexicon().slight
    single = len(word) == 1
    forms = dict(sense.others) if sense and not (slight and key not in lexicon()) else {}
    if not slight and key not in lexicon() and (not word.isascii() or len(word) > 2):
        forms = translations(word) | forms
    # One Chinese character is a part of too many words to count in full.
    forms = {
        other: weight * (0.75 if len(other) == 1 else 1)
        for other, weight in forms.items()
        if other and other not in lexicon().empty
    }
    forms[key] = KIN if sense and sense.colloquial else 1.0
    if capitalised and len(word) < 4:
        forms[" ".join(word)] = 1.0  # the letters of a segment display are often set apart
    kinds = sense.kinds if sense else frozenset()
    if sense and sense.colloquial and sense.units:
        kinds |= {"asked"}
        forms[key] = NEAR
    pieces = key.split()
    if HAN.fullmatch(word) and len(pieces) > 1 and key not in lexicon():
        # Chinese words of like meaning tend to share a character.
        forms = {piece: ECHO for piece in pieces if piece not in lexicon().empty} | forms
    scattered = None
    if len(pieces) > 1 and not (sense and sense.colloquial):
        scattered = "NEAR({}, {})".format(" ".join(f'"{piece}"' for piece in pieces), 4 + len(pieces))
    if parts := parts_of(word):
        either = " AND ".join("({})".format(" OR ".join(f'"{one}"' for one in part)) for part in parts)
        scattered = f"({either}) OR {scattered}" if scattered else either
    return Term(
        word,
        Role.WORD,
        forms,
        frozenset() if slight else kinds,
        sense.units if sense else frozenset(),
        emphasis=0.3 if slight else 0.5 if single and key not in lexicon() else 1.0,
        scattered=scattered,
        capitalised=capitalised,
        colloquial=bool(sense and sense.colloquial),
    )


def _segments(clause: str, titles: str) -> list[str]:
    """The clause in the fewest words, preferring those that the lexicon knows."""
    spans = [found.span() for found in TOKEN.finditer(clause)]
    usual: set[tuple[int, int]] = set()
    if HAN.search(clause):
        import rjieba

        ends = list(accumulate(map(len, rjieba.cut(clause, False))))
        usual = set(zip([0, *ends], ends, strict=False))
    known = lexicon()
    best: list[tuple[float, list[str]]] = [(0.0, [])]
    for end in range(1, len(spans) + 1):
        ways = []
        for start in range(max(0, end - _LONGEST_WORD), end):
            span = spans[start][0], spans[end - 1][1]
            word = clause[span[0] : span[1]]
            key = tokens(word)
            if key in known:
                cost = 0.7
            elif key in known.empty or key in known.slight:
                cost = 0.8
            elif in_glossary(word) and not (
                word.isascii()
                and any(piece in known.empty for piece in key.split()[:: max(1, end - start - 1)])
                and end - start > 1
            ):
                cost = 1.0 if word.isascii() or span in usual or end - start > 1 else 1.2
            elif span in usual and end - start > 1:
                cost = 1.15 if end - start == 2 else 1.85
            elif 1 < end - start < 4 and HAN.fullmatch(word) and has(titles, key):
                cost = 1.1 * (end - start) - 0.3
            elif end - start == 1:
                cost = 1.3
            else:
                continue
            ways.append((best[start][0] + cost - 0.1 * (span in usual), [*best[start][1], word]))
        best.append(min(ways))
    return best[-1][1]
