"""Makes the queries that one sequence of links allows. Every link must be used, or there is none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.planning import shapes
from local_tools.tables.planning.dates import read_periods
from local_tools.tables.planning.draft import Draft, Misfit, is_column, is_kind
from local_tools.tables.planning.form import check_form
from local_tools.tables.planning.kinds import kinds_query, leave_out_columns
from local_tools.tables.planning.measures import check_measures
from local_tools.tables.planning.ranking import is_ranking, ranking_shape, read_places, sorted_plan, take_sorting
from local_tools.tables.planning.safeguards import safeguard
from local_tools.tables.planning.sides import pool_alternatives, query_of
from local_tools.tables.planning.subjects import RANKING, read_subjects
from local_tools.tables.planning.thresholds import read_equalities, read_thresholds
from local_tools.tables.planning.values import read_values, read_yes_or_no
from local_tools.tables.query import plan as p

UNSAID_COST = 1.3
ANALYSES = (Kind.UNUSUAL, Kind.CONTROL, Kind.PARETO, Kind.ANALYSE)
# Words that need no part of a plan to answer to them.
HARMLESS = (
    *(Kind.TOPIC, Kind.LOOSE, Kind.CLASSIFIER, Kind.WHICH, Kind.SUM, Kind.AND, Kind.OR, Kind.ALL, Kind.ONLY),
    *(Kind.THAT, Kind.IT, Kind.AGAIN, Kind.DISTINCT, Kind.REST),
)
LENT = {Kind.LATEST: "previous", Kind.NEXT: "next", Kind.SHARE: "rate", Kind.AS_SHARE: "rate", Kind.OVERDUE: "next"}


@dataclass(frozen=True)
class Reading:
    """One way to take a whole question."""

    cost: float
    query: p.Query
    draft: Draft
    analysis: Kind | None = None

    @property
    def essence(self) -> object:
        """Readings that share this differ only in how the small words were taken, and are no rivals."""
        draft, plans = self.draft, self.query.plans
        conditions = frozenset(c for plan in plans for c in plan.where if isinstance(c, p.OneOf | p.Within))
        named = frozenset(s.of for s in draft.subjects if s.role != "bare" and s.link.kind is Kind.COLUMN)
        measures = frozenset(measure.row for measure in draft.measures)
        return tuple(plan.table for plan in plans), conditions, measures, named, tuple(draft.taken)


def lent_atoms(links: Sequence[Link]) -> frozenset[str]:
    """What shaping words add to a column's name: "when" says "date", and "4%" says "rate"."""
    atoms = {link.hint or "" for link in links} | {LENT.get(link.kind, "") for link in links}
    atoms |= {"rate" for link in links if link.number and link.number.percent}
    return frozenset(atoms | {"@" + unit.symbol for link in links for unit in link.units})


def naming_cost(view: View, attribute: Attribute, said: frozenset[str], lent: frozenset[str]) -> float | None:
    """The more of a name goes unsaid the more it costs, though less where the table's title says it."""
    if not attribute.needs <= said | lent:
        return None
    said |= lent | {attribute.reach[atom][0] for atom in lent if atom in attribute.reach}
    unsaid = attribute.unsaid(said)
    if unsaid is None:
        return None
    untitled = attribute.unsaid(said | view.titles - {"rate"}) if attribute.column else None
    return attribute.cost + UNSAID_COST * (0.4 * unsaid + 0.6 * (unsaid if untitled is None else untitled))


def compose(question: Question, view: View, links: Sequence[Link], cost: float) -> Iterator[Reading | Misfit]:
    scripts: list[Sequence[int]] = [()]
    while scripts:
        draft = Draft(question, view, links, scripts.pop(), cost)
        try:
            yield _read(draft)
        except Misfit as misfit:
            yield misfit
        scripts += draft.forks


