"""What is quoted with a passage: its table's kindred rows, its whole procedure, its warnings."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
from sqlite_utils import Database

from local_tools.documents.content import SHORT_DOCUMENT, Kind, Passage
from local_tools.documents.finding.question import Question
from local_tools.documents.finding.terms import Role
from local_tools.documents.index import Document, passages
from local_tools.documents.reading.blocks import run_together
from local_tools.documents.reading.rows import row_text
from local_tools.documents.tokens import bulk
from local_tools.documents.wording import pattern
from local_tools.language.normalise import fold

ROOM = 980  # characters, leaving space in an answer for its figure and its source
_CONTEXT = 1000  # the bulk of text around a passage that is worth reading with it
_REACH = 120  # passages either way
MARK = "▶ "


@dataclass(frozen=True)
class Quotation:
    key: int  # the passage that answers
    parts: dict[int, Passage]  # in the order in which they are shown
    rest: dict[int, Passage]  # of a procedure too long to quote

    @property
    def passage(self) -> Passage:
        return self.parts[self.key]

    def has_heading(self, heading: str) -> bool:
        return any(part.kind == Kind.HEADING and part.text.startswith(heading) for part in self.parts.values())

    @property
    def text(self) -> str:
        """A line for each paragraph. The passage that answers is marked, unless it comes first."""
        marked = len(self.parts) > 2 and next(iter(self.parts)) != self.key
        lines: list[str] = []
        for one, part in self.parts.items():
            if part.runs_on and one - 1 in self.parts and not (marked and self.key in (one, one - 1)):
                lines[-1] = run_together(lines[-1], part.text)
            else:
                lines.append(MARK * (marked and one == self.key) + part.text)
        return "\n".join(lines)


def quote(db: Database, document: Document, key: int, question: Question) -> Quotation:
    ids = document.ids
    place = key - int(ids[0])
    near = passages(db, ids[max(0, place - _REACH) : place + _REACH])
    if near[key].kind == Kind.HEADING:
        return _section(near, key, document)
    if near[key].kind == Kind.ROW:
        return _rows(near, key, question)
    steps = _procedure(near, key)
    if steps and "procedure" in question.asks and not question.units:
        return _fitted(near, key, _with_warnings(near, steps, document))
    return _surroundings(near, key, document)


def _size(near: dict[int, Passage], ids: list[int]) -> int:
    return sum(len(near[one].text) + 1 for one in ids)


def _fitted(near: dict[int, Passage], key: int, ids: list[int]) -> Quotation:
    """From the start, since a procedure cannot be joined halfway. What does not fit is kept for the window."""
    count = max(1, int(np.searchsorted(np.cumsum([len(near[one].text) + 1 for one in ids]), ROOM, side="right")))
    shown = ids[:count]
    if key not in shown:
        key = next((one for one in shown if near[one].kind == Kind.STEP), shown[-1])
    return Quotation(key, {one: near[one] for one in shown}, {one: near[one] for one in ids[count:]})


def _section(near: dict[int, Passage], heading: int, document: Document) -> Quotation:
    under = near[heading].headings
    ids: list[int] = []
    for one in range(heading + 1, max(near) + 1):
        if near[one].headings[: len(under)] != under and ids:
            break
        ids.append(one)
    if not ids:
        return Quotation(heading, {heading: near[heading]}, {})
    steps = next((_procedure(near, one) for one in ids if near[one].kind == Kind.STEP), [])
    if steps and heading == document.ids[0] and len(document.outline) < SHORT_DOCUMENT:  # a procedure's own title
        return _fitted(near, steps[0], _with_warnings(near, steps, document))
    first = next((one for one in ids if near[one].kind != Kind.HEADING), ids[0])
    ids = _with_warnings(near, ids, document) if steps else ids
    quotation = _fitted(near, first, ids)
    return quotation if steps else Quotation(quotation.key, quotation.parts, {})


def _step_number(passage: Passage) -> int | None:
    found = re.search(r"\d+", passage.text[:8]) if passage.kind == Kind.STEP else None
    return int(found[0]) if found else None


def _procedure(near: dict[int, Passage], key: int) -> list[int]:
    """The numbered steps that the passage is among or leads into, with whatever stands between them."""
    section = near[key].section
    numbered = [(one, number) for one, part in near.items() if (number := _step_number(part)) is not None]
    runs: list[list[tuple[int, int]]] = []
    for one, number in numbered:
        run = next((run for run in runs[:-4:-1] if run[-1][1] + 1 == number and one - run[-1][0] < 15), None)
        if run:
            run.append((one, number))
        else:
            runs.append([(one, number)])
    for run in runs:
        first, last = run[0][0], run[-1][0]
        leads_in = 0 < first - key <= 2 and near[first].section == section
        if len(run) > 1 and (first <= key <= last or leads_in):
            while (
                last + 1 in near
                and (near[last + 1].runs_on or near[last + 1].kind in (Kind.ITEM, Kind.WARNING))
                and near[last + 1].section == near[last].section
            ):
                last += 1
            return list(range(min(first, key), last + 1))
    return []


def _with_warnings(near: dict[int, Passage], ids: list[int], document: Document) -> list[int]:
    """Led by the warnings under the same heading, and in a work instruction by its safety section."""
    short = len(document.outline) < SHORT_DOCUMENT
    warnings = [
        one
        for one, part in near.items()
        if one < ids[0]
        and part.kind != Kind.HEADING
        and (
            (part.kind == Kind.WARNING and (short or (part.section == near[ids[0]].section and ids[0] - one < 12)))
            or (short and len(part.headings) > 1 and pattern("safety_heading").search(part.headings[-1]))
        )
    ]
    return warnings + ids


def _rows(near: dict[int, Passage], key: int, question: Question) -> Quotation:
    """The row, with those that share its first cell: one symptom's several causes."""
    first = near[key].cells[0]
    kin = [key]
    for step in (1, -1):
        one = key + step
        while (
            one in near
            and near[one].cells[:1] == (first,)
            and not first[1].isdigit()
            and near[one].page == near[key].page
        ):
            kin.append(one)
            one += step
    shown = {one: _narrowed(near[one], question) for one in kin}
    # The first of them says what they are all about.
    wanted = list(dict.fromkeys([key, min(kin), *kin]))
    ids = sorted(one for at, one in enumerate(wanted) if not at or _size(shown, wanted[: at + 1]) <= ROOM)
    for one in ids[1:]:
        shown[one] = shown[one].model_copy(update={"text": row_text(shown[one].cells[1:])})
    return Quotation(key, {one: shown[one] for one in ids}, {})


