"""Divides a recap into pages that can be read across a room, and paints one."""

import re
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from gritkeeper.domain.recap.model import Figure, Recap
from gritkeeper.ui.player_display.text import TextBlock, fit_text, wrapped
from gritkeeper.ui.widgets.painting import draw_box, pen
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, REGULAR

_PAGE_LENGTH, _PARAGRAPH_COST = 680, 40  # in characters; such a page fits the smallest canvas in a font of 38
_MARGIN, _MAX_WIDTH, _TITLE_HEIGHT, _FIGURES_HEIGHT, _GAP = 64, 1720, 120, 150, 16
_FONT_SIZES = range(58, 11, -2)


class DisplayPage(NamedTuple):
    title: str
    heading: str
    paragraphs: tuple[str, ...]
    figures: tuple[Figure, ...] = ()  # the last page has them
    number: str = ""  # "2 of 3", if there are several

    def __str__(self) -> str:
        figures = (f"{label}: {value}" for label, value in self.figures)
        return "\n".join(filter(None, (self.title, self.heading, *self.paragraphs, *figures, self.number)))


def pages_of(recap: Recap) -> list[DisplayPage]:
    """Each passage starts a page. It refuses the GM's version, so that no mistake can put that on the display."""
    if not recap.for_players:
        raise ValueError("Only the players' version of a recap may be displayed.")
    pages = [
        DisplayPage(recap.title, heading, texts)
        for heading, paragraphs in recap.passages
        for texts in _split(paragraphs)
    ]
    pages[-1] = pages[-1]._replace(figures=recap.figures)
    if len(pages) == 1:
        return pages
    return [page._replace(number=f"{number} of {len(pages)}") for number, page in enumerate(pages, 1)]


def _split(paragraphs: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Yield the paragraphs of each page, about as many words on each. Only one that is too long for a page is cut."""
    pieces = [piece for paragraph in paragraphs for piece in _pieces(paragraph)]
    total = sum(len(piece) + _PARAGRAPH_COST for piece in pieces)
    even_length, page, length = total / ceil(total / _PAGE_LENGTH), list[str](), 0
    for piece in pieces:
        if page and (length + len(piece) > _PAGE_LENGTH or length + len(piece) / 2 > even_length):
            yield tuple(page)
            page, length = [], 0
        page.append(piece)
        length += len(piece) + _PARAGRAPH_COST
    yield tuple(page)


def _pieces(paragraph: str) -> list[str]:
    if len(paragraph) <= _PAGE_LENGTH:
        return [paragraph]
    pieces = [""]
    for sentence in re.split(r"(?<=[.!?]) ", paragraph):
        if pieces[-1] and len(pieces[-1]) + len(sentence) > _PAGE_LENGTH // 2:
            pieces.append("")
        pieces[-1] = f"{pieces[-1]} {sentence}".lstrip()
    return pieces


def text_area(canvas: QRect, page: DisplayPage) -> QRect:
    side = max(_MARGIN, (canvas.width() - _MAX_WIDTH) // 2)
    top = _MARGIN // 2 + _TITLE_HEIGHT + 2 * _GAP
    return canvas.adjusted(side, top, -side, -(_FIGURES_HEIGHT + 4 * _GAP if page.figures else _MARGIN))


def lay_out_text(page: DisplayPage, area: QRect) -> list[TextBlock]:
    """Return any heading and the paragraphs, in the largest font in which they fit."""
    texts = [(page.heading, BOLD)] if page.heading else []
    texts += [(paragraph, REGULAR) for paragraph in page.paragraphs]
    for size in _FONT_SIZES:
        blocks = [wrapped(text, area.width(), size, weight) for text, weight in texts]
        if sum(block.height for block in blocks) + size // 2 * (len(blocks) - 1) <= area.height():
            break
    return blocks


def paint_recap(painter: QPainter, canvas: QRect, page: DisplayPage) -> None:
    area, middle = text_area(canvas, page), (_MARGIN + _TITLE_HEIGHT) // 2
    number = fit_text(page.number, area.width(), 36, REGULAR)
    number.draw(painter, area.right() - number.width, middle + 10, "muted")
    title = fit_text(page.title, area.width() - number.width - 2 * _GAP, 76, BOLD, _TITLE_HEIGHT)
    title.draw(painter, area.left(), middle, "guard")
    draw_box(painter, QRect(area.left(), area.top() - 2 * _GAP, area.width(), 3), COLOUR["edge"], 0)
    top = area.top()
    for block in lay_out_text(page, area):
        block.draw(painter, area.left(), top + block.height // 2, "text")
        top += block.height + block.size // 2
    if page.figures:
        _paint_figures(painter, QRect(area.left(), area.bottom() + _GAP, area.width(), _FIGURES_HEIGHT), page.figures)


def _paint_figures(painter: QPainter, area: QRect, figures: Sequence[Figure]) -> None:
    pitch = (area.width() + _GAP) // max(3, len(figures))
    for index, (label, value) in enumerate(figures):
        tile = QRect(area.left() + index * pitch, area.top(), pitch - _GAP, area.height())
        draw_box(painter, tile, COLOUR["panel"], 14, pen("edge", 1.5))
        x, room = tile.center().x(), tile.width() - _GAP
        fit_text(value, room, 60, BOLD, 80).draw(painter, x, tile.top() + 50, "text", centred=True)
        fit_text(label, room, 30, REGULAR, 60).draw(painter, x, tile.bottom() - 36, "muted", centred=True)
