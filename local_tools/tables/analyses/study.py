"""What every analysis does: run its plan within a limit of rows, and word its findings with their source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from local_tools.answer import Answer, Chart, ResultTable, Status
from local_tools.context import ToolContext
from local_tools.language.phrases import Phrases
from local_tools.registry import Correctable
from local_tools.tables.query import plan as p
from local_tools.tables.query.run import NoResult, Outcome, Runner
from local_tools.tables.saying.cautions import cautions
from local_tools.tables.saying.sentence import no_result, sources_of
from local_tools.tables.saying.words import Words

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
MOST_STUDIED_ROWS = 50_000


class Unsuited(Exception):
    """The rows do not allow the analysis. The message says why, to the worker."""


@dataclass(frozen=True)
class Findings:
    outcome: Outcome
    headline: str
    details: Sequence[str]
    figure: str | None
    table: ResultTable
    chart: Chart
    notes: Sequence[str] = ()


class Study:
    def __init__(self, ctx: ToolContext) -> None:
        self.ctx, self.runner = ctx, Runner(ctx)
        self.words = Words(self.runner.catalogue, ctx.language)

    def say(self, key: str, /, **values: object) -> str:
        return PHRASES.say(key, self.ctx.language, **values)

    def run(self, plan: p.Plan) -> Outcome:
        outcome = self.runner.run(plan, MOST_STUDIED_ROWS)
        if outcome.total_rows > MOST_STUDIED_ROWS:
            raise Unsuited(self.say("too_many", count=outcome.total_rows, most=MOST_STUDIED_ROWS))
        if not outcome.rows:
            raise NoResult("no_rows", plan)
        return outcome

    def answer(self, query: p.Query, analyse: Callable[[p.Plan], Findings]) -> Answer:
        try:
            if len(query.plans) != 1:
                raise Unsuited(self.say("one_at_a_time"))
            return self._worded(analyse(query.plans[0]))
        except Unsuited as reason:
            return Answer(status=Status.NOT_FOUND, text=str(reason))
        except NoResult as lack:
            return no_result(self.words, lack)
        except KeyError as missing:
            raise Correctable(f"There is no table or column {missing}. Ask the question again.") from None

    def _worded(self, found: Findings) -> Answer:
        words, outcome = self.words, found.outcome
        scope = [words.scope(outcome.plan.where + outcome.plan.having)]
        if outcome.days and not any(p.walk(outcome.plan.where, p.Within)):
            scope.append(words.say("span", first=outcome.days[0], last=outcome.days[1]))
        said = words.say("scope_joint").join(filter(None, scope))
        brief = self.say("scoped", scope=said, headline=found.headline) if said else found.headline
        brief = brief[0].upper() + brief[1:]
        sources = sources_of([outcome])
        files = words.listed((source.file for source in sources), most=3)
        text = words.say("sourced", sentence=self.say("stop").join((brief, *found.details)), files=files)
        notes = (*found.notes, *cautions(self.runner, words, outcome))
        return Answer(
            status=Status.ANSWERED,
            text=words.say("space").join((text, *notes)),
            brief=brief,
            figure=found.figure,
            table=found.table,
            chart=found.chart,
            sources=sources,
            notes=notes,
        )
