"""The body of an answer: its figure, words, choices, table and sources."""

from __future__ import annotations

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from desktop_app.protocol.events import Answered
from desktop_app.ui.asking.sources import TablePage, extent, source_button
from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, Scroll, column, flow, grid, row
from desktop_app.ui.widgets.chart import ChartView
from desktop_app.ui.widgets.controls import Action, Button, Label, Switch, Tile, note, press_only, symbol
from desktop_app.ui.widgets.sheets import menu
from desktop_app.ui.widgets.table import Table
from local_tools.answer import Chip, Choice, ResultTable, Status

_ROWS_ON_A_CARD = 6
_SOURCES_AT_FIRST = 3
_LONGEST_LARGE_FIGURE = 28
_LAID_OUT_MS = 30
_MARK, _CELL_BREAK = "▶ ", " | "


def gist(answer: Answered) -> str:
    """Its text, less the cautions and the closing citation, which are shown apart."""
    text = answer.text
    for caution in answer.notes:
        text = text.replace(caution, "")
    if answer.sources:
        files = "|".join(re.escape(source.file) for source in answer.sources)
        quoted, computed = rf"\n— (?:{files})[^\n]*", rf"(?<=[.。])\s*\w+[:：](?:\s*(?:{files})[,、.。]?)+"
        text = re.sub(rf"(?:{quoted}|{computed})$", "", text.strip())
    return text.strip() or answer.text


def _paragraphs(text: str, kind: str) -> Iterator[QWidget]:
    """A quotation marks the lines that answer. A table's lone row reads best as a line for each cell."""
    lines = text.splitlines()
    if sum(_CELL_BREAK in line for line in lines) == 1:
        lines = [line.replace(_CELL_BREAK, "\n") for line in lines]
    for marked, run in groupby(lines, lambda line: line.startswith(_MARK)):
        words = "\n".join(line.removeprefix(_MARK) for line in run).strip()
        if marked:
            yield column(Label(words, "answer"), pad=(14, 8), kind="marked")
        elif words:
            yield Label(words, kind)


class Fold(Box):
    """Shows what `make` builds while its button is down."""

    def __init__(self, text: str, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make = make
        self.button = Button(text, self.toggle, "quiet", "down")
        self.button.setCheckable(True)
        self.hide()

    def toggle(self) -> None:
        self.clear()
        if self.button.isChecked():
            self.add(self._make())
        self.setVisible(self.button.isChecked())
        self.button.relabel(self.button.accessibleName(), "up" if self.button.isChecked() else "down")
        if self.button.isChecked():
            QTimer.singleShot(_LAID_OUT_MS, self, self._come_into_view)

    def _come_into_view(self) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, Scroll):
            area = area.parentWidget()
        if isinstance(area, Scroll):
            area.reveal(self, above=self.button)


class AnswerBody(Box):
    def __init__(self, desk: Desk, answer: Answered, reword: Action) -> None:
        super().__init__()
        self._desk, self._answer, self._reword = desk, answer, reword
        self._remember: Switch | None = None
        self._add_words()
        if answer.choices:
            self._add_choices()
        self._add_results(flow(*map(self._chip, answer.chips)) if answer.chips else None)
        if answer.sources:
            self._sources = self.add(Box())
            self._show_sources(_SOURCES_AT_FIRST)

    def _add_words(self) -> None:
        answer, text = self._answer, gist(self._answer)
        if answer.status is Status.ERROR:
            self.add(note(text, "danger"))
        elif answer.status is not Status.ANSWERED:
            icon = symbol("question" if answer.status is Status.CLARIFY else "search", "caution", 32)
            self.add(row(icon, Label(text, "answer"), grow=1))
        else:
            size = "figure" if len(answer.figure or "") <= _LONGEST_LARGE_FIGURE else "pinned"
            paragraphs = _paragraphs(text, "" if answer.chart else "answer")  # a chart needs the room more
            self.add(column(Label(answer.figure, size) if answer.figure else None, *paragraphs, gap=4))
        if rest := answer.remainder:
            fold = Fold(tr("The rest of this procedure"), partial(Label, rest, "answer"))
            self.fill(flow(fold.button), fold)
        self.fill(*map(note, answer.notes))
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

    def _chip(self, chip: Chip) -> Button:
        button = Button(chip.label, partial(self._change, chip), "chip", "down" if chip.choices else "edit")
        button.setAccessibleDescription(tr("Change this"))
        return button

    def _change(self, chip: Chip) -> None:
        if not chip.choices:
            self._reword()
            return
        options = [(choice.label, partial(self._desk.ask, choice.ask)) for choice in chip.choices]
        title = tr("Change “{part}” to").format(part=chip.label)
        self._desk.stage.open(menu(title, [*options, (tr("Something else…"), self._reword)], chip.label))

    def _add_results(self, chips: QWidget | None) -> None:
        answer, table = self._answer, self._answer.table
        if table and (not table.rows or (len(table.rows) == 1 and len(table.columns) <= (2 if answer.figure else 1))):
            table = None  # the sentence says it all
        views: list[tuple[str, str, Callable[[], QWidget]]] = []
        if answer.chart:
            views.append((tr("Chart"), "bars", partial(ChartView, answer.chart)))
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
        return column(view, row(Label(extent(table), "small"), whole, grow=0), gap=4)

    def _open_table(self, table: ResultTable) -> None:
        page = TablePage(self._answer.question)
        page.show_table(table)
        self._desk.stage.open(page)

    def _show_sources(self, most: int) -> None:
        sources = self._answer.sources
        buttons = [source_button(self._desk, source) for source in sources[:most]]
        if len(sources) > most:
            more = tr("{count} more").format(count=len(sources) - most)
            buttons.append(Button(more, partial(self._show_sources, most + 20), "quiet", "down"))
        self._sources.clear()
        self._sources.add(flow(*buttons))
