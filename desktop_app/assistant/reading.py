"""What a worker's words mean, given what went before: a reply, an earlier question again, or their usual line."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from desktop_app.assistant.dispatcher import KINDS, propose
from desktop_app.assistant.history import PastTurn
from desktop_app.assistant.wording import is_a, pattern, reply, say, words
from desktop_app.protocol.events import Profile
from local_tools.answer import Answer, Json, Status, ToolCall
from local_tools.context import ToolContext
from local_tools.language.normalise import fold

TURNS_SEARCHED = 200
SHORT_REPLY_BYTES = 16


@dataclass(frozen=True)
class Reading:
    question: str
    focus: Json = field(default_factory=dict)
    awaited: str | None = None  # the tool for which `question` ends with a reply
    notes: tuple[str, ...] = ()  # what was assumed, which the answer must show
    reply: Answer | None = None  # the answer, where there is nothing to look up


def read(
    ctx: ToolContext, text: str, last: PastTurn | None, search: Callable[[str], Iterator[PastTurn]], profile: Profile
) -> Reading:
    """`search` gives this worker's earlier turns on a topic."""
    if not fold(text):
        return Reading(text, reply=reply(Status.CLARIFY, "empty", ctx.language))
    if last and last.answer.status is Status.CLARIFY and (reading := _as_reply(ctx, text, last)):
        return reading
    reading = _recalled(ctx, text, search) or Reading(text, last.memory.focus if last else {})
    return _with_usual(ctx, reading, profile)


def _as_reply(ctx: ToolContext, text: str, last: PastTurn) -> Reading | None:
    if is_a("never_mind", text):
        return Reading(text, reply=reply(Status.CLARIFY, "never_mind", ctx.language))
    if last.memory.awaits:
        return None if _is_new(ctx, text) else Reading(f"{last.memory.question}\n{text}", awaited=last.memory.awaits)
    choices = last.answer.choices
    named = [choice for choice in choices if fold(choice.label) == fold(text).rstrip(".。")]
    chosen = named or (list(choices) if is_a("yes", text) else [])
    return Reading(chosen[0].ask, last.memory.focus) if len(chosen) == 1 else None


def _is_new(ctx: ToolContext, text: str) -> bool:
    """Whether the worker has moved on to another question in place of replying."""
    if is_a("question", text):
        return True
    tables = propose("tables", ctx, text, {}) if len(text.encode()) > SHORT_REPLY_BYTES else None
    return tables is not None and isinstance(tables.outcome, ToolCall)


def _recalled(ctx: ToolContext, text: str, search: Callable[[str], Iterator[PastTurn]]) -> Reading | None:
    found = next(filter(None, (pattern(phrase).fullmatch(fold(text)) for phrase in words()["recall"])), None)
    if found is None:
        return None
    topic, change = (found["topic"] or "").strip(), found["change"]
    earlier = next((turn.memory for turn in islice(search(topic), TURNS_SEARCHED) if turn.memory.result), None)
    if earlier is None:
        return None if topic else Reading(text, reply=reply(Status.CLARIFY, "nothing_earlier", ctx.language))
    notes = (say("recalled", ctx.language, question=earlier.question),)
    if not change:
        return Reading(earlier.question, earlier.inherited, notes=notes)
    # Read it again, so that its "yesterday" is today's yesterday.
    again = {kind: propose(kind, ctx, earlier.question, earlier.inherited) for kind in KINDS if kind in earlier.focus}
    focus = {kind: proposal.focus for kind, proposal in again.items() if proposal}
    return Reading(say("follow_up", ctx.language, change=change), focus, notes=notes)


def _with_usual(ctx: ToolContext, reading: Reading, profile: Profile) -> Reading:
    for usual in words()["usual"] if profile.usual else ():
        names = [name for name in profile.usual if pattern(usual["named"]).search(fold(name))]
        if names and (found := pattern(usual["says"]).search(question := fold(reading.question))):
            question = question[: found.start()] + names[0] + question[found.end() :]
            return replace(
                reading, question=question, notes=(*reading.notes, say("usual", ctx.language, name=names[0]))
            )
    return reading
