"""From launch to a first answer and to `ready`, and each process's memory once everything is loaded and importing.

The stock baseline imports the same libraries first, as a plain program would, and loads no model at all.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from desktop_app.launch import serve_command
from desktop_app.protocol import events, requests
from tests.bench.support import LINES, PeakMemory, Plant, Served, add, percentile, pss, report, timed

STOCK = "import llama_cpp, chromadb, sentence_transformers, pymupdf, sqlite_utils"


def first_answer(home, plant):
    question, figure = plant.table_question(0, LINES[0])
    launched = time.perf_counter()
    with Served(home) as served:
        answer = served.ask(question)
        seconds = time.perf_counter() - launched
    assert answer.table and answer.table.rows[0][-1] == figure, answer.text
    return seconds


def memory(home, plant, with_window):
    launched = time.perf_counter()
    with Served(home) as served:
        for notice in served.wait_for(events.Ready).notices:
            report("notice", notice["en"])
        report("launch to ready", time.perf_counter() - launched, "s")
        for question in (plant.table_question(0, LINES[0])[0], plant.manual_question(1)[0], "what is 1840 times 0.965"):
            served.ask(question, conversation=None)
        pids, window = [served.process.pid], None
        if with_window:
            offscreen = {"QT_QPA_PLATFORM": "offscreen"} | os.environ
            window = subprocess.Popen(serve_command(home)[:-1], env=offscreen)
            pids.append(window.pid)
            time.sleep(8)
        try:
            for name, root in zip(("engine", "window"), pids, strict=False):
                for pid, megabytes in pss(root).items():
                    child = "" if pid == root else f"'s child ({Path(psutil.Process(pid).cmdline()[-1]).name[-30:]})"
                    report(f"{name}{child} PSS", megabytes, "MB")
            report("all processes PSS", sum(sum(pss(pid).values()) for pid in pids), "MB")
            more = Plant(plant.folder.with_name("more"), plant.scale / 5)
            with PeakMemory(*pids) as peak:
                served.run(requests.Add(paths=[str(more.folder)]))
            report("all processes, peak PSS while importing", peak.megabytes, "MB")
        finally:
            if window:
                window.terminate()
                window.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 50 workbooks, 200,000 rows and 2,000 pages")
    parser.add_argument("--launches", type=int, default=5)
    parser.add_argument("--window", action="store_true", help="open the window too, and count its memory")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        plant, home = Plant(Path(scratch, "plant"), options.scale), Path(scratch, "home")
        report("add", timed(add, home, plant.folder)[1], "s")
        seconds = [first_answer(home, plant) for _ in range(options.launches)]
        report("launch to a table answer, p50", percentile(seconds, 0.5), "s")
        report("launch to a table answer, worst", max(seconds), "s")
        report(
            "stock: importing the libraries", timed(subprocess.run, [sys.executable, "-c", STOCK], check=True)[1], "s"
        )
        memory(home, plant, options.window)


if __name__ == "__main__":
    main()