def _narrowed(row: Passage, question: Question) -> Passage:
    """Where each model has a column, only that of the model asked about."""
    for term in question.terms:
        if term.role in (Role.CODE, Role.SIZE):
            asked = [at for at, (name, _) in enumerate(row.cells) if term.exact.search(fold(name))]
            models = [at for at, (name, _) in enumerate(row.cells) if at and re.search(r"\d", name)]
            if asked and asked[0] and len(asked) < len(models):
                cells = tuple(
                    (name if at in asked else "", value)
                    for at, (name, value) in enumerate(row.cells)
                    if at in asked or at not in models
                )
                return row.model_copy(update={"cells": cells, "text": row_text(cells)})
    return row


def _surroundings(near: dict[int, Passage], key: int, document: Document) -> Quotation:
    """The passage amid its neighbours on the page, after any warning that heads them."""
    anchor = near[key]

    def belongs(one: int) -> bool:
        part = near.get(one)
        return bool(
            part
            and part.section == anchor.section
            and part.kind != Kind.HEADING
            and (part.page == anchor.page or one > key)
        )

    ids = [key]
    before = [one for one in range(key - 1, key - 16, -1) if belongs(one)]
    warning = next((one for one in before if near[one].kind == Kind.WARNING), None)
    if warning and anchor.kind != Kind.WARNING and _size(near, [warning, key]) < ROOM:
        ids.append(warning)
    ahead, behind = key + 1, key - 1
    for step in (1, -1, 1) * 12:
        one = ahead if step > 0 else behind
        wider = list({*ids, one})
        if belongs(one) and _size(near, wider) <= ROOM and sum(bulk(near[at].text) for at in wider) <= _CONTEXT:
            ids = wider
            ahead, behind = (ahead + 1, behind) if step > 0 else (ahead, behind - 1)
    return Quotation(key, {one: near[one] for one in sorted(ids)}, {})
