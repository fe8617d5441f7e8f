"""Questions drawn from the plant's own tables, to show what can be asked."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from itertools import chain, islice, zip_longest

from local_tools.connectors.errors import ConnectionProblem
from local_tools.context import ToolContext
from local_tools.language.normalise import language_of
from local_tools.language.periods import describe, unit_at
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.view import View
from local_tools.tables.planning.judge import judge
from local_tools.tables.planning.understand import plant_of, prepared, understand
from local_tools.tables.query.combine import run_query
from local_tools.tables.query.run import NoResult, Runner
from local_tools.tables.saying.words import Words

MOST_TRIED_EXAMPLES = 60


def examples(ctx: ToolContext, count: int) -> list[str]:
    """Each is checked to get an answer."""
    plant, _ = plant_of(ctx)
    views = sorted(plant.views.values(), key=lambda view: (not view.date, -len(view.attributes)))
    views = [
        view for view in views if language_of(" ".join(c.name for c in view.table.columns)) == ctx.language
    ] or views
    words = Words(plant.catalogue, ctx.language)
    drafts = chain.from_iterable(zip_longest(*(_drafts(ctx, words, view) for view in views)))
    tried = islice(filter(None, drafts), MOST_TRIED_EXAMPLES)
    return list(islice((question for question in tried if _is_answered(ctx, question)), count))


def _drafts(ctx: ToolContext, words: Words, view: View) -> Iterator[str]:
    measures = [a for a in view.of_role(Role.NUMBER) if not a.joined and not a.is_a("target", "minimum")]
    labels = [a for a in view.own if a.role is Role.LABEL and a.column and a.column.values]
    if not measures or not labels:
        return
    measures.sort(key=lambda a: not a.is_a("good", "output", "downtime", "stock"))
    measure = measures[0].label(ctx.language)
    if not (view.date and view.date.column):
        named = view.identity[-1].column if view.identity else None
        yield from (
            words.say("ask_look_up", measure=measure, value=value) for value in (named.values[:2] if named else ())
        )
        return
    label = min(labels, key=lambda a: (a.is_a("shift"), not view.is_place(a)))
    assert label.column
    last = min(date.fromisoformat(str(view.date.column.high)[:10]), ctx.now.date())
    month = unit_at(last, "month", ctx.calendar, -(last.day < 15))
    last_month = unit_at(ctx.now.date(), "month", ctx.calendar, -1)
    current = bool(last_month.start and last >= last_month.start)
    period = words.say("last_month") if current else describe(month, ctx.language)
    yield words.say("ask_total", measure=measure, value=label.column.values[0], period=period)
    yield words.say("ask_by", measure=measures[-1].label(ctx.language), column=label.column.name, period=period)
    yield words.say("ask_trend", measure=measure)


def _is_answered(ctx: ToolContext, question: str) -> bool:
    readings = understand(ctx, prepared(ctx, question)).found.readings
    try:
        if not readings or not (verdict := judge(ctx, readings)).sure:
            return False
        return bool(run_query(Runner(ctx), verdict.readings[0].query).rows)
    except (NoResult, ConnectionProblem):
        return False
