"""Shows the rows of the list of encounters, and turns keys, clicks and drags into signals.

A heading can have the focus but is never selected, so the selected row is always the encounter that the screen shows.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QItemSelectionModel, QMimeData, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import (
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QStyledItemDelegate

from gritkeeper.campaign.journal.encounter_list import ListedEncounter
from gritkeeper.domain.names import pluralize
from gritkeeper.ui.encounters.listing.rows import ARCHIVE, Heading, Row, section_of
from gritkeeper.ui.widgets.item_models import FOCUSED, Index
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR
from gritkeeper.ui.widgets.two_line_list import TwoLineList, TwoLineText

_HEADING_HEIGHT, _SCROLL_MARGIN = 34, 24
_TOGGLE_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class RowMimeData(QMimeData):
    def __init__(self, row: Row) -> None:
        super().__init__()
        self.row = row
        self.setData("application/x-gritkeeper-encounter-row", b"")


class Drop(NamedTuple):
    section: int | None  # where a dragged encounter goes
    before: int | None  # the encounter, or for a dragged chapter the chapter, that it goes before
    is_placed: bool  # it goes to that very place, and not merely into the section
    marked_row: int  # a line is drawn above this row if it is placed, and otherwise the row is outlined


class _HeadingDelegate(QStyledItemDelegate):
    """Paints the headings, and leaves the other rows to the list's first delegate."""

    def __init__(self, view: "EncounterListView") -> None:
        super().__init__(view)
        self._view, self._for_encounters = view, view.itemDelegate()

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        heading, rect = self._view.rows.items[index.row()], option.rect
        if not isinstance(heading, Heading):
            self._for_encounters.paint(painter, option, index)
            return
        painter.fillRect(rect, COLOUR["panel"])
        if index.row():
            painter.fillRect(rect.left(), rect.top() + 2, rect.width(), 1, COLOUR["line"])
        painter.setRenderHint(ANTIALIASING)
        if option.state & FOCUSED:
            draw_box(painter, rect.adjusted(0, 4, 0, -1), None, radius=7, outline=pen("armor"))
        x, y = rect.left() + 14, rect.center().y() + 2
        corners = ((-2, -4), (2, 0), (-2, 4)) if heading.is_collapsed else ((-4, -2), (0, 2), (4, -2))
        painter.setPen(pen("muted", 1.6))
        painter.drawPolyline([QPoint(x + across, y + down) for across, down in corners])
        size, right = str(heading.size), rect.right() - 8
        size_x = right - text_width(size, size=12)
        draw_text(painter, size_x, y, right, size, "muted", size=12)
        draw_text(painter, x + 13, y, size_x - 6, heading.name, "muted" if heading.id == ARCHIVE else "guard", 13, BOLD)


