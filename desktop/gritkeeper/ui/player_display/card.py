"""Lays out and paints a combatant's card: its name, one large meter, its other numbers, and its badges.

A card grows as tall as its text needs.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from gritkeeper.domain.effects.modifiers import signed
from gritkeeper.domain.ruleset.gauges import (
    BandsGauge,
    BarGauge,
    BoxesGauge,
    ErodingGauge,
    Gauge,
    NumberGauge,
    PipsGauge,
)
from gritkeeper.domain.views.player_badges import Badge
from gritkeeper.domain.views.player_view import VisibleCombatant
from gritkeeper.ui.player_display.meter import TEMP_COLOUR, meter_width, paint_meter
from gritkeeper.ui.player_display.sides import EMBLEM_SIZE, SIDE_COLOURS, card_outline, paint_emblem
from gritkeeper.ui.player_display.text import MIN_FONT, TextBlock, fit_text, flow
from gritkeeper.ui.widgets.condition_chip import CHIP_COLOURS
from gritkeeper.ui.widgets.painting import draw_box, pen, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG, faded

MIN_CARD_SIZE = QSize(456, 176)  # twenty of these fill a 1080p screen
_PADDING, _METER_HEIGHT, _MIN_METER_WIDTH, _BADGE_PADDING, _WORD_GAP = 16, 34, 60, 11, 8
_TINT = 0.09  # how much of its side's colour a card's background has
_WIDE_CARD = 640  # a card of this width has room for a full-height portrait
_LARGE_PORTRAIT, _SMALL_PORTRAIT = QRect(_PADDING, 14, 148, 148), QRect(_PADDING, 8, 46, 46)


class _Item(NamedTuple):
    """One thing in the rows under the meter, such as "DR 3", with any "+2" after it in a colour of its own."""

    text: str
    colour: str
    extra: str = ""
    extra_colour: str = "text"

    def width(self, size: int) -> int:
        extra_width = _WORD_GAP + text_width(self.extra, size, STRONG) if self.extra else 0
        return text_width(self.text, size, STRONG) + extra_width


class Card:
    """A card, laid out at one width. Each `_add` method puts its part under the last, and moves `height` down."""

    def __init__(self, combatant: VisibleCombatant, width: int, has_portrait: bool) -> None:
        self.combatant, self.height = combatant, 6
        self._parts: list[Callable[[QPainter], object]] = []
        self._left, self._right = _PADDING, width - _PADDING
        self._is_out = combatant.down or combatant.has_withdrawn
        self._portrait_frame: QRect | None = None
        if has_portrait:
            self._portrait_frame = _LARGE_PORTRAIT if width >= _WIDE_CARD and not combatant.leader else _SMALL_PORTRAIT
        if self._portrait_frame is _LARGE_PORTRAIT:
            self._left = _LARGE_PORTRAIT.right() + 18
        self._add_name()
        self._add_gauges()
        self._add_badges()
        self.height = self.height + 6 if combatant.leader else max(MIN_CARD_SIZE.height(), self.height + 3)

    def paint(self, painter: QPainter, size: QSize, portrait: QImage | None) -> None:
        side = self.combatant.side
        border = pen("edge", 1.5) if self._is_out else pen(SIDE_COLOURS[side], 2)
        if self.combatant.acting:
            border = pen("guard_fill", 6)
        elif self.combatant.is_next:
            border = pen("text", 3, dashed=True)
        inset = border.widthF() / 2
        outline = card_outline(QRectF(inset, inset, size.width() - 2 * inset, size.height() - 2 * inset), side)
        painter.fillPath(outline, COLOUR["ground"])
        painter.fillPath(outline, faded(SIDE_COLOURS[side], 0 if self._is_out else _TINT))
        painter.strokePath(outline, border)
        if portrait and self._portrait_frame:
            _paint_portrait(painter, self._portrait_frame, portrait)
        for paint_part in self._parts:
            paint_part(painter)

    @property
    def _room(self) -> int:
        return self._right - self._left

    def _next_row(self, height: int, gap: int = 0) -> int:
        """Make room for a row, and return the y of its middle."""
        middle = self.height + height // 2
        self.height += height + gap
        return middle

    def _text(self, block: TextBlock, x: int, middle: int, colour: str) -> None:
        self._parts.append(lambda painter: block.draw(painter, x, middle, colour))

    def _box(self, rect: QRect, fill: str, radius: int) -> None:
        self._parts.append(lambda painter: draw_box(painter, rect, COLOUR[fill], radius))

    def _add_name(self) -> None:
        combatant, colour = self.combatant, "muted" if self._is_out else "text"
        left = _SMALL_PORTRAIT.right() + 10 if self._portrait_frame is _SMALL_PORTRAIT else self._left
        tag = fit_text(_tag_of(combatant), self._room, MIN_FONT, BOLD)
        # The room for a tag is always kept, so that the name does not wrap anew as the turn passes.
        tag_width = text_width("ENEMY", MIN_FONT, BOLD) + _WORD_GAP + EMBLEM_SIZE
        name = fit_text(combatant.name, self._right - left - tag_width - 8, 30 if combatant.leader else 36, BOLD)
        side_colour = "muted" if self._is_out else SIDE_COLOURS[combatant.side]
        tag_colour = "guard" if combatant.acting else "text" if combatant.is_next else side_colour
        corner = QPointF(self._right - EMBLEM_SIZE, self.height + 8)
        self._parts.append(lambda painter: paint_emblem(painter, corner, combatant.side, side_colour))
        self._text(tag, self._right - EMBLEM_SIZE - _WORD_GAP - tag.width, self.height + 25, tag_colour)
        middle = self._next_row(max(48, name.height + 4), gap=3)
        self._text(name, left, middle, colour)
        if combatant.down:
            for _, width, y in name.placed_lines(middle):  # strike the name through
                self._box(QRect(left, y, width, 3), colour, 0)

    def _add_gauges(self) -> None:
        """Add one gauge as a large meter, and the others as text under it."""
        combatant = self.combatant
        gauges = [gauge for gauge in combatant.gauges if gauge.full or gauge.modifier or isinstance(gauge, BandsGauge)]
        if self._is_out and combatant.side.is_enemy:
            gauges = []
        meter = _main_gauge(gauges)
        state_colour = "muted" if self._is_out else "harm" if combatant.is_badly_hurt else "health"
        items = [_gauge_item(gauge) for gauge in gauges if gauge is not meter]
        if combatant.reminder:  # it takes the place of the meter
            is_broken = isinstance(meter, PipsGauge) and meter.broken
            self._add_reminder(f"BROKEN · {combatant.reminder}" if is_broken else combatant.reminder)
            if isinstance(meter, PipsGauge) and meter.erosion_text:
                items.insert(0, _Item(f"{meter.label} {meter.erosion_text}", meter.layer))
        elif meter:
            self._add_meter(meter)
        elif combatant.side.is_hazard:
            self._add_large_text("Hazard", "chip_text")
        elif combatant.state:
            self._add_large_text(combatant.state, state_colour)
        if combatant.state and (meter or combatant.reminder):
            items.append(_Item(combatant.state, state_colour))
        self._add_items([*items, *(_Item(note, "muted") for note in combatant.notes)])

    def _add_large_text(self, text: str, colour: str) -> None:
        block = fit_text(text, self._room, 34)
        self._text(block, self._left, self._next_row(max(_METER_HEIGHT, block.height - 7), gap=5), colour)

    def _add_reminder(self, text: str) -> None:
        block = fit_text(text, self._room - 16, 28, BOLD)
        height = max(_METER_HEIGHT, block.height)
        self._box(QRect(self._left, self.height, self._room, height), "alert_fill", 7)
        self._text(block, self._left + 10, self._next_row(height, gap=5), "ink")

    def _add_meter(self, gauge: Gauge) -> None:
        is_broken = isinstance(gauge, PipsGauge) and gauge.broken
        colour: str = "harm" if isinstance(gauge, BoxesGauge) and gauge.counts_harm else gauge.layer
        colour, count_text = ("alert", "BROKEN") if is_broken else (colour, f"{gauge.value} of {gauge.full}")
        label, count = fit_text(gauge.label, self._room, MIN_FONT), fit_text(count_text, self._room // 2, 34, BOLD)
        temp = fit_text(f"+{gauge.temp}" if gauge.temp else "", self._room // 4, 34, BOLD)
        room = self._room - count.width - 12 - (temp.width + _WORD_GAP if gauge.temp else 0)
        is_beside = label.width <= min(self._room // 3, room - 10 - _MIN_METER_WIDTH)
        if not is_beside:
            self._text(label, self._left, self._next_row(label.height), colour)
        x = self._left + (label.width + 10 if is_beside else 0)
        height = max(_METER_HEIGHT, count.height - 7, temp.height - 7)
        middle = self._next_row(height, gap=5)
        if is_beside:
            self._text(label, self._left, middle + 2, colour)
        rect = QRect(x, middle - _METER_HEIGHT // 2, meter_width(gauge, room - (x - self._left)), _METER_HEIGHT)
        self._parts.append(lambda painter: paint_meter(painter, rect, gauge, colour))
        self._text(count, rect.right() + 12, middle, "alert" if is_broken else "text")
        self._text(temp, rect.right() + 12 + count.width + _WORD_GAP, middle, TEMP_COLOUR)

    def _add_items(self, items: list[_Item]) -> None:
        """Add the items in the largest font in which they fit one row, or else in as many rows as they need."""
        on_one_row = (size for size in (32, 28) if sum(item.width(size) + 22 for item in items) - 22 <= self._room)
        size = next(on_one_row, MIN_FONT)
        for row in flow((item.width(size) for item in items), self._room, 14 if size == MIN_FONT else 22):
            extras = {index: fit_text(items[index].extra, self._room // 2, size) for index, _ in row}
            rooms = {index: self._room - (extra.width and extra.width + _WORD_GAP) for index, extra in extras.items()}
            blocks = {index: fit_text(items[index].text, room, size) for index, room in rooms.items()}
            middle = self._next_row(max(block.height for block in blocks.values()), gap=2)
            for index, x in row:
                self._text(blocks[index], self._left + x, middle, items[index].colour)
                extra_x = self._left + x + blocks[index].width + _WORD_GAP
                self._text(extras[index], extra_x, middle, items[index].extra_colour)

    def _add_badges(self) -> None:
        badges = self.combatant.badges
        blocks = [fit_text(badge.text, self._room - 2 * _BADGE_PADDING, MIN_FONT) for badge in badges]
        for row in flow((block.width + 2 * _BADGE_PADDING for block in blocks), self._room, 6):
            middle = self._next_row(max(blocks[index].height for index, _ in row) + 3, gap=5)
            for index, x in row:
                badge, block = badges[index], blocks[index]
                fill, text_colour = CHIP_COLOURS[_look_of(badge)]
                height, width = block.height + 3, block.width + 2 * _BADGE_PADDING
                self._box(
                    QRect(self._left + x, middle - height // 2, width, height), fill, 6 if badge.is_warning else 16
                )
                self._text(block, self._left + x + _BADGE_PADDING, middle, text_colour)


lay_out_card = lru_cache(256)(Card)


def _tag_of(combatant: VisibleCombatant) -> str:
    if combatant.acting:
        return "NOW"
    if combatant.is_next:
        return "NEXT"
    return "" if combatant.leader or combatant.side.is_hazard else combatant.side.upper()


def _look_of(badge: Badge) -> str:
    if badge.is_warning:
        return "warning"
    if badge.deals_damage or badge.helps is False:
        return "tick"
    return "boon" if badge.helps else "reminder"


def _paint_portrait(painter: QPainter, frame: QRect, image: QImage) -> None:
    """Paint a square from the picture. A tall picture is cropped to its top, where the face is."""
    side, outline = min(image.width(), image.height()), QPainterPath()
    outline.addRoundedRect(frame, 10, 10)
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.drawImage(frame, image, QRect((image.width() - side) // 2, 0, side, side))
    painter.restore()


def _main_gauge(gauges: list[Gauge]) -> Gauge | None:
    """Return the gauge that the players watch most: pips, or else health. A bar of armor would pass for health."""
    pips = (gauge for gauge in gauges if isinstance(gauge, PipsGauge))
    health = (gauge for gauge in gauges if gauge.layer == "health" and isinstance(gauge, BarGauge | BoxesGauge))
    return next((gauge for gauge in chain(pips, health) if gauge.full), None)


def _gauge_item(gauge: Gauge) -> _Item:
    counts_down = isinstance(gauge, BarGauge) or (isinstance(gauge, BoxesGauge) and not gauge.counts_harm)
    if counts_down and gauge.layer != "health" and gauge.effective <= 0:
        return _Item(f"{gauge.label} spent", "muted")
    if isinstance(gauge, NumberGauge | BandsGauge):
        text = f"{gauge.label} {gauge.statblock_text}"
    else:
        text = f"{gauge.label} {gauge.value}" + ("" if isinstance(gauge, ErodingGauge) else f"/{gauge.full}")
    if gauge.modifier:
        return _Item(text, gauge.layer, signed(gauge.modifier), "health" if gauge.modifier > 0 else "harm")
    return _Item(text, gauge.layer, f"+{gauge.temp}" if gauge.temp else "", TEMP_COLOUR)
