"""A result as one sentence, with its table, chart and sources."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from local_tools.answer import Answer, Chart, ResultTable, Series, Source, Status, ToolCall
from local_tools.tables.planning.focus import Wording
from local_tools.tables.query import plan as p
from local_tools.tables.query.combine import Result
from local_tools.tables.query.run import NoResult, Outcome, Row, Runner
from local_tools.tables.saying.cautions import cautions
from local_tools.tables.saying.chips import chips
from local_tools.tables.saying.words import Words

MOST_SAID_ROWS = 8
MOST_CHARTED = 400


def answer_of(runner: Runner, result: Result, wording: Wording) -> Answer:
    words = Words(runner.catalogue, runner.ctx.language)
    columns = columns_of(words, result)
    label, value, figure = _statement(words, result, columns)
    scope = scope_of(
        words, [_as_asked(asked, outcome) for asked, outcome in zip(result.query.plans, result.outcomes, strict=True)]
    )
    key = ("figure" if figure and len(columns) == 1 else "listing") + ("" if scope else "_unscoped")
    sentence = words.say(key, label=label, scope=scope, value=value)
    sentence = sentence[0].upper() + sentence[1:] if not sentence[1:2].isupper() else sentence
    working = _working(words, result)
    sources = sources_of(result.outcomes)
    notes = tuple(dict.fromkeys(note for outcome in result.outcomes for note in cautions(runner, words, outcome)))
    shown = words.say("aside", what=sentence, note=working) if working else sentence
    text = words.say("sourced", sentence=shown, files=words.listed((source.file for source in sources), most=3))
    total = result.outcomes[0].total_rows
    return Answer(
        status=Status.ANSWERED,
        text=words.say("space").join((text, *notes)),
        figure=figure,
        brief=sentence,
        table=ResultTable(
            columns=tuple(column.label for column in columns),
            rows=result.rows,
            units=tuple(column.unit for column in columns),
            total_rows=total if result.shape == "one" and total > len(result.rows) else None,
        ),
        chart=_chart(result, columns, label),
        sources=sources,
        chips=tuple(chips(words, result, wording)),
        notes=notes,
    )


def _as_asked(asked: p.Plan, outcome: Outcome) -> Outcome:
    """ "Those with no downtime" is said as that, and not by naming all the others."""
    pairs = zip(asked.where, outcome.plan.where, strict=True)
    where = tuple(one if isinstance(one, p.Among) and one.negated else other for one, other in pairs)
    return replace(outcome, plan=replace(outcome.plan, where=where))


def sources_of(outcomes: Sequence[Outcome]) -> tuple[Source, ...]:
    sources: dict[str, Source] = {}
    for outcome in outcomes:
        rows = ToolCall(tool="table_rows", arguments={"plan": p.as_json(_behind(outcome))})
        for file in outcome.files:
            sources.setdefault(file.path, Source(file=file.name, path=file.path, rows=rows))
    return tuple(sources.values())


def _behind(outcome: Outcome) -> p.Plan:
    """The conditions on the rows that made a result: of a ranking, the rows of those that it names."""
    plan = outcome.plan
    chosen = (
        tuple(row[0] for row in outcome.rows if isinstance(row[0], str | int)) if plan.places or plan.having else ()
    )
    narrowed = (p.OneOf(plan.columns[0].of, chosen),) if chosen and not plan.across else ()
    return p.Plan(plan.table, plan.where + narrowed)


def scope_of(words: Words, outcomes: Sequence[Outcome]) -> str:
    """The conditions that all the plans share, and the dates of the records where no period was asked for."""
    first = outcomes[0]
    shared = [c for c in first.plan.where + first.plan.having if len(outcomes) == 1 or _shared(words, c, outcomes)]
    scope = words.scope(shared)
    undated = not any(p.walk(tuple(outcome.plan.where for outcome in outcomes), p.Within))
    if undated and first.days and first.days[0] != first.days[1] and any(p.walk(first.plan.outputs, p.Aggregate)):
        span = words.say("span", first=first.days[0], last=first.days[1])
        return words.say("scope_joint").join(filter(None, (scope, span)))
    return scope


def _shared(words: Words, condition: p.Condition, outcomes: Sequence[Outcome]) -> bool:
    said = words.condition(condition)
    return all(said in map(words.condition, outcome.plan.where + outcome.plan.having) for outcome in outcomes)


def columns_of(words: Words, result: Result) -> list[p.Output]:
    query, plan = result.query, result.query.plans[0]
    keys, figure = list(plan.columns[: len(plan.columns) - len(plan.outputs)]), plan.columns[-1]
    if result.shape == "one":
        return list(plan.columns)
    if result.shape == "stacked":
        return [p.Output(words.say("side"), p.Constant("")), *plan.columns]
    if result.shape == "columns":
        return keys + [p.Output(side, figure.of, figure.unit) for side in query.sides]
    if query.combine == "per":
        other = query.plans[1].outputs[0]
        amount = words.value(float(query.per), other.unit) if query.per != 1 or other.unit else ""
        label = words.say("per", top=figure.label, bottom=f"{amount.removeprefix('1 ')} {other.label}".strip())
        return [*keys, p.Output(label, figure.of, figure.unit)]
    relative = query.combine == "change"
    label = words.say("change" if relative else "difference", label=figure.label)
    return [*keys, p.Output(label, figure.of, "%" if relative else figure.unit)]


def _statement(words: Words, result: Result, columns: list[p.Output]) -> tuple[str, str, str | None]:
    """What is given, its value in words, and the key figure if there is one."""
    plan, rows = result.query.plans[0], result.rows
    figured = any(p.walk(plan.outputs, p.Aggregate))
    keys = len(columns) - (len(result.outcomes) if result.shape == "columns" else len(plan.outputs))
    said = words.listed(
        (_row(words, row, columns, keys if figured else None) for row in rows), MOST_SAID_ROWS, "semicolon"
    )
    names = words.listed(column.label for column in columns[:keys])
    label = words.listed(column.label for column in columns[keys:]) or names
    if not rows:
        return names or words.say("records"), words.say("nothing"), words.say("nothing")
    figure = words.value(rows[0][-1], columns[-1].unit) if len(rows) == 1 else None
    if len(rows) == 1 and len(columns) == 1:
        return label, figure or "", figure
    if plan.places:
        return _ranked_label(words, plan, names), said, words.value(rows[0][0]) if plan.keys and figure else figure
    if result.shape == "columns":
        label = plan.columns[-1].label
    if figured and plan.keys and not plan.across and len(rows) > 1:
        label = words.say("by", label=label, keys=names)
    return (
        (label if figured else columns[-1].label if len(rows) == 1 else words.listed(c.label for c in columns)),
        said,
        figure,
    )


def title_of(words: Words, plan: p.Plan) -> str:
    """What a plan gives, before it has been run: "Output by Line"."""
    names, figures = (words.listed(column.label for column in part) for part in (plan.keys, plan.outputs))
    if plan.places and plan.keys:
        return _ranked_label(words, plan, names)
    return words.say("by", label=figures, keys=names) if names and figures and not plan.across else figures or names


def _ranked_label(words: Words, plan: p.Plan, names: str) -> str:
    order = plan.order[0]
    if isinstance(order.by, p.Field) and words.column(order.by).role == "date":
        return words.say("latest" if order.descending else "earliest")
    label = next((output.label for output in plan.outputs if output.of == order.by), words.expression(order.by))
    if plan.places and plan.places[0] > 1:
        label = words.say("placed", label=label, place=plan.places[0])
    return words.say("highest" if order.descending else "lowest", label=label, keys=names or words.say("record"))


def _row(words: Words, row: Row, columns: list[p.Output], keys: int | None) -> str:
    """Names stand alone; a figure has its heading where there are several."""
    figures = sum(isinstance(cell, float) for cell in row) if keys is None else len(row) - keys
    cells = []
    for at, (cell, column) in enumerate(zip(row, columns, strict=True)):
        is_figure = isinstance(cell, float) if keys is None else at >= keys
        value = words.say("unrecorded") if cell is None and is_figure else words.value(cell, column.unit)
        headed = (is_figure and figures > 1) or (isinstance(cell, int) and not is_figure)
        cells.append(words.say("pair", label=column.label, value=value) if headed else value)
    # "Cell 3 7,982" would read as one number.
    return reduce(lambda said, cell: said + (", " if said[-1].isdigit() and cell[0].isdigit() else " ") + cell, cells)


def _working(words: Words, result: Result) -> str:
    """How a figure that is not a column was worked out."""
    first = result.outcomes[0]
    if result.shape == "derived" and len(result.rows) == 1 and not first.plan.keys:
        sides = result.query.sides or tuple(outcome.plan.outputs[0].label for outcome in result.outcomes)
        figures = (words.value(outcome.rows[0][-1], outcome.plan.outputs[-1].unit) for outcome in result.outcomes)
        one, other = (words.say("pair", label=side, value=value) for side, value in zip(sides, figures, strict=True))
        return words.say("against", first=one, second=other)
    if len(first.plan.outputs) != 1:
        return ""
    figure = first.plan.outputs[0].of
    if isinstance(figure, p.Aggregate) and figure.function == "avg" and result.shape == "one" and not first.plan.keys:
        return words.say("averaged", count=first.records) if first.records > 1 else ""
    if isinstance(figure, p.Arithmetic) and isinstance(figure.left, p.Aggregate):
        part = [condition for condition in figure.left.where if not isinstance(condition, p.Filled)]
        if part:
            return f"{words.scope(part)} ÷ {words.expression(figure.right)}"
    worked_out = len({*p.walk(figure, p.Field)}) > 1 and not any(p.walk(figure, p.Bucket))
    return words.expression(figure) if worked_out else ""


def _chart(result: Result, columns: list[p.Output], title: str) -> Chart | None:
    plan, rows = result.query.plans[0], result.rows
    keys = len(columns) - (len(result.outcomes) if result.shape == "columns" else len(plan.outputs))
    if not 1 < len(rows) <= MOST_CHARTED or not keys or not any(p.walk(plan.outputs, p.Aggregate)):
        return None
    same_unit = [at for at in range(keys, len(columns)) if columns[at].unit == columns[-1].unit]
    timed = keys == 1 and isinstance(columns[0].of, p.Bucket) and not plan.order
    return Chart(
        kind="line" if timed else "bar",
        title=title,
        labels=tuple(" ".join(str(cell) for cell in row[:keys] if cell is not None) for row in rows),
        series=tuple(Series(name=columns[at].label, values=tuple(row[at] for row in rows)) for at in same_unit),  # type: ignore[misc]
        unit=columns[-1].unit,
    )


def no_result(words: Words, lack: NoResult) -> Answer:
    table = words.catalogue.table(lack.plan.table)
    if lack.conflict:
        text = words.say("conflict", files=words.listed(lack.conflict.files), example=lack.conflict.example)
        return Answer(status=Status.CLARIFY, text=text)
    if lack.reason == "no_period":
        within = next(p.walk(lack.plan.where, p.Within))
        column = words.column(within.of)
        first, last = (str(day)[: 7 if column.grain == "month" else 10] for day in (column.low, column.high))
        text = words.say("no_period", table=table.name, period=words.condition(within), first=first, last=last)
    else:
        label = lack.plan.columns[-1].label if lack.plan.columns else ""
        text = words.say(lack.reason, table=table.name, label=label, scope=words.scope(lack.plan.where))
    return Answer(
        status=Status.NOT_FOUND, text=text, sources=tuple(Source(file=f.name, path=f.path) for f in table.files[:3])
    )
