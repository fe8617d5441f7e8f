"""A manual's own words, laid out as on its page: a heading, warnings, numbered steps and a table's rows."""

from __future__ import annotations

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_app.ui.asking.summary import CELL_BREAK, MARK
from desktop_app.ui.look.theme import text_px
from desktop_app.ui.widgets.boxes import Box, column, row
from desktop_app.ui.widgets.controls import Label, note

_LONGEST_HEADING = 80
_SENTENCE_ENDS = tuple(".。!！?？;；:：")


def quotation(text: str, *, headed: bool = True) -> Box:
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    return column(*(_paragraph(line, headed and not at and len(lines) > 1) for at, line in enumerate(lines)), gap=6)


def _paragraph(line: str, may_head: bool) -> QWidget:
    from local_tools.documents.wording import pattern  # a launch need not wait for it

    marked, line = line.startswith(MARK), line.removeprefix(MARK)
    shown: QWidget
    if CELL_BREAK in line:
        shown = column(*map(_cell, line.split(CELL_BREAK)), gap=6)
        return column(shown, pad=(16, 10), kind="marked" if marked else "inset")
    if pattern("signal").match(line):
        return note(line, "danger")
    if step := pattern("step").match(line):
        shown = _beside(Label(step[0].strip(), "step", wrap=False), line[step.end() :], 26)
        marked &= re.findall(r"\d+", step[0]) != ["1"]  # a whole procedure is marked at its start
        return column(shown, pad=(14, 8 if marked else 0), kind="marked" if marked else "")
    if may_head and not marked and len(line) <= _LONGEST_HEADING and not line.endswith(_SENTENCE_ENDS):
        shown = Label(line, "heading")
    else:
        shown = Label(line, "answer")
    return column(shown, pad=(14, 8), kind="marked") if marked else shown


def _cell(text: str) -> QWidget:
    name, _, value = text.partition(": ")
    if not value:
        return Label(text, "answer")
    label = Label(name, "term")
    label.setMaximumWidth(text_px(150))
    return _beside(label, value, 150)


def _beside(lead: Label, text: str, width: int) -> Box:
    lead.setMinimumWidth(max(text_px(width), 0 if lead.wordWrap() else lead.sizeHint().width()))
    lead.setAlignment(Qt.AlignmentFlag.AlignTop)
    return row(lead, Label(text, "answer"), grow=1, gap=10)
