"""What one kind of content makes of a question, for the dispatcher to weigh against the others."""

from __future__ import annotations

from dataclasses import dataclass, field

from local_tools.answer import Answer, Json, ToolCall


@dataclass(frozen=True)
class Proposal:
    """A call that accounts for every meaningful word, or else a reply that says what stands in the way."""

    outcome: ToolCall | Answer
    fit: float  # how much of the question speaks of this content, from 0 to 1
    focus: Json = field(default_factory=dict)  # what a follow-up inherits
    unknown: tuple[str, ...] = ()  # the words that nothing accounted for
