import json
import os
import time

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_app.assistant.assistant import Enquiry
from desktop_app.assistant.reach.finding import find
from desktop_app.protocol import requests
from local_tools.connectors.addresses import without_secret
from local_tools.connectors.results import Fetched, answer_of, records_in
from local_tools.connectors.services.descriptions import Unusable, descriptions_in
from local_tools.connectors.services.operations import operation_of
from local_tools.connectors.services.paging import one_page
from tests.local_tools.connectors.crm import DESCRIPTION, ORDERS, Service, orders
from tests.servers import until

TOKEN = "crm-token-0123456789"
CITY = "{name: city, in: query, required: true, description: Name of the city, schema: {type: string}}"


@pytest.fixture
def crm():
    with Service() as service:
        yield service


@pytest.fixture
def apis(tmp_path):
    (tmp_path / "apis").mkdir()
    (tmp_path / "apis" / "crm.yaml").write_text(DESCRIPTION)
    return tmp_path / "apis"


def allow(station, apis, crm, *, register=True, **fields):
    station.connect("descriptions", apis)
    station.connect("service", crm.address, name="crm", **{"secret": TOKEN} | fields)
    if register:
        station.connections.register(map(operation_of, station.connections.descriptions()[0].entries))
    return station


@pytest.fixture
def allowed(station, apis, crm):
    return allow(station, apis, crm)


def tools(station):
    return sorted(tool.name for tool in station.run(requests.GetTools()).tools if tool.name.startswith("crm"))


def test_an_operation_is_found_registered_and_called(station, apis, crm):
    allow(station, apis, crm, register=False)
    station.add_stores()
    assert (tools(station), crm.requests) == ([], [])
    answer = station.ask("orders in the CRM")
    assert (answer.status, len(answer.table.rows), answer.sources[0].file) == ("answered", 25, "crm"), answer.text
    assert tools(station) == ["crm_list_orders"]
    assert crm.requests[0].headers["Authorization"] == f"Bearer {TOKEN}"
    assert station.ask("Show order SO-107 in the CRM").table.rows == (("SO-107", "shipped", 7),)
    assert len(station.ask("how many open orders in the CRM").table.rows) == 5
    assert len(station.ask("CRM里的订单").table.rows) == 25
    assert len(station.ask("列出CRM中的所有订单").table.rows) == 25
    assert station.ask("orders in the CRM for export customers").status != "answered"
    assert station.ask("export orders in the CRM").status != "answered"
    assert station.ask("orders in the CRM last month").status != "answered"
    assert station.ask("orders in the CRM that are not open").status != "answered"
    assert station.files_holding(TOKEN) == ["secrets.json"]


def test_the_real_model_fills_in_what_is_not_spelt_out(open_station, models, apis, crm):
    (apis / "crm.yaml").write_text(DESCRIPTION.replace("List suppliers}", f"List suppliers, parameters: [{CITY}]}}"))
    crm.respond = lambda request: (200, [{"name": "Northern Castings", **request.query}])
    station = allow(open_station(models), apis, crm, register=False)
    answer = station.ask("List suppliers in the CRM in the city of Leeds")
    if answer.status == "clarify":
        answer = station.ask(answer.choices[0].ask)
    assert (answer.route, answer.table.rows) == ("model", (("Northern Castings", "Leeds"),)), answer.text


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("orders in the CRM", ["crm_list_orders"]),
        ("list all suppliers", ["crm_list_suppliers"]),
        ("CRM 里有哪些供应商", ["crm_list_suppliers"]),
        ("order SO-107 in the CRM", ["crm_get_order"]),
        ("cancel order SO-107", ["crm_cancel_order"]),
        ("create an order in the CRM, quantity 5", ["crm_create_order"]),
        ("invoices in the CRM", []),
        ("torque of the spindle bolts in the right order", []),
    ],
)
def test_the_operation_that_a_question_speaks_of_is_found(station, apis, question, wanted):
    found = find(question, station.engine.assistant.context(Enquiry()), descriptions_in(apis)[0])
    assert [operation.name for operation in found.operations] == wanted


