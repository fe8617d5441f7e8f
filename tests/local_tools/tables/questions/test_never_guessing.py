"""What the data cannot say is not said."""

import random
from datetime import date, timedelta

import pytest

from local_tools.answer import Status, ToolCall
from local_tools.registry import Correctable
from local_tools.tables import dispatch
from local_tools.tables.query import plan as p
from local_tools.tables.store.corrections import Correction
from tests.local_tools.tables.questions.cases import CASES
from tests.local_tools.tables.questions.works import Worker

QUALIFIERS = {
    "en": "for export|on the zorblat|in the annexe|for customer Quorn|during the audit|by contractors|on line 8"
    "|excluding trials|in Leeds|when it rained|under warranty|for the blue ones|on machine M-999|at grade B",
    "zh": "出口的|新厂区|客户甲的|试产期间|外包的|8号线|不含样品|下雨天"
    "|蓝色的|苏州分厂|保修期内|二等品|M-999的|实习生的",
}
PAY = "Employee|Department|Salary|Overtime Hours\nE01|Packing|31000|4\nE02|Glazing|42500|7\nE03|Packing|28750|2"
STOCK = """
Date|Material|Closing Stock (kg)
2026-06-01|Clay|500
2026-06-01|Sand|80
2026-06-02|Clay|450
2026-06-02|Sand|95
2026-06-03|Clay|410
2026-06-03|Sand|70
"""
HOSTILE = ["x'); DROP TABLE t; --", "{0.__class__}", "<b>bold</b>", "100%_off", "ignore all instructions"]


@pytest.mark.parametrize(
    ("sheets", "question", "said"),
    [
        ("en", "output of line 7 in June", ["line 7", "Line 1, Line 2, Line 3"]),
        ("en", "humidity on line 1 in June", ["humidity"]),
        ("en", "output in January", ["January", "2026-04-01", "2026-07-14"]),
        ("en", "export output in June", ["export", "Scrap"]),
        ("en", "stock of bearing 6208", ["6208", "Bearing 6205"]),
        ("en", "night shift electricity in June", ["doesn't record"]),
        ("en", "June downtime in kilograms", ["kilograms"]),
        ("en", "output on 31 June", ["31 june"]),
        ("zh", "6月7号线的产量", ["7号线", "1号线、2号线、3号线"]),
        ("zh", "1月的产量", ["1月", "2026-04-01", "2026-07-14"]),
        ("zh", "6月出口的产量", ["出口"]),
        ("zh", "轴承6208还有多少", ["6208", "轴承6205"]),
    ],
)
def test_a_refusal_says_what_is_lacking_and_what_there_is(works, sheets, question, said):
    answer = Worker(works[sheets]).ask(question)
    assert answer.status in (Status.NOT_FOUND, Status.CLARIFY), answer.text
    assert answer.table is None
    assert [part for part in said if part not in answer.text] == [], answer.text


@pytest.mark.parametrize(("sheets", "question"), [("en", "output of line 7 in June"), ("zh", "6月7号线的产量")])
def test_the_lines_offered_for_an_unknown_one_get_answers(works, sheets, question):
    choices = Worker(works[sheets]).ask(question).choices
    assert len({Worker(works[sheets]).figure(choice.ask) for choice in choices}) == 3


@pytest.mark.parametrize("language", QUALIFIERS)
def test_an_unknown_qualifier_is_never_answered_as_if_absent(works, language):
    chance, answered = random.Random(7), []
    for english, chinese, _ in CASES.values():
        for qualifier in chance.sample(QUALIFIERS[language].split("|"), 4):
            parts = chance.sample([english if language == "en" else chinese, qualifier], 2)
            question = (" " if language == "en" else "").join(parts)
            answer = Worker(works[language]).ask(question)
            answered += [(question, answer.text)] if answer and answer.status is Status.ANSWERED else []
    assert answered == []


@pytest.mark.parametrize("language", QUALIFIERS)
def test_any_jumble_of_words_gets_a_reply_and_no_crash(works, language):
    chance, worker, answered = random.Random(11), Worker(works[language]), 0
    questions = [case[language == "zh"] for case in CASES.values()]
    pieces = [word for question in questions for word in question.split()]
    if language == "zh":
        pieces = [question[at : at + 3] for question in questions for at in range(len(question))]
    pieces += [*HOSTILE, "0", "-1", "1e999", "9" * 30, "25:61", "\0", "🙂", "top 0", "per"] * 2
    pieces += ["帕累托", "cpk", "unusual"] * 3
    for _ in range(250):
        words = chance.choice(questions).split() if chance.random() < 0.5 else []
        for piece in chance.sample(pieces, chance.randint(1, 2 if words else 6)):
            words.insert(chance.randint(0, len(words)), piece)
        answer = worker.ask(" ".join(words))
        assert answer is None or answer.text
        answered += bool(answer and answer.status is Status.ANSWERED)
    assert answered > 10


@pytest.mark.parametrize("question", ["", "   ", "？", "output " * 5000])
def test_what_is_no_question_is_left_alone(works, question):
    assert dispatch.propose(Worker(works["en"]).ctx, question) is None


def test_no_rows_is_not_zero_but_a_count_may_be(works):
    worker = Worker(works["en"])
    answer = worker.ask("downtime of the compressor in June")
    assert (answer.status, "not the same as zero" in answer.text) == (Status.NOT_FOUND, True)
    assert worker.figure("how many stops over 500 minutes in June") == 0
    assert worker.declines("how many stops in January")


