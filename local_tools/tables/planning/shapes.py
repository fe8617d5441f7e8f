"""The shapes that a plan can take: a figure, a list, a count, a ranking, the latest record, those with none."""

from __future__ import annotations

from dataclasses import replace
from itertools import permutations

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.dates import DAY, date_of, today
from local_tools.tables.planning.draft import Draft, Filter, Misfit, Subject, Threshold, is_kind
from local_tools.tables.planning.figures import FUNCTIONS, Figure, read_figures, read_share, require
from local_tools.tables.planning.subjects import PHRASES
from local_tools.tables.query import plan as p

MOST_LISTED_COLUMNS = 8


def plan_of(draft: Draft, keys: list[p.Output], outputs: list[p.Output], *, on_rows: bool = False) -> p.Plan:
    """The plan with those columns, each threshold applied to rows or to groups as suits it."""
    where, having = list(draft.where), list[p.Condition]()
    grouped = (
        bool(keys)
        and not on_rows
        and not any(s.attribute and draft.view.is_unique(s.attribute) for s in draft.subjects)
    )
    for threshold in draft.thresholds:
        on_groups = _holds_of_groups(draft, threshold, grouped)
        tests = having if on_groups else where
        test = _test(draft, threshold, tuple(keys) if on_groups else ())
        tests.append(p.AnyOf((tests.pop(), test)) if threshold.either and tests else test)
    if keys and (both := _contradictory(where)):
        # No row is both before 1990 and after 2000, but one group can have a row of each.
        where = [condition for condition in where if condition not in both]
        having += [p.Compare(p.Aggregate("count", None, (test,)), ">", p.Constant(0)) for test in both]
    return p.Plan(draft.view.table.key, tuple(where), tuple(keys), tuple(dict.fromkeys(outputs)), tuple(having))


def _contradictory(where: list[p.Condition]) -> tuple[p.Condition, ...]:
    bounds = [(c, c.right.value) for c in where if isinstance(c, p.Compare) and isinstance(c.right, p.Constant)]
    bounds = [(test, value) for test, value in bounds if not isinstance(value, str)]
    for (upper, most), (lower, least) in permutations(bounds, 2):
        if (
            upper.left == lower.left
            and (upper.relation[0], lower.relation[0]) == ("<", ">")
            and float(most) < float(least) + (upper.relation == "<")
        ):
            return (upper, lower) if float(most) <= float(least) else ()
    return ()


def _holds_of_groups(draft: Draft, threshold: Threshold, grouped: bool) -> bool:
    if not threshold.measure:
        if not grouped:
            raise Misfit
        return True
    averaged = [link for link in draft.links if link in draft.tested and is_kind(draft.before(link), Kind.AVERAGE)]
    if grouped and averaged and not threshold.measure.total:
        draft.take(Kind.AVERAGE)
        return True
    listing = any(subject.role in ("asked", "counted", "bare") for subject in draft.subjects)
    return grouped and listing and bool(threshold.measure.total and draft.view.date) and not threshold.per_record


def _test(draft: Draft, threshold: Threshold, groups: tuple[p.Output, ...]) -> p.Compare:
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
    """The subjects' columns, each code with the name that its master list gives it."""
    keys = []
    for subject in subjects:
        keys.append(subject.output)
        if subject.attribute:
            keys += [p.Output(draft.label(other), other.row) for other in draft.view.other_names(subject.attribute)]
    return list({key.of: key for key in keys}.values())


def one_shift(draft: Draft, shift: Subject) -> list[p.Output]:
    """A shift that is counted or averaged over is one day's shift on one line."""
    date = date_of(draft)
    assert isinstance(date.row, p.Field)
    places = [
        a for a in draft.view.own if a.role is Role.LABEL and a.is_a("line", "machine") and not draft.narrowed_to_one(a)
    ]
    day = p.Output(PHRASES.say("day", draft.question.ctx.language), p.Bucket(date.row, "day"))
    return [day, shift.output, *(p.Output(draft.label(place), place.row) for place in places[:1])]


