"""What one title, sheet name or file name says: its dates, its subject and its asides."""

from __future__ import annotations

import re

from local_tools.language.glossary import glossary, singular
from local_tools.tables.sheets import stamps
from local_tools.tables.sheets.cells import is_unit
from local_tools.tables.sheets.headers import split_unit
from local_tools.tables.sheets.stamps import Stamp, narrow, stamp_from
from local_tools.tables.sheets.words import dimension_in, finder, has, is_word, pattern

_MONTH_RANGE = r"(?:(?P<year>20\d\d)年)?\d\d?月?[-~至到]\d\d?月份?"
_YEAR = r"(?:fy ?)?(?P<year>20[1-6]\d)(?:年度?)?|fy ?(?P<short>\d\d)"
_PERIODS = [
    re.compile(rf"(?<!\d)(?:{form})(?!\d)", re.IGNORECASE)
    for form in (stamps.SURE[0], _MONTH_RANGE, *stamps.SURE[1:], *stamps.COMPACT, _YEAR, r"(?P<day>\d\d?)日(?!报)")
]
_VERSION = pattern("version")
SEPARATORS = re.compile(r"\s+[-–—|]\s+|\s{2,}|[:：]")
_NUMBERED_THING = re.compile(rf"(?:{finder('thing').pattern})[ _#-]?\d\d?(?=[ _-]+(?:[a-z]|20\d\d))", re.IGNORECASE)
_BARRIER = "\x00"
_EDGES = " -–—_,，.、:：|~()（）"


def periods_in(text: str) -> tuple[list[Stamp], str]:
    """The dates that a text mentions, and the text without them."""
    found: list[tuple[int, Stamp]] = []

    def take(match: re.Match[str]) -> str:
        short = match.groupdict().get("short")
        stamp = Stamp(2000 + int(short)) if short else stamp_from(match)
        if stamp is None or match[0] == "may":
            return match[0]
        found.append((match.start(), stamp))
        return " " * len(match[0])

    # In "Line 1 June 2026" the 1 is the line's.
    rest = _NUMBERED_THING.sub(lambda match: f"{match[0]}{_BARRIER}", narrow(text))
    for form in _PERIODS:
        rest = form.sub(take, rest)
    rest = rest.replace(_BARRIER, "")
    return [stamp for _, stamp in sorted(found, key=lambda pair: pair[0])], rest


def without_asides(title: str) -> str:
    """A title less its note of the unit and the "as of" before its date. A line that is only a note stays."""
    found = pattern("aside").search(title)
    head = title[: found.start()] if found else ""
    is_title = any(has(kind, head) for kind in ("paperwork", "register", "measure", "level")) or len(head) > 8
    return pattern("aside").sub(" ", title).strip() if is_title else title


def subject_of(text: str) -> str:
    """A name less its dates and whatever only tells one copy from another."""
    text = pattern("aside").sub(" ", pattern("enumerator").sub("", pattern("year_span").sub(" ", text)))
    rest = finder("filler").sub(
        " ", _VERSION.sub(" ", pattern("week_of").sub(" ", periods_in(text)[1].replace("_", " ")))
    )
    return trimmed(pattern("dangling").sub("", trimmed(_VERSION.sub(" ", rest))))


def without_notes(name: str) -> str:
    """Less what is said of it in brackets. A word or two there, such as "(Plan)", is part of the name."""
    return pattern("note").sub("", pattern("rule").sub("", name)).strip() or name


def trimmed(text: str) -> str:
    rest = " ".join(re.sub(r"\(\s*\)", " ", text).split()).strip(_EDGES)
    unclosed = rest.count("(") - rest.count(")")
    if unclosed:
        return f"{rest})" if unclosed > 0 else f"({rest}"
    return rest


def less_title_key(line: str) -> str:
    """An export's "Report: Daily Output" is its title."""
    key, *rest = re.split("[:：]", line, maxsplit=1)
    return rest[0].strip() if rest and is_word("title_key", key) else line


def has_proper_name(name: str) -> bool:
    """Whether a Chinese name opens with characters that make no word, rather than with a line or a workshop."""
    return not dimension_in(name) and any(len(term.text) == 1 for term in glossary().terms(name[:4])[:2])


def words_of(text: str) -> set[str]:
    return {singular(term.text) for term in glossary().terms(text) if len(term.text) > 2 or _is_han_word(term.text)}


def _is_han_word(text: str) -> bool:
    return len(text) > 1 and not text.isascii()


def is_name(text: str) -> bool:
    if pattern("explanation").fullmatch(text):
        return False
    return any(map(str.isalpha, text)) and not is_word("as_of", text) and not has("as_of", text[:8])


def is_aside(part: str) -> bool:
    """What follows a title in small letters."""
    return next(filter(str.isalpha, part)).islower()


def is_telling(text: str) -> bool:
    return len(text) < 60 and any(has(kind, text) for kind in ("paperwork", "register", "measure", "summed", "form"))


def measure_in(subject: str) -> str:
    """What a table of one quantity measures: "Monthly Gas Use by Area" measures "Gas Use"."""
    rest = finder("paperwork").sub(" ", pattern("breakdown").sub(" ", without_notes(split_unit(subject)[0])))
    rest = pattern("breakdown").sub(" ", rest)
    checked = finder("checking").sub(" ", rest)  # "Humidity checks" holds humidities, "Safety checks" a count
    return trimmed(checked if has("reading", checked) else rest)


def unit_opening(line: str) -> str | None:
    """The unit of a line under the title such as "mg/l, weekly sample"."""
    found = pattern("unit_line").fullmatch(line)
    return found[1] if found and is_unit(found[2]) and found[2].islower() else None
