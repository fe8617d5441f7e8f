import pytest

from tests.local_tools.tables.questions.cases import BY_LINE, CASES, JUNE, JUNE_STOPS
from tests.local_tools.tables.questions.works import RUNS, STOPS, Worker, pick, spelt, total

LANGUAGES = ("en", "zh")
MAY_OUTPUT, JUNE_OUTPUT = (total(RUNS, "output", month=month) for month in (5, 6))
AHEAD = BY_LINE["Line 3"] - BY_LINE["Line 1"]


def holds(row, cells):
    return all(cell in row if isinstance(cell, str) else pytest.approx(cell) in row for cell in cells)


@pytest.mark.parametrize("kind", CASES)
@pytest.mark.parametrize("asked", LANGUAGES)
@pytest.mark.parametrize("sheets", LANGUAGES)
def test_each_kind_of_question_in_each_language_over_each(works, sheets, asked, kind):
    *questions, expected = CASES[kind]
    answer = Worker(works[sheets]).answer(questions[asked == "zh"])
    wanted, rows = spelt(expected if isinstance(expected, list | tuple) else [[expected]], sheets), answer.table.rows
    assert len(rows) == len(wanted), answer.text
    if isinstance(expected, tuple):
        assert all(map(holds, rows, wanted)), answer.text
    assert all(any(holds(row, cells) for row in rows) for cells in wanted), (answer.text, wanted)


@pytest.mark.parametrize(
    ("sheets", "question", "expected"),
    [
        ("en", "how much more did line 3 make than line 1 in June", AHEAD),
        ("en", "how much more did line 1 make than line 3 in June", -AHEAD),
        ("en", "how many fewer did line 1 make than line 3 in June", AHEAD),
        ("en", "how much higher was output in May than in June", MAY_OUTPUT - JUNE_OUTPUT),
        ("en", "change in output from May to June", JUNE_OUTPUT - MAY_OUTPUT),
        ("en", "percent change in output from May to June", JUNE_OUTPUT / MAY_OUTPUT - 1),
        ("zh", "6月3号线比1号线多做了多少", AHEAD),
        ("zh", "6月1号线比3号线多做了多少", -AHEAD),
        ("zh", "6月1号线比3号线少做了多少", AHEAD),
        ("zh", "5月产量比6月多多少", MAY_OUTPUT - JUNE_OUTPUT),
        ("zh", "6月产量比5月增长了百分之多少", JUNE_OUTPUT / MAY_OUTPUT - 1),
    ],
)
def test_a_difference_has_the_sign_that_was_asked_for(works, sheets, question, expected):
    assert Worker(works[sheets]).figure(question) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("question", "winner"),
    [("which made more in June, line 1 or line 3", "Line 3"), ("which made less in June, line 3 or line 1", "Line 1")],
)
def test_a_choice_between_two_names_the_right_one(works, question, winner):
    (row,) = Worker(works["en"]).answer(question).table.rows
    assert holds(row, [winner, BY_LINE[winner]])


@pytest.mark.parametrize("question", ["output in June vs May", "output in May vs June"])
def test_periods_side_by_side_keep_their_own_figures(works, question):
    answer = Worker(works["en"]).answer(question)
    assert {"May" in side: figure for side, figure in answer.table.rows} == {True: MAY_OUTPUT, False: JUNE_OUTPUT}
    assert answer.chart.series[0].values == tuple(figure for _, figure in answer.table.rows)


@pytest.mark.parametrize(
    ("sheets", "question", "said"),
    [
        ("en", "line 1 downtime last month", ["Line 1", "June 2026", "min", "Downtime.xlsx"]),
        ("zh", "上个月1号线停机多久", ["1号线", "2026年6月", "分钟", "停机记录.xlsx"]),
    ],
)
def test_the_sentence_has_the_figure_its_unit_the_period_and_the_source(works, sheets, question, said):
    answer = Worker(works[sheets]).answer(question)
    assert [part for part in [*said, f"{answer.table.rows[0][0]:,.0f}"] if part not in answer.text] == []
    assert answer.figure in answer.brief


@pytest.mark.parametrize(("question", "kind"), [("June output by line", "bar"), ("daily output in June", "line")])
def test_a_breakdown_or_a_trend_has_a_chart_of_its_rows(works, question, kind):
    answer = Worker(works["en"]).answer(question)
    assert answer.chart.kind == kind
    assert list(zip(answer.chart.labels, answer.chart.series[0].values, strict=True)) == list(answer.table.rows)


def test_the_rows_behind_a_figure_add_up_to_it_and_say_where_they_are(works):
    worker = Worker(works["en"])
    (source,) = worker.answer("downtime in June").sources
    listed = worker.call(source.rows).table
    assert sum(row[listed.columns.index("Downtime")] for row in listed.rows) == total(JUNE_STOPS, "minutes")
    assert [row[-3:] for row in listed.rows] == [("Downtime.xlsx", "Downtime", STOPS.index(s) + 2) for s in JUNE_STOPS]


def test_the_rows_behind_a_ranking_are_the_winners(works):
    worker = Worker(works["en"])
    (source,) = worker.answer("which line had the highest output in June").sources
    assert len(worker.call(source.rows).table.rows) == len(pick(JUNE, line="Line 3"))


@pytest.mark.parametrize(
    ("sheets", "question", "others"),
    [
        ("en", "output of line 2 in June", ("Line 3", "yesterday", "Scrap")),
        ("zh", "6月2号线的产量", ("3号线", "昨天", "报废数")),
    ],
)
def test_a_chip_changes_its_own_part_and_no_other(works, sheets, question, others):
    chips = {chip.kind: chip for chip in Worker(works[sheets]).answer(question).chips}
    expected = BY_LINE["Line 3"], total(RUNS[-6:], "output", line="Line 2"), total(JUNE, "scrap", line="Line 2")
    for kind, label, figure in zip(("filter", "period", "measure"), others, expected, strict=True):
        (choice,) = (choice for choice in chips[kind].choices if choice.label == label)
        assert Worker(works[sheets]).figure(choice.ask) == figure


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("availability in June", (400 + 450) / 960),
        ("OEE in June", (700 * 30 + 380 * 60) / (960 * 60)),
        ("MTBF in June", (400 + 450) / 5),
    ],
)
def test_equipment_figures_are_ratios_of_sums(plant, question, expected):
    header = "Date|Planned Time (min)|Run Time (min)|Ideal Cycle Time (s)|Output|Good|Breakdowns"
    plant.add("press.xlsx", f"{header}\n2026-06-01|480|400|30|720|700|4\n2026-06-02|480|450|60|400|380|1")
    assert Worker(plant).figure(question) == pytest.approx(expected)