def identity(draft: Draft) -> list[p.Output]:
    return [p.Output(draft.label(attribute), attribute.row) for attribute in draft.view.identity]


def whole_record(draft: Draft) -> list[p.Output]:
    columns = [attribute for attribute in draft.view.own if not attribute.is_a("row_number")]
    return [p.Output(draft.label(a), a.row, a.unit) for a in columns[:MOST_LISTED_COLUMNS]]


def _tested(draft: Draft, plan: p.Plan) -> list[p.Output]:
    """The figures that a list was chosen by, to show beside it."""
    tests = p.walk(plan.having or plan.where, p.Compare)
    shown = {side for test in tests for side in (test.left, test.right)}
    measures = [m for t in draft.thresholds for m in (t.measure, t.bound) if isinstance(m, Attribute)]
    return [p.Output(draft.label(m), of, m.unit) for m in measures for of in (m.row, m.total) if of and of in shown]


def count_shape(draft: Draft, counted: Subject) -> p.Plan:
    """How many different machines, days or shifts."""
    draft.take(Kind.COUNT_OF, Kind.AMOUNT)
    require(draft, read_figures(draft, wanted=False))
    draft.measures.clear()
    groups = [subject for subject in draft.subjects if subject.role in ("each", "by")]
    others = [s for s in draft.subjects if s is not counted and s not in groups]
    language = draft.question.ctx.language
    if also := [subject for subject in others if subject.role == "counted"]:
        counts = [
            p.Output(PHRASES.say("distinct", language, of=s.label), p.Aggregate("distinct", s.of))
            for s in [counted, *also]
        ]
        return plan_of(draft, keys_of(draft, groups), counts)
    draft.cost += sum(0.7 for subject in others if not absorbs(draft, subject))
    grain = counted.of.grain if isinstance(counted.of, p.Bucket) else ""
    label = PHRASES.say(f"many_{grain}", language) if grain else PHRASES.say("distinct", language, of=counted.label)
    each_one = one_shift(draft, counted) if counted.is_shift and draft.view.date else [counted.output]
    plan = plan_of(draft, each_one, [])
    if (plan.having or len(each_one) > 1) and not groups:
        return replace(plan, outputs=(p.Output(label, p.Aggregate("count")),), across="count")
    if plan.having or len(each_one) > 1:
        raise Misfit
    return replace(
        plan, keys=tuple(keys_of(draft, groups)), outputs=(p.Output(label, p.Aggregate("distinct", counted.of)),)
    )


def absorbs(draft: Draft, subject: Subject) -> bool:
    """Whether a bare noun only says what the records are of: "machine downtime", "both shifts"."""
    attribute = subject.attribute
    if subject.role != "bare" or not attribute or attribute.role is not Role.LABEL:
        return False
    if draft.narrowed_to_one(attribute) or any(
        each.attribute is attribute for group in draft.alternatives for each in group
    ):
        return True
    whole = is_kind(draft.before(subject.link, {Kind.CLASSIFIER, Kind.VALUE}), Kind.ALL, Kind.NUMBER) or draft.has(
        Kind.SUM
    )
    beside_value = any(is_kind(link, Kind.VALUE) for link in (draft.before(subject.link), draft.after(subject.link)))
    general = (
        attribute.is_a("machine", "line", "product", "material", "spare", "defect", "fault")
        or attribute in draft.view.identity
    )
    titled = bool(subject.link.atoms) and subject.link.atoms - {"code"} <= draft.view.titles
    if whole or general or titled or (beside_value and attribute.is_a("reason", "type", "department", "shift", "team")):
        draft.cost += 0.25
        return True
    return False


