"""Parts a table's readings into tracks: one figure of one machine, sensor or product, in order of time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from local_tools.answer import Cell, ResultTable
from local_tools.registry import Correctable
from local_tools.tables.analyses.specification import Limits, limits_of
from local_tools.tables.analyses.study import Study, Unsuited
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.view import View
from local_tools.tables.planning.understand import plant_of
from local_tools.tables.query import plan as p
from local_tools.tables.query.run import MOST_ROWS, Outcome

FEWEST_READINGS = 8
MOST_DIVISIONS = 200
# What may give readings a level of their own. A verdict or a remark would only set the odd ones apart.
DIVIDERS = ("machine", "line", "sensor", "team", "location", "product", "piece", "material", "spec", "model", "task")
DIVIDERS_ALONE = ({"name"}, {"type"}, {"parameter"}, {"uom", "unit_of_measure", "piece"})

Record = dict[p.Expression, Cell]
Groups = list[list[Record]]


@dataclass(frozen=True)
class Track:
    name: str
    figure: p.Output
    moments: tuple[str, ...]
    values: tuple[float, ...]
    specified: tuple[float | None, float | None]  # its lower and upper limits, where they hold throughout


@dataclass(frozen=True)
class Readings:
    outcome: Outcome
    tracks: list[Track]
    notes: list[str]


def read_tracks(study: Study, plan: p.Plan) -> Readings:
    """`plan` lists rows in order: their moment, perhaps the label of their series, then the figures."""
    view = plant_of(study.ctx)[0].views[plan.table]
    figures = [output for output in plan.outputs if _is_figure(study, output.of)]
    if not figures or plan.keys or any(p.walk(plan.outputs, p.Aggregate)):
        raise Correctable("This analysis needs a plan that lists rows with at least one figure.")
    if set(p.walk(tuple(p.walk(plan.where, p.Compare)), p.Field)) & set(p.walk(tuple(figures), p.Field)):
        raise Unsuited(study.say("sifted"))
    moments = [order.by for order in plan.order]
    named = [output.of for output in plan.outputs if output not in figures and output.of not in moments]
    named += _unit_columns(study, figures)
    dividers = [cell for cell in _dividers(view) if cell not in moments]
    limits = {figure: limits_of(view, figure.of) for figure in figures}
    wanted = [*moments, *named, *dividers, *(limit for pair in limits.values() for limit in pair if limit)]
    outputs = {of: p.Output("", of) for of in wanted} | {figure.of: figure for figure in figures}
    outcome = study.run(replace(plan, outputs=tuple(outputs.values())))
    records = [dict(zip(outputs, row, strict=True)) for row in outcome.rows]
    tracks = []
    for figure in figures:
        filled = [record for record in records if record[figure.of] is not None]
        labels = _labels_that_matter(filled, named, dividers, figure.of, limits[figure])
        tracks += [_track(study, group, labels, moments, figure, limits[figure]) for group in _parted(filled, labels)]
    enough = [track for track in tracks if len(track.values) >= FEWEST_READINGS]
    if not enough:
        most = max((len(track.values) for track in tracks), default=0)
        raise Unsuited(study.say("too_few", count=most, fewest=FEWEST_READINGS))
    short = study.words.listed((track.name for track in tracks if len(track.values) < FEWEST_READINGS), most=5)
    return Readings(outcome, enough, [study.say("left_out", names=short, fewest=FEWEST_READINGS)] if short else [])


def _is_figure(study: Study, expression: p.Expression) -> bool:
    return not isinstance(expression, p.Field) or study.words.column(expression).role is Role.NUMBER


def _unit_columns(study: Study, figures: Sequence[p.Output]) -> list[p.Field]:
    cells = p.walk(tuple(figures), p.Field)
    return [p.Field(cell.table, key) for cell in cells if (key := study.words.column(cell).unit_column)]


def _dividers(view: View) -> Iterator[p.Expression]:
    for label in view.own:
        few = label.role is Role.LABEL and label.column and 1 < label.column.distinct <= MOST_DIVISIONS
        alone = any(label.concepts <= concepts for concepts in DIVIDERS_ALONE)
        if few and (label.is_a(*DIVIDERS) or alone or view.master_of(label)):
            yield label.row


def _parted(records: list[Record], labels: Sequence[p.Expression]) -> Groups:
    groups: dict[tuple[Cell, ...], list[Record]] = defaultdict(list)
    for record in records:
        groups[tuple(record[label] for label in labels)].append(record)
    return [groups[key] for key in sorted(groups, key=str)]


def _labels_that_matter(
    records: list[Record], named: list[p.Expression], others: list[p.Expression], figure: p.Expression, limits: Limits
) -> list[p.Expression]:
    """The named labels, and any other that halves the scatter or parts rows with different limits."""

    def disorder(labels: list[p.Expression]) -> tuple[int, float]:
        groups = _parted(records, labels)
        mixed = sum(len(group) for group in groups if any(_only(group, limit) is None for limit in filled))
        if len(groups) * FEWEST_READINGS > len(records) and labels != named:
            return len(records) + 1, 0
        return mixed, sum(_scatter(_numbers(group, figure)) for group in groups)

    filled = [limit for limit in limits if limit and any(record[limit] is not None for record in records)]
    labels, (mixed, scatter) = named, disorder(named)
    while tried := [(disorder([*labels, other]), other) for other in others if other not in labels]:
        (now_mixed, now_scatter), best = min(tried, key=lambda attempt: attempt[0])
        if (now_mixed, now_scatter * 2) >= (mixed, scatter):
            break
        labels, mixed, scatter = [*labels, best], now_mixed, now_scatter
    return labels


def _scatter(values: Sequence[float]) -> float:
    middle = median(values)
    return sum(abs(value - middle) for value in values)


def _numbers(group: list[Record], figure: p.Expression) -> tuple[float, ...]:
    return tuple(float(record[figure] or 0) for record in group)


def _only(group: list[Record], limit: p.Expression | None) -> float | None:
    found = {record[limit] for record in group} - {None} if limit else set()
    return float(found.pop() or 0) if len(found) == 1 else None


def _track(
    study: Study,
    group: list[Record],
    labels: Sequence[p.Expression],
    moments: Sequence[p.Expression],
    figure: p.Output,
    limits: Limits,
) -> Track:
    words = study.words
    owners = [(label, group[0][label]) for label in labels]
    said = (words.condition(p.OneOf(of, (v,))) if isinstance(v, str | int) else words.value(v) for of, v in owners)
    whens = (" ".join(str(record[of]) for of in moments if record[of] is not None) for record in group)
    return Track(
        name=" ".join((*said, figure.label)),
        figure=figure,
        moments=tuple(when or str(place) for place, when in enumerate(whens, 1)),
        values=_numbers(group, figure.of),
        specified=(_only(group, limits[0]), _only(group, limits[1])),
    )


def tabulated(
    study: Study, headings: Sequence[str], measured: range, rows: list[tuple[Track, list[Cell]]]
) -> ResultTable:
    """A row for each finding. The `measured` cells are in the track's unit, which is a column where units differ."""
    units = {track.figure.unit for track, _ in rows}
    shared = next(iter(units)) if len(units) == 1 else None
    mixed = len(units) > 1

    def row(track: Track, cells: list[Cell]) -> tuple[Cell, ...]:
        if mixed and track.figure.unit == "%":
            cells = [c * 100 if at in measured and isinstance(c, float) else c for at, c in enumerate(cells)]
        return (track.name, *cells, *[track.figure.unit] * mixed)

    return ResultTable(
        columns=tuple(map(study.say, ("series", *headings, *["unit"] * mixed))),
        rows=tuple(row(*each) for each in rows[:MOST_ROWS]),
        units=(None, *(shared if at in measured else None for at in range(len(headings))), *[None] * mixed),
        total_rows=len(rows) if len(rows) > MOST_ROWS else None,
    )
