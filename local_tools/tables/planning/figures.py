"""Reads which figures a question asks for: a sum, an average, a count or a share."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import GENERIC
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.metrics import share_of
from local_tools.tables.linking.names import with_broader
from local_tools.tables.planning.draft import CLEAR, Draft, Filter, Misfit, is_column, is_kind
from local_tools.tables.planning.measures import in_asked_unit, is_quantity, unnamed_measure
from local_tools.tables.planning.subjects import PHRASES
from local_tools.tables.query import plan as p

FUNCTIONS: dict[Kind, p.Function] = {Kind.AVERAGE: "avg", Kind.MOST: "max", Kind.LEAST: "min"}
# Counts that are of things made or held, so that "how many times" is not their sum.
OF_THINGS = ("defect", "output", "good", "input", "stock", "piece", "inspection")


@dataclass(frozen=True)
class Figure:
    """A measure, or a count of records if there is none."""

    measure: Attribute | None
    link: Link | None = None
    counted: p.Expression | None = None
    label: str = ""

    def over_rows(self, draft: Draft, function: p.Function | None = None) -> p.Output:
        language, measure = draft.question.ctx.language, self.measure
        if not measure:
            label = PHRASES.say("distinct", language, of=self.label) if self.label else PHRASES.say("count", language)
            return p.Output(label, self.counted or p.Aggregate("count"))
        if measure.total and (function is None or (function == "avg" and not measure.additive)):
            return in_asked_unit(draft, p.Output(draft.label(measure), measure.total, measure.unit), measure)
        label = PHRASES.say(function or "avg", language, of=draft.label(measure))
        return in_asked_unit(draft, p.Output(label, p.Aggregate(function or "avg", measure.row), measure.unit), measure)

    def on_row(self, draft: Draft) -> p.Output:
        if not self.measure:
            raise Misfit
        output = p.Output(draft.label(self.measure), self.measure.row, self.measure.unit)
        return in_asked_unit(draft, output, self.measure)


def read_figures(draft: Draft, *, wanted: bool) -> list[Figure]:
    """The figures named or implied. With `wanted`, there must be one even if no word asks for it."""
    asking = draft.take(Kind.COUNT_OF, Kind.AMOUNT)
    times = draft.take(Kind.TIMES) or [
        link for link in draft.links if link.hint == "times" and link.kind is not Kind.SINGLE
    ]
    named = _named_measures(draft)
    counting = any(cue.kind is Kind.COUNT_OF or is_kind(draft.after(cue, ()), Kind.CLASSIFIER) for cue in asking)
    for rank in (link for link in draft.links if link.kind in (Kind.MOST, Kind.LEAST) and not link.hint):
        beside = (draft.before(rank), draft.after(rank))
        if times and not any(link in times for link in beside) and any(figure.link in beside for figure in named):
            raise Misfit  # the ranking is by the measure, and the count is asked of what it picks
    if (times and not draft.has(Kind.AVERAGE)) or (times and not named and any(s.is_time for s in draft.subjects)):
        figures = [_occurrences(draft, named)]
    elif counting and named and all(_counts_events(draft, figure, asking) for figure in named):
        require(draft, named)
        figures = [Figure(None)]
    elif named:
        figures = _without_flags(draft, named)
    elif asking or wanted or draft.free(Kind.AVERAGE, Kind.UNIT) or (draft.has(Kind.SUM) and not draft.subjects):
        figures = [_unnamed(draft, asking, counting=counting)]
    else:
        figures = []
    draft.measures += [figure.measure for figure in figures if figure.measure]
    return figures


def _named_measures(draft: Draft) -> list[Figure]:
    links = draft.columns(Role.NUMBER)
    draft.use(*links)
    first = list({link.of: link for link in reversed(links)}.values())[::-1]
    if any(link.of.is_a("restock") for link in first):
        first = [link for link in first if link.of.is_a("restock") or not link.of.is_a("minimum", "stock")]
    if any(link.of.is_a("money") and link.of.needs for link in first):
        first = [link for link in first if not link.of.is_a("price")]
    if any(link.of.is_a("attainment") and link.of.unit == "%" for link in first):
        first = [link for link in first if not link.of.additive]
    rates = [link.of for link in first if link.of.unit == "%" and link.of.total]
    if len(rates) == 1 and not draft.has(Kind.AND):
        # "Inspection pass rate" names what the rate is made of, and asks only for the rate.
        parts: list[p.Expression] = list(p.walk(rates[0].total, p.Field))
        first = [link for link in first if link.of in rates or link.of.row not in parts]
    joining = (
        Kind.AND,
        Kind.VERSUS,
        Kind.THAN,
        Kind.AS_SHARE,
        Kind.SHARE,
        Kind.MOST,
        Kind.LEAST,
        Kind.CHANGE,
        Kind.SORT,
    )
    for one, other in itertools.pairwise(first):
        paused = any(one.end <= at <= other.start for at in draft.question.lattice.pauses)
        draft.cost += 0.5 * paused
        if not paused and not any(link.kind in joining for link in draft.between(one, other)):
            draft.cost += (
                0.3 if one.of.is_flag or other.of.is_flag or draft.has(Kind.GAP, Kind.SPLIT_UP, Kind.SHARE) else 2
            )
    return [Figure(link.of, link) for link in first]


def _counts_events(draft: Draft, figure: Figure, asking: list[Link]) -> bool:
    """ "How many stops" names the downtime column and yet counts its rows."""
    timed = bool(figure.measure and not figure.measure.counts_things)
    nouns = [noun for cue in asking if (noun := draft.after(cue, {Kind.VALUE})) and noun.kind is not Kind.COLUMN]
    sheets = any(noun.kind is Kind.CLASSIFIER and noun.hint == "record" for noun in nouns) and bool(
        figure.link and not figure.link.literal and figure.link.of.is_a("order", "batch")
    )
    of_events = sheets or (timed and draft.is_event(figure.link)) or any(map(draft.is_event, nouns))
    return of_events and not draft.free(Kind.UNIT)


def _occurrences(draft: Draft, named: list[Figure]) -> Figure:
    for figure in named:
        assert figure.measure
        if figure.measure.counts_things and not figure.measure.is_a(*OF_THINGS) and not draft.thresholds:
            return figure
    require(draft, named)
    return Figure(None)


def require(draft: Draft, figures: list[Figure]) -> None:
    """Figures that are named only as something that happened: "which machines had downtime"."""
    for figure in figures:
        if not figure.measure or not figure.link or not figure.measure.additive:
            raise Misfit
        low = figure.measure.column.low if figure.measure.column else 0
        complete = bool(figure.measure.column and figure.measure.column.filled == draft.view.table.rows)
        if not (complete and isinstance(low, float) and low > 0):
            draft.filters.append(Filter(p.Compare(figure.measure.row, ">", p.Constant(0)), figure.link, figure.measure))
        draft.cost += 0.1


def _without_flags(draft: Draft, named: list[Figure]) -> list[Figure]:
    """Beside another measure, a 0/1 column picks the rows."""
    flags = [figure for figure in named if figure.measure and figure.measure.is_flag]
    if flags and len(flags) < len(named):
        require(draft, flags)
        return [figure for figure in named if figure not in flags]
    return named


def _unnamed(draft: Draft, asking: list[Link], *, counting: bool) -> Figure:
    ranks = [link for link in draft.links if link.kind in (Kind.MOST, Kind.LEAST, Kind.MORE, Kind.FEWER)]
    hints = [cue.hint for cue in asking + ranks if cue.hint and cue.hint not in ("best", "worst")]
    units = draft.free(Kind.UNIT)
    only_counts = not (hints or units or draft.has(Kind.AVERAGE, Kind.SUM))
    if counting and (only_counts or draft.thresholds) and _counts_records(draft, asking):
        # A list has each of its things once, so counting one of them is seldom the question.
        draft.doubtful = any(draft.narrowed_to_one(a) and draft.view.is_unique(a) for a in draft.view.labels)
        draft.cost += draft.doubtful
        return Figure(None)
    if draft.tested and not hints:
        return Figure(draft.tested[0].of)
    if not hints and not units and any(_ranks_records(draft, cue) for cue in ranks):
        return Figure(None)
    if counting and not units and not hints:
        has_pieces = any(a.counts_things and is_quantity(a) for a in draft.view.own)
        if (not has_pieces or _counts_records(draft, asking)) and not draft.has(Kind.COUNTED_IN):
            return _records(draft)
        return Figure(unnamed_measure(draft, hints, units, things=True))
    events = [link for link in draft.links if link.kind in (Kind.TOPIC, Kind.LOOSE) and draft.said(link).endswith("s")]
    events = [
        link
        for link in events
        if draft.is_event(link)
        or (
            link.kind is Kind.TOPIC
            and link.literal
            and not any(a.counts_things for a in draft.view.own)
            and not with_broader(link.atoms) & {"duration", "goods", "usage", "energy", "downtime", "overtime", "money"}
        )
    ]
    measuring = (
        hints
        or units
        or draft.has(Kind.AVERAGE, Kind.AMOUNT, Kind.COUNTED_IN)
        or draft.atoms(Kind.LOOSE) & {"duration", "piece", "loss"}
    )
    if events and not measuring and draft.view.date:
        return Figure(None)
    summable = [a for a in draft.view.own if a.additive and not a.is_a("money")]
    if not hints and not units and not summable and draft.has(Kind.TOPIC) and not draft.has(Kind.AVERAGE, Kind.AMOUNT):
        return _records(draft)
    measure = unnamed_measure(draft, hints, units)
    unasked = not (asking or ranks or units or draft.has(Kind.SUM, Kind.AVERAGE, Kind.TREND, Kind.COUNTED_IN))
    draft.cost += 0.4 * (unasked and not measure.is_a(*draft.atoms(Kind.TOPIC), "duration"))
    return Figure(measure)


def _ranks_records(draft: Draft, cue: Link) -> bool:
    noun = draft.after(cue, ())
    if noun and noun.kind in (Kind.TOPIC, Kind.VALUE, Kind.LOOSE) and (draft.is_event(noun) or not draft.view.date):
        return True
    events = bool(noun and noun.kind is Kind.VALUE and draft.said(noun).endswith("s"))
    summable = [attribute for attribute in draft.view.own if attribute.additive]
    return (events and not any(attribute.counts_things for attribute in summable)) or (
        not summable and not draft.view.date
    )


def _counts_records(draft: Draft, asking: list[Link]) -> bool:
    """Whether "how many" is of rows, where it could also be of a quantity that they hold."""
    if draft.thresholds or draft.has(Kind.OVERDUE, Kind.DISTINCT):
        return True
    nouns = [draft.after(cue, {Kind.VALUE}) for cue in asking]
    if any(noun and noun.kind is Kind.CLASSIFIER and noun.hint in ("record", "type") for noun in nouns):
        return not any(link.kind is Kind.COLUMN and link.of.is_a("stock") for link in draft.links)
    if any(noun and ("record" in noun.atoms or draft.is_event(noun)) for noun in nouns):
        return True
    named_thing = any(link.kind is Kind.VALUE and link.of in draft.view.identity for link in draft.links)
    return (
        not draft.view.date
        and not (named_thing and any(a.is_a("stock", "quantity") for a in draft.view.own))
        and bool(draft.view.identity and draft.view.is_unique(draft.view.identity[0]))
    )


def _records(draft: Draft) -> Figure:
    """A count of rows must be a count of something that the question names."""
    told = any(link.kind is Kind.VALUE and not draft.view.is_place(link.of) for link in draft.links)
    draft.doubtful |= any(draft.narrowed_to_one(a) and draft.view.is_unique(a) for a in draft.view.labels)
    if not (told or draft.has(Kind.TOPIC) or draft.thresholds or not draft.view.date):
        raise Misfit("no_measure")
    nouns = [draft.after(link, {Kind.CLASSIFIER}) for link in draft.links if link.kind is Kind.COUNT_OF]
    of_goods = any(noun and noun.attribute and noun.of is draft.view.product for noun in nouns) and not any(
        map(draft.is_event, draft.links)
    )
    if (of_goods or draft.atoms(Kind.LOOSE) & {"piece", "goods", "usage"}) and draft.view.date:
        raise Misfit("no_measure")
    return Figure(None)


def read_share(draft: Draft, figures: list[Figure]) -> tuple[p.Output, Filter | None] | None:
    """A part's share of the whole, whose conditions are taken out of the filters."""
    cues = draft.take(Kind.SHARE, Kind.AS_SHARE, Kind.RATE)
    draft.use(*(draft.free(Kind.VERSUS) if cues and len(figures) == 2 else ()))
    if not cues or (figures and figures[0].measure and figures[0].measure.unit == "%" and len(figures) == 1):
        return None
    language, cue = draft.question.ctx.language, cues[0]
    if len(figures) == 2 and figures[0].measure and figures[1].measure and cue.kind is not Kind.RATE:
        part, whole = figures
        assert part.measure and whole.measure
        if not part.measure.additive or not whole.measure.additive:
            raise Misfit
        sizes = draft.view.sums([part.measure, whole.measure])
        if part.measure.is_a("target") or (sizes[0] > sizes[1] and not whole.measure.is_a("target")):
            part, whole = whole, part
        assert part.measure and whole.measure
        draft.doubtful |= part.measure.measured_in != whole.measure.measured_in and bool(
            part.measure.unit and whole.measure.unit
        )
        label = PHRASES.say("share", language, of=draft.label(part.measure))
        return p.Output(label, share_of(part.measure, whole.measure, draft.view.attributes), "%"), None
    parts = _parts(draft, cue)
    if (
        figures
        and figures[0].link
        and not figures[0].link.atoms - GENERIC - {a for a in figures[0].link.atoms if a[0] == "="}
    ):
        figures = (
            [Figure(None)] if any(link.hint == "record" for link in draft.links) else figures
        )  # 车数 counts trucks
    figure = figures[0] if figures else _shared_figure(draft, cue, parts[0])
    if len(figures) > 1 or (figure.measure and (not figure.measure.additive or figure.measure.is_a("target"))):
        raise Misfit
    draft.cost += 1.0 * is_column(draft.before(cue), Role.NUMBER) * (cue.kind is not Kind.AS_SHARE)
    whole_output = figure.over_rows(draft)
    draft.filters = [each for each in draft.filters if each not in parts]
    part_total = p.restricted(whole_output.of, tuple(each.condition for each in parts))
    label = PHRASES.say("share", language, of=whole_output.label)
    return p.Output(label, p.Arithmetic(part_total, "/", whole_output.of), "%"), parts[0]


