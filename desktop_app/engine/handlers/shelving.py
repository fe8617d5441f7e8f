"""An administrator's requests about the library: folders, the catalogue, teachings and archives."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from desktop_app.engine import presets
from desktop_app.engine.client import Job
from desktop_app.engine.handlers.table import handles
from desktop_app.engine.refusals import Refused, say
from desktop_app.protocol import events, first_problem, requests
from local_tools.language.normalise import fold
from local_tools.library.archive import check_passphrase
from local_tools.library.formulas import columns_in
from local_tools.library.status import FileStatus, Report
from local_tools.tables.catalogue import Role
from local_tools.tables.store.corrections import Correction

VALUES_SHOWN = 12


def _state(job: Job, files: Iterable[FileStatus] | None = None) -> events.LibraryState:
    library, language = job.engine.library, job.language
    return events.LibraryState(
        folders=tuple(
            events.FolderEntry(path=str(folder.path), restricted=folder.restricted, reachable=folder.reachable)
            for folder in library.folders()
        ),
        files=tuple(
            events.FileEntry(
                path=str(file.path),
                state=file.state,
                restricted=file.restricted,
                problem=file.problem[language] if file.problem else None,
                remarks=tuple(remark.text[language] for remark in file.remarks),
                doubts=tuple(remark.text[language] for remark in file.doubts),
            )
            for file in (library.status() if files is None else files)
        ),
        notices=tuple(notice[language] for notice in library.notices),
    )


def _progress(job: Job) -> Report:
    return lambda progress: job.emit(events.Progress(**dict(progress)))


def _keep_sample_apart(job: Job) -> None:
    if job.engine.is_sample:
        raise Refused("sample_only")


@handles(requests.GetLibrary)
def library(job: Job, request: requests.GetLibrary) -> events.LibraryState:
    job.engine.upkeep.await_first_look(job.stop)
    return _state(job)


@handles(requests.Add)
def add(job: Job, request: requests.Add) -> events.LibraryState:
    _keep_sample_apart(job)
    paths = list(map(Path, request.paths))
    with job.engine.loading.room_for(paths):
        files = job.engine.library.add(paths, _progress(job), restricted=request.restricted, stop=job.stop)
    if job.stop.is_set():
        raise Refused("cancelled", "cancelled")
    return _state(job, files)


@handles(requests.Remove)
def remove(job: Job, request: requests.Remove) -> events.LibraryState:
    job.engine.library.remove(map(Path, request.paths))
    return _state(job)


@handles(requests.Restrict)
def restrict(job: Job, request: requests.Restrict) -> events.LibraryState:
    job.engine.library.restrict(Path(request.path), request.restricted)
    job.engine.library.catch_up(_progress(job), job.stop)
    return _state(job)


@handles(requests.ApplyPreset)
def preset(job: Job, request: requests.ApplyPreset) -> events.LibraryState:
    _keep_sample_apart(job)
    folders = presets.apply(job.engine, Path(request.path))
    job.engine.library.catch_up(_progress(job), job.stop)
    if reachable := tuple(str(folder) for folder in folders if folder.exists()):
        add(job, requests.Add(paths=reachable))
    return _state(job)


@handles(requests.GetCatalogue)
def catalogue(job: Job, request: requests.GetCatalogue) -> events.Tables:
    from local_tools.connectors import connecting

    store = job.engine.library.tables
    described = [*store.describe(), *connecting.described(job.engine.assistant.reach.connections)]
    tables = (
        replace(table, columns=tuple(replace(column, values=column.values[:VALUES_SHOWN]) for column in table.columns))
        for table in (description.table for description in described)
    )
    return events.Tables(
        tables=tuple(tables),
        joins=store.catalogue(supervisor=True).joins,
        states={description.table.key: description.state for description in described},
        corrections={
            one.table.key: {key: change.model_dump(exclude_none=True) for key, change in one.corrections.items()}
            for one in described
        },
    )


@handles(requests.Correct)
def correct(job: Job, request: requests.Correct) -> events.Tables:
    from local_tools.connectors import connecting

    try:
        correction = Correction.model_validate(request.changes | {"table": request.table, "column": request.column})
    except ValidationError as error:
        raise Refused("not_accepted", why=first_problem(error)) from None
    if not connecting.correct(job.engine.assistant.reach.connections, correction, job.stop):
        job.engine.library.tables.correct(correction, job.viewer.user)
    return catalogue(job, requests.GetCatalogue())


@handles(requests.GetTeachings)
def teachings(job: Job, request: requests.GetTeachings) -> events.Teachings:
    taught = job.engine.library.teachings
    return events.Teachings(
        words=dict(taught.words()),
        metrics=tuple(events.MetricEntry(name=name, **metric._asdict()) for name, metric in taught.metrics().items()),
        questions=tuple(
            events.QuestionEntry(**question.model_dump(include=set(events.QuestionEntry.model_fields)))
            for question in taught.questions()
        ),
    )


def _taught(job: Job) -> events.Teachings:
    job.engine.changed("teachings")
    return teachings(job, requests.GetTeachings())


@handles(requests.Teach)
def teach(job: Job, request: requests.Teach) -> events.Teachings:
    if request.kind == "word":
        job.engine.library.teachings.teach_word(request.name, request.meaning, job.viewer.user)
    else:
        _check_columns(job, columns_in(request.meaning))
        job.engine.library.teachings.teach_metric(request.name, request.meaning, request.percent, job.viewer.user)
    return _taught(job)


def _check_columns(job: Job, names: list[str]) -> None:
    """A metric that fits no table would be passed over, and its name read in its usual sense."""
    tables = catalogue(job, requests.GetCatalogue()).tables
    numbers = {fold(column.name) for table in tables for column in table.columns if column.role is Role.NUMBER}
    for name in names:
        if tables and fold(name) not in numbers:
            raise Refused("no_column", name=name)


@handles(requests.Forget)
def forget(job: Job, request: requests.Forget) -> events.Teachings:
    if not job.engine.library.teachings.forget(request.name):
        raise Refused("not_taught", name=request.name)
    return _taught(job)


@handles(requests.Dismiss)
def dismiss(job: Job, request: requests.Dismiss) -> events.Teachings:
    if not job.engine.library.teachings.dismiss(request.question):
        raise Refused("no_question", number=request.question)
    return _taught(job)


@handles(requests.Archive)
def archive(job: Job, request: requests.Archive) -> events.Done:
    library, path = job.engine.library, Path(request.path)
    if request.action == "backup":
        # The history holds what supervisors were told from their databases.
        check_passphrase(request.passphrase, restricted=bool(job.engine.assistant.reach.connections.restricted()))
        library.backup(path, request.passphrase)
    elif request.action == "export_pack":
        library.export_pack(path, request.passphrase, _progress(job))
    else:
        _keep_sample_apart(job)
        if request.action == "restore":
            return _restore(job, path, request.passphrase)
        files = library.import_pack(path, request.passphrase, _progress(job))
        return events.Done(text=say("pack_imported", job.language, count=len(files)))
    return events.Done(text=say("saved", job.language, path=path), path=str(path))


def _restore(job: Job, path: Path, passphrase: str | None) -> events.Done:
    engine, audit = job.engine, job.engine.assistant.audit
    recorded = list(audit.entries())[::-1]
    restricted = engine.assistant.reach.connections.restricted()
    replaced = engine.library.restore(path, passphrase)
    audit.carry_over(recorded)
    engine.assistant.reach.connections.restored(restricted)
    engine.assistant.settings = engine.read_settings()
    engine.changed("settings", "teachings", "tools")
    engine.library.catch_up(_progress(job), job.stop)
    return events.Done(text=say("restored", job.language, path=replaced))
