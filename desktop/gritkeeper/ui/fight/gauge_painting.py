"""Gauges in a table cell. `after` is the same gauge as the hit in hand would leave it."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from gritkeeper.domain.gauge import Bar, Eroding, Gauge, Pips
from gritkeeper.ui.fight.paint import NO_PEN, box, hatching, pen, text_width, write
from gritkeeper.ui.fight.rows import Row
from gritkeeper.ui.theme import COLOUR, STRONG, armor_colour, faded

_PIP_HEIGHT, _WIDEST_PIP, _NARROWEST_PIP, _PIP_TEXT = 20, 18, 6, 66
_EMPTY = faded("muted", 0.22)  # shows on a plain, a selected and a targeted row alike
_SPARK_WIDTH, _SPARK_HEIGHT, _SPARK_STEPS = 54, 20, 12


def paint_gauges(painter: QPainter, cell: QRect, row: Row, gauges: Sequence[Gauge], after: Sequence[Gauge]) -> None:
    pairs = list(zip(gauges, after, strict=True))
    match pairs:
        case [(Pips() as now, Pips() as then)] if now.full or now.next_full or now.unworn:
            _pips(painter, cell, now, then)
        case [(Bar() as pool, left)]:
            _bar(painter, cell, pool, left.value)
        case [(Eroding(), _), *_] if any(gauge.full for gauge in gauges):
            _eroding(painter, cell, row, pairs)
        case _:
            write(painter, cell.left(), cell.center().y(), cell.right(), "–", "muted")


def _pips(painter: QPainter, cell: QRect, now: Pips, after: Pips) -> None:
    middle, left = cell.center().y(), cell.left()
    count, room = max(now.full, now.unworn, now.next_full), cell.width() - _PIP_TEXT
    pitch = min(_WIDEST_PIP, room // count)
    colour = "alert" if now.broken else "guard"
    if pitch < _NARROWEST_PIP:
        track = QRectF(left, middle - _PIP_HEIGHT / 2, room - 4, _PIP_HEIGHT)
        box(painter, _share(track, now.full, count), _EMPTY, 3)
        box(painter, _share(track, after.value, count), hatching("guard"), 3)
        box(painter, _share(track, now.value, count), COLOUR[colour], 3)
        box(painter, track, None, 3, pen("faint", dashed=True))
        end = left + room
    else:
        for at in range(count):
            fill = COLOUR[colour] if at < now.value else hatching("guard") if at < after.value else _EMPTY
            # Eroded pips are dashed. One that erodes at the next reset still counts, so it keeps its fill.
            gone, going = at >= now.full, at >= after.next_full
            edge = pen("faint", dashed=True) if gone else pen("text", dashed=True) if going else None
            pip = QRect(left + at * pitch, middle - _PIP_HEIGHT // 2, pitch - (3 if pitch > 9 else 2), _PIP_HEIGHT)
            box(painter, pip, None if gone else fill, 3 if pitch > 9 else 1.5, edge)
        end = left + count * pitch
    if now.broken:
        write(painter, end + 5, middle, cell.right() + 10, "BROKEN", "alert", 12, STRONG)
    else:
        write(painter, end + 5, middle, cell.right() + 10, f"{now.value} of {now.full}", size=12)


def _share(track: QRectF, value: int, full: int) -> QRectF:
    # Any value above 0 shows, however large the pool.
    return QRectF(track.left(), track.top(), max(3, track.width() * value / full) if value else 0, track.height())


def _bar(painter: QPainter, cell: QRect, bar: Bar, after: int) -> None:
    middle = cell.center().y()
    track = QRectF(cell.left(), middle - 10, min(cell.width(), 190), 20)
    box(painter, track, _EMPTY, 4)
    if after != bar.value:
        changing = hatching("harm" if after < bar.value else "health")
        box(painter, _share(track, max(after, bar.value), bar.full), changing, 4)
    box(painter, _share(track, min(after, bar.value), bar.full), COLOUR["health_bar"], 4)
    text = f"{bar.value}{f' → {after}' * (after != bar.value)} / {bar.full}"
    if after != bar.value:
        # Keeps the figures legible where they lie on the hatching.
        width = text_width(text, 13, STRONG) + 10
        if _share(track, min(after, bar.value), bar.full).width() < width + 4:
            box(painter, QRect(cell.left() + 3, middle - 8, width, 16), faded("deep", 0.78), 3)
    write(painter, cell.left() + 8, middle, int(track.right()), text, size=13, weight=STRONG)


def _eroding(painter: QPainter, cell: QRect, row: Row, pairs: list[tuple[Gauge, Gauge]]) -> None:
    middle, right = cell.center().y(), cell.right() + 10
    width = min(_SPARK_WIDTH, cell.width() // 3)
    area = QRectF(cell.left(), middle - _SPARK_HEIGHT // 2, width, _SPARK_HEIGHT)
    histories = [row.history(now)[-_SPARK_STEPS:] for now, _ in pairs]
    top = max(*(now.full for now, _ in pairs), *map(max, histories))
    for pool, history in enumerate(histories):
        _sparkline(painter, area, history, top, armor_colour(pool))
    left = cell.left() + width + 10
    if len(pairs) == 1:
        _figure(painter, left, middle, right, *pairs[0], "armor", 16)
        return
    # Two lines of pools; one that the hit would change is never among those cut off.
    ranked = sorted(range(len(pairs)), key=lambda pool: pairs[pool][0].value == pairs[pool][1].value)
    for line, pool in enumerate(sorted(ranked[:2])):
        end = _figure(painter, left, middle - 8 + 16 * line, right, *pairs[pool], armor_colour(pool), 13)
    if len(pairs) > 2:
        write(painter, end + 5, middle + 8, right, f"+{len(pairs) - 2}", "muted", 11)


def _figure(
    painter: QPainter, x: int, middle: int, right: int, now: Gauge, after: Gauge, colour: str, size: int
) -> int:
    changes = after.value != now.value
    x = write(painter, x, middle, right, f"{now.value}{f' → {after.value}' * changes}", colour, size, STRONG)
    notes = [f"of {now.full}" * (now.value != now.full and not changes), now.tag if isinstance(now, Eroding) else ""]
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
