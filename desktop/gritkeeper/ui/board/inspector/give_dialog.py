"""The dialog that gives one of a combatant's items to another combatant."""

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.abilities import GiveItem
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets.controls import ComboBox
from gritkeeper.ui.widgets.labels import caption, set_text_or_hide
from gritkeeper.ui.widgets.layouts import vbox


def _receivers(scene: Scene, who: int) -> list[int]:
    """Return the others of the same game, those on the giver's side first."""
    profiles, giver = scene.fight.profiles, scene.fight.profiles[who]
    others = [other for other in scene.fight.lineup if other != who and not profiles[other].side.is_hazard]
    same_game = (other for other in others if profiles[other].ruleset == giver.ruleset)
    return sorted(same_game, key=lambda other: profiles[other].side.opposes(giver.side))


class GiveDialog(ChangeDialog):
    def __init__(self, parent: QWidget, scene: Scene, who: int, item_names: list[str], chosen: str = "") -> None:
        profiles = scene.fight.profiles
        super().__init__(parent, f"{profiles[who].name} gives an item", "Give", 400)
        self._scene, self._who, self._receivers = scene, who, _receivers(scene, who)
        self.item = ComboBox("Item", item_names)
        self.item.setCurrentText(chosen)
        self.receiver = ComboBox("To", (profiles[other].name for other in self._receivers))
        for box in (self.item, self.receiver):
            box.setMinimumWidth(200)  # a long name must not widen the dialog
        self.lay_out(vbox(caption("Item"), self.item, caption("To"), self.receiver, gap=6))
        self.setTabOrder(self.item, self.receiver)
        self.setTabOrder(self.receiver, self.confirm)
        (self.receiver if chosen or len(item_names) == 1 else self.item).setFocus()
        if not self._receivers:
            set_text_or_hide(self.refusal, f"Nobody else in {scene.place} plays {scene.ruleset_of(who).name}.")
            self.confirm.setEnabled(False)

    def submit(self) -> bool:
        to = self._receivers[self.receiver.currentIndex()]
        self._scene.execute(GiveItem(who=self._who, to=to, name=self.item.currentText()))
        return True
