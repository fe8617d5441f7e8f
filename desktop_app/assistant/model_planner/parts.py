"""Cuts a question of several steps into its parts: "line A, then line B, then the difference"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from desktop_app.assistant.dispatcher import content
from desktop_app.assistant.model_planner.calculation import readings
from desktop_app.assistant.model_planner.wording import listed, pattern, say
from local_tools.answer import Json, Status, ToolCall
from local_tools.context import ToolContext
from local_tools.language.normalise import LANGUAGES, fold
from local_tools.language.numerals import find_numbers
from local_tools.language.wordfiles import any_of
from local_tools.proposal import Proposal
from local_tools.sandbox.values import Figure, figure_in

LONGEST_SCALING = 40  # characters
_LIKE_A_CODE = re.compile(r"\D*\d+(?:[-/x]\d+)+\W*")  # 6205-2 may be a part, and 8x20 a size
_ANY_FIGURES = {"r1": Figure(1, None), "r2": Figure(1, None)}


def parts_of(ctx: ToolContext, question: str) -> list[str]:
    """The question itself, unless it is plainly a sequence: a note to be kept may also hold the word "then"."""
    clauses = [clause for clause in pattern("then").split(question.strip()) if any(map(str.isalnum, clause))]
    if len(clauses) < 2:
        return next(_scaled(ctx, clauses[0]), [question]) if clauses else [question]
    clauses[0] = pattern("first").sub("", clauses[0])
    opens = readings(clauses[0], {}) or is_table_question(ctx, clauses[0])
    return clauses if opens or is_calculation(clauses[-1]) else [question]


def is_calculation(part: str) -> bool:
    return bool(readings(part, _ANY_FIGURES))


def from_tables(ctx: ToolContext, part: str, after: tuple[str, ...] = ()) -> Proposal | None:
    """What the tables make of a part, as a follow-up of the parts before it."""
    focus: Json = {}
    proposal = None
    for question in (*after, part):
        proposal = content("tables").propose(replace(ctx, focus=focus), question)
        focus = proposal.focus if proposal else {}
    return proposal


def is_table_question(ctx: ToolContext, part: str) -> bool:
    """Whether the tables know all of its words, even if they would have to ask which reading is meant."""
    if (proposal := from_tables(ctx, part)) is None:
        return False
    return isinstance(proposal.outcome, ToolCall) or (
        proposal.outcome.status is Status.CLARIFY and not proposal.unknown
    )


def _scaled(ctx: ToolContext, question: str) -> Iterator[list[str]]:
    """A table question with a calculation on it: "last week's output times 0.9", "15% of last week's output"."""
    if readings(question, {}):
        return
    reference = min(listed("calculations", "references"))
    for word in re.finditer(rf"(?<![a-z]){any_of(listed('calculations', 'scalings'))}", question, re.IGNORECASE):
        before, after = question[: word.start()].strip(" ,，"), question[word.end() :].strip()
        for asked, calculation in (
            (before, question[word.start() :]),
            (after, f"{question[: word.end()]} {reference}"),
        ):
            short = len(fold(calculation)) <= LONGEST_SCALING
            if (
                asked
                and short
                and is_calculation(calculation)
                and not readings(calculation, {})
                and is_table_question(ctx, asked)
            ):
                yield [asked, calculation]


def is_for_model(ctx: ToolContext, question: str) -> bool:
    """Whether no table or manual need be consulted: it confirms a guess, or is arithmetic on numbers that it gives."""
    if question.startswith(tuple(say("confirmed", language, call="") for language in LANGUAGES)):
        return True
    return bool(find_numbers(fold(question))) and _is_plain_calculation(ctx, question)


def is_worked_out(ctx: ToolContext, question: str) -> bool:
    """Whether a question that the tables cannot take whole is a calculation or several steps, so not for a manual."""
    return _is_plain_calculation(ctx, question) or len(parts_of(ctx, question)) > 1


def _is_plain_calculation(ctx: ToolContext, question: str) -> bool:
    figures = {name: figure for name, result in list(ctx.results.items())[-2:] if (figure := figure_in(result))}
    return not _LIKE_A_CODE.fullmatch(fold(question)) and bool(readings(question, figures))
