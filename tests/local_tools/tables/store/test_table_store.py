import threading

import pytest
import sqlalchemy

from local_tools.tables.catalogue import Catalogue, Join, Table
from local_tools.tables.store import QueryStopped, profiling, settling
from local_tools.tables.store.corrections import Correction, CorrectionError

LOG = "Date|Line|Output\n2026-06-01|A|10\n2026-06-02|A|20\n2026-06-03|A|30\n2026-06-04|A|40"
STAFF = "Name|Hours|Salary|Contact\nAna|40|31000|13812345678\nBo|35|29000|13987654321"


def total(plant, key="output"):
    return sum(value for (value,) in plant.rows(keys=[key]))


def joins(plant):
    return {
        (plant.store.catalogue().table(j.table).name, j.column, j.master_column) for j in plant.store.catalogue().joins
    }


def test_an_edit_replaces_and_a_removal_leaves_nothing(plant):
    plant.add("log.csv", LOG)
    plant.add("log.csv", LOG.replace("|40", "|45"))
    assert total(plant) == 105
    plant.remove("log.csv")
    db = plant.library.content.db
    assert plant.tables == ()
    assert not [name for name in db.table_names() if name.startswith("t_")]
    assert db.table("sheet_chunks").count == db.table("sheet_tables").count == 0


def test_the_catalogue_lasts_until_a_change_and_over_a_restart(plant):
    plant.add("log.csv", LOG)
    before = plant.store.catalogue()
    plant.library.settle()
    assert plant.store.catalogue() is before
    plant.library.close()
    plant.open()
    assert plant.tables == before.tables
    plant.add("other.csv", STAFF)
    assert plant.store.catalogue().tables != before.tables


def test_removing_the_original_lets_its_copy_count(plant):
    plant.add("log.csv", LOG)
    plant.add("log - Copy.csv", LOG)
    assert (total(plant), [file.name for file in plant.table.files]) == (100, ["log.csv"])
    assert plant.store.describe()[0].repeated_rows == 4
    plant.remove("log.csv")
    assert total(plant) == 100


@pytest.mark.parametrize("other", ["log final.csv", "from Tom.csv"])
@pytest.mark.parametrize("edit", [("|20", "|25"), ("02|A|20", "02|B|25")])
def test_files_that_disagree_are_a_conflict_until_one_is_picked(plant, other, edit):
    plant.add("log.csv", LOG)
    plant.add(other, LOG.replace(*edit))
    (conflict,) = plant.table.conflicts
    assert (set(conflict.files), conflict.first_day, conflict.last_day) == ({"log.csv", other}, *["2026-06-02"] * 2)
    assert "2026-06-02, A, 20" in conflict.example
    assert total(plant) == 80
    plant.store.correct(Correction(table=plant.table.key, prefer=other))
    assert (total(plant), plant.table.conflicts) == (105, ())
    plant.add("log.csv", LOG + "\n2026-06-05|A|1")
    assert total(plant) == 106
    plant.store.correct(Correction(table=plant.table.key, prefer="log.csv"))
    assert total(plant) == 101


def test_every_figure_differing_is_a_conflict_too(plant):
    plant.add("log.csv", LOG)
    plant.add("log v2.csv", LOG.replace("0\n", "1\n") + "9")
    assert plant.table.rows == 0
    assert plant.table.conflicts[0].last_day == "2026-06-04"


def test_three_versions_of_a_list(plant):
    stock = "Part|On hand\nFilm|4\nTape|9\nGlue|2"
    for name, drawing in {"a": stock, "a (1)": stock, "a (2)": stock.replace("9", "7")}.items():
        plant.add(f"{name}.csv", drawing)
    assert total(plant, "on_hand") == 6
    plant.store.correct(Correction(table=plant.table.key, prefer="a (2).csv"))
    assert total(plant, "on_hand") == 13
    plant.store.correct(Correction(table=plant.table.key, prefer="a (1).csv"))
    assert (total(plant, "on_hand"), plant.table.conflicts) == (15, ())


def test_an_unsettled_order_of_day_and_month_is_asked_about(plant):
    plant.add("log.csv", "Date|Output\n03/04/2026|1\n05/04/2026|2")
    assert plant.table.column("date").doubt == "03/04/2026"
    plant.store.correct(Correction(table="log", column="Date", day_first=False))
    assert plant.table.column("date").doubt is None
    assert plant.rows(keys=["date"]) == [("2026-03-04",), ("2026-05-04",)]


