"""Finds the column that a question asks for without naming it: "who", "which lathe", 哪台, "split it up"."""

from __future__ import annotations

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import ANSWERS
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import with_broader
from local_tools.tables.planning.dates import date_of, own_grain, time_subject
from local_tools.tables.planning.draft import CLEAR, RANKING, USES, Draft, Misfit, Use, is_kind

THINGS = frozenset({"piece", "product", "goods", "material", "spare"})


def read_implied(draft: Draft, cue: Link) -> None:
    following, noun = draft.after(cue, ()), draft.after(cue, CLEAR | {Kind.NUMBER})
    use = USES.get(cue.kind, "asked")
    counter = following if following and following.kind is Kind.CLASSIFIER else None
    if cue.kind is Kind.WHICH and cue.hint:
        adjoining = following and following.start == cue.end and following.kind in (Kind.CLASSIFIER, Kind.GRAIN)
        if adjoining and signals(draft.said(cue), Kind.PICK):
            raise Misfit  # 哪 before a counting word is "which", never "where"
        _read_question_word(draft, cue, cue.hint)
    elif noun and noun.kind is Kind.VALUE and (things := _things_of_kind(draft, noun, counting=use == "counted")):
        draft.add(draft.subject(things, use, noun), cue)
    elif counter and counter.hint in ANSWERS and not cue.hint:
        _read_counting_word(draft, cue, counter.hint, use)
    elif cue.kind is Kind.WHICH and not draft.subjects and draft.view.date:
        _read_general_noun(draft, cue)


def _things_of_kind(draft: Draft, value: Link, *, counting: bool) -> Attribute | None:
    """The column whose values a kind stands for: the machines, for "lathes"."""
    attribute = value.of
    if len(value.values) > 1 and (not counting or attribute.is_a("machine", "line")):
        return attribute
    key = draft.view.key_to(attribute) if attribute.joined and attribute.is_a("type", "name") else None
    several = key and key not in draft.view.other_names(attribute)
    return key if key and several and (not counting or key.is_a("machine")) else None


def _read_general_noun(draft: Draft, cue: Link) -> None:
    """ "What part", 啥辅料: the noun only says what the table is of, so its column of such things is meant."""
    noun = draft.after(cue, {Kind.CLASSIFIER})
    general = noun and noun.kind in (Kind.LOOSE, Kind.TOPIC) and noun.start - cue.end < 2
    if noun and general and with_broader(noun.atoms) & THINGS:
        named = [a for a in draft.view.labels if a.is_a("product", "material", "spare", "piece") and not a.joined]
        if things := draft.view.product or next(iter(named), None):
            draft.add(draft.subject(things, "asked", noun), cue)
            draft.charge("general_noun_as_column", 0.0)


def _read_counting_word(draft: Draft, cue: Link, hint: str, use: Use) -> None:
    """台 counts machines, 家 firms and 种 kinds."""
    for subject in draft.subjects:
        if subject.role == "bare" and subject.attribute and subject.attribute.is_a(*ANSWERS[hint]):
            subject.role = use
            draft.use(cue)
            return
    if use == "counted" and hint == "machine" and _counts_products(draft):
        return
    already_asked = use == "asked" and draft.subjects and (cue.kind is not Kind.THAT or hint == "type")
    if already_asked or (hint == "type" and not draft.view.date):
        return
    answer = _answering(draft, hint)
    if hint == "type":
        of_defects = any(link.attribute and link.of.is_a("defect") for link in draft.links)
        draft.charge("kind_unnamed", 0.8 if of_defects and not answer.is_a("defect") else 0.3)
    draft.add(draft.subject(answer, use, cue), cue)


def _counts_products(draft: Draft) -> bool:
    """Where the plant makes machines, or the table lists none, 几台 is a quantity."""
    made = any(
        figure.unit and figure.unit in map(draft.said, draft.every(Kind.CLASSIFIER)) for figure in draft.view.own
    )
    named = any(link.of.counts_things and not draft.is_event(link) for link in draft.columns(Role.NUMBER))
    if named and not draft.thresholds and not draft.has(Kind.NONE) and draft.has(Kind.AMOUNT):
        return True
    return made or (bool(draft.view.date) and not draft.view.of_role(Role.LABEL, "machine"))


def _read_question_word(draft: Draft, cue: Link, hint: str) -> None:
    draft.use(cue)
    if hint == "date":
        _read_when(draft, cue)
        return
    for subject in draft.subjects:
        if subject.role == "bare" and subject.attribute and _plainly_answers(subject.attribute, hint):
            subject.role = "asked"
            return
    if hint == "time":
        answer = draft.pick([(a, 0.3 if a.is_a("end") else 0) for a in draft.view.of_role(Role.TIME)])
    else:
        answer = _answering(draft, hint)
    makers = hint == "person" and "maker" in draft.question.atoms and draft.view.of_role(Role.LABEL, "maker")
    if makers and not answer.is_a("maker"):
        draft.charge("maker_passed_over", 1.0)
    draft.add(draft.subject(answer, "asked", cue))


