"""Reads the columns that a question groups by, asks for or counts: "by line", "which machine", "how many days"."""

from __future__ import annotations

from itertools import pairwise

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.planning.counting import counts_goods
from local_tools.tables.planning.dates import own_grain, time_subject, trend_grain
from local_tools.tables.planning.draft import CLEAR, RANKING, SHARING, USES, Draft, Misfit, Use, is_column, is_kind
from local_tools.tables.planning.implied import read_implied, read_record_numbers, read_split

BETWEEN = CLEAR | {Kind.NUMBER, Kind.TOPIC, Kind.VALUE}
FEW_ROWS = 20  # in which every reason may happen to differ
FEW_VALUES = 60


def read_subjects(draft: Draft) -> None:
    for link in draft.free(Kind.EACH, Kind.BY):
        if link.hint:
            draft.add(time_subject(draft, link, link.hint, USES[link.kind]), link)
    _join_compound_nouns(draft)
    for link in draft.free(Kind.GRAIN, Kind.COLUMN):
        if link.kind is Kind.GRAIN or link.of.role is not Role.NUMBER or _is_numeric_key(draft, link):
            _read_named(draft, link)
    for cue in draft.free(*USES) + (draft.free(Kind.THAT) if draft.has(*RANKING) else []):
        read_implied(draft, cue)
    for cue in draft.take(Kind.TREND):
        if not any(subject.is_time for subject in draft.subjects):
            draft.add(time_subject(draft, cue, trend_grain(draft), "by"))
    read_split(draft)
    read_record_numbers(draft)


def _join_compound_nouns(draft: Draft) -> None:
    """In "product category" the first word only says whose category it is."""
    for label in draft.columns(Role.LABEL):
        head = draft.after(label, ())
        if not head or head.start != label.end:
            continue
        if is_column(head, Role.NUMBER) and not is_kind(draft.before(label), *USES):
            if label.atoms & draft.view.titles:
                draft.use(label)
                draft.charge("label_before_figure", 0.15)
        elif _modifies(draft, label, head):
            draft.use(label)
            draft.modifiers.add(label)


def _modifies(draft: Draft, label: Link, head: Link) -> bool:
    view, named = draft.view, is_column(head, Role.LABEL)
    if is_kind(draft.before(label), Kind.COUNT_OF) and (named or head.kind is Kind.TOPIC):
        return True  # "how many customer complaints" counts the complaints
    if not named or head in draft.used or head.of is label.of or draft.paused_between(label, head):
        return False
    return view.key_to(head.of) is label.of or (head.of.is_a("type") and label.of in view.identity)


def _is_numeric_key(draft: Draft, link: Link) -> bool:
    """A year or a grade is a number that rows can be grouped by."""
    column = link.of.column
    few = bool(column and not link.of.total and column.distinct <= FEW_VALUES)
    return few and is_kind(draft.before(link), Kind.EACH) and not draft.view.date and not link.of.is_a("price")


def _marker(draft: Draft, link: Link) -> Link | None:
    """The word that says what is wanted of a column, which a list of columns shares."""
    before, after = draft.before(link, BETWEEN), draft.after(link, ())
    if after and after.kind is Kind.BY and signals(draft.said(after), Kind.WISE):
        return after
    if not before or (before.kind is Kind.BY and before in draft.used and not draft.subjects):
        return None
    if signals(draft.said(before), Kind.WISE):
        return None
    if before in draft.modifiers:
        return _marker(draft, before)
    if before.kind is Kind.AND and (earlier := draft.before(before)):
        return _marker(draft, earlier) if any(subject.link is earlier for subject in draft.subjects) else None
    if before.kind not in USES or (before.hint and before.kind is not Kind.WHICH):
        return None
    between = draft.between(before, link)
    if before.kind in (Kind.AMOUNT, Kind.COUNT_OF) and any(map(draft.is_event, between)):
        return None  # 几批料 counts the batches
    if not any(other.kind in (Kind.VALUE, Kind.TOPIC, Kind.LOOSE) for other in between):
        return before
    # Words that describe the column may stand between, as in "which sewing teams", but no others.
    unbroken = all(one.end == other.start for one, other in pairwise([before, *between, link]))
    return before if unbroken and (link.kind is not Kind.GRAIN or before.kind is Kind.COUNT_OF) else None


def _read_named(draft: Draft, link: Link) -> None:
    marker = _marker(draft, link)
    use: Use = USES[marker.kind] if marker else "asked" if _heads_the_question(draft, link) else "bare"
    if link.kind is Kind.GRAIN:
        if _is_the_named_date(draft, link, use):
            draft.use(link, marker)
            return
        if not marker and not draft.has(*RANKING, Kind.BY, Kind.LATEST, Kind.EARLIEST) and not draft.thresholds:
            raise Misfit
        subject = time_subject(draft, link, link.hint or "day", use)
    elif _only_names_the_records(draft, link, use):
        draft.use(link, marker if use in ("each", "by", "one") else None)
        return
    elif link.of.role is Role.DATE and (link.of is draft.view.date or use in ("each", "by")):
        subject = time_subject(draft, link, own_grain(link.of), use)
        draft.charge("date_column_as_day", 0.2)
    else:
        subject = draft.subject(link.of, use, link)
    if link.attribute:
        _weigh_use(draft, link, use, marker)
    if not marker and _points_at_nothing(draft, link):
        raise Misfit("dangling", link)
    draft.add(subject, link, marker if marker and not marker.hint else None)


