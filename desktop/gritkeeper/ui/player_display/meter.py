"""Paints the player display's large meters: a row of pips, or a bar."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from gritkeeper.domain.ruleset.gauges import BarGauge, Gauge, PipsGauge
from gritkeeper.ui.widgets.painting import draw_box, pen, unfilled
from gritkeeper.ui.widgets.theme import fill_of

TEMP_COLOUR = "armor_3"
_MIN_PIP_PITCH, _MAX_PIP_PITCH, _PIP_GAP, _MAX_BAR_WIDTH = 14, 52, 5, 560


def _pip_count(gauge: Gauge) -> int:
    return (max(gauge.full, gauge.uneroded) if isinstance(gauge, PipsGauge) else gauge.full) + gauge.temp


def _is_bar(gauge: Gauge, room: int) -> bool:
    return isinstance(gauge, BarGauge) or (room + _PIP_GAP) // _pip_count(gauge) < _MIN_PIP_PITCH


def meter_width(gauge: Gauge, room: int) -> int:
    """Return how much of the room the meter takes."""
    if _is_bar(gauge, room):
        return min(room, _MAX_BAR_WIDTH)
    return min(_MAX_PIP_PITCH, (room + _PIP_GAP) // _pip_count(gauge)) * _pip_count(gauge) - _PIP_GAP


def paint_meter(painter: QPainter, rect: QRect, gauge: Gauge, colour: str) -> None:
    """Fill the rectangle, whose width is a `meter_width`. Temporary health extends the meter past its maximum."""
    if _is_bar(gauge, rect.width()):
        _paint_bar(painter, QRectF(rect), gauge, colour)
        return
    count = _pip_count(gauge)
    pitch = (rect.width() + _PIP_GAP) // count
    for index in range(count):
        pip = QRect(rect.left() + index * pitch, rect.top(), pitch - _PIP_GAP, rect.height())
        if index >= count - gauge.temp:
            draw_box(painter, pip, fill_of(TEMP_COLOUR), 6)
        elif index >= gauge.full:  # it has eroded
            draw_box(painter, pip, None, 6, pen("faint", 2, dashed=True))
        else:
            fill, border = (fill_of(colour), None) if index < gauge.value else (unfilled(), pen("faint", 1.5))
            erodes_next = isinstance(gauge, PipsGauge) and index >= gauge.next_full
            draw_box(painter, pip, fill, 6, pen("text", 2, dashed=True) if erodes_next else border)


def _paint_bar(painter: QPainter, rect: QRectF, gauge: Gauge, colour: str) -> None:
    if gauge.temp:
        width = min(rect.width() / 2, max(8, rect.width() * gauge.temp / (gauge.full + gauge.temp)))
        draw_box(painter, rect.adjusted(rect.width() - width, 0, 0, 0), fill_of(TEMP_COLOUR), 7)
        rect = rect.adjusted(0, 0, -width - 3, 0)
    draw_box(painter, rect, unfilled(), 7)
    filled = max(6, rect.width() * min(1, gauge.value / gauge.full)) if gauge.value > 0 else 0
    draw_box(painter, QRectF(rect.left(), rect.top(), filled, rect.height()), fill_of(colour), 7)
