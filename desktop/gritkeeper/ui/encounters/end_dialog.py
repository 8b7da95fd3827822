"""Ending a fight: how it went, what carries over, and who is kept for another day."""

from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.campaign import carrying
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.statblock import how_left
from gritkeeper.ui.encounters.summary import Summary
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.theme import font
from gritkeeper.ui.widgets import Item, caption, down, label, literal

_MOST_OFFERED = 12


class EndDialog(ChangeDialog):
    def __init__(self, parent: QWidget, encounter: Encounter) -> None:
        fight = encounter.fight
        super().__init__(parent, f"End {fight.heading.name}", "End the fight", 760)
        self._encounter = encounter
        self.keeps: dict[int, QCheckBox] = {}
        self.summary = Summary(encounter)
        members = carrying.members(encounter, fight.lineup)
        party = [who for who in fight.lineup if fight.profiles[who].side == "party" and who not in members]
        carried: list[Item] = [label(self._line(who), wrap=True) for who in members]
        carried += [self._keep(who, "  (add to the party)", ticked=True) for who in party]
        hurt = [who for who in fight.lineup if who not in (*members, *party) and self._lives_on(who)]
        # Those with names of their own first. One of a group is kept from the Combatant menu.
        hurt = sorted(
            (who for who in hurt if not fight.seats[who].group), key=lambda who: fight.profiles[who].name[-1].isdigit()
        )
        kept: list[Item] = [self._keep(who) for who in hurt[:_MOST_OFFERED]]
        timed = (each for borne in fight.borne.values() for each in borne.conditions if each.time_left(0))
        ending = ", ".join(dict.fromkeys(condition.name for condition in timed))
        parts: dict[str, list[Item]] = {
            "Carries over": carried,
            "Keep in the bestiary, to come back as they are": kept,
            "Ends with the fight": [label(ending, wrap=True)] if ending else [],
        }
        body = (down(caption(title), *items, gap=5) for title, items in parts.items() if items)
        self.lay_out(
            down(self.summary, *body, gap=16),
            under=[label("The log is kept, and undo reopens the fight.", "muted", font(13))],
        )
        self.confirm.setFocus()

    def _left(self, who: int) -> str:
        return how_left(
            self._encounter.game(who).ruleset, carrying.on_leaving(self._encounter.fight, self._encounter.games, who)
        )

    def _lives_on(self, who: int) -> bool:
        return not self._encounter.game(who).ruleset.is_down(self._encounter.fight.target(who)) and bool(
            self._left(who)
        )

    def _line(self, who: int) -> str:
        return f"{self._encounter.fight.profiles[who].name}: {self._left(who) or 'unhurt'}"

    def _keep(self, who: int, note: str = "", ticked: bool = False) -> QCheckBox:
        box = self.keeps[who] = QCheckBox(literal(self._line(who), 540) + note)
        box.setChecked(ticked)
        return box

    def submit(self) -> bool:
        carrying.end(self._encounter, [who for who, box in self.keeps.items() if box.isChecked()])
        return True
