"""Reads conditions on figures: "over three hours", "below minimum", "none left", "8 cylinders"."""

from __future__ import annotations

import itertools
from dataclasses import replace

from local_tools.language.normalise import LANGUAGES
from local_tools.language.units import Unit, convert, convertible
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.planning.counting import asks_for_records, mentions_records
from local_tools.tables.planning.draft import CLEAR, SHARING, Draft, Filter, Misfit, Threshold, is_column, is_kind
from local_tools.tables.planning.leftovers import says_how_many_there_are
from local_tools.tables.planning.measures import LIMITS, fits_unit, unnamed_measure
from local_tools.tables.query import plan as p

LEADING: dict[Kind, p.Relation] = {
    Kind.ABOVE: ">",
    Kind.AT_LEAST: ">=",
    Kind.BELOW: "<",
    Kind.AT_MOST: "<=",
    Kind.EQUAL: "=",
}
TRAILING: dict[Kind, p.Relation] = {Kind.AND_ABOVE: ">=", Kind.AND_BELOW: "<="}
STRICT: dict[p.Relation, p.Relation] = {">=": ">", "<=": "<"}
OPPOSITE: dict[p.Relation, p.Relation] = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!=", "!=": "="}
OF_AVERAGE = (Kind.BY, Kind.SPLIT_UP, Kind.EACH, Kind.GRAIN)  # "above the daily average"
# What a limit is a limit on.
LIMITED = {"minimum": ("stock",), "target": ("actual", "output", "good"), "ideal": ("actual", "output", "good")}


def read_thresholds(draft: Draft) -> None:
    for cue in draft.free(*LEADING, *TRAILING, Kind.BETWEEN, Kind.ZERO, Kind.THAN):
        if cue.kind in LEADING:
            _read_leading(draft, cue, LEADING[cue.kind])
        elif cue.kind in TRAILING:
            number = draft.before(cue, {Kind.UNIT, Kind.CLASSIFIER, Kind.TIMES, Kind.LOOSE})
            _against_number(draft, cue, _with_its_end(draft, cue, number), number)
        elif cue.kind is Kind.BETWEEN:
            _read_range(draft, cue)
        elif cue.kind is Kind.ZERO:
            _read_zero(draft, cue)
        else:
            _read_comparative(draft, cue)
    numbers = draft.free(Kind.NUMBER)
    for low, high in itertools.pairwise(numbers):
        joint = draft.question.text[low.figure.end : high.figure.start].strip()
        if signals(joint, Kind.TO) and low.figure.value < high.figure.value and low not in draft.used:
            _read_range(draft, low)
    for cue in draft.free(Kind.NONE):
        if is_column(draft.after(cue), Role.NUMBER) and (not draft.view.date or _is_of_records(draft)):
            _read_zero(draft, cue)


def _with_its_end(draft: Draft, cue: Link, number: Link | None) -> p.Relation:
    """以上 takes in its number, unless the question goes on to say 不含."""
    relation, rest = TRAILING[cue.kind], draft.links[draft.links.index(cue) + 1 :]
    for word, following in itertools.pairwise([*rest, None]):
        repeated = _same_number(following, number)
        bracketed = word is rest[0] and not is_kind(following, Kind.VALUE, Kind.PERIOD, Kind.COLUMN, Kind.NUMBER)
        if is_kind(word, Kind.NOT, Kind.INCLUDING) and (repeated or bracketed):
            draft.use(word, following if repeated else None)
            return STRICT[relation] if is_kind(word, Kind.NOT) else relation
    return relation


def _same_number(first: Link | None, second: Link | None) -> bool:
    return bool(first and second and first.number and second.number and first.number.value == second.number.value)


def _is_of_records(draft: Draft) -> bool:
    """ "Loads with no rejects" have a row each, where "machines with no downtime" may have none."""
    return mentions_records(draft) or draft.has(Kind.GRAIN)


