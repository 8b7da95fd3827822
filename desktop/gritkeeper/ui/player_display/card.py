"""One combatant on the player display: its name, one large meter, its other figures, and its conditions."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QPainterPath

from gritkeeper.domain.ruleset.gauges import (
    BandsGauge,
    BarGauge,
    BoxesGauge,
    ErodingGauge,
    Gauge,
    NumberGauge,
    PipsGauge,
)
from gritkeeper.domain.views.player_view import VisibleCombatant
from gritkeeper.ui.widgets.painting import LOOKS, box, pen, text_width, unfilled, write
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG, fill_of

CARD = QSize(456, 176)  # the least, at which twenty fill a 1080p screen
SMALLEST_TEXT = 24
_PAD, _METER, _WIDEST_PIP, _NARROWEST_PIP, _ROOMY = 16, 34, 52, 14, 640


def write_fitted(
    painter: QPainter, x: int, middle: int, right: int, text: str, colour: str, size: int, weight: QFont.Weight
) -> int:
    """Smaller by up to a third, before it is cut short."""
    fitting = size * (right - x - 2) // max(1, text_width(text, size, weight))
    return write(painter, x, middle, right, text, colour, max(SMALLEST_TEXT, size * 2 // 3, min(size, fitting)), weight)


def _is_anything(gauge: Gauge) -> bool:
    return bool(gauge.full) or isinstance(gauge, BandsGauge)


def _meter_of(gauges: list[Gauge]) -> Gauge | None:
    """The one that the table watches: pips, else health, else whatever wears down."""
    meters = [gauge for gauge in gauges if isinstance(gauge, PipsGauge | BarGauge | BoxesGauge)]
    return min(meters, key=lambda gauge: (not isinstance(gauge, PipsGauge), gauge.layer != "health"), default=None)


def paint_card(painter: QPainter, size: QSize, seen: VisibleCombatant, portrait: QImage | None) -> None:
    card = QRect(0, 0, size.width(), size.height())
    edge = pen("guard_fill", 5) if seen.acting else pen("muted", 2.5, dashed=True) if seen.is_next else pen("edge", 1.5)
    box(painter, card, COLOUR["target" if seen.acting else "ground" if seen.down else "panel"], 14, edge)
    top, left, right = (size.height() - CARD.height()) // 2, _PAD, size.width() - _PAD
    name_left = left
    if portrait and not portrait.isNull():
        is_roomy = size.width() >= _ROOMY
        frame = QRect(left, top + 14, 148, 148) if is_roomy else QRect(left, top + 8, 46, 46)
        _portrait(painter, frame, portrait)
        name_left = frame.right() + (18 if is_roomy else 10)
        left = name_left if is_roomy else left
    tag = "NOW" if seen.acting else "NEXT" if seen.is_next else "" if seen.side.is_enemy else seen.side.upper()
    tag_left = right - text_width(tag, SMALLEST_TEXT, BOLD)
    write(painter, tag_left, top + 31, right, tag, "guard" if seen.acting else "muted", SMALLEST_TEXT, BOLD)
    ink = "muted" if seen.down else "text"
    end = write_fitted(painter, name_left, top + 30, tag_left - 8, seen.name, ink, 36, BOLD)
    if seen.down:
        painter.fillRect(name_left, top + 30, end - name_left, 3, COLOUR[ink])
    gauges = [gauge for gauge in seen.gauges if _is_anything(gauge) and not (seen.down and seen.side.is_enemy)]
    meter, line = _meter_of(gauges), QRect(left, top + 57, right - left, _METER)
    state = "muted" if seen.down else "harm" if seen.is_badly_hurt else "health"
    if seen.reminder:
        box(painter, line, COLOUR["alert_fill"], 7)
        broken = "BROKEN · " * (isinstance(meter, PipsGauge) and meter.broken)
        write_fitted(painter, left + 10, top + 74, right - 6, broken + seen.reminder, "ink", 28, BOLD)
    elif meter:
        _meter(painter, line, meter)
    else:
        write_fitted(painter, left, top + 74, right, seen.state, state, 34, STRONG)
    figures: list[tuple[str, str]] = [(_figure(gauge), gauge.layer) for gauge in gauges if gauge is not meter]
    if seen.reminder and isinstance(meter, PipsGauge) and meter.erosion_text:  # the reminder lies over its pips
        figures.insert(0, (f"{meter.label} {meter.erosion_text}", meter.layer))
    figures += [(seen.state, state)] * bool(meter and seen.state)
    _figures(painter, left, top + 114, right, figures)
    _badges(painter, left, top + 151, right, seen)


def _portrait(painter: QPainter, frame: QRect, image: QImage) -> None:
    """A tall picture is cropped to its top, where the face is."""
    side, outline = min(image.width(), image.height()), QPainterPath()
    outline.addRoundedRect(frame, 10, 10)
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.drawImage(frame, image, QRect((image.width() - side) // 2, 0, side, side))
    painter.restore()


def _figure(gauge: Gauge) -> str:
    if isinstance(gauge, NumberGauge | BandsGauge):
        return str(gauge)
    return f"{gauge.label} {gauge.value}" + f"/{gauge.full}" * (not isinstance(gauge, ErodingGauge))


def _figures(painter: QPainter, x: int, middle: int, right: int, figures: list[tuple[str, str]]) -> None:
    size = next(
        (s for s in (32, 28) if sum(text_width(text, s, STRONG) + 22 for text, _ in figures) - 22 <= right - x),
        SMALLEST_TEXT,
    )
    gap, shown = 22 if size > SMALLEST_TEXT else 13, figures
    # Health is last, and is the one that must not be left out.
    for kept in range(len(figures) - 2, -1, -1):
        if sum(text_width(text, size, STRONG) + gap for text, _ in shown) - gap <= right - x:
            break
        shown = [*figures[:kept], (f"+{len(figures) - 1 - kept}", "muted"), figures[-1]]
    for text, colour in shown:
        x = write(painter, x, middle, right, text, colour, size, STRONG) + gap


def _meter(painter: QPainter, line: QRect, gauge: Gauge) -> None:
    broken, middle = isinstance(gauge, PipsGauge) and gauge.broken, line.center().y() + 1
    colour = "alert" if broken else "harm" if isinstance(gauge, BoxesGauge) and gauge.counts_harm else gauge.layer
    count = "BROKEN" if broken else f"{gauge.value} of {gauge.full}"
    x = (
        write(
            painter,
            line.left(),
            middle + 2,
            line.left() + line.width() // 3,
            gauge.label,
            colour,
            SMALLEST_TEXT,
            STRONG,
        )
        + 10
    )
    room = line.right() - x - text_width(count, 34, BOLD) - 13
    pips = max(gauge.full, gauge.uneroded) if isinstance(gauge, PipsGauge) else gauge.full
    if isinstance(gauge, BarGauge) or room // pips < _NARROWEST_PIP:
        width = max(0, min(room, 560))
        box(painter, QRectF(x, line.top(), width, _METER), unfilled(), 7)
        filled = max(6, width * gauge.value / gauge.full) if gauge.value else 0
        box(painter, QRectF(x, line.top(), filled, _METER), fill_of(colour), 7)
    else:
        pitch = min(_WIDEST_PIP, room // pips)
        width = pitch * pips - 5
        for at in range(pips):
            pip = QRect(x + at * pitch, line.top(), pitch - 5, _METER)
            gone, going = at >= gauge.full, isinstance(gauge, PipsGauge) and at >= gauge.next_full
            fill = None if gone else fill_of(colour) if at < gauge.value else unfilled()
            edge = pen("faint" if gone else "text", 2, dashed=True) if gone or going else pen("faint", 1.5)
            box(painter, pip, fill, 6, edge if gone or going or at >= gauge.value else None)
    write(painter, x + width + 12, middle, line.right() + 8, count, "alert" if broken else "text", 34, BOLD)


def _badges(painter: QPainter, x: int, middle: int, right: int, seen: VisibleCombatant) -> None:
    badges = list(seen.badges)
    if sum(text_width(badge.text, SMALLEST_TEXT, STRONG) + 28 for badge in badges) > right - x:
        badges = [badge._replace(time_left="") for badge in badges]
    for at, badge in enumerate(badges):
        text, ticks, warns = badge.text, badge.deals_damage, badge.is_warning
        width, limit = text_width(text, SMALLEST_TEXT, STRONG) + 22, right - 44 * (at + 1 < len(badges))
        if at and x + min(width, 110) > limit:
            write(painter, x, middle, right + 8, f"+{len(badges) - at}", "muted", SMALLEST_TEXT, STRONG)
            return
        fill, ink = LOOKS["warning" if warns else "tick" if ticks else "reminder"]
        width = min(width, limit - x)
        box(painter, QRect(x, middle - 16, width, 32), COLOUR[fill], 6 if warns else 16)
        write(painter, x + 11, middle, x + width - 9, text, ink, SMALLEST_TEXT, STRONG)
        x += width + 6
