"""Plans that rank: which had the most, the top three, the worst, the oldest."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import BETTER_HIGH, BETTER_LOW
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.planning.counting import counts_goods
from local_tools.tables.planning.draft import CLEAR, RANKING, Draft, Misfit, Subject, is_column, is_kind
from local_tools.tables.planning.figures import Figure, read_figures
from local_tools.tables.planning.measures import fits_hint
from local_tools.tables.planning.shapes.parts import (
    absorbs,
    identity,
    keys_of,
    names_records,
    once_each,
    one_shift,
    plan_of,
    whole_record,
)
from local_tools.tables.planning.shares import read_share
from local_tools.tables.query import plan as p

MOST_PLACES = 100
IN_TIME = (Kind.LATEST, Kind.EARLIEST, Kind.NEXT)


def read_places(draft: Draft) -> tuple[int, int]:
    """The ranks that are wanted: "top three" is 1 to 3, and "second highest" 2 to 2."""
    for number in draft.free(Kind.NUMBER) if draft.has(*RANKING, *IN_TIME) else ():
        value = number.figure.value
        if value.is_integer() and 1 <= value <= MOST_PLACES and not number.figure.percent and _is_place(draft, number):
            draft.use(number)
            return int(value) if number.figure.ordinal else 1, int(value)
    return 1, 1


def _is_place(draft: Draft, number: Link) -> bool:
    lattice, before, after = draft.question.lattice, draft.before(number, ()), draft.after(number, ())
    if any(word.atoms == ("code",) and not lattice.pieces[word.start].isascii() for word in lattice.words[number.end]):
        return False  # 3号
    if is_kind(before, *RANKING, *IN_TIME, Kind.WHICH, Kind.THAT, Kind.SORT):
        return True
    if is_kind(after, *RANKING, Kind.CLASSIFIER, Kind.LATEST, Kind.MORE, Kind.FEWER):
        return True
    things = after is not None and is_column(after, Role.LABEL) and draft.said(after).endswith("s")
    return things and not is_column(before, Role.LABEL) and not number.figure.ordinal


def is_ranking(draft: Draft) -> bool:
    """Whether a superlative asks which one, and not only for the extreme figure."""
    cues = draft.free(*RANKING)
    if not cues:
        return False
    if any(cue.kind in (Kind.BEST, Kind.WORST) or cue.hint in ("age", "times") for cue in cues):
        return True
    if draft.has(Kind.NUMBER) and not draft.thresholds and not draft.filters:
        return True
    if any(subject.role in ("asked", "bare") for subject in draft.subjects):
        return True
    if draft.view.date and _asks_which_thing(draft):
        return True
    if draft.has(Kind.AND) and (len(cues) > 1 or draft.has(Kind.AVERAGE)):
        return False
    if len({link.of for link in draft.columns(Role.NUMBER)}) > 1:
        return True
    direct = is_kind(draft.before(cues[0], ()), Kind.WHICH) and is_column(draft.after(cues[0], ()), Role.NUMBER)
    return not draft.view.date and not direct and not draft.has(Kind.AMOUNT) and draft.has(Kind.WHICH, Kind.TOPIC)


def _asks_which_thing(draft: Draft) -> bool:
    """ "Which job", 是啥辅料: not "what is the highest"."""
    nouns = (draft.after(cue, {Kind.CLASSIFIER}) for cue in draft.every(Kind.WHICH) if not cue.hint)
    return any(is_kind(noun, Kind.TOPIC, Kind.LOOSE) for noun in nouns)


def ranking_shape(draft: Draft, places: tuple[int, int]) -> p.Plan:
    cue = _superlative(draft)
    if cue.hint == "age":
        return _by_age(draft, cue, places)
    counted = _counted_subject(draft, cue)
    figures = [counted] if counted else read_figures(draft, wanted=True)
    ranked = min(figures, key=lambda figure: _distance(cue, figure.link))
    slow = cue.hint == "speed" and bool(ranked.measure and ranked.measure.is_a("duration"))
    spent = cue.hint == "usage" and ranked.link is not None and ranked.is_amount  # 最费汽
    fits = cue.hint in (None, "times") or (ranked.measure and fits_hint(ranked.measure, cue.hint or ""))
    if not (fits or slow or spent):
        raise Misfit
    if read_share(draft, figures):
        raise Misfit
    _weigh_attachment(draft, cue, ranked)
    descending = wants_high(draft, cue.kind, ranked.measure) != slow
    subjects = _ranked_subjects(draft)
    within = () if all(s.is_group for s in subjects) else tuple(s.of for s in subjects if s.is_group)
    if _ranks_rows(draft, cue, ranked, subjects):
        plan, by = _records(draft, subjects, figures, ranked), ranked.on_row(draft).of
    else:
        _check_one_thing(draft, [subject for subject in subjects if subject.of not in within])
        function = _function(draft, ranked, descending)
        outputs = [figure.over_rows(draft, function) for figure in sorted(figures, key=lambda each: each is ranked)]
        plan, by = plan_of(draft, _keys(draft, subjects), outputs), outputs[-1].of
    return replace(plan, order=(p.Order(by, descending),), places=places, ranked_within=within)


def _superlative(draft: Draft) -> Link:
    """Several are one where they go together, as in "the top three with the most"."""
    cues = draft.take(*RANKING)
    if {Kind.MOST, Kind.LEAST} <= {cue.kind for cue in cues} and not draft.has(Kind.NUMBER):
        raise Misfit
    for first, second in pairwise(cues):
        asks_again = any(link.kind is Kind.WHICH for link in draft.between(first, second))
        if draft.paused_between(first, second) or asks_again:
            draft.charge("two_superlatives", 2.0 if asks_again else 0.7)
            draft.strained = True
    return next((cue for cue in cues if cue.hint), cues[-1])


def _distance(cue: Link, link: Link | None) -> int:
    return min(abs(link.start - cue.end), abs(cue.start - link.end)) if link else 0


def _weigh_attachment(draft: Draft, cue: Link, ranked: Figure) -> None:
    """A superlative goes with the word beside it. If that is not what is ranked, there are two questions here."""
    neighbour = draft.after(cue, ()) if draft.is_english(cue) else draft.before(cue, {Kind.SUM, Kind.UNIT})
    if neighbour and neighbour.kind is Kind.TOPIC and ranked.link and ranked.measure:
        apart = any(link.kind in (Kind.AMOUNT, Kind.COUNT_OF, Kind.PERIOD) for link in draft.between(cue, ranked.link))
        if apart and neighbour.atoms.isdisjoint(ranked.measure.kinds):
            draft.charge("superlative_detached", 2.0)
            draft.strained = True
    if any(link.start > cue.start for link in draft.every(Kind.IT)):
        draft.charge("ranking_then_it", 0.8)
        draft.strained = True


def _ranked_subjects(draft: Draft) -> list[Subject]:
    marked = [subject for subject in draft.subjects if subject.role != "bare"]
    bare = [subject for subject in draft.subjects if subject.role == "bare"]
    return marked + [s for s in bare if not (any(_stand_together(draft, o, s) for o in marked) and absorbs(draft, s))]


def _stand_together(draft: Draft, asked: Subject, bare: Subject) -> bool:
    """Whether a noun only goes with what is asked ("which maker's machines"), and is not what is ranked."""
    following = draft.after(bare.link, ())
    if asked.role != "asked":
        return False
    if is_column(following, Role.NUMBER) or is_kind(following, Kind.TOPIC):
        return True
    if 0 <= bare.link.start - asked.link.end <= 1 or any(each.attribute is bare.attribute for each in draft.filters):
        return True
    if is_kind(draft.before(bare.link, {Kind.CLASSIFIER}), Kind.NUMBER, Kind.ALL):
        return True
    if _is_picked(draft, bare):
        return False
    of_its_master = asked.attribute and draft.view.key_to(asked.attribute) is bare.attribute
    return bare.attribute is draft.view.product or not of_its_master


def _is_picked(draft: Draft, noun: Subject) -> bool:
    """ "The machine with the most", 最多的那台机器."""
    if draft.is_english(noun.link):
        return is_kind(draft.after(noun.link, {Kind.THAT, Kind.LOOSE}), *RANKING)
    return is_kind(draft.before(noun.link), *RANKING)


def _records(draft: Draft, subjects: list[Subject], figures: list[Figure], ranked: Figure) -> p.Plan:
    shown = keys_of(draft, subjects) + [figure.on_row(draft) for figure in figures]
    if not draft.view.date:
        shown = identity(draft) + shown
    elif not subjects:
        _check_one_record_is_meant(draft, ranked)
        shown = whole_record(draft) + shown
    return plan_of(draft, [], once_each(shown), on_rows=True)


def _check_one_record_is_meant(draft: Draft, ranked: Figure) -> None:
    noun = next((draft.after(link, {Kind.CLASSIFIER}) for link in draft.every(Kind.WHICH)), None)
    if noun and (is_column(noun, Role.NUMBER) or (noun.kind is Kind.LOOSE and not noun.atoms & {"record", "code"})):
        raise Misfit  # "which product" is not answered with a record
    if draft.has(Kind.SINGLE):
        return
    draft.charge("ranks_records", 0.5)
    titled = any(not link.atoms & {"fault", "defect"} for link in draft.every(Kind.TOPIC))
    if ranked.is_amount and not titled and not any(map(draft.is_event, draft.links)):
        draft.doubt("ranks_records")


def _keys(draft: Draft, subjects: list[Subject]) -> list[p.Output]:
    shifts = [subject for subject in subjects if subject.role == "one" and subject.is_shift]
    return once_each(keys_of(draft, subjects) + (one_shift(draft, shifts[0]) if shifts else []))


def _counted_subject(draft: Draft, cue: Link) -> Figure | None:
    """ "The line with the most machines" ranks by how many there are."""
    if cue.hint or not draft.is_english(cue) or draft.columns(Role.NUMBER):
        return None
    after = draft.after(cue, {Kind.COUNT_OF, Kind.DISTINCT, Kind.VALUE})
    subject = next((subject for subject in draft.subjects[1:] if subject.link is after), None)
    if not subject:
        return None
    if counts_goods(draft, subject.link):
        raise Misfit
    draft.subjects.remove(subject)
    draft.take(Kind.COUNT_OF)
    if subject.attribute and subject.attribute.is_a("defect", "fault", "reason", "downtime"):
        draft.charge("counts_kinds", 1.0)
    return Figure(None, counted=p.Aggregate("distinct", subject.of), label=subject.label)


def wants_high(draft: Draft, kind: Kind, measure: Attribute | None) -> bool:
    if kind in (Kind.MOST, Kind.LEAST):
        return kind is Kind.MOST
    known = (BETTER_HIGH | BETTER_LOW) & (measure.kinds if measure else frozenset())
    known = known or (BETTER_HIGH | BETTER_LOW) & draft.view.titles
    if known:
        return known.isdisjoint(BETTER_LOW) == (kind is Kind.BEST)
    if measure and measure.is_a("strength"):
        return kind is Kind.BEST
    if measure and not measure.additive:
        return draft.pick([(True, 0.0), (False, 0.0)])  # nothing says which end of a reading is the good one
    return kind is Kind.WORST


def _ranks_rows(draft: Draft, cue: Link, ranked: Figure, subjects: list[Subject]) -> bool:
    """Whether single records are ranked, and not the totals of groups."""
    if not ranked.measure or draft.has(Kind.AVERAGE):
        return False
    if draft.take(Kind.SINGLE) or not subjects or names_records(draft, subjects):
        return True
    if draft.view.date:
        noun = draft.after(cue, CLEAR - {Kind.LOOSE})
        return noun is not None and draft.is_event(noun) and not draft.has(Kind.SUM) and not draft.is_plural(noun)
    listed = any(map(draft.view.is_unique, draft.view.identity[:1]))
    named_first = any(link.start < cue.start for link in draft.every(Kind.TOPIC))
    return not ranked.measure.total or (listed and named_first and not draft.has(Kind.SUM))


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
    if not subjects:
        raise Misfit
    things = {
        (s.attribute and draft.view.key_to(s.attribute)) or s.attribute or s.of for s in subjects if s.role != "one"
    }
    if len(things) > 1 and not draft.has(Kind.AND):
        draft.charge("ranks_two_things", 1.5)
        draft.strained = True


def _by_age(draft: Draft, cue: Link, places: tuple[int, int]) -> p.Plan:
    own = [attribute for attribute in draft.view.own if attribute.role in (Role.DATE, Role.NUMBER)]
    ages = [a for a in own if a.role is Role.NUMBER and a.is_a("age")]
    dates = [a for a in own if a.is_a("install", "birth", "year", "maker") and not a.additive]
    measure = draft.pick([(attribute, 0.0) for attribute in ages or dates], "no_date")
    figures = [figure.on_row(draft) for figure in read_figures(draft, wanted=False)]
    outputs = [*identity(draft), draft.shown(measure), *(subject.output for subject in draft.subjects), *figures]
    order = p.Order(measure.row, descending=(cue.kind is Kind.MOST) == bool(ages))
    return replace(plan_of(draft, [], once_each(outputs), on_rows=True), order=(order,), places=places)
