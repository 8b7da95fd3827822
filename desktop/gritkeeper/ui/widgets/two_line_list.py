"""A list whose rows have a name, a line under it, and a word at the right."""

from collections.abc import Callable
from typing import Generic, NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from gritkeeper.ui.widgets.item_models import Index
from gritkeeper.ui.widgets.painting import SMOOTH, CellOption, box, pen, text_width, write
from gritkeeper.ui.widgets.text_table import Items, ItemT, TextTable
from gritkeeper.ui.widgets.theme import COLOUR, STRONG


class Lines(NamedTuple):
    name: str
    under: str
    aside: str = ""
    ink: str = "muted"  # of the aside


class _Delegate(QStyledItemDelegate):
    def __init__(self, lines: Callable[[int], Lines], parent: QObject) -> None:
        super().__init__(parent)
        self._lines = lines

    def paint(self, painter: QPainter, option: CellOption, index: Index) -> None:
        name, under, aside, ink = self._lines(index.row())
        painter.fillRect(option.rect, COLOUR["panel"])
        rect = option.rect.adjusted(0, 1, 0, -1)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(SMOOTH)
            box(
                painter,
                rect,
                COLOUR["selected"],
                7,
                pen("armor") if option.state & QStyle.StateFlag.State_HasFocus else None,
            )
        left, right, middle = rect.left() + 10, rect.right() - 8, rect.center().y()
        width = min(text_width(aside, 12), rect.width() * 2 // 5)
        write(painter, right - width, middle - 8, right, aside, ink, 12)
        write(painter, left, middle - 8, right - width - 6, name, weight=STRONG)
        write(painter, left, middle + 10, right, under, "muted", 12)


class TwoLineList(TextTable[ItemT], Generic[ItemT]):
    dragged = Signal()

    def __init__(self, name: str, lines: Callable[[ItemT], Lines]) -> None:
        super().__init__(Items([name], lambda item: ["\n".join(filter(None, lines(item)[:3]))]), name, row_height=48)
        self.setObjectName("cards")
        self.horizontalHeader().hide()
        self.setItemDelegate(_Delegate(lambda row: lines(self.rows.items[row]), self))

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        self.dragged.emit()