def _read_leading(draft: Draft, cue: Link, relation: p.Relation) -> None:
    if is_kind(denial := draft.before(cue), Kind.NOT, Kind.NONE):
        draft.use(denial)
        relation = OPPOSITE[relation]
    bound = draft.after(cue, CLEAR | {Kind.UNIT})
    if bound and is_column(bound, Role.NUMBER) and is_kind(number := draft.after(bound, ()), Kind.NUMBER):
        bound = number if bound.of.is_a("minimum", "maximum", "target") is False else bound
    figures = {link.of for link in draft.columns(Role.NUMBER)}
    counted = draft.has(Kind.GRAIN) or draft.columns(Role.LABEL) or any(map(draft.is_event, draft.links))
    average = draft.after(cue, CLEAR | {*OF_AVERAGE, Kind.COLUMN, Kind.TOPIC, Kind.PERIOD, Kind.VALUE, Kind.NUMBER})
    average = average if is_kind(average, Kind.AVERAGE) else None
    asks_how_far = is_kind(draft.before(cue, CLEAR | {Kind.UNIT, Kind.COLUMN}), Kind.AMOUNT, Kind.COUNT_OF)
    if bound and bound.kind is Kind.NUMBER and not (average and says_how_many_there_are(draft, bound)):
        _against_number(draft, cue, relation, bound)
    elif relation == ">=" and (
        (draft.has(Kind.SHARE) and len(figures) == 2 and not counted) or any(f.is_a("restock") for f in figures)
    ):
        draft.use(cue)  # "what percent of plan did it reach" sets no condition
    elif bound and is_column(bound, Role.NUMBER) and asks_how_far and not counted and draft.view.date:
        _read_margin(draft, [cue], bound, above=relation[0] == ">")
    elif bound and is_column(bound, Role.NUMBER) and (cue.hint not in LIMITED or bound.of.is_a(cue.hint)):
        _against_column(draft, cue, relation, bound.of, bound)
    elif average:
        _against_average(draft, cue, relation, average)
    elif cue.hint in ("minimum", "maximum", "target"):
        limits = [(limit, 0.1) for limit in draft.view.of_role(Role.NUMBER, cue.hint) if limit.column]
        _against_column(draft, cue, relation, draft.pick(limits), None)


def _read_comparative(draft: Draft, than: Link) -> None:
    """ "More stock than the minimum", 库存比安全库存少. "How many more" asks for a difference instead."""
    bound, degree = draft.after(than), next(iter(draft.free(Kind.MORE, Kind.FEWER)), None)
    alone = {link.of for link in draft.columns(Role.NUMBER)} == {bound.attribute} if bound else False
    if (
        bound
        and degree
        and alone
        and bound.of.is_a(*LIMITED)
        and is_kind(draft.after(degree), Kind.AMOUNT, Kind.COUNT_OF)
    ):
        _read_margin(draft, [than, degree], bound, above=degree.kind is Kind.MORE)
        return
    if not bound or not degree or not draft.has(Kind.WHICH, Kind.COUNT_OF, Kind.CLASSIFIER, Kind.TIMES, Kind.GRAIN):
        return
    after = draft.after(degree)
    by_how_much = after and after.kind in (Kind.AMOUNT, Kind.COUNT_OF) and not asks_for_records(draft)
    if by_how_much or is_kind(draft.before(degree), Kind.COUNT_OF, Kind.AMOUNT):
        return
    average = draft.after(than, CLEAR | {Kind.NUMBER, Kind.PERIOD, Kind.COLUMN, Kind.TOPIC, *OF_AVERAGE})
    bound = average if average and average.kind is Kind.AVERAGE else bound
    relation: p.Relation = ">" if degree.kind is Kind.MORE else "<"
    if bound.kind is Kind.NUMBER:
        _against_number(draft, than, relation, bound)
    elif is_column(bound, Role.NUMBER):
        _against_column(draft, than, relation, bound.of, bound)
    elif bound.kind is Kind.AVERAGE:
        _against_average(draft, than, relation, bound)
    draft.use(degree if than in draft.used else None)


def _read_margin(draft: Draft, cues: list[Link], limit: Link, *, above: bool) -> None:
    """ "How many short of target" asks for the gap, and sets no condition."""
    measure = _limited_by(draft, limit.of)
    if not measure.additive:
        raise Misfit
    larger, smaller = (measure, limit.of) if above else (limit.of, measure)
    gap = p.Arithmetic(larger.row, "-", smaller.row)
    labels = {language: f"{larger.label(language)} − {smaller.label(language)}" for language in LANGUAGES}
    margin = replace(measure, row=gap, total=p.Aggregate("sum", gap), column=None, labels=labels)
    draft.use(*cues, *(link for link in draft.columns(Role.NUMBER) if link.of.row == measure.row))
    draft.links = [replace(link, attribute=margin) if link is limit else link for link in draft.links]


def _read_range(draft: Draft, cue: Link) -> None:
    numbers = sorted(draft.free(Kind.NUMBER), key=lambda number: abs(number.start - cue.start))[:2]
    if len(numbers) < 2:
        raise Misfit
    low, high = sorted(numbers, key=lambda number: number.figure.value)
    _against_number(draft, cue, "<=", high)
    upper = draft.thresholds[-1]
    units = _unit_beside(draft, low) or _unit_beside(draft, high)
    bound = _in_column_terms(low, units, upper.measure)
    draft.thresholds.append(Threshold(upper.measure, ">=", bound, cue, upper.counted, upper.per_record))
    draft.use(low, units)


