"""The Fight screen's top bar: the encounter's name, the round, and the buttons that are used most."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.ui.encounter_menu import add_encounters
from gritkeeper.ui.screen import TabsBar, screen_tabs
from gritkeeper.ui.widgets.controls import MenuButton, action_button, button, button_text
from gritkeeper.ui.widgets.layouts import hbox
from gritkeeper.ui.widgets.timers import call_soon

_NAME_WIDTHS = (320, 260, 220, 180, 150, 120, 90)
_OVERFLOW_SECTIONS = (
    ("line_up", "delay", "set_round", "end", "rewards"),
    ("display", "players", "monitor"),
    ("log", "recap", "print"),
)


class TopBar(TabsBar):
    encounter_chosen = Signal(int)

    def __init__(self, campaign: Campaign, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._campaign, self._encounter, self._actions, self._name = campaign, campaign.encounter, actions, ""
        self.encounters = MenuButton(self._list_encounters, "This campaign's encounters", "title")
        self.encounters.setMinimumWidth(120)
        self.round = button("", look="heading")
        self.round.clicked.connect(actions["set_round"].trigger)
        self.round.setToolTip(actions["set_round"].toolTip())
        undo, redo = action_button(actions["undo"], "↺"), action_button(actions["redo"], "↻")
        self.overflow = MenuButton(self._fill_overflow, "More", "overflow", has_arrow=False)
        self.overflow.setText("···")
        self.overflow.setAccessibleName("More")
        self._add, self._recap = action_button(actions["pick"], "+ Add"), action_button(actions["recap"], "Recap")
        self._rewards = action_button(actions["rewards"], "Rewards…")
        self._rewards.hide()
        left = screen_tabs(actions, "fight"), self.encounters, self._add, self._recap, self._rewards
        right = undo, redo, action_button(actions["next_turn"], look="primary"), self.overflow
        self._row = hbox(*left, None, self.round, *right, gap=7, margins=(14, 8))
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.refresh()

    def refresh(self, looking_back: bool = False) -> None:
        fight = self._encounter.fight
        name, round_ = fight.info.name, f"Round {fight.turn.round}" if fight.has_begun else "Not begun"
        round_ = "Over" if fight.turn.ended else round_
        round_ = f"Now: {round_.lower()}" if looking_back else round_
        if (name, round_) != (self._name, self.round.text()):
            self._name = name
            self.encounters.setText(button_text(name, _NAME_WIDTHS[0]))
            self.round.setText(round_)
            self._add.setVisible(not fight.turn.ended)
            self._recap.setVisible(fight.turn.ended)
            call_soon(self, self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self._rewards.setVisible(self._encounter.fight.turn.ended)
        for max_width in _NAME_WIDTHS:
            self.encounters.setText(button_text(self._name, max_width))
            if self._row.sizeHint().width() <= self.width():
                return
        self._rewards.hide()  # the menus have it too

    def _fill_overflow(self, menu: QMenu) -> None:
        for ids in _OVERFLOW_SECTIONS:
            menu.addActions([self._actions[id_] for id_ in ids])
            menu.addSeparator()

    def _list_encounters(self, menu: QMenu) -> None:
        add_encounters(menu, self._campaign, self._encounter.id, self.encounter_chosen.emit, with_rounds=True)
        menu.addSeparator()
        menu.addActions([self._actions[id_] for id_ in ("new_encounter", "rename_encounter", "notes", "end")])
