"""Paints a combatant's card on the player display: its name, one large meter, its other numbers, and its badges."""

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
from gritkeeper.ui.widgets.condition_chip import CHIP_COLOURS
from gritkeeper.ui.widgets.painting import draw_box, draw_text, pen, text_width, unfilled
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG, fill_of

MIN_CARD_SIZE = QSize(456, 176)  # twenty of these fill a 1080p screen
_MIN_FONT, _PADDING, _METER_HEIGHT = 24, 16, 34
_MIN_PIP_PITCH, _MAX_PIP_PITCH = 14, 52
_WIDE_CARD = 640  # a card of this width has room for a full-height portrait


def draw_fitted_text(
    painter: QPainter, x: int, middle: int, right: int, text: str, colour: str, size: int, weight: QFont.Weight
) -> int:
    """Write the text, shrunk by up to a third but not below `_MIN_FONT`, and then cut. Return the x where it ends."""
    fitting_size = size * (right - x - 2) // max(1, text_width(text, size, weight))
    size = max(_MIN_FONT, size * 2 // 3, min(size, fitting_size))
    return draw_text(painter, x, middle, right, text, colour, size, weight)


def paint_card(painter: QPainter, size: QSize, combatant: VisibleCombatant, portrait: QImage | None) -> None:
    fill, border = "ground" if combatant.down else "panel", pen("edge", 1.5)
    tag = "" if combatant.side.is_enemy else combatant.side.upper()
    if combatant.acting:
        fill, border, tag = "target", pen("guard_fill", 5), "NOW"
    elif combatant.is_next:
        border, tag = pen("muted", 2.5, dashed=True), "NEXT"
    draw_box(painter, QRect(0, 0, size.width(), size.height()), COLOUR[fill], 14, border)
    top, right = (size.height() - MIN_CARD_SIZE.height()) // 2, size.width() - _PADDING
    left = name_left = _PADDING
    if portrait and not portrait.isNull():
        is_wide = size.width() >= _WIDE_CARD
        frame = QRect(left, top + 14, 148, 148) if is_wide else QRect(left, top + 8, 46, 46)
        _paint_portrait(painter, frame, portrait)
        name_left = frame.right() + (18 if is_wide else 10)
        left = name_left if is_wide else left
    tag_left = right - text_width(tag, _MIN_FONT, BOLD)
    draw_text(painter, tag_left, top + 31, right, tag, "guard" if combatant.acting else "muted", _MIN_FONT, BOLD)
    colour = "muted" if combatant.down else "text"
    name_right = draw_fitted_text(painter, name_left, top + 30, tag_left - 8, combatant.name, colour, 36, BOLD)
    if combatant.down:  # strike the name through
        painter.fillRect(name_left, top + 30, name_right - name_left, 3, COLOUR[colour])
    _paint_gauges(painter, left, top + 57, right, combatant)
    _paint_badges(painter, left, top + 151, right, combatant)


def _paint_portrait(painter: QPainter, frame: QRect, image: QImage) -> None:
    """Paint a square from the picture. A tall picture is cropped to its top, where the face is."""
    side, outline = min(image.width(), image.height()), QPainterPath()
    outline.addRoundedRect(frame, 10, 10)
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.drawImage(frame, image, QRect((image.width() - side) // 2, 0, side, side))
    painter.restore()


def _paint_gauges(painter: QPainter, left: int, top: int, right: int, combatant: VisibleCombatant) -> None:
    """Paint one gauge as a large meter, and the others as a line of text under it."""
    gauges = [gauge for gauge in combatant.gauges if gauge.full or isinstance(gauge, BandsGauge)]
    if combatant.down and combatant.side.is_enemy:
        gauges = []
    meter, rect = _main_gauge(gauges), QRect(left, top, right - left, _METER_HEIGHT)
    health_colour = "harm" if combatant.is_badly_hurt else "health"
    state_colour = "muted" if combatant.down else health_colour
    texts: list[tuple[str, str]] = [(_gauge_text(gauge), gauge.layer) for gauge in gauges if gauge is not meter]
    if combatant.reminder:  # it takes the place of the meter
        draw_box(painter, rect, COLOUR["alert_fill"], 7)
        prefix = "BROKEN · " if isinstance(meter, PipsGauge) and meter.broken else ""
        draw_fitted_text(painter, left + 10, top + 17, right - 6, prefix + combatant.reminder, "ink", 28, BOLD)
        if isinstance(meter, PipsGauge) and meter.erosion_text:
            texts.insert(0, (f"{meter.label} {meter.erosion_text}", meter.layer))
    elif meter:
        _paint_meter(painter, rect, meter)
    else:
        draw_fitted_text(painter, left, top + 17, right, combatant.state, state_colour, 34, STRONG)
    if meter and combatant.state:
        texts.append((combatant.state, state_colour))
    _write_row(painter, left, top + 57, right, texts)


def _main_gauge(gauges: list[Gauge]) -> Gauge | None:
    """Return the gauge that the players watch most: pips, or else health, or else any bar or boxes."""
    meters = [gauge for gauge in gauges if isinstance(gauge, PipsGauge | BarGauge | BoxesGauge)]
    return min(meters, key=lambda gauge: (not isinstance(gauge, PipsGauge), gauge.layer != "health"), default=None)


def _gauge_text(gauge: Gauge) -> str:
    if isinstance(gauge, NumberGauge | BandsGauge):
        return str(gauge)
    text = f"{gauge.label} {gauge.value}"
    return text if isinstance(gauge, ErodingGauge) else f"{text}/{gauge.full}"


def _write_row(painter: QPainter, x: int, middle: int, right: int, texts: list[tuple[str, str]]) -> None:
    """Write (text, colour) pairs in a row. If need be, "+2" replaces some, but not the last, which may be health."""

    def fits(row: list[tuple[str, str]], size: int, gap: int) -> bool:
        return sum(text_width(text, size, STRONG) + gap for text, _ in row) - gap <= right - x

    size, gap = next(((size, 22) for size in (32, 28) if fits(texts, size, 22)), (_MIN_FONT, 13))
    shown = texts
    for dropped in range(1, len(texts)):
        if not fits(shown, size, gap):
            shown = [*texts[: -1 - dropped], (f"+{dropped}", "muted"), texts[-1]]
    for text, colour in shown:
        x = draw_text(painter, x, middle, right, text, colour, size, STRONG) + gap


def _paint_meter(painter: QPainter, rect: QRect, gauge: Gauge) -> None:
    is_broken, middle = isinstance(gauge, PipsGauge) and gauge.broken, rect.center().y() + 1
    colour: str = "harm" if isinstance(gauge, BoxesGauge) and gauge.counts_harm else gauge.layer
    colour, count = ("alert", "BROKEN") if is_broken else (colour, f"{gauge.value} of {gauge.full}")
    label_right = rect.left() + rect.width() // 3
    x = draw_text(painter, rect.left(), middle + 2, label_right, gauge.label, colour, _MIN_FONT, STRONG) + 10
    max_width = rect.right() - x - text_width(count, 34, BOLD) - 13
    pip_count = max(gauge.full, gauge.uneroded) if isinstance(gauge, PipsGauge) else gauge.full
    if isinstance(gauge, BarGauge) or max_width // pip_count < _MIN_PIP_PITCH:
        width = max(0, min(max_width, 560))
        draw_box(painter, QRectF(x, rect.top(), width, _METER_HEIGHT), unfilled(), 7)
        filled = max(6, width * gauge.value / gauge.full) if gauge.value else 0
        draw_box(painter, QRectF(x, rect.top(), filled, _METER_HEIGHT), fill_of(colour), 7)
    else:
        pitch = min(_MAX_PIP_PITCH, max_width // pip_count)
        width = pitch * pip_count - 5
        for index in range(pip_count):
            pip = QRect(x + index * pitch, rect.top(), pitch - 5, _METER_HEIGHT)
            fill, border = (fill_of(colour), None) if index < gauge.value else (unfilled(), pen("faint", 1.5))
            if index >= gauge.full:  # it has eroded
                draw_box(painter, pip, None, 6, pen("faint", 2, dashed=True))
            else:
                erodes_next = isinstance(gauge, PipsGauge) and index >= gauge.next_full
                draw_box(painter, pip, fill, 6, pen("text", 2, dashed=True) if erodes_next else border)
    draw_text(painter, x + width + 12, middle, rect.right() + 8, count, "alert" if is_broken else "text", 34, BOLD)


def _paint_badges(painter: QPainter, x: int, middle: int, right: int, combatant: VisibleCombatant) -> None:
    badges = list(combatant.badges)
    if sum(text_width(badge.text, _MIN_FONT, STRONG) + 28 for badge in badges) > right - x:
        badges = [badge._replace(time_left="") for badge in badges]
    for index, badge in enumerate(badges):
        width = text_width(badge.text, _MIN_FONT, STRONG) + 22
        limit = right if index == len(badges) - 1 else right - 44  # leave room for a count such as "+2"
        if index > 0 and x + min(width, 110) > limit:
            draw_text(painter, x, middle, right + 8, f"+{len(badges) - index}", "muted", _MIN_FONT, STRONG)
            return
        condition_look = "tick" if badge.deals_damage else "reminder"
        fill, text_colour = CHIP_COLOURS["warning" if badge.is_warning else condition_look]
        width = min(width, limit - x)
        draw_box(painter, QRect(x, middle - 16, width, 32), COLOUR[fill], 6 if badge.is_warning else 16)
        draw_text(painter, x + 11, middle, x + width - 9, badge.text, text_colour, _MIN_FONT, STRONG)
        x += width + 6
