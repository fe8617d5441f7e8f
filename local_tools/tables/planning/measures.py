"""Chooses the measure where a question names none, and puts a figure in the unit that was asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from local_tools.language.units import Unit, convert, convertible
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import GENERIC, MEASURED, OF_DIMENSION, STAND_INS
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.planning.draft import RANKING, Draft, Misfit
from local_tools.tables.query import plan as p

HOURS_A_DAY = 24
LIMITS = ("target", "minimum", "maximum", "standard")
TIMED = frozenset({"downtime", "overtime", "fault", "labour", "loss", "repair"})


def fits_hint(measure: Attribute, hint: str) -> bool:
    if hint == "duration" and not measure.unit:
        return measure.is_a("duration", "downtime", "overtime", "interval", "length")
    return measure.is_a(hint, *STAND_INS.get(hint, ())) or (hint == "duration" and measure.is_a("length"))


def fits_unit(measure: Attribute, link: Link) -> bool:
    if measure.measured_in:
        return any(convertible(unit, measure.measured_in) for unit in link.units)
    if measure.is_a("duration", "downtime", "overtime") and measure.column and measure.additive:
        # With no unit in the header, only the size of the figures tells minutes from hours.
        symbol = "min" if float(measure.column.high or 0) > HOURS_A_DAY else "h"
        return any(unit.symbol == symbol for unit in link.units)
    implied = (OF_DIMENSION.get(unit.dimension, ()) for unit in link.units)
    return any(measure.is_a(*concepts) or concepts == ("piece",) for concepts in implied) or any(
        (measure.unit or "").startswith(unit.symbol) for unit in link.units
    )


def unnamed_measure(draft: Draft, hints: Sequence[str], units: Sequence[Link], *, things: bool = False) -> Attribute:
    """The measure that the question's other words point to. `things` asks for one that counts them."""
    pointed = bool(hints or any(unit.dimension != "count" for link in units for unit in link.units))
    candidates = [
        measure
        for measure in draft.view.of_role(Role.NUMBER)
        if _can_go_unnamed(draft, measure)
        and (pointed or _is_plainly_the_figure(draft, measure, things=things))
        and _suits_its_nouns(draft, measure, pointed)
        and all(fits_hint(measure, hint) for hint in hints)
        and all(fits_unit(measure, unit) and (measure.measured_in or not pointed or measure.additive) for unit in units)
    ]
    made = {output.row for output in draft.view.of_role(Role.NUMBER, "output") if _is_plain_output(output)}
    as_asked = [measure for measure in candidates if all(measure.measured_in in link.units for link in units)]
    options = []
    for measure in candidates:
        is_output = measure.row in made and "usage" not in draft.atoms(Kind.LOOSE)
        if is_output or not _stands_in_for_another(draft, measure, pointed):
            converted = 0.7 if as_asked and measure not in as_asked else 0
            options.append((measure, _unlikeliness(draft, measure, candidates, made, pointed) + converted))
    draft.charge("only_figure_that_fits" if len(options) == 1 else "figure_guessed", 0)
    return draft.pick([(measure, cost + measure.cost * 2) for measure, cost in options], "no_measure")


def _can_go_unnamed(draft: Draft, measure: Attribute) -> bool:
    own = not measure.joined or not draft.view.date
    plain = measure.column or (measure.is_a("defect", "loss") and measure.additive and not measure.needs)
    return own and bool(plain) and not measure.is_a(*LIMITS)


def _is_plainly_the_figure(draft: Draft, measure: Attribute, *, things: bool) -> bool:
    fits = measure.counts_things and is_quantity(measure) if things else measure.additive or _stands_alone(draft)
    return fits and _is_what_the_table_is_of(draft, measure)


def _suits_its_nouns(draft: Draft, measure: Attribute, pointed: bool) -> bool:
    if any(link.atoms.isdisjoint(measure.implied) for link in draft.free(Kind.COUNTED_IN)):
        return False
    of_pieces = "piece" in draft.atoms(Kind.LOOSE) and (not pointed or _says_pieces(draft))
    return not of_pieces or not measure.is_a("energy", "duration", "money")


def _is_plain_output(measure: Attribute) -> bool:
    return measure.additive and "output" in measure.concepts and not measure.is_a("target", "defect")


def _unlikeliness(
    draft: Draft, measure: Attribute, candidates: list[Attribute], made: set[p.Expression], pointed: bool
) -> float:
    topics, loose = draft.atoms(Kind.TOPIC) - GENERIC, draft.atoms(Kind.LOOSE)
    own = [candidate for candidate in candidates if candidate.column and not candidate.joined]
    spoken_of = measure.is_a(*(topics - {"output"} if made else topics), *(loose & {"loss", "usage"}))
    if spoken_of or own == [measure] or (measure.row in made and "output" in topics | loose):
        return 0.5 if len(own) > 1 and measure.is_a("defect") and "defect" not in topics else 0.1
    if measure.is_a("stock"):
        return 0.25
    if measure.row in made:
        return 0.4
    return 0.55 if measure.additive and (pointed or (topics and measure.is_a("duration"))) else 1.0


def _says_pieces(draft: Draft) -> bool:
    counting = {span for span, units in draft.question.lattice.units if units[0].dimension == "count"}
    return any(link.kind is Kind.LOOSE and link.span in counting for link in draft.links)


def _is_what_the_table_is_of(draft: Draft, measure: Attribute) -> bool:
    """A log of complaints has a column of refunds, but "complaints" does not mean their sum."""
    titles = draft.view.titles
    if not measure.is_a("money", "duration") or not measure.concepts.isdisjoint(titles):
        return True
    return not measure.is_a("money") and (not titles.isdisjoint(TIMED) or not draft.has(Kind.TOPIC))


