"""The commands that reach the plant's own systems."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import Any

import click

from desktop_app.cli.asking import json_option, show_json
from desktop_app.cli.console import console, show
from desktop_app.cli.options import Options
from desktop_app.protocol import events, requests
from local_tools.connectors.addresses import is_address

SECRET_VARIABLE = "LINEHAND_SECRET"
secret_option = click.option(
    "--ask-secret", is_flag=True, help=f"Ask for its password or key. {SECRET_VARIABLE} may also hold that."
)
table_option = click.option(
    "--table", "tables", multiple=True, metavar="[SCHEMA.]NAME", help="Take this table or view; * matches anything."
)
ask_first_option = click.option("--ask-first", is_flag=True, help="Let even reading wait for an administrator.")
header_option = click.option("--header", help="Send the secret in this header, not in Authorization.")


def connect_to(options: Options, *, ask_secret: bool = False, **fields: Any) -> None:
    secret = click.prompt("Secret", hide_input=True, err=True) if ask_secret else os.environ.get(SECRET_VARIABLE)
    with console(options) as engine:
        _show(engine.run(requests.Connect(secret=secret or None, **fields), events.ConnectionList))


def _show(listed: events.ConnectionList) -> None:
    for one in listed.connections:
        marks = " (supervisors only)" * one.restricted + " (asks first)" * one.ask_first
        show(f"{one.kind:<12} {one.name}  {one.address}{marks}")
        for line in filter(None, (one.problem, *one.offers)):
            show(f"{'':<12} {line}")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def connect(ctx: click.Context, as_json: bool) -> None:
    """List the plant's systems that Linehand may reach, or add one."""
    if not ctx.invoked_subcommand:
        with console(ctx.obj) as engine:
            listed = engine.run(requests.GetConnections(), events.ConnectionList)
        show_json(listed) if as_json else _show(listed)


@connect.command()
@click.argument("address")
@table_option
@click.option("--name", default="", help="What answers call it. By default, the database's own name.")
@click.option("--supervisors-only", "restricted", is_flag=True, help="Keep it out of workers' answers.")
@secret_option
@click.pass_obj
def database(options: Options, /, **fields: Any) -> None:
    """Answer from a database's tables and views, which stay on its server."""
    connect_to(options, kind="database", **fields)


@connect.command()
@click.argument("folder", type=click.Path(exists=True))
@click.option("--name", default="", help="By default, the folder's own.")
@click.pass_obj
def descriptions(options: Options, folder: str, name: str) -> None:
    """Search this folder of OpenAPI descriptions when no tool covers a question."""
    connect_to(options, kind="descriptions", address=folder, name=name)


@connect.command()
@click.argument("name")
@click.argument("address")
@ask_first_option
@header_option
@secret_option
@click.pass_obj
def service(options: Options, /, **fields: Any) -> None:
    """Allow the service that the description NAME is of, at this address."""
    connect_to(options, kind="service", **fields)


@connect.command()
@click.argument("name")
@click.argument("target", nargs=-1, required=True, metavar="ADDRESS | -- PROGRAM [ARGUMENT]...")
@ask_first_option
@header_option
@secret_option
@click.pass_obj
def mcp(options: Options, /, target: tuple[str, ...], **fields: Any) -> None:
    """Take an MCP server's tools, over HTTP or from a program that Linehand starts."""
    if len(target) == 1 and is_address(target[0]):
        connect_to(options, kind="mcp", address=target[0], **fields)
    elif program := shutil.which(target[0]):
        whole = str(Path(program).absolute())
        connect_to(options, kind="mcp", address=whole, command=(whole, *target[1:]), **fields)
    else:
        raise click.UsageError("Give one address, or a program that is installed.")


@connect.command()
@click.argument("address", metavar="ADDRESS | FILE | NAME")
@click.option("--model", "served", help="Which of a server's models, if it has several.")
@secret_option
@click.pass_obj
def model(options: Options, address: str, served: str | None, ask_secret: bool) -> None:
    """Give hard questions to a llama.cpp or vLLM server, a GGUF file or an installed chat model."""
    connect_to(options, kind="model", address=address, model=served, ask_secret=ask_secret)


@connect.command()
@click.argument("name")
@click.pass_obj
def refresh(options: Options, name: str) -> None:
    """Take a database's columns, or an MCP server's tools, as they are now."""
    with console(options) as engine:
        _show(engine.run(requests.Reconnect(name=name), events.ConnectionList))


@click.command()
@click.argument("name")
@click.pass_obj
def disconnect(options: Options, name: str) -> None:
    """Stop reaching a system, and forget its secret."""
    with console(options) as engine:
        engine.run(requests.Disconnect(name=name), events.ConnectionList)
