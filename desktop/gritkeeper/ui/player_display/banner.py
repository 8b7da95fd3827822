"""Paints the banner that announces a moment. A breakthrough covers the display, and any other covers its header."""

from math import cos, sin, tau

from PySide6.QtCore import QEasingCurve, QRect, QRectF
from PySide6.QtGui import QFont, QPainter

from gritkeeper.domain.views.player_view import Moment
from gritkeeper.ui.player_display.card import draw_fitted_text
from gritkeeper.ui.widgets.painting import draw_box, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG, faded

_SHARD_COUNT, _BAND_HEIGHT = 44, 440
_BAND_EASING = QEasingCurve(QEasingCurve.Type.OutBack)


def paint_banner(painter: QPainter, canvas: QRect, header_height: int, moment: Moment, remaining: float) -> None:
    """Paint one frame of the animation, during which `remaining` falls from 1 to 0."""
    width, progress = canvas.width(), 1 - remaining

    def draw_centred(y: int, text: str, colour: str, size: int, weight: QFont.Weight) -> None:
        half = min(width - 80, text_width(text, size, weight) + 4) // 2
        draw_fitted_text(painter, -half, y, half, text, colour, size, weight)

    painter.setOpacity(min(1, remaining * 8))
    if not moment.is_breakthrough:
        painter.fillRect(0, 0, width, header_height - 8, COLOUR["alert_fill"])
        painter.translate(width // 2, 0)
        draw_centred(header_height // 2 - 4, f"{moment.subject}: {moment.call_out}", "ink", 68, BOLD)
        return
    painter.fillRect(canvas, faded("deep", 0.6))
    painter.translate(canvas.center())
    _paint_shards(painter, width, progress)
    painter.scale(1, _BAND_EASING.valueForProgress(min(1, progress * 11)))
    painter.fillRect(-width, -_BAND_HEIGHT // 2, 2 * width, _BAND_HEIGHT, COLOUR["guard_fill"])
    offset = 0 if moment.reminder else 44
    draw_centred(offset - 94, f"{moment.call_out.upper()}!", "ink", 180, BOLD)
    draw_centred(offset + 48, moment.subject, "ink", 72, STRONG)
    if moment.reminder:
        pill_width = text_width(moment.reminder, 56, STRONG) + 72
        draw_box(painter, QRect(-pill_width // 2, 110, pill_width, 84), COLOUR["deep"], 42)
        draw_centred(152, moment.reminder, "guard", 56, STRONG)


def _paint_shards(painter: QPainter, canvas_width: int, progress: float) -> None:
    """Paint pips flying out from the centre. The arithmetic on `index` only makes them look random."""
    for index in range(_SHARD_COUNT):
        speed, angle = 0.35 + index * 7 % 11 / 16, tau * index / _SHARD_COUNT
        distance = canvas_width * 0.62 * speed * (1 - (1 - progress) ** 3)
        painter.save()
        painter.translate(distance * cos(angle), distance * sin(angle) * 0.7)
        painter.rotate(index * 47 + progress * 520 * speed)
        draw_box(painter, QRectF(-20, -28, 40, 56), COLOUR["alert_fill" if index % 3 else "guard_fill"], 8)
        painter.restore()