def is_quantity(measure: Attribute) -> bool:
    return bool(measure.unit) or measure.is_a(
        "quantity", "piece", "output", "defect", "stock", "good", "goods", "package", "process", "actual", "usage"
    )


def _stands_alone(draft: Draft) -> bool:
    figures = (attribute for attribute in draft.view.own if attribute.role is Role.NUMBER)
    return sum(not figure.is_a(*LIMITS) for figure in figures) == 1


def _stands_in_for_another(draft: Draft, measure: Attribute, pointed: bool) -> bool:
    """ "How many did we make" is not answered from a table of rejects, nor "use" from the stock."""
    wanted = draft.atoms(Kind.LOOSE) & MEASURED
    if not wanted or measure.is_a(*wanted) or (wanted == {"usage"} and measure.is_a("energy")):
        return False
    particular = any(link.kind is Kind.VALUE and not draft.view.is_place(link.of) for link in draft.links)
    particular = (particular and not any(link.partial for link in draft.links)) or draft.has(Kind.TOPIC)
    return not particular or measure.is_a("stock") or ("usage" in wanted and not pointed and measure.is_a("duration"))


def in_asked_unit(draft: Draft, output: p.Output, measure: Attribute) -> p.Output:
    if measure.is_percent_reading and not draft.free(Kind.UNIT):
        return replace(output, of=p.Arithmetic(output.of, "*", p.Constant(100)), unit="％")
    for link in draft.free(Kind.UNIT) or _units_in_its_name(draft, measure):
        source = measure.measured_in
        if not fits_unit(measure, link):
            continue
        draft.use(link)
        if not source:
            draft.charge("unit_assumed", 0.3)
        target = next((unit for unit in link.units if source and convertible(unit, source)), None)
        if source and target and source not in link.units and target.dimension != "fraction":
            if _another_is_in(draft, target, measure):
                draft.doubt("another_column_in_that_unit")
            offset = convert(0, source, target)
            scaled = p.Arithmetic(output.of, "*", p.Constant(convert(1, source, target) - offset))
            output = replace(output, of=p.Arithmetic(scaled, "+", p.Constant(offset)) if offset else scaled)
            return replace(output, unit=target.symbol)
    return output


def _units_in_its_name(draft: Draft, measure: Attribute) -> list[Link]:
    """ "Labour hours" may name a column of minutes, and still asks for hours."""
    named = [link for link in draft.every(Kind.COLUMN) if link.of is measure and not link.literal]
    if not measure.measured_in or measure.measured_in.dimension != "time":
        return []
    units = (link for link in draft.question.plain_links if link.kind is Kind.UNIT and len(draft.said(link)) > 1)
    return [unit for unit in units if any(link.start < unit.start and unit.end == link.end for link in named)]


def _another_is_in(draft: Draft, unit: Unit, measure: Attribute) -> bool:
    """A column that is already in the unit is more likely meant than one that must be converted."""
    named = any(link.of is measure and link.literal and link.names_it for link in draft.every(Kind.COLUMN))
    if unit.dimension == "time" or (named and unit.dimension == "mass"):
        return False
    return any(other.measured_in == unit and other.additive for other in draft.view.own)


def check_measures(draft: Draft) -> None:
    """Every word that says what kind of figure is wanted must hold of one that is given."""
    given = draft.measures + [threshold.measure for threshold in draft.thresholds if threshold.measure]
    for cue in draft.links:
        if cue.kind is Kind.AMOUNT and cue.hint and not any(fits_hint(measure, cue.hint) for measure in given):
            raise Misfit("no_measure")
    counted = (draft.after(cue, ()) for cue in draft.links if cue.kind is Kind.COUNT_OF)
    asks_for_goods = any(noun and noun.kind is Kind.LOOSE and "goods" in noun.atoms for noun in counted)
    gives_goods = any(each.counts_things or each.is_a("output", "input", "weight", "stock") for each in draft.measures)
    if asks_for_goods and draft.measures and not gives_goods:
        raise Misfit("no_measure")
    if "sensor" in draft.atoms(Kind.LOOSE) and not draft.has(Kind.ANALYSE, Kind.UNUSUAL, Kind.CONTROL):
        raise Misfit  # only an analysis takes "sensor data" to mean all the readings
    if "rate" in draft.atoms(Kind.TOPIC) and not any(measure.unit == "%" for measure in given):
        raise Misfit("no_measure")
    for link in draft.take(Kind.COUNTED_IN):
        if given and not any(measure.implied & link.atoms or not measure.column for measure in given):
            raise Misfit("wrong_unit", link)
        if not given:
            draft.charge("unit_of_nothing", 0.8)
    for cost in (link for link in draft.links if link.kind is Kind.LOOSE and "cost" in link.atoms):
        # "Cost us the most minutes" is not about money, but "what did it cost" is.
        told = (
            draft.has(Kind.UNIT)
            or draft.atoms(Kind.LOOSE) & {"duration", "piece"}
            or any(link.hint for link in draft.links)
        )
        ranked = draft.has(*RANKING, Kind.AMOUNT, Kind.COUNT_OF)
        told = told or (ranked and any(link.start > cost.start for link in draft.every(Kind.COLUMN, Kind.TOPIC)))
        if not told or not any(measure.is_a("duration", "defect", "downtime", "money") for measure in given):
            raise Misfit("no_measure")
    if "usage" in draft.atoms(Kind.LOOSE) and any(m.is_a("stock") or not m.total for m in draft.measures):
        raise Misfit("no_measure")
