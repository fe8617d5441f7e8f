"""Links a question's words to a table's columns and titles, and finds the words that narrow nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from local_tools.language.glossary import glossary, stem
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import CLASSES, GENERIC, LOOSE, PARTICULAR, STAND_INS
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.lattice import Lattice, Word, literal
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import name_of, with_broader
from local_tools.tables.linking.view import Plant, View

OUTPUT = frozenset({"output"})


def column_links(lattice: Lattice, view: View) -> Iterator[Link]:
    index, owners = view.name_index
    counted = {
        (word.start, word.end) for word in lattice.all_words() if len(word.atoms) > 1 and "quantity" in word.atoms
    }
    classes = [word for word in lattice.all_words() if len(word.atoms) == 1 and word.atoms[0] in CLASSES]
    classes = [word for word in classes if not lattice.is_inside_a_word(word.start, word.end)]
    for match in index.matches(lattice, frozenset()):
        for position, said in match.names.items():
            owner, spelt = owners[position], all(atom[0] in "=#" for atom in said.atoms)
            name, character = index.names[position], lattice.pieces[match.start]
            # One character says a name only if it is its head, as 组 is of 机组 and 片 of 每箱片数.
            head = (
                name.letters.endswith(character)
                if owner.role is Role.LABEL
                else name.letters[-2:-1] == character and signals(character, Kind.CLASSIFIER)
            )
            slight = (
                match.lone_character and name.unsaid(said.atoms) and not (head and not signals(character, Kind.FILLER))
            )
            if owner.role is Role.NUMBER:
                misplaced = not spelt and any(
                    (match.start <= word.start and word.end <= match.end)
                    and not any(set(w.atoms) & owner.concepts for w in lattice.words[word.start] if w.end >= word.end)
                    for word in classes
                )
            else:
                misplaced = (match.start, match.end) in counted and not spelt
            if not slight and not misplaced:
                yield Link(match.start, match.end, Kind.COLUMN, 0.1 + said.cost, None, owner, said.atoms, literal=spelt)
    for word in lattice.all_words():
        if view.product and (word.atoms == ("product",) or _is_the_plants_goods(word, view.plant)):
            yield Link(
                word.start, word.end, Kind.COLUMN, word.cost + 0.3, None, view.product, view.product.names[0].atoms
            )
        if "goods" in with_broader(word.atoms) and with_broader(word.atoms) & view.plant.trades:
            # 铁水 is what 出铁量 measures.
            characters = {literal(piece) for piece in lattice.pieces[word.start : word.end] if not piece.isascii()}
            for made in (
                a for a in view.own if a.additive and "output" in a.concepts and characters & a.names[0].atoms
            ):
                yield Link(word.start, word.end, Kind.COLUMN, word.cost + 0.3, None, made, made.names[0].atoms)
        holders = [attribute for attribute in view.attributes if _is_implied(word, attribute, view)]
        atoms = frozenset(word.atoms)
        counted_in = [
            a
            for a in holders
            if a.additive
            and (
                with_broader(atoms) & {"package", "goods"}
                or (a.unit and not a.measured_in and not atoms.isdisjoint(name_of(a.unit).atoms))
            )
        ]
        if counted_in:
            yield Link(word.start, word.end, Kind.COUNTED_IN, word.cost + 0.15, atoms=atoms)
        for attribute in () if counted_in else holders:
            yield Link(word.start, word.end, Kind.COLUMN, word.cost + 0.25, None, attribute, atoms)


def verb_links(lattice: Lattice, view: View, values: Sequence[Link]) -> Iterator[Link]:
    """What "baked" or 织 can be in a plant of that trade: its output, or a word that narrows nothing."""
    for word in lattice.all_words():
        if len(word.atoms) == 1 and _means_output(lattice, word, view, values):
            own = _is_its_work(lattice, word, view)
            yield Link(word.start, word.end, Kind.LOOSE, word.cost + (0.5 if own else 1.0), atoms=OUTPUT)
            for attribute in view.attributes:
                if "output" in attribute.concepts:
                    yield Link(
                        word.start, word.end, Kind.COLUMN, word.cost + (0.2 if own else 0.4), None, attribute, OUTPUT
                    )


def _is_its_work(lattice: Lattice, verb: Word, view: View) -> bool:
    """Whether a table's titles or figures speak of the verb, or of a place named after it: "planed", "Planer Mill"."""
    roots = {stem(spelling)[:5] for spelling in glossary().words(verb.atoms[0], "en") if len(spelling) > 2}
    return verb.atoms[0] in view.measured or any(
        term.startswith(tuple(roots)) for term in view.title_text[1] if term.isascii() and term != "plan"
    )


def _is_implied(word: Word, attribute: Attribute, view: View) -> bool:
    """Whether a word is in a column's unit or heading, or is what this table's machines are."""
    first = word.atoms[0]
    if first[0] in "#@" or (first[0] == "=" and not first.isascii()):
        return False
    if not attribute.implied.isdisjoint(word.atoms):
        return all(atom in attribute.reach for atom in word.atoms) and not GENERIC.issuperset(word.atoms)
    return attribute.role is Role.LABEL and "machine" in attribute.concepts and first in view.values(attribute).nouns


