"""Readings that lie far from the rest of their own series."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median

from local_tools.answer import Answer, Cell, Chart
from local_tools.context import ToolContext
from local_tools.registry import Effect, tool
from local_tools.tables.analyses.drawing import Line, line_chart
from local_tools.tables.analyses.study import Findings, Study
from local_tools.tables.analyses.tracks import Track, read_tracks, tabulated
from local_tools.tables.query import plan as p

FAR = 3.5  # standard deviations
MAD_TO_DEVIATION = 1.4826  # of a normal distribution
MOST_SAID = 3


@dataclass(frozen=True)
class Spread:
    """A track's middle and scatter, measured so that its odd readings do not widen them."""

    track: Track

    @cached_property
    def middle(self) -> float:
        return median(self.track.values)

    @cached_property
    def deviation(self) -> float:
        gaps = [abs(value - self.middle) for value in self.track.values]
        # Where most readings are the same, the median gap is zero and every other reading would be odd.
        return MAD_TO_DEVIATION * median(gaps) or math.sqrt(fmean(gap * gap for gap in gaps))

    @cached_property
    def scores(self) -> list[float]:
        return [(value - self.middle) / self.deviation if self.deviation else 0.0 for value in self.track.values]

    @cached_property
    def odd(self) -> list[int]:
        return [at for at, score in enumerate(self.scores) if abs(score) > FAR]

    @property
    def usual(self) -> tuple[float, float]:
        low = self.middle - FAR * self.deviation
        return low if min(self.track.values) < 0 else max(low, 0.0), self.middle + FAR * self.deviation


@tool(effect=Effect.READ, for_model=False, title={"en": "Find unusual readings", "zh": "查找异常读数"})
def find_unusual(ctx: ToolContext, query: p.Query) -> Answer:
    """List and chart the readings that lie far from the median of their own series."""
    study = Study(ctx)
    return study.answer(query, lambda plan: _findings(study, plan))


def _findings(study: Study, plan: p.Plan) -> Findings:
    readings = read_tracks(study, plan)
    spreads = sorted(map(Spread, readings.tracks), key=lambda spread: -max(map(abs, spread.scores)))
    odd = sorted(((spread, at) for spread in spreads for at in spread.odd), key=lambda o: -abs(o[0].scores[o[1]]))
    rows: list[tuple[Track, list[Cell]]] = [
        (spread.track, [spread.track.moments[at], spread.track.values[at], spread.middle, *spread.usual])
        for spread, at in odd
    ]
    count = sum(len(track.values) for track in readings.tracks)
    names = study.words.listed(dict.fromkeys(track.figure.label for track in readings.tracks))
    key = ("none_unusual", "one_unusual", "unusual")[min(len(odd), 2)]
    details = [_said(study, spread, at) for spread, at in odd[:MOST_SAID]]
    return Findings(
        readings.outcome,
        headline=study.say(key, odd=len(odd), count=count, names=names),
        details=details or [_usual(study, spread) for spread in spreads[:MOST_SAID]],
        figure=str(len(odd)),
        table=tabulated(study, ("when", "reading", "median", "usual_low", "usual_high"), range(1, 5), rows),
        chart=_chart(study, spreads, names),
        notes=readings.notes,
    )


def _usual(study: Study, spread: Spread, key: str = "usually", **values: object) -> str:
    low, high = (study.words.value(bound, spread.track.figure.unit) for bound in spread.usual)
    return study.say(key, name=spread.track.name, low=low, high=high, **values)


def _said(study: Study, spread: Spread, at: int) -> str:
    value = study.words.value(spread.track.values[at], spread.track.figure.unit)
    return _usual(study, spread, "odd_reading", value=value, when=spread.track.moments[at])


def _chart(study: Study, spreads: list[Spread], names: str) -> Chart:
    """Figures in different units are compared by how far each is from its own median."""
    if len({spread.track.figure for spread in spreads}) > 1:
        lines = [Line(spread.track, spread.scores, spread.odd) for spread in spreads]
        bounds = {study.say("usual_low"): -FAR, study.say("usual_high"): FAR}
        return line_chart(study.say("scores", names=names), lines, "σ", bounds)
    first = spreads[0]
    levels = zip(("usual_low", "usual_high", "median"), (*first.usual, first.middle), strict=True)
    limits = {study.say(key): level for key, level in levels} if len(spreads) == 1 else {}
    lines = [Line(spread.track, spread.track.values, spread.odd) for spread in spreads]
    return line_chart(names, lines, first.track.figure.unit, limits)
