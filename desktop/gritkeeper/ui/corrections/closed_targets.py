"""The list of those targets of a command that have no row in its editor yet."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QWidget

from gritkeeper.domain.names import pluralize
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import vbox
from gritkeeper.ui.widgets.theme import font, metrics

T = TypeVar("T")
_HEIGHT, _MAX_NAME_WIDTH = 104, 200
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class _NameList(QListWidget):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OPENING_KEYS and self.currentItem():  # or the dialog would take it for its own button
            self.itemClicked.emit(self.currentItem())
        else:
            super().keyPressEvent(event)


class ClosedTargets(QWidget, Generic[T]):
    def __init__(self, captions: Mapping[T, str], open_target: Callable[[T], None]) -> None:
        super().__init__()
        self._targets, self._open_target = list(captions), open_target
        self.hint, self.list = shrinkable(label("", "muted", font(13))), _NameList()
        self.list.setObjectName("names")
        self.list.setAccessibleName("The other targets")
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setFixedHeight(_HEIGHT)
        elide = metrics().elidedText
        self.list.addItems([elide(text, Qt.TextElideMode.ElideMiddle, _MAX_NAME_WIDTH) for text in captions.values()])
        self.list.itemClicked.connect(lambda item: self._open(self.list.row(item)))
        self.setLayout(vbox(self.hint, self.list, gap=4, margins=(0, 4)))
        self._show_count()

    def _open(self, row: int) -> None:
        self.list.takeItem(row)
        self._open_target(self._targets.pop(row))
        self._show_count()
        self.setVisible(bool(self._targets))

    def _show_count(self) -> None:
        self.hint.setText(f"{pluralize(len(self._targets), 'other target')}. Click one to change or remove it.")
