"""How soon manuals can be asked about, and how quickly they answer.

python -m tests.bench.documents --shared ../shared
python -m tests.bench.documents --shared ../shared --manual LinuxCNC_Documentation.pdf --scale 10000
"""

import argparse
import json
import math
import os
import shutil
import tempfile
import threading
import time
from datetime import datetime
from pathlib import Path

import pymupdf

from local_tools.answer import ToolCall
from local_tools.context import ToolContext
from local_tools.documents import dispatch, tools
from local_tools.language.normalise import language_of
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.library.library import Library
from models.loader import Models
from tests.bench.support import percentile, pss, report, timed

EXCERPT = 80  # pages. Copies share their vectors, so only these are embedded.
PAUSE = 2  # seconds between the questions that are asked while indexing
# They name no machine, so every page is in scope.
UNSCOPED = (
    "what does a following error mean",
    "how do I set the home offset for a joint",
    "how fast can the stepper drive run",
    "轴回零的速度怎么设置",
    "how do I wire the emergency stop",
)


def answer(library, question):
    ctx = ToolContext(library, library.models, PlantCalendar(), datetime.now(), language_of(question))
    proposal = dispatch.propose(ctx, question)
    if proposal and isinstance(proposal.outcome, ToolCall):
        tools.quote_passage(ctx, **proposal.outcome.arguments)


def count_pages(folder):
    total = 0
    for path in folder.glob("*.pdf"):
        with pymupdf.open(path) as document:
            total += len(document)
    return total


def pad(folder, manual, pages):
    """Adds the same pages from the middle of a manual, each time as another machine's, until there are that many."""
    lacking = pages - count_pages(folder)
    with pymupdf.open(manual) as whole, pymupdf.open() as excerpt:
        first = max(0, (len(whole) - EXCERPT) // 2)
        excerpt.insert_pdf(whole, from_page=first, to_page=first + EXCERPT - 1, links=False)
        for number in range(101, 101 + math.ceil(lacking / len(excerpt))):
            excerpt.set_metadata({"title": f"CX-{number} control"})
            excerpt.save(folder / f"CX-{number} control.pdf")


def stock_seconds(folder):
    """PyMuPDF's own table finder, on every twentieth page."""
    started = time.perf_counter()
    for path in folder.glob("*.pdf"):
        with pymupdf.open(path) as document:
            for page in document.pages(step=20):
                page.find_tables()
    return 20 * (time.perf_counter() - started)


def index_while_asking(library, folder, questions):
    searchable, waits = [], []

    def note(step):
        if step.stage in ("deepening", "done") and not searchable:
            searchable.append(time.perf_counter() - started)

    adding = threading.Thread(target=library.add, args=([folder], note))
    started = time.perf_counter()
    adding.start()
    while adding.join(PAUSE) or adding.is_alive():
        if searchable:
            waits.append(timed(answer, library, questions[len(waits) % len(questions)])[1])
    report("searchable by keyword", searchable[0], "s")
    report("fully indexed", time.perf_counter() - started, "s")
    if waits:
        report("answers while indexing, p95", percentile(waits, 0.95), "s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--suite", default="manuals")
    parser.add_argument("--manual", type=Path, help="a long PDF to pad the library with")
    parser.add_argument("--scale", type=int, default=0, help="pages to pad it to")
    options = parser.parse_args()
    if options.scale and not options.manual:
        parser.error("--scale needs --manual")
    suite = options.shared / "acceptance" / options.suite
    questions = [json.loads(line)["ask"] for line in (suite / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(suite / "files", Path(scratch, "files")))
        folder.chmod(0o700)
        if options.scale:
            pad(folder, options.manual, options.scale)
            questions += [*UNSCOPED, *(f"CX-101: {question}" for question in UNSCOPED)]
        else:
            report("stock, finding the tables alone", stock_seconds(folder), "s")
        report("pages", count_pages(folder))
        with Library(Path(scratch, "home"), Models()) as library:
            if options.scale:
                report("imported", timed(library.add, [folder])[1], "s")
            else:
                index_while_asking(library, folder, questions)
            dispatch.warm(ToolContext(library, library.models, PlantCalendar(), datetime.now(), "en"))
            waits = [timed(answer, library, question)[1] for question in questions]
            report("memory", sum(pss(os.getpid()).values()), "MB")
    report("answers, p50", percentile(waits, 0.5), "s")
    report("answers, p95", percentile(waits, 0.95), "s")


if __name__ == "__main__":
    main()
