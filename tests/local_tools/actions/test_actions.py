from dataclasses import replace
from datetime import datetime, time
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pymupdf
import pytest

from local_tools.actions import shift_log
from local_tools.actions.dispatch import propose, read_order
from local_tools.actions.report import save_report
from local_tools.answer import Answer, ResultTable, Source
from local_tools.context import ToolContext
from local_tools.language.plant_calendar import PlantCalendar, Shift
from local_tools.library.database import SharedDatabase
from local_tools.registry import Correctable

ROWS = (("=1+1", 0.9654), ("<b>乙线</b>\x01", 0.5), ("007", None))
RESULT = Answer(
    status="answered",
    text="=SUM(A1) 良品率",
    table=ResultTable(columns=("@Line", "Yield"), rows=ROWS, units=(None, "%"), total_rows=9),
    sources=(Source(file="daily.xlsx"),),
)


@pytest.fixture
def ctx(tmp_path):
    people = SharedDatabase(tmp_path / "people.db", durable=False)
    people.migrate(shift_log.migrations)
    library = SimpleNamespace(home=tmp_path, people=people)
    yield ToolContext(library, None, PlantCalendar(), datetime(2026, 7, 15, 9), "en", "Ana", results={"a1": RESULT})
    people.close()


def saved(ctx, title, format):
    return Path(save_report(ctx, title, "a1", format).sources[0].path)


def test_a_workbook_keeps_text_as_text(ctx):
    cells = [cell for row in openpyxl.load_workbook(saved(ctx, "=2+2", "xlsx")).active for cell in row]
    by_value = {cell.value: cell for cell in cells}
    assert {by_value[text].data_type for text in ("=2+2", "=SUM(A1) 良品率", "=1+1", "@Line", "007")} == {"s"}
    assert by_value[0.9654].number_format == "0.00%"
    assert {"Source: daily.xlsx", "The first 3 of 9 rows."} <= by_value.keys()


def test_a_pdf_keeps_text_as_text(ctx):
    with pymupdf.open(saved(ctx, "<i>June</i>", "pdf")) as document:
        text = document[0].get_text()
    assert all(part in text for part in ("<i>June</i>", "<b>乙线</b>", "96.54%", "daily.xlsx"))


def test_a_long_wide_table_is_whole_in_a_pdf(ctx):
    rows = tuple(tuple(f"r{row}c{column}x" for column in range(14)) for row in range(120))
    table = ResultTable(columns=tuple("abcdefghijklmn"), rows=rows)
    ctx = replace(ctx, results={"a1": RESULT.model_copy(update={"table": table})})
    with pymupdf.open(saved(ctx, "wide", "pdf")) as document:
        words = {word for page in document for word in page.get_text().split()}
    assert {cell for row in rows for cell in row} <= words


def test_a_report_stays_in_its_folder_and_replaces_nothing(ctx):
    paths = {saved(ctx, "../../a:b", "xlsx") for _ in range(2)}
    assert len(paths) == 2
    assert {path.parent for path in paths} == {ctx.library.home / "reports"}


def test_an_unknown_result_lists_the_known(ctx):
    with pytest.raises(Correctable, match="There are: a1"):
        save_report(ctx, "title", "r7")


@pytest.mark.parametrize(
    ("phrase", "parts"),
    [
        ("save that", {}),
        ("Please export this to Excel.", {}),
        ("save it as a PDF report called June yield", {"pdf": "PDF", "title": "June yield"}),
        ("save that for the morning meeting", {"title": "the morning meeting"}),
        ("export output by line last week to excel", {"question": "output by line last week"}),
        ("保存一下", {}),
        ("导出Excel", {}),
        ("把这个结果保存为PDF报告", {"pdf": "PDF"}),
        ("帮我把上周各线产量导出成表格", {"question": "上周各线产量"}),
    ],
)
def test_phrases_that_save(phrase, parts):
    order = read_order(phrase)
    assert (order.tool, order.parts) == ("save_report", parts)


@pytest.mark.parametrize(
    ("phrase", "note"),
    [
        ("Add a note to the shift log: Press 3 is leaking oil", "Press 3 is leaking oil"),
        ("put belt slipping on 2 in the handover log", "belt slipping on 2"),
        ("tell the next shift that the oven is cold", "the oven is cold"),
        ("add a note to the shift log.", None),
        ("记一下：3号机漏油", "3号机漏油"),
        ("在交接班记录里加一条，模具已更换", "模具已更换"),
        ("把皮带打滑记到交接班日志里", "皮带打滑"),
        ("添加交接班记录", None),
    ],
)
def test_phrases_that_add_a_note(phrase, note):
    order = read_order(phrase)
    assert (order.tool, order.parts.get("note")) == ("add_shift_note", note)


@pytest.mark.parametrize(
    "question",
    [
        "export orders last month",
        "how do I save the parameters to a file",
        "save settings",
        "what is in the shift log",
        "交接班记录里写了什么",
        "参数怎么保存",
        "库存报表",
        "导出订单有多少",
    ],
)
def test_a_question_is_no_order(question):
    assert read_order(question) is None


def notes_for(ctx, question):
    proposal = propose(ctx, question)
    tool = shift_log.read_shift_notes
    table = proposal and tool(ctx, **tool.bind(proposal.outcome.arguments)).table
    return [row[2] for row in table.rows] if table else []


def test_notes_can_be_asked_about_by_word_day_and_shift(ctx):
    assert propose(ctx, "what is in the shift log") is None
    shifts = (Shift(name="day", start=time(8), end=time(20)), Shift(name="night", start=time(20), end=time(8)))
    ctx = replace(ctx, calendar=PlantCalendar(shifts=shifts))
    leak, cold, oil = "Press 3 leaks", "Press 31 is cold", "2号炉漏油"
    for day, hour, note in ((14, 10, leak), (15, 2, cold), (15, 9, oil)):
        shift_log.add_shift_note(replace(ctx, now=datetime(2026, 7, day, hour)), note)
    assert notes_for(ctx, "what's in the shift log?") == [oil, cold, leak]
    assert notes_for(ctx, "any notes about press 3") == [leak]
    assert notes_for(ctx, "昨天的交接班记录") == [leak]
    assert notes_for(ctx, "notes from last shift") == [cold]
    assert notes_for(ctx, "交接班记录里有没有漏油") == [oil]
    assert notes_for(ctx, "shift log about press 4") == []
    assert propose(ctx, "torque for press 3") is None
