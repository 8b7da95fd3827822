"""Paints the gauges in one cell of the combatant table.

Gauges come in pairs: `now` is the gauge as it is, and `after` is the same gauge as the pending hit would leave it.
With no pending hit they are equal. Lengths are in pixels, and `middle` is the y of the centre of a line of text.
"""

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter

from gritkeeper.domain.effects.modifiers import signed
from gritkeeper.domain.names import shortened
from gritkeeper.domain.ruleset.gauges import (
    BandsGauge,
    BarGauge,
    BoxesGauge,
    ErodingGauge,
    Gauge,
    NumberGauge,
    PipsGauge,
    paired_gauges,
)
from gritkeeper.domain.values import Layer
from gritkeeper.ui.board.table.rows import Row, is_worth_showing
from gritkeeper.ui.widgets import painting
from gritkeeper.ui.widgets.painting import NO_PEN, draw_box, draw_text, hatching, pen, text_width, unfilled
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG, armor_colour, faded, fill_of

RIGHT_PADDING = 10  # of a cell; text may run into it, and shapes may not
_LINE_HEIGHT, _SHARED_LINE_HEIGHT = 20, 16  # in a cell with one line, and in a cell with two
_COUNT_WIDTH = 66  # kept free after pips and boxes, for text such as "3 of 9"
_MAX_LABEL_LENGTH = 14  # of a label that shares a line with its value
_MORE_WIDTH = 22  # kept free for the "+2" that counts the gauges that do not fit
_MIN_PITCH, _MAX_PITCH = 6, 18  # from the left of one pip to the left of the next
MAX_BAR_WIDTH, _MAX_BANDS_WIDTH, _DOT_PITCH, _DOT_RADIUS = 200, 240, 7, 2.2
_SPARKLINE_WIDTH, _SPARKLINE_VALUES, _MIN_WIDTH_FOR_SPARKLINE = 48, 12, 60

_Pairs = list[tuple[Gauge, Gauge]]  # (now, after)


def paint_gauges(painter: QPainter, cell: QRect, row: Row, after: Row, layer: Layer, heading: str) -> None:
    """Paint the row's gauges of one layer. A gauge's label is left out if it is the column's heading."""
    # The pairs follow `after`, since a pending modifier can bring a gauge that the row does not have yet.
    pairs = [(now, new) for new, now in paired_gauges(after.of_layer(layer), row.of_layer(layer))]
    if not (pairs := [(now, new) for now, new in pairs if is_worth_showing(now) or is_worth_showing(new)]):
        return
    first_gauge, _ = pairs[0]
    if isinstance(first_gauge, ErodingGauge):
        _paint_eroding(painter, cell, row, pairs, heading)
    else:
        _paint_lines(painter, cell, pairs, heading)


def health_colour(gauge: Gauge) -> str:
    """Return the colour of a health gauge: green above a half, amber above a quarter, and then red."""
    if isinstance(gauge, BoxesGauge) and gauge.counts_harm:
        return "harm"
    if gauge.value * 2 > gauge.full:
        return "health"
    return "guard" if gauge.value * 4 > gauge.full else "harm"


def _colour_of(gauge: Gauge) -> str:
    return health_colour(gauge) if gauge.layer == "health" else gauge.layer


def _paint_modifier(painter: QPainter, x: int, middle: int, right: int, now: Gauge, after: Gauge) -> int:
    """Paint a gauge's "+2" after its value, and return its end. If the pending action changes it, it is outlined."""
    if not (now.modifier or after.modifier):
        return x
    is_changing = now.modifier != after.modifier
    colour, x = "health" if after.modifier > 0 else "harm" if after.modifier else "muted", x + (7 if is_changing else 5)
    end = draw_text(painter, x, middle, right, signed(after.modifier), colour, 13, STRONG)
    if not is_changing:
        return end
    draw_box(painter, QRect(x - 4, middle - 9, end - x + 8, 18), None, 4, pen("guard", 1.5, dashed=True))
    return end + 3


def _temp_text(now: Gauge, after: Gauge) -> str:
    if now.temp == after.temp or not now.temp:
        return f"+{after.temp}" if after.temp else ""
    return f"+{now.temp} → {after.temp}"


def _temp_width(now: Gauge, after: Gauge) -> int:
    return text_width(text, 12, STRONG) + 12 if (text := _temp_text(now, after)) else 0


def _paint_temp(painter: QPainter, rect: QRect, now: Gauge, after: Gauge) -> None:
    """Paint temporary health, as an extension at the right of a bar or of boxes."""
    is_changing = now.temp != after.temp
    outline = pen("armor_3", 1.5, dashed=True) if is_changing else None
    draw_box(painter, rect, COLOUR["temp_bar"] if after.temp else None, 4, outline)
    x = max(rect.left() + 2, rect.right() - _temp_width(now, after) + 7)
    draw_text(painter, x, rect.center().y(), rect.right(), _temp_text(now, after), size=12, weight=STRONG)


