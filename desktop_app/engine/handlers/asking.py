"""Questions, typed or spoken."""

from __future__ import annotations

import base64
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty

from desktop_app.assistant.assistant import Enquiry
from desktop_app.engine.client import Job
from desktop_app.engine.handlers.table import handles
from desktop_app.engine.refusals import Refused
from desktop_app.protocol import events, requests
from desktop_app.voice.heard import Heard
from local_tools.answer import Answer, Status
from local_tools.context import ToolContext
from local_tools.guards.guard import Asker
from local_tools.guards.timing import finishes, workers
from local_tools.language.normalise import Language

NO_SOUND_SECONDS = 10


def enquiry_of(job: Job) -> Enquiry:
    request = job.request
    enquiry = Enquiry(job.viewer, today=getattr(request, "today", None), language=job.language, stop=job.stop)
    if not isinstance(request, requests.Question):
        return enquiry
    present = job.client.viewer

    def report(answer: Answer) -> None:
        question = request.ask if isinstance(request, requests.Ask) else ""
        kept = job.engine.assistant.keep_reply(question, answer, replace(enquiry, conversation=request.conversation))
        if job.client.viewer == present:  # otherwise it waits in the asker's history
            job.client.deliver(events.Finished(answer=kept))

    return replace(
        enquiry,
        conversation=request.conversation,
        asker=Asker(partial(job.engine.approvals.seek, job), report),
        show=lambda transition: job.emit(events.State(**dict(transition))),
        say=lambda text: job.emit(events.Prose(text=text)),
    )


def _in_turn(job: Job) -> Enquiry:
    while job.after and not job.after.wait(0.05) and not job.stop.is_set():
        pass
    job.engine.upkeep.await_first_look(job.stop)
    if job.stop.is_set():
        raise Refused("cancelled", "cancelled")
    return enquiry_of(job)


@handles(requests.Ask)
def ask(job: Job, request: requests.Ask) -> events.Answered:
    assistant, enquiry = job.engine.assistant, _in_turn(job)
    learns = request.teaches and job.engine.settings.station.learn_words
    # A worker can teach only what Linehand itself has just offered.
    offered = [choice.teaches for turn in assistant.recent(enquiry) for choice in turn.answer.choices] if learns else []
    answer = assistant.ask(request.ask, enquiry, pinned=request.pinned)
    if request.teaches and request.teaches in offered and answer.status is Status.ANSWERED:
        job.engine.library.teachings.teach_word(*request.teaches, by=job.viewer.user)
        assistant.audit.record("admin", job.viewer.user, "done", {"request": "teach", "teaches": request.teaches})
        job.engine.changed("teachings")
    return answer


@handles(requests.CallTool)
def call(job: Job, request: requests.CallTool) -> events.Answered:
    return job.engine.assistant.call(request.call, _in_turn(job))


@handles(requests.Audio)
def audio(job: Job, request: requests.Audio) -> events.Answered:
    _in_turn(job)
    hearing = workers.submit(job.engine.voice.hear_file, request.audio, _hearing_context(job), _spoken_language(job))
    if not finishes(hearing, job.stop):
        raise Refused("cancelled", "cancelled")
    return _answer_heard(job, hearing.result())


@handles(requests.Listen)
def listen(job: Job, request: requests.Listen) -> events.Answered:
    ended = partial(job.emit, events.SpeechEnded())
    listening = job.engine.voice.listen(_hearing_context(job), _spoken_language(job), ended)
    try:
        with suppress(Empty):
            for pcm in iter(partial(job.sounds.get, timeout=NO_SOUND_SECONDS), None):
                listening.feed(base64.b64decode(pcm, validate=True))
        if job.stop.is_set() or not finishes(hearing := workers.submit(listening.finish), job.stop):
            raise Refused("cancelled", "cancelled")
    except ValueError as error:
        listening.cancel()
        raise Refused("malformed", "malformed", why=f"pcm: {error}") from None
    except Refused:
        listening.cancel()
        raise
    return _answer_heard(job, hearing.result())


def _spoken_language(job: Job) -> Language | None:
    language = job.engine.settings.voice.language
    return None if language == "auto" else language


def _hearing_context(job: Job) -> ToolContext:
    assistant, enquiry = job.engine.assistant, enquiry_of(job)
    recent = assistant.recent(enquiry)
    return replace(assistant.context(enquiry), focus=recent[-1].memory.focus.get("tables", {}) if recent else {})


def _answer_heard(job: Job, heard: Heard) -> events.Answered:
    if heard.text:
        job.emit(events.Heard(text=heard.text, others=heard.others))
    enquiry = replace(_in_turn(job), language=heard.language)
    if heard.reply is None:
        return job.engine.assistant.ask(heard.text, enquiry)
    if heard.text:  # a doubt, whose choices the next words may settle
        return job.engine.assistant.keep_reply(heard.text, heard.reply, enquiry)
    return events.Answered(**dict(heard.reply), language=heard.language, conversation=enquiry.conversation)


@handles(requests.Speak)
def speak(job: Job, request: requests.Speak) -> events.Done:
    answer, language = Answer(status=Status.ANSWERED, text=request.text), job.language
    if request.turn is not None:
        answer = stored = past_answer(job, request.turn)
        language = stored.language
    for clause in job.engine.voice.speak(answer, language, job.stop):
        pcm = base64.b64encode(clause.pcm).decode()
        job.emit(events.Speech(pcm=pcm, rate=clause.rate, text=clause.text, language=language))
    return events.Done()


def past_answer(job: Job, turn: int) -> events.Answered:
    if (past := job.engine.assistant.history.turn(job.viewer, turn)) is None:
        raise Refused("no_turn")
    return past.answer


@handles(requests.Approve)
def approve(job: Job, request: requests.Approve) -> events.Done:
    job.engine.approvals.decide(job, request.approval, request.approved)
    return events.Done()
