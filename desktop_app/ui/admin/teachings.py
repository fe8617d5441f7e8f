"""The plant's own words and metrics, and the questions that show which are missing."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from desktop_app.protocol import events, requests
from desktop_app.ui.admin.section import Section
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import flow, row
from desktop_app.ui.widgets.controls import Button, Field, Switch, fact, shortened, vacancy
from desktop_app.ui.widgets.sheets import Sheet, form, menu
from desktop_app.ui.widgets.table import Table
from local_tools.tables.catalogue import Role
from local_tools.tables.catalogue import Table as CatalogueTable

_MOST_LISTED = 60


def word_sheet(desk: Desk, word: str = "", meaning: str = "", about: str = "") -> Sheet:
    name = Field(tr("The word that workers use"), word)
    means = Field(tr("What it means, in the files' own words"), meaning, longest=2000)
    name.setReadOnly(bool(word))

    def save(sheet: Sheet) -> None:
        if _filled(sheet, name, means):
            desk.submit(sheet, requests.Teach(kind="word", name=name.entered, meaning=means.entered))

    sheet = form(tr("Teach a word"), (name, means), tr("Save"), save, about)
    sheet.body.add(flow(_column_button(desk, means.setText, numbers=False)))
    return _forgettable(desk, sheet, word)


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
    signs = (
        Button(shown, partial(formula.insert, sign), "sign") for shown, sign in zip("+−×÷()", "+-*/()", strict=True)
    )
    columns = _column_button(desk, lambda name: formula.insert(f"[{name}]"), numbers=True)
    sheet.body.fill(row(columns, *signs, grow=0, gap=6), percent)
    return _forgettable(desk, sheet, metric.name if metric else "")


def _column_button(desk: Desk, take: Callable[[str], object], *, numbers: bool) -> Button:
    """It lists the tables' columns, so that nobody has to spell one."""

    def choose_column(table: CatalogueTable) -> None:
        names = [column.name for column in table.columns if column.role is Role.NUMBER or not numbers]
        desk.stage.open(menu(table.name, [(name, partial(take, name)) for name in names[:_MOST_LISTED]]))

    def choose_table(catalogue: events.Tables) -> None:
        options = [(table.name, partial(choose_column, table)) for table in catalogue.tables[:_MOST_LISTED]]
        desk.stage.open(menu(tr("From which table?") if options else tr("No tables yet."), options))

    button = Button(
        tr("Choose a column"), lambda: desk.send(requests.GetCatalogue(), choose_table, button), icon="table"
    )
    return button


def _filled(sheet: Sheet, *fields: Field) -> bool:
    if empty := [field for field in fields if not field.entered]:
        empty[0].setFocus()
    sheet.problem.say(tr("Fill in both boxes.") if empty else "")
    return not empty


def _forgettable(desk: Desk, sheet: Sheet, name: str) -> Sheet:
    if name:
        sheet.offer_aside(tr("Forget"), partial(desk.submit, sheet, requests.Forget(name=name)), "danger")
    return sheet


class Words(Section):
    def __init__(self, desk: Desk) -> None:
        word = Button(tr("Teach a word"), lambda: desk.stage.open(word_sheet(desk)), "primary", "add")
        metric = Button(tr("Define a metric"), lambda: desk.stage.open(metric_sheet(desk)), "plain", "add")
        about = tr("This plant's own words, and its own ways of working out a figure.")
        super().__init__(desk, tr("Words"), about, metric, word)
        self._entries: list[tuple[str, str] | events.MetricEntry] = []
        advice = tr("If workers say “duds” for the column “Rejected”, teach that word here.")
        empty = vacancy("book", tr("Nothing has been taught yet."), advice)
        self._table = self.add(Table(tr("Words"), self._open, empty), 1)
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
        empty = vacancy("check", tr("No question is waiting."), tr("What Linehand cannot answer will be listed here."))
        self._table = self.add(Table(tr("Unanswered"), self._open, empty), 1)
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
