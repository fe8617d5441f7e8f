"""The commands that look after the station."""

from __future__ import annotations

import json
import sys
import tomllib
from typing import Any

import click
from pydantic_core import from_json

from desktop_app.cli.asking import MOMENT, json_option, show_answer, show_json, yes_option
from desktop_app.cli.console import console, show
from desktop_app.cli.options import Options
from desktop_app.protocol import events, requests
from desktop_app.settings import declared, dotted
from local_tools.answer import Status, ToolCall


def value_of(text: str) -> Any:
    """A TOML value such as 8, true or ["a", "b"], or else the text itself."""
    try:
        return json.loads(json.dumps(tomllib.loads(f"value = {text}")["value"], default=str))
    except (ValueError, RecursionError):
        return text


@click.group()
def tools() -> None:
    """List, enable, disable and call tools."""


@tools.command("list")
@json_option
@click.pass_obj
def list_tools(options: Options, as_json: bool) -> None:
    """List the built-in tools and the plug-ins."""
    with console(options) as engine:
        listed = engine.run(requests.GetTools(), events.Tools)
    if as_json:
        show_json(listed)
        return
    for tool in listed.tools:
        state = "resting" if tool.resting else "enabled" if tool.enabled else "disabled"
        show(f"{tool.name:<20} {state:<9} {tool.effect or 'plug-in':<13} {tool.problem or tool.description}")


@tools.command()
@click.argument("name")
@click.pass_obj
def enable(options: Options, name: str) -> None:
    """Let a tool run. For a plug-in, this approves its file as it is now."""
    with console(options) as engine:
        engine.run(requests.EnableTool(name=name), events.Tools)


@tools.command()
@click.argument("name")
@click.pass_obj
def disable(options: Options, name: str) -> None:
    """Keep a tool from running."""
    with console(options) as engine:
        engine.run(requests.EnableTool(name=name, enabled=False), events.Tools)


@tools.command()
@click.argument("name")
@click.argument("arguments", default="{}", metavar="[JSON]")
@click.option("--conversation", metavar="NAME", help="Make that conversation's results available, as a1, a2 and so on.")
@yes_option
@json_option
@click.pass_obj
def call(options: Options, name: str, arguments: str, conversation: str | None, yes: bool, as_json: bool) -> None:
    """Call a tool, through the same guards as a planner's call."""
    try:
        given = from_json(arguments.encode(), allow_inf_nan=False)
    except ValueError as error:
        raise click.ClickException(f"The arguments are not JSON: {error}") from None
    if not isinstance(given, dict):
        raise click.ClickException("The arguments must be a JSON object.")
    with console(options, approve_all=yes) as engine:
        answer = engine.ask(requests.CallTool(call=ToolCall(tool=name, arguments=given), conversation=conversation))
    show_answer(answer, as_json)
    sys.exit(answer.status is Status.ERROR)


@click.command()
@click.option("--user", help="Only this worker's entries.")
@click.option("--kind", type=click.Choice(["question", "call", "approval", "admin"]), help="Only this kind.")
@click.option("--tool", help="Only this tool's calls and approvals.")
@click.option("--since", type=MOMENT, metavar="DATE", help="From this date or time.")
@click.option("--until", type=MOMENT, metavar="DATE", help="Before this date or time.")
@click.option("--search", default="", help="Only entries that hold this text.")
@click.option("--count", default=50, show_default=True, help="How many to show, newest first.")
@click.option("--export", type=click.Path(dir_okay=False), help="Write all that match to a .xlsx or .jsonl file.")
@json_option
@click.pass_obj
def audit(options: Options, /, as_json: bool, **filters: Any) -> None:
    """Show who asked what, each call and each approval."""
    with console(options) as engine:
        found = engine.run(requests.GetAudit(**filters), events.AuditEntries)
    if as_json:
        show_json(found)
    elif not filters["export"]:
        for entry in found.entries:
            facts = (entry.user or "-", entry.kind, entry.tool or "-", entry.outcome)
            show("\t".join((f"{entry.at:%Y-%m-%d %H:%M:%S}", *facts, json.dumps(entry.detail, ensure_ascii=False))))


@click.group(invoke_without_command=True)
@click.pass_context
def settings(ctx: click.Context) -> None:
    """Show every setting."""
    if ctx.invoked_subcommand:
        return
    with console(ctx.obj) as engine:
        values = dotted(engine.run(requests.GetSettings(), events.SettingValues).values)
    for name, field in declared():
        show(f"{name} = {json.dumps(values[name], ensure_ascii=False)}  # {field.description}")


@settings.command("set")
@click.argument("name")
@click.argument("value")
@click.pass_obj
def set_setting(options: Options, name: str, value: str) -> None:
    """Change a setting."""
    is_text = any(name == known and field.annotation is str for known, field in declared())
    with console(options) as engine:
        engine.run(requests.ChangeSettings(values={name: value if is_text else value_of(value)}), events.SettingValues)


@settings.command()
@click.argument("name")
@click.pass_obj
def reset(options: Options, name: str) -> None:
    """Give a setting its default again."""
    with console(options) as engine:
        engine.run(requests.ChangeSettings(values={name: None}), events.SettingValues)


@settings.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.pass_obj
def preset(options: Options, file: str) -> None:
    """Apply a file of settings and folders."""
    with console(options) as engine:
        state = engine.run(requests.ApplyPreset(path=file), events.LibraryState)
    show(f"Folders: {len(state.folders)}. Files: {len(state.files)}.")


@click.group()
def pin() -> None:
    """Set or remove the administrator's PIN."""


@pin.command("set")
@click.pass_obj
def set_pin(options: Options) -> None:
    """Set the PIN. With no terminal, the new one is read from stdin."""
    with console(options) as engine:
        engine.run(requests.Unlock(), events.Session)
        if sys.stdin.isatty():
            new = click.prompt("New PIN", hide_input=True, confirmation_prompt=True, err=True)
        else:
            new = sys.stdin.readline().strip()
        engine.run(requests.SetPin(new=new), events.Session)


@pin.command("remove")
@click.pass_obj
def remove_pin(options: Options) -> None:
    """Remove the PIN, so that anyone may administer."""
    with console(options) as engine:
        engine.run(requests.SetPin(), events.Session)
