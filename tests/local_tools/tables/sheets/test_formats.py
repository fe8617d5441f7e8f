from datetime import date, datetime

import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from local_tools.library.shelf import StoredFile, Unreadable
from local_tools.tables.sheets.reader import tables_in, write_tables
from tests.local_tools.tables.drawing import save

CHINESE = "日期|机台|停机原因|时长(分钟)\n2026-06-01|1号机|换模|30\n2026-06-02|2号机|等待物料|45"
READ = ["@日期|机台|停机原因|+时长 [分钟]", "2026-06-01|1号机|换模|30", "2026-06-02|2号机|等待物料|45"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_text_in_any_encoding_and_separator(plant, encoding, separator):
    plant.add("log.csv", CHINESE, encoding=encoding, separator=separator)
    assert plant.drawn() == READ


def test_european_numbers_and_letters(plant):
    text = "sep=;\r\nDate;Atelier;Temp (°C);Poids (kg)\r\n"
    text += "05.01.2026;Décolletage;40,9;1.261\r\n06.01.2026;Fräsen;41;980,5\r\n"
    plant.add("mesures.csv", text.encode("cp1252"))
    assert plant.drawn()[1:] == ["2026-01-05|Décolletage|40.9|1261", "2026-01-06|Fräsen|41|980.5"]


def test_a_mark_that_nothing_explains_is_reported(plant):
    plant.add("w.csv", b"Item;Weight\nA;1.250\nB;2.500\n")
    assert "“1.250” in “Weight” could have a decimal mark or a thousands mark" in plant.said("doubt")


def test_an_xls_with_merges_and_1904_dates(plant):
    book = xlwt.Workbook()
    book.dates_1904 = True
    sheet = book.add_sheet("Log")
    for at, name in enumerate(["Date", "Press", "Strokes"]):
        sheet.write(1, at + 1, name)
    sheet.write_merge(2, 3, 1, 1, date(2026, 6, 1), xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    for row, cells in enumerate([("P1", 5), ("P2", 6)], 2):
        sheet.write(row, 2, cells[0])
        sheet.write(row, 3, cells[1])
    (plant.folder / "files").mkdir()
    book.save(plant.folder / "files" / "old.xls")
    plant.add("old.xls")
    assert plant.rows(keys=["date", "press", "strokes", "_sheet", "_row"]) == [
        ("2026-06-01", "P1", 5, "Log", 3),
        ("2026-06-01", "P2", 6, "Log", 4),
    ]


def workbook(plant, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    (plant.folder / "files").mkdir(exist_ok=True)
    return book, plant.folder / "files" / "book.xlsx"


def test_errors_are_blank_and_filtered_rows_count(plant):
    book, path = workbook(
        plant, [["Date", "Qty"], *([datetime(2026, 6, day), qty] for day, qty in [(1, 4), (2, "#DIV/0!"), (3, 6)])]
    )
    book.epoch = CALENDAR_MAC_1904
    book.active.row_dimensions[4].hidden = True
    book.save(path)
    plant.add(path.name)
    assert plant.drawn() == ["@Date|+Qty", "2026-06-01|4", "2026-06-03|6"]


@pytest.mark.parametrize(("style", "fraction"), [("0.0%", 0.4), ("0.0", 0.004)])
def test_a_cell_s_format_tells_a_fraction_from_percentage_points(plant, style, fraction):
    book, path = workbook(plant, [["Lot", "Moisture %"], ["A", 0.4], ["B", 0.5]])
    book.active["B2"].number_format = book.active["B3"].number_format = style
    book.save(path)
    plant.add(path.name)
    assert plant.rows()[0] == ("A", fraction)


def test_a_stray_cell_in_the_far_corner(plant):
    book, path = workbook(plant, [["Date", "Part", "Qty"], [date(2026, 6, 1), "Lid", 4], [None, "Cap", 5]])
    book.active.merge_cells("A2:A3")
    book.active["XFD1048576"] = "x"
    book.save(path)
    plant.add(path.name)
    assert plant.drawn() == ["@Date|Part|+Qty", "2026-06-01|Lid|4", "2026-06-01|Cap|5"]


def test_an_ods_merge_covers_only_its_own_cells(plant):
    table = Table(name="Stock")
    for cells in (["Item", "Rack", "Owner"], ["Film", "R1", "Ana"], ["Tape", "", "^"], ["Glue", "R2", ""]):
        row = TableRow()
        for text in cells:
            spans = {"numberrowsspanned": 2} if text == "Ana" else {}
            cell = CoveredTableCell() if text == "^" else TableCell(valuetype="string", **spans)
            if text.strip("^"):
                cell.addElement(P(text=text))
            row.addElement(cell)
        table.addElement(row)
    document = OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(table)
    (plant.folder / "files").mkdir()
    document.save(plant.folder / "files" / "stock.ods")
    plant.add("stock.ods")
    assert plant.drawn()[1:] == ["Film|R1|Ana", "Tape||Ana", "Glue|R2|"]


def test_html_that_calls_itself_xls(plant):
    page = """<html><head><meta charset="gb2312"></head><body><h2>停机记录</h2><table>
    <tr><th>日期<th>机台<th>停机<br>原因<th>时长(分钟)
    <tr><td rowspan=2>2026-06-01<td>1号机<td>换模&nbsp;<td>30<tr><td>2号机<td><b>等待</b>物料<td>45
    <tr><td colspan=3>合计<td>75</table></body></html>"""
    plant.add("export.xls", page.encode("gbk"))
    assert plant.drawn() == [*READ[:2], "2026-06-01|2号机|等待物料|45"]
    assert plant.table.name == "停机记录"


def test_the_xml_workbook_of_2003(plant):
    text = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
    xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="Log"><Table>
    <Row><Cell><Data>Date</Data></Cell><Cell><Data>Note</Data></Cell><Cell><Data>Qty</Data></Cell></Row>
    <Row ss:Index="3"><Cell><Data>2026-06-01T00:00:00.000</Data></Cell><Cell ss:Index="3"><Data>7</Data></Cell></Row>
    </Table></Worksheet></Workbook>"""
    plant.add("export.xls", text.encode())
    assert plant.rows(keys=["date", "qty", "_row"]) == [("2026-06-01", 7, 3)]


def test_a_suffix_that_lies(plant):
    plant.add("really xlsx.xls", save(plant.folder / "a.xlsx", CHINESE).read_bytes())
    assert plant.drawn() == READ


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04 cut short", bytes(range(256)) * 9, b'a,b\n1,"never closed\n2,x\n3,y\n4,z\n']
)
def test_damage_is_named(plant, content):
    with pytest.raises(Unreadable) as caught:
        plant.add("bad.xlsx", content)
    assert caught.value.reason in ("damaged", "encoding")


def test_an_endless_cell_is_named(plant):
    with pytest.raises(Unreadable, match="a cell of more than 131,072 characters"):
        plant.add("long.csv", b"a,b\n1," + b"x" * 200_000)


def test_an_ods_with_a_cell_in_the_far_corner_is_too_large(plant):
    table, document = Table(name="Stock"), OpenDocumentSpreadsheet()
    for rows, columns in ((1, 1), (1_048_575, 16_383)):
        row, cell = TableRow(numberrowsrepeated=rows), TableCell(valuetype="string")
        cell.addElement(P(text="x"))
        row.addElement(TableCell(numbercolumnsrepeated=columns))
        row.addElement(cell)
        table.addElement(row)
    document.spreadsheet.addElement(table)
    document.save(plant.folder / "far.ods")
    with pytest.raises(Unreadable, match="too_large"):
        plant.add("far.ods", (plant.folder / "far.ods").read_bytes())


@pytest.mark.parametrize("content", [b"\n\n", b"<!-- nothing -->"])
def test_a_file_with_nothing_in_it_says_so(plant, content):
    plant.add("export.xls", content)
    assert plant.said("skipped") == "No table was found."


def test_too_many_columns_are_refused(plant):
    with pytest.raises(Unreadable, match="too_large"):
        plant.add("wide.csv", b"1," * 5000 + b"\n")


def test_what_was_read_and_skipped_is_told(plant):
    drawing = "Date|Qty|Note\n2026-06-01|4|\n2026-06-02|9|void\n2026-06-03|few|\n2026-06-04|5|\nTotal|18|"
    plant.add("log.xlsx", {"June": drawing, "Read me": "Fill in one row each day"})
    assert "Sheet “June”: 3 rows read from rows 2 to 5, with the columns Date, Qty, Note." in plant.said("read")
    assert "Rows marked void are left out (row 3)." in plant.said("skipped")
    assert "Sheet “Read me”: No table was found." in plant.said("skipped")
    assert "Row 6 gives 18 as the total of “Qty”, but the rows add up to 9." in plant.said("doubt")
    assert "such as “few” in row 4" in plant.said("doubt")
    assert plant.table.column("qty").unread == 1
    assert all(remark.text["zh"] != remark.text["en"] for remark in plant.remarks)


def test_a_table_from_a_document_s_page(plant, tmp_path):
    grid = [["Line", "Jan", "Feb"], ["Line 1", "1,200", "900"]]
    write_tables(tables_in(grid, ["Output 2026 (t)"], page=3), tmp_path)
    with plant.library.changing() as db:
        plant.store.store(db, StoredFile(1, tmp_path / "report.pdf", "", False), tmp_path)
    assert plant.drawn() == ["Line|@Month|+Output [t]", "Line 1|2026-01-01|1200", "Line 1|2026-02-01|900"]
    assert set(plant.rows(keys=["_sheet", "_row"])) == {("p. 3", 2)}
