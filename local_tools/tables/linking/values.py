"""Links a question's words to the values of one label column."""

from __future__ import annotations

import re
from collections.abc import Iterator

from local_tools.connectors.errors import ConnectionProblem
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.concepts import CLASSES, GENERIC
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.lattice import Lattice, Span
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.names import Match, Name
from local_tools.tables.linking.view import Value, Values, View, squashed
from local_tools.tables.query import plan as p

CODE = re.compile(r"[a-z0-9]+(?:[-_/.][a-z0-9]+)*")
# As values these are outcomes ("Rejected"), but a question more often means a column of such counts.
SHARED_WORDS = frozenset({"defect", "good", "incoming", "maintenance"})
NEARLY_ALL = 0.12  # of a name may go unsaid, and it is still said in full


def codes_in(lattice: Lattice) -> list[tuple[Span, str]]:
    """Codes as typed, and as spoken: letters and then a numeral."""
    codes = [
        (lattice.span(*found.span()), found[0]) for found in CODE.finditer(lattice.text) if re.search(r"\d", found[0])
    ]
    for (start, end), number in lattice.numbers:
        for first in range(start, max(start - 4, -1), -1):
            letters = lattice.pieces[first:start]
            if all(piece.isascii() and piece.isalpha() and len(piece) < 5 for piece in letters):
                codes.append(((first, end), "".join(letters) + number.digits))
    return [(span, code) for span, code in dict.fromkeys(codes) if len(code) > 2]


def code_links(codes: list[tuple[Span, str]], view: View, attribute: Attribute, *, look_up: bool) -> Iterator[Link]:
    """With `look_up`, the database is asked about a column that has too many values to hold."""
    values = view.values(attribute)
    for span, code in codes:
        found = [values.codes[key]] if (key := squashed(code)) in values.codes else []
        if not found and key in values.numbered:
            yield Link(*span, Kind.VALUE, 0.7, attribute=attribute, values=(values.numbered[key],), partial=True)
        if look_up and not values.complete:
            found = _look_up(view, attribute, code)
        if found:
            weak = code.isdigit() and len(code) < 5
            yield Link(
                *span, Kind.VALUE, 0.15 + weak / 2, attribute=attribute, values=tuple(found), weak=weak, literal=True
            )


def _look_up(view: View, attribute: Attribute, code: str) -> list[Value]:
    if not isinstance(attribute.row, p.Field) or len(code) < 4:
        return []
    spellings = (int(code),) if code.isdigit() and len(code) < 19 else (code.upper(), code)
    plan = p.Plan(attribute.row.table, (p.OneOf(attribute.row, spellings),), (p.Output("", attribute.row),))
    try:
        return [value for value, *_ in view.plant.fetch(plan, 2) if isinstance(value, str | int)]
    except ConnectionProblem:
        return []


def name_links(lattice: Lattice, values: Values, attribute: Attribute) -> Iterator[Link]:
    matches = values.index.matches(lattice, lattice.glue)
    return filter(None, (_link(lattice, match, values, attribute) for match in matches))


