"""Painting text and chips. Nothing here reads markup, so users' text stays text."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPen, QPixmap, QStaticText

from gritkeeper.domain.damage.receipt import Span
from gritkeeper.ui.widgets.theme import COLOUR, REGULAR, STRONG, faded, fill_of, font, metrics, per_theme

# Looking a Qt enum up costs as much as drawing with it.
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
SMOOTH = QPainter.RenderHint.Antialiasing
_ELIDE, _PLAIN = Qt.TextElideMode.ElideRight, Qt.TextFormat.PlainText

CellOption = Any  # a QStyleOptionViewItem, whose fields the stubs of PySide6 6.9 leave out

TONES = {"plain": ("text", REGULAR), "strong": ("text", STRONG), "muted": ("muted", REGULAR)}
CHIP_HEIGHT = 22

Look = Literal["reminder", "tick", "boon", "warning"]
LOOKS = {
    "reminder": ("chip", "chip_text"),
    "tick": ("tick_chip", "tick_text"),
    "boon": ("boon_chip", "health"),
    "warning": ("alert_fill", "ink"),
}


def tone_of(span: Span) -> tuple[str, QFont.Weight]:
    return TONES.get(span.tone) or (span.tone, STRONG)


@lru_cache(4096)
def text_width(text: str, size: int = 14, weight: QFont.Weight = REGULAR) -> int:
    return metrics(size, weight).horizontalAdvance(text)


@lru_cache(2048)
def _shaped(text: str, size: int, weight: QFont.Weight, cut_to: int | None) -> tuple[QStaticText, QFont, int]:
    """Shaping is most of the cost of a repaint. Also gives the font, and how far above the middle the text starts."""
    measure = metrics(size, weight)
    shaped = QStaticText(text if cut_to is None else measure.elidedText(text, _ELIDE, cut_to))
    shaped.setTextFormat(_PLAIN)
    return shaped, font(size, weight), measure.ascent() - round(size * 0.36)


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
    end = x + text_width(text, size, weight)
    if text and x < right:
        shaped, face, rise = _shaped(text, size, weight, right - x if end > right else None)
        painter.setFont(face)
        painter.setPen(COLOUR[colour])
        painter.drawStaticText(x, middle - rise, shaped)
    return min(end, right)


def write_phrase(painter: QPainter, x: int, middle: int, right: int, phrase: Iterable[Span], size: int) -> int:
    for span in phrase:
        colour, weight = tone_of(span)
        x = write(painter, x, middle, right, span.text, colour, size, weight)
    return x


def phrase_width(phrase: Iterable[Span], size: int) -> int:
    return sum(text_width(span.text, size, tone_of(span)[1]) for span in phrase)


def box(
    painter: QPainter, rect: QRect | QRectF, fill: QColor | QBrush | None, radius: float, edge: QPen | None = None
) -> None:
    painter.setPen(edge or NO_PEN)
    painter.setBrush(NO_BRUSH if fill is None else fill)
    inset = edge.widthF() / 2 if edge else 0
    painter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius)


@per_theme
def pen(colour: str, width: float = 1, dashed: bool = False) -> QPen:
    made = QPen(COLOUR[colour], width)
    made.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    if dashed:
        made.setDashPattern([2.5, 2])
    return made


@per_theme
def hatching(colour: str) -> QBrush:
    """What the drag would do."""
    tile = QPixmap(8, 8)
    tile.fill(COLOUR["ground"])
    with QPainter(tile) as painter:
        painter.fillRect(tile.rect(), faded(colour, 0.22))
        painter.setRenderHint(SMOOTH)
        painter.setPen(QPen(fill_of(colour), 2.8))
        for offset in (0, 8, 16):
            painter.drawLine(QPointF(offset + 4, -4), QPointF(offset - 12, 12))
    return QBrush(tile)


@per_theme
def unfilled() -> QColor:
    """Shows on a plain, a selected and a targeted row alike."""
    return faded("muted", 0.22)


def chip_width(text: str) -> int:
    return text_width(text, 12) + 18


def condition_chip(painter: QPainter, x: int, middle: int, right: int, text: str, look: Look, new: bool = False) -> int:
    width = min(chip_width(text), right - x)
    fill, ink = LOOKS[look]
    rect = QRect(x, middle - CHIP_HEIGHT // 2, width, CHIP_HEIGHT)
    box(
        painter,
        rect,
        COLOUR[fill],
        4 if look == "warning" else CHIP_HEIGHT / 2,
        pen("guard", 1.5, dashed=True) if new else None,
    )
    write(painter, x + 9, middle, x + width - 8, text, ink, 12)
    return x + width
