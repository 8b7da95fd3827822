"""Blocks of rich text, arranged on pages: in columns, or as cards."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from typing import NamedTuple

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QTextCursor, QTextDocument

from gritkeeper.printing.pages import DPI, MARGIN, Page, Piece, typeset
from gritkeeper.printing.templates import rendered

_GUTTER = 28
_CARD = QSizeF(63, 88) * (DPI / 25.4)  # a poker card, so that sleeves fit
_CARD_PAD, _CARD_HEAD, _CARDS_ACROSS, _CARD_TYPE = 11, 18, 3, (11, 10, 9)


class Card(NamedTuple):
    name: str
    html: Callable[[int], str]  # for type of so many pixels


def _height(document: QTextDocument) -> float:
    return document.size().height()


def _paginate(document: QTextDocument, size: QSizeF) -> None:
    """A paragraph is cut in two at each break, or Qt would put a line of it in the text of both pages."""
    document.setPageSize(size)
    cursor, part = QTextCursor(document), 0
    while (part := part + 1) < document.pageCount():
        top = QPointF(0, part * size.height() + 4)
        cursor.setPosition(document.documentLayout().hitTest(top, Qt.HitTestAccuracy.FuzzyHit))
        if not cursor.atBlockStart():
            rest = cursor.blockFormat()
            rest.setTopMargin(0)
            cursor.insertBlock(rest)


def in_columns(
    size: QSizeF, blocks: Iterable[str], columns: int, pixels: int, gap: int, heading: str = "", first: int = 1
) -> Iterator[Page]:
    """A block is never split if it fits a column or, failing that, a page. The heading is over the first page."""
    room = QRectF(QPointF(), size).marginsRemoved(QMarginsF(MARGIN, MARGIN, MARGIN, MARGIN))
    width, numbers = (room.width() - _GUTTER * (columns - 1)) / columns, count(first)
    page, column, top = Page(next(numbers), size), 0, room.top()
    if heading:
        page.pieces.append(Piece(title := typeset(heading, room.width(), pixels), room.topLeft()))
        top += _height(title)
    y = top
    for done, block in enumerate(blocks, 1):
        document = typeset(block, width, pixels)
        if _height(document) > room.height():
            document.setTextWidth(room.width())
            _paginate(document, room.size())
            for part in range(document.pageCount()):
                if page.pieces:
                    yield page
                    page = Page(next(numbers), size)
                page.pieces.append(Piece(document, room.topLeft(), part))
            if document.pageCount() == 1:
                document.setTextWidth(room.width())  # so that it has its own height again
            # What follows goes under it, if it left room.
            column, y = 0, room.top() + _height(document) + gap
            top = y
        else:
            while y + _height(document) > room.bottom():
                column = (column + 1) % columns
                if not column:
                    yield page
                    page, top = Page(next(numbers), size), room.top()
                y = top
            page.pieces.append(Piece(document, QPointF(room.left() + column * (width + _GUTTER), y)))
            y += _height(document) + gap
        page.done = done
    if page.pieces:
        yield page


def _faces(cards: Iterable[Card]) -> Iterator[tuple[int, list[Piece]]]:
    """In smaller type if need be. One that still does not fit goes on to more cards."""
    room, corner = _CARD - QSizeF(2 * _CARD_PAD, 2 * _CARD_PAD), QPointF(_CARD_PAD, _CARD_PAD)
    for done, card in enumerate(cards, 1):
        document = typeset(card.html(pixels := _CARD_TYPE[0]), room.width(), pixels)
        # Setting it is slow, so a size is tried only if it has a chance of fitting.
        for smaller in _CARD_TYPE[1:]:
            has_a_chance = _height(document) * (smaller / pixels) ** 1.5 <= room.height() or smaller == _CARD_TYPE[-1]
            if _height(document) > room.height() and has_a_chance:
                document = typeset(card.html(pixels := smaller), room.width(), pixels)
        if _height(document) <= room.height():
            yield done, [Piece(document, corner)]
        else:
            _paginate(document, room - QSizeF(0, _CARD_HEAD))
            for part in range(parts := document.pageCount()):
                foot = typeset(rendered("continued", name=card.name, part=part + 1, parts=parts), room.width(), pixels)
                yield (
                    done,
                    [Piece(document, corner, part), Piece(foot, corner + QPointF(0, room.height() - _height(foot)))],
                )


def as_cards(size: QSizeF, cards: Iterable[Card]) -> Iterator[Page]:
    faces, numbers = _faces(cards), count(1)
    spare = size - _CARD * _CARDS_ACROSS
    left, top = spare.width() / 2, spare.height() / 2
    xs = [left + at * _CARD.width() for at in range(_CARDS_ACROSS + 1)]
    ys = [top + at * _CARD.height() for at in range(_CARDS_ACROSS + 1)]
    while batch := list(islice(faces, _CARDS_ACROSS**2)):
        page = Page(next(numbers), size, lines=_cut_marks(size, xs, ys), done=batch[-1][0], has_foot=False)
        for at, (_, pieces) in enumerate(batch):
            corner = QPointF(xs[at % _CARDS_ACROSS], ys[at // _CARDS_ACROSS])
            page.pieces += [piece._replace(at=piece.at + corner) for piece in pieces]
        yield page


def _cut_marks(size: QSizeF, xs: list[float], ys: list[float]) -> list[QLineF]:
    """A cross at each corner, which runs out to the paper's edge at the sides."""

    def arms(at: float, among: list[float], edge: float) -> tuple[float, float]:
        return 0 if at == among[0] else at - 7, edge if at == among[-1] else at + 7

    marks = []
    for x in xs:
        for y in ys:
            (west, east), (north, south) = arms(x, xs, size.width()), arms(y, ys, size.height())
            marks += [QLineF(west, y, east, y), QLineF(x, north, x, south)]
    return marks
