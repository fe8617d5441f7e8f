"""What a table's titles, sheet name and file name say about all of its rows."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from local_tools.tables.sheets import stamps
from local_tools.tables.sheets.cells import is_unit
from local_tools.tables.sheets.headers import split_unit
from local_tools.tables.sheets.stamps import Stamp, narrow, stamp_of
from local_tools.tables.sheets.titles import (
    SEPARATORS,
    has_proper_name,
    is_aside,
    is_name,
    is_telling,
    less_title_key,
    measure_in,
    periods_in,
    subject_of,
    trimmed,
    unit_opening,
    without_asides,
    words_of,
)
from local_tools.tables.sheets.words import WORDS, dimension_headed, finder, has, pattern

_NOT_LABELS = ("sign_off", "as_of", "date", "unit", "form_number", "total", "statistic")
_KEYED = re.compile(r"([^\s:：\d][^:：\d]{0,15})[:：]\s*([^:：]+?)(?=\s+[^\s:：]+[:：]|$)")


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
        lines = (less_title_key(without_asides(line)) for line in self.titles if not unit_opening(line))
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
        pairs = (
            pair for line in self.titles for pair in _KEYED.findall(line) if not re.search("[(（][^)）]*$", pair[0])
        )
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
        lines = [self.without_firm(line) for line in self.headlines if len(line) < 120]
        parts = [[self.without_dimensions(part) for part in SEPARATORS.split(line)] for line in lines]
        titles = [self._subject_among(kept) for line in parts if (kept := list(filter(is_name, line)))]
        outer = [self.without_dimensions(self.sheet), self.without_dimensions(self.file)]
        best = sorted(titles, key=self._merit, reverse=True)[:1] if self.alone else titles[::-1][:2]
        return list(dict.fromkeys(filter(is_name, best + outer)))

    def _subject_among(self, parts: list[str]) -> str:
        """A title's subject, rather than the name of the firm or site beside it."""
        subjects = [part for part in parts if not is_aside(part)]
        settled = any(is_telling(part) or self._echoes_file(part) for part in subjects)
        return max(reversed(subjects if settled else parts), key=self._merit_in_line)

    def _merit_in_line(self, part: str) -> tuple[bool, bool, bool]:
        return is_telling(part), self._echoes_file(part), not is_aside(part)

    def _merit(self, title: str) -> tuple[bool, bool]:
        return is_telling(title), self._echoes_file(title)

    def _echoes_file(self, text: str) -> bool:
        """Whether it shares a word with the name of the file or the sheet."""
        return not words_of(text).isdisjoint(words_of(subject_of(f"{self.file} {self.sheet}")))

    def without_firm(self, title: str) -> str:
        """Less the firm's name that opens it, known by its legal form, or by its trade after a proper name."""
        named = pattern("trading_name").match(title)
        if named and named[0] not in self.file + self.sheet and has_proper_name(named[0]):
            return trimmed(title[named.end() :])
        bare = pattern("company").sub("", title)
        return title if bare == title else trimmed(bare)

    @cached_property
    def noted_unit(self) -> str | None:
        """The unit that a note gives: "Unit: kg"."""
        for line in (*self.titles[::-1], self.sheet, *self.footnotes):
            for found in pattern("unit_note").finditer(line):
                unit = (found[1] or found[2]).rstrip(".。")
                if is_unit(unit) or (found[1] and len(unit) == 1 and pattern("counted").fullmatch(unit)):
                    return unit
        return None

    @cached_property
    def unit(self) -> str | None:
        """The unit of a table that holds one quantity."""
        names = (*self.headlines[:: 1 if self.alone else -1], *self.subjects, *map(measure_in, self.subjects))
        units = (*(split_unit(name)[1] for name in names if name), *map(unit_opening, self.titles))
        return self.noted_unit or next(filter(None, units), None)
