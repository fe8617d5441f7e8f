"""Who a client is: signing in, the PIN and the worker's profile."""

from __future__ import annotations

from desktop_app.assistant.history import Viewer
from desktop_app.engine.client import Job
from desktop_app.engine.handlers.table import handles
from desktop_app.engine.refusals import Refused
from desktop_app.protocol import events, requests


def _become(job: Job, viewer: Viewer) -> events.Session:
    job.client.viewer = viewer
    return job.client.session()


@handles(requests.GetSession)
def session(job: Job, request: requests.GetSession) -> events.Session:
    return job.client.session()


@handles(requests.SignIn)
def sign_in(job: Job, request: requests.SignIn) -> events.Session:
    viewer = Viewer(" ".join((request.name or "").split()))
    if viewer.owner and not job.engine.settings.station.sign_in:
        raise Refused("no_sign_in")
    return _become(job, viewer if viewer.owner else Viewer())


@handles(requests.Unlock)
def unlock(job: Job, request: requests.Unlock) -> events.Session:
    job.engine.assistant.audit.record("admin", job.viewer.user, "done", {"request": request.request})
    return _become(job, job.viewer)


@handles(requests.Lock)
def lock(job: Job, request: requests.Lock) -> events.Session:
    return _become(job, Viewer(job.viewer.user))


@handles(requests.SetPin)
def set_pin(job: Job, request: requests.SetPin) -> events.Session:
    job.engine.pin.set(request.new)
    job.engine.library.copies.keep()
    for other in list(job.engine.clients):
        if other is not job.client:
            other.viewer = Viewer(other.viewer.user)
            other.deliver(other.session())
    return job.client.session()


@handles(requests.GetProfile)
def profile(job: Job, request: requests.GetProfile) -> events.Profile:
    assistant = job.engine.assistant
    if request.erase_history:
        # The station's history is everyone's, so it is not one worker's to erase.
        if not job.viewer.owner and not job.viewer.supervisor and job.engine.pin.is_set:
            raise Refused("locked", "locked")
        assistant.history.erase(job.viewer)
    if request.keep is False:
        assistant.profiles.erase(job.viewer)
    elif request.keep or request.form:
        if not job.viewer.owner:
            raise Refused("sign_in_first")
        assistant.profiles.keep(job.viewer, request.form)
    return assistant.profiles.of(job.viewer)
