"""Compiles a language's `periods.toml` and finds its pieces in a text. The file explains its own notation."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from local_tools.language.normalise import Language
from local_tools.language.numerals import parse_number
from local_tools.language.periods.steps import Chain, Step, chained
from local_tools.language.wordfiles import read_words

HIDDEN = "\x00"
_INCLUDE = re.compile(r"\{([a-z_]+)\}")
_SLOT = re.compile(r"<([a-z]+)(?::([a-z_]+)|=(-?\w+))?>")
_DATE_SLOTS = ("year", "half", "quarter", "month", "day", "weekday")
_LONGEST_LEAD_IN = 60


@dataclass(frozen=True)
class Piece:
    """A stretch of text and its steps. A weak one is a date only beside another: "sat", "the month", "3"."""

    start: int
    end: int
    steps: Chain
    weak: bool
    grammar: "Grammar"


@dataclass(frozen=True)
class _Rule:
    kind: str
    weak: bool
    pattern: re.Pattern[str]
    slots: list[tuple[str, str, str | None]]  # slot, word table, fixed value


class Grammar:
    def __init__(self, language: Language) -> None:
        self._file = read_words(f"{language}/periods")
        self.coarse_first: bool = self._file["coarse_first"]
        self._words: dict[str, dict[str, str]] = self._file["words"]
        self._macros = self._file["macros"] | {name: "|".join(table.values()) for name, table in self._words.items()}
        self._start, self._end = self._file["edges"]
        self._not_dates = [re.compile(self._expand(pattern)) for pattern in self._file["not_dates"]]
        self._rules = [
            self._rule(kind, pattern, weak)
            for section, weak in (("patterns", False), ("weak_patterns", True))
            for kind, patterns in self._file[section].items()
            for pattern in patterns
        ]
        self._links = {name: re.compile(self._expand(link)) for name, link in self._file["links"].items()}
        self._before = {
            name: re.compile(f"{self._start}(?:{self._expand(words)}) ?$")
            for name, words in self._file["before"].items()
        }
        self._after = {
            name: re.compile(f" ?(?:{self._expand(words)}){self._end}") for name, words in self._file["after"].items()
        }

    def _expand(self, pattern: str) -> str:
        # Long patterns are written over several lines.
        pattern = re.sub(r"\n *", "", pattern)
        return _INCLUDE.sub(lambda macro: f"(?:{self._expand(self._macros[macro[1]])})", pattern)

    def _rule(self, kind: str, pattern: str, weak: bool) -> _Rule:
        slots: list[tuple[str, str, str | None]] = []

        def group(slot: re.Match[str]) -> str:
            name, table, fixed = slot[1], slot[2] or slot[1], slot[3]
            slots.append((name, table, fixed))
            return f"(?P<s{len(slots) - 1}>{'' if fixed else f'{{{table}}}'})"

        body = self._expand(_SLOT.sub(group, pattern))
        return _Rule(kind, weak, re.compile(f"{self._start}(?:{body}){self._end}"), slots)

    def look_alikes(self, text: str) -> Iterator[tuple[int, int]]:
        """Stretches that look like part of a date and are not, such as the 2 of "line 2 March"."""
        for pattern in self._not_dates:
            for found in pattern.finditer(text):
                yield found.span("hide" if "hide" in pattern.groupindex else 0)

    def pieces(self, text: str) -> Iterator[Piece]:
        for rule in self._rules:
            for found in rule.pattern.finditer(text):
                values = {
                    slot: fixed or self._value(table, text, *found.span(f"s{index}"))
                    for index, (slot, table, fixed) in enumerate(rule.slots)
                    if found[f"s{index}"] is not None
                }
                if steps := chained(_steps(rule.kind, values)):
                    yield Piece(found.start(), found.end(), steps, rule.weak, self)

    def _value(self, table: str, text: str, start: int, end: int) -> str:
        for value, words in self._words.get(table, {}).items():
            if re.compile(self._expand(words)).fullmatch(text, start, end):
                return value
        return str(parse_number(text[start:end]) or 0)

    def links(self, name: str, gap: str) -> bool:
        """Whether the text between two pieces is this kind of link."""
        return len(gap) < _LONGEST_LEAD_IN and bool(self._links[name].fullmatch(gap))

    def before(self, name: str, text: str, floor: int, start: int) -> int | None:
        """Where the named words begin, if they lead up to `start` from no earlier than `floor`."""
        pattern = self._before.get(name)
        found = pattern and pattern.search(text, max(floor, start - _LONGEST_LEAD_IN), start)
        return found.start() if found else None

    def after(self, name: str, text: str, end: int, ceiling: int) -> int | None:
        """Where the named words stop, if they follow `end` and stop by `ceiling`."""
        pattern = self._after.get(name)
        found = pattern and pattern.match(text, end)
        return found.end() if found and found.end() <= ceiling else None


@cache
def grammar_of(language: Language) -> Grammar:
    return Grammar(language)


def _steps(kind: str, values: dict[str, str]) -> Iterator[Step]:
    numbers = {slot: int(float(value)) for slot, value in values.items() if slot not in ("unit", "name")}
    yield from (Step(slot, numbers[slot]) for slot in _DATE_SLOTS if slot in numbers)
    if "weeks" in numbers:
        yield Step("relative", numbers["weeks"], "week")
    if "first" in numbers:
        yield from _day_and_month(numbers["first"], numbers["second"])
    if kind != "date":
        count, unit = _whole(float(values.get("n", 1)), values.get("unit", ""))
        yield Step(kind, count, unit, values.get("name", ""))


def _whole(count: float, unit: str) -> tuple[int, str]:
    """A fortnight is two weeks, half a year six months, and half a month fifteen days."""
    if unit == "fortnight":
        count, unit = count * 2, "week"
    smaller = {"year": (12, "month"), "quarter": (3, "month"), "month": (30, "day"), "week": (7, "day")}
    if count % 1 and unit in smaller:
        return _whole(count * smaller[unit][0], smaller[unit][1])
    return math.ceil(count), unit


def _day_and_month(first: int, second: int) -> Chain:
    if first > 12:
        return Step("month", second, name="day_first"), Step("day", first)
    if second > 12:
        return Step("month", first, name="month_first"), Step("day", second)
    return Step("month", first, other_n=second), Step("day", second, other_n=first)


def one_date_order(pieces: list[Piece], month_first: bool) -> list[Piece]:
    """Settle "03/04" where the text shows its order elsewhere, as with "25/04"."""
    orders = {step.name for piece in pieces for step in piece.steps if step.kind == "month" and step.name}
    if len(orders) != 1 and not month_first:
        return pieces

    def settled(step: Step) -> Step:
        swapped = step.other_n if orders == {"day_first"} else None
        return replace(step, n=swapped or step.n, other_n=None)

    return [replace(piece, steps=tuple(map(settled, piece.steps))) for piece in pieces]
