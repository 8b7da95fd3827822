"""The Party screen: the board for the party between fights, with buttons that act on everyone, such as a rest."""

from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QFrame, QWidget

from gritkeeper.campaign.scene import Update
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import FullRestore
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.party_actions import party_action_ids
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.board.dialogs.ruleset_action import ActionDialog
from gritkeeper.ui.board.log_panel import line_phrase
from gritkeeper.ui.board.splitter import with_side_pane
from gritkeeper.ui.board.table.model import INITIATIVE, LAYERS
from gritkeeper.ui.board.tray.chips import ChipRow
from gritkeeper.ui.party.character_card import CharacterCard
from gritkeeper.ui.party.table import DETAILS, PartyModel, PartyTable
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.tasks.progress import let_window_paint
from gritkeeper.ui.widgets.controls import action_button, button
from gritkeeper.ui.widgets.labels import label, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, empty_state, hbox, vbox
from gritkeeper.ui.widgets.theme import font


class PartyScreen(Board):
    name = "party"
    table: PartyTable

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context, context.campaign.party)
        let_window_paint()
        actions = context.actions
        self.table.setAccessibleName("The party")
        self.table.setColumnHidden(INITIATIVE, True)
        self.table.setDragEnabled(False)
        self.party_buttons, self._in_fight_note = ChipRow(), shrinkable(label("", "guard", font(13)))
        self._actions_bar = QFrame()
        self._actions_bar.setObjectName("top_bar")
        everyone = hbox(label("Everyone present", "muted"), self.party_buttons, gap=12)
        self._actions_bar.setLayout(vbox(everyone, self._in_fight_note, margins=(14, 8)))
        bar = self.make_top_bar(
            action_button(actions["add"], "+ Add a character"),
            action_button(actions["absent"]),
            action_button(actions["print"], "Print"),
        )
        board = vbox(self._actions_bar, self.table, self.turn_bar, self.tray, gap=0)
        self.character_card = CharacterCard(actions["character_page"])
        self.changed.connect(self._show_character)
        side = container(vbox(self.character_card, Stretch(self.inspector), gap=0))
        self.splitter = with_side_pane(container(board), side, context.preferences)
        self.setLayout(vbox(bar, Stretch(self.splitter), gap=0))
        buttons = [action_button(actions["add"], "Add a character…", "primary")]
        buttons += [action_button(actions[id_]) for id_ in ("import_party", "starters")]
        advice = "They join every encounter. Their damage carries over to the next one."
        self.connect_parts(empty_state("The party is empty", advice, *buttons))
        self._listed_actions: list[tuple[AnyRuleset, list[str]]] | None = None
        self._show_party_actions()
        self._hide_empty_columns()
        self._show_character()

    def make_table(self) -> PartyTable:
        return PartyTable(PartyModel(self.scene, self))

    def _edit_cell(self, index: QModelIndex) -> None:
        if index.column() == DETAILS:
            self.open_character_page()
        else:
            super()._edit_cell(index)

    def enter(self) -> None:
        super().enter()
        encounter = self.campaign.encounter
        is_fighting = encounter.fight.is_running and carry_over.party_members(encounter, encounter.fight.lineup)
        note = f"They are in {encounter.fight.info.name}. What happens to them there shows here when it ends."
        set_text_or_hide(self._in_fight_note, note if is_fighting else "")

    def open_character_page(self) -> None:
        with slow_imports():
            from gritkeeper.ui.history.dialog import open_history

        open_history(self, self.context, self.inspected)

    def _show_character(self) -> None:
        self.character_card.fill(self.campaign.party.member(self.inspector.who or 0))

    def toggle_absent(self) -> None:
        is_absent = self.scene.fight.participants[self.inspected].absent
        self.execute(SetPlacement(targets=self.table.selected(), absent=not is_absent))

    def duplicate(self) -> None:
        profile = self.scene.fight.profiles[self.inspected]
        self.add_combatants(NewCombatants(profile.with_name(f"{profile.name[:90]} (copy)")))  # names have a limit

    def _present_members(self, ruleset_id: str | None = None) -> tuple[int, ...]:
        party = self.campaign.party
        return tuple(who for who in party.present if ruleset_id in (None, party.fight.profiles[who].ruleset))

    def _party_action_ids(self, ruleset: AnyRuleset) -> list[str]:
        return party_action_ids(ruleset, (self.scene.fight.profiles[who] for who in self._present_members(ruleset.id)))

    def _show_party_actions(self) -> None:
        rulesets = [ruleset for ruleset in self.scene.rulesets_in_play() if self._present_members(ruleset.id)]
        actions = [(ruleset, self._party_action_ids(ruleset)) for ruleset in rulesets]
        if actions == self._listed_actions:
            return
        self._listed_actions, buttons = actions, []
        for ruleset, ids in actions:
            suffix = f" ({ruleset.name})…" if len(rulesets) > 1 else "…"
            for id_ in ids:
                open_dialog = partial(self._open_action_dialog, ruleset.id, id_)
                buttons.append(button(ruleset.actions[id_].label + suffix, open_dialog))
        tip = "Removes all damage and every condition"
        restore = button("Restore fully", lambda: self.execute(FullRestore(targets=self._present_members())), tip=tip)
        self.party_buttons.fill([*buttons, restore])
        self._actions_bar.setVisible(bool(rulesets))

    def _hide_empty_columns(self) -> None:
        rows = [self.model.row(who) for who in self.model.row_keys]
        for column, layer in LAYERS.items():
            self.table.setColumnHidden(column, not any(row.of_layer(layer) for row in rows))
        self.table.refresh_details()

    def _open_action_dialog(self, ruleset_id: str, action_id: str) -> None:
        ActionDialog(self, self.scene, action_id, self._present_members(ruleset_id)).open()

    def update_own_widgets(self, update: Update) -> None:
        self._show_party_actions()
        self._hide_empty_columns()
        if not update.lines:
            return
        statblocks = self.campaign.statblocks
        if moved := [key for key in update.touched if key not in self.model.row_numbers and statblocks.read([key])]:
            self.notify(f"{statblocks.get(moved[0]).profile.name} is now in the bestiary.")
        else:  # this screen has no log, so a notice says what happened
            first_line = "".join(span.text for span in line_phrase(update.lines[0]))
            self.notify(first_line if len(update.lines) == 1 else f"Done: {update.label.replace(':', ' for', 1)}")
