"""Settles which links give way where a word has several: within one table, and then between tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from local_tools.language.glossary import pieces_of
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.concepts import COUNTED, PARTICULAR, STAND_INS
from local_tools.tables.linking.grammar import NO_LINKS, Kind, signals
from local_tools.tables.linking.labels import squashed
from local_tools.tables.linking.lattice import Lattice, Span
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import with_broader
from local_tools.tables.linking.view import View

SELDOM_COLUMNS = (Kind.CLASSIFIER, Kind.TIMES, Kind.NONE, Kind.COUNT_OF, Kind.AMOUNT, Kind.EACH, Kind.BY)
# These are what a table is about even where they also shape a question, as "break down" does.
SUBJECTS = frozenset({"downtime", "fault", "output", "stock"})


def pruned(lattice: Lattice, view: View, links: Sequence[Link], dated: set[int]) -> list[Link]:
    """`dated` holds the positions of the question's periods."""
    kinds = (Kind.VALUE, Kind.TOPIC, Kind.COLUMN)
    values, topics, columns = ([link for link in links if link.kind is kind] for kind in kinds)
    topics = [topic for topic in topics if topic.start not in dated and not _is_spoken_for(lattice, topic)]
    columns = _Columns(lattice, view, columns, topics).kept() if columns else []
    values = [link for link in _values(lattice, values, topics) if not _gives_way(lattice, view, link, columns)]
    others = (link for link in links if link.kind not in kinds)
    return [*values, *_topics(lattice, view, topics, values, columns), *columns, *others]


def _spans(links: Iterable[Link]) -> set[Span]:
    return {link.span for link in links}


def _dearer(link: Link, by: float) -> Link:
    return replace(link, cost=link.cost + by)


def _spells_out(link: Link, role: Role) -> bool:
    """Whether it says a whole header of that role, as the table spells it."""
    return link.kind is Kind.COLUMN and link.of.role is role and link.literal and link.names_it


def _is_spoken_for(lattice: Lattice, topic: Link) -> bool:
    """A unit or a shaping word means that, even where a title holds it too."""
    shaping = {span for span, (kind, _) in lattice.cues if kind not in (Kind.FILLER, *NO_LINKS)}
    units = {span for span, units in lattice.units if units[0].dimension in ("time", "mass", "count")}
    return topic.span in shaping | units and not topic.atoms & SUBJECTS


