"""Puts the model's guess to the worker as a question, and recognises their yes."""

from __future__ import annotations

import threading
from collections import OrderedDict

from desktop_app.assistant.model_planner.calling import Draft
from desktop_app.assistant.model_planner.narrowing import leaves
from desktop_app.assistant.model_planner.wording import say
from desktop_app.assistant.planning import Turn
from desktop_app.assistant.wording import argument_label
from local_tools.answer import Answer, Choice, Status, ToolCall
from local_tools.guards.guard import title_of

KEPT = 100
MOST_UNUSED = 8


class Guesses:
    """The yes button asks a sentence that states the whole call, so it stands for that call whoever asks it."""

    def __init__(self) -> None:
        self._calls: OrderedDict[str, tuple[ToolCall, dict[str, Answer]]] = OrderedDict()
        self._lock = threading.Lock()

    def put(self, turn: Turn, draft: Draft) -> Answer:
        language, call = turn.ctx.language, draft.call
        values = ", ".join(f"{argument_label(name, language)}: {value}" for name, value in call.arguments.items())
        described = title_of(turn.tools[call.tool], language) + (f" ({values})" if values else "")
        yes = say("confirmed", language, call=described)
        results = {name: result for name, result in turn.ctx.results.items() if name in leaves(call.arguments)}
        with self._lock:
            self._calls[yes] = call, results
            while len(self._calls) > KEPT:
                self._calls.popitem(last=False)
        text = say("did_you_mean", language, call=described)
        if draft.unused:
            text += "\n" + say("unused", language, words=", ".join(draft.unused[:MOST_UNUSED]))
        return Answer(status=Status.CLARIFY, text=text, choices=(Choice(label=say("yes", language), ask=yes),))

    def confirmed(self, turn: Turn) -> ToolCall | None:
        call, results = self._calls.get(turn.question, (None, {}))
        # A result's name passes to another result as the conversation goes on.
        return call if all(turn.ctx.results.get(name) == result for name, result in results.items()) else None
