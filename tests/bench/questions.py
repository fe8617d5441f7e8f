"""How long a table question takes, from its words to its sentence: on the suites, a million rows and 200 tables."""

import argparse
import csv
import json
import random
import tempfile
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path

from local_tools.answer import Status
from local_tools.context import ToolContext
from local_tools.language.normalise import language_of
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.library.library import Library
from local_tools.tables import dispatch
from local_tools.tables.store import TableStore
from local_tools.tables.tools import ask_tables
from tests.bench.support import LINES, percentile, report, timed

SUITES = ("plant-en", "plant-zh", "public-data")
SHEETS = (".xlsx", ".xls", ".xlsm", ".ods", ".csv", ".tsv")
TODAY = "2026-07-15"
LAST_DAY = date(2026, 7, 14)
AREAS = "boiler chiller kiln dryer mixer crusher furnace conveyor compressor pump"
AREAS += " reactor loom lathe extruder filler palletiser centrifuge turbine crane oven"
MEASURES = "temperature pressure vibration humidity torque voltage viscosity density noise thickness"
OF_MANY_ROWS = (
    "total output for {line} in June",
    "output by line last month",
    "scrap rate on {line} last week",
    "which line had the most scrap in May",
    "output of {line} by month this year",
    "{line} output in June against May",
    "how many days did {line} make more than 1000 in June",
    "total output",
)


def opened(home, paths):
    library = Library(home, None, shelves=lambda library: [TableStore(library)])
    library.add(paths)
    return library


def context(library, case):
    now = datetime.fromisoformat(case.get("today") or TODAY) + timedelta(hours=10)
    return ToolContext(library, None, PlantCalendar(), now, language_of(case["ask"]))


def measure(name, library, cases):
    """A case with earlier questions is timed with them, and counts as their mean."""
    report(f"{name} warming", timed(dispatch.warm, context(library, cases[0]))[1], "s")
    seconds, answered = [], 0
    for case in cases:
        before = tuple(case.get("before", ()))
        answer, took = timed(ask_tables, context(library, case), case["ask"], before)
        seconds.append(took / (1 + len(before)))
        answered += answer.status is Status.ANSWERED
        if "figure" in case:
            assert answer.table, (case, answer.text)
            assert abs(answer.table.rows[0][-1] - case["figure"]) < 1e-6, (case, answer.text)
    report(f"{name} answered", f"{answered} of {len(cases)}")
    report(f"{name} p50", percentile(seconds, 0.5), "s")
    report(f"{name} p95", percentile(seconds, 0.95), "s")


def write(path, header, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def many_rows(folder, count):
    chance, june = random.Random(1), Counter()
    rows = [
        (LAST_DAY - timedelta(days=730 * n // count), chance.choice(LINES), chance.randrange(50, 500), n % 10)
        for n in reversed(range(count))
    ]
    for day, line, output, _ in rows:
        june[line] += output * ((day.year, day.month) == (2026, 6))
    write(folder / "production.csv", ("Date", "Line", "Output", "Scrap"), rows)
    cases = [{"ask": question.format(line=line)} for line in LINES[:4] for question in OF_MANY_ROWS[1:]]
    return cases + [{"ask": OF_MANY_ROWS[0].format(line=line), "figure": june[line]} for line in LINES[:4]]


def many_tables(folder, count):
    chance, cases = random.Random(2), []
    for area, reading in [(area, reading) for area in AREAS.split() for reading in MEASURES.split()][:count]:
        rows = [(LAST_DAY - timedelta(days=n // 2), ("Day", "Night")[n % 2], chance.randrange(99)) for n in range(120)]
        write(folder / f"{area} {reading}.csv", ("Date", "Shift", f"{area} {reading}".title()), reversed(rows))
        highest = max(value for day, _, value in rows if day.month == 6)
        cases.append({"ask": f"highest {area} {reading} in June", "figure": highest})
        cases.append({"ask": f"average {area} {reading} by shift last week"})
        cases.append({"ask": f"{area} {reading} on the zorblat yesterday"})
    return chance.sample(cases, min(len(cases), 45))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="the folder that holds acceptance/")
    parser.add_argument("--scale", type=float, default=1, help="1 is a million rows, and 200 tables")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for suite in SUITES if options.shared else ():
            folder = options.shared / "acceptance" / suite
            cases = list(map(json.loads, (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()))
            sheets = [path for path in (folder / "files").rglob("*") if path.suffix in SHEETS]
            with opened(scratch / suite, sheets) as library:
                measure(suite, library, [case for case in cases if "file" not in case["expect"]])
        for noun, size, make in (("rows", 1_000_000, many_rows), ("tables", 200, many_tables)):
            count = max(2, round(size * options.scale))
            cases = make(scratch / noun, count)
            with opened(scratch / f"{noun} home", [scratch / noun]) as library:
                measure(f"{count} {noun}", library, cases)


if __name__ == "__main__":
    main()
