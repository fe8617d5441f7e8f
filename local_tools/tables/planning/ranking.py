"""Reads rankings: which had the most, the top three, the worst, the oldest."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import BETTER_HIGH, BETTER_LOW
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.planning.draft import CLEAR, Draft, Misfit, Subject, is_column, is_kind
from local_tools.tables.planning.figures import Figure, read_figures, read_share
from local_tools.tables.planning.measures import fits_hint
from local_tools.tables.planning.shapes import absorbs, identity, keys_of, one_shift, plan_of, whole_record
from local_tools.tables.planning.subjects import RANKING, counts_goods
from local_tools.tables.query import plan as p

MOST_PLACES = 100


def read_places(draft: Draft) -> tuple[int, int]:
    """The ranks that are wanted: "top three" is 1 to 3, and "second highest" 2 to 2."""
    for number in draft.free(Kind.NUMBER):
        value, before, after = number.figure.value, draft.before(number, ()), draft.after(number, ())
        led = is_kind(before, *RANKING, Kind.WHICH, Kind.LATEST, Kind.EARLIEST, Kind.NEXT, Kind.THAT, Kind.SORT)
        leads = is_kind(after, *RANKING, Kind.CLASSIFIER, Kind.LATEST, Kind.MORE, Kind.FEWER) or (
            after is not None
            and is_column(after, Role.LABEL)
            and draft.said(number).isascii()
            and draft.said(after).endswith("s")
            and not is_column(before, Role.LABEL)
            and not number.figure.ordinal
        )
        if (
            value.is_integer()
            and 1 <= value <= MOST_PLACES
            and (led or leads)
            and not number.figure.percent
            and not _is_numbering(draft, number)
        ):
            draft.use(number)
            return int(value) if number.figure.ordinal else 1, int(value)
    return 1, 1


def _is_numbering(draft: Draft, number: Link) -> bool:
    lattice = draft.question.lattice
    return any(
        word.atoms == ("code",) and not lattice.pieces[word.start].isascii() for word in lattice.words[number.end]
    )


def is_ranking(draft: Draft) -> bool:
    """Whether a superlative asks which one, and not only for the extreme figure."""
    cues = draft.free(*RANKING)
    if not cues:
        return False
    if any(cue.kind in (Kind.BEST, Kind.WORST) or cue.hint in ("age", "times") for cue in cues) or (
        draft.has(Kind.NUMBER) and not draft.thresholds and not draft.filters
    ):
        return True
    if any(subject.role in ("asked", "bare") for subject in draft.subjects):
        return True
    if (len(cues) > 1 and draft.has(Kind.AND)) or (draft.has(Kind.AVERAGE) and draft.has(Kind.AND)):
        return False
    if len({link.of for link in draft.columns(Role.NUMBER)}) > 1:
        return True
    direct = is_kind(draft.before(cues[0], ()), Kind.WHICH) and is_column(draft.after(cues[0], ()), Role.NUMBER)
    return not draft.view.date and not direct and not draft.has(Kind.AMOUNT) and draft.has(Kind.WHICH, Kind.TOPIC)


def ranking_shape(draft: Draft, places: tuple[int, int]) -> p.Plan:
    cues = draft.take(*RANKING)
    cue = next((cue for cue in cues if cue.hint), cues[-1])
    if {Kind.MOST, Kind.LEAST} <= {each.kind for each in cues} and not draft.has(Kind.NUMBER):
        raise Misfit
    if cue.hint == "age":
        return _by_age(draft, cue, places)
    counted = _counted_subject(draft, cue)
    figures = [counted] if counted else read_figures(draft, wanted=True)
    ranked = _nearest(cue, figures)
    slow = cue.hint == "speed" and bool(ranked.measure and ranked.measure.is_a("duration"))
    if cue.hint not in (None, "times") and not slow and not (ranked.measure and fits_hint(ranked.measure, cue.hint)):
        raise Misfit
    if read_share(draft, figures):
        raise Misfit
    descending = wants_high(draft, cue.kind, ranked.measure) != slow
    subjects = [s for s in draft.subjects if s.role != "bare"]
    subjects += [
        s
        for s in draft.subjects
        if s.role == "bare" and not (any(_stand_together(draft, o, s) for o in subjects) and absorbs(draft, s))
    ]
    within = tuple(subject.of for subject in subjects if subject.role in ("each", "by"))
    if len(within) == len(subjects) and within:
        within = ()
    if _ranks_rows(draft, cue, ranked, subjects):
        shown = keys_of(draft, subjects) + [figure.on_row(draft) for figure in figures]
        noun = next((draft.after(link, {Kind.CLASSIFIER}) for link in draft.links if link.kind is Kind.WHICH), None)
        vague = noun and (is_column(noun, Role.NUMBER) or (noun.kind is Kind.LOOSE and "record" not in noun.atoms))
        if not subjects and vague and draft.view.date:
            raise Misfit  # "which product" is not answered with a record
        nouns = [link for link in draft.links if link.kind is Kind.TOPIC and not link.atoms & {"fault", "defect"}]
        one_record = draft.has(Kind.SINGLE) or any(map(draft.is_event, draft.links)) or bool(nouns)
        draft.doubtful |= bool(
            draft.view.date and not subjects and not one_record and ranked.measure and ranked.measure.additive
        )
        draft.cost += 0.5 * bool(draft.view.date and not subjects and not draft.has(Kind.SINGLE))
        context = identity(draft) if not draft.view.date else [] if subjects else whole_record(draft)
        outputs = list({output.of: output for output in context + shown}.values())
        order = ranked.on_row(draft).of
        return replace(
            plan_of(draft, [], outputs, on_rows=True),
            order=(p.Order(order, descending),),
            places=places,
            ranked_within=within,
        )
    if not subjects:
        raise Misfit
    _check_one_thing(draft, [subject for subject in subjects if subject.of not in within])
    function = _function(draft, ranked, descending)
    outputs = [figure.over_rows(draft, function) for figure in sorted(figures, key=lambda figure: figure is ranked)]
    keys = keys_of(draft, subjects)
    if any(subject.role == "one" and subject.is_shift for subject in subjects):
        keys = list({key.of: key for key in keys + one_shift(draft, next(s for s in subjects if s.is_shift))}.values())
    plan = plan_of(draft, keys, outputs)
    return replace(plan, order=(p.Order(outputs[-1].of, descending),), places=places, ranked_within=within)


def _stand_together(draft: Draft, asked: Subject, bare: Subject) -> bool:
    """Whether a noun only goes with what is asked ("which maker's machines"), and is not what is ranked."""
    measured = is_column(draft.after(bare.link, ()), Role.NUMBER) or is_kind(draft.after(bare.link, ()), Kind.TOPIC)
    adjacent = 0 <= bare.link.start - asked.link.end <= 1
    filtered = any(each.attribute is bare.attribute for each in draft.filters)
    whole = (
        is_kind(draft.before(bare.link, {Kind.CLASSIFIER}), Kind.NUMBER, Kind.ALL)
        or bare.attribute is draft.view.product
    )
    by_master = bool(asked.attribute) and asked.attribute and draft.view.key_to(asked.attribute) is bare.attribute
    return asked.role == "asked" and (adjacent or measured or filtered or whole or not by_master)


def _counted_subject(draft: Draft, cue: Link) -> Figure | None:
    """ "The line with the most machines" ranks by how many there are."""
    after = draft.after(cue, {Kind.COUNT_OF, Kind.DISTINCT, Kind.VALUE})
    for subject in draft.subjects if len(draft.subjects) > 1 and not draft.columns(Role.NUMBER) else ():
        if subject.link is after and subject is not draft.subjects[0] and not cue.hint and draft.said(cue).isascii():
            if counts_goods(draft, subject.link):
                raise Misfit
            draft.subjects.remove(subject)
            draft.take(Kind.COUNT_OF)
            draft.cost += 1.0 * bool(
                subject.attribute and subject.attribute.is_a("defect", "fault", "reason", "downtime")
            )
            return Figure(None, counted=p.Aggregate("distinct", subject.of), label=subject.label)
    return None


def _nearest(cue: Link, figures: list[Figure]) -> Figure:
    def distance(figure: Figure) -> int:
        return min(abs(figure.link.start - cue.end), abs(cue.start - figure.link.end)) if figure.link else 0

    return min(figures, key=distance)


def wants_high(draft: Draft, kind: Kind, measure: Attribute | None) -> bool:
    if kind in (Kind.MOST, Kind.LEAST):
        return kind is Kind.MOST
    known = (BETTER_HIGH | BETTER_LOW) & (measure.kinds if measure else frozenset())
    known = known or (BETTER_HIGH | BETTER_LOW) & draft.view.titles
    return (bool(known) and not known & BETTER_LOW) == (kind is Kind.BEST)


def _ranks_rows(draft: Draft, cue: Link, ranked: Figure, subjects: list[Subject]) -> bool:
    """Whether single records are ranked, and not the totals of groups."""
    if not ranked.measure or (draft.has(Kind.AVERAGE) and not draft.has(Kind.SINGLE)):
        return False
    if (
        draft.take(Kind.SINGLE)
        or not subjects
        or any(s.attribute and draft.view.is_unique(s.attribute) for s in subjects)
    ):
        return not draft.has(Kind.AVERAGE)
    if not draft.view.date:
        return not ranked.measure.total or (
            not draft.has(Kind.SUM)
            and any(link.kind is Kind.TOPIC and link.start < cue.start for link in draft.links)
            and bool(draft.view.identity)
            and draft.view.is_unique(draft.view.identity[0])
        )
    noun = draft.after(cue, CLEAR - {Kind.LOOSE})
    return draft.is_event(noun) and not draft.has(Kind.SUM) and not draft.said(noun).endswith("s")  # type: ignore[arg-type]


def _function(draft: Draft, ranked: Figure, descending: bool) -> p.Function | None:
    if draft.take(Kind.AVERAGE):
        draft.take(Kind.SINGLE)
        return "avg"
    if ranked.measure and not ranked.measure.total:
        # A reading can be highest on average, or at its peak.
        options: list[tuple[p.Function, float]] = [("avg", 0), ("max" if descending else "min", 0.05)]
        return draft.pick(options)
    return None


def _check_one_thing(draft: Draft, subjects: list[Subject]) -> None:
    """Ranking by two unrelated columns at once is seldom meant: one is more likely asked of the other."""
    things = {
        draft.view.key_to(s.attribute) or s.attribute if s.attribute else s.of for s in subjects if s.role != "one"
    }
    if len(things) > 1 and not draft.has(Kind.AND):
        draft.cost += 1.5
        draft.strained = True


def _by_age(draft: Draft, cue: Link, places: tuple[int, int]) -> p.Plan:
    own = draft.view.own
    ages = [a for a in own if a.role is Role.NUMBER and a.is_a("age")]
    dates = [
        a
        for a in own
        if a.role in (Role.DATE, Role.NUMBER) and a.is_a("install", "birth", "year", "maker") and not a.additive
    ]
    measure = draft.pick([(attribute, 0.0) for attribute in ages or dates], "no_date")
    shown = [subject.output for subject in draft.subjects] + [
        f.on_row(draft) for f in read_figures(draft, wanted=False)
    ]
    outputs = [*identity(draft), p.Output(draft.label(measure), measure.row), *shown]
    order = p.Order(measure.row, descending=(cue.kind is Kind.MOST) == bool(ages))
    plan = plan_of(draft, [], list({output.of: output for output in outputs}.values()), on_rows=True)
    return replace(plan, order=(order,), places=places)


def take_sorting(draft: Draft) -> tuple[Attribute | None, bool] | None:
    """ "Ordered by age": the column, if one is named, and whether it descends."""
    cues = draft.take(Kind.SORT)
    if not cues:
        return None
    named = draft.after(cues[0], CLEAR | {Kind.SORT, Kind.BY, Kind.TOPIC})
    if named and named.kind is Kind.COLUMN and (not draft.view.date or named.of.role is not Role.LABEL):
        draft.use(*(link for link in draft.between(cues[0], named) if link.kind is Kind.BY))
        if not draft.view.date:
            draft.use(named)
    else:
        named = None
    direction = next((cue.hint for cue in cues if cue.hint), None)
    return named.of if named else None, direction == "most" or (not direction and bool(draft.view.date))


def sorted_plan(draft: Draft, plan: p.Plan, by: Attribute | None, descending: bool) -> p.Plan:
    if plan.order or plan.across:
        return plan
    if not by or (plan.keys and plan.outputs and by.role is Role.NUMBER):
        return replace(plan, order=(p.Order(plan.columns[-1].of, descending),))
    shown = list({o.of: o for o in [*plan.columns, p.Output(draft.label(by), by.row, by.unit)]}.values())
    if plan.keys and not plan.outputs:
        plan = replace(plan, keys=tuple(shown))
    return replace(plan, order=(p.Order(by.row, descending),))
