"""Real `serve` processes, and relays between clients."""

import gc
import json
import os
import sys
import threading
import tracemalloc
from multiprocessing import AuthenticationError, connection

import psutil
import pytest

from desktop_app.assistant import loop
from desktop_app.assistant.planning import Finish
from desktop_app.protocol import LONGEST_LINE, events, requests
from local_tools.answer import Answer, ToolCall
from tests.desktop_app.driving import Served

QUESTION = "total output for line 1 in June 2026"
NOISY = '''
import os
from local_tools.answer import Answer
from local_tools.registry import Effect, tool

@tool(effect=Effect.READ)
def noisy(ctx) -> Answer:
    """Write to stdout as a native library would."""
    print("from Python", flush=True)
    os.write(1, b"from below\\n")
    return Answer(status="answered", text="done")
'''
MALFORMED = [
    b"not json",
    b"[1]",
    b"\xff\xfe",
    b"[" * 100_000,
    b'{"ask": 7}',
    b'{"ask": "\\ud800"}',
    b'{"ask": "x", "today": "soon"}',
    b'{"ask": "x", "id": []}',
    b'{"request": {"a": 1}}',
    b'{"audio": "a\\u0000b"}',
    b'{"ask": "' + b"x" * LONGEST_LINE + b'"}',
]


@pytest.fixture
def serve(small_home, no_models):
    return lambda: Served(small_home, LINEHAND_MODELS=str(no_models.store.folder))


def test_serve_with_no_models_bad_lines_and_a_noisy_tool(serve, small_home):
    (small_home / "plugins").mkdir()
    (small_home / "plugins" / "noisy.py").write_text(NOISY, encoding="utf-8")
    with serve() as served:
        served.write(b"\n" + json.dumps({"ask": QUESTION, "conversation": "c1", "today": None}).encode() + b"\r\n")
        assert served.wait_for(events.Answered, id=None).table.rows[0][-1] == 220
        assert any("linehand models" in notice["en"] for notice in served.wait_for(events.Ready).notices)
        assert "linehand models" in served.ask("what is 1840 times 0.965", conversation=None).text
        for line in MALFORMED:
            served.write(line + b"\n")
            assert "could not be read" in served.wait_for(events.Answered, status="error").text
        served.write(b'{"request": "add", "id": "a"}\n')
        assert served.reply("a").reason == "malformed"
        assert "too long" in served.ask("line 1 " * 150_000).text
        served.run(requests.EnableTool(name="noisy"))
        assert served.run(requests.CallTool(call=ToolCall(tool="noisy", arguments={}))).text == "done"
        assert psutil.Process(served.process.pid).net_connections("inet") == []
        last = [served.send(requests.Ask(ask=ask, conversation="c")) for ask in (QUESTION, "add a note: hello")]
    assert [served.reply(number).status for number in last] == ["answered", "error"]
    assert (served.stray, served.process.returncode) == ([], 0)
    assert not any(isinstance(event, events.Reply) for event in served.events)


def test_a_relay_outlives_an_engine_that_is_killed(serve, drive):
    with serve() as owner:
        owner.run(requests.ChangeSettings(values={"station.sign_in": True}))
        relay = drive()
        assert relay.engine is None
        relay.run(requests.SignIn(name="Ana"))
        relay.ask(QUESTION)
        noting = relay.send(requests.Ask(ask="add a note: hello"))
        first = relay.wait_for(events.Approval, id=noting)
        owner.process.kill()
        second = relay.wait_for(events.Approval, id=noting)
    assert relay.engine is not None
    assert (second.call, second.user) == (first.call, "Ana")
    assert relay.run(requests.Approve(approval=first.approval, approved=True)).reason == "refused"
    assert relay.ask("what about line 2").table.rows[0][-1] == 100


def test_when_the_owner_leaves_one_relay_takes_over_and_the_other_follows(drive, scripted):
    owner, first, second = drive(), drive(resident=True), drive()
    first.wait_for(events.Ready)
    thinking = threading.Event()
    scripted.will(
        lambda turn: thinking.set() or turn.ctx.stop.wait(60), Finish(Answer(status="answered", text="again"))
    )
    asking = second.send(requests.Ask(ask="zzz qqq"))
    assert thinking.wait(60)
    owner.close()
    assert second.reply(asking).text == "again"
    first.wait_for(events.Ready)
    assert [first.engine, second.engine].count(None) == 1


def test_questions_of_one_conversation_are_answered_in_order(drive):
    station = drive()
    asked = [QUESTION, "what about line 2", "what about line 1"] * 3
    numbers = [station.send(requests.Ask(ask=ask, conversation="c")) for ask in asked]
    assert [station.reply(number).table.rows[0][-1] for number in numbers] == [220, 100, 220] * 3


def test_only_the_owner_can_reach_the_engine(drive, small_home):
    drive()
    address = json.loads((small_home / "engine.json").read_bytes())["address"]
    if sys.platform != "win32":
        folder = os.path.dirname(address)  # noqa: PTH120
        assert {os.stat(path).st_mode & 0o077 for path in (small_home, small_home / "engine.json", folder)} == {0}  # noqa: PTH116
    with pytest.raises(AuthenticationError):
        connection.Client(address, authkey=b"a guess")
    assert drive().ask(QUESTION).status == "answered"


def test_memory_does_not_grow_with_conversations(drive, monkeypatch):
    monkeypatch.setattr(loop.log, "disabled", True)  # pytest holds on to every record
    station = drive()

    def held_after(numbers):
        for number in numbers:
            station.ask("thanks", conversation=f"c{number}")
            station.events.clear()
        gc.collect()
        ours = tracemalloc.Filter(True, f"*{os.sep}desktop_app{os.sep}*"), tracemalloc.Filter(True, "*pydantic*")
        return sum(trace.size for trace in tracemalloc.take_snapshot().filter_traces(ours).traces)

    tracemalloc.start()
    try:
        before = held_after(range(50))
        assert held_after(range(50, 1050)) - before < 50_000
    finally:
        tracemalloc.stop()


def test_damaged_settings_are_named_and_the_defaults_used(drive, small_home):
    (small_home / "settings.toml").write_text("[limits]\nsteps = 0\n", encoding="utf-8")
    station = drive(resident=True)
    assert "limits.steps" in station.wait_for(events.Ready).notices[0]["en"]
    assert station.engine.settings.limits.steps == 8
    assert station.run(requests.ChangeSettings(values={"limits.steps": 2})).values["limits"]["steps"] == 2


def test_damage_met_while_running_says_what_to_do_and_a_restart_mends_it(drive, small_home):
    station = drive()
    station.run(requests.Teach(name="widgetry", meaning="output"))
    station.engine.library.people.empty_log()
    with (small_home / "people.db").open("r+b") as file:
        file.write(b"\xa5" * (small_home / "people.db").stat().st_size)
    station.engine.library.people.close()  # or its connections would go on reading their caches
    assert "close Linehand and open it again" in station.ask("total widgetry").text
    station.close()
    assert drive().ask("total widgetry").table.rows[0][-1] == 320