def _value_text(now: Gauge, after: Gauge) -> str:
    return str(now.value) if after.value == now.value else f"{now.value} → {after.value}"


def _count_text(now: Gauge, after: Gauge, label: str) -> str:
    value = _value_text(now, after)
    if not label:
        return f"{value} of {after.full}"
    return f"{label} {value}/{after.full}" if after.value == now.value else f"{label} {value}"


def _count_width(gauge: Gauge, label: str) -> int:
    if not label:
        return _COUNT_WIDTH
    return max(_COUNT_WIDTH + 10, text_width(_count_text(gauge, gauge, label), size=12) - RIGHT_PADDING + 6)


def filled_part(track: QRectF, value: int, full: int) -> QRectF:
    width = max(3, track.width() * value / full) if value > 0 else 0  # it shows, however large the pool
    return QRectF(track.left(), track.top(), width, track.height())


def _paint_eroding(painter: QPainter, cell: QRect, row: Row, pairs: _Pairs, heading: str) -> None:
    """Paint a sparkline of each gauge's recent values, and beside them the values of two gauges at most."""
    middle, right = cell.center().y(), cell.right() + RIGHT_PADDING
    width = min(_SPARKLINE_WIDTH, cell.width() // 3) if cell.width() >= _MIN_WIDTH_FOR_SPARKLINE else 0
    area = QRectF(cell.left(), middle - _LINE_HEIGHT // 2, width, _LINE_HEIGHT)
    histories = [row.gauge_history(now)[-_SPARKLINE_VALUES:] for now, _ in pairs]
    highest = max(1, *(now.full for now, _ in pairs), *map(max, histories))
    for pool, history in enumerate(histories if width else ()):
        step_width, points = area.width() / len(history), []
        for step, value in enumerate(history):
            y = round(area.bottom() - (area.height() - 1) * max(0, value) / highest)
            points += [QPointF(round(area.left() + edge * step_width), y) for edge in (step, step + 1)]
        painting.draw_area_chart(painter, area, points, armor_colour(pool), opacity=0.15)

    def paint_value(pool: int, y: int, size: int) -> int:
        now, after = pairs[pool]
        text = _value_text(now, after)
        x = draw_text(
            painter, cell.left() + (width + 8 if width else 0), y, right, text, armor_colour(pool), size, STRONG
        )
        x = _paint_modifier(painter, x, y, right, now, after)
        note = now.short_label if isinstance(now, ErodingGauge) and heading in now.label else now.label
        if now.value != now.full and after.value == now.value:
            note = f"of {now.full} {note}" if note else f"of {now.full}"
        if after.modifier and x + 6 + text_width(note, size=12) > right:  # the tooltip has it
            return x
        return draw_text(painter, x + 6, y + 1, right, note, "muted", size=12)

    if len(pairs) == 1:
        paint_value(0, middle, size=16)
        return
    is_unchanged = [now.value == after.value for now, after in pairs]
    changed_first = sorted(range(len(pairs)), key=lambda pool: is_unchanged[pool])
    upper, lower = sorted(changed_first[:2])
    paint_value(upper, middle - 8, size=13)
    end = paint_value(lower, middle + 8, size=13)
    if len(pairs) > 2:
        draw_text(painter, end + 5, middle + 8, right, f"+{len(pairs) - 2}", "muted", size=11)


def _paint_lines(painter: QPainter, cell: QRect, pairs: _Pairs, heading: str) -> None:
    """Paint two lines at most. Plain numbers share the first, and each other gauge (a "meter") has one to itself."""
    middle, left, width = cell.center().y(), cell.left(), cell.width()
    numbers: _Pairs = [(now, after) for now, after in pairs if isinstance(now, NumberGauge)]
    meters = [(now, after) for now, after in pairs if not isinstance(now, NumberGauge)]
    max_meters = 1 if numbers else 2
    visible = sorted(meters, key=lambda pair: pair[0] == pair[1])[:max_meters]  # prefers those that the hit changes
    if len(visible) < max_meters:
        lines = [QRect(left, middle - _LINE_HEIGHT // 2 + 1, width, _LINE_HEIGHT)]
    else:
        lines = [QRect(left, top, width, _SHARED_LINE_HEIGHT) for top in (middle - _SHARED_LINE_HEIGHT, middle + 2)]
    if left_out := len(meters) - len(visible):
        lines[-1].adjust(0, 0, -_MORE_WIDTH, 0)
        x, right = lines[-1].right() + 6, cell.right() + RIGHT_PADDING
        draw_text(painter, x, middle + 10, right, f"+{left_out}", "muted", size=11)
    if numbers:
        _paint_numbers(painter, lines.pop(0), numbers, heading)
    for line, (now, after) in zip(lines, (pair for pair in meters if pair in visible), strict=True):
        label = "" if now.label == heading else shortened(now.label, _MAX_LABEL_LENGTH)
        room_for_boxes = line.width() - _count_width(now, label) - _temp_width(now, after)
        if isinstance(now, PipsGauge) and isinstance(after, PipsGauge):
            _paint_pips(painter, line, now, after, label)
        elif isinstance(after, BandsGauge):
            _paint_bands(painter, line, after)
        elif isinstance(now, BoxesGauge) and room_for_boxes // max(1, now.full, after.full) > _MIN_PITCH:
            _paint_boxes(painter, line, now, after, label, room_for_boxes)
        else:
            _paint_bar(painter, line, now, after, label)


def _paint_numbers(painter: QPainter, line: QRect, numbers: _Pairs, heading: str) -> None:
    x, middle, right = line.left(), line.center().y(), line.right() + RIGHT_PADDING
    size, gap = 16 if line.height() == _LINE_HEIGHT else 13, 12
    for gauge, after in numbers:
        if gauge.label != heading:
            x = draw_text(
                painter, x, middle + 1, right, f"{shortened(gauge.label, _MAX_LABEL_LENGTH)} ", "muted", size=12
            )
        x = draw_text(painter, x, middle, right, gauge.statblock_text, gauge.layer, size, STRONG)
        x = _paint_modifier(painter, x, middle, right, gauge, after) + gap


def _paint_pips(painter: QPainter, line: QRect, now: PipsGauge, after: PipsGauge, label: str) -> None:
    middle, left, height = line.center().y(), line.left(), line.height()
    count, room = max(now.full, now.uneroded, now.next_full), line.width() - _COUNT_WIDTH
    pitch = min(_MAX_PITCH, room // count)
    filled = fill_of("alert" if now.broken else "guard")
    if pitch < _MIN_PITCH:  # there are too many to tell apart, so they make one bar
        track = QRectF(left, middle - height / 2, room - 4, height)
        for value, fill in ((now.full, unfilled()), (after.value, hatching("guard")), (now.value, filled)):
            draw_box(painter, filled_part(track, value, count), fill, radius=3)
        draw_box(painter, track, None, radius=3, outline=pen("faint", dashed=True))
        end = left + room
    else:
        gap, radius = (3, 3) if pitch > 9 else (2, 1.5)
        for pip in range(count):
            rect = QRect(left + pip * pitch, middle - height // 2, pitch - gap, height)
            if pip >= now.full:  # it has eroded, or a new phase adds it at the next reset
                draw_box(painter, rect, None, radius, pen("faint", dashed=True))
                continue
            outline = pen("text", dashed=True) if pip >= after.next_full else None  # it erodes at the next reset
            not_yet_filled = hatching("guard") if pip < after.value else unfilled()
            draw_box(painter, rect, filled if pip < now.value else not_yet_filled, radius, outline)
        end = left + count * pitch
    if now.broken:
        draw_text(painter, end + 5, middle, line.right() + RIGHT_PADDING, "BROKEN", "alert", size=12, weight=STRONG)
    else:
        draw_text(painter, end + 5, middle, line.right() + RIGHT_PADDING, _count_text(now, now, label), size=12)


def _paint_boxes(painter: QPainter, line: QRect, now: BoxesGauge, after: Gauge, label: str, room: int) -> None:
    count = max(1, now.full, after.full)
    pitch = min(line.height() + 1, room // count)
    gets_worse = (after.value > now.value) == now.counts_harm
    filled = fill_of("harm" if now.counts_harm else _colour_of(after))
    changing, (low, high) = hatching("harm" if gets_worse else "health"), sorted((now.value, after.value))
    for index in range(count):
        fill = changing if index < high else unfilled()
        rect = QRect(line.left() + index * pitch, line.top() + 1, pitch - 3, line.height() - 3)
        draw_box(painter, rect, filled if index < low else fill, radius=3)
    x = line.left() + count * pitch
    if temp_width := _temp_width(now, after):
        _paint_temp(painter, QRect(x, line.top() + 1, temp_width, line.height() - 3), now, after)
        x += temp_width + 2
    draw_text(painter, x + 4, line.center().y(), line.right() + RIGHT_PADDING, _count_text(now, after, label), size=12)


def _range_text(start: int, next_start: int | None) -> str:
    """Return a band's range, such as "3–5", "3" or "6+". An empty band has no text."""
    if next_start is None:
        return f"{start}+"
    if next_start > start + 1:
        return f"{start}–{next_start - 1}"
    return "" if next_start == start else str(start)


def _paint_bands(painter: QPainter, line: QRect, gauge: BandsGauge) -> None:
    """Paint each band with its range, or with the pending hit if it falls there. Dots below show what it costs."""
    starts, hit = (0, *gauge.starts), gauge.previewed_hit
    pitch, middle = min(line.width(), _MAX_BANDS_WIDTH) // len(starts), line.center().y()
    cost_of_hit = None if hit is None else sum(hit >= start for start in gauge.starts)
    for cost, (start, next_start) in enumerate(zip(starts, (*gauge.starts, None), strict=True)):
        band, is_hit = QRect(line.left() + cost * pitch, line.top() - 2, pitch - 2, line.height()), cost == cost_of_hit
        draw_box(painter, band, fill_of("guard") if is_hit else faded("armor", 0.08 + 0.12 * cost), radius=3)
        text, size, weight, colour = _range_text(start, next_start), 12, STRONG, "text"
        if is_hit:
            text, size, weight, colour = str(hit), 14, BOLD, "ink"
        elif text_width(text, size) > band.width() - 2:
            text = f"{start}+"
        centre = band.center().x() + 1
        x = max(band.left(), centre - text_width(text, size, weight) // 2)
        draw_text(painter, x, middle - 1, band.right() + 2, text, colour, size, weight)
        if text:
            painter.setPen(NO_PEN)
            painter.setBrush(COLOUR["harm" if is_hit else "muted"])
            first_dot = centre - _DOT_PITCH * (cost - 1) / 2
            for dot in range(cost):
                painter.drawEllipse(QPointF(first_dot + _DOT_PITCH * dot, band.bottom() + 5), _DOT_RADIUS, _DOT_RADIUS)


def _paint_bar(painter: QPainter, line: QRect, now: Gauge, after: Gauge, label: str) -> None:
    middle, top, height, full = line.center().y(), line.top(), line.height(), max(now.full, after.full)
    text, size = f"{_value_text(now, after)} / {after.full}", 13 if height == _LINE_HEIGHT else 12
    track = QRectF(line.left(), top, min(line.width(), MAX_BAR_WIDTH), height)
    if temp_width := _temp_width(now, after):
        temp, whole = max(now.temp, after.temp), int(track.width())
        room = whole - text_width(text, size, STRONG) - 14  # the bar keeps enough for its own text
        temp_width = min(whole // 2, max(temp_width, min(room, whole * temp // (full + temp))))
        track.setWidth(whole - temp_width - 1)
        _paint_temp(painter, QRect(line.left() + whole - temp_width, top, temp_width, height), now, after)
    if text_width(text, size, STRONG) + 10 > track.width():
        text = _value_text(now, after)
    solid = filled_part(track, min(after.value, now.value), full)
    left, right, is_changing = line.left(), int(track.right()), after.value != now.value
    draw_box(painter, track, unfilled(), radius=4)
    if is_changing:
        hatched = filled_part(track, max(after.value, now.value), full)
        gets_worse = (after.value > now.value) == (isinstance(now, BoxesGauge) and now.counts_harm)
        draw_box(painter, hatched, hatching("harm" if gets_worse else "health"), radius=4)
    draw_box(painter, solid, COLOUR[f"{_colour_of(after)}_bar"], radius=4)
    backing_width = text_width(text, size, STRONG) + 10
    if is_changing and solid.width() < backing_width + 4:
        # The text would be hard to read on the hatching. It moves as far off it as it can, and gets a plain backing.
        left = max(left, min(round(hatched.right()), right - backing_width - 5))
        draw_box(painter, QRect(left + 3, top + 2, backing_width, height - 4), faded("deep", 0.9), radius=3)
    text_end = draw_text(painter, left + 8, middle, right, text, size=size, weight=STRONG)
    if not is_changing or (label and height != _LINE_HEIGHT and left == line.left()):
        text_end = draw_text(painter, text_end + 6, middle, right - 3, label, size=11)
    if isinstance(now, BarGauge) and now.notch is not None and now.notch < full:
        notch_x = round(filled_part(track, now.notch, full).right())
        if notch_x > text_end + 2:
            painter.fillRect(notch_x - 1, top, 2, height, COLOUR["text"])
        else:  # a full line would cross the text, so only its ends are drawn
            painter.fillRect(notch_x - 1, top, 2, 3, COLOUR["text"])
            painter.fillRect(notch_x - 1, top + height - 3, 2, 3, COLOUR["text"])
        initials = "".join(word[0] for word in now.notch_label.split())
        x, notch_text = max(notch_x, text_end) + 6, f"{initials} {now.notch}"
        if not is_changing and x + text_width(notch_text, size=11) < right:
            draw_text(painter, x, middle, right, notch_text, size=11)
