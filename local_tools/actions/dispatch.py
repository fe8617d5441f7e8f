"""Plain phrases for the actions, so that they need no chat model."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from local_tools.actions.shift_log import find_notes, read_shift_notes
from local_tools.answer import Json, ToolCall
from local_tools.context import ToolContext
from local_tools.language.normalise import fold
from local_tools.language.periods import find_periods
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.proposal import Proposal

MOST_WORDS = 12


@dataclass(frozen=True)
class Order:
    """An action that was asked for, with the named parts of its phrase: `note`, `title`, `pdf` or `question`."""

    tool: str
    parts: dict[str, str]


def read_order(request: str) -> Order | None:
    request = " ".join(request.split())
    for name, phrases in _words()["orders"].items():
        for phrase in phrases:
            if found := _pattern(phrase).fullmatch(request):
                return Order(name, {part: text.strip(' "“”') for part, text in found.groupdict().items() if text})
    return None


def propose(ctx: ToolContext, question: str) -> Proposal | None:
    """Reading the shift log: a full fit if the question names it, and a slight one if a note merely has its words."""
    if not ctx.library.people.db.execute("select 1 from shift_notes limit 1").fetchone():
        return None
    reading = _words()["reading"]
    text, mentions = _pattern(reading["log"]).subn(" ", fold(question))
    text, span = _without_period(ctx, text)
    words = tuple(re.findall(r"[a-z0-9]+(?:[-./][a-z0-9]+)*|[^\W_a-z0-9]+", _pattern(reading["filler"]).sub(" ", text)))
    if len(words) > MOST_WORDS:
        return None
    found = bool(find_notes(ctx, words, **span))
    if not mentions and not (words and found):
        return None
    arguments = {"words": words} | {end: moment.isoformat() for end, moment in span.items()}
    return Proposal(ToolCall(tool=read_shift_notes.name, arguments=arguments), 1.0 if mentions else 0.0)


def _without_period(ctx: ToolContext, text: str) -> tuple[str, Json]:
    """A period that is in any doubt stays among the words, and so matches no note."""
    mentions = find_periods(text, ctx.now, ctx.calendar)
    if len(mentions) != 1 or not (period := mentions[0].period) or mentions[0].rival:
        return text, {}
    span = {"since": period.start, "until": period.end}
    if mentions[0].shift:
        shift = next((shift for shift in ctx.calendar.shifts if shift.name == mentions[0].shift), None)
        if shift is None or period.start is None or period.end != period.start + timedelta(days=1):
            return text, {}
        hours = (shift.hours_on(period.start - timedelta(days=back)) for back in (0, 1))
        worked = next((span for span in hours if ctx.calendar.production_day(span[0]) == period.start), ())
        moments = dict(zip(span, worked, strict=False))
    else:
        moments = {end: _start_of(day, ctx.calendar) for end, day in span.items() if day}
    return f"{text[: mentions[0].start]} {text[mentions[0].end :]}", moments


def _start_of(day: date, calendar: PlantCalendar) -> datetime:
    start = datetime.combine(day, calendar.day_starts)
    return start - (calendar.production_day(start) - day)


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    parts = _words()["parts"]
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda part: parts[part[1]], phrase.replace("\n", "")), re.IGNORECASE)
