"""One real engine for all the window's tests, and a fresh window for each."""

import os
import sys
from datetime import date

import pytest
from PySide6.QtCore import QCoreApplication, Qt, qInstallMessageHandler

from desktop_app import launch, settings
from desktop_app.protocol import events, requests
from desktop_app.sample import sample_questions, write_sample
from desktop_app.ui.app import open_window
from desktop_app.ui.engine_link import EngineLink
from tests.desktop_app.driving import UNHURRIED, configure
from tests.desktop_app.ui.hands import PIN, Hands, call, pause

os.environ["QT_QPA_PLATFORM"] = "offscreen"
QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


def pytest_itemcollected(item):
    # The offscreen platform has no window manager, and says so when a picker opens or a window is raised.
    item.add_marker(pytest.mark.qt_log_ignore("^This plugin does not support"))


@pytest.fixture(scope="session")
def sound_system(qapp):
    """Qt warns once of each sound server that a machine lacks, which is no fault of the window's."""
    from PySide6.QtMultimedia import QMediaDevices

    before = qInstallMessageHandler(lambda *_: None)
    QMediaDevices(qapp).audioInputs()
    qInstallMessageHandler(before)


@pytest.fixture(scope="session")
def questions():
    return {question.ask: question for question in sample_questions(date.today())}


@pytest.fixture(scope="session")
def engine(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("window")
    write_sample(folder / "plant", date.today())
    link = EngineLink(configure(folder / "home"))
    try:
        added = call(link, requests.Add(paths=(str(folder / "plant"),)))
        assert isinstance(added, events.LibraryState), added
        yield link
    finally:
        link.close()


@pytest.fixture
def open_on(sound_system, qtbot):
    windows = []

    def opened(link, **options):
        windows.append(open_window(link, **options))
        if not options.get("kiosk"):
            windows[-1].showNormal()
            windows[-1].resize(1024, 768)
        return Hands(windows[-1])

    yield opened
    for window in windows:
        window.conversation.stop()
        window.hide()
        window.deleteLater()
    pause()


@pytest.fixture
def tidy_engine(engine):
    """Whatever a test changed of the station is put back."""
    yield engine
    if call(engine, requests.GetSession()).has_pin:
        call(engine, requests.SetPin(pin=PIN))
    call(engine, requests.SignIn())
    defaults = dict.fromkeys(dict(settings.declared())) | UNHURRIED | {"language": "en"}
    call(engine, requests.ChangeSettings(values=defaults))


@pytest.fixture
def hands(tidy_engine, open_on):
    return open_on(tidy_engine)


@pytest.fixture
def new_engine(qapp, tmp_path, monkeypatch):
    """On an empty home, and with no models, so that it starts quickly."""
    monkeypatch.setenv("LINEHAND_MODELS", str(tmp_path / "no-models"))
    monkeypatch.setattr(launch, "default_home", lambda: tmp_path / "home")
    link = EngineLink(configure(tmp_path / "home"))
    yield link
    link.close()


@pytest.fixture
def broken_command(monkeypatch):
    command = [sys.executable, "-c", "import sys; sys.exit('no such library')"]
    monkeypatch.setattr("desktop_app.ui.engine_link.serve_command", lambda home: command)
    monkeypatch.setattr("desktop_app.ui.engine_link.RESTART_DELAYS_MS", (10, 10))
