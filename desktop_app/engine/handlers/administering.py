"""An administrator's requests about the station: settings, tools, models and the audit log."""

from __future__ import annotations

import json
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from desktop_app.engine.client import Job
from desktop_app.engine.handlers.table import handles
from desktop_app.engine.refusals import Refused
from desktop_app.protocol import events, requests
from local_tools.actions.report import workbook
from local_tools.answer import Json
from local_tools.audit import COLUMNS
from local_tools.guards.guard import title_of
from local_tools.guards.toolbox import UnknownTool
from local_tools.library.atomic import replace_file
from models.catalogue import ROLES, Entry, catalogue
from models.store import Manifest


@handles(requests.GetSettings)
def get_settings(job: Job, request: requests.GetSettings) -> events.SettingValues:
    return events.SettingValues(values=job.engine.settings.model_dump(mode="json"))


@handles(requests.ChangeSettings)
def change_settings(job: Job, request: requests.ChangeSettings) -> events.SettingValues:
    job.engine.change_settings(request.values)
    return get_settings(job, requests.GetSettings())


@handles(requests.GetTools)
def tools(job: Job, request: requests.GetTools) -> events.Tools:
    assistant = job.engine.assistant
    entries = (
        events.ToolEntry(
            name=listing.name,
            title=title_of(listing.tool, job.language) if listing.tool else listing.name,
            description=listing.description,
            effect=listing.tool.effect if listing.tool else None,
            enabled=listing.enabled,
            plugin=listing.plugin,
            resting=assistant.guard.resting(listing.name),
            problem=listing.problem,
        )
        for listing in assistant.toolbox.listings()
    )
    return events.Tools(tools=tuple(entries))


@handles(requests.EnableTool)
def enable_tool(job: Job, request: requests.EnableTool) -> events.Tools:
    try:
        job.engine.assistant.toolbox.enable(request.name, request.enabled)
    except UnknownTool:
        raise Refused("no_tool", name=request.name) from None
    job.engine.changed("tools")
    return tools(job, requests.GetTools())


@handles(requests.GetApprovals)
def approvals(job: Job, request: requests.GetApprovals) -> events.Approvals:
    return events.Approvals(waiting=job.engine.approvals.cards())


@handles(requests.GetModels)
def models(job: Job, request: requests.GetModels) -> events.ModelList:
    store = job.engine.models.store
    installed = {model.name: model for model in store.installed()}
    chosen = {model.name for role in ROLES for model in store.in_use(role)}
    known: dict[str, Entry | Manifest] = {**catalogue(), **installed}
    entries = (
        events.ModelEntry(
            name=model.name,
            role=model.role,
            licence=model.licence,
            megabytes=round(sum(file.size for file in model.files.values()) / 1e6),
            installed=model.name in installed,
            chosen=model.name in chosen,
        )
        for model in known.values()
    )
    return events.ModelList(models=tuple(entries))


@handles(requests.ChooseModel)
def choose_model(job: Job, request: requests.ChooseModel) -> events.ModelList:
    engine = job.engine
    engine.models.unload(engine.models.store.choose(request.name).role)
    engine.loading.reload()
    engine.changed("models")
    return models(job, requests.GetModels())


@handles(requests.AddModel)
def add_model(job: Job, request: requests.AddModel) -> events.ModelList:
    from models.adding import add_local

    add_local(job.engine.models.store, Path(request.path))
    job.engine.changed("models")
    return models(job, requests.GetModels())


@handles(requests.GetAudit)
def audit(job: Job, request: requests.GetAudit) -> events.AuditEntries:
    log = job.engine.assistant.audit
    filters = request.model_dump(include={"user", "kind", "tool", "since", "until", "search"})
    if request.export:
        _export(log.entries(**filters), Path(request.export))
    entries = log.entries(**filters, count=request.count)
    return events.AuditEntries(entries=tuple(events.AuditEntry(**entry) for entry in entries))


def _export(entries: Iterable[Json], path: Path) -> None:
    if path.suffix.lower() == ".jsonl":
        content = "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries).encode()
    elif path.suffix.lower() == ".xlsx":
        flat = (entry | {"detail": json.dumps(entry["detail"], ensure_ascii=False)} for entry in entries)
        content = workbook(chain([COLUMNS], ([entry[column] for column in COLUMNS] for entry in flat)))
    else:
        raise Refused("wrong_suffix", suffixes=".xlsx / .jsonl")
    replace_file(path, content)