class _Columns:
    """One table's links to columns, and the reasons for which one of them is not what was meant."""

    def __init__(self, lattice: Lattice, view: View, links: list[Link], topics: list[Link]) -> None:
        self.lattice, self.view, self.links = lattice, view, links
        labels = [link for link in links if link.of.role is Role.LABEL]
        self.keys = _spans(link for link in labels if view.is_unique(link.of))
        self.spelt_keys = self.keys & _spans(link for link in labels if link.literal)
        self.titled = _spans(topic for topic in topics if topic.literal)
        figures = (link for link in links if link.of.role is Role.NUMBER)
        self.outright = {link.span: link for link in figures if link.cost < 0.3 and link.names_it}

    def kept(self) -> list[Link]:
        reasons = (
            self._is_a_small_word,
            self._is_a_denial,
            self._is_another_figures_word,
            self._is_the_records_own,
            self._is_the_masters_name,
            self._is_a_rating,
            self._is_only_what_is_counted,
            self._is_the_verb_make,
        )
        return [self._weighed(link) for link in self.links if not any(reason(link) for reason in reasons)]

    def _weighed(self, link: Link) -> Link:
        """几种 counts kinds of what was named, and "checks" the records, whatever a column happens to be called."""
        if link.literal or link.of.is_a("batch", "machine"):
            return link
        if link.span in self.lattice.spans_of(*SELDOM_COLUMNS):
            return _dearer(link, 0.45)
        of_records = link.span in self.lattice.spans_of(Kind.EVENT) and link.atoms == {"inspection"}
        return _dearer(link, 1.5) if of_records and link.of.role is Role.LABEL and link.span not in self.keys else link

    def _is_a_small_word(self, link: Link) -> bool:
        """ "Times" and "# of" count, and 个 stands for no product."""
        lattice = self.lattice
        if link.end - link.start > 1:
            return False
        word = lattice.pieces[link.start]
        counts = signals(word, Kind.TIMES) and link.atoms <= {"duration", "date", "=time"}
        stands_in = signals(word, Kind.CLASSIFIER) and link.atoms <= set(STAND_INS["piece"])
        counts |= word == "#" and link.start not in lattice.ends_of(Kind.WHICH, Kind.THE)
        return link.start in lattice.glue or signals(word, Kind.NONE) or counts or stands_in

    def _is_a_denial(self, link: Link) -> bool:
        """ "No" and 没 deny, and are not the "No." of a header."""
        pieces = self.lattice.pieces
        first = pieces[link.start]
        if first.isascii() and signals(first, Kind.NONE) and not link.of.names[0].letters.startswith(first):
            return True
        denials = (span for span in self.lattice.spans_of(Kind.ZERO, Kind.NONE) if not pieces[span[0]].isascii())
        return not link.literal and "code" in link.of.concepts and any(link.covers(span) for span in denials)

    def _is_another_figures_word(self, link: Link) -> bool:
        """A word that names one figure outright is not also a kind of word for another, or part of a code's name."""
        named = self.outright.get(link.span)
        if not named or named is link:
            return False
        if link.of.role is Role.NUMBER:
            return bool(link.of.column) and not link.atoms & named.atoms and link.names_it
        return link.of.role is Role.LABEL and link.of.is_a("code")

    def _is_the_records_own(self, link: Link) -> bool:
        """In a list of documents, "documents" are its rows, and 单号 is their number whatever other codes it has."""
        if link.span not in self.keys:
            return False
        if link.of.role is Role.LABEL and link.span in self.titled:
            return True
        if link.of.role is Role.NUMBER and link.span in self.spelt_keys and not _spells_out(link, Role.NUMBER):
            return True
        return link.atoms == {"code"} and not self.view.is_unique(link.of)

    def _is_the_masters_name(self, link: Link) -> bool:
        """ "Machine" is this table's own column before it is the master list's Machine Name."""
        key = self.view.key_to(link.of) if link.of.is_a("name") else None
        own = (other for other in self.links if other.span == link.span and other.of is key)
        return key is not None and any(other.cost <= link.cost + 0.05 for other in own)

    def _is_a_rating(self, link: Link) -> bool:
        return "electricity" in link.atoms and not link.literal and not link.of.is_a("electricity")

    def _is_only_what_is_counted(self, link: Link) -> bool:
        """ "Cartons" alone is not Units per Carton or Carton Price. "In a carton" is."""
        column = link.of.column
        if link.of.role is not Role.NUMBER or not column or not self._counts(link.span):
            return False
        if (column.additive or link.names_it) and "/" not in column.name:
            return False
        rest = [other for other in self.links if other.of is link.of]
        singly = self.lattice.ends_of(Kind.EACH, Kind.ONE, Kind.PER)
        each = any(self._counts((at, at + 1)) for at in singly if at < len(self.lattice))
        return not each and all(self._counts(other.span) for other in rest)

    def _counts(self, span: Span) -> bool:
        """Whether it is one word, for the goods or what they are counted in."""
        if span in self.lattice.spans_of(Kind.CLASSIFIER):
            return True
        return not COUNTED.isdisjoint(with_broader(self.lattice.atoms_at(*span)))

    def _is_the_verb_make(self, link: Link) -> bool:
        """ "Made" is about the maker only where the question asks who, or for the make."""
        lattice = self.lattice
        if not link.of.is_a("maker") or not {"maker", "output"} <= lattice.atoms_at(*link.span):
            return False
        introduced = lattice.ends_of(Kind.WHICH, Kind.EACH, Kind.BY, Kind.THE, Kind.AND) | {0}
        asks_who = any(hint in ("person", "supplier") for _, (_, hint) in lattice.cues)
        named = any(other.of is link.of and other.span != link.span for other in self.links)
        beside = any(start == link.end for start, _ in lattice.spans_of(Kind.BY, Kind.AND))
        return not (asks_who or named or beside or link.start in introduced or not self.view.date)


def _values(lattice: Lattice, values: list[Link], topics: list[Link]) -> list[Link]:
    """A word of the title is not taken for a value that is only like it."""
    units = {span for span, _ in lattice.units}
    titled = _spans(topic for topic in topics if topic.literal)
    spoken_of = {at for topic in topics for at in range(*topic.span)}
    # "Service" in a maintenance plan is the work, and not the master list's area called Services.
    upkeep = _spans(topic for topic in topics if "maintenance" in topic.atoms)

    def is_like_the_title(link: Link) -> bool:
        return not link.literal and (link.span in titled or (link.partial and spoken_of.issuperset(range(*link.span))))

    return [
        _dearer(link, 0.9) if link.of.joined and link.span in upkeep else link
        for link in values
        if not is_like_the_title(link) and (link.span in units or not _is_a_unit_of_measure(link))
    ]


