"""The dialog that ends a fight. It shows how the fight went, and asks about rewards, and what is saved."""

from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.log.entries import LogEntry
from gritkeeper.campaign.recaps import closing_recap
from gritkeeper.campaign.write_back import carry_over, overwrite_check
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.fight.public_names import shows_own_name
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.statblock import describe_state
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.ui.fight.rewards_panel import RewardsPanel
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.forms.form import set_tab_order
from gritkeeper.ui.recap.page import RecapPage
from gritkeeper.ui.tasks.progress import paint_now_and_then
from gritkeeper.ui.widgets.controls import button, button_text
from gritkeeper.ui.widgets.labels import caption, label, set_text_or_hide
from gritkeeper.ui.widgets.layouts import LayoutItem, hbox, vbox
from gritkeeper.ui.widgets.theme import font

KeyT = TypeVar("KeyT")
_FIRST_SURVIVORS, _MORE_SURVIVORS = 30, 60  # how many are listed at first, and with each click for more


def _checked(boxes: Mapping[KeyT, QCheckBox]) -> list[KeyT]:
    return [key for key, box in boxes.items() if box.isChecked()]


class EndDialog(ChangeDialog):
    def __init__(self, parent: QWidget, encounter: Encounter, undone_end: LogEntry | None = None) -> None:
        """With `undone_end`, the dialog starts as it was filled in for that entry, and with the rewards open."""
        fight, pause = encounter.fight, paint_now_and_then()  # much of this is read from the log
        self.summary = RecapPage(closing_recap(encounter), has_title=False)
        pause()
        width = min(parent.window().width() - 40, max(760, self.summary.preferred_width + 56))
        super().__init__(parent, f"End {fight.info.name}", "End the fight", width)
        self._encounter = encounter
        self.save_boxes: dict[int, QCheckBox] = {}  # by combatant
        self._members = carry_over.party_members(encounter, fight.lineup)
        self._member_labels = {who: label(wrap=True) for who in self._members}
        guests = [who for who in fight.lineup if fight.profiles[who].side.is_party and who not in self._members]
        party = [*self._members, *guests]
        party_items = [item for who in self._members for item in self._member_items(who)]
        party_items += [self._guest_box(who) for who in guests]
        others = (who for who in fight.lineup if who not in party and not fight.profiles[who].side.is_hazard)
        alive = (who for who in others if not encounter.is_down(who))
        hurt = [who for who in alive if self._state_of(who) or fight.participants[who].withdrawn]
        self._survivors = sorted(hurt, key=lambda who: fight.profiles[who].name[-1].isdigit())  # "Snag", "Goblin 2"
        self._survivor_rows, self._more_button = vbox(gap=5), button("", self._show_more_survivors, "link")
        pause()
        saved = {each.after.profile.name for each in undone_end.write_backs} if undone_end else set()
        self._survivors.sort(key=lambda who: fight.profiles[who].name not in saved)
        self._add_survivor_boxes(max(_FIRST_SURVIVORS, len(saved)))
        pause()
        is_cut = len(self._survivors) > self._survivor_rows.count()
        survivor_items: list[LayoutItem] = [self._survivor_rows] if self._survivors else []
        survivor_items += [hbox(self._more_button, None)] if is_cut else []
        lasting = carry_over.lasting_conditions(encounter, self._survivors)
        self.survivor_condition_boxes = {
            name: QCheckBox(button_text(f"End {name}, on the saved enemies")) for name in lasting
        }
        conditions = (condition for state in fight.conditions.values() for condition in state.conditions)
        timed = ", ".join(dict.fromkeys(condition.name for condition in conditions if condition.is_timed))
        on_party = (condition for who in party for condition in fight.conditions[who].conditions)
        untimed = dict.fromkeys(condition.name for condition in on_party if not condition.is_timed)
        self.condition_boxes = {name: QCheckBox(button_text(f"End {name}, on the party")) for name in untimed}
        timed_labels = [label(timed, wrap=True)] if timed else []
        sections: dict[str, list[LayoutItem]] = {
            "Carries over": party_items,
            "Save in the bestiary with their damage, for later": [
                *survivor_items,
                *self.survivor_condition_boxes.values(),
            ],
            "Ends with the fight": [*timed_labels, *self.condition_boxes.values()],
        }
        body = (vbox(caption(title), *items, gap=5) for title, items in sections.items() if items)
        note = label("The log is kept, and undo reopens the fight.", "muted", font(13))
        self.rewards = RewardsPanel(encounter, self._members, {who: self.save_boxes[who] for who in guests})
        if encounter.undone_rewards:  # before `lay_out`, so that the dialog's first height allows for them
            self.rewards.restore(encounter.undone_rewards)
        elif undone_end:
            self.rewards.unfold()
        self.lay_out(vbox(self.summary, self.rewards, *body, gap=16), under=[note])
        if not (party or fight.info.excluded_keys):
            self.rewards.hide()
        if undone_end:
            self._tick_as_in(undone_end)
        self.rewards.resized.connect(self.fit, Qt.ConnectionType.QueuedConnection)
        for box in (*self.save_boxes.values(), *self.condition_boxes.values()):
            self._watch(box)
        self._show_outcome()
        (self.rewards.rows[0].amount if undone_end else self.confirm).setFocus(Qt.FocusReason.TabFocusReason)

    def _tick_as_in(self, end: LogEntry) -> None:
        """The entry does not list who was ticked, so that is read from the statblocks that it stored."""
        encounter, fight = self._encounter, self._encounter.fight
        member_keys = {fight.origins[who].key for who in self._members}
        edited = {key for key, old, new in end.write_backs if old and old.profile != new.profile}
        saved = {new.profile.name: new for key, _, new in end.write_backs if key not in member_keys}
        for who, box in self.save_boxes.items():
            box.setChecked(
                fight.origins[who].key in edited if who in self._members else fight.profiles[who].name in saved
            )
        for name, box in self.condition_boxes.items():
            box.setChecked(isinstance(end.command, EndFight) and name in end.command.cleared)
        kept = {who: saved[name] for who in self._survivors if (name := fight.profiles[who].name) in saved}
        left = {each.name for who, new in kept.items() for each in new.target(encounter.ruleset_of(who)).conditions}
        for name in carry_over.lasting_conditions(encounter, kept):
            self.survivor_condition_boxes[name].setChecked(name not in left)

    def _watch(self, box: QCheckBox) -> None:
        box.toggled.connect(self._show_outcome)
        box.toggled.connect(self.fit)

    def _add_survivor_boxes(self, count: int) -> list[QCheckBox]:
        boxes = [self._survivor_box(who) for who in self._survivors[self._survivor_rows.count() :][:count]]
        for box in boxes:
            self._survivor_rows.addWidget(box)
        self._more_button.setText(f"Show more: {len(self._survivors) - self._survivor_rows.count()} are not listed")
        return boxes

    def _show_more_survivors(self) -> None:
        boxes = self._add_survivor_boxes(_MORE_SURVIVORS)
        set_tab_order([self._more_button.previousInFocusChain() or self, *boxes])
        for box in boxes:
            self._watch(box)
            box.show()
        boxes[0].setFocus()
        self._more_button.setVisible(self._survivor_rows.count() < len(self._survivors))
        self.fit()

    def _member_items(self, who: int) -> list[LayoutItem]:
        """Return a party member's label, and a box that keeps its stats if they changed in the fight.

        It starts checked if only the ruleset's actions in play changed them, and it would replace no change made since.
        """
        fight = self._encounter.fight
        profile = fight.profiles[who]
        original = self._encounter.original_profile(who)
        if copy_with(profile, name=original.name, side=original.side) == original:  # neither of those counts
            return [self._member_labels[who]]
        clashes = carry_over.edits_clash(self._encounter, who, self._members[who])
        note = "  (replaces later changes in the party)" if clashes else ""
        text = button_text(f"Keep the stats that {profile.name} got in this fight", 440)
        box = self.save_boxes[who] = QCheckBox(text + note)
        box.setChecked(fight.origins[who].is_synced and not clashes)
        return [self._member_labels[who], box]

    def _guest_box(self, who: int) -> QCheckBox:
        """Return the box for a non-member on the party's side. It starts checked for a new, unhidden character."""
        if carry_over.key_to_replace(self._encounter, who, with_state=True):
            return self._save_box(who, "  (replace the one in the party)")
        if shows_own_name(self._encounter.fight, who):
            is_new = self._encounter.fight.is_character(who) and carry_over.is_new_to_the_party(self._encounter, who)
            return self._save_box(who, "  (add to the party)", is_new)
        return self._save_box(who, "  (add to the party, where the players will see this name)")

    def _survivor_box(self, who: int) -> QCheckBox:
        loss = overwrite_check.find_loss(self._encounter, who, with_state=True)
        return self._save_box(who, "  (replaces later changes)" if loss else "")

    def _save_box(self, who: int, note: str, is_checked: bool = False) -> QCheckBox:
        fight = self._encounter.fight
        name = join_nonempty(", who ", fight.profiles[who].name, fight.participants[who].withdrawn or "")
        text = f"{name}: {self._state_of(who) or 'unhurt'}"
        box = self.save_boxes[who] = QCheckBox(button_text(text, 540) + note)
        box.setChecked(is_checked)
        return box

    def _state_of(self, who: int) -> str:
        """Describe the damage and conditions that the combatant leaves the fight with. It is empty if it has none."""
        target = carry_over.target_on_leaving(self._encounter.fight, self._encounter.rulesets, who)
        return describe_state(self._encounter.ruleset_of(who), target)

    def _show_outcome(self) -> None:
        set_text_or_hide(self.refusal, "")
        encounter, kept, cleared = self._encounter, _checked(self.save_boxes), _checked(self.condition_boxes)
        lasting = carry_over.lasting_conditions(encounter, (who for who in self._survivors if who in kept))
        for name, box in self.survivor_condition_boxes.items():
            box.setVisible(name in lasting)
        for who, member in self._members.items():
            try:
                after = carry_over.member_after_fight(encounter, who, member, who in kept, cleared)
            except Refusal as refusal:
                set_text_or_hide(self.refusal, str(refusal))
            else:
                ruleset = encounter.ruleset_of(who)
                state = describe_state(ruleset, after.target(ruleset))
                self._member_labels[who].setText(f"{after.profile.name}: {state or 'unhurt'}")

    def submit(self) -> bool:
        kept, cleared = _checked(self.save_boxes), _checked(self.condition_boxes)
        cleared_on_kept = _checked(self.survivor_condition_boxes)
        carry_over.end_fight(self._encounter, kept, cleared, cleared_on_kept, self.rewards.rewards(kept))
        return True
