import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_app.voice.aloud import clauses
from desktop_app.voice.reading_out import read_out
from local_tools.answer import Answer, Choice, ResultTable, Source, Status
from local_tools.language.numerals import parse_number


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("97.25%", "97.25 percent"),
        ("1 h, 35 min", "1 hour, 35 minutes"),
        ("Tighten to 38 N·m", "Tighten to 38 newton metres"),
        ("5-10 bar at -18 °C", "5 to 10 bar at minus 18 degrees Celsius"),
        ("$1,234.50", "1,234.50 dollars"),
        ("2031-03-22 and 2031-04", "March 22nd, 2031 and April 2031"),
        ("PRS-07", "P R S zero seven"),
        ("Bearing 7310-2Z", "Bearing seven three one zero 2 Z"),
        ("12 in stock", "12 in stock"),
        ("Oven A drew 5A", "Oven eigh drew 5 amps"),
        ("A guard is open. DO NOT start", "A guard is open. DO NOT start"),
        ("good ÷ input ≥ 0.9", "good divided by input at least 0.9"),
        ("call 02075550100", "call zero two zero seven five five five zero one zero zero"),
    ],
)
def test_english_is_read_as_a_person_would(written, said):
    assert read_out(written, "en") == said


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("2031年4月 97.25%", "二零三一年四月 百分之九十七点二五"),
        ("2号炉停了2次", "二号炉停了两次"),
        ("10,020 kWh", "一万零二十千瓦时"),
        ("-18℃", "负十八摄氏度"),
        ("-3.5%", "负百分之三点五"),
        ("3~5%", "百分之三到百分之五"),
        ("2031-03-22 14:30", "二零三一年三月二十二日 十四点三十分"),
        ("PRS-07", "P R S 零七"),
    ],
)
def test_mandarin_is_read_as_a_person_would(written, said):
    assert read_out(written, "zh") == said


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("00012579"), min_size=1, max_size=12).map(lambda digits: int("".join(digits))))
def test_a_count_in_characters_keeps_its_value(count):
    assert parse_number(read_out(f"{count:,}", "zh")) == count


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("0123456789٣ ,.-~:%/°AmkW年个$[]{}\n"), st.sampled_from(["en", "zh"]))
def test_any_text_can_be_said(text, language):
    assert all(clause.strip() for clause in clauses(Answer(status=Status.ANSWERED, text=text), language))


def test_digits_that_name_a_thing_are_read_one_by_one():
    table = ResultTable(columns=("Part", "Stock"), rows=(("Bearing 7310", 1250),))
    answer = Answer(status=Status.ANSWERED, text="Bearing 7310: 1250 left", table=table)
    assert clauses(answer, "en") == ["Bearing seven three one zero:", "1250 left"]


def test_what_was_understood_is_said_and_the_file_is_not():
    answer = Answer(status=Status.ANSWERED, text="Oven 2 · 410 kg · bakes.xlsx", sources=(Source(file="bakes.xlsx"),))
    assert clauses(answer, "en") == ["Oven 2", "410 kilograms"]


def test_a_long_quotation_stops_at_a_sentence_and_keeps_its_cautions():
    steps = " ".join(f"Turn screw {number} until it is snug." for number in range(1, 60))
    said = clauses(Answer(status=Status.ANSWERED, text=steps, notes=("This revision is withdrawn.",)), "en")
    assert said[-3].endswith("snug.")
    assert said[-2:] == ["This revision is withdrawn.", "The rest is on the screen."]
    assert len(said) < 20


def test_a_question_back_reads_its_choices():
    choices = (Choice(label="Oven 15", ask="a"), Choice(label="Oven 50", ask="b"))
    answer = Answer(status=Status.CLARIFY, text="Which oven?", choices=choices)
    assert clauses(answer, "en") == ["Which oven?", "Oven 15", "or Oven 50"]
