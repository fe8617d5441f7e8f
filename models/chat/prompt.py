"""What the chat model is given. Importing this loads nothing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True)
class Prompt:
    """`fixed` is the same for every question, so its state is kept on disk: it must hold nothing private."""

    fixed: tuple[Message, ...]
    task: tuple[Message, ...]
    begun: str = ""  # the start of the reply, for the model to carry on from


class Unwritten(Exception):
    """No reply was completed: it was stopped, there was no room for it, or its grammar cannot be compiled."""