def _read(draft: Draft) -> Reading:
    passed_over = draft.cost - sum(link.cost for link in draft.links)
    _weigh_columns(draft)
    analyses = [link.kind for link in draft.take(*ANALYSES)]
    leave_out_columns(draft)
    read_values(draft)
    read_periods(draft)
    read_thresholds(draft)
    _pass_over_counts(draft)
    places = read_places(draft) if draft.has(*RANKING, Kind.LATEST, Kind.EARLIEST, Kind.NEXT) else (1, 1)
    read_equalities(draft)
    read_yes_or_no(draft)
    sorting = take_sorting(draft)
    read_subjects(draft)
    _check_reference(draft)
    analysis = next((kind for kind in ANALYSES if kind in analyses), None)
    if kinds := next((s for s in draft.subjects if s.attribute and s.attribute.members), None):
        query = kinds_query(draft, kinds, places)
    elif analysis:
        query = query_of(draft, shapes.series_shape(draft, analysis))
    else:
        plan = _shape(draft, places)
        query = query_of(draft, safeguard(draft, sorted_plan(draft, plan, *sorting) if sorting else plan))
    check_measures(draft)
    check_form(draft, query)
    _check_all_used(draft)
    _weigh_table(draft)
    named = {link.of for link in draft.links if link.kind is Kind.COLUMN}
    guessed = any(measure not in named for measure in draft.measures) and not draft.has(Kind.TOPIC) and not kinds
    stretched = [
        link
        for link in draft.links
        if link.kind is Kind.COLUMN and link.cost > 0.5 and all(atom[0] != "=" for atom in link.atoms)
    ]
    stretched += [link for link in draft.links if link.partial and len(link.values) > 1] if stretched else []
    # A stand-in for one word is a fair reading; with a measure that no word names, or with another, it is a guess.
    draft.doubtful |= len(stretched) + guessed > 1 and bool(draft.view.date)
    draft.doubtful |= any(link.partial and not link.literal and 0.88 < link.cost < 1.1 for link in draft.links)
    draft.doubtful |= draft.cost - passed_over / 2 > 2.3 + 0.2 * len(draft.links)
    return Reading(draft.cost, query, draft, None if kinds else analysis)


def _weigh_columns(draft: Draft) -> None:
    """A column costs more the more of its name goes unsaid, wherever in the question its words stand."""
    lent = lent_atoms(draft.links)
    for attribute in dict.fromkeys(link.of for link in draft.free(Kind.COLUMN)):
        links = [link for link in draft.free(Kind.COLUMN) if link.of is attribute]
        own = frozenset().union(*(link.atoms for link in links))
        said, cost = own | lent, naming_cost(draft.view, attribute, own, lent)
        if cost is None or (own == {"rate"} and "rate" in attribute.needs):
            raise Misfit
        draft.cost += cost + 0.1 * all(atom[0] != "=" for atom in own)
        if "run" in draft.question.atoms and own == {"output"} and not draft.has(Kind.AMOUNT, Kind.COUNT_OF):
            draft.cost += 0.4  # "what was it running" asks for the product
        if (
            "rate" in own
            and attribute.measured_in
            and attribute.measured_in.dimension in ("count", "mass", "length", "area", "volume")
        ):
            draft.doubtful |= not any(
                link.literal and "=rate" in link.atoms for link in links
            )  # a rate is not a number of pieces
            draft.cost += 0.8
        if attribute.role is Role.TIME and not (
            own & {"start", "end", "duration", "date"} or "time" in lent or draft.has(Kind.CLOCK)
        ):
            raise Misfit
        if attribute.role is Role.DATE:
            if (
                is_kind(draft.after(links[-1]), Kind.MOST, Kind.LEAST, Kind.AMOUNT)
                and "duration" in draft.question.atoms
            ):
                raise Misfit
            draft.cost += 0.5 * (attribute is draft.view.date and "date" not in said)
        if attribute.role is not Role.NUMBER and all(link.atoms <= draft.view.titles for link in links):
            # In a downtime log, "downtime" is seldom short for "Downtime Reason".
            draft.cost += 2 * min(
                name.unsaid(frozenset().union(*(link.atoms for link in links))) for name in attribute.names
            )
        if _lacks_its_measure(draft, attribute, said):
            draft.doubtful = True
        if "rate" in attribute.needs and len(links) > 1 and not any("rate" in link.atoms for link in links):
            raise Misfit  # named twice, it is the part and the whole of a share
    for cue in draft.free(Kind.COUNT_OF):
        if (
            cue.start
            and not draft.has(Kind.EACH, Kind.BY, Kind.TREND)
            and "code" in {a for w in draft.question.lattice.words[cue.start] if w.end == cue.end for a in w.atoms}
        ):
            draft.cost += 1.2  # "ticket numbers" are more often wanted than counted
    values = {
        link.span
        for link in draft.question.links(draft.view)
        if link.kind is Kind.VALUE and link.literal and link.is_whole_name
    }
    draft.cost += sum(0.7 for cue in draft.free(*RANKING) if cue.span in values)
    headers = {
        (link.start, link.end) for link in draft.question.links(draft.view) if link.kind is Kind.COLUMN and link.literal
    }
    limits = {
        link.span
        for link in draft.question.links(draft.view)
        if link.kind is Kind.COLUMN and link.atoms & {"minimum", "maximum"} and link.of.column
    }
    draft.cost += sum(
        0.3 * (cue.span in headers) + 0.45 * (cue.span in limits) for cue in draft.free(Kind.MOST, Kind.LEAST)
    )
    draft.cost += sum(
        0.5
        for link in draft.free(Kind.LOOSE)
        if (link.start, link.end) in headers and link.atoms & {"code", "name", "product", "type", "loss", "cost"}
    )
    # In 用了多少张板 the boards are a figure of their own, where a column has them.
    figures = {link.span for link in draft.question.links(draft.view) if is_column(link, Role.NUMBER)}
    draft.cost += sum(0.6 for link in draft.free(Kind.COUNTED_IN) if link.span in figures)
    draft.cost += sum(link.of.cost for link in draft.free(Kind.VALUE))


