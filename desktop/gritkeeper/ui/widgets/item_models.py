"""Short names for what all of our Qt item models use."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()  # the parent of every row of a flat model
TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
TOOLTIP_ROLE = Qt.ItemDataRole.ToolTipRole
