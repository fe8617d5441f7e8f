import random

import pytest
from PySide6.QtCore import QPoint, QSize, Qt

from desktop_app.ui.look.theme import Theme
from desktop_app.ui.widgets.chart import ChartView, ticks
from desktop_app.ui.widgets.numbers import writer
from desktop_app.ui.widgets.table import Table
from local_tools.answer import Chart, ResultTable, Series
from tests.desktop_app.ui import specimens


@pytest.mark.parametrize(
    ("values", "unit", "written"),
    [
        ([0.9654107307, 1, None], "%", ["96.54%", "100.00%", ""]),
        ([0.00001234567], "%", ["0.00123%"]),
        ([12.345, 7.0], "mm", ["12.345", "7.000"]),
        ([1234567], "kg", ["1,234,567"]),
        ([6205, 2026], None, ["6205", "2026"]),
        ([1234.0, 0.1 + 0.2], None, ["1,234.0", "0.3"]),
        ([-1 / 3, "n/a"], None, ["-0.333", "n/a"]),
    ],
)
def test_numbers_are_written_for_reading(values, unit, written):
    assert list(map(writer(values, unit), values)) == written


def test_a_written_number_is_within_half_a_percent():
    chance = random.Random(1)
    for _ in range(500):
        values = [chance.uniform(-1, 1) * 10 ** chance.randint(-6, 9) for _ in range(3)]
        read = [float(text.replace(",", "")) for text in map(writer(values, None), values)]
        assert read == pytest.approx(values, rel=0.005)


def test_a_table_sorts_by_value_with_blanks_last(qtbot):
    rows = (("Line 10", 9.5), ("Line 2", None), ("张", 100), ("李", "n/a"), (None, 20))
    chosen = []
    table = Table("t", chosen.append).show_table(ResultTable(columns=("name", "n"), rows=rows))
    qtbot.addWidget(table)

    def column(number):
        return [table.rows.table.rows[place][number] for place in table.rows.order]

    table.rows.turn(1)
    assert column(1) == [100, 20, 9.5, "n/a", None]
    table.rows.turn(1)
    assert column(1) == [9.5, 20, 100, "n/a", None]
    table.setCurrentIndex(table.rows.index(0, 0))
    qtbot.keyClick(table, Qt.Key.Key_Space)
    names = column(0)
    assert names.index("Line 2") < names.index("Line 10") and names.index("李") < names.index("张") and not names[-1]
    qtbot.keyClick(table, Qt.Key.Key_Return)
    assert [rows[place][0] for place in chosen] == names[:1]


def test_ticks_are_few_and_span_the_values():
    chance = random.Random(2)
    for _ in range(500):
        low = chance.choice([0, chance.uniform(-1, 1) * 10 ** chance.randint(-5, 9)])
        high = low + chance.choice([0, 1]) * abs(low or 1) * 10 ** chance.uniform(-6, 3)
        marks = ticks(low, high)
        assert 2 <= len(marks) <= 7 and marks[0] <= low + abs(low) * 1e-12 and marks[-1] >= high - abs(high) * 1e-12


def test_any_chart_is_drawn_without_a_fault(qtbot):
    chance = random.Random(3)
    for _ in range(80):
        count, pool = chance.choice([0, 1, 2, 12, 13, 400]), chance.choice([[0], [None], [5], [None, -3.5, 0, 1e9]])
        series = [Series(name="s" * 90, values=chance.choices(pool, k=count), marked=(0,))] * chance.randint(0, 3)
        chart = Chart(
            kind=chance.choice(["bar", "line", "pareto"]),
            title="t",
            labels=chance.choices(["", "A线", "w" * 300], k=count),
            series=series,
            unit=chance.choice([None, "%"]),
            limits=chance.choice([{}, {"limit": 2}]),
        )
        view = ChartView(chart)
        view.resize(chance.choice([60, 900]), view.height())
        assert view.grab().height() == view.height()


def test_a_tap_on_a_line_reads_off_its_figure(qtbot):
    view = ChartView(specimens.TREND.chart)
    view.resize(900, view.height())
    view.grab()
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(899, 100))
    assert view.accessibleDescription() == f"2026-06-30: {specimens.READINGS[-1]:.2%}"


def test_a_bars_length_is_its_value(qtbot):
    view = ChartView(Chart(kind="bar", title="", labels=("a", "b"), series=(Series(name="", values=(100, 25)),)))
    view.resize(800, view.height())
    image = view.grab().toImage()
    lengths = [
        sum((pixel := image.pixelColor(x, y)).blue() - pixel.red() > 100 for x in range(800))
        for y in (view.height() // 4, view.height() * 3 // 4)
    ]
    assert lengths[0] / lengths[1] == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize(("screen", "scale"), [((1024, 768), 1), ((1920, 1080), 1.25), ((3840, 2160), 2.5)])
def test_everything_grows_with_the_screen(screen, scale):
    assert Theme.fitting(QSize(*screen), "light", 1).scale == scale
