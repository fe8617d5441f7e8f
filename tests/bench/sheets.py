"""How long big spreadsheets take to import, and in how much memory: python -m tests.bench.sheets"""

import argparse
import csv
import os
import random
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
from python_calamine import CalamineWorkbook
from sqlite_utils import Database

from local_tools.library.library import Library
from local_tools.tables.store import TableStore
from tests.bench.support import PeakMemory, report, timed

HEADER = ["Timestamp", "Serial", "Line", "Shift", "Product", "Output (pcs)", "Scrap (pcs)", "Weight (kg)"]


def records(count):
    chance, start = random.Random(1), datetime(2024, 1, 1)
    for n in range(count):
        labels = f"Line {n % 8 + 1}", ("Day", "Night")[n // 700 % 2], f"Part {chance.randrange(300)}"
        numbers = chance.randrange(2000), chance.randrange(20), round(chance.uniform(1, 900), 2)
        yield [start + timedelta(minutes=n), f"S{n:08}", *labels, *numbers]


def write_csv(path, count):
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        writer.writerows(records(count))


def write_workbook(path, count):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Log")
    sheet.append(HEADER)
    for record in records(count):
        sheet.append(record)
    book.save(path)


def write_far_corner(path, count):
    book = openpyxl.Workbook()
    for row in (HEADER, *records(count)):
        book.active.append(row)
    book.active["XFD1048576"] = "x"
    book.save(path)


def stock_import(path, database):
    """The rows as they come, untyped and unchecked, through sqlite-utils."""
    with Database(database) as db:
        if path.suffix == ".csv":
            with path.open(newline="") as file:
                db.table("log").insert_all(csv.DictReader(file))
        else:
            rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).iter_rows()
            header = next(rows)
            db.table("log").insert_all(dict(zip(header, row, strict=True)) for row in rows)


def measure(name, path, count, stock=True):
    with Library(path.with_suffix(".home"), None, shelves=lambda library: [TableStore(library)]) as library:
        with PeakMemory(os.getpid()) as peak:
            statuses, seconds = timed(library.add, [path])
        assert [table.rows for table in library.tables.catalogue().tables] == [count], statuses
    report(f"{name}, {count:,} rows", seconds, "s")
    report(f"{name}, peak memory of engine and worker", peak.megabytes, "MB")
    if stock:
        report(f"{name}, stock sqlite-utils insert", timed(stock_import, path, path.with_suffix(".db"))[1], "s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    scale = parser.parse_args().scale
    with tempfile.TemporaryDirectory() as folder:
        for name, file, write, count in (
            ("CSV", "big.csv", write_csv, round(1_000_000 * scale)),
            ("workbook", "book.xlsx", write_workbook, round(200_000 * scale)),
            ("workbook with a cell in its far corner", "corner.xlsx", write_far_corner, 100),
        ):
            write(Path(folder, file), count)
            measure(name, Path(folder, file), count, stock=write is not write_far_corner)


if __name__ == "__main__":
    main()
