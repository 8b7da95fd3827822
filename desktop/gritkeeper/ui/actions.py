"""The menus' table as Qt's actions, kept in step with the screen in view."""

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from gritkeeper.ui.menus import MENUS, TABLE, Action
from gritkeeper.ui.widgets import literal, tooltip

if TYPE_CHECKING:
    from gritkeeper.ui.desk import Desk


class Actions(QObject):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk.window)
        self._desk = desk
        self.by_id = {action.id: self._made(action) for action in TABLE}
        self._shown = {action.id: (True, action.label) for action in TABLE}
        self.menus: dict[str, QMenu] = {}
        for title, actions in MENUS.items():
            menu = self.menus[title] = desk.window.menuBar().addMenu(title)
            for action in actions:
                menu.addAction(self.by_id[action.id]) if action else menu.addSeparator()
        self.recent = QMenu("Open recent", self.menus["&File"])
        self.recent.aboutToShow.connect(lambda: desk.files.list_recent(self.recent))
        self.menus["&File"].insertMenu(self.by_id["demo"], self.recent)

    def _made(self, action: Action) -> QAction:
        made = QAction(action.label, self)
        made.setShortcuts(QKeySequence.listFromString(action.keys))
        made.setAutoRepeat(action.id.startswith(("select", "move", "undo", "redo")))
        _describe(made, action.label)
        made.triggered.connect(lambda: action.handler(self._desk))
        return made

    def refresh(self) -> None:
        desk = self._desk
        holds = cache(lambda test: bool(test(desk)))  # many share one
        for action in TABLE:
            is_here = desk.in_view.name in action.where
            enabled = is_here and holds(action.enabled)
            shown = enabled, action.relabel(desk).strip() if action.relabel and is_here else action.label
            if shown != self._shown[action.id]:
                self._shown[action.id] = shown
                self.by_id[action.id].setEnabled(enabled)
                _describe(self.by_id[action.id], shown[1])


def _describe(action: QAction, text: str) -> None:
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setText(literal(text))
    action.setToolTip(tooltip(text.rstrip("…") + f" ({key})" * bool(key)))
