from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_app.assistant.model_planner.calculation import readings
from local_tools.context import ToolContext
from local_tools.sandbox.tools import run_python
from local_tools.sandbox.values import Figure

CTX = ToolContext(None, None, None, datetime(2026, 7, 15), "en")
SHARES = {"r1": Figure(0.96, "%"), "r2": Figure(0.97, "%")}
TIMES = {"r1": Figure(90, "min"), "r2": Figure(2, "h")}


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is 1,840 times 0.965?", 1775.6),
        ("请帮我算一下一千八百四十乘以零点九六五等于多少", 1775.6),
        ("（２＋３）×４＝", 20),
        ("2+3*4", 14),
        ("10 minus 3 minus 2", 5),
        ("subtract 5 from 20", 15),
        ("minus 5 times 3", -15),
        ("fifteen per cent of 240", 36),
        ("240的百分之十五是多少", 36),
        ("200 plus 15%", 230),
        ("比200少10%是多少", 180),
        ("what percent is 45 of 60", 0.75),
        ("45占60的百分之多少", 0.75),
        ("percentage change from 80 to 100", 0.25),
        ("3/4 of 80", 60),
        ("80的一半", 40),
        ("square root of 144", 12),
        ("144开平方", 12),
        ("2³", 8),
        ("average of 10, 20 and 60", 30),
        ("convert 2 bar to kPa", 200),
        ("把212华氏度换算成摄氏度", 100),
        ("how many seconds in an hour", 3600),
        ("1 1/2 inch in mm", 38.1),
        ("1½ inch in mm", 38.1),
        ("5 kg plus 300 g", 5.3),
        ("2 hours divided by 30 minutes", 4),
    ],
)
def test_one_reading(question, value):
    (code,) = readings(question, {})
    assert run_python(CTX, code).table.rows[0][0] == pytest.approx(value)


@pytest.mark.parametrize("question", ["2 plus 3 times 4", "square root of 16 plus 9", "2 gallons in litres"])
def test_two_readings(question):
    assert len(readings(question, {})) == 2


@pytest.mark.parametrize(
    "question",
    [
        "1840 times 0.965 for export customers",
        "what is 5",
        "5 kg",
        "3 5 times 2",
        "1,5 times 2",
        "1e3 * 2",
        "2^3^2",
        "2026-07-15",
        "15/07/2026",
        "6205-02",
        "5 kg + 3 m",
        "5 mW in W",
        "6除2",
        "the difference",
        "how many seconds in a year of downtime",
        "1+" * 500 + "1",
    ],
)
def test_no_reading(question):
    assert readings(question, {}) == []


@pytest.mark.parametrize(
    ("question", "figures", "codes"),
    [
        ("the difference", SHARES, ["abs(r1 - r2)"]),
        ("两者相差多少", TIMES, ["abs(r1 - convert(r2, 'h', 'min'))"]),
        ("times 2", TIMES, ["r2 * 2"]),
        ("15% of that", TIMES, ["percent(0.15) * r2"]),
        ("plus 2", SHARES, []),
        ("the difference", SHARES | TIMES | {"r3": Figure(1, "h")}, []),
        ("the difference", {"r1": Figure(1, "kg"), "r2": Figure(1, "h")}, []),
    ],
)
def test_earlier_results(question, figures, codes):
    assert readings(question, figures) == codes


WORDS = "7 0.5 15% half plus minus times of ( ) * - ^ squared root square kg g in that and average 的 乘 一 平方 ½ ²"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12))
def test_any_words_give_python_or_nothing(words):
    for code in readings(" ".join(words), TIMES):
        assert compile(code, "reading", "eval")
    assert readings(" ".join([*words, "export"]), TIMES) == []
