"""Follow-ups, questions back and what a plant teaches."""

import pytest

from local_tools.answer import Status
from local_tools.tables import dispatch
from tests.local_tools.tables.questions.cases import BY_LINE, BY_MACHINE, JUNE
from tests.local_tools.tables.questions.works import MACHINES, RUNS, Worker, total, totals

IN_APRIL = total(RUNS, "output", month=4, line="Line 2")
OPERATIONS = """
日期|工序|投入数|良品数
2026-06-01|冲压|1000|980
2026-06-01|焊接|980|931
2026-06-01|喷涂|931|900
2026-06-02|冲压|500|490
2026-06-02|焊接|490|470
2026-06-02|喷涂|470|460
"""
TWO_TEMPERATURES = """
Date|Inlet Temperature (°C)|Outlet Temperature (°C)
2026-06-01|20|61
2026-06-02|22|65
2026-06-03|27|66
"""
COUNTS = """
Date|Line|Output|Scrap|Rework
2026-06-01|Line 1|100|4|6
2026-06-02|Line 1|300|6|24
2026-06-02|Line 2|250|9|1
"""


@pytest.mark.parametrize(
    ("sheets", "turns", "expected"),
    [
        ("en", ["output of line 2 in June", "what about April?"], IN_APRIL),
        ("en", ["output of line 2 in June", "and line 3?"], BY_LINE["Line 3"]),
        ("en", ["output of line 2 in June", "and scrap?"], total(JUNE, "scrap", line="Line 2")),
        ("en", ["output of line 2 in June", "just nights"], total(JUNE, "output", line="Line 2", shift="Night")),
        ("en", ["output of line 1 in June", "what about April?", "and line 2?"], IN_APRIL),
        ("en", ["output of line 2 in June", "what about line 9?", "what about April?"], IN_APRIL),
        ("en", ["output of line 2 in June", "total scrap in May"], total(RUNS, "scrap", month=5)),
        ("en", ["how many fuses are in stock", "where are they kept?"], "C-01"),
        ("zh", ["6月2号线的产量", "4月呢"], IN_APRIL),
        ("zh", ["6月2号线的产量", "那3号线呢"], BY_LINE["Line 3"]),
        ("zh", ["6月2号线的产量", "5月一共报废多少"], total(RUNS, "scrap", month=5)),
        ("zh", ["保险丝还有多少", "放在哪"], "C-01"),
    ],
)
def test_a_follow_up_changes_only_what_it_says(works, sheets, turns, expected):
    worker = Worker(works[sheets])
    for earlier in turns[:-1]:
        worker.ask(earlier)
    assert worker.figure(turns[-1]) == expected


def test_a_figure_can_be_split(works):
    worker = Worker(works["en"])
    worker.ask("scrap in June")
    assert dict(worker.answer("split that by line").table.rows) == totals(JUNE, "scrap", "line")


def test_it_is_the_thing_that_the_last_answer_named(works):
    worker = Worker(works["en"])
    worker.ask("which machine had the most downtime in June")
    assert worker.figure("who is its manufacturer") == next(m.maker for m in MACHINES if m.code == BY_MACHINE[0][0])


@pytest.mark.parametrize("question", ["what about April?", "where is it kept?", "4月呢", "那条线6月的产量"])
def test_a_follow_up_to_nothing_is_not_answered(works, question):
    assert Worker(works["en"]).declines(question)


@pytest.mark.parametrize("question", ["average temperature in June", "6月平均温度"])
def test_two_readings_get_choices_that_each_resolve(plant, question):
    plant.add("cooler.xlsx", TWO_TEMPERATURES)
    answer = Worker(plant).ask(question)
    assert answer.status is Status.CLARIFY
    assert {"Inlet" in c.label: Worker(plant).figure(c.ask) for c in answer.choices} == {True: 23, False: 64}


def test_a_choice_can_be_remembered(plant):
    plant.add("cooler.xlsx", TWO_TEMPERATURES)
    (outlet,) = (c for c in Worker(plant).ask("average temperature in June").choices if "Outlet" in c.label)
    plant.library.teachings.teach_word(*outlet.teaches)
    assert Worker(plant).figure("highest temperature in June") == 66
    assert Worker(plant).figure("highest inlet temperature in June") == 27


@pytest.mark.parametrize(
    ("word", "meaning", "question", "expected"),
    [("zorbs", "scrap", "total zorbs in June", 19), ("老黄牛", "Line 2", "6月老黄牛的产量", 250)],
)
def test_a_taught_word_answers_until_it_is_forgotten(plant, word, meaning, question, expected):
    plant.add("production.xlsx", COUNTS)
    assert Worker(plant).declines(question)
    plant.library.teachings.teach_word(word, meaning)
    assert Worker(plant).figure(question) == expected
    plant.library.teachings.forget(word)
    assert Worker(plant).declines(question)


def test_a_taught_metric_is_a_ratio_of_sums(plant):
    plant.add("production.xlsx", COUNTS)
    plant.library.teachings.teach_metric("grief index", "([Scrap] + [Rework]) / [Output]", percent=True)
    answer = Worker(plant).answer("grief index of line 1 in June")
    assert answer.table.rows == ((pytest.approx(40 / 400),),)
    assert "10.00%" in answer.text


@pytest.mark.parametrize(
    ("question", "label", "expected"),
    [("6月良品数是多少", "喷涂", 1360), ("6月的良率", "连乘", 1470 / 1500 * 1401 / 1470 * 1360 / 1401)],
)
def test_operations_on_the_same_parts_are_confirmed_once(plant, question, label, expected):
    plant.add("生产记录.xlsx", OPERATIONS)
    answer = Worker(plant).ask(question)
    assert answer.status is Status.CLARIFY
    assert all(Worker(plant).answer(choice.ask) for choice in answer.choices)
    (choice,) = (choice for choice in answer.choices if choice.label == label)
    assert Worker(plant).figure(choice.ask) == pytest.approx(expected)
    plant.library.teachings.teach_word(*choice.teaches)
    assert Worker(plant).figure(question) == pytest.approx(expected)


def test_a_named_operation_needs_no_confirming(plant):
    plant.add("生产记录.xlsx", OPERATIONS)
    assert Worker(plant).figure("6月焊接的良品数") == 1401
    assert dict(Worker(plant).answer("6月各工序的良品数").table.rows) == {"冲压": 1470, "焊接": 1401, "喷涂": 1360}


@pytest.mark.parametrize(("sheets", "question"), [("en", "output in June"), ("zh", "6月的产量")])
def test_the_questions_offered_get_answers(works, sheets, question):
    worker = Worker(works[sheets])
    worker.ask(question)
    offered = dispatch.examples(worker.ctx, 5)
    assert len(set(offered)) == 5
    assert all(Worker(works[sheets]).answer(each).table.rows for each in offered)