def figure_shape(draft: Draft) -> p.Plan:
    """Figures, for the whole or by group; or a list, if no figure is asked for."""
    asks = any(subject.role == "asked" for subject in draft.subjects)
    wanted = not draft.subjects and not draft.has(Kind.WHICH) and not draft.thresholds and bool(draft.view.date)
    grouped = any(subject.role in ("each", "by", "one") for subject in draft.subjects)
    growth = bool(draft.alternatives) and draft.has(Kind.MORE, Kind.FEWER, Kind.CHANGE, Kind.GAP, Kind.BEFORE)
    sharing = draft.has(Kind.SHARE, Kind.AS_SHARE, Kind.RATE) and not growth
    wanted = (
        wanted or bool(grouped and not asks and draft.view.date and all(s.role != "bare" for s in draft.subjects))
    ) and not sharing
    wanted = wanted and draft.has(Kind.TOPIC, Kind.LOOSE, Kind.SUM, Kind.TREND, Kind.VERSUS, Kind.VALUE)
    figures = read_figures(draft, wanted=wanted)
    if sharing:
        if figures and figures[0].measure and figures[0].measure.unit == "%" and draft.thresholds:
            draft.cost += 0.8
        draft.filters += [Filter(_test(draft, t, ()), t.link, t.measure) for t in draft.thresholds if t.measure]
        draft.thresholds = [threshold for threshold in draft.thresholds if not threshold.measure]
    share = read_share(draft, figures) if sharing else None
    if not share and (
        not figures
        or (
            asks
            and not draft.has(Kind.AMOUNT, Kind.COUNT_OF, Kind.AND, Kind.AVERAGE, Kind.SUM)
            and draft.view.date
            and all(f.measure and f.measure.additive for f in figures)
        )
    ):
        require(draft, figures)
        draft.measures.clear()
        return list_shape(draft)
    subjects = [
        subject
        for subject in draft.subjects
        if (draft.has(Kind.SPLIT_UP) and subject.role != "bare") or not absorbs(draft, subject)
    ]
    draft.cost += sum(0.5 for subject in subjects if subject.role == "bare" and draft.view.date)
    if share:
        subjects = [subject for subject in subjects if not share[1] or subject.attribute is not share[1].attribute]
        return plan_of(draft, keys_of(draft, subjects), [share[0]])
    functions = [FUNCTIONS[cue.kind] for cue in draft.free(*FUNCTIONS)]
    if (
        not functions
        and draft.has(Kind.SUM)
        and any(f.measure and not f.measure.total and f.measure.unit != "%" for f in figures)
    ):
        # The machines' ratings have a total; readings taken over time do not.
        draft.doubtful |= bool(draft.view.date)
        functions = [] if draft.view.date else ["sum"]
    divisors = _divisors(draft, subjects, figures, functions)
    if divisors:
        return _across_shape(draft, divisors, subjects, figures[0], functions[0] if functions else "avg")
    if not functions and _is_look_up(draft, subjects, figures):
        listed = [subject.output for subject in subjects]
        return plan_of(draft, [], identity(draft) + listed + [figure.on_row(draft) for figure in figures], on_rows=True)
    draft.take(*FUNCTIONS)
    if any(subject.role == "one" for subject in subjects) or (functions and not all(f.measure for f in figures)):
        raise Misfit
    outputs = [figure.over_rows(draft, function) for function in [*functions] or (None,) for figure in figures]
    plan = plan_of(draft, keys_of(draft, subjects), outputs)
    by_kind = len(subjects) == 1 and subjects[0].attribute and not draft.view.is_place(subjects[0].attribute)
    return (
        replace(plan, order=(p.Order(outputs[0].of, descending=True),))
        if by_kind and not draft.has(Kind.SORT)
        else plan
    )


def _is_look_up(draft: Draft, subjects: list[Subject], figures: list[Figure]) -> bool:
    """A list with no dates has one row for each thing, so its figures are read and not added up."""
    if draft.view.date or not all(figure.measure for figure in figures) or draft.has(Kind.SUM):
        return False
    summable = all(figure.measure and figure.measure.total for figure in figures)
    grouped = any(subject.role in ("each", "by") for subject in subjects)
    listing = draft.has(Kind.WHICH) and bool(draft.thresholds) and not draft.has(Kind.AMOUNT, Kind.COUNT_OF)
    return not summable or listing or (bool(subjects) and not grouped)


