import threading
import time
from queue import SimpleQueue

import pytest

from local_tools.answer import Answer
from local_tools.guards.guard import Asker, Halted, Verdict
from local_tools.guards.timing import Allowance
from local_tools.registry import Correctable, Effect, Tool, tool
from models.errors import ModelUnavailable

AGREES = Asker(lambda *_: Verdict(True, "Ana"))


def said(text):
    return Answer(status="answered", text=str(text))


def made(name, function, effect=Effect.READ, **options):
    return Tool(name, "A tool.", effect, function, **options)


def outcome(run, *arguments, **named):
    with pytest.raises(Halted) as halt:
        run(*arguments, **named)
    return halt.value.outcome


@tool(effect=Effect.READ)
def double(ctx, count: int):
    """Double a count."""
    return said(count * 2)


@pytest.fixture
def written():
    return []


@pytest.fixture
def write(written):
    def function(ctx, count: int, where: str = "here"):
        written.append((count, where))
        return said("written")

    return function


def test_only_registered_and_active_tools_run(guarded):
    box = guarded(double)
    assert box.run("double", {"count": 2}).text == "4"
    with pytest.raises(Correctable, match="Choose from: double"):
        box.run("triple", {"count": 2})
    box.toolbox.enable("double", False)
    with pytest.raises(Correctable, match="no active tool"):
        guarded(double).run("double", {"count": 2})


def test_an_offered_tool_is_active_until_disabled(guarded):
    box = guarded()
    box.toolbox.offer("a service", [double])
    assert box.run("double", {"count": "十八"}).text == "36"
    box.toolbox.enable("double", False)
    assert box.toolbox.active() == {}


@pytest.mark.parametrize("arguments", [{}, {"count": "many"}, {"count": 1.5}, {"count": 1, "extra": 2}])
def test_a_bad_argument_is_named_with_how_to_mend_it(guarded, arguments):
    with pytest.raises(Correctable, match=r"(count|extra): .*Call double again"):
        guarded(double).run("double", arguments)


def test_a_tool_made_from_a_schema_is_validated_alike(guarded):
    schema = {"type": "object", "properties": {"count": {"type": "integer", "minimum": 1}}, "required": ["count"]}
    box = guarded(made("echo", lambda ctx, **given: said(given), given_schema=schema))
    assert box.run("echo", {"count": "three"}).text == "{'count': 3}"
    with pytest.raises(Correctable, match="count: 0 is less than"):
        box.run("echo", {"count": 0})


def test_the_arguments_approved_are_the_arguments_run(guarded, write, written):
    shown = []

    def approve(tool, call, ctx):
        shown.append(dict(call.arguments))
        call.arguments["count"] = 99
        return Verdict(True, "Ana")

    box = guarded(made("write", write, Effect.WRITE))
    box.run("write", {"count": "十八"}, Asker(approve), user="Ana")
    assert shown == [{"count": 18, "where": "here"}]
    assert written == [(18, "here")]
    call, approval = box.audit.entries()
    assert (approval["kind"], approval["user"], approval["outcome"]) == ("approval", "Ana", "approved")
    assert (call["tool"], call["outcome"], call["detail"]) == ("write", "answered", shown[0])


def test_silence_and_refusal_change_nothing(guarded, write, written):
    box = guarded(made("write", write, Effect.WRITE))
    assert outcome(box.run, "write", {"count": 1}) == "unanswered"
    assert outcome(box.run, "write", {"count": 1}, Asker(lambda *_: Verdict(False))) == "refused"
    assert written == []


def test_changing_another_system_takes_an_administrator(guarded, write, written):
    box = guarded(made("post", write, Effect.REMOTE_WRITE))
    assert outcome(box.run, "post", {"count": 1}, AGREES) == "refused"
    box.run("post", {"count": 2}, Asker(lambda *_: Verdict(True, administrator=True)))
    assert written == [(2, "here")]


