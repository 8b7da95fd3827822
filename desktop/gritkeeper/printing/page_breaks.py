"""Divides a statblock among cards. Qt's own page breaks part a heading from its text, and an attack from its notes."""

from itertools import pairwise

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument

_PADDING = 2  # every paragraph and row has at least this much room above its text
_MAX_LINES_MOVED = 4  # a paragraph that has room for no more than these goes whole to the next card


def _follows_heading(block: QTextBlock) -> bool:
    while (block := block.previous()).isValid() and block.length() == 1:  # Qt puts an empty block between two tables
        pass
    table = QTextCursor(block).currentTable() if block.isValid() else None
    return table is not None and table.rows() == table.columns() == 1


def _may_start_a_card(block: QTextBlock) -> bool:
    cursor = QTextCursor(block)
    if table := cursor.currentTable():
        cell = table.cellAt(cursor)
        # Row 1 of the attacks is under their heading, and a cell that spans the columns has the notes of an attack.
        if cell.column() or cell.row() == 1 or cell.columnSpan() > 1 or cell.firstPosition() != block.position():
            return False
    return not _follows_heading(block)


def _starts(document: QTextDocument, height: float) -> list[int]:
    """Return the position in the text at which each card after the first starts."""
    layout, block = document.documentLayout(), document.begin()
    starts, card_top, candidate = [], 0.0, (0, 0.0)  # the last position that may start a card, and its y
    while block.isValid():
        if block.length() > 1:
            top, text = layout.blockBoundingRect(block).top(), block.layout()
            if _may_start_a_card(block):
                candidate = block.position(), top
            is_paragraph = QTextCursor(block).currentTable() is None
            for line in map(text.lineAt, range(text.lineCount())):
                is_long_paragraph = is_paragraph and line.lineNumber() > _MAX_LINES_MOVED
                if line.lineNumber() > 0 and (is_long_paragraph or candidate[1] <= card_top):
                    candidate = block.position() + line.textStart(), top + line.y()
                if top + line.y() + line.height() > card_top + height and candidate[1] > card_top:
                    starts.append(candidate[0])
                    card_top = candidate[1]
        block = block.next()
    return starts


def divide(document: QTextDocument, height: float) -> list[QRectF]:
    """Return the parts of the document, each of about this height at most.

    A paragraph is cut in two between parts, or Qt would put one of its lines in the text of both.
    """
    cursor, editor = QTextCursor(document), QTextCursor(document)
    starts, added = [], 0
    positions = _starts(document, height - 2 * _PADDING)
    editor.beginEditBlock()
    for position in positions:
        cursor.setPosition(position + added)
        if not cursor.atBlockStart():
            block_format = cursor.blockFormat()
            block_format.setTopMargin(2 * _PADDING)
            cursor.insertBlock(block_format)
            added += 1
        starts.append(cursor.position())
    editor.endEditBlock()
    bottom, layout = document.size().height(), document.documentLayout()
    tops = [layout.blockBoundingRect(document.findBlock(start)).top() - _PADDING for start in starts]
    return [QRectF(0, top, document.textWidth(), end - top) for top, end in pairwise([0, *tops, bottom])]
