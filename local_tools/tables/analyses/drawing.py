"""Tracks as a line chart, on one axis of time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from local_tools.answer import Chart, Series
from local_tools.tables.analyses.tracks import Track

MOST_POINTS = 400
MOST_LINES = 6


class Line(NamedTuple):
    track: Track
    values: Sequence[float]
    marked: Collection[int]


def line_chart(title: str, lines: Sequence[Line], unit: str | None, limits: dict[str, float]) -> Chart:
    """A long track is thinned evenly, and its marked points are kept."""
    lines = lines[:MOST_LINES]
    places = [_places(line.track) for line in lines]
    axis = list(dict.fromkeys(place for each in places for place in each))
    axis = sorted(axis) if len(lines) > 1 else axis
    marks = [{each[at] for at in line.marked} for line, each in zip(lines, places, strict=True)]
    kept = {*_thinned(axis), *_thinned(sorted(set().union(*marks)))}
    axis = [place for place in axis if place in kept]
    series = tuple(
        Series(
            name=line.track.name,
            values=tuple(map(dict(zip(each, line.values, strict=True)).get, axis)),
            marked=tuple(at for at, place in enumerate(axis) if place in marked),
        )
        for line, each, marked in zip(lines, places, marks, strict=True)
    )
    labels = tuple(moment for moment, _ in axis)
    return Chart(kind="line", title=title, labels=labels, series=series, unit=unit, limits=limits)


def _places(track: Track) -> list[tuple[str, int]]:
    """Readings of the same moment stand one after another."""
    seen: Counter[str] = Counter()
    places = []
    for moment in track.moments:
        places.append((moment, seen[moment]))
        seen[moment] += 1
    return places


def _thinned(places: list[tuple[str, int]]) -> list[tuple[str, int]]:
    return places[:: 1 + (len(places) - 1) // MOST_POINTS] if places else []
