"""Plans that give figures: totals, averages, shares and counts, for the whole or by group."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, cast

from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.planning.counting import is_record_noun
from local_tools.tables.planning.draft import ASKING_HOW_MUCH, SHARING, Draft, Filter, Misfit, Subject
from local_tools.tables.planning.figures import FUNCTIONS, Figure, read_figures, require
from local_tools.tables.planning.shapes.lists import list_shape
from local_tools.tables.planning.shapes.parts import absorbs, identity, keys_of, one_shift, plan_of, test_of
from local_tools.tables.planning.shares import read_share
from local_tools.tables.query import plan as p


def count_shape(draft: Draft, counted: Subject) -> p.Plan:
    """How many different machines, days or shifts."""
    draft.take(*ASKING_HOW_MUCH)
    require(draft, read_figures(draft, wanted=False))
    draft.measures.clear()
    groups = [subject for subject in draft.subjects if subject.is_group]
    others = [subject for subject in draft.subjects if subject is not counted and not subject.is_group]
    if also := [subject for subject in others if subject.role == "counted"]:
        counts = [p.Output(draft.say("distinct", of=s.label), p.Aggregate("distinct", s.of)) for s in [counted, *also]]
        return plan_of(draft, keys_of(draft, groups), counts)
    for subject in others:
        if not absorbs(draft, subject):
            draft.charge("noun_ignored", 0.7)
    grain = counted.of.grain if isinstance(counted.of, p.Bucket) else ""
    label = draft.say(f"many_{grain}") if grain else draft.say("distinct", of=counted.label)
    each_one = one_shift(draft, counted) if counted.is_shift and draft.view.date else [counted.output]
    plan = plan_of(draft, each_one, [])
    if not plan.having and len(each_one) == 1:
        output = p.Output(label, p.Aggregate("distinct", counted.of))
        return replace(plan, keys=tuple(keys_of(draft, groups)), outputs=(output,))
    if groups:
        raise Misfit
    return replace(plan, outputs=(p.Output(label, p.Aggregate("count")),), across="count")


def figure_shape(draft: Draft) -> p.Plan:
    """Figures, for the whole or by group; or a list, if no figure is asked for."""
    growth = bool(draft.alternatives) and draft.has(Kind.MORE, Kind.FEWER, Kind.CHANGE, Kind.GAP, Kind.BEFORE)
    sharing = draft.has(*SHARING) and not growth
    figures = read_figures(draft, wanted=not sharing and _implies_a_figure(draft))
    if sharing and (plan := _share_plan(draft, figures)):
        return plan
    if not figures or _only_happened(draft, figures):
        require(draft, figures)
        draft.measures.clear()
        return list_shape(draft)
    subjects, functions = _groups(draft), _functions(draft, figures)
    if divisor := _divisor(draft, subjects, figures, functions):
        return _across_plan(draft, divisor, subjects, figures[0], functions[0] if functions else "avg")
    if not functions and _is_look_up(draft, subjects, figures):
        shown = [*(subject.output for subject in subjects), *(figure.on_row(draft) for figure in figures)]
        return plan_of(draft, [], identity(draft) + shown, on_rows=True)
    draft.take(*FUNCTIONS)
    if any(subject.role == "one" for subject in subjects) or (functions and not all(f.measure for f in figures)):
        raise Misfit
    outputs = [figure.over_rows(draft, function) for function in [*functions] or (None,) for figure in figures]
    plan = plan_of(draft, keys_of(draft, subjects), outputs)
    by_kind = len(subjects) == 1 and subjects[0].attribute and not draft.view.is_place(subjects[0].attribute)
    if by_kind and not draft.has(Kind.SORT):
        return replace(plan, order=(p.Order(outputs[0].of, descending=True),))
    return plan


def _implies_a_figure(draft: Draft) -> bool:
    """ "Line 2 last week" and "downtime by shift" want a figure, though no word asks for one."""
    told = draft.has(Kind.TOPIC, Kind.LOOSE, Kind.SUM, Kind.TREND, Kind.VERSUS, Kind.VALUE)
    if not draft.view.date or not told:
        return False
    if draft.subjects:
        return all(subject.is_group or subject.role in ("one", "counted") for subject in draft.subjects)
    return not draft.has(Kind.WHICH) and not draft.thresholds


def _only_happened(draft: Draft, figures: list[Figure]) -> bool:
    """ "Which machines had downtime" asks for the machines."""
    asks = any(subject.role == "asked" for subject in draft.subjects) or _asks_for_the_records(draft)
    measured = draft.has(*ASKING_HOW_MUCH, Kind.AND, Kind.AVERAGE, Kind.SUM)
    return asks and not measured and bool(draft.view.date) and all(figure.is_amount for figure in figures)


def _asks_for_the_records(draft: Draft) -> bool:
    """ "List the stoppages", though a column adds them up."""
    listing = [cue for cue in draft.every(Kind.WHICH) if signals(draft.said(cue), Kind.LISTING)]
    return not draft.subjects and any(
        is_record_noun(draft, draft.after(cue, {Kind.PERIOD, Kind.VALUE})) for cue in listing
    )


def _share_plan(draft: Draft, figures: list[Figure]) -> p.Plan | None:
    if figures and figures[0].is_percentage and draft.thresholds:
        draft.charge("share_of_a_rate", 0.8)
    draft.filters += [Filter(test_of(draft, t, ()), t.link, t.measure) for t in draft.thresholds if t.measure]
    draft.thresholds = [threshold for threshold in draft.thresholds if not threshold.measure]
    if not (share := read_share(draft, figures)):
        return None
    output, part = share
    subjects = [subject for subject in _groups(draft) if not part or subject.attribute is not part.attribute]
    return plan_of(draft, keys_of(draft, subjects), [output])


def _groups(draft: Draft) -> list[Subject]:
    if any(subject.role == "each" and subject.attribute and not subject.link.literal for subject in draft.subjects):
        draft.strained = True  # "per mattress" may be a division
    subjects = [subject for subject in draft.subjects if not absorbs(draft, subject)]
    for subject in subjects:
        if subject.role == "bare" and draft.view.date:
            draft.charge("noun_as_group", 0.5)
    return subjects


def _functions(draft: Draft, figures: list[Figure]) -> list[p.Function]:
    functions = [FUNCTIONS[cue.kind] for cue in draft.free(*FUNCTIONS)]
    unsummed = any(f.measure and not f.measure.total and not f.is_percentage for f in figures)
    if functions or not unsummed or not draft.has(Kind.SUM):
        return functions
    priced = any(figure.measure and figure.measure.is_a("price") for figure in figures)
    if not draft.view.date and not (priced and any(other.is_a("stock") for other in draft.view.own)):
        return ["sum"]  # the machines' ratings have a total, but a stock is not worth the sum of its prices
    draft.doubt("total_of_readings")
    return []


def _is_look_up(draft: Draft, subjects: list[Subject], figures: list[Figure]) -> bool:
    """A list with no dates has one row for each thing, so its figures are read and not added up."""
    if draft.view.date or not all(figure.measure for figure in figures) or draft.has(Kind.SUM):
        return False
    summable = all(figure.measure and figure.measure.total for figure in figures)
    listing = draft.has(Kind.WHICH) and bool(draft.thresholds) and not draft.has(*ASKING_HOW_MUCH)
    return not summable or listing or (bool(subjects) and not any(subject.is_group for subject in subjects))


def _divisor(
    draft: Draft, subjects: list[Subject], figures: list[Figure], functions: list[p.Function]
) -> Subject | None:
    """The group that an average is taken over: "per shift", as against "by shift"."""
    one_total = len(figures) == 1 and len(functions) < 2 and (figures[0].is_amount or not figures[0].measure)
    peak_of_one = bool(functions) and functions[0] != "avg" and any(subject.role == "one" for subject in subjects)
    if not one_total and not peak_of_one:
        subjects[:] = [subject for subject in subjects if subject.role != "one"]
        return None
    if draft.thresholds and draft.has(Kind.COUNT_OF) and not functions and any(s.role == "one" for s in subjects):
        raise Misfit  # 单班 says what the threshold holds of
    found = [s for s in subjects if s.role == "one" or (s.role == "each" and functions and _is_averaged_over(draft, s))]
    if found and not functions:
        draft.charge("average_unasked", 0.7)
    return found[-1] if found else None


def _is_averaged_over(draft: Draft, subject: Subject) -> bool:
    if subject.is_time or subject.is_shift or (subject.attribute and subject.attribute.is_a("batch", "order")):
        return True
    cue = subject.link if subject.link.kind is Kind.EACH else draft.before(subject.link)
    return bool(cue and draft.before(cue) in draft.free(Kind.AVERAGE)[:1])


def _across_plan(
    draft: Draft, divisor: Subject, subjects: list[Subject], figure: Figure, function: p.Function
) -> p.Plan:
    draft.take(*FUNCTIONS)
    each_one = one_shift(draft, divisor) if divisor.is_shift else [divisor.output]
    output = figure.over_rows(draft)
    group = draft.say(f"one_{divisor.of.grain}") if isinstance(divisor.of, p.Bucket) else divisor.label
    output = replace(output, label=draft.say("per_group", of=draft.say(function, of=output.label), group=group))
    others = [subject for subject in subjects if subject is not divisor]
    if not others:
        return replace(plan_of(draft, each_one, [output]), across=cast('Literal["avg", "min", "max"]', function))
    if function != "avg" or len(each_one) > 1:
        raise Misfit
    mean = p.Arithmetic(output.of, "/", p.Aggregate("distinct", divisor.of))
    return plan_of(draft, keys_of(draft, others), [replace(output, of=mean)])
