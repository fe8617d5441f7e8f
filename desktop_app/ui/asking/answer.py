"""The body of an answer: its figure, words, choices, table and sources."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from desktop_app.protocol.events import Answered
from desktop_app.ui.asking.quotation import quotation
from desktop_app.ui.asking.rows import TablePage, extent
from desktop_app.ui.asking.sources import source_button
from desktop_app.ui.asking.summary import headline, is_quotation
from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column, flow, grid, row
from desktop_app.ui.widgets.chart import ChartView
from desktop_app.ui.widgets.controls import Button, ChipButton, Label, Switch, Tile, labelled, note, press_only, symbol
from desktop_app.ui.widgets.fold import Fold
from desktop_app.ui.widgets.sheets import menu
from desktop_app.ui.widgets.table import Table
from local_tools.answer import Chip, Choice, ResultTable, Status

_ROWS_ON_A_CARD = 6
_SOURCES_AT_FIRST = 3
_LONGEST_LARGE_FIGURE = 28


class AnswerBody(Box):
    """`reword` opens the question to be changed, at the words that it is given."""

    def __init__(self, desk: Desk, answer: Answered, reword: Callable[[str], object]) -> None:
        super().__init__(gap=10)
        self._desk, self._answer, self._reword = desk, answer, reword
        self._remember: Switch | None = None
        self._add_words()
        if answer.choices:
            self._add_choices()
        chips = [self._chip(chip) for chip in answer.chips if not self._only_names_a_source(chip)]
        self._add_results(flow(*chips) if chips else None)
        if answer.sources:
            self._sources = self.add(Box())
            self._show_sources(_SOURCES_AT_FIRST)

    def _add_words(self) -> None:
        answer, text = self._answer, headline(self._answer)
        if answer.status is Status.ERROR:
            self.add(note(text, "danger"))
        elif answer.status is not Status.ANSWERED:
            icon = symbol("question" if answer.status is Status.CLARIFY else "search", "caution", 32)
            self.add(row(icon, Label(text, "answer"), grow=1, pad=(0, 6)))
        else:
            figure = None if answer.chart and answer.chart.kind == "pareto" else answer.figure  # its bars say more
            crowded = answer.chart or len(figure or "") > _LONGEST_LARGE_FIGURE
            if is_quotation(answer):
                words: QWidget = quotation(text.removeprefix(f"{answer.figure}\n") if answer.figure else text)
            else:
                words = Label(text, "answer")
            self.add(column(Label(figure, "pinned" if crowded else "figure") if figure else None, words, gap=0))
        self.fill(*map(note, answer.notes))
        if rest := answer.remainder:
            fold = Fold(tr("The rest of this procedure"), partial(quotation, rest, headed=False), "plain")
            self.fill(flow(fold.button), fold)
        self._add_evidence()

    def _add_evidence(self) -> None:
        answer = self._answer
        if answer.crop and (scan := QPixmap()).loadFromData(b64decode(answer.crop)):
            shown = Label(wrap=False)
            shown.setAccessibleName(tr("The scan that this was read from"))
            width = min(px(scan.width()), px(640))
            shown.setPixmap(scan.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation))
            self.add(column(Label(shown.accessibleName(), "heading"), shown, gap=4))
        if answer.explanation:
            caption = Label(tr("In the assistant's own words"), "heading")
            self.add(column(caption, Label(answer.explanation), gap=2, pad=(14, 10), kind="inset"))

    def _add_choices(self) -> None:
        choices = self._answer.choices
        tiles = [Tile(choice.label, partial(self._choose, choice), end="right", kind="choice") for choice in choices]
        self.add(grid(*tiles, gap=10))
        word = next((choice.teaches[0] for choice in choices if choice.teaches), None)
        if word and self._desk.station.settings.station.learn_words:
            self._remember = self.add(Switch(tr("Remember this meaning of “{word}”").format(word=word), on=False))

    def _choose(self, choice: Choice) -> None:
        self._desk.ask(choice.ask, choice.teaches if self._remember and self._remember.isChecked() else None)

    def _only_names_a_source(self, chip: Chip) -> bool:
        named = any(source.file.startswith(chip.label) for source in self._answer.sources)
        return chip.kind == "subject" and named and not chip.choices

    def _chip(self, chip: Chip) -> Button:
        button = ChipButton(chip.label, partial(self._change, chip), "down" if chip.choices else "edit")
        button.setAccessibleDescription(tr("Change this"))
        return button

    def _change(self, chip: Chip) -> None:
        reword = partial(self._reword, chip.label)
        if not chip.choices:
            reword()
            return
        options = [(choice.label, partial(self._desk.ask, choice.ask)) for choice in chip.choices]
        title = tr("Change “{part}” to").format(part=chip.label)
        self._desk.stage.open(menu(title, [*options, (tr("Something else…"), reword)], chip.label))

    def _add_results(self, chips: QWidget | None) -> None:
        answer, table = self._answer, self._answer.table
        if table and (not table.rows or (len(table.rows) == 1 and len(table.columns) <= (2 if answer.figure else 1))):
            table = None  # the sentence says it all
        views: list[tuple[str, str, Callable[[], QWidget]]] = []
        if answer.chart:
            views.append((tr("Chart"), "bars", partial(ChartView, answer.chart, titled=not answer.table)))
        if table:
            views.append((tr("Table"), "table", partial(self._table, table)))
        if len(views) < 2:
            self.fill(chips, *(make() for _, _, make in views))
        else:
            self._views, self._shown = [make for _, _, make in views], Box()
            self._tabs = [
                Button(name, partial(self._view, number), "quiet", icon) for number, (name, icon, _) in enumerate(views)
            ]
            self.fill(row(chips or Box(), *self._tabs, grow=0, gap=4), self._shown)
            self._view(int(answer.form == "table"))

    def _view(self, chosen: int) -> None:
        press_only(self._tabs, chosen)
        self._shown.clear()
        self._shown.add(self._views[chosen]())

    def _table(self, table: ResultTable) -> QWidget:
        view = Table(tr("Table")).show_table(table).fit_rows(_ROWS_ON_A_CARD)
        if len(table.rows) <= _ROWS_ON_A_CARD and not table.total_rows:
            return view
        whole = Button(tr("Open the whole table"), partial(self._open_table, table), "quiet", "table")
        return column(view, row(Label(extent(table), "small", wrap=False), whole, Box(), grow=2), gap=4)

    def _open_table(self, table: ResultTable) -> None:
        page = TablePage(self._answer.question)
        page.show_table(table)
        self._desk.stage.open(page)

    def _show_sources(self, most: int) -> None:
        sources = self._answer.sources
        buttons = [source_button(self._desk, source, self._answer) for source in sources[:most]]
        if len(sources) > most:
            more = tr("{count} more").format(count=len(sources) - most)
            buttons.append(Button(more, partial(self._show_sources, most + 20), "quiet", "down"))
        self._sources.clear()
        self._sources.add(labelled(tr("Source"), *buttons))
