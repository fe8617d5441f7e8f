"""Against a real PostgreSQL and a real MariaDB."""

import json
import sqlite3
import subprocess
import threading
import zipfile
from contextlib import closing

import pytest
import sqlalchemy as sa

from desktop_app.launch import serve_command
from desktop_app.protocol import events, requests
from desktop_app.sample import sample_questions
from local_tools.connectors.databases import database, measuring
from local_tools.connectors.databases.link import Link
from local_tools.connectors.errors import ConnectionProblem
from local_tools.library.library import Library
from tests import servers
from tests.conftest import SAMPLE_NOW
from tests.desktop_app.driving import configure
from tests.servers import PASSWORD, until

MES = (
    "CREATE TABLE machines (machine_id INTEGER PRIMARY KEY, machine_name VARCHAR(20), area VARCHAR(20))",
    "INSERT INTO machines VALUES (1, 'Rocket', 'Press shop'), (2, 'Comet', 'Press shop'), (3, 'Meteor', 'Foundry')",
    """CREATE TABLE t_production (
        id INTEGER PRIMARY KEY, prod_date DATE, line VARCHAR(20), machine_id INTEGER, order_no VARCHAR(10),
        output_qty INTEGER, scrap_qty INTEGER, oee_pct DECIMAL(5, 2), wage DECIMAL(8, 2), api_token VARCHAR(40),
        FOREIGN KEY (machine_id) REFERENCES machines (machine_id))""",
    """INSERT INTO t_production VALUES
        (1, '2026-06-01', 'Line 1', 1, '70011', 100, 5, 81.5, 210, 'tok-a'),
        (2, '2026-06-02', 'Line 1', 2, '70012', 120, 7, 84.5, 220, 'tok-b'),
        (3, '2026-06-09', 'LINE1 ', 3, 'R70013', 30, 0, 80, 230, 'tok-c'),
        (4, '2026-06-09', 'Line 2', 3, '70014', 40, 3, 70, 240, 'tok-d'),
        (5, '2026-06-30', 'Line 2', 1, '70015', 60, NULL, 72, 250, 'tok-e'),
        (6, '2026-05-31', 'Line 1', 1, '70016', 2000000000, 1, 90, 260, 'tok-f'),
        (7, '2026-05-30', 'Line 1', 1, '70017', 2000000000, 1, 90, 260, 'tok-g')""",
)
JUNE = "total output for line 1 in June 2026"


@pytest.fixture(scope="module")
def postgresql():
    with servers.PostgreSQL() as server:
        yield server


@pytest.fixture(scope="module")
def mariadb():
    with servers.MariaDB() as server:
        yield server


def with_mes(server):
    server.start().create("mes")
    server.execute(*MES, database="mes")
    return server


@pytest.fixture(params=["postgresql", "mariadb"])
def server(request):
    return with_mes(request.getfixturevalue(request.param))


@pytest.fixture
def mes(postgresql):
    return with_mes(postgresql)


@pytest.fixture(scope="module")
def sample_tables(sample_files, models, tmp_path_factory):
    with Library(tmp_path_factory.mktemp("sample-tables"), models) as library:
        library.add(sample_files.rglob("*.xlsx"))
        yield library


@pytest.fixture
def always_due(monkeypatch):
    """Every question has the server looked at, and waits for that however busy this machine is."""
    monkeypatch.setattr(database, "FRESH_SECONDS", 0)
    monkeypatch.setattr(database, "REST", 0)
    monkeypatch.setattr(database, "SLOW_REST_SECONDS", 0)
    monkeypatch.setattr(database, "REFUSAL_SECONDS", 60)
    monkeypatch.setattr("local_tools.connectors.connections.LOOK_SECONDS", 60)


def rows(answer):
    assert answer.status == "answered", answer.text
    return [list(row) for row in answer.table.rows]


def slow_view(server):
    """A view of the production log that takes as long as the table `delay` says."""
    server.execute(
        "CREATE TABLE delay (seconds INTEGER)",
        "INSERT INTO delay VALUES (0)",
        f"""CREATE VIEW production AS SELECT prod_date, line, output_qty FROM t_production
            WHERE CONCAT('', (SELECT {server.sleep}(seconds) FROM delay)) IN ('', '0')""",
        database="mes",
    )


def sleepers(server):
    return server.execute(server.sleepers)[0][0]


def test_the_sample_plant_answers_alike_from_its_files_and_from_a_server(server, sample_tables, station):
    server.create("plant")
    servers.copy_tables(sample_tables, server.engine("plant"))
    station.connect("database", server.address("plant"))
    asked = [question for question in sample_questions(SAMPLE_NOW.date()) if question.rows]
    assert len(asked) > 5
    assert [(one.ask, answer.text) for one in asked if not one.is_met_by(answer := station.ask(one.ask))] == []


