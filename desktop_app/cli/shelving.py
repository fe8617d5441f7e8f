"""The commands that look after the library."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Literal

import click

from desktop_app.cli.administering import value_of
from desktop_app.cli.asking import json_option, show_json
from desktop_app.cli.connect import connect_to, table_option
from desktop_app.cli.console import PASSPHRASE_VARIABLE, Declined, console, show
from desktop_app.cli.options import Options
from desktop_app.protocol import events, requests
from local_tools.connectors.addresses import is_address

NEW_FILE = click.Path(dir_okay=False)
OLD_FILE = click.Path(exists=True, dir_okay=False)
Action = Literal["backup", "restore", "export_pack", "import_pack"]
encrypt_option = click.option(
    "--encrypt/--no-encrypt", default=None, help="By default it is encrypted if a folder is for supervisors only."
)


def show_files(state: events.LibraryState, *, remarks: bool) -> None:
    for file in state.files:
        show(f"{file.state:<8} {file.path}" + " (supervisors only)" * file.restricted)
        for line in filter(None, (file.problem, *(file.remarks if remarks else file.doubts))):
            show(f"         {line}")


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option("--supervisors-only", is_flag=True, help="Keep these out of workers' answers.")
@table_option
@click.pass_obj
def add(options: Options, paths: tuple[str, ...], supervisors_only: bool, tables: tuple[str, ...]) -> None:
    """Add folders, files or a database's address. Returns once all of it can be asked about."""
    for address in filter(is_address, paths):
        connect_to(options, kind="database", address=address, tables=tables, restricted=supervisors_only)
    if not (paths := tuple(path for path in paths if not is_address(path))):
        return
    with console(options) as engine:
        state = engine.run(requests.Add(paths=paths, restricted=supervisors_only or None), events.LibraryState)
    show_files(state, remarks=False)
    states = [file.state for file in state.files]
    show(f"{states.count('ready')} of {len(states)} files were read. `linehand library` shows what is in them.")
    sys.exit(bool(states) and "ready" not in states)


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.pass_obj
def remove(options: Options, paths: tuple[str, ...]) -> None:
    """Purge folders or files from the library. The files themselves are not touched."""
    # The name of a file that is not here is left for the library to find.
    whole = tuple(str(Path(path).absolute()) if Path(path).exists() else path for path in paths)
    with console(options) as engine:
        state = engine.run(requests.Remove(paths=whole), events.LibraryState)
    show(f"Files left in the library: {len(state.files)}")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def library(ctx: click.Context, as_json: bool) -> None:
    """Show what was read from each file, and what was skipped and why."""
    if ctx.invoked_subcommand:
        return
    with console(ctx.obj) as engine:
        state = engine.run(requests.GetLibrary(), events.LibraryState)
    if as_json:
        show_json(state)
        return
    for folder in state.folders:
        show(f"{'watched' if folder.reachable else 'unreachable':<8} {folder.path}")
    show_files(state, remarks=True)
    if not state.folders:
        show("The library is empty. Add a folder with `linehand add`.", err=True)


@library.command()
@json_option
@click.pass_obj
def tables(options: Options, as_json: bool) -> None:
    """Show each table's columns, as Linehand understands them."""
    with console(options) as engine:
        catalogue = engine.run(requests.GetCatalogue(), events.Tables)
    if as_json:
        show_json(catalogue)
        return
    for table in catalogue.tables:
        show(f"{table.name} ({table.key}): {table.rows:,} rows from {', '.join(file.name for file in table.files)}")
        for column in table.columns:
            facts = (column.role, column.unit, "additive" * column.additive, "withheld" * column.withheld)
            show(f"  {column.name} ({column.key}): {', '.join(filter(None, (*facts, *column.aliases)))}")
        for conflict in table.conflicts:
            show(f"  conflict between {' and '.join(conflict.files)}: {conflict.example}")
        if table.conflicts:
            show(f"  to pick a file: linehand library correct {table.key} prefer=FILE")


@library.command()
@click.argument("table")
@click.argument("changes", nargs=-1, required=True, metavar="KEY=VALUE...")
@click.option("--column", help="Correct this column, not the table.")
@click.pass_obj
def correct(options: Options, table: str, changes: tuple[str, ...], column: str | None) -> None:
    """Correct how a table or a column is understood. Corrections outlast a re-import."""
    if not all("=" in change for change in changes):
        raise click.UsageError("Give each change as KEY=VALUE.")
    values = {key: value_of(text) for key, _, text in (change.partition("=") for change in changes)}
    with console(options) as engine:
        engine.run(requests.Correct(table=table, column=column, changes=values), events.Tables)
    show(f"Corrected {column or table}.")


