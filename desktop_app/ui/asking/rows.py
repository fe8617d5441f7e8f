"""A table on a page of its own: a whole result, or the rows that made a figure."""

from __future__ import annotations

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.asking.summary import headline
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column, row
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
    kept = [at for at in range(len(table.columns)) if not table.rows or any(cells[at] != file for cells in table.rows)]
    columns, units, *rows = (
        tuple(cells[at] for at in kept if at < len(cells)) for cells in (table.columns, table.units, *table.rows)
    )
    return table.model_copy(update={"columns": columns, "units": units, "rows": tuple(rows)})


def _measured(table: ResultTable, answer: events.Answered) -> list[int]:
    """The columns of figures that the answer names."""
    said = headline(answer)
    named = (at for at, name in enumerate(table.columns) if len(name) > 1 and re.search(_whole(name), said))
    return [at for at in named if any(isinstance(cells[at], int | float) for cells in table.rows)]


def _whole(name: str) -> str:
    return rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])"


class TablePage(Page):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.body = self.add(Box(pad=(24, 16)), 1)

    def show_table(self, table: ResultTable, about: QWidget | None = None, stressed: Sequence[int] = ()) -> None:
        self.body.clear()
        self.bar.add(Label(extent(table), "muted", wrap=False))
        self.body.fill(about)
        view = Table(self.accessibleName()).show_table(table)
        view.stressed = stressed
        self.body.add(view if about else row(Box(), view, Box(), grow=1, gap=0), 1)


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
            table = _without_column_of(reply.answer.table, self.accessibleName())
            self.show_table(table, about, _measured(table, self._answer))
        else:
            self._show_failure(events.Failed(reason="refused", text=reply.answer.text))

    def _show_failure(self, failure: events.Failed) -> None:
        self.body.clear()
        self.body.add(note(failure.text))
        self.body.spring()
