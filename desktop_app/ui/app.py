"""Opening the window."""

from __future__ import annotations

import gc
import signal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QWidget

from desktop_app.ui.engine_link import EngineLink
from desktop_app.ui.single import OnlyWindow

if TYPE_CHECKING:
    from desktop_app.ui.window import Window


def run(home: Path, *, kiosk: bool = False) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would not let Python see Ctrl+C
    application = QApplication.instance() or QApplication(["linehand"])
    QApplication.setDesktopFileName("linehand")
    only = OnlyWindow(home)
    if not only.claim():
        return 0
    engine = EngineLink(home)  # first, so that it starts up while the window is built
    try:
        window = open_window(engine, kiosk=kiosk)
        only.knocked.connect(partial(_bring_forward, window))
        gc.freeze()  # so that no collection has to walk Qt's wrappers again
        return application.exec()
    finally:
        only.release()
        engine.close()


def open_window(engine: EngineLink, *, kiosk: bool = False) -> Window:
    from desktop_app.ui.look.theme import px
    from desktop_app.ui.window import Window

    if QApplication.style().name() != "fusion":
        QApplication.setStyle("fusion")
    window = Window(engine, kiosk=kiosk)
    if kiosk:
        window.setGeometry(window.screen().geometry())
        window.showFullScreen()
        return window
    wanted, room = QSize(px(1180), px(820)), window.screen().availableSize()
    window.resize(wanted.boundedTo(room))
    if window.size() == wanted:
        window.show()
    else:
        window.showMaximized()
    return window


def _bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.raise_()
    window.activateWindow()
