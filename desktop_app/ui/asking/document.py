"""A document's page, with the quoted passage marked."""

from __future__ import annotations

from base64 import b64decode
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.desk import Desk
from desktop_app.ui.look.theme import colour, px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, Scroll, row
from desktop_app.ui.widgets.controls import Button, Label, note
from desktop_app.ui.widgets.stage import Page
from local_tools.answer import Source

_MARKER, _MARKER_EDGE = QColor("#FFE97A"), QColor("#D99100")  # paper is white in either theme
_ZOOMS = (0.6, 1, 1.5, 2.2)
_WIDEST_PICTURE = 2400  # a larger one takes too long to decode, so it is stretched


class Paper(QWidget):
    """A page's picture, with the passage marked."""

    def __init__(self) -> None:
        super().__init__()
        self.page: events.Page | None = None
        self._image = QImage()

    def show_page(self, page: events.Page, width: int) -> None:
        self.page, self._image = page, QImage.fromData(b64decode(page.png))
        self.setFixedSize(QSize(width, round(width * page.size[1] / page.size[0])))
        self.update()

    def marks(self) -> list[QRectF]:
        if self.page is None:
            return []
        scale = self.width() / self.page.size[0]
        return [
            QRectF(left * scale, top * scale, (right - left) * scale, (bottom - top) * scale).adjusted(-3, -2, 3, 2)
            for left, top, right, bottom in self.page.boxes
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.page is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self._image)
            painter.setPen(colour("edge"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            painter.setPen(QPen(_MARKER_EDGE, px(4)))
            for mark in self.marks():
                painter.fillRect(mark, _MARKER)
                painter.drawLine(mark.topLeft(), mark.bottomLeft())


class DocumentPage(Page):
    def __init__(self, desk: Desk, source: Source) -> None:
        super().__init__(source.file)
        self._desk, self._source = desk, source
        self._number, self._pages, self._zoom, self._asked = source.page or 1, 0, 1, 0
        self.paper = Paper()
        self.paper.setAccessibleName(source.file)
        self._place = Label(tr("Opening…"), wrap=False, centre=True)
        self._earlier = Button(tr("Previous page"), partial(self._turn, -1), icon="left").wordless()
        self._later = Button(tr("Next page"), partial(self._turn, 1), icon="right").wordless()
        smaller = Button(tr("Smaller"), partial(self._magnify, -1), icon="minus").wordless()
        larger = Button(tr("Larger"), partial(self._magnify, 1), icon="add").wordless()
        self._problem = self.add(Box())
        mount = Box(pad=16)
        mount.line.addWidget(self.paper, 0, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self._scroll = self.add(Scroll(mount), 1)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        controls = self.add(row(kind="dock", pad=(16, 8)))
        controls.spring()
        controls.fill(self._earlier, self._place, self._later)
        controls.line.addSpacing(px(40))
        controls.fill(smaller, larger).spring()
        self._fetch()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._turn(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)

    def _turn(self, step: int) -> None:
        if 1 <= self._number + step <= self._pages:
            self._number += step
            self._fetch()

    def _magnify(self, step: int) -> None:
        if 0 <= self._zoom + step < len(_ZOOMS):
            self._zoom += step
            self._fetch()

    def _width(self) -> int:
        return round(min(px(1000), self._desk.stage.width() - px(64)) * _ZOOMS[self._zoom])

    def _fetch(self) -> None:
        width = max(100, min(_WIDEST_PICTURE, round(self._width() * self.devicePixelRatio())))
        request = requests.GetPage(source=self._source, page=self._number, width=width)
        self._asked = self._desk.station.engine.send(request, self, self._show_page, self._show_failure)

    def _show_page(self, page: events.Page) -> None:
        if page.id != self._asked:
            return
        self._pages = page.pages
        self._problem.clear()
        self._place.setText(tr("Page {page} of {pages}").format(page=page.page, pages=page.pages))
        self._earlier.setEnabled(page.page > 1)
        self._later.setEnabled(page.page < page.pages)
        self.paper.show_page(page, self._width())
        self._scroll.widget().adjustSize()
        QTimer.singleShot(0, self, self._scroll_to_passage)

    def _scroll_to_passage(self) -> None:
        """To the middle of the screen, or to the top if it is a long one."""
        marks, room = self.paper.marks(), self._scroll.height()
        top, bottom = min((mark.top() for mark in marks), default=0), max((mark.bottom() for mark in marks), default=0)
        self._scroll.verticalScrollBar().setValue(round(min(top - px(40), (top + bottom - room) / 2)))

    def _show_failure(self, failure: events.Failed) -> None:
        self._problem.clear()
        self._problem.add(row(note(failure.text), pad=16))
        self._place.setText("")
