"""Reads which figures a question asks for: a measure that it names, one that it implies, or a count."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from local_tools.language.normalise import LANGUAGES
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.planning import counting
from local_tools.tables.planning.draft import ASKING_HOW_MUCH, RANKING, SHARING, Draft, Filter, Misfit, is_kind
from local_tools.tables.planning.measures import in_asked_unit, is_quantity, unnamed_measure
from local_tools.tables.query import plan as p

FUNCTIONS: dict[Kind, p.Function] = {Kind.AVERAGE: "avg", Kind.MOST: "max", Kind.LEAST: "min"}
# Counts that are of things made or held, so that "how many times" is not their sum.
OF_THINGS = ("defect", "output", "good", "input", "stock", "piece", "inspection")
PLAINLY_RECORDS = 0.5  # the cost of "records" or "rows", where "loads" costs more
JOINING = (Kind.AND, Kind.VERSUS, Kind.THAN, Kind.AS_SHARE, Kind.SHARE, Kind.MOST, Kind.LEAST, Kind.CHANGE, Kind.SORT)
# A verb of one of these says only that there is a record: "how many cases did we ship".
DOINGS = frozenset({"output", "input", "incoming", "inspection", "usage", "shipment", "process", "complete"})


@dataclass(frozen=True)
class Figure:
    """A measure, or a count of records if there is none."""

    measure: Attribute | None
    link: Link | None = None
    counted: p.Expression | None = None
    label: str = ""

    @property
    def is_amount(self) -> bool:
        return bool(self.measure and self.measure.additive)

    @property
    def is_percentage(self) -> bool:
        return bool(self.measure and self.measure.unit == "%")

    def over_rows(self, draft: Draft, function: p.Function | None = None) -> p.Output:
        measure = self.measure
        if not measure:
            counted = self.label or counting.name_of_records(draft)
            label = draft.say("distinct", of=counted) if counted else draft.say("count")
            return p.Output(label, self.counted or p.Aggregate("count"))
        if measure.total and (function is None or (function == "avg" and not measure.additive)):
            return in_asked_unit(draft, p.Output(draft.label(measure), measure.total, measure.unit), measure)
        if measure.joined and draft.view.date and not draft.has(*RANKING) and not self._is_of_one_thing(draft):
            draft.doubt("list_figure_over_log")
        label = draft.say(function or "avg", of=draft.label(measure))
        return in_asked_unit(draft, p.Output(label, p.Aggregate(function or "avg", measure.row), measure.unit), measure)

    def _is_of_one_thing(self, draft: Draft) -> bool:
        """A master list's figure repeats on each record, so its average there is weighted by chance."""
        key = self.measure and draft.view.key_to(self.measure)
        named = (each.attribute for each in draft.filters if each.attribute and len(each.link.values) < 2)
        return any(a is key or draft.view.is_unique(a) or key in draft.view.other_names(a) for a in named)

    def on_row(self, draft: Draft) -> p.Output:
        if not self.measure:
            raise Misfit
        return in_asked_unit(draft, draft.shown(self.measure), self.measure)


def read_figures(draft: Draft, *, wanted: bool) -> list[Figure]:
    """The figures named or implied. With `wanted`, there must be one even if no word asks for it."""
    of_records = counting.asks_for_records(draft) and all(subject.role != "counted" for subject in draft.subjects)
    asking, times = draft.take(*ASKING_HOW_MUCH), _take_times(draft)
    named = _named_measures(draft)
    if times:
        _check_times_are_not_asked_of_the_pick(draft, times, named)
    implied = wanted or draft.free(Kind.AVERAGE, Kind.UNIT) or (draft.has(Kind.SUM) and not draft.subjects)
    if times and (not draft.has(Kind.AVERAGE) or (not named and any(s.is_time for s in draft.subjects))):
        figures = [_occurrences(draft, named)]
    elif of_records:
        require(draft, named)
        figures = [_records(draft)]
    elif _is_asked_in_money(draft, named):
        require(draft, named)
        draft.charge("figure_by_its_unit", 0.4)
        figures = [Figure(unnamed_measure(draft, ["money"], draft.free(Kind.UNIT)))]
    elif named:
        figures = _without_flags(draft, named)
    else:
        figures = [_unnamed(draft, asking)] if asking or implied else []
    draft.measures += [figure.measure for figure in figures if figure.measure]
    return figures


def _is_asked_in_money(draft: Draft, named: list[Figure]) -> bool:
    """ "Scrap dollars" names the count of scrap, and asks for its cost."""
    priced = any(unit.dimension == "money" for link in draft.free(Kind.UNIT) for unit in link.units)
    counts = len(named) == 1 and bool(named[0].measure and named[0].measure.counts_things)
    return counts and (priced or any(link.hint == "money" for link in draft.every(Kind.AMOUNT)))


def _take_times(draft: Draft) -> list[Link]:
    return draft.take(Kind.TIMES) or [link for link in draft.every(*RANKING) if link.hint == "times"]


