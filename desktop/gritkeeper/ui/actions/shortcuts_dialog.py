"""The list of keys, in which they are rebound."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QKeySequenceEdit, QWidget

from gritkeeper.ui.actions.key_hints import TYPING
from gritkeeper.ui.actions.registry import NATIVE, Actions
from gritkeeper.ui.app.menus import ANYWHERE, BOARDS, MENUS, TABLE, Action
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets.basic import button, hbox, label, say, soon, vbox
from gritkeeper.ui.widgets.text_table import Items, Steering, TextTable
from gritkeeper.ui.widgets.theme import font

_FOR_MOVING = {"Return", "Enter", "Esc", "Tab", "Backtab", "Space", "Backspace", "Menu", "CapsLock"}
_FOR_MOVING |= {"Up", "Down", "Left", "Right", "Home", "End", "PgUp", "PgDown"}


class Key(NamedTuple):
    does: str
    where: str
    keys: str
    action: Action | None = None  # none if it is fixed


def _where(screens: tuple[str, ...]) -> str:
    return "Everywhere" if screens == ANYWHERE else ", ".join(name.capitalize() for name in screens)


def all_keys(actions: Actions, first: str = "fight") -> list[Key]:
    """Those of one screen come first, and then those that have a key."""
    fixed = [Key("Deal damage", _where(BOARDS), "any digit"), Key("Heal", _where(BOARDS), "+")]
    rows = [Key(each.label.rstrip("…"), _where(each.where), actions.keys_of(each), each) for each in TABLE]

    def order(row: Key) -> tuple[bool, bool, bool]:
        where = row.action.where if row.action else BOARDS
        return first not in where, not row.keys, where == ANYWHERE

    return sorted(fixed + rows, key=order)


def _objection(key: QKeySequence) -> str:
    bare = key.toString().replace("Shift+", "").replace("Num+", "")
    if len(bare) == 1 and bare in TYPING:
        return "starts typing damage"
    if bare in _FOR_MOVING:
        return "is needed for moving about and typing"
    return "opens a menu" * any(key == QKeySequence.mnemonic(title) for title in MENUS)


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, actions: Actions, screen: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Keys")
        self.resize(720, min(720, parent.height() - 40))
        self._actions, self._all = actions, all_keys(actions, screen)
        rows = Items[Key](("To", "On", "Press"), lambda key: key[:3], lambda key, at: ("text", "muted", "guard")[at])
        self.listing = TextTable(rows, "Keys", {1: 190, 2: 190}, 28)
        self.field = Steering(self.listing, "Find a command or a key")
        self.change = button("Change its key…", self._ask, "primary")
        self.remove = button("Remove its key", self._remove)
        foot = hbox(button("Reset them all", self._reset), None, self.remove, self.change, button("Close", self.reject))
        self.setLayout(vbox(self.field, self.listing, foot, gap=10, margins=(16, 14)))
        self.change.setDefault(True)
        self.field.textChanged.connect(lambda: self._list(None))
        self.listing.selectionModel().selectionChanged.connect(self._reselected)
        self.listing.doubleClicked.connect(self.change.click)
        self._list(None)

    @property
    def _chosen(self) -> Action | None:
        return next((key.action for key in self.listing.chosen()), None)

    def _list(self, keep: Action | None) -> None:
        wanted = self.field.text().strip().casefold()
        now = (key._replace(keys=self._actions.keys_of(key.action)) if key.action else key for key in self._all)
        found = [key for key in now if wanted in f"{key.does} {key.keys}".casefold()]
        if not keep:
            self.listing.rows.fill([])
        found.sort(key=lambda key: bool(wanted) and wanted != key.keys.casefold())
        self.listing.refill(found, lambda key: keep is not None and key.action is keep)
        self._reselected()

    def _reselected(self) -> None:
        self.change.setEnabled(self._chosen is not None)
        self.remove.setEnabled(bool(self._chosen and self._actions.keys_of(self._chosen)))

    def _ask(self) -> None:
        if action := self._chosen:
            dialog = RebindDialog(self, self._actions, action)
            dialog.accepted.connect(lambda: self._list(action))
            dialog.open()

    def _remove(self) -> None:
        if action := self._chosen:
            self._actions.rebind(action, [])
            self._list(action)

    def _reset(self) -> None:
        self._actions.reset_keys()
        self._list(self._chosen)


class RebindDialog(ChangeDialog):
    """A free key is taken at once. One that is another's needs an Enter too."""

    def __init__(self, parent: QWidget, actions: Actions, action: Action) -> None:
        super().__init__(parent, action.label.rstrip("…"), "Take it", 420)
        self._actions, self._action = actions, action
        self.field = QKeySequenceEdit(maximumSequenceLength=1)
        self.field.setAccessibleName("The new key")
        self.field.installEventFilter(self)
        self.field.keySequenceChanged.connect(self._pressed)
        self.lay_out(vbox(label("Press the new key.", "muted", font(13)), self.field))
        self.confirm.setEnabled(False)
        self.field.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.reject()
            return True
        return False

    def _pressed(self, key: QKeySequence) -> None:
        if key.isEmpty():
            return
        objection, rivals = _objection(key), self._actions.rivals(self._action, key)
        self.confirm.setEnabled(not objection)
        if objection:
            say(self.refusal, f"{key.toString(NATIVE)} {objection}. Press another.")
        elif rivals:
            names = " and ".join(f"“{rival.label.rstrip('…')}”" for rival in rivals)
            say(self.refusal, f"{key.toString(NATIVE)} is the key of {names}, which would lose it.")
            self.confirm.setFocus()
        else:
            # Later: the field signals again as it loses focus, and a dialog closed twice locks the app.
            self.field.blockSignals(True)
            soon(self, self.accept)

    def submit(self) -> bool:
        self._actions.rebind(self._action, [self.field.keySequence()])
        return True
