"""Paints the banner that announces a moment. A minor one covers the header, and any other the whole display."""

from math import cos, sin, tau

from PySide6.QtCore import QEasingCurve, QRect, QRectF
from PySide6.QtGui import QPainter

from gritkeeper.domain.views.player_moments import Moment, MomentKind
from gritkeeper.ui.player_display.strips import HEADER_HEIGHT
from gritkeeper.ui.player_display.text import fit_text
from gritkeeper.ui.widgets.painting import draw_box
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG, faded

_SHARD_COUNT, _BAND_HEIGHT = 44, 440
_BAND_EASING = QEasingCurve(QEasingCurve.Type.OutBack)
_BAND_FILLS = {MomentKind.BREAKTHROUGH: "guard_fill", MomentKind.PHASE: "alert_fill", MomentKind.CLOCK: "armor_fill"}


def paint_banner(painter: QPainter, canvas: QRect, moment: Moment, remaining: float) -> None:
    """Paint one frame of the animation, during which `remaining` falls from 1 to 0."""
    width, progress = canvas.width(), 1 - remaining
    room = width - 80
    painter.setOpacity(min(1, remaining * 8))
    if moment.kind is MomentKind.MINOR:
        painter.fillRect(0, 0, width, HEADER_HEIGHT - 8, COLOUR["alert_fill"])
        text = fit_text(f"{moment.subject}: {moment.call_out}", room, 68, BOLD, HEADER_HEIGHT - 12)
        text.draw(painter, width // 2, HEADER_HEIGHT // 2 - 4, "ink", centred=True)
        return
    painter.fillRect(canvas, faded("deep", 0.6))
    painter.translate(canvas.center())
    if moment.kind is MomentKind.BREAKTHROUGH:
        _paint_shards(painter, width, progress)
    painter.scale(1, _BAND_EASING.valueForProgress(min(1, progress * 11)))
    painter.fillRect(-width, -_BAND_HEIGHT // 2, 2 * width, _BAND_HEIGHT, COLOUR[_BAND_FILLS[moment.kind]])
    if moment.kind is not MomentKind.BREAKTHROUGH:
        fit_text(moment.subject, room, 96, STRONG, 160).draw(painter, 0, -100, "ink", centred=True)
        fit_text(moment.call_out, room, 160, BOLD, 220).draw(painter, 0, 70, "ink", centred=True)
        return
    offset = 0 if moment.reminder else 44
    fit_text(f"{moment.call_out.upper()}!", room, 180, BOLD, 220).draw(painter, 0, offset - 94, "ink", centred=True)
    fit_text(moment.subject, room, 72, STRONG, 110).draw(painter, 0, offset + 48, "ink", centred=True)
    if moment.reminder:
        reminder = fit_text(moment.reminder, room - 72, 56, STRONG, 80)
        draw_box(painter, QRect(-reminder.width // 2 - 36, 110, reminder.width + 72, 84), COLOUR["deep"], 42)
        reminder.draw(painter, 0, 152, "guard", centred=True)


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
