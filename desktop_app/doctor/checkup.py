"""Every check, in order."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

from desktop_app.doctor import station
from desktop_app.doctor.finding import Finding, Verdict, problem
from desktop_app.doctor.native import probe
from desktop_app.doctor.rehearsal import rehearse
from desktop_app.settings import system_language
from local_tools.language.normalise import Language
from models.loader import Models

LEAST_PATIENCE_SECONDS = 300
PATIENCE_IN_QUESTIONS = 5


def station_language(home: Path) -> Language:
    chosen = station.configuration(home)[1].language
    return system_language() if chosen == "auto" else chosen


def check_station(home: Path) -> Iterator[Finding]:
    configured, settings = station.configuration(home)
    patience = max(LEAST_PATIENCE_SECONDS, PATIENCE_IN_QUESTIONS * settings.limits.question_seconds)
    with tempfile.TemporaryDirectory(prefix="linehand-doctor-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        yield (processor := probe("processor", scratch, patience))
        if processor.verdict is Verdict.PROBLEM:
            return
        yield from (station.memory(), station.disk(home), station.databases(home), configured)
        yield from (files := list(station.model_files(Models())))
        yield probe("window", scratch, patience)
        yield probe("microphone", scratch, patience, settings.voice.microphone)
        if any(finding.verdict is Verdict.PROBLEM for finding in files):
            yield problem("start", "not_rehearsed")
            return
        yield from (probe(name, scratch, patience) for name in ("chat", "search", "scans", "speech"))
        yield from rehearse(scratch, settings.limits, patience)
