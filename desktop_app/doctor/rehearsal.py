"""Asks the sample plant's questions of a fresh engine, as the window would."""

from __future__ import annotations

import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TypeVar

import psutil

from desktop_app import launch, settings
from desktop_app.doctor.finding import Finding, note, ok, problem, say
from desktop_app.doctor.native import last_words
from desktop_app.doctor.probes import SPOKEN_FILE, SPOKEN_QUESTION
from desktop_app.protocol import encode, events, read_event, requests
from desktop_app.sample import SampleQuestion, sample_questions
from local_tools.answer import Status
from local_tools.limits import Limits

SLOW_SECONDS = 3.0
FACTOR = 12  # the `two_steps` phrase multiplies by it
Awaited = TypeVar("Awaited", bound=events.Event)


class Silent(Exception):
    """The engine has ended, or sent nothing for too long."""


@dataclass(frozen=True)
class Attempt:
    question: SampleQuestion
    answer: events.Answered
    seconds: float


class SampleEngine:
    def __init__(self, home: Path, patience: float) -> None:
        self._patience, self._errors = patience, home.with_name("errors.txt")
        self._events: SimpleQueue[events.Event | None] = SimpleQueue()
        with self._errors.open("wb") as errors:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(launch.serve_command(home), stdin=pipe, stdout=pipe, stderr=errors)
        threading.Thread(target=self._listen, daemon=True).start()

    def wait_for(self, kind: type[Awaited]) -> Awaited:
        with suppress(Empty):
            while event := self._events.get(timeout=self._patience):
                if isinstance(event, kind):
                    return event
        raise Silent(last_words(self._errors.read_bytes()))

    def run(self, request: requests.Request, ending: type[Awaited]) -> Awaited:
        assert self._process.stdin
        with suppress(OSError):  # the end of its output says so too
            self._process.stdin.write(encode(request))
            self._process.stdin.flush()
        return self.wait_for(ending)

    def attempt(self, question: SampleQuestion, request: requests.Question) -> Attempt:
        began = time.perf_counter()
        answer = self.run(request, events.Answered)
        return Attempt(question, answer, time.perf_counter() - began)

    def close(self) -> None:
        """Its workers must have let go of their files too, before the folder can be removed."""
        assert self._process.stdin
        with suppress(psutil.Error, OSError):
            engine = psutil.Process(self._process.pid)
            family = [engine, *engine.children(recursive=True)]
            self._process.stdin.close()
            for stuck in psutil.wait_procs(family, timeout=10)[1]:
                stuck.kill()
        self._process.poll()

    def _listen(self) -> None:
        assert self._process.stdout
        try:
            with self._process.stdout as lines:
                for line in lines:
                    self._events.put(read_event(line))
        finally:
            self._events.put(None)


def rehearse(scratch: Path, limits: Limits, patience: float) -> Iterator[Finding]:
    """The station's own time limits hold, so that a PC too slow for them is found out."""
    home, began = launch.sample_home(scratch / "sample"), time.perf_counter()
    settings.change(home, {"limits": limits.model_dump(mode="json")})
    engine = SampleEngine(home, patience)
    try:
        for notice in engine.wait_for(events.Ready).notices:
            yield problem("start", "as_given", text=notice)
        yield ok("start", "started", seconds=time.perf_counter() - began)
        engine.run(requests.Add(paths=(str(home.with_name("plant")),)), events.Reply)
        yield from _examine(engine, scratch / SPOKEN_FILE)
    except Silent as silence:
        yield problem("start", "engine_silent", why=str(silence))
    finally:
        engine.close()


def _examine(engine: SampleEngine, recording: Path) -> Iterator[Finding]:
    now = datetime.combine(date.today(), datetime.min.time()).replace(hour=12)
    questions = sample_questions(now.date())

    def typed(asked: list[SampleQuestion]) -> list[Attempt]:
        return [engine.attempt(question, requests.Ask(ask=question.ask, today=now)) for question in asked]

    yield from marks("tables", typed([question for question in questions if not question.page]), "dispatcher")
    yield from marks("manuals", typed([question for question in questions if question.page]), "dispatcher")
    yield from marks("several_steps", typed(two_step_questions(questions)), "model")
    if recording.exists():
        spoken = engine.attempt(questions[SPOKEN_QUESTION], requests.Audio(audio=str(recording), today=now))
        yield from marks("spoken", [spoken], "dispatcher")


def two_step_questions(questions: list[SampleQuestion]) -> list[SampleQuestion]:
    """The dispatcher passes these on: a count to look up, and then a calculation on it."""
    return [
        replace(one, ask=say("two_steps", one.language, question=one.ask, factor=FACTOR), rows=((count * FACTOR,),))
        for one in questions
        if len(one.rows) == 1 and isinstance(count := one.rows[0][0], int)
    ]


def marks(subject: str, attempts: list[Attempt], route: events.Route) -> Iterator[Finding]:
    missed = [one for one in attempts if not one.question.is_met_by(one.answer) or one.answer.route != route]
    times = [one.seconds for one in attempts]
    figures = {
        "right": len(attempts) - len(missed),
        "count": len(attempts),
        "median": statistics.median(times),
        "slowest": max(times),
    }
    if missed:
        yield problem(subject, "marks", "", **figures)
    elif figures["median"] > SLOW_SECONDS:
        yield note(subject, "marks_slow", "", **figures)
    else:
        yield ok(subject, "marks", "", **figures)
    for one in missed:
        phrase = "answered_wrongly" if one.answer.status is Status.ANSWERED else "not_answered"
        yield problem(subject, phrase, question=one.question.ask, answer=" ".join(one.answer.text.split())[:200])