def test_columns_are_understood_as_a_sheets_are(server, station):
    entry = station.connect("database", server.address("mes"))
    assert (entry.name, entry.offers) == ("mes", ("machines: 3 rows", "t_production: 7 rows"))
    total = station.ask(JUNE)
    assert rows(total) == [[250]]  # with the row of "LINE1 "
    assert total.sources[0].file == "mes: t_production"
    assert rows(station.ask("total output in May 2026")) == [[4e9]]
    assert rows(station.ask("average OEE for line 2 in June 2026")) == [[pytest.approx(0.71)]]
    assert rows(station.ask("total output of the press shop in June 2026")) == [[280]]
    assert rows(station.ask("total output of order 70012")) == [[120]]
    assert rows(station.ask("output by week in June 2026")) == [
        ["2026-06-01", 220],
        ["2026-06-08", 70],
        ["2026-06-29", 60],
    ]
    assert rows(station.ask("2026年6月 Line 2 产量")) == [[100]]
    listed = station.run(requests.GetRows(call=total.sources[0].rows))
    assert len(listed.answer.table.rows) == 3
    assert not {"wage", "api token"} & set(listed.answer.table.columns)
    assert "1,150" not in station.ask("total wage in June 2026").text
    assert station.files_holding("tok-a") == []


def test_it_cannot_write_though_its_account_can(server):
    link = Link("mes", server.address("mes").replace(f":{PASSWORD}", ""), PASSWORD)
    for _ in range(2):  # the second has a pooled connection
        with pytest.raises(ConnectionProblem, match=r"(?i)read.only"):
            link.do(lambda session: session.execute(sa.text("UPDATE t_production SET scrap_qty = 9")), 60, None)
    link.close()


def test_the_time_limit_and_stop_end_the_statement_on_the_server(server):
    link, stop = Link("mes", server.address("mes").replace(f":{PASSWORD}", ""), PASSWORD), threading.Event()

    def sleep(session):
        return session.execute(sa.text(f"SELECT {server.sleep}(300)"))

    with pytest.raises(ConnectionProblem, match="did not answer within"):
        link.do(sleep, 0.3, None)
    until(lambda: not sleepers(server))
    threading.Thread(target=lambda: until(lambda: sleepers(server)) and stop.set()).start()
    with pytest.raises(ConnectionProblem, match="was stopped"):
        link.do(sleep, 300, stop)
    until(lambda: not sleepers(server))
    assert link.do(lambda session: session.scalar(sa.select(1)), 60, None) == 1
    link.close()


def test_a_server_stopped_mid_request_is_named_and_local_files_go_on(server, station, always_due):
    slow_view(server)
    station.add_stores()
    station.connect("database", server.address("mes"), tables=("PRODUCTION",))
    server.execute("UPDATE delay SET seconds = 300", database="mes")
    asking = station.send(requests.Ask(ask=JUNE))
    until(lambda: sleepers(server) == 2)  # the question, and the look at what has changed
    server.stop()
    answer = station.reply(asking)
    assert (answer.status, answer.table) == ("error", None)
    assert "mes cannot be reached" in answer.text
    assert "连不上 mes" in station.ask("2026年6月 Line 1 产量").text
    assert "mes cannot be reached" in station.ask("who won the cup").text
    assert station.answers_locally()
    assert station.run(requests.GetExamples()).questions
    assert "cannot be reached" in station.run(requests.GetConnections()).connections[0].problem
    server.start().execute("UPDATE delay SET seconds = 0", database="mes")
    assert rows(station.ask(JUNE)) == [[250]]


def test_a_frozen_server_holds_up_no_local_question(mes, open_station, monkeypatch):
    monkeypatch.setattr(database, "FRESH_SECONDS", 0)
    monkeypatch.setattr(database, "CONNECT_SECONDS", 0)
    station = open_station()
    station.add_stores()
    station.connect("database", mes.address("mes"))
    frozen = mes.processes()
    try:
        for process in frozen:
            process.suspend()
        assert station.answers_locally()
        until(lambda: station.connections.problems(supervisor=False))
        assert "mes did not answer" in station.ask(JUNE).text
    finally:
        for process in frozen:
            process.resume()
    assert rows(until(lambda: (answer := station.ask(JUNE)).status == "answered" and answer)) == [[250]]


@pytest.mark.parametrize("large", [False, True])
def test_new_days_and_names_are_answered_at_once(mes, station, always_due, monkeypatch, large):
    if large:
        monkeypatch.setattr(measuring, "LARGE_ROWS", 5)
    station.connect("database", mes.address("mes"))
    assert station.ask("total output for line 9 in July 2026").status != "answered"
    new = "(8, '2026-07-14', 'Line 9', 1, '1', 11, 0, 80, 0, ''), (9, '2026-07-06', 'line 1', 1, '2', 22, 0, 80, 0, '')"
    mes.execute(f"INSERT INTO t_production VALUES {new}", database="mes")
    answer = station.ask("total output for line 9 in July 2026")
    assert rows(answer) == [[11]]
    assert "2026-06-30" not in answer.text
    assert rows(station.ask("total output for line 1 in July 2026")) == [[22]]


