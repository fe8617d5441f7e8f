"""Makes a whole question of a follow-up and the question before it, so that both meet the same rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from local_tools.context import ToolContext
from local_tools.language.normalise import fold
from local_tools.language.periods import find_periods
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.draft import ASKING_HOW_MUCH, RANKING, is_column
from local_tools.tables.planning.focus import GROUPING, Focus, Part, exact_dates
from local_tools.tables.planning.judge import is_plausible
from local_tools.tables.planning.search import link_sequences
from local_tools.tables.planning.understand import Understood, understand
from local_tools.tables.query import plan as p
from local_tools.tables.query.run import NoResult, Runner

POINTING = frozenset({Kind.AGAIN, Kind.THAT, Kind.IT, Kind.ONLY})
# These only ask the same thing again: 8月又是多少.
REPEATING = POINTING | {*ASKING_HOW_MUCH, Kind.WHICH}
# What a follow-up may be made of and still ask for the same thing.
NARROWING = frozenset(
    {
        *(Kind.VALUE, Kind.PERIOD, Kind.CLOCK, Kind.NOT, Kind.NOT_AFTER, Kind.AND, Kind.OR, Kind.ALL, Kind.CLASSIFIER),
        *(Kind.BY, Kind.EACH, Kind.SPLIT_UP, Kind.GRAIN, Kind.TREND, Kind.UNIT, Kind.VERSUS, Kind.BEFORE, Kind.SUM),
        *(Kind.NOW, Kind.AVERAGE, Kind.THAN, Kind.ONE, *RANKING),
    }
)


def _points_back(links: Sequence[Link]) -> bool:
    return any(link.kind in POINTING or (link.kind is Kind.AND and not link.start) for link in links)


def _only_repeats(link: Link) -> bool:
    of_records = link.kind is Kind.LOOSE and link.atoms <= {"record", "reading"}
    return of_records or link.kind in POINTING or (link.kind in REPEATING and not link.hint)


@dataclass(frozen=True)
class FollowUp:
    ctx: ToolContext
    focus: Focus
    alone: Understood

    @property
    def question(self) -> Question:
        return self.alone.question

    @property
    def view(self) -> View | None:
        """The table of the earlier question, if it is still there."""
        return self.question.plant.views.get(self.focus.query.plans[0].table)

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
        scoped = bool(readings) and readings[0].draft.has(Kind.VALUE, Kind.PERIOD, Kind.ALL)
        if scoped and not pointed:
            return self.alone
        texts = list(dict.fromkeys(self._with_old_scope(links, pointed=pointed)))
        doubtful = None
        for joined in (understand(self.ctx, text) for text in texts):
            if (found := joined.found.readings) and self._carries_over(found[0], links, pointed=pointed):
                if is_plausible(found):
                    return joined
                doubtful = doubtful or joined
        # "And the cost?" must not fall back on the whole plant's.
        return doubtful or (understand(self.ctx, texts[0]) if pointed and not scoped else self.alone)

    def _carries_over(self, joined: Reading, links: Sequence[Link], *, pointed: bool) -> bool:
        draft, alone = joined.draft, self.alone.found.readings
        on_list = any(each.link.period and each.attribute and each.attribute.joined for each in draft.filters)
        misdated = on_list or (draft.has(Kind.PERIOD) and not draft.view.date and draft.view is not self.view)
        if misdated and not any(link.period for link in links):
            return False  # the month of a log says nothing about a list of machines
        return pointed or draft.view is self.view or not alone or not alone[0].draft.measures

    def _said(self, link: Link) -> str:
        """A link's words. A period that leans on the earlier one is put in dates."""
        said = self.question.lattice.said(link.start, link.end)
        if link.period and (period := link.period.period):
            alone = find_periods(said, self.ctx.now, self.ctx.calendar)
            return said if alone and alone[0].period == period else exact_dates(period)
        return said

    def _narrowed(self) -> str | None:
        """The earlier question with another line, period or grouping."""
        for links in link_sequences(self.question, self.view) if self.view else ():
            changes = [link for link in links if not _only_repeats(link)]
            grouping = any(link.kind in GROUPING for link in links)
            narrows = (
                link.kind in NARROWING or (grouping and is_column(link, Role.LABEL, Role.DATE, Role.KINDS))
                for link in changes
            )
            told = any(link.kind not in (Kind.AND, Kind.CLASSIFIER, Kind.UNIT) for link in changes)
            in_other_unit = any(link.kind is Kind.UNIT for link in changes) and _points_back(links)
            counts_anew = {Kind.LOOSE, Kind.COUNT_OF} <= {link.kind for link in links}  # "how many loads"
            if all(narrows) and not counts_anew and (told or in_other_unit) and not any(link.weak for link in links):
                return self._edited(changes)
        return None

    def _edited(self, links: list[Link]) -> str:
        """Each new value or period stands where the old one stood, and the rest is added at the end."""
        adding = any(link.kind in (Kind.VERSUS, Kind.THAN, Kind.NOT, Kind.NOT_AFTER) for link in links)
        edits = {part: "" for part in self.focus.wording.parts if not adding and _is_replaced(part, links)}
        rest = links[1:] if links[0].kind is Kind.AND else links
        for part in edits:
            if len(same := [link for link in rest if _takes_place_of(link, part)]) == 1:
                edits[part] = self._said(same[0])
                rest.remove(same[0])
        return f"{self.focus.wording.changed(edits)} , {' '.join(map(self._said, rest))}".rstrip(" ,")

    def _with_old_scope(self, links: Sequence[Link], *, pointed: bool) -> Iterator[str]:
        """The new question about the same things, with as much of the old scope as it can take."""
        wording, text = self.focus.wording, self.question.text
        cells = {link.of.row for link in links if link.attribute and (link.values or link.of.role is Role.LABEL)}
        if own_period := next((link for link in links if link.period), None):
            text = text.replace(self.question.lattice.said(*own_period.span), self._said(own_period))

        def old(*kinds: str) -> list[str]:
            kept = (part for part in wording.parts if part.kind != "filter" or part.cell not in cells)
            return [wording.text[part.start : part.end] for part in kept if part.kind in kinds]

        things = old("filter") + (self._picked() if pointed or not self.alone.found.readings else [])
        period = [] if own_period else old("period")
        scopes = [things + period + old("latest"), things + period + old("measure", "latest"), things + period]
        spelt = [link for link in self.question.links(self.view) if link.literal] if self.view else []
        if any(link.kind in RANKING for link in links) and not any(is_column(n, Role.NUMBER) for n in (*links, *spelt)):
            scopes.insert(0, old("filter", "measure") + period)
        for scope in [*scopes, things] if pointed else scopes:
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


def _takes_place_of(link: Link, part: Part) -> bool:
    if part.kind == "filter":
        return link.kind is Kind.VALUE and link.of.row == part.cell
    return (part.kind == "period" and link.kind is Kind.PERIOD) or (part.kind == "rank" and link.kind in RANKING)


def _is_replaced(part: Part, links: list[Link]) -> bool:
    kinds, cells = {link.kind for link in links}, {link.of.row for link in links if link.attribute}
    if part.cell in cells and not part.negated:
        return True
    if part.kind == "group":
        return not kinds.isdisjoint({*GROUPING, Kind.TREND})
    if part.kind == "filter":
        return Kind.ALL in kinds and not cells
    return any(_takes_place_of(link, part) for link in links)
