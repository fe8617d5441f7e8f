"""What a planner is given at each thought, and what it may decide."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from local_tools.answer import Answer, Json, ToolCall
from local_tools.context import ToolContext
from local_tools.registry import Tool

Route = Literal["dispatcher", "model"]


@dataclass(frozen=True)
class Step:
    """One call and what came of it: a result, or a problem that says how to mend the call."""

    name: str  # r1, r2, ...: later steps find the result under it in `ctx.results`
    route: Route
    thought: str
    call: ToolCall
    result: Answer | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Exchange:
    """An earlier question of this conversation. Its answer is in `ctx.results` under `name`."""

    name: str
    question: str
    answer: Answer


@dataclass(frozen=True)
class Turn:
    """One question, as far as it has got. `ctx.stop` is set by Stop and by the question's time limit."""

    question: str
    ctx: ToolContext
    tools: Mapping[str, Tool]  # the active ones; the model may call those that are `for_model`
    steps: tuple[Step, ...] = ()
    earlier: tuple[Exchange, ...] = ()  # the last few, oldest first
    fallback: Answer | None = None  # the dispatcher's best reply, which stands if the model passes
    unknown: tuple[str, ...] = ()  # the words that the dispatcher could not account for
    say: Callable[[str], None] = lambda text: None  # shows prose as it is written; check its figures first


@dataclass(frozen=True)
class Act:
    """Call a tool. If the call is `final` and succeeds, its result is the answer and no thought follows."""

    call: ToolCall
    thought: str = ""
    final: bool = False
    focus: Json | None = None  # what a follow-up inherits, by the kind of content


@dataclass(frozen=True)
class Lack:
    """The tool is right, but the question does not give these arguments. The worker is asked for them."""

    call: ToolCall  # with the arguments that are known
    missing: tuple[str, ...]
    question: str = ""  # how to ask, where naming them would not do


@dataclass(frozen=True)
class Finish:
    """End with this answer. The loop adds the sources of the steps that led to it, if it names none."""

    answer: Answer
    focus: Json | None = None


@dataclass(frozen=True)
class Pass:
    """Nothing to add. The next planner has its turn; after the last, the fallback stands."""

    fallback: Answer | None = None
    unknown: tuple[str, ...] = ()
    focus: Json | None = None


Decision = Act | Lack | Finish | Pass


class Planner(Protocol):
    route: Route

    def plan(self, turn: Turn) -> Decision:
        """Called once a step, from any thread. May raise `ModelUnavailable`, which counts as passing."""
