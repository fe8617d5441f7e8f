import json
import threading

import pytest

from desktop_app.assistant.planning import Finish
from desktop_app.protocol import requests
from local_tools.answer import Answer
from local_tools.connectors.larger.repair import Invalid, repaired
from local_tools.guards.toolbox import built_in_tools
from local_tools.registry import Effect, tool
from models.chat.prompt import Message
from tests.local_tools.connectors.crm import Service
from tests.servers import LlamaServer, until

HARD = "are we alright for those rubber loops that turn the pulleys"
SCHEMA = {
    "type": "object",
    "properties": {"part": {"enum": ["belt，A", "filter"]}, "count": {"enum": [3, 4]}},
    "required": ["part", "count"],
    "additionalProperties": False,
}


@tool(effect=Effect.READ)
def locker_owner(ctx, locker: int) -> Answer:
    """Find the owner of a locker."""
    return Answer(status="answered", text=f"Locker {locker} is the night shift's.")


@pytest.mark.parametrize(
    "reply",
    [
        'Here it is:\n```json\n{"part": "belt，A", "count": 3}\n```\nAnything else?',
        "{'part': 'belt，A', 'count': 3,}",
        '{"part": "belt，A", "count": 3',
        '"part": "belt，A", "count": 3}',
        '{"part": "belt，A", // it\'s the usual\n /* three */ "count": 3}',
        "｛“part”：“belt，A”，‘count’：3｝",
        '<think>{"part": "filter", "count": 4}?</think>{part: "belt，A", count: 3}',
    ],
)
def test_a_reply_is_repaired(reply):
    assert repaired(reply, SCHEMA) == {"part": "belt，A", "count": 3}


@pytest.mark.parametrize("reply", ["", "No.", "[1]", '{"part": "hose", "count": 3}', '{"part": "filter"}', "{" * 5000])
def test_and_then_validated(reply):
    with pytest.raises(Invalid):
        repaired(reply, SCHEMA)


@pytest.fixture
def loose():
    """A server that takes no schema, and says what it is told to."""

    def respond(request):
        if request.path == "/v1/models":
            return 200, {"data": [{"id": "big"}]}
        if "response_format" in request.body:
            return 400, {"error": "response_format is not supported"}
        text, _, ending = service.replies.pop(0).partition("|")
        return 200, {"choices": [{"message": {"content": text}, "finish_reason": ending or "stop"}]}

    with Service(respond) as service:
        yield service


@pytest.fixture
def helped(open_station, loose, scripted):
    station = open_station(planner=scripted, tools=[*built_in_tools(), locker_owner])
    station.add_stores()
    assert station.connect("model", f"{loose.address}/v1", secret="model-key-0123").offers == ("big",)
    loose.requests.clear()
    return station


def test_the_dispatcher_and_the_small_model_go_first(helped, loose, scripted):
    assert helped.answers_locally()
    scripted.will(Finish(Answer(status="answered", text="Yes.")))
    assert helped.ask(HARD).text == "Yes."
    assert loose.requests == []


def test_a_question_reworded_for_the_tables_is_put_to_the_worker(helped, loose):
    loose.replies = ["```\n{'tool'：'ask_tables'，'arguments'：{'question'：'stock of drive belt'\n```"]
    answer = helped.ask(HARD)
    assert (answer.status, answer.route, answer.table) == ("clarify", "model", None)
    assert helped.ask(answer.choices[0].ask).table.rows[0][-1] == 3
    prompt = json.dumps(loose.requests[-1].body)
    assert "Drive belt" in prompt
    assert "model-key" not in prompt


def test_a_call_runs_only_if_it_uses_the_whole_question(helped, loose):
    loose.replies = ['{"tool": "locker_owner", "arguments": {"locker": "x"}}']
    loose.replies += [f'{{"tool": "locker_owner", "arguments": {{"locker": {number}}}}}' for number in (12, 12, 13)]
    assert helped.ask("owner of locker 12").text == "Locker 12 is the night shift's."
    assert "cannot be used" in loose.requests[-1].body["messages"][-1]["content"]
    guess = helped.ask("owner of locker 12 in the annexe")
    assert (guess.status, "annexe" in guess.text) == ("clarify", True)
    assert helped.ask(guess.choices[0].ask).text == "Locker 12 is the night shift's."
    assert helped.ask("owner of locker 12").status == "clarify"


@pytest.mark.parametrize(
    "replies",
    [
        ['{"tool": "none"}'],
        ["You have 40 belts."] * 2,
        ['{"tool": "ask_tables", "arguments": {"question": "price of gold"}}'],
        ['{"tool": "run_python", "arguments": {"code": "40"}}'],
        ['{"tool": "ask_tables", "arguments": {"question": "stock of drive belt|length'],
    ],
)
def test_what_it_makes_up_is_never_shown(helped, loose, replies):
    loose.replies = list(replies)
    answer = helped.ask(HARD)
    assert (answer.status, answer.route, loose.replies) == ("not_found", "dispatcher", [])
    assert "40" not in answer.text


@pytest.fixture(scope="module")
def gguf(models):
    return min(models.store.path(models.manifest("chat")).rglob("*.gguf"))


def fills_the_schema(station):
    messages = [Message("system", "Reply in JSON."), Message("user", "Order 3 of the part filter.")]
    return repaired(station.connections.larger.write(messages, SCHEMA, 170, threading.Event()), SCHEMA)["count"] == 3


def test_a_real_llama_cpp_server_and_its_stopping_mid_request(open_station, scripted, gguf):
    station = open_station(planner=scripted)
    station.add_stores()
    with LlamaServer(gguf) as server:
        station.connect("model", server.address, secret=server.key)
        assert fills_the_schema(station)
        asking = station.send(requests.Ask(ask=HARD))
        until(lambda: server.get("/slots").json()[0]["is_processing"])
        server.stop()
        answer = station.reply(asking)
    assert (answer.status, "model cannot be reached" in answer.text) == ("not_found", True)
    assert station.answers_locally()
    assert station.files_holding(server.key) == ["secrets.json"]


def test_a_second_gguf(open_station, scripted, gguf, tmp_path):
    station = open_station(planner=scripted)
    assert "neither a GGUF file" in station.refusal("model", __file__)
    (tmp_path / "broken.gguf").write_bytes(b"GGUF")
    station.connect("model", tmp_path / "broken.gguf")
    assert "could not be loaded" in station.ask(HARD).text
    station.connect("model", gguf)
    assert fills_the_schema(station)
