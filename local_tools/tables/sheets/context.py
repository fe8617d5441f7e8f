"""What a table's titles, sheet name and file name say about all of its rows."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from local_tools.tables.sheets import stamps
from local_tools.tables.sheets.cells import is_unit
from local_tools.tables.sheets.headers import split_unit
from local_tools.tables.sheets.stamps import Stamp, narrow, stamp_from, stamp_of
from local_tools.tables.sheets.words import WORDS, dimension_headed, finder, has, is_word, pattern

_MONTH_RANGE = r"(?:(?P<year>20\d\d)年)?\d\d?月?[-~至到]\d\d?月份?"
_YEAR = r"(?:fy ?)?(?P<year>20[1-6]\d)(?:年度?)?|fy ?(?P<short>\d\d)"
_PERIODS = [
    re.compile(rf"(?<!\d)(?:{form})(?!\d)", re.IGNORECASE)
    for form in (stamps.SURE[0], _MONTH_RANGE, *stamps.SURE[1:], *stamps.COMPACT, _YEAR, r"(?P<day>\d\d?)日(?!报)")
]
_VERSION = pattern("version")
SEPARATORS = re.compile(r"\s+[-–—|]\s+|\s{2,}|[:：]")
_NOT_LABELS = ("sign_off", "as_of", "date", "unit", "form_number", "total", "statistic")
_NUMBERED_THING = re.compile(rf"(?:{finder('thing').pattern})[ _#-]?\d\d?(?=[ _-]+(?:[a-z]|20\d\d))", re.IGNORECASE)
_BARRIER = "\x00"
_EDGES = " -–—_,，.、:：|~()（）"
_KEYED = re.compile(r"([^\s:：\d][^:：\d]{0,15})[:：]\s*([^:：]+?)(?=\s+[^\s:：]+[:：]|$)")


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
    text = pattern("aside").sub(" ", pattern("enumerator").sub("", text))
    rest = finder("filler").sub(
        " ", _VERSION.sub(" ", pattern("week_of").sub(" ", periods_in(text)[1].replace("_", " ")))
    )
    return trimmed(_VERSION.sub(" ", rest))


def trimmed(text: str) -> str:
    rest = " ".join(re.sub(r"\(\s*\)", " ", text).split()).strip(_EDGES)
    return "(" * (rest.count("(") < rest.count(")")) + rest + ")" * (rest.count("(") > rest.count(")"))


def _common(found: list[Stamp]) -> Stamp:
    """What several dates in one text agree on; a span of years starts with the first."""
    years = [stamp.year for stamp in found if stamp.year]
    months = {stamp.month for stamp in found if stamp.month}
    days = {stamp.day for stamp in found if stamp.day}
    if len(found) == 1:
        return found[0]
    month = months.pop() if len(months) == 1 and len(set(years)) < 2 else None
    return Stamp(min(years, default=None), month, days.pop() if month and len(days) == 1 else None)


@dataclass
class Context:
    file: str = ""  # less its suffix
    folders: tuple[str, ...] = ()  # the nearest first
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all of the workbook's
    titles: list[str] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)
    alone: bool = True  # the only table on its sheet, which the sheet's name then describes best
    year: int | None = None  # that the rest of the workbook is about

    @cached_property
    def headlines(self) -> list[str]:
        """The titles that are not notes."""
        lines = map(without_asides, self.titles)
        return [line for line in lines if not re.search("[:：]", line[:14]) and not has("as_of", line[:8])]

    @cached_property
    def as_of(self) -> Stamp:
        """When the sheet was printed, counted or updated."""
        notes = (periods_in(line)[0] for line in [*self.titles, *self.footnotes] if has("as_of", line))
        return next((found[0] for found in notes if found and found[0].year), Stamp())

    @cached_property
    def mentions(self) -> list[tuple[str, Stamp]]:
        """The period that each source names, the most telling first."""
        lines = [line[: found.start()] if (found := finder("as_of").search(line)) else line for line in self.titles]
        titles = [("title", _common(periods_in(line)[0])) for line in lines if len(line) < 120]
        sheet = [("sheet", self._sheet_period())]
        outer = [("file", _common(periods_in(name)[0])) for name in (self.file, *filter(self._is_period, self.folders))]
        ordered = (sheet + titles if self.alone else titles[::-1] + sheet) + outer
        years = {stamp.year for _, stamp in ordered if stamp.year}
        return [
            (source, stamp.as_year() if stamp.day_or_year and self._means_year(source, stamp, years) else stamp)
            for source, stamp in ordered
            if any(stamp[:3])
        ]

    @staticmethod
    def _is_period(name: str) -> bool:
        return not subject_of(name) or bool(re.search(r"(?<![\w-])20\d\d(?![\da-z-])", name))

    def _sheet_period(self) -> Stamp:
        name = narrow(self.sheet)
        siblings = [found for other in self.sheets if (found := stamp_of(other)) and found.order]
        if re.fullmatch(r"\d\d?号?", name) and len(self.sheets) > 1:
            return Stamp(day=int(name.rstrip("号")), sure=False)
        if re.fullmatch(r"[01]\d[0-3]\d", name):
            return stamp_of(f"{name[:2]}月{name[2:]}") or Stamp()
        stamp = stamp_of(name)
        if stamp and stamp.order == "either":
            orders = {other.order for other in siblings}
            same_first = len({other.day for other in siblings}) < len({other.month for other in siblings})
            month_first = "month" in orders or ("day" not in orders and same_first)
            settled = len(siblings) > 1
            return (stamp.swapped() if month_first else stamp)._replace(order="" if settled else "either")
        return stamp or _common(periods_in(name)[0])

    def _means_year(self, source: str, stamp: Stamp, years: set[int]) -> bool:
        siblings = [found for name in self.sheets for found in periods_in(name)[0] if found.day_or_year]
        if source == "sheet" and len(siblings) > 1:
            return stamps.names_years(siblings)
        return stamp.as_year().year in years or (not years and (stamp.day or 0) >= 15)

    @cached_property
    def period(self) -> Stamp:
        """The year, month and day, each from the first source that has it."""
        found = [stamp for _, stamp in self.mentions]
        dated = next((stamp for stamp in found if stamp.month), Stamp())
        if dated.order == "either" and any(other.month == dated.day and not other.order for other in found):
            dated = dated.swapped()._replace(order="")
        year = dated.year or next((stamp.year for stamp in found if stamp.year), None) or self.as_of.year or self.year
        days = (stamp for stamp in found if stamp.day and stamp.month in (None, dated.month))
        day = dated.day or next((stamp.day for stamp in days), None)
        if not dated.month:  # sheets numbered 1 to 12 in a year's workbook
            numbered = day and day <= 12 and year and "13" not in self.sheets
            return Stamp(year, day if numbered else None)
        return Stamp(year, dated.month, day, order=dated.order)

    @cached_property
    def spans_years(self) -> bool:
        """Whether a title names two years, as "2025/26" does."""
        names = (self.sheet, *self.headlines, self.file)
        return any(re.search(r"20\d\d.{0,8}20\d\d|20\d\d[-/][2-9]\d", name) for name in names)

    @cached_property
    def keyed(self) -> dict[str, str]:
        """Notes of the form "Line: 3"."""
        pairs = (pair for line in self.titles for pair in _KEYED.findall(line))
        return {
            key.strip(): value.strip()
            for key, value in pairs
            if value.strip("_ ") and (dimension_headed(key) or not any(has(kind, key) for kind in _NOT_LABELS))
        }

    @cached_property
    def dimensions(self) -> dict[str, tuple[str, str]]:
        """The line, machine and so on that all rows share: the column's name if one is written, and its value."""
        found: dict[str, tuple[str, str]] = {}
        for key, value in self.keyed.items():
            if (dimension := dimension_headed(key)) and len(key) <= 12 and not periods_in(value)[0]:
                found.setdefault(dimension, (key, value))
        for text in self._names():
            subject = subject_of(text)
            for dimension in WORDS["dimensions"]:
                matches = list(pattern(dimension).finditer(subject))
                if len(matches) == 1 and not re.match(r" ?(?:[-&,~、]|and|to) ?\w\b", subject[matches[0].end() :]):
                    whole = text == self.sheet and len(subject) <= 6 and matches[0].end() == len(subject)
                    found.setdefault(dimension, ("", subject if whole else matches[0][0]))
        found.pop("quarter", None)
        return found

    def _names(self) -> list[str]:
        """The most particular first."""
        names = [self.sheet, *self.headlines] if self.alone else [*self.headlines[::-1], self.sheet]
        return [*names, self.file]

    def without_dimensions(self, text: str) -> str:
        subject = subject_of(text)
        for _, value in self.dimensions.values():
            subject = re.sub(re.escape(value), " ", subject, flags=re.IGNORECASE)
        if "week" in self.dimensions:  # "Wk 23" on the tab, "week 23" in the title
            subject = pattern("week").sub(" ", subject)
        return trimmed(pattern("quarter").sub(" ", subject))

    @cached_property
    def subjects(self) -> list[str]:
        """What the table is about, by its title, its sheet and its file."""
        lines = [pattern("company").sub("", line) for line in self.headlines if len(line) < 120]
        parts = [[self.without_dimensions(part) for part in SEPARATORS.split(line)] for line in lines]
        titles = [_most_telling(kept) for line in parts if (kept := [part for part in line if _is_name(part)])]
        names = [
            *(sorted(titles, key=lambda title: not _is_telling(title))[:1] if self.alone else titles[::-1][:2]),
            *map(self.without_dimensions, (self.sheet, self.file)),
        ]
        return list(dict.fromkeys(filter(_is_name, names)))

    @cached_property
    def unit(self) -> str | None:
        """The unit of a table that holds one quantity."""
        for line in (*self.titles[::-1], self.sheet, *self.footnotes):
            for found in pattern("unit_note").finditer(line):
                if is_unit(unit := (found[1] or found[2]).rstrip(".。")):
                    return unit
        names = (*self.headlines[:: 1 if self.alone else -1], *self.subjects, *map(measure_in, self.subjects))
        return next(filter(None, (split_unit(name)[1] for name in names if name)), None)


def _is_name(text: str) -> bool:
    if pattern("explanation").fullmatch(text):
        return False
    return any(map(str.isalpha, text)) and not is_word("as_of", text) and not has("as_of", text[:8])


def _most_telling(parts: list[str]) -> str:
    """A title's subject, rather than the name of the firm or site beside it."""
    parts = [part for part in parts if not part[0].islower()] or parts  # what follows in small letters is an aside
    return (list(filter(_is_telling, parts)) or parts)[-1]


def _is_telling(text: str) -> bool:
    return len(text) < 60 and any(has(kind, text) for kind in ("paperwork", "register", "measure", "summed"))


def measure_in(subject: str) -> str:
    """What a table of one quantity measures: "Monthly Gas Use by Area" measures "Gas Use"."""
    rest = finder("paperwork").sub(" ", pattern("breakdown").sub(" ", split_unit(subject)[0]))
    rest = pattern("breakdown").sub(" ", rest)
    return trimmed(rest)
