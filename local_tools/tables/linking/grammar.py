"""The kinds of thing that a stretch of a question can be, and the words that signal them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum, auto
from functools import cache

from local_tools.language.glossary import PIECE
from local_tools.language.normalise import LANGUAGES
from local_tools.language.wordfiles import read_words


class Kind(StrEnum):
    # What the plant's tables, or the text itself, give a meaning to
    COLUMN = auto()
    VALUE = auto()
    TOPIC = auto()  # says which table is meant, and no more
    LOOSE = auto()  # a word too general to narrow anything: "pieces", "made"
    NUMBER = auto()
    UNIT = auto()
    COUNTED_IN = auto()  # a table's own unit, such as packs
    PERIOD = auto()
    CLOCK = auto()
    QUOTE = auto()
    UNKNOWN = auto()
    # What is asked
    WHICH = auto()
    AMOUNT = auto()
    COUNT_OF = "count"
    TIMES = auto()
    SUM = auto()
    AVERAGE = auto()
    SHARE = auto()  # "what percent of A was B"
    AS_SHARE = auto()  # "B as a share of A"
    RATE = auto()  # of records with one outcome: "pass rate"
    PER = auto()  # one figure over another
    ROLLED = auto()  # yields multiplied along the operations
    # Ranking
    MOST = auto()
    LEAST = auto()
    BEST = auto()
    WORST = auto()
    LATEST = auto()
    EARLIEST = auto()
    NEXT = auto()
    NOW = auto()
    SORT = auto()
    # Grouping
    EACH = auto()  # also the divisor of an average: "per shift"
    ONE = auto()  # "in a day"
    BY = auto()
    WISE = auto()  # a "by" that follows its column
    SPLIT_UP = "split"
    GRAIN = auto()
    TREND = auto()
    DISTINCT = auto()
    SINGLE = auto()  # one record, not a total
    EVENT = auto()  # a noun that counts records
    CASE = auto()  # one that does so only in a table that is about it: "complaints"
    # Comparing
    VERSUS = auto()
    BEFORE = auto()  # against the period before
    THAN = auto()
    MORE = auto()
    FEWER = auto()
    GAP = auto()
    CHANGE = auto()
    # Conditions
    ABOVE = auto()
    AT_LEAST = auto()
    BELOW = auto()
    AT_MOST = auto()
    EQUAL = auto()
    BETWEEN = auto()
    AND_ABOVE = auto()  # follows its number
    AND_BELOW = auto()
    ZERO = auto()
    OVERDUE = auto()
    UNDONE = auto()  # only repeats "overdue"
    CONTAINS = auto()
    NOT = auto()
    NOT_AFTER = auto()  # follows what it leaves out
    INCLUDING = auto()  # says that what it names is counted too, and so narrows nothing
    REST = auto()  # "the others", beside what is left out
    NONE = auto()  # "which had no ..."
    # Analyses
    ANALYSE = auto()
    UNUSUAL = auto()
    CONTROL = auto()
    PARETO = auto()
    # Small words
    AND = auto()
    OR = auto()
    ALL = auto()
    ONLY = auto()
    THAT = auto()
    IT = auto()
    AGAIN = auto()  # marks a follow-up
    GLUE = auto()  # may stand inside a name
    PICK = auto()  # asks for a thing, where "what" may ask for a figure
    LISTING = auto()  # asks for the records themselves
    THE = auto()  # says that there is just one
    TO = auto()  # joins the ends of a range
    SIZE = auto()  # joins the numbers of a size: "two by four"
    PAIR = auto()  # a numeral that counts and never numbers
    MAGNITUDE = auto()
    CLASSIFIER = auto()
    FILLER = auto()


# These only mark a word for other rules, and never account for it.
NO_LINKS = (
    *(Kind.EVENT, Kind.CASE, Kind.MAGNITUDE, Kind.GLUE, Kind.SIZE, Kind.PAIR, Kind.TO, Kind.THE),
    *(Kind.PICK, Kind.LISTING, Kind.WISE),
)
Cue = tuple[Kind, str | None]  # with the concept that the word implies


@cache
def cues() -> Mapping[tuple[str, ...], tuple[Cue, ...]]:
    found: dict[tuple[str, ...], dict[Cue, None]] = defaultdict(dict)
    for language in LANGUAGES:
        for name, listed in read_words(f"{language}/grammar").items():
            kind, _, hint = name.partition("+")
            for word in listed.split(",") if kind != "patterns" else ():
                found[tuple(PIECE.findall(word))][Kind(kind), hint or None] = None
    return {key: tuple(senses) for key, senses in found.items() if key}


def signals(text: str, kind: Kind) -> bool:
    return any(found is kind for found, _ in cues().get(tuple(PIECE.findall(text)), ()))
