"""Makes filters of the values that a question names."""

from __future__ import annotations

from dataclasses import replace

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import name_of
from local_tools.tables.planning.draft import CLEAR, Draft, Filter, Misfit, is_column, is_kind
from local_tools.tables.query import plan as p

JOINING = frozenset({Kind.AND, Kind.OR, Kind.VERSUS, Kind.THAN, Kind.CLASSIFIER})
INTRODUCING = (Kind.WHICH, Kind.EACH, Kind.BY, Kind.COUNT_OF)


def read_values(draft: Draft) -> None:
    _read_quotes(draft)
    for attribute in dict.fromkeys(link.of for link in draft.free(Kind.VALUE)):
        wanted: list[Filter] = []
        for run in _runs(draft, attribute):
            values = [link for link in run if link.kind is Kind.VALUE]
            _check_anchored(draft, run)
            draft.use(*(link for link in run if link in values or not is_kind(draft.before(link), *INTRODUCING)))
            beside = (draft.before(run[0]), draft.after(run[-1]))
            if including := [link for link in beside if is_kind(link, Kind.INCLUDING)]:
                draft.use(*including)
            elif negated(draft, run[0], run[-1]):
                draft.filters += [_filter(link, negate=True) for link in values]
            else:
                for link in values:
                    _add(draft, wanted, _filter(link))
        if len(wanted) > 1:
            draft.alternatives.append(wanted)
        else:
            draft.filters += wanted


def negated(draft: Draft, first: Link, last: Link) -> bool:
    """Whether a word on either side leaves these links out. It is then used up."""
    before, after = draft.before(first, CLEAR | {Kind.TOPIC}), draft.after(last, CLEAR | {Kind.TOPIC})
    leading = is_kind(before, Kind.NOT) or (is_kind(before, Kind.NONE) and not draft.view.date and not first.partial)
    following = draft.after(after, ()) if after and signals(draft.said(after), Kind.NOT) else None
    leading = leading or (is_kind(before, Kind.NONE) and _are_records_asked_for(draft))
    trailing = is_kind(after, Kind.NOT_AFTER) and not (
        after and following and following.kind is Kind.VALUE and following.start == after.end
    )
    draft.use(before if leading else None, after if trailing else None)
    return leading or trailing


def _are_records_asked_for(draft: Draft) -> bool:
    """ "Batches that did not pass" leaves a value out; "machines that had no jams" is another matter."""
    valued = {link.of for link in draft.links if link.kind is Kind.VALUE}
    labels = [link.of for link in draft.links if is_column(link, Role.LABEL) and link.of not in valued]
    of_things = any(link.hint in ("machine", "supplier", "person") or link.kind is Kind.GRAIN for link in draft.links)
    return all(map(draft.view.is_unique, labels)) and not of_things


def _runs(draft: Draft, attribute: Attribute) -> list[list[Link]]:
    """The attribute's values that are listed together, with its own name where that stands among them."""
    runs: list[list[Link]] = []
    for link in draft.free(Kind.VALUE, Kind.COLUMN):
        if link.attribute is attribute:
            if runs and all(other.kind in JOINING for other in draft.between(runs[-1][-1], link)):
                runs[-1].append(link)
            else:
                runs.append([link])
    return [run for run in runs if any(link.kind is Kind.VALUE for link in run)]


def _check_anchored(draft: Draft, run: list[Link]) -> None:
    """A bare "3" or "B" is a value only beside its column, another value, or its kind of machine."""
    lead = draft.before(run[0], ())
    if lead and lead.end == run[0].start and is_kind(lead, *INTRODUCING) and signals(draft.said(run[0]), Kind.GRAIN):
        raise Misfit  # "how many days" is not about the day shift
    ranked = is_kind(draft.after(run[-1]), Kind.MOST, Kind.LEAST) and len(run) == 1
    if ranked and signals(draft.said(run[0]), Kind.GRAIN) and not draft.said(run[0]).endswith("s"):
        raise Misfit  # nor is "the day with the most"
    if any(not link.weak for link in run):
        return
    for beside in (draft.before(run[0], ()), draft.after(run[-1], {Kind.CLASSIFIER})):
        if beside and beside.kind is Kind.VALUE and beside.of.is_a("type") and run[0].of.is_a("machine"):
            return
    raise Misfit


def _filter(link: Link, *, negate: bool = False) -> Filter:
    row = link.of.row
    condition = p.Among(row, link.plan, negate) if link.plan else p.OneOf(row, link.values, negate)
    return Filter(condition, link, link.of, "/".join(map(str, link.values[:3])))


def _add(draft: Draft, wanted: list[Filter], new: Filter) -> None:
    """Two links that share a value are parts of one name, or the same name said twice."""
    for at, old in enumerate(wanted):
        if isinstance(old.condition, p.OneOf) and (shared := [v for v in old.condition.values if v in new.link.values]):
            wanted[at] = replace(old, condition=replace(old.condition, values=tuple(shared)))
            if old.link.partial or new.link.partial:
                draft.charge("name_in_two_parts", -0.4)
            return
    paused = bool(wanted) and draft.paused_between(wanted[-1].link, new.link)
    if wanted and not paused and not any(link.kind in JOINING for link in draft.between(wanted[-1].link, new.link)):
        # Side by side with nothing to join them, they are more likely the halves of a name that is not there.
        draft.charge("values_unjoined", 0.3)
        if wanted[-1].link.partial or new.link.partial:
            raise Misfit
    wanted.append(new)


def _read_quotes(draft: Draft) -> None:
    for quote in draft.take(Kind.QUOTE):
        cues = draft.take(Kind.CONTAINS)
        named = [link for link in draft.columns(Role.LABEL) if link.start < quote.start]
        if not cues or not named:
            raise Misfit
        column = min(named, key=lambda link: (not link.of.is_a("remark", "action"), -link.start))
        if len(named) > 1 and not is_kind(draft.before(column), Kind.WHICH):
            draft.use(column)
        assert isinstance(column.of.row, p.Field)
        draft.filters.append(Filter(p.Contains(column.of.row, draft.said(quote)), quote, column.of))


def read_yes_or_no(draft: Draft) -> None:
    """A yes/no column that is named, and not asked for, means its "yes"."""
    for link in draft.columns(Role.LABEL):
        values = link.of.column.values if link.of.column else ()
        yes = tuple(value for value in values if "yes" in name_of(str(value)).concepts or value in ("Y", "y"))
        before = draft.before(link)
        asked_for = is_kind(before, *INTRODUCING) or (is_column(before, Role.LABEL) and draft.has(Kind.AND))
        if yes and len(values) <= 2 and not asked_for and len(draft.free(Kind.COLUMN)) > 1:
            draft.use(link)
            draft.filters.append(Filter(p.OneOf(link.of.row, yes, negated(draft, link, link)), link, link.of))