def _plainly_answers(column: Attribute, hint: str) -> bool:
    if hint == "time":
        return column.role is Role.TIME
    return column.is_a("location") if hint == "location" else column.is_a(*ANSWERS[hint])


def _read_when(draft: Draft, cue: Link) -> None:
    named = [subject.attribute for subject in draft.subjects if subject.attribute]
    dated = any(column.role is Role.DATE or column.is_a("date", "year") for column in named)
    if dated or any(s.is_time for s in draft.subjects) or any(f.of.is_a("year") for f in draft.columns(Role.NUMBER)):
        return
    date = date_of(draft)
    if date is draft.view.date:
        draft.add(time_subject(draft, cue, own_grain(date), "asked"))
    else:
        draft.add(draft.subject(date, "asked", cue))


def _answering(draft: Draft, hint: str) -> Attribute:
    wanted, options = ANSWERS[hint], []
    for column in draft.view.of_role(Role.LABEL) + draft.view.of_role(Role.KINDS):
        rank = next((at for at, concept in enumerate(wanted) if column.is_a(concept)), None)
        key = draft.view.key_to(column)
        if rank is not None and not draft.narrowed_to_one(column) and not (key and key.is_a(wanted[rank])):
            said = frozenset(wanted) | column.concepts - {"type"}
            qualified = hint != "type" and all(name.unsaid(said) > 0 for name in column.names)
            options.append((column, 0.4 * rank + column.cost + (0.5 if qualified else 0)))
    if not options and hint in ("person", "location"):
        # A header that the glossary does not know may be the trade's own word for its customers or places.
        unknown = (a for a in draft.view.labels if not a.concepts - {"name"} and not draft.narrowed_to_one(a))
        options = [(column, 0.6) for column in unknown if not draft.view.is_unique(column)]
        draft.charge("answer_from_unknown_column", 0.3)
    least = min((cost for _, cost in options), default=0)
    return draft.pick([(column, cost - least + min(least, 0.6)) for column, cost in options], f"no_{hint}")


def read_record_numbers(draft: Draft) -> None:
    """ "Ticket numbers", 编号多少: a general word for a code asks for the records' own."""
    view = draft.view
    codes = [link for link in draft.free(Kind.LOOSE) if link.atoms == {"code"} and len(draft.said(link)) > 1]
    keys = [label for label in view.identity if view.is_unique(label) and not draft.narrowed_to_one(label)]
    if codes and keys and view.date and not draft.subjects and not draft.has(Kind.COUNT_OF, Kind.SUM, Kind.NUMBER):
        draft.add(draft.subject(keys[0], "asked", codes[0]), codes[0])
        draft.charge("general_noun_as_column", -0.3)
        draft.use(*(cue for cue in draft.free(Kind.AMOUNT) if cue.start == codes[0].end))


def read_split(draft: Draft) -> None:
    """ "Split by line" makes groups of the columns named; with none, of the reasons or kinds."""
    cues = draft.take(Kind.SPLIT_UP)
    if any(is_kind(draft.before(cue), Kind.EACH, Kind.ONE) and draft.is_event(cue) for cue in cues):
        raise Misfit  # "per breakdown"
    trailing = [cue for cue in draft.free(Kind.BY, Kind.EACH) if _follows_its_column(draft, cue)]
    grouped = any(subject.is_group for subject in draft.subjects)
    draft.use(*trailing, *(draft.free(Kind.BY) if grouped else ()))
    for subject in draft.subjects if trailing or (cues and not grouped) else ():
        if subject.role == "bare" and not (subject.attribute and subject.attribute.role is Role.DATE):
            subject.role = "by"
    if not cues or draft.alternatives or len({link.of for link in draft.columns(Role.NUMBER)}) > 1:
        return
    several = [each.attribute for each in draft.filters if len(each.link.values) > 1 and each.attribute]
    if not draft.subjects:
        if not several:
            draft.charge("split_by_unnamed", 0.9)
        draft.add(draft.subject(several[0] if several else _answering(draft, "reason"), "by", cues[0]))
    elif not several and not any(subject.is_group for subject in draft.subjects):
        raise Misfit


def _follows_its_column(draft: Draft, cue: Link) -> bool:
    """As 各 does in 每条产线各."""
    leads = is_kind(draft.after(cue), Kind.VALUE, Kind.COLUMN, Kind.UNIT, *RANKING)
    return not leads and any(subject.link is draft.before(cue) for subject in draft.subjects)
