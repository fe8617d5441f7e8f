"""How proposals are weighed, with each kind of content scripted."""

from types import SimpleNamespace

import pytest

from desktop_app.assistant import dispatcher
from desktop_app.assistant.planning import Act, Finish
from desktop_app.protocol import requests
from local_tools.answer import Answer, Choice, ToolCall
from local_tools.proposal import Proposal
from local_tools.registry import Effect, tool


@tool(effect=Effect.READ)
def give(ctx, text: str, status: str):
    """Book a forklift."""
    return Answer(status=status, text=text)


def call(text, fit, status="answered", **fields):
    return Proposal(ToolCall(tool="give", arguments={"text": text, "status": status}), fit, **fields)


def refusal(text, fit, **fields):
    return Proposal(Answer(status="not_found", text=text), fit, **fields)


@pytest.fixture
def kinds(monkeypatch):
    kinds = {kind: SimpleNamespace(proposal=None, asked=[]) for kind in dispatcher.KINDS}
    for name, kind in kinds.items():
        kind.propose = lambda ctx, question, kind=kind: kind.asked.append((question, ctx.focus)) or kind.proposal
        kind.examples = lambda ctx, count, name=name: [f"{name} {n}" for n in range(count)]
    monkeypatch.setattr(dispatcher, "content", kinds.get)
    return SimpleNamespace(**kinds)


@pytest.fixture
def station(drive, kinds):
    return drive(tools=[give])


@pytest.mark.parametrize(
    ("tables", "documents", "text", "model_asked"),
    [
        (call("T", 1), call("D", 1), "T", False),
        (call("T", 0.8), call("D", 0.8), "T", False),
        (call("T", 0.6), call("D", 0.9), "D", False),
        (call("T", 0.6), call("D", 0.9, "not_found"), "D", False),
        (call("T", 0.6), call("D", 0.7, "not_found"), "T", False),
        (call("T", 0.9), call("D", 0.95), "T", False),
        (call("T", 1, "not_found"), call("D", 1), "T", False),
        (refusal("T", 0.9), call("D", 0.5), "T", False),
        (refusal("T", 0.5), call("D", 0.4), "D", False),
        (refusal("T", 0.3), refusal("D", 0.9), "D", False),
        (refusal("T", 0.5), call("D", 0.2, "not_found"), "T", True),
        (refusal("T", 0.9, unknown=("forklift",)), None, "T", True),
        (refusal("T", 0.9, unknown=("export",)), None, "T", False),
    ],
)
def test_weighing(station, kinds, scripted, tables, documents, text, model_asked):
    kinds.tables.proposal, kinds.documents.proposal = tables, documents
    answer = station.ask("a question")
    assert (answer.text, answer.route, bool(scripted.turns)) == (text, "dispatcher", model_asked)


@pytest.mark.parametrize("question", ["what is 1840 times 0.965", "1840乘以0.965是多少"])
def test_arithmetic_goes_to_the_model_whatever_the_files_make_of_it(station, kinds, scripted, question):
    kinds.tables.proposal, kinds.documents.proposal = call("T", 1), call("D", 1)
    scripted.will(Finish(Answer(status="answered", text="M")))
    assert station.ask(question).text == "M"


def test_a_full_table_call_consults_nothing_else(station, kinds):
    kinds.tables.proposal = call("T", 1)
    station.ask("a question")
    assert kinds.documents.asked == []


@pytest.mark.parametrize(
    "move", [Act(call("M", 0, "not_found").outcome, final=True), Finish(Answer(status="not_found", text="M"))]
)
def test_when_the_model_adds_nothing_the_best_reply_stands(station, kinds, scripted, move):
    kinds.tables.proposal = refusal("T", 0.5, unknown=("widgets",))
    scripted.will(move)
    assert station.ask("a question").text == "T"
    assert scripted.turns[0].unknown == ("widgets",)


def test_each_kind_gets_only_its_own_focus(station, kinds):
    kinds.tables.proposal = call("T", 1, focus={"line": 1})
    station.ask("first")
    station.ask("thanks")
    kinds.tables.proposal, kinds.documents.proposal = None, call("D", 1, focus={"machine": 2})
    station.ask("second")
    station.ask("third")
    station.ask("fourth", conversation="another")
    assert kinds.tables.asked == [("first", {}), ("second", {"line": 1}), ("third", {}), ("fourth", {})]
    assert kinds.documents.asked == [("second", {}), ("third", {"machine": 2}), ("fourth", {})]


@pytest.mark.parametrize("greeting", ["Hello!", "what can you do?", "你好", "你能做什么？"])
def test_a_greeting_gets_examples(station, scripted, greeting):
    answer = station.ask(greeting)
    assert [choice.ask for choice in answer.choices] == ["tables 0", "documents 0", "tables 1", "documents 1"]
    assert not scripted.turns


def test_a_disabled_tool_is_said_to_be(station, kinds):
    kinds.tables.proposal = call("T", 1)
    station.run(requests.EnableTool(name="give", enabled=False))
    assert "turned off the tool for that." in station.ask("a question").text


def offer(kinds, *choices):
    kinds.tables.proposal = Proposal(Answer(status="clarify", text="Which?", choices=choices), 1)


def test_a_choice_can_be_typed_or_agreed_to(station, kinds):
    offer(kinds, Choice(label="Scrap", ask="scrap today"), Choice(label="Rework", ask="rework today"))
    station.ask("duds today")
    station.ask("yes")
    offer(kinds, Choice(label="Scrap", ask="scrap this week"))
    station.ask("rework")
    station.ask("对")
    assert [question for question, _ in kinds.tables.asked] == ["duds today", "yes", "rework today", "scrap this week"]


def test_only_a_meaning_that_was_offered_is_learnt(station, kinds):
    offer(kinds, Choice(label="Scrap", ask="scrap today", teaches=("duds", "scrap")))
    station.ask("duds today")
    kinds.tables.proposal = call("T", 1)
    station.ask("scrap today", teaches=("output", "scrap"))
    station.ask("scrap today", teaches=("duds", "scrap"))
    assert station.run(requests.GetTeachings()).words == {"duds": "scrap"}


def test_unanswered_and_wrong_questions_reach_the_supervisor(station, kinds):
    station.ask("hello")
    station.ask("how many widgets")
    kinds.tables.proposal = call("T", 1)
    station.run(requests.ReportWrong(turn=station.ask("output").turn))
    listed = station.run(requests.GetTeachings()).questions
    assert [(entry.kind, entry.question) for entry in listed] == [
        ("wrong", "output"),
        ("unanswered", "how many widgets"),
    ]