def _divisors(
    draft: Draft, subjects: list[Subject], figures: list[Figure], functions: list[p.Function]
) -> list[Subject]:
    """The groups that an average is taken over: "per shift", as against "by shift"."""
    no_one_total = len(figures) != 1 or len(functions) > 1 or (figures[0].measure and not figures[0].measure.additive)
    if no_one_total and (all(subject.role != "one" for subject in subjects) or not functions or functions[0] == "avg"):
        subjects[:] = [subject for subject in subjects if subject.role != "one"]
        return []
    averages = draft.free(Kind.AVERAGE)
    found = []
    for subject in subjects:
        cue = subject.link if subject.link.kind is Kind.EACH else draft.before(subject.link)
        timely = subject.is_time or subject.is_shift or (subject.attribute and subject.attribute.is_a("batch", "order"))
        led = cue and averages and draft.before(cue) is averages[0]
        if subject.role == "one" or (subject.role == "each" and functions and (timely or led)):
            found.append(subject)
    draft.cost += 0.7 * bool(found and not functions)
    return found[-1:]


def _across_shape(
    draft: Draft, divisors: list[Subject], subjects: list[Subject], figure: Figure, function: p.Function
) -> p.Plan:
    draft.take(*FUNCTIONS)
    language, divisor = draft.question.ctx.language, divisors[0]
    each_one = one_shift(draft, divisor) if divisor.is_shift else [divisor.output]
    output = figure.over_rows(draft)
    group = PHRASES.say(f"one_{divisor.of.grain}", language) if isinstance(divisor.of, p.Bucket) else divisor.label
    label = PHRASES.say("per_group", language, of=PHRASES.say(function, language, of=output.label), group=group)
    if others := [subject for subject in subjects if subject is not divisor]:
        if function != "avg" or len(each_one) > 1:
            raise Misfit
        mean = p.Arithmetic(output.of, "/", p.Aggregate("distinct", divisor.of))
        return plan_of(draft, keys_of(draft, others), [replace(output, label=label, of=mean)])
    across = {"avg": "avg", "min": "min", "max": "max"}[function]
    return replace(plan_of(draft, each_one, [replace(output, label=label)]), across=across)  # type: ignore[arg-type]


def list_shape(draft: Draft) -> p.Plan:
    """The different values of some columns, or the records themselves."""
    asked = [s for s in draft.subjects if s.role != "bare"]
    subjects = [s for s in draft.subjects if s.role != "bare" or not (asked and draft.view.date and absorbs(draft, s))]
    only_groups = bool(subjects and draft.view.date) and all(subject.role in ("each", "by") for subject in subjects)
    if (only_groups or any(subject.role == "one" for subject in subjects)) and not draft.thresholds:
        raise Misfit
    products = [draft.view.product] if draft.view.product else []
    if not subjects and products and draft.has(Kind.WHICH) and draft.atoms(Kind.TOPIC, Kind.LOOSE) & {"output", "run"}:
        draft.cost -= 0.2
        return plan_of(draft, [p.Output(draft.label(products[0]), products[0].row)], [])
    if draft.view.date and not asked and not draft.has(Kind.WHICH) and not draft.thresholds:
        draft.cost += 0.6
    draft.cost += 0.6 * bool(draft.free(Kind.UNIT)) + 0.8 * (
        "product" in draft.atoms(Kind.LOOSE) and bool(draft.view.date)
    )
    if "product" in draft.atoms(Kind.LOOSE) and not subjects and "machine" in draft.view.titles:
        raise Misfit
    if not subjects and not (draft.has(Kind.WHICH) or draft.thresholds or draft.has(Kind.OVERDUE, Kind.CONTAINS)):
        if draft.view.date or not (draft.filters or draft.has(Kind.ALL)):
            raise Misfit("no_measure")
        draft.cost += 0.8
    if not subjects:
        draft.cost += 0.5 if draft.view.date else 0.1
        listed = whole_record(draft) if draft.view.date or not draft.has(Kind.WHICH) else identity(draft)
        plan = plan_of(draft, [], listed, on_rows=True)
        dated = [p.Output(draft.label(draft.date), draft.date.row)] if draft.date else []
        return replace(plan, outputs=tuple({o.of: o for o in listed + _tested(draft, plan) + dated}.values()))
    if len(subjects) == 1 and subjects[0].is_shift and draft.thresholds and draft.view.date:
        keys = one_shift(draft, subjects[0])
    else:
        keys = keys_of(draft, subjects)
    keys = _with_identity(draft, subjects, keys)
    plan = plan_of(draft, keys, [])
    if plan.having or any(draft.view.is_unique(s.attribute) for s in subjects if s.attribute):
        shown = _tested(draft, plan)
        return replace(plan, outputs=tuple(shown)) if plan.having else replace(plan, keys=tuple(keys + shown))
    return plan


