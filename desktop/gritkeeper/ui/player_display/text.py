"""Lays out the player display's text. Text that is too wide shrinks a little and then wraps, and none is cut off."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtGui import QFont, QPainter

from gritkeeper.ui.widgets.painting import draw_text, text_width
from gritkeeper.ui.widgets.theme import STRONG

MIN_FONT = 24  # legible across a room
_SMALLEST_FONT = 8  # only a text that must fit a given height goes below `MIN_FONT`
_LINE_SPACING = 1.2


class TextBlock(NamedTuple):
    lines: tuple[str, ...]
    size: int
    weight: QFont.Weight

    @property
    def line_height(self) -> int:
        return round(self.size * _LINE_SPACING)

    @property
    def height(self) -> int:
        return len(self.lines) * self.line_height

    @property
    def width(self) -> int:
        return max((text_width(line, self.size, self.weight) for line in self.lines), default=0)

    def placed_lines(self, middle: int) -> Iterator[tuple[str, int, int]]:
        """Yield each line with its width and the y of its middle, for a block that is centred on `middle`."""
        first = middle - (self.height - self.line_height) // 2
        for index, line in enumerate(self.lines):
            yield line, text_width(line, self.size, self.weight), first + index * self.line_height

    def draw(self, painter: QPainter, x: int, middle: int, colour: str, centred: bool = False) -> None:
        """Draw the lines. They start at `x`, or else are centred on it."""
        for line, width, y in self.placed_lines(middle):
            left = x - width // 2 if centred else x
            draw_text(painter, left, y, left + width, line, colour, self.size, self.weight)


@lru_cache(1024)
def fit_text(text: str, width: int, size: int, weight: QFont.Weight = STRONG, height: int | None = None) -> TextBlock:
    """Return the text on one line, shrunk by up to a third, or else wrapped. It shrinks further to fit `height`."""
    smallest = min(size, max(MIN_FONT, size * 2 // 3))
    size = max(smallest, min(size, size * width // max(1, text_width(text, size, weight))))
    while size > smallest and text_width(text, size, weight) > width:
        size -= 1
    while True:
        block = wrapped(text, width, size, weight)
        if height is None or block.height <= height or size <= _SMALLEST_FONT:
            return block
        size -= max(1, size // 12)


def wrapped(text: str, width: int, size: int, weight: QFont.Weight) -> TextBlock:
    return TextBlock(tuple(_wrap(text, width, size, weight)), size, weight)


def _wrap(text: str, width: int, size: int, weight: QFont.Weight) -> Iterator[str]:
    """Yield the lines. A word that is wider than a line, as a sentence of Japanese may be, is split."""
    if text_width(text, size, weight) <= width:
        yield from filter(None, [text])
        return
    line = ""
    for word in text.split(" "):
        joined = f"{line} {word}" if line else word
        if text_width(joined, size, weight) <= width:
            line = joined
            continue
        if line:
            yield line
        while len(word) > 1 and text_width(word, size, weight) > width:
            starts = (start for start in accumulate(word) if text_width(start, size, weight) > width)
            length = max(1, len(next(starts)) - 1)
            yield word[:length]
            word = word[length:]
        line = word
    if line:
        yield line


def flow(widths: Iterable[int], room: int, gap: int) -> list[list[tuple[int, int]]]:
    """Arrange things of these widths in rows. Return the index and the x of each thing, row by row."""
    rows: list[list[tuple[int, int]]] = []
    x = 0
    for index, width in enumerate(widths):
        if not rows or x + width > room:
            rows.append([])
            x = 0
        rows[-1].append((index, x))
        x += width + gap
    return rows