def test_a_title_s_date_is_in_doubt_until_another_settles_it(plant):
    plant.add("a.csv", "Daily output 03/04/2026\nLine|Output\nA|1")
    assert plant.table.column("date").doubt == "03/04/2026"
    plant.add("b.csv", "Daily output 03/14/2026\nLine|Output\nA|2")
    assert plant.table.column("date").doubt is None
    assert plant.rows(keys=["date", "output"]) == [("2026-03-04", 1), ("2026-03-14", 2)]


def test_private_columns_are_listed_but_empty_until_released(plant):
    plant.add("staff.xlsx", STAFF)
    assert [column.name for column in plant.table.columns if column.withheld] == ["Salary", "Contact"]
    assert plant.rows()[0] == ("Ana", 40, None, None)
    assert "31000" not in repr(plant.store.describe()) + repr(plant.remarks)
    plant.store.correct(Correction(table="staff", column="Salary", released=True))
    plant.add("staff.xlsx", STAFF)
    assert plant.rows()[0] == ("Ana", 40, 31000, None)


def test_a_hidden_sheet_answers_once_released(plant):
    plant.add("log.xlsx", {"June": LOG, "May": LOG.replace("-06-", "-05-")}, hidden=["May"])
    assert total(plant) == 100
    (hidden,) = [one for one in plant.store.describe() if one.state == "hidden"]
    assert plant.rows(hidden.table) == []
    assert [one.state for one in plant.store.describe(supervisor=False)] == ["answering"]
    plant.store.correct(Correction(table=hidden.table.key, released=True))
    assert total(plant) == 200
    plant.store.correct(Correction(table=plant.table.key, released=False))
    assert total(plant) == 100


def test_restricted_rows_are_in_no_table_of_the_workers(plant):
    plant.add("log.csv", LOG)
    plant.add("trial.csv", "Date|Line|Output\n2026-07-01|Secret|5", restricted=True)
    plant.add("costs.csv", "Part|Margin\nLid|3", restricted=True)
    assert total(plant) == 100
    assert not {"Secret", "trial", "costs"} & set(repr(plant.tables).replace("'", " ").replace(".", " ").split())
    assert sorted(table.rows for table in plant.store.catalogue(supervisor=True).tables) == [1, 5]


def test_corrections_survive_an_added_column_and_a_restart(plant):
    drawing = "Date|Cell|Gauge|Share\n2026-06-01|North|12|40\n2026-06-02|North|70|60"
    plant.add("log.csv", drawing)
    plant.store.correct(Correction(table="log", column="gauge", role="label", aliases=("wire size",)))
    plant.store.correct(Correction(table="log.csv", column="share", unit="t", additive=True))
    plant.store.correct(Correction(table="log", aliases=("drawing bench",)))
    plant.add("log.csv", drawing.replace("Share", "Share|Remarks"))
    plant.library.close()
    plant.open()
    assert plant.drawn()[0] == "@Date|Cell|Gauge|+Share [t]|Remarks"
    assert (plant.table.column("gauge").aliases, plant.table.column("gauge").values) == (("wire size",), (12, 70))
    assert plant.table.titles[0] == "drawing bench"


def test_an_ignored_table_answers_nothing_until_it_is_restored(plant):
    plant.add("log.csv", LOG)
    plant.store.correct(Correction(table="log", ignored=True))
    assert (plant.tables, plant.store.describe()[0].state) == ((), "ignored")
    plant.store.correct(Correction(table="log", ignored=False))
    assert total(plant) == 100


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"table": "nope", "ignored": True}, "There is no table “nope”"),
        ({"table": "log", "column": "nope", "unit": "t"}, "has no column “nope”"),
        ({"table": "log", "unit": "t"}, "Say which column"),
        ({"table": "log", "prefer": "x.csv"}, "not one of the files"),
        ({"table": "log"}, "changes nothing"),
    ],
)
def test_a_correction_that_cannot_apply_says_why(plant, fields, message):
    plant.add("log.csv", LOG)
    with pytest.raises(CorrectionError, match=message):
        plant.store.correct(Correction(**fields))


