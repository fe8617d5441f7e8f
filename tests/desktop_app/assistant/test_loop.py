"""The loop with a scripted model, behind a dispatcher that finds nothing."""

import logging
import threading
from typing import Literal

import pytest

from desktop_app.assistant import dispatcher
from desktop_app.assistant.planning import Act, Finish, Lack
from desktop_app.protocol import events, requests
from local_tools.answer import Answer, Source, ToolCall
from local_tools.registry import Correctable, Effect, tool
from models.errors import ModelUnavailable


def said(text, **fields):
    return Answer(status="answered", text=str(text), **fields)


def act(name, final=False, **arguments):
    return Act(ToolCall(tool=name, arguments=arguments), final=final)


@tool(effect=Effect.READ)
def made(ctx, line: Literal["A", "B"]):
    """A line's output."""
    return said({"A": 70, "B": 45}[line], sources=(Source(file=f"{line}.xlsx"),))


@tool(effect=Effect.READ)
def difference(ctx, first: str, second: str):
    """One result less another."""
    if not {first, second} <= ctx.results.keys():
        raise Correctable("Name two results.")
    return said(int(ctx.results[first].text) - int(ctx.results[second].text))


@tool(effect=Effect.READ, for_model=False)
def private(ctx):
    """The dispatcher's own."""
    return said("ran")


@pytest.fixture
def start(drive, monkeypatch):
    monkeypatch.setattr(dispatcher, "propose", lambda *_: None)
    return lambda settings=None: drive(settings, tools=[made, difference, private])


def test_the_five_states_are_shown_logged_and_stored(start, scripted, caplog):
    station = start()
    scripted.will(act("made", final=True, line="A"))
    with caplog.at_level(logging.INFO):
        answer = station.ask("how many")
    states = ["input", "thought", "thought", "action", "observation", "answer"]
    assert (answer.text, answer.route) == ("70", "model")
    assert [step.state for step in answer.steps] == states
    assert [event.state for event in station.events if isinstance(event, events.State)] == states
    assert [line[:9] for line in caplog.messages if "STATE" in line] == [f"[STATE_{n}]" for n in (1, 2, 2, 3, 4, 5)]
    assert station.run(requests.GetHistory(conversation="c")).answers[0].steps == answer.steps


def test_later_steps_use_earlier_results_by_name(start, scripted):
    last = act("difference", final=True, first="r1", second="r2")
    scripted.will(act("made", line="A"), act("made", line="B"), last)
    answer = start().ask("A, then B, then the difference")
    assert answer.text == "25"
    assert [source.file for source in answer.sources] == ["A.xlsx", "B.xlsx"]


def test_earlier_answers_are_results_too_and_only_the_last_few_are_kept(start, scripted):
    station = start()
    for line in "AAAAAAB":
        scripted.will(act("made", final=True, line=line))
        station.ask(f"line {line}")
    scripted.will(act("difference", final=True, first="a3", second="a4"))
    assert station.ask("the difference").text == "25"
    assert [exchange.question for exchange in scripted.turns[-1].earlier] == ["line A"] * 3 + ["line B"]


def test_a_failed_call_goes_back_with_how_to_mend_it(start, scripted):
    scripted.will(act("made", line="C"), act("made", final=True, line="b"))
    assert start().ask("how many").text == "45"
    assert "'A' or 'B'" in scripted.turns[-1].steps[0].problem


def test_after_three_repairs_the_worker_gets_a_plain_sentence(start, scripted):
    scripted.will(*[act("made", line="C")] * 10)
    answer = start().ask("how many")
    assert len(scripted.turns) == 4
    assert (answer.status, answer.text) == (
        "error",
        "I could not work that out. Try asking one thing at a time, or tell your supervisor.",
    )


def test_the_model_cannot_call_the_dispatchers_tools(start, scripted):
    scripted.will(act("private", final=True))
    assert start().ask("how many").status == "error"
    assert "no active tool" in scripted.turns[-1].steps[0].problem


def test_the_step_budget_gives_what_is_known_but_not_as_an_answer(start, scripted):
    scripted.will(*[act("made", line="A")] * 10)
    answer = start({"limits.steps": 2}).ask("how many")
    assert sum(step.state == "action" for step in answer.steps) == 2
    assert answer.status == "error"
    assert answer.text.endswith("Found so far: 70")


def test_the_time_limit_gives_what_is_known(start, scripted):
    scripted.will(act("made", line="A"), lambda turn: turn.ctx.stop.wait(60) and Finish(said("late")))
    answer = start({"limits.question_seconds": 1.5}).ask("how many")
    assert "ran out of time" in answer.text
    assert answer.text.endswith("70")


def test_stop_works_while_the_model_is_thinking(start, scripted):
    thinking, release = threading.Event(), threading.Event()
    scripted.will(lambda turn: thinking.set() or release.wait(60))
    station = start()
    asking = station.send(requests.Ask(ask="how many"))
    assert thinking.wait(60)
    station.send(requests.Cancel(of=asking))
    assert station.reply(asking).text == "Stopped."
    assert scripted.turns[0].ctx.stop.is_set()
    release.set()


def test_an_unknown_argument_is_asked_for_and_the_reply_joins_the_question(start, scripted):
    scripted.will(Lack(ToolCall(tool="made", arguments={}), ("line",)), act("made", final=True, line="B"))
    station = start()
    asked = station.ask("how many were made")
    assert (asked.status, [choice.ask for choice in asked.choices]) == ("clarify", ["A", "B"])
    assert station.ask("B").text == "45"
    assert scripted.turns[-1].question == "how many were made\nB"


def test_a_new_question_in_place_of_a_reply_stands_alone(start, scripted):
    scripted.will(Lack(ToolCall(tool="made", arguments={}), ("line",)))
    station = start()
    station.ask("how many were made")
    station.ask("who is on tonight?")
    assert scripted.turns[-1].question == "who is on tonight?"


def test_a_missing_model_is_named_in_the_workers_language(start, scripted):
    missing = ModelUnavailable("missing", role="chat")

    def fail(turn):
        raise missing

    scripted.will(fail)
    answer = start().ask("一共是多少")
    assert (answer.status, answer.notes) == ("not_found", (missing.text["zh"],))


def test_a_fault_of_ours_shows_no_traceback_and_the_engine_goes_on(start, scripted):
    scripted.will(lambda turn: 1 / 0, act("made", final=True, line="A"))
    station = start()
    assert station.ask("how many").text.startswith("Something went wrong inside Linehand")
    assert station.ask("how many").text == "70"


def test_prose_is_streamed_before_its_answer(start, scripted):
    scripted.will(lambda turn: turn.say("Nearly") or Finish(said("Nearly there.")))
    station = start()
    answer = station.ask("how is it going")
    assert station.wait_for(events.Prose, id=answer.id).text == "Nearly"
