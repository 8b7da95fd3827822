"""Lays out and paints the health of each member of a collapsed group. The more members, the less each bar shows."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import ceil

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QPainter

from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.ui.board.table.gauge_painter import MAX_BAR_WIDTH, filled_part, health_colour
from gritkeeper.ui.board.table.rows import MemberHealth, Row, main_health
from gritkeeper.ui.widgets.painting import draw_box, draw_text, hatching, pen, text_width, unfilled
from gritkeeper.ui.widgets.theme import COLOUR, STRONG, faded, fill_of

_LINE_HEIGHT, _GRID_HEIGHT = 20, 32  # of a single line of bars, and of several together
_MIN_SINGLE_LINE_PITCH, _MIN_BAR_WIDTH = 19, 7  # a member that is narrower than a bar is a dot, and no target of a drop


@lru_cache(64)
def _places(width: int, count: int) -> tuple[QRect, ...]:
    """Return each member's place with the gap after it. The origin is the middle of the cell's left edge."""
    lines = 1
    if width // count < _MIN_SINGLE_LINE_PITCH:  # use the fewest lines that keep the places about square
        fitting = (lines for lines in range(2, 16) if width // ceil(count / lines) >= 0.7 * (_GRID_HEIGHT // lines))
        lines = next(fitting, 16)
    per_line = ceil(count / lines)
    pitch, height = max(1, width // per_line), _LINE_HEIGHT + 2 if lines == 1 else _GRID_HEIGHT // lines
    top = 2 - ceil(count / per_line) * height // 2
    return tuple(QRect(n % per_line * pitch, top + n // per_line * height, pitch, height) for n in range(count))


def member_places(cell: QRect, count: int) -> list[QRect]:
    left, middle = cell.left(), cell.center().y()
    return [place.translated(left, middle) for place in _places(min(cell.width(), MAX_BAR_WIDTH) + 2, count)]


def member_at(cell: QRect, members: Sequence[MemberHealth], point: QPoint) -> int | None:
    """Return the member whose bar is at the point, if the bars are large enough to aim at."""
    places = zip(members, member_places(cell, len(members)), strict=True) if members else ()
    return next((each.who for each, place in places if place.contains(point) and _is_bar(place) and each.gauge), None)


def _is_bar(place: QRect) -> bool:
    return place.width() >= _MIN_BAR_WIDTH + 2


def paint_members(painter: QPainter, cell: QRect, members: Sequence[MemberHealth], previews: Mapping[int, Row]) -> None:
    for member, place in zip(members, member_places(cell, len(members)), strict=True):
        if member.gauge is None:
            continue
        preview = previews.get(member.who)
        after = (main_health(preview.gauges) if preview else None) or member.gauge
        if _is_bar(place):
            bar = place.adjusted(0, 0, -2, -2)
            _paint_bar(painter, bar, member, member.gauge, after)
            if preview:
                draw_box(painter, bar, None, 3, pen("guard", 1.5))
        else:
            is_up = member.is_standing and not (preview and preview.down)
            gap = -1 if min(place.width(), place.height()) > 2 else 0
            painter.fillRect(place.adjusted(0, 0, gap, gap), fill_of(health_colour(after)) if is_up else unfilled())


def _paint_bar(painter: QPainter, bar: QRect, member: MemberHealth, now: Gauge, after: Gauge) -> None:
    track, full, has_text = QRectF(bar), max(1, now.full, after.full), bar.height() >= 14
    if member.withdrawn:
        draw_box(painter, bar, None, 3, pen("faint", dashed=True))
        return
    draw_box(painter, bar, unfilled(), 3)
    low, high = sorted((now.value, after.value))
    if low != high:
        draw_box(painter, filled_part(track, high, full), hatching("harm" if after.value == low else "health"), 3)
    if low > 0 and member.is_standing:
        draw_box(painter, filled_part(track, low, full), COLOUR[f"{health_colour(after)}_bar"], 3)
    if after.temp:
        painter.fillRect(bar.right() - 2, bar.top(), 3, bar.height(), COLOUR["armor_3"])
    is_out = not member.is_standing and low == high
    size = 12 if bar.height() >= _LINE_HEIGHT else 10
    with_temp = f"{after.value} +{after.temp}" if after.temp else str(after.value)
    texts = ["×"] if is_out else [with_temp, str(after.value)]
    for text in texts if has_text else ():
        if (spare := bar.width() - text_width(text, size, STRONG)) >= 2:
            x, colour = bar.left() + min(7, spare // 2), "muted" if is_out else "text"
            if low != high:  # the text would be hard to read on the hatching
                x = bar.left() + spare - min(4, spare // 2)
                draw_box(painter, QRect(x - 2, bar.top() + 2, bar.right() - x, bar.height() - 4), faded("deep", 0.9), 3)
            draw_text(painter, x, bar.center().y() + 1, bar.right() + 1, text, colour, size, STRONG)
            break
