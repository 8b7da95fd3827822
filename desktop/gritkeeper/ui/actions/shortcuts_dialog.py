"""The dialog that lists every key, and the one that rebinds a key."""

from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QWidget

from gritkeeper.ui.actions.key_hints import TRAY_KEYS
from gritkeeper.ui.actions.menu_action import BOARDS, EVERYWHERE, MenuAction
from gritkeeper.ui.actions.registry import NATIVE_TEXT, ActionRegistry
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import label, set_text_or_hide
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, ListSearchField, TextTable
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import call_soon

_NAVIGATION_KEYS = {"Return", "Enter", "Esc", "Tab", "Backtab", "Space", "Backspace", "Menu", "CapsLock"}
_NAVIGATION_KEYS |= {"Up", "Down", "Left", "Right", "Home", "End", "PgUp", "PgDown"}
_COLUMN_COLOURS = ("text", "muted", "guard")


class _Row(NamedTuple):
    name: str
    screens: tuple[str, ...]
    keys: str
    action: MenuAction[Any] | None = None  # None for a key that cannot be rebound

    def cells(self) -> tuple[str, str, str]:
        where = "Everywhere" if self.screens == EVERYWHERE else ", ".join(name.capitalize() for name in self.screens)
        return self.name, where, self.keys


def _all_rows(actions: ActionRegistry, screen: str) -> list[_Row]:
    """Return the rows, with first those that work on the named screen, and among them first those that have a key."""
    rows = [_Row("Deal damage", BOARDS, "any digit"), _Row("Heal", BOARDS, "+")]
    for action in actions.declared:
        rows.append(_Row(action.label.rstrip("…"), action.screens, actions.keys_text(action), action))
    return sorted(rows, key=lambda row: (screen not in row.screens, not row.keys, row.screens == EVERYWHERE))


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget, actions: ActionRegistry, screen: str) -> None:
        super().__init__(parent, "Keys")
        self.resize(720, min(720, parent.height() - 40))
        self._actions, self._rows = actions, _all_rows(actions, screen)
        model = ItemTableModel[_Row](("To", "On", "Press"), _Row.cells, lambda row, column: _COLUMN_COLOURS[column])
        self.listing = TextTable(model, "Keys", {1: 190, 2: 190}, 28)
        self.field = ListSearchField(self.listing, "Find a command or a key")
        self.change = button("Change its key…", self._ask_for_key, "primary")
        self.remove = button("Remove its key", self._remove_key)
        reset, close = button("Reset all keys", self._reset_keys), button("Close", self.reject)
        footer = hbox(reset, None, self.remove, self.change, close)
        self.setLayout(vbox(self.field, self.listing, footer, gap=10, margins=(16, 14)))
        self.change.setDefault(True)
        self.field.textChanged.connect(lambda: self._refill(None))
        self.listing.selectionModel().selectionChanged.connect(self._enable_buttons)
        self.listing.doubleClicked.connect(self.change.click)
        self._refill(None)

    @property
    def _selected_action(self) -> MenuAction[Any] | None:
        return next((row.action for row in self.listing.selected_items()), None)

    def _refill(self, select: MenuAction[Any] | None) -> None:
        """List the rows that match the search, with their present keys. A row whose key is the search comes first."""
        query = self.field.text().strip().casefold()
        rows = (row._replace(keys=self._actions.keys_text(row.action)) if row.action else row for row in self._rows)
        matches = [row for row in rows if query in f"{row.name} {row.keys}".casefold()]
        if query:
            matches.sort(key=lambda row: row.keys.casefold() != query)
        if not select:
            self.listing.rows.fill([])  # so that the first row is selected
        self.listing.refill(matches, lambda row: select is not None and row.action is select)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        action = self._selected_action
        self.change.setEnabled(action is not None)
        self.remove.setEnabled(bool(action and self._actions.keys_text(action)))

    def _ask_for_key(self) -> None:
        if action := self._selected_action:
            dialog = RebindDialog(self, self._actions, action)
            dialog.accepted.connect(lambda: self._refill(action))
            dialog.open()

    def _remove_key(self) -> None:
        if action := self._selected_action:
            self._actions.rebind(action, [])
            self._refill(action)

    def _reset_keys(self) -> None:
        self._actions.reset_keys()
        self._refill(self._selected_action)


class RebindDialog(ChangeDialog):
    """Takes a free key as soon as it is pressed. A key that another action has must be confirmed with Enter."""

    def __init__(self, parent: QWidget, actions: ActionRegistry, action: MenuAction[Any]) -> None:
        super().__init__(parent, action.label.rstrip("…"), "Use this key", 420)
        self._actions, self._action = actions, action
        self.field = QKeySequenceEdit(maximumSequenceLength=1)
        self.field.setAccessibleName("The new key")
        self.field.installEventFilter(self)
        self.field.keySequenceChanged.connect(self._on_key_pressed)
        self.lay_out(vbox(label("Press the new key.", "muted", font(13)), self.field))
        self.confirm.setEnabled(False)
        self.field.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.reject()
            return True
        return False

    def _why_reserved(self, key: QKeySequence) -> str:
        """Return why no action may have this key, or an empty string if one may."""
        base_key = key.toString().replace("Shift+", "").replace("Num+", "")
        if len(base_key) == 1 and base_key in TRAY_KEYS:
            return "starts typing damage"
        if base_key in _NAVIGATION_KEYS:
            return "is needed for moving about and typing"
        if any(key == QKeySequence.mnemonic(menu.title()) for menu in self._actions.menus.values()):
            return "opens a menu"
        return ""

    def _on_key_pressed(self, key: QKeySequence) -> None:
        if key.isEmpty():
            return
        reason, conflicts = self._why_reserved(key), self._actions.conflicts(self._action, key)
        self.confirm.setEnabled(not reason)
        if reason:
            set_text_or_hide(self.refusal, f"{key.toString(NATIVE_TEXT)} {reason}. Press another.")
        elif conflicts:
            names = " and ".join(f"“{other.label.rstrip('…')}”" for other in conflicts)
            set_text_or_hide(self.refusal, f"{key.toString(NATIVE_TEXT)} is the key of {names}, which would lose it.")
            self.confirm.setFocus()
        else:
            # The field signals again as it loses focus, and a dialog that is closed twice locks the app.
            self.field.blockSignals(True)
            call_soon(self, self.accept)

    def submit(self) -> bool:
        self._actions.rebind(self._action, [self.field.keySequence()])
        return True
