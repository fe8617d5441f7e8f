"""What one cell is, and the number or text that it holds."""

from __future__ import annotations

import math
import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from local_tools.language.units import unit_of
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.stamps import MOMENT, clock_of, narrow, stamp_of
from local_tools.tables.sheets.words import finder, listed, plain

# Each kind of cell is one letter, so that a row's shape is a short string that many rows share.
EMPTY, PLACEHOLDER, ZERO, NUMBER, DATE, CLOCK = ".", "-", "0", "N", "D", "H"
TEXT, KEYED, TOTAL, STATISTIC, VOID = "T", "K", "S", "s", "V"
BLANKS, NUMBERS, VALUES, TEXTS = ".-", "0N", "0NDH", "TKSsV"

_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?", re.ASCII)
_AMOUNT = re.compile(
    r"(?P<open>\()?(?P<sign>[-+−])? ?(?P<money>[$€£¥₹]|[A-Z]{3} )? ?(?P<inner>-)?"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|[\d.,]*\d\.?)(?P<power>[eE][-+]\d{1,2})?"
    r"(?P<after>-)? ?(?P<unit>[^\d\s()-][^()]{0,11}?)?(?(open)\))"
)
_POINT_DECIMAL = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?")
# The commonest text that differs in every row, and is quick to tell from a date: "Jun-2026" ends in only four digits.
_CODE = re.compile(r"[A-Za-z]{1,2}[-_]?\d[A-Za-z\d_-]*|[A-Za-z][A-Za-z\d_-]*\d{5}", re.ASCII)
_ASIDE = re.compile(r"(?<=\d) ?(?:\([^\d()]{2,}\)|\*+)$")  # "1200 (estimated)"
_SPAN = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?")
_TWO_AMOUNTS = re.compile(r"(\d+) ?([^\d\s.]+) ?(\d+) ?([^\d\s.]+)")
_KEY = re.compile(r"[^\d:]{1,24}:(?!//)")
_CONTROLS = [code for code in (*range(32), 127) if not chr(code).isspace()]
_UNSEEN = dict.fromkeys([*_CONTROLS, *map(ord, "\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u202d\ufeff")])
_RUN = 200_000
_SCALES = {"万": 1e4, "亿": 1e8}
_SWAP_MARKS = str.maketrans(".,", ",.")


def text_of(cell: Raw) -> str:
    if isinstance(cell, str):
        text = " ".join((cell if cell.isprintable() else cell.translate(_UNSEEN)).split())
        return text[2:-1] if text.startswith('="') and text.endswith('"') else text
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return "" if cell is None else str(cell)


def is_blank(cell: Raw) -> bool:
    """Empty, or only a dash or the like to show that it is."""
    if not isinstance(cell, str):
        return cell is None
    text = cell.strip()
    return len(text) < 12 and (not text.strip("-—–_#／－\u200b") or text.lower() in listed("blank"))


def amount_of(cell: Raw, decimal_comma: bool = False) -> tuple[float, str] | None:
    """A cell's number, and the unit written with it."""
    if isinstance(cell, int | float):
        return (cell, "") if math.isfinite(cell) else None
    if not isinstance(cell, str) or len(cell) > 32:
        return None
    if not decimal_comma and _PLAIN_NUMBER.fullmatch(cell):
        return float(cell), ""
    found = _AMOUNT.fullmatch(_ASIDE.sub("", narrow(text_of(cell)).removeprefix("'")))
    if not found:
        return None
    digits = found["digits"].replace(" ", "").replace("'", "")
    spellings = [digits, digits.translate(_SWAP_MARKS)][:: -1 if decimal_comma else 1]
    digits = next((spelling for spelling in spellings if _POINT_DECIMAL.fullmatch(spelling)), "").replace(",", "")
    unit = (found["unit"] or found["money"] or "").strip()
    strange_unit = bool(unit) and unit not in _SCALES and not is_unit(unit)
    if not digits or len(digits.partition(".")[0]) > 15 or strange_unit:
        return None
    negative = found["open"] or found["inner"] or found["after"] or found["sign"] in ("-", "−")
    number = float(digits + (found["power"] or "")) * (-1 if negative else 1)
    return (number * _SCALES[unit], "") if unit in _SCALES else (number, unit)


def seconds_of(cell: Raw) -> float | None:
    """A length of time written as 1:30, or as 1h 30min."""
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    text = narrow(text_of(cell))
    if found := _SPAN.fullmatch(text):
        return int(found[1]) * 3600 + int(found[2]) * 60 + int(found[3] or 0)
    if found := _TWO_AMOUNTS.fullmatch(text):
        large, small = unit_of(found[2]), unit_of("min" if found[4] == "m" else found[4])
        if large and small and large.dimension == small.dimension == "time":
            return int(found[1]) * large.factor + int(found[3]) * small.factor
    return None


@lru_cache(maxsize=4096)
def is_unit(text: str) -> bool:
    sides = text.split("/")
    return text in ("%", "‰") or unit_of(text) is not None or (len(sides) == 2 and all(map(unit_of, sides)))


def kind_of(cell: Raw) -> str:
    if isinstance(cell, str):
        if _PLAIN_NUMBER.fullmatch(cell):
            return NUMBER if float(cell) else ZERO
        if MOMENT.fullmatch(cell):
            return DATE
        return TEXT if _CODE.fullmatch(cell) else _kind_of_text(text_of(cell))
    if isinstance(cell, int | float | timedelta):
        return NUMBER if cell else ZERO
    if isinstance(cell, date):
        return DATE if cell.year > 1904 else CLOCK
    return EMPTY if cell is None else CLOCK


def _kind_of_text(text: str) -> str:
    if not text:
        return EMPTY
    if len(text) <= 48:
        if amount := amount_of(text):
            return NUMBER if amount[0] else ZERO
        if stamp_of(text):
            return DATE
        if clock_of(text):
            return CLOCK
        if text[0].isdigit() and seconds_of(text) is not None:
            return NUMBER
        return _kind_of_words(plain(text))
    return KEYED if _KEY.match(narrow(text[:30])) else TEXT


def _kind_of_words(text: str) -> str:
    if text in listed("blank") or not text.strip("-_#= "):
        return PLACEHOLDER
    bare = re.sub(r"\(.*\)$", "", text).strip(" :*-=") or text.strip("()")
    if not listed("void").isdisjoint(re.split(r" ?[-,:()\[\]【】*] ?", text)):
        return VOID
    totals = list(finder("total").finditer(bare))
    if totals and totals[-1].end() == len(bare):
        return TOTAL
    if (totals and totals[0].start() == 0) or any(m.end() == len(bare) for m in finder("statistic").finditer(bare)):
        return STATISTIC
    return KEYED if _KEY.match(text) or bare in listed("sign_off") else TEXT


def kinds_of(column: list[Raw]) -> str:
    letters = ""
    for start in range(0, len(column), _RUN):
        run = column[start : start + _RUN]
        letters += "".join(map({cell: kind_of(cell) for cell in set(run)}.__getitem__, run))
    # A colon marks a note only where it is the exception.
    return letters.replace(KEYED, TEXT) if letters.count(KEYED) > max(8, len(letters) * 0.4) else letters


def count(shape: str, kinds: str) -> int:
    return sum(map(shape.count, kinds))
