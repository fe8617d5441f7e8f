"""Screenshots of the real window on the sample plant, taken under Xvfb.

`python -m tests.desktop_app.ui.screenshots` writes the README's two. `--all DIR` writes every screen there.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from desktop_app.launch import sample_home
from desktop_app.protocol import requests
from desktop_app.ui.app import open_window
from desktop_app.ui.engine_link import EngineLink
from tests.desktop_app.driving import configure
from tests.desktop_app.ui import specimens
from tests.desktop_app.ui.hands import SECTIONS, Hands, await_ready, call, pause, until

IMAGES = Path(__file__).parents[3] / "docs" / "images"
QUESTIONS = {
    "en": {
        "figure": "How many wheels were built in Cell 2 last month?",
        "chart": "Downtime by cause last month",
        "manual": "What does alarm T23 mean on the TS-40?",
        "unknown": "How many wheels went to Norway?",
    },
    "zh": {
        "figure": "上个月1号喷房的合格率",
        "chart": "上个月各颜色的返工数量",
        "manual": "喷粉柜报警P12怎么处理",
        "unknown": "上个月出口车架的合格率",
    },
}

NOTES = {
    "en": "add a note to the shift log: the spoke feeder jams when cold",
    "zh": "记一条交接班记录：2号喷房滤芯压差偏高",
}


class Camera(Hands):
    def __init__(self, engine, language, theme="light", prefix=None):
        call(engine, requests.ChangeSettings(values={"language": language, "window.theme": theme}))
        super().__init__(open_window(engine))
        self.window.setGeometry(self.window.screen().geometry())
        self.questions, self.note, self._prefix = QUESTIONS[language], NOTES[language], prefix
        self.station.dismiss_notices()

    def picture(self):
        screen = self.window.screen().grabWindow(0).toImage()
        return Image.fromqimage(screen).convert("RGB")

    def snap(self, name, settle=True):
        self.settle() if settle else pause(200)
        self.picture().save(f"{self._prefix}-{name}.png", compress_level=1)
        self.stage.message.hide()

    def tap_kind(self, kind):
        buttons = [button for button in self.all(QPushButton, self.card()) if button.property("kind") == kind]
        if buttons:
            self.tap(buttons[0].accessibleName(), self.card())
        return bool(buttons)

    def snap_and_leave(self, name):
        self.snap(name)
        self.press(Qt.Key.Key_Escape)

    def put_away(self):
        self.window.close()
        self.window.deleteLater()
        pause()


def readme(engine):
    IMAGES.mkdir(exist_ok=True)
    for name, language, theme, question in (("answer", "en", "light", "chart"), ("answer-zh", "zh", "dark", "figure")):
        camera = Camera(engine, language, theme)
        assert camera.ask(camera.questions[question]).status == "answered"
        camera.settle()
        camera.picture().quantize(256, Image.Quantize.MAXCOVERAGE).save(IMAGES / f"{name}.png", optimize=True)
        camera.put_away()


def workers_screens(camera):
    camera.snap("home")
    for name, question in camera.questions.items():
        camera.ask(question)
        camera.snap(name)
        if camera.named(QPushButton, "Pin", camera.card()) and name != "manual":
            camera.tap("Pin", camera.card())
        if name != "chart" and camera.tap_kind("source"):
            camera.snap_and_leave(f"{name}-source")
        if name == "figure":
            if camera.tap_kind("chip"):
                camera.snap_and_leave("chip")
            camera.tap("How I got this", camera.card())
            camera.snap("steps")
    camera.tap("History")
    camera.snap_and_leave("history")
    camera.tap("Start over")
    camera.snap("pinned")
    for answer in camera.station.pinned:
        call(camera.engine, requests.PinQuestion(question=answer.question, pinned=False))
    for name in ("TREND", "PARETO", "COMPARISON", "QUESTION_BACK"):
        camera.show(getattr(specimens, name))
        camera.snap(name.lower())
    camera.show(specimens.TREND)
    camera.tap("Table", camera.card())
    camera.snap("table")
    turn = camera.start_asking(camera.note)
    until(lambda: turn.approval or turn.answer)
    camera.snap("approval", settle=False)
    camera.press(Qt.Key.Key_Escape)
    camera.answer()
    camera.window.conversation.talk.listening = True
    camera.window.conversation.talk.listening_changed.emit(True)
    camera.window.conversation.talk.level.emit(0.6)
    camera.snap_and_leave("listening")


def administrators_screens(camera):
    call(camera.engine, requests.Teach(name="duds", meaning="Rejected"))
    for section in SECTIONS:
        camera.manage(section)
        camera.snap(f"admin-{section.lower().replace(' ', '-')}")
    camera.tap("Calendar")
    camera.tap("Shifts")
    camera.snap_and_leave("admin-shifts")
    camera.manage("Files")
    camera.tap_row("Sample wheel log")
    camera.snap_and_leave("admin-file")
    camera.manage("Tables")
    camera.tap_row("Sample wheel log")
    camera.snap("admin-columns")
    camera.tap_row("Wheels built")
    camera.snap_and_leave("admin-column")
    camera.manage("Words")
    camera.tap("Define a metric")
    camera.snap_and_leave("admin-metric")
    call(camera.engine, requests.ChangeSettings(values={"station.sign_in": True}))
    camera.station.take_session(call(camera.engine, requests.SetPin(new="2468")))
    camera.tap("Back")
    camera.settle()
    camera.tap("Manage")
    camera.snap_and_leave("pin")
    camera.tap("Sign in")
    camera.snap("sign-in")
    camera.type("Badge 1042")
    camera.press(Qt.Key.Key_Return)
    camera.tap("Badge 1042")
    camera.snap("profile")
    camera.tap("Sign out")
    call(camera.engine, requests.SetPin(pin="2468"))
    call(camera.engine, requests.ChangeSettings(values={"station.sign_in": None}))


def every_screen(engine, empty, folder, size, theme, languages):
    folder.mkdir(parents=True, exist_ok=True)
    for language in languages:
        prefix = folder / f"{size}-{theme}-{language}"
        camera = Camera(engine, language, theme, prefix)
        workers_screens(camera)
        administrators_screens(camera)
        camera.put_away()
    engine.move_to(configure(empty))
    for language in languages:
        camera = Camera(engine, language, theme, folder / f"{size}-{theme}-{language}")
        camera.snap("first-start")
        camera.put_away()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="DIR")
    parser.add_argument("--size", default="1024x768")
    parser.add_argument("--theme", default="light", choices=("light", "dark"))
    parser.add_argument("--languages", nargs="+", default=list(QUESTIONS), choices=list(QUESTIONS))
    parser.add_argument("--on-this-display", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.on_this_display:
        again = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--on-this-display"]
        xvfb = ["xvfb-run", "--auto-servernum", f"--server-args=-screen 0 {options.size}x24"]
        sys.exit(subprocess.call([*xvfb, *again], env=os.environ | {"QT_QPA_PLATFORM": "xcb"}))
    application = QApplication([])
    application.setCursorFlashTime(0)
    with tempfile.TemporaryDirectory() as folder:
        engine = EngineLink(configure(sample_home(Path(folder))))
        try:
            if options.all:
                await_ready(engine)
                every_screen(
                    engine, Path(folder) / "empty", options.all, options.size, options.theme, options.languages
                )
            else:
                readme(engine)
        finally:
            engine.close()


if __name__ == "__main__":
    main()
