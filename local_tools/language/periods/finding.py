"""From a text to its periods: each expression placed in time, in the light of those around it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from local_tools.language.periods.period import DAY, Days, Period, PeriodMention, closed, length, one_day
from local_tools.language.periods.placing import Setting, Unplaceable, outer_unit, place, shift_of
from local_tools.language.periods.reading import Expression, read_expressions
from local_tools.language.periods.steps import TODAY, Chain, Step, chained
from local_tools.language.plant_calendar import PlantCalendar

_EARLIEST_YEAR = 1900
# From November to February is across a new year, not nine months back.
_MONTHS_THAT_WRAP = 9


def find_periods(
    text: str,
    now: datetime,
    calendar: PlantCalendar,
    *,
    ahead: bool = False,
    anchor: Period | None = None,
    blocked: Sequence[tuple[int, int]] = (),
) -> list[PeriodMention]:
    """The periods named in folded text, in order and without overlap.

    `ahead` reads "Friday" as the next one, for due dates. `anchor` is the period of the question that this one
    follows up. No mention overlaps a `blocked` span, such as a machine's name.
    """
    expressions = _shared(text, read_expressions(text, blocked, ahead))
    setting = Setting(now, calendar, ahead, closed(anchor))
    mentions = _mentions(expressions, setting)
    others = _mentions(expressions, replace(setting, other_reading=True))
    return [
        mention if other.period == mention.period else replace(mention, rival=other.period) if mention.period else other
        for mention, other in zip(mentions, others, strict=True)
    ]


def _shared(text: str, expressions: list[Expression]) -> list[Expression]:
    """Give each expression what its neighbour says for both: "March and April 2025", 去年三月和四月."""
    result = list(expressions)
    pairs = [(a, b, text[result[a].end : result[b].start]) for a, b in pairwise(range(len(result)))]
    for a, b, gap in reversed(pairs):
        first, second = result[a], result[b]
        listed = any(first.grammar.links(link, gap) for link in ("and", "comma", "versus"))
        alike = first.steps[-1].rank == second.steps[-1].rank
        if listed and alike and not first.grammar.coarse_first:
            result[a] = replace(first, steps=_inherited(first.steps, second.steps, later=False))
    for a, b, gap in pairs:
        first, second = result[a], result[b]
        steps = _inherited(second.steps, first.steps, later=True)
        year = steps[0]
        another_year = len(steps) == 1 and year.gives == "year" and year.kind in ("year", "relative") and year.n
        compared = first.grammar.links("versus", gap) or (first.steps[-1].selects and first.grammar.links("and", gap))
        # "June against last year" is about June of last year.
        if another_year and compared and first.steps[-1].gives != "year" and not (second.last_steps or second.bound):
            steps = (*steps, Step("same"))
        result[b] = replace(second, steps=steps)
    return result


def _inherited(steps: Chain, neighbour: Chain, later: bool) -> Chain:
    head = steps[0]
    coarser = [step for step in neighbour if step.rank > head.rank]
    # In "June against June last year", sharing the year would compare June with itself.
    twins = steps == neighbour[-len(steps) :]
    if not head.selects or not coarser or twins or head.kind == "leading_or_past" or neighbour[-1].kind == "same":
        return steps
    month = next((step.n for step in neighbour if step.kind == head.kind == "month"), head.n)
    direction = 1 if later else -1
    if (month - head.n) * direction >= _MONTHS_THAT_WRAP and coarser[0].kind in ("year", "relative"):
        coarser[0] = replace(coarser[0], n=coarser[0].n + direction)
    return chained((*coarser, *steps)) or steps


def _mentions(expressions: list[Expression], setting: Setting) -> list[PeriodMention]:
    mentions: list[PeriodMention] = []
    follows_up = setting.anchor is not None
    for expression in expressions:
        mentions.append(_mention(expression, setting, follows_up))
        setting = replace(setting, anchor=closed(mentions[-1].period) or setting.anchor)
        follows_up = follows_up and expression.steps[0].selects and mentions[-1].period is not None
    # In "against the same period last year, how was June", the anchor comes afterwards.
    if len(mentions) > 1 and expressions[0].steps[-1].kind == "same":
        mentions[0] = _mention(expressions[0], replace(setting, anchor=closed(mentions[1].period)), False)
    return mentions


def _mention(expression: Expression, setting: Setting, follows_up: bool) -> PeriodMention:
    found = PeriodMention(expression.start, expression.end, None)
    try:
        if expression.last_steps:
            first, last = _sides(expression.steps, expression.last_steps, setting, follows_up)
            period = Period(first.start, last.end, "span")
            found = replace(found, ends=(first.plain(), last.plain()))
        else:
            days = _place(expression.steps, setting, follows_up)
            period = _bounded(_week(days, expression.week, setting), expression, setting)
            found = replace(found, shift=shift_of(expression.steps, setting))
    except Unplaceable as problem:
        return replace(found, problem=str(problem))
    except (ValueError, OverflowError):  # a year that `date` cannot hold
        return replace(found, problem="no_such_date")
    edges = [day for day in (period.start, period.end) if day]
    if min(edges).year < _EARLIEST_YEAR or (len(edges) == 2 and edges[0] >= edges[1]):
        return PeriodMention(found.start, found.end, None, problem="no_such_date")
    return replace(found, period=period)


def _place(steps: Chain, setting: Setting, follows_up: bool) -> Days:
    """After a question about March 2024, "and April?" is April 2024."""
    anchor, head = setting.anchor, steps[0]
    if follows_up and anchor and head.selects and head.kind != "leading_or_past" and not setting.ahead:
        unit = "month" if head.kind == "nth" and head.unit == "week" and anchor.grain == "month" else outer_unit(head)
        outer = setting.at(anchor.middle, unit)
        # A month of the last twelve may have been named without its year, and then says nothing about one.
        recent = unit == "year" and anchor.start + length("year") > setting.today
        if not recent and anchor.end <= anchor.start + length(unit):
            days = place((Step("anchored", 0, unit), *steps), replace(setting, anchor=outer))
            if days.start <= setting.today:
                return days
    return place(steps, setting)


def _sides(left: Chain, right: Chain, setting: Setting, follows_up: bool) -> tuple[Days, Days]:
    """The side that says more is placed first, and the other is sought from it."""
    right_says_more = not right[0].selects or right[0].rank > left[0].rank
    until_today = right == TODAY
    if left[0].selects and right_says_more and not until_today:
        last = _place(right, setting, follows_up)
        first = place(left, replace(setting, ahead=False), near=last.last)
    else:
        first = _place(left, replace(setting, ahead=setting.ahead and not until_today), follows_up)
        last = place(right, replace(setting, ahead=right[0].selects or setting.ahead, anchor=first), near=first.start)
    return _edge(first, left), _edge(last, right)


def _edge(days: Days, steps: Chain) -> Days:
    """As a boundary, "the start of June" and "the end of June" are single days."""
    if steps[-1].kind == "part" and steps[-1].name in ("start", "end"):
        return one_day(days.start if steps[-1].name == "start" else days.last)
    return days


def _week(days: Days, wording: str, setting: Setting) -> Days:
    if not wording:
        return days
    if wording == "week_of":
        return setting.at(days.start, "week")
    start = days.start if wording == "week_from" else days.end - 7 * DAY
    return Days(start, start + 7 * DAY, "week")


def _bounded(days: Days, expression: Expression, setting: Setting) -> Period:
    edge, tomorrow = _edge(days, expression.steps), setting.today + DAY
    match expression.bound:
        case "since" if edge.start < tomorrow:
            return Period(edge.start, tomorrow, "span")
        case "since" | "onward":
            return Period(edge.start, None, "span")
        case "so_far" if days.start < tomorrow < days.end:
            return Period(days.start, tomorrow, "span")
        case "after":
            return Period(edge.end, None, "span")
        case "before" if expression.steps[-1].name != "end":
            return Period(None, edge.start, "span")
        case "before" | "until" | "by":
            return Period(None, edge.end, "span")
    return days.plain()