def _parts(draft: Draft, cue: Link) -> list[Filter]:
    candidates = [each for each in draft.filters if not isinstance(each.condition, p.Within)]
    before = [each for each in candidates if each.link.start < cue.start]
    if cue.kind is Kind.RATE:
        outcome = before and before[-1].link is draft.before(cue, CLEAR | {Kind.TOPIC}) and before[-1].attribute
        if (
            not outcome
            or not draft.view.date
            or before[-1].link.partial
            or draft.view.is_place(outcome)
            or "defect" in draft.view.topics
        ):
            raise Misfit("no_measure")
        return before[-1:]
    if cue.kind is Kind.AS_SHARE:
        repeated = {link.values for link in draft.links if link.kind is Kind.VALUE and link.start > cue.start}
        candidates = [each for each in before if each.link.values not in repeated]
        if candidates and (repeated or is_kind(draft.after(cue, ()), Kind.ALL)):
            return candidates
    telling = [each for each in candidates if not (each.attribute and draft.view.is_place(each.attribute))]
    if not candidates:
        periods = [each for each in draft.filters if isinstance(each.condition, p.Within)]
        if len(periods) < 2:
            raise Misfit
        return [periods[0] if cue.kind is Kind.AS_SHARE else periods[-1]]
    return [max(telling or candidates, key=lambda each: each.link.start)]


def _shared_figure(draft: Draft, cue: Link, part: Filter) -> Figure:
    nouns = [link for link in draft.links if link.kind in (Kind.TOPIC, Kind.LOOSE)]
    records = any(draft.is_event(noun) or "record" in noun.atoms for noun in nouns)
    if (
        cue.kind is Kind.RATE
        or records
        or draft.per_record
        or not draft.view.date
        or not any(a.additive for a in draft.view.own)
    ):
        return Figure(None)
    measure = unnamed_measure(draft, [], draft.free(Kind.UNIT))
    draft.measures.append(measure)
    return Figure(measure)