def test_rows_that_it_has_not_heard_of_fall_in_their_own_weeks(mes, station, monkeypatch):
    monkeypatch.setattr(database, "FRESH_SECONDS", 3600)
    station.connect("database", mes.address("mes"))
    mes.execute("INSERT INTO t_production VALUES (8, '2026-07-14', 'Line 2', 1, '1', 11, 0, 80, 0, '')", database="mes")
    assert rows(station.ask("output by week for line 2"))[-2:] == [["2026-06-29", 60], ["2026-07-13", 11]]


def test_starting_again_reads_only_a_large_tables_latest_days(mes, open_station, always_due, monkeypatch):
    for module in (measuring, database):
        monkeypatch.setattr(module, "LARGE_ROWS", 5)
    with open_station() as first:
        first.connect("database", mes.address("mes"), tables=("t_prod*",))
    sent = []

    def note(session, cursor, statement, *_):
        sent.append(statement)

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        again = open_station()
        assert again.engine.library.tables.catalogue().tables[0].rows == 7
        assert sent == []
        assert again.run(requests.GetConnections()).connections[0].problem is None
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)
    reads = [statement for statement in sent if "t_production" in statement]
    assert reads
    assert all(" >= " in statement or statement.startswith("SELECT min(") for statement in reads)


def test_a_table_whose_columns_change_is_surveyed_again(mes, station, always_due):
    station.connect("database", mes.address("mes"))
    mes.execute("ALTER TABLE t_production RENAME scrap_qty TO rework_qty", database="mes")
    until(lambda: station.ask(JUNE).status == "answered")
    assert rows(station.ask("total rework in June 2026")) == [[15]]


