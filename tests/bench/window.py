"""The window: how soon it takes input and answers, and the longest that its event loop stands still.

Run it on a display, or under `xvfb-run`. With none it draws offscreen.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# A launch is the real command, with a hook that types as soon as the event loop runs.
LAUNCH = """
import os, sys, time
from PySide6.QtCore import QTimer, Qt
from desktop_app.ui import app

def opened(engine, open_window=app.open_window, **options):
    window = open_window(engine, **options)

    def typed():
        window.repaint()
        window.asking.composer.box.insert(os.environ["QUESTION"])
        print("input", time.time(), flush=True)
        window.asking.composer.box.returnPressed.emit()
        turn = window.conversation.turns[-1]
        turn.answered.connect(lambda: QTimer.singleShot(0, lambda: shown(turn)))

    def shown(turn):
        window.repaint()
        print("answer", time.time(), turn.answer.table.rows[0][-1] if turn.answer.table else None, flush=True)
        window.close()

    QTimer.singleShot(0, typed)
    return window

app.open_window = opened
from desktop_app.cli import main
main()
"""


def launch(home, question, figure):
    started = time.time()
    command = [sys.executable, "-c", LAUNCH, "--home", str(home)]
    output = subprocess.run(command, env=os.environ | {"QUESTION": question}, capture_output=True, text=True)
    times = {line.split()[0]: line.split()[1:] for line in output.stdout.splitlines()}
    assert float(times["answer"][1]) == figure, output
    return float(times["input"][0]) - started, float(times["answer"][0]) - started


class Stalls:
    """The longest gap between the beats of a timer, by the clock and by this thread's own CPU time."""

    def __enter__(self):
        from PySide6.QtCore import Qt, QTimer

        self.wall = self.cpu = 0.0
        self._last = time.perf_counter(), time.thread_time()
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()
        return self

    def _beat(self):
        before, self._last = self._last, (time.perf_counter(), time.thread_time())
        self.wall = max(self.wall, 1000 * (self._last[0] - before[0]))
        self.cpu = max(self.cpu, 1000 * (self._last[1] - before[1]))

    def __exit__(self, *_):
        self._timer.stop()

    def report(self, during):
        from tests.bench.support import report

        report(f"longest stall {during} (aim: under 100)", self.wall, "ms")
        report(f"longest stall {during}, in CPU time", self.cpu, "ms")


def stalls(home, plant, answers):
    import gc

    from PySide6.QtWidgets import QApplication

    from desktop_app.ui.adding import add_paths
    from desktop_app.ui.app import open_window
    from desktop_app.ui.engine_link import EngineLink
    from tests.bench.support import LINES, pss, report
    from tests.desktop_app.ui import hands as acting

    acting.PATIENCE = 3600
    application, engine = QApplication([]), EngineLink(home)
    try:
        hands = acting.Hands(open_window(engine))
        gc.freeze()
        hands.manage("Files")
        with Stalls() as importing:
            add_paths(hands.window.desk, [str(plant.folder)])
            acting.until(lambda: hands.stage.message.isVisible())
        importing.report("during an import")
        hands.tap("Back")
        hands.settle()
        with Stalls() as talking:
            for number in range(answers):
                month, line = number % plant.months, LINES[number % len(LINES)]
                when = f"{plant.start_of(month):%B %Y}"
                asked = plant.table_question(month, line)[0], f"output by line in {when}", f"daily output in {when}"
                assert hands.ask(asked[number % 3]).status == "answered", asked[number % 3]
            for width in (900, 1100):
                hands.window.resize(width, 700)
                acting.pause(100)
        talking.report(f"over {answers} answers")
        report("the window's memory (budget: 150)", pss(os.getpid())[os.getpid()], "MB")
    finally:
        engine.close()
        application.quit()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 200,000 rows, 2,000 pages and 500 answers")
    parser.add_argument("--launches", type=int, default=5)
    options = parser.parse_args()
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from concurrent.futures import ProcessPoolExecutor

    from desktop_app import settings
    from tests.bench.support import LINES, Plant, report

    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        home.mkdir()
        settings.change(home, {"language": "en"})
        with ProcessPoolExecutor(1) as elsewhere:  # so that its libraries do not count as the window's memory
            plant = elsewhere.submit(Plant, Path(folder) / "plant", options.scale).result()
        stalls(home, plant, max(12, round(500 * options.scale)))
        times = [launch(home, *plant.table_question(1, LINES[1])) for _ in range(options.launches)]
        for name, seconds in zip(
            ("input (aim: 1.5)", "a table's answer (aim: 3)"), zip(*times, strict=True), strict=True
        ):
            report(f"launch to {name}, median", statistics.median(seconds), "s")
            report(f"launch to {name}, worst", max(seconds), "s")


if __name__ == "__main__":
    main()
