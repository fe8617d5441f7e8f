"""Numbers in digits, English words and Chinese characters."""

from local_tools.language.normalise import fold
from local_tools.language.numerals.chinese import chinese_numbers
from local_tools.language.numerals.english import english_numbers
from local_tools.language.numerals.number import Number

__all__ = ["Number", "find_numbers", "parse_number"]


def find_numbers(text: str, *, parts: bool = False) -> list[Number]:
    """The numbers in folded text, in order, each as long as it can be.

    Candidates inside words and codes are included: the caller knows which are meant. With `parts`,
    a number said in groups ("two thirty", 七三一二) is followed by its groups, which overlap it.
    """
    found = list(english_numbers(text))
    if not text.isascii():
        found += chinese_numbers(text)
    numbers: list[Number] = []
    reached = 0
    for number in sorted(found, key=lambda number: (number.start, -number.end)):
        if number.start >= reached:
            numbers += [number, *number.groups] if parts else [number]
            reached = number.end
    return numbers


def parse_number(text: str) -> float | None:
    """The value of a text that is one number and nothing else. "97%" is 97."""
    text = fold(text)
    found = find_numbers(text)
    return found[0].value if found and (found[0].start, found[0].end) == (0, len(text)) else None
