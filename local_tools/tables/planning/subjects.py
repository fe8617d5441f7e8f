"""Reads what a question groups by, asks for or counts: "by line", "which machine", "how many days"."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import cast

from local_tools.language.phrases import Phrases
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import ANSWERS
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import with_broader
from local_tools.tables.planning.dates import date_of
from local_tools.tables.planning.draft import CLEAR, Draft, Misfit, Subject, is_column, is_kind
from local_tools.tables.query import plan as p

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
GRAINS = ("day", "week", "month", "quarter", "year")
ROLES = {
    Kind.EACH: "each",
    Kind.BY: "by",
    Kind.ONE: "one",
    Kind.COUNT_OF: "counted",
    Kind.AMOUNT: "counted",
    Kind.WHICH: "asked",
}
RANKING = (Kind.MOST, Kind.LEAST, Kind.BEST, Kind.WORST)
BETWEEN = CLEAR | {Kind.NUMBER, Kind.TOPIC, Kind.VALUE}
FEW_ROWS = 20  # in which every reason may happen to differ
LONG_SPAN_DAYS = 62


def read_subjects(draft: Draft) -> None:
    for link in draft.free(Kind.EACH, Kind.BY):
        if link.hint:
            _add(draft, _time(draft, link, link.hint, ROLES[link.kind]), link)
    _join_compound_nouns(draft)
    for link in draft.free(Kind.GRAIN, Kind.COLUMN):
        if link.kind is Kind.GRAIN or link.of.role is not Role.NUMBER or _is_numeric_key(draft, link):
            _read_named(draft, link)
    for cue in draft.free(Kind.WHICH, Kind.EACH, Kind.BY, Kind.COUNT_OF, Kind.AMOUNT, Kind.ONE):
        _read_implied(draft, cue)
    for cue in draft.free(Kind.THAT) if draft.has(*RANKING) else ():
        _read_implied(draft, cue)
    for cue in draft.take(Kind.TREND):
        if not any(subject.is_time for subject in draft.subjects):
            _add(draft, _time(draft, cue, _natural_grain(draft), "by"), cue)
    _read_split(draft)


def _join_compound_nouns(draft: Draft) -> None:
    """In "product category" the first word only says whose category it is."""
    labels = draft.columns(Role.LABEL)
    for label in labels:
        following, marked = draft.after(label, ()), is_kind(draft.before(label), *ROLES)
        if following and following.start == label.end and is_column(following, Role.NUMBER) and not marked:
            if label.atoms & draft.view.titles:
                draft.use(label)
                draft.cost += 0.15
        elif (
            following
            and following.start == label.end
            and is_kind(draft.before(label), Kind.COUNT_OF)
            and (following.kind is Kind.TOPIC or is_column(following, Role.LABEL))
        ):
            draft.use(label)  # "how many customer complaints" counts the complaints
            draft.modifiers.add(label)
    labels = draft.columns(Role.LABEL)
    for first, second in itertools.pairwise(labels):
        if first.end != second.start or second.start in draft.question.lattice.pauses or first.of is second.of:
            continue
        if draft.view.key_to(second.of) is first.of or (second.of.is_a("type") and first.of in draft.view.identity):
            draft.use(first)
            draft.modifiers.add(first)


def _is_numeric_key(draft: Draft, link: Link) -> bool:
    """A year or a grade is a number that rows can be grouped by."""
    column = link.of.column
    few = bool(column and not link.of.total and column.distinct <= 60)
    return few and is_kind(draft.before(link), Kind.EACH) and not draft.view.date and not link.of.is_a("price")


def _time(draft: Draft, link: Link, grain: str, role: str) -> Subject:
    date = date_of(draft)
    if date.column and date.column.grain == "month" and grain in ("day", "week"):
        raise Misfit("by_month", link)
    grains = [c.period.grain for c in draft.where if isinstance(c, p.Within) and c.period.grain in GRAINS]
    if role == "asked" and grain != "day" and any(GRAINS.index(each) <= GRAINS.index(grain) for each in grains):
        raise Misfit  # nobody asks which year last month was in
    assert isinstance(date.row, p.Field)
    label = PHRASES.say(grain, draft.question.ctx.language)
    return Subject(p.Bucket(date.row, cast("p.TimeGrain", grain)), label, role, link)  # type: ignore[arg-type]


def _natural_grain(draft: Draft) -> str:
    column = date_of(draft).column
    periods = [condition.period for condition in draft.where if isinstance(condition, p.Within)]
    short = any(each.start and each.end and (each.end - each.start).days <= LONG_SPAN_DAYS for each in periods)
    return "day" if short and column and column.grain != "month" else "month"


def _add(draft: Draft, subject: Subject, *links: Link | None) -> None:
    draft.use(*links)
    for at, other in enumerate(draft.subjects):
        if other.of == subject.of:
            draft.subjects[at] = subject if other.role == "bare" else other
            return
    draft.subjects.append(subject)


def _marker(draft: Draft, link: Link) -> Link | None:
    """The word that says what is wanted of a column, which a list of columns shares."""
    before = draft.before(link, BETWEEN)
    if before and before in draft.modifiers:
        return _marker(draft, before)
    if (
        before
        and before.kind in (Kind.BY, Kind.SPLIT_UP)
        and before in draft.used
        and draft.thresholds
        and not draft.subjects
    ):
        return None
    if before and before.kind is Kind.AND and (earlier := draft.before(before)):
        shared = next((subject for subject in draft.subjects if subject.link is earlier), None)
        return _marker(draft, earlier) if shared else None
    if not before or before.kind not in ROLES or (before.hint and before.kind is not Kind.WHICH):
        return None
    between = draft.between(before, link)
    if not any(other.kind in (Kind.VALUE, Kind.TOPIC, Kind.LOOSE) for other in between):
        return before
    # Words that describe the column may stand between, as in "which sewing teams", but no others.
    chain = [before, *between, link]
    unbroken = all(one.end == other.start for one, other in itertools.pairwise(chain))
    return before if unbroken and (link.kind is not Kind.GRAIN or before.kind is Kind.COUNT_OF) else None


def _read_named(draft: Draft, link: Link) -> None:
    marker = _marker(draft, link)
    role = ROLES[marker.kind] if marker else "bare"
    if (
        role in ("each", "one")
        and draft.has(Kind.AVERAGE)
        and draft.is_event(link)
        and link.attribute
        and link.of.is_a("fault", "downtime")
    ):
        draft.use(link, marker)  # "per breakdown" is what an average of rows already is
        return
    if link.kind is Kind.GRAIN:
        if not marker and not draft.has(*RANKING) and not draft.thresholds and not draft.has(Kind.BY):
            raise Misfit
        subject = _time(draft, link, link.hint or "day", role)
    elif link.of.role is Role.DATE and draft.view.date and role == "counted" and "date" not in link.atoms:
        raise Misfit
    elif (
        link.of.role is Role.DATE
        and draft.view.date
        and role == "bare"
        and "date" not in link.atoms
        and draft.has(Kind.PERIOD)
    ):
        draft.use(link)  # "pulled last month" only says which date the period is of
        return
    elif link.of.role is Role.DATE and (link.of is draft.view.date or role in ("each", "by")):
        subject = _time(draft, link, "month" if link.of.column and link.of.column.grain == "month" else "day", role)
        draft.cost += 0.2
    else:
        subject = Subject(link.of.row, draft.label(link.of), role, link, link.of)  # type: ignore[arg-type]
    if role == "counted" and counts_goods(draft, link):
        raise Misfit
    amount_of = marker and marker.kind is Kind.AMOUNT and link.attribute and marker.end == link.start
    if role == "counted" and amount_of and any(figure.of.additive for figure in draft.columns(Role.NUMBER)):
        raise Misfit  # 投了多少电芯 asks for the figure
    counting_word = any(
        span == link.span and units[0].dimension == "count" for span, units in draft.question.lattice.units
    )
    if role in ("counted", "bare") and counting_word and draft.view.date and not link.literal:
        raise Misfit  # "how many units" is not how many item codes
    if role == "counted" and link.attribute and draft.narrowed_to_one(link.of):
        draft.use(link)  # there is only one of it left to count, so the records are counted
        return
    if role == "counted" and link.attribute and link.of.is_a("defect", "fault", "reason", "downtime", "task"):
        # "How many defects" is not how many kinds of them.
        kinds = draft.has(Kind.DISTINCT) or "type" in link.atoms or any(o.hint == "type" for o in draft.links)
        draft.cost += 0 if kinds else 1.5
    if (
        role == "bare"
        and link.attribute
        and draft.view.date
        and draft.view.is_unique(link.of)
        and draft.has(Kind.SHARE, Kind.AS_SHARE, Kind.RATE)
    ):
        draft.per_record = True
        draft.use(link)
        return
    if (
        role in ("each", "by")
        and link.attribute
        and draft.view.date
        and draft.view.is_unique(link.of)
        and draft.view.table.rows > FEW_ROWS
    ):
        if draft.has(Kind.SHARE, Kind.AS_SHARE, Kind.RATE, Kind.AVERAGE):
            draft.use(link, marker)  # "by batch" says what is counted, where each row is a batch
            draft.per_record = True
            return
        draft.cost += 0.8
        draft.doubtful = not draft.thresholds and len(draft.filters) < 2
    if is_kind(draft.before(link, {Kind.CLASSIFIER}), Kind.THAT) and not draft.has(*RANKING) and not marker:
        named = any(each.attribute is link.attribute or each.link is draft.before(link) for each in draft.filters)
        if not named and not draft.thresholds:
            raise Misfit("dangling", link)
    _add(draft, subject, link, marker if marker and not marker.hint else None)


def counts_goods(draft: Draft, link: Link) -> bool:
    """ "How many tiles" is not how many kinds of tile, though the column is called Tile Code."""
    if not link.attribute or draft.has(Kind.DISTINCT) or any(other.hint == "type" for other in draft.links):
        return False
    words = (word for word in draft.question.lattice.words[link.start] if word.end == link.end)
    goods = any(with_broader(word.atoms) & {"goods", "package"} for word in words)
    by_other_word = link.of is draft.view.product and not link.literal and "product" not in draft.question.atoms
    return by_other_word or (goods and any(figure.counts_things for figure in draft.view.own) and bool(draft.view.date))


def _read_implied(draft: Draft, cue: Link) -> None:
    """A shaping word with no column after it: "who", "which lathe", 哪台."""
    following = draft.after(cue, ())
    hint = following.hint if following and following.kind is Kind.CLASSIFIER else None
    noun = draft.after(cue, CLEAR | {Kind.NUMBER})
    role = ROLES.get(cue.kind, "asked")
    if cue.kind is Kind.WHICH and cue.hint:
        if (
            following
            and following.start == cue.end
            and signals(draft.said(cue), Kind.PICK)
            and following.kind in (Kind.CLASSIFIER, Kind.GRAIN)
        ):
            raise Misfit  # 哪 before a counting word is "which", never "where"
        _read_question_word(draft, cue)
    elif noun and noun.kind is Kind.VALUE and (things := _kind_of_thing(draft, noun, counting=role == "counted")):
        _add(draft, Subject(things.row, draft.label(things), role, noun, things), cue)  # type: ignore[arg-type]
    elif hint in ANSWERS and not cue.hint:
        for subject in draft.subjects:
            if subject.role == "bare" and subject.attribute and subject.attribute.is_a(*ANSWERS[hint]):
                subject.role = role  # type: ignore[assignment]
                draft.use(cue)
                return
        if (draft.view.date or hint != "type") and not (
            role == "asked" and draft.subjects and (cue.kind is not Kind.THAT or hint == "type")
        ):
            answer = _answering(draft, hint)
            of_defects = any(link.attribute and link.of.is_a("defect") for link in draft.links)
            draft.cost += (0.3 + 0.5 * (of_defects and not answer.is_a("defect"))) * (hint == "type")
            _add(draft, Subject(answer.row, draft.label(answer), role, cue, answer), cue)  # type: ignore[arg-type]


def _kind_of_thing(draft: Draft, value: Link, *, counting: bool) -> Attribute | None:
    """The column whose values a kind stands for: the machines, for "lathes"."""
    attribute, view = value.of, draft.view
    if len(value.values) > 1 and (not counting or attribute.is_a("machine", "line")):
        return attribute
    key = view.key_to(attribute) if attribute.joined and attribute.is_a("type") else None
    if key and (not counting or key.is_a("machine")):
        return key
    return None


def _read_question_word(draft: Draft, cue: Link) -> None:
    draft.use(cue)
    hint = cue.hint or ""
    if hint == "date":
        if any(s.is_time or (s.attribute and s.attribute.is_a("date", "year")) for s in draft.subjects):
            return
        if any(subject.attribute and subject.attribute.role is Role.DATE for subject in draft.subjects):
            return
        if any(link.of.is_a("year") for link in draft.columns(Role.NUMBER)):
            return
        date = date_of(draft)
        if date is draft.view.date:
            _add(draft, _time(draft, cue, "month" if date.column and date.column.grain == "month" else "day", "asked"))
        else:
            _add(draft, Subject(date.row, draft.label(date), "asked", cue, date))
        return
    for subject in draft.subjects:
        named = subject.attribute
        if not named or not (named.role is Role.TIME if hint == "time" else named.is_a(*ANSWERS[hint])):
            continue
        if subject.role == "bare" and (hint != "location" or named.is_a("location")):
            subject.role = "asked"
            return
    answer = draft.pick([(a, 0.3 * a.is_a("end")) for a in draft.view.of_role(Role.TIME)]) if hint == "time" else None
    answer = answer or _answering(draft, hint)
    draft.cost += 1.0 * (
        hint == "person"
        and "maker" in draft.question.atoms
        and not answer.is_a("maker")
        and bool(draft.view.of_role(Role.LABEL, "maker"))
    )
    _add(draft, Subject(answer.row, draft.label(answer), "asked", cue, answer))


def _answering(draft: Draft, hint: str) -> Attribute:
    options = []
    for attribute in draft.view.of_role(Role.LABEL) + draft.view.of_role(Role.KINDS):
        rank = next((at for at, concept in enumerate(ANSWERS[hint]) if attribute.is_a(concept)), None)
        key = draft.view.key_to(attribute)
        if rank is not None and not draft.narrowed_to_one(attribute) and not (key and key.is_a(ANSWERS[hint][rank])):
            plain = min(
                name.unsaid(frozenset(ANSWERS[hint]) | attribute.concepts - {"type"}) for name in attribute.names
            )
            options.append((attribute, 0.4 * rank + attribute.cost + 0.5 * (plain > 0 and hint != "type")))
    least = min((cost for _, cost in options), default=0)
    return draft.pick([(a, cost - least + min(least, 0.6)) for a, cost in options], f"no_{hint}")


def _read_split(draft: Draft) -> None:
    """ "Split by line" makes groups of the columns named; with none, of the reasons or kinds."""
    cues = draft.take(Kind.SPLIT_UP)
    trailing = [
        cue
        for cue in draft.free(Kind.BY, Kind.EACH)
        if any(s.link is draft.before(cue) for s in draft.subjects)
        and not is_kind(draft.after(cue), Kind.VALUE, Kind.COLUMN, Kind.UNIT)
    ]
    grouped = any(subject.role in ("each", "by") for subject in draft.subjects)
    draft.use(*trailing, *(draft.free(Kind.BY) if grouped else ()))
    if trailing or (cues and not grouped):
        for subject in draft.subjects:
            subject.role = (
                "by"
                if subject.role == "bare" and not (subject.attribute and subject.attribute.role is Role.DATE)
                else subject.role
            )
    split = (
        draft.alternatives
        or len({link.of for link in draft.columns(Role.NUMBER)}) > 1
        or any(len(each.link.values) > 1 for each in draft.filters)
    )
    if any(is_kind(draft.before(cue), Kind.EACH, Kind.ONE) and draft.is_event(cue) for cue in cues):
        raise Misfit  # "per breakdown"
    if cues and draft.subjects and not split and all(subject.role not in ("each", "by") for subject in draft.subjects):
        raise Misfit
    if (
        cues
        and not draft.subjects
        and not draft.alternatives
        and len({link.of for link in draft.columns(Role.NUMBER)}) < 2
    ):
        several = [each.attribute for each in draft.filters if len(each.link.values) > 1 and each.attribute]
        answer = several[0] if several else _answering(draft, "reason")
        draft.cost += 0.9 * (not several)
        _add(draft, Subject(answer.row, draft.label(answer), "by", cues[0], answer))
