"""Helpers that paint text and boxes. None of them reads markup, so a user's text is shown as typed.

Text starts at `x`, is centred on the y `middle`, and is elided at the x `right`. A colour is a name from colours.py.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPen, QPixmap, QPolygonF, QStaticText

from gritkeeper.domain.damage.receipt import Span
from gritkeeper.ui.widgets.theme import COLOUR, REGULAR, STRONG, faded, fill_of, font, metrics, per_theme

# Looking a Qt enum up costs as much as drawing with it.
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
ANTIALIASING = QPainter.RenderHint.Antialiasing
_ELIDE, _PLAIN = Qt.TextElideMode.ElideRight, Qt.TextFormat.PlainText

ViewItemOption = Any  # a QStyleOptionViewItem, whose fields the stubs of PySide6 6.9 leave out

_TONE_STYLES = {"plain": ("text", REGULAR), "strong": ("text", STRONG), "muted": ("muted", REGULAR)}
_ITALIC_STYLES = {"italic": ("muted", REGULAR), "strong_italic": ("text", STRONG)}
_TONE_STYLES |= _ITALIC_STYLES
_HALF_CAP_HEIGHT = 0.36  # as a part of the font's size


def _colour_and_weight(span: Span) -> tuple[str, QFont.Weight]:
    return _TONE_STYLES.get(span.tone) or (span.tone, STRONG)  # any other tone is a colour's name


@lru_cache(4096)
def text_width(text: str, size: int = 14, weight: QFont.Weight = REGULAR) -> int:
    return metrics(size, weight).horizontalAdvance(text)


@lru_cache(2048)
def _static_text(
    text: str, size: int, weight: QFont.Weight, italic: bool, max_width: int | None
) -> tuple[QStaticText, QFont, int]:
    """Return the laid-out text, its font, and the distance from its top to its middle. Layout is slow, so cache it."""
    font_metrics = metrics(size, weight)
    static_text = QStaticText(text if max_width is None else font_metrics.elidedText(text, _ELIDE, max_width))
    static_text.setTextFormat(_PLAIN)
    text_font = QFont(font(size, weight))
    text_font.setItalic(italic)
    return static_text, text_font, font_metrics.ascent() - round(size * _HALF_CAP_HEIGHT)


def draw_text(
    painter: QPainter,
    x: int,
    middle: int,
    right: int,
    text: str,
    colour: str = "text",
    size: int = 14,
    weight: QFont.Weight = REGULAR,
    italic: bool = False,
) -> int:
    """Draw one line of text, and return the x at which it ends."""
    end = x + text_width(text, size, weight)
    if text and x < right:
        static_text, text_font, top_to_middle = _static_text(
            text, size, weight, italic, right - x if end > right else None
        )
        painter.setFont(text_font)
        painter.setPen(COLOUR[colour])
        painter.drawStaticText(x, middle - top_to_middle, static_text)
    return min(end, right)


def draw_phrase(
    painter: QPainter, x: int, middle: int, right: int, phrase: Iterable[Span], size: int, plain_colour: str = "text"
) -> int:
    for span in phrase:
        colour, weight = _colour_and_weight(span)
        colour = plain_colour if span.tone == "plain" else colour
        x = draw_text(painter, x, middle, right, span.text, colour, size, weight, span.tone in _ITALIC_STYLES)
    return x


def phrase_width(phrase: Iterable[Span], size: int) -> int:
    return sum(text_width(span.text, size, _colour_and_weight(span)[1]) for span in phrase)


def draw_box(
    painter: QPainter, rect: QRect | QRectF, fill: QColor | QBrush | None, radius: float, outline: QPen | None = None
) -> None:
    painter.setPen(outline or NO_PEN)
    painter.setBrush(NO_BRUSH if fill is None else fill)
    inset = outline.widthF() / 2 if outline else 0
    painter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius)


def draw_area_chart(
    painter: QPainter,
    area: QRectF,
    points: list[QPointF],
    colour: str,
    opacity: float,
    dashed: bool = False,
    width: int = 2,
) -> None:
    painter.setPen(NO_PEN)
    painter.setBrush(faded(colour, opacity))
    painter.drawPolygon(QPolygonF([*points, area.bottomRight(), area.bottomLeft()]))
    painter.setPen(pen(colour, width, dashed))
    painter.drawPolyline(QPolygonF(points))


@per_theme
def pen(colour: str, width: float = 1, dashed: bool = False) -> QPen:
    new_pen = QPen(COLOUR[colour], width)
    new_pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    if dashed:
        new_pen.setDashPattern([2.5, 2])
    return new_pen


@per_theme
def hatching(colour: str) -> QBrush:
    """Return the striped brush for the part of a gauge that the pending action would change."""
    tile = QPixmap(8, 8)
    tile.fill(COLOUR["ground"])
    with QPainter(tile) as painter:
        painter.fillRect(tile.rect(), faded(colour, 0.22))
        painter.setRenderHint(ANTIALIASING)
        painter.setPen(QPen(fill_of(colour), 2.8))
        for offset in (0, 8, 16):
            painter.drawLine(QPointF(offset + 4, -4), QPointF(offset - 12, 12))
    return QBrush(tile)


@per_theme
def unfilled() -> QColor:
    """Return the colour of a gauge's empty part. It is translucent, so that it shows on any row's background."""
    return faded("muted", 0.22)
