from datetime import date

import pymupdf
import pytest
from openpyxl import load_workbook

from desktop_app.sample import sample_questions, write_sample
from desktop_app.sample.writing import WHEEL_LOG
from local_tools.answer import Answer, ResultTable, Source, Status

TODAY = date(2028, 3, 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("示例")
    write_sample(folder, TODAY)
    return folder


def test_the_files_hold_the_expected_answers(folder):
    questions = sample_questions(TODAY)
    february = load_workbook(folder / WHEEL_LOG)["2028-02"].values
    assert questions[0].rows == ((sum(row[4] for row in february if row[2] == "Cell 2"),),)
    assert {(question.language, bool(question.page)) for question in questions} == {
        (language, quoted) for language in ("en", "zh") for quoted in (True, False)
    }
    for question in questions:
        assert (folder / question.file).exists()
        if question.page:
            with pymupdf.open(folder / question.file) as manual:
                assert question.says in " ".join(manual[question.page - 1].get_text().split())


@pytest.mark.parametrize("today", [date(2027, 1, 1), date(2027, 12, 31), date(2032, 2, 29)])
def test_every_computed_answer_has_data_on_any_day(today):
    computed = [question for question in sample_questions(today) if not question.page]
    assert all(question.rows and all(row[-1] > 0 for row in question.rows) for question in computed)


def test_only_a_new_day_writes_again(folder):
    def written():
        return {path.name: path.stat().st_mtime_ns for path in folder.glob("[!.]*")}

    before = written()
    write_sample(folder, TODAY)
    assert written() == before
    write_sample(folder, date(2028, 3, 2))
    assert {name.rpartition(".")[2] for name, _ in written().items() - before.items()} == {"xlsx"}


def test_a_question_tells_a_right_answer_from_a_wrong_one():
    question = sample_questions(TODAY)[1]

    def answer(rows):
        table = ResultTable(columns=("Cell", "Wheels"), rows=rows)
        return Answer(status=Status.ANSWERED, text="", table=table, sources=(Source(file=question.file),))

    assert question.is_met_by(answer(question.rows[::-1]))
    assert not question.is_met_by(answer(question.rows[1:]))
    assert not question.is_met_by(answer(tuple((cell, count + 1) for cell, count in question.rows)))
