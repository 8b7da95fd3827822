"""Storing one combatant in the campaign, and asking which of its lasting conditions it comes back with."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from gritkeeper.campaign import carrying
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets import down, label, literal

if TYPE_CHECKING:
    from gritkeeper.ui.fight.screen import FightScreen


def ask_and_store(screen: "FightScreen", who: int, as_it_is: bool) -> None:
    """Ask only if it is kept as it is and has a condition that would come back with it."""
    if as_it_is and carrying.lasting(screen.encounter, [who]):
        KeepDialog(screen, who).open()
    else:
        screen.attempt(partial(_store, screen, who, as_it_is))


def _store(screen: "FightScreen", who: int, as_it_is: bool, cleared: Sequence[str] = ()) -> None:
    replaces = carrying.own_key(screen.encounter, who, as_it_is)
    origin = carrying.store(screen.encounter, who, as_it_is, cleared)
    where = "party" if origin.in_party else "bestiary"
    if replaces:
        screen.notify(f"This replaces the {where}'s {origin.name}.")
    else:
        screen.notify(f"{origin.name} is now in the {where}.")


class KeepDialog(ChangeDialog):
    def __init__(self, screen: "FightScreen", who: int) -> None:
        super().__init__(screen, f"Keep {screen.encounter.fight.profiles[who].name} for later", "Keep", 460)
        self._screen, self._who = screen, who
        self.clears = {name: QCheckBox(literal(f"End {name}")) for name in carrying.lasting(screen.encounter, [who])}
        why = label("Tick each condition that it will no longer have when it comes back.", "muted", wrap=True)
        self.lay_out(down(why, *self.clears.values(), gap=8))
        self.confirm.setFocus()

    def submit(self) -> bool:
        _store(self._screen, self._who, True, [name for name, box in self.clears.items() if box.isChecked()])
        return True
