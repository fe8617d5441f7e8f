"""What a figure leaves out: days that the records do not reach, a line that did not report, a file gone stale."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, timedelta

from local_tools.language.periods import Period
from local_tools.tables.catalogue import Role, Table
from local_tools.tables.linking.attribute import attribute_of
from local_tools.tables.query import plan as p
from local_tools.tables.query.run import Outcome, Runner
from local_tools.tables.saying.words import Words

USUAL_DAYS = 28  # before the period, to see who usually reports
USUAL_SHARE = 0.9
IDLE_DAYS = 3  # a weekend at either end of a period is no gap
MOST_REPORTERS = 40
MOST_CHECKED_RECORDS = 100_000


def cautions(runner: Runner, words: Words, outcome: Outcome) -> Iterator[str]:
    table, library = runner.catalogue.table(outcome.plan.table), runner.ctx.library
    dated = (c for c in outcome.plan.where if isinstance(c, p.Within) and c.of == p.Field(table.key, table.date or ""))
    if (within := next(dated, None)) and not within.negated:
        yield from _edges(words, table, within.period, runner.ctx.now.date())
        summed = any(total.function == "sum" for total in p.walk(outcome.plan.outputs, p.Aggregate))
        if summed and outcome.records <= MOST_CHECKED_RECORDS:
            yield from _absences(runner, words, outcome.plan, within)
    for cell in dict.fromkeys(p.walk(outcome.plan.outputs, p.Field)):
        if unread := words.column(cell).unread:
            yield words.say("unread", count=unread, column=words.column(cell).name)
    if since := library.staleness(file.id for file in outcome.files):
        yield words.say("stale", time=f"{since:%Y-%m-%d %H:%M}")


def _edges(words: Words, table: Table, period: Period, today: date) -> Iterator[str]:
    column = table.column(table.date or "")
    if not column.low or not column.high:
        return
    first, last = (date.fromisoformat(str(day)[:10]) for day in (column.low, column.high))
    if period.start and (first - period.start).days > IDLE_DAYS:
        yield words.say("starts_late", day=first)
    slack = 31 if column.grain == "month" else IDLE_DAYS * (bool(period.end) and (period.end or today) <= today)
    if (min(period.end or today, today + timedelta(days=1)) - last).days > slack + 1:
        yield words.say("ends_early", day=str(last)[: 7 if column.grain == "month" else 10])


def _absences(runner: Runner, words: Words, plan: p.Plan, within: p.Within) -> Iterator[str]:
    table, start = runner.catalogue.table(plan.table), within.period.start
    if not start:
        return
    before = p.Within(within.of, Period(start - timedelta(days=USUAL_DAYS), start, "span"))
    for column in table.columns:
        reporter = column.role is Role.LABEL and 1 < column.distinct <= MOST_REPORTERS and not column.withheld
        if reporter and attribute_of(table, column, joined=False).is_a("line", "shift", "department"):
            cell = p.Field(table.key, column.key)
            asked = tuple(c for c in plan.where if isinstance(c, p.OneOf) and c.of == cell)
            usual, usual_days = _days_reported(runner, cell, before, asked)
            regulars = [who for who, days in usual.items() if days >= USUAL_SHARE * usual_days > 1]
            present, days = _days_reported(runner, cell, within, asked) if regulars else ({}, 0)
            for who in regulars:
                if absent := days - present.get(who, 0):
                    yield words.say("missing", who=who, count=absent)


def _days_reported(
    runner: Runner, cell: p.Field, within: p.Within, asked: tuple[p.Condition, ...]
) -> tuple[dict[object, int], int]:
    """On how many days of a period each value has rows, and on how many any has."""
    days = (p.Output("", p.Aggregate("distinct", p.Bucket(within.of, "day"))),)
    each = runner.rows(p.Plan(cell.table, (within, *asked), (p.Output("", cell),), days))
    every = runner.rows(p.Plan(cell.table, (within,), outputs=days))
    return {who: int(count or 0) for who, count in each if who is not None}, int(every[0][0] or 0)
