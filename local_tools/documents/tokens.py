"""Text as the keyword index holds it.

Letters and digits are separate tokens, and so is each Chinese character. A word or a code is then looked up as a
phrase: "e271" finds "E-271" and never "E-2710", and Chinese is found however it would have been cut into words.
"""

import re

from local_tools.language.glossary import stem
from local_tools.language.normalise import HAN, fold

TOKEN = re.compile(r"[a-zà-ÿ]+|\d+(?:\.\d+)*|[\u3400-\u9fff]")
_RANGE = re.compile(
    r"(?<![A-Za-z])([A-Za-z]{1,4}-?)(\d{1,5}) ?(?:to|thru|through|[-–~～至到]|\.\.\.|…) ?\1(\d{1,5})(?!\d)"
)


def tokens(text: str) -> str:
    return " ".join(map(_token, TOKEN.findall(fold(text))))


def _token(piece: str) -> str:
    if piece.isdigit():
        return piece.lstrip("0") or "0"  # F022 is F22
    return stem(piece) if len(piece) > 3 and piece.isalpha() else piece


def has(held: str, phrase: str) -> bool:
    """Whether one string of tokens holds another."""
    return f" {phrase} " in f" {held} "


def is_chinese(text: str) -> bool:
    return 6 * sum(map(len, HAN.findall(text))) > sum(map(str.isalpha, text))


def bulk(text: str) -> int:
    """A length that is fair to both languages: a Chinese character says as much as three letters."""
    return len(text) + 2 * sum(map(len, HAN.findall(text)))


def with_ranges(text: str) -> str:
    """The text, and the codes that a range such as "P1 to P4" leaves unwritten."""
    ranges = ((found[1], int(found[2]), int(found[3])) for found in _RANGE.finditer(text))
    between = [
        f"{prefix}{one}" for prefix, first, last in ranges if last - first <= 16 for one in range(first + 1, last)
    ]
    return " ; ".join([text, *between])
