"""Decides which parts, on any sheets of any files, are one table."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from local_tools.language.glossary import glossary
from local_tools.language.units import convertible, unit_of
from local_tools.tables.catalogue import Role
from local_tools.tables.sheets.parts import PartColumn
from local_tools.tables.sheets.titles import subject_of
from local_tools.tables.sheets.words import WORDS, has, pattern, plain
from local_tools.tables.store.members import Member, Stored


@dataclass
class Group:
    members: list[Member]
    kind: str = ""  # what sets it apart from other tables of the same columns

    @property
    def key(self) -> str:
        first = self.members[0]
        units = [column.unit for _, column in sorted(first.columns.items())]
        return "t_" + digest(sorted(first.stored.keys), units, self.kind)[:10]


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()


def groups_of(parts: Iterable[Stored]) -> list[Group]:
    groups: list[Group] = []
    for stored in parts:
        member = Member.of(stored)
        kind = "summary" if _is_summary(member) else ""
        group = next((group for group in groups if group.kind == kind and _joins(member, group.members[0])), None)
        if group:
            group.members.append(member)
        else:
            groups.append(Group([member], kind))
    split = [whole for group in groups for some in _by_subject(group) for whole in _by_scope(some)]
    taken: set[str] = set()
    for group in split:
        while group.key in taken:
            group.kind += " " + "".join(group.members[0].part.subjects[:1])
        taken.add(group.key)
    return split


def _is_summary(member: Member) -> bool:
    """A sheet named "Summary" sums up its neighbours. A workbook of such reports, a month to each, does not."""
    sheet = member.part.sheet
    sums_up = has("summary", sheet) or bool(pattern("every").fullmatch(subject_of(sheet)))
    is_for_one_period = member.part.period is not None and any(map(str.isdigit, sheet))
    is_for_one_thing = any(list(column.spellings) == [sheet] for column in member.part.columns)  # "Total Care"
    return sums_up and not is_for_one_period and not is_for_one_thing


def _joins(member: Member, first: Member) -> bool:
    own, theirs = set(member.keys), set(first.keys)
    shared = member.columns.keys() & first.columns.keys()
    if len(shared) * 2 < max(len(own), len(theirs)):
        return False
    if not all(_agree(member.columns[key], first.columns[key]) for key in shared):
        return False
    subjects, others = ([plain(subject) for subject in one.part.subjects] for one in (member, first))
    if own <= shared >= theirs:
        return len(shared) > 2 or subjects == others or bool(set(subjects) & set(others))
    differing = (own | theirs) - shared
    if subjects[:1] != others[:1] and not (len(differing) == 1 and len(shared) >= 5):
        return False
    renamed = {
        key: other
        for key in own - shared
        for other in theirs - shared
        if _agree(member.columns[key], first.columns[other]) and _same_sense(member.columns[key], first.columns[other])
    }
    common = len(shared) + len(set(renamed.values()))
    nested = common >= min(len(own), len(theirs)) and common >= 2
    if member.stored.place == first.stored.place or not (common >= max(len(own), len(theirs)) * 0.7 or nested):
        return False
    for key, other in renamed.items():
        if other not in member.columns:
            member.rename(key, other)
    return True


def _agree(one: PartColumn, other: PartColumn) -> bool:
    """Whether two columns of the same name can hold each other's values."""
    if one.role == other.role == "date" and (one.grain == "month") != (other.grain == "month"):
        return min(one.filled, other.filled) < 2 or one.low == one.high or other.low == other.high
    if not one.unit or not other.unit or plain(one.unit) == plain(other.unit):
        return True
    source, target = unit_of(one.unit), unit_of(other.unit)
    return bool(source and target and convertible(source, target))


def _same_sense(one: PartColumn, other: PartColumn) -> bool:
    def sense(column: PartColumn) -> frozenset[str]:
        return frozenset(part for term in glossary().terms(column.name) for part in term.concepts or [term.text])

    closed_up = plain(one.name).replace(" ", "") == plain(other.name).replace(" ", "")
    return one.role == other.role and (closed_up or sense(one) == sense(other))


def _by_subject(group: Group) -> list[Group]:
    """Receipts and issues, or plan and actual, are kept apart though their columns are the same."""
    sorted_out: dict[str, list[Member]] = defaultdict(list)
    for member in group.members:
        sorted_out[_subject(member)].append(member)
    unsaid = sorted_out.get("", [])
    plain_kinds = {"plan", "example", "returned", "scrap", "rework"}
    if len(sorted_out) == 1 or (len(sorted_out) == 2 and unsaid and not _beside(sorted_out, plain_kinds)):
        return [group]
    return [Group(members, f"{group.kind} {subject}".strip()) for subject, members in sorted_out.items()]


def _by_scope(group: Group) -> list[Group]:
    """Among sheets for each month or each line, one that is for none of them may well cover them all."""
    members = group.members
    undated = not any(column.role is Role.DATE for column in members[0].columns.values())
    scopes = [{*member.constants, *(["period"] if undated and member.part.period else [])} for member in members]
    usual = {scope for scope, times in Counter(chain(*scopes)).items() if times > 1}
    vague = [member for member, scope in zip(members, scopes, strict=True) if usual - scope - member.columns.keys()]
    named = [member for member in members if member not in vague]
    if not vague or not named:
        return [group]
    files = {member.stored.file for member in named}
    kind = "summary" if all(member.stored.file in files for member in vague) else "other"
    return [Group(named, group.kind), Group(vague, f"{kind} {group.kind}".strip())]


def _beside(sorted_out: dict[str, list[Member]], kinds: set[str]) -> bool:
    """Whether a sheet such as "Plan" stands beside unnamed ones of the same workbook."""
    subject = max(sorted_out)
    files = {member.stored.file for member in sorted_out[""]}
    same_book = any(member.stored.file in files for member in sorted_out[subject])
    return subject in kinds and (same_book or subject in ("plan", "example"))


def _subject(member: Member) -> str:
    sheet = next((facet.value for facet in member.part.facets if facet.key == "sheet"), "")
    for name in (sheet, *member.part.subjects):
        if found := [subject for subject in WORDS["subjects"] if has(f"subjects.{subject}", name)]:
            return " ".join([subject for subject in found if subject != "output"] or found)
    return ""
