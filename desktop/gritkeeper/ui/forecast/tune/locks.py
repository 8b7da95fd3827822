"""The stats that tuning must leave alone: a menu to lock any, and a button for each that unlocks it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.domain.names import name_of_group
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tuning.adjustments import enemy_kind, standing_enemies
from gritkeeper.forecast.tuning.aim import Lock
from gritkeeper.ui.widgets.controls import MenuButton, add_checkable, button, button_text
from gritkeeper.ui.widgets.layouts import WrappingRow, clear_layout, vbox


class Locks(QWidget):
    changed = Signal()

    _request: ForecastRequest

    def __init__(self) -> None:
        super().__init__()
        self.locked: list[Lock] = []
        self.menu_button = MenuButton(self._list_enemies, "Choose stats that no proposal may change")
        self.menu_button.setText("Lock a stat")
        self._layout = vbox()
        self.setLayout(self._layout)
        self.hide()

    def set_request(self, request: ForecastRequest) -> None:
        """Drop the locks of enemies that this fight does not have."""
        self._request = request
        names = {Lock.name_of(request.fight, who) for who in request.fight.profiles}
        self._set([lock for lock in self.locked if lock.name in names])

    def toggle(self, lock: Lock) -> None:
        self._set([each for each in self.locked if each != lock] if lock in self.locked else [*self.locked, lock])
        self.changed.emit()

    def _set(self, locked: list[Lock]) -> None:
        if locked != self.locked:
            self.locked = locked
            clear_layout(self._layout)
            buttons = [button(f"{lock} is locked  ×", partial(self.toggle, lock), "small", "Unlock") for lock in locked]
            self._layout.addWidget(WrappingRow(self, buttons, gap=4))
            self.setVisible(bool(locked))

    def _list_enemies(self, menu: QMenu) -> None:
        for old in menu.findChildren(QMenu):  # `clear` leaves submenus behind
            old.deleteLater()
        fight = self._request.fight
        for members in standing_enemies(self._request):
            submenu = menu.addMenu(button_text(name_of_group([fight.profiles[who].name for who in members])))
            submenu.aboutToShow.connect(partial(self._list_stats, submenu, members))
        if menu.isEmpty():
            menu.addAction("No enemy is standing").setEnabled(False)

    def _list_stats(self, menu: QMenu, members: tuple[int, ...]) -> None:
        menu.clear()
        for stat in enemy_kind(self._request, members).stats:
            lock = Lock.of(self._request.fight, stat)
            add_checkable(menu, button_text(lock.label), partial(self.toggle, lock), lock in self.locked)