def _lacks_its_measure(draft: Draft, attribute: Attribute, said: frozenset[str]) -> bool:
    """ "Oil" alone does not ask for the oil's temperature."""
    measured = attribute.concepts & {"temperature", "pressure", "speed", "weight"}
    measured |= attribute.concepts & {"loss"} if attribute.is_a("goods", "material") else set()
    told = draft.has(Kind.UNIT) or said & measured or "reading" in draft.atoms(Kind.LOOSE, Kind.TOPIC)
    return bool(measured) and not told and all(name.unsaid(said) > 0.3 for name in attribute.names)


def _pass_over_counts(draft: Draft) -> None:
    """ "Both shifts", "the two ovens": a number that only says how many of them there are."""
    for number in draft.free(Kind.NUMBER):
        noun = draft.after(number, {Kind.CLASSIFIER})
        if noun and noun.attribute and noun.attribute.column and noun.of.role is Role.LABEL and number.figure.spelled:
            every = noun.kind is Kind.COLUMN and number.figure.value == noun.attribute.column.distinct
            counted = is_kind(draft.after(number, ()), Kind.CLASSIFIER) or draft.said(noun).endswith("s")
            if (
                not number.figure.ordinal
                and counted
                and (every or noun.kind is Kind.VALUE)
                and not is_kind(draft.before(number, ()), Kind.WHICH, *RANKING)
            ):
                draft.use(number)
        elif (
            is_kind(noun, Kind.TOPIC)
            and number.figure.spelled
            and is_kind(draft.after(number, ()), Kind.CLASSIFIER)
            and not draft.has(*RANKING, Kind.LATEST)
        ):
            if any(
                a.column and a.column.distinct == number.figure.value and draft.view.is_place(a)
                for a in draft.view.labels
            ):
                draft.use(number)
        elif is_kind(draft.before(number, ()), Kind.ALL) and not noun:
            draft.use(number)
        elif number.figure.value == 1 and number.figure.spelled and draft.has(Kind.AVERAGE, Kind.NONE):
            draft.use(number)
            draft.cost += 0.4


def _check_reference(draft: Draft) -> None:
    """ "It" and "that one" need something to refer to."""
    opening = draft.links[0].kind in (Kind.AND, Kind.ONLY) or draft.has(Kind.AGAIN) if draft.links else True
    opening = opening or (draft.links[0].kind is Kind.THAT and draft.said(draft.links[0]).isascii())  # "same for"
    if opening and not draft.has(Kind.COLUMN, Kind.TOPIC, Kind.AMOUNT, Kind.COUNT_OF, Kind.WHICH, Kind.LOOSE):
        raise Misfit("no_measure")
    for that in () if draft.has(*RANKING, Kind.LATEST) else draft.free(Kind.THAT):
        noun = draft.after(that, {Kind.CLASSIFIER})
        if (
            noun
            and noun.kind is Kind.VALUE
            and not that.hint
            and that is draft.links[0]
            and (draft.said(that).isascii() or noun is not draft.after(that, ()))
            and _names_several_machines(draft, noun)
        ):
            raise Misfit("dangling", that)
    for value in (link for link in draft.links if link.kind is Kind.VALUE and link.partial and len(link.values) > 1):
        if _is_one_of_several(draft, value):
            raise Misfit("which_one", value, value.of)
    for which in (link for link in draft.links if link.kind is Kind.WHICH and signals(draft.said(link), Kind.PICK)):
        counted, noun = draft.after(which, ()), draft.after(which, {Kind.CLASSIFIER})
        if counted and noun and counted.kind is Kind.CLASSIFIER and noun.start == counted.end:
            draft.cost += 1.0 * is_column(noun, Role.NUMBER)  # after 哪条 comes a thing
    anything = draft.has(Kind.VALUE, *RANKING, Kind.LATEST) or draft.thresholds
    for link in () if anything else draft.free(Kind.IT, Kind.THAT):
        following = draft.after(link, ())
        stands_alone = not following or (link.hint == "piece" and following.start > link.end)  # "how many of those"
        if (
            link.kind is Kind.IT
            or (stands_alone and draft.said(link).isascii())
            or (
                following
                and (following.hint in ("machine", "record") or "machine" in following.atoms)
                and not link.hint
            )
        ):
            raise Misfit("dangling", link)


