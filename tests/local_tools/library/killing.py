"""Killing real imports at random moments, and checking what answers afterwards."""

import random
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

import sqlalchemy as sql

from local_tools.library import importer, keeper
from local_tools.library.library import Library
from local_tools.tables.catalogue import FILE_COLUMN
from models.loader import Models


def write_log(folder, number, rows, edition):
    """One file of a long log. Every row's quantity tells which edition of the file it is from."""
    day = date(2020, 1, 1) + timedelta(days=number)
    records = "".join(f"{day},Kiln {row % 3},L{number}-{row},{edition}\n" for row in range(rows))
    (folder / f"firing log {day}.csv").write_text(f"Date,Kiln,Lot,Quantity\n{records}", encoding="utf-8")


def answering(library):
    """For each file that answers, the set of its (edition, rows)."""
    found = {}
    for table in library.tables.catalogue().tables:
        file = sql.column(FILE_COLUMN)
        quantity = sql.column(next(column.key for column in table.columns if column.name == "Quantity"))
        statement = sql.select(file, quantity, sql.func.count()).select_from(sql.table(table.key))
        for file_id, edition, count in library.tables.run(table, statement.group_by(file, quantity)):
            found.setdefault(file_id, set()).add((edition, count))
    return found


def import_for(home, seconds):
    """Import in another process, and kill it after `seconds`. Gives how long it ran, and whether it was cut short."""
    command = [sys.executable, "-m", __name__, str(home)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline()
        began = time.monotonic()
        try:
            assert child.wait(seconds) == 0
        except subprocess.TimeoutExpired:
            child.kill()
            return seconds, True
    return time.monotonic() - began, False


def kill_imports(folder, kills, files, rows):
    """Gives the numbers of kills that left a partial file answering, and that the next start did not make good."""
    home, plant, chance = folder / "home", folder / "plant", random.Random(3)
    plant.mkdir()
    with Library(home, Models()) as library:
        library.add([plant])
    edition, longest, partial, unfinished = 0, None, 0, 0
    while kills:
        edition += 1
        for number in range(files):
            write_log(plant, number, rows, edition)
        ran, killed = import_for(home, longest and chance.uniform(0, longest))
        longest = longest if killed else ran
        with Library(home, Models()) as library:
            held = list(answering(library).values())
            partial += len(held) != files or any(f not in ({(edition, rows)}, {(edition - 1, rows)}) for f in held)
            library.catch_up()
            unfinished += list(answering(library).values()) != [{(edition, rows)}] * files
        kills -= killed
    return partial, unfinished


if __name__ == "__main__":
    importer.BATCH_SECONDS = importer.READING_PER_SETTLING = keeper.BRIEF_QUIET_SECONDS = 0  # a commit for each file
    with Library(Path(sys.argv[1]), Models()) as library:
        begun = []
        library.catch_up(lambda step: step.stage == "storing" and not begun and begun.append(print(flush=True)))
