"""The controls for a forecast's tactics."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tactics import MAX_AREA_TARGETS, Tactics
from gritkeeper.ui.forms.editors import choice_editor
from gritkeeper.ui.widgets.controls import button_text
from gritkeeper.ui.widgets.labels import caption, tooltip
from gritkeeper.ui.widgets.layouts import vbox

_PARTY = {"The party focuses on one": "focus", "The party spreads attacks": "spread"}
_ENEMIES = {"The enemies focus on one": "focus", "The enemies spread attacks": "spread"}
_AREAS = {f"An area catches {count}": count for count in range(1, MAX_AREA_TARGETS + 1)}
_TARGETING_TIP = "To focus is to attack the first foe in the turn order who stands. To spread is to pick one at random."
_BEST_TIP = (
    "Each takes the action that hurts its target most, by the game's rules. "
    "Without this, it takes its strongest limited attack, and then its first."
)
_HEAL_TIP = "A healer helps whoever is down or at half health, unless half of the heal would be wasted."
_FIRE_TIP = "Whoever has it spends an action to end it, if three more ticks would cost a third of the health left."
_FIRE_TEXT_WIDTH = 190


class TacticsPanel(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        usual = Tactics()
        self.party = choice_editor("The party: tactic", _PARTY)
        self.enemies = choice_editor("The enemies: tactic", _ENEMIES)
        self.area = choice_editor("How many an area catches", _AREAS)
        for editor, value in (
            (self.party, usual.party),
            (self.enemies, usual.enemies),
            (self.area, usual.area_targets),
        ):
            editor.write(value)
            editor.changed.connect(self.changed)
        for editor in (self.party, self.enemies):
            editor.widget.setToolTip(tooltip(_TARGETING_TIP))
        self.best_ability = self._checkbox("Use the best ability", usual.best_ability, _BEST_TIP)
        self.heals = self._checkbox("Heal a friend who is low", usual.heals, _HEAL_TIP)
        self.fires = self._checkbox("Put out a fire", usual.puts_out_fires, _FIRE_TIP)
        choices = self.party.widget, self.enemies.widget, self.area.widget
        self.setLayout(vbox(caption("Tactics"), *choices, self.best_ability, self.heals, self.fires, gap=4))

    def _checkbox(self, text: str, is_checked: bool, tip: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setChecked(is_checked)
        box.setToolTip(tooltip(tip))
        box.toggled.connect(self.changed)
        return box

    @property
    def tactics(self) -> Tactics:
        switches = (box.isChecked() for box in (self.best_ability, self.heals, self.fires))
        best_ability, heals, puts_out_fires = switches
        return Tactics(self.party.read(), self.enemies.read(), best_ability, heals, puts_out_fires, self.area.read())

    def fill(self, request: ForecastRequest) -> None:
        """Show only the controls that this fight calls for."""
        called_for = request.tactics_called_for
        self.party.widget.setVisible(called_for.party)
        self.enemies.widget.setVisible(called_for.enemies)
        self.area.widget.setVisible(called_for.areas)
        self.best_ability.setVisible(called_for.best_ability)
        self.heals.setVisible(called_for.heals)
        self.fires.setVisible(bool(called_for.fires))
        self.fires.setText(button_text(f"Act to end {' or '.join(called_for.fires)}", _FIRE_TEXT_WIDTH))
        self.setVisible(request.has_both_sides and any(called_for))
