"""Where an answer came from: a document's page, or a sheet's rows."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events
from desktop_app.ui.asking.document import DocumentPage
from desktop_app.ui.asking.rows import RowsPage
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import row
from desktop_app.ui.widgets.controls import Button, Label, shortened
from desktop_app.ui.widgets.sheets import Sheet
from local_tools.answer import Source


def citation(source: Source, longest: int = 1000) -> str:
    page = tr("page {page}").format(page=source.page) if source.page else None
    revision = tr("revision {name}").format(name=source.revision) if source.revision else None
    return " · ".join(part for part in (shortened(source.file, longest), page, revision) if part)


def source_button(desk: Desk, source: Source, answer: events.Answered) -> QWidget:
    if not (source.path or source.rows):  # such as the shift log, which the answer itself lists
        return row(Label(citation(source, 44), "small", wrap=False), pad=(4, 12))
    icon = "table" if source.rows else "page"
    earlier = answer.sources[: answer.sources.index(source)]
    again = source.page and earlier and (earlier[-1].file, earlier[-1].path) == (source.file, source.path)
    text = tr("page {page}").format(page=source.page) if again else citation(source, 44)
    button = Button(text, partial(_open, desk, source, answer), "source", icon)
    button.setAccessibleDescription(tr("Open the source"))
    return button


def _open(desk: Desk, source: Source, answer: events.Answered) -> None:
    if source.rows:
        desk.stage.open(RowsPage(desk, source.file, source.rows, answer))
    elif source.page and (source.boxes or source.file.lower().endswith(".pdf")):
        desk.stage.open(DocumentPage(desk, source))
    else:
        where = Label(tr("This kind of file has no pages to show. It is kept here:"), "muted")
        desk.stage.open(Sheet(citation(source), where, Label(source.path or "")))