def _link(lattice: Lattice, match: Match, values: Values, attribute: Attribute) -> Link | None:
    """Of the names that a stretch speaks of, those that it says in full; failing that, all of them."""
    names, said = values.index.names, lattice.said(match.start, match.end)
    named = any(
        atom[0] != "#" and (len(atom) > 2 or not atom.isascii()) for each in match.names.values() for atom in each.atoms
    )
    introducing = attribute.concepts if match.introduced or named else frozenset()
    unsaid = {at: names[at].unsaid(each.atoms | introducing) for at, each in match.names.items()}
    unsaid = {at: max(share, 0.3 * (match.numbers < len(names[at].numbers))) for at, share in unsaid.items()}
    cheapest = min(each.cost for each in match.names.values())
    near = [at for at, each in match.names.items() if each.cost <= cheapest + 0.2]
    chosen = [at for at in near if unsaid[at] < NEARLY_ALL] or near
    missing, atoms = min(unsaid[at] for at in chosen), match.names[chosen[0]].atoms
    own_atoms = {
        atom
        for at in range(match.start, match.end)
        for w in lattice.words[at]
        if w.end <= match.end
        for atom in w.atoms
    }
    telling = {
        atom
        for atom in atoms & own_atoms
        if atom not in GENERIC | CLASSES | {"no", "rate"} and (atom[0] == "#" or atom not in attribute.reach)
    }
    telling = {
        atom
        for atom in telling
        if not (atom[0] == "=" and atom.isascii() and len(atom) > 2 and signals(atom[1:], Kind.GLUE))
    }
    small = any(signals(said, kind) for kind in (Kind.FILLER, Kind.CLASSIFIER, Kind.NONE, Kind.NOT))
    partial = missing >= NEARLY_ALL
    if partial and len(telling) == 1 and not min(telling).isascii():
        return None
    one_character = len(said) == 1 and not said.isascii() and not said.isdigit() and not any(a[0] == "#" for a in atoms)
    if one_character and not atoms <= own_atoms - {a for a in own_atoms if a[0] != "="} and attribute.is_a("machine"):
        return None
    remark = attribute.is_a("action", "remark")
    if partial and not atoms & own_atoms - GENERIC:
        return None
    if partial and (
        not telling or small or (one_character and (remark or match.lone_character)) or (remark and missing > 0.7)
    ):
        return None
    literal = all(atom[0] in "=#" for atom in atoms)
    after_average = any(end == match.start for _, end in lattice.spans_of(Kind.AVERAGE, Kind.EACH))
    if (
        after_average
        and signals(lattice.pieces[match.start], Kind.ONE)
        and not said[0].isascii()
        and match.end - match.start == 2
    ):
        return None  # 平均一炉 is "per heat", not furnace 1
    if (
        said.isascii()
        and signals(lattice.pieces[match.start], Kind.ONE)
        and match.introduced
        and lattice.spans_of(Kind.AVERAGE, Kind.MOST)
    ):
        return None  # nor is "a shift" crew A
    if (not telling and (missing or not literal)) or _is_reversed(lattice, match, names[chosen[0]]):
        return None
    bare = all(
        (atom[0] == "#" and len(atom) < 4) or atom == "code" or (len(atom) == 2 and atom.isascii()) for atom in atoms
    )
    weak = (
        (bare and match.numbers < 2 and (partial or len(atoms) == 1)) or (small and not partial and len(said) < 4)
    ) and not match.introduced
    cost = (
        0.1
        + 0.3 * (not atoms.isdisjoint(SHARED_WORDS) and not partial and all(atom[0] != "=" for atom in atoms))
        + cheapest
        + (0.3 + 0.7 * missing + 0.15 * (len(chosen) > 1)) * partial
        + 0.5 * weak
        + 0.5 * signals(said, Kind.GRAIN)
    )
    cost += 1.1 * (partial and remark) + 0.8 * (not atoms & own_atoms)
    if partial and 1 < len(chosen) == len(names):
        return None  # it picks none of them out
    found = tuple(values.named[at] for at in sorted(chosen))
    return Link(match.start, match.end, Kind.VALUE, cost, None, attribute, atoms, found, partial, weak, literal)


def _is_reversed(lattice: Lattice, match: Match, name: Name) -> bool:
    """Whether a number at one end belongs to the words beyond it: 机6 in 3号机6月, "3 line" in "March 3 line 2"."""
    pieces = lattice.pieces
    ends_in_number = name.letters[-1:].isdigit()
    for (start, end), number in lattice.numbers:
        if match.start < start and end == match.end and not pieces[start - 1].isascii():
            in_word = any(w.end > end and w.atoms[0][0] not in "=#@" for w in lattice.words[start])
            in_word = in_word or any(first == start and last > end for (first, last), _ in lattice.cues)
            return in_word or not ends_in_number or any(signals(piece, Kind.GRAIN) for piece in pieces[end : end + 1])
        if match.start == start and end < match.end and pieces[end].isascii() and pieces[end].isalpha():
            return (
                ends_in_number
                and (name.letters.isdigit() or not name.letters[:1].isdigit())
                and not number.ordinal
                and len(number.digits) < 3
            )
    return False
