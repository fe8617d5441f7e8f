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
from tests.desktop_app.ui import tours
from tests.desktop_app.ui.hands import Hands, await_ready, call, pause

IMAGES = Path(__file__).parents[3] / "docs" / "images"


class Camera(Hands):
    def __init__(self, engine, language, theme="light", prefix=None):
        call(engine, requests.ChangeSettings(values={"language": language, "window.theme": theme}))
        super().__init__(open_window(engine))
        self.window.setGeometry(self.window.screen().geometry())
        self.language, self._prefix = language, prefix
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

    def snap_opened(self, button, name):
        self.tap(button)
        self.snap_and_leave(name)

    def snap_row(self, words, name):
        self.tap_row(words)
        self.snap_and_leave(name)

    def put_away(self):
        self.window.close()
        self.window.deleteLater()
        pause()


def readme(engine):
    IMAGES.mkdir(exist_ok=True)
    for name, language, theme, question in (("answer", "en", "light", "chart"), ("answer-zh", "zh", "dark", "figure")):
        camera = Camera(engine, language, theme)
        assert camera.ask(tours.QUESTIONS[language][question]).status == "answered"
        camera.settle()
        camera.picture().quantize(256, Image.Quantize.MAXCOVERAGE).save(IMAGES / f"{name}.png", optimize=True)
        camera.put_away()


def every_screen(engine, empty, folder, size, theme, languages):
    folder.mkdir(parents=True, exist_ok=True)
    for language in languages:
        prefix = folder / f"{size}-{theme}-{language}"
        camera = Camera(engine, language, theme, prefix)
        tours.asking(camera)
        tours.around_the_answers(camera)
        tours.managing(camera)
        tours.sharing(camera)
        camera.put_away()
    for language in languages:
        engine.move_to(configure(empty / language / "home"))
        camera = Camera(engine, language, theme, folder / f"{size}-{theme}-{language}")
        tours.a_new_plant(camera, empty / language / "plant")
        camera.put_away()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="DIR")
    parser.add_argument("--size", default="1024x768")
    parser.add_argument("--theme", default="light", choices=("light", "dark"))
    parser.add_argument("--languages", nargs="+", default=list(tours.QUESTIONS), choices=list(tours.QUESTIONS))
    parser.add_argument("--on-this-display", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.on_this_display:
        again = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--on-this-display"]
        xvfb = ["xvfb-run", "--auto-servernum", f"--server-args=-screen 0 {options.size}x24"]
        sys.exit(subprocess.call([*xvfb, *again], env=os.environ | {"QT_QPA_PLATFORM": "xcb"}))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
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
