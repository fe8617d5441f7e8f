from contextlib import ExitStack

import pytest

from desktop_app.protocol import events, requests
from models.loader import Models
from tests.desktop_app.driving import Driver, configure

LOCAL = "Part,Stock\nBearing 6205,14\nDrive belt,3\nOil filter,9\n"


class Station(Driver):
    def connect(self, kind, address, **fields):
        reply = self.run(requests.Connect(kind=kind, address=str(address), **fields))
        assert isinstance(reply, events.ConnectionList), reply
        return reply.connections[0]

    def refusal(self, kind, address, **fields):
        reply = self.run(requests.Connect(kind=kind, address=str(address), **fields))
        assert isinstance(reply, events.Failed) and reply.reason == "refused", reply
        return reply.text

    def ask(self, question, conversation=None, **fields):
        return super().ask(question, conversation, today="2026-07-15", **fields)

    def start_call(self, tool, **arguments):
        return self.send(requests.CallTool(call={"tool": tool, "arguments": arguments}))

    def call(self, tool, **arguments):
        return self.reply(self.start_call(tool, **arguments))

    def approve(self, asking):
        """Gives the approval's card."""
        self.engine.pin.is_set or self.run(requests.SetPin(new="4321"))
        card = self.wait_for(events.Approval, id=asking)
        self.run(requests.Approve(approval=card.approval, approved=True, pin="4321"))
        return card

    def add_stores(self):
        folder = self.engine.library.home.with_name("files")
        folder.mkdir(exist_ok=True)
        (folder / "stores.csv").write_text(LOCAL, encoding="utf-8")
        self.run(requests.Add(paths=(str(folder),)))

    def answers_locally(self):
        answer = self.ask("stock of drive belt")
        assert answer.table, answer.text
        return answer.table.rows[0][-1] == 3

    @property
    def connections(self):
        return self.engine.assistant.reach.connections

    def files_holding(self, secret):
        files = (path for path in self.engine.library.home.rglob("*") if path.is_file())
        return [path.name for path in files if secret.encode() in path.read_bytes()]


@pytest.fixture
def open_station(tmp_path):
    """Opens an engine, with no models unless it is given them."""
    with ExitStack() as opened:

        def start(models=None, settings=None, home="home", **parts):
            home = configure(tmp_path / home, {"limits.calls_per_minute": 1000} | (settings or {}))
            return opened.enter_context(Station(home, models or Models(tmp_path / "no-models"), **parts))

        yield start


@pytest.fixture
def station(open_station):
    return open_station()
