"""Takes a question through the loop, with its conversation's memory before and the records after."""

from __future__ import annotations

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from desktop_app.assistant.dispatcher import Dispatcher, OneCall
from desktop_app.assistant.history import History, Memory, PastTurn, Viewer
from desktop_app.assistant.loop import Loop, Outcome
from desktop_app.assistant.planning import Exchange, Planner, Turn
from desktop_app.assistant.profiles import Profiles
from desktop_app.assistant.reach.reach import Reach
from desktop_app.assistant.reading import Reading, read
from desktop_app.assistant.wording import reply, say, with_note
from desktop_app.protocol.events import Answered, Transition
from desktop_app.settings import Settings
from local_tools.actions import shift_log
from local_tools.answer import Answer, Json, Status, ToolCall
from local_tools.audit import AuditLog
from local_tools.context import ToolContext
from local_tools.guards.guard import WRITES, Asker, Guard
from local_tools.guards.timing import Allowance
from local_tools.guards.toolbox import Toolbox
from local_tools.language.normalise import Language, language_of
from local_tools.library.errors import LibraryError
from local_tools.library.library import Library
from local_tools.registry import Effect, Tool

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Enquiry:
    """Who asks and when, and the ways back to them."""

    viewer: Viewer = field(default_factory=Viewer)
    conversation: str | None = None
    today: datetime | None = None
    language: Language = "en"  # for a question whose own is unclear
    stop: threading.Event = field(default_factory=threading.Event)
    asker: Asker = field(default_factory=Asker)
    show: Callable[[Transition], None] = lambda transition: None
    say: Callable[[str], None] = lambda text: None


