"""Whether the suites' files read back as the clean tables that their make.py saved. Needs pandas.

python -m tests.bench.sheets_suites --shared DIR
"""

import argparse
import runpy
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

import sqlalchemy

from local_tools.library.library import Library
from local_tools.tables.store import TableStore
from tests.bench.support import report


def comparable(value):
    if value is None or value != value:
        return None
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    return value if isinstance(value, str) else round(float(value), 6)


def rows_of(store, table):
    columns = [sqlalchemy.column(column.key) for column in table.columns]
    rows = store.run(table, sqlalchemy.select(*columns).select_from(sqlalchemy.table(table.key)))
    return [tuple(map(comparable, row)) for row in rows]


def unmatched(table, rows, frame):
    """The table's columns that the clean frame has no equal of, or None if it is not the same table."""
    if len(frame) > len(rows):  # a wide sheet leaves its zeros blank
        frame = frame[(frame.select_dtypes("number") != 0).all(axis=1)]
    clean = {name: list(map(comparable, frame[name])) for name in frame}
    pairs = {}
    for at, values in enumerate(zip(*rows, strict=True)):
        times = Counter(values)
        if name := next((name for name in clean if Counter(clean[name]) == times), None):
            pairs[at] = name
    ours = Counter(tuple(row[at] for at in pairs) for row in rows)
    if len(pairs) < 2 or ours != Counter(zip(*(clean[name] for name in pairs.values()), strict=True)):
        return None
    return [column.name for at, column in enumerate(table.columns) if at not in pairs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    for script in sorted(parser.parse_args().shared.glob("acceptance/*/make.py")):
        if "def make_data(" not in script.read_text(encoding="utf-8"):
            continue
        frames = runpy.run_path(str(script))["make_data"]().values()
        with (
            tempfile.TemporaryDirectory() as home,
            Library(Path(home), None, shelves=lambda library: [TableStore(library)]) as library,
        ):
            library.add([script.with_name("files")])
            equal = 0
            for table in library.tables.catalogue().tables:
                rows = rows_of(library.tables, table)
                found = [extra for frame in frames if (extra := unmatched(table, rows, frame)) is not None]
                equal += bool(found)
                if extra := min(found, key=len, default=None):
                    report(f"{script.parent.name}, {table.name}, columns with no clean equal", ", ".join(extra))
            report(f"{script.parent.name}, tables equal row for row", f"{equal} of {len(frames)}")


if __name__ == "__main__":
    main()
