"""The Encounters screen, where any encounter can be built without disturbing the one on the Fight screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.views.summary import describe_progress, describe_sides
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.encounter_viewer import EncounterViewer
from gritkeeper.ui.encounters.dialogs import EncounterNotes, write_notes
from gritkeeper.ui.encounters.forecast_preview import ForecastPreview
from gritkeeper.ui.encounters.lineup import CommandFactory, Lineup
from gritkeeper.ui.encounters.listing.pane import EncounterListPane
from gritkeeper.ui.encounters.outlooks import Outlooks
from gritkeeper.ui.encounters.previewing_picker import PreviewingPicker
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.forms.page_slot import PageSlot
from gritkeeper.ui.recap.view import RecapView
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.controls import action_button, button, key_name
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, pane, vbox
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.timers import call_after_painting

_EXPORT_BUTTONS = {
    "player_log_markdown": "For the players…",
    "log_markdown": "For the GM…",
    "log_csv": "For the GM, as CSV…",
}


class EncountersScreen(EncounterViewer):
    name = "encounters"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        actions = context.actions
        self.title, self.state = shrinkable(label(face=font(20, BOLD))), label("", "muted")
        self.lineup = Lineup(self._execute, self.campaign.statblocks.portrait)
        self.picker = PreviewingPicker(context, lambda: self.encounter)
        self._notes_slot = PageSlot[LiveForm[EncounterNotes]]()
        self.recap = RecapView(self, context, has_title=False)
        self._recap_pane = pane(vbox(caption("Recap"), Stretch(self.recap), margins=(14, 14)), "right")
        self._forecast_button = action_button(actions["show_forecast"], "Forecast…", "small")
        self.forecast_preview = ForecastPreview(self._forecast_button)
        self.outlooks = Outlooks(self, self.campaign, context.forecast_task, self._encounters_to_forecast)
        self.list_pane = EncounterListPane(self, self.outlooks, self._arrange)
        self.encounters = self.list_pane.view
        hint = shrinkable(label("Click a cell to change it, or type in it. Space ticks.", "muted", font(12)))
        remove = button("Remove", self.lineup.remove_selected, "small", f"The selected row ({key_name('Del')})")
        remove.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or a Tab too many and a space would remove somebody
        statblock = button("Statblock…", self.lineup.open_selected, "small", "Or press Enter on a name")
        statblock.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._edit_row = container(hbox(Stretch(hint), statblock, remove))
        exports = (action_button(actions[id_], text) for id_, text in _EXPORT_BUTTONS.items())
        self._export_row = container(hbox(label("Export the log", "muted"), *exports, None))
        heading = hbox(Stretch(vbox(self.title, self.state, gap=1)), action_button(actions["run"], look="primary"))
        parts = heading, self._export_row, Stretch(self.lineup), self._edit_row, self.forecast_preview
        middle = vbox(*parts, self._notes_slot.layout, gap=8, margins=(18, 14))
        texts = {"new_encounter": "+ New", "rename_encounter": "Rename", "duplicate_encounter": "Duplicate"}
        texts |= {"reset_encounter": "Reset", "delete_encounter": "Delete", "print": "Print"}
        bar = self.make_top_bar(*(action_button(actions[id_], text) for id_, text in texts.items()))
        self.setLayout(vbox(bar, hbox(self.list_pane, middle, self.picker, self._recap_pane, gap=0), gap=0))
        self._show_notes()
        self.picker.chosen.connect(self.add_combatants)
        self.lineup.combatants_dropped.connect(self.add_combatants)
        self.lineup.opened.connect(self._open_statblock)
        self.lineup.refresh_needed.connect(self._show_details)
        self.list_pane.chosen.connect(self._on_chosen)
        self.outlooks.changed.connect(self._show_outlooks)
        self.encounters.verticalScrollBar().valueChanged.connect(lambda: self.outlooks.refresh())
        self.list_pane.activated.connect(self.run)

    def _encounters_to_forecast(self) -> tuple[list[int], list[int]]:
        """Return the selected encounter with the prepared ones in view, and then the other prepared ones."""
        in_view, others = self.list_pane.prepared_ids()
        return in_view if self.encounter.fight.turn.ended else [self.encounter.id, *in_view], others

    def _show_outlooks(self) -> None:
        self.encounters.viewport().update()
        self.forecast_preview.show_answer(self.outlooks.answer_for(self.encounter.id))

    def enter(self) -> None:
        if self.encounter is self.campaign.encounter:
            self._id = self.encounter.id
            if self.encounter.fight.turn.ended:  # the GM most likely wants the next one
                unfinished = self.campaign.encounter_list.offered()
                self._id = min(unfinished, key=lambda each: each.turn.is_prepared).id if unfinished else self._id
        self._fill_list()
        self._reload()
        if self.encounter.fight.turn.ended:
            self.encounters.setFocus()
        else:
            self.picker.reset()

    def leave(self) -> None:
        self.notes.flush()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.outlooks.stop()

    def after_undo_redo(self) -> None:
        self.changed.emit()

    def show_encounter(self, id_: int) -> None:
        self.leave()
        self._id, self._own_edits = id_, range(0)
        self.list_pane.reveal(id_)
        self._fill_list()
        self._reload()
        self.picker.reset()

    @property
    def chapter(self) -> int | None:
        return self.list_pane.chapter

    def _on_chosen(self, id_: int) -> None:
        self._id = id_
        self.leave()
        self._reload()

    def _arrange(self, change: Callable[[], object]) -> None:
        self.leave()
        done = self.campaign.history.done
        change()
        if self.campaign.history.done > done:
            self._add_own_edit(done + 1)
            self.changed.emit()

    def _on_encounter_changed(self, update: Update) -> None:
        if update.how not in ("opened", "revised"):  # from here on, Undo acts on the encounter
            self._own_edits = range(0)
        if self.isVisible() and update.how != "opened":
            self._fill_list()
            self._show_details()

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        if self.isVisible():
            self._fill_list(prefers_returned=change.number in self._own_edits)
            self._reload(change)
        elif change.how == "done" and change.number < self._own_edits.stop:  # it takes the place of one that was undone
            self._own_edits = range(self._own_edits.start, change.number)

    def _fill_list(self, prefers_returned: bool = False) -> None:
        for deleted_id in self._notes_slot.pages.keys() - self.campaign.encounter_summaries().keys():
            self._notes_slot.drop(deleted_id)
        self._id = self.list_pane.fill(self._id, prefers_returned=prefers_returned)

    def _reload(self, change: CampaignChanged | None = None) -> None:
        self.attempt(partial(self._load_encounter, change))
        self._show_details()

    def _show_details(self) -> None:
        fight = self.encounter.fight
        self.title.setText(fight.info.name)
        state = join_nonempty(" · ", describe_progress(fight.turn), describe_sides(fight))
        self.state.setText("Finished" if fight.turn.ended else state)
        self.lineup.show_encounter(self.encounter)
        self._show_notes()
        self._recap_pane.setVisible(fight.turn.ended)
        if fight.turn.ended:
            self.recap.show_fight(self.encounter.id)
        self._export_row.setVisible(fight.turn.ended)
        self.picker.setVisible(not fight.turn.ended)
        self._edit_row.setVisible(bool(fight.profiles) and not fight.turn.ended)
        self.picker.refresh()
        has_both_sides = ForecastRequest(fight, self.encounter.rules).has_both_sides
        self.forecast_preview.setVisible(has_both_sides and not fight.turn.ended)
        self._show_outlooks()
        if self.isVisible():
            self.outlooks.start()
        self.changed.emit()

    def _execute(self, make_command: CommandFactory) -> bool:
        def execute() -> None:
            if command := make_command(self.encounter):
                self.encounter.execute(command)

        self.leave()
        return self.attempt(execute)

    def _open_statblock(self, who: int) -> None:
        from gritkeeper.ui.encounters.statblock_dialog import StatblockDialog

        StatblockDialog(self, who).open()

    def add_combatant(self) -> None:
        from gritkeeper.ui.board.dialogs.add_or_edit import CombatantDialog

        CombatantDialog(self, self.encounter, None, lambda who: None, self.picker.form_preset()).open()

    @property
    def takes_combatants(self) -> bool:
        return not self.encounter.fight.turn.ended

    def add_combatants(self, new_combatants: NewCombatants) -> bool:
        if was_added := self._execute(new_combatants.to_command):
            self.picker.reset()
        return was_added

    def _show_notes(self) -> None:
        id_, info = self.encounter.id, self.encounter.fight.info
        title, values = f"the notes of {info.name}", {"notes": info.notes}
        existing_form, save = self._notes_slot.pages.get(id_), partial(self._write_notes, id_)
        self.notes = existing_form or self.context.autosave.add(title, Form(EncounterNotes, values), save)
        self.notes.title = title
        self.notes.show_values(values)
        self._notes_slot.show(id_, self.notes, self.notes)
        QWidget.setTabOrder(self._forecast_button, self.notes.form.in_tab_order()[0])

    def _write_notes(self, id_: int, campaign: Campaign, answer: EncounterNotes) -> None:
        is_in_view = self.isVisible() and campaign is self.campaign and id_ == self.encounter.id
        write_notes(self.encounter if is_in_view else campaign.get_encounter(id_), answer)

    def run(self) -> None:
        self.leave()
        if self._id == self.campaign.encounter.id or self.attempt(partial(self.campaign.encounter.switch_to, self._id)):
            self.encounter = self.campaign.encounter
            call_after_painting(self, self.context.actions["show_fight"].trigger)  # each half is slow

    def delete(self) -> None:
        self._remove(self.campaign.delete_encounter, "Deleted {}. Undo brings it back.")

    def reset(self) -> None:
        notice = "{} is reset to before it began, and has left the Journal. Undo restores the played fight."
        self._remove(self.campaign.reset_encounter, notice)

    def _remove(self, delete_or_reset: Callable[[int], object], notice_template: str) -> None:
        self.leave()
        name, edits_before = self.encounter.fight.info.name, self._own_edits
        self._add_own_edit(self.campaign.history.done + 1)  # first, since the list is filled during the edit
        if self.attempt(partial(delete_or_reset, self._id)):
            self.notify(notice_template.format(name))
        else:
            self._own_edits = edits_before

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.list_pane.setFixedWidth(max(220, min(300, self.width() // 5)))
        self._recap_pane.setFixedWidth(max(304, min(560, self.width() - self.list_pane.width() - 620)))
        self.picker.setFixedWidth(max(290, min(370, self.width() // 4)))
        self.outlooks.refresh()
