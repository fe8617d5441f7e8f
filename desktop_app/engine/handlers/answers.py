"""What a worker does with answers: finding, pinning, checking and saving them."""

from __future__ import annotations

import base64
from datetime import datetime
from itertools import islice
from pathlib import Path

from desktop_app.assistant import dispatcher
from desktop_app.assistant.history import MOST_PINNED
from desktop_app.engine.client import Job
from desktop_app.engine.handlers.asking import enquiry_of, past_answer
from desktop_app.engine.handlers.table import handles
from desktop_app.engine.refusals import Refused, say
from desktop_app.launch import FONT_FILE
from desktop_app.protocol import events, requests
from local_tools.actions import report
from local_tools.guards.guard import Asker, Halted
from local_tools.library.atomic import replace_file
from local_tools.registry import Correctable

ROWS_TOOL = "table_rows"


@handles(requests.GetExamples)
def examples(job: Job, request: requests.GetExamples) -> events.Examples:
    job.engine.upkeep.await_first_look(job.stop)
    ctx = job.engine.assistant.context(enquiry_of(job))
    # The documents' examples need a model, whose loading would slow the first question.
    kinds = dispatcher.KINDS if job.engine.is_ready or not job.engine.upkeep.started else ("tables",)
    return events.Examples(questions=tuple(dispatcher.examples(ctx, request.count, kinds)))


@handles(requests.GetHistory)
def history(job: Job, request: requests.GetHistory) -> events.History:
    turns = job.engine.assistant.history.turns(
        job.viewer, search=request.search, conversation=request.conversation, before=request.before
    )
    return events.History(answers=tuple(turn.answer for turn in islice(turns, request.count)))


@handles(requests.GetPinned)
def pinned(job: Job, request: requests.Request) -> events.Pinned:
    job.engine.upkeep.await_first_look(job.stop)
    assistant, enquiry = job.engine.assistant, enquiry_of(job)
    questions = assistant.history.pinned(job.viewer)
    return events.Pinned(answers=tuple(assistant.glance(question, focus, enquiry) for question, focus in questions))


@handles(requests.PinQuestion)
def pin_question(job: Job, request: requests.PinQuestion) -> events.Pinned:
    if not request.pinned:
        job.engine.assistant.history.unpin(job.viewer, request.question)
    elif not job.engine.assistant.history.pin(job.viewer, request.question):
        raise Refused("too_many_pinned", most=MOST_PINNED)
    return pinned(job, requests.GetPinned())


@handles(requests.ReportWrong)
def wrong(job: Job, request: requests.ReportWrong) -> events.Done:
    answer = past_answer(job, request.turn)
    job.engine.library.teachings.note_question(answer.question, "wrong", answer.text, job.viewer.user)
    job.engine.changed("teachings")
    return events.Done(text=say("reported", job.language))


@handles(requests.GetRows)
def rows(job: Job, request: requests.GetRows) -> events.Rows:
    assistant = job.engine.assistant
    try:
        if request.call.tool != ROWS_TOOL:
            raise Refused("no_rows")
        ctx = assistant.context(enquiry_of(job))
        return events.Rows(answer=assistant.guard.run(request.call, ctx, Asker(), assistant.allowance()))
    except Halted as halt:
        return events.Rows(answer=halt.answer)
    except Correctable:
        raise Refused("no_rows") from None


@handles(requests.GetPage)
def page(job: Job, request: requests.GetPage) -> events.Page:
    from local_tools.documents.preview import render_page

    source = request.source
    number = request.page or source.page or 1
    try:
        shown = render_page(job.engine.assistant.context(enquiry_of(job)), source.path or "", number, request.width)
    except Correctable:
        raise Refused("no_page") from None
    boxes = source.boxes if number == source.page else ()
    png = base64.b64encode(shown.png).decode()
    return events.Page(png=png, page=number, pages=shown.pages, size=shown.size, boxes=boxes)


@handles(requests.GetFont)
def font(job: Job, request: requests.GetFont) -> events.Done:
    import pymupdf

    from local_tools.documents.pdf_lock import PDF_LOCK

    path = job.engine.library.home / FONT_FILE
    with PDF_LOCK:
        replace_file(path, pymupdf.Font("cjk").buffer)
    return events.Done(path=str(path))


@handles(requests.Export)
def export(job: Job, request: requests.Export) -> events.Done:
    answer, now = past_answer(job, request.turn), datetime.now()
    folder = job.engine.library.home / report.FOLDER
    path = Path(request.path) if request.path else report.free_path(folder, answer.question, request.format, now)
    if path.suffix.lower() not in (".xlsx", ".pdf"):
        raise Refused("wrong_suffix", suffixes=".xlsx / .pdf")
    report.write_report(answer, answer.question, path, answer.language, now)
    job.engine.assistant.audit.record("call", job.viewer.user, "answered", {"path": path}, report.save_report.name)
    return events.Done(text=say("saved", job.language, path=path), path=str(path))
