"""The terminal as a client of the engine."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TypeVar

import click
from pydantic import ValidationError

from desktop_app.cli.options import Options
from desktop_app.engine.link import Link
from desktop_app.engine.refusals import Refused
from desktop_app.protocol import events, first_problem, requests
from local_tools.library.errors import LibraryError

PIN_VARIABLE, PASSPHRASE_VARIABLE = "LINEHAND_PIN", "LINEHAND_PASSPHRASE"
# On a terminal these are asked for, so a refusal means that there was none.
_HINTS = {"locked": f" Put it in {PIN_VARIABLE}.", "passphrase": f" Put it in {PASSPHRASE_VARIABLE}."}
Ending = TypeVar("Ending", bound=events.Reply)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str, *, err: bool = False) -> None:
    """Text from files must not steer the terminal."""
    click.echo(_CONTROLS.sub("", text), err=err)


class Declined(click.ClickException):
    def __init__(self, failed: events.Failed) -> None:
        super().__init__(failed.text + _HINTS.get(failed.reason, ""))
        self.reason = failed.reason


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (Refused, LibraryError) as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None
    except ValidationError as error:
        raise click.UsageError(first_problem(error)) from None


@contextmanager
def console(options: Options, *, approve_all: bool = False) -> Iterator[Console]:
    inbox: SimpleQueue[events.Event] = SimpleQueue()
    with plain_errors(), Link(options.home, inbox.put, resident=False) as link:
        terminal = Console(link, inbox, approve_all)
        try:
            yield terminal
        finally:
            if engine := link.engine:  # it ends with this command, so nobody else will hear of a recovery
                terminal.tell(notice[engine.language] for notice in engine.notices)


class Console:
    def __init__(self, link: Link, inbox: SimpleQueue[events.Event], approve_all: bool) -> None:
        self._link, self._inbox, self._approve_all = link, inbox, approve_all
        self._watches_import = link.engine is not None and sys.stderr.isatty()
        self._pin: str | None = None
        self._finished: events.Answered | None = None
        self._last_file: str | None = None
        self._requests = 0
        self._told: set[str] = set()

    def tell(self, notices: Iterable[str]) -> None:
        for notice in notices:
            if notice not in self._told:
                self._told.add(notice)
                show(notice, err=True)

    def run(self, request: requests.Request, ending: type[Ending]) -> Ending:
        """Asks for the PIN if the engine wants it."""
        reply = self._exchange(request)
        if isinstance(reply, events.Failed) and reply.reason == "locked" and self._ask_pin():
            reply = self._exchange(request)
        if isinstance(reply, events.Failed):
            raise Declined(reply)
        if isinstance(reply, events.LibraryState):
            self.tell(reply.notices)
        assert isinstance(reply, ending)
        return reply

    def ask(self, request: requests.Question) -> events.Answered:
        """Waits for work that goes on in the background."""
        answer = self.run(request, events.Answered)
        while answer.background and not self._finished:
            self._notice(event := self._next())
            if isinstance(event, events.Session):  # another engine has taken over, and the work went with the last
                break
        return self._finished or answer

    def _exchange(self, request: requests.Request) -> events.Reply:
        number = self._requests = self._requests + 1
        self._link.send(request.model_copy(update={"id": number, "pin": self._pin}))
        while True:
            event = self._next()
            if isinstance(event, events.Reply) and event.id == number:
                return event
            if isinstance(event, events.Approval):
                if ended := self._decide(event, number):
                    return ended
            else:
                self._notice(event)

    def _decide(self, card: events.Approval, number: int) -> events.Reply | None:
        """Gives the asking request's reply, if that came first."""
        show(f"{card.title}: {card.call.model_dump_json()}", err=True)
        approved = self._approve_all or (sys.stdin.isatty() and click.confirm("Approve?", err=True))
        if approved and card.administrator:
            self._ask_pin()
        self._link.send(requests.Approve(id="approve", approval=card.approval, approved=approved, pin=self._pin))
        while True:
            event = self._next()
            if isinstance(event, events.Reply) and event.id == number:
                return event
            if isinstance(event, events.Failed):
                show(event.text, err=True)
                self._link.send(requests.Approve(approval=card.approval, approved=False))
            if event.id == "approve":
                return None
            self._notice(event)

    def _next(self) -> events.Event:
        while True:
            try:
                return self._inbox.get(timeout=0.5)  # on Windows, Ctrl+C cannot end a wait without one
            except Empty:
                continue

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, events.Finished):
            self._finished = event.answer
        # A question waits for the files that changed while no engine ran.
        elif isinstance(event, events.Progress) and (event.id is not None or self._watches_import):
            if event.stage == "deepening" and event.parts:
                line = f"indexing {event.parts_done * 10 // event.parts * 10}%"
            else:
                line = f"reading {event.file or 'changed files'}" if event.stage == "reading" else ""
            if line and line != self._last_file:
                self._last_file = line
                show(f"[{event.done + 1}/{event.total}] {line}" if event.total else line, err=True)

    def _ask_pin(self) -> bool:
        self._pin = self._pin or os.environ.get(PIN_VARIABLE)
        if not self._pin and sys.stdin.isatty():
            self._pin = click.prompt("Administrator's PIN", hide_input=True, err=True)
        return bool(self._pin)