def _read_zero(draft: Draft, cue: Link) -> None:
    beside = [link for link in (draft.after(cue), draft.before(cue)) if link and is_column(link, Role.NUMBER)]
    stocks = [
        (a, 0.0) for a in draft.view.of_role(Role.NUMBER, "stock") if a.column and not a.is_a("minimum", "maximum")
    ]
    measure = beside[0].of if beside else draft.pick(stocks)
    draft.use(cue)
    _mark_tested(draft, measure)
    # In a log, a count that is left blank is none.
    blank = cue.kind is Kind.NONE and bool(draft.view.date)
    draft.thresholds.append(
        Threshold(measure, "<=", p.Constant(0), cue, per_record=not draft.has(Kind.GRAIN), or_blank=blank)
    )


def _against_number(draft: Draft, cue: Link, relation: p.Relation, number: Link | None) -> None:
    if not number or number.kind is not Kind.NUMBER or number in draft.used or number.figure.ordinal:
        raise Misfit
    unit = _unit_beside(draft, number)
    first = min(cue, number, key=lambda link: link.start)
    before = draft.before(first, CLEAR | {Kind.NOT, Kind.NONE, Kind.MORE, Kind.FEWER})
    after = draft.after(number, {Kind.UNIT, Kind.CLASSIFIER, Kind.DISTINCT, *TRAILING})
    threshold = Threshold(None, relation, p.Constant(number.figure.value), cue, either=is_kind(before, Kind.OR))
    threshold.per_record = draft.is_event(before) or draft.has(Kind.SINGLE)
    if (after and not unit and not is_column(before, Role.NUMBER)) or is_kind(after, Kind.TIMES):
        threshold.counted = _counted(draft, after)
    if not threshold.counted and is_kind(before, Kind.TIMES):
        threshold.counted = _counted(draft, before)
    if not threshold.counted:
        threshold.measure = _tested_measure(draft, cue, number, unit, (before, after))
        threshold.bound = _in_column_terms(number, unit, threshold.measure)
        _mark_tested(draft, threshold.measure)
    draft.use(cue, number, unit)
    draft.thresholds.append(threshold)


def _counted(draft: Draft, noun: Link | None) -> p.Expression | None:
    """What "at least two ..." counts, if it counts anything."""
    if noun and is_column(noun, Role.LABEL) and noun not in draft.used:
        draft.use(noun)
        return p.Aggregate("distinct", noun.of.row)
    named = noun and noun.kind in (Kind.TOPIC, Kind.VALUE, Kind.LOOSE) and (not draft.view.date or draft.is_event(noun))
    if named or is_kind(noun, Kind.TIMES):
        draft.use(noun)
        return p.Aggregate("count")
    return None


def _tested_measure(
    draft: Draft, cue: Link, number: Link, unit: Link | None, beside: tuple[Link | None, Link | None]
) -> Attribute:
    named = [link for link in draft.links if is_column(link, Role.NUMBER) and _suits(link.of, number, unit)]
    near = [link for link in beside if link in named]
    earlier = [link for link in named if link.start < number.start][::-1]
    if found := next(iter(near + earlier + ([] if cue.hint else named)), None):
        assert found
        return found.of
    if number.figure.percent:
        raise Misfit
    if draft.thresholds and (last := draft.thresholds[-1].measure) and not unit:
        return last
    return unnamed_measure(draft, [cue.hint] if cue.hint else [], [unit] if unit else [])


def _suits(measure: Attribute, number: Link, unit: Link | None) -> bool:
    if number.figure.percent:
        high = measure.column.high if measure.column else None
        return measure.unit == "%" or (not measure.additive and not measure.unit and isinstance(high, float))
    return not unit or fits_unit(measure, unit)


def _unit_beside(draft: Draft, number: Link) -> Link | None:
    after, before = draft.after(number, {Kind.CLASSIFIER}), draft.before(number, ())
    if is_kind(after, Kind.UNIT):
        return after
    return before if before and any(unit.dimension == "money" for unit in before.units) else None


def _unit_for(link: Link, measure: Attribute) -> Unit | None:
    return next((unit for unit in link.units if measure.measured_in and convertible(unit, measure.measured_in)), None)


def _in_column_terms(number: Link, unit: Link | None, measure: Attribute | None) -> p.Constant:
    value = number.figure.value
    high = measure.column.high if measure and measure.column else None
    greatest = high if isinstance(high, float) else 1.0
    if measure and unit and measure.measured_in and (given := _unit_for(unit, measure)):
        value = convert(value, given, measure.measured_in)
    elif measure and measure.unit == "%":
        value /= 100 if number.figure.percent or value > min(1.0, greatest * 2) else 1
    elif number.figure.percent and greatest <= 2:
        value /= 100
    return p.Constant(round(value, 12))