def test_labels_are_spelt_one_way_across_files_and_so_join(plant):
    plant.add("assets.csv", "No|Asset|Team\n1|ｐｒｅｓｓ ａ|1\n2|Press B|2\n3|Saw|3")
    plant.add(
        "stops.csv",
        "No|Date|Machine|Shift|Minutes\n1|2026-06-01|Press A|1|5\n2|2026-06-01|Press A|2|6\n"
        "3|2026-06-02|SAW |1|7\n4|2026-06-02|Saw|1|7",
    )
    assert plant.tables[0].column("machine").values == ("Press A", "Press B", "Saw")
    assert joins(plant) == {("stops", "machine", "machine")}


def test_a_master_too_long_to_list_still_joins(plant):
    plant.add("parts.csv", [["Part no", "Price"], *([f"P{n}", 2] for n in range(4000))])
    plant.add("issues.csv", "Date|Part|Qty\n2026-06-01|P7|1\n2026-06-01|P7|2\n2026-06-02|P3999|2")
    assert joins(plant) == {("issues", "part", "part_no")}


def test_ratios_stocks_and_units_by_row(plant):
    plant.add("q.csv", "Lot|In|Good|Yield\nA|200|190|95.0%\nB|300|299|99.7%\nC|70|61|87.1%")
    plant.add("s.csv", "Item|Unit|On hand|Cost\nOil|L|40|9\nRag|kg|3|2")
    quality, stock = plant.tables
    assert quality.column("yield").ratio_of == ("good", "in")
    assert (stock.column("on_hand").level, stock.column("on_hand").unit_column) == (True, "unit")
    assert stock.column("cost").unit_column is None


def test_headers_and_values_stay_text(plant):
    plant.add("x.csv", [['a"; drop table files; --', "_file", "rowid"], ["'); --", 1, 2], ["%s :x", 3, 4]])
    key = plant.table.columns[0].key
    query = sqlalchemy.select(sqlalchemy.column("file")).select_from(sqlalchemy.table(plant.table.key))
    assert plant.store.run(plant.table, query.where(sqlalchemy.column(key).in_(["%s :x"]))) == [(3,)]


def test_a_query_can_be_stopped_and_cannot_write(plant):
    plant.add("log.csv", LOG)
    stop = threading.Event()
    stop.set()
    endless = sqlalchemy.text("WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT max(x) FROM n")
    with pytest.raises(QueryStopped):
        plant.store.run(plant.table, endless, stop=stop)
    with pytest.raises(Exception, match="readonly"):
        plant.store.run(plant.table, sqlalchemy.table(plant.table.key).delete())
    plant.add("log.csv", LOG)
    assert total(plant) == 100


def test_a_server_s_tables_join_the_catalogue(plant):
    remote = Table("orders", "Orders", (), (), (), 1, server="erp")

    class Erp:
        def catalogue(self, *, supervisor):
            return Catalogue((remote,), (Join("orders", "a", "orders", "b"),)) if supervisor else Catalogue()

        def run(self, table, statement, *, stop):
            return [(table.key,)]

    plant.store.servers["erp"] = Erp()
    plant.store.refresh()
    assert (plant.tables, plant.store.catalogue(supervisor=True).tables) == ((), (remote,))
    assert plant.store.run(remote, None) == [("orders",)]


def test_batch_numbers_past_the_limit_are_kept_whole_and_lines_are_still_spelt_alike(plant, monkeypatch):
    monkeypatch.setattr(settling, "MOST_SPELLINGS", 25)
    monkeypatch.setattr(profiling, "MOST_COUNTED", 25)
    for month, line in enumerate(("Line 1", "Line 1", "Line 1", "LINE 1"), 1):
        days = (f"2026-0{month}-{day:02}|{line}|B{month}-{day}|{day}" for day in range(1, 21))
        plant.add(f"{month}.csv", "\n".join(["Date|Line|Batch|Output", *days]))
    columns = {column.key: column for column in plant.table.columns}
    assert (columns["batch"].distinct, columns["line"].values) == (80, ("Line 1",))
    assert ("B4-20",) in plant.rows(keys=["batch"])
    assert [index.columns for index in plant.library.content.db.table(plant.table.key).indexes] == [["batch"]]
