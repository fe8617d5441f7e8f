"""How an answer was reached."""

from __future__ import annotations

import re
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_app.protocol.events import Answered, Transition
from desktop_app.ui.asking.summary import CELL_BREAK, MARK
from desktop_app.ui.look.theme import text_px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column, flow, row
from desktop_app.ui.widgets.controls import Label, shortened
from desktop_app.ui.widgets.fold import Fold
from desktop_app.ui.widgets.numbers import spelled_out

_LONGEST_STEP, _LONGEST_CALL = 600, 6000
_RESULT_NAME = re.compile(r"^r\d+: ")  # what the model calls a result


def steps_of(answer: Answered) -> QWidget:
    names = {
        "input": tr("Question"),
        "thought": tr("Thinking"),
        "action": tr("Tool"),
        "observation": tr("Result"),
        "answer": tr("Answer"),
    }
    box, last = Box("inset", gap=10, pad=16), ""
    for step in answer.steps:
        text = shortened(_RESULT_NAME.sub("", step.text).replace(MARK, "").replace(CELL_BREAK, " · "), _LONGEST_STEP)
        if not (step.state == "answer" and text == last):
            name = Label(f"{box.line.count() + 1}. {names[step.state]}", "strong")
            name.setFixedWidth(text_px(124))
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            box.add(row(name, Label(text), grow=1))
        last = text
    taken = tr("It took {seconds} s.").format(seconds=f"{max(0.1, answer.steps[-1].seconds):.1f}")
    chooser = tr("The chat model chose these steps.") if answer.route == "model" else tr("No chat model was needed.")
    calls = [step for step in answer.steps if step.call and step.state == "action"]
    details = Fold(tr("Technical details"), partial(_calls, calls))
    box.fill(Label(f"{taken} {chooser}", "small"), flow(details.button) if calls else None, details)
    return column(box, pad=(0, 6))


def _calls(steps: list[Transition]) -> QWidget:
    lines = []
    for call in (step.call for step in steps if step.call):
        lines += [call.tool, *(f"{name}: {spelled_out(value)}" for name, value in call.arguments.items())]
    return Label("\n".join(lines)[:_LONGEST_CALL], "small")
