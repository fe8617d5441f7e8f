"""The questions and answers so far. It outlives the widgets that show it, and the engine."""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from collections import deque
from functools import partial
from uuid import uuid4

from PySide6.QtCore import QObject, Signal

from desktop_app.protocol import events, requests
from desktop_app.ui.audio.talk import Talk
from desktop_app.ui.station import Station
from desktop_app.ui.translations import tr
from local_tools.answer import Status

KEPT_TURNS = 10  # earlier ones are in the history
_PLACE = re.compile(r" \[[^\[]* #\d+\]$")


class Turn(QObject):
    """One question, from its asking to its answer."""

    progressed = Signal()
    answered = Signal()

    def __init__(self, question: str = "", answer: events.Answered | None = None, *, spoken: bool = False) -> None:
        super().__init__()
        self.question, self.answer, self.spoken = question, answer, spoken
        self.request = 0
        self.others: tuple[str, ...] = ()  # what else may have been said
        self.state = "input"
        self.prose = ""
        self.approval: events.Approval | None = None
        self.stopped = self.reported = False
        self.afresh = False  # whether the questions before it had lapsed
        self.restricted = False  # whether it was asked with the station unlocked

    @property
    def wording(self) -> str:
        return wording_of(self.question)


def wording_of(question: str) -> str:
    """Less the place in a document that a tapped choice carries."""
    return _PLACE.sub("", question).replace(" , ", ", ")


class Conversation(QObject):
    added = Signal(object)
    reset = Signal()  # turns were taken away
    busy_changed = Signal()
    noticed = Signal(str)

    def __init__(self, station: Station) -> None:
        super().__init__(station)
        self._station, self._engine = station, station.engine
        self.name = uuid4().hex
        self.turns: deque[Turn] = deque(maxlen=KEPT_TURNS)
        self.has_earlier = False
        self._lapsed = False
        self._waiting: set[Turn] = set()
        self._hearing: Turn | None = None
        self._speech: int | None = None
        self.talk = Talk(self)
        self.talk.started.connect(self._listen)
        self.talk.sound.connect(self._feed)
        self.talk.finished.connect(self._end_listening)
        self.talk.cancelled.connect(self._drop_listening)
        self.talk.failed.connect(self._report_microphone)
        self.talk.player.playing_changed.connect(self.busy_changed)
        self._engine.announced.connect(self._notice)
        station.viewer_left.connect(self.clear)
        station.locked.connect(self._hide_restricted)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting) or self.talk.player.playing

    def ask(self, question: str, teaches: tuple[str, str] | None = None) -> Turn:
        return self._put(requests.Ask(ask=question, teaches=teaches, conversation=self.name))

    def revisit(self, question: str) -> None:
        """Ask a pinned question, which rests on the context that it was pinned in and on no other."""
        self.lapse()
        self._put(requests.Ask(ask=question, pinned=True, conversation=self.name))

    def stop(self) -> None:
        self.talk.cancel()
        self.hush()
        for turn in self._waiting:
            turn.stopped = True
            self._engine.cancel(turn.request)

    def lapse(self) -> None:
        """The next question inherits nothing from these."""
        self.name, self._lapsed = uuid4().hex, bool(self.turns)

    def clear(self) -> None:
        self.stop()
        self._waiting.clear()
        self.turns.clear()
        self.has_earlier = False
        self.lapse()
        self.reset.emit()
        self.busy_changed.emit()

    def speak(self, answer: events.Answered) -> None:
        self.hush()
        request = requests.Speak(turn=answer.turn, text=(answer.brief or answer.text)[:2000])
        self._speech = self._engine.send(request, self, failed=self._report_speech, each=self._play)

    def hush(self) -> None:
        if self._speech is not None:
            self._engine.cancel(self._speech)
        self._speech = None
        self.talk.player.stop()

    def _hide_restricted(self) -> None:
        if self._hearing or any(turn.restricted for turn in (*self.turns, *self._waiting)):
            self.clear()

    def _put(self, request: requests.Ask) -> Turn:
        self.hush()
        turn = Turn(request.ask)
        self._send(turn, request)
        self._add(turn)
        return turn

    def _send(self, turn: Turn, request: requests.Question) -> None:
        settle, fail, follow = (partial(method, turn) for method in (self._settle, self._fail, self._follow))
        turn.request = self._engine.send(request, self, settle, fail, follow)

    def _add(self, turn: Turn) -> None:
        turn.afresh, self._lapsed = self._lapsed, False
        turn.restricted = self._station.is_unlocked
        self.has_earlier |= len(self.turns) == KEPT_TURNS
        self.turns.append(turn)
        if turn.answer is None:
            self._waiting.add(turn)
        self.added.emit(turn)
        self.busy_changed.emit()

    def _follow(self, turn: Turn, event: events.Event) -> None:
        if isinstance(event, events.SpeechEnded) and turn is self._hearing:
            self.talk.speech_ended()
        elif isinstance(event, events.Heard):
            turn.question, turn.others = event.text, event.others
        elif isinstance(event, events.State):
            turn.state, turn.approval = event.state, None
        elif isinstance(event, events.Prose):
            turn.prose += event.text
        elif isinstance(event, events.Approval):
            turn.approval = event
        turn.progressed.emit()

    def _fail(self, turn: Turn, failure: events.Failed) -> None:
        self._settle(turn, events.Answered(status=Status.ERROR, text=failure.text, question=turn.question))

    def _settle(self, turn: Turn, answer: events.Answered) -> None:
        if turn is self._hearing:  # it ended while the worker was still talking
            self.talk.cancel()
            self.noticed.emit(answer.text)
        if turn not in self._waiting:
            return
        self._waiting.remove(turn)
        turn.answer, turn.approval = answer, None
        if turn.question:
            turn.answered.emit()
        else:  # silence or noise is no question
            self.turns = deque((other for other in self.turns if other is not turn), KEPT_TURNS)
            self.reset.emit()
            self.noticed.emit(answer.text)
        self.busy_changed.emit()
        speaks = self._station.settings.voice.speak
        if (speaks == "always" or (speaks == "spoken" and turn.spoken)) and not (turn.stopped or self.talk.listening):
            self.speak(answer)

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, events.Finished):
            self._add(Turn(event.answer.question, event.answer))

    def _listen(self) -> None:
        self.hush()
        self._hearing = Turn(spoken=True)
        self._send(self._hearing, requests.Listen(id=0, conversation=self.name))

    def _feed(self, pcm: bytes) -> None:
        if self._hearing:
            self._engine.signal(requests.Sound(of=self._hearing.request, pcm=b64encode(pcm).decode()))

    def _end_listening(self) -> None:
        turn, self._hearing = self._hearing, None
        if turn:
            self._engine.signal(requests.EndSound(of=turn.request))
            self._add(turn)

    def _drop_listening(self) -> None:
        turn, self._hearing = self._hearing, None
        if turn:
            self._engine.cancel(turn.request)

    def _play(self, event: events.Event) -> None:
        if isinstance(event, events.Speech) and event.id == self._speech:
            self.talk.player.play(b64decode(event.pcm), event.rate, event.text, event.language)

    def _report_speech(self, failure: events.Failed) -> None:
        if failure.id == self._speech:
            self.noticed.emit(failure.text)

    def _report_microphone(self, fault: str) -> None:
        if fault == "microphone_lost":
            self.noticed.emit(tr("The microphone was unplugged. Plug it in and ask again."))
        else:
            self.noticed.emit(tr("No microphone was found. Plug one in, or type your question."))
