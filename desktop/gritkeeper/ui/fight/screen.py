"""The Fight screen: the board, with the turn order's controls, the log, and a picker for the bestiary."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.log.entries import LogEntry
from gritkeeper.campaign.scene import Update
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.board.log_panel import LogPanel
from gritkeeper.ui.board.splitter import with_side_pane
from gritkeeper.ui.fight.clock_bar import ClockBar
from gritkeeper.ui.fight.top_bar import TopBar
from gritkeeper.ui.fight.turn_control import pass_turn
from gritkeeper.ui.screen import EncounterScreen, ScreenContext
from gritkeeper.ui.tasks.bestiary_loading import load_bestiary
from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.widgets.controls import action_button
from gritkeeper.ui.widgets.layouts import Stretch, container, empty_state, hbox, vbox
from gritkeeper.ui.widgets.timers import call_soon

if TYPE_CHECKING:
    from gritkeeper.ui.board.picker import Picker
    from gritkeeper.ui.corrections.history_browser import HistoryBrowser
    from gritkeeper.ui.corrections.snapshot_pane import SnapshotPane

_CRAMPED_HEIGHT = 780


class FightScreen(Board, EncounterScreen):
    name = "fight"
    log: LogPanel

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context, context.campaign.encounter)
        self.encounter, actions = context.campaign.encounter, context.actions
        self.top_bar = TopBar(self.campaign, actions)
        self.log = LogPanel(self.encounter, actions, context.preferences)
        self.clock_bar = ClockBar(self)
        self._live_board = container(vbox(self.clock_bar, self.table, self.turn_bar, self.tray, gap=0))
        self._main = vbox(self._live_board, self.log, gap=0)
        self._side = hbox(self.inspector, gap=0)  # the picker or a past entry's panel takes the inspector's place
        self.splitter = with_side_pane(container(self._main), container(self._side), context.preferences)
        self.inspector.splitter.remember_in(context.preferences, "acting_pane_height")
        self.setLayout(vbox(self.top_bar, Stretch(self.splitter), gap=0))
        self._active, self._active_row = self.encounter.fight.active, self.encounter.fight.turn.active_slot
        self.top_bar.encounter_chosen.connect(self.show_encounter)
        self.log.entry_chosen.connect(lambda number, who: self.history_browser.go_to(number, who))
        self.inspector.chart.entry_chosen.connect(lambda number: self.history_browser.go_to(number, self.inspected))
        buttons = [action_button(actions["pick"], look="primary")]
        buttons += [action_button(actions[id_]) for id_ in ("add", "paste")]
        advice = "A name and one number are enough to start with."
        self.connect_parts(empty_state("Nobody is in this fight yet", advice, *buttons))

    @property
    def history(self) -> Encounter:
        return self.encounter

    @property
    def mode(self) -> str:
        return "past" if self.log.viewed_entry else self.name

    @cached_property
    def history_browser(self) -> "HistoryBrowser":
        from gritkeeper.ui.corrections.history_browser import HistoryBrowser

        return HistoryBrowser(self, self.encounter, self.log, self._show_snapshot)

    def _show_snapshot(self, pane: "SnapshotPane | None") -> None:
        """Show a past state of the fight in place of the board or, given None, show the board again."""
        self.hit_controller.cancel()
        if pane and not self.log.viewed_entry:
            self._close_picker()
            self._main.insertWidget(0, pane)
            self._side.addWidget(pane.side_panel)
            self.log.view.setFocus()
        self._live_board.setVisible(not pane)
        self.inspector.setVisible(not pane)
        self.log.set_viewed_entry(pane.snapshot.done if pane else 0)
        self.top_bar.refresh(looking_back=bool(pane))
        if not pane:
            self.table.setFocus()
        self.changed.emit()

    def notice_anchor(self) -> QPoint:
        return (
            self.log.mapTo(self, QPoint(self.log.width() // 2, -50))
            if self.log.viewed_entry
            else super().notice_anchor()
        )

    def return_to_present(self) -> None:
        if self.log.viewed_entry:
            self.history_browser.end()

    def begin_typing(self, key: str) -> None:
        self.return_to_present()
        super().begin_typing(key)

    def leave(self) -> None:
        self.return_to_present()
        super().leave()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.return_to_present()
        super().keyPressEvent(event)

    @cached_property
    def picker(self) -> "Picker":
        with slow_imports():
            from gritkeeper.ui.board.picker import Picker
        load_bestiary(self.campaign)
        picker = Picker(self.campaign, lambda: self.encounter, self.context.actions, self._close_picker)
        picker.chosen.connect(self.add_combatants)
        self._side.addWidget(picker)
        return picker

    @property
    def is_picking(self) -> bool:
        return self.inspector.isHidden() and not self.log.viewed_entry

    def open_picker(self) -> None:
        self.hit_controller.cancel()
        picker = self.picker  # the window may paint while this is first built
        self.inspector.hide()
        picker.show()
        picker.reset()

    @property
    def takes_combatants(self) -> bool:
        return not self.encounter.fight.turn.ended

    def add_combatant(self) -> None:
        self.dialogs.add(self.picker.form_preset() if self.is_picking else None)

    def add_combatants(self, new_combatants: NewCombatants) -> bool:
        was_added = super().add_combatants(new_combatants)
        if was_added and self.inspector.isHidden():
            self.picker.reset()  # it keeps the focus, or the letters of a second name would be taken for shortcuts
        return was_added

    def _close_picker(self) -> None:
        if self.is_picking:
            self.table.setFocus()
            self.picker.hide()
            self.inspector.show()

    def show_encounter(self, id_: int) -> None:
        if self.attempt(partial(self.encounter.switch_to, id_)):
            profiles = self.encounter.fight.profiles.values()
            if self.encounter.fight.is_prepared and profiles and all(profile.side.is_party for profile in profiles):
                self.open_picker()  # the party has nobody to fight yet

    def enter(self) -> None:
        super().enter()
        call_soon(self, self._ask_about_conflicts)

    def _ask_about_conflicts(self) -> None:
        """Ask about party members who changed elsewhere. A reopened fight waits until its end, so Redo still works."""
        conflicts = carry_over.find_conflicts(self.encounter) if self.isVisible() else {}
        if conflicts and conflicts.keys() - carry_over.already_written_back(self.encounter):
            from gritkeeper.ui.fight.conflict_dialog import ConflictDialog

            if not any(dialog.isVisible() for dialog in self.findChildren(ConflictDialog)):
                ConflictDialog(self, self.encounter).open()

    def next_turn(self) -> None:
        fight = self.encounter.fight
        if fight.turn.ended:
            has_unfinished = bool(self.campaign.encounter_list.offered())
            self.context.actions["show_encounters" if has_unfinished else "new_encounter"].trigger()
        elif fight.has_begun:
            pass_turn(self)
        else:
            self._close_picker()
            self.dialogs.set_turn_order()

    def end_fight(self, undone_end: LogEntry | None = None) -> None:
        """Ask how the fight ends, after settling any party member who has also changed elsewhere."""
        from gritkeeper.ui.fight.conflict_dialog import ConflictDialog
        from gritkeeper.ui.fight.end_dialog import EndDialog

        self.leave()
        if carry_over.find_conflicts(self.encounter):
            dialog: QDialog = ConflictDialog(self, self.encounter)
            dialog.accepted.connect(lambda: self.end_fight(undone_end))
        else:
            dialog = EndDialog(self, self.encounter, undone_end)
        if undone_end:
            dialog.rejected.connect(self._redo_end)
        dialog.open()

    def change_rewards(self) -> None:
        """Undo the end of the fight, and ask again as it was filled in. Cancelling redoes it."""
        self.leave()
        self.attempt(self._end_again)

    def _end_again(self) -> None:
        entry = self.encounter.log.entry(self.encounter.done)
        if not isinstance(entry.command, EndFight):
            advice = "Undo that first, or change the balances on the characters' pages."
            raise Refusal(f"The fight has a step after its end: {self.encounter.undo_label}. {advice}")
        self.encounter.undo()
        self.end_fight(entry)

    def _redo_end(self) -> None:
        if self.encounter.redo_label:
            self.attempt(self.encounter.redo)
        else:  # a conflict has been settled meanwhile
            self.notify("The fight is open again, and its rewards are taken back. End it to give them.")

    def toggle_hidden(self) -> None:
        is_hidden = self.encounter.fight.participants[self.inspected].hidden
        self.execute(SetPlacement(targets=self.table.selected(), hidden=not is_hidden))

    @property
    def would_ungroup(self) -> bool:
        groups = {self.encounter.fight.participants[who].group for who in self.table.selected()}
        return len(groups) == 1 and None not in groups

    def toggle_group(self) -> None:
        targets = self.table.selected()
        if len(targets) == 1 and not self.would_ungroup:
            self.notify("Select two or more, to give them one row and one turn.")
        elif self.execute(SetPlacement(targets=targets, grouped=not self.would_ungroup)):
            self.table.select(targets)

    def store(self, with_state: bool) -> None:
        from gritkeeper.ui.fight.store_dialog import ask_and_store

        ask_and_store(self, self.inspected, with_state)

    def select_first(self) -> None:
        """Select the likeliest next target: the standing enemy who was last hit, or else the first one."""
        fight = self.encounter.fight
        enemies = [who for who in fight.lineup if fight.profiles[who].side.is_enemy and self.encounter.is_standing(who)]
        last_hit = (line.who for _, line in self.log.model.lines if line.event == "hit" and line.who in enemies)
        self.table.select([next(last_hit, None) or next(iter(enemies + fight.lineup), 0)])

    def update_own_widgets(self, update: Update) -> None:
        with QSignalBlocker(self):  # the menu actions are refreshed later, once the inspector is up to date too
            self.return_to_present()
        self.log.on_scene_changed(update)
        self.top_bar.refresh()
        self.clock_bar.on_scene_changed(update)
        active = self.encounter.fight.active
        turn = self.encounter.fight.turn
        active_row = active if turn.interrupting else turn.active_slot
        if active_row in self.model.row_numbers and active_row and active_row != self._active_row:
            self.table.scroll_to(active_row)
        self._active_row = active_row
        if active is not None and self._active is None:
            self.select_first()
        self._active = active
        if update.how == "opened":
            self._close_picker()
            call_soon(self, self._ask_about_conflicts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.log.fold_automatically(cramped=self.height() < _CRAMPED_HEIGHT)
