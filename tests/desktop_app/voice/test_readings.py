"""The choice between readings, with scores given and a planner that knows a few questions."""

import pytest

from desktop_app.voice.readings import Reading, choose
from desktop_app.voice.repair import Repair
from desktop_app.voice.transcripts import tidy
from local_tools.answer import Answer, Status, ToolCall
from local_tools.proposal import Proposal
from models.hearing import Transcripts

QUERIES = {"oven 15 today": 15, "oven 15 for today": 15, "oven 50 today": 50, "oven 2 today": 2, "rye today": "rye"}
QUERIES |= {"pie today": "pie"}


def propose(text):
    if text in QUERIES:
        return Proposal(ToolCall(tool="query_table", arguments={"query": QUERIES[text]}), 1)
    known = text in ("why today", "wry today")
    return Proposal(Answer(status=Status.NOT_FOUND, text="?"), 0.5, unknown=() if known else (text,))


def heard(*readings):
    made = [
        Reading(Repair(text, 10 + 10 * strange, 0, strange), score, "en", propose) for text, score, strange in readings
    ]
    return choose(made, made[0])


def offered(result):
    return [choice.ask for choice in result.reply.choices]


@pytest.mark.parametrize("pair", [("oven 15 today", "oven 50 today"), ("rye today", "pie today")])
def test_a_digit_or_a_name_in_doubt_is_asked_about(pair):
    result = heard((pair[0], -1, 0), (pair[1], -2, 0))
    assert result.reply.status is Status.CLARIFY
    assert offered(result) == list(pair)


def test_a_distant_rival_is_only_offered_as_a_correction():
    result = heard(("oven 15 today", -1, 0), ("oven 50 today", -6, 0))
    assert (result.text, result.reply, result.others) == ("oven 15 today", None, ("oven 50 today",))


def test_readings_with_one_query_are_not_rivals():
    assert heard(("oven 15 today", -1, 0), ("oven 15 for today", -1, 0)).reply is None


def test_a_code_in_doubt_is_asked_about_though_no_table_has_it():
    assert offered(heard(("alarm E13", -1, 0), ("alarm E30", -2, 0))) == ["alarm E13", "alarm E30"]


def test_a_repair_wins_over_a_word_that_nobody_knows():
    result = heard(("offen 2 today", -3, 1), ("oven 2 today", -6, 0))
    assert (result.text, result.reply, result.others) == ("oven 2 today", None, ("offen 2 today",))


def test_a_number_is_never_changed_without_asking():
    assert offered(heard(("oven 16 today", -1, 0), ("oven 15 today", -3, 0))) == ["oven 15 today", "oven 16 today"]


def test_a_reading_does_not_win_by_leaving_a_word_out():
    whole = Reading(Repair("oven 2 today point", 20, 0, 1), -3, "en", propose)
    short = Reading(Repair("oven 2 today", 10, 0, 0), -3, "en", propose)
    assert offered(choose([whole, short], whole)) == ["oven 2 today"]


def test_a_repair_that_the_sound_does_not_bear_out_is_not_asked():
    assert heard(("owls 2 today", -1, 1), ("oven 2 today", -30, 0)).text == "owls 2 today"


def test_words_that_make_sense_do_not_give_way_silently_to_others_with_an_answer():
    assert offered(heard(("why today", -1, 0), ("rye today", -4, 0))) == ["rye today", "why today"]


def test_a_homophone_with_an_answer_needs_no_question():
    result = heard(("wry today", -1, 0), ("rye today", -3.5, 0))
    assert (result.text, result.reply) == ("rye today", None)


@pytest.mark.parametrize(
    ("written", "language", "kept"),
    [
        ("Oven 2 output today. Oven 2 output today. Oven 2 out", "en", ["Oven 2 output today"]),
        ("二號爐 今天 產量 二號爐今天產量", "zh", ["二号炉今天产量"]),
        ("12121212 12121212 12121212", "en", ["12121212 12121212 12121212"]),
        ("-18 degrees in PRS-07?", "en", ["-18 degrees in PRS-07"]),
        ("bearing 7-3-1-0 on PRS 0-7, ovens 1-3", "en", ["bearing 7310 on PRS 07, ovens 1-3"]),
        ("以下是普通话的句子。", "zh", []),
        ("Thanks for watching!", "en", []),
        ("(engine revving)", "en", []),
        ("Rrrrrrrrrr", "en", []),
        ("字幕由志愿者提供", "zh", []),
    ],
)
def test_whispers_habits_are_undone(written, language, kept):
    assert list(tidy(Transcripts((written,), (-1.0,), 0.0), language)) == kept
