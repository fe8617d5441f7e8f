"""A number found in text."""

from dataclasses import dataclass, field
from decimal import Decimal

# Digits as written in either language: 1,250.5, 007 or .5. Longer runs than this are read in pieces.
FIGURE = (
    r"(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9}(?![0-9])|[0-9]{1,40})(?:\.[0-9]{1,40})?"
    r"|(?<![\w.])\.[0-9]{1,40})"
)
# A hyphen after a letter or digit belongs to a code or a range.
MINUS_SIGN = r"(?<![a-z0-9%)#°-])(?<![0-9] )-"


@dataclass(frozen=True)
class Number:
    """`value` is as spoken, so 97% is 97; `digits` keeps the leading zeros of a code."""

    start: int
    end: int
    value: float
    digits: str
    ordinal: bool = False
    percent: bool = False
    spelled: bool = False
    groups: tuple["Number", ...] = field(default=(), compare=False, repr=False)


def digits_of(value: Decimal) -> str:
    """A value in plain digits, without its sign."""
    return format(abs(value).normalize(), "f")
