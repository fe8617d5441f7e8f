import random
from datetime import datetime, timedelta

import numpy as np
import pytest

from local_tools.answer import Status
from local_tools.registry import Correctable
from local_tools.tables.analyses import study
from local_tools.tables.dispatch import propose
from tests.local_tools.tables.questions.cases import JUNE_STOPS
from tests.local_tools.tables.questions.works import Worker, ranked, totals

MOMENTS = [datetime(2026, 6, 1, 8) + timedelta(hours=6 * n) for n in range(40)]
DAYS = [datetime(2026, 6, 1).date() + timedelta(days=n) for n in range(30)]


def about(level, width, count, seed=1):
    chance = random.Random(seed)
    return [round(level + chance.uniform(-width, width), 3) for _ in range(count)]


def log(plant, header, *columns, name="readings.xlsx"):
    plant.add(name, [header.split("|"), *map(list, zip(*columns, strict=True))])


def cells(answer):
    return [dict(zip(answer.table.columns, row, strict=True)) for row in answer.table.rows]


def marked(chart):
    return {(series.name, chart.labels[at]) for series in chart.series for at in series.marked}


def capability(values, lower, upper):
    mean, sigma = np.mean(values), np.abs(np.diff(values)).mean() / 1.128
    margin = min(upper - mean, mean - lower)
    return {
        "LCL": mean - 3 * sigma,
        "UCL": mean + 3 * sigma,
        "Cp": (upper - lower) / (6 * sigma),
        "Cpk": margin / (3 * sigma),
        "Ppk": margin / (3 * np.std(values, ddof=1)),
    }