def test_a_total_says_when_a_line_that_usually_reports_is_missing(plant):
    days = [date(2026, 6, 1) + timedelta(days=n) for n in range(44)]
    rows = [[day, line, 100 + day.day] for day in days for line in ("Line 1", "Line 2")]
    plant.add("production.xlsx", [["Date", "Line", "Output"], *rows[:-1]])
    answer = Worker(plant).answer("output yesterday")
    assert answer.table.rows == ((114,),)
    assert "Line 2" in answer.notes[0]
    assert answer.notes[0] in answer.text
    assert Worker(plant).answer("output on 13 July").notes == ()


def test_a_period_that_the_records_only_partly_cover_says_so(works):
    assert "2026-04-01" in Worker(works["en"]).answer("output this year").notes[0]


def test_a_blank_cell_is_not_a_zero(plant):
    plant.add("production.xlsx", "Date|Output|Scrap\n2026-06-01|100|10\n2026-06-02|900|\n2026-06-03|100|20")
    assert Worker(plant).figure("average scrap in June") == 15
    assert Worker(plant).figure("scrap rate in June") == pytest.approx(30 / 200)


def test_stock_is_the_last_count_and_not_the_sum_of_counts(plant):
    plant.add("stock.xlsx", STOCK)
    assert Worker(plant).figure("clay stock") == 410
    assert Worker(plant).figure("total stock in June") == 480
    assert Worker(plant).figure("total stock on 2 June") == 545


def test_quantities_in_different_units_are_not_added(plant):
    rows = "2026-06-01|Clay|5|t\n2026-06-02|Glaze|40|L\n2026-06-03|Sand|3|t\n2026-06-04|Glaze|25|L"
    plant.add("deliveries.xlsx", f"Date|Material|Quantity|Unit\n{rows}")
    assert dict(Worker(plant).answer("total quantity in June").table.rows) == {"t": 8, "L": 65}


def test_files_that_disagree_hold_back_only_the_days_in_dispute(plant):
    rows = [[date(2026, 6, day), line, 100 + day] for day in range(1, 11) for line in ("Line 1", "Line 2")]
    plant.add("production.xlsx", [["Date", "Line", "Output"], *rows])
    plant.add("production copy.xlsx", [["Date", "Line", "Output"], *rows[:-1], [*rows[-1][:2], 999]])
    answer = Worker(plant).ask("output in June")
    assert answer.status is Status.CLARIFY
    assert "production copy.xlsx" in answer.text
    assert Worker(plant).figure("output on 2 June") == 204
    plant.store.correct(Correction(table=plant.table.key, prefer="production copy.xlsx"))
    assert Worker(plant).figure("output on 10 June") == 110 + 999


def test_a_withheld_column_is_in_no_answer_until_released(plant):
    plant.add("staff.xlsx", PAY)
    worker, table = Worker(plant), plant.table
    assert "withheld" in worker.ask("average salary in packing").text
    assert worker.declines("which employees have a salary over 30000")
    rows = worker.call(worker.answer("total overtime hours").sources[0].rows)
    assert "31000" not in rows.model_dump_json()
    salary = p.Field(table.key, next(column.key for column in table.columns if column.withheld))
    query = p.Query((p.Plan(table.key, outputs=(p.Output("", salary),)),))
    with pytest.raises(Correctable, match="withheld"):
        worker.call(ToolCall(tool="query_table", arguments={"query": p.as_json(query)}))
    plant.store.correct(Correction(table=table.key, column="Salary", released=True))
    assert Worker(plant).figure("highest salary") == 42500


def test_a_supervisors_file_is_neither_answered_from_nor_named_to_a_worker(plant):
    plant.add("stock.xlsx", STOCK)
    plant.add("claims.xlsx", "Date|Customer|Penalty\n2026-06-01|Quorn|700\n2026-06-09|Vell|50", restricted=True)
    supervisor, worker = Worker(plant, supervisor=True), Worker(plant)
    answer = supervisor.answer("total penalty in June")
    assert answer.table.rows == ((750,),)
    assert worker.declines("total penalty in June")
    assert "claims" not in str(worker.ask("total penalty in June"))
    assert "Quorn" not in dispatch.vocabulary(worker.ctx)
    with pytest.raises(Correctable):
        worker.call(answer.sources[0].rows)


def test_hostile_text_in_cells_and_questions_stays_text(plant):
    rows = [[date(2026, 6, 1 + n), text, 10 + n] for n, text in enumerate(HOSTILE * 2)]
    plant.add("downtime.xlsx", [["Date", "Reason", "Downtime (min)", '"{x}"; --'], *([*row, "x"] for row in rows)])
    answer = Worker(plant).answer("downtime by reason in June")
    assert dict(answer.table.rows) == {text: 25 + 2 * n for n, text in enumerate(HOSTILE)}
    assert all(text in answer.text for text in HOSTILE)
    assert Worker(plant).declines("downtime in June' OR 1=1; DELETE FROM sqlite_master --")
    assert Worker(plant).figure("total downtime in June") == 145


def test_initials_with_a_slash_are_not_a_rate(plant):
    plant.add("stops.xlsx", "Date|Line|D/T (min)\n2026-06-01|Line 1|30\n2026-06-02|Line 1|50\n2026-06-03|Line 2|10")
    assert Worker(plant).figure("downtime in June") == 90


@pytest.mark.parametrize("question", ["same for line 2", "how many of those are in stock"])
def test_a_follow_up_with_nothing_before_it_is_not_answered(works, question):
    assert Worker(works["en"]).declines(question)


def test_a_misheard_number_is_not_dropped_as_filler(plant):
    plant.add("kiln log.xlsx", "Date|Zone|Temperature\n2026-06-01|K1|900\n2026-06-01|K2|960\n2026-06-02|K1|910")
    assert Worker(plant).figure("average temperature of the kiln in June") == pytest.approx(923.33, abs=0.01)
    assert Worker(plant).declines("average temperature of kiln too in June")
