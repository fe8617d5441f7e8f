"""The plant's own words and metrics, and the questions that show which are missing."""

from __future__ import annotations

from functools import partial

from desktop_app.protocol import events, requests
from desktop_app.ui.admin.section import Section, fact
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.controls import Button, Field, Label, Switch, shortened
from desktop_app.ui.widgets.sheets import Sheet, form
from desktop_app.ui.widgets.table import Table


def word_sheet(desk: Desk, word: str = "", meaning: str = "", about: str = "") -> Sheet:
    name = Field(tr("The word that workers use"), word)
    means = Field(tr("What it means, in the files' own words"), meaning, longest=2000)
    name.setReadOnly(bool(word))

    def save(sheet: Sheet) -> None:
        if _filled(sheet, name, means):
            desk.submit(sheet, requests.Teach(kind="word", name=name.entered, meaning=means.entered))

    return _forgettable(desk, form(tr("Teach a word"), (name, means), tr("Save"), save, about), word)


def metric_sheet(desk: Desk, metric: events.MetricEntry | None = None, about: str = "") -> Sheet:
    name = Field(tr("The metric's name"), metric.name if metric else "")
    formula = Field(tr("Formula"), metric.formula if metric else "", hint=tr("[Scrap] / [Output]"), longest=2000)
    percent = Switch(tr("Show it as a percentage"), metric.percent if metric else False)
    name.setReadOnly(bool(metric))

    def save(sheet: Sheet) -> None:
        if _filled(sheet, name, formula):
            taught = requests.Teach(
                kind="metric", name=name.entered, meaning=formula.entered, percent=percent.isChecked()
            )
            desk.submit(sheet, taught)

    sheet = form(tr("Define a metric"), (name, formula), tr("Save"), save, about)
    sheet.body.fill(Label(tr("Put each column's name in square brackets, and use + - * / and ( )."), "small"), percent)
    return _forgettable(desk, sheet, metric.name if metric else "")


def _filled(sheet: Sheet, *fields: Field) -> bool:
    if empty := [field for field in fields if not field.entered]:
        empty[0].setFocus()
    sheet.problem.say(tr("Fill in both boxes.") if empty else "")
    return not empty


def _forgettable(desk: Desk, sheet: Sheet, name: str) -> Sheet:
    if name:
        forget = Button(tr("Forget"), partial(desk.submit, sheet, requests.Forget(name=name)), "danger")
        sheet.footer.line.insertWidget(0, forget, 1)
    return sheet


class Words(Section):
    def __init__(self, desk: Desk) -> None:
        word = Button(tr("Teach a word"), lambda: desk.stage.open(word_sheet(desk)), "primary", "add")
        metric = Button(tr("Define a metric"), lambda: desk.stage.open(metric_sheet(desk)), "plain", "add")
        about = tr("This plant's own words, and its own ways of working out a figure.")
        super().__init__(desk, tr("Words"), about, metric, word)
        self._entries: list[tuple[str, str] | events.MetricEntry] = []
        self._table = self.add(Table(tr("Words"), self._open, empty=tr("Nothing has been taught yet.")), 1)
        desk.live(self, requests.GetTeachings, self._show, "teachings")

    def _show(self, taught: events.Teachings) -> None:
        self._entries = [*taught.metrics, *taught.words.items()]
        rows = [(metric.name, tr("Metric"), metric.formula) for metric in taught.metrics]
        rows += [(word, tr("Word"), meaning) for word, meaning in taught.words.items()]
        self._table.show_rows((tr("Name"), tr("Kind"), tr("Meaning")), rows)

    def _open(self, number: int) -> None:
        desk, entry = self.desk, self._entries[number]
        desk.stage.open(word_sheet(desk, *entry) if isinstance(entry, tuple) else metric_sheet(desk, entry))


class Questions(Section):
    def __init__(self, desk: Desk) -> None:
        about = tr("Questions that got no answer, and answers that a worker marked as wrong.")
        super().__init__(desk, tr("Unanswered"), about)
        self._questions: tuple[events.QuestionEntry, ...] = ()
        self._table = self.add(Table(tr("Unanswered"), self._open, empty=tr("No question is waiting.")), 1)
        desk.live(self, requests.GetTeachings, self._show, "teachings")

    def _show(self, taught: events.Teachings) -> None:
        self._questions = questions = taught.questions
        rows = [
            (entry.question, tr("Marked wrong") if entry.kind == "wrong" else tr("No answer"), entry.times)
            for entry in questions
        ]
        inks = ["danger" if entry.kind == "wrong" else "ink" for entry in questions]
        self._table.show_rows((tr("Question"), tr("Why"), tr("Times")), rows, inks)

    def _open(self, number: int) -> None:
        desk, entry = self.desk, self._questions[number]
        about = shortened(entry.question, 200)
        sheet = Sheet(about, fact(tr("Answer"), entry.answer), width=800)
        sheet.offer(tr("Dismiss"), partial(desk.submit, sheet, requests.Dismiss(question=entry.id)), "plain")
        sheet.offer(tr("Ask it now"), partial(desk.ask, entry.question), "plain")
        sheet.offer(
            tr("Define a metric"), sheet.then(lambda: desk.stage.open(metric_sheet(desk, about=about))), "plain"
        )
        sheet.offer(tr("Teach a word"), sheet.then(lambda: desk.stage.open(word_sheet(desk, about=about))))
        desk.stage.open(sheet)
