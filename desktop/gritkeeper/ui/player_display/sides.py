"""Marks a card's side by its outline, by an emblem and by a colour, so that no one of them is needed."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF

from gritkeeper.domain.profile import Side
from gritkeeper.ui.widgets.theme import COLOUR

SIDE_COLOURS = {Side.PARTY: "armor_3", Side.ALLY: "health", Side.ENEMY: "harm", Side.HAZARD: "armor_2"}
EMBLEM_SIZE = 34
_ROUND_CORNER, _CUT_CORNER = 22, 20


def card_outline(rect: QRectF, side: Side) -> QPainterPath:
    """A friend's card has round corners, an enemy's has cut ones, and a hazard's has square ones."""
    path = QPainterPath()
    if side.is_enemy:
        left, top, right, bottom, cut = rect.left(), rect.top(), rect.right(), rect.bottom(), _CUT_CORNER
        xs = (left, left + cut, right - cut, right, right, right - cut, left + cut, left)
        ys = (top + cut, top, top, top + cut, bottom - cut, bottom, bottom, bottom - cut)
        path.addPolygon(QPolygonF(list(map(QPointF, xs, ys))))
        path.closeSubpath()
    else:
        radius = _ROUND_CORNER if side.is_friendly else 0
        path.addRoundedRect(rect, radius, radius)
    return path


def paint_emblem(painter: QPainter, corner: QPointF, side: Side, colour: str) -> None:
    """Paint a shield for a friend, crossed swords for an enemy, and a warning sign for a hazard."""
    painter.save()
    painter.translate(corner)
    painter.setPen(QPen(COLOUR[colour], 3.6, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(COLOUR[colour] if side.is_party else Qt.BrushStyle.NoBrush)
    if side.is_friendly:
        shield = QPainterPath(QPointF(17, 2))
        shield.lineTo(30, 7)
        shield.cubicTo(30, 20, 26, 27, 17, 32)
        shield.cubicTo(8, 27, 4, 20, 4, 7)
        shield.closeSubpath()
        painter.drawPath(shield)
    elif side.is_enemy:
        painter.drawLines([QLineF(3, 3, 30, 30), QLineF(31, 3, 4, 30), QLineF(19, 29, 29, 19), QLineF(5, 19, 15, 29)])
    else:
        painter.drawPolygon(QPolygonF([QPointF(17, 3), QPointF(32, 30), QPointF(2, 30)]))
        painter.drawLines([QLineF(17, 14, 17, 19), QLineF(17, 24.5, 17, 24.6)])
    painter.restore()
