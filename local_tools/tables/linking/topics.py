"""Links the words that only say which table is meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from local_tools.language.glossary import glossary
from local_tools.tables.linking.concepts import GENERIC
from local_tools.tables.linking.grammar import Kind, cues
from local_tools.tables.linking.lattice import Lattice, Word, is_spelling
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.view import View


def topic_links(lattice: Lattice, view: View, named: Sequence[Link]) -> Iterator[Link]:
    """`named` holds the table's links to values and columns."""
    taken = {at for link in named for at in range(*link.span)}
    for word in lattice.all_words():
        first = word.atoms[0]
        held = [view.topics[atom] for atom in word.atoms if atom in view.topics]
        if held and all(atom in view.topics or atom in GENERIC for atom in word.atoms):
            if not _is_too_slight(lattice, word):
                cost = 0.22 + word.cost + max(cost for _, cost in held) / 2
                atoms = frozenset(atom for atom, _ in held)
                yield Link(*word.span, Kind.TOPIC, cost, atoms=atoms, literal=is_spelling(first))
        elif len(word.atoms) == 1 and first in view.subjects and word.start not in taken:
            # Where some of its values are trucks, "trucks" does not mean every row.
            yield Link(*word.span, Kind.TOPIC, word.cost + 0.6, atoms=frozenset({view.subjects[first]}))
    yield from _spelt_in_a_title(lattice, view)


def _is_too_slight(lattice: Lattice, word: Word) -> bool:
    """A unit, a letter, a character or a word such as "log" picks out no table. Initials do."""
    first = word.atoms[0]
    if not is_spelling(first):
        return first[0] == "@" or word.atoms == ("record",)
    spelling = "".join(atom[1:] for atom in word.atoms)
    short = len(spelling) < 2 or (len(spelling) == 2 and (spelling,) in cues())
    return short or any(other.end == word.end and other.atoms == ("record",) for other in lattice.words[word.start])


def _spelt_in_a_title(lattice: Lattice, view: View) -> Iterator[Link]:
    titles, title_words = view.title_text
    for (start, end), said in lattice.chinese_stretches.items():
        # 良品 is not in the title 不良品登记表, though its characters are.
        whole = said in titles and (said in title_words or not glossary().senses(lattice.pieces[start:end]))
        if whole and not _starts_mid_word(said, titles, title_words):
            yield Link(start, end, Kind.TOPIC, 0.5, literal=True)


def _starts_mid_word(said: str, titles: str, words: set[str]) -> bool:
    """Whether the title's stretch begins with the tail of one of its words: 品入库 in 成品入库."""
    return any(len(word) > 1 and word[-1] == said[0] and word + said[1:] in titles for word in words)
