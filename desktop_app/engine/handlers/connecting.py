"""An administrator's requests about the plant's own systems."""

from __future__ import annotations

from collections.abc import Iterable

from desktop_app.engine.client import Job
from desktop_app.engine.handlers.table import handles
from desktop_app.engine.refusals import Refused
from desktop_app.protocol import events, requests
from local_tools.connectors.saved import Connection


def _listed(job: Job, shown: Iterable[Connection] | None = None) -> events.ConnectionList:
    from local_tools.connectors.connecting import offers

    connections = job.engine.assistant.reach.connections
    problems = {name: database.problem for name, database in connections.databases.items()}
    entries = (
        events.ConnectionEntry(
            **one.model_dump(include={"name", "kind", "address", "restricted", "ask_first"}),
            offers=tuple(offers(connections, one, job.language)),
            problem=problem.text[job.language] if (problem := problems.get(one.name)) else None,
        )
        for one in (connections.saved.values() if shown is None else shown)
    )
    return events.ConnectionList(connections=tuple(entries))


@handles(requests.GetConnections)
def get_connections(job: Job, request: requests.GetConnections) -> events.ConnectionList:
    connections = job.engine.assistant.reach.connections
    connections.keep_up()
    connections.await_looks(job.stop)
    return _listed(job)


@handles(requests.Connect)
def connect(job: Job, request: requests.Connect) -> events.ConnectionList:
    from local_tools.connectors import connecting

    if job.engine.is_sample:
        raise Refused("sample_only")
    wanted = Connection(**request.model_dump(include=set(Connection.model_fields)))
    made = connecting.connect(job.engine.assistant.reach.connections, wanted, request.secret, request.command, job.stop)
    job.engine.changed("tools")
    return _listed(job, [made])


@handles(requests.Reconnect)
def reconnect(job: Job, request: requests.Reconnect) -> events.ConnectionList:
    from local_tools.connectors.connecting import refresh

    made = refresh(job.engine.assistant.reach.connections, request.name, job.stop)
    job.engine.changed("tools")
    return _listed(job, [made])


@handles(requests.Disconnect)
def disconnect(job: Job, request: requests.Disconnect) -> events.ConnectionList:
    job.engine.assistant.reach.connections.remove(request.name)
    job.engine.changed("tools")
    return _listed(job)
