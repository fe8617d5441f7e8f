"""Clients of an engine for tests: one in this process, and one of a real `serve`."""

import itertools
import os
import subprocess
import threading

from desktop_app import settings
from desktop_app.engine.engine import Engine
from desktop_app.engine.link import Link
from desktop_app.launch import serve_command
from desktop_app.protocol import encode, events, read_event, requests

PATIENCE = float(os.environ.get("TEST_PATIENCE", 120))
UNHURRIED = {"limits.tool_seconds": 120, "limits.question_seconds": 120}


def configure(home, values=None):
    home.mkdir(parents=True, exist_ok=True)
    settings.change(home, UNHURRIED | {"language": "en"} | (values or {}))
    return home


class Listener:
    def __init__(self):
        self.events, self._arrived, self._ids = [], threading.Condition(), itertools.count(1)

    def _hear(self, event):
        with self._arrived:
            self.events.append(event)
            self._arrived.notify_all()

    def wait_for(self, kind, **fields):
        """Takes the first such event."""

        def found():
            alike = (event for event in self.events if isinstance(event, kind))
            return next((event for event in alike if all(getattr(event, k) == v for k, v in fields.items())), None)

        with self._arrived:
            event = self._arrived.wait_for(found, PATIENCE)
            assert event, f"no {kind.__name__} among {self.events}"
            self.events.remove(event)
        return event

    def send(self, request):
        request = request.model_copy(update={"id": request.id or next(self._ids)})
        self._send(request)
        return request.id

    def reply(self, request_id):
        return self.wait_for(events.Reply, id=request_id)

    def run(self, request):
        return self.reply(self.send(request))

    def ask(self, question, conversation="c", **fields):
        return self.run(requests.Ask(ask=question, conversation=conversation, **fields))

    def ask_and_decide(self, question, approved=True):
        asking = self.send(requests.Ask(ask=question, conversation="c"))
        card = self.wait_for(events.Approval, id=asking)
        self.run(requests.Approve(approval=card.approval, approved=approved))
        return card, self.reply(asking)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Driver(Listener):
    def __init__(self, home, models, *, resident=False, **parts):
        super().__init__()
        self.link = Link(home, self._hear, resident=resident, make_engine=lambda home: Engine(home, models, **parts))
        self._send, self.close = self.link.send, self.link.close

    @property
    def engine(self):
        return self.link.engine


class Served(Listener):
    def __init__(self, home, under=(), **environment):
        super().__init__()
        self.process = subprocess.Popen(
            [*under, *serve_command(home)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | environment
        )
        self.stray = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            try:
                self._hear(read_event(line))
            except (ValueError, KeyError):
                self.stray.append(line)

    def write(self, line):
        self.process.stdin.write(line)
        self.process.stdin.flush()

    def _send(self, request):
        self.write(encode(request))

    def close(self):
        try:
            self.process.stdin.close()
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self._reader.join()
            self.process.stdout.close()
