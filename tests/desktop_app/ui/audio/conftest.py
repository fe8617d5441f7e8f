"""A sound server of the tests' own, with microphones that can be spoken into and unplugged."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from tests.servers import program

SERVER = pytest.StashKey()


class SoundServer:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="pulse"))
        socket = self.folder / "socket"
        os.environ["PULSE_SERVER"] = f"unix:{socket}"
        modules = [f"module-native-protocol-unix auth-anonymous=1 socket={socket}"]
        modules += [f"module-null-sink sink_name={name} norewinds=1" for name in ("speaker", "room", "elsewhere")]
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self.folder))
        self.daemon = subprocess.Popen(
            [*command, *(f"--load={module}" for module in modules)], env=os.environ | private, stderr=subprocess.DEVNULL
        )
        self.plugged = {}
        deadline = time.monotonic() + 20
        while not socket.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        self.control("set-default-sink", "speaker")

    def control(self, *arguments):
        return subprocess.run(["pactl", *arguments], check=True, capture_output=True, text=True).stdout.strip()

    def plug(self, name, hears="room"):
        # Qt does not list a sink's monitor as a microphone.
        self.plugged[name] = self.control(
            "load-module", "module-remap-source", f"master={hears}.monitor", f"source_name={name}"
        )

    def unplug(self, name):
        self.control("unload-module", self.plugged.pop(name))

    def play(self, pcm, rate):
        """Start a sound in the room."""
        with tempfile.TemporaryFile(dir=self.folder) as file:
            file.write(pcm)
            file.seek(0)
            return subprocess.Popen(["pacat", "-d", "room", "--channels=1", f"--rate={rate}"], stdin=file)

    def record_speaker(self, path):
        with path.open("wb") as file:
            command = ["parec", "-d", "speaker.monitor", "--channels=1", "--rate=16000", "--latency-msec=20"]
            return subprocess.Popen(command, stdout=file)

    def close(self):
        self.daemon.terminate()
        self.daemon.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


def pytest_collection_finish(session):
    """Qt looks for a sound server once, so it must be up before the first window of the run."""
    if shutil.which("pulseaudio") and any("pulse" in item.fixturenames for item in session.items):
        server = session.config.stash[SERVER] = SoundServer()
        session.config.add_cleanup(server.close)


@pytest.fixture
def pulse(request, sound_system, qtbot):
    from desktop_app.ui.audio.devices import microphones

    program("pulseaudio", "pulseaudio")
    server = request.config.stash[SERVER]
    server.plug("headset")
    qtbot.waitUntil(lambda: len(microphones()) == 1)
    yield server
    for name in list(server.plugged):
        server.unplug(name)