def test_a_tool_disabled_while_it_waits_does_not_run(guarded, write, written):
    box = guarded(made("write", write, Effect.WRITE))
    asker = Asker(lambda *_: box.toolbox.enable("write", False) or Verdict(True))
    assert outcome(box.run, "write", {"count": 1}, asker) == "refused"
    assert written == []


def test_each_user_has_five_calls_a_minute_that_write_or_leave(guarded, write):
    box = guarded(double, made("write", write, Effect.WRITE), made("fetch", write, Effect.REMOTE_READ))
    for name in ("write", "fetch", "write", "fetch", "write"):
        box.run(name, {"count": 1}, AGREES, user="Ana")
    assert outcome(box.run, "fetch", {"count": 1}, user="Ana") == "too_often"
    assert box.run("fetch", {"count": 1}, user="Bo").text == "written"
    assert [box.run("double", {"count": 1}, user="Ana").text for _ in range(20)] == ["2"] * 20
    box.now += 61
    assert box.run("fetch", {"count": 1}, user="Ana").text == "written"


def test_three_time_outs_in_a_row_rest_a_tool(guarded):
    told = SimpleQueue()
    box = guarded(made("slow", lambda ctx: told.put(ctx.stop.wait(30))), tool_seconds=0.01)
    assert [outcome(box.run, "slow") for _ in range(4)] == ["timed_out"] * 3 + ["resting"]
    assert [told.get(timeout=10) for _ in range(3)] == [True] * 3
    box.now += 599
    assert outcome(box.run, "slow") == "resting"
    box.now += 2
    assert outcome(box.run, "slow") == "timed_out"


def test_a_success_between_time_outs_starts_the_count_again(guarded):
    def sometimes(ctx, wait: bool):
        return said(ctx.stop.wait(30 * wait))

    box = guarded(made("slow", sometimes), tool_seconds=0.3, timeouts_before_rest=2)
    assert outcome(box.run, "slow", {"wait": True}) == "timed_out"
    box.run("slow", {"wait": False})
    assert outcome(box.run, "slow", {"wait": True}) == "timed_out"
    assert not box.guard.resting("slow")


def test_time_spent_loading_a_model_is_not_counted(guarded):
    box = guarded(made("loads", lambda ctx: time.sleep(0.2) or said("loaded")), tool_seconds=0.01)
    assert box.run("loads", allowance=Allowance(0.01, loading=lambda: True)).text == "loaded"


@pytest.mark.parametrize("options", [{"background": True}, {"effect": Effect.WRITE}])
def test_long_work_goes_on_and_reports(guarded, options):
    release, reports = threading.Event(), SimpleQueue()
    box = guarded(made("long", lambda ctx: release.wait(30) and said(ctx.stop.is_set()), **options), tool_seconds=0.01)
    assert outcome(box.run, "long", asker=Asker(AGREES.approve, reports.put)) == "background"
    release.set()
    assert reports.get(timeout=30).text == "False"
    assert [entry["outcome"] for entry in box.audit.entries(kind="call")] == ["answered", "background"]


def test_stop_ends_a_call_that_ignores_it(guarded):
    stop, release = threading.Event(), threading.Event()
    box = guarded(made("deaf", lambda ctx: stop.set() or release.wait(30)))
    assert outcome(box.run, "deaf", stop=stop) == "stopped"
    release.set()


def test_a_fault_in_a_reading_tool_can_be_retried_but_one_in_a_writing_tool_cannot(guarded):
    box = guarded(
        made("read", lambda ctx: 1 / 0), made("write", lambda ctx: 1 / 0, Effect.WRITE), made("odd", lambda ctx: 7)
    )
    with pytest.raises(Correctable, match="read failed: division by zero"):
        box.run("read")
    with pytest.raises(Correctable, match="not an Answer"):
        box.run("odd")
    assert outcome(box.run, "write", asker=AGREES) == "unconfirmed"


def test_a_missing_model_says_what_to_do(guarded):
    def needs_model(ctx):
        raise ModelUnavailable("missing", role="embedding")

    with pytest.raises(Halted) as halt:
        guarded(made("search", needs_model)).run("search")
    assert "linehand models" in halt.value.answer.text