def _means_output(lattice: Lattice, word: Word, view: View, values: Sequence[Link]) -> bool:
    """A trade's verb is plain output, unless it tells one of the plant's tables or operations from another."""
    verb = word.atoms[0]
    if lattice.pieces[word.end - 1].endswith(("s", "ion")) and not lattice.pieces[word.end - 1].endswith("ss"):
        return False  # a noun: "bottles", "carbonation"
    if lattice.pieces[word.end - 1].endswith("ing") and not _is_its_work(lattice, word, view):
        return False  # an operation: "in sewing"
    if verb[0] in "=#@" or "process" not in (kinds := with_broader([verb])) or not kinds & view.plant.trades:
        return False
    if any(
        (link.start, link.end) == (word.start, word.end)
        and (not link.partial or (view.is_place(link.of) and not link.of.is_a("machine")) or link.of.is_a("process"))
        for link in values
    ):
        return False
    return _is_its_work(lattice, word, view) or not any(
        _is_its_work(lattice, word, other) for other in view.plant.views.values()
    )


def topic_links(lattice: Lattice, view: View) -> Iterator[Link]:
    for word in lattice.all_words():
        first = word.atoms[0]
        too_short = first[0] == "@" or (first[0] == "=" and len(first) < 4)
        held = [view.topics[atom] for atom in word.atoms if atom in view.topics]
        vague = (
            any(w.end == word.end and w.atoms == ("record",) for w in lattice.words[word.start]) and first[0] == "="
        ) or word.atoms == ("record",)
        if held and not too_short and not vague and all(atom in view.topics or atom in GENERIC for atom in word.atoms):
            cost = 0.22 + word.cost + max(cost for _, cost in held) / 2
            yield Link(
                word.start,
                word.end,
                Kind.TOPIC,
                cost,
                atoms=frozenset(atom for atom, _ in held),
                literal=first[0] == "=",
            )
    titles, title_words = ("", set()) if lattice.text.isascii() else view.title_text
    for start, end in lattice.spans() if titles else ():
        pieces = lattice.pieces[start:end]
        said = "".join(pieces)
        # 良品 is not in the title 不良品登记表, though its characters are.
        whole = len(pieces) > 1 and (not glossary().senses(pieces) or said in title_words)
        if whole and not any(piece.isascii() for piece in pieces) and said in titles:
            yield Link(start, end, Kind.TOPIC, 0.5, literal=True)


def _is_the_plants_goods(word: Word, plant: Plant) -> bool:
    """A brewery makes beer even if its files never say so, but a bakery whose files speak of bread makes no cakes."""
    kinds = with_broader(word.atoms) if len(word.atoms) == 1 else frozenset()
    if "goods" not in kinds or not kinds & plant.trades:
        return False
    return word.atoms[0] in plant.goods or (
        "package" not in kinds and not any(with_broader([g]) & kinds & plant.trades for g in plant.goods)
    )


def loose_links(lattice: Lattice, plant: Plant) -> Iterator[Link]:
    for word in lattice.all_words():
        atoms = frozenset(word.atoms)
        if word.cost > 1:
            continue  # a word is not corrected only to be passed over
        if all(atom in LOOSE for atom in atoms):
            yield Link(word.start, word.end, Kind.LOOSE, word.cost + max(LOOSE[atom] for atom in atoms), atoms=atoms)
        elif _is_the_plants_goods(word, plant):
            yield Link(word.start, word.end, Kind.LOOSE, word.cost + 0.7, atoms=frozenset({"goods"}))
    for (start, end), (kind, _) in lattice.cues:
        concepts = {atom for word in lattice.words[start] if word.end == end for atom in word.atoms}
        if kind is Kind.EVENT and not concepts & {"downtime", "fault", "repair", "incoming"}:
            yield Link(start, end, Kind.LOOSE, 1.0, atoms=frozenset({"record"}))


def without_needless_stand_ins(lattice: Lattice, by_view: dict[View, list[Link]]) -> dict[View, list[Link]]:
    """Where one table has the very thing that a word names, the word does not mean its like in another."""
    meant = {(word.start, word.end, atom) for word in lattice.all_words() for atom in word.atoms if atom in PARTICULAR}
    held = [
        (start, end, atom)
        for start, end, atom in meant
        if any(
            link.start <= start < link.end and atom in link.atoms and link.kind is not Kind.VALUE
            for links in by_view.values()
            for link in links
        )
    ]

    def stands_in(link: Link) -> bool:
        within = (atom for start, end, atom in held if link.start <= start and end <= link.end)
        own = {atom for at in range(link.start, link.end) for word in lattice.words[at] for atom in word.atoms}
        return any(atom not in link.atoms and link.atoms.intersection(STAND_INS[atom]) - own for atom in within)

    columns = [link for links in by_view.values() for link in links if link.kind is Kind.COLUMN]
    outright = {link.span for link in columns if link.of.role is Role.NUMBER and link.literal and link.names_it}

    def weighed(link: Link) -> Link:
        """Nor is it half of some other name, put another way."""
        half = link.kind is Kind.COLUMN and link.span in outright and not link.literal and link.of.column
        return replace(link, cost=link.cost + 0.7) if half and (link.of.unsaid(link.atoms) or 0) > 0.4 else link

    return {view: [weighed(link) for link in links if not stands_in(link)] for view, links in by_view.items()}
