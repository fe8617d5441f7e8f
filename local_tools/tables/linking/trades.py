"""What a plant's trade makes of words that its files may never use, and the words that narrow nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from local_tools.language.glossary import glossary, stem
from local_tools.tables.linking.concepts import GENERIC, LOOSE, PLACES
from local_tools.tables.linking.grammar import Kind
from local_tools.tables.linking.lattice import Lattice, Word
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import with_broader
from local_tools.tables.linking.view import Plant, View

OUTPUT = frozenset({"output"})
PARTICULAR_EVENTS = frozenset({"downtime", "fault", "repair", "incoming"})
GUESSED = 1  # a word that costs more was corrected, and not only to be passed over


def is_the_plants_goods(word: Word, plant: Plant) -> bool:
    """A brewery makes beer even if its files never say so, but a bakery whose files speak of bread makes no cakes."""
    kinds = with_broader(word.atoms) if len(word.atoms) == 1 else frozenset()
    trades = kinds & plant.trades
    if "goods" not in kinds or not trades:
        return False
    if word.atoms[0] in plant.goods:
        return True
    return "package" not in kinds and not any(with_broader([goods]) & trades for goods in plant.goods)


def verb_links(lattice: Lattice, view: View, values: Sequence[Link]) -> Iterator[Link]:
    """What "baked" or 织 can be in a plant of that trade: its output, or a word that narrows nothing."""
    for word in lattice.all_words():
        if len(word.atoms) == 1 and word.is_concept and _means_output(lattice, word, view, values):
            loose, named = (0.5, 0.2) if _is_its_work(word, view) else (1.0, 0.4)
            yield Link(*word.span, Kind.LOOSE, word.cost + loose, atoms=OUTPUT)
            made = (attribute for attribute in view.attributes if "output" in attribute.concepts)
            yield from (Link(*word.span, Kind.COLUMN, word.cost + named, None, figure, OUTPUT) for figure in made)


def _means_output(lattice: Lattice, verb: Word, view: View, values: Sequence[Link]) -> bool:
    """A trade's verb is plain output, unless it tells one of the plant's tables or operations from another."""
    kinds = with_broader(verb.atoms)
    if "process" not in kinds or not kinds & view.plant.trades or _is_a_noun(lattice.pieces[verb.end - 1]):
        return False
    if any(link.span == verb.span and _names_a_stage(link, view) for link in values):
        return False
    if _is_another_figure(verb, view):
        return False
    if _is_its_work(verb, view):
        return True
    return not _names_an_operation(lattice, verb) and not any(_is_its_work(verb, v) for v in view.plant.views.values())


def _is_another_figure(verb: Word, view: View) -> bool:
    """Where a table has Filled beside the Packed that is its output, "filled" is that column."""
    named = [a for a in view.attributes if a.additive and a.column and a.concepts - GENERIC == set(verb.atoms)]
    made = {attribute.row for attribute in view.attributes if "output" in attribute.concepts}
    return bool(named) and all(attribute.row not in made for attribute in named)


def _is_a_noun(word: str) -> bool:
    """ "Bottles", "carbonation"."""
    return word.endswith(("s", "ion")) and not word.endswith("ss")


def _names_an_operation(lattice: Lattice, verb: Word) -> bool:
    """ "In sewing", "the paint line"."""
    last = lattice.pieces[verb.end - 1]
    before_a_place = any(PLACES.issuperset(word.atoms) for word in lattice.words.get(verb.end, ()))
    return last.endswith("ing") or (last.isascii() and before_a_place and not last.endswith("ed"))


def _names_a_stage(value: Link, view: View) -> bool:
    return not value.partial or value.of.is_a("process") or (view.is_place(value.of) and not value.of.is_a("machine"))


def _is_its_work(verb: Word, view: View) -> bool:
    """Whether a table's titles or figures speak of the verb, or of a place named after it: "planed", "Planer Mill"."""
    roots = tuple(stem(spelling)[:5] for spelling in glossary().words(verb.atoms[0], "en") if len(spelling) > 2)
    titled = (term for term in view.title_text[1] if term.isascii() and term != "plan")
    return verb.atoms[0] in view.measured or any(term.startswith(roots) for term in titled)


def whole_shop_links(lattice: Lattice, view: View, dated: set[int]) -> Iterator[Link]:
    """车间, with nothing before it to say which, is all of a table that has no departments."""
    unqualified = lattice.ends_of(Kind.FILLER, Kind.ALL) | {at + 1 for at in dated} | {0}
    for word in lattice.all_words():
        if word.atoms == ("department",) and word.start in unqualified and word.end - word.start > 1:
            chinese = not lattice.pieces[word.start].isascii()
            if (
                chinese
                and view.date
                and not any(label.is_a("department") and not label.joined for label in view.labels)
            ):
                yield Link(*word.span, Kind.LOOSE, 0.8, atoms=frozenset({"actual"}))


def loose_links(lattice: Lattice, plant: Plant) -> Iterator[Link]:
    denials = lattice.spans_of(Kind.NONE)  # "no rejects" is not "reject no."
    for word in lattice.all_words():
        if word.cost > GUESSED or word.span in denials:
            continue
        if all(atom in LOOSE for atom in word.atoms):
            cost = word.cost + max(LOOSE[atom] for atom in word.atoms)
            yield Link(*word.span, Kind.LOOSE, cost, atoms=frozenset(word.atoms))
        elif is_the_plants_goods(word, plant):
            yield Link(*word.span, Kind.LOOSE, word.cost + 0.7, atoms=frozenset({"goods"}))
    for span in sorted(lattice.spans_of(Kind.EVENT)):
        if PARTICULAR_EVENTS.isdisjoint(lattice.atoms_at(*span)):
            yield Link(*span, Kind.LOOSE, 1.0, atoms=frozenset({"record"}))