def _is_a_unit_of_measure(value: Link) -> bool:
    """A column called Unit or 单位 may as well hold machines or firms, whose names are longer."""
    one_word = all(len(pieces_of(str(each))) == 1 for each in value.values)
    return value.of.is_a("uom") and not value.of.is_a("department", "machine") and one_word


def _gives_way(lattice: Lattice, view: View, value: Link, columns: list[Link]) -> bool:
    """A header comes before a value that is only like it: "opened" is Date Opened before it is the status Open."""
    rivals = [column for column in columns if column.span == value.span]
    if any(_spells_out(column, Role.DATE) for column in rivals):
        return value.partial or squashed(value.values[0]) != squashed(lattice.said(*value.span))
    figure = any(_spells_out(column, Role.NUMBER) and column.of.column for column in rivals)
    goods = any(column.of is view.product and not column.literal for column in rivals)
    return value.partial and (figure or (goods and not value.literal))


def _topics(lattice: Lattice, view: View, topics: list[Link], values: list[Link], columns: list[Link]) -> list[Link]:
    """A word that names a value or a column is not passed over because a title holds it too."""
    taken = _spans(link for link in columns if _spells_out(link, Role.NUMBER))
    taken |= _spans(link for link in values if link.literal and link.is_whole_name and not link.of.joined)
    taken |= _asked_for(lattice, columns) if view.date else _choosing_a_date(view, columns)
    named = (link for link in columns if link.of.role is not Role.DATE and link.names_it)
    likelier = _spans(
        link for link in named if link.of.role is Role.NUMBER or not link.of.is_a("fault", "defect", "reason")
    )
    spelt = _spans(link for link in columns if link.literal)

    def only_like_the_title(topic: Link) -> bool:
        return topic.span in spelt and not topic.literal and topic.atoms.isdisjoint(lattice.atoms_at(*topic.span))

    kept = (topic for topic in topics if topic.span not in taken and not only_like_the_title(topic))
    return [_dearer(topic, 0.3) if topic.span in likelier else topic for topic in kept]


def _asked_for(lattice: Lattice, columns: list[Link]) -> set[Span]:
    marked = lattice.ends_of(Kind.WHICH, Kind.EACH, Kind.BY)
    marked |= {end for start, end in lattice.spans_of(Kind.CLASSIFIER) if start in marked}
    return _spans(link for link in columns if link.of.role in (Role.LABEL, Role.KINDS) and link.start in marked)


def _choosing_a_date(view: View, columns: list[Link]) -> set[Span]:
    """ "Calibration" says which of several due dates is meant."""
    dates = [link.span for link in columns if link.of.role is Role.DATE and not link.of.joined]
    several = sum(attribute.role is Role.DATE for attribute in view.own) > 1
    return {span for span in dates if several and dates.count(span) == 1}


def pruned_between(lattice: Lattice, by_view: dict[View, list[Link]]) -> dict[View, list[Link]]:
    """Where one table has the very thing that a word names, the word does not mean its like in another."""
    named = [link for links in by_view.values() for link in links if link.kind is not Kind.VALUE]
    held = {
        (word.span, atom)
        for word in lattice.all_words()
        for atom in PARTICULAR.intersection(word.atoms)
        if any(link.start <= word.start < link.end and atom in link.atoms for link in named)
    }
    outright = _spans(link for link in named if _spells_out(link, Role.NUMBER))

    def stands_in(link: Link) -> bool:
        wanted = [atom for span, atom in held if link.covers(span) and atom not in link.atoms]
        return any(link.atoms.intersection(STAND_INS[atom]) - _starting_in(lattice, link) for atom in wanted)

    def weighed(link: Link) -> Link:
        return _dearer(link, 0.7) if link.span in outright and _is_half_a_name(link) else link

    return {view: [weighed(link) for link in links if not stands_in(link)] for view, links in by_view.items()}


def _starting_in(lattice: Lattice, link: Link) -> set[str]:
    return {atom for at in range(*link.span) for word in lattice.words[at] for atom in word.atoms}


def _is_half_a_name(link: Link) -> bool:
    if link.kind is not Kind.COLUMN:
        return link.partial and len(link.values) > 1
    return not link.literal and bool(link.of.column) and (link.of.unsaid(link.atoms) or 0) > 0.4
