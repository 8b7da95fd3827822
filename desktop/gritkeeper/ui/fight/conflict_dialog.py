"""The dialog that asks which version to keep of each party member who has changed elsewhere since joining a fight."""

from PySide6.QtWidgets import QRadioButton, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.statblock import describe_gauges, describe_state
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets.controls import button_text
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import LayoutItem, container, vbox
from gritkeeper.ui.widgets.theme import STRONG, font


class ConflictDialog(ChangeDialog):
    def __init__(self, parent: QWidget, encounter: Encounter) -> None:
        super().__init__(parent, "Which do you keep?", "Keep these", 620)
        self._encounter, fight = encounter, encounter.fight
        self.party_versions: dict[int, QRadioButton] = {}  # by combatant
        choices, changed_only_by_gm = [], carry_over.changed_only_by_gm(encounter)
        for who, member in carry_over.find_conflicts(encounter).items():
            ruleset = encounter.ruleset_of(who)
            in_fight, in_party = fight.target(who), carry_over.with_party_version(encounter, who, member)
            here, there = (describe_state(ruleset, target) or "unhurt" for target in (in_fight, in_party))
            fight_version = QRadioButton(button_text(f"As in this fight: {here}", 540))
            self.party_versions[who] = QRadioButton(button_text(f"As in the party now: {there}", 540))
            # An old or a prepared fight must not overwrite today's party on a hasty Enter.
            default = fight_version if who in changed_only_by_gm else self.party_versions[who]
            default.setChecked(True)
            lines: list[LayoutItem] = [label(fight.profiles[who].name, face=font(15, STRONG), wrap=True)]
            for choice, target in ((fight_version, in_fight), (self.party_versions[who], in_party)):
                lines.append(choice)
                if in_fight.stats != in_party.stats:
                    gauges = label(describe_gauges(ruleset, target), "muted", font(13), wrap=True)
                    lines.append(vbox(gauges, margins=(24, 0)))
            choices.append(container(vbox(*lines, gap=5)))
        reason = label(f"They have changed elsewhere since they came into {fight.info.name}.", "muted", wrap=True)
        self.lay_out(vbox(reason, *choices, gap=14))
        self.confirm.setFocus()

    def submit(self) -> bool:
        from_party = [who for who, choice in self.party_versions.items() if choice.isChecked()]
        carry_over.resolve_conflicts(self._encounter, from_party)
        return True