def _is_one_of_several(draft: Draft, value: Link) -> bool:
    """Whether "the mixer" is asked about, in a plant that has three."""
    narrowed = [e.condition for e in draft.filters if e.link is value and isinstance(e.condition, p.OneOf)]
    if (
        not narrowed
        or len(narrowed[0].values) < 2
        or narrowed[0].negated
        or any(s.link is value for s in draft.subjects)
    ):
        return False
    pieces, thing = draft.question.lattice.pieces, value.of.is_a("machine", "line") or not draft.view.date
    others = sum(link.kind is Kind.VALUE for link in draft.links) > 1
    singular = (
        value.start > 0 and signals(pieces[value.start - 1], Kind.THE) and not pieces[value.end - 1].endswith("s")
    )
    pointed = [draft.after(that, {Kind.ONE, Kind.NUMBER}) for that in draft.free(Kind.THAT) if not that.hint]
    singular = singular or any(noun and noun.kind is Kind.CLASSIFIER and noun.hint == "machine" for noun in pointed)
    return thing and singular and not others and not draft.has(Kind.ALL, Kind.SUM, Kind.LATEST, *RANKING)


def _names_several_machines(draft: Draft, value: Link) -> bool:
    cell = value.of.row
    if len(value.values) > 1 or not isinstance(cell, p.Field) or not value.of.is_a("type", "name") or not value.values:
        return len(value.values) > 1
    master = draft.view.plant.views[cell.table]
    counted = p.Plan(cell.table, (p.OneOf(cell, value.values),), outputs=(p.Output("", p.Aggregate("count")),))
    return not master.date and draft.view.plant.fetch(counted, 1) != [(1,)]


def _shape(draft: Draft, places: tuple[int, int]) -> p.Plan:
    ranking = is_ranking(draft) or (places != (1, 1) and draft.has(*RANKING))
    for group in draft.alternatives:
        between = {link.kind for link in draft.between(group[0].link, group[-1].link)}
        if between.intersection(RANKING) and not between & {Kind.AND, Kind.VERSUS}:
            raise Misfit  # one period is the ranking's, and the other is asked of what it picks
    pool_alternatives(draft, always=ranking or draft.has(Kind.NONE))
    if draft.free(Kind.NONE):
        return shapes.none_shape(draft)
    if ranking:
        return ranking_shape(draft, places)
    if _wants_latest(draft):
        return shapes.latest_shape(draft, places)
    if counted := next((subject for subject in draft.subjects if subject.role == "counted"), None):
        return shapes.count_shape(draft, counted)
    return shapes.figure_shape(draft)


def _wants_latest(draft: Draft) -> bool:
    dates = [s.attribute for s in draft.subjects if s.attribute and s.attribute.role is Role.DATE]
    in_period = any(p.walk((draft.where, tuple(e.condition for g in draft.alternatives for e in g)), p.Within))
    if draft.free(Kind.LATEST, Kind.EARLIEST) or (draft.free(Kind.NEXT) and not in_period):
        return True
    if dates and in_period:
        # The date was named to say which one the period is of.
        others = [s for s in draft.subjects if s.attribute not in dates or s.role == "asked"]
        draft.subjects = others
    draft.take(Kind.NEXT)
    if dates and not in_period and dates[0].is_a("previous", "next") and not draft.has(Kind.OVERDUE):
        return not draft.has(Kind.EACH, Kind.BY, Kind.SPLIT_UP, Kind.COUNT_OF)
    readings = [link.of for link in draft.columns(Role.NUMBER) if not link.of.total and not link.of.joined]
    summed_up = draft.has(Kind.AVERAGE, Kind.MOST, Kind.LEAST, Kind.SUM, Kind.TIMES) or draft.thresholds
    one_record = any(each.attribute and draft.view.is_unique(each.attribute) for each in draft.filters)
    timely = any(subject.is_time for subject in draft.subjects)
    if not (draft.view.date and readings) or in_period or summed_up or one_record or timely:
        return False
    return draft.has(Kind.NOW) or (
        draft.has(Kind.VALUE) and not draft.subjects and draft.pick([(True, 0.0), (False, 0.1)])
    )


