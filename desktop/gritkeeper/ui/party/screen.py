"""The party between fights: the Fight screen's board, with ways to rest them all."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from gritkeeper.campaign.scene import Update
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import FullRestore
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.board.dialogs.ruleset_action import ActionDialog
from gritkeeper.ui.board.log_panel import in_a_line
from gritkeeper.ui.board.table.model import INITIATIVE, LAYERS
from gritkeeper.ui.board.tray.chips import Shelf
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.basic import action_button, button, hbox, invitation, label, say, shrinkable, vbox
from gritkeeper.ui.widgets.theme import font


class PartyScreen(Board):
    name = "party"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context, context.campaign.party)
        actions = context.actions
        self.table.setAccessibleName("The party")
        self.table.setColumnHidden(INITIATIVE, True)
        self.table.setDragEnabled(False)
        self.upkeep, self.fighting = Shelf(), shrinkable(label("", "guard", font(13)))
        self._upkeep_bar = QFrame()
        self._upkeep_bar.setObjectName("top_bar")
        everyone = hbox(label("Everyone present", "muted"), self.upkeep, gap=12)
        self._upkeep_bar.setLayout(vbox(everyone, self.fighting, margins=(14, 8)))
        bar = self.make_top_bar(
            action_button(actions["add"], "+ Add a character"),
            action_button(actions["absent"]),
            action_button(actions["print"], "Print"),
        )
        board = vbox(self._upkeep_bar, self.table, self.turn_bar, self.tray, gap=0)
        self.setLayout(vbox(bar, hbox(board, self.inspector, gap=0), gap=0))
        ways = [action_button(actions["add"], "Add a character…", "primary")]
        ways += [action_button(actions[id_]) for id_ in ("import_party", "starters")]
        self.wire(
            invitation(
                "The party is empty", "They join every encounter. Their damage carries over to the next one.", *ways
            )
        )
        self._offered: object = None
        self._offer_upkeep()
        self._hide_empty_columns()

    def enter(self) -> None:
        super().enter()
        encounter = self.campaign.encounter
        running = encounter.fight.has_begun and not encounter.fight.turn.ended
        busy = running and carry_over.party_members(encounter, encounter.fight.lineup)
        name = encounter.fight.info.name
        say(self.fighting, f"They are in {name}. What happens to them there shows here when it ends." if busy else "")

    def mark_absent(self) -> None:
        self.do(
            SetPlacement(targets=self.table.selected(), absent=not self.scene.fight.participants[self.subject].absent)
        )

    def duplicate(self) -> None:
        profile = self.scene.fight.profiles[self.subject]
        self.recruit(NewCombatants(profile.with_name(f"{profile.name[:90]} (copy)")))

    def _present(self, ruleset: str | None = None) -> tuple[int, ...]:
        party = self.campaign.party
        return tuple(who for who in party.present if ruleset in (None, party.fight.profiles[who].ruleset))

    def _offer_upkeep(self) -> None:
        rulesets = [game for game in self.scene.rulesets_in_play() if self._present(game.id)]
        if rulesets == self._offered:
            return
        self._offered = rulesets
        buttons = [
            button(f"{kind.label}{f' ({ruleset.name})' * (len(rulesets) > 1)}…", partial(self._act, ruleset.id, id_))
            for ruleset in rulesets
            for id_, kind in ruleset.actions.items()
            if kind.is_party_action
        ]
        tip = "Removes all damage and every condition"
        self.upkeep.fill(
            [*buttons, button("Restore fully", lambda: self.do(FullRestore(targets=self._present())), tip=tip)]
        )
        self._upkeep_bar.setVisible(bool(rulesets))

    def _hide_empty_columns(self) -> None:
        rows = [self.model.row(who) for who in self.model.lineup]
        for column, layer in LAYERS.items():
            self.table.setColumnHidden(column, not any(row.of_layer(layer) for row in rows))

    def _act(self, ruleset: str, action: str) -> None:
        ActionDialog(self, self.scene, action, self._present(ruleset)).open()

    def followed(self, update: Update) -> None:
        self._offer_upkeep()
        self._hide_empty_columns()
        if moved := [
            key
            for key in update.touched
            if update.lines and key not in self.model.places and self.campaign.statblocks.read([key])
        ]:
            self.notify(f"{self.campaign.statblocks.get(moved[0]).profile.name} is now in the bestiary.")
        elif update.lines:  # there is no log here
            said = "".join(span.text for span in in_a_line(update.lines[0]))
            self.notify(said if len(update.lines) == 1 else f"Done: {update.label.replace(':', ' for', 1)}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.inspector.setFixedWidth(self.side_width)
