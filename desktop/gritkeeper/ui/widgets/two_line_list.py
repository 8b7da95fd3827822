"""A list whose rows have a name, a subtitle below it, and a short note at the right."""

from collections.abc import Callable
from typing import Generic, NamedTuple

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate

from gritkeeper.ui.widgets.item_models import FOCUSED, SELECTED, Index
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.text_table import ItemT, ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

_ROW_HEIGHT = 48

# It is given a painter, the x at which to end and the y to centre on. It returns the x at which it began.
DrawBadge = Callable[[QPainter, int, int], int]


def text_badge(text: str) -> DrawBadge:
    """Return a badge that is only a few muted words, such as a date."""

    def draw(painter: QPainter, right: int, middle: int) -> int:
        left = right - text_width(text, size=12)
        draw_text(painter, left, middle, right, text, "muted", size=12)
        return left

    return draw


class TwoLineText(NamedTuple):
    name: str
    subtitle: str
    note: str = ""
    note_colour: str = "muted"
    draw_badge: DrawBadge | None = None  # at the right of the subtitle
    details: str = ""  # only for the tooltip and for screen readers

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.name, self.subtitle, self.note)))

    @property
    def full_text(self) -> str:
        return f"{self.text}\n{self.details}" if self.details else self.text


class TwoLineDelegate(QStyledItemDelegate):
    def __init__(self, lines: Callable[[int], TwoLineText], parent: QObject) -> None:
        super().__init__(parent)
        self._lines = lines

    def sizeHint(self, option: ViewItemOption, index: Index) -> QSize:
        return QSize(0, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        name, subtitle, note, note_colour, draw_badge, _ = self._lines(index.row())
        painter.fillRect(option.rect, COLOUR["panel"])
        rect = option.rect.adjusted(0, 1, 0, -1)
        if option.state & SELECTED:
            painter.setRenderHint(ANTIALIASING)
            outline = pen("armor") if option.state & FOCUSED else None
            draw_box(painter, rect, COLOUR["selected"], radius=7, outline=outline)
        left, right, name_y = rect.left() + 10, rect.right() - 8, rect.center().y() - 8
        note_x = right - min(text_width(note, size=12), rect.width() * 2 // 5)
        draw_text(painter, note_x, name_y, right, note, note_colour, size=12)
        draw_text(painter, left, name_y, note_x - 6, name, weight=STRONG)
        if draw_badge:
            right = draw_badge(painter, right, name_y + 18) - 6
        draw_text(painter, left, name_y + 18, right, subtitle, "muted", size=12)


class TwoLineList(TextTable[ItemT], Generic[ItemT]):
    dragged = Signal()

    def __init__(self, name: str, lines: Callable[[ItemT], TwoLineText]) -> None:
        rows = ItemTableModel[ItemT](
            [name], lambda item: [lines(item).text], describe=lambda item, column: lines(item).full_text
        )
        super().__init__(rows, name, row_height=_ROW_HEIGHT)
        self.setObjectName("cards")
        self.horizontalHeader().hide()
        self.setItemDelegate(TwoLineDelegate(lambda row: lines(self.rows.items[row]), self))

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        self.dragged.emit()
