"""Keeps a plan from adding up what must not be added: units, days of stock, and operations on the same parts."""

from __future__ import annotations

from dataclasses import replace

from local_tools.language.normalise import fold
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.view import View
from local_tools.tables.planning.draft import Draft, Misfit
from local_tools.tables.query import plan as p


def safeguard(draft: Draft, plan: p.Plan) -> p.Plan:
    return _by_operation(draft, _by_unit(draft, _on_one_date(draft, plan)))


def _summed(draft: Draft, plan: p.Plan) -> list[Attribute]:
    sums = [total for total in p.walk((plan.outputs, plan.having), p.Aggregate) if total.function == "sum"]
    return [attribute for cell in p.walk(tuple(s.of for s in sums), p.Field) if (attribute := draft.view.at(cell))]


def _on_one_date(draft: Draft, plan: p.Plan) -> p.Plan:
    """A stock that is counted every month is the last count, not the sum of them."""
    date = draft.view.date
    tested = [threshold.measure for threshold in draft.thresholds if threshold.measure]
    levels = [a for a in _summed(draft, plan) + tested if a.column and a.column.level]
    listed_once = any(
        draft.view.is_unique(label) and label.is_a("name", "material", "spare", "product")
        for label in draft.view.labels
    )
    if not levels or not date or date.joined or listed_once:
        return plan
    if any(isinstance(key.of, p.Bucket) and key.of.grain == "day" for key in plan.keys):
        return plan
    over_time = any(isinstance(key.of, p.Bucket) for key in plan.keys)
    if over_time and date.column and date.column.grain == "month":
        return plan
    if over_time or draft.alternatives:
        raise Misfit("level_over_time", attribute=levels[0])
    last = p.Plan(plan.table, draft.where, outputs=(p.Output("", p.Aggregate("max", date.row)),))
    return replace(plan, where=(*plan.where, p.Compare(date.row, "=", p.Nested(last))))


def _by_unit(draft: Draft, plan: p.Plan) -> p.Plan:
    """Where each row has a unit of its own, each unit gets its own total."""
    priced = any(measure.is_a("money") for measure in draft.measures)
    for attribute in () if priced or plan.across or plan.places else _summed(draft, plan):
        if attribute.column and attribute.column.unit_column and isinstance(attribute.row, p.Field):
            unit = draft.view.at(p.Field(attribute.row.table, attribute.column.unit_column))
            if unit and all(key.of != unit.row for key in plan.keys):
                return replace(plan, keys=(*plan.keys, p.Output(draft.label(unit), unit.row)))
    return plan


def operation_word(view: View, operation: Attribute) -> str:
    """What the plant's choice of operation is remembered under, among its taught words."""
    return fold(f"{view.table.name} · {operation.label('en')}")


def _by_operation(draft: Draft, plan: p.Plan) -> p.Plan:
    """The same parts pass each operation, so output is one operation's, and yields multiply."""
    rolled = draft.take(Kind.ROLLED)
    operations = [a for a in draft.view.own if a.role is Role.LABEL and a.concepts - {"name", "code"} == {"process"}]
    operations = [a for a in operations if a.column and a.column.distinct > 1]
    counted = any(a.is_a("output", "good", "input") for a in _summed(draft, plan))
    cells = {
        *p.walk((plan.where, plan.keys), p.Field),
        *(each.attribute.row for g in draft.alternatives for each in g if each.attribute),
    }
    if not operations or not counted or operations[0].row in cells:
        if rolled:
            raise Misfit
        return plan
    operation = operations[0]
    words = draft.question.ctx.library.teachings.words()
    chosen = next(
        (meaning for word, meaning in words.items() if fold(word) == operation_word(draft.view, operation)), ""
    )
    is_yield = any(measure.unit == "%" and measure.is_a("good") for measure in draft.measures)
    if is_yield and (rolled or signals(fold(chosen), Kind.ROLLED)) and not plan.keys:
        label = draft.say("rolled", of=plan.outputs[0].label)
        key = p.Output(draft.label(operation), operation.row)
        return replace(plan, keys=(key,), outputs=(replace(plan.outputs[0], label=label),), across="product")
    if values := tuple(value for value in draft.view.values(operation).named if fold(str(value)) == fold(chosen)):
        return replace(plan, where=(*plan.where, p.OneOf(operation.row, values)))
    if (draft.has(Kind.ALL) and draft.has(Kind.SUM)) or signals(fold(chosen), Kind.SUM):
        return plan
    if any(subject.attribute is operation for subject in draft.subjects):
        return plan
    raise Misfit("operations", attribute=operation)
