"""Conversations, history and profiles, over a real table."""

import time

import pytest

from desktop_app.protocol import events, requests

LINE_1, LINE_2 = "total output for line 1 in June 2026", "total output for line 2 in June 2026"


def figure(answer):
    return answer.table.rows[0][-1] if answer.status == "answered" else None


@pytest.fixture
def station(drive):
    return drive({"station.sign_in": True})


def sign_in(station, name):
    assert station.run(requests.SignIn(name=name)).user == name


def test_a_follow_up_survives_a_restart(drive):
    with drive() as first:
        assert figure(first.ask(LINE_1)) == 220
    assert figure(drive().ask("what about line 2")) == 100


@pytest.mark.parametrize("minutes", [6, -6])
def test_context_lapses_after_idle_minutes_or_a_clock_set_back(station, minutes):
    station.ask(LINE_1)
    station.engine.assistant.history.clock = lambda: time.time() + 60 * minutes
    assert figure(station.ask("total output in June 2026")) == 320
    station.engine.assistant.history.clock = lambda: time.time() + 120 * minutes
    assert "no answer to save" in station.ask("save that").text


def test_the_next_worker_inherits_nothing(station):
    sign_in(station, "Ana")
    turn = station.ask(LINE_1).turn
    for name in ("Bo", None):
        sign_in(station, name)
        assert station.run(requests.GetHistory()).answers == ()
        assert station.run(requests.Export(turn=turn)).reason == "refused"
        assert "no earlier question" in station.ask("same as last time").text


def test_history_is_searched_as_text_and_paged(station):
    turns = [station.ask(question).turn for question in (LINE_1, LINE_2, "良品率 100%")]

    def found(**filters):
        return [answer.turn for answer in station.run(requests.GetHistory(**filters)).answers]

    assert found() == turns[::-1]
    assert found(search="OUTPUT 220") == turns[:1]
    assert found(search="１００%") == turns[2:]
    assert found(search='" OR * --') == []
    assert found(before=turns[2], count=1) == turns[1:2]


@pytest.mark.parametrize("words", ["same as last time but for line 2", "上次那个，改成Line 2"])
def test_an_earlier_question_is_recalled_with_a_change(station, words):
    sign_in(station, "Ana")
    station.ask(LINE_1, conversation="yesterday")
    station.ask("hello", conversation="yesterday")
    answer = station.ask(words, conversation="today")
    assert figure(answer) == 100
    assert LINE_1 in answer.text


def test_without_signing_in_only_this_conversation_is_recalled(station):
    station.ask(LINE_1, conversation="someone else")
    assert station.ask("same as last time").status == "clarify"
    station.ask(LINE_2)
    assert figure(station.ask("same as last time")) == 100


def test_a_profiles_default_is_shown_kept_apart_and_erased(station):
    mine = "total output for my line in June 2026"
    assert station.run(requests.GetProfile(keep=True)).reason == "refused"
    sign_in(station, "Ana")
    station.ask(LINE_1)
    assert not station.run(requests.GetProfile()).kept
    station.run(requests.GetProfile(keep=True, form="chart"))
    station.ask(LINE_2)
    station.ask(LINE_2)
    profile = station.run(requests.GetProfile())
    assert (profile.questions, profile.language, len(profile.usual), len(profile.tools)) == ((LINE_2,), "en", 1, 1)
    answer = station.ask(mine, conversation=None)
    assert (figure(answer), answer.form, answer.notes[-1]) == (100, "chart", f"From your profile: {profile.usual[0]}.")
    sign_in(station, "Bo")
    assert figure(station.ask(mine)) != 100
    sign_in(station, "Ana")
    assert station.run(requests.GetProfile(keep=False, erase_history=True)).usual == ()
    assert station.run(requests.GetHistory()).answers == ()
    assert figure(station.ask(mine)) != 100


def test_idleness_signs_out_and_locks(station):
    sign_in(station, "Ana")
    assert station.run(requests.Unlock()).administrator
    station.run(requests.ChangeSettings(values={"station.idle_minutes": 1e-9}))
    station.send(requests.GetExamples())
    lapsed = station.wait_for(events.Session, id=None)
    assert (lapsed.user, lapsed.administrator) == (None, False)


def test_signing_in_is_off_until_the_plant_wants_it(drive):
    assert drive().run(requests.SignIn(name="Ana")).reason == "refused"


def test_old_turns_are_pruned_but_a_wrong_clock_erases_nothing(station):
    history, now = station.engine.assistant.history, time.time()
    history.clock = lambda: now - 400 * 86_400
    station.ask("thanks")
    history.clock = time.time
    for _ in range(101):
        station.ask("thanks", conversation=None)
    history.clock = lambda: now + 4000 * 86_400
    history.prune(365)
    assert len(station.run(requests.GetHistory(count=500)).answers) == 101
