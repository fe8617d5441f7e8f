"""Each native library doing a little real work. A probe is a process of its own, so that a crash is a finding.

Run as `python -m desktop_app.doctor.probes NAME FOLDER`. What it found is written to NAME.json in that folder.
"""

from __future__ import annotations

import json
import os
import sys
import time
import wave
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

SPOKEN_FILE = "question.wav"
SPOKEN_QUESTION = 2  # its place among the sample's questions
Found = dict[str, Any]


def processor(folder: Path) -> Found:
    from numpy._core._multiarray_umath import __cpu_features__ as features

    from models.resources import cores

    return {"cores": cores(), "avx2": bool(features.get("AVX2")), "x86": bool(features.get("SSE2"))}


def chat(folder: Path) -> Found:
    import llama_cpp

    from models.loader import Models

    model = Models().chat()
    began = time.perf_counter()
    reply = "".join(model.write("Answer briefly.", "What is the capital of France?", max_tokens=24))
    seconds = time.perf_counter() - began
    # A build of the kernels that miscomputes on this processor writes nonsense.
    _expect("paris" in reply.lower(), reply)
    return {"seconds": seconds, "avx2": b"AVX2 = 1" in llama_cpp.llama_print_system_info()}


def search(folder: Path) -> Found:
    from models.loader import Models

    models, texts = Models(), ["The pump is leaking oil.", "Lunch is served at noon."]
    likeness = models.embedder().embed(texts) @ models.embedder().embed(["oil leak"], query=True)[0]
    scores = models.reranker().score("oil leak", texts)
    _expect(likeness[0] > likeness[1] and scores[0] > scores[1], (likeness, scores))
    return {}


def scans(folder: Path) -> Found:
    import pymupdf

    from local_tools.documents.reading.scans import read_scan

    with pymupdf.open() as document:
        page = document.new_page(width=300, height=100)
        page.insert_text((20, 50), "Torque 45 Nm", fontsize=24)
        lines = read_scan(page)
    _expect("45" in repr(lines), lines)
    return {}


def speech(folder: Path) -> Found:
    from desktop_app.sample import sample_questions
    from models.loader import Models

    question = sample_questions(date.today())[SPOKEN_QUESTION]
    sound = Models().speaking().say(question.ask, question.language)
    _expect(any(sound.pcm), "silence")
    with (folder / SPOKEN_FILE).open("wb") as file, wave.open(file, "wb") as recording:
        recording.setparams((1, 2, sound.rate, 0, "NONE", ""))
        recording.writeframes(bytes(sound.rate // 2 * 2) + sound.pcm)
    return {}


def window(folder: Path) -> Found:
    from desktop_app.ui.checkup import check_window

    return check_window()


def microphone(folder: Path, chosen: str = "") -> Found:
    from desktop_app.ui.checkup import check_microphone

    return check_microphone(chosen)


def _expect(right: object, result: object) -> None:
    if not right:
        raise ArithmeticError(f"wrong result: {result!r}"[:200])


if __name__ == "__main__":
    name, scratch, *arguments = sys.argv[1:]
    probe: Callable[..., Found] = globals()[name]
    Path(scratch, f"{name}.json").write_text(json.dumps(probe(Path(scratch), *arguments)), encoding="utf-8")
    os._exit(0)  # as the product does: a library's own clean-up may hang
