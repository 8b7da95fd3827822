"""Paints a chart's lines, dots and labels as one item. pyqtgraph takes milliseconds to add each item of its own."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem

from gritkeeper.ui.widgets.painting import NO_PEN, draw_text, text_width
from gritkeeper.ui.widgets.theme import metrics

_DOT_RADIUS, _TEXT_SIZE, _TEXT_MARGIN = 3, 12, 4
_ANY_PLOT = QRectF(0, 0, 100_000, 100_000)  # the view box clips its children to its own size


class _Line(NamedTuple):
    points: QPolygonF
    pen: QPen
    has_dots: bool


class _Label(NamedTuple):
    point: QPointF
    text: str
    anchor: tuple[float, float]


class ChartLayer(QGraphicsItem):
    """It is given points in the units of the axes. With a negative `z`, it is painted behind the bars."""

    def __init__(self, view_box: Any, z: int) -> None:
        super().__init__(view_box)
        self._view_box = view_box
        self.lines: list[_Line] = []
        self.labels: list[_Label] = []
        self.setZValue(z)

    def clear(self) -> None:
        self.lines, self.labels = [], []
        self.update()

    def add_line(self, points: Iterable[tuple[float, float]], pen: QPen, has_dots: bool = False) -> None:
        self.lines.append(_Line(QPolygonF([QPointF(x, y) for x, y in points]), pen, has_dots))

    def add_label(self, x: float, y: float, text: str, anchor: tuple[float, float]) -> None:
        """`anchor` is the part of the label that is at the point, from (0, 0) at its top left to (1, 1)."""
        self.labels.append(_Label(QPointF(x, y), text, anchor))

    def boundingRect(self) -> QRectF:
        return _ANY_PLOT

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = self._view_box.childTransform()
        for points, pen, has_dots in self.lines:
            line = to_pixels.map(points)
            painter.setPen(pen)
            painter.drawPolyline(line)
            painter.setPen(NO_PEN)
            painter.setBrush(pen.color())
            for point in line.toList() if has_dots else ():
                painter.drawEllipse(point, _DOT_RADIUS, _DOT_RADIUS)
        height = metrics(_TEXT_SIZE).height() + 2 * _TEXT_MARGIN
        for point, text, (across, down) in self.labels:
            at, width = to_pixels.map(point), text_width(text, _TEXT_SIZE) + 2 * _TEXT_MARGIN
            left, middle = round(at.x() - across * width), round(at.y() + (0.5 - down) * height)
            draw_text(painter, left + _TEXT_MARGIN, middle, left + width, text, size=_TEXT_SIZE)
