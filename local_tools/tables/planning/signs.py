"""What can be seen in a reading that bears on whether it is the one meant. No sign holds a plant's own words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.planning.compose import Reading
from local_tools.tables.planning.counting import counted_noun, is_record_noun, mentions_records
from local_tools.tables.planning.draft import ASKING_HOW_MUCH, RANKING, Draft
from local_tools.tables.query import plan as p
from local_tools.tables.query.run import Row

Signs = dict[str, float]
STRETCHED, MENDED = 0.45, 1.05  # costs of a link
NAMING = (Kind.COLUMN, Kind.VALUE, Kind.TOPIC, Kind.LOOSE)
PLAIN_COST = 0.8
UNREMARKABLE = frozenset({"synonym", "only_figure_that_fits", "log_as_list"})
MANY_ROWS = 15


def signs_of(reading: Reading, cheapest: Reading) -> Signs:
    """Each sign, with how often or how strongly it shows."""
    drafts = [part.draft for part in reading.parts]
    shape = _shape(reading.query)
    signs: Signs = dict(
        Counter(sign for draft in drafts for sign in (*draft.charges, *draft.doubts, *_words(draft), *_scope(draft)))
    )
    signs |= dict.fromkeys([*_form(reading.draft, shape), *_outdone(drafts), f"shape.{shape}"], 1)
    signs |= {"nested": bool(reading.inner) and shape != "per", "aside": reading.aside, "plain": _is_plain(reading)}
    links = sum(len(draft.links) for draft in drafts)
    behind = reading.cost - cheapest.cost
    signs |= {"behind": behind, "behind.a_little": min(behind, 0.15) / 0.15, "behind.clearly": min(behind, 0.4) / 0.4}
    return signs | {"reading": 1, "cost": reading.cost, "links": links / 4}


def result_signs(reading: Reading, rows: tuple[Row, ...] | None) -> Signs:
    """`rows` is None where the tables have no figure for it."""
    if not rows:
        return {"result.no_data" if rows is None else "result.empty": 1}
    plan, figure = reading.query.plans[0], rows[0][-1]
    fraction = plan.columns[-1].unit == "%" and isinstance(figure, float) and not -1 <= figure <= 1.5
    listed = _asks_for_each(reading)
    return {
        "result.zero": len(rows) == 1 and figure == 0,
        "result.impossible_share": fraction,
        "result.many_rows": len(rows) > MANY_ROWS and not listed,
        "result.tied": bool(plan.places and not plan.ranked_within and len(rows) > plan.places[1]),
        "result.one_group": len(rows) == 1 and any(s.is_group for s in reading.draft.subjects) and not plan.across,
        "result.several_for_one": len(rows) > 1 and _asks_for_one_figure(reading.draft),
        "result.several_unfiltered": len(rows) > 1 and not (plan.where or plan.having or plan.outputs or listed),
    }


def _is_plain(reading: Reading) -> bool:
    """Whether each name in it is said in full, and no figure had to be guessed."""
    draft = reading.draft
    exact = all(link.cost < STRETCHED and _is_whole(draft, link) for link in draft.every(*NAMING))
    named = [link.of for link in draft.every(Kind.COLUMN)]
    pointed_at = any(link.hint for link in draft.every(*RANKING, Kind.AMOUNT))  # "the dearest", "how long"
    told = pointed_at or (bool(named) and all(measure in named for measure in draft.measures))
    usual = UNREMARKABLE.issuperset(draft.charges) and not draft.has(Kind.LOOSE) and not reading.inner
    return exact and told and usual and reading.cost < PLAIN_COST


def _asks_for_each(reading: Reading) -> bool:
    """ "Daily output" and "which colours are there" want all their rows, however many."""
    draft = reading.draft
    roles = {subject.role for subject in draft.subjects}
    if not roles or draft.has(Kind.AVERAGE, *RANKING):
        return False
    return roles == {"by"} or (roles <= {"by", "each", "asked"} and _is_plain(reading))


def _asks_for_one_figure(draft: Draft) -> bool:
    split = draft.alternatives or any(subject.role != "bare" for subject in draft.subjects)
    return not split and not draft.has(Kind.WHICH, *RANKING) and not draft.thresholds


def _shape(query: p.Query) -> str:
    plan = query.plans[0]
    if query.combine != "beside":
        return "per" if query.combine == "per" else "choice" if query.combine in ("most", "least") else "difference"
    if plan.places:
        return "ranking" if plan.keys else "one_record"
    functions = [total.function for total in p.walk(plan.outputs, p.Aggregate)]
    if not functions:
        return "values" if plan.keys else "records"
    if plan.across:
        return "across"
    function = "rate" if len(functions) > len(plan.outputs) else "extreme" if functions[0][0] == "m" else functions[0]
    return f"{function}_by" if plan.keys else function


def _sort(link: Link | None) -> str:
    if not link:
        return "nothing"
    if link.kind is Kind.COLUMN:
        return link.of.role.value
    return link.kind.value if link.kind in (*NAMING, Kind.CLASSIFIER, Kind.UNIT, Kind.GRAIN) else "other"


def _words(draft: Draft) -> Iterator[str]:
    """How well each word fits what it is taken for."""
    for link in draft.every(*NAMING, Kind.COUNTED_IN):
        sort = _sort(link)
        if link.kind is Kind.LOOSE:
            yield from (f"loose.{atom}" for atom in link.atoms)
        elif not link.plan:
            yield f"{sort}.{'spelt' if link.literal else 'meant'}.{'whole' if _is_whole(draft, link) else 'part'}"
            if link.cost > STRETCHED:
                yield f"{sort}.{'mended' if link.cost > MENDED else 'stretched'}"
        if link.attribute and link.of.joined:
            yield f"{sort}.of_master"
        if link.kind is Kind.COLUMN and not link.of.column:
            yield "worked_out"
        if len(link.values) > 1:
            yield "value.several"
        if link.kind is Kind.COLUMN and len(draft.said(link)) == 1:
            yield f"{sort}.one_character"


def _is_whole(draft: Draft, link: Link) -> bool:
    if link.kind is not Kind.COLUMN:
        return not link.partial
    said = frozenset().union(*(other.atoms for other in draft.every(Kind.COLUMN) if other.of is link.of))
    unsaid = link.of.unsaid(said)
    return unsaid is not None and unsaid < 0.25


def _scope(draft: Draft) -> Iterator[str]:
    """What the reading narrows to and groups by."""
    table = "log" if draft.view.date else "list"
    things = "things" if draft.has(Kind.VALUE) else "tests" if draft.thresholds else "all"
    yield f"{table}.{'period' if draft.has_period else 'undated'}.{things}"
    for subject in draft.subjects:
        named = "time" if subject.is_time else "named" if subject.link.kind is Kind.COLUMN else "implied"
        yield f"subject.{subject.role}.{named}"
    names = [link.of.names for link in draft.every(Kind.COLUMN)]
    for measure in draft.measures:
        kind = "amount" if measure.additive else "rate" if measure.total else "reading"
        yield f"{table}.{kind}.{'named' if measure.names in names else 'unnamed'}"
    if len(draft.measures) > 1:
        yield "measures.joined_by_and" if draft.has(Kind.AND) else "measures.several"
    for threshold in draft.thresholds:
        yield "threshold.named" if threshold.measure and threshold.measure.names in names else "threshold.unnamed"


def _form(draft: Draft, shape: str) -> Iterator[str]:
    """How the query's shape answers to the words that ask."""
    asking = draft.every(*ASKING_HOW_MUCH, Kind.WHICH)
    if not asking:
        yield f"unasked>{shape}"
    for cue in asking:
        noun = draft.after(cue) if cue.kind is Kind.WHICH else counted_noun(draft, cue)
        yield f"{cue.kind}>{shape}"
        yield f"{cue.kind}.{cue.hint or ('record' if is_record_noun(draft, noun) else _sort(noun))}>{shape}"
    for cue in draft.every(*RANKING):
        yield f"ranks.{_sort(draft.after(cue, ()) if draft.is_english(cue) else draft.before(cue, ()))}"
    yield from (f"word.{link.kind}" for link in draft.links if link.kind not in NAMING)
    if mentions_records(draft):
        yield f"records>{shape}"
    if shape.startswith("avg") and not draft.has(Kind.AVERAGE) and draft.view.date:
        days = {within.period.grain for within in p.walk(draft.where, p.Within)}
        yield f"average_unasked.{'one_day' if days == {'day'} else 'longer'}"


