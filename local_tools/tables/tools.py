"""The tools that answer from tables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from local_tools.answer import Answer, ResultTable, Status, ToolCall
from local_tools.context import ToolContext
from local_tools.registry import Correctable, Effect, tool
from local_tools.tables import dispatch
from local_tools.tables.analyses import ANALYSES
from local_tools.tables.catalogue import FILE_COLUMN, ROW_COLUMN, SHEET_COLUMN
from local_tools.tables.planning.focus import Wording
from local_tools.tables.query import plan as p
from local_tools.tables.query.combine import run_query
from local_tools.tables.query.run import MOST_ROWS, NoResult, Runner
from local_tools.tables.saying.sentence import answer_of, no_result
from local_tools.tables.saying.words import Words


@contextmanager
def known_names() -> Iterator[None]:
    try:
        yield
    except KeyError as missing:
        raise Correctable(f"There is no table or column {missing}. Ask the question again.") from None


@tool(effect=Effect.READ, for_model=False, title={"en": "Query the tables", "zh": "查询表格"})
def query_table(ctx: ToolContext, query: p.Query, wording: Wording | None = None) -> Answer:
    """Run a typed plan over the plant's tables."""
    runner = Runner(ctx)
    try:
        with known_names():
            return answer_of(runner, run_query(runner, query), wording or Wording(text=""))
    except NoResult as lack:
        return no_result(Words(runner.catalogue, ctx.language), lack)


@tool(effect=Effect.READ, for_model=False, title={"en": "List the rows", "zh": "列出原始行"})
def table_rows(ctx: ToolContext, plan: p.Plan) -> Answer:
    """List the rows that meet a plan's conditions, each with its file, sheet and row."""
    runner = Runner(ctx)
    words = Words(runner.catalogue, ctx.language)
    with known_names():
        builder = runner.builder(plan.table)
        table = builder.table
        columns = [column for column in table.columns if not column.withheld]
        origin = [] if table.server else [builder.base.c[key] for key in (FILE_COLUMN, SHEET_COLUMN, ROW_COLUMN)]
        statement = builder.select([*(builder.base.c[column.key] for column in columns), *origin], plan.where)
        found = runner.fetch(table, statement.limit(MOST_ROWS))
        total = int(
            runner.rows(p.Plan(table.key, plan.where, outputs=(p.Output("", p.Aggregate("count")),)))[0][0] or 0
        )
    files = {file.id: file.name for file in table.files}
    rows = tuple((*row[:-3], files.get(row[-3]), *row[-2:]) if origin else row for row in found)  # type: ignore[arg-type]
    headings = [column.name for column in columns] + [words.say(key) for key in ("file", "sheet", "row") if origin]
    units = (*(column.unit for column in columns), *[None] * len(origin))
    listed = ResultTable(
        columns=tuple(headings), rows=rows, units=units, total_rows=total if total > len(rows) else None
    )
    return Answer(status=Status.ANSWERED, text=words.say("rows_behind", count=total, table=table.name), table=listed)


@tool(
    effect=Effect.READ,
    title={"en": "Ask the tables", "zh": "查表"},
    examples=("output of a line in a month", "某条产线某个月的产量", "stock of a spare part", "downtime of a machine"),
)
def ask_tables(ctx: ToolContext, question: str, after: tuple[str, ...] = ()) -> Answer:
    """Answer one plain question from the plant's spreadsheets: output, yield, downtime, stock, readings."""
    ctx = replace(ctx, focus={})
    for earlier in after:
        ctx = replace(ctx, focus=proposal.focus if (proposal := dispatch.propose(ctx, earlier)) else {})
    proposal = dispatch.propose(ctx, question)
    if not proposal:
        words = Words(Runner(ctx).catalogue, ctx.language)
        return Answer(status=Status.NOT_FOUND, text=words.say("unknown", words=words.say("quoted", words=question)))
    if not isinstance(call := proposal.outcome, ToolCall):
        return call
    chosen = next(each for each in TOOLS if each.name == call.tool)
    return chosen(ctx, **chosen.bind(call.arguments))


TOOLS = (query_table, table_rows, ask_tables, *ANALYSES)
