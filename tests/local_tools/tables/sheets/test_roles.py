"""What a column is, and whether it may be summed, by its header and by its neighbours."""

import random
from datetime import date, timedelta

import pytest

from tests.local_tools.tables.drawing import rows_of

ROWS = 60


def figures(low, high, digits=None, seed=1):
    draw = random.Random(seed)
    return [round(draw.uniform(low, high), digits) for _ in range(ROWS)]


def headers(plant, drawn, *columns, name="Book.xlsx"):
    """Of a daily log with these lines above its columns of figures."""
    days = [f"2026-{5 + at // 30:02}-{1 + at % 30:02}" for at in range(ROWS)]
    plant.add(name, rows_of(drawn) + [list(row) for row in zip(days, *columns, strict=True)])
    return plant.drawn()[0].split("|")[1:]


@pytest.mark.parametrize(
    ("header", "read"),
    [
        ("Down Min", "+Down [Min]"),
        ("Min Late", "+Min Late [Min]"),
        ("IDLE_MINS", "+IDLE [MINS]"),
        ("Min Hours", "~Min Hours [Hours]"),
        ("喷涂面积㎡", "+喷涂面积 [㎡]"),
        ("镀层μm", "~镀层 [μm]"),
        ("附着/(N/mm)", "~附着 [N/mm]"),
        ("酵母(万/mL)", "~酵母 [万/mL]"),
        ("Insulation (MΩ·km)", "~Insulation [MΩ·km]"),
        ("Batch (kg, net)", "+Batch (net) [kg]"),
        ("工价元/件", "~工价 [元/件]"),
        ("Freq (days)", "~Freq [days]"),
        ("Jars/Carton", "~Jars/Carton"),
        ("Coating (mils)", "~Coating [mils]"),
        ("AWG", "~AWG"),
        ("Shape Index", "~Shape Index"),
        ("抗压力N", "~抗压力 [N]"),
        ("单件重量(kg)", "~单件重量 [kg]"),
        ("订单件数", "+订单件数"),
        ("Porosity", "~Porosity"),
        ("发货功率(MW)", "+发货功率 [MW]"),
        ("装机功率(MW)", "~装机功率 [MW]"),
        ("厚度不良", "+厚度不良"),
        ("Film used (l/m)", "+Film used [l/m]"),
    ],
)
def test_a_header_alone(plant, header, read):
    assert headers(plant, f"Date|{header}", figures(5, 90)) == [read]


def test_money_under_a_word_for_things_is_no_code(plant):
    assert headers(plant, "Date|Parts $", [f"${n}.00" for n in figures(5, 900)]) == ["+Parts [$]"]


def test_numbered_places_are_labels_and_small_counts_are_not(plant):
    evenly = [at % 5 + 1 for at in range(ROWS)]
    read = headers(plant, "Date|Shed|Rejects|Qty", evenly, evenly, figures(500, 900))
    assert read == ["Shed", "+Rejects", "+Qty"]


def test_a_running_number_is_a_label(plant):
    assert headers(plant, "Date|锅次|产量", range(1, ROWS + 1), figures(5, 90)) == ["锅次", "+产量"]


def test_a_figure_beside_its_limit_is_a_measurement(plant):
    read = headers(plant, "Date|Qty|Cure Spec|Actual", figures(5, 90), [40] * ROWS, figures(30, 60))
    assert read == ["+Qty", "~Cure Spec", "~Actual"]


@pytest.mark.parametrize(
    ("third", "read"), [("Onset (min)", "~Onset [min]"), ("Run (min)", "+Run [min]"), ("Iced", "+Iced")]
)
def test_a_time_among_results_is_a_result_unless_it_names_work(plant, third, read):
    assert headers(plant, f"Date|pH|Temp|{third}", figures(6, 8, 1), figures(20, 30, 1), figures(5, 90))[2] == read


def test_parts_of_a_total_are_summed_whatever_they_are_called(plant):
    parts = [figures(0, 9, seed=seed) for seed in range(3)]
    read = headers(plant, "Date|Width|Gloss|Dents|Total rejects", *parts, map(sum, zip(*parts, strict=True)))
    assert read == ["+Width", "+Gloss", "+Dents", "+Total rejects"]


def test_kinds_of_reject_may_be_named_after_readings(plant):
    read = headers(plant, "Date|Rejects|<|<\n^|Thickness|Colour|Avg", figures(0, 9), figures(0, 7), figures(1, 5))
    assert read == ["+Thickness", "+Colour", "~Avg"]


