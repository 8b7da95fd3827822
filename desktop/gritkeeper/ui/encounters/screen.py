"""The campaign's encounters. Any of them can be built here without disturbing the one on the Fight screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign, EncounterSummary
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import History
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.names import pluralize
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.board.picker import Picker
from gritkeeper.ui.encounters.forecast_preview import Glance
from gritkeeper.ui.encounters.dialogs import EncounterNotes, write_notes
from gritkeeper.ui.encounters.lineup import Lineup
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.forms.page_slot import PageSlot
from gritkeeper.ui.screen import EncounterScreen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.basic import (
    action_button,
    button,
    container,
    empty,
    hbox,
    key_name,
    label,
    pane,
    shrinkable,
    vbox,
)
from gritkeeper.ui.widgets.fight_summary import Summary
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.two_line_list import Lines, TwoLineList

Listed = tuple[int, EncounterSummary]


def _state(outline: EncounterSummary) -> str:
    turn = outline.turn
    return (
        f"Finished · {pluralize(turn.round, 'round')}"
        if turn.ended
        else f"Running · round {turn.round}"
        if turn.round
        else "Prepared"
    )


def _order(listed: Listed) -> tuple[bool, bool, int]:
    """Running, then prepared, then finished with the latest first."""
    id_, (_, turn) = listed
    return turn.ended, not (turn.round or turn.ended), -id_ if turn.ended else id_


class EncountersScreen(EncounterScreen):
    name = "encounters"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        campaign, actions = context.campaign, context.actions
        self.encounter, self._id = campaign.encounter, campaign.encounter.id
        self._unsubscribe: Callable[[], None] = lambda: None  # from the encounter in view, if it is not the open one
        self._retiring = False  # the last thing done here was to delete or reset one, which is the campaign's history
        self._listing, self._before_retiring = False, 0
        self.encounters: TwoLineList[Listed] = TwoLineList("Encounters", self._lines)
        self.encounters.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._list = pane(vbox(self.encounters, margins=(10, 10)), "left")
        self.title, self.state = shrinkable(label(face=font(20, BOLD))), label("", "muted")
        self.lineup = Lineup(self.change)
        self.picker = Picker(campaign, lambda: self.encounter, actions["add"])
        self._notes = PageSlot[LiveForm[EncounterNotes]]()
        self._summary = vbox()
        self._to_forecast = action_button(actions["show_forecast"], "Forecast…", "small")
        self.glance = Glance(context.forecast_task, self._to_forecast)
        hint = shrinkable(label("Click a cell to change it, or type in it. Space ticks.", "muted", font(12)))
        remove = button("Remove", self.lineup.remove, "small", f"The selected row ({key_name('Del')})")
        remove.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or a Tab too many and a space would remove somebody
        self._editing = container(tools := hbox(hint, remove))
        tools.setStretch(0, 1)
        exports = {
            "player_log_markdown": "For the players…",
            "log_markdown": "For the GM…",
            "log_csv": "For the GM, as CSV…",
        }
        buttons = (action_button(actions[id_], text) for id_, text in exports.items())
        self._over = container(hbox(label("Export the log", "muted"), *buttons, None))
        heading = hbox(vbox(self.title, self.state, gap=1), action_button(actions["run"], look="primary"))
        heading.setStretch(0, 1)
        middle = vbox(
            heading,
            self._summary,
            self._over,
            self.lineup,
            self._editing,
            self.glance,
            self._notes.layout,
            gap=8,
            margins=(18, 14),
        )
        middle.setStretchFactor(self.lineup, 1)
        texts = {"new_encounter": "+ New", "rename_encounter": "Rename", "duplicate_encounter": "Duplicate"}
        texts |= {"reset_encounter": "Reset", "delete_encounter": "Delete", "print": "Print"}
        bar = self.make_top_bar(*(action_button(actions[id_], text) for id_, text in texts.items()))
        self.setLayout(vbox(bar, hbox(self._list, middle, self.picker, gap=0), gap=0))
        self._show_notes()
        self.picker.chosen.connect(self._recruit)
        self.lineup.recruited.connect(self._recruit)
        self.lineup.outgrown.connect(self._show)
        self.encounters.selectionModel().selectionChanged.connect(self._reselected)
        self.encounters.activated.connect(self.run)
        self.encounters.customContextMenuRequested.connect(
            lambda at: context.menus["encounter"].popup(self.encounters.mapToGlobal(at))
        )
        subscribe(self, campaign.encounter.changed, self._follow)
        subscribe(self, campaign.history.changed, lambda amended: self._refresh() if self.isVisible() else None)

    @property
    def scene(self) -> Encounter:
        return self.encounter

    @property
    def history(self) -> Encounter | History:
        return self.campaign.history if self._retiring else self.encounter

    def _lines(self, listed: Listed) -> Lines:
        id_, outline = listed
        return Lines(outline.name, _state(outline), "open now" * (id_ == self.campaign.encounter.id), "guard")

    def enter(self) -> None:
        if self.encounter is self.campaign.encounter:
            self._id = self.encounter.id
            if self.encounter.fight.turn.ended:  # the next is most likely wanted
                first, (_, turn) = min(self.campaign.encounter_summaries().items(), key=_order)
                self._id = self._id if turn.ended else first
        self._retiring = False
        self._refresh()
        self.encounters.setFocus() if self.encounter.fight.turn.ended else self.picker.begin()

    def leave(self) -> None:
        self.notes.flush()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.glance.stop()

    def after_undo_redo(self) -> None:
        self._retiring &= self.campaign.history.done > self._before_retiring
        self.changed.emit()

    def show_encounter(self, id_: int) -> None:
        self.leave()
        self._id, self._retiring = id_, False
        self._refresh()
        self.picker.begin()

    def _reselected(self) -> None:
        if not self._listing and (chosen := self.encounters.chosen()):
            self._id, self._retiring = chosen[0][0], False
            self.leave()
            self._look()

    def _refresh(self) -> None:
        self._relist()
        self._look()

    def _relist(self) -> None:
        had, outlines = {id_ for id_, _ in self.encounters.rows.items}, self.campaign.encounter_summaries()
        for deleted in self._notes.pages.keys() - outlines.keys():
            self._notes.drop(deleted)
        if self._retiring:  # an undo or a redo shows what it brought back
            self._id = max(outlines.keys() - had, default=self._id)
        listed = sorted(outlines.items(), key=_order)
        if listed != self.encounters.rows.items or self.encounters.chosen()[0][0] != self._id:
            self._listing = True
            self.encounters.refill(listed, lambda each: each[0] == self._id)
            self._listing = False
        self.encounters.viewport().update()
        self._id = self.encounters.chosen()[0][0]

    def _look(self) -> None:
        def look() -> None:
            self.encounter = self.campaign.get_encounter(self._id)
            self._unsubscribe()
            if self.encounter is not self.campaign.encounter:
                self._unsubscribe = subscribe(self, self.encounter.changed, self._follow)

        self.attempt(look)
        self._show()

    def _follow(self, update: Update) -> None:
        if self.isVisible() and update.how != "opened":
            self._retiring &= update.how == "revised"
            self._relist()
            self._show()

    def _show(self) -> None:
        fight = self.encounter.fight
        self.title.setText(fight.info.name)
        foes = sum(profile.side.is_enemy for profile in fight.profiles.values())
        sides = f" · {foes} against {len(fight.profiles) - foes}" * bool(fight.profiles)
        self.state.setText("Finished" if fight.turn.ended else _state(EncounterSummary("", fight.turn)) + sides)
        self.lineup.show_those_of(self.encounter)
        self._show_notes()
        empty(self._summary)
        if fight.turn.ended:
            self._summary.addWidget(Summary(self.encounter))
        self._over.setVisible(fight.turn.ended)
        self.picker.setVisible(not fight.turn.ended)
        self._editing.setVisible(bool(fight.profiles) and not fight.turn.ended)
        self.picker.refresh()
        if self.isVisible():
            self.glance.follow(self.encounter)
        self.changed.emit()

    def change(self, command: Callable[[Encounter], Command | None]) -> bool:
        self.leave()
        return self.attempt(lambda: (made := command(self.encounter)) and self.encounter.execute(made))

    def add_combatant(self) -> None:
        from gritkeeper.ui.board.dialogs.combatant import CombatantDialog

        CombatantDialog(self, self.encounter, None, lambda who: None, self.picker.choices()).open()

    def _recruit(self, recruits: NewCombatants) -> None:
        if self.change(recruits.to_command):
            self.picker.begin()

    def _show_notes(self) -> None:
        id_, heading = self.encounter.id, self.encounter.fight.info
        title, values = f"the notes of {heading.name}", {"notes": heading.notes}
        kept, save = self._notes.pages.get(id_), partial(self._write_notes, id_)
        self.notes = kept or self.context.autosave.add(title, Form(EncounterNotes, values), save)
        self.notes.title = title
        self.notes.show_values(values)
        self._notes.show(id_, self.notes, self.notes)
        QWidget.setTabOrder(self._to_forecast, self.notes.form.in_tab_order()[0])

    def _write_notes(self, id_: int, campaign: Campaign, answer: EncounterNotes) -> None:
        is_in_view = self.isVisible() and campaign is self.campaign and id_ == self.encounter.id
        write_notes(self.encounter if is_in_view else campaign.get_encounter(id_), answer)

    def run(self) -> None:
        self.leave()
        if self._id == self.campaign.encounter.id or self.attempt(partial(self.campaign.encounter.switch_to, self._id)):
            self.encounter = self.campaign.encounter
            self.context.actions["show_fight"].trigger()

    def delete(self) -> None:
        self._retire(self.campaign.delete_encounter, "Deleted {}. Undo brings it back.")

    def reset(self) -> None:
        self._retire(self.campaign.reset_encounter, "{} is reset to before it began. Undo restores the played fight.")

    def _retire(self, retire: Callable[[int], object], said: str) -> None:
        self.leave()
        self._before_retiring = self._before_retiring if self._retiring else self.campaign.history.done
        name, self._retiring = self.encounter.fight.info.name, True
        if self.attempt(partial(retire, self._id)):
            self.notify(said.format(name))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._list.setFixedWidth(max(220, min(300, self.width() // 5)))
        self.picker.setFixedWidth(max(290, min(370, self.width() // 4)))
