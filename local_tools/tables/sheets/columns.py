"""Gives each column its role, its unit and clean values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import time, timedelta
from itertools import islice
from statistics import median
from typing import Any, cast

from local_tools.language.units import convert, convertible, unit_of
from local_tools.tables.catalogue import Role
from local_tools.tables.sheets import roles
from local_tools.tables.sheets.cells import amount_of, is_blank, seconds_of, text_of
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.dates import read_dates
from local_tools.tables.sheets.frame import SAMPLE, Frame, Series, sample_of
from local_tools.tables.sheets.grid import Grid, Raw
from local_tools.tables.sheets.headers import Header, header_of
from local_tools.tables.sheets.neighbours import settle_numbers
from local_tools.tables.sheets.orders import order_by_intervals, settled
from local_tools.tables.sheets.parts import MOST_SPELLINGS, UNSETTLED, PartColumn, Value
from local_tools.tables.sheets.stamps import clock_of
from local_tools.tables.sheets.summing import Summing, summing_of
from local_tools.tables.sheets.typed import Typed
from local_tools.tables.sheets.words import ends_with, has, is_never_summed, is_word, pattern

_COMMA_DECIMAL = re.compile(r"[-+]?(?:\d+,(?:\d{1,2}|\d{4,})|0,\d+|\d{4,},\d+|[\d. ]+[. ]\d{3},\d+)(?: ?\D{1,6})?")
_POINT_DECIMAL = re.compile(r"[-+]?(?:[\d,]*\.(?:\d{1,2}|\d{4,})|0\.\d+|\d{4,}\.\d+|[\d,]+,\d{3}\.\d+)(?: ?\D{1,6})?")
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SPACED_NAME = re.compile(r"[\u4e00-\u9fff](?: [\u4e00-\u9fff])+")
_WHOLE = re.compile(r"0|[1-9]\d{0,14}", re.ASCII)


class Typist:
    def __init__(self, frame: Frame, context: Context, grid: Grid) -> None:
        self.frame, self.context, self.grid = frame, context, grid
        marks = [_decimal_marks(series.cells) for series in frame.columns]
        self.lead = sum(marks)  # by how many cells a decimal comma leads a decimal point

    def columns(self) -> list[Typed]:
        pairs = [(series, typed) for series in self.frame.columns if (typed := self._typed(series))]
        numbers = {at: sample_of(typed.values) for at, (_, typed) in enumerate(pairs) if typed.column.additive}
        for series, typed in pairs:
            if typed.column.role is Role.NUMBER:
                self._settle_percent(series, typed, numbers)
        columns = [typed for _, typed in pairs]
        _settle_order(columns)
        settle_numbers(columns, self.context)
        return columns

    def _typed(self, series: Series) -> Typed | None:
        header = header_of(series.levels)
        header = replace(header, aliases=(*header.aliases, *series.aliases))
        times: Counter[Raw] = Counter(series.cells)
        if blanks := {cell for cell in times if is_blank(cell)}:
            if blanks != {None}:
                series.cells = [None if cell in blanks else cell for cell in series.cells]
            for blank in blanks:
                del times[blank]
        if not times:
            return (
                _made(replace(header, written=header.name), Role.LABEL, [None] * len(series.cells))
                if header.name
                else None
            )
        typed = None
        if not series.label:
            typed = (
                self._dates(series, header)
                or self._times(series, header, times)
                or self._numbers(series, header, times)
            )
        typed = typed or _labels(series.cells, header, times)
        filled = len(typed.values) - typed.values.count(None)
        if filled < times.total():
            pairs = enumerate(zip(series.cells, typed.values, strict=True))
            typed.unread = [(at, text_of(cell)) for at, (cell, value) in pairs if value is None and cell is not None]
            typed.unread = [(at, text) for at, text in typed.unread if not is_word("idle", text)]
        private = roles.is_private(header.whole, [value for value in sample_of(typed.values) if value is not None])
        private = private and typed.column.role in (Role.LABEL, Role.NUMBER)
        typed.amend(filled=filled, private=private, unread=len(typed.unread))
        if typed.column.role is not Role.NUMBER:
            series.cells = []  # a million moments as written take 70 MB
        return typed

    def _dates(self, series: Series, header: Header) -> Typed | None:
        bare = re.sub(r"\(.*\)", "", header.name)
        expected = series.dates or (ends_with("date", bare) and not header.unit and not has("duration", bare))
        expected = expected and not is_never_summed(bare) and not bare.lower().endswith("s")
        dates = read_dates(series.cells, header.written, self.context, expected=expected)
        if not dates:
            return None
        days = {day.lstrip(UNSETTLED)[:10] for day in dates.values if day}
        facts = {"grain": dates.grain, "order": dates.order, "doubt": dates.doubt, "low": min(days), "high": max(days)}
        return _made(header, Role.DATE, cast("list[Value]", dates.values), **facts)

    def _times(self, series: Series, header: Header, times: Counter[Raw]) -> Typed | None:
        sample = list(islice(times, SAMPLE))
        clocks = sum(clock_of(cell) is not None for cell in sample)
        spans = sum(seconds_of(cell) is not None for cell in sample)
        if spans:
            spans += sum(_is_time_amount(cell) for cell in sample)
        if max(clocks, spans) < len(sample) * 0.6:
            return None
        unit = unit_of(header.unit or "")
        lasting = (has("duration", header.name) and not ends_with("clock", header.name)) or bool(unit)
        lasting = lasting and not is_word("clock", header.name)
        if lasting or spans > clocks + len(sample) * 0.1 or any(isinstance(cell, timedelta) for cell in sample):
            timed = unit is not None and unit.dimension == "time"
            factor = unit.factor if unit and timed else 60
            lengths = {cell: _length(cell, factor) for cell in times}
            header = header if timed else replace(header, unit="min")
            additive = not is_never_summed(header.name)
            return _made(header, Role.NUMBER, list(map(lengths.get, series.cells)), additive=additive)
        spelt = {cell: clock_of(cell) for cell in times}
        width = 5 if all(clock.endswith(":00") for clock in spelt.values() if clock) else 8
        short: dict[Raw, Value] = {cell: clock and clock[:width] for cell, clock in spelt.items()}
        return _made(header, Role.TIME, list(map(short.get, series.cells)))

    def _numbers(self, series: Series, header: Header, times: Counter[Raw]) -> Typed | None:
        comma = (_decimal_marks(series.cells) or self.lead) > 0
        sample: list[Raw] = [cell for cell in sample_of(series.cells) if cell is not None] or list(times)[:SAMPLE]
        sample = [cell for cell in sample if not pattern("beyond").fullmatch(str(cell))]  # "<10" has no value
        read = [amount for cell in sample if (amount := amount_of(cell, comma))]
        counted = bool(header.unit) or any(has(kind, header.whole) for kind in ("summed", "reading", "never_summed"))
        if len(read) < len(sample) * (0.5 if counted else 0.8) or not read:
            return None
        numbers = [number for number, _ in read]
        if _are_codes(header, sample, read, counted):
            return None
        amounts = {cell: amount_of(cell, comma) for cell in times}
        units = Counter(amount[1] for amount in amounts.values() if amount and amount[1])
        unit = _usual_unit(header, units, len(amounts))
        if any(not _same_kind(other, unit) for other in units if units[other] * 10 > len(amounts)):
            return None
        values = {cell: _in_unit(*amount, unit) for cell, amount in amounts.items() if amount}
        summing = Summing.NO if series.repeated else summing_of(header.name, header.heading, unit, numbers)
        if summing is not Summing.NO:
            values |= {cell: 0 for cell in times if isinstance(cell, str) and is_word("nought", cell)}
        typed = _made(
            replace(header, unit=unit),
            Role.NUMBER,
            list(map(values.get, series.cells)),
            additive=summing is not Summing.NO,
            size=abs(median(numbers)),
        )
        typed.guessed, typed.repeated = summing is Summing.PERHAPS, series.repeated
        if not self.lead and self.grid.semicolons:
            typed.marks_unsure = next(
                (cell for cell in sample if isinstance(cell, str) and _EITHER_MARK.fullmatch(cell)), None
            )
        return typed

    def _settle_percent(self, series: Series, typed: Typed, others: dict[int, Sequence[Value]]) -> None:
        """A percentage is stored as a fraction, whether the sheet has 96.5, 0.965 or 96.5%."""
        column = typed.column
        named = has("percent", column.name) and not has("not_percent", column.name)
        if column.unit != "%" and (column.unit or not named):
            return
        signed = {cell for cell in set(series.cells) if isinstance(cell, str) and cell.strip()[-1:] in ("%", "％")}
        pairs = list(zip(series.cells, typed.values, strict=True))
        bare = [at for at, (cell, value) in enumerate(pairs) if value is not None and cell not in signed]
        sizes = [abs(float(typed.values[at] or 0)) for at in sample_of(bare)]
        if sizes and not column.unit and not self._may_be_share(typed, others, sizes):
            return
        if sizes and signed:
            usual = median(abs(float(value or 0)) for cell, value in pairs if cell in signed)
            points = median(sizes) > usual * 10
        else:
            points = bool(sizes) and self._in_points(series, typed, others, bare[0], sizes)
        if points:
            for at in bare:
                typed.values[at] = round(float(typed.values[at] or 0) / 100, 12)
        typed.amend(unit="%", additive=False, in_points=points)
        typed.guessed = False

    def _may_be_share(self, typed: Typed, others: dict[int, Sequence[Value]], sizes: list[float]) -> bool:
        """A "rate" of 120 may as well be pieces an hour."""
        name = typed.column.name
        plain_rate = ends_with("rate", name) and not any(
            has(kind, name) for kind in ("near_whole", "fault", "lost_share")
        )
        if plain_rate and max(sizes) > 1:
            return roles.find_ratio(sample_of(typed.values), others, 100) is not None
        return max(sizes) <= 200

    def _in_points(
        self, series: Series, typed: Typed, others: dict[int, Sequence[Value]], first: int, sizes: list[float]
    ) -> bool:
        for scale in (1, 100):
            if roles.find_ratio(sample_of(typed.values), others, scale):
                return scale == 100
        if median(sizes) > 2 or max(sizes) > 10:
            return True
        if has("near_whole", typed.column.name) and median(sizes) > 0.3:
            return False
        shown = None if series.source is None else self.grid.shows_percent(self.frame.rows[first], series.source)
        if shown or max(sizes) > 1:
            return not shown
        return typed.column.unit == "%" and (shown is False or median(sizes) > 0.1)


def _settle_order(columns: list[Typed]) -> None:
    dates = [typed for typed in columns if typed.column.role is Role.DATE]
    doubted = [typed for typed in dates if typed.column.doubt]
    numbers = [typed.values for typed in columns if typed.column.role is Role.NUMBER]
    if doubted and (order := order_by_intervals([typed.values for typed in dates], numbers)):
        for typed in doubted:
            typed.values = [day and settled(str(day), order == "month") for day in typed.values]
            days = {str(day)[:10] for day in typed.values if day}
            typed.amend(order=order, doubt=None, low=min(days), high=max(days))


def _made(header: Header, role: Role, values: list[Value], **facts: Any) -> Typed:
    measured = role is Role.NUMBER
    name, unit = (header.name, header.unit) if measured else (header.written, None)
    return Typed(
        PartColumn(name=name, role=role, heading=header.heading, aliases=header.aliases, unit=unit, **facts), values
    )


def _labels(cells: list[Raw], header: Header, times: Counter[Raw]) -> Typed:
    if len(times) > MOST_SPELLINGS:
        return _made(header, Role.LABEL, list(map(label_of, cells)))
    spelt = {cell: label_of(cell) for cell in times}
    spellings: Counter[str] = Counter()
    for cell, label in spelt.items():
        if isinstance(label, str):
            spellings[label] += times[cell]
    return _made(header, Role.LABEL, list(map(spelt.get, cells)), spellings=dict(spellings))


def label_of(cell: Raw) -> Value:
    text = text_of(cell)
    if _SPACED_NAME.fullmatch(text):
        return text.replace(" ", "")
    return int(text) if _WHOLE.fullmatch(text) else text or None


def _decimal_marks(cells: list[Raw]) -> int:
    texts = [cell.strip().lstrip("€$£ ") for cell in sample_of(cells) if isinstance(cell, str)]
    return sum(bool(_COMMA_DECIMAL.fullmatch(text)) - bool(_POINT_DECIMAL.fullmatch(text)) for text in texts)


def _are_codes(header: Header, sample: list[Raw], read: list[tuple[float, str]], counted: bool) -> bool:
    numbers = [number for number, _ in read]
    if any(_is_money(unit) for _, unit in read):  # "Parts" heads what they cost
        return False
    if any(unit for _, unit in read):
        lettered = all(len(unit) == 1 and unit.isupper() for _, unit in read if unit)
        return (
            ends_with("identifier", header.name)
            or ends_with("specification", header.name)
            or (lettered and not counted)
        )
    padded = sum(bool(re.fullmatch(r"0\d+", text_of(cell))) for cell in sample)
    long = min(numbers) >= 1e9 and all(number == int(number) for number in numbers)
    if not header.unit and not counted and (padded or long):
        return True
    if is_word("count_or_code", header.name) and pattern("plural").search(header.heading):  # "Repairs" over "No."
        return len(set(numbers)) == len(numbers)
    return not header.unit and roles.is_identifier(header.name, numbers)


def _is_money(written: str) -> bool:
    unit = unit_of(written) if written else None
    return unit is not None and unit.dimension == "money"


def _usual_unit(header: Header, written: Counter[str], cells: int) -> str | None:
    """The header's, or else the commonest in the cells. A stray percentage is no column's unit."""
    if header.unit:
        return "%" if is_word("percent_sign", header.unit) else header.unit
    unit, times = next(iter(written.most_common(1)), (None, 0))
    return unit if unit != "%" or times * 5 > cells or has("percent", header.name) else None


def _same_kind(written: str, unit: str | None) -> bool:
    source, target = unit_of(written), unit_of(unit or "")
    if source and target:
        return convertible(source, target)
    return written == unit or (unit or "").startswith(written)


def _in_unit(number: float, written: str, unit: str | None) -> Value:
    if written == "%":
        return round(number / 100, 12) if unit == "%" else None
    if written and written != unit:
        if not _same_kind(written, unit):
            return None
        if (source := unit_of(written)) and (target := unit_of(unit or "")):
            number = round(convert(number, source, target), 9)
    return int(number) if number == int(number) and abs(number) < 1e15 else number


def _is_time_amount(cell: Raw) -> bool:
    amount = amount_of(cell)
    unit = unit_of(amount[1]) if amount else None
    return unit is not None and unit.dimension == "time"


def _length(cell: Raw, factor: float) -> Value:
    seconds = seconds_of(str(cell) if isinstance(cell, time) else cell)
    if seconds is not None:
        return _in_unit(round(seconds / factor, 9), "", None)
    amount = amount_of(cell)
    unit = unit_of(amount[1]) if amount else None
    return amount and _in_unit(amount[0] * (unit.factor / factor if unit else 1), "", None)
