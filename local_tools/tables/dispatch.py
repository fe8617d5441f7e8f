"""What the tables make of a question."""

from __future__ import annotations

from dataclasses import replace

from local_tools.answer import Json, ToolCall
from local_tools.context import ToolContext
from local_tools.language.glossary import pieces_of
from local_tools.language.normalise import fold, language_of
from local_tools.proposal import Proposal
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.focus import Focus, focus_of
from local_tools.tables.planning.follow_up import FollowUp
from local_tools.tables.planning.judge import judge
from local_tools.tables.planning.understand import Understood, plant_of, prepared, understand
from local_tools.tables.query import plan as p
from local_tools.tables.saying.asking_back import CHOSEN, ask_which, chosen
from local_tools.tables.saying.examples import examples
from local_tools.tables.saying.refusal import refuse, withheld

__all__ = ["examples", "propose", "read", "vocabulary", "warm"]

ANALYSIS_TOOLS = {
    Kind.UNUSUAL: "find_unusual",
    Kind.ANALYSE: "find_unusual",
    Kind.CONTROL: "control_limits",
    Kind.PARETO: "pareto",
}
UNLIKELY = 0.2  # a manual may well fit better than a reading this unlikely
LONGEST_QUESTION = 80  # words, or Chinese characters


def propose(ctx: ToolContext, question: str) -> Proposal | None:
    question, _, choice = question.partition(CHOSEN)
    if choice:
        ctx = replace(ctx, focus={}, language=language_of(question, ctx.language))
    if len(pieces_of(fold(question[:2000]))) > LONGEST_QUESTION or not plant_of(ctx)[0].views:
        return None
    understood, kept = read(ctx, question)
    measured = understood.found.readings and understood.found.readings[0].draft.measures
    if not measured and (hidden := withheld(understood.question)):
        return hidden
    if not understood.found.readings:
        refusal = refuse(understood)
        return refusal and Proposal(refusal.outcome, refusal.fit, kept, refusal.unknown)
    verdict = judge(ctx, understood.found.readings)
    likeliest = verdict.readings[0]
    best = chosen(verdict.readings, choice) if choice else likeliest if verdict.sure else None
    if not best:
        fit = min(_fit(likeliest), 0.85) if verdict.likelihood > UNLIKELY else 0.5
        return Proposal(ask_which(verdict.readings), fit, focus_of(likeliest).model_dump(mode="json"))
    focus = focus_of(best)
    arguments = {"query": p.as_json(best.query)}
    if not best.analysis:
        arguments["wording"] = focus.wording.model_dump(mode="json")
    call = ToolCall(tool=ANALYSIS_TOOLS[best.analysis] if best.analysis else "query_table", arguments=arguments)
    return Proposal(call, _fit(best), focus.model_dump(mode="json"))


def read(ctx: ToolContext, question: str) -> tuple[Understood, Json]:
    """A question's readings in its conversation, and what is left of the conversation if there are none."""
    focus = Focus.model_validate(ctx.focus) if ctx.focus else None
    understood = understand(ctx, prepared(ctx, question), focus.period if focus else None)
    if not focus:
        return understood, {}
    follow_up = FollowUp(ctx, focus, understood)
    # A follow-up that fails leaves the conversation where it was; a new question does not.
    return follow_up.resolve(), ctx.focus if follow_up.leans_back else {}


def _fit(reading: Reading) -> float:
    """A question with no period and no thing of the plant's in it may be one for the manuals."""
    draft = reading.draft
    named = any(link.kind is Kind.VALUE and not link.partial for link in draft.links)
    if draft.has(Kind.PERIOD, Kind.LATEST, Kind.SUM, Kind.AVERAGE, Kind.OVERDUE):
        return 1
    return 0.95 if named and not draft.view.date else 0.8


def vocabulary(ctx: ToolContext) -> list[str]:
    """The plant's names, those that workers say most first: places, measures, then the other values."""
    ranked: list[tuple[float, str]] = []
    for view in plant_of(ctx)[0].views.values():
        for attribute in view.attributes:
            if attribute.role is not Role.LABEL:
                common = attribute.column or (attribute.unit == "%" and attribute.is_a("good", "defect"))
                ranked += [(1 if attribute.role is Role.NUMBER else 4, attribute.label(ctx.language))] if common else []
            elif not attribute.joined:
                values = [value for value in view.values(attribute).named if isinstance(value, str)]
                rank = (
                    0 if view.is_place(attribute) else 5 if attribute.is_a("action", "remark") else 2 + len(values) / 50
                )
                ranked += [(3, attribute.label(ctx.language)), *((rank, value) for value in values)]
    taught = [*ctx.library.teachings.words(), *ctx.library.teachings.metrics()]
    return list(dict.fromkeys([*taught, *(name for _, name in sorted(ranked, key=lambda entry: entry[0]))]))


def warm(ctx: ToolContext) -> None:
    """Index the plant's names, so that the first question does not wait for it."""
    plant_of(ctx)[1].warm()
    examples(ctx, 1)
