"""Saves one combatant of a fight to the bestiary or the party."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.campaign.write_back.overwrite_check import OverwriteLoss, find_loss
from gritkeeper.domain.names import join_names
from gritkeeper.domain.statblock import Statblock, describe_gauges
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.widgets.controls import button_text
from gritkeeper.ui.widgets.labels import caption, label
from gritkeeper.ui.widgets.layouts import LayoutItem, vbox


def ask_and_store(screen: EncounterScreen, who: int, with_state: bool) -> None:
    """Store the combatant, with its damage if `with_state` or if it is a character. This may open a dialog first."""

    def ask_or_store() -> None:
        loss = find_loss(screen.encounter, who, with_state)
        lasting = carry_over.lasting_conditions(screen.encounter, [who]) if with_state else []
        if loss or lasting:
            StoreDialog(screen, who, with_state, lasting, loss).open()
        else:
            _store(screen, who, with_state)

    screen.attempt(ask_or_store)


def _store(screen: EncounterScreen, who: int, with_state: bool, cleared: Sequence[str] = ()) -> None:
    replaces = carry_over.key_to_replace(screen.encounter, who, with_state)
    origin = carry_over.store_combatant(screen.encounter, who, with_state, cleared)
    where = "party" if origin.in_party else "bestiary"
    notice = f"This replaces the {where}'s {origin.name}." if replaces else f"{origin.name} is now in the {where}."
    screen.notify(notice)


class StoreDialog(ChangeDialog):
    def __init__(
        self, screen: EncounterScreen, who: int, with_state: bool, lasting: list[str], loss: OverwriteLoss | None
    ) -> None:
        if loss:
            where = "party" if loss.current.in_party else "bestiary"
            super().__init__(screen, f"Replace the {where}'s {loss.current.profile.name}?", "Replace", 520)
        else:
            super().__init__(screen, f"Keep {screen.encounter.fight.profiles[who].name} for later", "Keep", 460)
        self._screen, self._who, self._with_state = screen, who, with_state
        self.condition_boxes = {name: QCheckBox(button_text(f"End {name}")) for name in lasting}
        body: list[LayoutItem] = []
        if loss:
            body += [
                label(f"You would lose what has changed there since: {join_names(loss.parts)}.", wrap=True),
                self._describe_version(f"In the {where} now", loss.current),
                self._describe_version("From this fight", loss.replacement),
            ]
        if lasting:
            hint = label("Tick each condition that it will no longer have when it comes back.", "muted", wrap=True)
            body.append(vbox(hint, *self.condition_boxes.values(), gap=8))
        self.lay_out(vbox(*body, gap=12))
        default = self.cancel if loss else self.confirm  # a hasty Enter must lose nothing
        default.setDefault(True)
        default.setFocus()

    def _describe_version(self, title: str, statblock: Statblock) -> LayoutItem:
        ruleset = self._screen.encounter.rulesets[statblock.profile.ruleset]
        target = statblock.target(ruleset)
        details = [describe_gauges(ruleset, target), *(condition.caption for condition in target.conditions)]
        return vbox(caption(title), label(" · ".join(details), wrap=True), gap=2)

    def submit(self) -> bool:
        cleared = [name for name, box in self.condition_boxes.items() if box.isChecked()]
        _store(self._screen, self._who, self._with_state, cleared)
        return True
