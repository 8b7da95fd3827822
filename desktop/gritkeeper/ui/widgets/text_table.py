"""A plain table of text, for lists of any length."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QEvent, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QLineEdit, QTableView

from gritkeeper.ui.widgets.basic import tooltip
from gritkeeper.ui.widgets.item_models import TEXT_ROLES, TOOLTIP_ROLE, TOP, Index
from gritkeeper.ui.widgets.theme import COLOUR, caption_font

ItemT = TypeVar("ItemT")
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_INK_ROLE = Qt.ItemDataRole.ForegroundRole


class Items(QAbstractTableModel, Generic[ItemT]):
    def __init__(
        self,
        headings: Sequence[str],
        cells: Callable[[ItemT], Sequence[str]],
        ink: Callable[[ItemT, int], str] = lambda item, column: "text",
    ) -> None:
        super().__init__()
        self.headings, self._cells, self._ink = headings, cells, ink
        self.items: Sequence[ItemT] = ()

    def fill(self, items: Sequence[ItemT]) -> None:
        self.beginResetModel()
        self.items = items
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.NoItemFlags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = TEXT_ROLES[0]) -> Any:
        if role == Qt.ItemDataRole.FontRole:
            return caption_font()
        return self.headings[section] if role in TEXT_ROLES and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = TEXT_ROLES[0]) -> Any:
        if role == _INK_ROLE and index.isValid():
            return COLOUR[self._ink(self.items[index.row()], index.column())]
        if not index.isValid() or (role not in TEXT_ROLES and role != TOOLTIP_ROLE):
            return None
        text = self._cells(self.items[index.row()])[index.column()]
        return tooltip(text) if role == TOOLTIP_ROLE else text


class TextTable(QTableView, Generic[ItemT]):
    """A table, because a list or a tree lays out every row. Columns without a width share what is left."""

    def __init__(self, rows: Items[ItemT], name: str, widths: Mapping[int, int] = {}, row_height: int = 32) -> None:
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
        for column in range(len(rows.headings)):
            header.setSectionResizeMode(
                column, QHeaderView.ResizeMode.Fixed if column in widths else QHeaderView.ResizeMode.Stretch
            )
            if column in widths:
                self.setColumnWidth(column, widths[column])

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        """Keep one row selected in a list that allows only one. Qt lets Ctrl+click and Ctrl+Space deselect it."""
        command, flags = super().selectionCommand(index, event), QItemSelectionModel.SelectionFlag
        if self.selectionMode() == QAbstractItemView.SelectionMode.SingleSelection and (
            command & flags.Deselect or not index.isValid()
        ):
            return flags.NoUpdate
        return command

    def chosen(self) -> list[ItemT]:
        ranges = self.selectionModel().selection().toList()
        places = {place for span in ranges for place in range(span.top(), span.bottom() + 1)}
        return [self.rows.items[place] for place in sorted(places)]

    def choose(self, places: Sequence[int]) -> None:
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for place in places:
            selection.select(self.rows.index(place, 0), self.rows.index(place, len(self.rows.headings) - 1))
        if places:
            self.selectionModel().setCurrentIndex(self.rows.index(places[0], 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def refill(self, items: Sequence[ItemT], wanted: Callable[[ItemT], bool]) -> None:
        """Selects those wanted or, if they have gone, whichever has taken their place."""
        place, scrolled = max(0, self.currentIndex().row()), self.verticalScrollBar().value()
        self.rows.fill(items)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        kept = [at for at, item in enumerate(items) if wanted(item)]
        self.choose(kept or [min(place, len(items) - 1)] * bool(items))


class Steering(QLineEdit):
    """A field to search in, from which the arrows move through the list under it."""

    def __init__(self, results: QAbstractItemView, hint: str) -> None:
        super().__init__()
        self._results = results
        self.setPlaceholderText(hint)
        self.setAccessibleName(hint)
        self.setMaxLength(300)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            QApplication.sendEvent(self._results, event)
        else:
            super().keyPressEvent(event)