class EncounterListView(TwoLineList[Row]):
    toggled = Signal(object)  # with the Heading to collapse or to open
    dropped = Signal(object, object)  # with the Row and the Drop

    def __init__(self, lines: Callable[[ListedEncounter], TwoLineText]) -> None:
        super().__init__("Encounters", lambda row: _heading_lines(row) if isinstance(row, Heading) else lines(row))
        self.setItemDelegate(_HeadingDelegate(self))
        self.setAcceptDrops(True)
        self.is_in_own_order = False
        self._pressed: tuple[QPoint, Row] | None = None
        self._drop: Drop | None = None

    @property
    def current_row(self) -> Row | None:
        index = self.currentIndex()
        return self.rows.items[index.row()] if index.isValid() else None

    @property
    def selected_id(self) -> int | None:
        return next((row.id for row in self.selected_items()), None)

    def show_rows(self, rows: Sequence[Row], selected_id: int) -> None:
        """Keep the scroll position, and keep the focus on a heading that has it unless the selection moves."""
        focused, scroll = self.current_row, self.verticalScrollBar().value()
        keeps_focus = isinstance(focused, Heading) and self.selected_id in (None, selected_id)
        for number, row in enumerate(self.rows.items):  # a reset of the model keeps the rows' heights
            if isinstance(row, Heading):
                self.setRowHeight(number, self.verticalHeader().defaultSectionSize())
        self.rows.fill(rows)
        headings = {row.id: number for number, row in enumerate(rows) if isinstance(row, Heading)}
        for number in headings.values():
            self.setRowHeight(number, _HEADING_HEIGHT)
        self.updateGeometries()
        self.setAutoScroll(not keeps_focus)
        self.verticalScrollBar().setValue(scroll)
        self.select([at for at, row in enumerate(rows) if not isinstance(row, Heading) and row.id == selected_id])
        self.setAutoScroll(True)
        if keeps_focus and focused and focused.id in headings:
            self.focus_heading(focused.id)

    def focus_heading(self, id_: int | None) -> None:
        for number, row in enumerate(self.rows.items):
            if isinstance(row, Heading) and row.id == id_:
                no_update = QItemSelectionModel.SelectionFlag.NoUpdate
                self.selectionModel().setCurrentIndex(self.rows.index(number, 0), no_update)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        if index.isValid() and isinstance(self.rows.items[index.row()], Heading):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.current_row, event.key()
        if isinstance(row, Heading) and key in (*_TOGGLE_KEYS, Qt.Key.Key_Left, Qt.Key.Key_Right):
            if key in _TOGGLE_KEYS or row.is_collapsed == (key == Qt.Key.Key_Right):
                self.toggled.emit(row)
        elif row and key == Qt.Key.Key_Left:
            self.focus_heading(section_of(row))
        else:
            super().keyPressEvent(event)

    # Clicks and drags

    def _row_under(self, event: QMouseEvent) -> Row | None:
        index: QModelIndex = self.indexAt(event.position().toPoint())
        return self.rows.items[index.row()] if index.isValid() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._row_under(event) if event.button() == Qt.MouseButton.LeftButton else None
        self._pressed = (event.position().toPoint(), row) if row else None
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not isinstance(self._row_under(event), Heading):  # its first click has toggled it
            super().mouseDoubleClickEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed, row = self._pressed, None, self._row_under(event)
        super().mouseReleaseEvent(event)
        if pressed and isinstance(row, Heading) and row == pressed[1]:
            self.toggled.emit(row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._pressed and event.buttons() & Qt.MouseButton.LeftButton):
            return
        start, row = self._pressed
        is_archive = isinstance(row, Heading) and row.id == ARCHIVE
        if not is_archive and (event.position().toPoint() - start).manhattanLength() > QApplication.startDragDistance():
            self._pressed, rect = None, self.visualRect(self.currentIndex())
            drag = QDrag(self.window())
            drag.setMimeData(RowMimeData(row))
            drag.setPixmap(self.viewport().grab(rect))
            drag.setHotSpot(QPoint(-12, -12))  # beside the pointer, so that it does not cover the mark
            drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(isinstance(event.mimeData(), RowMimeData))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        y = event.position().toPoint().y()
        if not _SCROLL_MARGIN < y < self.viewport().height() - _SCROLL_MARGIN:
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + (_SCROLL_MARGIN if y > _SCROLL_MARGIN else -_SCROLL_MARGIN) // 2)
        self._mark(self._drop_for(event))
        event.setAccepted(self._drop is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._mark(None)

    def dropEvent(self, event: QDropEvent) -> None:
        drop, data = self._drop_for(event), event.mimeData()
        self._mark(None)
        event.setAccepted(drop is not None)
        if drop and isinstance(data, RowMimeData):
            self.dropped.emit(data.row, drop)

    def _drop_for(self, event: QDropEvent) -> Drop | None:
        data, rows, y = event.mimeData(), self.rows.items, event.position().toPoint().y()
        if not (isinstance(data, RowMimeData) and rows):
            return None
        number = self.rowAt(max(0, y)) if self.rowAt(max(0, y)) >= 0 else len(rows) - 1
        depth = (y - self.rowViewportPosition(number)) / self.rowHeight(number)
        gap = number + (depth >= 0.5)  # the row that is below the nearest gap
        if isinstance(data.row, Heading):
            headings = (at for at in range(gap, len(rows)) if isinstance(rows[at], Heading))
            below = next(headings, len(rows))
            return Drop(None, (rows[below].id or None) if below < len(rows) else None, True, below)
        section = section_of(rows[number])
        if number == 0 and isinstance(rows[0], Heading) and depth < 0.3:  # above the first chapter
            return Drop(None, None, True, 0) if self.is_in_own_order else Drop(None, None, False, -1)
        is_ordered = section != ARCHIVE and (self.is_in_own_order or section == section_of(data.row))
        if isinstance(rows[number], Heading) or not is_ordered:
            first = next(at for at, row in enumerate(rows) if section_of(row) == section)
            return Drop(section, None, False, -1 if section is None else first)
        is_last = gap == len(rows) or isinstance(rows[gap], Heading)
        return Drop(section, None if is_last else rows[gap].id, True, gap)

    def _mark(self, drop: Drop | None) -> None:
        self._drop = drop
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (drop := self._drop) is None or drop.marked_row > len(self.rows.items):
            return
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(ANTIALIASING)
            if drop.is_placed or drop.marked_row < 0:
                above = drop.marked_row - 1
                y = self.rowViewportPosition(above) + self.rowHeight(above) if above >= 0 else 1
                painter.fillRect(0, y - 1, self.viewport().width(), 2, COLOUR["guard_fill"])
            else:
                rect = self.visualRect(self.rows.index(drop.marked_row, 0)).adjusted(0, 3, 0, 0)
                draw_box(painter, rect, None, radius=7, outline=pen("guard_fill", 2))


def _heading_lines(heading: Heading) -> TwoLineText:
    state = "collapsed" if heading.is_collapsed else "open"
    return TwoLineText(heading.name, pluralize(heading.size, "encounter"), details=f"It is {state}.")
