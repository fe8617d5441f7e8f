"""The prompt in its three parts, role, demonstration and task, and the reply as the model writes it."""

from __future__ import annotations

import hmac
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from desktop_app.assistant.model_planner.observations import cleaned, observation
from desktop_app.assistant.model_planner.wording import FOLDER, data
from desktop_app.assistant.planning import Turn
from local_tools.answer import Answer
from local_tools.figures import unsupported_figures
from local_tools.guards.toolbox import built_in_tools
from local_tools.registry import Tool
from models.chat.grammars import literal
from models.chat.prompt import Message, Prompt

if TYPE_CHECKING:
    from models.chat.model import ChatModel

THOUGHT_CHARACTERS = 30
DESCRIPTION_CHARACTERS = 300
ARGUMENT_CHARACTERS = 100
REPLY_TOKENS = 400
# On two cores the model reads about 80 tokens a second, so a step shows it little.
TASK_TOKENS = 400

LINES = data("prompts/task")
_SECRET = secrets.token_bytes(16)
_THOUGHT = rf'start: / [^\x00-\x1f0-9:]{{1,{THOUGHT_CHARACTERS}}}/ "\n"'


@cache
def fixed_part() -> tuple[Message, ...]:
    """The role with the built-in tools, then the demonstration."""
    role = (FOLDER / "prompts" / "role.txt").read_text(encoding="utf-8").strip()
    tools = [_signature(tool) for tool in built_in_tools() if tool.for_model]
    messages = [Message("system", "\n".join([role, *tools]))]
    for example in data("prompts/demonstration")["example"]:
        messages += [Message("user", example["user"]), Message("assistant", example["assistant"])]
    return tuple(messages)


class Reply:
    """One step's reply. Code writes the labels, so the model has no place to write an observation."""

    def __init__(self, turn: Turn, question: str, offered: Iterable[Tool], results: Sequence[str] = ()) -> None:
        """`results` names the results that the question refers to."""
        self._chat: ChatModel = turn.ctx.models.chat()
        self._stop, self._question = turn.ctx.stop, question
        added = [_signature(tool) for tool in offered if tool not in built_in_tools()]
        room = min(self._chat.room(_prompt(added, question)), TASK_TOKENS + REPLY_TOKENS) - REPLY_TOKENS
        most = turn.ctx.limits.observation_characters
        while True:
            seen = _observations(turn, results, most)
            self.prompt = _prompt([*added, *seen], question)
            if most < 50 or self._chat.room(_prompt(added, question)) - self._chat.room(self.prompt) <= room:
                break
            most //= 2

    def think(self) -> str:
        """A thought of a few words. One with a figure that the question lacks is not shown."""
        thought = self._fill(LINES["thought"], _THOUGHT)
        return "" if unsupported_figures(thought, [self._question]) else thought

    def weigh(self, names: Sequence[str]) -> list[float]:
        """How likely the model finds each action, with `none` last."""
        asking = replace(self.prompt, begun=self.prompt.begun + LINES["action"])
        return self._chat.weigh(asking, [f" {name}\n" for name in (*names, LINES["no_tool"])], stop=self._stop)

    def act(self, name: str) -> None:
        self._add(f"{LINES['action']} {name}\n")

    def argument(self, name: str, grammar: str, description: str = "") -> str:
        """The text of one argument. `grammar` is a Lark grammar for it."""
        description = cleaned(description, DESCRIPTION_CHARACTERS)[:ARGUMENT_CHARACTERS].rstrip(".")
        label = LINES["described_argument" if description else "argument"].format(name=name, description=description)
        return self._fill(label, f'start: " " value "\\n"\n{grammar.replace("start:", "value:", 1)}')

    def one_of(self, name: str, texts: Iterable[str]) -> str:
        return self.argument(name, f"start: {' | '.join(map(literal, texts))}")

    def _fill(self, label: str, grammar: str) -> str:
        self._add(label)
        self._add(text := self._chat.fill(self.prompt, grammar, max_tokens=REPLY_TOKENS, stop=self._stop))
        return text.strip()

    def _add(self, text: str) -> None:
        self.prompt = replace(self.prompt, begun=self.prompt.begun + text)


def _signature(tool: Tool) -> str:
    return str(LINES["tool"].format(name=tool.name, description=cleaned(tool.description, DESCRIPTION_CHARACTERS)))


def _prompt(lines: list[str], question: str) -> Prompt:
    asked = LINES["question"].format(question=" ".join(question.split()))
    return Prompt(fixed_part(), (Message("user", "\n".join([*lines, asked])),))


def _observations(turn: Turn, results: Sequence[str], most: int) -> list[str]:
    """The results that are referred to, and the failures since the last call that succeeded."""
    seen: list[tuple[str, Answer | str]] = [(name, turn.ctx.results[name]) for name in results]
    failures: list[tuple[str, Answer | str]] = []
    for step in turn.steps:
        failure = LINES["failure"].format(call=f"{step.call.tool}{step.call.arguments}", problem=step.problem)
        failures = [*failures, (step.name, failure)] if step.problem else []
    if not seen + failures:
        return []
    # The same at each step of a turn, so that what the model has read need not be read again.
    nonce = hmac.digest(_SECRET, f"{turn.ctx.now} {turn.question}".encode(errors="replace"), "sha256").hex()[:6]
    return [
        *(observation(name, outcome, nonce, most) for name, outcome in seen + failures),
        LINES["nonce"].format(nonce=nonce),
    ]
