"""Makes a whole question of a follow-up and the question before it, so that both meet the same rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from local_tools.answer import Frozen
from local_tools.context import ToolContext
from local_tools.language.normalise import fold
from local_tools.language.periods import Period, find_periods
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.draft import RANKING, Filter
from local_tools.tables.planning.search import link_sequences
from local_tools.tables.planning.understand import Understood, understand
from local_tools.tables.query import plan as p
from local_tools.tables.query.run import NoResult, Runner

POINTING = frozenset({Kind.AGAIN, Kind.THAT, Kind.IT, Kind.ONLY})
# What a follow-up may be made of and still ask for the same thing.
NARROWING = POINTING | {
    *(Kind.VALUE, Kind.PERIOD, Kind.NOT, Kind.NOT_AFTER, Kind.AND, Kind.OR, Kind.ALL, Kind.CLASSIFIER, Kind.NOW),
    *(Kind.BY, Kind.EACH, Kind.SPLIT_UP, Kind.GRAIN, Kind.TREND, Kind.UNIT, Kind.VERSUS, Kind.BEFORE, Kind.SUM),
    *(Kind.AVERAGE, Kind.THAN, Kind.ONE, *RANKING),
}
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
    for subject in (subject for subject in draft.subjects if subject.role in ("each", "by")):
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


def _points_back(links: Sequence[Link]) -> bool:
    return any(link.kind in POINTING or (link.kind is Kind.AND and not link.start) for link in links)


@dataclass(frozen=True)
class FollowUp:
    ctx: ToolContext
    focus: Focus
    alone: Understood

    @property
    def question(self) -> Question:
        return self.alone.question

    @property
    def leans_back(self) -> bool:
        return _points_back(self.question.plain_links)

    def resolve(self) -> Understood:
        """The question joined to the one before it, if it leans on that; otherwise as it stands."""
        if narrowed := self._narrowed():
            return understand(self.ctx, narrowed)
        readings = self.alone.found.readings
        links = readings[0].draft.links if readings else self.question.plain_links
        pointed = _points_back(links)
        scoped = any(link.kind in (Kind.VALUE, Kind.PERIOD, Kind.ALL) for link in links) and bool(readings)
        if scoped and not pointed:
            return self.alone
        for text in self._with_old_scope(links, pointed=pointed):
            joined = understand(self.ctx, text)
            same_table = any(r.query.plans[0].table == self.focus.query.plans[0].table for r in joined.found.readings)
            # The month of a log says nothing about a list of machines.
            misdated = any(r.draft.has(Kind.PERIOD) and not r.draft.view.date for r in joined.found.readings[:1])
            on_list = any(
                each.link.period and each.attribute and each.attribute.joined
                for reading in joined.found.readings[:1]
                for each in reading.draft.filters
            )
            if (on_list or (misdated and not same_table)) and not any(link.period for link in links):
                continue
            if joined.found.readings and (pointed or same_table or not readings):
                return joined
        # "And the cost?" must not fall back on the whole plant's.
        return (
            understand(self.ctx, next(self._with_old_scope(links, pointed=True)))
            if pointed and not scoped
            else self.alone
        )

    def _said(self, link: Link) -> str:
        """A link's words. A period that leans on the earlier one is put in dates."""
        said = self.question.lattice.said(link.start, link.end)
        if link.period and (period := link.period.period):
            alone = find_periods(said, self.ctx.now, self.ctx.calendar)
            return said if alone and alone[0].period == period else exact_dates(period)
        return said

    def _narrowed(self) -> str | None:
        """The earlier question with another line, period or grouping."""
        view = self.question.plant.views.get(self.focus.query.plans[0].table)
        for links in link_sequences(self.question, view) if view else ():
            grouping = any(link.kind in GROUPING for link in links)
            named = [link for link in links if link.kind is Kind.COLUMN]
            if all(link.kind in NARROWING or link in named for link in links) and not any(link.weak for link in links):
                labels = all(link.of.role is not Role.NUMBER for link in named) and (grouping or not named)
                if labels and any(link.kind not in POINTING | {Kind.AND, Kind.CLASSIFIER} for link in links):
                    return self._edited([link for link in links if link.kind not in POINTING])
        return None

    def _edited(self, links: list[Link]) -> str:
        kinds = {link.kind for link in links}
        adding = bool(kinds & {Kind.VERSUS, Kind.THAN, Kind.NOT, Kind.NOT_AFTER})
        cells = {link.of.row for link in links if link.attribute}
        regrouped = bool(kinds & (GROUPING | {Kind.TREND}))
        edits: dict[Part, str] = {}
        for part in self.focus.wording.parts:
            replaced = (part.kind == "period" and Kind.PERIOD in kinds) or (part.cell in cells and not part.negated)
            widened = part.kind == "filter" and Kind.ALL in kinds and not cells
            reranked = part.kind == "rank" and not kinds.isdisjoint(RANKING)
            if not adding and (replaced or widened or reranked or (part.kind == "group" and regrouped)):
                edits[part] = ""
        rest = links[1:] if links[0].kind is Kind.AND else links
        for part in edits:
            same = [
                link
                for link in rest
                if (
                    link.period
                    if part.kind == "period"
                    else link.kind in RANKING
                    if part.kind == "rank"
                    else link.kind is Kind.VALUE and link.of.row == part.cell
                )
            ]
            if len(same) == 1 and part.kind != "group":
                edits[part] = self._said(same[0])
                rest.remove(same[0])
        return f"{self.focus.wording.changed(edits)} , {' '.join(map(self._said, rest))}".rstrip(" ,")

    def _with_old_scope(self, links: Sequence[Link], *, pointed: bool) -> Iterator[str]:
        """The new question about the same things, with as much of the old scope as it can take."""
        wording, lattice = self.focus.wording, self.question.lattice
        cells = {link.of.row for link in links if link.attribute and (link.values or link.of.role is Role.LABEL)}
        own_period = next((link for link in links if link.period), None)
        text = self.question.text
        if own_period:
            text = text.replace(lattice.said(own_period.start, own_period.end), self._said(own_period))

        def old(*kinds: str) -> list[str]:
            parts = (
                part
                for part in wording.parts
                if part.kind in kinds and (part.kind != "filter" or part.cell not in cells)
            )
            return [wording.text[part.start : part.end] for part in parts]

        things = old("filter") + (self._picked() if pointed or not self.alone.found.readings else [])
        period = [] if own_period else old("period")
        ranks = any(link.kind in (Kind.MOST, Kind.LEAST, Kind.BEST, Kind.WORST) for link in links)
        view = self.question.plant.views.get(self.focus.query.plans[0].table)
        named = [*links, *(link for link in (self.question.links(view) if view else ()) if link.literal)]
        measured = any(link.kind is Kind.COLUMN and link.of.role is Role.NUMBER for link in named)
        scopes = [things + period + old("latest"), things + period + old("measure", "latest"), things + period]
        if ranks and not measured:
            scopes.insert(0, old("filter", "measure") + period)
        for scope in scopes + [things] * pointed:
            yield " , ".join([*scope, text])

    def _picked(self) -> list[str]:
        """What the earlier answer was, if that was one thing: "which machine ...", then "where is it"."""
        plan = self.focus.query.plans[0]
        try:
            rows = Runner(self.ctx).run(plan).rows if len(self.focus.query.plans) == 1 else ()
        except NoResult:
            return []
        labels = [cell for cell in rows[0] if isinstance(cell, str)] if len(rows) == 1 else []
        chosen = plan.keys or (plan.places and not any(part.kind == "latest" for part in self.focus.wording.parts))
        return (
            [fold(label) for label in labels[:1]]
            if chosen and (plan.places or not any(p.walk(plan.where, p.OneOf)))
            else []
        )