def test_a_described_service_is_not_contacted_until_its_address_is_entered(station, apis, crm):
    (apis / "crm.yaml").write_text(DESCRIPTION.replace('default: ""', f'default: "{crm.address}"'))
    station.connect("descriptions", apis)
    assert "no administrator has entered its address" in station.ask("orders in the CRM").text
    assert (tools(station), crm.requests) == ([], [])
    assert "Known: crm" in station.refusal("service", crm.address, name="erp")
    assert "key-in-query" not in station.refusal("service", f"{crm.address}?key=key-in-query", name="crm")
    assert station.files_holding("key-in-query") == []


def test_a_found_tool_outlasts_a_restart_but_not_a_day_or_an_edit(open_station, apis, crm):
    with allow(open_station(), apis, crm, register=False) as first:
        first.ask("suppliers in the CRM")
    again = open_station()
    assert tools(again) == ["crm_list_suppliers"]
    for hours, left in ((23.9, 1), (24.1, 0), (0, 1)):
        again.connections._clock = lambda hours=hours: time.time() + hours * 3600
        again.connections.sync()
        assert len(tools(again)) == left
    os.utime(apis / "crm.yaml", (1, 1))
    again.connections.sync()
    assert tools(again) == []


def test_a_change_waits_for_an_administrator(allowed, crm):
    asking = allowed.start_call("crm_create_order", quantity=5)
    until(lambda: allowed.engine.approvals.cards())
    assert crm.requests == []
    assert allowed.approve(asking).administrator
    assert "SO-900" in allowed.reply(asking).text
    assert [(request.method, request.body) for request in crm.requests] == [("POST", {"quantity": 5})]


def test_even_reading_waits_where_the_administrator_wants_that(station, apis, crm):
    asking = allow(station, apis, crm, ask_first=True, header="X-Key").start_call("crm_get_order", id="SO-101")
    station.approve(asking)
    assert station.reply(asking).status == "answered"
    assert (crm.requests[0].headers["X-Key"], crm.requests[0].headers["Authorization"]) == (TOKEN, None)


def cut(start, size=10):
    return ORDERS[int(start) : int(start) + size]


def linked(request):
    at = int(request.query.get("at", 0))
    return 200, cut(at), {"Link": f'</api/orders?at={at + 10}>; rel="{"next" if at < 20 else "prev"}"'}


PAGINGS = {
    "a total": ("page", orders),
    "a Link header": (None, linked),
    "an address": (
        None,
        lambda r: (
            200,
            {"results": cut(at := int(r.query.get("at", 0))), "next": f"?at={at + 10}" if at < 20 else None},
        ),
    ),
    "a cursor": (
        "cursor",
        lambda r: (
            200,
            {"orders": cut(at := int(r.query.get("cursor", 0))), "meta": {"next_cursor": str(at + 10) * (at < 20)}},
        ),
    ),
    "an offset": ("offset", lambda r: (200, cut(r.query.get("offset", 0)))),
    "a count of this page alone": (
        "offset",
        lambda r: (200, {"data": (page := cut(r.query.get("offset", 0))), "count": len(page)}),
    ),
    "bare pages from 0": ("page", lambda r: (200, cut(int(r.query.get("page", 0)) * 10))),
    "bare pages from 1": ("page", lambda r: (200, cut(int(r.query.get("page", 1)) * 10 - 10))),
    "an envelope": (
        "pageNum",
        lambda r: (
            200,
            {"code": 0, "msg": "ok", "data": {"list": cut(int(r.query.get("pageNum", 1)) * 10 - 10), "total": 25}},
        ),
    ),
}


def page_by(apis, parameter):
    kind = "string" if parameter == "cursor" else "integer"
    declared = f"{{name: {parameter or 'other'}, in: query, schema: {{type: {kind}}}}}"
    (apis / "crm.yaml").write_text(
        DESCRIPTION.replace("{name: page, in: query, schema: {type: integer, default: 1}}", declared)
    )


