"""Painting text and chips. Nothing here reads markup, so users' text stays text."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPen, QPixmap

from gritkeeper.domain.receipt import Span
from gritkeeper.ui.theme import COLOUR, REGULAR, STRONG, font, metrics

# Looking a Qt enum up costs as much as drawing with it.
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
SMOOTH = QPainter.RenderHint.Antialiasing
_ELIDE = Qt.TextElideMode.ElideRight

CellOption = Any  # a QStyleOptionViewItem, whose fields the stubs of PySide6 6.9 leave out

TONES = {"plain": ("text", REGULAR), "strong": ("text", STRONG), "muted": ("muted", REGULAR)}
CHIP_HEIGHT = 22


def tone_of(span: Span) -> tuple[str, QFont.Weight]:
    return TONES.get(span.tone) or (span.tone, STRONG)


def write(
    painter: QPainter,
    x: int,
    middle: int,
    right: int,
    text: str,
    colour: str = "text",
    size: int = 14,
    weight: QFont.Weight = REGULAR,
) -> int:
    """One line, cut short at `right`. Returns where it ends."""
    measure = metrics(size, weight)
    width = measure.horizontalAdvance(text)
    if x + width > right:
        text = measure.elidedText(text, _ELIDE, max(0, right - x))
        width = right - x
    painter.setFont(font(size, weight))
    painter.setPen(COLOUR[colour])
    painter.drawText(x, middle + round(size * 0.36), text)
    return x + width


def write_phrase(painter: QPainter, x: int, middle: int, right: int, phrase: Iterable[Span], size: int) -> int:
    for span in phrase:
        colour, weight = tone_of(span)
        x = write(painter, x, middle, right, span.text, colour, size, weight)
    return x


def phrase_width(phrase: Iterable[Span], size: int) -> int:
    return sum(metrics(size, tone_of(span)[1]).horizontalAdvance(span.text) for span in phrase)


def box(
    painter: QPainter, rect: QRect | QRectF, fill: QColor | QBrush | None, radius: float, edge: QPen | None = None
) -> None:
    painter.setPen(edge or NO_PEN)
    painter.setBrush(NO_BRUSH if fill is None else fill)
    inset = edge.widthF() / 2 if edge else 0
    painter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius)


@cache
def pen(colour: str, width: float = 1, dashed: bool = False) -> QPen:
    made = QPen(COLOUR[colour], width)
    made.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    if dashed:
        made.setDashPattern([2.5, 2])
    return made


@cache
def hatching(colour: str) -> QBrush:
    """What the drag would do."""
    tile = QPixmap(8, 8)
    tile.fill(COLOUR[colour].darker(330))
    with QPainter(tile) as painter:
        painter.setRenderHint(SMOOTH)
        painter.setPen(pen(colour, 2.8))
        for offset in (0, 8, 16):
            painter.drawLine(QPointF(offset + 4, -4), QPointF(offset - 12, 12))
    return QBrush(tile)


def chip_width(text: str) -> int:
    return metrics(12).horizontalAdvance(text) + 18


def condition_chip(
    painter: QPainter, x: int, middle: int, right: int, text: str, ticks: bool, new: bool = False
) -> int:
    width = min(chip_width(text), right - x)
    fill, ink = ("tick_chip", "tick_text") if ticks else ("chip", "chip_text")
    rect = QRect(x, middle - CHIP_HEIGHT // 2, width, CHIP_HEIGHT)
    box(painter, rect, COLOUR[fill], CHIP_HEIGHT / 2, pen("guard", 1.5, dashed=True) if new else None)
    write(painter, x + 9, middle, x + width - 8, text, ink, 12)
    return x + width
