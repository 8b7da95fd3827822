"""A table of plain text that stays quick with any number of rows, and a search field to go with it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QLineEdit, QTableView

from gritkeeper.ui.widgets import item_models
from gritkeeper.ui.widgets.item_models import DISPLAY_ROLE, ROOT_INDEX, TEXT_ROLES, TOOLTIP_ROLE, Index
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.theme import COLOUR

ItemT = TypeVar("ItemT")
_NAVIGATION_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_COLOUR_ROLE = Qt.ItemDataRole.ForegroundRole


class ItemTableModel(item_models.FlatTableModel, Generic[ItemT]):
    """Has a row for each item. `cells` returns an item's texts, and `text_colour` the colour name for one column.

    `describe` may return more than a cell shows, for its tooltip and for screen readers.
    """

    def __init__(
        self,
        headers: Sequence[str],
        cells: Callable[[ItemT], Sequence[str]],
        text_colour: Callable[[ItemT, int], str] = lambda item, column: "text",
        describe: Callable[[ItemT, int], str] = lambda item, column: "",
    ) -> None:
        super().__init__()
        self.headers, self._cells, self._text_colour = headers, cells, text_colour
        self._describe = describe
        self.items: Sequence[ItemT] = ()

    def fill(self, items: Sequence[ItemT]) -> None:
        self.beginResetModel()
        self.items = items
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = DISPLAY_ROLE) -> Any:
        if role == _COLOUR_ROLE and index.isValid():
            return COLOUR[self._text_colour(self.items[index.row()], index.column())]
        if not index.isValid() or (role not in TEXT_ROLES and role != TOOLTIP_ROLE):
            return None
        item, column = self.items[index.row()], index.column()
        text = (role != DISPLAY_ROLE and self._describe(item, column)) or self._cells(item)[column]
        return tooltip(text) if role == TOOLTIP_ROLE else text


class TextTable(QTableView, Generic[ItemT]):
    """Columns with no entry in `widths` share the rest. Qt's list and tree views are slower: they lay out every row."""

    def __init__(
        self, rows: ItemTableModel[ItemT], name: str, widths: Mapping[int, int] = {}, row_height: int = 32
    ) -> None:
        super().__init__()
        self.rows = rows
        rows.setParent(self)
        self.setModel(rows)
        self.setObjectName("listing")
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        for column in range(len(rows.headers)):
            if column in widths:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
                self.setColumnWidth(column, widths[column])
            else:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        """Keep one row selected in a list that allows only one. Qt lets Ctrl+click and Ctrl+Space deselect it."""
        command, flags = super().selectionCommand(index, event), QItemSelectionModel.SelectionFlag
        is_single = self.selectionMode() == QAbstractItemView.SelectionMode.SingleSelection
        return flags.NoUpdate if is_single and (command & flags.Deselect or not index.isValid()) else command

    def selected_items(self) -> list[ItemT]:
        return [self.rows.items[row] for row in item_models.selected_row_numbers(self)]

    def select(self, rows: Sequence[int]) -> None:
        item_models.select_rows(self, self.rows, rows)

    def refill(self, items: Sequence[ItemT], should_select: Callable[[ItemT], bool]) -> None:
        self.refill_selecting(items, [row for row, item in enumerate(items) if should_select(item)])

    def refill_selecting(self, items: Sequence[ItemT], rows: Sequence[int]) -> None:
        """Replace the items, keeping the scroll position. With no `rows` to select, select the same row as before."""
        current_row, scroll = max(0, self.currentIndex().row()), self.verticalScrollBar().value()
        self.rows.fill(items)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scroll)
        self.select([min(current_row, len(items) - 1)] if items and not rows else rows)


class ListSearchField(QLineEdit):
    """A search field that passes Up, Down, Page Up and Page Down on to its list of results."""

    def __init__(self, results: QAbstractItemView, placeholder: str) -> None:
        super().__init__()
        self._results = results
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(placeholder)
        self.setMaxLength(300)
        self.setAcceptDrops(False)  # the window imports what is dropped

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _NAVIGATION_KEYS:
            QApplication.sendEvent(self._results, event)
        else:
            super().keyPressEvent(event)
