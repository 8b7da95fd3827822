"""Gauges in a table cell. `after` is the same gauge as the hit in hand would leave it."""

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter

from gritkeeper.domain.ruleset.gauges import (
    BandsGauge,
    BarGauge,
    BoxesGauge,
    ErodingGauge,
    Gauge,
    NumberGauge,
    PipsGauge,
)
from gritkeeper.domain.values import Layer
from gritkeeper.ui.board.table.erosion_painter import paint_eroding
from gritkeeper.ui.board.table.rows import Row
from gritkeeper.ui.widgets.painting import NO_PEN, box, hatching, pen, text_width, unfilled, write
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG, faded, fill_of

_ONE_LINE, _OF_TWO = 20, 16
_WIDEST_PIP, _NARROWEST_PIP, _PIP_TEXT, _WIDEST_BAR = 18, 6, 66, 200


def paint_gauges(painter: QPainter, cell: QRect, row: Row, after: Row, layer: Layer, heading: str) -> None:
    """A gauge is named in the cell unless the column's heading names it."""
    pairs = [pair for pair in zip(row.of_layer(layer), after.of_layer(layer), strict=True) if _shows(*pair)]
    middle = cell.center().y()
    if not pairs:
        write(painter, cell.left(), middle, cell.right(), "–", "muted")
    elif isinstance(pairs[0][0], ErodingGauge):
        paint_eroding(painter, cell, row, pairs, heading)
    else:
        figures = [now for now, _ in pairs if isinstance(now, NumberGauge)]
        meters = [pair for pair in pairs if not isinstance(pair[0], NumberGauge)]
        # Two lines at most; a gauge that the hit would change is never among those cut off.
        kept = sorted(meters, key=lambda pair: pair[0] == pair[1])[: 2 - bool(figures)]
        lines = [QRect(cell.left(), middle - _ONE_LINE // 2 + 1, cell.width(), _ONE_LINE)]
        if len(kept) + bool(figures) > 1:
            lines = [QRect(cell.left(), top, cell.width(), _OF_TWO) for top in (middle - _OF_TWO, middle + 2)]
        if len(kept) < len(meters):
            lines[-1].adjust(0, 0, -22, 0)
            write(
                painter,
                lines[-1].right() + 6,
                middle + 10,
                cell.right() + 10,
                f"+{len(meters) - len(kept)}",
                "muted",
                11,
            )
        if figures:
            _figures(painter, lines.pop(0), figures, heading)
        for line, (now, then) in zip(lines, (pair for pair in meters if pair in kept), strict=True):
            _meter(painter, line, now, then, now.label * (now.label != heading))


def _shows(now: Gauge, after: Gauge) -> bool:
    if isinstance(now, PipsGauge):
        return bool(now.full or now.next_full or now.uneroded)
    return (
        bool(now.full or after.full)
        or isinstance(now, BandsGauge)
        or (isinstance(now, NumberGauge) and now.layer == "guard")
    )


def _meter(painter: QPainter, line: QRect, now: Gauge, after: Gauge, name: str) -> None:
    if isinstance(now, PipsGauge) and isinstance(after, PipsGauge):
        _pips(painter, line, now, after, name)
    elif isinstance(after, BandsGauge):
        _bands(painter, line, after)
    elif isinstance(now, BoxesGauge) and (line.width() - _PIP_TEXT - 10 * bool(name)) // now.full > _NARROWEST_PIP:
        _boxes(painter, line, now, after, name)
    else:
        _bar(painter, line, now, after, name)


def _count(now: Gauge, after: Gauge, name: str) -> str:
    value = f"{now.value}{f' → {after.value}' * (after.value != now.value)}"
    return (
        f"{name} {value}"
        if name and after.value != now.value
        else f"{name} {value}/{now.full}"
        if name
        else f"{value} of {now.full}"
    )


def _figures(painter: QPainter, line: QRect, figures: list[NumberGauge], heading: str) -> None:
    x, middle, right = line.left(), line.center().y(), line.right() + 10
    for figure in figures:
        if figure.label != heading:
            x = write(painter, x, middle + 1, right, f"{figure.label} ", "muted", 12)
        x = (
            write(
                painter,
                x,
                middle,
                right,
                figure.statblock_text,
                figure.layer,
                16 if line.height() == _ONE_LINE else 13,
                STRONG,
            )
            + 12
        )


def _pips(painter: QPainter, cell: QRect, now: PipsGauge, after: PipsGauge, name: str) -> None:
    middle, left, height = cell.center().y(), cell.left(), cell.height()
    count, room = max(now.full, now.uneroded, now.next_full), cell.width() - _PIP_TEXT
    pitch = min(_WIDEST_PIP, room // count)
    colour = "alert" if now.broken else "guard"
    if pitch < _NARROWEST_PIP:
        track = QRectF(left, middle - height / 2, room - 4, height)
        box(painter, _share(track, now.full, count), unfilled(), 3)
        box(painter, _share(track, after.value, count), hatching("guard"), 3)
        box(painter, _share(track, now.value, count), fill_of(colour), 3)
        box(painter, track, None, 3, pen("faint", dashed=True))
        end = left + room
    else:
        for at in range(count):
            fill = fill_of(colour) if at < now.value else hatching("guard") if at < after.value else unfilled()
            # Eroded pips are dashed. One that erodes at the next reset still counts, so it keeps its fill.
            gone, going = at >= now.full, at >= after.next_full
            edge = pen("faint", dashed=True) if gone else pen("text", dashed=True) if going else None
            pip = QRect(left + at * pitch, middle - height // 2, pitch - (3 if pitch > 9 else 2), height)
            box(painter, pip, None if gone else fill, 3 if pitch > 9 else 1.5, edge)
        end = left + count * pitch
    if now.broken:
        write(painter, end + 5, middle, cell.right() + 10, "BROKEN", "alert", 12, STRONG)
    else:
        write(painter, end + 5, middle, cell.right() + 10, _count(now, now, name), size=12)


def _share(track: QRectF, value: int, full: int) -> QRectF:
    # Any value above 0 shows, however large the pool.
    return QRectF(track.left(), track.top(), max(3, track.width() * value / full) if value else 0, track.height())


def _boxes(painter: QPainter, line: QRect, now: BoxesGauge, after: Gauge, name: str) -> None:
    pitch = min(line.height() + 1, (line.width() - _PIP_TEXT - 10 * bool(name)) // now.full)
    colour = "harm" if now.counts_harm else now.layer
    worse = (after.value > now.value) == now.counts_harm
    for at in range(now.full):
        sure, changing = at < min(now.value, after.value), at < max(now.value, after.value)
        fill = fill_of(colour) if sure else hatching("harm" if worse else "health") if changing else unfilled()
        box(painter, QRect(line.left() + at * pitch, line.top() + 1, pitch - 3, line.height() - 3), fill, 3)
    write(
        painter,
        line.left() + now.full * pitch + 4,
        line.center().y(),
        line.right() + 10,
        _count(now, after, name),
        size=12,
    )


def _bands(painter: QPainter, line: QRect, bands: BandsGauge) -> None:
    """Each band has its range, and a dot for each point that it costs."""
    starts = (0, *bands.starts)
    pitch, middle = min(line.width(), 240) // len(starts), line.center().y()
    struck = None if bands.previewed_hit is None else sum(bands.previewed_hit >= start for start in bands.starts)
    for cost, (start, end) in enumerate(zip(starts, (*bands.starts, None), strict=True)):
        band = QRect(line.left() + cost * pitch, line.top() - 2, pitch - 2, line.height())
        box(painter, band, fill_of("guard") if cost == struck else faded("armor", 0.08 + 0.12 * cost), 3)
        text = f"{start}+" if end is None else "" if end == start else str(start) + f"–{end - 1}" * (end - 1 > start)
        if text_width(text, 12) > band.width() - 2:
            text = f"{start}+"
        size, weight, ink = (14, BOLD, "ink") if cost == struck else (12, STRONG, "text")
        text = str(bands.previewed_hit) if cost == struck else text
        x = max(band.left(), band.center().x() + 1 - text_width(text, size, weight) // 2)
        write(painter, x, middle - 1, band.right() + 2, text, ink, size, weight)
        painter.setPen(NO_PEN)
        painter.setBrush(COLOUR["harm" if cost == struck else "muted"])
        for dot in range(cost if text else 0):
            painter.drawEllipse(
                QPointF(band.center().x() + 1 + 7 * dot - 3.5 * (cost - 1), band.bottom() + 5), 2.2, 2.2
            )


def _bar(painter: QPainter, line: QRect, now: Gauge, after: Gauge, name: str) -> None:
    middle, full, size = line.center().y(), max(now.full, after.full), 13 if line.height() == _ONE_LINE else 12
    track = QRectF(line.left(), line.top(), min(line.width(), _WIDEST_BAR), line.height())
    sure = _share(track, min(after.value, now.value), full)
    box(painter, track, unfilled(), 4)
    if after.value != now.value:
        changing = hatching("harm" if after.value < now.value else "health")
        box(painter, _share(track, max(after.value, now.value), full), changing, 4)
    box(painter, sure, COLOUR[f"{now.layer}_bar"], 4)
    text = f"{now.value}{f' → {after.value}' * (after.value != now.value)} / {after.full}"
    start, right = line.left(), int(track.right())
    if after.value != now.value and sure.width() < (width := text_width(text, size, STRONG) + 10) + 4:
        # The figures would lie on the hatching. They move as far off it as they can, and are kept legible.
        start = max(start, min(round(_share(track, max(after.value, now.value), full).right()), right - width - 5))
        box(painter, QRect(start + 3, line.top() + 2, width, line.height() - 4), faded("deep", 0.9), 3)
    end = write(painter, start + 8, middle, right, text, size=size, weight=STRONG)
    if after.value == now.value:
        end = write(painter, end + 6, middle, right - 3, name, size=11)
    if isinstance(now, BarGauge) and now.notch is not None and now.notch < full:
        x = round(_share(track, now.notch, full).right())
        for top, height in ((0, line.height()),) if x > end + 2 else ((0, 3), (line.height() - 3, 3)):
            painter.fillRect(x - 1, line.top() + top, 2, height, COLOUR["text"])
        initials = "".join(word[0] for word in now.notch_label.split())
        left, mark = max(x, end) + 6, f"{initials} {now.notch}"
        if after.value == now.value and left + text_width(mark, 11) < right:
            write(painter, left, middle, right, mark, size=11)
