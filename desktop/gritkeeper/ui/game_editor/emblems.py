"""The small coloured picture that stands for each kind of card."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from gritkeeper.ui.widgets.painting import ANTIALIASING, NO_BRUSH, draw_box
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, faded, font


class Emblem(NamedTuple):
    colour: str
    sign: str  # the name of a shape, or else a character or two


PIECE_EMBLEMS = {
    "armor": Emblem("armor", "plate"),
    "ablating": Emblem("armor", "cracked plate"),
    "shield": Emblem("guard", "shield"),
    "meter": Emblem("guard", "pips"),
    "resistance": Emblem("armor_2", "½"),
    "weakness": Emblem("alert", "×2"),
    "immunity": Emblem("armor_2", "0"),
    "marked": Emblem("alert", "sight"),
    "threshold": Emblem("armor", "≥"),
    "bands": Emblem("armor", "stairs"),
    "steps": Emblem("armor", "÷"),
    "health": Emblem("health", "heart"),
    "wounds": Emblem("health", "cracked heart"),
    "second": Emblem("health", "2"),
    "temp": Emblem("armor_3", "+"),
    "custom": Emblem("muted", "ƒ"),
}

# Each shape is a list of lines, in a square from -8 to 8.
_PLATE = [(0, -7.5), (6.5, -3.8), (6.5, 3.8), (0, 7.5), (-6.5, 3.8), (-6.5, -3.8), (0, -7.5)]
_LINES: dict[str, list[list[tuple[float, float]]]] = {
    "plate": [_PLATE],
    "cracked plate": [_PLATE, [(1, -6.5), (-2, -1.5), (2, 0.5), (-0.5, 4)]],
    "cracked heart": [[(0, -3.5), (-1.5, -0.5), (1.5, 1), (0, 4)]],
    "pips": [[(x, top), (x, 5)] for x, top in ((-6, -5), (-2, -5), (2, -5), (6, 3))],
    "stairs": [[(-7, 6), (-7, 2), (-2.3, 2), (-2.3, -2), (2.3, -2), (2.3, -6), (7, -6), (7, 6), (-7, 6)]],
    "sight": [[(0, -8), (0, -3)], [(0, 8), (0, 3)], [(-8, 0), (-3, 0)], [(8, 0), (3, 0)]],
}


def _shape(sign: str) -> QPainterPath:
    path = QPainterPath()
    for line in _LINES.get(sign, ()):
        path.addPolygon(QPolygonF([QPointF(*point) for point in line]))
    if sign.endswith("heart"):
        path.moveTo(0, 7)
        path.cubicTo(-13, -2, -4, -10.5, 0, -3.5)
        path.cubicTo(4, -10.5, 13, -2, 0, 7)
    elif sign == "shield":
        path.moveTo(0, -7.5)
        path.lineTo(6.5, -5)
        path.cubicTo(6.5, 2, 4, 5.5, 0, 7.5)
        path.cubicTo(-4, 5.5, -6.5, 2, -6.5, -5)
        path.closeSubpath()
    elif sign == "sight":
        path.addEllipse(QPointF(0, 0), 5.5, 5.5)
    return path


def draw_emblem(painter: QPainter, square: QRectF, emblem: Emblem) -> None:
    painter.save()
    painter.setRenderHint(ANTIALIASING)
    draw_box(painter, square, faded(emblem.colour, 0.16), square.width() / 4)
    line = QPen(COLOUR[emblem.colour], 1.6, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    painter.setPen(line)
    painter.setBrush(NO_BRUSH)
    if (shape := _shape(emblem.sign)).isEmpty():
        painter.setFont(font(round(square.width() / 2), BOLD))
        painter.drawText(square, Qt.AlignmentFlag.AlignCenter, emblem.sign)
    else:
        painter.translate(square.center())
        painter.scale(square.width() / 28, square.width() / 28)
        painter.drawPath(shape)
    painter.restore()


class EmblemView(QWidget):
    def __init__(self, emblem: Emblem, size: int) -> None:
        super().__init__()
        self.emblem = emblem
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_emblem(painter, QRectF(self.rect()), self.emblem)
