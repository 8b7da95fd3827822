"""Asks which to keep, of party members who changed elsewhere while this fight was paused."""

from PySide6.QtWidgets import QRadioButton, QWidget

from gritkeeper.campaign import carrying
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.statblock import how_left
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.theme import STRONG, font
from gritkeeper.ui.widgets import down, holding, label, literal


class DisputeDialog(ChangeDialog):
    def __init__(self, parent: QWidget, encounter: Encounter) -> None:
        super().__init__(parent, "Which do you keep?", "Keep these", 620)
        self._encounter, fight = encounter, encounter.fight
        self.elsewhere: dict[int, QRadioButton] = {}
        choices, handed_back = [], carrying.handed_back_before(encounter)
        for who, member in carrying.disputed(encounter).items():
            ruleset = encounter.game(who).ruleset
            here, there = (
                how_left(ruleset, target) or "unhurt" for target in (fight.target(who), member.target(ruleset))
            )
            stays = QRadioButton(literal(f"As in this fight: {here}", 540))
            self.elsewhere[who] = QRadioButton(literal(f"As in the party now: {there}", 540))
            # An old fight that was opened again must not overwrite today's party on a hasty Enter.
            usual = self.elsewhere[who] if who in handed_back else stays
            usual.setChecked(True)
            name = label(fight.profiles[who].name, face=font(15, STRONG), wrap=True)
            choices.append(holding(down(name, stays, self.elsewhere[who], gap=5)))
        why = label(f"They have changed elsewhere since they came into {fight.heading.name}.", "muted", wrap=True)
        self.lay_out(down(why, *choices, gap=14))
        self.confirm.setFocus()

    def submit(self) -> bool:
        carrying.settle(self._encounter, [who for who, choice in self.elsewhere.items() if choice.isChecked()])
        return True
