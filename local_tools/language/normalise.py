"""One spelling for text that people write in many ways, and the language it is in."""

import re
import unicodedata
from functools import cache
from typing import Literal

from opencc import OpenCC

from local_tools.language.wordfiles import read_words

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")

HAN = re.compile("[\u3007\u3400-\u4dbf\u4e00-\u9fff]+")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufe00-\ufe0f\ufeff]"
)
_ASCII_MARKS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | {"\u301c": "~", "\u2044": "/"}
)
_LATIN_TOKEN = re.compile(r"[A-Za-z0-9][A-Za-z0-9'_-]*")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z']+")


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


def fold(text: str) -> str:
    """Drop the differences that carry no meaning: width, case, script, quote style and spacing."""
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_ASCII_MARKS)
        text = HAN.sub(lambda run: str(_simplifier().convert(run[0])), text)
    return " ".join(text.casefold().split())


def language_of(text: str, default: Language = "en") -> Language:
    """The language that a question is asked in, whatever the script of the names it holds."""
    text = unicodedata.normalize("NFKC", text)
    tokens = _LATIN_TOKEN.findall(text)
    words = [token.lower() for token in tokens if _PLAIN_WORD.fullmatch(token)]
    runs = HAN.findall(text)
    if not runs:
        spelled_out = sum(token.isalpha() and len(token) > 1 for token in tokens)
        # A lone code or abbreviation ("OEE?", "B2-03") is at home in both languages.
        return "en" if words or spelled_out > 1 else default
    # Names come in either script; the small words that hold a sentence together do not.
    english = sum(token.lower() in read_words("en/markers")["words"] for token in tokens)
    chinese = sum(word in text for word in read_words("zh/markers")["words"])
    if english != chinese:
        return "en" if english > chinese else "zh"
    return "en" if 2 * len(words) > sum(map(len, runs)) else "zh"
