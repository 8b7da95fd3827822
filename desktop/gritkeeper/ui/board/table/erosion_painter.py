"""Eroding gauges in a table cell: their figures, and a sparkline of their history."""

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from gritkeeper.domain.ruleset.gauges import ErodingGauge, Gauge
from gritkeeper.ui.board.table.rows import Row
from gritkeeper.ui.widgets.painting import NO_PEN, pen, write
from gritkeeper.ui.widgets.theme import STRONG, armor_colour, faded

_SPARK_WIDTH, _SPARK_HEIGHT, _SPARK_STEPS = 54, 20, 12


def paint_eroding(painter: QPainter, cell: QRect, row: Row, pairs: list[tuple[Gauge, Gauge]], heading: str) -> None:
    middle, right = cell.center().y(), cell.right() + 10
    width = min(_SPARK_WIDTH, cell.width() // 3)
    area = QRectF(cell.left(), middle - _SPARK_HEIGHT // 2, width, _SPARK_HEIGHT)
    histories = [row.history(now)[-_SPARK_STEPS:] for now, _ in pairs]
    top = max(*(now.full for now, _ in pairs), *map(max, histories))
    for pool, history in enumerate(histories):
        _sparkline(painter, area, history, top, armor_colour(pool))
    left = cell.left() + width + 10
    if len(pairs) == 1:
        _figure(painter, left, middle, right, *pairs[0], "armor", 16, heading)
        return
    # Two lines of pools; one that the hit would change is never among those cut off.
    ranked = sorted(range(len(pairs)), key=lambda pool: pairs[pool][0].value == pairs[pool][1].value)
    for line, pool in enumerate(sorted(ranked[:2])):
        end = _figure(painter, left, middle - 8 + 16 * line, right, *pairs[pool], armor_colour(pool), 13, heading)
    if len(pairs) > 2:
        write(painter, end + 5, middle + 8, right, f"+{len(pairs) - 2}", "muted", 11)


def _figure(
    painter: QPainter, x: int, middle: int, right: int, now: Gauge, after: Gauge, colour: str, size: int, heading: str
) -> int:
    changes = after.value != now.value
    x = write(painter, x, middle, right, f"{now.value}{f' → {after.value}' * changes}", colour, size, STRONG)
    name = now.short_label if isinstance(now, ErodingGauge) and heading in now.label else now.label
    notes = [f"of {now.full}" * (now.value != now.full and not changes), name]
    return write(painter, x + 6, middle + 1, right, " ".join(filter(None, notes)), "muted", 12)


def _sparkline(painter: QPainter, area: QRectF, history: list[int], top: int, colour: str) -> None:
    run = area.width() / len(history)
    points = [
        QPointF(round(area.left() + (at + end) * run), round(area.bottom() - (area.height() - 1) * value / top))
        for at, value in enumerate(history)
        for end in (0, 1)
    ]
    painter.setPen(NO_PEN)
    painter.setBrush(faded(colour, 0.15))
    painter.drawPolygon(QPolygonF([*points, area.bottomRight(), area.bottomLeft()]))
    painter.setPen(pen(colour, 2))
    painter.drawPolyline(QPolygonF(points))
