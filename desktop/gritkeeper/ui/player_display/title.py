"""Paints the title that the player display has between fights."""

from math import cos, sin, tau

from PySide6.QtCore import QLineF, QPointF, QRect
from PySide6.QtGui import QPainter, QPolygonF

from gritkeeper.domain.views.player_view import PlayerView
from gritkeeper.ui.player_display.text import fit_text
from gritkeeper.ui.widgets.painting import pen
from gritkeeper.ui.widgets.theme import BOLD, REGULAR, faded

_HEIGHT, _CROWDED_HEIGHT, _MANY_CARDS = 470, 300, 8
_SUBTITLE_HEIGHT = 70


def title_texts(view: PlayerView, campaign_name: str) -> tuple[str, str]:
    """Return the large text and the small one. The name is empty unless the GM has chosen to show it."""
    state = "The fight is over" if view.has_ended else "Get ready"
    return (campaign_name, state) if campaign_name else (state, "")


def paint_title(painter: QPainter, canvas: QRect, view: PlayerView, campaign_name: str) -> int:
    """Paint it at the top or, if there is nobody to show under it, in the middle. Return the y where it ends."""
    is_crowded = len(view.combatants) > _MANY_CARDS or bool(view.notices or view.requests)
    height = _CROWDED_HEIGHT if is_crowded and view.combatants else _HEIGHT
    top = 0 if view.combatants else (canvas.height() - height) // 2 - 40
    large, small = title_texts(view, campaign_name)
    x, room, radius = canvas.center().x(), canvas.width() - 160, height // 7
    emblem_middle = top + height * 7 // 25
    _paint_die(painter, QPointF(x, emblem_middle), radius)
    painter.setPen(pen("edge", 3))
    for side in (-1, 1):
        painter.drawLine(QLineF(x + side * radius * 1.6, emblem_middle, x + side * room * 0.36, emblem_middle))
    text_top, text_bottom = emblem_middle + radius + 10, top + height - (_SUBTITLE_HEIGHT if small else 0) - 16
    title = fit_text(large, room, height * 3 // 10, BOLD, text_bottom - text_top)
    title.draw(painter, x, (text_top + text_bottom) // 2, "text", centred=True)
    fit_text(small, room, 48, REGULAR).draw(painter, x, text_bottom + _SUBTITLE_HEIGHT // 2 - 8, "guard", centred=True)
    return top + height


def _paint_die(painter: QPainter, centre: QPointF, radius: float) -> None:
    """Paint a twenty-sided die, seen face on."""

    def corner(sixths: int, distance: float) -> QPointF:
        return centre + QPointF(sin(tau * sixths / 6), -cos(tau * sixths / 6)) * distance

    painter.setPen(pen("guard", radius / 18))
    painter.setBrush(faded("guard_fill", 0.12))
    painter.drawPolygon(QPolygonF([corner(sixths, radius) for sixths in range(6)]))
    for sixths in (0, 2, 4):
        for step in (-1, 0, 1):
            painter.drawLine(corner(sixths, radius * 0.6), corner(sixths + step, radius))
        painter.drawLine(corner(sixths, radius * 0.6), corner(sixths + 2, radius * 0.6))