def _check_times_are_not_asked_of_the_pick(draft: Draft, times: list[Link], named: list[Figure]) -> None:
    for rank in draft.every(Kind.MOST, Kind.LEAST):
        beside = (draft.before(rank), draft.after(rank))
        if rank not in times and not any(link in times for link in beside) and any(f.link in beside for f in named):
            raise Misfit  # the ranking is by the measure, and the count is asked of what it picks


def _named_measures(draft: Draft) -> list[Figure]:
    links = draft.columns(Role.NUMBER)
    draft.use(*links)
    links = list({link.of: link for link in reversed(links)}.values())[::-1]
    links = [link for link in links if not any(_only_describes(draft, link, other) for other in links)]
    verbs = [link for link in links if _is_verb(draft, link)]
    if len(links) == 2 and len(verbs) == 1 and not _are_joined(draft, *links):
        draft.charge("verb_passed_over", 0.45)
        links.remove(verbs[0])
    if _are_added(draft, links):
        return [Figure(_sum_of(draft, [link.of for link in links]), links[0])]
    for one, other in pairwise(links):
        if draft.paused_between(one, other):
            draft.charge("measures_across_a_pause", 0.5)
        elif not _are_joined(draft, one, other):
            excused = one.of.is_flag or other.of.is_flag or draft.has(Kind.GAP, Kind.SPLIT_UP, Kind.SHARE)
            draft.charge("measures_unjoined", 0.3 if excused else 2)
    return [Figure(link.of, link) for link in links]


def _are_added(draft: Draft, links: list[Link]) -> bool:
    """ "Opens plus shorts", 划伤、磕碰一共: but "total output and scrap" is two totals."""
    alike = len({link.of.unit for link in links}) == 1 and all(link.of.additive and link.of.column for link in links)
    if len(links) < 2 or not alike or draft.has(Kind.SPLIT_UP, Kind.VERSUS, Kind.THAN, Kind.GAP, *SHARING):
        return False
    apart = len({link.of.is_a("defect", "loss") for link in links}) > 1 or any(link.of.is_a("target") for link in links)
    one_name = any(one.end == other.start and not draft.paused_between(one, other) for one, other in pairwise(links))
    return not apart and not one_name and any(cue.start > links[0].start for cue in draft.every(Kind.SUM))


def _sum_of(draft: Draft, parts: list[Attribute]) -> Attribute:
    row = p.Added(tuple(part.row for part in parts))
    labels = {language: " + ".join(part.label(language) for part in parts) for language in LANGUAGES}
    draft.charge("measures_added", 0.1)
    return replace(parts[0], row=row, total=p.Aggregate("sum", row), column=None, labels=labels)


def _are_joined(draft: Draft, one: Link, other: Link) -> bool:
    return any(link.kind in JOINING for link in draft.between(one, other))


def _is_verb(draft: Draft, link: Link) -> bool:
    said = draft.said(link)
    form = said.split()[0].endswith(("ed", "ing")) or not link.literal if said.isascii() else len(said.strip("了")) == 1
    return form and link.of.additive and link.of.is_a(*DOINGS) and not link.of.is_a("defect", "good", "target")


def _only_describes(draft: Draft, link: Link, other: Link) -> bool:
    """Whether a figure is named only as what another is worked out from: "the inspection pass rate"."""
    part, whole = link.of, other.of
    if link is other or is_kind(draft.after(link, ()), *RANKING) or is_kind(draft.before(link, ()), *RANKING):
        return False
    if whole.is_a("restock") and not part.is_a("restock"):
        return part.is_a("minimum", "stock")
    if whole.is_a("money") and whole.needs:
        return part.is_a("price")
    if whole.unit != "%" or not whole.total or part.unit == "%":
        return False
    if whole.is_a("attainment"):
        return part.additive
    if part.row not in list(p.walk(whole.total, p.Field)) or draft.has(Kind.AND):
        return False
    if link.end == other.start and part.is_a("defect") and len({*p.walk(whole.total, p.Field)}) > 2:
        draft.charge("kind_before_the_whole_rate", 1.0)  # the crack reject rate is not the rate of all rejects
    return True


def _occurrences(draft: Draft, named: list[Figure]) -> Figure:
    for figure in named:
        assert figure.measure
        if figure.measure.counts_things and not figure.measure.is_a(*OF_THINGS) and not draft.thresholds:
            return figure
    require(draft, named)
    if not draft.view.date:
        draft.charge("times_in_a_list", 0.8)
    return Figure(None)


def require(draft: Draft, figures: list[Figure]) -> None:
    """Figures that are named only as something that happened: "which machines had downtime"."""
    for figure in figures:
        if not figure.measure or not figure.link or not figure.is_amount:
            raise Misfit
        column = figure.measure.column
        always = column and column.filled == draft.view.table.rows and isinstance(column.low, float) and column.low > 0
        if not always:
            draft.filters.append(Filter(p.Compare(figure.measure.row, ">", p.Constant(0)), figure.link, figure.measure))
        draft.charge("figure_as_event", 0.1)


