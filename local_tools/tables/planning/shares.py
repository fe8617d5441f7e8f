"""Reads a share: one figure as a part of another, or the part of a figure that some rows have."""

from __future__ import annotations

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import GENERIC
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.metrics import share_of
from local_tools.tables.planning.counting import mentions_records
from local_tools.tables.planning.draft import CLEAR, SHARING, Draft, Filter, Misfit, is_column, is_kind
from local_tools.tables.planning.figures import Figure
from local_tools.tables.planning.measures import unnamed_measure
from local_tools.tables.query import plan as p


def read_share(draft: Draft, figures: list[Figure]) -> tuple[p.Output, Filter | None] | None:
    """The share, and the condition that makes the part, which is taken out of the filters."""
    cues = draft.take(*SHARING)
    if not cues or (len(figures) == 1 and figures[0].is_percentage):
        return None
    cue, measures = cues[0], [figure.measure for figure in figures if figure.measure]
    if len(measures) == 2 and cue.kind is not Kind.RATE:
        draft.take(Kind.VERSUS)
        return _of_two_figures(draft, *measures), None
    parts = _parts(draft, cue)
    figure = _shared_figure(draft, cue, figures)
    if is_column(draft.before(cue), Role.NUMBER) and cue.kind is not Kind.AS_SHARE:
        draft.charge("rate_as_share", 1.0)
    if figure.link and cue.kind is Kind.SHARE and figure.link.start > parts[0].link.start > cue.start:
        # "What percent of the blue ones were rejected" is not their share of all rejects.
        draft.charge("whole_before_its_figure", 0.6)
        draft.doubt("whole_before_its_figure")
    whole = figure.over_rows(draft)
    draft.filters = [each for each in draft.filters if each not in parts]
    part = p.restricted(whole.of, tuple(each.condition for each in parts))
    return p.Output(draft.say("share", of=whole.label), p.Arithmetic(part, "/", whole.of), "%"), parts[0]


def _of_two_figures(draft: Draft, part: Attribute, whole: Attribute) -> p.Output:
    if not part.additive or not whole.additive:
        raise Misfit
    sizes = draft.view.sums([part, whole])
    if part.is_a("target") or (sizes[0] > sizes[1] and not whole.is_a("target") and not part.is_a("actual")):
        part, whole = whole, part
    if part.unit and whole.unit and part.measured_in != whole.measured_in:
        draft.doubt("share_across_units")
    return p.Output(draft.say("share", of=draft.label(part)), share_of(part, whole, draft.view.attributes), "%")


def _parts(draft: Draft, cue: Link) -> list[Filter]:
    candidates = [each for each in draft.filters if not isinstance(each.condition, p.Within)]
    before = [each for each in candidates if each.link.start < cue.start]
    if cue.kind is Kind.RATE:
        if not before or not _is_outcome(draft, before[-1], cue):
            raise Misfit("no_measure")
        return before[-1:]
    if cue.kind is Kind.AS_SHARE:
        repeated = {link.values for link in draft.every(Kind.VALUE) if link.start > cue.start}
        candidates = [each for each in before if each.link.values not in repeated]
        if candidates and (repeated or is_kind(draft.after(cue, ()), Kind.ALL)):
            return candidates
    if candidates:
        telling = [each for each in candidates if not (each.attribute and draft.view.is_place(each.attribute))]
        return [max(telling or candidates, key=lambda each: each.link.start)]
    periods = [each for each in draft.filters if isinstance(each.condition, p.Within)]
    if len(periods) < 2:
        raise Misfit
    return [periods[0] if cue.kind is Kind.AS_SHARE else periods[-1]]


def _is_outcome(draft: Draft, value: Filter, rate: Link) -> bool:
    """ "Pass rate" is a share of the records. In a log of defects, "crack rate" is not."""
    view = draft.view
    if value.link is not draft.before(rate, CLEAR | {Kind.TOPIC}) or not value.attribute or value.link.partial:
        return False
    return bool(view.date) and not view.is_place(value.attribute) and "defect" not in view.topics


def _shared_figure(draft: Draft, cue: Link, figures: list[Figure]) -> Figure:
    by_sheet = any(link.hint == "record" for link in draft.links)
    if figures and not (by_sheet and _says_only_quantity(figures[0])):  # 车数 counts trucks
        measure = figures[0].measure
        if len(figures) > 1 or (measure and (not measure.additive or measure.is_a("target"))):
            raise Misfit
        return figures[0]
    tested = any(isinstance(each.condition, p.Compare) for each in draft.filters)
    spoken_of = mentions_records(draft) or "record" in draft.atoms(Kind.TOPIC, Kind.LOOSE)
    of_records = tested or draft.per_record or spoken_of or by_sheet
    summable = draft.view.date and any(attribute.additive for attribute in draft.view.own)
    if figures or cue.kind is Kind.RATE or (of_records and not draft.free(Kind.UNIT)) or not summable:
        return Figure(None)
    measure = unnamed_measure(draft, [], draft.free(Kind.UNIT))
    draft.measures.append(measure)
    return Figure(measure)


def _says_only_quantity(figure: Figure) -> bool:
    return figure.link is not None and all(atom in GENERIC or atom[0] == "=" for atom in figure.link.atoms)
