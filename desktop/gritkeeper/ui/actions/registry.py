"""Makes the Qt actions and menus, binds their keys, and keeps them enabled and labelled for the current screen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from gritkeeper.ui.actions.key_hints import KEY_HINTS, refresh_key_hints
from gritkeeper.ui.actions.menu_action import MenuAction
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.widgets.controls import button_text
from gritkeeper.ui.widgets.labels import tooltip

TargetT = TypeVar("TargetT")

NATIVE_TEXT = QKeySequence.SequenceFormat.NativeText
SEPARATOR = "-"


@dataclass
class _Registration:
    action: MenuAction[Any]
    get_target: Callable[[], object]
    # What the Qt action now shows. Comparing with these is much quicker than asking Qt after every hit.
    label: str
    is_enabled: bool = True


class ActionRegistry(QObject):
    """Call `register` for every list of actions, and then `build_menus`."""

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self._registrations: dict[str, _Registration] = {}
        self.by_id: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}  # by id
        self.menu_titles: dict[MenuAction[Any], str] = {}  # of every action, in the order of the menus

    @property
    def declared(self) -> list[MenuAction[Any]]:
        """Return every action, in the order of the menus."""
        return list(self.menu_titles)

    def register(self, actions: Iterable[MenuAction[TargetT]], get_target: Callable[[], TargetT]) -> None:
        """Add actions whose functions are to be given whatever `get_target` returns at the time."""
        for action in actions:
            assert action.id not in self._registrations, f"Two actions have the id {action.id}."
            self._registrations[action.id] = _Registration(action, get_target, action.label)

    def build_menus(self, menu_bar: QMenuBar, menus: Mapping[str, tuple[str, Sequence[str]]]) -> None:
        """Make a menu for each id in `menus`, which gives its title and the ids of its actions."""
        for menu_id, (title, action_ids) in menus.items():
            menu = self.menus[menu_id] = menu_bar.addMenu(title)
            for id_ in action_ids:
                if id_ == SEPARATOR:
                    menu.addSeparator()
                else:
                    menu.addAction(self._make_qt_action(self._registrations[id_]))
                    self.menu_titles[self._registrations[id_].action] = title
        left_out = self._registrations.keys() - self.by_id.keys()
        assert not left_out, f"These actions are in no menu: {left_out}"
        self._bind_keys()

    def _make_qt_action(self, registration: _Registration) -> QAction:
        action = registration.action
        qt_action = self.by_id[action.id] = QAction(action.label, self)
        qt_action.setAutoRepeat(action.repeats)
        qt_action.triggered.connect(lambda: action.run(registration.get_target()))
        return qt_action

    def refresh(self, screen: str) -> None:
        """Enable and label the actions for the named screen. This runs after every hit."""
        passes = cache(lambda test, get_target: bool(test(get_target())))  # many actions share one test
        for registration in self._registrations.values():
            action, get_target = registration.action, registration.get_target
            label, is_enabled = action.label, False
            if screen in action.screens:
                is_enabled = action.enabled is None or passes(action.enabled, get_target)
                if action.current_label:
                    label = action.current_label(get_target()).strip()
            if label != registration.label or is_enabled != registration.is_enabled:
                registration.label, registration.is_enabled = label, is_enabled
                self.by_id[action.id].setEnabled(is_enabled)
                self._show_label(action.id)

    def _show_label(self, id_: str) -> None:
        label = self._registrations[id_].label
        self.by_id[id_].setText(button_text(label))
        self.by_id[id_].setToolTip(tooltip(label.rstrip("…") + KEY_HINTS[id_]))

    def trigger_ctrl_digit(self, digit: int) -> None:
        key = QKeySequence(f"Ctrl+{digit}")
        for qt_action in self.by_id.values():
            if qt_action.isEnabled() and key in qt_action.shortcuts():
                qt_action.trigger()
                return

    def keys_text(self, action: MenuAction[Any]) -> str:
        return " or ".join(key.toString(NATIVE_TEXT) for key in self.by_id[action.id].shortcuts())

    def conflicts(self, action: MenuAction[Any], key: QKeySequence) -> list[MenuAction[Any]]:
        """Return the other actions that have this key and share a screen with this action."""
        others = (other for other in self.declared if other is not action and set(other.screens) & set(action.screens))
        return [other for other in others if key in self.by_id[other.id].shortcuts()]

    def rebind(self, action: MenuAction[Any], keys: list[QKeySequence]) -> None:
        """Give the action these keys, and take them away from any action that conflicts with it."""
        custom_keys = self._custom_keys() | {action.id: QKeySequence.listToString(keys)}
        for other in (other for key in keys for other in self.conflicts(action, key)):
            remaining = [key for key in self.by_id[other.id].shortcuts() if key not in keys]
            custom_keys[other.id] = QKeySequence.listToString(remaining)
        self._save_custom_keys(custom_keys)

    def reset_keys(self) -> None:
        self._save_custom_keys({})

    def _custom_keys(self) -> dict[str, str]:
        """Return the keys that the GM has chosen, by action id. A line that cannot be read is left out."""
        lines = (line.partition("=") for line in self._preferences.keys)
        return {id_: keys for id_, equals, keys in lines if equals and all(key.toString() for key in _parse_keys(keys))}

    def _save_custom_keys(self, custom_keys: dict[str, str]) -> None:
        self._preferences.keys = [f"{id_}={keys}" for id_, keys in custom_keys.items()]
        self._bind_keys()
        refresh_key_hints()

    def _bind_keys(self) -> None:
        custom_keys = self._custom_keys()
        for action in self.declared:
            qt_action = self.by_id[action.id]
            qt_action.setShortcuts(_parse_keys(custom_keys.get(action.id, action.keys)))
            first_key = qt_action.shortcut().toString(NATIVE_TEXT)
            KEY_HINTS[action.id] = f" ({first_key})" if first_key else ""
            self._show_label(action.id)


def _parse_keys(text: str) -> list[QKeySequence]:
    return [key for key in QKeySequence.listFromString(text) if not key.isEmpty()]
