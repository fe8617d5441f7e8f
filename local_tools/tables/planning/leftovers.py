"""The words that no part of a plan uses. Each must only repeat what the plan already does, or there is no plan."""

from __future__ import annotations

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import with_broader
from local_tools.tables.planning.draft import RANKING, SHARING, Draft, Misfit, is_column, is_kind

SIZES = ("length", "area", "volume", "mass")
HARMLESS = (
    *(Kind.TOPIC, Kind.LOOSE, Kind.CLASSIFIER, Kind.WHICH, Kind.SUM, Kind.AND, Kind.OR, Kind.ALL, Kind.ONLY),
    *(Kind.THAT, Kind.IT, Kind.AGAIN, Kind.DISTINCT, Kind.REST),
)


def pass_over_counts(draft: Draft) -> None:
    """ "The two ovens", "all four": a number that only says how many of them there are."""
    for number in draft.free(Kind.NUMBER):
        if says_how_many_there_are(draft, number):
            draft.use(number)
        elif number.figure.value == 1 and number.figure.spelled and draft.has(Kind.AVERAGE, Kind.NONE):
            if is_kind(draft.after(number, ()), Kind.UNIT):
                raise Misfit  # 一天 is "a day", and no unit to answer in
            draft.use(number)
            draft.charge("one_passed_over", 0.4)


def says_how_many_there_are(draft: Draft, number: Link) -> bool:
    noun, before = draft.after(number, {Kind.CLASSIFIER}), draft.before(number, ())
    if is_kind(before, Kind.ALL) and not noun:
        return True
    if not number.figure.spelled or number.figure.ordinal or is_kind(before, Kind.WHICH, *RANKING):
        return False
    counted = is_kind(draft.after(number, ()), Kind.CLASSIFIER)
    if noun and noun.attribute and (column := noun.of.column) and noun.of.role is Role.LABEL:
        some = is_kind(before, Kind.VALUE) and number.figure.value < column.distinct  # 东区两台机
        every = noun.kind is Kind.VALUE or number.figure.value == column.distinct or (some and not draft.has(*RANKING))
        counted = counted or signals(draft.question.lattice.pieces[noun.start], Kind.CLASSIFIER)
        return every and (counted or draft.said(noun).endswith("s"))
    if noun and is_column(noun, Role.NUMBER, Role.KINDS):
        groups = (group for group in draft.view.attributes if group.members and group.concepts & noun.of.concepts)
        return counted and any(len(group.members) == number.figure.value for group in groups)
    places = (label.column for label in draft.view.labels if draft.view.is_place(label))
    whole = any(column and column.distinct == number.figure.value for column in places)
    return counted and whole and is_kind(noun, Kind.TOPIC, Kind.AVERAGE) and not draft.has(*RANKING, Kind.LATEST)


def pass_over_unit_prices(draft: Draft) -> None:
    """ "A tonne" in "how much is it a tonne" only says what a price already is."""
    asked = any(link.hint in ("money", "price") for link in draft.links)
    prices = [a for a in draft.view.own if a.is_a("price")] if asked and not draft.view.date else []
    prices += [link.of for link in draft.columns(Role.NUMBER) if link.of.is_a("price")]
    for cue in draft.free(Kind.ONE, Kind.EACH) if prices else ():
        noun = draft.after(cue, ())
        if noun and noun.kind is Kind.UNIT and any(_is_priced_by(draft, price, noun) for price in prices):
            draft.use(cue, noun)
        elif is_kind(noun, Kind.CLASSIFIER, Kind.COUNTED_IN):
            draft.use(cue)


def _is_priced_by(draft: Draft, price: Attribute, unit: Link) -> bool:
    per = (price.unit or "").partition("/")[2].strip().casefold()
    return per in (draft.said(unit), *(each.symbol.casefold() for each in unit.units))


def check_all_used(draft: Draft) -> None:
    draft.take(*HARMLESS)
    for link in draft.links:
        if link not in draft.used and not _only_repeats(draft, link):
            raise Misfit("wrong_unit" if link.kind is Kind.UNIT else "", link)


def _only_repeats(draft: Draft, link: Link) -> bool:
    of_records = draft.has(Kind.AVERAGE, *RANKING) or bool(draft.thresholds) or not draft.view.date
    match link.kind:
        case Kind.NOW:
            return _is_as_of_now(draft)
        case Kind.SINGLE:
            return of_records or draft.has(Kind.CLOCK)
        case Kind.EACH | Kind.ONE:
            return of_records and not link.hint and _is_per_record(draft, link)
        case Kind.BY:
            return _introduces_no_group(draft, link)
        case Kind.TIMES:
            return draft.has(Kind.AVERAGE)
        case Kind.UNIT:
            own = any(figure.measured_in in link.units for figure in _figures(draft))
            measured = any(m.measured_in and m.measured_in.dimension in SIZES for m in draft.measures)
            counting_word = all(unit.dimension == "count" for unit in link.units)
            return own or (counting_word and not (measured and is_kind(draft.before(link), Kind.COUNT_OF)))
    return False


def _is_as_of_now(draft: Draft) -> bool:
    """A list, a stock and a status are as they stand today."""
    level = any(measure.column and measure.column.level for measure in draft.measures)
    status = any(link.of.is_a("status", "complete", "closed", "close") for link in draft.every(Kind.VALUE))
    return not draft.view.date or draft.has_period or level or status


def _figures(draft: Draft) -> list[Attribute]:
    tested = [side for t in draft.thresholds for side in (t.measure, t.bound) if isinstance(side, Attribute)]
    return [*tested, *draft.measures, *(link.of for link in draft.links if is_column(link, Role.NUMBER))]


def _introduces_no_group(draft: Draft, by: Link) -> bool:
    """ "Top three by cost", "made by Acme", "the share by weight"."""
    after = draft.after(by)
    if is_kind(after, Kind.UNIT, Kind.TIMES, Kind.SUM) or is_column(after, Role.NUMBER):
        return draft.has(*RANKING, *SHARING) or _has_rate(draft) or _only_says_how(draft, by)
    if draft.has(*RANKING) and not signals(draft.said(by), Kind.SPLIT_UP):
        return not is_column(after, Role.LABEL)
    each = signals(draft.question.lattice.pieces[by.end - 1], Kind.EACH)
    return is_kind(after, Kind.VALUE) and draft.is_english(by) and not each


def _only_says_how(draft: Draft, by: Link) -> bool:
    """按净重 is "by net weight", where 各 is always "for each"."""
    return not draft.is_english(by) and not signals(draft.said(by), Kind.SPLIT_UP)


def _has_rate(draft: Draft) -> bool:
    return any(measure.unit == "%" for measure in draft.measures)


def _is_per_record(draft: Draft, cue: Link) -> bool:
    """ "Per stop" is what an average of rows already is, and "each" what a price is."""
    following, noun = draft.after(cue, ()), draft.after(cue, {Kind.CLASSIFIER})
    if (
        not draft.view.date
        or noun is None
        or noun.kind in (Kind.AMOUNT, Kind.COUNT_OF, Kind.AVERAGE)
        or (following and following.hint == "record")
    ):
        return True
    if noun.kind is Kind.VALUE:
        return draft.is_event(noun) or not draft.view.is_place(noun.of)
    grouping = any(is_column(link, Role.LABEL) and link.span == noun.span for link in draft.question.links(draft.view))
    titled = noun.kind is Kind.TOPIC and not grouping and "machine" not in with_broader(noun.atoms)
    return noun.kind is Kind.TIMES or draft.is_event(noun) or titled
