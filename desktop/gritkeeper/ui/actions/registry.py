"""The menus' table as Qt's actions, kept in step with the screen in view."""

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from gritkeeper.ui.actions.key_hints import HINTS, hint_afresh
from gritkeeper.ui.app.menus import MENUS, TABLE, Action
from gritkeeper.ui.widgets.basic import literal, tooltip

if TYPE_CHECKING:
    from gritkeeper.ui.app.controller import AppController
    from gritkeeper.ui.tasks.forecast_worker import ForecastWorker

NATIVE = QKeySequence.SequenceFormat.NativeText


class Actions(QObject):
    def __init__(self, desk: "AppController") -> None:
        super().__init__(desk.window)
        self._desk, self.preferences = desk, desk.window.preferences
        self.report = desk.report
        self.autosave = desk.autosave
        self.by_id = {action.id: self._made(action) for action in TABLE}
        self._shown = {action.id: (True, action.label) for action in TABLE}
        self._bind()
        self.menus: dict[str, QMenu] = {}
        for title, actions in MENUS.items():
            menu = self.menus[title] = desk.window.menuBar().addMenu(title)
            for action in actions:
                menu.addAction(self.by_id[action.id]) if action else menu.addSeparator()
        self.recent = QMenu("Open recent", self.menus["&File"])
        self.recent.aboutToShow.connect(lambda: desk.files.list_recent(self.recent))
        self.menus["&File"].insertMenu(self.by_id["demo"], self.recent)
        desk.window.ctrl_digit_pressed.connect(self._trigger_ctrl_digit)

    @property
    def oracle(self) -> "ForecastWorker":
        return self._desk.oracle

    def _made(self, action: Action) -> QAction:
        made = QAction(action.label, self)
        made.setAutoRepeat(action.id.startswith(("select", "move", "undo", "redo")))
        made.triggered.connect(lambda: action.handler(self._desk))
        return made

    def _trigger_ctrl_digit(self, digit: int) -> None:
        key = QKeySequence(f"Ctrl+{digit}")
        if action := next((each for each in self.by_id.values() if each.isEnabled() and key in each.shortcuts()), None):
            action.trigger()

    @property
    def _rebound(self) -> dict[str, str]:
        """The keys that the GM has chosen, by action. A line that cannot be read leaves its action the usual keys."""
        lines = (line.partition("=") for line in self.preferences.keys)
        return {id_: keys for id_, equals, keys in lines if equals and all(key.toString() for key in _keys(keys))}

    def _bind(self) -> None:
        rebound = self._rebound
        for action in TABLE:
            made = self.by_id[action.id]
            made.setShortcuts(_keys(rebound.get(action.id, action.keys)))
            HINTS[action.id] = f" ({key})" if (key := made.shortcut().toString(NATIVE)) else ""
            _describe(made, self._shown[action.id][1], HINTS[action.id])

    def rivals(self, action: Action, key: QKeySequence) -> list[Action]:
        """The others that have this key, on a screen that it is on."""
        near = (other for other in TABLE if other is not action and set(other.where) & set(action.where))
        return [other for other in near if key in self.by_id[other.id].shortcuts()]

    def rebind(self, action: Action, keys: list[QKeySequence]) -> None:
        """Its rivals give the keys up."""
        rebound = self._rebound | {action.id: QKeySequence.listToString(keys)}
        for rival in (rival for key in keys for rival in self.rivals(action, key)):
            kept = [key for key in self.by_id[rival.id].shortcuts() if key not in keys]
            rebound[rival.id] = QKeySequence.listToString(kept)
        self._keep(rebound)

    def reset_keys(self) -> None:
        self._keep({})

    def _keep(self, rebound: dict[str, str]) -> None:
        self.preferences.keys = [f"{id_}={keys}" for id_, keys in rebound.items()]
        self._bind()
        hint_afresh()

    def keys_of(self, action: Action) -> str:
        return " or ".join(key.toString(NATIVE) for key in self.by_id[action.id].shortcuts())

    def refresh(self) -> None:
        desk = self._desk
        holds = cache(lambda test: bool(test(desk)))  # many share one
        for action in TABLE:
            is_here = desk.in_view.mode in action.where
            enabled = is_here and holds(action.enabled)
            shown = enabled, action.relabel(desk).strip() if action.relabel and is_here else action.label
            if shown != self._shown[action.id]:
                self._shown[action.id] = shown
                self.by_id[action.id].setEnabled(enabled)
                _describe(self.by_id[action.id], shown[1], HINTS[action.id])


def _keys(listed: str) -> list[QKeySequence]:
    return [key for key in QKeySequence.listFromString(listed) if not key.isEmpty()]


def _describe(action: QAction, text: str, hint: str) -> None:
    action.setText(literal(text))
    action.setToolTip(tooltip(text.rstrip("…") + hint))