def _with_identity(draft: Draft, subjects: list[Subject], keys: list[p.Output]) -> list[p.Output]:
    """In a list of things, say which thing each row is about, unless that would make more rows."""
    view = draft.view
    unique = any(subject.attribute and view.is_unique(subject.attribute) for subject in subjects)
    named = any(
        each.attribute in view.identity and isinstance(each.condition, p.OneOf) and not each.condition.negated
        for each in draft.filters
    )
    if view.date or not (unique or (named and view.is_unique(view.identity[0]))):
        return keys
    return list({key.of: key for key in identity(draft) + keys}.values())


def none_shape(draft: Draft) -> p.Plan:
    """The things that no record mentions: "which machines had no downtime"."""
    draft.take(Kind.NONE)
    draft.take(Kind.TIMES, Kind.SINGLE)
    view = draft.view
    subject = next((s for s in draft.subjects if s.role != "bare"), None) or next(iter(draft.subjects), None)
    if not subject or not subject.attribute or view.is_unique(subject.attribute) or draft.thresholds:
        raise Misfit
    draft.cost += 0.6 * (subject.role == "bare" and subject.attribute.is_a("fault", "reason", "defect"))
    if not all(absorbs(draft, other) for other in draft.subjects if other is not subject):
        raise Misfit
    require(draft, [Figure(link.of, link) for link in draft.take(Kind.COLUMN)])
    join = view.master_of(subject.attribute)
    if join:
        cell: p.Expression = p.Field(join.master, join.master_column)
        kept = [e for e in draft.filters if e.attribute and e.attribute.joined and e.attribute.row.table == join.master]  # type: ignore[union-attr]
    else:
        cell = subject.of
        kept = [e for e in draft.filters if e.attribute and e.attribute.is_a("line", "department", "machine")]
    among = [replace(e.condition, of=cell) for e in draft.filters if join and e.attribute is subject.attribute]  # type: ignore[arg-type]
    recorded = p.Plan(view.table.key, draft.where, (subject.output,))
    where = (*(each.condition for each in kept), *among, p.Among(cell, recorded, negated=True))
    table = join.master if join else view.table.key
    if subject.role == "counted":
        label = PHRASES.say("distinct", draft.question.ctx.language, of=subject.label)
        return p.Plan(table, where, outputs=(p.Output(label, p.Aggregate("distinct", cell)),))
    return p.Plan(table, where, (p.Output(subject.label, cell), *keys_of(draft, [subject])[1:]))