def _without_flags(draft: Draft, named: list[Figure]) -> list[Figure]:
    """Beside another measure, a 0/1 column picks the rows."""
    flags = [figure for figure in named if figure.measure and figure.measure.is_flag]
    if flags and len(flags) < len(named):
        require(draft, flags)
        return [figure for figure in named if figure not in flags]
    return named


def _unnamed(draft: Draft, asking: list[Link]) -> Figure:
    ranks, units = draft.every(Kind.MOST, Kind.LEAST, Kind.MORE, Kind.FEWER), draft.free(Kind.UNIT)
    hints = [cue.hint for cue in asking + ranks if cue.hint and cue.hint not in ("best", "worst")]
    how_many = any(cue.kind is Kind.COUNT_OF or is_kind(draft.after(cue, ()), Kind.CLASSIFIER) for cue in asking)
    plain = not hints and not units
    only_counts = plain and not draft.has(Kind.AVERAGE, Kind.SUM)
    if how_many and (only_counts or draft.thresholds) and counting.may_count_records(draft, asking):
        _doubt_count_of_one(draft)
        return Figure(None)
    if draft.tested and not hints:
        return Figure(draft.tested[0].of)
    if plain and any(counting.ranks_by_records(draft, cue) for cue in ranks):
        return Figure(None)
    if plain and how_many:
        has_pieces = any(a.counts_things and is_quantity(a) for a in draft.view.own)
        if (not has_pieces or counting.may_count_records(draft, asking)) and not draft.has(Kind.COUNTED_IN):
            return _records(draft)
        return Figure(unnamed_measure(draft, hints, units, things=True))
    if plain and not draft.has(Kind.AVERAGE, Kind.AMOUNT):
        measuring = draft.has(Kind.COUNTED_IN) or draft.atoms(Kind.LOOSE) & {"duration", "piece", "loss"}
        if draft.view.date and not measuring and any(_are_records(draft, link) for link in draft.links):
            return Figure(None)
        figures = [a for a in draft.view.own if a.role is Role.NUMBER and not a.is_a("money")]
        if draft.has(Kind.TOPIC) and not any(a.additive or _is_its_reading(draft, a, figures) for a in figures):
            return _records(draft)
    measure = unnamed_measure(draft, hints, units)
    asked = asking or ranks or units or draft.has(Kind.SUM, Kind.AVERAGE, Kind.TREND, Kind.COUNTED_IN)
    if not asked and not measure.is_a(*draft.atoms(Kind.TOPIC), "duration"):
        draft.charge("figure_unasked", 0.4)
        if not draft.has(Kind.TOPIC, Kind.LOOSE) and all(draft.view.is_place(v.of) for v in draft.every(Kind.VALUE)):
            draft.doubt("figure_unasked")  # "line 1 against line 2" does not say in what
    return Figure(measure)


def _is_its_reading(draft: Draft, figure: Attribute, figures: list[Attribute]) -> bool:
    """A log of humidity with one column of figures is not asked how many rows it has."""
    return figure.is_a(*draft.atoms(Kind.TOPIC)) or (len(figures) == 1 and not counting.mentions_records(draft))


def _are_records(draft: Draft, link: Link) -> bool:
    return link.kind in (Kind.TOPIC, Kind.LOOSE) and draft.is_plural(link) and counting.is_record_noun(draft, link)


def _doubt_count_of_one(draft: Draft) -> None:
    """A list has each of its things once, so counting one of them is seldom the question."""
    if any(draft.narrowed_to_one(label) and draft.view.is_unique(label) for label in draft.view.labels):
        draft.charge("counts_one_thing", 1.0)
        draft.doubt("counts_one_thing")


def _records(draft: Draft) -> Figure:
    """A count of rows must be a count of something that the question names."""
    view = draft.view
    _doubt_count_of_one(draft)
    if not view.date or (counting.mentions_records(draft) and draft.has(Kind.TOPIC, Kind.COLUMN, Kind.VALUE)):
        return Figure(None)
    told = any(not view.is_place(link.of) for link in draft.every(Kind.VALUE))
    told = told or any("record" in link.atoms and link.cost < PLAINLY_RECORDS for link in draft.every(Kind.LOOSE))
    if not (told or draft.has(Kind.TOPIC) or draft.thresholds or draft.every(Kind.COLUMN)):
        raise Misfit("no_measure")
    nouns = [draft.after(link, {Kind.CLASSIFIER}) for link in draft.every(Kind.COUNT_OF)]
    of_goods = any(noun and noun.attribute and noun.of is view.product for noun in nouns)
    if (of_goods or draft.atoms(Kind.LOOSE) & {"piece", "goods", "usage"}) and not any(
        map(draft.is_event, draft.links)
    ):
        raise Misfit("no_measure")
    return Figure(None)
