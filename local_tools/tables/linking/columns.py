"""Links a question's words to a table's columns: by their names, their units, or what their values are."""

from __future__ import annotations

from collections.abc import Iterator

from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import CLASSES, GENERIC, MEASURED_IN, PLACES
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.lattice import Lattice, Word, is_numeral, is_spelling, literal
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import Atoms, Match, Name, name_of, with_broader
from local_tools.tables.linking.trades import is_the_plants_goods
from local_tools.tables.linking.view import View


def column_links(lattice: Lattice, view: View) -> Iterator[Link]:
    yield from _by_name(lattice, view)
    for word in lattice.all_words():
        yield from _by_goods(lattice, word, view)
        yield from _by_implication(word, view)
        yield from _by_dimension(word, view)
        for label in view.by_noun.get(word.atoms[0], ()) if len(word.atoms) == 1 else ():
            yield _as_named(word, label, 0.45)


def _as_named(word: Word, attribute: Attribute, cost: float) -> Link:
    """A link by which the word says all of the column's name."""
    return Link(word.start, word.end, Kind.COLUMN, word.cost + cost, None, attribute, attribute.names[0].atoms)


def _by_name(lattice: Lattice, view: View) -> Iterator[Link]:
    index, owners = view.name_index
    counted = {word.span for word in lattice.all_words() if len(word.atoms) > 1 and "quantity" in word.atoms}
    classes = [word for word in lattice.all_words() if len(word.atoms) == 1 and word.atoms[0] in CLASSES]
    classes = [word for word in classes if not lattice.is_inside_a_word(*word.span)]
    for match in index.matches(lattice, frozenset()):
        for position, said in match.names.items():
            owner, name = owners[position], index.names[position]
            spelt = all(is_spelling(atom) or is_numeral(atom) for atom in said.atoms)
            slight = match.lone_character and name.unsaid(said.atoms) and not _is_head(lattice, match, name, owner)
            if owner.role is Role.NUMBER:
                place = said.atoms <= PLACES and owner.measured_in  # "shop" is an area, but not in square metres
                misplaced = place or any(_is_foreign(lattice, word, match, owner) for word in classes)
                slight = slight or _takes_in_a_neighbour(lattice.said(match.start, match.end), name, owner, view)
            else:
                misplaced = (match.start, match.end) in counted
            if not slight and (spelt or not misplaced):
                yield Link(match.start, match.end, Kind.COLUMN, 0.1 + said.cost, None, owner, said.atoms, literal=spelt)


def _is_head(lattice: Lattice, match: Match, name: Name, owner: Attribute) -> bool:
    """One character says a name only if it is its head, as 组 is of 机组 and 片 of 每箱片数."""
    character = lattice.pieces[match.start]
    if signals(character, Kind.FILLER):
        return False
    if owner.role is Role.LABEL:
        return name.letters.endswith(character)
    return name.letters[-2:-1] == character and signals(character, Kind.CLASSIFIER)


def _takes_in_a_neighbour(said: str, name: Name, owner: Attribute, view: View) -> bool:
    """Two headers said in one breath are two figures, though both speak of scrap."""
    rest = said.removeprefix(name.letters) if said.startswith(name.letters) else said.removesuffix(name.letters)
    figures = (other for other in view.own if other.role is Role.NUMBER and other is not owner)
    return bool(owner.column) and rest != said and any(other.names[0].letters == rest for other in figures)


def _is_foreign(lattice: Lattice, kind: Word, match: Match, figure: Attribute) -> bool:
    """Whether the match takes in a kind of thing, such as "machine", that the figure's own name lacks."""
    if kind.start < match.start or match.end < kind.end:
        return False
    covering = (word for word in lattice.words[kind.start] if word.end >= kind.end)
    return all(figure.concepts.isdisjoint(word.atoms) for word in covering)


def _by_goods(lattice: Lattice, word: Word, view: View) -> Iterator[Link]:
    """What the trade makes is its products, and what a figure of output measures: 铁水 for 出铁量."""
    if view.product and (word.atoms == ("product",) or is_the_plants_goods(word, view.plant)):
        yield _as_named(word, view.product, 0.3)
    kinds = with_broader(word.atoms)
    if "goods" in kinds and kinds & view.plant.trades:
        characters = {literal(piece) for piece in lattice.pieces[word.start : word.end] if not piece.isascii()}
        made = (a for a in view.own if a.additive and "output" in a.concepts and characters & a.names[0].atoms)
        yield from (_as_named(word, attribute, 0.3) for attribute in made)


def _by_implication(word: Word, view: View) -> Iterator[Link]:
    atoms = frozenset(word.atoms)
    if atoms.isdisjoint(view.implied):
        return
    holders = [attribute for attribute in view.attributes if _is_implied(word, attribute, view)]
    if any(_is_counted_in(attribute, atoms) for attribute in holders):
        yield Link(word.start, word.end, Kind.COUNTED_IN, word.cost + 0.15, atoms=atoms)
    else:
        yield from (Link(*word.span, Kind.COLUMN, word.cost + 0.25, None, holder, atoms) for holder in holders)


def _is_implied(word: Word, attribute: Attribute, view: View) -> bool:
    """Whether a word is in a column's unit or heading, or is what this table's machines are."""
    first = word.atoms[0]
    if not word.is_concept and not (is_spelling(first) and first.isascii()):
        return False
    if not attribute.implied.isdisjoint(word.atoms):
        return all(atom in attribute.reach for atom in word.atoms) and not GENERIC.issuperset(word.atoms)
    return attribute.role is Role.LABEL and "machine" in attribute.concepts and first in view.values(attribute).nouns


def _is_counted_in(attribute: Attribute, atoms: Atoms) -> bool:
    if not attribute.additive:
        return False
    own_unit = "" if attribute.measured_in else attribute.unit
    return bool(with_broader(atoms) & {"package", "goods"} or (own_unit and atoms & name_of(own_unit).atoms))


def _by_dimension(word: Word, view: View) -> Iterator[Link]:
    """ "Thickness" is what a column in microns holds, unless its name says that it holds something else."""
    dimensions = MEASURED_IN.get(word.atoms[0], ()) if len(word.atoms) == 1 else ()
    for figure in view.own if dimensions else ():
        unit = figure.measured_in
        fits = unit and (unit.dimension in dimensions or unit.symbol in dimensions)
        if fits and figure.concepts.isdisjoint(MEASURED_IN):
            atoms = (figure.concepts & GENERIC).union(word.atoms)
            yield Link(*word.span, Kind.COLUMN, word.cost + 0.3, None, figure, atoms)
