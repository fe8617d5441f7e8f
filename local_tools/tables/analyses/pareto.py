"""The few kinds that make up most of a total."""

from __future__ import annotations

from itertools import accumulate

from local_tools.answer import Answer, Chart, ResultTable, Series
from local_tools.context import ToolContext
from local_tools.registry import Correctable, Effect, tool
from local_tools.tables.analyses.study import Findings, Study, Unsuited
from local_tools.tables.query import plan as p
from local_tools.tables.query.run import MOST_ROWS

MOST_OF_IT = 0.8
MOST_BARS = 15
MOST_SAID = 5


@tool(effect=Effect.READ, for_model=False, title={"en": "Pareto chart", "zh": "帕累托图"})
def pareto(ctx: ToolContext, query: p.Query) -> Answer:
    """Rank the kinds of a total, with their running share, and name those that make up 80% of it."""
    study = Study(ctx)
    return study.answer(query, lambda plan: _findings(study, plan))


def _findings(study: Study, plan: p.Plan) -> Findings:
    if len(plan.keys) != 1 or len(plan.outputs) != 1 or plan.across or not any(p.walk(plan.outputs, p.Aggregate)):
        raise Correctable("A Pareto chart needs a plan with one key and one total.")
    words, (key, figure), outcome = study.words, plan.columns, study.run(plan)
    totals = sorted(((words.value(kind), float(n)) for kind, n in outcome.rows if n), key=lambda total: -total[1])
    if not totals or totals[-1][1] < 0:
        raise Unsuited(study.say("no_shares", label=figure.label))
    whole = sum(amount for _, amount in totals)
    running = [so_far / whole for so_far in accumulate(amount for _, amount in totals)]
    few = next(place for place, share in enumerate(running, 1) if round(share, 9) >= MOST_OF_IT)
    named = (
        words.say("aside", what=f"{kind} {words.value(amount, figure.unit)}", note=words.value(amount / whole, "%"))
        for kind, amount in totals[:few]
    )
    headline = study.say(
        "pareto",
        key=key.label,
        few=few,
        count=len(totals),
        share=words.value(running[few - 1], "%"),
        label=figure.label,
        whole=words.value(whole, figure.unit),
        named=words.listed(named, MOST_SAID, "semicolon"),
    )
    rows = [(kind, amount, amount / whole, share) for (kind, amount), share in zip(totals, running, strict=True)]
    table = ResultTable(
        columns=(key.label, figure.label, study.say("share"), study.say("running_share")),
        rows=tuple(rows[:MOST_ROWS]),
        units=(None, figure.unit, "%", "%"),
        total_rows=len(rows) if len(rows) > MOST_ROWS else None,
    )
    chart = _chart(study, words.say("by", label=figure.label, keys=key.label), figure, totals, few)
    return Findings(outcome, headline, (), totals[0][0], table, chart)


def _chart(study: Study, title: str, figure: p.Output, totals: list[tuple[str, float]], few: int) -> Chart:
    if len(totals) > MOST_BARS:
        few, rest = min(few, MOST_BARS - 1), totals[MOST_BARS - 1 :]
        totals = [*totals[: MOST_BARS - 1], (study.say("rest", count=len(rest)), sum(amount for _, amount in rest))]
    labels, amounts = zip(*totals, strict=True)
    running = tuple(so_far / sum(amounts) for so_far in accumulate(amounts))
    bars = Series(name=figure.label, values=amounts, marked=tuple(range(few)))
    series = (bars, Series(name=study.say("running_share"), values=running))
    return Chart(kind="pareto", title=title, labels=labels, series=series, unit=figure.unit)
