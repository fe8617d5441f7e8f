"""Draws a `Chart`: bars lying down with their figures, or a line or columns against an axis."""

from __future__ import annotations

import math
import re

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from desktop_app.ui.look.theme import colour, px, series_colour, text_px
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.numbers import writer
from local_tools.answer import Chart, Series

Align = Qt.AlignmentFlag
_MOST_LYING_BARS = 12
_MOST_DOTS = 40
_SHARE_OF_SCREEN = 0.27
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def ticks(low: float, high: float) -> list[float]:
    """About five round values that span this range."""
    if math.isclose(low, high):
        low, high = (low - abs(low) / 10, high + abs(high) / 10) if low else (0, 1)
    rough = (high - low) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    return [float(step * count) for count in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _points(series: Series) -> list[tuple[int, float]]:
    return [(index, value) for index, value in enumerate(series.values) if value is not None and math.isfinite(value)]


class ChartView(QWidget):
    def __init__(self, chart: Chart, *, titled: bool = True) -> None:
        super().__init__()
        self._chart, self._titled = chart, titled
        self._series = chart.series[:1] if chart.kind == "pareto" else chart.series
        self._values = [value for series in self._series for _, value in _points(series)]
        self._write = writer(self._values, chart.unit)
        self._font = QFont(self.font())
        self._font.setPixelSize(text_px(18))
        self._metrics = QFontMetrics(self._font)
        self._line = text_px(26)
        self._unit = "" if chart.unit in (None, "", "%") else f" {chart.unit}"
        self._plot: _Plot | None = None
        self._picked: int | None = None
        bars = len(chart.labels) * len(self._series)
        self._lying = chart.kind == "bar" and bars <= _MOST_LYING_BARS and not chart.limits
        self._head = 0 if self._lying and len(self._series) == 1 else self._line + px(4)
        upright = max(text_px(200), round(self.screen().size().height() * _SHARE_OF_SCREEN))
        self.setFixedHeight(self._head + (bars * text_px(42 if bars <= 5 else 34) if self._lying else upright))
        self.setAccessibleName(chart.title)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A tap or a slide reads off the figures at that place."""
        if plot := self._plot:
            self._picked = max(0, min(plot.count - 1, int((event.position().x() - plot.area.left()) / plot.band)))
            self.setAccessibleDescription(self._reading())
            self.update()

    mouseMoveEvent = mousePressEvent

    def _reading(self) -> str:
        if (at := self._picked) is None:
            return ""
        figures = (self._write(series.values[at]) if at < len(series.values) else "" for series in self._series)
        return f"{self._chart.labels[at]}: {' / '.join(figure or '—' for figure in figures)}{self._unit}"

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._values or not self._chart.labels:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            if self._head:
                self._draw_head(painter)
            area = QRectF(self.rect()).adjusted(0, self._head, 0, 0)
            (self._draw_lying_bars if self._lying else self._draw_against_axis)(painter, area)

    def _text(self, painter: QPainter, box: QRectF, text: str, align: Align, ink: str = "muted") -> None:
        painter.setPen(colour(ink))
        fitted = self._metrics.elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideRight, math.ceil(box.width()) + 2
        )
        painter.drawText(box, align | Align.AlignVCenter | Qt.TextFlag.TextDontClip, fitted)

    def _ink(self, number: int, index: int) -> QColor:
        marked = self._chart.series[number].marked
        if self._chart.kind == "pareto":  # the few that matter stand out from the rest
            return colour("edge") if marked and index not in marked else series_colour(number)
        return colour("danger") if index in marked else series_colour(number)

    def _draw_head(self, painter: QPainter) -> None:
        chart = self._chart
        title = f"{chart.title} ({chart.unit})" if self._unit else chart.title
        if not (self._titled or self._lying):
            title = " · ".join(filter(None, (self._unit.strip(), tr("Tap the chart to read a figure."))))
        named = chart.series if len(chart.series) > 1 else ()
        right, swatch = float(self.width()), px(14)
        for number, series in reversed(list(enumerate(named))):
            width = min(self._metrics.horizontalAdvance(series.name), 0.7 * self.width() / len(named) - 3 * swatch)
            self._text(painter, QRectF(right - width, 0, width, self._line), series.name, Align.AlignLeft, "ink")
            right -= width + 1.5 * swatch
            painter.fillRect(QRectF(right, (self._line - swatch) / 2, swatch, swatch), series_colour(number))
            right -= 1.5 * swatch
        reading = self._reading()
        self._text(
            painter,
            QRectF(0, 0, right, self._line),
            reading or title,
            Align.AlignLeft,
            "accent" if reading else "muted",
        )

    def _draw_lying_bars(self, painter: QPainter, area: QRectF) -> None:
        measure, labels, gap = self._metrics.horizontalAdvance, self._chart.labels, px(12)
        names = min(area.width() * 0.35, max(map(measure, labels)))
        figures = max(measure(self._write(value) + self._unit) for value in self._values)
        low, high = min(0, *self._values), max(0, *self._values)
        per_unit = (area.width() - names - figures - 2 * gap) / (high - low or 1)
        zero, band = names + gap - low * per_unit, area.height() / len(labels)
        for index, label in enumerate(labels):
            self._text(painter, QRectF(0, area.top() + index * band, names, band), label, Align.AlignRight, "ink")
        thickness = (band - px(10)) / len(self._series)
        for number, series in enumerate(self._series):
            for index, value in _points(series):
                top = area.top() + index * band + px(5) + number * thickness
                bar = QRectF(zero, top, value * per_unit, thickness - 1).normalized()
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self._ink(number, index))
                painter.drawRoundedRect(bar, px(4), px(4))
                box = QRectF(bar.right() + gap / 1.5, top, figures, thickness)
                self._text(painter, box, self._write(value) + self._unit, Align.AlignLeft, "ink")

    def _draw_against_axis(self, painter: QPainter, area: QRectF) -> None:
        chart = self._chart
        # A bar's length is its value, so its axis starts at nought. A line's need not.
        spanned = [*self._values, *chart.limits.values(), *([] if chart.kind == "line" else [0])]
        marks = ticks(min(spanned), max(spanned))
        write = writer(marks, chart.unit)
        margin = max(self._metrics.horizontalAdvance(write(mark)) for mark in marks) + px(10)
        right = text_px(52) if chart.kind == "pareto" else px(8)
        plot = _Plot(area.adjusted(margin, self._line / 2, -right, -self._line - px(4)), marks, len(chart.labels))
        for mark in marks:
            self._draw_level(painter, plot, mark, QPen(colour("line"), 1))
            box = QRectF(0, plot.y(mark) - self._line / 2, margin - px(10), self._line)
            self._text(painter, box, write(mark), Align.AlignRight)
        self._plot = plot
        if self._picked is not None:
            left = plot.x(self._picked) - plot.band / 2
            painter.fillRect(QRectF(left, plot.area.top(), max(2, plot.band), plot.area.height()), colour("line"))
        self._draw_labels(painter, plot)
        for number in range(len(self._series)):
            (self._draw_line if chart.kind == "line" else self._draw_columns)(painter, plot, number)
        if chart.kind == "pareto" and len(chart.series) > 1:
            shares = _Plot(plot.area, [0, 1], plot.count)
            self._draw_line(painter, shares, 1)
            for share in (0, 0.5, 1):
                box = QRectF(plot.area.right() + px(6), shares.y(share) - self._line / 2, right, self._line)
                self._text(painter, box, f"{share:.0%}", Align.AlignLeft)
        for name, level in chart.limits.items():
            self._draw_level(painter, plot, level, QPen(colour("caution"), px(2), Qt.PenStyle.DashLine))
            box = QRectF(plot.area.left(), plot.y(level) - self._line, plot.area.width(), self._line)
            self._text(painter, box, f"{name} {writer([level], chart.unit)(level)}", Align.AlignRight, "caution")

    def _draw_level(self, painter: QPainter, plot: _Plot, level: float, pen: QPen) -> None:
        painter.setPen(pen)
        painter.drawLine(QPointF(plot.area.left(), plot.y(level)), QPointF(plot.area.right(), plot.y(level)))

    def _draw_labels(self, painter: QPainter, plot: _Plot) -> None:
        """Names are cut short to fit, and dates thinned out."""
        labels = self._chart.labels
        if labels[0][:4] == labels[-1][:4] and _DAY.fullmatch(labels[0]) and _DAY.fullmatch(labels[-1]):
            labels = tuple(label.removeprefix(labels[0][:5]) for label in labels)  # all of one year
        widest = max(map(self._metrics.horizontalAdvance, labels[:: max(1, len(labels) // 50)]))
        named = self._chart.kind != "line" and len(labels) <= _MOST_LYING_BARS
        width = plot.band - px(6) if named else min(widest, text_px(160))
        reached = -math.inf
        for index in range(0, len(labels), 1 if named else math.ceil((width + px(20)) / plot.band)):
            left = max(0, min(plot.x(index) - width / 2, self.width() - width))
            if left >= reached:
                box = QRectF(left, plot.area.bottom() + px(4), width, self._line)
                self._text(painter, box, labels[index], Align.AlignHCenter)
                reached = box.right() + px(4)

    def _draw_columns(self, painter: QPainter, plot: _Plot, number: int) -> None:
        width = plot.band * 0.7 / len(self._series)
        for index, value in _points(self._series[number]):
            left = plot.x(index) - plot.band * 0.35 + number * width
            bar = QRectF(QPointF(left, plot.y(0)), QPointF(left + width, plot.y(value)))
            painter.fillRect(bar.normalized(), self._ink(number, index))

    def _draw_line(self, painter: QPainter, plot: _Plot, number: int) -> None:
        """A missing value leaves a gap."""
        series = self._chart.series[number]
        points = {index: QPointF(plot.x(index), plot.y(value)) for index, value in _points(series)}
        dotted, marked = len(points) <= _MOST_DOTS, set(series.marked)
        thickness = px(3) if dotted else px(2) if len(points) < plot.area.width() / 2 else 1
        painter.setPen(QPen(series_colour(number), thickness, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        for index, point in points.items():
            if index - 1 in points:
                painter.drawLine(points[index - 1], point)
        painter.setPen(Qt.PenStyle.NoPen)
        for index, point in points.items():
            if dotted or index in marked or not (index - 1 in points or index + 1 in points):
                radius = px(7 if index in marked else 4)
                painter.setBrush(colour("danger") if index in marked else series_colour(number))
                painter.drawEllipse(point, radius, radius)


class _Plot:
    """Where a label's place and a value fall."""

    def __init__(self, area: QRectF, marks: list[float], count: int) -> None:
        self.area, self.count, self.band = area, count, max(1, area.width()) / count
        self._low, self._high = marks[0], marks[-1]

    def x(self, index: int) -> float:
        return self.area.left() + (index + 0.5) * self.band

    def y(self, value: float) -> float:
        return self.area.bottom() - (value - self._low) / (self._high - self._low) * self.area.height()
