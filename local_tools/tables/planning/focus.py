"""What an answered question leaves behind, for a follow-up or a tap on one of its chips to change."""

from __future__ import annotations

from datetime import timedelta
from typing import Literal

from local_tools.answer import Frozen
from local_tools.language.periods import Period
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.draft import RANKING, Filter
from local_tools.tables.query import plan as p

GROUPING = frozenset({Kind.BY, Kind.EACH, Kind.SPLIT_UP})


class Part(Frozen):
    """Where a question says one thing that a follow-up, or a tap on its chip, can change."""

    start: int
    end: int
    kind: Literal["period", "filter", "measure", "group", "latest", "rank"]
    cell: p.Field | None = None
    negated: bool = False


class Wording(Frozen):
    """A question as it was understood."""

    text: str
    parts: tuple[Part, ...] = ()

    def of_kind(self, kind: str) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]

    def changed(self, replacements: dict[Part, str]) -> str:
        text = self.text
        for part in sorted(replacements, key=lambda part: -part.start):
            text = f"{text[: part.start]} {replacements[part]} {text[part.end :]}"
        return " ".join(text.split())


class Focus(Frozen):
    wording: Wording
    query: p.Query
    period: Period | None


def focus_of(reading: Reading) -> Focus:
    draft = reading.draft
    filters = draft.filters + [each for group in draft.alternatives for each in group]

    def part(kind: str, first: Link, last: Link | None = None, **more: object) -> Part:
        start, end = draft.question.lattice.characters(first.start, (last or first).end)
        return Part.model_validate({"start": start, "end": end, "kind": kind, **more})

    def scope(each: Filter) -> Part:
        negated = getattr(each.condition, "negated", False)
        before, after = draft.before(each.link), draft.after(each.link)
        first = before if negated and before and before.kind is Kind.NOT else each.link
        last = after if negated and after and after.kind is Kind.NOT_AFTER else each.link
        cell = each.link.of.row if each.link.attribute and isinstance(each.link.of.row, p.Field) else None
        return part("period" if each.link.period else "filter", first, last, cell=cell, negated=negated)

    parts = [scope(each) for each in filters if each.link.kind in (Kind.VALUE, Kind.PERIOD) and not each.link.plan]
    for link in draft.links:
        if (link.kind is Kind.COLUMN and link.of in draft.measures) or link.kind is Kind.TOPIC:
            parts.append(part("measure", link))
        elif link.kind in (Kind.LATEST, Kind.EARLIEST, Kind.NEXT):
            parts.append(part("latest", link))
        elif link.kind in RANKING:
            parts.append(part("rank", link))
    for subject in (subject for subject in draft.subjects if subject.is_group):
        cue = draft.before(subject.link)
        first = cue if cue and cue.kind in GROUPING and not cue.hint else subject.link
        parts.append(part("group", first, subject.link, cell=subject.of if isinstance(subject.of, p.Field) else None))
    periods = [condition.period for condition in p.walk(reading.query, p.Within)]
    wording = Wording(text=draft.question.text, parts=tuple(dict.fromkeys(parts)))
    return Focus(wording=wording, query=reading.query, period=periods[0] if periods else None)


def exact_dates(period: Period) -> str:
    """A period in words that mean the same on any day."""
    first, last = period.start, period.end and period.end - timedelta(days=1)
    if first and last:
        return str(first) if first == last else f"{first} to {last}"
    return f"since {first}" if first else f"until {last}"
