"""Lists the combatants that match a name typed after @, for the GM to pick one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from gritkeeper.pending.entry_parser import AmbiguousName
from gritkeeper.ui.board.table.model import CombatantModel
from gritkeeper.ui.board.tray.chips import ChipRow
from gritkeeper.ui.widgets.controls import button, button_text

_PAGE_SIZE = 8


class NamePicker(ChipRow):
    clicked = Signal()

    def __init__(self, model: CombatantModel) -> None:
        super().__init__()
        self._model, self._typed_name = model, ""
        self.picked: dict[str, int] = {}  # the combatant's id, by the name as it was typed
        self.matches: list[int] = []
        self.hide()

    def show_matches(self, ambiguity: AmbiguousName | None, is_typing: bool) -> None:
        """Show the matches while the GM types. A pick ends the ambiguity, but they stay, for the arrow keys."""
        matches = self.matches if self.picked else []
        if ambiguity:
            self._typed_name, matches = ambiguity.typed, ambiguity.candidates
        if self.matches or (matches and is_typing):
            self.matches = matches if is_typing else []
            self.setVisible(bool(self.matches))
            first = (self._picked_index() or 0) // _PAGE_SIZE * _PAGE_SIZE
            self.fill(map(self._make_button, self.matches[first : first + _PAGE_SIZE]))

    def step(self, step: int) -> None:
        if (index := self._picked_index()) is None:
            index = -1 if step > 0 else 0  # so that Down picks the first, and Up the last
        self.picked[self._typed_name] = self.matches[(index + step) % len(self.matches)]

    def _picked_index(self) -> int | None:
        return next((self.matches.index(who) for who in self.picked.values() if who in self.matches), None)

    def _make_button(self, who: int) -> QPushButton:
        name_button = button("", partial(self._pick, who))
        name_button.setText(button_text(self._model.row_and_preview(who)[0].name, 140))
        name_button.setCheckable(True)
        name_button.setChecked(who in self.picked.values())
        return name_button

    def _pick(self, who: int) -> None:
        self.picked[self._typed_name] = who
        self.clicked.emit()