def test_garment_sizes_are_not_units(plant):
    read = headers(plant, "Date|Cut (pcs)|<|<|<\n^|S|M|L|XL", *(figures(5, 90, seed=seed) for seed in range(4)))
    assert read == ["+S [pcs]", "+M [pcs]", "+L [pcs]", "+XL [pcs]"]


@pytest.mark.parametrize(("second", "read"), [("实际", ["+计划 [套]", "+实际 [套]"]), ("人数", ["+计划", "+人数"])])
def test_a_title_s_unit_holds_for_amounts_of_one_kind(plant, second, read):
    assert headers(plant, f"总装车间日报（单位：套）\n日期|计划|{second}", figures(50, 90), figures(5, 90)) == read


def test_a_day_off_among_figures_is_no_record(plant):
    plant.add("Output 2026.xlsx", "Line|1 Jun|2 Jun|3 Jun|4 Jun\nL1|50|Holiday|60|62\nL2|70|Holiday|80|85")
    assert (plant.table.rows, plant.table.columns[-1].unread) == (6, 0)


def test_a_control_character_is_no_part_of_a_label(plant):
    plant.add("Stops.csv", b"Date,Line,Minutes\n2026-06-01,Line 1\x00,5\n2026-06-02,Line 1,7\n")
    assert plant.table.columns[1].values == ("Line 1",)


@pytest.mark.parametrize(("units", "by_row"), [(("kg", "drum"), True), (("Kiln A", "Kiln B"), False), ("AB", False)])
def test_a_column_headed_unit_may_name_machines(plant, units, by_row):
    plant.add("Book.xlsx", "Date|Unit|Qty\n2026-06-01|{}|5\n2026-06-02|{}|7".format(*units))
    assert bool(plant.table.columns[2].unit_column) is by_row


def test_nil_is_nought_among_amounts_only(plant):
    plant.add("Book.xlsx", "Date|Downtime (min)|Temp\n2026-06-01|5|20\n2026-06-02|Nil|None\n2026-06-03|7|22")
    assert plant.rows()[1][1:] == (0, None)


def test_tickets_are_numbered_and_what_is_under_a_plural_is_counted(plant):
    drawn = "Date|Slip|Repairs|<\n^|^|No.|Hours"
    read = headers(plant, drawn, range(52001, 52001 + ROWS), figures(2, 40), figures(2, 9))
    assert read[:2] == ["Slip", "+No."]


@pytest.mark.parametrize(("amounts", "dated"), [("结存件数|库位", False), ("入库数|结存件数", True)])
def test_a_stock_take_is_not_dated_by_when_its_lots_were_made(plant, amounts, dated):
    plant.add("Book.xlsx", f"批号|生产日期|{amounts}\nL1|2026-06-01|50|1\nL2|2026-06-09|70|2")
    assert bool(plant.table.date) is dated


@pytest.mark.parametrize(("step", "dated"), [(1, True), (90, False)])
def test_a_register_with_entries_on_most_days_is_a_log(plant, step, dated):
    days = (date(2010, 1, 1) + timedelta(at * step) for at in range(ROWS))
    rows = [[f"A{at}", str(day), 50 + at % 7] for at, day in enumerate(days)]
    plant.add("台账.xlsx", [["编号", "进厂日期", "净重(吨)"], *rows])
    assert bool(plant.table.date) is dated


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        ("Stoppage register for the month of June 2026", "Stoppage register"),
        ("Form Q-12 Rev B Controlled copy", "Stops"),
        ("Hillside Makers - stops on the floor", "stops on the floor"),
    ],
)
def test_a_name_leaves_out_what_is_no_subject(plant, titles, name):
    plant.add("Stops.xlsx", f"{titles}\nDate|Line|Minutes\n2026-06-01|L1|5\n2026-06-02|L2|7")
    assert plant.table.name == name


@pytest.mark.parametrize(("total", "doubted"), [(210, False), (250, True)])
def test_a_last_total_may_cover_every_printed_page(plant, total, doubted):
    pages = [["Date|Coil|Weight (t)", *(f"2026-06-0{n}|C{n}|{n}0" for n in days)] for days in ((1, 2, 3), (4, 5, 6))]
    plant.add("Coils.xlsx", "\n".join([*pages[0], *pages[1], f"Total||{total}"]))
    assert bool(plant.said("doubt")) is doubted
