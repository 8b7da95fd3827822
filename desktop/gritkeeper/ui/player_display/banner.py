"""A moment on the player display. A breakthrough takes the whole stage; any other takes its top."""

from math import cos, sin, tau

from PySide6.QtCore import QEasingCurve, QRect, QRectF
from PySide6.QtGui import QFont, QPainter

from gritkeeper.domain.views.player_view import Moment
from gritkeeper.ui.player_display.card import write_fitted
from gritkeeper.ui.widgets.painting import box, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG, faded

_SHARDS, _BAND = 44, 440
_LANDING = QEasingCurve(QEasingCurve.Type.OutBack)


def paint_call_out(painter: QPainter, stage: QRect, head: int, moment: Moment, left: float) -> None:
    """`left` runs from 1 to 0."""
    painter.setOpacity(min(1, left * 8))
    if not moment.is_breakthrough:
        painter.fillRect(0, 0, stage.width(), head - 8, COLOUR["alert_fill"])
        _centred(
            painter,
            stage.width() // 2,
            head // 2 - 4,
            stage.width(),
            f"{moment.subject}: {moment.call_out}",
            "ink",
            68,
            BOLD,
        )
        return
    painter.fillRect(stage, faded("deep", 0.6))
    painter.translate(stage.center())
    _shards(painter, stage.width(), 1 - left)
    painter.scale(1, _LANDING.valueForProgress(min(1, (1 - left) * 11)))
    painter.fillRect(-stage.width(), -_BAND // 2, 2 * stage.width(), _BAND, COLOUR["guard_fill"])
    rise = 0 if moment.reminder else 44
    _centred(painter, 0, rise - 94, stage.width(), f"{moment.call_out.upper()}!", "ink", 180, BOLD)
    _centred(painter, 0, rise + 48, stage.width(), moment.subject, "ink", 72, STRONG)
    if moment.reminder:
        width = text_width(moment.reminder, 56, STRONG) + 72
        box(painter, QRect(-width // 2, 110, width, 84), COLOUR["deep"], 42)
        _centred(painter, 0, 152, stage.width(), moment.reminder, "guard", 56, STRONG)


def _centred(
    painter: QPainter, x: int, y: int, room: int, text: str, ink: str, size: int, weight: QFont.Weight
) -> None:
    half = min(room - 80, text_width(text, size, weight) + 4) // 2
    write_fitted(painter, x - half, y, x + half, text, ink, size, weight)


def _shards(painter: QPainter, reach: int, done: float) -> None:
    """The meter's pips, flying apart."""
    for at in range(_SHARDS):
        speed, angle = 0.35 + at * 7 % 11 / 16, tau * at / _SHARDS
        distance = reach * 0.62 * speed * (1 - (1 - done) ** 3)
        painter.save()
        painter.translate(distance * cos(angle), distance * sin(angle) * 0.7)
        painter.rotate(at * 47 + done * 520 * speed)
        box(painter, QRectF(-20, -28, 40, 56), COLOUR["alert_fill" if at % 3 else "guard_fill"], 8)
        painter.restore()
