"""One function for each kind of request."""

from __future__ import annotations

from typing import TYPE_CHECKING

from desktop_app.engine.handlers import administering, answers, asking, connecting, session, shelving
from desktop_app.engine.handlers.table import HANDLERS
from desktop_app.protocol.events import Reply
from desktop_app.protocol.requests import AdminRequest

if TYPE_CHECKING:
    from desktop_app.engine.client import Job

__all__ = ["administering", "answers", "asking", "connecting", "handle", "session", "shelving"]

UNRECORDED = {"id", "language", "pin", "new", "passphrase", "secret", "command"}


def handle(job: Job) -> Reply:
    request, handler = job.request, HANDLERS[type(job.request)]
    if not isinstance(request, AdminRequest) or not request.is_audited:
        return handler(job, request)
    outcome = "failed"
    try:
        reply = handler(job, request)
        outcome = "done"
        return reply
    finally:
        detail = request.model_dump(mode="json", exclude=UNRECORDED, exclude_none=True)
        job.engine.assistant.audit.record("admin", job.viewer.user, outcome, detail)
