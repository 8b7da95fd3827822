"""What the Qt item models and their views share: short names for Qt's constants, a base model and row selection."""

from collections.abc import Sequence
from typing import Any

from PySide6 import QtCore
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QStyle

from gritkeeper.ui.widgets.theme import caption_font

Index = QModelIndex | QPersistentModelIndex
ROOT_INDEX = QModelIndex()  # the parent of every row of a flat model
DISPLAY_ROLE, TOOLTIP_ROLE = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
TEXT_ROLES = (DISPLAY_ROLE, Qt.ItemDataRole.AccessibleTextRole)
SELECTED, FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_FLAGS |= Qt.ItemFlag.ItemNeverHasChildren


class FlatTableModel(QtCore.QAbstractTableModel):
    headers: Sequence[str]

    def columnCount(self, parent: Index = ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.NoItemFlags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY_ROLE) -> Any:
        if role == Qt.ItemDataRole.FontRole:
            return caption_font()
        return self.headers[section] if role in TEXT_ROLES and orientation == Qt.Orientation.Horizontal else None


def selected_row_numbers(view: QAbstractItemView) -> list[int]:
    ranges = view.selectionModel().selection().toList()  # selectedRows() would call into the model for every cell
    return sorted({row for range_ in ranges for row in range(range_.top(), range_.bottom() + 1)})


def select_rows(view: QAbstractItemView, model: FlatTableModel, rows: Sequence[int], current_column: int = 0) -> None:
    selection, flag = QItemSelection(), QItemSelectionModel.SelectionFlag
    for row in rows:
        selection.select(model.index(row, 0), model.index(row, len(model.headers) - 1))
    if rows:
        view.selectionModel().setCurrentIndex(model.index(rows[0], current_column), flag.NoUpdate)
    view.selectionModel().select(selection, flag.ClearAndSelect)
