"""The limits of an individuals chart, and a process's capability against its specification."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import fmean, stdev

from local_tools.answer import Answer, Cell, Chart
from local_tools.context import ToolContext
from local_tools.registry import Correctable, Effect, tool
from local_tools.tables.analyses.drawing import Line, line_chart
from local_tools.tables.analyses.study import Findings, Study, Unsuited
from local_tools.tables.analyses.tracks import Track, read_tracks, tabulated
from local_tools.tables.query import plan as p

D2 = 1.128  # the mean range of two normal readings, in standard deviations
RELIABLE_READINGS = 25
MOST_SAID = 3
HEADINGS = ("readings", "mean", "lcl", "ucl", "lsl", "usl", "beyond", "cp", "ppk", "cpk")


@dataclass(frozen=True)
class Process:
    track: Track

    @cached_property
    def mean(self) -> float:
        return fmean(self.track.values)

    @cached_property
    def sigma(self) -> float:
        """From one reading to the next, so that a drift shows beyond the limits and does not widen them."""
        return fmean(abs(later - earlier) for earlier, later in pairwise(self.track.values)) / D2

    @property
    def limits(self) -> tuple[float, float]:
        return self.mean - 3 * self.sigma, self.mean + 3 * self.sigma

    @cached_property
    def beyond(self) -> list[int]:
        low, high = self.limits
        return [at for at, value in enumerate(self.track.values) if self.sigma and not low <= value <= high]

    @property
    def cp(self) -> float | None:
        lower, upper = self.track.specified
        return None if lower is None or upper is None or not self.sigma else (upper - lower) / (6 * self.sigma)

    @property
    def cpk(self) -> float | None:
        return self._index(self.sigma)

    @property
    def ppk(self) -> float | None:
        return self._index(stdev(self.track.values))

    def _index(self, sigma: float) -> float | None:
        sides = zip(self.track.specified, (-1, 1), strict=True)
        margins = [side * (limit - self.mean) for limit, side in sides if limit is not None]
        return min(margins) / (3 * sigma) if margins and sigma else None

    @property
    def cells(self) -> list[Cell]:
        levels = (self.mean, *self.limits, *self.track.specified)
        return [len(self.track.values), *levels, len(self.beyond), self.cp, self.ppk, self.cpk]


@tool(effect=Effect.READ, for_model=False, title={"en": "Control limits and Cpk", "zh": "控制限与Cpk"})
def control_limits(ctx: ToolContext, query: p.Query, lower: float | None = None, upper: float | None = None) -> Answer:
    """Chart readings against their control limits. `lower` and `upper` replace the table's specification limits."""
    if lower is not None and upper is not None and lower >= upper:
        raise Correctable("The lower specification limit must be below the upper one.")
    study = Study(ctx)
    return study.answer(query, lambda plan: _findings(study, plan, (lower, upper)))


def _findings(study: Study, plan: p.Plan, given: tuple[float | None, float | None]) -> Findings:
    readings = read_tracks(study, plan)
    tracks = readings.tracks
    if given != (None, None):
        if len({track.figure for track in tracks}) > 1:
            raise Unsuited(study.say("one_figure"))
        tracks = [replace(track, specified=given) for track in tracks]
    processes = sorted(map(Process, tracks), key=lambda each: (each.cpk is None, each.cpk, -len(each.beyond)))
    worst = processes[0]
    said = [_said(study, process) for process in processes[:MOST_SAID]]
    said += [study.say("more_series", count=len(processes) - MOST_SAID)] * (len(processes) > MOST_SAID)
    lacks = {
        "needs_limits": [track for track in tracks if track.specified == (None, None)],
        "constant": [process.track for process in processes if not process.sigma],
        "rough": [track for track in tracks if len(track.values) < RELIABLE_READINGS],
    }
    notes = [
        study.say(key, names=study.words.listed((track.name for track in lacking), most=3), fewest=RELIABLE_READINGS)
        for key, lacking in lacks.items()
        if lacking
    ]
    return Findings(
        readings.outcome,
        headline=said[0],
        details=said[1:],
        figure=f"Cpk {worst.cpk:.2f}" if worst.cpk is not None and len(processes) == 1 else None,
        table=tabulated(study, HEADINGS, range(1, 6), [(process.track, process.cells) for process in processes]),
        chart=_chart(study, worst),
        notes=readings.notes + notes,
    )


def _said(study: Study, process: Process) -> str:
    track = process.track
    mean, low, high, lower, upper = (
        study.words.value(level, track.figure.unit) for level in (process.mean, *process.limits, *track.specified)
    )
    counts = {"beyond": len(process.beyond), "count": len(track.values)}
    text = study.say("control", name=track.name, mean=mean, low=low, high=high, **counts)
    indices = {"cpk": process.cpk, "cp": process.cp, "ppk": process.ppk}
    listed = study.words.listed(f"{study.say(key)} {index:.2f}" for key, index in indices.items() if index is not None)
    key = "at_most" if track.specified[0] is None else "at_least" if track.specified[1] is None else "between"
    specification = study.say(key, lower=lower, upper=upper)
    return study.say("capable", control=text, indices=listed, specification=specification) if listed else text


def _chart(study: Study, process: Process) -> Chart:
    track = process.track
    levels = zip(HEADINGS[1:6], (process.mean, *process.limits, *track.specified), strict=True)
    limits = {study.say(key): level for key, level in levels if level is not None}
    return line_chart(track.name, [Line(track, track.values, process.beyond)], track.figure.unit, limits)
