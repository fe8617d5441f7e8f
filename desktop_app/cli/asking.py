"""The commands that ask."""

from __future__ import annotations

import signal
import sys
from datetime import datetime

import click

from desktop_app.cli.console import console, plain_errors, show
from desktop_app.cli.options import Options
from desktop_app.engine import serve as serving
from desktop_app.protocol import encode, events, requests
from local_tools.actions.report import shown_table
from local_tools.answer import Status

MOMENT = click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M"])
json_option = click.option("--json", "as_json", is_flag=True, help="Print the engine's reply as JSON.")
yes_option = click.option("--yes", is_flag=True, help="Approve an action without being asked.")


def show_json(event: events.Event) -> None:
    click.echo(encode(event.model_copy(update={"id": None})), nl=False)


def show_answer(answer: events.Answered, as_json: bool) -> None:
    if as_json:
        show_json(answer)
        return
    show("\n".join(filter(None, (answer.text, answer.remainder, answer.explanation))))
    if answer.table and len(answer.table.rows) > 1:
        show("\n" + "\n".join("\t".join(row) for row in shown_table(answer.table)))
    for choice in answer.choices:
        show(f"  - {choice.ask}")
    for source in answer.sources:
        show(f"[{source.file}, p. {source.page}]" if source.page else f"[{source.file}]")


@click.command()
@click.argument("question", nargs=-1)
@click.option("--audio", type=click.Path(exists=True, dir_okay=False), help="A recording of the question.")
@click.option("--today", type=MOMENT, metavar="DATE", help="Ask as if on this date, or at this time.")
@click.option("--conversation", metavar="NAME", help="Follow up on earlier questions of this name.")
@click.option("--supervisor", is_flag=True, help="Include the folders that are for supervisors only.")
@yes_option
@json_option
@click.pass_obj
def ask(
    options: Options,
    question: tuple[str, ...],
    audio: str | None,
    today: datetime | None,
    conversation: str | None,
    supervisor: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Ask one question."""
    if bool(question) == bool(audio):
        raise click.UsageError("Give either a question or --audio.")
    with console(options, approve_all=yes) as engine:
        if supervisor:
            engine.run(requests.Unlock(), events.Session)
        request: requests.Question
        if audio:
            request = requests.Audio(audio=audio, today=today, conversation=conversation)
        else:
            text = " ".join(question).encode(errors="replace").decode()
            request = requests.Ask(ask=text, today=today, conversation=conversation)
        answer = engine.ask(request)
        if audio and answer.question and not as_json:
            show(f"“{answer.question}”", err=True)
        show_answer(answer, as_json)
    sys.exit(answer.status is Status.ERROR)


@click.command()
@click.pass_obj
def serve(options: Options) -> None:
    """Take requests on stdin and give events on stdout, as JSON lines."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with plain_errors():
        serving.serve(options.home, *serving.take_standard_streams())
