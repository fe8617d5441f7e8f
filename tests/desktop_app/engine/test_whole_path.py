"""The sample plant, the real models and a real `serve`, with nothing scripted."""

import base64
import os
import shutil
import subprocess
import sys
from datetime import date

from desktop_app.launch import sample_home
from desktop_app.protocol import events, requests
from desktop_app.sample import sample_questions
from tests.desktop_app.driving import Served, configure

# Runs first in the engine and in every process that it starts. It refuses a connection, as well as noting it.
WATCH = """
import os, socket, sys

def watch(event, arguments):
    looks_up = event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
    sends = event in ("socket.connect", "socket.sendto") and arguments[0].family in (socket.AF_INET, socket.AF_INET6)
    if looks_up or sends:
        with open(os.environ["ATTEMPTS"], "a") as notes:
            print(event, arguments, file=notes)
        raise OSError("no network")

sys.addaudithook(watch)
open(os.environ["ATTEMPTS"], "a").close()
"""


def tracer(notes):
    """Where strace can run, it also sees what native libraries attempt, which Python's hook cannot."""
    command = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,bind", "-o", str(notes)]
    notes.touch()
    return command if shutil.which("strace") and subprocess.run([*command, "true"]).returncode == 0 else []


def test_onnx_runtimes_telemetry_is_off_before_any_part_can_load_it():
    code = "import os, local_tools; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"})[:1]
        == b"1"
    )


def test_the_sample_plant_answers_by_both_planners_with_no_connection_attempted(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCH, encoding="utf-8")
    watched = {"PYTHONPATH": os.pathsep.join(filter(None, (str(tmp_path), os.environ.get("PYTHONPATH"))))}
    questions = sample_questions(date.today())
    table, manual = questions[0], next(question for question in questions if question.page)
    home, under = configure(sample_home(tmp_path / "示例")), tracer(tmp_path / "calls")
    with Served(home, under, ATTEMPTS=str(tmp_path / "attempts"), **watched) as served:
        assert table.is_met_by(served.ask(table.ask))
        assert served.wait_for(events.Ready).notices == ()
        assert served.run(requests.GetSession()).sample

        quoted = served.ask(manual.ask, conversation=None)
        assert manual.is_met_by(quoted)
        page = served.run(requests.GetPage(source=quoted.sources[0], width=300))
        assert (base64.b64decode(page.png)[1:4], page.page, bool(page.boxes)) == (b"PNG", manual.page, True)
        outside = quoted.sources[0].model_copy(update={"path": __file__})
        assert served.run(requests.GetPage(source=outside)).reason == "refused"

        worked = served.ask("what is 1840 times 0.965", conversation=None)
        assert (worked.route, [step.call.tool for step in worked.steps if step.call]) == ("model", ["run_python"])
        assert "1775.6" in worked.text.replace(",", "")

        for example in served.run(requests.GetExamples(count=4)).questions:
            assert served.ask(example, conversation=None).status == "answered", example

        speaking = served.send(requests.Speak(text="Downtime by cause last month"))
        served.reply(speaking)
        listening = served.send(requests.Listen(id="mic"))
        for speech in [event for event in served.events if isinstance(event, events.Speech)]:
            served.send(requests.Sound(of=listening, pcm=at_16_khz(speech)))
        served.send(requests.EndSound(of=listening))
        assert "last month" in served.wait_for(events.Heard, id=listening).text.lower()
        assert served.reply(listening).status != "error"
    assert served.stray == []
    assert (tmp_path / "attempts").read_text() == ""
    assert b"AF_INET" not in (tmp_path / "calls").read_bytes()


def at_16_khz(speech):
    import numpy as np

    samples = np.frombuffer(base64.b64decode(speech.pcm), "<i2")
    resampled = np.interp(np.arange(0, len(samples), speech.rate / 16_000), np.arange(len(samples)), samples)
    return base64.b64encode(resampled.astype("<i2").tobytes()).decode()