def _outdone(drafts: list[Draft]) -> Iterator[str]:
    """Words that some table has as they are spelt, and that the reading skips or takes for something else."""
    taken = {at: link for draft in drafts for link in draft.links if not link.plan for at in range(*link.span)}
    own = (link for link in drafts[0].question.links(drafts[0].view) if link.cost < STRETCHED and not link.weak)
    skipped = (link for link in own if link.kind in NAMING and not any(at in taken for at in range(*link.span)))
    yield from (f"skipped.{_sort(link)}" for link in skipped)
    for at, sorts in _claims(drafts[0].question).items():
        link = taken.get(at)
        if link and (link.kind is Kind.PERIOD or (link.literal and _sort(link) in sorts) or link.end - link.start > 3):
            continue
        yield from (f"outdone.{sort}>{_sort(link)}" for sort in sorts)


@lru_cache(maxsize=4)
def _claims(question: Question) -> dict[int, set[str]]:
    claims: dict[int, set[str]] = {}
    for link in (link for view in question.plant.views.values() for link in question.links(view) if link.literal):
        whole = link.names_it if link.kind is Kind.COLUMN else link.is_whole_name
        dated = link.attribute and link.of.role is Role.DATE
        if whole and not dated and len(question.lattice.said(*link.span).encode()) > 3:
            claims.setdefault(link.end - 1, set()).add(_sort(link))
    return claims
