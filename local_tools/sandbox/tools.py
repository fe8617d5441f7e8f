"""The tool that calculates."""

from __future__ import annotations

import ast

from local_tools.answer import Answer
from local_tools.context import ToolContext
from local_tools.registry import Correctable, Effect, tool
from local_tools.sandbox.checking import checked


@tool(
    effect=Effect.READ,
    title={"en": "Calculate", "zh": "计算"},
    examples=("what is 12 times 7.5", "we pack 40 boxes an hour, how many in 6 hours", "每箱24个，35箱一共多少个"),
)
def run_python(ctx: ToolContext, code: str) -> Answer:
    """Calculate in Python; the last expression is the result. There is no file, network, numpy or pandas:
    use earlier results by name, ask_tables(question), convert(value, unit, to) and chart(kind, title, labels, values).
    """
    from local_tools.sandbox.host import Host
    from local_tools.sandbox.presenting import answer_of
    from local_tools.sandbox.running import run

    program, host = checked(code, ctx.limits.python_characters), Host(ctx)
    named = {node.id for node in ast.walk(program) if isinstance(node, ast.Name)}
    try:
        results = {name: host.take(answer) for name, answer in ctx.results.items() if name in named}
    except ValueError as error:
        raise Correctable(f"An earlier result cannot be used: {str(error)[:300]}") from None
    value, printed = run(program, {**host.functions(), **results}, ctx.limits, ctx.stop)
    return answer_of(program, value, printed, host, ctx)


TOOLS = (run_python,)
