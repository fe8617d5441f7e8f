"""What the benchmarks share: figures, memory, generated plants and a running `serve`."""

import math
import pickle
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

import psutil

from desktop_app.launch import serve_command
from tests.desktop_app.driving import Served

__all__ = ["PeakMemory", "Plant", "Served", "add", "percentile", "pss", "report", "stocked", "timed"]

LINES = tuple(f"Line {n}" for n in range(1, 9))
FIRST_DAY = date(2020, 1, 1)
WORKBOOKS, ROWS, PAGES = 50, 200_000, 2000  # the usual size, which is scale 1
PAGES_A_MANUAL = 100
PARTS = ("bearing", "belt", "valve", "filter", "coupling", "seal", "gearbox", "nozzle", "clamp", "sensor")


def report(figure, value, unit=""):
    print(f"{figure}: {f'{value:.4g}' if isinstance(value, float) else value} {unit}".rstrip(), flush=True)


def percentile(values, rank):
    """`rank` is a fraction: 0.95 for p95."""
    return sorted(values)[max(0, math.ceil(rank * len(values)) - 1)]


def timed(work, *arguments, **named):
    started = time.perf_counter()
    result = work(*arguments, **named)
    return result, time.perf_counter() - started


def pss(pid):
    """Megabytes, by process, of this one and its descendants. Windows has no PSS, so there it is USS."""
    sizes = {}
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                sizes[process.pid] = getattr(memory, "pss", memory.uss) / 1e6
    return sizes


class PeakMemory:
    """The greatest PSS of these processes and their descendants together, within a `with` block."""

    def __init__(self, *pids):
        self.megabytes, self._pids, self._done = 0.0, pids, threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def _watch(self):
        while True:
            self.megabytes = max(self.megabytes, sum(sum(pss(pid).values()) for pid in self._pids))
            if self._done.wait(0.25):
                return

    def __enter__(self):
        self._watcher.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._watcher.join()


def add(home, *paths):
    subprocess.run([*serve_command(home)[:-1], "add", *map(str, paths)], check=True, stdout=sys.stderr)


@contextmanager
def stocked(work, scale):
    """A plant, and a home that holds it. One that was left whole in the folder `work` is used again."""
    with tempfile.TemporaryDirectory() as scratch:
        work = work or Path(scratch)
        kept = work / "plant.pickle"
        if kept.exists():
            plant = pickle.loads(kept.read_bytes())
            kept.unlink()
        else:
            plant = Plant(Path(tempfile.mkdtemp(dir=work), "plant"), scale)
            report("plant", f"{plant.months} workbooks, {plant.months * ROWS // WORKBOOKS} rows, {plant.pages} pages")
            report("add", timed(add, plant.folder.with_name("home"), plant.folder)[1], "s")
        yield plant, plant.folder.with_name("home")
        kept.write_bytes(pickle.dumps(plant))


@dataclass
class Plant:
    """A month to a workbook, and manuals with an alarm to a page. It knows the right answers."""

    folder: Path
    scale: float = 1
    totals: dict = field(default_factory=dict)  # output, by month and then by line

    def __post_init__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self.months = max(2, round(WORKBOOKS * self.scale))
        self.pages = max(4, round(PAGES * self.scale))
        for month in range(self.months):
            self.write_month(month)
        for manual in range(math.ceil(self.pages / PAGES_A_MANUAL)):
            self._write_manual(manual)

    @staticmethod
    def start_of(month):
        return date(FIRST_DAY.year + month // 12, month % 12 + 1, 1)

    def path_of(self, month):
        return self.folder / f"production {self.start_of(month):%Y-%m}.xlsx"

    def write_month(self, month, edition=0):
        from openpyxl import Workbook

        chance, totals = random.Random(f"{month} {edition}"), Counter()
        book = Workbook(write_only=True)
        sheet = book.create_sheet("Production")
        sheet.append(["Date", "Line", "Batch", "Output", "Scrap"])
        for row in range(ROWS // WORKBOOKS):
            line, output = chance.choice(LINES), chance.randrange(50, 500)
            day = self.start_of(month) + timedelta(days=row % 28)
            sheet.append([day, line, f"B{month:03}{row:04}", output, chance.randrange(10)])
            totals[line] += output
        draft = self.folder.parent / "draft.xlsx"
        book.save(draft)
        draft.replace(self.path_of(month))
        self.totals[month] = totals

    def delete_month(self, month):
        self.path_of(month).unlink()
        del self.totals[month]

    def _write_manual(self, manual):
        import pymupdf

        with pymupdf.open() as document:
            for number in range(min(PAGES_A_MANUAL, self.pages - manual * PAGES_A_MANUAL)):
                page, part = document.new_page(), PARTS[(number + manual) % len(PARTS)]
                page.insert_text((72, 72), f"KX-{manual + 100} service manual" if not number else "", fontsize=20)
                page.insert_text((72, 110), f"Alarm E{number + 100}", fontsize=15)
                text = (
                    f"Alarm E{number + 100} means that the {part} of station {number} is worn. Stop the machine and "
                    f"lock it out. Replace the {part}, tighten its bolts to {20 + number} Nm and reset the alarm. "
                )
                filler = f"Inspect the {part} for wear, heat and noise at each service, and record what is found. " * 12
                page.insert_textbox((72, 130, 520, 760), f"{text}\n\n{filler}", fontsize=11)
            document.save(self.folder / f"KX-{manual + 100} service manual.pdf")

    def table_question(self, month, line):
        """The question, and its figure if there is one."""
        return f"total output for {line} in {self.start_of(month):%B %Y}", self.totals.get(month, {}).get(line)

    def manual_question(self, page):
        """The question, and the page that answers it."""
        manual, number = divmod(page, PAGES_A_MANUAL)
        return f"what does alarm E{number + 100} mean on the KX-{manual + 100}", number + 1
