"""The command line. Commands import what they need when they run, so that starting is quick."""

from __future__ import annotations

import logging
import os
import sys
from importlib import import_module
from pathlib import Path

import click

from desktop_app import launch
from desktop_app.cli.options import Options

MODULES = {
    "asking": ("ask", "serve"),
    "shelving": ("add", "remove", "library", "teach", "backup", "restore", "pack"),
    "administering": ("tools", "audit", "settings", "pin"),
    "connect": ("connect", "disconnect"),
    "models": ("models",),
    "doctor": ("doctor",),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in MODULES.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in MODULES.items():
            if cmd_name in names:
                command: click.Command = getattr(import_module(f"{__name__}.{module}"), cmd_name)
                return command
        return None


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="LINEHAND_HOME",
    help="The folder that holds one library, its history and its settings.",
)
@click.option("--sample", is_flag=True, help="Use the sample plant, which has a home of its own.")
@click.option("--kiosk", is_flag=True, help="Open the window full screen, for a shared station.")
@click.option("-v", "--verbose", is_flag=True, help="Show the engine's log on stderr.")
@click.version_option(package_name="linehand")
@click.pass_context
def linehand(ctx: click.Context, home: Path | None, sample: bool, kiosk: bool, verbose: bool) -> None:
    """Answers from a plant's own spreadsheets and manuals. With no command, opens the window."""
    if sample and ctx.get_parameter_source("home") is click.core.ParameterSource.COMMANDLINE:
        raise click.UsageError("The sample plant has its own home, so --sample does not go with --home.")
    if verbose:
        logging.basicConfig(format="%(message)s")
    ctx.obj = Options(launch.sample_home() if sample else (home or launch.default_home()).expanduser().absolute())
    if ctx.invoked_subcommand is None:
        from desktop_app.ui.app import run

        ctx.exit(run(ctx.obj.home, kiosk=kiosk))


def main() -> None:
    # A question's thread then waits less for one that is importing a model's library.
    sys.setswitchinterval(0.001)
    logging.raiseExceptions = False  # on a full disk, each line of the log would print a traceback
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")
    try:
        linehand(prog_name="linehand")
    except SystemExit as leaving:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        # Everything is saved and closed. A model still loading, or a tool that hangs, must not keep the process.
        os._exit(leaving.code if isinstance(leaving.code, int) else bool(leaving.code))