def _is_the_named_date(draft: Draft, grain: Link, use: Use) -> bool:
    """In "what day is it due" the day is the due date, and not the record's own."""
    dates = [link.of for link in draft.every(Kind.COLUMN) if link.of.role is Role.DATE]
    other = any(date is not draft.view.date for date in dates)
    return other and grain.hint == "day" and use in ("asked", "bare") and not draft.has(*RANKING)


def _heads_the_question(draft: Draft, link: Link) -> bool:
    """With no word that asks, "lots that failed" and 退货的单号 ask for the noun that heads them."""
    asking = draft.has(Kind.WHICH, Kind.AMOUNT, Kind.COUNT_OF, Kind.SUM, Kind.AVERAGE, Kind.SPLIT_UP, Kind.TREND)
    if asking or not is_column(link, Role.LABEL) or draft.has(*RANKING, *SHARING, Kind.EACH, Kind.BY, Kind.VERSUS):
        return False
    if draft.is_english(link):
        only_verbs = all(draft.said(figure).endswith("ed") for figure in draft.columns(Role.NUMBER))
        sifted = bool(draft.thresholds) or draft.has(Kind.NONE) or only_verbs
        return link is draft.links[0] and draft.is_plural(link) and sifted
    return link is draft.links[-1] and draft.view.is_unique(link.of)


def _only_names_the_records(draft: Draft, link: Link, use: Use) -> bool:
    """Whether the column's word says which records are meant, or what one is, and asks for nothing."""
    view, column = draft.view, link.of
    if use in ("each", "one") and draft.has(Kind.AVERAGE) and draft.is_event(link) and column.is_a("fault", "downtime"):
        return True  # "per breakdown" is what an average of rows already is
    if column.role is Role.DATE and view.date and "date" not in link.atoms:
        if use == "counted":
            raise Misfit
        return use == "bare" and draft.has(Kind.PERIOD)  # "pulled last month"
    if use in ("asked", "bare") and draft.narrowed_to_one(column) and not link.literal:
        return True  # "what do we buy from Acme" does not ask for the supplier
    if use == "counted" and not counts_goods(draft, link):
        return draft.narrowed_to_one(column)  # with only one of it left to count, the records are counted
    if not view.date or not view.is_unique(column):
        return False
    grouping = use in ("each", "by") and view.table.rows > FEW_ROWS
    if (use == "bare" and draft.has(*SHARING)) or (grouping and draft.has(*SHARING, Kind.AVERAGE)):
        draft.per_record = True  # "by batch" says what is counted, where each row is a batch
        return True
    # 各修了几次 and "the most tickets" count the records that the column numbers.
    counted = draft.has(Kind.TIMES) or (draft.is_english(link) and is_kind(draft.before(link), Kind.MOST, Kind.LEAST))
    if use == "bare" and counted and not draft.has(Kind.SINGLE, Kind.LATEST):
        draft.per_record = True
    return draft.per_record and use == "bare"


def _weigh_use(draft: Draft, link: Link, use: Use, marker: Link | None) -> None:
    view, column = draft.view, link.of
    units = (units for span, units in draft.question.lattice.units if span == link.span)
    if use in ("counted", "bare") and view.date and not link.literal and any(u[0].dimension == "count" for u in units):
        raise Misfit  # "how many units" is not how many item codes
    if use == "counted" and marker:
        _weigh_count(draft, link, marker)
    if use in ("each", "by") and view.date and view.is_unique(column) and view.table.rows > FEW_ROWS:
        draft.charge("grouped_by_record", 0.8)
        if not draft.thresholds and len(draft.filters) < 2:
            draft.doubt("grouped_by_record")


def _weigh_count(draft: Draft, link: Link, marker: Link) -> None:
    amount_of = marker.kind is Kind.AMOUNT and marker.end == link.start
    if counts_goods(draft, link) or (amount_of and any(figure.of.additive for figure in draft.columns(Role.NUMBER))):
        raise Misfit  # 投了多少电芯 asks for the figure
    kinds = draft.has(Kind.DISTINCT) or "type" in link.atoms or any(other.hint == "type" for other in draft.links)
    if not kinds and link.of.is_a("defect", "fault", "reason", "downtime", "task"):
        draft.charge("counts_kinds", 1.5)  # "how many defects" is not how many kinds of them


def _points_at_nothing(draft: Draft, link: Link) -> bool:
    """ "That line", with no line named."""
    if not is_kind(draft.before(link, {Kind.CLASSIFIER}), Kind.THAT) or draft.has(*RANKING) or draft.thresholds:
        return False
    return not any(each.attribute is link.attribute or each.link is draft.before(link) for each in draft.filters)
