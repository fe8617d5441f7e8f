"""What the rest of its table says of a column of numbers, where its own header leaves room for doubt."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from local_tools.language.glossary import glossary
from local_tools.tables.catalogue import Role
from local_tools.tables.sheets.context import Context
from local_tools.tables.sheets.frame import SAMPLE, sample_of
from local_tools.tables.sheets.roles import find_ratio, is_level, is_running_total
from local_tools.tables.sheets.typed import Typed
from local_tools.tables.sheets.words import has, is_word, pattern, plain

MOST_COMPARED = 40
MOST_PLACES = 60  # sheds, lanes or the like that a plant numbers from 1
LEAST_PARTS = 3
# What is counted or timed, whatever table it is in.
_AMOUNTS = frozenset(
    {"output", "input", "good", "defect", "loss", "rework", "inspection", "usage", "target", "actual", "complete"}
    | {"run", "downtime", "fault", "repair", "labour", "overtime", "person", "piece", "package", "goods", "quantity"}
    | {"process", "stock", "incoming"}
)


def settle_numbers(columns: list[Typed], context: Context) -> None:
    numbers = [typed for typed in columns if typed.column.role is Role.NUMBER]
    for typed in list(takewhile(_is_numbered_place, numbers)):
        typed.amend(role=Role.LABEL, additive=False, size=0)
        numbers.remove(typed)
    numbers = numbers[:MOST_COMPARED]
    for typed in _measurements(numbers, context):
        typed.amend(additive=False)
    for typed in _parts_of_totals(numbers):
        typed.amend(additive=True)
    for typed in _running_totals(numbers):
        typed.amend(additive=False)
    _give_title_unit(numbers, context)


def _figures(typed: Typed) -> list[float]:
    return [value for value in sample_of(typed.values) if isinstance(value, int | float)]


def _names_amount(name: str) -> bool:
    concepts = glossary().concepts(name)
    kinds = concepts.union(*map(glossary().broader, concepts))
    listed = has("measure", name) or has("flow", name)
    return listed or not _AMOUNTS.isdisjoint(kinds) or bool(pattern("counted_word").search(plain(name)))


def _is_numbered_place(typed: Typed) -> bool:
    """Every row has one of 1 to N, each about as often, under a word such as "Shed" that counts nothing."""
    column = typed.column
    bare = typed.guessed and not column.unit and not column.heading
    if not bare or None in typed.values or _names_amount(column.name):
        return False
    times = Counter(_figures(typed))
    from_one = 1 < len(times) <= MOST_PLACES and set(times) == set(range(1, len(times) + 1))
    return from_one and min(times.values()) >= max(4, max(times.values()) / 4)


def _measurements(numbers: Sequence[Typed], context: Context) -> list[Typed]:
    """Those taken for amounts that are rather the results of a test."""
    subjects = " ".join(context.subjects)
    if has("level", subjects):
        return []
    from_lab = has("laboratory", subjects)
    found = _beside_limits(numbers, from_lab=from_lab)
    return found if has("subjects.output", subjects) else found + _among_readings(numbers, from_lab=from_lab)


def _beside_limits(numbers: Sequence[Typed], *, from_lab: bool) -> list[Typed]:
    """A figure that is held against a limit is a measurement, and the limit is no amount either."""
    found = []
    for at, limit in enumerate(numbers):
        if has("bound", limit.column.name) and (limit.guessed or not limit.column.additive):
            for typed in numbers[max(0, at - 1) : at + 2]:
                name = typed.column.name
                may_be_result = from_lab or is_word("subjects.actual", name) or not _names_amount(name)
                if typed is not limit and typed.guessed and may_be_result and _is_near(typed, limit):
                    found += [typed, limit]
    return found


def _is_near(typed: Typed, limit: Typed) -> bool:
    own, theirs = typed.column, limit.column
    return own.unit == theirs.unit and theirs.size / 10 <= own.size <= theirs.size * 4


def _among_readings(numbers: Sequence[Typed], *, from_lab: bool) -> list[Typed]:
    """Where a table holds only a sample's results, one that nothing else explains is a result too."""
    doubtful = [typed for typed in numbers if typed.guessed and not _names_amount(typed.column.name)]
    readings = [typed for typed in numbers if not typed.column.additive]
    if len(doubtful) + len(readings) < len(numbers) or len(readings) < (1 if from_lab else 2):
        return []
    samples = {at: sample_of(typed.values) for at, typed in enumerate(doubtful)}
    if any(find_ratio(sample_of(typed.values), samples) for typed in readings if typed.column.unit == "%"):
        return []  # what a percentage is worked out from was counted
    return [typed for typed in doubtful if min(_figures(typed), default=0) > 0]


def _parts_of_totals(numbers: Sequence[Typed]) -> list[Typed]:
    """Columns that add up to an amount in every row are amounts, whatever they are called."""
    found: list[Typed] = []
    for at, total in enumerate(numbers):
        if total.column.additive and not total.guessed:
            found += _adding_up_to(total, numbers[:at][::-1]) or _adding_up_to(total, numbers[at + 1 :])
    return [typed for typed in found if not typed.repeated and typed.column.unit != "%"]


def _adding_up_to(total: Typed, beside: Sequence[Typed]) -> Sequence[Typed]:
    """The nearest columns whose sum it is."""
    left = _with_blanks_as_zero(total)
    if len(set(left)) < LEAST_PARTS:
        return ()
    for taken, typed in enumerate(beside, 1):
        left = [rest - part for rest, part in zip(left, _with_blanks_as_zero(typed), strict=True)]
        if all(math.isclose(rest, 0, abs_tol=1e-6) for rest in left):
            return beside[:taken] if taken >= LEAST_PARTS else ()
    return ()


def _with_blanks_as_zero(typed: Typed) -> list[float]:
    return [float(value or 0) for value in typed.values[:MOST_COMPARED]]


def _running_totals(numbers: Sequence[Typed]) -> list[Typed]:
    summed = {typed: typed.values[:SAMPLE] for typed in numbers if typed.column.additive}
    return [
        typed
        for typed, values in summed.items()
        if not is_level(typed.column.name, typed.column.heading)
        and is_running_total(values, [theirs for other, theirs in summed.items() if other is not typed])
    ]


def _give_title_unit(numbers: Sequence[Typed], context: Context) -> None:
    """A title's "Unit: sets" holds for a table whose amounts are all of one kind and have no unit of their own."""
    amounts = [typed for typed in numbers if typed.column.additive]
    names = [f"{typed.column.heading} {typed.column.name}" for typed in amounts]
    mixed = any(has(kind, name) for name in names for kind in ("duration", "money", "own_count"))
    if context.noted_unit and not mixed and not any(typed.column.unit for typed in amounts):
        for typed in amounts:
            typed.amend(unit=context.noted_unit)