@pytest.mark.parametrize("style", PAGINGS)
def test_every_page_is_read(station, apis, crm, style):
    parameter, crm.respond = PAGINGS[style]
    page_by(apis, parameter)
    answer = allow(station, apis, crm).call("crm_list_orders")
    assert (answer.status, [row[0] for row in answer.table.rows]) == ("answered", [order["id"] for order in ORDERS])


PARTS = {
    "a page fails": (
        "page",
        lambda r: (503, None) if r.query else orders(r),
        "only 10 of 25. crm reported an error: HTTP 503",
    ),
    "paging is ignored": ("page", lambda r: (200, cut(0)), "only the first 10"),
    "the pages end early": (
        "page",
        lambda r: (200, {"items": [] if r.query else cut(0), "total": 25}),
        "only 10 of 25",
    ),
    "no way to the rest": (None, lambda r: (200, {"items": cut(0), "has_more": True}), "only the first 10"),
    "a total in a header": (None, lambda r: (200, cut(0), {"X-Total-Count": 25}), "only 10 of 25"),
    "a limit and no pages": ("limit", lambda r: (200, cut(0, 20)), "only the first 20"),
    "no end": (
        "offset",
        lambda r: (200, [{"n": int(r.query.get("offset", 0)) + n} for n in range(400)]),
        "first 1,000",
    ),
}


@pytest.mark.parametrize("case", PARTS)
def test_a_part_is_never_given_as_the_whole(station, apis, crm, case):
    parameter, crm.respond, said = PARTS[case]
    page_by(apis, parameter)
    answer = allow(station, apis, crm).call("crm_list_orders")
    assert answer.status != "answered"
    assert said in answer.text


def test_empty_and_failing_replies(allowed, crm):
    for reply, status, said in [
        ((200, {"items": [], "total": 0}), "not_found", "nothing was found"),
        ((204, None), "not_found", "nothing was found"),
        ((404, None), "error", "HTTP 404"),
        ((500, {"message": f"bad {TOKEN}"}), "error", "HTTP 500 bad ***"),
        ((401, None), "error", "did not accept"),
        ((200, b"<html>Sign in</html>"), "error", "could not be read"),
        ((200, b"[" * 100_000), "error", "could not be read"),
        ((200, b" " * 9_000_000), "error", "larger than 8 MB"),
        ((200, b"[]", {"Content-Length": 50}), "error", "cannot be reached"),
        ((200, {"code": 500, "msg": "系统繁忙", "data": None}), "error", "系统繁忙"),
        ((200, {"success": False, "data": []}), "error", "reported an error"),
    ]:
        crm.respond = lambda request, reply=reply: reply
        answer = allowed.call("crm_list_suppliers")
        assert (answer.status, said in answer.text) == (status, True), answer.text
    crm.respond = orders
    assert allowed.call("crm_get_order", id="SO-1").status == "not_found"


def test_a_slow_service_is_named(open_station, apis, crm):
    crm.respond = crm.hang
    answer = allow(open_station(settings={"limits.tool_seconds": 1}), apis, crm).call("crm_list_suppliers")
    assert answer.status == "error"
    assert "crm" in answer.text


def test_a_service_stopped_mid_request(allowed, crm):
    allowed.add_stores()
    crm.respond = lambda request: crm.hang() if request.query or request.body else orders(request)
    reading, changing = allowed.start_call("crm_list_orders"), allowed.start_call("crm_create_order", quantity=1)
    allowed.approve(changing)
    until(lambda: len(crm.requests) == 3)
    crm.stop()
    part = allowed.reply(reading)
    assert (part.status, part.table.total_rows) == ("error", 25)
    assert "crm cannot be reached" in part.text
    assert "may or may not have been made" in allowed.reply(changing).text
    allowed.approve(changing := allowed.start_call("crm_create_order", quantity=1))
    assert "may or may not" not in allowed.reply(changing).text
    assert allowed.answers_locally()


