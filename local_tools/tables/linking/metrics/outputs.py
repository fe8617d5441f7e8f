"""Counts that no column is named for: the output, the good that scrap leaves, and the reverse."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from local_tools.tables.linking.attribute import Attribute, is_bare
from local_tools.tables.linking.metrics.counts import GRADES, QUALIFIED, Counts
from local_tools.tables.linking.metrics.parts import LESS_LIKELY, LIKELY, UNLIKELY, heading_of, only, same_unit, summed
from local_tools.tables.linking.names import name_from, name_of, with_broader
from local_tools.tables.query import plan as p

_EITHER = 0.45  # two readings of one cost, so that the worker is asked which


def remainders(counts: Counts) -> Iterator[Attribute]:
    whole, bad = counts.whole, counts.bad
    if not whole:
        return
    passed = counts.good or (counts.made if whole is counts.input else None)
    if bad and not passed and (good := _good_from(whole, bad, counts)):
        yield good
    if passed and passed is not whole and not bad and same_unit(whole, passed):
        key, concept = ("bad", "defect") if counts.good else ("loss", "loss")
        lost = summed(key, p.Arithmetic(whole.row, "-", passed.row), whole.unit, name_from(concept))
        yield replace(lost, cost=LESS_LIKELY)


def _good_from(whole: Attribute, bad: Attribute, counts: Counts) -> Attribute | None:
    """The rest is good only if nothing else was taken out of the whole, as seconds or another kind of reject are."""
    names = name_from("good"), name_from("good", "output")
    others = [c for c in counts.amounts if c not in (whole, bad, *bad.members) and same_unit(c, bad)]
    if rest := only(c for c in others if whole.column and counts.add_up((c, bad), whole)):
        return summed("good", rest.row, whole.unit, *names, needs="good")
    rejects = [column for column in others if column.is_a("defect")]
    are_its_kinds = not rejects or "total" in bad.concepts or counts.add_up(rejects, bad)
    if not are_its_kinds or any(column.is_a(*GRADES) for column in others):
        return None
    return summed("good", p.Arithmetic(whole.row, "-", bad.row), whole.unit, *names, needs="good")


def outputs(counts: Counts) -> Iterator[Attribute]:
    """What "output" may mean where no column has that name."""
    output, good, whole = counts.output, counts.good, counts.whole
    named = (name_from("output"),)
    for column in _in_other_units(counts):
        yield replace(column, names=named, cost=UNLIKELY)
    if output and not _is_called_output(output):
        cost = UNLIKELY if _may_be_only_checked(output, counts) else LIKELY
        yield replace(output, names=output.names + named, cost=cost, members=())
    elif not output and good and whole and whole.column:
        yield from (replace(count, names=named, cost=_EITHER) for count in (good, whole))
    elif not output and good:
        yield replace(good, names=named, cost=LESS_LIKELY)


def _is_called_output(figure: Attribute) -> bool:
    """By its own name, and not only by a heading that also covers the target."""
    return "output" in with_broader(name_of(figure.column.name).concepts if figure.column else figure.concepts)


def _may_be_only_checked(figure: Attribute, counts: Counts) -> bool:
    """Rejects beside a count are all that speaks for it, and an inspector's log has those too."""
    spoken_for = counts.target or counts.topics & {"output", "process"} or figure.is_a("output", "process", "goods")
    return bool(counts.bad) and not spoken_for


def by_their_units(counts: Counts) -> Iterator[Attribute]:
    """Under the heading "Cases", "how many cases" means the output, and "the case plan" its target."""
    for count in dict.fromkeys((counts.output or counts.good, counts.made, counts.target)):
        if count and count.unit and count.unit == heading_of(count).lower():
            text = f"{count.unit} {count.label('en')}" if count is counts.target else count.unit
            yield replace(count, names=(name_of(text),), cost=LESS_LIKELY)


def _in_other_units(counts: Counts) -> Iterator[Attribute]:
    """The same output, weighed as well as counted."""
    output = counts.output
    for column in counts.amounts:
        if column is output or column.is_a(*QUALIFIED):
            continue
        is_same_goods = is_bare(column.names[0]) or (column.is_a("pack") and bool(column.unit))
        remeasured = output is not None and is_same_goods and column.unit != output.unit
        if column is counts.made or column.is_a("complete") or (remeasured and not column.is_a("input", "usage")):
            yield column
