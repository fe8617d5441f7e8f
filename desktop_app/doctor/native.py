"""Runs the probes, and judges what they found."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from desktop_app.doctor.finding import Finding, note, ok, problem
from desktop_app.doctor.probes import Found

PROBE = (sys.executable, "-P", "-X", "utf8", "-m", "desktop_app.doctor.probes")


def probe(name: str, scratch: Path, seconds: float, *arguments: str) -> Finding:
    command = [*PROBE, name, str(scratch), *arguments]
    try:
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        return problem(name, "no_reply", seconds=seconds)
    if ended.returncode:
        phrase = "processor_too_old" if name == "processor" else "probe_failed"
        return problem(name, phrase, status=ended.returncode, why=last_words(ended.stderr))
    found = json.loads((scratch / f"{name}.json").read_bytes())
    return JUDGES[name](found) if name in JUDGES else ok(name, "works")


def last_words(output: bytes) -> str:
    lines = output.decode(errors="replace").strip().splitlines()
    return lines[-1][:300] if lines else ""


def _processor(found: Found) -> Finding:
    if found["x86"] and not found["avx2"]:
        return note("processor", "no_avx2", cores=found["cores"])
    if found["cores"] < 2:
        return note("processor", "one_core")
    return ok("processor", "with_avx2" if found["avx2"] else "cores", cores=found["cores"])


def _chat(found: Found) -> Finding:
    return ok("chat", "chat_avx2" if found["avx2"] else "chat_older", seconds=found["seconds"])


def _window(found: Found) -> Finding:
    return ok("window", "works") if found["screen"] else note("window", "no_screen")


def _microphone(found: Found) -> Finding:
    if found["chosen_missing"]:
        return problem("microphone", "microphone_unplugged")
    if not found["name"]:
        return note("microphone", "no_microphone")
    if not found["sound"]:
        return note("microphone", "microphone_silent", found["name"])
    if not found["loudspeaker"]:
        return note("microphone", "no_loudspeaker", found["name"])
    return ok("microphone", "works", found["name"])


JUDGES: dict[str, Callable[[Found], Finding]] = {
    "processor": _processor,
    "chat": _chat,
    "window": _window,
    "microphone": _microphone,
}
