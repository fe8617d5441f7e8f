"""A step that calculates. Plain arithmetic is run; a sum told as a story is put back to the worker."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from itertools import permutations

from desktop_app.assistant.model_planner.expressions import literal
from desktop_app.assistant.model_planner.prompting import Reply
from desktop_app.assistant.model_planner.request import Request
from desktop_app.assistant.model_planner.wording import pattern, say
from desktop_app.assistant.planning import Act, Decision, Finish, Turn
from local_tools.answer import Answer, Choice, Status, ToolCall
from local_tools.sandbox.formulas import Formula
from local_tools.sandbox.tools import run_python
from local_tools.sandbox.values import Figure
from models.chat import grammars

MOST_NUMBERS = 4


def calculate(turn: Turn, question: str, codes: Sequence[str], figures: Mapping[str, Figure]) -> Decision:
    """`codes` are the question's readings. The model's grammar admits nothing else."""
    language = turn.ctx.language
    shown = [_shown(code, figures, turn) for code in codes]
    if len(codes) > 1:
        return _choice_of("which_reading", shown, turn)
    if any(step.problem and step.call.arguments.get("code") == codes[0] for step in turn.steps):
        return Finish(Answer(status=Status.CLARIFY, text=say("no_value", language, formula=shown[0])))
    reply = Reply(turn, question, [run_python], [name for name in figures if name in _operands(codes[0])])
    thought = reply.think()
    reply.act(run_python.name)
    return Act(ToolCall(tool=run_python.name, arguments={"code": reply.one_of("code", codes)}), thought)


def is_story(request: Request, figures: Mapping[str, Figure]) -> bool:
    """Whether it asks for an amount and gives a few figures for it. One that names a period is about records."""
    count = len(request.numbers) + bool(figures and request.refers_back)
    worded = pattern("arithmetic").search(request.folded) and pattern("asks_amount").search(request.folded)
    return bool(worded) and not request.periods and 2 <= count <= MOST_NUMBERS


def guess(turn: Turn, request: Request, figures: Mapping[str, Figure]) -> Decision:
    """The model's own formula, of all the question's numbers and no others, as a question back."""
    results = list(figures)[-1:] if request.refers_back else []
    numbers = [*results, *map(literal, request.numbers)]
    reply = Reply(turn, request.text, [run_python], results)
    reply.think()
    reply.act(run_python.name)
    codes = [reply.argument("code", _grammar(numbers))]
    if len(numbers) == 2:
        # A small model often picks the wrong one of these.
        codes += [sign.join(numbers) for sign in (" * ", " / ") if sign == " / " or sign not in codes[0]]
    return _choice_of("which_sum", [_shown(code, figures, turn) for code in dict.fromkeys(codes)], turn)


def _choice_of(phrase: str, formulas: Sequence[str], turn: Turn) -> Finish:
    text = say(phrase, turn.ctx.language, readings=say("or", turn.ctx.language).join(formulas))
    choices = tuple(Choice(label=formula, ask=formula) for formula in formulas)
    return Finish(Answer(status=Status.CLARIFY, text=text, choices=choices))


def _grammar(numbers: Sequence[str]) -> str:
    """Each number once, in any order, with the first two perhaps in brackets."""
    ways = []
    for order in dict.fromkeys(permutations(map(grammars.literal, numbers))):
        ways.append(" sign ".join(order))
        if len(order) > 2:
            ways.append(" sign ".join([f'"(" {order[0]} sign {order[1]} ")"', *order[2:]]))
    return f'start: {" | ".join(ways)}\nsign: " + " | " - " | " * " | " / "'


def _operands(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def _shown(code: str, figures: Mapping[str, Figure], turn: Turn) -> str:
    """In words that can be asked as a question in their turn."""
    formula, expression = Formula(figures, turn.ctx.language), ast.parse(code, mode="eval").body
    match expression:
        case ast.Call(func=ast.Name(id="convert"), args=[*_, ast.Constant(value=unit)]):
            return say("converted", turn.ctx.language, amount=formula.text(expression), unit=unit)
    return formula.text(expression)
