"""From launch to a first answer and to `ready`, and each process's memory once everything is loaded and importing.

The stock baseline imports the same libraries first, as a plain program would, and loads no model at all.
"""

import argparse
import base64
import os
import subprocess
import sys
import tempfile
import time
import wave
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from desktop_app.launch import serve_command
from desktop_app.protocol import events, requests
from models.adding import add_local
from models.store import ModelStore
from tests.bench.support import LINES, PeakMemory, Plant, Served, percentile, pss, report, stocked, timed

BUDGET_MB, IMPORT_CAP_MB = 2800, 3000
STOCK = "import llama_cpp, chromadb, sentence_transformers, pymupdf, sqlite_utils"


def first_answer(home, plant):
    question, figure = plant.table_question(0, LINES[0])
    launched = time.perf_counter()
    with Served(home) as served:
        answer = served.ask(question)
        seconds = time.perf_counter() - launched
    assert answer.table and answer.table.rows[0][-1] == figure, answer.text
    return seconds


def models_with(chat_model, folder):
    """A models folder with this GGUF for chat, and links to the installed models of every other role."""
    installed, store = ModelStore(), ModelStore(folder)
    for model in installed.installed():
        if model.role != "chat":
            store.path(model).symlink_to(installed.path(model), target_is_directory=True)
    add_local(store, chat_model, "timing")
    return {"LINEHAND_MODELS": str(folder)}


def use_every_model(served, plant):
    for question in (plant.table_question(0, LINES[0])[0], plant.manual_question(1)[0], "what is 1840 times 0.965"):
        report(f"“{question}”", served.ask(question, conversation=None).text[:60].replace("\n", " "))
    served.run(requests.Speak(text=plant.table_question(0, LINES[0])[0]))
    pieces = [event for event in served.events if isinstance(event, events.Speech)]
    recording = plant.folder.with_name("question.wav")
    with wave.open(str(recording), "wb") as file:
        file.setparams((1, 2, pieces[0].rate, 0, "NONE", ""))
        file.writeframes(b"".join(base64.b64decode(piece.pcm) for piece in pieces))
    report("heard", served.run(requests.Audio(audio=str(recording))).question)


@contextmanager
def window_on(home):
    window = subprocess.Popen(serve_command(home)[:-1], env={"QT_QPA_PLATFORM": "offscreen"} | os.environ)
    try:
        yield window.pid
        assert window.poll() is None, "the window closed"
    finally:
        window.terminate()
        window.wait()


def report_peak(when, peak, limit):
    verdict = "within" if peak.megabytes <= limit else "OVER"
    report(f"all processes, peak PSS {when}", peak.megabytes, f"MB ({verdict} {limit})")


def memory(home, plant, with_window, environment):
    launched = time.perf_counter()
    with Served(home, **environment) as served, ExitStack() as stack:
        with PeakMemory(served.process.pid) as starting:
            notices = served.wait_for(events.Ready).notices
        report("launch to ready", time.perf_counter() - launched, "s")
        for notice in notices:
            report("notice", notice["en"])
        report_peak("while loading, without the window", starting, BUDGET_MB)
        pids = [served.process.pid, *([stack.enter_context(window_on(home))] if with_window else [])]
        with PeakMemory(*pids) as answering:
            time.sleep(4)
            use_every_model(served, plant)
        for name, root in zip(("engine", "window"), pids, strict=False):
            for pid, megabytes in pss(root).items():
                child = "" if pid == root else f"'s child ({Path(psutil.Process(pid).cmdline()[-1]).name[-30:]})"
                report(f"{name}{child} PSS", megabytes, "MB")
        report_peak("while answering", answering, BUDGET_MB)
        more = Plant(plant.folder.with_name("more"), plant.scale / 10)
        with PeakMemory(*pids) as importing:
            added = served.run(requests.Add(paths=[str(more.folder)]))
        assert not any(file.problem for file in added.files), added
        report_peak(f"while importing {len(added.files)} files", importing, IMPORT_CAP_MB)
        served.run(requests.Remove(paths=[str(more.folder)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 50 workbooks, 200,000 rows and 2,000 pages")
    parser.add_argument("--launches", type=int, default=5)
    parser.add_argument("--window", action="store_true", help="open the window too, and count its memory")
    parser.add_argument("--chat-model", type=Path, help="a GGUF to measure memory with, in place of the one in use")
    parser.add_argument("--work", type=Path, help="a folder that keeps the plant between benchmarks")
    options = parser.parse_args()
    with stocked(options.work, options.scale) as (plant, home), tempfile.TemporaryDirectory() as folder:
        report("chat model", options.chat_model or "the one in use")
        memory(home, plant, options.window, models_with(options.chat_model, Path(folder)) if options.chat_model else {})
        seconds = [first_answer(home, plant) for _ in range(options.launches)]
        report("launch to a table answer, p50", percentile(seconds, 0.5), "s")
        report("launch to a table answer, worst", max(seconds), "s")
        stock = timed(subprocess.run, [sys.executable, "-c", STOCK], check=True)[1]
        report("stock: importing the libraries", stock, "s")


if __name__ == "__main__":
    main()
