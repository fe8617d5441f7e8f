"""Questions whose words could be put together in several ways: counts, ratios, asides and two steps."""

from collections import Counter
from datetime import date, timedelta

import pytest

from local_tools.answer import Status
from local_tools.tables.planning import judge
from tests.local_tools.tables.questions.works import Worker
from tests.local_tools.tables.shelving import Plant

DAYS = [date(2026, 5, 1) + timedelta(days=n) for n in range(61)]


def batch(n, day):
    """Date, batch, mixer, flavour, input, output, burnt, broken, electricity."""
    names = f"Q{7000 + n}", f"Mixer {n % 3 + 1}", ("Plain", "Honey", "Ginger", "Lemon")[n % 7 % 4]
    weights = 900 + n * 37 % 200, 800 + n * 53 % 90 + 40 * (n % 3 == 1)
    return day, *names, *weights, n % 5 * 3, n % 4 + 9 * (n % 3 == 2), 60 + n % 11


BATCHES = [batch(n, day) for n, day in enumerate(sorted(DAYS * 2))]
JUNE = [row for row in BATCHES if row[0].month == 6]
HEADERS = {
    "en": "Date|Batch No|Mixer|Flavour|Input (kg)|Output (kg)|Burnt rejects|Broken rejects|Electricity (kWh)",
    "zh": "日期|批号|设备|口味|投料量(kg)|产量(kg)|烤焦不良数|破碎不良数|用电量(kWh)",
}


def summed(rows, column, by=None):
    if by is None:
        return sum(row[column] for row in rows)
    sums = Counter()
    for row in rows:
        sums[row[by]] += row[column]
    return sums


BUSIEST = summed(JUNE, 5, by=2).most_common(1)[0][0]
ITS_JUNE = [row for row in JUNE if row[2] == BUSIEST]


@pytest.fixture(scope="module")
def bakery(tmp_path_factory):
    plants = {language: Plant(tmp_path_factory.mktemp(language)) for language in HEADERS}
    for language, each in plants.items():
        each.add("production.xlsx" if language == "en" else "生产记录.xlsx", [HEADERS[language].split("|"), *BATCHES])
    yield plants
    for each in plants.values():
        each.library.close()


@pytest.mark.parametrize(
    ("sheets", "question", "expected"),
    [
        ("en", "how many batches did mixer 2 make in June", sum(row[2] == "Mixer 2" for row in JUNE)),
        ("en", "# of batches in June", len(JUNE)),
        ("zh", "6月做了几批", len(JUNE)),
        ("en", "how many batches had no burnt rejects in June", sum(row[6] == 0 for row in JUNE)),
        ("en", "burnt plus broken rejects in June", summed(JUNE, 6) + summed(JUNE, 7)),
        ("zh", "6月烤焦和破碎不良一共多少", summed(JUNE, 6) + summed(JUNE, 7)),
        ("zh", "6月产量850公斤以上不含850的有几批", sum(row[5] > 850 for row in JUNE)),
        ("zh", "6月产量850公斤以上的有几批", sum(row[5] >= 850 for row in JUNE)),
        ("en", "electricity per kg of output in June", summed(JUNE, 8) / summed(JUNE, 5)),
        ("zh", "6月一吨产量用多少度电", summed(JUNE, 8) / summed(JUNE, 5) * 1000),
        ("en", "keep rate in June, output over input", summed(JUNE, 5) / summed(JUNE, 4)),
        ("zh", "6月出饼率是多少，产量除以投料量", summed(JUNE, 5) / summed(JUNE, 4)),
        ("en", "output in June, the total", summed(JUNE, 5)),
    ],
)
def test_the_figure_is_of_what_was_asked_for(bakery, sheets, question, expected):
    assert Worker(bakery[sheets]).figure(question) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sheets", "question", "expected"),
    [
        (
            "en",
            "for the mixer with the most output in June, how many batches did it make in May",
            sum(row[2] == BUSIEST and row[0].month == 5 for row in BATCHES),
        ),
        (
            "en",
            "on the mixer with the most output in June, which flavour had the most input in June",
            summed(ITS_JUNE, 4, by=3).most_common(1)[0][0],
        ),
        (
            "zh",
            "6月产量最高的那台设备，5月用了多少电",
            summed([r for r in BATCHES if r[2] == BUSIEST], 8) - summed(ITS_JUNE, 8),
        ),
    ],
)
def test_a_question_of_two_steps_gets_the_second_answer(bakery, sheets, question, expected):
    (row,) = Worker(bakery[sheets]).answer(question).table.rows
    assert expected in row


