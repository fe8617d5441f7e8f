import threading
from dataclasses import replace
from datetime import datetime

import pytest

from local_tools.answer import Answer, ResultTable, Source, Status
from local_tools.context import ToolContext
from local_tools.guards.toolbox import Toolbox
from local_tools.library.library import Library
from local_tools.limits import Limits
from local_tools.registry import Correctable
from local_tools.sandbox import checking
from local_tools.sandbox.tools import run_python


def result(*rows, units=(), **fields):
    table = ResultTable(columns=tuple("abc"[: len(rows[0])]), rows=rows, units=units, total_rows=fields.pop("of", None))
    return Answer(status=Status.ANSWERED, text=f"found {rows[0][-1]}", table=table, **fields)


RESULTS = {
    "r1": result((0.9654,), units=("%",), sources=(Source(file="yield.xlsx"),)),
    "r2": result(("B", 200, 0.97), units=(None, None, "%"), figure="97.00%"),
    "r3": result((90,), units=("min",)),
    "r4": result(("A", 1), ("B", 2)),
    "r5": result(("A", 1), of=900),
}
CTX = ToolContext(None, None, None, datetime(2026, 7, 15), "en", results=RESULTS)


@pytest.mark.parametrize(
    ("code", "last_line", "value"),
    [
        ("1840 * 0.965", "1,840 × 0.965 = 1,775.6", 1775.6),
        ("10 - (4 - 1) ** 2", "10 − (4 − 1) ^ 2 = 1", 1),
        ("percent(45 / 60)", "45 ÷ 60 = 75%", 0.75),
        ("convert(-40, '°C', '°F')", "−40 °C = -40 °F", -40),
        ("abs(r1 - r2)", "|96.54% − 97%| = 0.46 percentage points", 0.0046),
        ("r3 * 2", "90 min × 2 = 180 min", 180),
        ("total = sum(row['b'] for row in r4)\ntotal", "Result = 3", 3),
    ],
)
def test_a_figure_is_shown_with_its_working(code, last_line, value):
    answer = run_python(CTX, code)
    assert answer.text.splitlines()[-1] == last_line
    assert answer.table.rows[0][0] == pytest.approx(value)


def test_the_results_used_are_stated_with_their_sources():
    answer = run_python(CTX, "r1 * 2")
    assert answer.text.startswith("found 0.9654\n")
    assert [source.file for source in answer.sources] == ["yield.xlsx"]


def test_rows_and_a_chart():
    answer = run_python(CTX, "chart('bar', 'Twice', [r['a'] for r in r4], [2 * r['b'] for r in r4])\nr4")
    assert (answer.chart.labels, answer.chart.series[0].values) == (("A", "B"), (2, 4))
    assert answer.table.rows == RESULTS["r4"].table.rows


def test_the_tables_can_be_asked(sample_context):
    answer = run_python(sample_context, "ask_tables('How many wheels were built in Cell 2 last month?') * 2")
    assert answer.table.rows == ((12214,),) and answer.sources
    with pytest.raises(Correctable):
        run_python(sample_context, "ask_tables('How many wheels were built for the zorblax last month?')")


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("import pandas", "in place of numpy and pandas"),
        ("from os import path", "os cannot be imported"),
        ("open('notes.txt')", "no files"),
        ("().__class__", "two underscores"),
        ("1 +", "not Python"),
        ("1\x00", "Python"),
        ("1" + "+1" * 500, "nests"),
        ("1" * 4001, "Shorten it to 4000"),
        ("1 / 0", "ZeroDivisionError"),
        ("10 ** 400", "not a finite number"),
        ("(-8) ** 0.5", "not a real number"),
        ("x = 1", "gave nothing"),
        ("r9", "NameError"),
        ("r1 + r3", "cannot be combined"),
        ("len(r5)", "first of 900 rows"),
        ("convert(1, 'kg', 'm')", "cannot be converted"),
        ("'a' * 200_000_000", "128 MB"),
        ("[1] * 1_000_000", "too large to show"),
        ("while True: print('a' * 9999)", "printed too much"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_says_how_to_mend_it(code, advice):
    with pytest.raises(Correctable, match=advice):
        run_python(CTX, code)


@pytest.mark.parametrize("body", ["pass", "try: convert(1, 'kg', 'g')\n  except Exception: pass"])
def test_time_is_limited(body):
    with pytest.raises(Correctable):
        run_python(replace(CTX, limits=Limits(python_seconds=0.1)), f"while True:\n  {body}")


def test_each_run_starts_afresh():
    run_python(CTX, "kept = 1\nkept")
    with pytest.raises(Correctable, match="NameError"):
        run_python(CTX, "kept")


def test_monty_itself_reads_no_file(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("private")
    monkeypatch.setattr(checking, "REFUSED", frozenset())
    with pytest.raises(Correctable, match="failed with"):
        run_python(CTX, f"open({str(tmp_path / 'notes.txt')!r}).read()")


def test_stop_ends_a_running_program():
    ctx = ToolContext(
        None, None, None, datetime(2026, 7, 15), "en", limits=Limits().model_copy(update={"python_seconds": 900})
    )
    threading.Timer(0.3, ctx.stop.set).start()
    with pytest.raises(Correctable, match="stopped"):
        run_python(ctx, "while True: pass")


def test_a_disabled_tool_is_disabled_inside_a_program(tmp_path):
    with Library(tmp_path, None) as library:
        Toolbox(library.people, tmp_path / "plugins").enable("ask_tables", False)
        with pytest.raises(Correctable, match="disabled ask_tables"):
            run_python(ToolContext(library, None, None, datetime(2026, 7, 15), "en"), "ask_tables('total output')")