def _check_all_used(draft: Draft) -> None:
    draft.take(*HARMLESS)
    if (
        not draft.view.date
        or any(p.walk(draft.where, p.Within))
        or any(m.column and m.column.level for m in draft.measures)
    ):
        draft.take(Kind.NOW)
    if draft.has(Kind.CLOCK):
        draft.take(Kind.SINGLE)
    if draft.has(Kind.AVERAGE, *RANKING) or draft.thresholds or not draft.view.date:
        draft.take(Kind.SINGLE)
        draft.use(*(cue for cue in draft.free(Kind.EACH, Kind.ONE) if not cue.hint and _is_per_record(draft, cue)))
    if draft.has(*RANKING):
        draft.use(*(cue for cue in draft.free(Kind.BY) if not is_column(draft.after(cue), Role.LABEL)))
    draft.use(
        *(cue for cue in draft.free(Kind.BY) if is_kind(draft.after(cue), Kind.VALUE) and draft.said(cue).isascii())
    )
    if draft.has(Kind.SHARE, Kind.AS_SHARE, Kind.RATE):
        # "By weight" says what the share is of.
        draft.use(
            *(
                cue
                for cue in draft.free(Kind.BY)
                if is_kind(after := draft.after(cue), Kind.UNIT) or is_column(after, Role.NUMBER)
            )
        )
    if draft.has(Kind.AVERAGE):
        draft.take(Kind.TIMES)
    draft.use(*(link for link in draft.free(Kind.UNIT) if all(unit.dimension == "count" for unit in link.units)))
    figures = [m for t in draft.thresholds for m in (t.measure, t.bound) if isinstance(m, Attribute)] + draft.measures
    figures += [link.of for link in draft.links if is_column(link, Role.NUMBER)]
    # A unit that only repeats a column's own asks for nothing.
    draft.use(*(link for link in draft.free(Kind.UNIT) if any(figure.measured_in in link.units for figure in figures)))
    for link in draft.links:
        if link not in draft.used:
            raise Misfit("wrong_unit" if link.kind is Kind.UNIT else "", link)


def _is_per_record(draft: Draft, cue: Link) -> bool:
    """ "Per stop" is what an average of rows already is, and "each" what a price is."""
    following = draft.after(cue, ())
    if following and following.hint == "record":
        return True
    noun = draft.after(cue, {Kind.CLASSIFIER})
    if noun is None or not draft.view.date:
        return not is_column(noun, Role.NUMBER) or not draft.view.date
    return (
        noun.kind is Kind.TIMES
        or draft.is_event(noun)
        or (noun.kind is Kind.VALUE and not draft.view.is_place(noun.of))
    )


def _weigh_table(draft: Draft) -> None:
    """A log that the question does not speak of is a poor place to ask about the things that it mentions."""
    view = draft.view
    named = [link.of for link in draft.links if link.attribute]
    own = [a for a in named if not a.joined and not view.master_of(a)]
    topics = draft.atoms(Kind.TOPIC).difference(
        *(a.names[0].atoms for a in view.labels), *(view.plant.views[m].titles for m in view.joins)
    )
    spoken_of = (
        own
        or topics
        or any(t.measure and not t.measure.joined for t in draft.thresholds)
        or (draft.measures and not all(m.joined for m in draft.measures))
    )
    if not spoken_of and (view.joins or not named):
        draft.cost += 0.7 if draft.has(Kind.PERIOD, Kind.OVERDUE, Kind.NEXT) else 1.5
    elif view.date and not draft.measures and not topics and not draft.has(Kind.PERIOD, Kind.LATEST):
        draft.cost += 0.5
    # "Yield" alone is the plant's own, and not its suppliers'.
    draft.cost += 0.5 * view.table.summary + 0.6 * ("incoming" in view.titles and not draft.has(Kind.TOPIC, Kind.VALUE))