def test_only_the_entered_address_is_contacted(allowed, crm, monkeypatch):
    with Service() as other:
        for variable in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(variable, other.address)
        away = f"{other.address}/api/orders"
        for reply in ((302, None, {"Location": away}), (200, {"items": cut(0), "next": away})):
            crm.respond = lambda request, reply=reply: reply
            answer = allowed.call("crm_list_orders")
            assert (answer.status, "another address" in answer.text) == ("error", True)
        crm.respond = lambda r: (307, None, {"Location": "/api/orders/SO-101"}) if "old" in r.path else orders(r)
        assert allowed.call("crm_get_order", id="old").status == "answered"
        assert other.requests == []


def test_a_value_stays_one_step_of_its_path(allowed, crm):
    assert {allowed.call("crm_get_order", id=value).status for value in ("..", "../suppliers", "")} == {"error"}
    allowed.call("crm_get_order", id="a?b#c 单")
    assert [request.path for request in crm.requests] == ["/api/orders/a%3Fb%23c%20%E5%8D%95"]


def test_descriptions_as_json_as_swagger_and_broken(apis):
    (apis / "erp").mkdir()
    (apis / "erp" / "openapi.json").write_text(json.dumps(yaml.safe_load(DESCRIPTION)), encoding="utf-8-sig")
    (apis / "wms.yml").write_text(
        """swagger: "2.0"\nbasePath: /v2\npaths:\n  /bins:\n    get:\n      parameters:
        - {name: full, in: query, type: string, enum: [yes, no], required: true}
        - {name: size, in: query, type: integer, required: true}
    post: {parameters: [{$ref: "other.yaml#/bin"}]}"""
    )
    for name, text in {
        "a.yaml": "a: [",
        "b.json": "[]",
        "c.yaml": "[" * 100_000,
        "d.yaml": "openapi: 3\npaths: {1: 2}",
    }.items():
        (apis / name).write_text(text)
    (crm, erp, wms), problems = descriptions_in(apis)
    assert [problem[:2] for problem in problems] == ["a.", "b.", "c.", "d."]
    assert (erp.service, operation_of(erp.entries[1]).arguments) == ("erp", operation_of(crm.entries[1]).arguments)
    assert list(operation_of(crm.entries[1]).places) == ["quantity", "replaces"]
    bins = operation_of(wms.entries[0])
    assert (bins.base, bins.fixed, bins.arguments["properties"]["full"]["enum"]) == (
        "/v2",
        {"size": 100},
        ["yes", "no"],
    )
    with pytest.raises(Unusable, match="another file"):
        operation_of(wms.entries[1])


def test_a_record_with_a_list_in_it_is_one_record():
    assert records_in({"id": "SO-1", "items": [{"part": "x"}]})[0] is None


def test_a_page_that_cannot_be_followed_is_a_part():
    assert not one_page({"customer_id": 7, "orders": cut(0), "next_cursor": "x"}, None).whole
    assert not one_page({"orders": cut(0), "notes": ["x"], "has_more": True}, None).whole
    assert (one_page(cut(0), 10).whole, one_page(cut(0), 11).whole) == (False, True)


NAMES = st.sampled_from(["data", "items", "total", "next", "id", "code", "links", "x"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(JSON)
def test_any_json_makes_an_answer(body):
    records = records_in(body)[0]
    fetched = Fetched([body], listing=False) if records is None else Fetched(records)
    assert answer_of("crm", "Orders", fetched, "zh").text.startswith("Orders")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("ab1:@/#?&= 密", min_size=1, max_size=12), st.sampled_from(["postgresql", "https"]))
def test_no_password_stays_in_its_address(password, scheme):
    address, secret = without_secret(f"{scheme}://clerk:{password}@mes:5432/db")
    assert address.replace("clerk@", "") == f"{scheme}://mes:5432/db"
    assert secret.removeprefix("clerk:") == password
