"""The one way that a tool's output reaches the model."""

from __future__ import annotations

import html
import re

from desktop_app.assistant.model_planner.wording import data
from local_tools.answer import Answer
from local_tools.sandbox.values import figure_in

MOST_ROWS = 200
_MARKUP = re.compile(r"</?[A-Za-z|!][^<>]{0,500}>")


def cleaned(text: str, most: int) -> str:
    """One line without markup or control characters, so that it cannot pass for another line of the prompt."""
    head = _MARKUP.sub(" ", html.unescape(text[: 20 * most]))
    head = " ".join("".join(sign for sign in head if sign.isspace() or sign.isprintable()).split())
    left_out = max(0, len(head) - most) + max(0, len(text) - 20 * most)
    return head[:most] + (data("prompts/task")["cut"].format(count=left_out) if left_out else "")


def observation(name: str, outcome: Answer | str, nonce: str, most: int) -> str:
    """A result, or the text of a failure, labelled with its kind."""
    kind, text = ("error", outcome) if isinstance(outcome, str) else _kind_and_text(outcome)
    return str(data("prompts/task")["observation"].format(nonce=nonce, name=name, kind=kind, text=cleaned(text, most)))


def _kind_and_text(answer: Answer) -> tuple[str, str]:
    if figure_in(answer):
        return "number", answer.text
    if answer.table is None:
        return "text", answer.text
    rows = (answer.table.columns, *answer.table.rows[:MOST_ROWS])
    return "table", "; ".join(",".join("" if cell is None else str(cell) for cell in row) for row in rows)