def test_postgresqls_own_types(mes, station, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Asia/Shanghai")
    mes.execute(
        "CREATE TYPE mood AS ENUM ('Day', 'Night')",
        "CREATE SCHEMA plant",
        """CREATE TABLE plant.stops (at TIMESTAMPTZ, shift mood, tjsj INTERVAL, repair_cost MONEY, vibration REAL,
            closed DATE, photo BYTEA, extra JSONB, "cause; --" CHAR(12))""",
        "COMMENT ON COLUMN plant.stops.tjsj IS '停机时长'",
        """INSERT INTO plant.stops VALUES
            ('2026-06-30 15:30+00', 'Night', '90 minutes', 10.5, 0.1, '9999-12-31', 'x', '{}', 'Jam'),
            ('2026-06-30 16:30+00', 'Night', '1 hour', 20, 0.2, '2026-07-02', 'x', '{}', 'Jam'),
            ('2026-06-10 01:00+00', 'Day', '5 minutes', 1, 0.1, NULL, 'x', '{}', '')""",
        database="mes",
    )
    station.connect("database", mes.address("mes"), tables=("plant.stops",))
    assert rows(station.ask("2026年6月停机时长")) == [[95]]
    assert rows(station.ask("total repair cost on night shift")) == [[30.5]]
    assert rows(station.ask("how many stops with vibration above 0.1")) == [[1]]
    assert rows(station.ask("total repair cost for jam")) == [[30.5]]
    (table,) = station.engine.library.tables.catalogue().tables
    assert [column.high for column in table.columns if column.name == "closed"] == ["2026-07-02"]


def test_a_supervisor_corrects_a_servers_column(mes, station):
    station.connect("database", mes.address("mes"))
    changes = {"unit": "kg", "aliases": ["bakeage"]}
    assert isinstance(
        station.run(requests.Correct(table="production", column="scrap qty", changes=changes)), events.Tables
    )
    station.run(requests.Correct(table="production", column="wage", changes={"released": True}))
    station.run(requests.Reconnect(name="mes"))
    assert station.ask("total bakeage in June 2026").figure == "15 kg"
    assert rows(station.ask("total wage in June 2026")) == [[1150]]
    refused = station.run(requests.Correct(table="production", column="line", changes={"role": "date"}))
    assert "cannot be read that way" in refused.text
    station.run(requests.Correct(table="production", changes={"ignored": True}))
    assert station.ask(JUNE).status != "answered"


def test_a_supervisors_database_stays_theirs(mes, station, tmp_path):
    station.connect("database", mes.address("mes"))
    station.run(requests.Archive(action="backup", path=str(tmp_path / "before.zip")))
    station.connect("database", mes.address("mes"), restricted=True)
    assert station.run(requests.Archive(action="backup", path=str(tmp_path / "after.zip"))).reason == "passphrase"
    station.run(requests.Archive(action="restore", path=str(tmp_path / "before.zip")))
    assert station.connect("database", mes.address("mes")).restricted
    station.run(requests.SetPin(new="4321"))
    station.run(requests.Lock())
    assert station.ask(JUNE).status != "answered"
    assert rows(station.ask(JUNE, pin="4321")) == [[250]]
    assert station.run(requests.Connect(kind="database", address=mes.address("mes"))).reason == "locked"


def test_the_password_is_in_secrets_json_alone(mes, open_station, tmp_path):
    station = open_station()
    assert "wrong-pw" not in station.refusal("database", mes.address("mes").replace(PASSWORD, "wrong-pw"))
    assert "no table or view like" in station.refusal("database", mes.address("mes"), tables=("orders",))
    assert station.run(requests.GetConnections()).connections == ()
    assert PASSWORD not in station.connect("database", mes.address("mes")).address
    station.ask(JUNE)
    station.run(requests.Archive(action="backup", path=str(tmp_path / "backup.zip")))
    assert station.files_holding(PASSWORD) == ["secrets.json"]
    assert station.files_holding("wrong-pw") == []
    assert not (tmp_path / "home" / "secrets.json").stat().st_mode & 0o077
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert not any(PASSWORD.encode() in backup.read(name) for name in backup.namelist())
    other = open_station(home="other")
    other.run(requests.Archive(action="restore", path=str(tmp_path / "backup.zip")))
    assert "cannot be reached" in until(lambda: other.run(requests.GetConnections()).connections[0].problem)
    other.connect("database", mes.address("mes"))
    assert rows(other.ask(JUNE)) == [[250]]
    station.run(requests.Disconnect(name="MES"))
    assert station.files_holding(PASSWORD) == []
    assert station.ask(JUNE).status == "not_found"


@pytest.mark.parametrize(
    "written", ["2026-06-{:02}", "2026/06/{:02}", "202606{:02}", "2026-06-{:02}T08:30:00", "2026-06-{:02} 08:30"]
)
def test_sqlite_with_dates_and_numbers_kept_as_text(station, tmp_path, written):
    with closing(sqlite3.connect(tmp_path / "线 #1.db")) as db, db:
        db.execute("CREATE TABLE production (date TEXT, line TEXT, output TEXT, scrap)")
        made = [
            (written.format(day), "Line 1", output, scrap) for day, output, scrap in ((1, "100", 4), (30, "150", 2.5))
        ]
        db.executemany("INSERT INTO production VALUES (?, ?, ?, ?)", [*made, ("", "Line 1", "", None)])
    before = (tmp_path / "线 #1.db").read_bytes()
    station.connect("database", f"sqlite:///{tmp_path / '线 #1.db'}")
    assert rows(station.ask(JUNE)) == [[250]]
    assert rows(station.ask("average output")) == [[125]]
    assert rows(station.ask("total scrap on 30 June 2026")) == [[2.5]]
    assert (tmp_path / "线 #1.db").read_bytes() == before


def test_text_with_one_unreadable_number_is_never_totalled(station, tmp_path):
    with closing(sqlite3.connect(tmp_path / "log.db")) as db, db:
        db.execute("CREATE TABLE production (date TEXT, line TEXT, output TEXT)")
        db.executemany("INSERT INTO production VALUES ('2026-06-01', 'Line 1', ?)", [["5"]] * 400 + [["1,200"]])
    station.connect("database", f"sqlite:///{tmp_path / 'log.db'}")
    answer = station.ask(JUNE)
    assert answer.status == "error"
    assert "holds “1,200”" in answer.text
    assert rows(station.ask("how many records in June 2026")) == [[401]]


def test_the_command_line_adds_a_database_by_a_relative_path(tmp_path):
    with closing(sqlite3.connect(tmp_path / "mes.db")) as db, db:
        db.executescript(";".join(MES))

    def run(*arguments):
        command = [*serve_command(configure(tmp_path / "home"))[:-1], *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    assert "t_production: 7 rows" in run("add", "sqlite:///mes.db", "--table", "t_*")
    assert json.loads(run("ask", JUNE, "--json"))["table"]["rows"] == [[250]]


@pytest.mark.parametrize("address", ["oracle://127.0.0.1/x", "postgresql:///x", "postgresql://127.0.0.1:x/y", "x"])
def test_an_unusable_address_is_refused(station, address):
    assert "cannot be used" in station.refusal("database", address)


@pytest.mark.parametrize("scheme", ["postgresql", "mariadb", "mssql"])
def test_each_driver_reports_a_server_that_hangs_up(station, scheme):
    with servers.hanging_up() as port:
        assert "mes cannot be reached" in station.refusal("database", f"{scheme}://clerk:pw@127.0.0.1:{port}/mes")
