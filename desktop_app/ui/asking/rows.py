"""A table on a page of its own: a whole result, or the rows that made a figure."""

from __future__ import annotations

from collections.abc import Collection

from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.asking.summary import headline
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column
from desktop_app.ui.widgets.controls import Label, note, shortened
from desktop_app.ui.widgets.stage import Page
from desktop_app.ui.widgets.table import Table
from local_tools.answer import ResultTable, Status, ToolCall


def extent(table: ResultTable) -> str:
    if table.total_rows and table.total_rows > len(table.rows):
        return tr("The first {shown} of {total} rows").format(shown=len(table.rows), total=table.total_rows)
    return tr("Rows: {count}").format(count=len(table.rows))


def _without_column_of(table: ResultTable, file: str) -> ResultTable:
    """A column that only repeats the page's title takes room from the figures."""
    kept = [at for at in range(len(table.columns)) if not table.rows or any(row[at] != file for row in table.rows)]
    columns, units, *rows = (
        tuple(cells[at] for at in kept if at < len(cells)) for cells in (table.columns, table.units, *table.rows)
    )
    return table.model_copy(update={"columns": columns, "units": units, "rows": tuple(rows)})


class TablePage(Page):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.body = self.add(Box(pad=(24, 16)), 1)

    def show_table(self, table: ResultTable, about: QWidget | None = None, stressed: Collection[str] = ()) -> None:
        self.body.clear()
        self.bar.add(Label(extent(table), "muted", wrap=False))
        self.body.fill(about)
        view = self.body.add(Table(self.accessibleName()).show_table(table), 1)
        view.stressed = [at for at, name in enumerate(table.columns) if name in stressed]


class RowsPage(TablePage):
    def __init__(self, desk: Desk, title: str, call: ToolCall, answer: events.Answered) -> None:
        super().__init__(title)
        self._answer = answer
        self.body.add(Label(tr("Opening…"), "muted", centre=True))
        desk.station.engine.send(requests.GetRows(call=call), self, self._show_rows, self._show_failure)

    def _show_rows(self, reply: events.Rows) -> None:
        if reply.answer.status is Status.ANSWERED and reply.answer.table:
            about = column(
                Label(shortened(headline(self._answer), 160), "strong"),
                Label(tr("It was worked out from these rows. Tap a heading to sort them."), "muted"),
                gap=0,
            )
            measures = [chip.label for chip in self._answer.chips if chip.kind == "measure"]
            self.show_table(_without_column_of(reply.answer.table, self.accessibleName()), about, measures)
        else:
            self._show_failure(events.Failed(reason="refused", text=reply.answer.text))

    def _show_failure(self, failure: events.Failed) -> None:
        self.body.clear()
        self.body.add(note(failure.text))
        self.body.spring()
