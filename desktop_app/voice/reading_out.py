"""Dates, numbers, units, codes and signs, written as a person would say them."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from desktop_app.voice.words import words
from local_tools.language import units
from local_tools.language.normalise import HAN, Language
from local_tools.language.wordfiles import any_of

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_EDGE = r"(?<![A-Za-z0-9.])"
_DATE = re.compile(rf"{_EDGE}(?<!-)((?:19|20)\d\d)-(0[1-9]|1[0-2])(?:-(0[1-9]|[12]\d|3[01]))?(?![-\d])", re.ASCII)
_TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?::[0-5]\d)?(?![\d:])", re.ASCII)
_RANGE = re.compile(r"(?<=\w)\s*[~–]\s*(?=[-\w])|(?<=\d) - (?=\d)")
_MINUS = re.compile(r"(?<![A-Za-z0-9%)])[-−](?=\d)")
_TOKEN = re.compile(r"[A-Za-z0-9]+(?:(?:[-/_]|(?<=\d)[.,](?=\d))[A-Za-z0-9]+)*")
_OPENING = re.compile(r"(?:^|[.!?:])\s*$")
_MARKS = re.compile(r"[·•*_|\[\]{}()“”\"「」《》【】]")
_LONGEST_SYMBOL = 4
_LONGEST_COUNT = 6  # digits with no separators; more is a serial or telephone number


def read_out(text: str, language: Language, names: str = "") -> str:
    """`names` holds text whose digits are read one by one, as a part number's are."""
    reader = _Reader(language, frozenset(re.findall(r"\d{4,}", _DATE.sub("", names))))
    text = _TIME.sub(reader.time, _DATE.sub(reader.date, unicodedata.normalize("NFKC", text)))
    text = re.sub(rf"([$€£¥])\s?({_NUMBER})", r"\2 \1", text)
    text = _measures().sub(reader.measure, text)
    text = _MINUS.sub(reader.words["minus"], _RANGE.sub(reader.words["to"], text))
    text = _TOKEN.sub(reader.token, text)
    text = re.sub(any_of(reader.words["signs"]), lambda sign: f" {reader.words['signs'][sign[0]]} ", text)
    if "places" in reader.words:
        text = re.sub(_NUMBER, reader.in_characters, text, flags=re.ASCII)
    return " ".join(_MARKS.sub(" ", text).split())


@cache
def _measures() -> re.Pattern[str]:
    spellings = any_of(["%", *(spelling for spelling in units.spellings() if spelling.isprintable())])
    signed = rf"[-−]?{_NUMBER}"
    number = rf"{_EDGE}(?<![A-Za-z0-9]-)({signed})(?:(?:-| ?[~–] ?)({signed}))?"
    return re.compile(rf"{number} ?({spellings})(?![A-Za-z0-9]|-[A-Za-z0-9])", re.IGNORECASE)


class _Reader:
    def __init__(self, language: Language, names: frozenset[str]) -> None:
        self.language, self.names, self.words = language, names, words(language)["aloud"]

    def date(self, found: re.Match[str]) -> str:
        year, month, day = found.groups()
        day = day and day.lstrip("0")
        ending = self.words["endings"].get(day, self.words["endings"]["other"])
        form = self.words["day" if day else "month"]
        return str(form.format(year=year, month=self.words["months"][int(month) - 1], day=day, ending=ending))

    def time(self, found: re.Match[str]) -> str:
        return str(self.words["time"].format(hour=int(found[1]), minute=int(found[2])))

    def measure(self, found: re.Match[str]) -> str:
        low, high, written = found.groups()
        numbers = [low, high] if high else [low]
        if written == "%":
            return str(self.words["to"].join(map(self._percent, numbers)))
        unit = units.unit_of(written)
        # 6205A is a part, where 5A is a current.
        in_a_code = len(written) == 1 and written.isupper() and found[0][:-1].isdigit() and len(low) > 3
        if unit is None or in_a_code or written in self.words["not_units"]:
            return found[0]
        spelled_out = HAN.fullmatch(written) or (written.isalpha() and len(written) > _LONGEST_SYMBOL)
        name = written if spelled_out else units.spoken(unit, self.language)
        singular = re.sub(r"s\b", "", name, count=1)
        if numbers == ["1"] and singular in units.spellings():
            name = singular
        return f"{self.words['to'].join(numbers)}{' ' * name.isascii()}{name}"

    def _percent(self, number: str) -> str:
        size = number.lstrip("-−")
        return str(self.words["minus"] * (size != number) + self.words["percent"].format(number=size))

    def token(self, found: re.Match[str]) -> str:
        token = found[0]
        if re.fullmatch(_NUMBER, token):
            named = token in self.names or (token.isdigit() and (len(token) > _LONGEST_COUNT or token[:-1][:1] == "0"))
            return self._digits(token) if named else token
        if re.fullmatch(rf"{_NUMBER}(?:{any_of(self.words['endings'].values())}|/\d+)", token):
            return token
        lone_letter = len(token) == 1 and token.isupper() and not _OPENING.search(found.string, 0, found.start())
        if not (any(map(str.isdigit, token)) or lone_letter or token in self.words["initialisms"]):
            return token
        return " ".join(map(self._part_of_code, re.findall(r"[A-Za-z]+|\d+\.\d+|\d+", token)))

    def _part_of_code(self, part: str) -> str:
        if part.isdigit():
            return part if len(part) <= 2 and part[0] != "0" else self._digits(part)
        if part.isalpha() and (len(part) == 1 or (part.isupper() and len(part) <= 4)):
            return " ".join(self.words["letters"].get(letter, letter) for letter in part.upper())
        return part

    def _digits(self, digits: str) -> str:
        names = [self.words["digits"][int(digit)] for digit in digits]
        return (" " if names[0].isascii() else "").join(names)

    def in_characters(self, found: re.Match[str]) -> str:
        whole, _, fraction = found[0].replace(",", "").partition(".")
        after = found.string[found.end() :].lstrip()
        is_year = len(found[0]) == 4 and after.startswith(self.words["year"])
        if is_year or len(whole) > len(self.words["places"]) * len(self.words["groups"]):
            return self._digits(whole)
        if found[0] == "2" and after.startswith(tuple(self.words["counted"])):
            return str(self.words["pair"])
        return self._count(int(whole)) + (self.words["point"] + self._digits(fraction) if fraction else "")

    def _count(self, number: int) -> str:
        digits, places, groups = self.words["digits"], self.words["places"], self.words["groups"]
        written, said, gap = str(number), "", False
        for at, digit in enumerate(written):
            group, place = divmod(len(written) - 1 - at, len(places))
            if digit != "0":
                plain_ten = (at, digit, place) == (0, "1", 1)
                said += digits[0] * gap + ("" if plain_ten else digits[int(digit)]) + places[place]
            gap = digit == "0"
            if place == 0 and number // 10 ** (len(places) * group) % 10 ** len(places):
                said, gap = said + groups[group], False
        return said or str(digits[0])
