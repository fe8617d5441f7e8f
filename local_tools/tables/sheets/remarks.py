"""Tells a supervisor what was read from a sheet, what was skipped and why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal

from local_tools.language.normalise import LANGUAGES
from local_tools.language.phrases import Phrases
from local_tools.library.shelf import Remark
from local_tools.tables.catalogue import Role
from local_tools.tables.sheets.cells import text_of
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.frame import Frame
from local_tools.tables.sheets.stamps import stamp_of
from local_tools.tables.sheets.typed import Typed
from local_tools.tables.sheets.words import is_word

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))


def remark(kind: Literal["read", "skipped", "doubt"], key: str, sheet: str, **values: object) -> Remark:
    def text(language: Literal["en", "zh"]) -> str:
        place = PHRASES.say("place", language, sheet=sheet) if sheet else ""
        return place + PHRASES.say(key, language, **values)

    return Remark(kind=kind, text={language: text(language) for language in LANGUAGES})


def remarks_on(frame: Frame, columns: list[Typed], context: Context, numbers: Sequence[int]) -> Iterator[Remark]:
    sheet, names = context.sheet, ", ".join(typed.column.name for typed in columns)
    first, last = numbers[min(frame.rows)], numbers[max(frame.rows)]
    yield remark("read", "read", sheet, count=len(frame.rows), first=first, last=last, columns=names)
    for reason, rows in frame.skipped.items():
        yield remark("skipped", reason, sheet, rows=_ranges(sorted(numbers[row] for row in rows)))
    if frame.ahead:
        yield remark("skipped", "ahead", sheet, columns=", ".join(frame.ahead))
    for row, name, written, summed in frame.unequal:
        yield remark(
            "doubt",
            "unequal",
            sheet,
            row=numbers[row],
            column=name,
            written=f"{written:,.10g}",
            summed=f"{summed:,.10g}",
        )
    months = {source: stamp.month for source, stamp in reversed(context.mentions) if stamp.month and not stamp.order}
    if context.alone and months.get("sheet", 0) != months.get("title", 0) and {"sheet", "title"} <= set(months):
        yield remark("doubt", "two_months", sheet)
    for typed in columns:
        yield from _on_column(typed, sheet, frame, numbers)


def _on_column(typed: Typed, sheet: str, frame: Frame, numbers: Sequence[int]) -> Iterator[Remark]:
    column = typed.column
    if column.private:
        yield remark("skipped", "private", sheet, column=column.name)
        return
    if typed.unread:
        at, example = typed.unread[0]
        row = numbers[frame.rows[at]]
        yield remark(
            "doubt", "unread", sheet, count=len(typed.unread), column=column.name, example=example[:40], row=row
        )
    if column.doubt:
        yield remark("doubt", "order", sheet, column=column.name, example=column.doubt)
    if typed.marks_unsure:
        value = text_of(float(typed.marks_unsure.replace(",", "")))
        yield remark("doubt", "marks", sheet, column=column.name, example=typed.marks_unsure, value=value)
    first = next(iter(column.spellings), "")
    if column.role is Role.LABEL and is_word("date", column.name) and stamp_of(first):
        yield remark("doubt", "no_year", sheet, column=column.name, example=first)


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:12]]
    return ", ".join(shown) + (" …" if len(runs) > len(shown) else "")
