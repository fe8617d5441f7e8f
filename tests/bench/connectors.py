"""A month's total from ten million rows in PostgreSQL, and finding a tool among 500 operations."""

import argparse
import itertools
import statistics
import tempfile
from pathlib import Path

import yaml

from desktop_app.assistant.assistant import Enquiry
from desktop_app.assistant.reach.finding import find
from desktop_app.protocol import events, requests
from models.loader import Models
from tests import servers
from tests.bench.support import report, timed
from tests.desktop_app.driving import Driver, configure

ROWS, DAYS, OPERATIONS = 10_000_000, 1826, 500
MONTHS = {"March 2023": "2023-03-01", "July 2024": "2024-07-01", "October 2025": "2025-10-01"}
AREAS = ("sales", "purchase", "service", "export", "rental", "sample", "repair", "transfer", "return", "trial")
THINGS = ("order", "invoice", "quote", "contract", "shipment", "complaint", "visit", "payment", "forecast", "contact")


def fill(server, rows):
    """Kept between runs. The rows are in date order, as a log's are."""
    if server.execute("SELECT 1 FROM pg_indexes WHERE indexname = 'by_date'"):
        return
    server.execute(
        "DROP TABLE IF EXISTS production",
        f"""CREATE TABLE production AS SELECT
            DATE '2021-01-01' + (n::bigint * {DAYS} / {rows})::int AS date, 'Line ' || 1 + n % 8 AS line,
            'B' || n AS batch, 50 + n % 449 AS output, n % 7 AS scrap FROM generate_series(0, {rows - 1}) n""",
        "VACUUM ANALYZE production",
        "CREATE INDEX by_date ON production (date)",
        "CHECKPOINT",
    )


def month_total(scratch, models, rows, cache):
    (folder := cache / f"linehand-bench-postgresql-{rows}").mkdir(exist_ok=True)
    with servers.PostgreSQL(folder) as server:
        fill(server, rows)
        with Driver(configure(scratch / "home"), models) as driver:
            reply, seconds = timed(driver.run, requests.Connect(kind="database", address=server.address("postgres")))
            assert isinstance(reply, events.ConnectionList), reply
            report(f"connecting {rows:,} rows, once", seconds, "s")
        driver, seconds = timed(Driver, scratch / "home", models)
        report("opening the home again", seconds, "s")
        with driver:
            ours, stock = [], []
            for month, start in MONTHS.items():
                answer, seconds = timed(driver.ask, f"total output in {month}", None, today="2026-01-05")
                within = f"date >= '{start}' AND date < DATE '{start}' + INTERVAL '1 month'"
                ((total,),), bare = timed(server.execute, f"SELECT sum(output) FROM production WHERE {within}")
                assert answer.table and answer.table.rows == ((total,),), answer.text
                ours.append(seconds)
                stock.append(bare)
    report("a month's total, the first question (limit 2 s)", ours[0], "s")
    report("a month's total, the slowest later one (limit 2 s)", max(ours[1:]), "s")
    report("the same sum as bare SQL", statistics.median(stock), "s")


def description(count):
    paths = {}
    filters = [{"name": name, "in": "query", "schema": {"type": "string"}} for name in ("customer", "status", "owner")]
    for area, thing in itertools.islice(itertools.product(AREAS, THINGS), count // 5):
        name, path = f"{area} {thing}", f"/{area}/{thing}s"
        fields = {field: {"type": "string", "description": f"The {field} of the {name}."} for field in THINGS}
        content = {"content": {"application/json": {"schema": {"type": "object", "properties": fields}}}}
        about = {"tags": [area], "responses": {"200": {"description": f"The {name}.", **content}}}
        paths[path] = {
            "get": {"summary": f"List {name}s", "parameters": filters, **about},
            "post": {"summary": f"Create a {name}", "requestBody": content, **about},
        }
        paths[f"{path}/{{id}}"] = {"parameters": [{"name": "id", "in": "path", "schema": {"type": "string"}}]}
        for method, verb in (("get", "Get"), ("put", "Change"), ("delete", "Delete")):
            paths[f"{path}/{{id}}"][method] = {"summary": f"{verb} a {name}", **about}
    return {"openapi": "3.0.3", "info": {"title": "CRM", "version": "1"}, "paths": paths}


class Unaliased(yaml.CSafeDumper):
    def ignore_aliases(self, data):
        return True


def finding(scratch, models):
    (file := scratch / "apis" / "crm.yaml").parent.mkdir()
    file.write_text(yaml.dump({"openapi": "3.0.3", "paths": {}}))
    with Driver(configure(scratch / "finding"), models) as driver:
        driver.run(requests.Connect(kind="descriptions", address=str(file.parent)))
        driver.run(requests.Connect(kind="service", name="crm", address="http://127.0.0.1:9"))  # never called
        file.write_text(yaml.dump(description(OPERATIONS), Dumper=Unaliased))
        assistant = driver.engine.assistant

        def found(question):
            connections = assistant.reach.connections
            connections.register(find(question, assistant.context(Enquiry()), connections.descriptions()).operations)
            return [name for name in assistant.toolbox.active() if name.startswith("crm")]

        assistant.toolbox.active()
        names, seconds = timed(found, "export invoices in the CRM")
        assert names == ["crm_get_export_invoices"], names
        size = f"{OPERATIONS} operations in {file.stat().st_size // 1000} kB of YAML"
        report(f"finding and registering among {size}, unread (limit 2 s)", seconds, "s")
        report("the next time", timed(found, "repair complaints in the CRM")[1], "s")
        report("stock yaml.safe_load of that file alone", timed(yaml.safe_load, file.read_text())[1], "s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of ten million rows")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()), help="where the database is kept")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        models = Models(Path(scratch, "no-models"))
        finding(Path(scratch), models)
        month_total(Path(scratch), models, round(ROWS * options.scale), options.cache)


if __name__ == "__main__":
    main()
