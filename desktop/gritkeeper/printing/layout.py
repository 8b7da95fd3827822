"""Arranges blocks of HTML on pages, either in columns or as cards. All lengths are in pixels, at `DPI`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from typing import NamedTuple

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QTextCursor, QTextDocument

from gritkeeper.printing.page_breaks import divide
from gritkeeper.printing.pages import DPI, MARGIN, Page, PlacedText, typeset
from gritkeeper.printing.templates import render

_GUTTER = 28
_CARD_SIZE = QSizeF(63, 88) * (DPI / 25.4)  # a poker card is 63 by 88 mm, so that sleeves fit
_CARD_PADDING, _CARD_FOOTER_HEIGHT, _CUT_MARK_LENGTH = 11, 18, 7
_CARDS_ACROSS = 3  # and as many down
_CARD_FONT_SIZES = (10, 9)
_MAX_LARGE_TEXT_LENGTH = 300  # more than this would leave no room for boxes in the larger font, if it fitted at all


class Card(NamedTuple):
    name: str
    html: Callable[[int], str]  # takes the font size
    spare_html: Callable[[QSizeF], str]  # takes the room that is left on the card's last face
    text_length: int


def _height(document: QTextDocument) -> float:
    return document.size().height()


def _paginate(document: QTextDocument, size: QSizeF) -> None:
    """Break the document into pages. A paragraph is cut in two at a break, or a line would be in both pages' text."""
    document.setPageSize(size)
    cursor, page_index = QTextCursor(document), 1
    while page_index < document.pageCount():  # a cut may add a page
        first_line = QPointF(0, page_index * size.height() + 4)  # a point just inside the page's first line
        cursor.setPosition(document.documentLayout().hitTest(first_line, Qt.HitTestAccuracy.FuzzyHit))
        if not cursor.atBlockStart():
            block_format = cursor.blockFormat()
            block_format.setTopMargin(0)
            cursor.insertBlock(block_format)
        page_index += 1


def in_columns(
    size: QSizeF, blocks: Iterable[str], columns: int, font_size: int, gap: int, heading: str = "", first_page: int = 1
) -> Iterator[Page]:
    """Yield the pages. A block too tall for a column gets a page's full width, and is split only if still too tall."""
    area = QRectF(QPointF(), size).marginsRemoved(QMarginsF(MARGIN, MARGIN, MARGIN, MARGIN))
    column_width = (area.width() - _GUTTER * (columns - 1)) / columns
    page, column, column_top = Page(first_page, size), 0, area.top()
    if heading:
        title = typeset(heading, area.width(), font_size)
        page.texts.append(PlacedText(title, area.topLeft()))
        column_top += _height(title)
    y = column_top
    for done, block in enumerate(blocks, 1):
        document = typeset(block, column_width, font_size)
        if _height(document) > area.height():
            document.setTextWidth(area.width())
            _paginate(document, area.size())
            for part in range(document.pageCount()):
                if page.texts:
                    yield page
                    page = Page(page.number + 1, size)
                page.texts.append(PlacedText(document, area.topLeft(), part))
                page.blocks_begun, page.blocks_done = done, done - 1
            if document.pageCount() == 1:
                document.setTextWidth(area.width())  # so that it has its own height again, and not the page's
            column = 0
            y = column_top = area.top() + _height(document) + gap  # the columns go on under it, if it left room
        else:
            while y + _height(document) > area.bottom():
                column = (column + 1) % columns
                if column == 0:
                    yield page
                    page, column_top = Page(page.number + 1, size), area.top()
                y = column_top
            page.texts.append(PlacedText(document, QPointF(area.left() + column * (column_width + _GUTTER), y)))
            y += _height(document) + gap
        page.blocks_begun = page.blocks_done = done
    if page.texts:
        yield page


def _in_spare_room(card: Card, area: QSizeF, used_height: float) -> list[PlacedText]:
    html, position = card.spare_html(area - QSizeF(0, used_height)), QPointF(_CARD_PADDING, _CARD_PADDING + used_height)
    return [PlacedText(typeset(html, area.width(), _CARD_FONT_SIZES[0]), position)] if html else []


def _card_faces(card: Card) -> Iterator[list[PlacedText]]:
    """Yield the card's face, in the largest font that fits. If none fits, the text runs on to further faces."""
    area, corner = _CARD_SIZE - QSizeF(2 * _CARD_PADDING, 2 * _CARD_PADDING), QPointF(_CARD_PADDING, _CARD_PADDING)
    for font_size in _CARD_FONT_SIZES[1:] if card.text_length > _MAX_LARGE_TEXT_LENGTH else _CARD_FONT_SIZES:
        document = typeset(card.html(font_size), area.width(), font_size)
        if _height(document) <= area.height():
            yield [PlacedText(document, corner), *_in_spare_room(card, area, _height(document))]
            return
    body = area - QSizeF(0, _CARD_FOOTER_HEIGHT)
    parts = divide(document, body.height())
    for number, part in enumerate(parts, 1):
        footer = typeset(render("continued", name=card.name, part=number, parts=len(parts)), area.width(), font_size)
        footer_position = corner + QPointF(0, area.height() - _height(footer))
        spare = _in_spare_room(card, body, part.height()) if number == len(parts) else []
        yield [PlacedText(document, corner, clip=part), *spare, PlacedText(footer, footer_position)]


def as_cards(size: QSizeF, cards: Iterable[Card]) -> Iterator[Page]:
    faces = ((done, face) for done, card in enumerate(cards, 1) for face in _card_faces(card))
    margin, page_numbers = (size - _CARD_SIZE * _CARDS_ACROSS) * 0.5, count(1)
    xs = [margin.width() + index * _CARD_SIZE.width() for index in range(_CARDS_ACROSS + 1)]  # the cards' edges
    ys = [margin.height() + index * _CARD_SIZE.height() for index in range(_CARDS_ACROSS + 1)]
    while page_faces := list(islice(faces, _CARDS_ACROSS**2)):
        page = Page(next(page_numbers), size, lines=_cut_marks(size, xs, ys), has_footer=False)
        for index, (done, face) in enumerate(page_faces):
            corner = QPointF(xs[index % _CARDS_ACROSS], ys[index // _CARDS_ACROSS])
            page.texts += [text._replace(position=text.position + corner) for text in face]
            page.blocks_done = done
        yield page


def _cut_marks(size: QSizeF, xs: list[float], ys: list[float]) -> list[QLineF]:
    """Return a cross for each corner of the cards. The outermost arms run to the edge of the paper."""

    def ends(edge: float, edges: list[float], paper_size: float) -> tuple[float, float]:
        start = 0 if edge == edges[0] else edge - _CUT_MARK_LENGTH
        return start, paper_size if edge == edges[-1] else edge + _CUT_MARK_LENGTH

    marks = []
    for x in xs:
        for y in ys:
            (left, right), (top, bottom) = ends(x, xs, size.width()), ends(y, ys, size.height())
            marks += [QLineF(left, y, right, y), QLineF(x, top, x, bottom)]
    return marks
