"""What the shapes are built of: a plan with its conditions, and the columns that name a thing or a record."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.dates import date_of
from local_tools.tables.planning.draft import Draft, Misfit, Subject, Threshold, is_kind
from local_tools.tables.query import plan as p

MOST_LISTED_COLUMNS = 8
GENERAL_NOUNS = ("machine", "line", "product", "material", "spare", "defect", "fault")
NOUNS_OF_VALUES = ("reason", "type", "department", "shift", "team")


def plan_of(draft: Draft, keys: list[p.Output], outputs: list[p.Output], *, on_rows: bool = False) -> p.Plan:
    """The plan with those columns, each threshold applied to rows or to groups as suits it."""
    where, having = list(draft.where), list[p.Condition]()
    grouped = bool(keys) and not on_rows and not names_records(draft, draft.subjects)
    for threshold in draft.thresholds:
        on_groups = _holds_of_groups(draft, threshold, grouped)
        tests = having if on_groups else where
        compared = test_of(draft, threshold, tuple(keys) if on_groups else ())
        test = p.AnyOf((compared, p.Filled(compared.left, negated=True))) if threshold.or_blank else compared
        tests.append(p.AnyOf((tests.pop(), test)) if threshold.either and tests else test)
    if keys and (both := _contradictory(where)):
        # No row is both before 1990 and after 2000, but one group can have a row of each.
        where = [condition for condition in where if condition not in both]
        having += [p.Compare(p.Aggregate("count", None, (test,)), ">", p.Constant(0)) for test in both]
    return p.Plan(draft.view.table.key, tuple(where), tuple(keys), tuple(once_each(outputs)), tuple(having))


def once_each(outputs: Iterable[p.Output]) -> list[p.Output]:
    return list({output.of: output for output in outputs}.values())


def names_records(draft: Draft, subjects: Iterable[Subject]) -> bool:
    return any(subject.attribute and draft.view.is_unique(subject.attribute) for subject in subjects)


def _contradictory(where: list[p.Condition]) -> tuple[p.Condition, ...]:
    bounds = [(c, c.right.value) for c in where if isinstance(c, p.Compare) and isinstance(c.right, p.Constant)]
    numbers = [(test, value) for test, value in bounds if not isinstance(value, str)]
    for (upper, most), (lower, least) in permutations(numbers, 2):
        opposed = upper.left == lower.left and (upper.relation[0], lower.relation[0]) == ("<", ">")
        if opposed and (most < least or (most == least and upper.relation == "<")):
            return upper, lower
    return ()


def _holds_of_groups(draft: Draft, threshold: Threshold, grouped: bool) -> bool:
    if not threshold.measure:
        if not grouped:
            raise Misfit
        return True
    averaged = any(is_kind(draft.before(link), Kind.AVERAGE) for link in draft.links if link in draft.tested)
    if grouped and averaged and not threshold.measure.total:
        draft.take(Kind.AVERAGE)
        return True
    listing = any(subject.role in ("asked", "counted", "bare") for subject in draft.subjects)
    return grouped and listing and bool(threshold.measure.total and draft.view.date) and not threshold.per_record


def test_of(draft: Draft, threshold: Threshold, groups: tuple[p.Output, ...]) -> p.Compare:
    def side(figure: Attribute | p.Expression) -> p.Expression:
        if not isinstance(figure, Attribute):
            return figure
        return (figure.total or p.Aggregate("avg", figure.row)) if groups else figure.row

    left = threshold.measure or threshold.counted
    assert left
    if threshold.bound is not None:
        return p.Compare(side(left), threshold.relation, side(threshold.bound))
    figure = p.Output("", side(left) if groups else p.Aggregate("avg", side(left)))
    mean = p.Plan(draft.view.table.key, draft.where, groups, (figure,), across="avg" if groups else None)
    return p.Compare(side(left), threshold.relation, p.Nested(mean))


def keys_of(draft: Draft, subjects: list[Subject]) -> list[p.Output]:
    """The subjects' columns, each code with its name and each name with its code."""
    keys = []
    for subject in subjects:
        keys.append(subject.output)
        if subject.attribute:
            keys += map(draft.shown, draft.view.other_names(subject.attribute) or _twins(draft, subject.attribute))
    return once_each(keys)


def _twins(draft: Draft, label: Attribute) -> list[Attribute]:
    """The column next to it, where one holds a thing's code and the other its name."""
    own = draft.view.own
    if label not in own or not label.column or not label.is_a("code", "name") or label.column.distinct < 3:
        return []
    at, wanted = own.index(label), "name" if label.is_a("code") else "code"
    beside = (other for other in own[max(at - 1, 0) : at + 2] if other is not label and other.is_a(wanted))
    counts = label.column.distinct, label.column.filled
    return [other for other in beside if other.column and (other.column.distinct, other.column.filled) == counts][:1]


def one_shift(draft: Draft, shift: Subject) -> list[p.Output]:
    """A shift that is counted or averaged over is one day's shift on one line."""
    date = date_of(draft)
    assert isinstance(date.row, p.Field)
    places = [a for a in draft.view.own if a.role is Role.LABEL and a.is_a("line", "machine")]
    open_places = [place for place in places if not draft.narrowed_to_one(place)]
    return [p.Output(draft.say("day"), p.Bucket(date.row, "day")), shift.output, *map(draft.shown, open_places[:1])]


def identity(draft: Draft) -> list[p.Output]:
    return list(map(draft.shown, draft.view.identity))


def whole_record(draft: Draft) -> list[p.Output]:
    columns = [attribute for attribute in draft.view.own if not attribute.is_a("row_number")]
    return list(map(draft.shown, columns[:MOST_LISTED_COLUMNS]))


def absorbs(draft: Draft, subject: Subject) -> bool:
    """Whether a bare noun only says what the records are of: "machine downtime", "both shifts"."""
    noun, link, view = subject.attribute, subject.link, draft.view
    if subject.role != "bare" or not noun or noun.role is not Role.LABEL:
        return False
    if draft.narrowed_to_one(noun) or any(each.attribute is noun for group in draft.alternatives for each in group):
        return True
    whole = is_kind(draft.before(link, {Kind.CLASSIFIER, Kind.VALUE}), Kind.ALL, Kind.NUMBER) or draft.has(Kind.SUM)
    values = [other for other in (draft.before(link), draft.after(link)) if other and other.kind is Kind.VALUE]
    described = bool(values) and (noun.is_a(*NOUNS_OF_VALUES) or any(view.key_to(v.of) is noun for v in values))
    titled = bool(link.atoms) and link.atoms - {"code"} <= view.titles
    if whole or described or titled or noun.is_a(*GENERAL_NOUNS) or noun in view.identity:
        draft.charge("noun_absorbed", 0.25)
        return True
    return False