@pytest.mark.parametrize("question", ["export rate in June, for Leeds", "output in June, for export"])
def test_a_last_clause_that_adds_something_is_not_dropped(bakery, question):
    assert Worker(bakery["en"]).declines(question)


def test_a_unit_in_the_words_for_a_column_is_still_asked_for(plant):
    plant.add("jobs.xlsx", "Date|Line|Labour Mins\n2026-06-01|Line 1|90\n2026-06-02|Line 1|150\n2026-06-03|Line 2|30")
    assert Worker(plant).figure("labour hours on line 1 in June") == 4


def test_money_is_the_cost_of_what_is_named(plant):
    rows = "2026-06-01|Line 1|3|45.5\n2026-06-02|Line 1|8|120\n2026-06-03|Line 2|1|15"
    plant.add("review board.xlsx", f"Date|Line|Qty Scrapped|Cost ($)\n{rows}")
    assert Worker(plant).figure("scrap dollars in June") == 180.5


def test_a_column_may_stand_before_its_by(bakery):
    assert dict(Worker(bakery["en"]).answer("mixer wise output in June").table.rows) == summed(JUNE, 5, by=2)


def test_the_records_themselves_can_be_listed(works):
    rows = Worker(works["en"]).answer("list the stops on 3 June").table.rows
    assert {row[0] for row in rows} == {"2026-06-03"}
    assert len(rows[0]) > 2


def test_a_reading_that_is_not_likely_enough_is_offered_and_can_be_chosen(bakery, monkeypatch):
    monkeypatch.setattr(judge, "SURE", 1.01)
    answer = Worker(bakery["en"]).ask("output in June")
    assert answer.status is Status.CLARIFY
    assert Worker(bakery["en"]).figure(answer.choices[0].ask) == summed(JUNE, 5)


def test_a_choice_that_names_no_reading_is_asked_again(bakery):
    assert Worker(bakery["en"]).ask("output in June → something else").status is Status.CLARIFY


def test_a_measure_and_a_grouping_can_be_changed_by_their_chips(bakery):
    chips = {chip.kind: chip for chip in Worker(bakery["en"]).answer("output by mixer in June").chips}
    (by_flavour,) = (choice for choice in chips["group"].choices if "Flavour" in choice.label)
    (of_input,) = (choice for choice in chips["measure"].choices if choice.label == "Input")
    assert dict(Worker(bakery["en"]).answer(by_flavour.ask).table.rows) == summed(JUNE, 5, by=3)
    assert dict(Worker(bakery["en"]).answer(of_input.ask).table.rows) == summed(JUNE, 4, by=2)


@pytest.mark.parametrize("question", ["what was the input on that batch", "and what did those weigh"])
def test_a_question_that_points_at_nothing_is_asked_back(bakery, question):
    assert Worker(bakery["en"]).declines(question)


def test_a_stock_is_of_something(plant):
    plant.add("备件库存.xlsx", "名称|库存数量\n轴承|12\n皮带|5\n滤芯|30")
    assert Worker(plant).declines("那个还剩多少")
    assert Worker(plant).figure("皮带还剩多少") == 5


def test_batch_sizes_add_up(plant):
    rows = "2026-06-01|Tank 1|900\n2026-06-02|Tank 1|1100\n2026-06-03|Tank 2|1000"
    plant.add("blending.xlsx", f"Date|Tank|Batch Size (kg)\n{rows}")
    assert Worker(plant).figure("how many kg in tank 1 in June") == 2000


def test_a_denial_is_not_part_of_a_name(plant):
    results = ("Pass", "Fail", "Pass", "Pass", "Pass", "Pass")
    rows = (f"2026-06-0{n + 1}|{('Drain', 'Belt', 'Hopper')[n % 3]}|{result}" for n, result in enumerate(results))
    plant.add("swabs.xlsx", "\n".join(["Date|Location|Result", *rows]))
    answer = Worker(plant).ask("locations with no fails in June")
    assert "Belt" not in (answer.text if answer.status is Status.ANSWERED else "")