def agrees(row, expected):
    return {key: row[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("header", ["组别", "传感器组"])
@pytest.mark.parametrize(
    "groups", [(1, 2, 3), ("第1组", "第2组", "第3组"), ("第一组", "第二组", "第三组"), ("1组", "2组", "3组")]
)
def test_the_third_group_of_sensors_is_analysed_and_charted(plant, header, groups):
    heat, shake = about(60, 1, 120), about(2, 0.2, 120, seed=2)
    heat[5], heat[3], shake[62] = 75.5, 99, 6.5
    moments = [moment for moment in MOMENTS for _ in groups]
    log(plant, f"时间|{header}|温度(℃)|振动(mm/s)", moments, groups * 40, heat, shake, name="传感器数据.xlsx")
    answer = Worker(plant).answer("帮我分析第三组传感器数据的异常波动，并生成对比图表")
    odd = {("温度", str(MOMENTS[1]), 75.5), ("振动", str(MOMENTS[20]), 6.5)}
    assert {row[:3] for row in answer.table.rows} == odd
    assert marked(answer.chart) == {found[:2] for found in odd}
    assert all(part in answer.text for part in ("80条读数中有2条异常", "75.5", "传感器数据.xlsx"))


def test_each_machine_is_judged_against_its_own_readings(plant):
    cool, hot = about(40, 1, 30), about(80, 1, 30)
    cool[9] = 80.0
    log(plant, "Date|Machine|Temperature (°C)", DAYS * 2, ["Press"] * 30 + ["Kiln"] * 30, cool + hot)
    answer = Worker(plant).answer("any unusual temperature readings in June")
    (row,) = cells(answer)
    reach = 3.5 * 1.4826 * np.median(np.abs(cool - np.median(cool)))
    assert (row["Series"], row["When"], row["Reading"]) == ("Press Temperature", "2026-06-10", 80)
    assert agrees(row, {"Usual low": np.median(cool) - reach, "Usual high": np.median(cool) + reach})
    assert {s.name: list(s.values) for s in answer.chart.series} == {"Press Temperature": cool, "Kiln Temperature": hot}


def test_a_rare_product_is_not_unusual_for_being_larger_but_a_verdict_hides_nothing(plant):
    weights = about(400, 3, 50) + about(800, 3, 10)
    weights[:9] = about(440, 1, 9)
    products, verdicts = ["Small"] * 50 + ["Large"] * 10, ["Fail"] * 9 + ["Pass"] * 51
    log(plant, "Date|Product|Weight (g)|Result", DAYS * 2, products, weights, verdicts)
    assert sorted(row["Reading"] for row in cells(Worker(plant).answer("unusual weight"))) == sorted(weights[:9])


@pytest.mark.parametrize(("values", "odd"), [([5.0] * 30, []), ([5.0] * 24 + [5.1] * 6, []), ([5.0] * 29 + [9.0], [9])])
def test_readings_that_are_mostly_the_same(plant, values, odd):
    log(plant, "Date|Pressure (bar)", DAYS, values)
    answer = Worker(plant).answer("unusual pressure in June")
    assert [row["Reading"] for row in cells(answer)] == odd
    assert answer.figure == str(len(odd))


def test_a_long_chart_is_thinned_and_keeps_what_is_marked(plant):
    values = about(5, 0.1, 2000)
    values[1001] = 9.0
    moments = [MOMENTS[0] + timedelta(minutes=n) for n in range(2000)]
    log(plant, "Time|Pressure (bar)", moments, values, name="pressure.csv")
    chart = Worker(plant).answer("unusual pressure").chart
    assert len(chart.labels) <= 401
    assert marked(chart) == {("Pressure", str(moments[1001]))}


def test_too_few_readings_too_many_and_none_are_refused(plant, monkeypatch):
    log(plant, "Date|Pressure (bar)", DAYS, about(5, 0.1, 30))
    monkeypatch.setattr(study, "MOST_STUDIED_ROWS", 20)
    for period, said in (("from 1 June to 3 June", "at least 8"), ("in June", "30 rows"), ("in May", "no records")):
        answer = Worker(plant).ask(f"unusual pressure {period}")
        assert (answer.status, said in answer.text) == (Status.NOT_FOUND, True), answer.text


@pytest.mark.parametrize(
    ("header", "limits", "question"),
    [
        ("Date|Diameter (mm)|LSL|USL", (9.9, 10.2), "Cpk of diameter in June"),
        ("Date|Diameter (mm)|Nominal (mm)|Tolerance (mm)", (10.05, 0.15), "Cpk of diameter in June"),
        ("Date|Moisture (%)|Min|Max", (9.9, 10.2), "Cpk of moisture"),
        ("日期|直径(mm)|规格下限|规格上限", (9.9, 10.2), "diameter control chart"),
    ],
)
def test_capability_against_the_tables_own_limits(plant, header, limits, question):
    values = about(10, 0.05, 30)
    values[20] = 10.19
    log(plant, header, DAYS, values, *([limit] * 30 for limit in limits))
    answer, expected = Worker(plant).answer(question), capability(values, 9.9, 10.2)
    (row,) = cells(answer)
    assert agrees(row, expected)
    assert answer.figure == f"Cpk {expected['Cpk']:.2f}"
    assert answer.chart.series[0].marked == (20,)
    assert agrees(answer.chart.limits, {"UCL": expected["UCL"], "LSL": 9.9, "USL": 10.2})


def test_each_product_has_the_limits_of_its_master_list(plant):
    small, large = about(10, 0.05, 30), about(10.02, 0.05, 30, seed=3)
    log(plant, "Date|Product|Diameter (mm)", DAYS * 2, ["Pin A"] * 30 + ["Pin B"] * 30, small + large)
    plant.add("products.xlsx", "Product|Min Diameter (mm)|Max Diameter (mm)\nPin A|9.9|10.2\nPin B|9.5|10.5")
    first, second = cells(Worker(plant).answer("cpk of diameter in June"))
    assert (first["Series"], second["Series"]) == ("Pin A Diameter", "Pin B Diameter")
    assert agrees(first, capability(small, 9.9, 10.2))
    assert agrees(second, capability(large, 9.5, 10.5))


@pytest.mark.parametrize(
    ("header", "others"),
    [
        ("Min Pressure (bar)|Max Pressure (bar)", (about(4, 0.2, 30), about(6, 0.2, 30))),
        ("Min Temperature (°C)|Max Temperature (°C)", ([4] * 30, [6] * 30)),
    ],
)
def test_a_days_extremes_or_another_figures_limits_are_no_specification(plant, header, others):
    log(plant, f"Date|Pressure (bar)|{header}", DAYS, about(5, 0.1, 30), *others)
    answer = Worker(plant).answer("cpk of pressure in June")
    assert cells(answer)[0]["Cpk"] is None
    assert "need specification limits" in answer.text


def test_readings_are_not_sifted_by_their_own_value(plant):
    log(plant, "Date|Pressure (bar)", DAYS, about(5, 0.1, 30))
    assert Worker(plant).declines("control chart of pressure over 4.95")


def test_limits_can_be_given(plant):
    values = about(5, 0.1, 30)
    log(plant, "Date|Pressure (bar)", DAYS, values)
    worker = Worker(plant)
    call = propose(worker.ctx, "control limits of pressure in June").outcome
    assert agrees(cells(worker.call(call, lower=4.5, upper=5.3))[0], capability(values, 4.5, 5.3))
    one_sided = cells(worker.call(call, upper=5.3))[0]
    assert (one_sided["Cp"], one_sided["Cpk"]) == (None, pytest.approx(capability(values, 0, 5.3)["Cpk"]))
    with pytest.raises(Correctable):
        worker.call(call, lower=6, upper=5)


@pytest.mark.parametrize(
    ("sheets", "question"), [("en", "pareto of downtime in June"), ("zh", "6月停机时长的帕累托图")]
)
def test_a_pareto_chart_ranks_the_reasons_with_their_running_share(works, sheets, question):
    answer = Worker(works[sheets]).answer(question)
    minutes = [amount for _, amount in ranked(totals(JUNE_STOPS, "minutes", "reason"))]
    running = np.cumsum(minutes) / sum(minutes)
    assert [row[1] for row in answer.table.rows] == minutes
    assert answer.chart.kind == "pareto"
    assert answer.chart.series[1].values == pytest.approx(running)
    assert len(answer.chart.series[0].marked) == 1 + sum(running < 0.8)


def test_a_pareto_charts_long_tail_is_one_bar(plant):
    log(plant, "Date|Defect|Quantity", DAYS, [f"Code {n}" for n in range(30)], range(1, 31), name="defects.xlsx")
    answer = Worker(plant).answer("pareto of quantity by defect")
    assert len(answer.table.rows) == 30
    assert answer.chart.series[0].values == (*range(30, 16, -1), sum(range(17)))