def _against_column(draft: Draft, cue: Link, relation: p.Relation, bound: Attribute, named: Link | None) -> None:
    if cue.hint == "date":
        raise Misfit
    others = [link for link in draft.columns(Role.NUMBER) if link.of.row != bound.row and _comparable(link.of, bound)]
    earlier = [link for link in others if link.start < cue.start]
    measure = earlier[-1].of if earlier else _limited_by(draft, bound)
    rates = (link.of.total for link in draft.columns(Role.NUMBER) if link.of.unit == "%")
    if any(bound.row in list(p.walk(rate, p.Field)) for rate in rates):
        raise Misfit  # "the yield, net over gross" says how the rate is worked out
    if not draft.has(Kind.WHICH, Kind.COUNT_OF, Kind.AMOUNT, *SHARING):
        draft.strained = True  # "packed over filled" may be a division
    if measure.is_a(*LIMITS) and not bound.is_a("target", "minimum", "maximum"):
        draft.charge("limit_tested_by_its_figure", 1.0)
    draft.use(cue, named, *(link for link in draft.columns(Role.NUMBER) if link.of is bound))
    _mark_tested(draft, measure)
    draft.thresholds.append(Threshold(measure, relation, bound, cue, per_record=draft.has(Kind.SINGLE)))


def _comparable(measure: Attribute, bound: Attribute) -> bool:
    same = (measure.measured_in or measure.unit) == (bound.measured_in or bound.unit)
    shares = {figure.unit == "%" and not figure.column for figure in (measure, bound)}
    return same or ((not measure.unit or not bound.unit) and len(shares) == 1)


def _limited_by(draft: Draft, limit: Attribute) -> Attribute:
    """The column that a target or a limit is for: the one that shares the rest of its name, or the usual one."""
    usual = next((LIMITED[concept] for concept in LIMITED if limit.is_a(concept)), ())
    figures = [a for a in draft.view.of_role(Role.NUMBER) if a.column and a is not limit and _comparable(a, limit)]
    figures = [figure for figure in figures if not figure.is_a(*LIMITS)]
    options = []
    for measure in figures:
        shared = (measure.concepts & limit.concepts) - {"quantity"}
        if shared or measure.is_a(*usual) or len(figures) == 1:
            rank = next((at for at, concept in enumerate(usual) if measure.is_a(concept)), len(usual))
            options.append((measure, 0.4 * rank + (0 if shared else 0.5) + (0.6 if measure.is_a("defect") else 0)))
    least = min((cost for _, cost in options), default=0)
    return draft.pick([(measure, cost - least) for measure, cost in options])


def _against_average(draft: Draft, cue: Link, relation: p.Relation, average: Link) -> None:
    named = [link for link in (draft.after(average), draft.before(cue)) if link and is_column(link, Role.NUMBER)]
    measure = named[0].of if named else unnamed_measure(draft, [cue.hint] if cue.hint else [], [])
    draft.use(cue, average, *(link for link in draft.between(cue, average) if link.kind in OF_AVERAGE))
    _mark_tested(draft, measure)
    draft.thresholds.append(Threshold(measure, relation, None, cue))


def _mark_tested(draft: Draft, measure: Attribute) -> None:
    named = [link for link in draft.columns(Role.NUMBER) if link.of is measure]
    draft.tested += named
    draft.use(*named)


def read_equalities(draft: Draft) -> None:
    """A number that is left over states the value of a column beside it, or of the one in its unit."""
    for number in draft.free(Kind.NUMBER):
        unit = _unit_beside(draft, number)
        beside = (draft.before(number, {Kind.NUMBER, Kind.OR}), draft.after(number, {Kind.UNIT, Kind.NUMBER, Kind.OR}))
        named = [link for link in beside if link and is_column(link, Role.NUMBER) and _suits(link.of, number, unit)]
        if not named and not unit:
            raise Misfit("stray_number", number)
        measure = named[0].of if named else unnamed_measure(draft, [], [unit] if unit else [])
        if measure.total and (draft.view.date or measure.is_a("stock")):
            raise Misfit("stray_number", number)
        test: p.Condition = p.Compare(measure.row, "=", _in_column_terms(number, unit, measure))
        if draft.filters and draft.filters[-1].attribute is measure:
            test = p.AnyOf((draft.filters.pop().condition, test))
        draft.filters.append(Filter(test, number, measure))
        draft.use(number, unit, *named[:1])
        draft.charge("number_as_value", 0.5)
