"""Which figures a table's columns give, and which they do not."""

import pytest

from local_tools.tables.linking.attribute import attribute_of
from local_tools.tables.linking.metrics import Metrics, share_of
from local_tools.tables.linking.names import name_of, with_broader
from local_tools.tables.query import plan as p

DAYS = ("2026-06-01", "2026-06-02")


def value_of(expression, row):
    match expression:
        case p.Field():
            return row[expression.column]
        case p.Constant():
            return expression.value
        case p.Arithmetic(left, sign, right):
            left, right = value_of(left, row), value_of(right, row)
            return {"+": left + right, "-": left - right, "*": left * right, "/": left / (right or 1)}[sign]
    return sum(value_of(cell, row) for cell in p.walk(expression, p.Field))


def offered(plant, title, header, cells, concepts):
    """On a log of two like rows, the value of each metric that has just that name, the likeliest first."""
    plant.add(f"{title}.xlsx", "\n".join([f"Date|{header}", *(f"{day}|{cells}" for day in DAYS)]))
    table = plant.table
    row = dict(zip((column.key for column in table.columns), plant.rows()[0], strict=True))
    columns = [attribute_of(table, column, joined=False) for column in table.columns]
    metrics = Metrics(columns, with_broader(name_of(title).atoms), lambda of: [value_of(c.row, row) for c in of])
    atoms = frozenset(concepts.split())
    named = [m for m in metrics.all() if any(atoms <= name.atoms and name.unsaid(atoms) < 0.1 for name in m.names)]
    return [value_of(metric.row, row) for metric in sorted(named, key=lambda metric: metric.cost)]


GRADED = "模组|<|<|<|芯片|<\n^|下线|A级|B级|报废|投入|碎片", "100|90|6|4|900|9"
TWO_UNITS = "Trays|<|Units|<\n^|Plan|Packed|Filled|Rejected", "100|90|1200|60"


@pytest.mark.parametrize(
    ("title", "header", "cells", "concepts", "values"),
    [
        ("生产台账", "投料量(kg)|成品量(kg)", "200|190", "recovery", [0.95]),
        ("生产台账", "投料量(kg)|成品量(kg)", "200|190", "good rate", []),
        ("生产台账", "投入数|产出数", "200|190", "good rate", [0.95]),
        ("来料检验", "来料数|抽样数|不良数", "900|50|5", "good rate", [0.9]),
        ("来料检验", "来料数|抽样数|不良数", "900|50|5", "output", []),
        ("Shift returns", *TWO_UNITS, "attainment", [0.9]),
        ("Shift returns", *TWO_UNITS, "output", [90, 1200]),
        ("Shift returns", *TWO_UNITS, "good rate", [0.95]),
        ("Production", "Produced|Scrap", "100|5", "good", [95]),
        ("生产日报", "产量|一等品|二等品|报废", "100|80|15|5", "good", []),
        ("Blowing", "Gobs|Rejects|Ware", "100|8|92", "good rate", [0.92]),
        ("产量日报", "产量(件)|芯片(片)|<\n^|^|投入|报废", "100|400|8", "scrap rate", [0.02]),
        ("Production", "Output (m)|Resin (kg)|<\n^|^|Used|Scrap", "900|200|10", "scrap rate", [0.05]),
        ("生产日报", "产量|不良数|出勤人数", "900|9|30", "attendance person quantity rate", []),
        ("考勤", "应到|实到", "40|38", "attendance rate", [0.95]),
        ("考勤", "应到|实到", "40|38", "output", []),
        ("日报", *GRADED, "first_grade rate", [0.9]),
        ("日报", *GRADED, "scrap rate", [0.04]),
        ("日报", "投入(kg)|<|残次(kg)\n^|面粉|白糖|^", "150|50|4", "defect rate", [0.02]),
        ("Rig book", "Valves|Leakers", "200|4", "leak rate", [0.02]),
        ("Rig book", "Valves|Flanges|Leakers", "200|180|4", "leak rate", []),
        ("看板", "装配产量|<\n^|目标|实际", "100|90", "output", [90]),
        ("Moulding changeovers", "Purge (kg)", "8", "output", []),
        ("Plating log", "Net Wt (kg)", "8", "output", [8]),
        ("Production", "Output (t)|Run time (min)", "90|180", "jph", [30]),
        ("Production", "Output (t)|Steam used (kg)", "90|180", "specific_usage", [2]),
        ("Despatch", "Qty (t)|Price (£/kg)", "2|3", "money", [6000]),
        ("Despatch", "Qty (pallets)|Price (£/kg)", "2|3", "money", []),
        ("Despatch", "Qty (pcs)|Unit weight (kg)", "20|3", "weight", [60]),
        ("Despatch", "Qty (cases)|Unit weight (kg)", "20|3", "weight", []),
        ("Stores", "On hand (t)|Price (£/kg)", "2|3", "stock money", [6000]),
        ("Stores", "On hand (pallets)|Price (£/kg)", "2|3", "stock money", []),
        ("Stores", "On hand (t)|Min (kg)", "2|2500", "restock", [0.5]),
    ],
)
def test_a_metric_is_offered_only_on_evidence(plant, title, header, cells, concepts, values):
    assert offered(plant, title, header, cells, concepts) == pytest.approx(values)


@pytest.mark.parametrize(
    ("header", "reading"),
    [
        ("Chip moisture %|Qty", True),
        ("Scrap %|Qty", False),
        ("Rejects|<\n^|%|Qty", False),
        ("Faults|<\n^|TSS %|Qty", True),
    ],
)
def test_a_percentage_is_a_reading_or_a_share_by_its_own_name(plant, header, reading):
    plant.add("Checks.xlsx", f"Date|{header}\n{DAYS[0]}|12.5|7\n{DAYS[1]}|14.5|9")
    assert attribute_of(plant.table, plant.table.columns[1], joined=False).is_percent_reading is reading


@pytest.mark.parametrize(("title", "named"), [("Diesel book", True), ("Diesel engine output", False)])
def test_a_title_names_the_one_figure_that_is_only_a_unit(plant, title, named):
    plant.add(f"{title}.xlsx", f"Date|Litres|Hours\n{DAYS[0]}|120|7\n{DAYS[1]}|140|9")
    _, litres, hours = (attribute_of(plant.table, column, joined=False) for column in plant.table.columns)
    assert (litres.is_a("diesel"), hours.is_a("diesel")) == (named, False)


@pytest.mark.parametrize(("least", "blanks", "blank_is_none"), [(3, 12, True), (0, 12, False), (3, 2, False)])
def test_many_blanks_are_no_loss_where_nought_is_never_written(plant, least, blanks, blank_is_none):
    rows = [[f"2026-06-{at + 1:02}", 100, None if at >= 28 - blanks else least + at] for at in range(28)]
    plant.add("Book.xlsx", [["Date", "Made", "Scrap"], *rows])
    _, made, scrap = (attribute_of(plant.table, column, joined=False) for column in plant.table.columns)
    assert (share_of(scrap, made, ()) != p.ratio_of_sums(scrap.row, made.row)) is blank_is_none
