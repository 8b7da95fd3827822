"""Ending a fight: how it went, what carries over, and who is kept for another day."""

from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.write_back import carry_over, overwrite_check
from gritkeeper.domain.fight.public_names import shows_own_name
from gritkeeper.domain.statblock import describe_state
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets.basic import Item, caption, label, literal, say, vbox
from gritkeeper.ui.widgets.fight_summary import Summary
from gritkeeper.ui.widgets.theme import font

_MAX_OFFERED = 12


class EndDialog(ChangeDialog):
    def __init__(self, parent: QWidget, encounter: Encounter) -> None:
        fight = encounter.fight
        self.summary = Summary(encounter)
        width = min(parent.window().width() - 40, max(760, self.summary.breadth + 56))
        super().__init__(parent, f"End {fight.info.name}", "End the fight", width)
        self._encounter = encounter
        self.keeps: dict[int, QCheckBox] = {}
        self._lines: dict[int, QLabel] = {}
        members = self._members = carry_over.party_members(encounter, fight.lineup)
        party = [who for who in fight.lineup if fight.profiles[who].side.is_party and who not in members]
        carried: list[Item] = [item for who in members for item in self._carried(who)]
        carried += [self._guest(who) for who in party]
        hurt = [who for who in fight.lineup if who not in (*members, *party) and self._lives_on(who)]
        hurt.sort(key=lambda who: fight.profiles[who].name[-1].isdigit())  # those with names of their own first
        self._keepable = hurt[:_MAX_OFFERED]
        kept: list[Item] = [self._keep(who, self._replaces(who)) for who in self._keepable]
        self.clears_on_kept = {
            name: QCheckBox(literal(f"End {name}, on the saved enemies"))
            for name in carry_over.lasting_conditions(encounter, self._keepable)
        }
        timed = (each for borne in fight.conditions.values() for each in borne.conditions if each.is_timed)
        ending = ", ".join(dict.fromkeys(condition.name for condition in timed))
        lasting = (
            each.name for who in (*members, *party) for each in fight.conditions[who].conditions if not each.is_timed
        )
        self.clears = {name: QCheckBox(literal(f"End {name}, on the party")) for name in dict.fromkeys(lasting)}
        parts: dict[str, list[Item]] = {
            "Carries over": carried,
            "Save in the bestiary with their damage, for later": [*kept, *self.clears_on_kept.values()],
            "Ends with the fight": [*([label(ending, wrap=True)] if ending else []), *self.clears.values()],
        }
        body = (vbox(caption(title), *items, gap=5) for title, items in parts.items() if items)
        self.lay_out(
            vbox(self.summary, *body, gap=16),
            under=[label("The log is kept, and undo reopens the fight.", "muted", font(13))],
        )
        for box in (*self.keeps.values(), *self.clears.values()):
            box.toggled.connect(self._tell)
            box.toggled.connect(self.fit)
        self._tell()
        self.confirm.setFocus()

    def _carried(self, who: int) -> list[Item]:
        """What its game's own actions changed, such as new armor, is kept unless unticked. An edit is not."""
        fight = self._encounter.fight
        profile, line = fight.profiles[who], self._lines.setdefault(who, label(wrap=True))
        if profile.with_name("-") == self._encounter.original_profile(who).with_name("-"):
            return [line]
        clashes = carry_over.edits_clash(self._encounter, who, self._members[who])
        note = "  (replaces later changes in the party)" if clashes else ""
        box = self.keeps[who] = QCheckBox(literal(f"Keep the stats that {profile.name} got in this fight", 440) + note)
        box.setChecked(fight.origins[who].is_synced and not clashes)
        return [line, box]

    def _replaces(self, who: int) -> str:
        return "  (replaces later changes)" if overwrite_check.find_loss(self._encounter, who, with_state=True) else ""

    def _cleared(self) -> list[str]:
        return [name for name, box in self.clears.items() if box.isChecked()]

    def _tell(self) -> None:
        say(self.refusal, "")
        borne = carry_over.lasting_conditions(
            self._encounter, (who for who in self._keepable if self.keeps[who].isChecked())
        )
        for name, box in self.clears_on_kept.items():
            box.setVisible(name in borne)
        for who, member in self._members.items():
            ruleset, is_kept = self._encounter.ruleset_of(who), who in self.keeps and self.keeps[who].isChecked()
            try:
                home = carry_over.member_after_fight(self._encounter, who, member, is_kept, self._cleared())
            except Refusal as refusal:
                say(self.refusal, str(refusal))
            else:
                self._lines[who].setText(
                    f"{home.profile.name}: {describe_state(ruleset, home.target(ruleset)) or 'unhurt'}"
                )

    def _left(self, who: int) -> str:
        return describe_state(
            self._encounter.ruleset_of(who),
            carry_over.target_on_leaving(self._encounter.fight, self._encounter.rulesets, who),
        )

    def _lives_on(self, who: int) -> bool:
        return not self._encounter.is_down(who) and bool(self._left(who))

    def _line(self, who: int) -> str:
        return f"{self._encounter.fight.profiles[who].name}: {self._left(who) or 'unhurt'}"

    def _guest(self, who: int) -> QCheckBox:
        """One who is in the party already, or has left it since, stays so unless the GM ticks them."""
        encounter = self._encounter
        if carry_over.key_to_replace(encounter, who, with_state=True):
            return self._keep(who, "  (replace the one in the party)")
        if shows_own_name(encounter.fight, who):
            return self._keep(who, "  (add to the party)", ticked=carry_over.is_new_to_the_party(encounter, who))
        return self._keep(who, "  (add to the party, where the players will see this name)")

    def _keep(self, who: int, note: str = "", ticked: bool = False) -> QCheckBox:
        box = self.keeps[who] = QCheckBox(literal(self._line(who), 540) + note)
        box.setChecked(ticked)
        return box

    def submit(self) -> bool:
        kept = [who for who, box in self.keeps.items() if box.isChecked()]
        on_kept = [name for name, box in self.clears_on_kept.items() if box.isChecked()]
        carry_over.end_fight(self._encounter, kept, self._cleared(), on_kept)
        return True
