import pytest

KINDS = {"Stoppage log": "Date|Minutes", "Scrap report": "Date|Scrap", "Water use": "Date|Litres"}


def add_logs(plant, opening):
    for at, (title, header) in enumerate(KINDS.items()):
        plant.add(f"{at}.xlsx", f"{opening} {title}\n{header}\n2026-06-01|5\n2026-06-02|7")


@pytest.mark.parametrize("firm", ["Quorvane Castings", "岚屿新材"])
def test_the_firm_is_no_table_s_subject(plant, firm):
    add_logs(plant, firm)
    assert {table.name for table in plant.tables} == set(KINDS)
    assert not any(firm[:2] in title for table in plant.tables for title in table.titles)


def test_a_shared_word_of_the_trade_stays(plant):
    add_logs(plant, "Maintenance")
    assert all(table.name.startswith("Maintenance") for table in plant.tables)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Spares count as at 30 June 2026", "Spares count"),
        ("备件结存表（截至2026年6月30日）", "备件结存表"),
        ("备件结存表（单位：件）", "备件结存表"),
        ("Spares count - one row per part", "Spares count"),
        ("Spares on site - run 30/06/2026", "Spares on site"),
        ("One line per part", "shelves"),
    ],
)
def test_a_name_is_free_of_notes(plant, title, name):
    plant.add("shelves.xlsx", f"{title}\nPart|Qty\nBelt|5\nSeal|7")
    assert plant.table.name == name


def test_a_schedule_and_a_log_join_only_the_register(plant):
    plant.add("Assets.xlsx", "Asset|Name\nP-1|Pump\nF-2|Fan\nM-3|Mixer")
    plant.add("Service.xlsx", "Asset|Next due\nP-1|2026-07-15\nF-2|2026-07-16\nM-3|2026-07-17")
    plant.add("Stops.xlsx", "Date|Asset|Minutes\n2026-06-01|P-1|5\n2026-06-02|P-1|7\n2026-06-02|F-2|9")
    catalogue = plant.store.catalogue()
    joined = {(catalogue.table(join.table).name, catalogue.table(join.master).name) for join in catalogue.joins}
    assert joined == {("Service", "Assets"), ("Stops", "Assets")}


def test_a_total_of_one_measure_is_checked_against_that_measure(plant):
    rows = "A|Gas|100|110\nA|Water|10|11\nB|Gas|200|210\nB|Water|20|21\nTotal|Water|30|32\nTotal|Gas|300|320"
    plant.add("Use 2026.xlsx", f"Area|Utility|Jan|Feb\n{rows}")
    assert not plant.said("doubt")
    plant.add("Use 2026.xlsx", f"Area|Utility|Jan|Feb\n{rows.replace('300', '390')}")
    assert "390" in plant.said("doubt")


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        ("Quorvane Eggs Ltd - Hilltop Site\nCandling Sheet", "Candling"),
        ("Report: Daily Grading\nPlant 02 - Hilltop", "Daily Grading"),
        ("CANDLING BENCH - SPRING FLOCK", "CANDLING BENCH"),
        ("Shell checks (hourly, limit 4 max)", "Shell checks"),
        ("岚屿电器 照蛋记录", "照蛋记录"),
        ("小袋包装 生产日报", "小袋包装 生产日报"),
        ("Cracks are counted in seconds. b/s = blood spot", "candling"),
    ],
)
def test_a_name_is_the_title_s_subject(plant, titles, name):
    plant.add("candling.xlsx", f"{titles}\nDate|Qty\n2026-06-01|5\n2026-06-02|7")
    assert plant.table.name == name
    assert not any(word in title for title in plant.table.titles for word in ("Eggs", "岚屿", "limit"))


@pytest.mark.parametrize(("sheet", "tables"), [("All Weather", 1), ("Total Care", 1), ("All Products", 2)])
def test_a_product_s_own_sheet_is_no_summary(plant, sheet, tables):
    def log(product, first):
        return f"Date|Product|Qty\n2026-06-01|{product}|{first}\n2026-06-02|{product}|7"

    plant.add("Output.xlsx", {"Gloss": log("Gloss", 5), sheet: log(sheet if tables == 1 else "Any", 9)})
    assert len(plant.tables) == tables
