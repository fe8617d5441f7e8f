import sys
from pathlib import Path

import pytest

from desktop_app.protocol import requests
from tests.local_tools.connectors.crm import Service
from tests.servers import Script, until

CRIB = Path(__file__).with_name("tool_crib.py")


@pytest.fixture(scope="module")
def running():
    with Script(CRIB) as server:
        yield server


@pytest.fixture
def crib(running):
    return running.start()


def test_its_tools_run_under_the_guards(station, crib):
    offered = station.connect("mcp", f"{crib.address}/mcp", name="crib").offers
    assert offered == ("crib_gauge_holder", "crib_overdue_loans", "crib_lend", "crib_stocktake")
    assert station.call("crib_gauge_holder", gauge="G-17").text == "crib: gauge holder: Bench 4"
    assert station.call("crib_overdue_loans").table.rows == (("G-17", 3), ("G-20", 9))
    part = station.call("crib_overdue_loans", limit=1)
    assert (part.status, "only 1 of 2" in part.text) == ("clarify", True)
    assert "crib reported an error" in station.call("crib_gauge_holder", gauge="G-1").text
    assert "required" in station.call("crib_gauge_holder").text
    station.run(requests.EnableTool(name="crib_gauge_holder", enabled=False))
    assert "no active tool" in station.call("crib_gauge_holder", gauge="G-17").text
    assert station.approve(asking := station.start_call("crib_lend", gauge="G-20")).administrator
    assert "G-20 is lent" in station.reply(asking).text
    assert [entry["outcome"] for entry in station.engine.assistant.audit.entries(tool="crib_lend")] == [
        "answered",
        "approved",
    ]


def test_a_question_reaches_one(station, crib):
    station.connect("mcp", f"{crib.address}/mcp", name="crib")
    assert "Bench 4" in station.ask("Who has borrowed gauge G-17?").text
    assert len(station.ask("list all overdue loans").table.rows) == 2
    assert station.ask("overdue loans of the night shift").status != "answered"


def test_a_server_stopped_mid_request(station, crib):
    station.add_stores()
    station.connect("mcp", f"{crib.address}/mcp", name="crib")
    asking = station.start_call("crib_stocktake")
    until((crib.folder / "counting").exists)
    crib.stop()
    assert "crib cannot be reached" in station.reply(asking).text
    assert "crib cannot be reached" in station.call("crib_overdue_loans").text
    assert station.answers_locally()


def test_a_program_is_started_for_each_call_and_its_arguments_are_secret(station):
    station.connect("mcp", sys.executable, name="crib", command=(sys.executable, str(CRIB), "--key=crib-key"))
    assert "crib cannot be reached" in station.call("crib_stocktake", crash=True).text
    assert "Bench 4" in station.call("crib_gauge_holder", gauge="G-17").text
    assert station.files_holding("crib-key") == ["secrets.json"]


def test_a_redirect_to_another_address_is_not_followed(station):
    with Service() as other, Service(lambda request: (307, None, {"Location": f"{other.address}/mcp"})) as moved:
        assert "not followed" in station.refusal("mcp", f"{moved.address}/mcp", name="crib", secret="crib-key")
        assert (moved.requests[0].headers["Authorization"], other.requests) == ("Bearer crib-key", [])
        moved.respond = lambda request: (401, None)
        assert "did not accept" in station.refusal("mcp", f"{moved.address}/mcp", name="crib")
