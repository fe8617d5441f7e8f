"""Turns what only a sheet's name, a title or a file's name says into a column."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import takewhile

from local_tools.tables.catalogue import Role
from local_tools.tables.sheets.parts import UNSETTLED, Grain, PartColumn
from local_tools.tables.sheets.roles import is_level
from local_tools.tables.sheets.words import finder, has, implied_name, is_word, language_for, plain
from local_tools.tables.store.members import Member, key_for
from local_tools.tables.store.overlap import Overlaps

_TOKEN = re.compile(r"[A-Za-z]+|\d+|\s+|.")
_EDGES = " -–—_,，.()（）"


def add_period(members: list[Member]) -> str | None:
    """Date the rows of sheets that have no dates by the month or day that each is for. Gives the column's key."""
    periods = {member: member.part.period for member in members if member.part.period}
    first = members[0].part.columns
    stock = any(column.additive and is_level(column.name, column.heading) for column in first)
    listing = any(has("register", subject) for subject in members[0].part.subjects) and not stock
    several = len({period.start for period in periods.values()}) > 1
    series = several and any(column.role is Role.NUMBER for column in first) and not listing
    if not series and not any(period.firm for period in periods.values()):
        return None
    grain: Grain = "month" if all(period.monthly for period in periods.values()) else "day"
    name = implied_name("month" if grain == "month" else "date", language_for("".join(c.name for c in first)))
    key = _free(key_for(name), members)
    for member, period in periods.items():
        day, doubted = period.start, period.order == "either"
        member.constants[key] = UNSETTLED + day if doubted else day
        member.columns[key] = PartColumn(
            name=name,
            role=Role.DATE,
            grain=grain,
            filled=member.part.rows,
            low=day,
            high=day,
            order="" if period.order == "either" else period.order,
            doubt="/".join(reversed(day.split("-"))) if doubted else None,
        )
    return key


def add_names(members: list[Member], overlaps: Overlaps, headers: Mapping[str, str]) -> None:
    """Add a column for each kind of name that tells apart sheets of the same days, unless they are copies.

    `headers` gives the header under which a name is written elsewhere in the library.
    """
    names = {member: {facet.key: facet for facet in member.part.facets if not facet.firm} for member in members}
    rivals = [pair for pair in overlaps.pairs() if names[pair[0]] != names[pair[1]] and not _told_apart(*pair)]
    copies = set()
    for one, other in rivals:
        if other not in copies and _are_copies(one, other, overlaps):
            names[other] = names[one]
            copies.add(other)
    for kind in dict.fromkeys(key for facets in names.values() for key in facets):
        written = {member: facets[kind].value if kind in facets else "" for member, facets in names.items()}
        shared, short = _differences(sorted(set(written.values()) - {""}), whole=kind not in ("title", "file"))
        values = {member: short.get(text, "") for member, text in written.items()}
        left = [(a, b) for a, b in rivals if not values[a] or not values[b] or plain(values[a]) == plain(values[b])]
        if len(left) < len(rivals) or (short and _is_worth_a_column(kind, values)):
            own = next(facets[kind].name for facets in names.values() if kind in facets)
            name = (header_for(short.values(), headers) or shared or own) if is_word("group", own) else own
            key, rivals = _free(key_for(name), members), left
            for member in members:
                member.add_label(key, name, values[member])


def header_for(names: Collection[str], headers: Mapping[str, str]) -> str | None:
    known = Counter(headers[name] for name in names if name in headers).most_common(1)
    return known[0][0] if known and known[0][1] * 2 > len(names) else None


def _told_apart(one: Member, other: Member) -> bool:
    """Whether each already names its own machine, or the like, in every row."""
    return any(
        len(column.spellings) == 1 == len(theirs.spellings) and column.spellings.keys() != theirs.spellings.keys()
        for key, column in one.columns.items()
        if (theirs := other.columns.get(key)) and _is_named_after(one, column)
    )


def _is_named_after(member: Member, column: PartColumn) -> bool:
    return any(plain(text) in plain(title) for text in list(column.spellings)[:1] for title in member.part.titles)


def _are_copies(one: Member, other: Member, overlaps: Overlaps) -> bool:
    share, rows = overlaps.likeness(one, other)
    if one.stored.file == other.stored.file:
        return share >= 0.9 and rows > 2 and len(one.keys) > 3
    return share >= 0.5 and (rows > 1 or len(one.keys) > 3)


def _is_worth_a_column(kind: str, values: dict[Member, str]) -> bool:
    """A form's box, such as its foreman, is whenever it varies. So is a name that every sheet has."""
    named = kind == "sheet" and all(any(map(str.isalpha, value)) for value in values.values())
    repeated = all(
        any(_is_named_after(m, column) for column in m.columns.values() if len(column.spellings) == 1) for m in values
    )
    return kind.startswith("note") or (named and not repeated)


def _free(key: str, members: list[Member]) -> str:
    while any(key in member.columns for member in members):
        key += "_"
    return key


def _shared_start(sequences: list[list[str]]) -> int:
    return sum(1 for _ in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False)))


def _differences(texts: list[str], whole: bool) -> tuple[str, dict[str, str]]:
    """What each text has of its own, and the word for such things if they share one: "Kiln", or 车间."""
    if len(texts) < 2:
        return "", {}
    tokens = [_TOKEN.findall(text) for text in texts]
    start = _shared_start(tokens)
    end = _shared_start([one[start:][::-1] for one in tokens])
    before, after = "".join(tokens[0][:start]), "".join(tokens[0][len(tokens[0]) - end :])
    cores = ["".join(one[start : len(one) - end]) for one in tokens]
    numbered = all(len(core.strip(_EDGES)) <= 2 or core.isdigit() for core in cores) and "".join(cores).isascii()
    lead = re.search(r"[A-Za-z]+[ #_-]*$", before) if numbered else None
    gap = 2 if numbered else 0
    tail = re.match(rf"[号#]?.{{0,{gap}}}?(?:{finder('place').pattern})", after, re.IGNORECASE)
    word = (lead[0] if lead else tail[0] if tail else "").strip(_EDGES + "号#")
    word = word if len(word) > 2 or not word.isascii() else ""
    if whole:
        shared = Counter(found[0] for text in texts if (found := finder("place").search(text[1:])))
        places = (place for place, times in shared.items() if times == len(texts) and len(place) > 1)
        return word or next(places, ""), {text: text for text in texts}
    spelt = [
        f"{lead[0] if lead else ''}{core}{tail[0] if tail else ''}".strip(_EDGES) if core.strip(_EDGES) else ""
        for core in cores
    ]
    return word, dict(zip(texts, spelt, strict=True))
