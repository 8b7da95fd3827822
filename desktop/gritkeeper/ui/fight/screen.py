"""The Fight screen: the board, with the turn order's controls, the log, and the bestiary at hand."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.board.log_panel import LogPanel
from gritkeeper.ui.fight.top_bar import TopBar
from gritkeeper.ui.screen import EncounterScreen, ScreenContext
from gritkeeper.ui.widgets.basic import action_button, container, hbox, invitation, soon, vbox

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
        self._present = container(vbox(self.table, self.turn_bar, self.tray, gap=0))
        self._main = vbox(self._present, self.log, gap=0)
        self._columns = hbox(self._main, self.inspector, gap=0)
        self.setLayout(vbox(self.top_bar, self._columns, gap=0))
        self._active = self.encounter.fight.active
        self.top_bar.encounter_chosen.connect(self.show_encounter)
        self.log.entry_chosen.connect(lambda number, who: self.history_browser.go_to(number, who))
        self.inspector.chart.entry_chosen.connect(lambda number: self.history_browser.go_to(number, self.subject))
        ways = action_button(actions["pick"], look="primary"), action_button(actions["add"])
        self.wire(invitation("Nobody is in this fight yet", "A name and one number are enough to start with.", *ways))

    @property
    def history(self) -> Encounter:
        return self.encounter

    @property
    def mode(self) -> str:
        return "past" if self.log.shown else self.name

    @cached_property
    def history_browser(self) -> "HistoryBrowser":
        from gritkeeper.ui.corrections.history_browser import HistoryBrowser

        return HistoryBrowser(self, self.encounter, self.log, self.show_past)

    def show_past(self, pane: "SnapshotPane | None") -> None:
        self.dealer.cancel()
        if pane and not self.log.shown:
            self._put_picker_away()
            self._main.insertWidget(0, pane)
            self._columns.addWidget(pane.side)
            pane.side.setFixedWidth(self.side_width)
            self.log.view.setFocus()
        self._present.setVisible(not pane)
        self.inspector.setVisible(not pane)
        self.log.mark(pane.past.done if pane else 0)
        self.top_bar.refresh(looking_back=bool(pane))
        if not pane:
            self.table.setFocus()
        self.changed.emit()

    def notice_anchor(self) -> QPoint:
        return self.log.mapTo(self, QPoint(self.log.width() // 2, -50)) if self.log.shown else super().notice_anchor()

    def to_now(self) -> None:
        if self.log.shown:
            self.history_browser.end()

    def begin_typing(self, key: str) -> None:
        self.to_now()
        super().begin_typing(key)

    def leave(self) -> None:
        self.to_now()
        super().leave()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.to_now()
        super().keyPressEvent(event)

    @cached_property
    def picker(self) -> "Picker":
        from gritkeeper.ui.board.picker import Picker

        picker = Picker(self.campaign, lambda: self.encounter, self.context.actions["add"], self._put_picker_away)
        picker.setFixedWidth(self.side_width)
        picker.chosen.connect(self.recruit)
        self._columns.addWidget(picker)
        return picker

    @property
    def is_picking(self) -> bool:
        return self.inspector.isHidden() and not self.log.shown

    def pick(self) -> None:
        self.dealer.cancel()
        self.inspector.hide()
        self.picker.show()
        self.picker.begin()

    def add_combatant(self) -> None:
        self.dialogs.add(self.picker.choices() if self.is_picking else None)

    def recruit(self, recruits: NewCombatants) -> bool:
        if (done := super().recruit(recruits)) and self.inspector.isHidden():
            self.picker.begin()  # it keeps the keys, or a second name would be taken for commands
        return done

    def _put_picker_away(self) -> None:
        if self.is_picking:
            self.table.setFocus()
            self.picker.hide()
            self.inspector.show()

    def show_encounter(self, id_: int) -> None:
        if self.attempt(partial(self.encounter.switch_to, id_)):
            fight = self.encounter.fight
            if fight.is_prepared and fight.profiles and all(each.side.is_party for each in fight.profiles.values()):
                self.pick()  # the party has nobody to fight yet

    def enter(self) -> None:
        super().enter()
        soon(self, self._ask_if_disputed)

    def _ask_if_disputed(self) -> None:
        """Those of an old fight that was opened again are asked about at its End, so that it can still be redone."""
        disputed = carry_over.find_conflicts(self.encounter) if self.isVisible() else {}
        if disputed and disputed.keys() - carry_over.already_written_back(self.encounter):
            from gritkeeper.ui.fight.dispute_dialog import DisputeDialog

            if not any(dialog.isVisible() for dialog in self.findChildren(DisputeDialog)):
                DisputeDialog(self, self.encounter).open()

    def next_turn(self) -> None:
        fight = self.encounter.fight
        if fight.turn.ended:
            waiting = any(not turn.ended for _, turn in self.campaign.encounter_summaries().values())
            self.context.actions["show_encounters" if waiting else "new_encounter"].trigger()
        elif fight.has_begun:
            self.do(NextTurn())
        else:
            self._put_picker_away()
            self.dialogs.line_up()

    def end_fight(self) -> None:
        """Ask how the fight ends, after settling any party member who has also changed elsewhere."""
        from gritkeeper.ui.fight.dispute_dialog import DisputeDialog
        from gritkeeper.ui.fight.end_dialog import EndDialog

        self.leave()
        if carry_over.find_conflicts(self.encounter):
            dialog = DisputeDialog(self, self.encounter)
            dialog.accepted.connect(self.end_fight)
            dialog.open()
        else:
            EndDialog(self, self.encounter).open()

    def hide_or_show(self) -> None:
        self.do(
            SetPlacement(
                targets=self.table.selected(), hidden=not self.encounter.fight.participants[self.subject].hidden
            )
        )

    @property
    def would_ungroup(self) -> bool:
        groups = {self.encounter.fight.participants[who].group for who in self.table.selected()}
        return len(groups) == 1 and None not in groups

    def group(self) -> None:
        targets = self.table.selected()
        if len(targets) == 1 and not self.would_ungroup:
            self.notify("Select two or more, to give them one row and one turn.")
        elif self.do(SetPlacement(targets=targets, grouped=not self.would_ungroup)):
            self.table.select(targets)

    def store(self, with_state: bool) -> None:
        from gritkeeper.ui.fight.store_dialog import ask_and_store

        ask_and_store(self, self.subject, with_state)

    def select_first(self) -> None:
        """The one last hit on the other side is most likely the next to be."""
        fight = self.encounter.fight
        foes = [who for who in fight.lineup if fight.profiles[who].side.is_enemy and self.encounter.is_standing(who)]
        hit = (line.who for _, line in self.log.model.lines if line.event == "hit" and line.who in foes)
        self.table.select([next(hit, None) or next(iter(foes + fight.lineup), 0)])

    def followed(self, update: Update) -> None:
        with QSignalBlocker(self):  # the actions are told once the inspector is in step too
            self.to_now()
        self.log.follow(update)
        self.top_bar.refresh()
        active = self.encounter.fight.active
        if active is not None and active != self._active:
            self.table.reveal(active)
        if active is not None and self._active is None:
            self.select_first()
        self._active = active
        if update.how == "opened":
            self._put_picker_away()
            soon(self, self._ask_if_disputed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.log.suit(cramped=self.height() < _CRAMPED_HEIGHT)
        for at in range(1, self._columns.count()):
            if (item := self._columns.itemAt(at)) and (side := item.widget()):
                side.setFixedWidth(self.side_width)
