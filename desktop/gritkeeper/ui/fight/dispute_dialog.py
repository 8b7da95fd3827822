"""Asks which to keep, of party members who changed elsewhere while this fight was paused."""

from PySide6.QtWidgets import QRadioButton, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.statblock import describe_gauges, describe_state
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets.basic import Item, container, label, literal, vbox
from gritkeeper.ui.widgets.theme import STRONG, font


class DisputeDialog(ChangeDialog):
    def __init__(self, parent: QWidget, encounter: Encounter) -> None:
        super().__init__(parent, "Which do you keep?", "Keep these", 620)
        self._encounter, fight = encounter, encounter.fight
        self.elsewhere: dict[int, QRadioButton] = {}
        choices, in_progress = [], carry_over.changed_only_by_gm(encounter)
        for who, member in carry_over.find_conflicts(encounter).items():
            ruleset = encounter.ruleset_of(who)
            versions = fight.target(who), carry_over.with_party_version(encounter, who, member)
            here, there = (describe_state(ruleset, target) or "unhurt" for target in versions)
            stays = QRadioButton(literal(f"As in this fight: {here}", 540))
            self.elsewhere[who] = QRadioButton(literal(f"As in the party now: {there}", 540))
            # An old or a prepared fight must not overwrite today's party on a hasty Enter.
            usual = stays if who in in_progress else self.elsewhere[who]
            usual.setChecked(True)
            name = label(fight.profiles[who].name, face=font(15, STRONG), wrap=True)
            lines: list[Item] = [name]
            for choice, target in zip((stays, self.elsewhere[who]), versions, strict=True):
                lines.append(choice)
                if versions[0].stats != versions[1].stats:
                    lines.append(
                        vbox(label(describe_gauges(ruleset, target), "muted", font(13), wrap=True), margins=(24, 0))
                    )
            choices.append(container(vbox(*lines, gap=5)))
        why = label(f"They have changed elsewhere since they came into {fight.info.name}.", "muted", wrap=True)
        self.lay_out(vbox(why, *choices, gap=14))
        self.confirm.setFocus()

    def submit(self) -> bool:
        carry_over.resolve_conflicts(
            self._encounter, [who for who, choice in self.elsewhere.items() if choice.isChecked()]
        )
        return True