@library.command()
@click.argument("path")
@click.option("--undo", is_flag=True, help="Open it to everyone again.")
@click.pass_obj
def restrict(options: Options, path: str, undo: bool) -> None:
    """Keep a folder or file for supervisors."""
    with console(options) as engine:
        engine.run(requests.Restrict(path=path, restricted=not undo), events.LibraryState)
    show(f"{path} is {'open to everyone' if undo else 'for supervisors only'}.")


@click.group(invoke_without_command=True)
@click.pass_context
def teach(ctx: click.Context) -> None:
    """List what has been taught, and the questions that wait for a supervisor."""
    if ctx.invoked_subcommand:
        return
    with console(ctx.obj) as engine:
        taught = engine.run(requests.GetTeachings(), events.Teachings)
    for name, meaning in taught.words.items():
        show(f"word    {name} = {meaning}")
    for entry in taught.metrics:
        show(f"metric  {entry.name} = {entry.formula}" + " (%)" * entry.percent)
    for question in taught.questions:
        show(f"{question.kind} {question.id} (×{question.times}): {question.question}")


@teach.command()
@click.argument("name")
@click.argument("meaning")
@click.pass_obj
def word(options: Options, name: str, meaning: str) -> None:
    """Teach the plant's own word for something."""
    with console(options) as engine:
        engine.run(requests.Teach(name=name, meaning=meaning), events.Teachings)
    show(f"“{name}” now means “{meaning}”.")


@teach.command()
@click.argument("name")
@click.argument("formula")
@click.option("--percent", is_flag=True, help="Show it as a percentage.")
@click.pass_obj
def metric(options: Options, name: str, formula: str, percent: bool) -> None:
    """Define a metric, as arithmetic over [column names]."""
    with console(options) as engine:
        engine.run(requests.Teach(kind="metric", name=name, meaning=formula, percent=percent), events.Teachings)
    show(f"“{name}” is now {formula}.")


@teach.command()
@click.argument("name")
@click.pass_obj
def forget(options: Options, name: str) -> None:
    """Forget a word or a metric."""
    with console(options) as engine:
        engine.run(requests.Forget(name=name), events.Teachings)


@teach.command()
@click.argument("number", type=int)
@click.pass_obj
def dismiss(options: Options, number: int) -> None:
    """Take a question off the list."""
    with console(options) as engine:
        engine.run(requests.Dismiss(question=number), events.Teachings)


def _archive(options: Options, action: Action, path: str, encrypt: bool | None = None) -> None:
    def passphrase() -> str:
        writing = action in ("backup", "export_pack")
        given = os.environ.get(PASSPHRASE_VARIABLE)
        return given or str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=writing, err=True))

    first = None if encrypt is None else passphrase() if encrypt else ""
    with console(options) as engine:
        try:
            done = engine.run(requests.Archive(action=action, path=path, passphrase=first), events.Done)
        except Declined as declined:
            if declined.reason != "passphrase" or not (sys.stdin.isatty() or os.environ.get(PASSPHRASE_VARIABLE)):
                raise
            done = engine.run(requests.Archive(action=action, path=path, passphrase=passphrase()), events.Done)
    show(done.text)


@click.command()
@click.argument("file", type=NEW_FILE)
@encrypt_option
@click.pass_obj
def backup(options: Options, file: str, encrypt: bool | None) -> None:
    """Save what people made: history, audit log, teachings, corrections and settings."""
    _archive(options, "backup", file, encrypt)


@click.command()
@click.argument("file", type=OLD_FILE)
@click.pass_obj
def restore(options: Options, file: str) -> None:
    """Bring back a backup. What it replaces is set aside in the home."""
    _archive(options, "restore", file)


@click.group()
def pack() -> None:
    """Carry a library to other stations, which need not read its files again."""


@pack.command("export")
@click.argument("file", type=NEW_FILE)
@encrypt_option
@click.pass_obj
def export_pack(options: Options, file: str, encrypt: bool | None) -> None:
    """Write this library as a pack."""
    _archive(options, "export_pack", file, encrypt)


@pack.command("import")
@click.argument("file", type=OLD_FILE)
@click.pass_obj
def import_pack(options: Options, file: str) -> None:
    """Take in another station's pack."""
    _archive(options, "import_pack", file)
