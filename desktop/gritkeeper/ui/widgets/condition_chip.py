"""Paints a condition or a warning as a small rounded label.

A boon has ▲ before its text, and a curse has ▼. A secret chip is hollow and dashed. A `new` one has an amber outline.
"""

from typing import Literal

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from gritkeeper.ui.widgets.painting import draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR

CHIP_HEIGHT, _CHIP_PADDING = 22, 9
ChipStyle = Literal["reminder", "tick", "boon", "curse", "warning"]
CHIP_COLOURS = {  # (background, text)
    "reminder": ("chip", "chip_text"),
    "tick": ("tick_chip", "tick_text"),
    "boon": ("boon_chip", "health"),
    "curse": ("curse_chip", "curse_text"),
    "warning": ("alert_fill", "ink"),
}
_ARROWS = {"boon": "▲ ", "curse": "▼ "}


def chip_width(text: str, look: ChipStyle = "reminder") -> int:
    return text_width(_ARROWS.get(look, "") + text, size=12) + 2 * _CHIP_PADDING


def draw_condition_chip(
    painter: QPainter,
    x: int,
    middle: int,
    right: int,
    text: str,
    look: ChipStyle,
    new: bool = False,
    secret: bool = False,
    height: int = CHIP_HEIGHT,
) -> int:
    """Paint the chip, and return the x at which it ends."""
    width, (background, colour) = min(chip_width(text, look), right - x), CHIP_COLOURS[look]
    rect, radius = QRect(x, middle - height // 2, width, height), 4 if look == "warning" else height / 2
    outline = pen(colour, dashed=True) if secret else None
    draw_box(painter, rect, None if secret else COLOUR[background], radius, pen("guard", 1.5, True) if new else outline)
    text_right = x + width - _CHIP_PADDING + 1
    draw_text(painter, x + _CHIP_PADDING, middle, text_right, _ARROWS.get(look, "") + text, colour, size=12)
    return x + width
