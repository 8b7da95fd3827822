"""Those whom a typed name fits, for the GM to pick one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from gritkeeper.pending.entry_parser import AmbiguousName
from gritkeeper.ui.board.table.model import CombatantModel
from gritkeeper.ui.board.tray.chips import Shelf
from gritkeeper.ui.widgets.basic import button, literal

_MAX_SHOWN = 8


class NamePicker(Shelf):
    clicked = Signal()

    def __init__(self, rows: CombatantModel) -> None:
        super().__init__()
        self._rows, self._typed = rows, ""
        self.picked: dict[str, int] = {}  # by what was typed
        self.listed: list[int] = []
        self.hide()

    def offer(self, doubt: AmbiguousName | None, is_typing: bool) -> None:
        """Once one is picked there is no doubt, but the list stays up while the arrows move through it."""
        self._typed = doubt.typed if doubt else self._typed
        listed = (doubt.candidates if doubt else self.listed * bool(self.picked)) * is_typing
        if listed or self.listed:
            self.listed = listed
            self.setVisible(bool(listed))
            first = (self._place or 0) // _MAX_SHOWN * _MAX_SHOWN
            self.fill(map(self._button, listed[first : first + _MAX_SHOWN]))

    def step(self, by: int) -> None:
        now = self._place
        self.picked[self._typed] = self.listed[min(0, by) if now is None else (now + by) % len(self.listed)]

    @property
    def _place(self) -> int | None:
        return next((self.listed.index(who) for who in self.picked.values() if who in self.listed), None)

    def _button(self, who: int) -> QPushButton:
        made = button("", partial(self._click, who))
        made.setText(literal(self._rows.shown(who)[0].name, 140))
        made.setCheckable(True)
        made.setChecked(who in self.picked.values())
        return made

    def _click(self, who: int) -> None:
        self.picked[self._typed] = who
        self.clicked.emit()