class Assistant:
    def __init__(
        self, library: Library, settings: Settings, planner: Planner, tools: Iterable[Tool] | None = None
    ) -> None:
        """`planner` takes what the dispatcher passes. `tools` stand in for the built-in ones."""
        self.library, self.settings, self.planner = library, settings, planner
        self.warming = threading.Event()  # while it is set, time limits are paused
        self.catching_up = threading.Event()  # while it is set, files may have changed unseen
        library.people.migrate(shift_log.migrations)
        self.audit = AuditLog(library.people)
        self.toolbox = Toolbox(library.people, library.home / "plugins", tools)
        self.guard = Guard(self.toolbox, self.audit)
        self.reach = Reach(library, self.toolbox)
        self.history = History(library)
        self.profiles = Profiles(library.people, self.history)

    def context(self, enquiry: Enquiry) -> ToolContext:
        return ToolContext(
            library=self.library,
            models=self.library.models,
            calendar=self.settings.calendar,
            now=enquiry.today or datetime.now(),
            language=enquiry.language,
            user=enquiry.viewer.user,
            supervisor=enquiry.viewer.supervisor,
            stop=enquiry.stop,
            limits=self.settings.limits,
        )

    def recent(self, enquiry: Enquiry) -> list[PastTurn]:
        return self.history.context(enquiry.viewer, enquiry.conversation, 60 * self.settings.station.idle_minutes)

    def allowance(self) -> Allowance:
        models = self.library.models
        return Allowance(self.settings.limits.question_seconds, lambda: self.warming.is_set() or models.loading)

    def ask(self, question: str, enquiry: Enquiry, *, pinned: bool = False) -> Answered:
        most = self.settings.limits.question_characters
        if len(question) > most:
            language = language_of(question[:most], enquiry.language)
            return Answered(**dict(reply(Status.ERROR, "too_long", language, most=most)), language=language)
        recent, profile = self.recent(enquiry), self.profiles.of(enquiry.viewer)
        last = recent[-1] if recent else None
        usual = last.answer.language if last else profile.language or enquiry.language
        enquiry = replace(enquiry, language=language_of(question, usual))

        def search(topic: str) -> Iterator[PastTurn]:
            if enquiry.viewer.owner:
                return self.history.turns(enquiry.viewer, search=topic)
            # Whoever used the station before is someone else.
            return (turn for turn in reversed(recent) if topic in turn.memory.question.casefold())

        if pinned and (focus := dict(self.history.pinned(enquiry.viewer)).get(question)) is not None:
            reading = Reading(question, focus)
        else:
            reading = read(self.context(enquiry), question.strip(), last, search, profile)
        answer, memory, unanswered = self.reach.settle(
            "" if reading.reply else reading.question,
            self.context(enquiry),
            lambda: [Dispatcher(reading.focus, reading.awaited), self.planner],
            lambda planners, tools: self._answer(reading, planners, recent, enquiry, tools),
        )
        answer = answer.model_copy(update={"question": question.strip(), "form": profile.form})
        return self._kept(answer, memory, enquiry.viewer, unanswered)

    def call(self, call: ToolCall, enquiry: Enquiry) -> Answered:
        self.reach.connections.sync()
        reading, tools = Reading(call.tool[:200]), self.toolbox.active()
        answer, memory, _ = self._answer(reading, [OneCall(call)], self.recent(enquiry), enquiry, tools)
        return self._kept(answer, memory, enquiry.viewer, unanswered=False)

    def keep_reply(self, question: str, answer: Answer, enquiry: Enquiry) -> Answered:
        """Put in the conversation an answer that did not come from the loop. It leaves the focus as it was."""
        recent = self.recent(enquiry)
        focus = recent[-1].memory.focus if recent else {}
        answered, memory, _ = self._answer(Reading(question, focus, reply=answer), [], [], enquiry, {})
        return self._kept(answered, memory, enquiry.viewer, unanswered=False)

    def glance(self, question: str, focus: Json, enquiry: Enquiry) -> Answered:
        """A pinned question's answer. It changes nothing, waits for no chat model and joins no history."""
        tools = {name: tool for name, tool in self.toolbox.active().items() if tool.effect is Effect.READ}
        enquiry = replace(enquiry, language=language_of(question, enquiry.language))
        reading, ctx = Reading(question, focus), self.context(enquiry)
        return self.reach.current(ctx, lambda: self._answer(reading, [Dispatcher(focus)], [], enquiry, tools)).answer

    def _answer(
        self,
        reading: Reading,
        planners: Sequence[Planner],
        recent: list[PastTurn],
        enquiry: Enquiry,
        tools: dict[str, Tool],
    ) -> tuple[Answered, Memory, bool]:
        found = [turn for turn in recent if turn.memory.result]
        earlier = tuple(Exchange(f"a{n}", turn.memory.question, turn.answer.plain()) for n, turn in enumerate(found, 1))
        ctx = replace(self.context(enquiry), results={exchange.name: exchange.answer for exchange in earlier})
        steps: list[Transition] = []
        if reading.reply:
            outcome = Outcome(reading.reply, "dispatcher")
        else:
            turn = Turn(reading.question, ctx, tools, earlier=earlier, say=enquiry.say)
            loop = Loop(turn, planners, self.guard, enquiry.asker, self.allowance())
            for transition in loop.run():
                steps.append(transition)
                enquiry.show(transition)
            outcome = loop.outcome
        called = [tools[step.call.tool] for step in steps if step.call and step.call.tool in tools]
        changed = any(tool.effect in WRITES for tool in called)
        answer = outcome.answer
        for note in (*reading.notes, *(() if changed else self._cautions(ctx, answer.status))):
            answer = with_note(answer, note)
        focus = reading.focus if outcome.focus is None else outcome.focus
        result = answer.status is Status.ANSWERED and not changed
        answered = Answered(
            **dict(answer),
            route=outcome.route,
            question=reading.question,
            language=ctx.language,
            conversation=enquiry.conversation,
            asked=ctx.now,
            steps=tuple(steps),
            background=outcome.background,
        )
        return answered, Memory(reading.question, reading.focus, focus, outcome.awaits, result), outcome.unanswered

    def _cautions(self, ctx: ToolContext, status: Status) -> Iterator[str]:
        if status in (Status.ANSWERED, Status.NOT_FOUND) and (
            self.catching_up.is_set() or self.library.pending(supervisor=ctx.supervisor)
        ):
            yield say("still_reading", ctx.language)

    def _kept(self, answer: Answered, memory: Memory, viewer: Viewer, unanswered: bool) -> Answered:
        try:
            with self.library.people.transaction():
                detail = {"question": answer.question, "route": answer.route}
                self.audit.record("question", viewer.user, answer.status, detail)
                if unanswered:
                    self.library.teachings.note_question(memory.question, "unanswered", answer.text, viewer.user)
                return answer.model_copy(update={"turn": self.history.keep(viewer, answer, memory)})
        except (LibraryError, sqlite3.Error):
            log.exception("An answer was not kept")
            return with_note(answer, say("not_kept", answer.language))
