"""Paints a condition or a warning as a small rounded label. One that is `new` gets a dashed outline."""

from typing import Literal

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from gritkeeper.ui.widgets.painting import draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR

_CHIP_HEIGHT, _CHIP_PADDING = 22, 9
ChipStyle = Literal["reminder", "tick", "boon", "warning"]
CHIP_COLOURS = {  # (background, text)
    "reminder": ("chip", "chip_text"),
    "tick": ("tick_chip", "tick_text"),
    "boon": ("boon_chip", "health"),
    "warning": ("alert_fill", "ink"),
}


def chip_width(text: str) -> int:
    return text_width(text, size=12) + 2 * _CHIP_PADDING


def draw_condition_chip(
    painter: QPainter, x: int, middle: int, right: int, text: str, look: ChipStyle, new: bool = False
) -> int:
    width, (background, colour) = min(chip_width(text), right - x), CHIP_COLOURS[look]
    rect = QRect(x, middle - _CHIP_HEIGHT // 2, width, _CHIP_HEIGHT)
    radius = 4 if look == "warning" else _CHIP_HEIGHT / 2
    draw_box(painter, rect, COLOUR[background], radius, pen("guard", 1.5, dashed=True) if new else None)
    draw_text(painter, x + _CHIP_PADDING, middle, x + width - _CHIP_PADDING + 1, text, colour, size=12)
    return x + width
