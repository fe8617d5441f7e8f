"""`linehand models`. Models are shared by every home, so these commands need no engine."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from models.catalogue import ROLES, Entry, catalogue
from models.errors import ModelError
from models.store import Manifest, ModelStore

RESTART = "A running Linehand takes it up when it is next started."


@contextmanager
def _store() -> Iterator[ModelStore]:
    try:
        yield ModelStore()
    except PermissionError as error:
        raise click.ClickException(f"{error}. Close Linehand, and run this as an administrator.") from None
    except (ModelError, OSError) as error:
        raise click.ClickException(str(error)) from None


class _Progress:
    """One line that is redrawn on a terminal, and a line for each tenth in a log."""

    def __init__(self) -> None:
        self._shown: tuple[str, int] | None = None

    def __call__(self, name: str, done: int, total: int) -> None:
        redrawn = sys.stderr.isatty()
        percent = 100 * done // total if redrawn else 10 * (10 * done // total)
        if (name, percent) != self._shown:
            self._shown = name, percent
            line = f"{name}: {percent}% of {total / 1e6:,.0f} MB"
            click.echo(f"\r{line}" if redrawn else line, nl=not redrawn or percent == 100, err=True)


@click.group()
def models() -> None:
    """List, fetch, add, choose and carry models."""


@models.command("list")
@click.option("--verify", is_flag=True, help="Check every file's checksum; exit with 1 if a model is damaged.")
def list_models(verify: bool) -> None:
    """Show the installed models, and the others in the catalogue."""
    with _store() as store:
        installed = {model.name: model for model in store.installed()}
        in_use = {model.name for role in ROLES for model in store.in_use(role)}
        damaged = {name for name in installed if not store.holds(name, thorough=verify)}
    click.echo(f"Models are in {store.folder}")
    known: dict[str, Entry | Manifest] = {**catalogue(), **installed}
    for model in sorted(known.values(), key=lambda model: ROLES.index(model.role)):
        states = (("damaged", damaged), ("in use", in_use), ("installed", installed))
        state = next((state for state, names in states if model.name in names), "not installed")
        entry = catalogue().get(model.name)
        about = f"{entry.tier}: {entry.summary}; {entry.licence}" if entry else "added"
        click.echo(f"{model.role:<10} {model.name:<20} {state:<14} {','.join(model.languages):<6} {about}")
    if verify and damaged:
        raise click.ClickException("Install each damaged model again with `linehand models fetch`, `import` or `add`.")


@models.command()
@click.argument("names", nargs=-1)
@click.option("--compact", is_flag=True, help="Take the compact models without trying the standard ones.")
@click.option("--missing", is_flag=True, help="Leave alone each role that already has a model.")
def fetch(names: tuple[str, ...], compact: bool, missing: bool) -> None:
    """Download the named models, or one for each role. Run it again to resume, or to mend a damaged one."""
    from models.fetch import Fetcher

    with _store() as store:
        fetcher, failures = Fetcher(store, _Progress()), 0
        for name in names:
            if name not in catalogue():
                raise ModelError("not_listed", name=name)
            click.echo(f"{name} is {'installed' if fetcher.fetch(catalogue()[name]) else 'already installed'}.")
        for outcome in () if names else fetcher.set_up(compact=compact, missing_only=missing):
            failures += (failed := isinstance(outcome, ModelError))
            click.echo(outcome, err=failed)
    if failures:
        raise click.ClickException("Some models are missing. Whatever does not need them still works.")


@models.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--name", help="What to call it. By default, its file's or folder's name.")
@click.option(
    "--language", "languages", multiple=True, type=click.Choice(["en", "zh"]), help="A language that it knows."
)
def add(path: Path, name: str | None, languages: tuple[str, ...]) -> None:
    """Install a GGUF file, a sentence-transformers or Whisper folder, or a Piper voice."""
    from models.adding import add_local

    with _store() as store:
        model = add_local(store, path, name, languages)
    click.echo(f"Added the {model.role} model {model.name}. To use it: linehand models choose {model.name}")


@models.command()
@click.argument("name")
def choose(name: str) -> None:
    """Use an installed model for its role."""
    with _store() as store:
        model = store.choose(name)
    click.echo(f"The {model.role} model is now {model.name}. {RESTART}")


@models.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def pack(folder: Path, names: tuple[str, ...]) -> None:
    """Copy the named models, or those in use, into a folder for a USB stick."""
    from models.packs import write_pack

    with _store() as store:
        packed = write_pack(store, folder, names)
    click.echo(f"Packed {', '.join(model.name for model in packed.models)} into {folder}")


@models.command("import")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def import_models(folder: Path) -> None:
    """Verify a pack, install its models and use them."""
    from models.packs import import_pack

    with _store() as store:
        for outcome in import_pack(store, folder):
            click.echo(outcome)
