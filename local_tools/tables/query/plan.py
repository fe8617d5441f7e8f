"""What to compute, as data: built from a question, checked against the catalogue, then run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter

from local_tools.answer import Json
from local_tools.language.periods import Period

Function = Literal["sum", "avg", "min", "max", "count", "distinct"]
Operator = Literal["+", "-", "*", "/"]
Relation = Literal[">", ">=", "<", "<=", "=", "!="]
TimeGrain = Literal["day", "week", "month", "quarter", "year"]
Node = TypeVar("Node")


@dataclass(frozen=True)
class Field:
    """A column of the plan's table, or of a master list that it joins."""

    table: str
    column: str


@dataclass(frozen=True)
class Constant:
    value: float | str


@dataclass(frozen=True)
class Arithmetic:
    left: Expression
    operator: Operator
    right: Expression


@dataclass(frozen=True)
class Added:
    """The sum of a row's cells, of which some may be blank."""

    terms: tuple[Expression, ...]


@dataclass(frozen=True)
class Bucket:
    """The plant's day, week, month, quarter or year that a date falls in."""

    of: Field
    grain: TimeGrain


@dataclass(frozen=True)
class Aggregate:
    function: Function
    of: Expression | None = None
    where: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Nested:
    """The one figure that another plan gives."""

    figure: Plan


Expression = Field | Constant | Arithmetic | Added | Bucket | Aggregate | Nested


@dataclass(frozen=True)
class OneOf:
    of: Expression
    values: tuple[str | int, ...]
    negated: bool = False


@dataclass(frozen=True)
class Among:
    """The value is in the first column of another plan's result."""

    of: Expression
    plan: Plan
    negated: bool = False


@dataclass(frozen=True)
class Contains:
    of: Field
    text: str
    negated: bool = False


@dataclass(frozen=True)
class Within:
    of: Field
    period: Period
    negated: bool = False


@dataclass(frozen=True)
class Compare:
    left: Expression
    relation: Relation
    right: Expression


@dataclass(frozen=True)
class Filled:
    cell: Expression
    negated: bool = False


@dataclass(frozen=True)
class AnyOf:
    options: tuple[Condition, ...]


Condition = OneOf | Among | Contains | Within | Compare | Filled | AnyOf


@dataclass(frozen=True)
class Output:
    label: str
    of: Expression
    unit: str | None = None  # "%" marks a fraction


@dataclass(frozen=True)
class Order:
    by: Expression
    descending: bool


@dataclass(frozen=True)
class Plan:
    """Rows of one table, or one row for each combination of `keys`."""

    table: str
    where: tuple[Condition, ...] = ()
    keys: tuple[Output, ...] = ()
    outputs: tuple[Output, ...] = ()
    having: tuple[Condition, ...] = ()
    order: tuple[Order, ...] = ()
    places: tuple[int, int] | None = None  # the first and last rank to keep; ties all stay
    ranked_within: tuple[Expression, ...] = ()
    across: Literal["count", "avg", "min", "max", "product"] | None = None  # reduces the groups to one figure

    @property
    def columns(self) -> tuple[Output, ...]:
        return self.outputs if self.across else self.keys + self.outputs


@dataclass(frozen=True)
class Query:
    """One plan, or several whose figures are set side by side or combined."""

    plans: tuple[Plan, ...]
    combine: Literal["beside", "minus", "gap", "change", "per", "most", "least"] = "beside"
    sides: tuple[str, ...] = ()  # what tells the plans apart
    keep: int = 1  # how many of the most or least
    per: float = 1  # "per 1,000 pieces"
    order: Literal["most", "least"] | None = None  # keeps only that end of the combined figures


def walk(node: object, kind: type[Node]) -> Iterator[Node]:
    """Each part of that kind, leaving out the plans within a plan."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, kind):
            yield node
        if isinstance(node, tuple):
            waiting += reversed(node)
        else:
            waiting += [getattr(node, name) for name in _parts_of(type(node))]  # type: ignore[arg-type]


@cache
def _parts_of(kind: type) -> tuple[str, ...]:
    """The fields that can hold other parts, the last first."""
    if not is_dataclass(kind) or kind in (Field, Constant, Period):
        return ()
    plain = {"str", "str | None", "bool", "tuple[str | int, ...]", "Plan"}
    return tuple(field.name for field in reversed(fields(kind)) if field.type not in plain)


def restricted(expression: Expression, conditions: tuple[Condition, ...]) -> Expression:
    """The same figure, over only the rows that meet the conditions."""
    if isinstance(expression, Aggregate):
        return replace(expression, where=expression.where + conditions)
    if isinstance(expression, Arithmetic):
        left, right = restricted(expression.left, conditions), restricted(expression.right, conditions)
        return Arithmetic(left, expression.operator, right)
    return expression


def ratio_of_sums(top: Expression, bottom: Expression) -> Expression:
    """A row that lacks either figure counts towards neither, since a blank is not a zero."""
    return Arithmetic(Aggregate("sum", top, (Filled(bottom),)), "/", Aggregate("sum", bottom, (Filled(top),)))


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def as_json(node: Query | Plan | Period) -> Json:
    return dict(_adapter(type(node)).dump_python(node, mode="json"))


def from_json(kind: type[Node], data: Json) -> Node:
    node: Node = _adapter(kind).validate_python(data)
    return node
