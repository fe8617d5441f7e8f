import random

import pytest

from local_tools.language.numerals import find_numbers, parse_number

VALUES = {
    "1,250.5": 1250.5, "-5": -5, ".5": 0.5, "5k": 5000, "1.5 million": 1_500_000, "４２": 42, "97%": 97,
    "two and a half": 2.5, "4 and a half": 4.5, "a hundred": 100, "a thousand": 1000, "a dozen": 12, "a grand": 1000,
    "two dozen": 24, "half a dozen": 6, "three point five": 3.5, "point five": 0.5, "two point oh five": 2.05,
    "twenty five hundred": 2500, "two thousand and fifteen": 2015, "two hundred fifty thousand": 250_000,
    "minus eighteen": -18, "Twenty-First": 21, "two thirty": 230,
    "1.5万": 15_000, "两百五": 250, "三千二": 3200, "十八": 18, "半": 0.5, "一个半": 1.5, "一百零五": 105,
    "一百一十": 110,
    "一万零五": 10_005, "二十万": 200_000, "3万5": 35_000, "1万2千": 12_000, "三点五": 3.5, "零点零五": 0.05,
    "兩萬": 20_000,
    "一亿二千万": 120_000_000, "零下十八": -18, "负三": -3, "四分之一": 0.25, "百分之三": 3, "百分之百": 100,
    "百分之九十七点五": 97.5, "千分之五": 0.5, "九成五": 95, "八成": 80,
}  # fmt: skip


@pytest.mark.parametrize(("text", "value"), list(VALUES.items()))
def test_values(text, value):
    assert parse_number(text) == pytest.approx(value)


@pytest.mark.parametrize("text", ["", "oh", "a", "grand", "5 kg", "b2", "1 2", "nan", "inf", "万", "一共"])
def test_not_one_number(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("七三一二", "7312"),
        ("幺洞五", "105"),
        ("零八", "08"),
        ("seventy three oh eight", "7308"),
        ("oh four", "04"),
        ("double two five", "225"),
        ("007", "007"),
    ],
)
def test_codes_keep_their_digits(text, digits):
    assert [number.digits for number in find_numbers(text)] == [digits]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("b2-03", [2, 3]),
        ("3-5", [3, 5]),
        ("3 - 5", [3, 5]),
        ("below -18", [-18]),
        ("低于-18度", [-18]),
        ("注塑-2", [2]),
        ("5kg", [5]),
        ("5千克", [5]),
        ("1,2,3", [1, 2, 3]),
        ("one hundred and two hundred", [100, 200]),
        ("set point five", [5]),
        ("someone often", []),
        ("一共三成品", [1, 3]),
        ("负责人3", [3]),
    ],
)
def test_where_numbers_start_and_stop(text, values):
    assert [number.value for number in find_numbers(text)] == values


def test_kinds_and_offsets():
    text = "the 3rd, 第三, third, 4 percent, 九成, 12"
    assert [(text[n.start : n.end], n.ordinal, n.percent, n.spelled) for n in find_numbers(text)] == [
        ("3rd", True, False, False),
        ("第三", True, False, True),
        ("third", True, False, True),
        ("4 percent", False, True, False),
        ("九成", False, True, True),
        ("12", False, False, False),
    ]


def test_groups_are_offered_on_request():
    assert [number.value for number in find_numbers("line two thirty days", parts=True)] == [230, 2, 30]


def test_any_mix_of_number_words_gives_ordered_spans():
    chance = random.Random(4)
    words = [*" ".join(VALUES).lower().split(), *"".join(VALUES), "第", "分之", "0", "9" * 400, "²", "٣"]
    for _ in range(3000):
        text = chance.choice(["", " "]).join(chance.choices(words, k=chance.randint(1, 8)))
        reached = 0
        for number in find_numbers(text):
            assert reached <= number.start < number.end <= len(text), text
            assert abs(number.value) < float("inf")
            reached = number.end


@pytest.mark.parametrize("piece", ["1", "1,", "一", "十", "万", "one ", "one hundred ", "oh ", "百分之"])
def test_long_repetitive_text_is_read_to_its_end(piece):
    assert find_numbers(piece * 3000 + "; 42")[-1].value == 42