def latest_shape(draft: Draft, places: tuple[int, int]) -> p.Plan:
    """The most recent record, the first, or the next one due."""
    cues = draft.take(Kind.LATEST, Kind.EARLIEST, Kind.NEXT, Kind.NOW)
    draft.take(Kind.SINGLE, Kind.TIMES, Kind.ONE)
    date = date_of(draft)
    earliest = any(cue.kind in (Kind.EARLIEST, Kind.NEXT) for cue in cues) or (not cues and date.is_a("next"))
    if date is draft.view.date and cues and not earliest:
        tomorrow = p.Constant((today(draft) + DAY).isoformat())
        if date.column and str(date.column.high) >= str(tomorrow.value):
            draft.filters.append(Filter(p.Compare(date.row, "<", tomorrow), cues[0], date))
    elif date is draft.view.date and draft.has(Kind.NEXT):
        draft.filters.append(Filter(p.Compare(date.row, ">=", p.Constant(today(draft).isoformat())), cues[0], date))
    if any(subject.role == "counted" for subject in draft.subjects):
        raise Misfit
    figures = read_figures(draft, wanted=False)
    if (
        draft.subjects
        and not draft.has(Kind.AMOUNT, Kind.COUNT_OF, Kind.AND)
        and all(f.measure and f.measure.additive for f in figures)
    ):
        require(draft, figures)
        figures = []
    draft.filters += [Filter(p.Filled(f.measure.row), cues[0], f.measure) for f in figures[:1] if f.measure and cues]
    groups = [subject for subject in draft.subjects if subject.role in ("each", "by")]
    shown = keys_of(draft, [s for s in draft.subjects if not s.is_time]) + [figure.on_row(draft) for figure in figures]
    when = p.Output(draft.label(date), date.row)
    if not shown and not draft.subjects:
        draft.cost += 0.3
        shown = whole_record(draft)
    if not draft.view.date and shown and all(output.of != when.of for output in shown):
        shown = identity(draft) + shown
    times = [a for a in draft.view.own if a.role is Role.TIME and not a.is_a("end")]
    order = tuple(p.Order(column.row, descending=not earliest) for column in [date, *times[:1]])
    plan = plan_of(draft, [], list({output.of: output for output in [when, *shown]}.values()), on_rows=True)
    return replace(plan, order=order, places=places, ranked_within=tuple(group.of for group in groups))


def series_shape(draft: Draft, analysis: Kind) -> p.Plan:
    """What an analysis works on: totals by kind for a Pareto chart, and otherwise the readings in order."""
    if analysis is Kind.CONTROL and draft.thresholds:
        raise Misfit  # bounds given here would be read as a filter, and they are meant as limits
    draft.take(Kind.VERSUS, Kind.TREND, Kind.CHANGE, Kind.SPLIT_UP)
    for group in list(draft.alternatives):
        draft.alternatives.remove(group)
        draft.filters.append(replace(group[0], condition=p.AnyOf(tuple(each.condition for each in group))))
    readings = [a for a in draft.view.own if a.role is Role.NUMBER and not a.is_a("target", "minimum", "maximum")]
    every = analysis is not Kind.PARETO and not draft.columns(Role.NUMBER) and bool(readings)
    figures = [Figure(reading) for reading in readings] if every else read_figures(draft, wanted=True)
    subjects = [subject for subject in draft.subjects if not subject.is_time]
    if analysis is Kind.PARETO:
        kinds = [a for a in draft.view.of_role(Role.LABEL, "reason", "defect", "fault") if not a.joined]
        keys = keys_of(draft, subjects)[:1] or [p.Output(draft.label(kind), kind.row) for kind in kinds[:1]]
        if not keys or len(figures) > 1 or (figures[0].measure and not figures[0].measure.additive):
            raise Misfit("no_measure")
        return plan_of(draft, keys, [figures[0].over_rows(draft)])
    # Readings of different machines are different series.
    sources = [a for a in draft.view.own if a.role is Role.LABEL and a.is_a("machine", "line", "sensor")]
    series = (
        keys_of(draft, subjects)[:1]
        or [p.Output(draft.label(a), a.row) for a in sources if not draft.narrowed_to_one(a)][:1]
    )
    moments = [a for a in (draft.view.date, *draft.view.of_role(Role.TIME)[:1]) if a] or draft.view.identity[:1]
    outputs = [p.Output(draft.label(a), a.row) for a in moments[:1]] + series + [f.on_row(draft) for f in figures]
    order = tuple(p.Order(moment.row, descending=False) for moment in moments)
    return replace(plan_of(draft, [], outputs, on_rows=True), order=order)
